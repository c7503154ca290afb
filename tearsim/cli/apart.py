"""`tearsim apart`: play You're Tearing Me Apart, or let bots test its settings."""

import os
import secrets
from dataclasses import replace
from pathlib import Path

import click

from tearsim.addons import apart
from tearsim.addons.apart.cards import COLOURS
from tearsim.addons.apart.player import BOTS
from tearsim.addons.apart.settings import HOUSE, MAX_SCATTER
from tearsim.addons.apart.simulation import DEFAULT_CAMPAIGNS, DEFAULT_MAX_GAMES
from tearsim.cli import options
from tearsim.cli.apart_report import show_report
from tearsim.cli.apart_session import play_session
from tearsim.cli.terminal import print_json, progress_bar, tell
from tearsim.draw.saving import picture_format, save_figure

_settings_file = click.option(
    "--settings", "settings_file", type=options.FILE, help="A JSON file with another score table or scatter."
)
_scatter = click.option(
    "--scatter",
    type=options.Amount(min=0, max=MAX_SCATTER),
    metavar="MM",
    help=f"How far a throw strays: its standard deviation on each axis. By default, {HOUSE.scatter:g}.",
)


@click.group()
def command() -> None:
    """You're Tearing Me Apart, an add-on game for two that tears up a deck of cards."""


def _settings(settings_file: Path | None, scatter: float | None) -> apart.Settings:
    settings = apart.load_settings(settings_file) if settings_file else HOUSE
    return settings if scatter is None else replace(settings, scatter=scatter)


def _seats(words: tuple[str, ...]) -> list[apart.Player]:
    """Players from `NAME`, `BOT` or `NAME:BOT`. The careful bot fills an empty seat."""
    words += ("bot",) * (2 - len(words))
    seats = []
    for number, word in enumerate(words):
        name, colon, kind = (part.strip() for part in word.rpartition(":"))
        bot = "careful" if kind.casefold() == "bot" else kind.casefold()
        colour = COLOURS[number % 2]
        unnamed = (
            "Bot" if colour.casefold() in (other.partition(":")[0].strip().casefold() for other in words) else colour
        )
        seats.append(apart.Player(name or unnamed, bot=bot) if colon or bot in BOTS else apart.Player(word))
    return seats


@command.command()
@click.option(
    "--player",
    "players",
    metavar="SEAT",
    multiple=True,
    help="A person's name; or bot, careful, greedy or random; or NAME:BOT. Give red's, then black's. "
    "By default, you play the careful bot.",
)
@click.option(
    "--save",
    "save_file",
    type=options.FILE,
    default="apart-campaign.json",
    help="The campaign's file: resumed if it exists, and written after every move.",
)
@click.option("--new", "start_over", is_flag=True, help="Start a new campaign in place of the saved one.")
@_settings_file
@_scatter
@options.seed(None)
@options.plot
def play(
    players: tuple[str, ...],
    save_file: Path,
    start_over: bool,
    settings_file: Path | None,
    scatter: float | None,
    seed: int | None,
    plot_file: Path | None,
) -> None:
    """Play in the terminal, or resume a saved campaign. The --plot picture follows the table and the throws."""

    def begin() -> apart.Campaign:
        seats, settings = _seats(players or COLOURS[:1]), _settings(settings_file, scatter)
        return apart.new_campaign(
            players=seats, settings=settings, seed=secrets.randbelow(10**9) if seed is None else seed
        )

    if plot_file:
        picture_format(plot_file)
    # Read even with --new, so that nothing but a sound campaign is ever replaced.
    saved = apart.load_campaign(save_file) if os.path.lexists(save_file) else None
    if saved and not (start_over or saved.outcome) and (players or (settings_file, scatter, seed) != (None,) * 3):
        tell("The saved campaign keeps its own players, settings and seed. Add --new to start over.")
    play_session(None if start_over else saved, begin, save_file, plot_file)


@command.command()
@click.option("--campaigns", type=int, default=DEFAULT_CAMPAIGNS, metavar="N", help="How many campaigns to play.")
@click.option(
    "--player",
    "players",
    metavar="BOT",
    multiple=True,
    help="careful, greedy, random or NAME:BOT. Give red's, then black's. The careful bot fills an empty seat.",
)
@click.option("--max-games", type=int, default=DEFAULT_MAX_GAMES, metavar="N", help="Stop a campaign after so many.")
@_settings_file
@_scatter
@options.seed()
@options.plot
@options.as_json
def simulate(
    campaigns: int,
    players: tuple[str, ...],
    max_games: int,
    settings_file: Path | None,
    scatter: float | None,
    seed: int,
    plot_file: Path | None,
    as_json: bool,
) -> None:
    """Let bots play: the campaigns' length, the scores and the first player's edge."""
    settings = _settings(settings_file, scatter)
    if plot_file:
        picture_format(plot_file)
    with progress_bar("Playing") as advance:
        report = apart.simulate(
            campaigns=campaigns,
            players=_seats(players),
            settings=settings,
            seed=seed,
            max_games=max_games,
            progress=lambda done: advance(done, ""),
        )
    if as_json:
        print_json(report.to_dict())
    else:
        show_report(report)
    if plot_file:
        save_figure(report.figure(), plot_file)
        tell(f"Wrote {plot_file}")
