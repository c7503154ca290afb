from pathlib import Path

import click

import tearsim
from tearsim.cli import options, plotting
from tearsim.cli.verdicts import print_verdicts
from tearsim.files.rows import write_csv
from tearsim.quest.game import ROUNDS
from tearsim.quest.grammar import listed
from tearsim.quest.standings import RoundScore, Standings
from tearsim.terminal import console, plain, print_json, text_table


@click.command("replay")
@click.argument("game", type=options.FILE)
@plotting.plot
@options.csv_file
@options.as_json
def command(game: Path, picture: plotting.PictureRequest, csv_file: Path | None, as_json: bool) -> None:
    """Score a game record, round by round."""
    standings = tearsim.replay(game)
    picture.save(standings)
    if csv_file:
        write_csv(csv_file, standings.rows())
    if as_json:
        print_json(standings.to_dict())
    else:
        print_rounds(standings)
        print_score_sheet(standings)


def print_rounds(standings: Standings) -> None:
    for index in range(ROUNDS):
        cards = ", ".join(card.name for card in standings.game.cards(index + 1))
        for player in standings.players:
            if index < len(player.rounds):
                console().print(plain(f"Round {index + 1}, {player.name}: {cards}"), style="bold underline")
                print_verdicts(player.rounds[index].result)
                console().print()


def print_score_sheet(standings: Standings) -> None:
    table = text_table("Player")
    for title in (*(f"Round {n + 1}" for n in range(ROUNDS)), "Total"):
        table.add_column(title, justify="right")
    for player in standings.players:
        unplayed = ["-"] * (ROUNDS - len(player.rounds))
        table.add_row(plain(player.name), *map(_cell, player.rounds), *unplayed, str(player.total))
    console().print(table)
    console().print(plain(_ending(standings)), style="bold")


def _cell(played: RoundScore) -> str:
    return f"{played.result.total} + goal {played.goal_points}" if played.goal_points else str(played.score)


def _ending(standings: Standings) -> str:
    if not standings.finished:
        return "The game is not finished."
    if len(standings.players) == 1:
        return f"Final score: {standings.players[0].total}."
    return f"{listed(standings.winners)} {'wins' if len(standings.winners) == 1 else 'share the win'}."
