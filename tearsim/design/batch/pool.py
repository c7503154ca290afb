"""A pool of worker processes.

The standard library's pool either forks, which is unsafe beside threads, or imports the user's script again in
each worker, which needs a main guard. Its workers also outlive a killed parent. These start afresh, import only
tearsim, and leave when their input closes.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue

from tearsim.design.batch.task import BatchError, Runner, perform

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_MOST_BY_DEFAULT = 16


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_BY_DEFAULT)


def run_here(tasks: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    return ((key, perform(line)) for key, line in tasks.items())


@contextmanager
def pool(size: int) -> Iterator[Runner]:
    """Up to `size` workers, started as tasks need them and stopped on leaving, finished or not."""
    workers: list[_Worker] = []
    idle = SimpleQueue[_Worker]()

    def ask(line: str) -> str:
        worker = idle.get()
        try:
            return worker.ask(line)
        finally:
            idle.put(worker)

    def run(tasks: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        while len(workers) < min(size, len(tasks)):
            workers.append(_Worker())
            stack.callback(workers[-1].stop)
            idle.put(workers[-1])
        keys = {threads.submit(ask, line): key for key, line in tasks.items()}
        return ((keys[future], future.result()) for future in as_completed(keys))

    threads = ThreadPoolExecutor(size)
    with ExitStack() as stack:
        stack.callback(threads.shutdown, cancel_futures=True)
        yield run


class _Worker:
    def __init__(self) -> None:
        paths = os.pathsep.join(os.path.abspath(path) for path in sys.path)  # noqa: PTH100
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "tearsim.design.batch.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD | {"PYTHONPATH": paths},
                text=True,
                # Out of Ctrl-C's reach, on POSIX and on Windows: the parent stops its workers.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise BatchError(f"a worker process can't be started: {error.strerror}; use fewer workers") from None

    def ask(self, line: str) -> str:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, ValueError):
            print(line, file=self._process.stdin, flush=True)
            if (answer := self._process.stdout.readline()).endswith("\n"):
                return str(answer.rstrip())
        raise BatchError("a worker process stopped in mid-task; if memory ran out, use fewer workers")

    def stop(self) -> None:
        with suppress(OSError), self._process:  # leaving closes its pipes and waits for it
            self._process.kill()
