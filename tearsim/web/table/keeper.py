"""The live table: takes events one at a time, writes each down before it counts, and keeps the clock."""

import asyncio
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from tearsim.errors import InputError, InputWarning
from tearsim.paper.tear import Tear
from tearsim.quest.scoring import Result
from tearsim.table.events import Event, Opening, Stroke, Tick
from tearsim.table.refusal import Refusal
from tearsim.table.rules import after, check_stroke
from tearsim.table.state import Seat, Table
from tearsim.table.strokes import StrokeRules
from tearsim.web.table.clock import Clock
from tearsim.web.table.folder import Folder
from tearsim.web.table.journal import Journal
from tearsim.web.table.lanes import Lane

_LOOK_SECONDS = 0.1
#: The most of a round that a killed server can forget, in the players' favour.
_TICK_SECONDS = 1
#: What a move was made against: the game's id and the round.
Moment = tuple[str, int]


class Keeper:
    def __init__(self, folder: Folder, *, seconds: Callable[[], float] = time.monotonic) -> None:
        self.folder = folder
        self._journal = Journal(folder.journal)
        self.current, self._noted = self._recover()
        self.clock = Clock(self._noted, seconds)
        #: Counts the changes that all may see. It never repeats one from before a restart.
        self.revision = time.time_ns() // 1_000_000
        self._lanes: dict[str, Lane] = defaultdict(Lane)
        self._writing = asyncio.Lock()
        self._changed = asyncio.Event()

    def _recover(self) -> tuple[Table | None, float]:
        if not self._journal.path.exists():
            return None, 0
        try:
            return self._journal.read()
        except InputError as error:
            note = f"the last game can't be resumed. {error}. It is kept as {self.folder.set_aside('damaged')}"
            warnings.warn(note, InputWarning, stacklevel=1)
            return None, 0

    @property
    def table(self) -> Table:
        if self.current is None:
            raise Refusal("no-game", "no game has been set up", status=404)
        return self.current

    @property
    def is_racing(self) -> bool:
        """Whether anybody is tearing against the clock."""
        return self.current is not None and self.current.clock_runs

    def table_at(self, moment: Moment) -> Table:
        if (self.table.opening.id, self.table.round) != moment:
            raise Refusal("late", "the game has moved on since then")
        return self.table

    def lane(self, seat: Seat) -> Lane:
        return self._lanes[seat.name]

    def announce(self) -> None:
        self.revision += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait(self, revision: int, seconds: float) -> None:
        """Return once the table has moved on from this revision, or the time has passed."""
        if revision == self.revision:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), seconds)

    async def open(self, opening: Opening, events: Sequence[Event]) -> None:
        """Put a new game in place of the old one, if all its first events are allowed."""

        def begin() -> Table:
            table = Table.opened(opening)
            for event in events:
                table = after(event, table)
            self._put_away()
            self._journal.begin(opening, events)
            return table

        async with self._writing:
            self.current = await asyncio.to_thread(begin)
            self._lanes.clear()
            self.announce()

    def _put_away(self) -> None:
        table = self.current
        if table and table.phase == "over":
            self.folder.save_record(table.opening.id, table.game)
        elif table and (table.scored or any(seat.turn.tears for seat in table.seats)) and self._journal.path.exists():
            self.folder.set_aside("unfinished")

    async def commit(self, event: Event, moment: Moment, *, result: Result | None = None) -> None:
        """`result` is what a stroke has been found to make of the paper."""
        async with self._writing:
            before = self.table_at(moment)
            table = await asyncio.to_thread(self._write, event, before)
            self._noted = max(self._noted, event.at)
            if isinstance(event, Stroke):  # nobody else's business until time is up
                seat = table.seat(event.name)
                self.current = table.with_turn(seat, replace(seat.turn, result=result))
            elif table is not before:
                self.current = table
                self.announce()

    def _write(self, event: Event, before: Table) -> Table:
        table = after(event, before)
        if table is not before or isinstance(event, Tick):
            self._journal.append(event)
        if table.phase == "over" and before.phase != "over":
            with suppress(InputError):  # the journal has it all, and stays until the record is written
                self.folder.save_record(table.opening.id, table.game)
        return table

    async def tear(self, stroke: Stroke, moment: Moment) -> None:
        """Make the tear, unless it was made already. It is on time if it arrived on time, however long it waits."""
        seat = self.table_at(moment).seat(stroke.name)
        if stroke.id in seat.turn.stroke_ids:
            return
        check_stroke(self.table, seat, stroke.at)
        lane = self.lane(seat)
        async with lane.turn():
            table = self.table_at(moment)
            if stroke.id not in table.seat(stroke.name).turn.stroke_ids:
                made, result = await lane.run(lambda: _made(stroke, table))
                await self.commit(made, moment, result=result)

    async def keep_time(self) -> None:
        """Runs as long as the server does."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            table, now = self.current, self.clock.now()
            if table is None or not table.clock_runs:
                continue
            overdue = table.overdue(now)
            if (overdue or now - self._noted >= _TICK_SECONDS) and not any(self.lane(seat).busy for seat in overdue):
                with suppress(Refusal):  # a new game, or a full disk: look again in a moment
                    await self.commit(Tick(at=now), (table.opening.id, table.round))


def _made(stroke: Stroke, table: Table) -> tuple[Stroke, Result]:
    """The stroke as it is stored, and the paper after it. Only a stroke that can be scored is ever stored."""
    seat = table.seat(stroke.name)
    paper = table.game.paper(seat.name)
    if paper is None or seat.turn.done:
        raise Refusal("late", "the turn was over before this tear was made")
    desk = StrokeRules(table.sheet, paper, table.game.cards(table.round), table.settings, seat.hand)
    tear = desk.tear(Tear(stroke.points, stroke.side), seat.turn.tears, seat.turn.length)
    result = desk.score([*seat.turn.tears, tear])
    return stroke.model_copy(update={"points": tear.points.tolist(), "length": desk.length([tear])}), result
