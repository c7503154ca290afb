"""The solver's work for a table: one search at a time, in the background, and never while players are tearing."""

import threading
import time
from collections.abc import Callable, Hashable

from tearsim.table.refusal import Refusal
from tearsim.table.views import View

Progress = Callable[[float, str], None]

_REMEMBERED = 20
#: A page asks several times a second while it waits. A search that nobody asks about is given up.
_PATIENCE_SECONDS = 5


class _GivenUpError(Exception):
    pass


class Pars:
    def __init__(self, is_tearing: Callable[[], bool]) -> None:
        self._is_tearing = is_tearing
        self._found: dict[Hashable, View | Exception] = {}
        self._thread: threading.Thread | None = None
        self._question: Hashable = None
        self._asked = self._fraction = 0.0

    def ask(self, question: Hashable, search: Callable[[Progress], View]) -> View:
        """`par` once it has been found, and until then the `progress`. Asking starts the search."""
        is_searching = self._thread is not None and self._thread.is_alive()
        found = self._found.get(question)
        if isinstance(found, Exception):
            del self._found[question]
            raise found
        if found:
            return {"par": found}
        if self._is_tearing():
            raise Refusal("not-now", "the solver waits while a round's clock is running")
        if not is_searching:
            self._question, self._fraction, self._asked = question, 0, time.monotonic()
            self._thread = threading.Thread(target=self._run, args=(question, search), daemon=True)
            self._thread.start()
        if question != self._question:
            return {"progress": 0}
        self._asked = time.monotonic()
        return {"progress": self._fraction}

    def stop(self) -> None:
        self._asked = -_PATIENCE_SECONDS
        if self._thread:
            self._thread.join(2)

    def _run(self, question: Hashable, search: Callable[[Progress], View]) -> None:
        try:
            self._found[question] = search(self._report)
        except _GivenUpError:
            return
        except Exception as error:  # whoever asks next hears of it
            self._found[question] = error
        if len(self._found) > _REMEMBERED:
            del self._found[next(iter(self._found))]

    def _report(self, fraction: float, _remark: str) -> None:
        if self._is_tearing() or time.monotonic() - self._asked > _PATIENCE_SECONDS:
            raise _GivenUpError
        self._fraction = fraction
