"""Worker processes that need no main guard in the user's script, and that end when their parent does."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from multiprocessing import Pipe, connection
from typing import Any, TypeVar

from tearsim.errors import TearsimError, as_count, within_limit

MAX_WORKERS = 256
_MOST_BY_DEFAULT = 16
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class WorkerError(TearsimError):
    """A task failed, or the processes or the cluster that should run it did."""


def worker_count(workers: int | None) -> int:
    """A `workers` option, checked. None is one for each core."""
    if workers is None:
        import loky

        return int(min(loky.cpu_count(), _MOST_BY_DEFAULT))
    count = as_count("workers", workers, least=1)
    within_limit(count, MAX_WORKERS, "workers")
    return count


def map_in_processes(
    function: Callable[[Item], Answer], items: Iterable[Item], *, workers: int | None
) -> Iterator[Answer]:
    """The function's answer for each item, in order. With one worker or one item, no process is started."""
    items = list(items)
    if (size := min(worker_count(workers), len(items))) <= 1:
        yield from map(function, items)
        return
    with process_pool(size) as pool:
        for future in [pool.submit(function, item) for item in items]:
            yield result_of(future)


def first_finished(futures: Iterable[Future[Answer]]) -> set[Future[Answer]]:
    """Wait until some have finished. It waits in short spells, as Ctrl-C can't end an endless wait on Windows."""
    waiting = list(futures)
    while not (done := wait(waiting, timeout=0.2, return_when=FIRST_COMPLETED).done) and waiting:
        pass
    return done


def result_of(future: Future[Answer]) -> Answer:
    first_finished([future])
    return future.result()


@contextmanager
def process_pool(size: int) -> Iterator[Executor]:
    """Workers that ignore Ctrl-C, and are killed on leaving the block whether or not they have finished."""
    import loky

    watched, held = Pipe(duplex=False)
    with watched, held:
        try:
            pool = loky.ProcessPoolExecutor(size, initializer=_start_worker, initargs=(watched,), env=_ONE_THREAD)
            with _ctrl_c_blocked():
                pool.submit(int)  # the first task starts all the workers
        except OSError as error:
            raise WorkerError(f"a worker process can't be started: {error.strerror}; use fewer workers") from None
        try:
            yield pool
        except BrokenExecutor:
            raise WorkerError("a worker process stopped in mid-task; if memory ran out, use fewer workers") from None
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Processes started inside inherit the block, so Ctrl-C can't make them print a traceback while they import."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(watched: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # native solvers print to stdout at times
    threading.Thread(target=_exit_with_parent, args=(watched,), daemon=True).start()


def _exit_with_parent(watched: Any) -> None:
    """Only the parent holds the pipe's other end, so it closes even if the parent is killed."""
    try:
        connection.wait([watched])
    finally:
        os._exit(0)
