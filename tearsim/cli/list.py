from pathlib import Path

import click

import tearsim
from tearsim.cli import options
from tearsim.errors import InputError
from tearsim.files.text import read_bytes, write_whole
from tearsim.formats import builtin
from tearsim.quest.cards import Card, Deck
from tearsim.quest.words import conditions, counted, goal_text, recipe
from tearsim.terminal import console, plain, tell


@click.command("list")
@click.option(
    "--export",
    "folder",
    type=options.FOLDER,
    help="Copy the built-in sheets, example tears and deck into this folder, to edit.",
)
@options.deck
def command(folder: Path | None, deck_file: Path | None) -> None:
    """List the built-in sheets and cards, or export their files."""
    deck = tearsim.load_deck(deck_file)
    if folder is None:
        _print_catalogue(deck)
    else:
        _export(folder, deck_file or builtin.DECK_FILE)


def _print_catalogue(deck: Deck) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    sheets, cards = (
        Table(*titles, box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for titles in (("Sheet", "Size", "Icons", "Bosses"), ("Card", "Type", "Points", "Quest"))
    )
    for name in builtin.SHEET_NAMES:
        sheet = tearsim.load_sheet(name)
        size, icons = "{:g} × {:g} mm".format(*sheet.size), f"{len(sheet.front)} front, {len(sheet.back)} back"
        sheets.add_row(name, size, icons, plain(", ".join(card.id for card in deck.suited("boss", sheet))))
    for card in deck.cards:
        for n, (points, text) in enumerate(_lines(card)):
            cards.add_row(*((plain(card.id), card.type) if n == 0 else ("", "")), str(points), plain(text))
    console().print(sheets, "", cards, sep="\n")


def _lines(card: Card) -> list[tuple[int, str]]:
    if card.goal:
        return [(card.goal.points, goal_text(card.goal))]
    return [(quest.points, "; ".join([recipe(quest), *conditions(quest)])) for quest in card.quests]


def _export(folder: Path, deck_file: Path) -> None:
    sources = [find(name) for name in builtin.SHEET_NAMES for find in (builtin.sheet_file, builtin.example_tears_file)]
    copies = {folder / source.name: read_bytes(source) for source in sources} | {
        folder / "deck.json": read_bytes(deck_file)
    }
    if edited := [path for path, content in copies.items() if path.exists() and read_bytes(path) != content]:
        raise InputError(*(f"{path} exists and differs; move it away, or export elsewhere" for path in edited))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder can't be made: {error.strerror}", source=str(folder)) from None
    for path, content in copies.items():
        write_whole(path, content)
    tell(f"Wrote {counted(len(copies), 'file')} to {folder}: {', '.join(path.name for path in copies)}")
