"""Heavy work, off the event loop and shared out so that no player can crowd out the others."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from tearsim.errors import LimitError
from tearsim.table.refusal import Refusal

T = TypeVar("T")

_MOST_WAITING = 8
#: A lane has this share of a processor, and may spend this many seconds ahead.
_SHARE = 0.2
_AHEAD = 0.5
#: Seconds charged for work that was over a limit. A refusal is quick, but a flood of them would not be.
_FINE = 0.1


class Lane:
    """One job at a time. A lane that has used more than its share waits before the next."""

    def __init__(self, share: float = _SHARE) -> None:
        self._share = share
        self._lock = asyncio.Lock()
        self._waiting = 0
        self._paid_until = 0.0

    @property
    def busy(self) -> bool:
        return self._waiting > 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= _MOST_WAITING:
            raise Refusal("busy", "too many tears at once; try again", status=429)
        self._waiting += 1
        try:
            async with self._lock:
                await asyncio.sleep(self._paid_until - time.monotonic() - _AHEAD / self._share)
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
                began -= _FINE
                raise
            finally:
                cost = (time.thread_time() - began) / self._share
                self._paid_until = max(self._paid_until, time.monotonic()) + cost

        return await asyncio.to_thread(timed)
