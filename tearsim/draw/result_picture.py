"""A scored round: the pieces pulled apart, the cards, and why each piece scores what it does."""

from collections import Counter
from collections.abc import Callable

from matplotlib.figure import Figure

from tearsim.draw import cards, palette
from tearsim.draw.frame import CAPTION, HEADING, MARGIN, caption, heading, name_of, pieces_text, size_within, tears_text
from tearsim.draw.layout import PieceLayout, notable
from tearsim.draw.lettering import LEADING, Style, shortened, width_of, wrapped
from tearsim.draw.marks import RADIUS, matters, number_badge, outcome_badge, points_badge, torn_badge
from tearsim.draw.pen import Pen, rounded_box
from tearsim.draw.pieces import PiecePainter, paint_back, paint_pieces
from tearsim.language import _, ngettext
from tearsim.quest.grammar import listed
from tearsim.quest.names import title
from tearsim.quest.scoring import Piece, Result
from tearsim.quest.words import points_text

_COLUMN = 470
_MOST_VERDICTS = 14
_FEWEST_FAILURES = 4
_BACK_WIDTH = 176
_BACK_HEIGHTS = 68, 124
_BACK_LEFT = _COLUMN - 48 - _BACK_WIDTH
_TEXT_LEFT = 44
_SIZE = 13.5
_LINES = 8
_STAGE = 860, 800
_NARROWEST = 420
_WIDE = 1.6  # pieces that lie this many times wider than high have their backs below their fronts
_GAP = 14
_KEY_LINE = 34
_MOST_CARDS = 12


def result_picture(pen: Pen, result: Result, *, torn: bool) -> Figure:
    painter = PiecePainter(result.sheet, torn=torn)
    width, height = _stage(pen.at(MARGIN, HEADING), painter, PieceLayout.apart(result, painter.icons))
    height += _key(pen.at(MARGIN, HEADING + height), result, width)
    column = pen.at(width + 2 * MARGIN, MARGIN - CAPTION / 2)
    used = _cards(column, result)
    used += _verdicts(column.at(0, used), result, painter, HEADING + max(height, _NARROWEST) - MARGIN - used)
    heading(pen, *_titles(result), width + 2 * MARGIN)
    return pen.finish(width + _COLUMN + 3 * MARGIN, max(HEADING + height, used + MARGIN) + MARGIN / 2)


def _titles(result: Result) -> tuple[str, str]:
    pieces, facts = pieces_text(len(result.pieces)), [name_of(result.sheet), tears_text(len(result.tears))]
    if not result.cards:
        return pieces, " · ".join(facts)
    scoring = sum(bool(piece.points) for piece in result.pieces)
    pieces = ngettext(
        "{count} piece, {scoring} scoring", "{count} pieces, {scoring} scoring", len(result.pieces), scoring=scoring
    )
    return points_text(result.total), " · ".join([*facts, pieces])


def _stage(pen: Pen, painter: PiecePainter, layout: PieceLayout) -> tuple[float, float]:
    """The fronts, and the room that they took. With cards, the backs that matter are in the verdicts instead."""
    if not layout.groups:
        pen.text(0, _NARROWEST / 4, _("No paper is left."), 20, pen.theme.faint)
        return _NARROWEST, _NARROWEST / 2
    bounds = layout.bounds("front")
    if layout.result.cards:
        width, height = size_within(bounds, *_STAGE)
        width = max(width, _NARROWEST)
        paint_pieces(pen.fitted(bounds, width, height), painter, layout, "front")
        return width, height
    stacked = bounds[2] - bounds[0] > _WIDE * (bounds[3] - bounds[1])
    width, height = size_within(bounds, _STAGE[0] * (1 if stacked else 0.65), _STAGE[1])
    width = max(width, _NARROWEST / 2)
    x, y = (0, height + CAPTION) if stacked else (width + _GAP, 0)
    caption(pen, _("Fronts"))
    paint_pieces(pen.at(0, CAPTION).fitted(bounds, width, height), painter, layout, "front")
    caption(pen.at(x, y), _("Backs"))
    paint_pieces(pen.at(x, y + CAPTION).fitted(layout.bounds("back"), width, height), painter, layout, "back")
    return x + width, y + CAPTION + height


def _key(pen: Pen, result: Result, width: float) -> float:
    """The marks that the picture uses, in a line beneath it."""
    pieces = result.pieces
    best = max((piece.points for piece in pieces), default=0)
    entries: list[tuple[object, Callable[[Pen], None], str]] = [
        (pieces, lambda at: number_badge(at, 1), _("a piece, largest first")),
        (best, lambda at: points_badge(at.at(0, 0, 0.8), best), _("what it scores")),
        (any(map(_has_a_cross, pieces)), torn_badge, _("a torn icon")),
        (any(len(p.paper.slit_lines) for p in pieces), _slit_sample, _("a slit, which frees nothing")),
    ]
    x, y = 0.0, _KEY_LINE / 2
    for used, sample, meaning in entries:
        if used:
            length = 38 + width_of(meaning, 13)
            x, y = (0, y + _KEY_LINE) if x + length > width else (x, y)
            sample(pen.at(x + 15, y))
            pen.text(x + 38, y, meaning, 13, pen.theme.faint)
            x += length + 2 * _GAP
    return y + _KEY_LINE / 2


def _has_a_cross(piece: Piece) -> bool:
    return any(mark.role in ("spoiled", "lost") for mark in piece.explanation.marks)


