"""What the two add-on games do alike: seating players, and finding, replacing and leaving a saved game."""

import os
import secrets
import shlex
import subprocess
from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Protocol, TypeVar

import click

from tearsim.cli.options import FILE, F
from tearsim.cli.prompts import ask, leaving, yes_or_no
from tearsim.terminal import tell


class _Saved(Protocol):
    @property
    def outcome(self) -> object: ...


S = TypeVar("S", bound=_Saved)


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


def find_saved(path: Path, load: Callable[[Path], S], *, start_over: bool, set_up: bool) -> S | None:
    """What is in the file, unless it is to be replaced. `set_up` tells whether flags describe a new game."""
    # Read even with --new, so that nothing but a sound save is ever replaced.
    saved = load(path) if os.path.lexists(path) else None
    if saved and set_up and not (start_over or saved.outcome):
        tell(f"{path} keeps the players, seed and set-up that it began with. Add --new to start over.")
    return None if start_over else saved


def may_replace(thing: str, path: Path) -> bool:
    """Ask before a finished game or campaign makes way for another."""
    with leaving("The file is as it was."):
        return ask(f"That is the {thing} in {path}. Start a new one in its place? (yes/no)", yes_or_no)
    return False


def how_to_resume(command: str, path: Path) -> str:
    for_shell = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"Saved. To resume: {for_shell(['tearsim', command, 'play', '--save', str(path)])}"
