"""The small marks on pieces. Each differs from the others in shape, and is drawn in points about (0, 0)."""

from tearsim.draw import palette
from tearsim.draw.lettering import width_of
from tearsim.draw.pen import Pen
from tearsim.draw.shapes import disc, rounded_box, star
from tearsim.quest.result import Piece

RADIUS = 12


def number_badge(pen: Pen, number: int) -> None:
    pen.fill(disc(0, 0, RADIUS), palette.CHALK)
    pen.fill(disc(0, 0, RADIUS - 1.5), palette.INK)
    _figures(pen, str(number), 12.5, palette.WHITE, 1.5 * RADIUS)


def points_badge(pen: Pen, points: int, *, sign: str = "+") -> None:
    pen.fill(star(0, 0, 20.5), palette.INK)
    pen.fill(star(0, 0, 18.5), palette.GOLD)
    _figures(pen, f"{sign}{points}", 15, palette.INK, 27)


def _figures(pen: Pen, text: str, size: float, colour: str, width: float) -> None:
    """A number shrinks as far as it must: cut short, it would be another number."""
    pen.text(0, 0, text, min(size, width / width_of(text, 1, "bold")), colour, style="bold", align="center")


def kept_badge(pen: Pen) -> None:
    pen.fill(rounded_box(-20, -10.5, 40, 21, 5), palette.INK)
    pen.fill(rounded_box(-18.5, -9, 37, 18, 4), palette.BLUE)
    pen.text(0, 0, "kept", 11.5, style="bold", align="center")


def torn_badge(pen: Pen) -> None:
    pen.fill(disc(0, 0, 9), palette.WHITE)
    pen.fill(disc(0, 0, 7.7), palette.RED)
    for lean in (-3, 3):
        pen.line([(-3, lean), (3, -lean)], palette.WHITE, 2)


def worth_badge(pen: Pen, worth: int) -> None:
    """What an icon on the back adds or costs."""
    pen.fill(rounded_box(-15, -10.5, 30, 21, 8), palette.INK if worth > 0 else palette.WHITE)
    pen.fill(rounded_box(-13.7, -9.2, 27.4, 18.4, 7), palette.GOLD if worth > 0 else palette.INK)
    text = f"{worth:+}".replace("-", "−") if worth else "0"
    _figures(pen, text, 14.5, palette.INK if worth > 0 else palette.WHITE, 24)


def outcome_badge(pen: Pen, piece: Piece) -> None:
    """Nothing, for a piece that neither scores nor is kept."""
    if piece.points:
        points_badge(pen, piece.points)
    elif piece.reason == "kept":
        kept_badge(pen)


def matters(piece: Piece) -> bool:
    return bool(piece.points) or piece.reason == "kept"