def _slit_sample(pen: Pen) -> None:
    pen.fill(rounded_box(-14, -11, 28, 22, 1), palette.SHEET["front"])
    pen.line([(-14, 3), (-6, -2), (0, 2), (7, -2)], pen.theme.gap, 1.8)


def _cards(pen: Pen, result: Result) -> float:
    shown = list(dict.fromkeys(result.cards))
    if not shown:
        return 0
    caption(pen, _("Cards in play") + (f" ({_MOST_CARDS}/{len(shown)})" if len(shown) > _MOST_CARDS else ""))
    across = max(len(shown), 2) if len(shown) <= 4 else 3 if len(shown) <= 6 else 4
    scale = (_COLUMN - (across - 1) * _GAP) / across / cards.WIDTH
    top = 0.0
    for n, card in enumerate(shown[:_MOST_CARDS]):
        top = CAPTION + 4 + n // across * (cards.HEIGHT * scale + _GAP)
        corner = pen.at(n % across * (cards.WIDTH * scale + _GAP), top, scale)
        corner.fill(rounded_box(0.6, 1.2, cards.WIDTH, cards.HEIGHT, 3.5), pen.theme.shadow, alpha=0.3)
        cards.paint_card(corner, card, result.sheet)
    return top + cards.HEIGHT * scale + 1.5 * _GAP


def _verdicts(pen: Pen, result: Result, painter: PiecePainter, room: float) -> float:
    """The pieces that count, then as many of the others as there is room for. Returns the height taken."""
    if not result.pieces:
        return 0
    caption(pen, _("Verdicts") if result.cards else _("Pieces"))
    shown, rest = dict(list(notable(result).items())[:_MOST_VERDICTS]), dict(enumerate(result.pieces, 1))
    if fitting := sum(map(_fits_a_quest, shown.values())):
        caption(pen.at(_BACK_LEFT + _BACK_WIDTH / 2, 0), _("Its back"), align="center")
    spare = room - CAPTION - 44 * min(len(shown) - fitting, _FEWEST_FAILURES)
    back_height = min(max(spare / max(fitting, 1) - 8, _BACK_HEIGHTS[0]), _BACK_HEIGHTS[1])
    top, failures = CAPTION + 4.0, 0
    for number, piece in shown.items():
        failures += not matters(piece)
        if failures > _FEWEST_FAILURES and top > room - 70:
            break
        row, lines = pen.at(0, top), _lines(result, piece)
        height = len(lines) * _SIZE * LEADING + 16
        if _fits_a_quest(piece):
            height = max(height, back_height)
            row.fill(rounded_box(0, 0, _COLUMN, height, 8), pen.theme.panel)
            paint_back(row.at(_BACK_LEFT + 10, 10), painter, piece, (_BACK_WIDTH - 20, height - 20))
            top += 8
        _verdict(row.at(0, height / 2), number, piece, lines)
        top += height
        del rest[number]
    if rest:
        pen.text(10, top + 16, _others(result, list(rest.values())), 13, pen.theme.faint, width=_COLUMN - 10)
    return top + 32 * bool(rest)


def _others(result: Result, rest: list[Piece]) -> str:
    if not result.cards:
        return ngettext("… and {count} more piece", "… and {count} more pieces", len(rest))
    points = points_text(sum(piece.points for piece in rest))
    return ngettext(
        "… and {count} more piece, worth {points}",
        "… and {count} more pieces, worth {points}",
        len(rest),
        points=points,
    )


def _fits_a_quest(piece: Piece) -> bool:
    """Only then does its back come into it (rule S6)."""
    return piece.reason in (None, "condition", "cursed")


def _verdict(pen: Pen, number: int, piece: Piece, lines: list[tuple[str, Style]]) -> None:
    """`pen` is at the left end of the row's middle line."""
    colour = pen.theme.text if matters(piece) else pen.theme.faint
    for n, (line, style) in enumerate(lines):
        pen.text(_TEXT_LEFT, (n - (len(lines) - 1) / 2) * _SIZE * LEADING, line, _SIZE, colour, style=style)
    number_badge(pen.at(9 + RADIUS, 0), number)
    outcome_badge(pen.at(_COLUMN - 25, 0, 0.9), piece)


def _lines(result: Result, piece: Piece) -> list[tuple[str, Style]]:
    width, why = (_BACK_LEFT - 4 if _fits_a_quest(piece) else _COLUMN) - _TEXT_LEFT, piece.explanation
    parts: list[tuple[str, Style]] = [(why.message if result.cards else _contents(piece), "plain")]
    if piece.completed:
        parts = [(shortened(why.title, width, _SIZE, "bold"), "bold"), *((line, "plain") for line in why.lines)]
    elif attempt := piece.verdict.attempt:  # a long name must not push the reason out
        name = title(attempt.card.name)
        parts = [(why.message.replace(name, shortened(name, width, _SIZE)), "plain")]
    return [(line, style) for text, style in parts for line in wrapped(text, width, _SIZE, style, most=_LINES)]


def _contents(piece: Piece) -> str:
    kinds = Counter(icon.kind.name for icon in piece.front.whole)
    things = [piece.sheet.names.counted(count, name) for name, count in kinds.most_common()]
    if len(things) > 4:
        things = [ngettext("{count} icon", "{count} icons", kinds.total())]
    if piece.front.partial:
        things.append(ngettext("{count} torn icon", "{count} torn icons", len(piece.front.partial)))
    area = float(round(piece.area))
    if not things:
        return _("{area} mm², blank on the front.", area=area)
    return _("{area} mm², with {things}.", area=area, things=listed(things))
