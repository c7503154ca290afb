"""`print_sheet`: a sheet, and the rest of a game, as a PDF at true scale."""

import warnings
from io import BytesIO
from typing import TYPE_CHECKING

from tearsim.draw.print.printer import MARGIN, Printer
from tearsim.draw.saving import own_style
from tearsim.errors import InputError, InputWarning, as_count, within_limit
from tearsim.files.text import PathLike, output_format, write_whole
from tearsim.paper.units import Point
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import ROUNDS, as_deck
from tearsim.quest.scoring import as_sheet
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted

if TYPE_CHECKING:
    from tearsim.draw.print.pages import Section

MOST_COPIES = 500
MOST_CARDS = 270


def print_sheet(
    sheet: Sheet | None,
    path: PathLike | BytesIO,
    *,
    page: str = "a4",
    flip: str = "long",
    back_offset: Point = (0, 0),
    margin: float = MARGIN,
    copies: int = 1,
    one_sided: bool = False,
    cards: Deck | None = None,
    score_sheet: bool = False,
    rules: bool = False,
    calibration: bool = False,
) -> tuple[str, ...]:
    """Write a PDF with the sheet's front and then its back, at true scale. Returns the steps for printing it.

    `path` may also be a BytesIO. `page` is "a4" or "letter", and `flip` the edge that the printer turns the paper on,
    "long" or "short". `back_offset` moves the back pages right and down, and `margin` is the border that the printer
    can't reach, both in mm. `one_sided` puts all fronts before all backs, to feed the paper twice.

    `cards` is a deck, whose cards that suit the sheet are added; `score_sheet`, `rules` and `calibration` add those
    pages. The sheet may be None for the calibration page alone.
    """
    from tearsim.draw.print.pages import bind, steps
    from tearsim.draw.print.rules import score_sheet_section
    from tearsim.draw.print.sheet import calibration_section

    if not isinstance(path, BytesIO):
        output_format(path, ("pdf",))
    printer, copies = Printer.checked(page, flip, back_offset, margin), as_count("copies", copies)
    within_limit(copies, MOST_COPIES, "copies")
    with own_style():
        sections = []
        if sheet is not None or cards is not None or rules:
            sections += _game(as_sheet(sheet), printer, copies, cards, rules=rules)
        if score_sheet:
            sections.append(score_sheet_section(printer, copies))
        if calibration:
            sections.append(calibration_section(printer))
        if not sections:
            raise InputError("nothing to print: give a sheet and at least one copy, or ask for another page")
        pdf = bind(sections, printer, sheet.name if sheet and sheet.name else "tearsim", one_sided=one_sided)
    if isinstance(path, BytesIO):
        path.write(pdf)
    else:
        write_whole(path, pdf)
    return steps(sections, printer, one_sided=one_sided)


def _game(sheet: Sheet, printer: Printer, copies: int, deck: Deck | None, *, rules: bool) -> list["Section"]:
    from tearsim.draw.print.cards import cards_section
    from tearsim.draw.print.rules import rules_section
    from tearsim.draw.print.sheet import sheet_section

    sections = [sheet_section(sheet, printer, copies)] if copies else []
    if deck is not None:
        sections.append(cards_section(_playable(as_deck(deck), sheet), sheet, printer))
    if rules:
        sections.append(rules_section(sheet, printer))
    return sections


def _playable(deck: Deck, sheet: Sheet) -> tuple[Card, ...]:
    bosses, monsters, bonuses = deck.suited("boss", sheet), deck.suited("monster", sheet), deck.suited("bonus", sheet)
    playable = bosses + monsters + bonuses
    if not any(card.quests for card in playable):
        raise InputError("the sheet has the icons for none of the deck's quests; give its own deck with --deck")
    within_limit(len(playable), MOST_CARDS, "cards in a printout")
    if not bosses or len(monsters) < ROUNDS:
        have = f"{counted(len(bosses), 'boss card')} and {counted(len(monsters), 'monster card')}"
        warnings.warn(f"the deck has {have} for this sheet, and a game needs 1 and {ROUNDS}", InputWarning, 4)
    return playable
