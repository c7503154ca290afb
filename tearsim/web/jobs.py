"""Jobs for the table, the editor and the maker: a fair queue for the workers, and results that pages poll for.

Each kind of job has places of its own, so a tuning holds up neither a bot nor an upload. A polled job's progress, stop
signal and result are files, which the worker and the server both reach, and which outlive a reload and a restart.
Any server on the same folder can answer for it.
"""

import asyncio
import hashlib
import itertools
import json
import logging
import math
import os
import secrets
import time
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic_core import to_json

from tearsim.errors import InputError, TearsimError
from tearsim.files.text import write_whole
from tearsim.language import _, current_language
from tearsim.table.refusal import Refusal
from tearsim.web.app import as_refusal
from tearsim.web.limits import Allowance, Client, SiteLimits, busy
from tearsim.web.workers import LOW, LOWEST, Caps, Workers

T = TypeVar("T")
JobKind = Literal["quick", "upload", "bot", "search", "tuning"]

_POLL_SECONDS = 0.5
_REPORT_SECONDS = 0.2
#: A server marks its unfinished jobs this often. Three missed marks mean that it has died.
MARK_SECONDS = 3
#: Of one kind, for one visitor.
_MOST_WAITING = 8
#: A tuning is asked to stop at its cap, and has this share of it again to hand in what it has.
_TUNING_GRACE = 0.25


class Progress:
    """A polled job's link to its page. It lives in the worker."""

    def __init__(self, stem: Path, workers: int | None, cpu_seconds: float) -> None:
        #: For the job's own `workers` option.
        self.workers = workers
        self._stem, self._cpu_seconds = stem, cpu_seconds
        self._began, self._reported = time.process_time(), -math.inf

    def report(self, fraction: float, remark: str = "") -> None:
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            with suppress(OSError):
                self._stem.with_suffix(".progress").write_text(json.dumps({"fraction": fraction, "remark": remark}))

    def should_stop(self) -> bool:
        return time.process_time() - self._began > self._cpu_seconds or self._stem.with_suffix(".stop").exists()


@dataclass(eq=False)
class _Ticket:
    client: Client
    called: asyncio.Event = field(default_factory=asyncio.Event)


class _Queue:
    """Places go round the addresses, and then round the visitors at one address, whatever each has queued."""

    def __init__(self, places: int, most_waiting: int) -> None:
        self._places, self._most_waiting = places, most_waiting
        self._waiting: list[_Ticket] = []
        self._running: list[_Ticket] = []
        self._turns = itertools.count(1)
        self._last_turn: dict[str, int] = {}

    def enter(self, client: Client) -> _Ticket:
        own = sum(ticket.client.id == client.id for ticket in self._waiting)
        if client.is_limited and (own >= _MOST_WAITING or len(self._waiting) >= self._most_waiting):
            raise busy()
        self._waiting.append(ticket := _Ticket(client))
        self._call_next()
        return ticket

    def leave(self, ticket: _Ticket) -> None:
        self._waiting = [other for other in self._waiting if other is not ticket]
        self._running = [other for other in self._running if other is not ticket]
        self._call_next()
        if not self._running:
            self._last_turn.clear()

    def ahead_of(self, ticket: _Ticket) -> int:
        return len(self._running) + self._in_order().index(ticket)

    def _in_order(self) -> list[_Ticket]:
        turn = self._last_turn.get
        return sorted(self._waiting, key=lambda ticket: (turn(ticket.client.address, 0), turn(ticket.client.id, 0)))

    def _call_next(self) -> None:
        while len(self._running) < self._places:
            served = {ticket.client.id for ticket in self._running if ticket.client.is_limited}
            ticket = next((ticket for ticket in self._in_order() if ticket.client.id not in served), None)
            if ticket is None:
                return
            self._waiting.remove(ticket)
            self._running.append(ticket)
            self._last_turn[ticket.client.address] = self._last_turn[ticket.client.id] = next(self._turns)
            ticket.called.set()


@dataclass(frozen=True)
class _PolledJob:
    kind: JobKind
    ticket: _Ticket
    task: "asyncio.Task[None]"


