"""Readers of the files that the page sends. Each is a model of its options, and reads a file's bytes.

A file's name is only for messages: no reader opens a path.
"""

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import Field

from tearsim.errors import InputError, blame, within_limit
from tearsim.files.json_text import parse_json
from tearsim.files.listing import is_hidden, zip_files
from tearsim.files.models import Model
from tearsim.files.text import decode
from tearsim.formats.backgrounds import parse_background, parse_scan
from tearsim.formats.builtin import DECK_NAME, SHEET_NAMES
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.drawing_page.drawings import Drawing
from tearsim.formats.drawing_page.reading import NoPageError, read_pages
from tearsim.formats.fields import without_defaults
from tearsim.formats.folder import MAX_PICTURES, kind_named, sort_files
from tearsim.formats.kinds_json import kind_to_dict, picture_to_dict
from tearsim.formats.loading import load_sheet, parse_deck, parse_sheet, parse_tears
from tearsim.formats.own_kinds import KEEP_TILE, CutKind, cut_kind, cut_kinds, original_preview
from tearsim.formats.pictures.cutout import Cutout
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.formats.svg.decoding import decode_svg, is_svg_file
from tearsim.formats.tears import tears_to_list
from tearsim.formats.wording import Wording
from tearsim.language import ENGLISH
from tearsim.quest.icons import fold
from tearsim.quest.sheet import Sheet
from tearsim.table.views import View, kind_view
from tearsim.web.editor.draft import SheetWords, draft_view
from tearsim.web.editor.sheet_folder import looks_like_sheet

MAX_FILES = 2_000
_UNZIPPED_MB = 60


class Reader(Model):
    file: str

    def read(self, data: bytes) -> View:
        raise NotImplementedError


def _art(cut: CutKind) -> View:
    about = {"kept": cut.kept, "notes": cut.notes, "doubtful": cut.doubtful}
    return {"kind": kind_to_dict(cut.kind), "look": kind_view(cut.kind)} | about


def _file(path: str, data: bytes, changed: float = 0) -> View:
    return {"path": path, "data": b64encode(data).decode(), "time": 1000 * changed}


class ArtReader(Reader):
    """The art of a kind that is still to be named."""

    cutout: dict[str, Any]

    def read(self, data: bytes) -> View:
        return _art(cut_kind("art", "weapon", data, self.file, cutout=Cutout.from_json(self.cutout)))


class DrawingsReader(Reader):
    """Each drawing in a picture, or in the boxes of drawing pages. One from a `box` has a picture of its own."""

    cutout: dict[str, Any]

    def read(self, data: bytes) -> View:
        try:
            if not is_svg_file(data, self.file):
                return self._from_boxes(read_pages(data, self.file))
        except NoPageError:
            if self.file.casefold().endswith(".pdf"):
                raise
        cuts = cut_kinds("art", "weapon", data, self.file, cutout=Cutout.from_json(self.cutout))
        return {"drawings": [{"art": _art(cut), "cutout": cut.cutout.to_json()} for cut in cuts]}

    def _from_boxes(self, boxes: list[Drawing]) -> View:
        if not boxes:
            raise InputError("every box of this drawing page is empty; draw with dark pens", source=self.file)
        within_limit(len(boxes), MAX_PICTURES, "drawings at a time")
        language, drawings = boxes[0].language, []
        for box in boxes:
            cut, about = box.cut(), {"name": "", "category": box.category, "value": box.value}
            found = {"about": about, "file": _file(f"{box.category}.png", box.as_file())}
            drawings.append({"art": _art(cut), "cutout": cut.cutout.to_json(), "box": found})
        return {"drawings": drawings, "page": {"language": "" if language == ENGLISH else language}}


class PreviewReader(Reader):
    def read(self, data: bytes) -> View:
        return {"picture": original_preview(data, self.file).uri}


