"""The search in rounds: anneal on the estimate, solve the result, correct the estimate, and go on."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from tearsim.design.balance.rating import RatedSheet
from tearsim.design.balance.solving import (
    Deal,
    Method,
    Progress,
    cards_of,
    cards_text,
    deals_on,
    part_of,
    run_part,
    sheet_text,
    solve_sheets,
)
from tearsim.design.batch import Batch, task
from tearsim.design.tune.constraints import Part
from tearsim.design.tune.drafts import Draft
from tearsim.quest.cards import Deck
from tearsim.quest.sheet import Sheet

ROUNDS_AN_EFFORT = 5
#: Each round anneals this many times, whatever the number of workers, and solves the best result.
_CHAINS = 2
_STEPS, _FEWEST_STEPS = 900, 80
#: For each round: the temperature that annealing starts at, and the cost of a change that is yet to be solved.
#: After the last, the final few repeat.
_SCHEDULE = (0.08, 0.0), (0.05, 0.0), (0.03, 0.01), (0.015, 0.025), (0.01, 0.04)
_REPEATED = 3
#: The search ends after so many rounds in a row that propose nothing new.
_PATIENCE = 3
_SEARCH_TRIALS = 20
_LEAST_EFFORT = 0.05
#: On a usual processor, for one solve at an effort of 1.
_SOLVE_SECONDS = 0.6


@dataclass(frozen=True)
class Budget:
    """Rounds, or else seconds."""

    rounds: float
    seconds: float
    #: Below 1, solves and annealing are cut short, since the budget has no room for a full round.
    depth: float
    #: A guess at one rating, in case none can be timed because all were done by an earlier run.
    rating_seconds: float = 0

    @classmethod
    def of_effort(cls, effort: float) -> Self:
        return cls(max(1, round(ROUNDS_AN_EFFORT * effort)), math.inf, min(max(2.5 * effort, _LEAST_EFFORT), 1))

    @classmethod
    def of_seconds(cls, seconds: float, deals: Sequence[Deal], workers: int) -> Self:
        rating = _SOLVE_SECONDS * sum(1 if deal.bonus else 3 for deal in deals) / min(workers, len(deals))
        depth = min(max(round(seconds / (5 * rating), 2), _LEAST_EFFORT), 1)
        return cls(math.inf, seconds, depth, rating * depth)


@dataclass(frozen=True)
class Trial:
    draft: Draft
    rated: RatedSheet

    def to_json(self) -> dict[str, Any]:
        """What the estimate learns from."""
        plays = [
            {hand: play | {"tears": []} for hand, play in deal.items()} for deal in self.rated.solved.plays.values()
        ]
        return {"draft": self.draft, "plays": plays, "misprint": self.rated.marks["print"]}


class Search:
    """Its attributes hold what has been found so far, even if `run` is interrupted."""

    def __init__(
        self, sheet: Sheet, deck: Deck, method: Method, budget: Budget, *, locks: list[str], only: Part | None
    ) -> None:
        self.sheet, self.deck, self.cards = sheet, deck, cards_of(deals_on(sheet, deck))
        self._method, self._budget, self._began = method, budget, time.monotonic()
        self._original = Draft.unchanged(sheet, self.cards)
        self._given = {"sheet": sheet_text(sheet), "cards": cards_text(self.cards), "locks": locks, "only": only}
        self._trials: list[Trial] = []
        #: The original and the best draft, rated on the method's seed, which no round uses.
        self.before: RatedSheet | None = None
        self.after: RatedSheet | None = None

    @property
    def best(self) -> Trial | None:
        """Once `after` is known it alone decides, so that luck on a round's seed can't."""
        best = max(self._trials, key=lambda trial: trial.rated.rating, default=None)
        return best and Trial(best.draft, self.after or best.rated)

    def run(self, batch: Batch, progress: Progress) -> None:
        budget = self._budget
        # A round counts as two ratings on the bar.
        step = 1 / (2 + 2 * budget.rounds)

        def phase(start: float, stop: float, what: str) -> Progress:
            def report(fraction: float, _remark: str) -> None:
                progress(min(max(fraction, self._elapsed / budget.seconds), 0.99), what + self._so_far())

            return part_of(report, start * step, stop * step)

        self.before = self._rate(self._original, self._method, batch, phase(0, 1, "rating the game as it is"))
        rating_seconds = max(self._elapsed, budget.rating_seconds / 2)
        round_seconds, number, stale = 2 * rating_seconds, 0, 0
        while number < budget.rounds and stale < _PATIENCE:
            if number and self._elapsed + round_seconds + rating_seconds > budget.seconds:
                break
            began, what = self._elapsed, f"round {number + 1}"
            draft = self._anneal(number, batch, phase(2 * number + 1, 2 * number + 2, f"{what}: trying changes"))
            if draft == self._original or any(draft == trial.draft for trial in self._trials):
                stale += 1
            else:
                method = replace(self._method, seed=self._method.seed + 1000 + number, trials=_SEARCH_TRIALS)
                solving = self._elapsed
                rated = self._rate(draft, method, batch, phase(2 * number + 2, 2 * number + 3, f"{what}: solving"))
                self._trials.append(Trial(draft, rated))
                rating_seconds = max(1.15 * (self._elapsed - solving), budget.rating_seconds / 2)
                round_seconds, stale = max(self._elapsed - began, rating_seconds), 0
            number += 1
        if best := self.best:
            self.after = self._rate(
                best.draft, self._method, batch, phase(2 * number + 1, 2 * number + 2, "rating the result")
            )

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _so_far(self) -> str:
        return f"; {self.before.rating:.0f} to {self.best.rated.rating:.0f} so far" if self.before and self.best else ""

    def _anneal(self, number: int, batch: Batch, progress: Progress) -> Draft:
        from tearsim.design.balance.estimate import MOST_OBSERVATIONS  # late: SciPy is slow to import
        from tearsim.design.tune.annealing import anneal

        heat, caution = (
            _SCHEDULE[number]
            if number < len(_SCHEDULE)
            else _SCHEDULE[(number - len(_SCHEDULE)) % _REPEATED - _REPEATED]
        )
        # A draft a little worse than the best is worth going on from: the estimate has learnt most about it.
        ranks = [trial.rated.rating + 0.3 * n for n, trial in enumerate(self._trials)]
        start = self._trials[ranks.index(max(ranks))].draft if ranks else self._original
        given = self._given | {
            "length": self._method.length,
            "history": [trial.to_json() for trial in self._trials[-MOST_OBSERVATIONS:]],
            "start": start,
            "steps": max(round(_STEPS * self._budget.depth), _FEWEST_STEPS),
        }
        seeds = ([self._method.seed, number, chain] for chain in range(_CHAINS))
        tasks = [task(anneal, heat=heat, caution=caution, seed=seed, **given) for seed in seeds]
        return Draft.from_json(max(run_part(batch, tasks, "searches", progress), key=lambda one: one["score"])["draft"])

    def _rate(self, draft: Draft, method: Method, batch: Batch, progress: Progress) -> RatedSheet:
        game = draft.sheet(self.sheet), draft.deck(self.deck, self.cards)
        return RatedSheet(solve_sheets({self.sheet.name: game}, method, batch, progress, explain=False)[0])
