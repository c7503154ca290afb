"""Quest cards, nine to a page, with backs that say only their type."""

import warnings
from collections.abc import Sequence

from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.cards import HEIGHT, MOST_QUESTS, WIDTH, paint_card
from tearsim.draw.pen import star
from tearsim.draw.print.pages import HAIRLINE, Section, crop_marks, new_page
from tearsim.draw.print.printer import Printer
from tearsim.errors import InputWarning, quote
from tearsim.paper.units import Point
from tearsim.quest.cards import Card
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted

_ACROSS = 3
_ON_A_PAGE = _ACROSS**2


def cards_section(cards: Sequence[Card], sheet: Sheet, printer: Printer) -> Section:
    for card in cards:
        if len(card.quests) > MOST_QUESTS:
            message = f"the card {quote(card.id)} has {len(card.quests)} quests, and only the first {MOST_QUESTS} fit"
            warnings.warn(message, InputWarning, stacklevel=1)
    batches = [cards[n : n + _ON_A_PAGE] for n in range(0, len(cards), _ON_A_PAGE)]
    return Section(
        f"the {counted(len(cards), 'card')} that can be played on this sheet",
        tuple(_fronts(batch, sheet, printer) for batch in batches),
        tuple(_backs(batch, printer) for batch in batches),
        needs_backs=False,
    )


def _middle(place: int) -> Point:
    return (place % _ACROSS - 1) * WIDTH, (place // _ACROSS - 1) * HEIGHT


def _fronts(cards: Sequence[Card], sheet: Sheet, printer: Printer) -> Figure:
    figure, pen = new_page(printer)
    for place, card in enumerate(cards):
        paint_card(pen.at(*_middle(place)).at(-WIDTH / 2, -HEIGHT / 2), card, sheet)
    rows, columns = (len(cards) - 1) // _ACROSS + 1, min(len(cards), _ACROSS)
    across = [(n - _ACROSS / 2) * WIDTH for n in range(columns + 1)]
    down = [(n - _ACROSS / 2) * HEIGHT for n in range(rows + 1)]
    for x in across:
        pen.line([(x, down[0]), (x, down[-1])], palette.SCRAP, 2 * HAIRLINE)
    for y in down:
        pen.line([(across[0], y), (across[-1], y)], palette.SCRAP, 2 * HAIRLINE)
    crop_marks(pen, across, down, gap=1)
    return figure


def _backs(cards: Sequence[Card], printer: Printer) -> Figure:
    """No border, so that a printer's drift neither shows nor tells one card from another."""
    figure, pen = new_page(printer, "back")
    for place, card in enumerate(cards):
        back = pen.at(*printer.behind(*_middle(place)))
        back.fill(star(0, 0, 21, tips=16, depth=0.1), palette.CARD_COLOURS[card.type])
        upright = back.at(0, 0, turn=0 if printer.flip == "long" else 180)
        upright.text(0, 0, card.type.title(), 6.4, palette.WHITE, style="title", align="center")
    return figure
