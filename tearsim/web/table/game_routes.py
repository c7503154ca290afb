"""Routes for a game: watching the table, making moves, and asking the solver about a round or the whole game."""

import asyncio
from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.models import Model
from tearsim.formats.fields import Pair
from tearsim.quest.sheet import Sheet
from tearsim.table.coaching import coach_view, game_par_view
from tearsim.table.events import Admit, AnyEvent, Ask, Stroke
from tearsim.table.moves import Device
from tearsim.table.player_view import keeping_view, paper_view, table_view
from tearsim.table.refusal import Refusal
from tearsim.table.state import Table
from tearsim.table.views import View, sheet_view
from tearsim.web.app import drawing, query_number, read_model, reply
from tearsim.web.table.history import layout_words
from tearsim.web.table.room import Room, digest, room_of


class _Move(Model):
    game: str
    round: int
    move: AnyEvent


class _Whose(Model):
    name: str
    round: int = 1


class _Keeping(Model):
    name: str
    point: Pair


class _Key(Model):
    key: str | None = None


def _view(room: Room, device: Device) -> View:
    session, seen = room.session, None
    if table := session.current:
        seen = table_view(table, device.holder, session.clock.now(), room.online)
        seen["layout"] = layout_words(table.header.layout_seed)
    return {
        "revision": session.revision,
        "host": device.is_host,
        "may_host": device.may_host,
        "setup": room.setup.model_dump(exclude={"notes"}),
        "table": seen,
    }


async def _table(request: Request) -> Response:
    """The table, as soon as it is no longer at the revision `after`. If `crowded`, the page waits to ask again."""
    room = room_of(request)
    waited = await room.wait_for_change(device := room.device(request), query_number(request, "after"))
    return drawing(_view(room, device) | ({} if waited else {"crowded": True}))


@lru_cache(maxsize=1)
def _sheet_view(sheet: Sheet) -> View:
    return sheet_view(sheet)


async def _sheet(request: Request) -> Response:
    room = room_of(request)
    room.device(request)
    sheet = room.session.table.sheet
    return await asyncio.to_thread(lambda: drawing(_sheet_view(sheet)))


async def _paper(request: Request) -> Response:
    room, name = room_of(request), request.query_params.get("name", "")
    return await _paper_of(room.device(request), room.session.table, name, query_number(request, "round"))


async def _paper_of(device: Device, table: Table, name: str, number: int) -> Response:
    return await asyncio.to_thread(lambda: drawing(paper_view(table, table.seat(name), number, device.holder)))


async def _move(request: Request) -> Response:
    """A stroke is answered with the paper after it, or as `late`. Any other move is answered with the table."""
    room = room_of(request)
    device, sent = room.device(request), await read_model(request, _Move)
    await room.session.move(sent.move, device, (sent.game, sent.round))
    if not isinstance(sent.move, Stroke):
        return drawing(_view(room, device))
    table = room.session.table
    if any(late.id == sent.move.id for late in table.seat(sent.move.name).turn.late):
        return reply({"late": True})
    return await _paper_of(device, table, sent.move.name, sent.round)


async def _host(request: Request) -> Response:
    """Give the host's key to a device that shows it, or that may host. Seats that it held as a guest stay with it."""
    room = room_of(request)
    key = (await read_model(request, _Key)).key
    is_right = key is not None and digest(key) == room.host
    if not is_right and (key is not None or not room.device(request).may_host):
        raise Refusal("not-host", "to host, open the link that tearsim's terminal shows")
    holder, table = digest(request.headers.get("x-tearsim-token", "")), room.session.current
    for seat in table.seats if table and holder != room.host else ():
        if seat.holder == holder and not seat.left:
            await room.session.commit(Admit(name=seat.name, yes=False))
            await room.session.commit(Ask(name=seat.name, holder=room.host))
            await room.session.commit(Admit(name=seat.name))
    return reply({"token": room.session.store.host_key})


async def _keeping(request: Request) -> Response:
    room = room_of(request)
    device, asked, table = room.device(request), await read_model(request, _Keeping), room.session.table
    device.must_hold(seat := table.seat(asked.name))
    return reply(await asyncio.to_thread(keeping_view, table, seat, (asked.point[0], asked.point[1])))


async def _coach(request: Request) -> Response:
    room = room_of(request)
    room.device(request)
    whose, table = await read_model(request, _Whose), room.session.table
    if not 1 <= whose.round <= table.scored:
        raise Refusal("not-now", "the coach speaks once the round is over")
    seat = table.seat(whose.name)
    played = table.game.player(seat.name).rounds[whose.round - 1].torn
    return drawing(room.searches.ask(played, lambda progress: coach_view(played, seat.hand, progress)))


async def _par(request: Request) -> Response:
    room = room_of(request)
    room.device(request)
    whose, table = await read_model(request, _Whose), room.session.table
    if table.phase != "over":
        raise Refusal("not-now", "the game is not over yet")
    game, hand = table.game, table.seat(whose.name).hand
    return drawing(room.searches.ask((table.header.id, hand), lambda progress: game_par_view(game, hand, progress)))


ROUTES = [
    Route("/api/table", _table),
    Route("/api/sheet", _sheet),
    Route("/api/paper", _paper),
    Route("/api/move", _move, methods=["POST"]),
    Route("/api/host", _host, methods=["POST"]),
    Route("/api/keeping", _keeping, methods=["POST"]),
    Route("/api/coach", _coach, methods=["POST"]),
    Route("/api/par/game", _par, methods=["POST"]),
]
