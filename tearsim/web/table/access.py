"""Who is asking. Each device sends a secret token; the host's is the key in the link that the terminal shows."""

import hashlib
from dataclasses import dataclass

from starlette.requests import Request

from tearsim.table.refusal import Refusal
from tearsim.table.state import Seat
from tearsim.web.app import is_loopback
from tearsim.web.table.keeper import Keeper

TOKEN_HEADER = "x-tearsim-token"
_SHORTEST_TOKEN = 16


def digest(token: str) -> str:
    """What the journal holds in place of a token."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Device:
    holder: str
    is_host: bool
    #: Whether it may have the host's key for the asking.
    may_host: bool

    def must_host(self) -> None:
        if not self.is_host:
            raise Refusal("not-host", "only the host may do that", status=403)

    def must_hold(self, seat: Seat) -> None:
        if seat.holder != self.holder:
            raise Refusal("wrong-seat", "that seat belongs to another device", status=403)


def device_of(request: Request, keeper: Keeper, *, lan: bool) -> Device:
    token = request.headers.get(TOKEN_HEADER, "")
    if len(token) < _SHORTEST_TOKEN:
        raise Refusal("no-token", "the request has no seat token", status=403)
    holder = digest(token)
    is_host = holder == digest(keeper.folder.host_key)
    # Whoever sits at the server's machine may host, but not take a game with friends away from its host.
    is_here = request.client is not None and is_loopback(request.client.host)
    is_free = not lan or keeper.current is None or keeper.current.phase == "over"
    return Device(holder, is_host, is_host or (is_here and is_free))
