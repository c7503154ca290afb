"""A folder of pictures as the makings of a game: kinds by subfolder, and perhaps a deck and backgrounds."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tearsim.errors import InputError, InputWarning, blame, quote, suggest, within_limit
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, as_path, read_bytes
from tearsim.formats.backgrounds import parse_background
from tearsim.formats.loading import parse_deck
from tearsim.formats.own_kinds import KEEP_TILE, parse_kind
from tearsim.formats.pictures.coding import OTHER_SUFFIXES, SUFFIXES
from tearsim.paper.units import SIDES
from tearsim.quest.cards import Deck
from tearsim.quest.icons import CATEGORIES, FRONT_CATEGORIES, Category, Kind, fold
from tearsim.quest.pictures import Picture

MAX_PICTURES = 100
PICTURE_SUFFIXES = (*SUFFIXES, ".svg")
#: Best first. A spreadsheet is often kept beside the CSV that was exported from it.
TABLE_SUFFIXES = (".xlsx", ".ods", ".xls", ".csv", ".tsv", ".json")
_SUBFOLDERS: dict[str, Category] = {name + ending: name for name in CATEGORIES for ending in ("", "s")}
_SUBFOLDERS["bosses"] = "boss"
_PLURALS = ("weapons", "monsters", "bosses", "treasure", "curses")
_EXPECTED = "put PNG, JPEG, WebP or SVG files in subfolders named weapons, monsters, bosses, treasure and curses"
_VALUE = re.compile(r"(.*?)\s*=\s*([^=]*)", re.DOTALL)


@dataclass(frozen=True)
class Folder:
    name: str
    #: Only the folder's own, by category and then by name.
    kinds: tuple[Kind, ...]
    deck: Deck | None = None
    front: Picture | None = None
    back: Picture | None = None


def category_named(folder_name: str) -> Category | None:
    return _SUBFOLDERS.get(fold(folder_name))


def kind_named(file_name: str) -> tuple[str, int | None]:
    """The kind and the value in a name such as `pumpkin=3.png`. Any `+tile` stays, at the end of the kind."""
    stem = fold(PurePosixPath(file_name).stem)
    tile, stem = KEEP_TILE if KEEP_TILE in stem else "", stem.replace(KEEP_TILE, "").strip()
    found = _VALUE.fullmatch(stem)
    if found and not (found[2].isdecimal() and len(found[2]) < 7 and int(found[2])):
        raise InputError(
            f"after = comes a whole number above 0 (a curse's too), as in gem=3.png; got {quote(found[2])}"
        )
    return (found[1] + tile, int(found[2])) if found else (stem + tile, None)


def load_folder(path: PathLike) -> Folder:
    folder = as_path(path)
    try:
        names = list(_file_names(folder))
    except FileNotFoundError:
        raise InputError("no such folder", source=str(path)) from None
    except NotADirectoryError:
        raise InputError(f"this is a file, not a folder; {_EXPECTED}", source=str(path)) from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}", source=error.filename or str(path)) from None
    title = Path(os.path.abspath(folder)).name  # noqa: PTH100 - a link keeps the name that was typed
    return _FolderReader(folder, names, str(path)).read(title)


def _file_names(folder: Path) -> Iterator[PurePosixPath]:
    for entry in folder.iterdir():
        if not entry.is_dir():
            yield PurePosixPath(entry.name)
        elif category_named(entry.name) or os.access(entry, os.R_OK):
            yield from (PurePosixPath(entry.name, inner.name) for inner in entry.iterdir() if not inner.is_dir())


class _FolderReader:
    """Names every bad file in one error."""

    def __init__(self, folder: Path, names: Iterable[PurePosixPath], source: str) -> None:
        # Systems and office programs leave files of their own beside the real ones.
        shown = (name for name in names if name.parts and not any(part.startswith((".", "~$")) for part in name.parts))
        self._names = sorted(shown, key=lambda name: (fold(str(name)), str(name)))
        self._folder, self._source = folder, source
        self._defects = Defects(source)

    def read(self, title: str) -> Folder:
        kinds = self._kinds()
        deck: Deck | None = None
        # With a picture that failed, the cards that need it would be blamed too.
        if (table := self._named("cards", TABLE_SUFFIXES)) and not self._defects.found:
            with self._defects.at(""), self._reading(table) as (content, source):
                deck = parse_deck(content, source, kinds=kinds)
        front, back = map(self._background, SIDES)
        if not (kinds or deck or front or back or self._defects.found):
            self._defects.add("", f"no pictures were found; {_EXPECTED}")
        self._defects.raise_any()
        return Folder(title, kinds, deck, front, back)

    @contextmanager
    def _reading(self, name: PurePosixPath) -> Iterator[tuple[bytes, str]]:
        """A file's content, and its path for notes. Errors are listed under the folder's name, so they drop that."""
        source = str(PurePosixPath(self._source, name))
        try:
            yield read_bytes(self._folder / name), source
        except InputError as error:
            error.source = error.source and error.source.replace(source, str(name), 1)
            raise

    def _note(self, name: PurePosixPath | str, cause: str) -> None:
        warnings.warn(f"{PurePosixPath(self._source, name)}: {cause}", InputWarning, stacklevel=2)

    def _named(self, stem: str, suffixes: tuple[str, ...]) -> PurePosixPath | None:
        found = [name for suffix in suffixes for name in self._names if fold(str(name)) == stem + suffix]
        for other in found[1:]:
            self._note(other, f"passed over, as {found[0]} is there too")
        return found[0] if found else None

    def _background(self, side: str) -> Picture | None:
        if name := self._named(side, PICTURE_SUFFIXES):
            with self._defects.at(""), self._reading(name) as (content, source):
                return parse_background(content, source)
        return None

    def _pictures(self) -> Iterator[tuple[Category, PurePosixPath]]:
        strays: dict[str, None] = {}
        for name in self._names:
            category = category_named(name.parts[0]) if len(name.parts) == 2 else None
            suffix = name.suffix.casefold()
            if category and suffix in PICTURE_SUFFIXES:
                yield category, name
            elif suffix in OTHER_SUFFIXES and (category or (len(name.parts) == 1 and fold(name.stem) in SIDES)):
                self._note(name, "passed over; export it as PNG, JPEG, WebP or SVG")
            elif suffix in PICTURE_SUFFIXES and len(name.parts) == 2:
                strays[name.parts[0]] = None
        for stray in strays:
            self._note(stray, f"passed over, as it is no category; {suggest(stray, _PLURALS)}")

    def _kinds(self) -> tuple[Kind, ...]:
        pictures = sorted(self._pictures(), key=lambda found: CATEGORIES.index(found[0]))
        with self._defects.at(""):
            within_limit(len(pictures), MAX_PICTURES, "pictures in a folder")
        kinds: dict[str, Kind] = {}
        files: dict[str, PurePosixPath] = {}
        for category, file in pictures:
            with self._defects.at(""):
                kind = self._kind(category, file)
                if (first := files.setdefault(kind.name, file)) != file:
                    raise InputError(f"{first} is the kind {quote(kind.name)} too; rename one", source=str(file))
                kinds[kind.name] = kind
        return tuple(kinds.values())

    def _kind(self, category: Category, file: PurePosixPath) -> Kind:
        with blame(str(file)):
            name, value = kind_named(file.name)
        if value and category in FRONT_CATEGORIES:
            self._note(file, f"a {category} has no value, so ={value} was not used")
            value = None
        with self._reading(file) as (content, source):
            return parse_kind(name, category, content, source, value=value)
