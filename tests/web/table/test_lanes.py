import asyncio
import threading

import pytest

from tearsim import LimitError
from tearsim.table.refusal import Refusal
from tearsim.web.table.lanes import Lane


async def through(lane, job):
    async with lane.turn():
        return await lane.run(job)


def test_a_stuck_lane_turns_away_a_flood_and_holds_up_no_other():
    async def scene():
        stuck, go_on = Lane(), threading.Event()
        waiting = [asyncio.create_task(through(stuck, go_on.wait)) for _ in range(8)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Refusal, match="too many"):
                await through(stuck, int)
            assert await through(Lane(), lambda: "served") == "served"
        finally:
            go_on.set()
        assert all(await asyncio.gather(*waiting))

    asyncio.run(scene())


def test_a_lane_that_keeps_going_over_a_limit_is_made_to_wait(monkeypatch):
    waits = []

    async def note(seconds):
        waits.append(seconds)

    def scribble():
        raise LimitError("too much")

    async def scene():
        lane = Lane()
        for _ in range(60):
            with pytest.raises(LimitError):
                await through(lane, scribble)

    monkeypatch.setattr(asyncio, "sleep", note)
    asyncio.run(scene())
    assert waits[1] < 0 < waits[-1]
