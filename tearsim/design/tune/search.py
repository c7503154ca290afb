"""The search in rounds: anneal on the estimate, solve the result, correct the estimate, and go on."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

from tearsim.design.balance.rating import RatedSheet
from tearsim.design.balance.solving import (
    EFFORT,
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
from tearsim.design.tune.constraints import Part
from tearsim.design.tune.drafts import Variant
from tearsim.draw.scenery import title_box
from tearsim.play.batch import Batch, task
from tearsim.quest.cards import Deck
from tearsim.quest.sheet import Sheet

ROUNDS_AN_EFFORT = 5
#: Each round anneals this many times, whatever the number of workers, and solves the best result.
_CHAINS = 2
_STEPS, _FEWEST_STEPS = 900, 80
#: For each round: the temperature that annealing starts at, and the cost of a change that is yet to be solved.
#: The bold rounds come once, and the careful ones repeat.
_BOLD = (0.08, 0.0), (0.05, 0.0)
_CAREFUL = (0.03, 0.01), (0.015, 0.025), (0.01, 0.04)
#: The search ends after so many rounds in a row that propose nothing new.
_PATIENCE = 3
_SEARCH_TRIALS = 20
#: On a usual processor, for one solve at an effort of 1.
_SOLVE_SECONDS = 0.6
#: The work to come may take this much longer than the like of it did.
_SAFETY = 1.2


@dataclass(frozen=True)
class TuningLimit:
    """Rounds, or else seconds."""

    rounds: float
    seconds: float
    #: Of annealing, in each round.
    steps: int
    solver_effort: float = EFFORT
    #: A guess at one rating, in case none can be timed because an earlier run did them all.
    rating_seconds: float = 0

    @classmethod
    def of_effort(cls, effort: float) -> Self:
        """Less than a round's worth is one round that is cut short."""
        rounds = ROUNDS_AN_EFFORT * effort
        share = min(rounds, 1)
        return cls(max(1, round(rounds)), math.inf, max(round(_STEPS * share), _FEWEST_STEPS), EFFORT * share)

    @classmethod
    def of_seconds(cls, seconds: float, deals: Sequence[Deal], workers: int) -> Self:
        rating = _SOLVE_SECONDS * sum(1 if deal.bonus else 3 for deal in deals) / min(workers, len(deals))
        share = min(seconds / (4 * rating), 1)
        return cls(math.inf, seconds, max(round(_STEPS * share), _FEWEST_STEPS), rating_seconds=rating)


@dataclass(frozen=True)
class RatedVariant:
    draft: Variant
    rated: RatedSheet

    def to_json(self) -> dict[str, Any]:
        """What the estimate learns from."""
        plays = [
            {hand: play | {"tears": []} for hand, play in deal.items()} for deal in self.rated.solved.plays.values()
        ]
        return {"draft": self.draft, "plays": plays, "misprint": self.rated.marks["print"]}


