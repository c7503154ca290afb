"""The small marks on pieces. Each differs from the others in shape, and is drawn in points about (0, 0)."""

from tearsim.draw import palette
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.quest.result import Piece

RADIUS = 12


def number_badge(pen: Pen, number: int) -> None:
    pen.fill(disc(0, 0, RADIUS), palette.CHALK)
    pen.fill(disc(0, 0, RADIUS - 1.5), palette.INK)
    pen.text(0, 0, str(number), 12.5, palette.WHITE, style="bold", align="center", width=1.5 * RADIUS)


def points_badge(pen: Pen, points: int, *, sign: str = "+") -> None:
    pen.fill(star(0, 0, 20.5), palette.INK)
    pen.fill(star(0, 0, 18.5), palette.GOLD)
    pen.text(0, 0, f"{sign}{points}", 15, style="bold", align="center", width=26)


def kept_badge(pen: Pen) -> None:
    pen.fill(rounded_box(-20, -10.5, 40, 21, 5), palette.INK)
    pen.fill(rounded_box(-18.5, -9, 37, 18, 4), palette.BLUE)
    pen.text(0, 0, "kept", 11.5, style="bold", align="center")


def torn_badge(pen: Pen) -> None:
    pen.fill(disc(0, 0, 9), palette.WHITE)
    pen.fill(disc(0, 0, 7.7), palette.RED)
    for lean in (-3, 3):
        pen.line([(-3, lean), (3, -lean)], palette.WHITE, 2)


def outcome_badge(pen: Pen, piece: Piece) -> None:
    """Nothing, for a piece that neither scores nor is kept."""
    if piece.points:
        points_badge(pen, piece.points)
    elif piece.reason == "kept":
        kept_badge(pen)


def matters(piece: Piece) -> bool:
    return bool(piece.points) or piece.reason == "kept"
