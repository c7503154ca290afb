"""The batch task that improves a draft by simulated annealing on its estimated rating."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tearsim.design.balance.estimate import Estimate, Estimator, SolvedSample
from tearsim.design.balance.groups import Numbers
from tearsim.design.balance.rating import DOMINANT_BONUS
from tearsim.design.balance.solving import deals_on, read_cards_text, read_sheet_text
from tearsim.design.tune.constraints import Box, Part, Prices, Spacing
from tearsim.design.tune.drafts import Variant
from tearsim.design.tune.moves import Moves, State
from tearsim.quest.icons import Kind
from tearsim.solver.limits import CLEARANCE

# All in points of rating. A change must gain this much to be made at all:
_PER_ICON, _PER_POINT = 0.018, 0.02
#: An icon that is smaller than its kind's others, or than the one that it replaces, for each tenth.
_PER_TENTH_SMALLER = 0.04
#: Each unit of clumping beyond the original's. Patches of one kind, or bare parts of the back, don't look hand-placed.
_PER_FRONT_CLUMP, _PER_BACK_CLUMP = 0.04, 0.1
#: Treasure that `check` would warn of.
_PER_BLOCKED = 0.5

#: The size of a clump, in icons' widths.
_CLUMP = 2.5
_COLDEST = 0.004


class Objective:
    """The estimated rating, less the cost of changes, plus a slope where the rating itself is flat."""

    def __init__(self, estimator: Estimator, original: State, start: Variant, caution: float) -> None:
        self._original, self._start, self._caution = original, start, caution
        self._started_with = {*start.front, *start.back}
        self._bonus = np.array([card.type == "bonus" for card in estimator.cards])
        self._width = estimator.finder.width
        self._usual_clumping = self._clumping(original)
        holders = [quest for quest in estimator.quests if not quest.hints.clear_back]

        @cache
        def can_hold(*kinds: Kind) -> bool:
            return any(quest.takes(Counter(kinds)) for quest in holders)

        self._can_hold = can_hold

    def __call__(self, state: State, estimate: Estimate) -> float:
        shares = estimate.shares
        # A dead card or quest gains no rating until it is nearly alive, so logarithms reward the steps before.
        slope = 0.3 * np.log(np.minimum(shares, 1 - shares)[~self._bonus].clip(1e-4, 0.3)).sum()
        slope += 0.03 * np.log(estimate.pieces.clip(1e-6, 1)).sum()
        slope -= 10 * np.maximum(shares[self._bonus] - (DOMINANT_BONUS - 0.1), 0).sum()
        return float(estimate.rating + slope - self._changes(state.draft) - self._looks(state) - self._blocked(state))

    def _changes(self, draft: Variant) -> float:
        icons, original = (*draft.front, *draft.back), self._original.draft
        cost = _PER_ICON * sum(placement.changed for placement in icons)
        cost += _PER_POINT * np.abs(np.subtract(draft.points, original.points)).sum() * 8 / max(8, *original.points)
        # The estimate is less sure the further a draft is from the one that was solved.
        untried = len(set(icons) - self._started_with) + 2 * np.not_equal(draft.points, self._start.points).sum()
        return float(cost + self._caution * untried)

    def _looks(self, state: State) -> float:
        front, placements = state.layout.front, state.draft.front
        replaced = self._original.layout.front.radii[[placement.slot for placement in placements]]
        smaller = np.maximum(0.85 - front.radii / replaced, 0).sum() + sum(1 - one.scale for one in placements)
        clumps = np.maximum(self._clumping(state) - self._usual_clumping, 0)
        return float(10 * _PER_TENTH_SMALLER * smaller + clumps @ [_PER_FRONT_CLUMP, _PER_BACK_CLUMP, _PER_BACK_CLUMP])

    def _clumping(self, state: State) -> Numbers:
        """Sums over near pairs: of front icons of one kind (less what chance gives), of treasure and of curses."""
        layout = state.layout
        front, back = (np.exp(-((face.apart / (_CLUMP * self._width)) ** 2)) for face in (layout.front, layout.back))
        names = np.array([kind.name for kind in layout.front.kinds])
        alike = names[:, None] == names
        excess = (front * (alike - alike.mean())).sum()
        return np.array([excess, *(back[chosen][:, chosen].sum() for chosen in (layout.treasure, ~layout.treasure))])

    def _blocked(self, state: State) -> float:
        layout, hosts = state.layout, dict[int, list[Kind]]()
        for front, back in np.argwhere((layout.gaps < 2 * CLEARANCE) & layout.treasure).tolist():
            hosts.setdefault(back, []).append(layout.front.kinds[front])
        return _PER_BLOCKED * sum(not self._can_hold(*kinds) for kinds in hosts.values())


def anneal(
    *,
    sheet: str,
    cards: str,
    length: float,
    locks: list[str],
    only: Part | None,
    title: Box | None,
    history: Sequence[dict[str, Any]],
    start: Sequence[Any],
    steps: int,
    heat: float,
    caution: float,
    seed: list[int],
) -> dict[str, Any]:
    """A task: the best draft that it finds from `start`, with its score. `history` has the drafts solved so far."""
    page, deck, random = read_sheet_text(sheet), read_cards_text(cards), np.random.default_rng(seed)
    estimator = Estimator(page, deals_on(page, deck), length)
    drafts = [Variant.from_json(one["draft"]) for one in history]
    estimator.learn(
        [
            SolvedSample(estimator.finder.layout(draft.sheet(page)), draft.points, one["plays"], one["misprint"])
            for draft, one in zip(drafts, history, strict=True)
        ]
    )
    prices = Prices(estimator.cards, locks, only)
    moves = Moves(page, estimator, prices, Spacing(page, deck, locks, only, title), random)
    first = Variant.from_json(start)
    state = moves.placer.state(first._replace(points=prices.repaired(first.points)))
    objective = Objective(estimator, moves.placer.state(Variant.unchanged(page, estimator.cards)), first, caution)
    estimate = estimator.estimate(state.layout, state.draft.points)
    score = objective(state, estimate)
    best, best_score = state.draft, score
    for step in range(steps):
        if (changed := moves.propose(state, estimate)) is None:
            continue
        guess = estimator.estimate(changed.layout, changed.draft.points)
        new_score, temperature = objective(changed, guess), heat * (_COLDEST / heat) ** (step / steps)
        if new_score - score > temperature * math.log(1 - random.random()):
            state, estimate, score = changed, guess, new_score
            if score > best_score:
                best, best_score = state.draft, score
    return {"draft": best, "score": best_score}
