"""Rating and tuning a draft. Each runs in a thread, while the page asks how far it has come."""

import re
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Annotated, Literal

from pydantic import Field

from tearsim.design.balance.report import balance
from tearsim.design.tune.tuning import tune
from tearsim.files.models import Model
from tearsim.quest.grammar import counted
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.editor.draft import Draft, draft_view

ABANDONED_SECONDS = 30
_POLL_SECONDS = 0.4


class Progress:
    """What a job tells its page, and the page's wish that it stop."""

    def __init__(self) -> None:
        self.fraction, self.remark = 0.0, "Starting"
        self.cancelled = threading.Event()
        self.last_asked = time.monotonic()

    def report(self, fraction: float, remark: str) -> None:
        self.fraction, self.remark = fraction, remark

    def should_stop(self) -> bool:
        return self.cancelled.is_set() or self.is_abandoned()

    def is_abandoned(self) -> bool:
        """The page has stopped asking for longer than a reload takes."""
        return time.monotonic() - self.last_asked > ABANDONED_SECONDS


class Order(Model):
    draft: Draft
    effort: Annotated[float, Field(gt=0, le=100)]
    hand: str
    length: float

    def run(self, progress: Progress) -> View:
        raise NotImplementedError


class Rate(Order):
    def run(self, progress: Progress) -> View:
        def report(fraction: float, remark: str) -> None:
            if progress.should_stop():
                raise Refusal("cancelled", "Stopped.")
            progress.report(fraction, remark)

        sheet, deck = self.draft.game()
        found = balance(
            sheet, deck=deck, effort=self.effort, hand=self.hand, length=self.length, games=0, progress=report
        )
        data = found.to_dict()
        [about] = data["sheets"]
        advice = [one | {"remedy": _in_page_terms(one["remedy"])} for one in (*data["advice"], *about["advice"])]
        marked = {icon for one in advice for icon in one["icons"]}
        if unused := [icon for face in about["unused"].values() for icon in face if icon not in marked]:
            finding = f"The solver's plans leave {counted(len(unused), 'icon')} unused."
            remedy = "Some are normal, as obstacles. Tune puts more of them to use."
            advice.append({"level": "note", "finding": finding, "remedy": remedy, "icons": unused})
        return {"rating": about["rating"], "marks": about["marks"], "advice": advice, "html": found.to_html()}


def _in_page_terms(remedy: str) -> str:
    """The report names commands where the page has a button and a field."""
    remedy = re.sub(r"`tearsim tune[^`]*`", "Tune", remedy)
    return re.sub(r"`tearsim balance --length ([\d.]+)`", r"\1 mm under Options", remedy)


class Tune(Order):
    seed: int
    only: Literal["points", "layout"] | None
    lock: list[str]

    def run(self, progress: Progress) -> View:
        sheet, deck = self.draft.game()
        options = self.model_dump(exclude={"draft", "notes"})
        tuning = tune(sheet, deck=deck, progress=progress.report, cancel=progress.should_stop, **options)
        return tuning.to_dict() | {"draft": draft_view(tuning.sheet)}


ORDERS: dict[str, type[Order]] = {"rate": Rate, "tune": Tune}


class Jobs:
    """Runs one job at a time, since each uses every core."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "tearsim-job")
        self._jobs: dict[str, tuple[Progress, Future[View]]] = {}

    def start(self, run: Callable[[Progress], View]) -> str:
        # A result outlasts its first delivery, which may have gone to a page that was being reloaded.
        for old, (asked, future) in list(self._jobs.items()):
            if future.done() and asked.is_abandoned():
                self._jobs.pop(old, None)
        job, progress = secrets.token_hex(8), Progress()
        self._jobs[job] = progress, self._thread.submit(run, progress)
        return job

    def poll(self, job: str, *, cancel: bool = False) -> View:
        """Waits a moment for the `result`, so that the page needs no timer, which a hidden tab would slow down."""
        if job not in self._jobs:
            raise Refusal("unknown-job", "tearsim was started again, or this tab was away too long. Try once more.")
        progress, future = self._jobs[job]
        progress.last_asked = time.monotonic()
        if cancel:
            progress.cancelled.set()
        if not wait([future], _POLL_SECONDS).done:
            remark = progress.remark if future.running() else "Waiting for another tab's work"
            return {"fraction": progress.fraction, "remark": remark}
        return {"result": future.result()}

    def close(self) -> None:
        for progress, _ in list(self._jobs.values()):
            progress.cancelled.set()
        self._thread.shutdown(cancel_futures=True)
