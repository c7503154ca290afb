"""All that one `tearsim play` holds for its routes: the sheets on offer, who is asking, and who is online."""

import asyncio
import hashlib
import ipaddress
import secrets
import socket
import time
from collections import Counter
from collections.abc import Mapping, Sequence

import psutil
from starlette.requests import Request

from tearsim.formats.builtin import DECK_NAME, SHEET_NAMES
from tearsim.formats.loading import deck_for, load_deck, load_sheet
from tearsim.formats.saving import save_deck, save_sheet
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import Sheet
from tearsim.table.events import Setup
from tearsim.table.moves import Device
from tearsim.table.refusal import Refusal
from tearsim.web.app import is_loopback
from tearsim.web.table.history import History
from tearsim.web.table.session import TableSession
from tearsim.web.table.storage import UploadStore
from tearsim.web.table.workers import CpuThrottle, Searches

#: How long a page's question "what has changed?" is held open, and how long a silent device counts as online.
WAIT_SECONDS = 5.0
OFFLINE_SECONDS = 8.0
_PRESENCE_SECONDS = 0.4
#: A browser opens six connections to a server, for all its tabs. Held questions must leave some for strokes.
_MOST_HELD = 2
_SHORTEST_TOKEN = 16


def digest(token: str) -> str:
    """What the journal holds in place of a token."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


class Room:
    """`sheets` and `decks`, by label, are offered first. `added` decks extend whichever deck is chosen.

    Friends come either to the addresses `lan`, or through a proxy at `url`.
    """

    def __init__(
        self,
        session: TableSession,
        *,
        sheets: Mapping[str, Sheet] | None = None,
        decks: Mapping[str, Deck] | None = None,
        added: Mapping[str, Deck] | None = None,
        kinds: tuple[Kind, ...] = (),
        width: float | None = None,
        lan: Sequence[str] = (),
        url: str | None = None,
    ) -> None:
        self.session, self.lan, self.url, self.added = session, bool(lan), url, dict(added or {})
        #: What --kind and --width say, for uploaded sheets too.
        self.kinds, self.width = kinds, width
        store, sheets, decks = session.store, dict(sheets or {}), dict(decks or {})
        built_in = {name: load_sheet(name, kinds=kinds) for name in SHEET_NAMES if name not in sheets}
        self.sheets = UploadStore(sheets | built_in, store.path / "sheets", load_sheet, save_sheet)
        self.decks = UploadStore({**decks, DECK_NAME: load_deck()}, store.path / "decks", load_deck, save_deck)
        #: What the command line offers, and the set-up to offer the host next.
        self.offered = Setup(sheet=self.sheets.labels[0], deck=next(iter(decks), None))
        self.setup = self._first_setup(is_offered=bool(sheets or decks))
        self.host = digest(store.host_key)
        self._invitation = digest(f"invitation {store.host_key}")[:20]
        self.invites = [f"{url}#join={self._invitation}"] if url else list(lan)
        self.history = History(store)
        self.searches = Searches(lambda: session.clock_runs)
        #: All guests share one throttle for work outside the game, so that they can't slow it. The host has another.
        self._throttles = {True: CpuThrottle(share=1), False: CpuThrottle(share=0.3)}
        self._heard: dict[str, float] = {}
        self._held: Counter[str] = Counter()

    def _first_setup(self, *, is_offered: bool) -> Setup:
        """The last game's set-up, unless its files are gone or the command line names others."""
        last = self.session.current and self.session.current.header.setup
        if not last:
            return self.offered
        is_here = last.sheet in self.sheets.labels and last.deck in (None, *self.decks.labels)
        if is_here and (not is_offered or (last.sheet, last.deck) == (self.offered.sheet, self.offered.deck)):
            return last
        return last.model_copy(update=self.offered.model_dump(include={"sheet", "deck", "boss", "layout"}))

    def deck(self, sheet: Sheet, label: str | None) -> Deck:
        return deck_for(sheet, None if label is None else self.decks.get(label), self.added.values())

    def device(self, request: Request) -> Device:
        """Each device sends a secret token. The host's is the key in the link that the terminal shows."""
        token, table = request.headers.get("x-tearsim-token", ""), self.session.current
        if len(token) < _SHORTEST_TOKEN:
            raise Refusal("no-token", "the request has no seat token")
        holder = digest(token)
        is_host = holder == self.host
        is_seated = table is not None and any(seat.holder == holder for seat in table.seats)
        if self.url and not (is_host or is_seated):
            shown = request.headers.get("x-tearsim-invitation", "")
            if not secrets.compare_digest(shown.encode(), self._invitation.encode()):
                raise Refusal("not-invited", "this table is by invitation: ask the host for the whole link")
        self._heard[holder] = time.monotonic()
        if is_host or is_seated:
            self.session.clock.go()
        # Whoever sits at the server's machine may host, but not take a game with friends away from its host.
        # Behind a proxy, every request comes from this machine.
        is_here = not self.url and request.client is not None and is_loopback(request.client.host)
        is_free = not self.lan or table is None or table.phase == "over"
        return Device(holder, is_host, is_host or (is_here and is_free))

    def throttle(self, request: Request) -> CpuThrottle:
        return self._throttles[self.device(request).may_host]

    @property
    def online(self) -> set[str]:
        since = time.monotonic() - OFFLINE_SECONDS
        return {holder for holder, heard in self._heard.items() if heard > since}

    async def wait_for_change(self, device: Device, revision: int) -> bool:
        """False, at once, if this device has too many tabs waiting already."""
        if self._held[device.holder] >= _MOST_HELD:
            return False
        self._held[device.holder] += 1
        try:
            await self.session.wait(revision, WAIT_SECONDS)
        finally:
            self._held -= Counter([device.holder])
        return True

    async def watch_presence(self) -> None:
        """Tell the pages when a seat's device goes or comes back. Runs as long as the server does."""
        absent: set[str] = set()
        while True:
            await asyncio.sleep(_PRESENCE_SECONDS)
            self._heard = {holder: self._heard[holder] for holder in self.online}
            seats = self.session.current.seats if self.session.current else ()
            before, absent = absent, {seat.holder for seat in seats if not seat.bot} - set(self._heard)
            if absent != before:
                self.session.announce()

    def stop(self) -> None:
        """End the replies and the work that would hold up the server's exit."""
        self.session.announce()
        self.searches.stop()


def room_of(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


def lan_urls(port: int) -> list[str]:
    """This machine's addresses, likeliest first: home networks, office networks, then containers and the rest."""
    links = (link for links in psutil.net_if_addrs().values() for link in links if link.family == socket.AF_INET)
    found = {ipaddress.IPv4Address(link.address) for link in links}
    usable = [str(address) for address in sorted(found) if not (address.is_loopback or address.is_link_local)]
    usable.sort(key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))
    return [f"http://{address}:{port}/" for address in usable or [socket.gethostname()]]
