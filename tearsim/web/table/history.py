"""The records in the games folder: a summary of each, personal bests, and records brought from elsewhere.

Summing up a record means scoring it again, so summaries are kept in a cache file, and only those on view are made
before the list is shown.
"""

import hashlib
import json
import os
import re
import threading
import time
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from tearsim.errors import InputError, quote
from tearsim.files.json_text import dump_json
from tearsim.files.models import Defects
from tearsim.files.text import decode, write_whole
from tearsim.formats.builtin import DECK_NAME, SHEET_NAMES
from tearsim.formats.game_json import game_to_dict, read_game
from tearsim.formats.loading import deck_for, load_game, load_sheet
from tearsim.quest.game import Game
from tearsim.quest.icons import fold
from tearsim.quest.standings import Standings
from tearsim.table.codes import SEEDS, Code, game_code
from tearsim.table.moves import name_key
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.table.storage import GameStore, new_game_id

_PAGE = 10
_MOST_BESTS = 50
#: A cache with another number is not read. Raise it when a summary's keys change.
_CACHE_VERSION = 1
_DATED = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)-[0-9a-f]{1,20}")


class History:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._cache = store.path / "history.cache"
        self._lock = threading.RLock()
        self._summaries: dict[str, View] = {}
        self._files: list[str] = []
        #: Newest first.
        self._ids: list[str] = []
        #: The personal bests, and how many records they don't cover yet. None after a change.
        self._totals: View | None = None
        with suppress(OSError):
            for line in self._cache.read_bytes().splitlines():
                with suppress(ValueError, TypeError, KeyError):
                    if (summary := json.loads(line))["version"] == _CACHE_VERSION:
                        self._summaries[summary["id"]] = summary
        self._scan()
        self._add_up()

    def page(self, first: int) -> View:
        with self._lock:
            self._scan()
            games = [self._summary(game_id) for game_id in self._ids[first : first + _PAGE]]
            return {"games": games, "count": len(self._ids)} | self._add_up()

    def read_on(self, seconds: float) -> None:
        """Sum up older records for about this long."""
        deadline = time.monotonic() + seconds
        with self._lock:
            for game_id in self._ids:
                if game_id not in self._summaries:
                    self._summary(game_id)
                    if time.monotonic() > deadline:
                        return

    def path(self, game_id: str) -> Path:
        with self._lock:
            self._scan()
            if game_id not in self._ids:
                raise Refusal("no-file", f"the history has no game {quote(game_id)}")
        return self._store.record_path(game_id)

    def game(self, game_id: str) -> Game:
        path = self.path(game_id)
        return _load(path, tuple(_stamp(path)))

    def summary(self, game_id: str) -> View:
        with self._lock:
            self.path(game_id)
            return self._summary(game_id)

    def add(self, file_name: str, content: bytes) -> str:
        """Keep a record from elsewhere, once however often it is opened, and give its id."""
        game = _read_upload(file_name, content)
        digest, named = _digest(game), _DATED.search(file_name)
        with self._lock:
            self._scan()
            if named and named[0] in self._ids and _digest(self.game(named[0])) == digest:
                return named[0]
            if same := next((game_id for game_id in self._ids if game_id.endswith(digest)), None):
                return same
            game_id = f"{(named[0] if named else new_game_id()).rpartition('-')[0]}-{digest}"
            write_whole(self._store.record_path(game_id), dump_json(game_to_dict(game)))
            return game_id

    def _add_up(self) -> View:
        if self._totals is None:
            read = [self._summaries[game_id] for game_id in self._ids if game_id in self._summaries]
            self._totals = {"bests": _personal_bests(read), "unread": len(self._ids) - len(read)}
        return self._totals

    def _scan(self) -> None:
        files: list[str] = []
        with suppress(OSError):
            files = os.listdir(self._store.path)  # noqa: PTH208 - a Path for each of thousands is slow
        if files != self._files:
            ids = [name[5:-5] for name in files if name.startswith("game-") and name.endswith(".json")]
            self._files, self._ids, self._totals = files, sorted(ids, reverse=True), None

    def _summary(self, game_id: str) -> View:
        path = self._store.record_path(game_id)
        summary, stamp = self._summaries.get(game_id), _stamp(path)
        if summary and summary["stamp"] == stamp:
            return summary
        dated = _DATED.fullmatch(game_id)
        began = "{}T{}:{}".format(*dated.groups()) if dated else None
        summary = {"version": _CACHE_VERSION, "id": game_id, "stamp": stamp, "date": began}
        try:
            summary |= _summarise(_load(path, tuple(stamp)))
        except InputError as error:
            summary |= {"error": str(error).replace(str(path), path.name), "finished": False}
        self._summaries[game_id], self._totals = summary, None
        with suppress(OSError), self._cache.open("a", encoding="utf-8") as cache:
            cache.write(json.dumps(summary) + "\n")
        return summary


