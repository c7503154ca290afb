"""Running many independent tasks: here, on worker processes or on Dask, with the same results, and resumably.

A task and its answer are always lines of JSON, so every runner and the progress file give the same values.
"""

import hashlib
import importlib
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tearsim.errors import InputError, MissingExtraError, TearsimError, quote
from tearsim.files.text import PathLike, as_path, write_whole
from tearsim.processes import WorkerError, process_pool, worker_count

#: Takes keys with their tasks, and yields each key with its answer as soon as that is ready. While it waits, it
#: yields None a few times a second, so that the caller can show progress or stop.
Runner = Callable[[Iterable[tuple[str, str]]], Iterator[tuple[str, str] | None]]

CONNECT_SECONDS = 5.0
WORKER_SECONDS = 60.0
_POLL_SECONDS = 0.2
#: Tasks are handed out only until this many, or this many characters of them, are waiting.
_MOST_WAITING, _MOST_WAITING_TEXT = 1_000, 50_000_000
_HEADER = json.dumps({"format": "tearsim-progress", "version": 1}).encode()


def task(function: Callable[..., object], **arguments: object) -> str:
    """A call of a module's function. Its arguments and its result must be JSON values."""
    return json.dumps([function.__module__, function.__name__, arguments], allow_nan=False)


def perform(line: str) -> str:
    module, name, arguments = json.loads(line)
    try:
        return json.dumps({"result": getattr(importlib.import_module(module), name)(**arguments)}, allow_nan=False)
    except TearsimError as error:
        return json.dumps({"error": str(error)})


def _result_of(answer: str) -> Any:
    reply = json.loads(answer)
    if "error" in reply:
        raise WorkerError(reply["error"])
    return reply["result"]


def _key_of(line: str) -> str:
    """Differs for any change to the task, or to the code that would answer it."""
    return hashlib.sha256(code_digest() + line.encode()).hexdigest()


@cache
def code_digest() -> bytes:
    """Of every module in the package, so that none is missed when the code is rearranged."""
    digest = hashlib.sha256(" ".join(map(version, ("numpy", "scipy", "shapely"))).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.digest()


class ProgressFile:
    """Answers by key, a line each on disk. Without a path, they are only kept in memory."""

    def __init__(self, path: PathLike | None) -> None:
        self._path = None if path is None else as_path(path)
        self.answers: dict[str, str] = {}
        if self._path is None:
            return
        with self._errors_named():
            if not self._path.exists() or (self._path.is_file() and not self._path.stat().st_size):
                write_whole(self._path, _HEADER)
            with self._path.open("rb+") as file:
                if not self._path.is_file() or file.readline(1000).strip() != _HEADER:
                    cause = "not a progress file of this version of tearsim; remove it or choose another name"
                    raise InputError(cause, source=str(path))
                for line in file:
                    self._read(line.strip())

    def _read(self, line: bytes) -> None:
        """A line that a crash cut short or damaged is skipped, so its task runs again."""
        check, _, entry = line.partition(b" ")
        if entry and check == _checksum(entry):
            key, _, answer = entry.decode().partition(" ")
            self.answers[key] = answer

    def record(self, key: str, answer: str) -> None:
        self.answers[key] = answer
        self.append(key, answer)

    def append(self, key: str, answer: str) -> None:
        if self._path is not None:
            entry = f"{key} {answer}".encode()
            with self._errors_named(), self._path.open("ab") as file:
                file.write(b"\n%s %s" % (_checksum(entry), entry))  # the break comes first, to close a cut line
                file.flush()
                os.fsync(file.fileno())

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"can't keep progress here: {error.strerror}", source=str(self._path)) from None


def _checksum(entry: bytes) -> bytes:
    return b"%08x" % zlib.crc32(entry)


