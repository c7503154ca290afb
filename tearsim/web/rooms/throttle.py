"""Shares out the server's own process, where strokes are torn, so that one player's can't hold up another's."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import TypeVar

from tearsim.errors import LimitError
from tearsim.web.limits import busy

T = TypeVar("T")

_MOST_WAITING = 8
#: A throttle has this share of a processor, and may spend this many seconds ahead.
_SHARE = 0.2
_AHEAD = 0.5
#: Seconds charged for work that was over a limit. A refusal is quick, but a flood of them would not be.
_LIMIT_COST = 0.1
#: Several times what a stroke by hand costs.
_HEAVY_SECONDS = 0.05


class CpuThrottle:
    """One job at a time. After jobs that took more than its share of a processor, it waits before the next.

    After a heavy job it also waits for `heavy`, a lock that all throttles share, so many seats gain nothing over one.
    """

    def __init__(self, heavy: asyncio.Lock) -> None:
        self._lock, self._heavy = asyncio.Lock(), heavy
        self._waiting = 0
        self._used_until = self._last_cost = 0.0

    @property
    def busy(self) -> bool:
        return self._waiting > 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= _MOST_WAITING:
            raise busy()
        self._waiting += 1
        try:
            async with self._lock:
                if (wait := self._used_until - time.monotonic() - _AHEAD / _SHARE) > 0:
                    await asyncio.sleep(wait)
                yield
        finally:
            self._waiting -= 1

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
                self._last_cost = time.thread_time() - began
                self._used_until = max(self._used_until, time.monotonic()) + self._last_cost / _SHARE

        async with self._heavy if self._last_cost > _HEAVY_SECONDS else nullcontext():
            return await asyncio.to_thread(timed)
