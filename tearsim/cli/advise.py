from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options, plotting
from tearsim.cli.solve import check_outputs, search_options
from tearsim.cli.verdicts import print_verdicts
from tearsim.errors import blame
from tearsim.formats.saving import TEARS_FORMATS
from tearsim.play.advice import Advice, advise
from tearsim.solver.limits import LENGTH, NECK
from tearsim.terminal import console, plain, print_json, progress_bar, tell


@click.command("advise")
@click.argument("record", metavar="GAME", type=options.FILE)
@click.option("--player", metavar="NAME", help="Whom to advise. By default, the first who has yet to play this round.")
@options.millimetres("--length", None, f"The most tearing.  [default: the game's meter, or {LENGTH:g}]")
@options.millimetres("--neck", None, f"The narrowest paper to leave.  [default: the game's, or {NECK:g}]")
@search_options
@options.out("Write the tears (.json, .csv or .svg).", required=False)
@plotting.plot
@options.as_json
def command(
    record: Path,
    player: str | None,
    start_file: Path | None,
    out_file: Path | None,
    picture: plotting.PictureRequest,
    as_json: bool,
    **search: Any,
) -> None:
    """Find a player's best next round in a game.

    GAME is a record of a game that is not finished. The advice is for the paper that the player kept. It doesn't
    look at the cards that are still face down, and it saves icons that later rounds are likely to need.
    """
    check_outputs(out_file, TEARS_FORMATS, picture.path)
    game = tearsim.load_game(record)
    start = tearsim.load_tears(start_file) if start_file else ()
    with blame(str(record)), progress_bar("Solving") as progress:
        advice = advise(game, player, start=start, progress=progress, **search)
    if out_file:
        tearsim.save_tears(advice.tears, out_file)
        tell(f"Wrote {out_file}")
    picture.save(advice.result)
    if not as_json:
        _print_advice(advice)
        return
    print_json(advice.to_dict())
    if advice.result.paper is None:
        tell(f"{advice}.")


def _print_advice(advice: Advice) -> None:
    screen = console()
    if advice.result.paper is None:
        screen.print(plain(f"{advice}."))
        return
    cards = ", ".join(card.name for card in advice.result.cards)
    screen.print(plain(f"Round {advice.round}, {advice.player}: {cards}"), style="bold underline")
    print_verdicts(advice.result)
    screen.print(f"Advice: {advice}.", style="bold")
    if advice.keep:
        screen.print(f"Keep the piece at [{advice.keep[0]:g}, {advice.keep[1]:g}].")