class Jobs:
    def __init__(self, folder: Path, workers: Workers, limits: SiteLimits, allowances: Mapping[str, Allowance]) -> None:
        self.folder, self._workers, self._limits, self._allowances = folder, workers, limits, allowances
        half = max(1, (os.cpu_count() or 1) // 2)
        places: dict[JobKind, int] = {"quick": 2, "upload": 2, "bot": half, "search": half, "tuning": half}
        self._queues = {kind: _Queue(count, limits.waiting_jobs) for kind, count in places.items()}
        self._polled: dict[Path, _PolledJob] = {}

    async def run(self, client: Client, kind: JobKind, function: Callable[..., T], *arguments: object) -> T:
        """The function's answer, from a worker. The function, its arguments and its answer are pickled."""
        self._allowance(kind).check(client)
        async with self._turn(kind, self._queues[kind].enter(client)):
            return await self._in_worker(client, kind, partial(function, *arguments))

    def start(
        self, client: Client, kind: JobKind, function: Callable[..., object], *arguments: object, key: str = ""
    ) -> str:
        """The id of a job that calls `function(*arguments, progress)`. Asking again with one `key` reuses it."""
        job = hashlib.sha256(f"{key} {current_language()}".encode()).hexdigest()[:32] if key else secrets.token_hex(16)
        stem = self._stem(client, job)
        if not (stem in self._polled or _is_alive(stem) or stem.with_suffix(".done").exists()):
            self._allowance(kind).check(client)
            self.folder.mkdir(exist_ok=True)
            for suffix in (".failed", ".stop", ".progress"):
                stem.with_suffix(suffix).unlink(missing_ok=True)
            seconds = self._limits.tuning_seconds if client.is_limited and kind == "tuning" else math.inf
            call = partial(_answer_as_json, function, arguments, stem, 1 if client.is_limited else None, seconds)
            ticket = self._queues[kind].enter(client)
            self._polled[stem] = _PolledJob(kind, ticket, asyncio.create_task(self._finish(stem, kind, ticket, call)))
            stem.with_suffix(".alive").touch()
        return job

    async def poll(self, client: Client, job: str) -> bytes:
        """The job's state as JSON. It waits a moment, so that a page needs no timer, which a hidden tab slows down."""
        stem = self._stem(client, job)
        if (polled := self._polled.get(stem)) and not (await asyncio.wait([polled.task], timeout=_POLL_SECONDS))[0]:
            if not polled.ticket.called.is_set():
                return to_json({"state": "waiting", "ahead": self._queues[polled.kind].ahead_of(polled.ticket)})
            return _running(stem)
        if not polled and _is_alive(stem):
            await asyncio.sleep(_POLL_SECONDS)
            return _running(stem)
        with suppress(FileNotFoundError):
            return b'{"state":"done","result":%b}' % await asyncio.to_thread(stem.with_suffix(".done").read_bytes)
        with suppress(FileNotFoundError):
            raise Refusal(**json.loads(stem.with_suffix(".failed").read_bytes()))
        raise Refusal("no-job", _("That work was broken off, or is too old. Start it again."))

    def stop(self, client: Client, job: str) -> None:
        """A running job is asked to hand in what it has. A waiting one gives up its place."""
        if _is_alive(stem := self._stem(client, job)) or stem in self._polled:
            stem.with_suffix(".stop").touch()
        if polled := self._polled.get(stem):
            polled.ticket.called.set()

    async def mark_alive(self) -> None:
        for stem in self._polled:
            with suppress(OSError):
                stem.with_suffix(".alive").touch()

    async def close(self) -> None:
        tasks = [polled.task for polled in self._polled.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _stem(self, client: Client, job: str) -> Path:
        return self.folder / hashlib.sha256(f"{client.id} {job}".encode()).hexdigest()[:32]

    def _allowance(self, kind: JobKind) -> Allowance:
        return self._allowances.get(kind, self._allowances["work"])

    @asynccontextmanager
    async def _turn(self, kind: JobKind, ticket: _Ticket) -> AsyncIterator[None]:
        try:
            await ticket.called.wait()
            yield
        finally:
            self._queues[kind].leave(ticket)

    async def _finish(self, stem: Path, kind: JobKind, ticket: _Ticket, call: Callable[[], bytes]) -> None:
        try:
            async with self._turn(kind, ticket):
                if stem.with_suffix(".stop").exists():
                    raise Refusal("cancelled", _("Stopped."))
                self._allowance(kind).check(ticket.client)
                answer = await self._in_worker(ticket.client, kind, call)
            await asyncio.to_thread(write_whole, stem.with_suffix(".done"), answer)
        except Exception as error:
            if not isinstance(error, TearsimError):
                logging.getLogger(__name__).exception("A job failed")
            refusal = as_refusal(error)
            with suppress(InputError):  # a full disk: the page hears that the job is gone
                failure = to_json({"code": refusal.code, "message": refusal.message, **refusal.details})
                await asyncio.to_thread(write_whole, stem.with_suffix(".failed"), failure)
        finally:
            del self._polled[stem]
            stem.with_suffix(".alive").unlink(missing_ok=True)

    async def _in_worker(self, client: Client, kind: JobKind, call: Callable[[], T]) -> T:
        for _attempt in range(2):  # a worker may have been killed from outside
            with suppress(BrokenExecutor):
                return await self._attempt(client, kind, call)
        raise Refusal("over-limit", _("That needs more time or memory than this site allows."))

    async def _attempt(self, client: Client, kind: JobKind, call: Callable[[], T]) -> T:
        caps, priority = Caps(self._limits.job_seconds, self._limits.job_mb), LOW
        if kind == "quick":
            caps = replace(caps, cpu_seconds=self._limits.quick_seconds)
        if kind == "tuning":
            caps, priority = replace(caps, cpu_seconds=self._limits.tuning_seconds * (1 + _TUNING_GRACE)), LOWEST
        if not client.is_limited and kind != "bot":
            caps = Caps(math.inf, math.inf)
        worker = await self._workers.take(priority)
        try:
            return await worker.run(call, caps)
        finally:
            self._allowance(kind).spend(client, worker.cpu_seconds)
            if worker.is_fit:
                self._workers.give_back(worker)
            else:
                await asyncio.to_thread(worker.close)


def _is_alive(stem: Path) -> bool:
    with suppress(OSError):
        return time.time() - stem.with_suffix(".alive").stat().st_mtime < 3 * MARK_SECONDS
    return False


def _running(stem: Path) -> bytes:
    state = {"state": "running", "fraction": 0, "remark": ""}
    with suppress(OSError, ValueError):  # not written yet, or half written
        state |= json.loads(stem.with_suffix(".progress").read_bytes())
    return to_json(state)


def _answer_as_json(
    function: Callable[..., object], arguments: tuple[Any, ...], stem: Path, workers: int | None, cpu_seconds: float
) -> bytes:
    return to_json(function(*arguments, Progress(stem, workers, cpu_seconds)))
