"""How long a search may run: by the clock, or by a count of steps so that it repeats for a seed."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from tearsim.errors import InputError, quote
from tearsim.quest.grammar import counted
from tearsim.quest.settings import as_amount

Progress = Callable[[float, str], None]

SECONDS = 10.0
#: A step is about the work of outlining one piece.
STEPS_PER_EFFORT = 36


def as_progress(progress: Progress | None) -> Progress | None:
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of the fraction done and a remark, not {quote(progress)}")
    return progress


@dataclass
class SearchBudget:
    #: Seconds if `timed`, else steps.
    allowance: float
    timed: bool
    progress: Progress | None = None
    #: The budget that this one is a share of.
    whole: "SearchBudget | None" = None
    #: Whether it covers the whole task. Only then are its points reported as progress.
    complete: bool = False
    steps: float = 0
    points: int = 0
    started: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, seconds: float | None = None, effort: float | None = None, progress: Progress | None = None) -> Self:
        """The budget for a caller's options, which are checked."""
        progress = as_progress(progress)
        if effort is None:
            return cls(as_amount("seconds", SECONDS if seconds is None else seconds), timed=True, progress=progress)
        if seconds is not None:
            raise InputError("give seconds or effort, not both")
        return cls(as_amount("effort", effort) * STEPS_PER_EFFORT, timed=False, progress=progress)

    @property
    def used(self) -> float:
        return time.monotonic() - self.started if self.timed else self.steps

    @property
    def left(self) -> float:
        return max(self.allowance - self.used, 0)

    @property
    def over(self) -> bool:
        return not self.left

    @property
    def fraction(self) -> float:
        return min(self.used / self.allowance, 1) if self.allowance else 1

    def spend(self, steps: float) -> None:
        self.steps += steps
        if self.whole:
            self.whole.spend(steps)

    def share(self, fraction: float) -> "SearchBudget":
        """A budget for this much of what is left."""
        return SearchBudget(self.left * fraction, self.timed, whole=self)

    def parts(self, weights: Sequence[float]) -> Iterator["SearchBudget"]:
        """Budgets for searches in turn. They share the time; by effort, each has its weight times the allowance."""
        steps = self.allowance
        if not self.timed:
            self.allowance *= sum(weights)
        for n, weight in enumerate(weights):
            allowance = self.left * weight / sum(weights[n:]) if self.timed else steps * weight
            yield SearchBudget(allowance, self.timed, whole=self, complete=True)

    def found(self, points: int) -> None:
        """Report progress."""
        self.points = max(self.points, points)
        if self.whole:
            self.whole.found(points if self.complete else 0)
        elif self.progress:
            self.progress(self.fraction, f"best found: {counted(self.points, 'point')}" if self.points else "")

    def finish(self, points: int) -> None:
        self.allowance, self.points = 0, points
        self.found(points)
