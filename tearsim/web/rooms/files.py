"""Where a room is kept: a journal, the host's key, the party, and a lock that lets one server at a time write them."""

import itertools
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tearsim.errors import InputError
from tearsim.files.text import write_whole
from tearsim.table.party import Party
from tearsim.web.rooms.journal import Journal, disk_refusal

_KEY_LENGTH = 32


class RoomFiles:
    def __init__(self, stem: Path) -> None:
        self.journal, self._party, self._key = (stem.with_suffix(suffix) for suffix in (".jsonl", ".party", ".key"))
        self._lock = FileLock(stem.with_suffix(".lock"), thread_local=False)

    def lock(self) -> bool:
        """False if another server has the room. The system frees the lock of one that is killed."""
        with suppress(Timeout):
            return bool(self._lock.acquire(blocking=False))
        return False

    def unlock(self) -> None:
        self._lock.release(force=True)

    def host_key(self) -> str:
        """It outlives the server, so that the host's link does too."""
        if not self._key.exists():
            self._key.touch(mode=0o600)
        key = self._key.read_bytes()[:_KEY_LENGTH].decode("ascii", "ignore")
        if len(key) != _KEY_LENGTH or not key.isalnum():
            write_whole(self._key, key := secrets.token_hex(_KEY_LENGTH // 2))
        return key

    def read_party(self) -> Party | None:
        with suppress(OSError, ValueError):
            return Party.model_validate_json(self._party.read_bytes())
        return None

    def write_party(self, party: Party) -> None:
        try:
            write_whole(self._party, party.model_dump_json(exclude={"notes": True, "setup": {"notes"}}))
        except InputError:
            raise disk_refusal() from None

    def last_used(self) -> float:
        times = [0.0]
        for path in (self.journal, self._party, self._key):
            with suppress(OSError):
                times.append(path.stat().st_mtime)
        return max(times)


class HomeTable:
    """The numbered table that `play` or `design` locks in its folder. It prefers one whose game is still going on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        used = (re.fullmatch(r"table-([1-9]\d{0,3})\.jsonl", path.name) for path in folder.glob("table-*"))
        free = dict(self._lock_each(sorted({1, *(int(found[1]) for found in used if found)})))
        free = free or dict([next(self._lock_each(itertools.count(2)))])
        going_on = [number for number in free if len(free) > 1 and _is_going_on(free[number].journal)]
        self.number = min(going_on or free)
        self.files = free.pop(self.number)
        #: Journals of other tables that no server has open, and whose games are not over.
        self.other_games = [free[number].journal for number in going_on[1:]]
        for files in free.values():
            files.unlock()

    def _lock_each(self, numbers: Iterable[int]) -> Iterator[tuple[int, RoomFiles]]:
        for number in numbers:
            if (files := RoomFiles(self._folder / f"table-{number}")).lock():
                yield number, files


def _is_going_on(journal: Path) -> bool:
    with suppress(InputError):
        return Journal(journal).read()[0].phase != "over"
    return False
