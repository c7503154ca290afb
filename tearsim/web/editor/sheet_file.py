"""The file being edited. The page may save beside it under another name, and nowhere else."""

import hashlib
import os
import re
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tearsim.design.generate.presets import PAGES
from tearsim.errors import InputError, quote
from tearsim.files.json_text import parse_json, write_json
from tearsim.files.text import as_path, file_format, output_format, read_bytes, read_text
from tearsim.formats import builtin
from tearsim.formats.loading import load_sheet
from tearsim.formats.saving import SHEET_FORMATS, save_sheet
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.quest.icons import Kind, fold
from tearsim.quest.sheet import Sheet
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.app import captured_warnings
from tearsim.web.editor.draft import draft_view

# Also nothing that Windows would take for a drive, a stream or a device.
_PLAIN_NAME = re.compile(r'(?!\.|(?:con|prn|aux|nul|com\d|lpt\d) *\.)[^/\\:*?"<>|\x00-\x1f\ud800-\udfff]{1,120}', re.I)


class SheetFile:
    """`source` is a built-in name, a path that need not exist yet, or None for a new sheet."""

    def __init__(self, source: str | None, *, kinds: tuple[Kind, ...] = (), width: float | None = None) -> None:
        self._kinds, self._width = kinds, width
        self._lock = threading.Lock()
        self._source = None if source is None else _find(source)
        #: Where Save writes without asking for a name; None for a new sheet and for a copy.
        self.path = self._source if self._source and _is_editable(self._source) else None
        self.folder = self._source.parent if self._source and not _is_built_in(self._source) else Path.cwd()
        if self.path:
            output_format(self.path, SHEET_FORMATS)
        self._opened = self._read()

    @property
    def is_new(self) -> bool:
        return self._source is None or not self._source.exists()

    def open(self) -> View:
        """The file as it is now; or, if it has since been damaged, as it last was."""
        with self._lock:
            try:
                self._opened = self._read()
            except InputError as error:
                return self._opened | {"damaged": True, "remarks": [f"The file can no longer be read. {error}"]}
            return self._opened

    def save(self, sheet: Sheet, name: str, *, folder: str, stamp: str | None, overwrite: bool) -> View:
        """`stamp` is that of the file of this name when the page last read or wrote it."""
        with self._lock:
            if folder != str(self.folder):
                raise Refusal("moved", f"tearsim now runs in {self.folder}, and this sheet belongs in {folder}")
            path = self._beside(name)
            found = _stamp(path)
            if found not in (None, stamp) and not overwrite:
                if stamp is None:
                    raise Refusal("exists", f"{path.name} already exists.")
                raise Refusal("changed", f"{path.name} was changed outside the editor.")
            if not self._holds(path, sheet):  # then even its layout stays
                _write(sheet, path, schema=_schema(self._source))
            self._source = self.path = path
            self._kinds, self._width = (), None  # the file has them now
            about = self._about(_stamp(path))
            self._opened = {"file": about, "draft": draft_view(sheet), "remarks": []}
            return about

    def _read(self) -> View:
        stamp = _stamp(self.path) if self.path else None  # first, so that a change while reading counts as outside
        with captured_warnings() as told:
            if self.is_new or self._source is None:
                blank = load_sheet({"size": PAGES["a5"], "front": []}, kinds=self._kinds)
                sheet = replace(blank, name=self._source.stem.title() if self._source else "")
            else:
                sheet = load_sheet(self._source, kinds=self._kinds, width=self._width)
        return {"file": self._about(stamp), "draft": draft_view(sheet), "remarks": told}

    def _about(self, stamp: str | None) -> View:
        return {
            # What the browser files unsaved work under.
            "key": f"{self.folder}\n{self._source or ''}",
            "folder": str(self.folder),
            "name": self.path and self.path.name,
            "suggestion": f"{self._source.stem if self._source else 'sheet'}.json",
            "stamp": stamp,
            "whole": stamp is not None and not self._kinds,
        }

    def _beside(self, name: str) -> Path:
        path = self.folder / name
        if path != self.path:
            if not _PLAIN_NAME.fullmatch(name):
                raise InputError(f"{quote(name)} is not a plain file name; sheets are saved in {self.folder}")
            if os.path.islink(path):  # noqa: PTH114 (Path.is_symlink raises on a name that is too long)
                raise InputError(f"{name} is a link to another file; choose another name")
        if _is_built_in(path):
            raise InputError("tearsim's built-in files can't be changed; start the editor in a folder of your own")
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110
            raise InputError(f"{name} is not an ordinary file; choose another name")
        output_format(path, SHEET_FORMATS)
        return path

    def _holds(self, path: Path, sheet: Sheet) -> bool:
        with suppress(InputError), captured_warnings():
            return load_sheet(path) == sheet
        return False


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


def _schema(path: Path | None) -> str | None:
    """A JSON file's `$schema`, by which a text editor checks it. A Sheet has no place for it."""
    if path and not _is_built_in(path):
        with suppress(InputError):
            match parse_json(read_text(path), str(path))[0]:
                case {"$schema": str(address)}:
                    return address
    return None


def _write(sheet: Sheet, path: Path, *, schema: str | None) -> None:
    if schema and file_format(path, SHEET_FORMATS) == "json":
        write_json(path, {"$schema": schema} | sheet_to_dict(sheet))
    else:
        save_sheet(sheet, path)


def _stamp(path: Path) -> str | None:
    """Its content's hash, since a clock can miss a quick change and report one that never was."""
    return hashlib.sha256(read_bytes(path)).hexdigest() if os.path.exists(path) else None  # noqa: PTH110
