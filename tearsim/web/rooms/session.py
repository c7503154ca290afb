"""The live game: writes each event down before it counts, keeps the clock and plays the rivals."""

import asyncio
import threading
import time
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tearsim.errors import InputError, InputWarning, TearsimError
from tearsim.formats.game_json import RoundModel
from tearsim.language import _
from tearsim.paper.paper import Paper
from tearsim.play.bots import bot_move
from tearsim.play.observation import Observation, observe
from tearsim.quest.scoring import Result
from tearsim.table.events import GHOST, Accept, Event, JournalHeader, RivalTurn, Stroke, Tick
from tearsim.table.moves import deal_cards
from tearsim.table.player_view import stroke_view
from tearsim.table.refusal import Refusal
from tearsim.table.rules import (
    apply_event,
    apply_stroke,
    check_stroke,
    kept_again,
    read_round,
    with_result,
    write_round,
)
from tearsim.table.state import Seat, Table
from tearsim.table.strokes import make_stroke
from tearsim.table.views import View
from tearsim.web.history import new_game_id
from tearsim.web.jobs import Jobs
from tearsim.web.limits import Client, busy
from tearsim.web.rooms.journal import Journal
from tearsim.web.rooms.throttle import CpuThrottle

T = TypeVar("T")

#: The most of a round that a killed server can forget, and that a frozen one can take from the players.
_TICK_SECONDS = 1
#: How long the scores wait for a stroke that is still being scored. After that it is added to them when it is ready.
_SCORING_SECONDS = 0.5
_RETRY_SECONDS = 1
_BOTS_AT_ONCE = 3
#: Past this a game takes no more moves from pages. Fifty players' real games stay under a tenth of it.
MOST_JOURNAL_MB = 100

#: What a move was made against: the game's id and the round.
Moment = tuple[str, int]
#: The events to write, and the table after them.
Change = Callable[[Table], tuple[Sequence[Event], Table]]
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

    @property
    def goes(self) -> bool:
        return self._since is not None

    def go(self) -> None:
        if self._since is None:
            self._since = self._source()

    def now(self) -> float:
        return round(self._at + (0 if self._since is None else self._source() - self._since), 3)


@dataclass(frozen=True)
class SessionServices:
    """What all of a server's sessions use."""

    jobs: Jobs
    seconds: Callable[[], float]
    heavy_strokes: asyncio.Lock = field(default_factory=asyncio.Lock)


