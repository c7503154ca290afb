"""What the benchmarks share: the second release to run beside this checkout, and medians of several runs."""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SECOND_RELEASE = "a023325"


@contextmanager
def second_release() -> Iterator[Path]:
    """A temporary folder with that release's files, taken from git."""
    archive = subprocess.run(["git", "archive", SECOND_RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def environment(tree: Path) -> dict[str, str]:
    """Variables under which a new Python process imports the tearsim in `tree`, and compiles it only once."""
    return os.environ | {"PYTHONPATH": str(tree), "PYTHONSAFEPATH": "1", "PYTHONDONTWRITEBYTECODE": ""}


def python_in(tree: Path, *arguments: object) -> str:
    """Run Python with the tearsim in `tree`, which is ROOT or the second release, and return what it prints."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment(tree), stdout=subprocess.PIPE, text=True, check=True).stdout


def median_seconds(*jobs: Callable[[], object], runs: int = 5) -> list[float]:
    """Each job's median time. The jobs take turns, so that a busy moment slows all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(runs):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]