class TuningSearch:
    """Its attributes hold what has been found so far, even if `run` is interrupted."""

    def __init__(
        self, sheet: Sheet, deck: Deck, method: Method, budget: TuningLimit, *, locks: list[str], only: Part | None
    ) -> None:
        self.sheet, self.deck, self.cards = sheet, deck, cards_of(deals_on(sheet, deck))
        self._method, self._budget, self._began = method, budget, time.monotonic()
        self._original = Variant.unchanged(sheet, self.cards)
        title = title_box(sheet, "front")
        self._given = {
            "sheet": sheet_text(sheet),
            "cards": cards_text(deck.cards),
            "length": method.length,
            "locks": locks,
            "only": only,
            "title": title.bounds if title else None,
        }
        self._trials: list[RatedVariant] = []
        #: The original and the chosen draft, rated on the method's seed, which no round uses.
        self.before: RatedSheet | None = None
        self.confirmed: RatedVariant | None = None

    @property
    def best(self) -> RatedVariant | None:
        return self.confirmed or max(self._trials, key=lambda trial: trial.rated.rating, default=None)

    def run(self, batch: Batch, progress: Progress) -> None:
        budget = self._budget
        # The steps are the first rating, two for each round, and the last rating.
        steps, done = 2 + 2 * budget.rounds, count()

        def step(what: str) -> Progress:
            def report(fraction: float, _remark: str) -> None:
                progress(min(max(fraction, self._elapsed / budget.seconds), 0.99), what + self._so_far())

            number = next(done)
            return part_of(report, number / steps, (number + 1) / steps)

        self.before = self._rate(self._original, self._method, batch, step("rating the game as it is"))
        if (draft := self._rounds(batch, step)) != self._original:
            rated = self._rate(draft, self._method, batch, step("rating the result"))
            self.confirmed = RatedVariant(draft, rated)

    def _rounds(self, batch: Batch, step: Callable[[str], Progress]) -> Variant:
        """The best draft, leaving time for its last rating."""
        budget, stale = self._budget, 0
        rating_seconds = max(self._elapsed, budget.rating_seconds / 2)
        for number in count(1):
            began = self._elapsed
            draft = self._anneal(number - 1, batch, step(f"round {number}, trying changes"))
            annealed = self._elapsed
            # Early rounds nearly always gain, so when time is short their drafts go straight to the last rating.
            if number == 1 and not self._has_room(2, annealed - began + 2 * rating_seconds):
                return draft
            if number == 2 and not self._has_room(2, 2 * rating_seconds):
                return draft
            if draft == self._original or any(draft == trial.draft for trial in self._trials):
                stale += 1
            else:
                method = replace(self._method, seed=self._method.seed + 1000 + number, trials=_SEARCH_TRIALS)
                self._trials.append(
                    RatedVariant(draft, self._rate(draft, method, batch, step(f"round {number}, solving")))
                )
                rating_seconds, stale = max(self._elapsed - annealed, budget.rating_seconds / 2), 0
            needed = annealed - began + min(number, 2) * rating_seconds
            if stale == _PATIENCE or not self._has_room(number + 1, needed):
                break
        return self.best.draft if self.best else self._original

    def _has_room(self, rounds: int, seconds: float) -> bool:
        return rounds <= self._budget.rounds and self._elapsed + _SAFETY * seconds <= self._budget.seconds

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _so_far(self) -> str:
        return f"; {self.before.rating:.0f} to {self.best.rated.rating:.0f} so far" if self.before and self.best else ""

    def _anneal(self, number: int, batch: Batch, progress: Progress) -> Variant:
        from tearsim.design.balance.estimate import MOST_OBSERVATIONS  # late: SciPy is slow to import
        from tearsim.design.tune.annealing import anneal

        heat, caution = _BOLD[number] if number < len(_BOLD) else _CAREFUL[(number - len(_BOLD)) % len(_CAREFUL)]
        # A draft a little worse than the best is worth going on from: the estimate has learnt most about it.
        ranks = [trial.rated.rating + 0.3 * n for n, trial in enumerate(self._trials)]
        start = self._trials[ranks.index(max(ranks))].draft if ranks else self._original
        given = {
            **self._given,
            "history": [trial.to_json() for trial in self._trials[-MOST_OBSERVATIONS:]],
            "start": start,
            "steps": self._budget.steps,
        }
        seeds = ([self._method.seed, number, chain] for chain in range(_CHAINS))
        tasks = [task(anneal, heat=heat, caution=caution, seed=seed, **given) for seed in seeds]
        return Variant.from_json(
            max(run_part(batch, tasks, "searches", progress), key=lambda one: one["score"])["draft"]
        )

    def _rate(self, draft: Variant, method: Method, batch: Batch, progress: Progress) -> RatedSheet:
        game = draft.sheet(self.sheet), draft.deck(self.deck, self.cards)
        return RatedSheet(solve_sheets({self.sheet.name: game}, method, batch, progress, explain=False)[0])
