"""The games folder: each table's key and journal, the records of finished games, and uploaded sheets and decks."""

import itertools
import json
import os
import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import BaseFileLock, FileLock, Timeout

from tearsim.errors import InputError, TearsimError, blame, quote
from tearsim.files.models import Model, read_document
from tearsim.files.text import read_bytes, write_whole
from tearsim.formats.game_json import RECORD_MB
from tearsim.table.events import AnyEvent, Event, JournalHeader
from tearsim.table.refusal import Refusal
from tearsim.table.rules import apply_event
from tearsim.table.state import Table

T = TypeVar("T")

_KEY_LENGTH = 32
_MOST_UPLOADS_LISTED = 20
#: Keys that version 2 added to events of version 1. They are written only when set.
_NEW_KEYS = ("bot", "late")


class GameStore:
    """Each running server locks one numbered table in the folder. It prefers one whose game is still going on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.number, self._lock, others = self._claim()
            #: The host's token. It outlives the server, so that the host's page does too.
            self.host_key = self._read_key()
        except OSError as error:
            cause = f"games can't be kept here: {error.strerror}; choose another folder with --games"
            raise InputError(cause, source=str(path)) from None
        self.journal = self._journal(self.number)
        #: Journals of other tables that no server has open, and whose games are not over.
        self.other_games = list(map(self._journal, others))

    def close(self) -> None:
        self._lock.release()

    def record_path(self, game_id: str) -> Path:
        return self.path / f"game-{game_id}.json"

    def aside_path(self, word: str) -> Path:
        return self.path / f"{word}-{new_game_id()}.jsonl"

    def _journal(self, number: int) -> Path:
        return self.path / f"table-{number}.jsonl"

    def _claim(self) -> tuple[int, BaseFileLock, list[int]]:
        used = (re.fullmatch(r"table-([1-9]\d{0,3})\.jsonl", path.name) for path in self.path.glob("table-*"))
        free = dict(self._lock_each(sorted({1, *(int(found[1]) for found in used if found)})))
        free = free or dict([next(self._lock_each(itertools.count(2)))])
        going_on = [number for number in free if len(free) > 1 and _is_going_on(self._journal(number))]
        chosen = min(going_on or free)
        for number, lock in free.items():
            if number != chosen:
                lock.release()
        return chosen, free[chosen], going_on[1:]

    def _lock_each(self, numbers: Iterable[int]) -> Iterator[tuple[int, BaseFileLock]]:
        for number in numbers:
            lock = FileLock(self.path / f"table-{number}.lock", thread_local=False)
            with suppress(Timeout):
                lock.acquire(blocking=False)
                yield number, lock

    def _read_key(self) -> str:
        path = self.path / f"table-{self.number}.key"
        path.touch(mode=0o600)
        key = path.read_bytes()[:_KEY_LENGTH].decode("ascii", "ignore")
        if len(key) != _KEY_LENGTH or not key.isalnum():
            write_whole(path, key := secrets.token_hex(_KEY_LENGTH // 2))
        return key


def _is_going_on(journal: Path) -> bool:
    with suppress(InputError):
        return Journal(journal).read()[0].phase != "over"
    return False


def new_game_id() -> str:
    """Later ids sort after earlier ones, as the history needs."""
    now = time.time()
    return f"{time.strftime('%Y-%m-%d-%H%M', time.localtime(now))}-{int(now % 60 * 1000):04x}{secrets.token_hex(2)}"


class _Line(Model):
    line: AnyEvent


class Journal:
    """A table on disk: one JSON line for its header, and one for each event, synced before anybody hears of it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        #: The bytes that hold whole lines. What a crash or a full disk left beyond them is written over.
        self._size = 0
        self._ends_line = True
        self._version = JournalHeader.VERSION

    def begin(self, header: JournalHeader, events: Iterable[Event], *, keep_as: Path | None = None) -> None:
        """Start a new game's journal, after copying the old one to `keep_as`. A failure changes nothing."""
        content = b"".join(_line(_as_dict(entry)) for entry in (header, *events))
        try:
            if keep_as:
                write_whole(keep_as, self._whole_lines())
            write_whole(self.path, content)
        except InputError as error:
            if keep_as:
                keep_as.unlink(missing_ok=True)
            raise Refusal("disk", f"the new game can't be saved. {error}") from None
        self._size, self._ends_line, self._version = len(content), True, header.version
        with suppress(OSError):  # Windows can't sync a folder, and needn't
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def append(self, event: Event) -> None:
        data = _as_dict(event)
        line = (b"" if self._ends_line else b"\n") + _line(data)
        try:
            if self._version == 1 and (event.SINCE > 1 or any(key in data for key in _NEW_KEYS)):
                self._upgrade()
            with self.path.open("r+b") as file:
                file.truncate(self._size)
                file.seek(self._size)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except (OSError, InputError) as error:
            raise Refusal("disk", f"the game can't be saved: {getattr(error, 'strerror', error)}") from None
        self._size, self._ends_line = self._size + len(line), True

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
        self._size, self._ends_line = sum(len(line) + 1 for line in lines) - 1, not lines[-1]
        self._version = header.version
        return table, now

    def _whole_lines(self) -> bytes:
        return read_bytes(self.path, limit_mb=2 * RECORD_MB)[: self._size]

    def _upgrade(self) -> None:
        """Mark a first-release journal as version 2, before it gets an event that only version 2 has."""
        first, _, rest = self._whole_lines().lstrip().partition(b"\n")
        write_whole(self.path, content := _line(json.loads(first) | JournalHeader.header()) + rest)
        self._size, self._version = len(content), 2


