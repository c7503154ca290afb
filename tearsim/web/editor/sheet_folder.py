"""The folder whose sheets the editor opens and saves. Each page names its own file, so none is "the open one"."""

import hashlib
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tearsim.design.generate.presets import PAGES
from tearsim.errors import InputError, quote
from tearsim.files.json_text import parse_json
from tearsim.files.text import as_path, file_format, output_format, read_bytes, read_text
from tearsim.formats import builtin
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.loading import load_sheet
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Kind, fold
from tearsim.quest.sheet import Sheet
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.app import captured_warnings
from tearsim.web.editor.draft import Draft, draft_view

BUILT_IN = "built-in:"
MAX_LISTED = 200
_BLANK = {"size": PAGES["a5"], "front": []}

# Also nothing that Windows would take for a drive, a stream or a device.
_PLAIN_NAME = re.compile(r'(?!\.|(?:con|prn|aux|nul|com\d|lpt\d) *\.)[^/\\:*?"<>|\x00-\x1f\ud800-\udfff]{1,120}', re.I)
_SHEET_SIGN = re.compile(rb'tearsim-sheet|"front"\s*:\s*\[|(?:label|id)="front"', re.I)
_OTHER_FORMAT = re.compile(rb'"format"\s*:\s*"tearsim-(?:game|tears|balance)')


class SheetFolder:
    """`sheet` is what the command was given: a built-in name, a path that need not exist yet, or None.

    Pages name a sheet by its source: a file's name in the folder, BUILT_IN and a name, or "" for a new sheet.
    `deck_for` gives the cards of --deck and --add-deck.
    """

    def __init__(
        self,
        sheet: str | None,
        *,
        kinds: tuple[Kind, ...] = (),
        width: float | None = None,
        deck_for: Callable[[Sheet], Deck] | None = None,
    ) -> None:
        self._kinds, self._width, self._deck_for = kinds, width, deck_for
        #: The files that were saved here with cards of their own, which --deck must then not hide.
        self._own_decks: set[str] = set()
        self._lock = threading.Lock()
        self._start_path = path = None if sheet is None else _find(sheet)
        self.path = path.parent if path and not _is_built_in(path) else Path.cwd()
        #: The source that a new tab opens.
        self.start = "" if path is None else BUILT_IN + path.stem if _is_built_in(path) else path.name
        if path and _is_editable(path):
            output_format(path, SHEET_FORMATS)

    def open(self, source: str, *, folder: str) -> View:
        """The sheet as it is on disk now, or a blank one if there is no such file."""
        path = self._locate(source, folder)
        stamp = _stamp(path) if path else None  # first, so that a change while reading counts as made outside
        # --kind and --width are about the command's own sheet.
        kinds, width = (self._kinds, self._width) if source == self.start else ((), None)
        with captured_warnings() as remarks:
            if path is None or stamp is None:
                blank = load_sheet(_BLANK, kinds=kinds)
                sheet = replace(blank, name=path.stem.title() if path else "")
            else:
                sheet = load_sheet(path, kinds=kinds, width=width)
        draft = draft_view(sheet)
        if schema := _schema(path):
            draft["paper"]["$schema"] = schema
        if self._deck_for and source not in self._own_decks:
            with captured_warnings() as about_cards:
                draft["given"] = deck_to_dict(self._deck_for(sheet))
            remarks += about_cards
        name = path.name if path and _is_editable(path) else None
        file = self._describe(source, name, stamp) | {"whole": bool(name and stamp) and not kinds}
        return {"file": file, "draft": draft, "remarks": remarks}

    def compare(self, source: str, stamp: str | None, *, folder: str) -> str:
        """How the file stands to the one that had this stamp: same, missing, changed or damaged."""
        path = self._locate(source, folder)
        try:
            found = _stamp(path) if path else None
        except InputError:
            return "damaged"
        if path is None or found == stamp:
            return "same"
        return "missing" if found is None else "changed" if _is_readable(path, found) else "damaged"

    def sheets(self) -> list[str]:
        """The names of the files that look like sheets, newest first."""
        found = []
        with suppress(OSError):
            for path in self.path.iterdir():
                if path.suffix.casefold().removeprefix(".") in SHEET_FORMATS:
                    with suppress(InputError, OSError):
                        found.append((-self._beside(path.name).stat().st_mtime, path))
        return [path.name for _, path in sorted(found)[:MAX_LISTED] if _has_a_sheet(path)]

    def save(self, draft: Draft, name: str, *, folder: str, stamp: str | None, overwrite: bool) -> View:
        """`stamp` is that of the file of this name that the draft comes from, if it comes from one."""
        sheet = draft.sheet()
        with self._lock:
            self._check_folder(folder)
            path = self._beside(name)
            if _is_built_in(path):
                raise InputError("tearsim's built-in files can't be changed; start the editor in a folder of your own")
            output_format(path, SHEET_FORMATS)
            if _stamp(path) not in (None, stamp) and not overwrite:
                if stamp is None:
                    raise Refusal("exists", f"{path.name} already exists.")
                raise Refusal("changed", f"{path.name} was changed outside the editor.")
            if not _holds(path, sheet):  # then even its layout stays
                draft.write(sheet, path)
            if draft.given is None:
                self._own_decks.add(name)
            if name == self.start:
                self._kinds, self._width = (), None  # the file has them now
            return self._describe(name, name, _stamp(path)) | {"whole": True}

    def _describe(self, source: str, name: str | None, stamp: str | None) -> View:
        """`name` is where Save writes without asking; None for a new sheet and for a copy."""
        stem = Path(source.removeprefix(BUILT_IN)).stem or "sheet"
        return {"folder": str(self.path), "source": source, "name": name, "suggestion": f"{stem}.json", "stamp": stamp}

    def _check_folder(self, folder: str) -> None:
        if folder != str(self.path):
            raise Refusal("moved", f"tearsim now runs in {self.path}, and this sheet belongs in {folder}.")

    def _locate(self, source: str, folder: str) -> Path | None:
        self._check_folder(folder)
        if source == self.start:
            return self._start_path
        if source.startswith(BUILT_IN) and (name := source.removeprefix(BUILT_IN)) in builtin.SHEET_NAMES:
            return builtin.sheet_file(name)
        if not source:
            return None
        file_format(source, SHEET_FORMATS)
        return self._beside(source)

    def _beside(self, name: str) -> Path:
        path = self.path / name
        if path != self._start_path:
            if not _PLAIN_NAME.fullmatch(name):
                raise InputError(f"{quote(name)} is not a plain file name; sheets are saved in {self.path}")
            if os.path.islink(path):  # noqa: PTH114 (Path.is_symlink raises on a name that is too long)
                raise InputError(f"{name} is a link to another file; choose another name")
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110
            raise InputError(f"{name} is not an ordinary file; choose another name")
        return path


