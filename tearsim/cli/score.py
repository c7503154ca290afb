from pathlib import Path
from typing import Any

import click

from tearsim.cli import options, plotting
from tearsim.cli.verdicts import print_verdicts
from tearsim.files.rows import write_csv
from tearsim.terminal import print_json


@click.command("score")
@click.argument("sheet")
@click.argument("tears", type=options.FILE)
@options.cards()
@options.decks
@options.opener
@options.snap
@options.tolerance
@options.neck()
@options.back_offset
@plotting.plot
@options.csv_file
@options.as_json
def command(
    sheet: str,
    tears: Path,
    card_ids: tuple[str, ...],
    decks: options.Decks,
    opener: options.Opener,
    picture: plotting.PictureRequest,
    csv_file: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Tear a sheet and score every piece.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. TEARS is a .json, .csv or .svg file.
    """
    result = opener.round(sheet, tears, decks, card_ids, **settings)
    picture.save(result)
    if csv_file:
        write_csv(csv_file, result.rows())
    if as_json:
        print_json(result.to_dict())
    else:
        print_verdicts(result)
