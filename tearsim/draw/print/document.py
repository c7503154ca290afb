"""`print_sheet`: a sheet, and the rest of a game, as a PDF at true scale."""

import warnings
from io import BytesIO

from tearsim.draw.print.printer import MARGIN, Printer
from tearsim.errors import InputError, InputWarning, as_count, within_limit
from tearsim.files.text import PathLike
from tearsim.formats.loading import load_deck
from tearsim.paper.units import Point
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import ROUNDS, as_deck
from tearsim.quest.grammar import counted, listed
from tearsim.quest.names import as_language
from tearsim.quest.scoring import as_sheet
from tearsim.quest.sheet import Sheet

MOST_COPIES = 500
MOST_CARDS = 270


def print_sheet(
    sheet: Sheet | None,
    path: PathLike | BytesIO,
    *,
    page: str | None = None,
    flip: str = "long",
    back_offset: Point = (0, 0),
    margin: float = MARGIN,
    copies: int = 1,
    one_sided: bool = False,
    cards: Deck | None = None,
    score_sheet: bool = False,
    rules: bool = False,
    calibration: bool = False,
    fill: bool = False,
    save_ink: bool = False,
    title: bool = True,
    language: str | None = None,
    bleed: float | None = None,
    large_cards: bool = False,
) -> tuple[str, ...]:
    """Write a PDF with the sheet's front and then its back, at true scale. Returns the steps for printing it.

    `path` may also be a BytesIO. `page` is "a4" or "letter", by default the locale's, and `flip` the edge that the
    printer turns the paper on, "long" or "short". `back_offset` moves the back pages right and down, and `margin` is
    the border that the printer can't reach, both in mm. `one_sided` puts all fronts before all backs, to feed the
    paper twice. `bleed`, in mm, is for a print shop: each face of the sheet and of every card gets a page of its own.

    `fill` puts as many copies on a page as fit, and rounds `copies` up to whole pages. `save_ink` leaves out
    backgrounds and large areas of colour, and `title=False` the name on the sheet.

    `cards` is a deck, such as `sheet.deck`, whose cards that suit the sheet are added; `score_sheet`, `rules` and
    `calibration` add those pages. The sheet may be None for a score sheet or the calibration page alone.
    `large_cards` gives each card a whole page. `language` is a code such as "es", by default the sheet's.
    """
    # Late: matplotlib is slow to import.
    from tearsim.draw.lettering import lettered_in
    from tearsim.draw.print.calibration import calibration_section
    from tearsim.draw.print.cards import cards_section
    from tearsim.draw.print.pages import Section, write_pdf
    from tearsim.draw.print.rules import rules_section
    from tearsim.draw.print.score_sheet import score_sheet_section
    from tearsim.draw.print.sheet import sheet_section
    from tearsim.draw.theme import Theme

    printer, copies = Printer.checked(page, flip, back_offset, margin, bleed), as_count("copies", copies)
    within_limit(copies, MOST_COPIES, "copies")
    if bleed is not None:
        _refuse_for_a_shop(printer, {"fill": fill, "one-sided": one_sided, "calibration": calibration})
    if large_cards and cards is None:
        cards = load_deck() if (deck := as_sheet(sheet).deck) is None else deck
    theme = None
    if sheet is not None or cards is not None or rules:
        theme = Theme(as_sheet(sheet), save_ink=bool(save_ink), title=bool(title))
    playable = _playable(as_deck(cards), theme.sheet) if theme and cards is not None else ()

    def draw() -> list[Section]:
        sections = []
        if theme and copies:
            sections.append(sheet_section(theme, printer, copies, fill=bool(fill)))
        if theme and playable:
            sections.append(cards_section(playable, theme, printer, large=bool(large_cards)))
        if theme and rules:
            sections.append(rules_section(theme, printer, theme.sheet.deck if cards is None else as_deck(cards)))
        if score_sheet:
            sections.append(score_sheet_section(theme, printer, copies))
        if calibration:
            sections.append(calibration_section(printer))
        if not sections:
            raise InputError("nothing to print: give a sheet and at least one copy, or ask for another page")
        return sections

    with lettered_in((sheet.language if sheet else None) if language is None else as_language(language)):
        name, author = (theme.name, theme.sheet.author) if theme else ("", "")
        return write_pdf(path, draw, printer, title=name or "tearsim", author=author, one_sided=one_sided)


def _refuse_for_a_shop(printer: Printer, flags: dict[str, bool]) -> None:
    flags |= {"back-offset": any(printer.offset), "flip short": printer.flip == "short"}
    if given := [name for name, is_given in flags.items() if is_given]:
        raise InputError(f"--{given[0]} is for your own printer; with --bleed, the print shop lays out the pages")


def _playable(deck: Deck, sheet: Sheet) -> tuple[Card, ...]:
    bosses, monsters, bonuses = deck.suited("boss", sheet), deck.suited("monster", sheet), deck.suited("bonus", sheet)
    playable = bosses + monsters + bonuses
    if not any(card.quests for card in playable):
        raise InputError("the sheet has the icons for none of the deck's quests; give its own deck with --deck")
    within_limit(len(playable), MOST_CARDS, "cards in a printout")
    if left_out := [card.name for card in deck.cards if card not in playable and deck == sheet.deck]:
        message = f"the sheet lacks the icons for {listed(left_out)}, so the printout leaves that out"
        warnings.warn(message, InputWarning, 3)
    if not bosses or len(monsters) < ROUNDS:
        have = f"{counted(len(bosses), 'boss card')} and {counted(len(monsters), 'monster card')}"
        warnings.warn(f"the deck has {have} for this sheet, and a game needs 1 and {ROUNDS}", InputWarning, 3)
    return playable
