from pathlib import Path
from typing import Any, get_args

import click

from tearsim.cli import options
from tearsim.cli.balance import progress_file, refuse_overwriting, solving_options
from tearsim.design.balance.rating import MARKS
from tearsim.design.tune.constraints import Part
from tearsim.design.tune.tuning import EFFORT, Tuning, deals_to_tune, tune
from tearsim.errors import blame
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
    """Reprice a game's cards and rework its layout, for a better balance.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. Ctrl-C writes the best game so far, and the same
    command then goes on where it stopped.
    """
    output_format(out_file, ("json",))
    refuse_overwriting(out_file, [Path(name), decks.deck_file, *decks.added_files, resume])
    sheet, kept_work = opener.sheet(name), resume or progress_file(out_file)
    deck = decks.deck(sheet)
    with blame(name):
        deals_to_tune(sheet, deck)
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
    if not tuning.improved:
        return
    screen.print()
    for key, mark in MARKS.items():
        screen.print(f"  {mark.title:15} {found['marks']['before'][key]:4.0%} to {found['marks']['after'][key]:4.0%}")
    screen.print()
    shown = sum(change["change"] == "points" for change in found["changes"]) + _ICONS_SHOWN
    for text in tuning.changes[:shown]:
        screen.print(f"- {plain(text)}")
    if len(tuning.changes) > shown:
        screen.print(f"- and {len(tuning.changes) - shown} more; --json lists them all.")
