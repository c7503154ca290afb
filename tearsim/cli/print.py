from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.draw.print.document import MOST_COPIES
from tearsim.draw.print.printer import FLIPS, MARGIN, MOST_BLEED, MOST_MARGIN, MOST_OFFSET, PAGES, default_page
from tearsim.errors import InputError
from tearsim.files.text import output_format
from tearsim.language import language_codes
from tearsim.quest.names import as_language
from tearsim.terminal import tell

page_option = click.option(
    "--page",
    type=click.Choice(list(PAGES), case_sensitive=False),
    default=default_page,
    show_default="letter where the locale uses it, or else a4",
    help="The paper's size.",
)
language_option = click.option(
    "--language",
    metavar="CODE",
    callback=lambda _context, _option, given: None if given is None else as_language(given),
    help=f"The language of what players read: {', '.join(language_codes())}.",
)
_PRINTER_OPTIONS = (
    page_option,
    click.option(
        "--flip",
        type=click.Choice(FLIPS, case_sensitive=False),
        default="long",
        help="The edge on which the printer turns the paper over.",
    ),
    click.option(
        "--back-offset",
        type=options.Amount(-MOST_OFFSET, MOST_OFFSET),
        nargs=2,
        default=(0, 0),
        metavar="RIGHT DOWN",
        help="Move the back pages by this many mm, as read from --calibration.",
    ),
    click.option(
        "--margin",
        type=options.Amount(0, MOST_MARGIN),
        default=MARGIN,
        metavar="MM",
        help="The border that the printer can't reach.",
    ),
    click.option(
        "--one-sided", is_flag=True, help="Put all fronts before all backs, and say how to feed the paper again."
    ),
)


def printer_options(command: options.F) -> options.F:
    """The flags that describe the printer, for any command that makes a PDF."""
    for option in reversed(_PRINTER_OPTIONS):
        command = option(command)
    return command


@click.command("print")
@click.argument("sheet", required=False)
@options.out("The PDF to write.")
@click.option("--copies", type=click.IntRange(0, MOST_COPIES), default=1, metavar="N", help="One for each player.")
@click.option("--fill", is_flag=True, help="Put as many copies on a page as fit.")
@click.option("--cards", "with_cards", is_flag=True, help="Add the quest cards that can be played on the sheet.")
@click.option("--large-cards", is_flag=True, help="Add those cards one to a page, to hold up before a class.")
@click.option("--rules", is_flag=True, help="Add the rules, with a key to the icons.")
@click.option("--score-sheet", is_flag=True, help="Add a score sheet. It needs no SHEET.")
@click.option("--save-ink", is_flag=True, help="Leave out backgrounds and large areas of colour.")
@click.option("--title/--no-title", default=True, help="Whether the sheet shows its name.")
@language_option
@click.option(
    "--bleed",
    type=options.Amount(0, MOST_BLEED),
    metavar="MM",
    help="For a print shop: each face of the sheet and of every card on its own page, with this much bleed.",
)
@printer_options
@click.option("--calibration", is_flag=True, help="Add a page that measures the back offset. It needs no SHEET.")
@options.decks
@options.opener
def command(
    sheet: str | None, out_file: Path, with_cards: bool, decks: options.Decks, opener: options.Opener, **choices: Any
) -> None:
    """Make a PDF to print at true scale: front, then back.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. For a whole game, add --cards --score-sheet --rules.
    """
    output_format(out_file, ("pdf",))
    with_cards = with_cards or choices["large_cards"]
    if sheet is None and (with_cards or choices["rules"] or not (choices["calibration"] or choices["score_sheet"])):
        raise click.UsageError("Missing argument 'SHEET'.")
    page = None if sheet is None else opener.sheet(sheet)
    deck = decks.deck(page)
    if decks.given and not with_cards:
        tell("Note: the deck is printed only with --cards.")
        page = page and replace(page, deck=deck)  # the rules follow it all the same
    try:
        steps = tearsim.print_sheet(page, out_file, cards=deck if with_cards else None, **choices)
    except InputError as error:
        error.source = error.source or sheet
        raise
    tell(f"Wrote {out_file}")
    for step in steps:
        click.echo(step)
