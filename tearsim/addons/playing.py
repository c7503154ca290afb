"""What both games do at the terminal: asking a player, and keeping a saved game."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, TypeVar

import click
from filelock import FileLock, Timeout

from tearsim.errors import InputError
from tearsim.terminal import plain, shell_line, tell

T = TypeVar("T")

_QUIT_WORDS = ("q", "quit", "exit")


def ask(prompt: str, parse: Callable[[str], T]) -> T:
    """What `parse` makes of a typed line. If it raises InputError, say why and ask again.

    Typing `quit` counts as the end of input, so ask inside `leaving`.
    """
    while True:
        try:
            line = _read_line(plain(prompt) + " ").strip()
            if line.casefold() in _QUIT_WORDS:
                raise EOFError
            return parse(line)
        except InputError as slip:
            click.echo(plain(str(slip)))


def yes_or_no(line: str) -> bool:
    if line.casefold() not in ("y", "yes", "n", "no"):
        raise InputError("answer yes or no")
    return line.casefold().startswith("y")


def _read_line(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    try:
        line = input(prompt)
    except UnicodeDecodeError:
        raise InputError("that is not text in this terminal's encoding") from None
    if not sys.stdin.isatty():
        click.echo(plain(line))  # a terminal would have echoed it
    return line


@contextmanager
def leaving(farewell: str) -> Iterator[None]:
    """On Ctrl-C, the end of input or `quit`, leave the block and print the farewell."""
    try:
        yield
    except (KeyboardInterrupt, EOFError):
        click.echo("\n" + plain(farewell))


class _Saved(Protocol):
    @property
    def outcome(self) -> object: ...


S = TypeVar("S", bound=_Saved)


@contextmanager
def only_terminal(path: Path) -> Iterator[None]:
    """Refuse a saved game that another terminal is playing, since each would overwrite the other's moves."""
    # The lock file stays after the game, so it is kept out of the player's folder.
    key = hashlib.sha256(os.fsencode(Path.home()) + os.fsencode(os.path.normcase(os.path.realpath(path))))
    try:
        lock = FileLock(Path(tempfile.gettempdir(), f"tearsim-{key.hexdigest()[:24]}.lock")).acquire(timeout=0)
    except Timeout:
        remedy = "quit there, or give this game a file of its own with --save"
        raise InputError(f"is being played in another terminal; {remedy}", source=str(path)) from None
    with lock:
        yield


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
    return f"Saved. To resume: {shell_line('tearsim', command, 'play', '--save', path)}"