def open_copy(source: str) -> View:
    """As `SheetFolder.open`, where there is no folder: a built-in sheet, or else a blank one."""
    name = next((name for name in builtin.SHEET_NAMES if source == BUILT_IN + name), None)
    file = {"folder": "", "source": source if name else "", "suggestion": f"{name or 'sheet'}.json"}
    draft = draft_view(load_sheet(name or _BLANK))
    return {"file": file | {"name": None, "stamp": None, "whole": False}, "draft": draft, "remarks": []}


def _find(source: str) -> Path:
    if fold(source) in builtin.SHEET_NAMES:
        return builtin.sheet_file(fold(source))
    given = as_path(source)
    path = Path(os.path.realpath(given.parent), given.name)
    return path if path.suffix or os.path.isfile(path) else Path(f"{path}.json")  # noqa: PTH113


def _is_editable(path: Path) -> bool:
    """A drawing may hold text, guides and layers that a sheet has no place for, so it is opened as a copy."""
    return not _is_built_in(path) and (path.suffix.casefold() == ".json" or not os.path.lexists(path))


def _is_built_in(path: Path) -> bool:
    return any(
        Path(os.path.realpath(path)).is_relative_to(folder.resolve()) for folder in (builtin.SHEETS, builtin.DATA)
    )


@lru_cache(maxsize=16)
def _is_readable(path: Path, _stamp: str) -> bool:
    """Cached by content, since pages ask every few seconds."""
    with suppress(InputError), captured_warnings():
        load_sheet(path)
        return True
    return False


def looks_like_sheet(content: bytes) -> bool:
    """A quick guess, since reading every file in a folder as a sheet would take seconds."""
    content = content.replace(b"\0", b"")  # the signs are ASCII, also in UTF-16
    return bool(_SHEET_SIGN.search(content)) and not _OTHER_FORMAT.search(content)


def _has_a_sheet(path: Path) -> bool:
    with suppress(InputError):
        return looks_like_sheet(read_bytes(path))
    return False


def _schema(path: Path | None) -> str | None:
    """A JSON file's `$schema`, by which a text editor checks it. A Sheet has no place for it."""
    if path and not _is_built_in(path):
        with suppress(InputError):
            match parse_json(read_text(path), str(path))[0]:
                case {"$schema": str(address)}:
                    return address
    return None


def _holds(path: Path, sheet: Sheet) -> bool:
    with suppress(InputError), captured_warnings():
        return load_sheet(path) == sheet
    return False


def _stamp(path: Path) -> str | None:
    """Its content's hash, since a clock can miss a quick change and report one that never was."""
    return hashlib.sha256(read_bytes(path)).hexdigest() if os.path.exists(path) else None  # noqa: PTH110
