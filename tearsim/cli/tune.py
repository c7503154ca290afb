from pathlib import Path
from typing import Any, get_args

import click

from tearsim.cli import options
from tearsim.cli.balance import print_measures, progress_file, solving_options
from tearsim.design.tune.constraints import Part
from tearsim.design.tune.tuning import EFFORT, Tuning, check_tunable, tune
from tearsim.errors import blame
from tearsim.files.replacing import revising
from tearsim.files.text import output_format
from tearsim.formats.saving import save_sheet
from tearsim.terminal import INTERRUPTED, console, plain, print_json, progress_bar, tell

_MORE_THAN_0 = options.Amount(min=0, min_open=True)
_ICONS_SHOWN = 8


@click.command("tune")
@click.argument("name", metavar="SHEET")
@options.out("The game to write, as .json: the sheet with its deck.")
@click.option("--seconds", type=_MORE_THAN_0, metavar="S", help="About how long to take, ratings included.")
@click.option(
    "--effort",
    type=_MORE_THAN_0,
    metavar="E",
    help=f"A fixed amount of work, so that a seed repeats.  [default: {EFFORT:g}]",
)
@options.seed()
@click.option("--only", type=click.Choice(get_args(Part), case_sensitive=False), help="Change nothing else.")
@click.option("--lock", metavar="ID", multiple=True, help="A card or an icon to leave alone. Repeat it for more.")
@options.decks
@options.opener
@solving_options
@options.as_json
def command(
    name: str,
    out_file: Path,
    decks: options.Decks,
    opener: options.Opener,
    resume: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Reprice a game's cards and rework its layout, so that whole games of it are balanced.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. --out may be that file. Ctrl-C writes the best game
    so far, and the same command then goes on.
    """
    output_format(out_file, ("json",))
    revising(Path(name))
    sheet, kept_work = opener.sheet(name), resume or progress_file(out_file)
    deck = decks.deck(sheet)
    with blame(name):
        check_tunable(sheet, deck)
    with progress_bar("Tuning") as progress:
        tuning = tune(sheet, deck=deck, resume=kept_work, progress=progress, **settings)
    # A run that was stopped with nothing to show must not replace the result of an earlier one.
    if tuning.improved or not tuning.stopped or not out_file.exists():
        save_sheet(tuning.sheet, out_file)
        tell(f"Wrote {out_file}")
    if as_json:
        print_json(tuning.to_dict())
    else:
        _print_summary(tuning)
    if tuning.stopped:
        tell(f"Stopped. Run the same command to go on: finished work is in {kept_work}.")
        raise click.exceptions.Exit(INTERRUPTED)
    if not resume:
        kept_work.unlink(missing_ok=True)


def _print_summary(tuning: Tuning) -> None:
    screen, found = console(), tuning.to_dict()
    screen.print(str(tuning), style="bold")
    if tuning.before is None:
        return
    screen.print()
    print_measures(*(found["measures"][when] for when in ("before", "after")[not tuning.improved :]))
    for line in tuning.advice:
        screen.print(f"\nStill to fix: {plain(line)}")
    screen.print()
    shown = sum(change["change"] == "points" for change in found["changes"]) + _ICONS_SHOWN
    for text in tuning.changes[:shown]:
        screen.print(f"- {plain(text)}")
    if len(tuning.changes) > shown:
        screen.print(f"- and {len(tuning.changes) - shown} more; --json lists them all.")
