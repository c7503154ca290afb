"""Asking a player at the terminal: a slip asks again, and leaving is not an error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import click

from tearsim.errors import InputError
from tearsim.terminal import plain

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
