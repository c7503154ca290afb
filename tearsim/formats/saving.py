"""Writing sheets, decks, tears and games: whole or not at all, and only what would open again."""

from tearsim.errors import InputError, quote
from tearsim.files.json_text import write_json
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, check_size, file_format, write_whole
from tearsim.formats.deck_json import deck_to_dict, read_deck
from tearsim.formats.deck_table import deck_to_csv
from tearsim.formats.game_json import RECORD_MB, game_to_dict
from tearsim.formats.loading import parse_sheet
from tearsim.formats.sheet_json import read_sheet, sheet_to_dict
from tearsim.formats.tears import tears_to_csv, tears_to_dict
from tearsim.paper.tear import TearsLike, as_tears
from tearsim.quest.cards import Deck
from tearsim.quest.game import Game, as_deck
from tearsim.quest.scoring import as_sheet
from tearsim.quest.sheet import Sheet

SHEET_FORMATS = ("json", "svg")
DECK_FORMATS = ("json", "csv")
TEARS_FORMATS = ("json", "csv", "svg")


def save_sheet(sheet: Sheet, path: PathLike) -> None:
    """Write a sheet as JSON or SVG, by the file's name."""
    as_json = file_format(path, SHEET_FORMATS) == "json"
    data = sheet_to_dict(as_sheet(sheet))
    checked = read_sheet(data, Defects(str(path)))
    if as_json:
        write_json(path, data)
    else:
        from tearsim.formats.svg.sheet_out import sheet_to_svg  # late: few commands need it

        text = _within_size(sheet_to_svg(checked), path)
        parse_sheet(text, str(path))  # SVG has limits of its own
        write_whole(path, text)


def _within_size(text: str, path: PathLike) -> str:
    check_size(len(text.encode()), str(path))
    return text


def save_deck(deck: Deck, path: PathLike) -> None:
    """Write a deck as JSON or CSV, by the file's name."""
    as_json = file_format(path, DECK_FORMATS) == "json"
    data = deck_to_dict(as_deck(deck))
    checked = read_deck(data, Defects(str(path)))
    if as_json:
        write_json(path, data)
    else:
        write_whole(path, _within_size(deck_to_csv(checked), path))


def save_tears(tears: TearsLike, path: PathLike) -> None:
    """Write tears as JSON, CSV or SVG, by the file's name."""
    checked = as_tears(tears)
    match file_format(path, TEARS_FORMATS):
        case "json":
            write_json(path, tears_to_dict(checked))
        case "csv":
            write_whole(path, _within_size(tears_to_csv(checked), path))
        case _:
            from tearsim.formats.svg.tears import tears_to_svg

            write_whole(path, _within_size(tears_to_svg(checked), path))


def save_game(game: Game, path: PathLike) -> None:
    """Write a game record that carries its own sheet, art and deck."""
    file_format(path, ("json",))
    if not isinstance(game, Game):
        raise InputError(f"expected a game from new_game or load_game, got {quote(game)}")
    write_json(path, game_to_dict(game), limit_mb=RECORD_MB)
