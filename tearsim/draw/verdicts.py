"""The column that says why each piece scores what it does, with the back of each one that fits a quest."""

import re
from collections import Counter

from tearsim.draw import badges, palette
from tearsim.draw.icons import Paints
from tearsim.draw.layout import notable
from tearsim.draw.lettering import LEADING, Style, shortened, wrapped
from tearsim.draw.pen import Pen
from tearsim.draw.pieces import paint_back
from tearsim.draw.shapes import rounded_box
from tearsim.draw.table import CAPTION, caption
from tearsim.quest.result import Piece, Result
from tearsim.quest.words import counted, listed

COLUMN = 470
_MOST_VERDICTS = 14
_FEWEST_FAILURES = 4
_BACK_WIDTH = 176
_BACK_HEIGHTS = 68, 124
_BACK_LEFT = COLUMN - 48 - _BACK_WIDTH
_TEXT_LEFT = 44
_SIZE = 13.5
_LINES = 5
_SENTENCES = re.compile(r"(?<=\.) ")


def paint_verdicts(pen: Pen, result: Result, paints: Paints, room: float) -> float:
    """The pieces that count, then as many of the others as there is room for. Returns the height taken."""
    if not result.pieces:
        return 0
    caption(pen, "Verdicts" if result.cards else "Pieces")
    shown, rest = dict(list(notable(result).items())[:_MOST_VERDICTS]), dict(enumerate(result.pieces, 1))
    if fitting := sum(map(_fits_a_quest, shown.values())):
        caption(pen.at(_BACK_LEFT + _BACK_WIDTH / 2, 0), "Its back", align="center")
    spare = room - CAPTION - 44 * min(len(shown) - fitting, _FEWEST_FAILURES)
    back_height = min(max(spare / max(fitting, 1) - 8, _BACK_HEIGHTS[0]), _BACK_HEIGHTS[1])
    top, failures = CAPTION + 4.0, 0
    for number, piece in shown.items():
        failures += not badges.matters(piece)
        if failures > _FEWEST_FAILURES and top > room - 70:
            break
        row, lines = pen.at(0, top), _lines(result, piece)
        height = len(lines) * _SIZE * LEADING + 16
        if _fits_a_quest(piece):
            height = max(height, back_height)
            row.fill(rounded_box(0, 0, COLUMN, height, 8), palette.PANEL)
            paint_back(row.at(_BACK_LEFT + 10, 10), result, number, paints, (_BACK_WIDTH - 20, height - 20))
            top += 8
        _verdict(row.at(0, height / 2), number, piece, lines)
        top += height
        del rest[number]
    if rest:
        worth = f", worth {counted(sum(piece.points for piece in rest.values()), 'point')}" if result.cards else ""
        pen.text(10, top + 16, f"… and {counted(len(rest), 'more piece')}{worth}", 13, palette.FADED_CHALK)
    return top + 32 * bool(rest)


def _fits_a_quest(piece: Piece) -> bool:
    """Only then does its back come into it (rule S6)."""
    return piece.reason in (None, "condition", "cursed")


def _verdict(pen: Pen, number: int, piece: Piece, lines: list[tuple[str, Style]]) -> None:
    """`pen` is at the left end of the row's middle line."""
    colour = palette.CHALK if badges.matters(piece) else palette.FADED_CHALK
    for n, (line, style) in enumerate(lines):
        pen.text(_TEXT_LEFT, (n - (len(lines) - 1) / 2) * _SIZE * LEADING, line, _SIZE, colour, style=style)
    badges.number_badge(pen.at(9 + badges.RADIUS, 0), number)
    badges.outcome_badge(pen.at(COLUMN - 25, 0, 0.9), piece)


def _lines(result: Result, piece: Piece) -> list[tuple[str, Style]]:
    sentence = piece.message if result.cards else _contents(piece)
    width = (_BACK_LEFT - 4 if _fits_a_quest(piece) else COLUMN) - _TEXT_LEFT
    parts: list[tuple[str, Style]] = [(sentence, "plain")]
    if done := piece.completed:  # the card's name and the sum each start a line
        name, rest = done.card.name, sentence.removeprefix(f"{done.card.name}: ")
        parts = [(shortened(name, width, _SIZE, "bold"), "bold"), *((part, "plain") for part in _SENTENCES.split(rest))]
    elif attempt := piece.verdict.attempt:  # a long name must not push the reason out
        parts = [(sentence.replace(attempt.card.name, shortened(attempt.card.name, width, _SIZE)), "plain")]
    return [(line, style) for text, style in parts for line in wrapped(text, width, _SIZE, style, most=_LINES)]


def _contents(piece: Piece) -> str:
    kinds = Counter(icon.kind.name for icon in piece.front.whole)
    things = [counted(count, name) for name, count in kinds.most_common()]
    if len(things) > 4:
        things = [counted(kinds.total(), "icon")]
    if piece.front.partial:
        things.append(counted(len(piece.front.partial), "torn icon"))
    return f"{piece.area:,.0f} mm², " + (f"with {listed(things)}." if things else "blank on the front.")
