"""What both games do at the terminal: asking for moves, and saving after each."""

import hashlib
import os
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

import click
from filelock import FileLock, Timeout

from tearsim.addons.seats import Seat
from tearsim.errors import InputError
from tearsim.terminal import console, plain, shell_line, tell

T = TypeVar("T")

_QUIT_WORDS = ("q", "quit", "exit")


def ask(prompt: str, parse: Callable[[str], T]) -> T:
    """What `parse` makes of a typed line. If it raises InputError, say why and ask again.

    Typing `quit` counts as the end of input, which ends a session.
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
def _leaving(farewell: str) -> Iterator[None]:
    """On Ctrl-C, the end of input or `quit`, leave the block and print the farewell."""
    try:
        yield
    except (KeyboardInterrupt, EOFError):
        click.echo("\n" + plain(farewell))


def say(text: str, style: str = "") -> None:
    screen = console()
    screen.print(plain(text), style=style, soft_wrap=not screen.is_terminal)


@contextmanager
def _only_terminal(path: Path) -> Iterator[None]:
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


class _State(Protocol):
    @property
    def outcome(self) -> object: ...
    @property
    def seed(self) -> int: ...
    @property
    def player(self) -> Seat: ...
    def apply(self, move: Any) -> Self: ...


S = TypeVar("S", bound=_State)
M = TypeVar("M")


class Session(ABC, Generic[S, M]):
    """A saved game or campaign, played in the terminal. S is its state, and M a move."""

    command: ClassVar[str]
    #: "game" or "campaign".
    thing: ClassVar[str]
    goal: ClassVar[str]
    state: S

    def __init__(self, path: Path, load: Callable[[Path], S], save: Callable[[S, Path], None]) -> None:
        self.path, self._load, self._save = path, load, save

    @abstractmethod
    def next_move(self) -> M: ...

    @abstractmethod
    def choices(self) -> str:
        """A reminder of what can be typed now."""

    @abstractmethod
    def answer(self, line: str) -> M | None:
        """The move that a line means, or None once its question is answered."""

    @abstractmethod
    def show_move(self, before: S, move: M) -> None: ...

    @abstractmethod
    def show_end(self) -> None: ...

    def show_start(self, *, is_new: bool) -> None:
        seed, path = self.state.seed, self.path
        say(f"A new {self.thing} (seed {seed}), saved in {path}." if is_new else f"Resuming {path}.")
        say(f"{self.goal} Type help to see how.")

    def play(self, begin: Callable[[], S], *, start_over: bool, set_up: bool) -> None:
        """`set_up` tells whether flags describe a new game."""
        with _only_terminal(self.path):
            # Read even with --new, so that nothing but a sound save is ever replaced.
            saved = self._load(self.path) if os.path.lexists(self.path) else None
            if saved is None or start_over:
                return self._run(begin(), is_new=True)
            if not saved.outcome:
                if set_up:
                    tell(f"{self.path} keeps the players, seed and set-up that it began with. Add --new to start over.")
                return self._run(saved, is_new=False)
            self.state = saved
            self.show_end()
            return self._run(begin(), is_new=True) if self._may_replace() else None

    def _may_replace(self) -> bool:
        with _leaving("The file is as it was."):
            return ask(f"That is the {self.thing} in {self.path}. Start a new one in its place? (yes/no)", yes_or_no)
        return False

    def _run(self, state: S, *, is_new: bool) -> None:
        self.state = state
        self._save(state, self.path)
        with _leaving(f"Saved. To resume: {shell_line('tearsim', self.command, 'play', '--save', self.path)}"):
            self.show_start(is_new=is_new)
            while not self.state.outcome:
                before, move = self.state, self.next_move()
                self.state = before.apply(move)
                self._save(self.state, self.path)
                self.show_move(before, move)
            self.show_end()

    def typed_move(self) -> M:
        """Ask until the player types a legal move."""
        say(self.choices(), "dim")
        while not (move := ask(f"{self.state.player.name}>", self._legal_answer)):
            pass
        return move

    def _legal_answer(self, line: str) -> M | None:
        if not line:
            say(self.choices(), "dim")
        elif move := self.answer(line):
            self.state.apply(move)
            return move
        return None
