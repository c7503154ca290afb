"""The records in a visitor's folder: a summary of each, personal bests, and records brought from elsewhere.

Summing up a record means scoring it again, so this runs in workers, summaries are kept in a cache file, and only those
on view are made before the list is shown.
"""

import hashlib
import json
import os
import re
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from tearsim.errors import InputError, quote
from tearsim.files.json_text import dump_json
from tearsim.files.models import Defects
from tearsim.files.text import decode, read_text, write_whole
from tearsim.formats.builtin import DECK_NAME, SHEET_NAMES
from tearsim.formats.game_json import RECORD_MB, game_to_dict, read_game
from tearsim.formats.loading import deck_for, load_game, load_sheet
from tearsim.formats.saving import save_game
from tearsim.language import _
from tearsim.quest.game import Game
from tearsim.quest.icons import fold
from tearsim.quest.names import title
from tearsim.quest.standings import Standings
from tearsim.table.codes import GameCode, game_code, layout_words
from tearsim.table.moves import name_key
from tearsim.table.refusal import Refusal
from tearsim.table.views import View, player_title

_CACHE = "history.cache"
_PAGE = 10
_MOST_BESTS = 50
#: A cache with another number is not read. Raise it when a summary's keys change.
_CACHE_VERSION = 2
_DATED = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)-[0-9a-f]{1,20}")


def new_game_id() -> str:
    """Later ids sort after earlier ones."""
    now = time.time()
    return f"{time.strftime('%Y-%m-%d-%H%M', time.localtime(now))}-{int(now % 60 * 1000):04x}{secrets.token_hex(3)}"


def record_name(game_id: str) -> str:
    return f"game-{game_id}.json"


def keep_record(game: Game, game_id: str, folders: Sequence[Path]) -> None:
    """Put the record in each folder's history. Where the disk allows links, they share one copy."""
    first, *others = (folder / record_name(game_id) for folder in folders)
    try:
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        save_game(game, first)
        for path in others:
            path.unlink(missing_ok=True)
            try:
                path.hardlink_to(first)
            except OSError:
                write_whole(path, first.read_bytes())
    except OSError as error:
        raise InputError(f"can't be written: {error.strerror}", source=str(first)) from None


def open_history(folder: Path) -> "History":
    """A worker uses one again for as long as the folder lists the same files and its cache is unchanged."""
    names: list[str] = []
    with suppress(OSError):
        names = os.listdir(folder)  # noqa: PTH208 - a Path for each of thousands is slow
    return _history_as_of(folder, tuple(names), tuple(_stamp(folder / _CACHE)))


@lru_cache(maxsize=4)
def _history_as_of(folder: Path, names: tuple[str, ...], _cache_stamp: tuple[int, ...]) -> "History":
    return History(folder, names)


