"""Opening sheets, decks, tears and games: from a name, a path, a file's text or Python values."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from tearsim.errors import InputError, quote, suggest
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, as_path, read_bytes, read_text
from tearsim.formats import builtin
from tearsim.formats.deck_json import read_deck
from tearsim.formats.deck_needs import KnownKinds
from tearsim.formats.deck_table import read_deck_file
from tearsim.formats.game_json import RECORD_MB, read_game
from tearsim.formats.kinds_json import with_kinds
from tearsim.formats.own_kinds import as_kinds
from tearsim.formats.pictures.coding import is_picture
from tearsim.formats.sheet_json import read_sheet
from tearsim.formats.svg.decoding import decode_svg, is_svg, read_svg_text
from tearsim.formats.tears import read_tears, read_tears_csv
from tearsim.paper.tear import Tear, TearsLike, as_tears
from tearsim.quest.cards import Deck
from tearsim.quest.game import Game
from tearsim.quest.icons import Kind, fold
from tearsim.quest.sheet import Sheet
from tearsim.quest.standings import Standings

Source = PathLike | Mapping[str, Any]


def load_sheet(source: Source, *, kinds: Iterable[Kind] = (), width: float | None = None) -> Sheet:
    """A sheet from a built-in name, a JSON or SVG file, or a dictionary in the form of a sheet file.

    `kinds`, from `load_kind`, are added to the sheet's own. `width` is that of an SVG file's page, in mm.
    """
    kinds = as_kinds(kinds)
    if isinstance(source, Mapping):
        return read_sheet(with_kinds(source, kinds), Defects(""))
    if _is_built_in(source, builtin.SHEET_NAMES):
        name = fold(str(source))
        return load_sheet(builtin.sheet_file(name), kinds=kinds) if kinds else _built_in_sheet(name)
    path = as_path(source)
    if not path.suffix and not os.path.lexists(path):
        cause = f"neither a file nor a built-in sheet; {suggest(path.name, builtin.SHEET_NAMES)}"
        raise InputError(cause, source=str(source))
    if is_picture(data := read_bytes(path)):
        cause = (
            "this is a picture, not a sheet; make it an icon with --kind, or put it in a folder for `tearsim create`"
        )
        raise InputError(cause, source=str(source))
    return parse_sheet(decode_svg(data, str(source)), str(source), kinds=kinds, width=width)


def parse_sheet(text: str, source: str, *, kinds: tuple[Kind, ...] = (), width: float | None = None) -> Sheet:
    """A sheet from a file's text. `source` names it in errors, and is never opened."""
    if is_svg(text, source):
        from tearsim.formats.svg.sheet_in import read_svg_sheet  # late: few commands need it

        return read_svg_sheet(text, source, kinds, width)
    defects = Defects(source)
    return read_sheet(with_kinds(defects.parse(text), kinds), defects)


@cache
def _built_in_sheet(name: str) -> Sheet:
    return load_sheet(builtin.sheet_file(name))


def _is_built_in(source: object, names: tuple[str, ...]) -> bool:
    return isinstance(source, str) and fold(source) in names


def load_deck(source: Source | None = None, *, kinds: KnownKinds = ()) -> Deck:
    """The built-in deck; or one from a JSON, CSV, XLSX or ODS file, or from a dictionary in the form of a deck file.

    `kinds` are your own kinds, or their names, and a sheet's `words`, which a table's `needs` may then use.
    """
    if isinstance(source, Mapping):
        return read_deck(source, Defects(""))
    if source is None or _is_built_in(source, (builtin.DECK_NAME,)):
        source = builtin.DECK_FILE
    return parse_deck(read_bytes(source), str(source), kinds=kinds)


def parse_deck(content: str | bytes, source: str, *, kinds: KnownKinds = ()) -> Deck:
    """A deck from a file's content. `source` names it in errors, and is never opened."""
    return read_deck_file(content.encode() if isinstance(content, str) else content, source, kinds)


def deck_for(
    sheet: Sheet | None, deck: Deck | Source | None = None, add: Iterable[Deck | Source] | Deck | Source = ()
) -> Deck:
    """The cards to play a sheet with: `deck`, or else the sheet's own, or else the built-in ones.

    Each deck in `add` then adds its cards, and replaces those of the same id.
    """
    kinds: KnownKinds = (*sheet.names.kinds.values(), *sheet.words) if isinstance(sheet, Sheet) else ()

    def opened(given: Deck | Source | None) -> Deck:
        return given if isinstance(given, Deck) else load_deck(given, kinds=kinds)

    chosen = opened(sheet.deck if deck is None and isinstance(sheet, Sheet) else deck)
    for extra in [add] if isinstance(add, str | Mapping) or not isinstance(add, Iterable) else add:
        chosen = chosen.adding(opened(extra))
    return chosen


def load_tears(source: Source | TearsLike, *, width: float | None = None) -> tuple[Tear, ...]:
    """Tears from a JSON, CSV or SVG file, or from point lists, NumPy arrays or Shapely lines.

    `width` is that of an SVG file's page, in mm.
    """
    if isinstance(source, Mapping):
        return read_tears(source, Defects(""))
    if isinstance(source, str | os.PathLike):
        return parse_tears(read_svg_text(source), str(source), width=width)
    return as_tears(source)


def parse_tears(text: str, source: str, *, width: float | None = None) -> tuple[Tear, ...]:
    if is_svg(text, source):
        from tearsim.formats.svg.tears import read_svg_tears

        return read_svg_tears(text, source, width)
    suffix = Path(source).suffix.casefold()
    if suffix == ".json" or (suffix not in (".csv", ".tsv") and text.lstrip().startswith(("[", "{"))):
        defects = Defects(source)
        return read_tears(defects.parse(text), defects)
    return read_tears_csv(text, source)


def load_game(source: Source) -> Game:
    """A game from its record: a file, or a dictionary in the same form."""
    data: object
    if isinstance(source, Mapping):
        defects, folder, data = Defects(""), Path(), source
    else:
        defects, folder = Defects(str(source)), as_path(source).parent
        data = defects.parse(read_text(source, limit_mb=RECORD_MB))

    def beside(reference: Source, names: tuple[str, ...]) -> Source:
        if isinstance(reference, str) and not _is_built_in(reference, names):
            return folder / reference.replace("\\", "/")  # a record written on Windows opens anywhere
        return reference

    return read_game(
        data,
        defects,
        open_sheet=lambda reference: load_sheet(beside(reference, builtin.SHEET_NAMES)),
        open_deck=lambda sheet, reference: deck_for(sheet, beside(reference, (builtin.DECK_NAME,))),
    )


def replay(game: Game | Source) -> Standings:
    """The score sheet of a game, or of its record."""
    if not isinstance(game, Game | Mapping | str | os.PathLike):
        raise InputError(f"expected a game or the path of a record, got {quote(game)}")
    return Standings.of(game if isinstance(game, Game) else load_game(game))
