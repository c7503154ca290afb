"""A room: its party, its live game, and who is online."""

import asyncio
import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tearsim.errors import InputError, TearsimError
from tearsim.table.events import Admit, Ask, EndParty, Event, Join, JournalHeader, Leave, Next, Settle, Stroke
from tearsim.table.moves import Device, authorise
from tearsim.table.party import NewGame, Party
from tearsim.table.scores import record_of
from tearsim.table.state import Table
from tearsim.table.views import View
from tearsim.web.history import keep_record, record_name
from tearsim.web.limits import HOUR
from tearsim.web.rooms.files import RoomFiles
from tearsim.web.rooms.journal import disk_refusal
from tearsim.web.rooms.session import Moment, SessionServices, TableSession, no_game

#: After so long without a move, whoever comes starts a new party.
_PARTY_SECONDS = 12 * HOUR
#: A browser opens six connections to a server, for all its tabs. Held questions must leave some for strokes.
_MOST_HELD = 2


@dataclass
class Timeouts:
    """In seconds."""

    #: How long a page's question "what has changed?" is held open.
    poll: float = 5
    #: How long a silent device counts as online, and a silent room stays in memory.
    offline: float = 8
    idle: float = 60


def digest(token: str) -> str:
    """What files hold in place of a token or a key."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


class Room:
    """Made with its files locked. `folders_of` gives the history folders of a party's hosts and of the given guests."""

    def __init__(
        self,
        files: RoomFiles,
        code: str,
        services: SessionServices,
        timeouts: Timeouts,
        folders_of: Callable[[Party, set[str]], list[Path]],
    ) -> None:
        self.files, self._timeouts, self._folders_of = files, timeouts, folders_of
        self.host_key = files.host_key()
        party, host = files.read_party(), digest(self.host_key)
        self.party = party if party and party.host == host else Party(code=code, host=host)
        self.session = TableSession(files.journal, services, self._record_if_final)
        self.last_asked = time.monotonic()
        self._heard: dict[str, float] = {}
        self._absent: set[str] = set()
        self._held: Counter[str] = Counter()
        if table := self.session.current:
            # Folders from before version 3 have no party. Their last game's record is left as it is.
            if party is None and files.journal.with_name(record_name(table.header.id)).exists():
                self.party = self.party.changed(recorded=_record_state(table))
            self._record_if_final(table)

    def is_key(self, key: str) -> bool:
        return secrets.compare_digest(digest(key), self.party.host)

    def table_for(self, device: Device) -> Table | None:
        table = self.session.current
        return table if table and self.party.shows(table, device) else None

    def visible_table(self, device: Device) -> Table:
        if table := self.table_for(device):
            return table
        raise no_game()

    async def wake(self) -> None:
        """Before anybody is let in."""
        self.last_asked = time.monotonic()
        if self.session.current and self.session.idle_seconds > _PARTY_SECONDS:
            await self.session.commit(lambda _table: [EndParty(host=self.party.host)])
            await self.change_party(lambda party: party.changed(screens=[]))

    def hear(self, device: Device) -> None:
        self._heard[device.holder] = time.monotonic()
        table, clock = self.session.current, self.session.clock
        if not clock.goes and (device.is_host or (table and device.holder in table.holders)):
            clock.go()
            self.session.play_rivals()

    @property
    def online(self) -> set[str]:
        since = time.monotonic() - self._timeouts.offline
        return {holder for holder, heard in list(self._heard.items()) if heard > since}

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self.last_asked > self._timeouts.idle and not self.session.is_active

    def keep_time(self) -> None:
        """Also tells the pages when a seat's device goes or comes back."""
        self.session.keep_time()
        self._heard = {holder: self._heard[holder] for holder in self.online}
        people = self.session.current.people if self.session.current else ()
        before, self._absent = self._absent, {seat.holder for seat in people} - set(self._heard)
        if self._absent != before:
            self.session.announce()

    async def wait_for_change(self, visitor: str, revision: int) -> bool:
        """False, at once, if this visitor has too many tabs waiting already."""
        if self._held[visitor] >= _MOST_HELD:
            return False
        self._held[visitor] += 1
        try:
            await self.session.wait(revision, self._timeouts.poll)
        finally:
            self._held -= Counter([visitor])
        self.session.check_open()
        return True

    async def change_party(self, change: Callable[[Party], Party]) -> None:
        if change(self.party) != self.party:
            async with self.session.writing:
                self.session.check_open()
                await asyncio.to_thread(self._save, change(self.party))
            self.session.announce()

    def _save(self, party: Party) -> None:
        self.files.write_party(party)
        self.party = party

    async def make_host(self, visitor: str) -> None:
        """Seats that the visitor held as a guest stay with them."""

        def hand_over(table: Table) -> list[Event]:
            names, host = [seat.name for seat in table.people if seat.holder == visitor], self.party.host
            return [e for n in names for e in (Admit(name=n, yes=False), Ask(name=n, holder=host), Admit(name=n))]

        if visitor != self.party.host:
            await self.change_party(lambda party: party.with_host(visitor))
            if self.session.current:
                await self.session.commit(hand_over)

    async def settle(self, device: Device) -> None:
        """The device has no strokes left to send."""

        def events(table: Table) -> list[Event]:
            return [Settle(name=seat.name) for seat in table.unconfirmed if seat.holder == device.holder]

        if self.session.current and events(self.session.current):
            await self.session.commit(events)

    async def tear(self, stroke: Stroke, device: Device, moment: Moment, have: int | None) -> View | None:
        self.session.check_size()
        self.visible_table(device)
        device.must_hold(self.session.table_at(moment).seat(stroke.name))
        return await self.session.tear(stroke, moment, have)

    async def move(self, move: Event, device: Device, moment: Moment, *, force: bool) -> None:
        """Make any other move of a page's. Seating outlives a game, so it is not tied to the moment."""
        self.session.check_size()
        if isinstance(move, Join | Ask):
            self.party.check_unlocked(device, self.session.current)
        else:
            self.visible_table(device)
        if isinstance(move, Next):
            await self.settle(device)
        is_seating = isinstance(move, Join | Ask | Admit | Leave)
        before, after = await self.session.commit(
            lambda table: authorise(move, table, device, force=force), None if is_seating else moment
        )
        await self.change_party(lambda party: party.after_move(move, device, before, after))

    async def new_game(self, header: JournalHeader, asked: NewGame, *, is_open: bool, keep_unfinished: bool) -> None:
        def next_game(before: Table | None) -> tuple[JournalHeader, Sequence[Event]]:
            seated = self.party.next_game(before, header, asked, online=online, is_open=is_open)
            try:
                self._record(before)
            except InputError:
                raise disk_refusal() from None
            return seated

        await self.settle(self.party.device(self.party.host))
        online, setup = self.online, asked.setup if asked.setup and not asked.daily else self.party.setup
        before, after = await self.session.open(next_game, deal=not asked.lobby, keep_unfinished=keep_unfinished)
        try:
            await self.change_party(lambda party: party.after_new_game(before, after).changed(setup=setup))
        finally:
            self.session.announce()

    async def close(self) -> None:
        """A game that is over is recorded as it stands, since its last tears may never come."""
        await self.session.close()
        with suppress(TearsimError):
            await asyncio.to_thread(self._record, self.session.current)
        self.files.unlock()

    def _record_if_final(self, table: Table) -> None:
        if table.final:
            with suppress(TearsimError):  # the journal has it all, and stays until the record is written
                self._record(table)

    def _record(self, table: Table | None) -> None:
        """A game on real paper has no tears to record."""
        if table is None or table.phase != "over" or table.real_paper:
            return
        if self.party.recorded != (state := _record_state(table)):
            if folders := self._folders_of(self.party, {seat.holder for seat in table.people} - {self.party.host}):
                keep_record(record_of(table), table.header.id, folders)
            self._save(self.party.changed(recorded=state))


def _record_state(table: Table) -> str:
    return f"{table.header.id} {sum(len(seat.turn.tears) for seat in table.seats)}"
