"""What each file in a folder of pictures is for, going by its path alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from unicodedata import normalize

from tearsim.errors import InputError, quote
from tearsim.files.listing import is_hidden
from tearsim.formats.own_kinds import KEEP_TILE
from tearsim.formats.pictures.coding import OTHER_SUFFIXES, SUFFIXES
from tearsim.language import language_codes, meaning, plain_spelling, using_language
from tearsim.quest.icons import CATEGORIES, Category, fold, lowered
from tearsim.quest.names import category_named, category_spellings, file_spellings

MAX_PICTURES = 100
PICTURE_SUFFIXES = (*SUFFIXES, ".svg")
#: Of tables that are equally new, the first is taken.
TABLE_SUFFIXES = (".xlsx", ".ods", ".csv", ".tsv", ".json")
WORDS_FILE = "words.txt"
_UNREAD_TABLES = (".xls", ".xlsm", ".xlsb", ".numbers", ".gsheet", ".doc", ".docx", ".odt", ".pages")
_SAME_TIME = 2  # seconds; a zip keeps times no finer
_CLUTTER = re.compile(r"(\.(txt|md|json|xml|xmp|aae|db|ini)|/Icon\r|/licen[cs]e|/readme)$", re.IGNORECASE)
_VALUE = re.compile(r"(.*?)\s*=\s*([-+−]?[\d.,]*)", re.DOTALL)
#: A folder of one of these names is no title for a game.
_PLAIN_FOLDERS = ("art", "drawings", "icons", "images", "photos", "pictures")


@dataclass
class Sorted:
    """Paths as they were given."""

    #: By category, and then by name.
    pictures: dict[str, Category] = field(default_factory=dict)
    #: Pictures and PDFs that have no category. They may show drawing pages.
    loose: list[str] = field(default_factory=list)
    #: The paths of "cards", "front", "back" and "words", where there are any.
    others: dict[str, str] = field(default_factory=dict)
    #: Files that look meant for the game, each with the reason why it is not used.
    passed_over: dict[str, str] = field(default_factory=dict)
    #: The name of a folder that holds all the rest, if there is one.
    name: str = ""
    #: The language of the categories' folders, if it is not English.
    language: str = ""


def kind_named(file_name: str) -> tuple[str, int | None]:
    """The kind and the value in a name such as `pumpkin=3.png`. Any `+tile` stays, at the end of the kind."""
    stem = lowered(PurePosixPath(file_name).stem)
    tile, stem = KEEP_TILE if KEEP_TILE in stem else "", stem.replace(KEEP_TILE, "").strip()
    found = _VALUE.fullmatch(stem)
    if found and not (found[2].isdecimal() and len(found[2]) < 7 and int(found[2])):
        raise InputError(
            f"after = comes a whole number above 0 (a curse's too), as in gem=3.png; got {quote(found[2])}"
        )
    return (found[1] + tile, int(found[2])) if found else (stem + tile, None)


def game_name(folder_name: str) -> str:
    """`Haunted House` for "haunted_house". A name with capitals is as its owner wants it."""
    name = normalize("NFC", folder_name)  # macOS stores accents apart, and the title's font lacks them so
    if name != name.lower():
        return name
    return " ".join(word.capitalize() for word in name.replace("_", " ").replace("-", " ").split())


def sort_files(changed: Mapping[str, float]) -> Sorted:
    """`changed` has each file's path, with / between the parts, and the time in seconds when it last changed."""
    found = Sorted()
    rivals: dict[str, list[str]] = {}
    tables = []
    for name in sorted((name for name in changed if not is_hidden(name)), key=lambda name: (fold(name), name)):
        path = PurePosixPath(name)
        suffix = path.suffix.casefold()
        if role := _role(path):
            rivals.setdefault(role, []).append(name)
        elif suffix in PICTURE_SUFFIXES and (category := _category(path)):
            found.pictures[name] = category
        elif suffix in PICTURE_SUFFIXES or (suffix == ".pdf" and not _category(path)):
            found.loose.append(name)
        elif suffix in (*TABLE_SUFFIXES, *_UNREAD_TABLES) and suffix != ".json":
            tables.append(name)
        elif suffix == ".zip":
            found.passed_over[name] = "unpack it first"
        elif suffix in OTHER_SUFFIXES or (_category(path) and not _CLUTTER.search(name)):
            found.passed_over[name] = "export it as PNG, JPEG or SVG"
    for role, names in rivals.items():
        _choose(role, names, changed, found)
    if "cards" not in found.others:
        found.passed_over |= dict.fromkeys(tables, "if it holds the game's cards, start its name with 'cards'")
    found.pictures = dict(sorted(found.pictures.items(), key=lambda picture: CATEGORIES.index(picture[1])))
    found.name = _wrapper([*(found.pictures or found.loose), *found.others.values()])
    found.language = _language({part for name in found.pictures for part in name.split("/")[:-1]})
    return found


def _first_word(path: PurePosixPath) -> str:
    return re.split(r"[\W\d_]", fold(path.stem))[0]


def _category(path: PurePosixPath) -> Category | None:
    """That of the nearest folder that names one, or else of the first word in a name such as `boss-dragon.png`."""
    folders = (part.strip(" 0123456789().-_") for part in reversed(path.parts[:-1]))  # "1 weapons", "curses (2)"
    return next(filter(None, map(category_named, [*folders, _first_word(path)])), None)


def _role(path: PurePosixPath) -> str | None:
    stem, suffix = fold(path.stem), path.suffix.casefold()
    if fold(path.name) == WORDS_FILE:
        return "words"
    if suffix in (*TABLE_SUFFIXES, *_UNREAD_TABLES):
        return "cards" if stem.startswith("cards") or meaning(_first_word(path), file_spellings) == "cards" else None
    if suffix in PICTURE_SUFFIXES and not _category(path) and (side := meaning(stem, file_spellings)) != "cards":
        return side
    return None


def _choose(role: str, names: list[str], changed: Mapping[str, float], found: Sorted) -> None:
    """Of those that can be read and lie least deep, the newest."""
    order = (*TABLE_SUFFIXES, *PICTURE_SUFFIXES, ".txt")
    ranks = {name: order.index(suffix) for name in names if (suffix := PurePosixPath(name).suffix.casefold()) in order}
    found.passed_over |= {name: "save it as .xlsx, .ods or .csv" for name in names if name not in ranks}
    if not ranks:
        return
    nearest = [name for name in ranks if name.count("/") == min(other.count("/") for other in ranks)]
    newest = max(changed[name] for name in nearest)
    chosen = found.others[role] = min(
        (name for name in nearest if changed[name] >= newest - _SAME_TIME), key=ranks.__getitem__
    )
    for name in ranks:
        if name != chosen:
            found.passed_over[name] = f"{chosen} is {'newer' if changed[name] < changed[chosen] else 'used instead'}"


def _wrapper(names: list[str]) -> str:
    shared = []
    for parts in zip(*(name.split("/")[:-1] for name in names), strict=False):
        if len(set(parts)) > 1:
            break
        shared.append(parts[0])
    titles = [part for part in shared if fold(part) not in _PLAIN_FOLDERS]
    return game_name(titles[0]) if titles and not category_named(titles[0]) else ""


def _language(folders: set[str]) -> str:
    """The first language that has all those of these folders' names that are categories."""
    spellings = {plain_spelling(folder) for folder in folders if category_named(folder)}
    for number, code in enumerate(language_codes()):
        with using_language(code):
            if spellings <= category_spellings().keys():
                return code if number else ""
    return ""
