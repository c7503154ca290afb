"""The table's web application. Its routes are private to its page."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette

from tearsim.web.app import make_app
from tearsim.web.table import game_routes, par_routes, practice_routes, setup_routes
from tearsim.web.table.room import Room


def table_app(room: Room) -> Starlette:
    @asynccontextmanager
    async def keeping_time(_: Starlette) -> AsyncIterator[None]:
        task = asyncio.create_task(room.keeper.keep_time())
        yield
        task.cancel()

    routes = [*setup_routes.ROUTES, *game_routes.ROUTES, *practice_routes.ROUTES, *par_routes.ROUTES]
    app = make_app("table/index.html", routes, lan=room.lan, lifespan=keeping_time)
    app.state.room = room
    return app
