"""Blank score tables, on both sides of a page."""

import shapely

from tearsim.draw import palette
from tearsim.draw.frame import round_text
from tearsim.draw.lettering import width_of
from tearsim.draw.pen import Pen, rounded_box
from tearsim.draw.print.pages import COLUMN, Section, new_page
from tearsim.draw.print.printer import Printer
from tearsim.draw.theme import Theme, tinted
from tearsim.language import _
from tearsim.quest.game import MAX_PLAYERS, ROUNDS
from tearsim.quest.names import USUAL_NAMES, capitalised

_TOP, _HEIGHT = -110, 238
_FEWEST_ROWS = 5
_ROW = 10
_HEAD = 22
_NAME, _TOTAL = 46, 22
_CELL = (COLUMN - _NAME - _TOTAL) / ROUNDS / 2


def score_sheet_section(theme: Theme | None, printer: Printer, players: int) -> Section:
    figure, pen = new_page(printer)
    accent = theme.accent if theme else palette.INK
    tint = palette.WHITE if theme and theme.save_ink else tinted(accent, 0.14)
    pen.text(-COLUMN / 2, _TOP - 11, _("Score sheet"), 9, accent, style="title", width=0.55 * COLUMN)
    if theme:
        pen.at(0.29 * COLUMN, _TOP - 10).block(
            theme.name, 6, accent, box=(0.42 * COLUMN, 12), style="title", align="right"
        )
    boss = capitalised((theme.names if theme else USUAL_NAMES).category("boss"))
    rows = min(max(players, _FEWEST_ROWS), MAX_PLAYERS)
    row = min(_ROW, (_HEIGHT - _HEAD) / rows)
    tables = max(1, int(_HEIGHT // (_HEAD + rows * row + 5)))
    for n in range(tables):
        _table(pen.at(-COLUMN / 2, _TOP + n * _HEIGHT / tables), boss, rows, row, accent, tint)
    return Section("the score sheet", (figure,), (figure,), needs_backs=False)


def _table(pen: Pen, boss: str, rows: int, row: float, accent: str, tint: str) -> None:
    bottom = _HEAD + rows * row
    for label, x, width in ((boss, 0, 110), (_("Date"), 116, 60)):
        pen.text(x, 4, label, 3.2, palette.FADED_INK, width=width / 2)
        pen.line([(x + min(width_of(label, 3.2), width / 2) + 3, 5.6), (x + width, 5.6)], palette.CUT, 0.2)
    frame = rounded_box(0, 9, COLUMN, bottom - 9, 2.5)
    pen.inside(frame).fill([shapely.box(0, 9, COLUMN, _HEAD), shapely.box(COLUMN - _TOTAL, 9, COLUMN, bottom)], tint)
    pen.text(3, 15.5, _("Player"), 4.2, accent, style="title", width=_NAME - 6)
    pen.text(COLUMN - _TOTAL / 2, 15.5, _("Total"), 4.2, accent, style="title", align="center", width=_TOTAL - 2)
    for n in range(1, rows):
        pen.line([(0, _HEAD + n * row), (COLUMN, _HEAD + n * row)], palette.CUT, 0.2)
    for n in range(ROUNDS):
        middle = _NAME + (2 * n + 1) * _CELL
        pen.text(middle, 13.3, round_text(n + 1), 4.2, accent, style="title", align="center", width=2 * _CELL - 2)
        pen.text(middle - _CELL / 2, 18.8, _("pieces"), 2.7, palette.FADED_INK, align="center", width=_CELL - 1)
        pen.text(middle + _CELL / 2, 18.8, _("goal"), 2.7, palette.FADED_INK, align="center", width=_CELL - 1)
        pen.line([(middle, _HEAD), (middle, bottom)], palette.CUT, 0.2, dashes=(3, 5))
    for edge in (_NAME + 2 * n * _CELL for n in range(ROUNDS + 1)):
        pen.line([(edge, 9), (edge, bottom)], accent, 0.3)
    pen.line([(0, _HEAD), (COLUMN, _HEAD)], accent, 0.3)
    pen.outline(frame, accent, 0.5)
