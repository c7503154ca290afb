"""The live table: writes each event down before it counts, keeps the clock and plays the rivals."""

import asyncio
import threading
import time
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress

from tearsim.errors import InputError, InputWarning, TearsimError
from tearsim.formats.game_json import RoundModel
from tearsim.formats.saving import save_game
from tearsim.play.observation import observe
from tearsim.quest.scoring import Result
from tearsim.table.events import GHOST, Admit, Ask, Event, Join, JournalHeader, Leave, RivalTurn, Stroke, Tick
from tearsim.table.moves import Device, authorise, deal_cards
from tearsim.table.party import record_of
from tearsim.table.refusal import Refusal
from tearsim.table.rules import apply_event, apply_stroke, check_stroke, read_round, with_result, write_round
from tearsim.table.state import Seat, Table
from tearsim.table.strokes import make_stroke
from tearsim.web.table.storage import GameStore, Journal
from tearsim.web.table.workers import BotPool, CpuThrottle

_POLL_SECONDS = 0.1
#: The most of a round that a killed server can forget, and that a frozen one can take from the players.
_TICK_SECONDS = 1
#: How long the scores wait for a stroke that is still being scored. After that it is added to them when it is ready.
_SCORING_SECONDS = 0.5
_RETRY_SECONDS = 1

#: What a move was made against: the game's id and the round.
Moment = tuple[str, int]
#: Builds the next game's header and first events from the table as it stands.
NextGame = Callable[[Table | None], tuple[JournalHeader, Sequence[Event]]]


class RunningTime:
    """Seconds for which this process has run. It is asked many times a second, so a long gap was a freeze."""

    def __init__(self) -> None:
        self._asked, self._seconds = time.monotonic(), 0.0
        self._lock = threading.Lock()

    def __call__(self) -> float:
        with self._lock:
            before, self._asked = self._asked, time.monotonic()
            self._seconds += min(self._asked - before, _TICK_SECONDS)
            return self._seconds


class Clock:
    """The table's own time. It stands still until `go`, so a restart costs the players nothing before one is back."""

    def __init__(self, at: float, source: Callable[[], float]) -> None:
        self._at, self._source = at, source
        self._since: float | None = None

    def go(self) -> None:
        if self._since is None:
            self._since = self._source()

    def now(self) -> float:
        return round(self._at + (0 if self._since is None else self._source() - self._since), 3)


