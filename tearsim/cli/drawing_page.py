from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.cli.print import language_option, page_option
from tearsim.formats.wording import read_words
from tearsim.terminal import plain, print_json, tell

word_option = click.option(
    "--word",
    "words",
    metavar="OLD=NEW[,PLURAL]",
    multiple=True,
    callback=lambda _context, _option, given: read_words(given),
    help="Your own name for a category or a kind, as in weapon=tool or pez=pez,peces. Repeat it for more.",
)


@click.command("drawing-page")
@options.out("The PDF to write.")
@page_option
@language_option
@word_option
@options.as_json
def command(out_file: Path, as_json: bool, **choices: Any) -> None:
    """Make a page of boxes to draw in. One photograph of it becomes a game."""
    boxes = tearsim.drawing_page(out_file, **choices)
    if as_json:
        print_json({"page": choices["page"], "boxes": boxes})
    else:
        click.echo(plain(f"Wrote {out_file}."))
        tell("Fill it in, photograph it, and run: tearsim create photo.jpg --out game.json --pdf game.pdf")
