"""The table's web application, and a table of its own for the editor's drafts. The routes are private to the page."""

import asyncio
import tempfile
import threading
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import replace
from pathlib import Path

from starlette.applications import Starlette

from tearsim.quest.cards import Deck
from tearsim.quest.sheet import Sheet
from tearsim.table.events import Setup
from tearsim.web.app import make_app
from tearsim.web.server import BackgroundServer
from tearsim.web.table import game_routes, history_routes, practice_routes, setup_routes
from tearsim.web.table.room import Room
from tearsim.web.table.session import TableSession
from tearsim.web.table.storage import GameStore

_DRAFT = "draft"


def table_app(room: Room) -> Starlette:
    @asynccontextmanager
    async def background(_: Starlette) -> AsyncIterator[None]:
        jobs = (room.session.keep_time(), room.session.play_rivals(), room.watch_presence())
        tasks = [asyncio.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    routes = [*setup_routes.ROUTES, *game_routes.ROUTES, *practice_routes.ROUTES, *history_routes.ROUTES]
    app = make_app("table/index.html", routes, lan=room.lan, url=room.url, lifespan=background)
    app.state.room = room
    return app


class DraftTable:
    """A table on a free loopback port, started by the first `open`. Its games are kept in a temporary folder."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._lock = threading.Lock()
        self._running: tuple[Room, BackgroundServer] | None = None

    def open(self, sheet: Sheet, deck: Deck) -> str:
        """Set a game up on this sheet, in place of any other, and give the host's link to its lobby."""
        sheet = replace(sheet, deck=deck)
        with self._lock:
            room, server = self._running = self._running or self._start(sheet)
            room.sheets.given[_DRAFT] = sheet
            players = None if room.session.current else ["Designer"]
            asked = setup_routes.NewGame(setup=Setup(sheet=_DRAFT), players=players, lobby=True)
            server.run(setup_routes.open_game(room, asked))
            return f"{server.url}#host={room.session.store.host_key}"

    def close(self) -> None:
        with self._lock:
            self._running = None
            self._stack.close()

    def _start(self, sheet: Sheet) -> tuple[Room, BackgroundServer]:
        folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="tearsim-", ignore_cleanup_errors=True))
        store = self._stack.enter_context(closing(GameStore(Path(folder))))
        room = Room(TableSession(store), sheets={_DRAFT: sheet})
        return room, self._stack.enter_context(closing(BackgroundServer(table_app(room), on_stop=room.stop)))
