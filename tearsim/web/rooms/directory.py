"""A site's rooms, by their codes. A room is in memory only while it is used, and in one server at a time.

Servers that share a folder agree through files. `codes/CODE` names a room's folder. A server that is asked for a room
which another has locked leaves a note in `wanted/`, and the other lets the room go. So any routing is correct, and
routing by room is fast.
"""

import asyncio
import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from tearsim.errors import InputError
from tearsim.files.text import write_whole
from tearsim.language import _
from tearsim.table.party import Party
from tearsim.table.refusal import Refusal
from tearsim.web.limits import DAY, SiteLimits, busy
from tearsim.web.rooms.files import RoomFiles
from tearsim.web.rooms.journal import disk_refusal
from tearsim.web.rooms.room import Room, digest

#: No vowels, so that no word is spelled, and nothing that can be misread.
_ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"
_CODE_LENGTH = 6
_HANDOVER_SECONDS, _HANDOVER_STEP = 3, 0.05


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _letter in range(_CODE_LENGTH))


def moved(code: str) -> Refusal:
    return Refusal("moved", _("This room has a new code."), to=code)


class RoomDirectory:
    def __init__(self, folder: Path, limits: SiteLimits, open_room: Callable[[RoomFiles, str], Room]) -> None:
        self._rooms, self._codes, self._wanted = (folder / name for name in ("rooms", "codes", "wanted"))
        for each in (self._rooms, self._codes, self._wanted):
            each.mkdir(exist_ok=True)
        self._limits, self._open_room = limits, open_room
        #: By the names of their folders, and by their codes.
        self.loaded: dict[str, Room] = {}
        self._by_code: dict[str, Room] = {}
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def create(self, host: str) -> tuple[str, str]:
        """A new room's code and host key. It is not loaded, since another server may be the one to get its requests."""
        if len(os.listdir(self._rooms)) >= self._limits.rooms:  # noqa: PTH208 - a Path for each of thousands is slow
            raise Refusal("too-many", _("This site is full. Try again another day."))
        name = secrets.token_hex(8)
        try:
            (self._rooms / name).mkdir()
            files, code = self._files(name), self._reserve_code(name)
            key = files.host_key()
        except (OSError, InputError):
            raise disk_refusal() from None
        files.write_party(Party(code=code, host=digest(key), hosts=[host] if host else []))
        return code, key

    def exists(self, code: str) -> bool:
        return code in self._by_code or self._folder_name(code) is not None

    async def find(self, code: str, visitor: str) -> Room | None:
        """A member who comes with the room's last code is told the new one. Nobody else is."""
        if room := self._by_code.get(code):
            return room
        if (name := self._folder_name(code)) is None:
            if visitor in (entry := self._entry(code)).get("members", ()):
                raise moved(entry["to"])
            return None
        async with self._loading.setdefault(name, asyncio.Lock()):
            room = self.loaded.get(name) or await self._load(name, code)
        return room if room.party.code == code else None

    async def _load(self, name: str, code: str) -> Room:
        files, deadline = self._files(name), time.monotonic() + _HANDOVER_SECONDS
        while not files.lock():
            if time.monotonic() > deadline:
                raise busy()
            (self._wanted / name).touch()
            await asyncio.sleep(_HANDOVER_STEP)
        try:
            (self._wanted / name).unlink(missing_ok=True)
            room = await asyncio.to_thread(self._open_room, files, code)
        except BaseException:
            files.unlock()
            raise
        self.loaded[name] = self._by_code[room.party.code] = room
        return room

    async def change_code(self, room: Room) -> None:
        old, name = room.party.code, room.files.journal.parent.name
        code = await asyncio.to_thread(self._reserve_code, name)
        await room.change_party(lambda party: party.changed(code=code))
        self._by_code.pop(old, None)
        self._by_code[code] = room
        entry = {"to": code, "members": sorted(room.party.members(room.session.current))}
        await asyncio.to_thread(write_whole, self._codes / old, json.dumps(entry))

    async def unload(self, *, everything: bool = False) -> None:
        """Let go of the rooms that are idle, or that another server wants."""
        wanted = set(os.listdir(self._wanted))  # noqa: PTH208
        for name, room in list(self.loaded.items()):
            if everything or name in wanted or room.is_idle:
                async with self._loading.setdefault(name, asyncio.Lock()):
                    del self.loaded[name]
                    self._by_code.pop(room.party.code, None)
                    await room.close()

    def delete_expired(self) -> None:
        for folder in self._rooms.iterdir():
            files = self._files(folder.name)
            with suppress(OSError):  # another server is deleting it too
                if self._is_old(files.last_used() or folder.stat().st_mtime) and files.lock():
                    files.unlock()
                    shutil.rmtree(folder)
        for path in [*self._codes.iterdir(), *self._wanted.iterdir()]:
            with suppress(OSError):
                if self._is_old(path.stat().st_mtime) and self._folder_name(path.name) is None:
                    path.unlink()

    def _is_old(self, used: float) -> bool:
        return time.time() - used > self._limits.room_days * DAY

    def _files(self, name: str) -> RoomFiles:
        return RoomFiles(self._rooms / name / "table")

    def _entry(self, code: str) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            if re.fullmatch(r"[0-9A-Z]{1,6}", code):
                return dict(json.loads((self._codes / code).read_bytes()))
        return {}

    def _folder_name(self, code: str) -> str | None:
        name = self._entry(code).get("room")
        return name if name and not self._is_old(self._files(name).last_used()) else None

    def _reserve_code(self, name: str) -> str:
        while True:
            with suppress(FileExistsError), (self._codes / (code := new_code())).open("x") as file:
                json.dump({"room": name}, file)
                file.flush()
                os.fsync(file.fileno())
                return code
