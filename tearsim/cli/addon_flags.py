"""The flags that both add-on games take: who plays, the seed, and where the game is saved."""

import secrets
from collections.abc import Callable, Sequence
from itertools import chain, count

import click

from tearsim.cli.options import FILE, F


def player_flag(bots: Sequence[str], more: str, *, people: bool) -> Callable[[F], F]:
    text = f"{'A name, for a person; or ' * people}{', '.join(bots)}, bot (the careful one) or NAME:BOT. {more}"
    return click.option("--player", "players", metavar="SEAT" if people else "BOT", multiple=True, help=text)


def save_flags(thing: str, default: str) -> Callable[[F], F]:
    """`--save` and `--new`, for a "game" or a "campaign"."""
    text = f"The {thing}'s file: resumed if it exists, and written after every move."
    save = click.option("--save", "save_file", type=FILE, default=default, help=text)
    new = click.option("--new", "start_over", is_flag=True, help=f"Start a new {thing} in place of the saved one.")
    return lambda command: save(new(command))


def read_seats(words: Sequence[str], bots: Sequence[str], colours: Sequence[str]) -> list[tuple[str, str | None]]:
    """Each seat's name and bot, from `NAME`, `BOT` or `NAME:BOT`. A bot with no name takes its seat's colour."""
    seats: list[tuple[str, str | None]] = []
    for word in words:
        name, colon, kind = (part.strip() for part in word.rpartition(":"))
        bot = "careful" if kind.casefold() == "bot" else kind.casefold()
        seats.append((name, bot) if colon or bot in bots else (word, None))
    for seat, (name, plays) in enumerate(seats):
        if plays is not None and not name:
            taken = {other.strip().casefold() for other, _ in seats}
            names = chain(colours[seat : seat + 1], ["Bot"], (f"Bot {number}" for number in count(2)))
            seats[seat] = next(each for each in names if each.casefold() not in taken), plays
    return seats


def seed_or_new(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed
