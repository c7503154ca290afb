"""`tune`, and the result that it returns."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, get_args

from tearsim.design.balance.advice import Recommendation, on_sheet, standing
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.rating import RatedSheet
from tearsim.design.balance.report import as_progress, chosen_deck
from tearsim.design.balance.sheet_report import SheetReport
from tearsim.design.balance.tasks import HAND, Method, Progress, as_positive
from tearsim.design.tune.annealing import SCALE
from tearsim.design.tune.constraints import Part, as_locks
from tearsim.design.tune.drafts import Change, changes
from tearsim.design.tune.search import TuningLimit, TuningSearch
from tearsim.errors import InputError, quote, suggest, within_limit
from tearsim.files.text import PathLike
from tearsim.play.batch import batch
from tearsim.processes import worker_count
from tearsim.quest.cards import Deck
from tearsim.quest.grammar import counted, listed
from tearsim.quest.scoring import as_sheet
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import LENGTH

EFFORT = 1.0
#: For a new game, which should be ready in a minute and a half on two cores.
CREATE_EFFORT = 0.5
MAX_ICONS = 600
#: Assumed of a cluster, to judge what fits in the time.
_CLUSTER_WORKERS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """A tuned game, and what was changed."""

    #: It carries its deck. If nothing better was found, both are as they were.
    sheet: Sheet
    #: Whether Ctrl-C or `cancel` ended the search early.
    stopped: bool
    _method: Method
    _before: RatedSheet | None
    _after: RatedSheet | None
    _changes: tuple[Change, ...]

    def __repr__(self) -> str:
        return f"<Tuning. {self}>"

    def __str__(self) -> str:
        before, after = self._before, self._after
        if before is None or after is None:
            return "Stopped before the first rating, so the game is unchanged."
        rating = f"{after.rating:.0f} ± {after.error:.0f} of 100"
        if not self.improved:
            found = "Stopped before anything better was found" if self.stopped else "Nothing better was found"
            return f"{found}, so the game is unchanged. It rates {rating}. {standing(after)}"
        counts = Counter[str](change.change for change in self._changes)
        words = {"points": "{} repriced", "kind": "{} changed in kind", "move": "{} moved"}
        done = listed(
            text.format(counted(counts[key], "card" if key == "points" else "icon"))
            for key, text in words.items()
            if counts[key]
        )
        state = (
            "It was stopped early, so the new rating is from the search’s own games."
            if self.stopped
            else standing(after)
        )
        if abs((new := after.figures.expert) - (old := before.figures.expert)) > SCALE * old:
            state += f" The expert’s mean could not be kept: it went from {old:.0f} to {new:.0f}."
        return f"The rating went from {before.rating:.0f} to {rating}, with {done}. {state}"

    @property
    def balanced(self) -> bool:
        """Whether the result clearly met every measure, in games that the search had not seen."""
        return self._after is not None and self._after.balanced and not (self.stopped and self.improved)

    @property
    def advice(self) -> list[str]:
        """What is still to fix, such as a recipe."""
        return [f"{one.finding} {one.remedy}" for one in self._faults]

    @property
    def _faults(self) -> list[Recommendation]:
        found = on_sheet(SheetReport(self._after)) if self._after and not self.stopped else []
        return [one for one in found if one.level == "fix"]

    @property
    def deck(self) -> Deck:
        return chosen_deck(self.sheet, None)

    @property
    def before(self) -> float | None:
        """The original's rating out of 100. None if the search was stopped before it had one."""
        return self._before.rating if self._before else None

    @property
    def after(self) -> float | None:
        return self._after.rating if self._after else None

    @property
    def improved(self) -> bool:
        return bool(self._changes)

    @property
    def changes(self) -> list[str]:
        """A sentence for each card and icon that differs."""
        return [change.text for change in self._changes]

    def to_dict(self) -> dict[str, Any]:
        rated = {"before": self._before, "after": self._after}
        return {
            "before": self.before,
            "after": self.after,
            "error": self._after and self._after.error,
            "balanced": self.balanced,
            "improved": self.improved,
            "stopped": self.stopped,
            "summary": str(self),
            "seed": self._method.seed,
            "rating_effort": self._method.effort,
            "marks": {when: sheet and sheet.marks for when, sheet in rated.items()},
            "measures": {
                when: sheet and sheet.measures | {"expert": round(float(sheet.figures.expert), 1)}
                for when, sheet in rated.items()
            },
            "advice": [one.to_dict() for one in self._faults],
            "changes": [change.to_dict() for change in self._changes],
        }


class _CancelledError(Exception):
    pass


def tune(
    sheet: Sheet,
    *,
    deck: Deck | None = None,
    seconds: float | None = None,
    effort: float | None = None,
    seed: int = 0,
    only: Part | None = None,
    lock: Iterable[str] = (),
    length: float = LENGTH,
    hand: str = HAND,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: PathLike | None = None,
    progress: Progress | None = None,
    cancel: Callable[[], bool] | None = None,
) -> Tuning:
    """Reprice the cards and rework the layout, so that whole games of it are balanced.

    It takes about `seconds`; or, given `effort` (1 by default), a fixed amount of work, so that a seed always gives
    the same game. `only` is "points" or "layout", and `lock` has the ids of cards and icons to leave alone.
    On Ctrl-C, or once `cancel()` is true, it returns its best so far. The other options are those of `balance`.
    """
    sheet, report = as_sheet(sheet), as_progress(progress)
    cards = chosen_deck(sheet, deck)
    check_tunable(sheet, cards)
    if only is not None and only not in get_args(Part):
        raise InputError(f"can't tune only {quote(only)}; {suggest(str(only), get_args(Part))}")
    if cancel is not None and not callable(cancel):
        raise InputError(f"cancel must be a function that says whether to stop, not {quote(cancel)}")
    if seconds is None:
        budget = TuningLimit.of_effort(as_positive("effort", EFFORT if effort is None else effort))
    elif effort is None:
        processes = worker_count(workers) if scheduler is None else _CLUSTER_WORKERS
        budget = TuningLimit(math.inf, as_positive("seconds", seconds), workers=processes)
    else:
        raise InputError("give seconds or effort, not both")
    method = Method.checked(budget.rating_effort, seed, length, hand)
    search = TuningSearch(sheet, cards, method, budget, locks=as_locks(lock, sheet, cards), only=only)

    def watch(fraction: float, remark: str) -> None:
        report(fraction, remark)
        if cancel and cancel():
            raise _CancelledError

    try:
        with batch(workers=workers, scheduler=scheduler, resume=resume) as tasks:
            search.run(tasks, watch)
    except (KeyboardInterrupt, _CancelledError):
        return _result(search, method)
    report(1, "")
    return _result(search, method)


def check_tunable(sheet: Sheet, deck: Deck) -> None:
    within_limit(len(sheet.icons), MAX_ICONS, "icons on a sheet to tune")
    Piles(sheet, deck)


def _rank(rated: RatedSheet) -> tuple[bool, bool, float]:
    return rated.passes, not rated.mispriced, rated.rating


def _result(search: TuningSearch, method: Method) -> Tuning:
    sheet, deck, before, after, stopped = search.sheet, search.deck, search.before, search.after, not search.confirmed
    if before is None or after is None or _rank(after) <= _rank(before):
        return Tuning(replace(sheet, deck=deck), stopped, method, before, before, ())
    found = tuple(changes(sheet, deck, search.piles, search.draft))
    return Tuning(replace(after.sheet, deck=after.deck), stopped, method, before, after, found)