class TableSession:
    def __init__(self, store: GameStore, *, seconds: Callable[[], float] | None = None) -> None:
        self.store = store
        self._journal = Journal(store.journal)
        self.current, self._noted = self._recover()
        self.clock = Clock(self._noted, seconds or RunningTime())
        #: Counts the changes that all may see. It never repeats one from before a restart.
        self.revision = time.time_ns() // 1_000_000
        self._throttles: dict[str, CpuThrottle] = defaultdict(CpuThrottle)
        self._writing = asyncio.Lock()
        self._changed = asyncio.Event()
        self._bots = BotPool()
        self._is_recorded = False
        if self.current and self.current.phase == "over":
            self._is_recorded = store.record_path(self.current.header.id).exists()
            with suppress(InputError):
                self._record(self.current)

    def _recover(self) -> tuple[Table | None, float]:
        path = self._journal.path
        if not path.exists():
            return None, 0
        try:
            return self._journal.read()
        except InputError as error:
            try:
                kept = path.rename(self.store.aside_path("damaged"))
            except OSError as failure:
                raise InputError(f"can't be moved aside: {failure.strerror}", source=str(path)) from None
            warnings.warn(f"the last game can't be resumed. {error}. It is kept as {kept}", InputWarning, stacklevel=1)
            return None, 0

    @property
    def table(self) -> Table:
        if self.current is None:
            raise Refusal("no-game", "no game has been set up")
        return self.current

    @property
    def clock_runs(self) -> bool:
        return self.current is not None and self.current.clock_runs

    @property
    def idle_seconds(self) -> float:
        """Since anything happened at this table, also while no server ran."""
        with suppress(OSError):
            return time.time() - self._journal.path.stat().st_mtime
        return 0

    def table_at(self, moment: Moment) -> Table:
        if (self.table.header.id, self.table.round) != moment:
            raise Refusal("late", "the game has moved on since then")
        return self.table

    def announce(self) -> None:
        self.revision += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait(self, revision: int, seconds: float | None) -> None:
        """Return once the table has moved on from this revision, or the time has passed."""
        if revision == self.revision:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._changed.wait()

    async def open(self, next_game: NextGame, *, deal: bool) -> None:
        """Put a new game in place of the old one, if all its first events are allowed and it can be saved."""

        def begin(old: Table | None) -> Table:
            header, events = next_game(old)
            table = Table.opened(header)
            for event in events:
                table = apply_event(event, table)
            if deal:
                events = [*events, deal_cards(table)]
                table = apply_event(events[-1], table)
            if old and old.phase == "over":
                self._record(old)
            is_torn = old and (old.scored or any(seat.turn.tears for seat in old.seats if not seat.bot))
            is_given_up = old and old.phase != "over" and is_torn and self._journal.path.exists()
            self._journal.begin(header, events, keep_as=self.store.aside_path("unfinished") if is_given_up else None)
            return table

        async with self._writing:
            self.current = await asyncio.to_thread(begin, self.current)
            self._is_recorded = False
            self._throttles.clear()
            self.announce()

    async def move(self, move: Event, device: Device, moment: Moment) -> None:
        """Make a page's move. Seating outlives a game, so it is not tied to the moment."""
        at = self.clock.now()
        if isinstance(move, Stroke):
            device.must_hold(self.table_at(moment).seat(move.name))
            return await self._tear(move.model_copy(update={"at": at}), moment)

        def change(table: Table) -> tuple[Event, Table]:
            event = authorise(move, table, device).model_copy(update={"at": at})
            return event, apply_event(event, table)

        return await self._commit(change, None if isinstance(move, Join | Ask | Admit | Leave) else moment)

    async def commit(self, event: Event, moment: Moment | None = None) -> None:
        """An event of the server's own."""
        await self._commit(lambda table: (event, apply_event(event, table)), moment)

    async def _commit(self, change: Callable[[Table], tuple[Event, Table]], moment: Moment | None) -> None:
        def write(before: Table) -> tuple[Event, Table]:
            event, table = change(before)
            if table is not before or isinstance(event, Tick):
                self._journal.append(event)
            if table.phase == "over" and table.dealt is not before.dealt:
                self._is_recorded = False
                with suppress(InputError):  # the journal has it all, and stays until the record is written
                    self._record(table)
            return event, table

        async with self._writing:
            before = self.table_at(moment) if moment else self.table
            event, self.current = await asyncio.to_thread(write, before)
            self._noted = max(self._noted, event.at)
            # A stroke is nobody else's business until time is up.
            is_private = isinstance(event, Stroke) and not event.late and before.phase == "tearing"
            if self.current is not before and not is_private:
                self.announce()

    def _record(self, table: Table) -> None:
        if not self._is_recorded:
            save_game(record_of(table), self.store.record_path(table.header.id))
            self._is_recorded = True

    async def _tear(self, stroke: Stroke, moment: Moment) -> None:
        """Make the tear, unless it was made already. It is on time if it arrived on time, however long it waits."""
        seat = self.table.seat(stroke.name)
        if stroke.id in seat.turn.stroke_ids:
            return
        check_stroke(self.table, seat, stroke.at)
        throttle = self._throttles[seat.name]
        async with throttle.turn():
            table = self.table_at(moment)
            if stroke.id not in table.seat(stroke.name).turn.stroke_ids:
                made, result = await throttle.run(lambda: make_stroke(stroke, table))
                await self._commit(lambda table: (made, apply_stroke(made, table, result)), moment)

    async def keep_time(self) -> None:
        """Runs as long as the server does."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            table, now = self.current, self.clock.now()
            if table is None or not table.clock_runs:
                continue
            overdue = table.overdue(now)
            if any(self._throttles[seat.name].busy for seat in overdue) and not table.overdue(now - _SCORING_SECONDS):
                continue
            if overdue or now - self._noted >= _TICK_SECONDS:
                with suppress(Refusal):  # a new game, or a full disk: look again in a moment
                    await self.commit(Tick(at=now), (table.header.id, table.round))

    async def play_rivals(self) -> None:
        """Start each rival's round as soon as its cards are turned up. Runs as long as the server does."""
        playing: dict[tuple[Moment, str], asyncio.Task[None]] = {}
        try:
            while True:
                table, revision = self.current, self.revision
                playing = {key: task for key, task in playing.items() if not task.done()}
                for seat in table.seats if table and table.phase == "tearing" else ():
                    key = ((self.table.header.id, self.table.round), seat.name)
                    if seat.bot and not seat.turn.done and key not in playing:
                        playing[key] = asyncio.create_task(self._play_rival(self.table, seat, key[0]))
                await self.wait(revision, None)
        finally:
            for task in playing.values():
                task.cancel()
            self._bots.close()

    async def _play_rival(self, table: Table, seat: Seat, moment: Moment) -> None:
        try:
            try:
                played = await self._rivals_round(table, seat)
            except BrokenExecutor:  # its process was killed: once more, in a new one
                played = await self._rivals_round(table, seat)
            result = await asyncio.to_thread(_try_round, table, seat, played)
        except (TearsimError, BrokenExecutor) as error:
            warnings.warn(f"{seat.name} tears nothing in round {table.round}: {error}", InputWarning, stacklevel=1)
            played = RoundModel(tears=[])
            result = await asyncio.to_thread(_try_round, table, seat, played)

        def change(table: Table) -> tuple[Event, Table]:
            event = RivalTurn(name=seat.name, played=played, at=self.clock.now())
            if table.seat(seat.name).turn.done:
                return event, table
            return event, apply_event(event, with_result(table, seat.name, result))

        while True:
            try:
                return await self._commit(change, moment)
            except Refusal as refusal:
                if refusal.code != "disk":
                    return None
            await asyncio.sleep(_RETRY_SECONDS)

    async def _rivals_round(self, table: Table, seat: Seat) -> RoundModel:
        if seat.bot == GHOST:
            return next(iter(table.header.ghost[table.round - 1 :]), RoundModel(tears=[]))
        # The seed repeats after a restart, so killing the server gives a bot no second try.
        seed = zlib.crc32(f"{table.header.id} {table.round} {seat.name}".encode())
        move = await self._bots.move(str(seat.bot), await asyncio.to_thread(observe, table.game, seat.name), seed)
        return write_round(move.tears, move.keep)


def _try_round(table: Table, seat: Seat, played: RoundModel) -> Result:
    """A rival's paper after its round. Raises now what would otherwise stop the round from being scored."""
    tears, keep = read_round(played)
    return table.game.play(seat.name, tears, keep=keep).player(seat.name).rounds[-1].torn
