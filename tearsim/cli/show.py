from pathlib import Path

import click

import tearsim
from tearsim.cli import options
from tearsim.draw.plot import VIEWS, View
from tearsim.draw.saving import picture_format
from tearsim.terminal import tell


@click.command("show")
@click.argument("sheet")
@click.argument("tears", type=options.FILE, required=False)
@options.out("The picture to write: .png, .svg or .pdf.")
@click.option(
    "--view",
    type=click.Choice(VIEWS, case_sensitive=False),
    help="Front and back side by side, held to the light, or the pieces pulled apart. "
    "By default, pieces if there are TEARS, and else sides.",
)
@options.cards(required=False)
@options.deck
@options.opener
@options.snap
@options.tolerance
@options.neck()
def command(
    sheet: str,
    tears: Path | None,
    out_file: Path,
    view: View | None,
    card_ids: tuple[str, ...],
    deck_file: Path | None,
    opener: options.Opener,
    snap: float,
    tolerance: float,
    neck: float,
) -> None:
    """Draw a sheet, or its pieces.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. TEARS is a .json, .csv or .svg file.
    With --card, the pieces show their points.
    """
    picture_format(out_file)
    if tears is None and (card_ids or view == "pieces"):
        raise click.UsageError(f"{'--card' if card_ids else '--view pieces'} needs TEARS.")
    cards = options.chosen_cards(deck_file, card_ids)
    subject = (
        opener.result(sheet, tears, cards, snap=snap, tolerance=tolerance, neck=neck) if tears else opener.sheet(sheet)
    )
    tearsim.plot(subject, out_file, view=view)
    tell(f"Wrote {out_file}")
