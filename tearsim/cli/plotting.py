"""The flags of every command that draws pieces: the file, its edges, its background and its width."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from tearsim.cli.options import FILE
from tearsim.draw import plot as drawing

Command = Callable[..., None]

FORMATS = ".png, .svg or .pdf, or an animation as .gif or .webp"


@dataclass(frozen=True)
class PictureRequest:
    path: Path | None
    edges: drawing.EdgeStyle
    background: drawing.Background | None
    pixels: int | None

    def save(self, subject: Any, **options: Any) -> None:
        """Does nothing if no picture was asked for. `options` are those of `plot`."""
        if self.path is not None:
            drawing.plot(
                subject, self.path, edges=self.edges, background=self.background, pixels=self.pixels, **options
            )


def _flags(flag: str, text: str, **file_options: Any) -> Callable[[Command], Command]:
    """Adds the file's flag and the others, checks them before the command starts, and passes them on as `picture`."""
    backgrounds = "What lies behind the paper; none is transparent. By default dark, and none for one piece."
    widths = click.IntRange(drawing.LEAST_PIXELS, drawing.MOST_PIXELS)
    flags = [
        click.option(flag, "picture_file", type=FILE, help=text, **file_options),
        click.option(
            "--edges",
            type=click.Choice(drawing.EDGE_STYLES, case_sensitive=False),
            help="Draw edges as torn paper, which is the default, or exactly as they are scored.",
        ),
        click.option("--background", type=click.Choice(drawing.BACKGROUNDS, case_sensitive=False), help=backgrounds),
        click.option("--pixels", type=widths, metavar="N", help="The picture's width."),
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(*, picture_file: Path | None, **others: Any) -> None:
            look = {name: others.pop(name) for name in ("edges", "background", "pixels")}
            if picture_file is None and (given := [name for name, value in look.items() if value]):
                raise click.UsageError(f"--{given[0]} needs {flag}.")
            drawing.checked_format(picture_file, look["pixels"])
            request = PictureRequest(picture_file, look["edges"] or "torn", look["background"], look["pixels"])
            command(picture=request, **others)

        return functools.reduce(lambda function, add: add(function), reversed(flags), run)

    return decorate


plot = _flags("--plot", f"Also draw a picture: {FORMATS}.")
out = _flags("--out", f"The picture to write: {FORMATS}.", required=True)


def plot_to(default: str) -> Callable[[Command], Command]:
    return _flags("--plot", f"The picture to write: {FORMATS}.", default=default)
