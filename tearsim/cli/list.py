from pathlib import Path

import click

import tearsim
from tearsim.cli import options
from tearsim.errors import InputError
from tearsim.files.json_text import dump_json
from tearsim.files.text import read_bytes, write_whole
from tearsim.formats import builtin
from tearsim.formats.deck_json import deck_to_dict
from tearsim.quest.cards import Card, Deck
from tearsim.quest.grammar import counted
from tearsim.quest.names import Names
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import goal_text
from tearsim.terminal import console, plain, tell, text_table


@click.command("list")
@click.argument("sheet", required=False)
@click.option(
    "--export",
    "folder",
    type=options.FOLDER,
    help="Copy the built-in sheets, example tears and deck into this folder, to edit.",
)
@options.csv_file
@options.decks
@options.opener
def command(
    sheet: str | None, folder: Path | None, csv_file: Path | None, decks: options.Decks, opener: options.Opener
) -> None:
    """List the built-in sheets and cards, or export their files.

    With a SHEET, list that sheet and the cards that it is played with. --csv writes the cards as a table to edit.
    """
    sheets = {name: opener.sheet(name) for name in ([sheet] if sheet else builtin.SHEET_NAMES)}
    deck = decks.deck(sheets[sheet] if sheet else None)
    if csv_file:
        tearsim.save_deck(deck, csv_file)
        tell(f"Wrote {counted(len(deck), 'card')} to {csv_file}")
    if folder:
        _export(folder, deck)
    if not csv_file and not folder:
        _print_catalogue(sheets, deck)


def _print_catalogue(by_name: dict[str, Sheet], deck: Deck) -> None:
    sheets, cards = (
        text_table(*titles) for titles in (("Sheet", "Size", "Icons", "Bosses"), ("Card", "Type", "Points", "Quest"))
    )
    for name, sheet in by_name.items():
        size, icons = "{:g} × {:g} mm".format(*sheet.size), f"{len(sheet.front)} front, {len(sheet.back)} back"
        sheets.add_row(plain(name), size, icons, plain(", ".join(card.id for card in deck.suited("boss", sheet))))
    names = next(iter(by_name.values())).names
    for card in deck.cards:
        for n, (points, text) in enumerate(_lines(card, names)):
            cards.add_row(*((plain(card.id), card.type) if n == 0 else ("", "")), str(points), plain(text))
    console().print(sheets, "", cards, sep="\n")


def _lines(card: Card, names: Names) -> list[tuple[int, str]]:
    if card.goal:
        return [(card.goal.points, goal_text(card.goal, names))]
    return [(quest.points, "; ".join([quest.recipe(names), *quest.phrases(names)])) for quest in card.quests]


def _export(folder: Path, deck: Deck) -> None:
    sources = [find(name) for name in builtin.SHEET_NAMES for find in (builtin.sheet_file, builtin.example_tears_file)]
    copies = {folder / source.name: read_bytes(source) for source in sources}
    is_built_in = deck == tearsim.load_deck()
    copies[folder / "deck.json"] = (
        read_bytes(builtin.DECK_FILE) if is_built_in else dump_json(deck_to_dict(deck)).encode()
    )
    if edited := [path for path, content in copies.items() if path.exists() and read_bytes(path) != content]:
        raise InputError(*(f"{path} exists and differs; move it away, or export elsewhere" for path in edited))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder can't be made: {error.strerror}", source=str(folder)) from None
    for path, content in copies.items():
        if not path.exists():
            write_whole(path, content)
    tell(f"Wrote {counted(len(copies), 'file')} to {folder}: {', '.join(path.name for path in copies)}")
