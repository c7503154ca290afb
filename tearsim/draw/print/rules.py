"""The rules on one page with a key to the sheet's icons, and blank score tables."""

import math

from tearsim.draw import palette
from tearsim.draw.faces import paint_specimen
from tearsim.draw.pen import Pen, rounded_box
from tearsim.draw.print.pages import COLUMN, Section, new_page, title
from tearsim.draw.print.printer import Printer
from tearsim.quest.game import MAX_PLAYERS, ROUNDS
from tearsim.quest.icons import CATEGORIES, Icon
from tearsim.quest.sheet import Sheet

_TOP, _BOTTOM = -126, 126
_MOST_KINDS = 60
_RULES = {
    "Set up": (
        "Everyone gets a copy of the sheet, cut out. You also need a timer and a pen.",
        "Choose one boss card. It stays face up all game.",
        "Shuffle the monster cards and lay three face down. For a harder game, do the same with the bonus cards; "
        "when you play alone, leave out those that compare players.",
    ),
    "Play three rounds": (
        "Turn over the next monster card, and the next bonus card if you use them. Only these and the boss count.",
        "Everyone tears at once, for 2 minutes (up to 5 for an easy pace). Tear out pieces that show what a card "
        "asks for. You may trim a piece again, turn the paper over and hold it to the light.",
        "Score your pieces. After rounds 1 and 2, keep one piece to tear in the next round, and put the rest away. "
        "The piece that you keep scores nothing yet.*",
    ),
    "Score each piece": (
        "Its front must show exactly one quest’s icons, all whole, and not a scrap of any other icon. "
        "A “?” stands for any one icon of that category. A boss is not a monster.",
        "Take the quest’s points. Turn the piece over: add each whole treasure, and take off each curse, even a "
        "torn one. A card’s own text goes before this. A piece that ends at 0 or less completes nothing.",
        "A piece scores once, for its best quest.* Any number of pieces may complete the same quest.",
        "A bonus card that compares players pays the best one, and all who tie. You need a scoring piece to win it.*",
    ),
    "Win": ("The highest total wins. A tie goes to the better third round; if that ties too, share the win.",),
}
_CREDIT = (
    "* A house ruling. Tearable Quest is a game by Shintaro Ono, published by Allplay. This printout from tearsim is "
    "unofficial: its wording, its built-in art and layouts, and some card values are tearsim’s own."
)


def rules_section(sheet: Sheet, printer: Printer) -> Section:
    figure, middle = new_page(printer)
    title(middle, _TOP, "How to play")
    pen, top = middle.at(-COLUMN / 2, 0), _TOP + 11.0
    for heading, rules in _RULES.items():
        top += _heading(pen.at(0, top), heading)
        for rule in rules:
            pen.text(1, top + 2.2, "•", 3.5)
            top += pen.paragraph(5, top, rule, 3.5, width=COLUMN - 5) + 1
    top += _heading(pen.at(0, top), "The icons")
    _key(pen.at(0, top), sheet, _BOTTOM - 9 - top)
    pen.paragraph(0, _BOTTOM - 6, _CREDIT, 2.4, palette.FADED_INK, width=COLUMN)
    return Section("the rules", (figure,))


def _heading(pen: Pen, text: str) -> float:
    pen.text(0, 5, text, 4.6, palette.CARD_COLOURS["boss"], style="title")
    return 9


def _key(pen: Pen, sheet: Sheet, height: float) -> None:
    firsts = {icon.kind: icon for icon in reversed(sheet.icons)}
    icons = sorted(firsts.values(), key=lambda icon: (CATEGORIES.index(icon.kind.category), icon.kind.name))
    shown = icons[:_MOST_KINDS]
    across = next(n for n in range(7, _MOST_KINDS + 1) if math.ceil(len(shown) / n) * COLUMN / n <= height)
    step = COLUMN / across
    for n, icon in enumerate(shown):
        cell = pen.at((n % across + 0.5) * step, n // across * step, step / 25)
        paint_specimen(cell.at(0, 7.5, 13), icon)
        cell.text(0, 17.3, icon.kind.name, 3, style="bold", align="center", width=24)
        cell.text(0, 21.2, _meaning(icon), 2.7, palette.FADED_INK, align="center", width=24)
    if len(icons) > len(shown):
        pen.text(COLUMN, -4, f"{len(shown)} of {len(icons)} kinds", 3, palette.FADED_INK, align="right")


def _meaning(icon: Icon) -> str:
    sign = {"treasure": "+", "curse": "−"}.get(icon.kind.category)
    return f"{icon.kind.category} {sign}{icon.kind.value}" if sign else icon.kind.category


_SCORES_TOP, _SCORES_HEIGHT = -110, 238
_FEWEST_ROWS = 5
_ROW = 10
_HEAD = 22
_NAME, _TOTAL = 46, 22
_CELL = (COLUMN - _NAME - _TOTAL) / ROUNDS / 2


def score_sheet_section(printer: Printer, players: int) -> Section:
    figure, pen = new_page(printer)
    title(pen, _SCORES_TOP - 16, "Score sheet")
    rows = min(max(players, _FEWEST_ROWS), MAX_PLAYERS)
    row = min(_ROW, (_SCORES_HEIGHT - _HEAD) / rows)
    tables = max(1, int(_SCORES_HEIGHT // (_HEAD + rows * row + 5)))
    for n in range(tables):
        _table(pen.at(-COLUMN / 2, _SCORES_TOP + n * _SCORES_HEIGHT / tables), rows, row)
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
