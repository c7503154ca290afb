"""Blank score tables, as many as fit on a page."""

from tearsim.draw import palette
from tearsim.draw.pages.binding import Section
from tearsim.draw.pages.marks import COLUMN, new_page, title
from tearsim.draw.pen import Pen
from tearsim.draw.printer import Printer
from tearsim.draw.shapes import rounded_box
from tearsim.quest.deal import MAX_PLAYERS
from tearsim.quest.game import ROUNDS

_TOP, _HEIGHT = -110, 238
_FEWEST_ROWS = 5
_ROW = 10
_HEAD = 22
_NAME, _TOTAL = 46, 22
_CELL = (COLUMN - _NAME - _TOTAL) / ROUNDS / 2


def score_sheet_section(printer: Printer, players: int) -> Section:
    figure, pen = new_page(printer)
    title(pen, _TOP - 16, "Score sheet")
    rows = min(max(players, _FEWEST_ROWS), MAX_PLAYERS)
    row = min(_ROW, (_HEIGHT - _HEAD) / rows)
    tables = max(1, int(_HEIGHT // (_HEAD + rows * row + 5)))
    for n in range(tables):
        _table(pen.at(-COLUMN / 2, _TOP + n * _HEIGHT / tables), rows, row)
    return Section("the score sheet", (figure,))


def _table(pen: Pen, rows: int, row: float) -> None:
    bottom = _HEAD + rows * row
    for label, x, width in (("Sheet", 0, 50), ("Boss", 56, 64), ("Date", 126, 50)):
        pen.text(x, 4, label, 3.2, palette.FADED_INK)
        pen.line([(x + 11, 5.6), (x + width, 5.6)], palette.CUT, 0.2)
    pen.fill(rounded_box(0, 9, COLUMN, _HEAD - 9, 0), palette.PAPER)
    pen.text(3, 15.5, "Player", 3.8, style="bold")
    pen.text(COLUMN - _TOTAL / 2, 15.5, "Total", 3.8, style="bold", align="center")
    for n in range(1, rows):
        pen.line([(0, _HEAD + n * row), (COLUMN, _HEAD + n * row)], palette.CUT, 0.2)
    for n in range(ROUNDS):
        middle = _NAME + (2 * n + 1) * _CELL
        pen.text(middle, 13.3, f"Round {n + 1}", 3.8, style="bold", align="center")
        pen.text(middle - _CELL / 2, 18.8, "pieces", 2.7, palette.FADED_INK, align="center")
        pen.text(middle + _CELL / 2, 18.8, "goal", 2.7, palette.FADED_INK, align="center")
        pen.line([(middle, _HEAD), (middle, bottom)], palette.CUT, 0.2, dashes=(3, 5))
    for edge in (_NAME + 2 * n * _CELL for n in range(ROUNDS + 1)):
        pen.line([(edge, 9), (edge, bottom)], palette.INK, 0.3)
    pen.line([(0, _HEAD), (COLUMN, _HEAD)], palette.INK, 0.3)
    pen.outline(rounded_box(0, 9, COLUMN, bottom - 9, 0), palette.INK, 0.5)
