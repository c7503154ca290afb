"""`wobble`: what tears score when the hand that makes them is unsteady."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from tearsim.errors import InputError, blame, within_limit
from tearsim.paper.hands import as_hand
from tearsim.paper.tear import Tear, TearsLike, as_tears
from tearsim.paper.tearing import SNAP
from tearsim.paper.wobble import MAX_SIGMA
from tearsim.quest.cards import Card
from tearsim.quest.cores import TOLERANCE
from tearsim.quest.deal import as_count
from tearsim.quest.notebook import Drawable
from tearsim.quest.result import Result
from tearsim.quest.scoring import score
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted
from tearsim.solver.wobble_trials import Trials, front_ids, wobbler

TRIALS = 1_000
MAX_TRIALS = 1_000_000
DEFAULT_HAND = "average"
_PERCENTILES = (5, 25, 50, 75, 95)


@dataclass(frozen=True, eq=False, repr=False)
class Spread(Drawable):
    """The scores of many unsteady attempts at the same tears."""

    #: The tears as they were meant, scored.
    result: Result
    sigma: float
    seed: int
    #: One for each trial.
    totals: tuple[int, ...]
    #: For each piece of `result`, the share of trials in which its icons still made a scoring piece; 0 for scrap.
    chances: tuple[float, ...]

    def __repr__(self) -> str:
        trials = counted(self.trials, "trial")
        return f"<Spread: {self.mean:.1f} ± {self.stdev:.1f} of {counted(self.result.total, 'point')} in {trials}>"

    @property
    def trials(self) -> int:
        return len(self.totals)

    @property
    def mean(self) -> float:
        return fmean(self.totals)

    @property
    def stdev(self) -> float:
        return pstdev(self.totals)

    @property
    def percentiles(self) -> dict[int, int]:
        totals = np.percentile(self.totals, _PERCENTILES, method="inverted_cdf")
        return dict(zip(_PERCENTILES, map(int, totals), strict=True))

    def bands(self, most: int) -> dict[str, float]:
        """The share of trials in each of at most so many even bands of totals, highest first."""
        low, high = min(self.totals), max(self.totals)
        step = (high - low) // most + 1
        counts = Counter((high - total) // step for total in self.totals)
        spans = [(max(low, top - step + 1), top) for top in range(high, low - 1, -step)]
        return {f"{a}-{b}" if a < b else str(b): counts[n] / self.trials for n, (a, b) in enumerate(spans)}

    def attempts(self) -> Iterator[tuple[Tear, ...]]:
        """The tears of each trial, on the front. `score` gives them `totals`."""
        hand = wobbler(self.result, self.sigma)
        for batch in hand.attempts(self.trials, seed=self.seed):
            yield from (as_tears(hand.split(points)) for points in batch)

    def to_dict(self) -> dict[str, Any]:
        pieces = [
            {"piece": n, "front": list(front_ids(piece.front)), "card": piece.card, "points": piece.points}
            | {"chance": self.chances[n]}
            for n, piece in enumerate(self.result.pieces)
            if piece.points
        ]
        return {
            "trials": self.trials,
            "sigma": self.sigma,
            "seed": self.seed,
            "planned": self.result.total,
            "mean": self.mean,
            "stdev": self.stdev,
            "percentiles": {str(share): total for share, total in self.percentiles.items()},
            "pieces": pieces,
            "totals": list(self.totals),
        }


def wobble(
    sheet: Sheet,
    tears: TearsLike,
    cards: Iterable[Card],
    *,
    sigma: float | None = None,
    hand: str | None = None,
    trials: int = TRIALS,
    seed: int = 0,
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    neck: float = 0,
    progress: Callable[[float, str], None] | None = None,
) -> Spread:
    """Score `trials` unsteady attempts at the tears. Their ends stay on the edge or tear that they met.

    Give `sigma`, the RMS sideways error in millimetres, or `hand`: "steady", "average" (the default) or "shaky".
    `snap`, `tolerance` and `neck` are those of `score`. `progress` is called with the share done and a remark.
    """
    if sigma is not None and hand is not None:
        raise InputError("give sigma or hand, not both: a hand has a sigma of its own")
    if sigma is None:
        sigma = as_hand(DEFAULT_HAND if hand is None else hand).sigma
    sigma, seed = as_amount("sigma", sigma, most=MAX_SIGMA), as_count("seed", seed)
    trials = as_count("trials", trials, least=1)
    within_limit(trials, MAX_TRIALS, "trials")
    meant = score(sheet, tears, cards, snap=snap, tolerance=tolerance, neck=neck)

    totals: list[int] = []
    survivals = Counter[tuple[str, ...]]()
    with blame(f"with a wobble of {sigma:g} mm"):
        for haul in Trials(meant, sigma).hauls(trials, seed=seed):
            totals.append(sum(haul.values()))
            survivals.update(haul.keys())
            if progress and (len(totals) % max(1, trials // 100) == 0 or len(totals) == trials):
                progress(len(totals) / trials, counted(len(totals), "trial"))
    chances = tuple(survivals[front_ids(piece.front)] / trials if piece.points else 0.0 for piece in meant.pieces)
    return Spread(meant, sigma, seed, tuple(totals), chances)