class ZipReader(Reader):
    def read(self, data: bytes) -> View:
        listed, files, size = zip_files(data, self.file), [], 0
        with blame(self.file):
            within_limit(len(listed), MAX_FILES, "files at a time")
            for path, entry in listed.items():
                size += len(content := entry.read())
                within_limit(size // 1_000_000, _UNZIPPED_MB, "MB in a zip; unpack it, and drop the folder")
                files.append(_file(f"{PurePosixPath(self.file).stem}/{path}", content, entry.changed))
        return {"files": files}


class WordsReader(Reader):
    """A folder's words.txt."""

    def read(self, data: bytes) -> View:
        found = Wording.from_text(decode(data, self.file), self.file)
        words = {one.category: {"name": one.name} | without_defaults(plural=one.plural) for one in found.category_words}
        return {"language": found.language, "author": found.author, "words": words, "kinds": found.words}


class BackgroundReader(Reader):
    def read(self, data: bytes) -> View:
        return {"data": parse_background(data, self.file).uri}


class ScanReader(Reader):
    paper: Annotated[list[float], Field(min_length=4, max_length=4)]

    def read(self, data: bytes) -> View:
        left, top, right, bottom = self.paper
        return {"scan": picture_to_dict(parse_scan(data, self.file, (left, top, right, bottom)))}


class DeckReader(Reader):
    wording: SheetWords

    def read(self, data: bytes) -> View:
        sheet = self.wording.sheet()
        return {"deck": deck_to_dict(parse_deck(data, self.file, kinds=[*sheet.own_kinds, *sheet.words]))}


class TearsReader(Reader):
    def read(self, data: bytes) -> View:
        return {"tears": tears_to_list(parse_tears(decode_svg(data, self.file), self.file))}


class SheetReader(Reader):
    """A sheet, or the sheet and cards of a game's record."""

    def read(self, data: bytes) -> View:
        record = _json_in(data, self.file)
        is_record = isinstance(record, Mapping) and "players" in record
        sheet = self._played(record) if is_record else parse_sheet(decode_svg(data, self.file), self.file)
        return {"draft": draft_view(sheet)}

    def _played(self, record: Mapping[str, Any]) -> Sheet:
        sheet, deck = record.get("sheet"), record.get("deck", DECK_NAME)
        with blame(self.file):
            if isinstance(sheet, str) and fold(sheet) in SHEET_NAMES:
                sheet = sheet_to_dict(load_sheet(sheet))
            if not isinstance(sheet, Mapping) or not (deck == DECK_NAME or isinstance(deck, Mapping)):
                raise InputError("this record of a game has its sheet or its cards in another file; open that one")
            return load_sheet(sheet if deck == DECK_NAME else {**sheet, "deck": deck})


class DroppedReader(DeckReader):
    """A game, a deck or tears, going by the content. A drawing in SVG gives nothing, as it is a picture."""

    def read(self, data: bytes) -> View:
        as_sheet, as_tears = SheetReader(file=self.file), TearsReader(file=self.file)
        if is_svg_file(data, self.file):
            return as_sheet.read(data) if looks_like_sheet(data) else {}
        if not self.file.casefold().endswith(".json"):
            with suppress(InputError):
                if found := as_tears.read(data)["tears"]:
                    return {"tears": found}
            return super().read(data)
        match _json_in(data, self.file):
            case {"cards": _}:
                return super().read(data)
            case {"tears": _} | list():
                return as_tears.read(data)
        return as_sheet.read(data)


def _json_in(data: bytes, source: str) -> Any:
    return None if is_svg_file(data, source) else parse_json(decode(data, source), source)[0]


#: By their routes' names.
READERS: dict[str, type[Reader]] = {
    "any": DroppedReader,
    "art": ArtReader,
    "background": BackgroundReader,
    "deck": DeckReader,
    "drawings": DrawingsReader,
    "preview": PreviewReader,
    "scan": ScanReader,
    "sheet": SheetReader,
    "tears": TearsReader,
    "words": WordsReader,
    "zip": ZipReader,
}


def sorted_files(files: list[tuple[str, float]]) -> View:
    """What each of these paths, with its time in milliseconds, is for. The page can ask for a picture's category."""
    found = sort_files({path: time / 1000 for path, time in files})
    # Files from several folders may share a name, and each is a picture.
    pictures = [
        {"index": index, "category": found.pictures.get(path)} | _kind_in(PurePosixPath(path))
        for listed in (*found.pictures, *found.loose)
        for index, (path, _) in enumerate(files)
        if path == listed
    ]
    within_limit(len(pictures), MAX_PICTURES, "pictures at a time")
    paths, used = [path for path, _ in files], {*found.pictures, *found.loose, *found.others.values()}
    others = [
        PurePosixPath(path).name + (f" ({found.passed_over[path]})" if path in found.passed_over else "")
        for path in paths
        if path not in used and not is_hidden(path)
    ]
    extras = {role: paths.index(path) for role, path in found.others.items()}
    return {"pictures": pictures, "extras": extras, "others": others, "name": found.name, "language": found.language}


def _kind_in(path: PurePosixPath) -> View:
    try:
        name, value = kind_named(path.name)
    except InputError:  # the page has a box for the name, and one for the value
        name, value = fold(path.stem), None
    return {"name": name.removesuffix(KEEP_TILE), "keep_tile": name.endswith(KEEP_TILE), "value": value}