def _is_json(line: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(line), dict)
    return False


def _event(line: bytes) -> Event:
    try:
        return _Line.model_validate({"line": json.loads(line)}).line
    except (ValueError, RecursionError):
        raise InputError("not an event that tearsim knows") from None


def _as_dict(entry: Model) -> dict[str, Any]:
    nested = {key: {"notes"} for key in ("settings", "setup", "deal", "played")}
    unwritten: dict[str, Any] = {"notes": True, "schema_url": True, "tally": {"__all__": {"notes"}}, **nested}
    data = entry.model_dump(exclude=unwritten, warnings=False)
    # The kind of event goes first, for people who read the file.
    first = {"event": data["event"]} if "event" in data else {}
    return first | {key: value for key, value in data.items() if value or key not in _NEW_KEYS}


def _line(data: Mapping[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode() + b"\n"


class UploadStore(Generic[T]):
    """The sheets or decks to choose from, by label. `given` come first; uploads are ordinary files in `folder`."""

    def __init__(
        self, given: Mapping[str, T], folder: Path, load: Callable[[Path], T], save: Callable[[T, Path], None]
    ) -> None:
        self.given, self._folder, self._load, self._save = dict(given), folder, load, save
        oldest_first = sorted(filter(Path.is_file, folder.glob("*.json")), key=lambda path: path.stat().st_mtime)
        self._files = {path.name: path for path in oldest_first}
        self._loaded: dict[str, T] = {}

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys([*self.given, *list(self._files)[-_MOST_UPLOADS_LISTED:]]))

    def get(self, label: str) -> T:
        if label in self.given:
            return self.given[label]
        if label not in self._files:
            raise Refusal("no-file", f"{quote(label)} is not at this table; upload it again")
        if label not in self._loaded:
            self._loaded[label] = self._load(self._files[label])
        return self._loaded[label]

    def add(self, file_name: str, thing: T) -> str:
        """An upload replaces another of its name."""
        stem = re.sub(r"[^\w -]+", "-", file_name.rpartition(".")[0] or file_name)[:50].strip("- ") or "upload"
        label = f"{stem}.json"
        while label in self.given:
            label = f"new-{label}"
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"the folder can't be made: {error.strerror}", source=str(self._folder)) from None
        self._save(thing, self._folder / label)
        self._files.pop(label, None)
        self._files[label], self._loaded[label] = self._folder / label, thing
        return label
