"""Writing to the terminal, where users' text must stay text."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from tearsim.files.text import CONTROL

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Column, Table

INTERRUPTED = 130  # the exit status that shells give Ctrl-C


def plain(text: str) -> str:
    """The text with control characters spelled out, so that it can't move the cursor or set colours."""
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def shell_line(*words: object) -> str:
    """A command to paste into this platform's shell."""
    if os.name != "nt":
        return shlex.join(map(str, words))
    # Double quotes mean the same to cmd and PowerShell. subprocess.list2cmdline would leave & and ( bare.
    return " ".join(word if re.fullmatch(r"[\w.:=/\\-]+", word) else f'"{word}"' for word in map(str, words))


def console(*, stderr: bool = False) -> "Console":
    """A rich console that reads no markup in strings. Pass users' text through `plain` as well."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def text_table(*titles: "str | Column") -> "Table":
    """A table in the style that all commands share."""
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    return Table(*titles, box=SIMPLE_HEAD, show_edge=False, pad_edge=False)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, allow_nan=False))


def tell(message: str) -> None:
    """A remark on stderr, which leaves stdout to the result."""
    click.echo(plain(message), err=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[..., None]]:
    """A callback `(fraction done, remark)` that shows progress on stderr: a bar, or in a log a line a quarter."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    screen = console(stderr=True)
    columns = TextColumn(title, markup=False), BarColumn(), TaskProgressColumn()
    remark_column = TextColumn("{task.description}", markup=False)
    quarters_told = 0

    def report(fraction: float, remark: str = "") -> None:
        nonlocal quarters_told
        bar.update(task, completed=fraction, description=plain(remark))
        if not screen.is_terminal and int(fraction * 4) > quarters_told:
            quarters_told = int(fraction * 4)
            tell(f"{title} {fraction:.0%} {remark}".rstrip())

    with Progress(*columns, remark_column, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task("", total=1)
        yield report