class TableSession:
    """`on_write` is called in the writing thread with each new state, before anybody hears of it."""

    def __init__(self, journal: Path, services: SessionServices, on_write: Callable[[Table], None]) -> None:
        self._journal, self._services, self._on_write = Journal(journal), services, on_write
        self.current, self._noted = self._recover()
        self.clock = Clock(self._noted, services.seconds)
        #: Counts the changes that all may see. It never repeats one from before a restart.
        self.revision = time.time_ns() // 1_000_000
        self.is_closed = False
        #: Held while the journal, or anything else of the room's, is written.
        self.writing = asyncio.Lock()
        self._throttles: dict[object, CpuThrottle] = defaultdict(lambda: CpuThrottle(services.heavy_strokes))
        #: The host's. Bots take turns by it, so that many rooms gain nothing over one.
        self.address = str(journal)
        self._thinking = asyncio.Semaphore(_BOTS_AT_ONCE)
        self._changed = asyncio.Event()
        self._tasks: dict[object, asyncio.Task[None]] = {}

    def _recover(self) -> tuple[Table | None, float]:
        path = self._journal.path
        if not path.exists():
            return None, 0
        try:
            return self._journal.read()
        except InputError as error:
            try:
                kept = path.rename(self._aside("damaged"))
            except OSError as failure:
                raise InputError(f"can't be moved aside: {failure.strerror}", source=str(path)) from None
            warnings.warn(f"the last game can't be resumed. {error}. It is kept as {kept}", InputWarning, stacklevel=1)
            return None, 0

    def _aside(self, word: str) -> Path:
        return self._journal.path.with_name(f"{word}-{new_game_id()}.jsonl")

    @property
    def table(self) -> Table:
        if self.current is None:
            raise no_game()
        return self.current

    @property
    def is_active(self) -> bool:
        """Whether something will happen without a request."""
        return bool(self._tasks) or (self.current is not None and self.current.clock_runs and self.clock.goes)

    @property
    def idle_seconds(self) -> float:
        """Since anything happened at this table, also while no server ran."""
        with suppress(OSError):
            return time.time() - self._journal.path.stat().st_mtime
        return 0

    def table_at(self, moment: Moment | None) -> Table:
        if moment and (self.table.header.id, self.table.round) != moment:
            raise Refusal("late", _("The game has moved on since then."))
        return self.table

    def announce(self) -> None:
        self.revision += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait(self, revision: int, seconds: float) -> None:
        """Return once the table has moved on from this revision, or the time has passed."""
        if revision == self.revision:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._changed.wait()

    async def close(self) -> None:
        """Once this returns, nothing more is written."""
        async with self.writing:
            self.is_closed = True
            tasks = list(self._tasks.values())
            for task in tasks:
                task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self.announce()

    def check_open(self) -> None:
        if self.is_closed:
            raise busy()

    async def open(self, next_game: NextGame, *, deal: bool, keep_unfinished: bool) -> tuple[Table | None, Table]:
        """Put a new game in place of the old one, if its first events are allowed and it can be saved. Gives both."""

        def begin(old: Table | None) -> Table:
            header, events = next_game(old)
            table = Table.opened(header)
            for event in events:
                table = apply_event(event, table)
            if deal:
                events = [*events, deal_cards(table)]
                table = apply_event(events[-1], table)
            is_torn = old and (old.scored or any(seat.turn.tears for seat in old.seats if not seat.bot))
            is_kept = keep_unfinished and old and old.phase != "over" and is_torn and self._journal.path.exists()
            self._journal.begin(header, events, keep_as=self._aside("unfinished") if is_kept else None)
            return table

        async with self.writing:
            self.check_open()
            old, self.current = self.current, await asyncio.to_thread(begin, self.current)
            self._throttles.clear()
            self.play_rivals()
            return old, self.current

    async def commit(
        self, events: Callable[[Table], Sequence[Event]], moment: Moment | None = None
    ) -> tuple[Table, Table]:
        """Make the events that the function gives for the table as it then stands. Gives it before and after."""
        at = self.clock.now()

        def change(before: Table) -> tuple[Sequence[Event], Table]:
            made, table = [event.model_copy(update={"at": at}) for event in events(before)], before
            for event in made:
                table = apply_event(event, table)
                if isinstance(event, Accept):
                    made += kept_again(before, table, event.name)
            return made, table

        return await self._commit(change, moment)

    async def _commit(self, change: Change, moment: Moment | None) -> tuple[Table, Table]:
        def write(before: Table) -> tuple[Sequence[Event], Table]:
            events, table = change(before)
            if table is not before or (events and isinstance(events[0], Tick)):
                self._journal.append(events, sync=table is not before)
                self._on_write(table)
            return events, table

        async with self.writing:
            self.check_open()
            before = self.table_at(moment)
            events, table = await asyncio.to_thread(write, before)
            self.current, self._noted = table, max([self._noted, *(event.at for event in events)])
            # A stroke is nobody else's business until time is up.
            is_private = before.phase == "tearing" and all(isinstance(e, Stroke) and not e.late for e in events)
            if table is not before and not is_private:
                self.announce()
                self.play_rivals()
            return before, table

    async def throttled(self, holder: str, work: Callable[[], T]) -> T:
        """For a view that takes geometry. All who only watch share one throttle."""
        throttle = self._throttles[holder if holder in self.table.holders else "", "views"]
        async with throttle.turn():
            return await throttle.run(work)

    def check_size(self) -> None:
        if self._journal.size > MOST_JOURNAL_MB * 1_000_000:
            raise Refusal("over-limit", _("This game has too many moves. Start a new one."))

    async def tear(self, stroke: Stroke, moment: Moment, have: int | None) -> View | None:
        """Make the tear, unless it was made already. It is on time if it arrived on time, however long it waits.

        Gives the paper after it, if that is still the seat's own business. See `stroke_view` for `have`.
        """
        stroke, seat = stroke.model_copy(update={"at": self.clock.now()}), self.table.seat(stroke.name)
        if stroke.id in seat.turn.stroke_ids:
            return None
        check_stroke(self.table, seat, stroke.at)

        def torn(table: Table) -> tuple[Stroke, tuple[Paper, ...], View]:
            made, pieces = make_stroke(stroke, table)
            return made, pieces, stroke_view(table, made, pieces, have)

        def change(before: Table) -> tuple[Sequence[Event], Table]:
            table = apply_stroke(made, before, pieces)
            for keep in (again := kept_again(before, table, seat.name)):
                table = apply_event(keep, table)
            return [made, *again], table

        throttle = self._throttles[seat.name]
        async with throttle.turn():
            table = self.table_at(moment)
            if stroke.id in table.seat(stroke.name).turn.stroke_ids:
                return None
            made, pieces, view = await throttle.run(partial(torn, table))
            _before, after = await self._commit(change, moment)
            return view if after.phase == "tearing" and not made.late else None

    def keep_time(self) -> None:
        """Note the time, and end the turns whose time is up. The server calls this a few times a second."""
        table, now = self.current, self.clock.now()
        if table is None or not table.clock_runs:
            return
        overdue = table.overdue(now)
        if any(self._throttles[seat.name].busy for seat in overdue) and not table.overdue(now - _SCORING_SECONDS):
            return
        if overdue or now - self._noted >= _TICK_SECONDS:
            self._start("tick", lambda: self._tick((table.header.id, table.round)))

    async def _tick(self, moment: Moment) -> None:
        with suppress(Refusal):  # a new game, or a full disk: the next call looks again
            await self.commit(lambda _table: [Tick()], moment)

    def play_rivals(self) -> None:
        """Start each rival's round, unless it has been started."""
        if (table := self.current) and table.phase == "tearing":
            for seat in table.seats:
                if seat.bot and not seat.turn.done:
                    self._start((table.header.id, table.round, seat.name), partial(self._play_rival, table, seat))

    def _start(self, key: object, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if key not in self._tasks and not self.is_closed:
            task = self._tasks[key] = asyncio.create_task(work())
            task.add_done_callback(lambda _task: self._tasks.pop(key))

    async def _play_rival(self, table: Table, seat: Seat) -> None:
        try:
            async with self._thinking:
                if (self.table.header.id, self.table.round) != (table.header.id, table.round):
                    return
                played = await self._rivals_round(table, seat)
            result = await asyncio.to_thread(_try_round, table, seat, played)
        except TearsimError as error:
            warnings.warn(f"{seat.name} tears nothing in round {table.round}: {error}", InputWarning, stacklevel=1)
            played = RoundModel(tears=[])
            result = await asyncio.to_thread(_try_round, table, seat, played)

        def change(table: Table) -> tuple[Sequence[Event], Table]:
            event = RivalTurn(name=seat.name, played=played, at=self.clock.now())
            if table.seat(seat.name).turn.done:
                return [], table
            return [event], apply_event(event, with_result(table, seat.name, result))

        while True:
            try:
                await self._commit(change, (table.header.id, table.round))
                return
            except Refusal as refusal:
                if refusal.code != "disk":
                    return
            await asyncio.sleep(_RETRY_SECONDS)

    async def _rivals_round(self, table: Table, seat: Seat) -> RoundModel:
        if seat.bot == GHOST:
            return next(iter(table.header.ghost[table.round - 1 :]), RoundModel(tears=[]))
        # The seed repeats after a restart, so killing the server gives a bot no second try.
        seed = zlib.crc32(f"{table.header.id} {table.round} {seat.name}".encode())
        seen = await asyncio.to_thread(observe, table.game, seat.name)
        room = Client(str(self._journal.path), self.address, is_limited=False)
        return await self._services.jobs.run(room, "bot", _think, seat.bot, seen, seed)


def no_game() -> Refusal:
    return Refusal("no-game", _("No game has been set up."))


def _think(bot: str, seen: Observation, seed: int) -> RoundModel:
    move = bot_move(bot, seen, seed)
    return write_round(move.tears, move.keep)


def _try_round(table: Table, seat: Seat, played: RoundModel) -> Result:
    """A rival's paper after its round. Raises now what would otherwise stop the round from being scored."""
    tears, keep = read_round(played)
    return table.game.play(seat.name, tears, keep=keep).player(seat.name).rounds[-1].torn