class History:
    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        self._folder, self._cache = folder, folder / _CACHE
        #: The personal bests, and how many records they don't cover yet. None after a change.
        self._totals: View | None = None
        #: Newest first.
        self._ids = sorted((n[5:-5] for n in names if n.startswith("game-") and n.endswith(".json")), reverse=True)

    @cached_property
    def _summaries(self) -> dict[str, View]:
        summaries = {}
        with suppress(OSError):
            for line in self._cache.read_bytes().splitlines():
                with suppress(ValueError, TypeError, KeyError):
                    if (summary := json.loads(line))["version"] == _CACHE_VERSION:
                        summaries[summary["id"]] = summary
        return summaries

    def page(self, first: int, *, reading_seconds: float = 0) -> View:
        """It first sums up older records for about `reading_seconds`. `unread` counts those that the bests lack."""
        deadline = time.monotonic() + reading_seconds
        for game_id in self._ids if reading_seconds else ():
            if game_id not in self._summaries:
                self._summary(game_id)
                if time.monotonic() > deadline:
                    break
        games = [_worded(self._summary(game_id)) for game_id in self._ids[first : first + _PAGE]]
        if self._totals is None:
            read = [self._summaries[game_id] for game_id in self._ids if game_id in self._summaries]
            self._totals = {"bests": _personal_bests(_without_copies(read)), "unread": len(self._ids) - len(read)}
        return {"games": games, "count": len(self._ids)} | self._totals

    def game(self, game_id: str) -> Game:
        path = self._path(game_id)
        return _load(path, tuple(_stamp(path)))

    def summary(self, game_id: str) -> View:
        self._path(game_id)
        return _worded(self._summary(game_id))

    def add(self, file_name: str, content: bytes) -> str:
        """Keep a record from elsewhere, once whatever it is called, and give its id."""
        data = game_to_dict(_read_upload(file_name, content))
        digest, named = _digest(data), _DATED.search(file_name)
        if same := next((game_id for game_id in self._ids if self._digest_of(game_id) == digest), None):
            return same
        game_id = f"{(named[0] if named else new_game_id()).rpartition('-')[0]}-{digest}"
        self._folder.mkdir(parents=True, exist_ok=True)
        write_whole(self._folder / record_name(game_id), dump_json(data))
        return game_id

    def remove(self, game_id: str) -> None:
        """The cache holds names, so the game leaves that too."""
        self._path(game_id).unlink(missing_ok=True)
        if self._summaries.pop(game_id, None):
            write_whole(self._cache, "".join(json.dumps(summary) + "\n" for summary in self._summaries.values()))

    def _path(self, game_id: str) -> Path:
        if game_id not in self._ids:
            raise Refusal("no-file", _("Your history has no such game."))
        return self._folder / record_name(game_id)

    def _digest_of(self, game_id: str) -> str | None:
        """Without scoring the record."""
        if game_id in self._summaries:
            return self._summaries[game_id].get("digest")
        with suppress(InputError, ValueError, LookupError, TypeError):
            return _digest(json.loads(read_text(self._folder / record_name(game_id), limit_mb=RECORD_MB)))
        return None

    def _summary(self, game_id: str) -> View:
        path = self._folder / record_name(game_id)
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


def _digest(record: dict[str, Any]) -> str:
    """Of what was dealt and torn, which no release and no note changes."""
    players = [[player["name"], [each["tears"] for each in player["rounds"]]] for player in record["players"]]
    played = [record["boss"], record["monsters"], record["bonuses"], players]
    return hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()[:12]


def _without_copies(summaries: list[View]) -> list[View]:
    """A record that was copied into the folder under a name of its owner's counts only if it is not there already."""
    seen, kept = {summary.get("digest") for summary in summaries if summary["date"]}, []
    for summary in summaries:
        if summary["date"] or summary.get("digest") not in seen:
            seen.add(summary.get("digest"))
            kept.append(summary)
    return kept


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
    return GameCode.read(record.code).layout_seed if record.code else None


def _summarise(game: Game) -> View:
    """It is cached, so it holds no translated words."""
    standings, seed = Standings.of(game), layout_seed_of(game)
    players = [
        {
            "name": player.name,
            "rival": game.player(player.name).bot,
            "total": player.total,
            "rounds": [played.score for played in player.rounds],
            "goals": [played.goal_points for played in player.rounds],
            "piece": max((piece.points for played in player.rounds for piece in played.result.pieces), default=0),
        }
        for player in standings.players
    ]
    return {
        "digest": _digest(game_to_dict(game)),
        "title": game.sheet.name,
        "layout": seed,
        "boss": game.boss.name,
        "code": game_code(game, seed),
        "finished": game.finished,
        "winners": list(standings.winners),
        "players": players,
    }


def _worded(summary: View) -> View:
    if "error" in summary:
        return summary
    players = [player | {"title": player_title(player["name"], player["rival"])} for player in summary["players"]]
    words = {
        "title": title(summary["title"]),
        "boss": title(summary["boss"]),
        "layout": layout_words(summary["layout"]),
    }
    return summary | words | {"players": players}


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
