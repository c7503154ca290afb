from pathlib import Path

import click

import tearsim
from tearsim.cli import options
from tearsim.cli.verdicts import print_verdicts
from tearsim.terminal import print_json


@click.command("score")
@click.argument("sheet")
@click.argument("tears", type=options.FILE)
@options.cards()
@options.deck
@options.opener
@options.snap
@options.tolerance
@options.neck()
@options.plot
@options.as_json
def command(
    sheet: str,
    tears: Path,
    card_ids: tuple[str, ...],
    deck_file: Path | None,
    opener: options.Opener,
    snap: float,
    tolerance: float,
    neck: float,
    plot_file: Path | None,
    as_json: bool,
) -> None:
    """Tear a sheet and score every piece.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. TEARS is a .json, .csv or .svg file.
    """
    cards = options.chosen_cards(deck_file, card_ids)
    result = opener.result(sheet, tears, cards, snap=snap, tolerance=tolerance, neck=neck)
    if plot_file:
        tearsim.plot(result, plot_file)
    if as_json:
        print_json(result.to_dict())
    else:
        print_verdicts(result)
