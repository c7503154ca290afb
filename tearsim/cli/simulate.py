from pathlib import Path
from typing import Any

import click

from tearsim.cli import options
from tearsim.files.rows import write_csv
from tearsim.paper.wobble import HANDS
from tearsim.play.bots import BOTS
from tearsim.play.simulate import GAMES, MAX_GAMES, Simulation, simulate
from tearsim.processes import MAX_WORKERS
from tearsim.quest.game import ROUNDS
from tearsim.quest.grammar import counted
from tearsim.solver.limits import LENGTH, NECK
from tearsim.terminal import console, print_json, progress_bar, tell


@click.command("simulate")
@click.argument("sheet")
@click.option(
    "--player",
    "players",
    type=click.Choice(list(BOTS), case_sensitive=False),
    multiple=True,
    help="A bot to seat. Repeat it for more.  [default: one of each]",
)
@click.option("--games", type=click.IntRange(1, MAX_GAMES), metavar="N", default=GAMES, help="How many to play.")
@options.seed()
@click.option("--boss", metavar="ID", help="The boss of every game. By default, one is drawn for each.")
@click.option("--bonuses/--no-bonuses", default=True, help="Deal bonus cards, goals included, if the deck has three.")
@options.millimetres("--length", LENGTH, "The most tearing in a round.")
@options.neck(NECK)
@click.option("--hand", type=click.Choice(list(HANDS), case_sensitive=False), help="Give every bot this hand.")
@click.option("--workers", type=click.IntRange(1, MAX_WORKERS), metavar="N", help="Processes; by default, one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead: tcp://HOST:8786.")
@click.option("--resume", type=options.FILE, help="Keep finished games in this file, and don't play them again.")
@options.decks
@options.opener
@click.option("--out", type=options.FOLDER, metavar="DIR", help="Write a record of each game into this folder.")
@options.csv_file
@options.as_json
def command(
    sheet: str,
    players: tuple[str, ...],
    decks: options.Decks,
    opener: options.Opener,
    csv_file: Path | None,
    as_json: bool,
    **play: Any,
) -> None:
    """Play whole games between bots.

    The novice goes for small quests and ignores the back, the regular takes the most in each round, and the expert
    plans ahead. SHEET is a built-in name (meadow, den) or a .json or .svg file.
    """
    page = opener.sheet(sheet)
    deck = decks.deck(page)
    with progress_bar("Playing") as progress:
        simulation = simulate(page, players or BOTS, deck=deck, progress=progress, **play)
    if play["out"]:
        tell(f"Wrote {counted(play['games'], 'record')} to {play['out']}")
    if csv_file:
        write_csv(csv_file, simulation.rows())
        tell(f"Wrote {csv_file}")
    if as_json:
        print_json(simulation.to_dict())
    else:
        _print_players(simulation, play["games"])


def _print_players(simulation: Simulation, games: int) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    table = Table("Player", box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in (*(f"Round {n + 1}" for n in range(ROUNDS)), "Total", "Range", "Wins"):
        table.add_column(title, justify="right")
    for player in simulation.players:
        total = f"{player.mean:.1f}" if player.error is None else f"{player.mean:.1f} ± {player.error:.1f}"
        rounds, span = (f"{mean:.1f}" for mean in player.rounds), f"{min(player.totals)} to {max(player.totals)}"
        table.add_row(player.name, *rounds, total, span, f"{player.win_rate:.0%}")
    console().print(table)
    console().print(f"Mean points in {counted(games, 'game')}" + (", ± the standard error." if games > 1 else "."))
