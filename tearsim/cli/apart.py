"""`tearsim apart`: play You're Tearing Me Apart, or let bots test its settings."""

from dataclasses import replace
from pathlib import Path

import click

from tearsim.addons import apart
from tearsim.addons.apart.cards import COLOURS
from tearsim.addons.apart.player import BOTS, SEATING
from tearsim.addons.apart.screen import show_report
from tearsim.addons.apart.session import CampaignSession
from tearsim.addons.apart.settings import HOUSE, MAX_SCATTER
from tearsim.addons.apart.simulation import DEFAULT_CAMPAIGNS, DEFAULT_MAX_GAMES
from tearsim.cli import options
from tearsim.cli.addon_flags import player_flag, save_flags, seed_or_new
from tearsim.draw.saving import save_figure
from tearsim.terminal import print_json, progress_bar, tell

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
    """You're Tearing Me Apart, an add-on card game for two."""


def _settings(settings_file: Path | None, scatter: float | None) -> apart.Settings:
    settings = apart.load_settings(settings_file) if settings_file else HOUSE
    return settings if scatter is None else replace(settings, scatter=scatter)


def _seats(words: tuple[str, ...]) -> list[apart.Player]:
    """The careful bot fills an empty seat."""
    return SEATING.from_words(words + ("bot",) * (2 - len(words)))


@command.command()
@player_flag(BOTS, "Give red's, then black's. By default, you play the careful bot.", people=True)
@save_flags("campaign", "apart-campaign.json")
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
        return apart.new_campaign(players=seats, settings=settings, seed=seed_or_new(seed))

    set_up = bool(players) or (settings_file, scatter, seed) != (None, None, None)
    CampaignSession(save_file, plot_file).play(begin, start_over=start_over, set_up=set_up)


@command.command()
@click.option("--campaigns", type=int, default=DEFAULT_CAMPAIGNS, metavar="N", help="How many campaigns to play.")
@player_flag(BOTS, "Give red's, then black's. The careful bot fills an empty seat.", people=False)
@click.option(
    "--max-games", type=int, default=DEFAULT_MAX_GAMES, metavar="N", help="Stop a campaign after so many games."
)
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
    with progress_bar("Playing") as advance:
        report = apart.simulate(
            campaigns=campaigns,
            players=_seats(players),
            settings=settings,
            seed=seed,
            max_games=max_games,
            progress=advance,
        )
    if as_json:
        print_json(report.to_dict())
    else:
        show_report(report)
    if plot_file:
        save_figure(report.figure(), plot_file)
        tell(f"Wrote {plot_file}")
