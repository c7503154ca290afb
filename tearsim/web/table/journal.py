"""A table on disk: one JSON line for its opening, and one for each event, synced before anybody hears of it."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tearsim.errors import InputError, TearsimError, blame
from tearsim.files.models import Model, read_document
from tearsim.files.text import read_bytes, write_whole
from tearsim.formats.game_json import RECORD_MB
from tearsim.table.events import AnyEvent, Event, Opening
from tearsim.table.refusal import Refusal
from tearsim.table.rules import after
from tearsim.table.state import Table


class _Line(Model):
    line: AnyEvent


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        #: The bytes that hold whole lines. What a crash or a full disk left beyond them is written over.
        self._size = 0

    def begin(self, opening: Opening, events: Iterable[Event]) -> None:
        content = b"".join(map(_line, (opening, *events)))
        write_whole(self.path, content)
        self._size = len(content)
        with suppress(OSError):  # Windows can't sync a folder, and needn't
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def append(self, event: Event) -> None:
        line = _line(event)
        try:
            with self.path.open("r+b") as file:
                file.truncate(self._size)
                file.seek(self._size)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise Refusal("disk", f"the game can't be saved: {error.strerror}", status=507) from None
        self._size += len(line)

    def read(self) -> tuple[Table, float]:
        """The table as it stood, and the time on its clock. A half-written last line was never acknowledged."""
        *lines, _unfinished = read_bytes(self.path, limit_mb=2 * RECORD_MB).split(b"\n")
        if lines and b"\0" in lines[-1]:  # a power cut can leave a line's start unwritten
            lines.pop()
        if not lines:
            raise InputError("the file is empty", source=str(self.path))
        with blame(f"{self.path}: line 1"):
            table, now = Table.opened(read_document(Opening, lines[0].decode(errors="replace"), "")), 0.0
        for number, line in enumerate(lines[1:], 2):
            try:
                event = _event(line)
                table, now = after(event, table), max(now, event.at)
            except TearsimError as error:
                raise InputError(str(error), source=f"{self.path}: line {number}") from None
        self._size = sum(len(line) + 1 for line in lines)
        return table, now


def _event(line: bytes) -> Event:
    try:
        return _Line.model_validate({"line": json.loads(line)}).line
    except (ValueError, RecursionError):
        raise InputError("not an event that tearsim knows") from None


def _line(entry: Model) -> bytes:
    # The kind of event goes first, for people who read the file.
    data = entry.model_dump(exclude={"notes": True, "schema_url": True, "settings": {"notes"}}, warnings=False)
    first = {"event": data["event"]} if "event" in data else {}
    return json.dumps(first | data, separators=(",", ":"), allow_nan=False).encode() + b"\n"
