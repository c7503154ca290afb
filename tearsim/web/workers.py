"""Worker processes, which do all heavy work so that no stroke waits for it. One that passes its caps is killed."""

import asyncio
import importlib
import os
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TypeVar

import psutil

from tearsim.errors import InputWarning
from tearsim.language import _, current_language, using_language
from tearsim.processes import process_pool
from tearsim.table.refusal import Refusal
from tearsim.web.limits import MB

T = TypeVar("T")

#: Priority classes on Windows, and elsewhere nice values.
LOW = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 8)
LOWEST = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
_WATCH_SECONDS = 0.05
_IDLE_SECONDS = 600
#: A worker that a job has left this large is not used again.
_KEPT_MB = 500
#: Most jobs need this module, and its import is not to be charged to whoever comes first.
_PRELOADED = "tearsim.web.table.practice_routes"


@dataclass(frozen=True)
class Caps:
    cpu_seconds: float
    megabytes: float


class Worker:
    def __init__(self, priority: int) -> None:
        self.priority, self.idle_since = priority, 0.0
        #: What its latest job has used.
        self.cpu_seconds = 0.0
        self.is_fit = True
        with ExitStack() as stack:
            self._pool = stack.enter_context(process_pool(1))
            self.process = psutil.Process(self._pool.submit(_prepare, priority).result())
            self.close = stack.pop_all().close

    @property
    def is_alive(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return self.process.status() != psutil.STATUS_ZOMBIE
        return False

    async def run(self, call: Callable[[], T], caps: Caps) -> T:
        """Raises BrokenExecutor if something else kills the process."""
        self.is_fit, self.cpu_seconds = False, 0
        try:
            began = sum(self.process.cpu_times()[:2])
            answer = asyncio.wrap_future(self._pool.submit(_in_language, current_language(), call))
            # A job that is broken off is no fault for asyncio to log.
            answer.add_done_callback(lambda done: done.cancelled() or done.exception())
            while True:
                await asyncio.wait([answer], timeout=_WATCH_SECONDS)
                self.cpu_seconds = sum(self.process.cpu_times()[:2]) - began
                megabytes = self.process.memory_info().rss / MB
                if answer.done():
                    break
                if self.cpu_seconds > caps.cpu_seconds or megabytes > caps.megabytes:
                    raise Refusal("over-limit", _("That needs more time or memory than this site allows."))
        except psutil.NoSuchProcess:
            raise BrokenExecutor from None
        self.is_fit = megabytes < min(_KEPT_MB, caps.megabytes) and not isinstance(answer.exception(), BrokenExecutor)
        return answer.result()


class Workers:
    """Started when they are needed, and stopped when they have been idle for a while."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._starting = {LOW: threading.Lock(), LOWEST: threading.Lock()}

    async def take(self, priority: int) -> Worker:
        if worker := self._take_idle(priority):
            return worker
        starting = asyncio.get_running_loop().run_in_executor(None, self._take_or_start, priority)
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:
            self.give_back(await starting)
            raise

    def _take_idle(self, priority: int) -> Worker | None:
        """The one used last, whose caches are the freshest."""
        with self._lock:
            worker = next((each for each in reversed(self._idle) if each.priority == priority and each.is_alive), None)
            self._idle = [each for each in self._idle if each is not worker]
            return worker

    def _take_or_start(self, priority: int) -> Worker:
        # One starts at a time. By then another is often idle again.
        with self._starting[priority]:
            return self._take_idle(priority) or Worker(priority)

    def start_one(self) -> None:
        with self._starting[LOW]:
            self.give_back(self._take_idle(LOW) or Worker(LOW))

    def give_back(self, worker: Worker) -> None:
        worker.idle_since = time.monotonic()
        with self._lock:
            self._idle.append(worker)

    def stop_idle(self, seconds: float = _IDLE_SECONDS) -> None:
        with self._lock:
            old = [worker for worker in self._idle if time.monotonic() - worker.idle_since >= seconds]
            self._idle = [worker for worker in self._idle if worker not in old]
        for worker in old:
            worker.close()


def _prepare(priority: int) -> int:
    with suppress(psutil.AccessDenied):  # its priority is lower already
        psutil.Process().nice(priority)
    warnings.simplefilter("ignore", InputWarning)  # they are for the page, which gets those that a job captures
    importlib.import_module(_PRELOADED)
    return os.getpid()


def _in_language(language: str, call: Callable[[], T]) -> T:
    with using_language(language):
        return call()
