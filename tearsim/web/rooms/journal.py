"""A table's journal: one JSON line for its header, and one for each event."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from tearsim.errors import InputError, TearsimError, blame
from tearsim.files.models import Model, read_document
from tearsim.files.text import read_bytes, write_whole
from tearsim.formats.game_json import RECORD_MB
from tearsim.language import _
from tearsim.table.events import AnyEvent, Event, JournalHeader
from tearsim.table.refusal import Refusal
from tearsim.table.rules import apply_event
from tearsim.table.state import Table

#: Free text that a page sends is not kept.
_UNWRITTEN: dict[str, Any] = {
    "notes": True,
    "schema_url": True,
    "tally": {"__all__": {"notes"}},
    **{key: {"notes"} for key in ("settings", "setup", "deal", "played")},
}


def disk_refusal() -> Refusal:
    return Refusal("disk", _("This can’t be saved: the server’s disk is full or failing."))


class _JournalLine(Model):
    line: AnyEvent


class Journal:
    """Each event is synced to disk before anybody hears of it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        #: The bytes that hold whole lines. What a crash or a full disk left beyond them is written over.
        self.size = 0
        self._ends_line = True
        self._is_old = False

    def begin(self, header: JournalHeader, events: Iterable[Event], *, keep_as: Path | None = None) -> None:
        """Start a new game's journal, after copying the old one to `keep_as`. A failure changes nothing."""
        content = b"".join(_line(_as_dict(entry)) for entry in (header.model_copy(update=header.header()), *events))
        try:
            if keep_as:
                write_whole(keep_as, self._whole_lines())
            write_whole(self.path, content)
        except InputError:
            if keep_as:
                keep_as.unlink(missing_ok=True)
            raise disk_refusal() from None
        self.size, self._ends_line, self._is_old = len(content), True, False
        with suppress(OSError):  # Windows can't sync a folder, and needn't
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def append(self, events: Sequence[Event], *, sync: bool = True) -> None:
        """Without `sync` they outlive a killed server, but perhaps not a power cut."""
        lines = (b"" if self._ends_line else b"\n") + b"".join(to_json(_as_dict(event)) + b"\n" for event in events)
        try:
            if self._is_old:
                self._upgrade()
            with self.path.open("r+b") as file:
                if file.seek(0, os.SEEK_END) != self.size:
                    file.seek(file.truncate(self.size))
                file.write(lines)
                file.flush()
                if sync:
                    os.fsync(file.fileno())
        except (OSError, InputError):
            raise disk_refusal() from None
        self.size, self._ends_line = self.size + len(lines), True

    def read(self) -> tuple[Table, float]:
        """The table as it stood, and the time on its clock. A half-written last line was never acknowledged."""
        lines = read_bytes(self.path, limit_mb=2 * RECORD_MB).split(b"\n")
        if not _is_json(lines[-1]):
            lines[-1] = b""
            if len(lines) > 1 and b"\0" in lines[-2]:  # a power cut can leave a line's start unwritten
                del lines[-2]
        entries = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
        if not entries:
            raise InputError("the file is empty", source=str(self.path))
        (number, first), *rest = entries
        with blame(f"{self.path}: line {number}"):
            header = read_document(JournalHeader, first.decode("utf-8-sig", errors="replace"), "")
            table, now = Table.opened(header), 0.0
        for number, line in rest:
            try:
                event = _event(line)
                table, now = apply_event(event, table), max(now, event.at)
            except TearsimError as error:
                raise InputError(str(error), source=f"{self.path}: line {number}") from None
        self.size, self._ends_line = sum(len(line) + 1 for line in lines) - 1, not lines[-1]
        self._is_old = header.version < JournalHeader.VERSION
        return table, now

    def _whole_lines(self) -> bytes:
        return read_bytes(self.path, limit_mb=2 * RECORD_MB)[: self.size]

    def _upgrade(self) -> None:
        """Each version only adds keys and events, so an old journal needs no more than a new number."""
        first, _newline, rest = self._whole_lines().lstrip().partition(b"\n")
        write_whole(self.path, content := _line(json.loads(first) | JournalHeader.header()) + rest)
        self.size, self._is_old = len(content), False


def _is_json(line: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(line), dict)
    return False


def _event(line: bytes) -> Event:
    try:
        return _JournalLine.model_validate({"line": json.loads(line)}).line
    except (ValueError, RecursionError):
        raise InputError("not an event that tearsim knows") from None


def _as_dict(entry: Model) -> dict[str, Any]:
    data = entry.model_dump(exclude=_UNWRITTEN, warnings=False)
    # The kind of event goes first, for people who read the file.
    return ({"event": data["event"]} if "event" in data else {}) | data


def _line(data: Mapping[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode() + b"\n"
