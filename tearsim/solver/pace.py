"""When to stop searching: after some seconds, or after some steps, which repeats exactly."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tearsim.quest.words import counted

Progress = Callable[[float, str], None]

#: A step is about the work of outlining one piece.
STEPS_PER_EFFORT = 60


@dataclass
class Pace:
    #: Seconds if `timed`, else steps.
    allowance: float
    timed: bool
    progress: Progress | None = None
    #: The pace that this one is a share of.
    whole: "Pace | None" = None
    steps: float = 0
    points: int = 0
    started: float = field(default_factory=time.monotonic)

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

    def share(self, fraction: float) -> "Pace":
        """A pace for this much of what is left."""
        return Pace(self.left * fraction, self.timed, whole=self)

    def found(self, points: int) -> None:
        """Report progress. The points count only on the whole pace."""
        self.points = max(self.points, points)
        if self.whole:
            self.whole.found(0)
        elif self.progress:
            self.progress(self.fraction, f"best found: {counted(self.points, 'point')}" if self.points else "")

    def finish(self, points: int) -> None:
        self.allowance, self.points = 0, points
        self.found(points)
