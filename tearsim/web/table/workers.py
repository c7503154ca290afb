"""Heavy work, kept off the event loop and shared out so that nobody's stroke waits for it."""

import asyncio
import os
import threading
import time
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import TypeVar

import psutil

from tearsim.errors import LimitError
from tearsim.play.bots import Move, bot_move
from tearsim.play.observation import Observation
from tearsim.processes import process_pool
from tearsim.table.refusal import Refusal
from tearsim.table.views import View

T = TypeVar("T")
Progress = Callable[[float, str], None]

_MOST_WAITING = 8
#: A throttle has this share of a processor, and may spend this many seconds ahead.
_SHARE = 0.2
_AHEAD = 0.5
#: Seconds charged for work that was over a limit. A refusal is quick, but a flood of them would not be.
_LIMIT_COST = 0.1
_REMEMBERED = 60
#: A page asks several times a second while it waits. A search that nobody asks about is given up.
_PATIENCE_SECONDS = 5
_MOST_BOT_PROCESSES = 3
#: A priority class on Windows, and elsewhere a nice value.
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


class CpuThrottle:
    """One job at a time. After jobs that took more than its share of a processor, it waits before the next."""

    def __init__(self, share: float = _SHARE) -> None:
        self._share = share
        self._lock = asyncio.Lock()
        self._waiting = 0
        self._used_until = 0.0

    @property
    def busy(self) -> bool:
        return self._waiting > 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= _MOST_WAITING:
            raise Refusal("busy", "too many requests at once; try again")
        self._waiting += 1
        try:
            async with self._lock:
                await asyncio.sleep(self._used_until - time.monotonic() - _AHEAD / self._share)
                yield
        finally:
            self._waiting -= 1

    async def queue(self, job: Callable[[], T]) -> T:
        async with self.turn():
            return await self.run(job)

    async def run(self, job: Callable[[], T]) -> T:
        """Call it within a `turn`."""

        def timed() -> T:
            began = time.thread_time()
            try:
                return job()
            except LimitError:
                began -= _LIMIT_COST
                raise
            finally:
                cost = (time.thread_time() - began) / self._share
                self._used_until = max(self._used_until, time.monotonic()) + cost

        return await asyncio.to_thread(timed)


class _GivenUpError(Exception):
    pass


class Searches:
    """The solver's work for par and the coach: one search at a time, and never while players are tearing."""

    def __init__(self, is_tearing: Callable[[], bool]) -> None:
        self._is_tearing = is_tearing
        self._found: dict[Hashable, View | Exception] = {}
        self._thread: threading.Thread | None = None
        self._question: Hashable = None
        self._asked = self._fraction = 0.0

    def ask(self, question: Hashable, search: Callable[[Progress], View]) -> View:
        """`found` once it has been found, and until then the `progress`. Asking starts the search."""
        is_searching = self._thread is not None and self._thread.is_alive()
        found = self._found.get(question)
        if isinstance(found, Exception):
            del self._found[question]
            raise found
        if found:
            return {"found": found}
        if self._is_tearing():
            raise Refusal("not-now", "the solver waits while a round's clock is running")
        if not is_searching:
            self._question, self._fraction, self._asked = question, 0, time.monotonic()
            self._thread = threading.Thread(target=self._run, args=(question, search), daemon=True)
            self._thread.start()
        if question != self._question:
            return {"progress": 0}
        self._asked = time.monotonic()
        return {"progress": self._fraction}

    def stop(self) -> None:
        self._asked = -_PATIENCE_SECONDS
        if self._thread:
            self._thread.join(2)

    def _run(self, question: Hashable, search: Callable[[Progress], View]) -> None:
        try:
            self._found[question] = search(self._report)
        except _GivenUpError:
            return
        except Exception as error:  # whoever asks next hears of it
            self._found[question] = error
        if len(self._found) > _REMEMBERED:
            del self._found[next(iter(self._found))]

    def _report(self, fraction: float, _step: str) -> None:
        if self._is_tearing() or time.monotonic() - self._asked > _PATIENCE_SECONDS:
            raise _GivenUpError
        self._fraction = fraction


class BotPool:
    """Processes in which the bots think. They start with the first bot, and leave one processor to the table."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._pool: Executor | None = None
        self._lock = threading.Lock()

    async def move(self, bot: str, seen: Observation, seed: int) -> Move:
        pool = await asyncio.to_thread(self._started)
        try:
            thinking = asyncio.wrap_future(pool.submit(_think, bot, seen, seed))
            # The pool's futures must not be cancelled. One that `close` breaks off is no fault for asyncio to log.
            thinking.add_done_callback(lambda done: done.cancelled() or done.exception())
            return await asyncio.shield(thinking)
        except BrokenExecutor:
            if pool is self._pool:
                await asyncio.to_thread(self.close)
            raise

    def close(self) -> None:
        with self._lock:
            self._pool = None
            self._stack.close()

    def _started(self) -> Executor:
        with self._lock:
            size = min(_MOST_BOT_PROCESSES, max(1, (os.cpu_count() or 1) - 1))
            self._pool = self._pool or self._stack.enter_context(process_pool(size))
            return self._pool


def _think(bot: str, seen: Observation, seed: int) -> Move:
    with suppress(psutil.AccessDenied):  # its priority is lower already
        psutil.Process().nice(_LOW_PRIORITY)
    return bot_move(bot, seen, seed)
