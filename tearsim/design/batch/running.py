"""A batch: where its tasks run, and which of them are done already."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from tearsim.design.batch.cluster import cluster
from tearsim.design.batch.journal import Journal
from tearsim.design.batch.pool import default_workers, pool, run_here
from tearsim.design.batch.task import Runner, key_of, result_of
from tearsim.errors import InputError, as_count, quote, within_limit
from tearsim.files.text import PathLike

MAX_WORKERS = 256


@dataclass(frozen=True)
class Batch:
    _run: Runner
    _journal: Journal

    def results(self, tasks: Sequence[str], progress: Callable[[int, int], None]) -> list[Any]:
        """In the tasks' order. `progress` hears how many are done, and how many of those were done before."""
        keys, answers = [key_of(line) for line in tasks], self._journal.answers
        waiting = {key: line for key, line in zip(keys, tasks, strict=True) if key not in answers}
        reused = len(keys) - len(waiting)
        progress(reused, reused)
        for done, (key, answer) in enumerate(self._run(waiting), reused + 1):
            result_of(answer)  # a failure stops the batch, and is not recorded
            self._journal.record(key, answer)
            progress(done, reused)
        return [result_of(answers[key]) for key in keys]


@contextmanager
def batch(*, workers: int | None, scheduler: str | None, resume: PathLike | None) -> Iterator[Batch]:
    with _runner(workers, scheduler) as run:
        yield Batch(run, Journal(resume))


def _runner(workers: int | None, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler is None:
        size = default_workers() if workers is None else as_count("workers", workers, least=1)
        within_limit(size, MAX_WORKERS, "workers")
        return nullcontext(run_here) if size == 1 else pool(size)
    if workers is not None:
        raise InputError("give workers or scheduler, not both: a cluster has workers of its own")
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address such as tcp://127.0.0.1:8786, not {quote(scheduler)}")
    return cluster(scheduler.strip())