def _digest(game: Game) -> str:
    return hashlib.sha256(json.dumps(game_to_dict(game), sort_keys=True).encode()).hexdigest()[:12]


def _stamp(path: Path) -> list[int]:
    with suppress(OSError):
        found = path.stat()
        return [found.st_size, found.st_mtime_ns]
    return []


@lru_cache(maxsize=2)
def _load(path: Path, _stamp: tuple[int, ...]) -> Game:
    return load_game(path)


def _read_upload(name: str, content: bytes) -> Game:
    """Like `load_game`, but it opens no file that the record names."""

    def embedded(reference: Any, names: tuple[str, ...]) -> Any:
        if isinstance(reference, str) and fold(reference) not in names:
            cause = f"{quote(reference)} is another file; copy both into the games folder, the record as game-NAME.json"
            raise InputError(cause)
        return reference

    defects = Defects(name)
    return read_game(
        defects.parse(decode(content, name)),
        defects,
        open_sheet=lambda given: load_sheet(embedded(given, SHEET_NAMES)),
        open_deck=lambda sheet, given: deck_for(sheet, embedded(given, (DECK_NAME,))),
    )


def layout_seed_of(record: Game) -> int | None:
    return Code.read(record.code).layout_seed if record.code else None


def layout_words(seed: int | None) -> str:
    if seed is None:
        return ""
    if seed < SEEDS // 2:
        return "fresh layout"
    day = date.fromordinal(seed)
    return f"daily sheet of {day.day} {day:%b %Y}"


def _summarise(game: Game) -> View:
    standings, seed = Standings.of(game), layout_seed_of(game)
    players = [
        {
            "name": player.name,
            "rival": game.player(player.name).bot,
            "total": player.total,
            "rounds": [played.score for played in player.rounds],
            "piece": max((piece.points for played in player.rounds for piece in played.result.pieces), default=0),
        }
        for player in standings.players
    ]
    return {
        "title": game.sheet.name,
        "layout": layout_words(seed),
        "boss": game.boss.name,
        "code": game_code(game, seed),
        "finished": game.finished,
        "winners": list(standings.winners),
        "players": players,
    }


def _personal_bests(summaries: list[View]) -> list[View]:
    """For each person, those who played last first. `game` is the id of the first game with their best total."""
    bests: dict[str, View] = {}
    for summary in summaries:
        for player in summary["players"] if summary["finished"] else ():
            if player["rival"]:
                continue
            none_yet = {"name": player["name"], "games": 0, "wins": 0, "total": 0, "round": 0, "piece": 0}
            best = bests.setdefault(name_key(player["name"]), none_yet)
            best["games"] += 1
            best["wins"] += player["name"] in summary["winners"] and len(summary["players"]) > 1
            best["round"], best["piece"] = max(best["round"], *player["rounds"]), max(best["piece"], player["piece"])
            if player["total"] >= best["total"]:
                best["total"], best["game"] = player["total"], summary["id"]
    return list(bests.values())[:_MOST_BESTS]
