"""A table's own time, which passes only while there is a server for the players to reach."""

import time
from collections.abc import Callable


class Clock:
    """It stands still until `go`, so that a restart costs the players nothing before one of them is back."""

    def __init__(self, at: float = 0, source: Callable[[], float] = time.monotonic) -> None:
        self._at, self._source = at, source
        self._since: float | None = None

    def go(self) -> None:
        if self._since is None:
            self._since = self._source()

    def now(self) -> float:
        return round(self._at + (0 if self._since is None else self._source() - self._since), 3)
