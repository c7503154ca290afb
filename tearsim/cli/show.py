from pathlib import Path

import click

from tearsim.cli import options, plotting
from tearsim.draw.plot import VIEWS, View
from tearsim.errors import InputError
from tearsim.paper.units import SIDES, Side
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import Piece, Result
from tearsim.terminal import tell


@click.command("show")
@click.argument("sheet")
@click.argument("tears", type=options.FILE, required=False)
@plotting.out
@click.option(
    "--view",
    type=click.Choice(VIEWS, case_sensitive=False),
    help="Front and back side by side, held to the light, or the pieces pulled apart. "
    "By default, pieces if there are TEARS, and else sides.",
)
@click.option("--piece", "number", type=int, metavar="N", help="Draw one piece alone. The largest is number 1.")
@click.option("--side", type=click.Choice(SIDES, case_sensitive=False), help="Draw this face alone, with no heading.")
@options.cards(required=False)
@options.decks
@options.opener
@options.snap
@options.tolerance
@options.neck()
def command(
    sheet: str,
    tears: Path | None,
    picture: plotting.PictureRequest,
    view: View | None,
    number: int | None,
    side: Side | None,
    card_ids: tuple[str, ...],
    decks: options.Decks,
    opener: options.Opener,
    snap: float,
    tolerance: float,
    neck: float,
) -> None:
    """Draw a sheet, its pieces, or one of them.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. TEARS is a .json, .csv or .svg file.
    With --card, the pieces show their points.
    """
    if tears is None:
        for flag, given in (("--card", card_ids), ("--view pieces", view == "pieces"), ("--piece", number is not None)):
            if given:
                raise click.UsageError(f"{flag} needs TEARS.")
        page = opener.sheet(sheet)
        if decks.given:
            decks.deck(page)  # a deck that can't be read is refused, though none is drawn
        picture.save(page, view=view, side=side)
    else:
        result = opener.round(sheet, tears, decks, card_ids, snap=snap, tolerance=tolerance, neck=neck)
        picture.save(result if number is None else _piece(result, number, tears), view=view, side=side)
    tell(f"Wrote {picture.path}")


def _piece(result: Result, number: int, tears: Path) -> Piece:
    if not 1 <= number <= len(result.pieces):
        made = f"these tears make {counted(len(result.pieces), 'piece')}, numbered from 1"
        raise InputError(f"there is no piece {number}; {made}", source=f"--piece, with {tears}")
    return result.pieces[number - 1]
