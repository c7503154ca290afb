"""What a command may write over: never its own input, and a person's work only once a copy is kept."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from tearsim.errors import InputError

OLD_FOLDER = ".tearsim-old"
COPIES = 20
_NAMED = 3  # more moved files than this are only counted
#: No sheet, deck, tears file or record has one of these endings.
_OUTPUT_SUFFIXES = (".png", ".gif", ".webp", ".pdf", ".html")
#: How a balance report and an unedited SVG picture begin. Drawing programs rewrite the picture's first lines.
_OUTPUT_STARTS = (
    b'{\n  "format": "tearsim-balance"',
    b'<?xml version="1.0" encoding="utf-8" standalone="no"?>\n<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN"\n  "',
)

FileId = tuple[int, int]


def _file_id(path: Path) -> FileId | None:
    """The same for all names of one regular file."""
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            return status.st_dev, status.st_ino
    return None


class Guard:
    """Follows the files that one command reads and writes."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell = tell
        self._inputs: set[FileId | None] = set()
        self._outputs: dict[FileId | None, Path] = {}
        self._revised: set[FileId | None] = {None}
        self._moved = 0

    def allow_revising(self, path: Path) -> None:
        self._revised.add(_file_id(path))

    def has_read(self, path: Path) -> None:
        self._inputs.add(file := _file_id(path))
        self._check(file)

    def will_write(self, path: Path) -> None:
        """Called before long work too, so that a clash is refused as soon as both files are known."""
        self._outputs[file := _file_id(path)] = path
        self._check(file)

    def _check(self, file: FileId | None) -> None:
        if file in self._inputs and file in self._outputs and file not in self._revised:
            cause = "this command reads that file, and would overwrite it; choose another name"
            raise InputError(cause, source=str(self._outputs[file]))

    def keep_old(self, path: Path, new: bytes, report_start: bytes) -> None:
        """Copy a file that is about to be replaced, unless it is unchanged or a picture or report."""
        # The system may give the old file's number to another one.
        self._inputs.discard(file := _file_id(path))
        self._outputs.pop(file, None)
        if file is None or path.suffix.casefold() in _OUTPUT_SUFFIXES:
            return
        with path.open("rb") as stream:
            old = stream.read(len(new) + 200)
        if old in (b"", new) or old.startswith(_OUTPUT_STARTS) or (report_start and old.startswith(report_start)):
            return
        try:
            copy = _copy_aside(path)
        except OSError as error:
            cause = f"was not replaced, as no copy of it can be kept in {OLD_FOLDER}: {error.strerror}"
            raise InputError(cause, source=str(path)) from None
        self._moved += 1
        if self._moved <= _NAMED:
            self._tell(f"Moved the earlier {path.name} to {copy}")

    def close(self) -> None:
        if self._moved > _NAMED:
            self._tell(f"Moved {self._moved:,} earlier files in all to {OLD_FOLDER}")


def _copy_aside(path: Path) -> Path:
    """Copies of `game.json` are `game.1.json`, `game.2.json` and so on. Only the newest are kept."""
    folder = path.parent / OLD_FOLDER
    folder.mkdir(exist_ok=True)
    pattern = re.compile(rf"{re.escape(path.stem)}\.([0-9]+){re.escape(path.suffix)}", re.IGNORECASE)
    names = os.listdir(folder)  # noqa: PTH208, as a folder of 10,000 records is listed for each of them
    earlier = sorted((int(found[1]), found[0]) for found in map(pattern.fullmatch, names) if found)
    copy = folder / f"{path.stem}.{earlier[-1][0] + 1 if earlier else 1}{path.suffix}"
    shutil.copy2(path, copy)
    for _, name in earlier[: 1 - COPIES]:
        (folder / name).unlink()
    return copy


_GUARD: ContextVar[Guard | None] = ContextVar("guard", default=None)
current_guard = _GUARD.get


@contextmanager
def guarding(tell: Callable[[str], object]) -> Iterator[None]:
    """Inside, every read and write in `files.text` follows the rule. `tell` says where old files went."""
    token = _GUARD.set(guard := Guard(tell))
    try:
        yield
    finally:
        _GUARD.reset(token)
        guard.close()


def revising(path: Path) -> None:
    """Let this command write over one of its inputs, as its job is to revise it. Call it before reading that."""
    if guard := current_guard():
        guard.allow_revising(path)
