"""Who makes a request, which room it is for, and whether they are let in."""

from dataclasses import replace

from starlette.requests import Request

from tearsim.language import _
from tearsim.table.moves import Device
from tearsim.table.refusal import Refusal
from tearsim.web.addresses import client_address, is_loopback
from tearsim.web.guard import host_name
from tearsim.web.library import Library
from tearsim.web.limits import Client
from tearsim.web.rooms.directory import moved
from tearsim.web.rooms.room import Room, digest
from tearsim.web.site import Site, Visitor

_SHORTEST_TOKEN = 16


def client_of(request: Request) -> Client:
    """Its id is empty without a token."""
    token, peer = request.headers.get("x-tearsim-token", ""), request.client.host if request.client else ""
    address = client_address(peer, ",".join(request.headers.getlist("x-forwarded-for")))
    return Client(digest(token) if len(token) >= _SHORTEST_TOKEN else "", address)


async def find_room(site: Site, request: Request, client: Client) -> Room | None:
    """The room of the request's path, if it has one. An unknown code is counted and refused."""
    code = request.path_params.get("code")
    if site.directory is None or code is None:
        room = site.home
    elif code != code.upper() and site.directory.exists(code.upper()):
        site.allowances["codes"].check(client)
        raise moved(code.upper())  # so that a proxy routes all of a room's requests alike
    elif (room := await site.directory.find(code, client.id)) is None:
        raise wrong_code(site, client)
    if room:
        await room.wake()
    return room


def wrong_code(site: Site, client: Client) -> Refusal:
    site.allowances["codes"].take(client)
    return Refusal("no-room", _("No room has that code. It may have changed, or the room may have expired."))


def device_of(site: Site, request: Request, client: Client, room: Room) -> Device:
    """Whoever sits at the server's machine may host, but not take a game with friends away from its host."""
    table = room.session.current
    is_free = not site.lan or table is None or table.phase == "over"
    return room.party.device(client.id, may_host=is_free and not site.url and _is_local(site, request, client))


def _is_local(site: Site, request: Request, client: Client) -> bool:
    """A proxy's requests come from this machine too, but they name its public address somewhere."""
    named = [f"http://{request.headers.get('host', '')}", *request.headers.getlist("origin")]
    named += request.headers.getlist("referer")
    is_direct = is_loopback(client.address) and "x-forwarded-for" not in request.headers
    return site.reach != "serve" and is_direct and all(is_loopback(host_name(url)) for url in named)


async def admit(site: Site, request: Request) -> Visitor:
    """Count the request, and let its visitor in or refuse them."""
    client = client_of(request)
    room = await find_room(site, request, client)
    device = device_of(site, request, client, room) if room else Device(client.id, is_host=False, may_host=True)
    is_owner = site.reach != "serve" and device.may_host
    if not (client.id or is_owner):
        raise Refusal("no-token", "The request has no token.")
    counted = Client("host", "host", is_limited=False) if is_owner else client
    is_member = room is not None and client.id in room.party.members(room.session.current)
    # A player is not held up by a neighbour who uses up their address's allowance.
    site.allowances["requests"].take(replace(counted, address="") if is_member else counted)
    if room:
        check_invited(site, request, counted, room, device)
        room.hear(device)
    library = Library(site.folder if is_owner else site.folder / "visitors" / client.id, site.offer, site.shares)
    return Visitor(client.id, counted, library, room, device, is_owner and _is_local(site, request, client))


def check_invited(site: Site, request: Request, client: Client, room: Room, device: Device) -> None:
    code, party = request.path_params.get("code"), room.party
    if device.may_host or device.holder in party.members(room.session.current):
        if code not in (None, party.code):
            raise moved(party.code)
        return
    if code is None and (site.needs_code or not site.lan):
        raise Refusal("not-invited", _("This table is by invitation. Ask the host for the link."))
    if code is not None:
        site.allowances["codes"].check(client)
        if code.upper() != party.code:
            raise wrong_code(site, client)
    if device.holder not in party.notices:
        party.check_unlocked(device, room.session.current)
