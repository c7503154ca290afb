"""A scored round: the pieces pulled apart, the cards, and why each piece scores what it does."""

from collections.abc import Callable

from matplotlib.figure import Figure

from tearsim.draw import badges, cards, palette
from tearsim.draw.icons import Paints
from tearsim.draw.layout import Layout
from tearsim.draw.lettering import width_of
from tearsim.draw.pen import Pen
from tearsim.draw.pieces import paint_pieces
from tearsim.draw.shapes import rounded_box
from tearsim.draw.table import CAPTION, HEADING, MARGIN, caption, heading, name_of, size_within
from tearsim.draw.verdicts import COLUMN, paint_verdicts
from tearsim.quest.result import Piece, Result
from tearsim.quest.verdict import of_category
from tearsim.quest.words import counted

_STAGE = 860, 800
_NARROWEST = 420
_WIDE = 1.6  # pieces that lie this many times wider than high have their backs below their fronts
_GAP = 14
_KEY_LINE = 34
_MOST_CARDS = 12


def result_picture(result: Result) -> Figure:
    pen, paints = Pen.on_new_figure(palette.TABLE), Paints.of(result.sheet)
    width, height = _stage(pen.at(MARGIN, HEADING), Layout.apart(result, paints))
    height += _key(pen.at(MARGIN, HEADING + height), result, width)
    column = pen.at(width + 2 * MARGIN, MARGIN - CAPTION / 2)
    used = _cards(column, result)
    used += paint_verdicts(column.at(0, used), result, paints, HEADING + max(height, _NARROWEST) - MARGIN - used)
    heading(pen, *_titles(result), width + 2 * MARGIN)
    return pen.finish(width + COLUMN + 3 * MARGIN, max(HEADING + height, used + MARGIN) + MARGIN / 2)


def _titles(result: Result) -> tuple[str, str]:
    pieces, facts = counted(len(result.pieces), "piece"), [name_of(result.sheet), counted(len(result.tears), "tear")]
    if not result.cards:
        return pieces, " · ".join(facts)
    scoring = sum(bool(piece.points) for piece in result.pieces)
    return counted(result.total, "point"), " · ".join([*facts, f"{pieces}, {scoring} scoring"])


def _stage(pen: Pen, layout: Layout) -> tuple[float, float]:
    """The fronts, and the room that they took. With cards, the backs that matter are in the verdicts instead."""
    if not layout.heaps:
        pen.text(0, _NARROWEST / 4, "No paper is left.", 20, palette.FADED_CHALK)
        return _NARROWEST, _NARROWEST / 2
    bounds = layout.bounds("front")
    if layout.result.cards:
        width, height = size_within(bounds, *_STAGE)
        width = max(width, _NARROWEST)
        paint_pieces(pen.fitted(bounds, width, height), layout, "front")
        return width, height
    stacked = bounds[2] - bounds[0] > _WIDE * (bounds[3] - bounds[1])
    width, height = size_within(bounds, _STAGE[0] * (1 if stacked else 0.65), _STAGE[1])
    width = max(width, _NARROWEST / 2)
    x, y = (0, height + CAPTION) if stacked else (width + _GAP, 0)
    caption(pen, "Fronts")
    paint_pieces(pen.at(0, CAPTION).fitted(bounds, width, height), layout, "front")
    caption(pen.at(x, y), "Backs")
    paint_pieces(pen.at(x, y + CAPTION).fitted(layout.bounds("back"), width, height), layout, "back")
    return x + width, y + CAPTION + height


def _key(pen: Pen, result: Result, width: float) -> float:
    """The marks that the picture uses, in a line beneath it."""
    pieces = result.pieces
    best = max((piece.points for piece in pieces), default=0)
    entries: list[tuple[object, Callable[[Pen], None], str]] = [
        (pieces, lambda at: badges.number_badge(at, 1), "a piece, largest first"),
        (best, lambda at: badges.points_badge(at.at(0, 0, 0.8), best), "what it scores"),
        (any(map(_has_a_cross, pieces)), badges.torn_badge, "a torn icon"),
        (any(len(p.paper.slit_lines) for p in pieces), _slit_sample, "a slit, which frees nothing"),
    ]
    x, y = 0.0, _KEY_LINE / 2
    for used, sample, meaning in entries:
        if used:
            length = 38 + width_of(meaning, 13)
            x, y = (0, y + _KEY_LINE) if x + length > width else (x, y)
            sample(pen.at(x + 15, y))
            pen.text(x + 38, y, meaning, 13, palette.FADED_CHALK)
            x += length + 2 * _GAP
    return y + _KEY_LINE / 2


def _has_a_cross(piece: Piece) -> bool:
    return bool(piece.front.partial or (piece.points and of_category(piece.back.partial, "treasure")))


def _slit_sample(pen: Pen) -> None:
    pen.fill(rounded_box(-14, -11, 28, 22, 1), palette.PAPER)
    pen.line([(-14, 3), (-6, -2), (0, 2), (7, -2)], palette.TABLE, 1.8)


def _cards(pen: Pen, result: Result) -> float:
    shown = list(dict.fromkeys(result.cards))
    if not shown:
        return 0
    caption(pen, "Cards in play" + (f" ({_MOST_CARDS} of {len(shown)})" if len(shown) > _MOST_CARDS else ""))
    across = max(len(shown), 2) if len(shown) <= 4 else 3 if len(shown) <= 6 else 4
    scale = (COLUMN - (across - 1) * _GAP) / across / cards.WIDTH
    top = 0.0
    for n, card in enumerate(shown[:_MOST_CARDS]):
        top = CAPTION + 4 + n // across * (cards.HEIGHT * scale + _GAP)
        corner = pen.at(n % across * (cards.WIDTH * scale + _GAP), top, scale)
        corner.fill(rounded_box(0.6, 1.2, cards.WIDTH, cards.HEIGHT, 3.5), palette.SHADOW)
        cards.paint_card(corner, card, result.sheet)
    return top + cards.HEIGHT * scale + 1.5 * _GAP
