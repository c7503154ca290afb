"""`tearsim pentaquest`: play the dice game, ask for its odds, or let bots test a deck."""

from pathlib import Path
from typing import Any

import click

from tearsim.addons import pentaquest
from tearsim.addons.pentaquest.cards import Card, Cards, as_deck, position
from tearsim.addons.pentaquest.game import BOTS, COLOURS, SEATING, ZONE
from tearsim.addons.pentaquest.screen import show_deck, show_odds, show_report
from tearsim.addons.pentaquest.session import GameSession
from tearsim.addons.pentaquest.simulation import DEFAULT_GAMES, DEFAULT_MAX_TURNS, Report
from tearsim.cli import options
from tearsim.cli.addon_flags import player_flag, save_flags, seed_or_new
from tearsim.cli.print import printer_options
from tearsim.draw.saving import save_figure
from tearsim.errors import InputError, blame, quote, suggest
from tearsim.terminal import print_json, progress_bar, tell


def _deck(decks: options.Decks) -> Cards:
    """An added card replaces the one of its name."""
    cards = [card for path in (decks.deck_file, *decks.added_files) for card in pentaquest.load_deck(path)]
    with blame("--add-deck"):
        return as_deck({card.name.casefold(): card for card in cards}.values())


@click.group()
def command() -> None:
    """Pentaquest, an add-on game of five dice for 1 to 8 players."""


@command.command()
@player_flag(BOTS, "Repeat it for up to 8. By default, you play solo.", people=True)
@save_flags("game", "pentaquest-game.json")
@options.decks
@options.seed(None)
def play(players: tuple[str, ...], save_file: Path, start_over: bool, decks: options.Decks, seed: int | None) -> None:
    """Play in the terminal, or resume a saved game."""

    def deal() -> pentaquest.Game:
        deck, seats = _deck(decks), SEATING.from_words(players or COLOURS[:1])
        return pentaquest.new_game(deck, players=seats, seed=seed_or_new(seed))

    set_up = bool(players or decks.given or seed is not None)
    GameSession(save_file, pentaquest.load_game, pentaquest.save_game).play(deal, start_over=start_over, set_up=set_up)


def _card(deck: Cards, name: str) -> Card:
    place = position(deck, name)
    if place is None:
        raise InputError(f"the deck has no card {quote(name)}; {suggest(name, (c.name.casefold() for c in deck))}")
    return deck[place]


@command.command()
@click.argument("requirements", metavar="[REQUIREMENT]...", nargs=-1)
@click.option("--card", "names", metavar="NAME", multiple=True, help="Also a card's requirement. Repeat it for more.")
@click.option("--rerolls", type=int, default=1, metavar="N", help="Free rerolls left.")
@click.option("--dice", metavar="FACES", help="The dice on the table, such as 12256. Shows which to keep.")
@click.option(
    "--army",
    metavar="POWER",
    multiple=True,
    help="An army card to spend if need be: plus, minus, either, reroll or flip. Repeat it for more.",
)
@options.decks
@options.as_json
def odds(
    requirements: tuple[str, ...],
    names: tuple[str, ...],
    rerolls: int,
    dice: str | None,
    army: tuple[str, ...],
    decks: options.Decks,
    as_json: bool,
) -> None:
    """The exact chance, under best play, of meeting a requirement such as AAABB, or any one of several."""
    deck = _deck(decks) if names or decks.given else ()
    quests: list[str | Card] = [*requirements, *(_card(deck, name) for name in names)]
    whole = pentaquest.odds(quests, rerolls=rerolls, dice=dice, army=army)
    if as_json:
        print_json(whole.to_dict())
    else:
        shown = quests if len(quests) <= ZONE else []
        singles = [(quest, pentaquest.odds(quest, rerolls=rerolls, dice=dice, army=army)) for quest in shown]
        show_odds(singles, whole, rerolls=rerolls, dice=dice)


@command.command()
@click.option("--games", type=int, default=DEFAULT_GAMES, metavar="N", help="How many games to play.")
@player_flag(BOTS, "Repeat it for up to 8. By default, the careful bot plays solo.", people=False)
@click.option("--compare", is_flag=True, help="Also play the same deals with the greedy bot in every seat.")
@click.option("--max-turns", type=int, default=DEFAULT_MAX_TURNS, metavar="N", help="Stop a game after so many turns.")
@options.decks
@options.seed()
@options.plot
@options.as_json
def simulate(
    games: int,
    players: tuple[str, ...],
    compare: bool,
    max_turns: int,
    decks: options.Decks,
    seed: int,
    plot_file: Path | None,
    as_json: bool,
) -> None:
    """Let bots play: win rates, scores and each card's difficulty."""
    deck, seats = _deck(decks), SEATING.from_words(players or BOTS[:1])

    def run(title: str, bots: list[pentaquest.Player]) -> Report:
        with progress_bar(title) as advance:
            return pentaquest.simulate(
                deck, games=games, players=bots, seed=seed, max_turns=max_turns, progress=advance
            )

    report = run("Playing", seats)
    greedy = run("Comparing", [pentaquest.Player(seat.name, bot="greedy") for seat in seats]) if compare else None
    if as_json:
        print_json(report.to_dict() | ({"greedy": greedy.to_dict()} if greedy else {}))
    else:
        show_report(report, greedy)
    if plot_file:
        save_figure(report.figure(beside=greedy), plot_file)
        tell(f"Wrote {plot_file}")


@command.command("deck")
@options.decks
@options.out("Also write the deck to this .json file, to edit.", required=False)
def list_deck(decks: options.Decks, out_file: Path | None) -> None:
    """List a deck's cards with their odds, or copy it to a file."""
    deck = _deck(decks)
    if out_file:
        pentaquest.save_deck(deck, out_file)
        tell(f"Wrote {out_file}")
    show_deck(deck)


@command.command("print")
@options.decks
@options.out("The PDF to write.")
@click.option("--rules/--no-rules", default=True, help="Whether a page of rules follows the cards.")
@click.option("--save-ink", is_flag=True, help="Leave out large areas of colour.")
@printer_options
def print_cards(decks: options.Decks, out_file: Path, **choices: Any) -> None:
    """Make a PDF of a deck's cards and the rules, to play with real dice."""
    steps = pentaquest.print_deck(_deck(decks), out_file, **choices)
    tell(f"Wrote {out_file}")
    for step in steps:
        click.echo(step)
