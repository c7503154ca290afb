"""The flags that both add-on games take: who plays, the seed, and where the game is saved."""

import secrets
from collections.abc import Callable, Sequence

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


def seed_or_new(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed
