"""A scored round: the pieces pulled apart, their backs, the cards, and why each piece scores what it does."""

from collections import Counter

from matplotlib.figure import Figure

from tearsim.draw import badges, cards, palette
from tearsim.draw.icons import Paints
from tearsim.draw.pen import Pen, rounded_box
from tearsim.draw.pieces import Layout, notable, paint_pieces
from tearsim.draw.table import CAPTION, HEADING, MARGIN, caption, heading, name_of, size_within
from tearsim.quest.result import Piece, Result
from tearsim.quest.words import counted, listed

_STAGE, _STAGE_HEIGHT = 1000, 760
_FRONT_SHARE = 0.63
_WIDE = 1.4
_COLUMN = 400
_GAP = 14
_MOST_CARDS = 12
_MOST_VERDICTS = 40
_FEWEST_FAILURES = 6


def result_picture(result: Result) -> Figure:
    pen = Pen.on_new_figure(palette.TABLE)
    width, height = _stage(pen.at(MARGIN, HEADING), Layout.apart(result, Paints()))
    column = pen.at(width + 1.6 * MARGIN, MARGIN - CAPTION / 2)
    used = _cards(column, result)
    used += _verdicts(column.at(0, used), result, HEADING + height - MARGIN - used)
    heading(pen, *_titles(result), width + MARGIN)
    return pen.finish(width + _COLUMN + 2.6 * MARGIN, max(HEADING + height, used + MARGIN) + MARGIN / 1.5)


def _titles(result: Result) -> tuple[str, str]:
    pieces, facts = counted(len(result.pieces), "piece"), [name_of(result.sheet), counted(len(result.tears), "tear")]
    if not result.cards:
        return pieces, " · ".join(facts)
    scoring = sum(bool(piece.points) for piece in result.pieces)
    return counted(result.total, "point"), " · ".join([*facts, f"{pieces}, {scoring} scoring"])


def _stage(pen: Pen, layout: Layout) -> tuple[float, float]:
    """Fronts, backs and the key to their marks. Returns the room that they took."""
    bounds = layout.bounds("front")
    stacked = bounds[2] - bounds[0] > _WIDE * (bounds[3] - bounds[1])
    front = size_within(bounds, _STAGE * (0.85 if stacked else _FRONT_SHARE), _STAGE_HEIGHT)
    back = front[0] * 0.62, front[1] * 0.62
    x, y = (0, front[1] + CAPTION) if stacked else (max(front[0], 120) + _GAP, 0)
    caption(pen, "Fronts" if layout.result.pieces else "No paper left")
    paint_pieces(pen.at(0, CAPTION).fitted(bounds, *front), layout, "front")
    caption(pen.at(x, y), "Backs")
    paint_pieces(pen.at(x, y + CAPTION).fitted(layout.bounds("back"), *back), layout, "back", mark_size=0.8)
    key_x, key_y = (back[0] + MARGIN, y) if stacked else (x, back[1] + CAPTION + _GAP)
    key_height = _key(pen.at(key_x, key_y), layout.result)
    return max(front[0], x + back[0], key_x + 260), max(CAPTION + max(front[1], y + back[1]), key_y + key_height)


def _key(pen: Pen, result: Result) -> float:
    caption(pen, "Key")
    entries = [(lambda at: badges.number_badge(at, 1), "A piece’s number, largest first")]
    if best := max((piece.points for piece in result.pieces), default=0):
        entries.append((lambda at: badges.points_badge(at.at(0, 0, 0.8), best), "What it scores"))
    if any(piece.front.partial or (piece.points and piece.back.partial) for piece in result.pieces):
        entries.append((badges.torn_badge, "An icon that is torn"))
    if any(len(piece.paper.slit_lines) for piece in result.pieces):
        entries.append((_slit_sample, "A slit, which frees nothing"))
    for n, (sample, meaning) in enumerate(entries):
        y = CAPTION + 20 + 36 * n
        sample(pen.at(16, y))
        pen.text(44, y, meaning, 13, palette.FADED_CHALK)
    return CAPTION + 36 * len(entries)


def _slit_sample(pen: Pen) -> None:
    pen.fill(rounded_box(-14, -11, 28, 22, 1), palette.PAPER)
    pen.line([(-14, 3), (-6, -2), (0, 2), (7, -2)], palette.TABLE, 1.8)


def _cards(pen: Pen, result: Result) -> float:
    shown = list(dict.fromkeys(result.cards))
    if not shown:
        return 0
    caption(pen, "Cards in play" + (f" ({_MOST_CARDS} of {len(shown)})" if len(shown) > _MOST_CARDS else ""))
    across = 2 if len(shown) <= 2 else 3 if len(shown) <= 6 else 4
    scale = (_COLUMN - (across - 1) * _GAP) / across / cards.WIDTH
    top = 0.0
    for n, card in enumerate(shown[:_MOST_CARDS]):
        top = CAPTION + 4 + n // across * (cards.HEIGHT * scale + _GAP)
        corner = pen.at(n % across * (cards.WIDTH * scale + _GAP), top, scale)
        corner.fill(rounded_box(0.6, 1.2, cards.WIDTH, cards.HEIGHT, 3.5), palette.SHADOW)
        cards.paint_card(corner, card, result.sheet)
    return top + cards.HEIGHT * scale + 1.5 * _GAP


def _verdicts(pen: Pen, result: Result, room: float) -> float:
    """Every piece that counts, then as many of the others as there is room for."""
    caption(pen, "Verdicts" if result.cards else "Pieces")
    top, failures, rest = CAPTION + 4.0, 0, dict(enumerate(result.pieces, 1))
    for number, piece in notable(result, _MOST_VERDICTS).items():
        failures += not badges.matters(piece)
        if failures > _FEWEST_FAILURES and top > room - 70:
            break
        top += _verdict(pen.at(0, top), number, piece, piece.message if result.cards else _contents(piece))
        del rest[number]
    if rest:
        worth = f", worth {counted(sum(piece.points for piece in rest.values()), 'point')}" if result.cards else ""
        pen.text(0, top + 14, f"… and {counted(len(rest), 'more piece')}{worth}", 13, palette.FADED_CHALK)
    return top + 28 * bool(rest)


def _verdict(pen: Pen, number: int, piece: Piece, sentence: str) -> float:
    counts = badges.matters(piece)
    colour, width = (palette.CHALK, _COLUMN - 80) if counts else (palette.FADED_CHALK, _COLUMN - 36)
    height = pen.paragraph(36, 9, sentence, 13.5, colour, width=width, style="bold" if counts else "plain", most=5)
    badges.number_badge(pen.at(badges.RADIUS, 18), number)
    badges.outcome_badge(pen.at(_COLUMN - 18, 18, 0.82), piece)
    return height + 18


def _contents(piece: Piece) -> str:
    kinds = Counter(icon.kind.name for icon in piece.front.whole)
    things = [counted(count, name) for name, count in kinds.most_common()]
    if len(things) > 4:
        things = [counted(kinds.total(), "icon")]
    if piece.front.partial:
        things.append(counted(len(piece.front.partial), "torn icon"))
    return f"{piece.area:,.0f} mm², " + (f"with {listed(things)}." if things else "blank on the front.")
