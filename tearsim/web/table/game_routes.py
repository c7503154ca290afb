"""Routes for a game: watching the table, making moves, and taking the record home."""

import asyncio
from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.json_text import dump_json
from tearsim.files.models import Model
from tearsim.formats.game_json import game_to_dict
from tearsim.quest.sheet import Sheet
from tearsim.table.events import AnyEvent, Deal, Event, Join, Leave, SeatEvent, Stroke
from tearsim.table.player_view import paper_view, table_view
from tearsim.table.refusal import Refusal
from tearsim.table.state import Table
from tearsim.table.views import View, sheet_view
from tearsim.web.app import download, read_model, reply
from tearsim.web.table.access import Device
from tearsim.web.table.folder import record_name
from tearsim.web.table.room import Room, drawing, room_of
from tearsim.web.table.setup_routes import shuffled

#: How long a page's question "what has changed?" is held open.
_WAIT_SECONDS = 8


class _Move(Model):
    game: str
    round: int
    move: AnyEvent


def _number(request: Request, name: str) -> int:
    given = request.query_params.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 20 else -1


def _arrive(request: Request) -> tuple[Room, Device]:
    room = room_of(request)
    device, table = room.device(request), room.keeper.current
    if device.is_host or (table and any(seat.holder == device.holder for seat in table.seats)):
        room.keeper.clock.go()
    return room, device


def _seen(room: Room, device: Device) -> Response:
    keeper = room.keeper
    table = keeper.current and table_view(keeper.current, device.holder, keeper.clock.now())
    return reply({"revision": keeper.revision, "host": device.is_host, "may_host": device.may_host, "table": table})


async def _table(request: Request) -> Response:
    """The table, as soon as it is no longer at the revision `after`."""
    room, _ = _arrive(request)
    await room.keeper.wait(_number(request, "after"), _WAIT_SECONDS)
    return _seen(room, room.device(request))


@lru_cache(maxsize=1)
def _sheet_view(sheet: Sheet) -> View:
    return sheet_view(sheet)


async def _sheet(request: Request) -> Response:
    sheet = _arrive(request)[0].keeper.table.sheet
    return await asyncio.to_thread(lambda: drawing(_sheet_view(sheet)))


async def _paper(request: Request) -> Response:
    room, device = _arrive(request)
    return await _paper_of(room.keeper.table, request.query_params.get("name", ""), _number(request, "round"), device)


async def _paper_of(table: Table, name: str, number: int, device: Device) -> Response:
    return await asyncio.to_thread(lambda: drawing(paper_view(table, table.seat(name), number, device.holder)))


async def _move(request: Request) -> Response:
    """A stroke is answered with the paper after it, and any other move with the table."""
    room, device = _arrive(request)
    sent = await read_model(request, _Move)
    keeper, moment = room.keeper, (sent.game, sent.round)
    table = keeper.table_at(moment)
    event = await _allowed(sent.move, table, device)
    event = event.model_copy(update={"at": keeper.clock.now()})
    if isinstance(event, Stroke):
        await keeper.tear(event, moment)
        return await _paper_of(keeper.table, event.name, sent.round, device)
    await keeper.commit(event, moment)
    return _seen(room, device)


async def _allowed(move: Event, table: Table, device: Device) -> Event:
    """The move with all that is the server's to say filled in, if this device may make it."""
    if isinstance(move, Join):
        if not table.opening.friends:
            device.must_host()
        return Join(name=move.name, holder=device.holder)
    if isinstance(move, SeatEvent):
        if not (isinstance(move, Leave) and device.is_host):
            device.must_hold(table.seat(move.name))
        return move
    device.must_host()
    if isinstance(move, Deal):
        names = [seat.name for seat in table.seats]
        return await asyncio.to_thread(shuffled, table.opening, table.sheet, table.deck, names)
    return move


def finished_table(room: Room) -> Table:
    if room.keeper.table.phase != "over":
        raise Refusal("not-now", "the game is not over yet")
    return room.keeper.table


async def _record(request: Request) -> Response:
    table = finished_table(_arrive(request)[0])
    return download(await asyncio.to_thread(lambda: dump_json(game_to_dict(table.game))), record_name(table.opening.id))


ROUTES = [
    Route("/api/table", _table),
    Route("/api/sheet", _sheet),
    Route("/api/paper", _paper),
    Route("/api/move", _move, methods=["POST"]),
    Route("/api/record", _record),
]
