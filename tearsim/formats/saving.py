"""Writing sheets, decks, tears and games: whole or not at all, and only what would open again."""

from tearsim.errors import InputError, quote
from tearsim.files.json_text import write_json
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, check_size, file_format, write_whole
from tearsim.formats.deck_json import deck_to_dict, read_deck
from tearsim.formats.game_json import RECORD_MB, game_to_dict
from tearsim.formats.sheet_json import read_sheet, sheet_to_dict
from tearsim.formats.tears_csv import tears_to_csv
from tearsim.formats.tears_json import tears_to_dict
from tearsim.paper.tear import TearsLike, as_tears
from tearsim.quest.cards import Deck
from tearsim.quest.deal import as_deck
from tearsim.quest.game import Game
from tearsim.quest.scoring import as_sheet
from tearsim.quest.sheet import Sheet

SHEET_FORMATS = ("json",)
TEARS_FORMATS = ("json", "csv")


def save_sheet(sheet: Sheet, path: PathLike) -> None:
    """Write a sheet file."""
    file_format(path, SHEET_FORMATS)
    data = sheet_to_dict(as_sheet(sheet))
    read_sheet(data, Defects(str(path)))
    write_json(path, data)


def save_deck(deck: Deck, path: PathLike) -> None:
    """Write a deck file."""
    file_format(path, ("json",))
    data = deck_to_dict(as_deck(deck))
    read_deck(data, Defects(str(path)))
    write_json(path, data)


def save_tears(tears: TearsLike, path: PathLike) -> None:
    """Write tears as JSON or CSV, by the file's name."""
    checked = as_tears(tears)
    if file_format(path, TEARS_FORMATS) == "json":
        write_json(path, tears_to_dict(checked))
    else:
        text = tears_to_csv(checked)
        check_size(len(text), str(path))
        write_whole(path, text)


def save_game(game: Game, path: PathLike) -> None:
    """Write a game record that carries its own sheet, art and deck."""
    file_format(path, ("json",))
    if not isinstance(game, Game):
        raise InputError(f"expected a game from new_game or load_game, got {quote(game)}")
    write_json(path, game_to_dict(game), limit_mb=RECORD_MB)
