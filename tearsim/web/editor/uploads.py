"""Readers of the files that the page sends. Each is a model of its options, and reads a file's bytes."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import Field

from tearsim.errors import blame, within_limit
from tearsim.files.models import Model
from tearsim.formats.backgrounds import parse_background, parse_scan
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.folder import MAX_PICTURES, PICTURE_SUFFIXES, TABLE_SUFFIXES, game_name, kind_named
from tearsim.formats.kinds_json import kind_to_dict, picture_to_dict
from tearsim.formats.loading import parse_deck, parse_tears
from tearsim.formats.own_kinds import KEEP_TILE, parse_kind
from tearsim.formats.pictures.cutout import TILE_DROPPED, Cutout
from tearsim.formats.svg.decoding import decode_svg
from tearsim.formats.tears import tears_to_list
from tearsim.paper.units import SIDES
from tearsim.quest.icons import CATEGORIES, fold
from tearsim.quest.names import category_named
from tearsim.table.views import View, kind_view

# Systems and office programs leave files of their own beside the real ones.
_HIDDEN = re.compile(r"(^|/)(\.|~\$|__MACOSX/)")


class Reader(Model):
    def read(self, data: bytes, source: str) -> View:
        raise NotImplementedError

    def reword(self, remark: str) -> str:
        """In the page's terms, where it has a control for what a command takes as text."""
        return remark


class ArtReader(Reader):
    """The art of a kind that is still to be named."""

    sensitivity: float = Cutout.sensitivity
    gaps: float = Cutout.gaps
    margin: float = Cutout.margin
    parts: Literal["all", "largest"] = "all"
    keep_tile: bool = False
    whole: bool = False

    def read(self, data: bytes, source: str) -> View:
        kind = parse_kind("art", "weapon", data, source, cutout=Cutout(**self.model_dump(exclude={"notes"})))
        return {"kind": kind_to_dict(kind), "look": kind_view(kind)}

    def reword(self, remark: str) -> str:
        return remark.replace(TILE_DROPPED, "a tile behind the figure was left out; Adjust has a box to keep it")


class BackgroundReader(Reader):
    def read(self, data: bytes, source: str) -> View:
        return {"data": parse_background(data, source).uri}


class ScanReader(Reader):
    paper: Annotated[list[float], Field(min_length=4, max_length=4)]

    def read(self, data: bytes, source: str) -> View:
        left, top, right, bottom = self.paper
        return {"scan": picture_to_dict(parse_scan(data, source, (left, top, right, bottom)))}


class DeckReader(Reader):
    #: The names of the sheet's own kinds, which a table's plurals may stand for.
    kinds: list[str]

    def read(self, data: bytes, source: str) -> View:
        return {"deck": deck_to_dict(parse_deck(data, source, kinds=self.kinds))}


class TearsReader(Reader):
    def read(self, data: bytes, source: str) -> View:
        return {"tears": tears_to_list(parse_tears(decode_svg(data, source), source))}


#: By their routes' names.
READERS: dict[str, type[Reader]] = {
    "art": ArtReader,
    "background": BackgroundReader,
    "scan": ScanReader,
    "deck": DeckReader,
    "tears": TearsReader,
}


def sort_files(paths: list[str]) -> View:
    """What each file is for, by the rules of a folder of pictures, and the `name` of the folder that holds them all.

    A picture outside a category's subfolder is a kind too, since the page can ask for its category.
    """
    shown = [(index, PurePosixPath(path)) for index, path in enumerate(paths) if not _HIDDEN.search(path)]
    shown.sort(key=lambda entry: (_rank(entry[1]), fold(entry[1].name)))
    files = [{"index": index} | _role(path) for index, path in shown]
    within_limit(sum(file["role"] == "kind" for file in files), MAX_PICTURES, "pictures at a time")
    for other in [file for file in files if file["role"] == "cards"][1:]:
        other["role"] = None
    top, *others = {path.parts[0] if len(path.parts) > 1 else "" for _, path in shown} or {""}
    return {"files": files, "name": "" if others or category_named(top) else game_name(top)}


def _rank(path: PurePosixPath) -> int:
    """Pictures by category, and tables with the best format first."""
    category, suffix = category_named(path.parent.name), path.suffix.casefold()
    if suffix in TABLE_SUFFIXES:
        return TABLE_SUFFIXES.index(suffix)
    return CATEGORIES.index(category) if category else len(CATEGORIES)


def _role(path: PurePosixPath) -> View:
    category, stem, suffix = category_named(path.parent.name), fold(path.stem), path.suffix.casefold()
    if suffix not in PICTURE_SUFFIXES:
        return {"role": "cards" if stem == "cards" and suffix in TABLE_SUFFIXES else None}
    if stem in SIDES and not category:
        return {"role": stem}
    with blame(path.name):
        name, value = kind_named(path.name)
    about = {"name": name.removesuffix(KEEP_TILE), "keepTile": name.endswith(KEEP_TILE)}
    return about | {"role": "kind", "category": category, "value": value}
