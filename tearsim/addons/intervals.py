"""95% confidence intervals for what a simulation counts, in constant memory."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% confidence interval. With a single sample, a mean has no interval."""

    value: float
    low: float | None
    high: float | None

    def __format__(self, spec: str) -> str:
        """`f"{estimate:.1%}"` gives `61.2% (60.1% to 62.3%)`."""
        if self.low is None or self.high is None:
            return format(self.value, spec)
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def rate(hits: int, tries: int) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too. `tries` is at least 1."""
    centre = (hits + _Z**2 / 2) / (tries + _Z**2)
    reach = _Z * math.sqrt(hits * (tries - hits) / tries + _Z**2 / 4) / (tries + _Z**2)
    return Estimate(hits / tries, centre - reach if hits else 0.0, centre + reach if hits < tries else 1.0)


def share(hits: int, tries: int) -> Estimate | None:
    return rate(hits, tries) if tries else None


class RunningMean:
    """The mean of the values added so far, by Welford's method. Unless they are `signed`, its interval stops at 0."""

    def __init__(self, *, signed: bool = False) -> None:
        self._floor = -math.inf if signed else 0.0
        self.count = 0
        self._mean = 0.0
        self._squares = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        gap = value - self._mean
        self._mean += gap / self.count
        self._squares += gap * (value - self._mean)

    def estimate(self) -> Estimate | None:
        """The mean with Student's interval, or None if nothing was added."""
        from scipy.special import stdtrit  # slow to import, and a game in play never needs it

        if self.count < 2:
            return Estimate(self._mean, None, None) if self.count else None
        error = math.sqrt(self._squares / (self.count - 1) / self.count)
        reach = float(stdtrit(self.count - 1, 0.975)) * error
        return Estimate(self._mean, max(self._floor, self._mean - reach), self._mean + reach)
