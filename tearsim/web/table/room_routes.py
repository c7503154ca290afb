"""Routes for the room: watching it, becoming its host, and letting people in or keeping them out."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.errors import InputError
from tearsim.files.models import Model
from tearsim.language import _
from tearsim.table.events import Setup
from tearsim.table.moves import Device
from tearsim.table.player_view import table_view
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.admission import check_invited, client_of, device_of, find_room
from tearsim.web.app import drawing, query_number, read_model, reply
from tearsim.web.rooms.room import Room
from tearsim.web.rooms.session import no_game
from tearsim.web.server import listen, serving_also
from tearsim.web.site import Site, Visitor, qr_code, site_of, visitor_of


class _Key(Model):
    key: str | None = None


class _RoomChange(Model):
    locked: bool | None = None
    new_code: bool = False


def room_of(request: Request) -> Room:
    if room := visitor_of(request).room:
        return room
    raise no_game()


def room_view(request: Request) -> View:
    """All that the visitor may see now, which may be less than when their request came."""
    site, visitor = site_of(request), visitor_of(request)
    view: View = {
        "revision": 0,
        "host": False,
        "may_host": True,
        "notice": None,
        "asking": False,
        "room": None,
        "table": None,
    }
    view["setup"] = _own_setup(site, visitor).model_dump(exclude={"notes"})
    if (room := visitor.room) is None:
        return view
    device, party, session = room.party.device(visitor.id, may_host=visitor.device.may_host), room.party, room.session
    table = room.table_for(device)
    is_let_in = not (party.locked or device.is_removed) or device.holder in party.members(session.current)
    urls = [f"{root}r/{party.code}/" for root in site.roots(request)] if is_let_in else []
    return view | {
        "revision": session.revision,
        "host": device.is_host,
        "may_host": device.may_host,
        "notice": party.notices.get(device.holder),
        "asking": any(ask.holder == device.holder for ask in (session.current.waiting if session.current else ())),
        "room": {
            "code": party.code if is_let_in else None,
            "locked": party.locked,
            "invites": [{"url": url, "qr": qr_code(url)} for url in urls],
            "can_invite": device.may_host and not site.is_open,
            "screen": visitor.id in party.screens,
        },
        "table": table and table_view(table, device.holder, session.clock.now(), room.online),
    }


def _own_setup(site: Site, visitor: Visitor) -> Setup:
    """What the host last chose, unless its files are gone."""
    last = visitor.room.party.setup if visitor.room and visitor.device.may_host else None
    if last is None:
        return site.offer.setup
    return last if visitor.library.has(last.sheet, last.deck) else site.offer.in_place_of(last)


async def _table(request: Request) -> Response:
    """The view, as soon as it is no longer at the revision `after`. If `crowded`, the page waits to ask again."""
    visitor, waited = visitor_of(request), True
    if room := visitor.room:
        if query_number(request, "unsent") == 0:
            await room.settle(visitor.device)
        waited = await room.wait_for_change(visitor.id, query_number(request, "after"))
        check_invited(site_of(request), request, visitor.client, room, _device_now(visitor, room))
    return drawing(room_view(request) | ({} if waited else {"crowded": True}))


def _device_now(visitor: Visitor, room: Room) -> Device:
    return room.party.device(visitor.id, may_host=visitor.device.may_host)


async def become_host(request: Request) -> Response:
    """For a visitor who shows the host's key, or who may host."""
    site = site_of(request)
    client, key = client_of(request), (await read_model(request, _Key)).key
    site.allowances["requests"].take(client)
    if (room := await find_room(site, request, client)) is None:
        raise no_game()
    if not client.id or not (device_of(site, request, client, room).may_host if key is None else room.is_key(key)):
        site.allowances["codes"].take(client)
        raise Refusal("not-host", _("To host, open the host’s link."))
    await room.make_host(client.id)
    return reply({})


async def _change(request: Request) -> Response:
    visitor_of(request).device.must_host()
    site, room, asked = site_of(request), room_of(request), await read_model(request, _RoomChange)
    if asked.locked is not None:
        await room.change_party(lambda party: party.changed(locked=asked.locked))
    if asked.new_code:
        site.allowances["rooms"].take(visitor_of(request).client)
        await site.change_code(room)
    return drawing(room_view(request))


async def _screen(request: Request) -> Response:
    room, visitor = room_of(request), visitor_of(request)
    room.party.check_unlocked(visitor.device, room.session.current)
    await room.change_party(lambda party: party.with_screen(visitor.id))
    return drawing(room_view(request))


async def _invite(request: Request) -> Response:
    """Listen on the LAN too, at the same port."""
    site, room = site_of(request), room_of(request)
    visitor_of(request).device.must_host()
    addresses = [] if site.is_open else await asyncio.to_thread(site.find_lan_addresses)
    if not site.is_open:
        port = request.scope["server"][1]
        try:
            listener = listen(port, address=addresses[0])
        except (IndexError, InputError):
            raise Refusal("no-lan", _("This computer can’t be reached on a network. Is it connected?")) from None
        site.lan = [f"http://{addresses[0]}:{port}/"]
        await site.stack.enter_async_context(serving_also(request.app, listener))
        room.session.announce()
    return drawing(room_view(request))


ROUTES = [
    Route("/api/table", _table),
    Route("/api/room", _change, methods=["POST"]),
    Route("/api/screen", _screen, methods=["POST"]),
    Route("/api/invite", _invite, methods=["POST"]),
]