@dataclass(frozen=True)
class Batch:
    _run: Runner
    _file: ProgressFile

    def results(self, tasks: Sequence[str], progress: Callable[[int, int], None]) -> list[Any]:
        """In the tasks' order. `progress` hears how many are done, and how many of those were done before."""
        keys, answers = [_key_of(line) for line in tasks], self._file.answers
        waiting = {key: line for key, line in zip(keys, tasks, strict=True) if key not in answers}
        done = reused = len(keys) - len(waiting)
        progress(done, reused)
        for finished in self._run(waiting.items()) if waiting else ():
            if finished:
                _result_of(finished[1])  # a failure stops the batch, and is not recorded
                self._file.record(*finished)
                done += 1
            progress(done, reused)
        return [_result_of(answers[key]) for key in keys]

    def as_finished(self, make: Callable[[int], str], count: int) -> Iterator[tuple[int, Any]]:
        """Each task's number and result, for tasks that all differ and are too many to hold. `make` gives each."""
        waiting = {}
        for number in range(count):
            if self._file.answers and (answer := self._file.answers.pop(_key_of(make(number)), None)):
                yield number, _result_of(answer)
            else:
                waiting[number] = ""

        def tasks() -> Iterator[tuple[str, str]]:
            for number in waiting:
                waiting[number] = _key_of(line := make(number))
                yield str(number), line

        for label, answer in filter(None, self._run(tasks()) if waiting else ()):
            result = _result_of(answer)
            self._file.append(waiting[int(label)], answer)
            yield int(label), result


@contextmanager
def batch(*, workers: int | None, scheduler: str | None, resume: PathLike | None) -> Iterator[Batch]:
    with _runner(workers, scheduler) as run:
        yield Batch(run, ProgressFile(resume))


def _runner(workers: int | None, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler is None:
        size = worker_count(workers)
        return nullcontext(_run_here) if size == 1 else _on_processes(size)
    if workers is not None:
        raise InputError("give workers or scheduler, not both: a cluster has workers of its own")
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address such as tcp://127.0.0.1:8786, not {quote(scheduler)}")
    return _on_dask(scheduler.strip())


def _run_here(tasks: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    return ((key, perform(line)) for key, line in tasks)


def _run_on(executor: Executor, tasks: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str] | None]:
    unsent, text = iter(tasks), 0
    sent: dict[Future[str], tuple[str, int]] = {}
    while True:
        while len(sent) < _MOST_WAITING and text < _MOST_WAITING_TEXT and (entry := next(unsent, None)):
            sent[executor.submit(perform, entry[1])] = entry[0], len(entry[1])
            text += len(entry[1])
        if not sent:
            return
        # With a timeout, as Ctrl-C can't end an endless wait on Windows.
        finished = wait(sent, _POLL_SECONDS, FIRST_COMPLETED).done
        for future in [future for future in sent if future in finished]:
            key, size = sent.pop(future)
            text -= size
            yield key, future.result(timeout=0)
        if not finished:
            yield None


@contextmanager
def _on_processes(size: int) -> Iterator[Runner]:
    """The processes start with the first task, so a run that finds all its work done starts none."""
    with ExitStack() as stack:
        pool = cache(lambda: stack.enter_context(process_pool(size)))
        yield lambda tasks: _run_on(pool(), tasks)


@contextmanager
def _on_dask(address: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError:
        raise MissingExtraError("dask") from None
    dask: Any = distributed  # it has few annotations
    name = f"the Dask scheduler at {quote(address)}"

    def run(tasks: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str] | None]:
        try:
            yield from _run_on(client.get_executor(pure=False), tasks)
        except (CancelledError, OSError, dask.KilledWorker, dask.client.ClosedClientError) as error:
            raise WorkerError(f"lost {name}, or its workers: {error}") from None

    try:
        client = _connect(dask, address)
    except OSError:
        raise WorkerError(f"can't reach {name}; check that `dask scheduler` is running there") from None
    except (ValueError, TypeError, RuntimeError, OverflowError) as error:
        raise InputError(f"can't use {name}: {error}; an address looks like tcp://127.0.0.1:8786") from None
    with client:
        _check_workers(client, name)
        yield run


def _connect(dask: Any, address: str) -> Any:
    class Client(dask.Client):  # type: ignore[misc]
        def start(self, **options: Any) -> None:
            try:
                super().start(**options)
            except BaseException:
                # Left to the garbage collector, it could close while Dask holds a lock that closing needs.
                self.close()
                raise

    return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)


def _check_workers(client: Any, name: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise WorkerError(f"{name} has no workers; start some with `dask worker ADDRESS`") from None
    ours = version("tearsim")
    if any(theirs != ours for theirs in client.run(version, "tearsim", on_error="return").values()):
        raise WorkerError(f"{name} has workers without tearsim {ours}; install it for them and for the scheduler")
