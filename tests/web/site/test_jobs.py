"""The queue and the workers, with jobs that do next to nothing."""

import asyncio
import json
import time

import pytest

from tearsim import InputError
from tearsim.table.refusal import Refusal
from tearsim.web.jobs import Jobs
from tearsim.web.limits import Client, SiteLimits, allowances

ANN, BOB, CY = Client("ann", "school"), Client("bob", "school"), Client("cy", "home")


@pytest.fixture
def open_jobs(tmp_path, workers, monkeypatch):
    """`open_jobs(**limits)` is a server's jobs, with one place for tuning."""
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    return lambda **limits: Jobs(tmp_path, workers(), SiteLimits(**limits), allowances(SiteLimits(**limits)))


def until_stopped():
    def work(progress):
        while not progress.should_stop():
            progress.report(0.5, "half")
            time.sleep(0.01)
        return "stopped"

    return work


async def state(jobs, client, job, *, until):
    while not (seen := json.loads(await jobs.poll(client, job))).get(until):
        pass
    return seen


def test_turns_go_round_addresses_and_then_visitors(open_jobs):
    async def scene():
        jobs = open_jobs()
        first = jobs.start(ANN, "search", until_stopped())
        queued = [(who, jobs.start(who, "search", lambda _: time.time())) for who in (ANN, ANN, BOB, CY)]
        assert json.loads(await jobs.poll(*queued[3])) == {"state": "waiting", "ahead": 1}
        jobs.stop(ANN, first)
        times = [((await state(jobs, *each, until="result"))["result"], each[0]) for each in queued]
        return [who for _, who in sorted(times, key=lambda pair: pair[0])]

    assert asyncio.run(scene()) == [CY, BOB, ANN, ANN]


def test_a_tuning_holds_up_no_bot_and_its_result_is_its_owners_from_any_server(open_jobs):
    async def scene():
        jobs, other_server = open_jobs(), open_jobs()
        job, waiting = (jobs.start(who, "tuning", until_stopped()) for who in (ANN, BOB))
        assert (await state(other_server, ANN, job, until="remark"))["fraction"] == 0.5
        assert await jobs.run(CY, "bot", abs, -1) == 1
        jobs.stop(BOB, waiting)
        with pytest.raises(Refusal, match="Stopped"):
            await state(jobs, BOB, waiting, until="result")
        other_server.stop(ANN, job)
        await state(jobs, ANN, job, until="result")
        assert json.loads(await open_jobs().poll(ANN, job)) == {"state": "done", "result": "stopped"}
        with pytest.raises(Refusal, match="broken off"):
            await jobs.poll(BOB, job)

    asyncio.run(scene())


def test_a_tuning_at_its_cap_hands_in_what_it_has_and_then_the_budget_is_spent(open_jobs):
    def tune(progress):
        while not progress.should_stop():
            pass
        return "the best so far"

    async def scene():
        jobs = open_jobs(tuning_seconds=0.6, tuning_seconds_an_hour=0.5)
        job = jobs.start(ANN, "tuning", tune)
        assert (await state(jobs, ANN, job, until="result"))["result"] == "the best so far"
        with pytest.raises(Refusal, match="computing time"):
            jobs.start(ANN, "tuning", tune)

    asyncio.run(scene())


@pytest.mark.parametrize("limits", [{"job_seconds": 0.1}, {"job_mb": 450}], ids=["time", "memory"])
def test_a_reader_past_its_caps_is_killed_and_the_next_job_runs(open_jobs, limits):
    def greedy():
        held = b"x" * 450_000_000 if "job_mb" in limits else b""
        while True:
            len(held)

    async def scene():
        with pytest.raises(Refusal, match="more time or memory"):
            await open_jobs(**limits).run(ANN, "upload", greedy)
        assert await open_jobs().run(ANN, "upload", abs, -1) == 1

    asyncio.run(scene())


def test_one_visitor_cannot_fill_the_queue_and_a_jobs_error_is_its_refusal(open_jobs):
    def failing(_):
        raise InputError("no good", source="a.png")

    async def scene():
        jobs = open_jobs()
        started = [jobs.start(ANN, "search", failing) for _ in range(9)]
        with pytest.raises(Refusal, match="Too many requests"):
            jobs.start(ANN, "search", failing)
        with pytest.raises(Refusal, match=r"a\.png: no good"):
            await state(jobs, ANN, started[-1], until="result")

    asyncio.run(scene())


def test_a_full_queue_refuses_the_next_visitor_until_a_place_is_free(open_jobs):
    async def scenario():
        jobs = open_jobs(waiting_jobs=1)
        jobs.start(ANN, "tuning", until_stopped())
        waiting = jobs.start(BOB, "tuning", until_stopped())
        with pytest.raises(Refusal, match="Too many requests"):
            jobs.start(CY, "tuning", until_stopped())
        jobs.stop(BOB, waiting)
        with pytest.raises(Refusal, match="Stopped"):
            await state(jobs, BOB, waiting, until="result")
        assert (await state(jobs, CY, jobs.start(CY, "tuning", until_stopped()), until="state"))["ahead"] == 1
        await jobs.close()

    asyncio.run(scenario())
