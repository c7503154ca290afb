import asyncio
import threading

import pytest

from tearsim import LimitError
from tearsim.table.refusal import Refusal
from tearsim.web.table.workers import CpuThrottle


def test_a_stuck_throttle_turns_away_a_flood_and_holds_up_no_other():
    async def scene():
        stuck, go_on = CpuThrottle(), threading.Event()
        waiting = [asyncio.create_task(stuck.queue(go_on.wait)) for _ in range(8)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Refusal, match="too many"):
                await stuck.queue(int)
            assert await CpuThrottle().queue(lambda: "served") == "served"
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
        throttle = CpuThrottle()
        for _ in range(60):
            with pytest.raises(LimitError):
                await throttle.queue(scribble)

    monkeypatch.setattr(asyncio, "sleep", note)
    asyncio.run(scene())
    assert waits[1] < 0 < waits[-1]
