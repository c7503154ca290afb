import asyncio
import threading

import pytest

from tearsim import LimitError
from tearsim.table.refusal import Refusal
from tearsim.web.rooms.throttle import CpuThrottle


async def queue(throttle, job):
    async with throttle.turn():
        return await throttle.run(job)


def test_a_stuck_throttle_turns_away_a_flood_and_holds_up_no_other():
    async def scene():
        heavy, go_on = asyncio.Lock(), threading.Event()
        stuck = CpuThrottle(heavy)
        waiting = [asyncio.create_task(queue(stuck, go_on.wait)) for _ in range(8)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Refusal, match="Too many"):
                await queue(stuck, int)
            assert await queue(CpuThrottle(heavy), lambda: "served") == "served"
        finally:
            go_on.set()
        assert all(await asyncio.gather(*waiting))

    asyncio.run(scene())


def test_a_throttle_that_keeps_going_over_a_limit_is_made_to_wait(monkeypatch):
    waits = []

    async def note(seconds):
        waits.append(seconds)

    def scribble():
        raise LimitError("too much")

    async def scene():
        throttle = CpuThrottle(asyncio.Lock())
        for _ in range(60):
            with pytest.raises(LimitError):
                await queue(throttle, scribble)

    monkeypatch.setattr(asyncio, "sleep", note)
    asyncio.run(scene())
    assert 0 < len(waits) < 59
