"""`wobble`: what tears score when the hand that makes them is unsteady."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.display import Drawable
from tearsim.errors import InputError, as_count, blame, within_limit
from tearsim.paper.copies import TornCopies, tear_copies
from tearsim.paper.tear import Tear, TearsLike, as_tears
from tearsim.paper.tearing import SNAP
from tearsim.paper.units import GRID, Point, Points
from tearsim.paper.wobble import MAX_SIGMA, Wobbler, as_hand
from tearsim.quest.cards import Card
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import FlatRow, Piece, Result, corners_held, faces_of, score, score_paper
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import TOLERANCE, Sheet
from tearsim.quest.verdict import Face, holds_for_any_shape, judge

#: The points of each scoring piece, by the ids of its front icons.
PointsByPiece = dict[tuple[str, ...], int]

TRIALS = 1_000
MAX_TRIALS = 1_000_000
DEFAULT_HAND = "average"
_PERCENTILES = (5, 25, 50, 75, 95)
_POINTS_AT_ONCE = 25_000
_COPIES_AT_ONCE = 100
_FEWEST_COPIES = 4
_MOST_KNOWN = 20_000
#: A point strays further than so many sigmas about once in 3,000 times.
_SIGMAS = 4
_WIDEST_REACH = 10.0  # mm


def front_ids(front: Face) -> tuple[str, ...]:
    return tuple(icon.id for icon in front.icons)


def wobbler(meant: Result, sigma: float) -> Wobbler:
    return Wobbler(
        meant.paper or meant.sheet.paper, meant.sheet.front_lines(meant.tears), sigma=sigma, snap=meant.settings.snap
    )


def _points_by_piece(result: Result) -> PointsByPiece:
    return {front_ids(piece.front): piece.points for piece in result.pieces if piece.points}


class Trials:
    """Attempts by one hand at the tears of a scored round."""

    def __init__(self, meant: Result, sigma: float) -> None:
        hand = wobbler(meant, sigma)
        self._meant, self._hand = meant, hand
        self._cores = meant.sheet.cores(meant.settings.tolerance)
        # Only fresh paper is torn in copies side by side.
        room = _POINTS_AT_ONCE if meant.paper and not meant.paper.tears else 0
        self._at_once = min(_COPIES_AT_ONCE, room // (len(hand.points) + len(meant.sheet.outline)))
        self._known: dict[object, tuple[tuple[str, ...], int]] = {}
        if self._at_once >= _FEWEST_COPIES and hand.sigma:
            self._find_risks()

    def scores(self, count: int, *, seed: int) -> Iterator[PointsByPiece]:
        if not self._hand.sigma:
            yield from [_points_by_piece(self._meant)] * count
            return
        for attempts in self._hand.attempts(count, seed=seed):
            for batch in np.array_split(attempts, -(-len(attempts) // max(1, self._at_once))):
                yield from self._together(batch) or map(self._alone, batch)

    def _alone(self, points: Points) -> PointsByPiece:
        meant = self._meant
        tears = as_tears(self._hand.split(points))
        return _points_by_piece(score_paper(meant.sheet, meant.paper, tears, meant.cards, meant.settings))

    def _together(self, attempts: Points) -> list[PointsByPiece] | None:
        # Attempts that pass a limit together may each be within it. If not, the scorer says so.
        with suppress(InputError):
            if len(attempts) >= _FEWEST_COPIES:
                sheet, snap = self._meant.sheet, self._meant.settings.snap
                if copies := tear_copies(sheet.paper, attempts, self._hand.breaks, snap=snap):
                    return self._judged(copies, self._torn_icons(attempts, copies))
        return None

    def _find_risks(self) -> None:
        """Each segment and core that are near each other as meant, and how far the segment must stray to touch."""
        points = self._hand.points
        self._starts = np.setdiff1d(np.arange(len(points)), np.array(self._hand.breaks) - 1)
        self._reach = min(_SIGMAS * self._hand.sigma, _WIDEST_REACH)
        segments = np.asarray(shapely.linestrings(points[self._starts[:, None] + [0, 1]]))
        self._shapes = shapely.from_wkb(shapely.to_wkb(self._cores.shapes))  # threads must not share prepared shapes
        shapely.prepare(self._shapes)
        self._tree = shapely.STRtree(self._shapes)
        self._icon, self._segment = shapely.STRtree(segments).query(self._shapes, "dwithin", self._reach + GRID)
        self._slack = shapely.distance(self._shapes[self._icon], segments[self._segment]) - GRID
        self._on_rim = self._tree.query(self._meant.sheet.paper.edges, predicate="intersects")

    def _torn_icons(self, attempts: Points, copies: TornCopies) -> NDArray[np.bool_]:
        """By attempt and icon: whether a line touches the core. Only segments that strayed far enough are tried."""
        strayed = np.hypot(*(attempts - self._hand.points).T).T
        strayed = np.maximum(strayed[:, self._starts], strayed[:, self._starts + 1])

        def lines(attempt: NDArray[np.intp], segment: NDArray[np.intp]) -> NDArray[np.object_]:
            return np.asarray(shapely.linestrings(attempts[attempt[:, None], self._starts[segment, None] + [0, 1]]))

        torn = np.zeros((len(attempts), len(self._shapes)), dtype=bool)
        torn[:, self._on_rim] = True
        attempt, risk = np.nonzero(strayed[:, self._segment] >= self._slack)
        hit = shapely.intersects(self._shapes[self._icon[risk]], lines(attempt, self._segment[risk]))
        torn[attempt[hit], self._icon[risk[hit]]] = True

        attempt, segment = np.nonzero(strayed > self._reach)
        others = np.concatenate([copies.links, lines(attempt, segment)])
        line, icon = self._tree.query(others)
        hit = shapely.intersects(self._shapes[icon], others[line])
        torn[np.concatenate([copies.link_copy, attempt])[line[hit]], icon[hit]] = True
        return torn

    def _judged(self, copies: TornCopies, torn: NDArray[np.bool_]) -> list[PointsByPiece]:
        sheet, cards, neck = self._meant.sheet, self._meant.cards, self._meant.settings.neck
        whole, partial = self._cores.placed(copies.shapes, copies.shape_copy, torn)
        corners = corners_held(sheet, copies.shapes)
        scores: list[PointsByPiece] = [{} for _ in torn]
        for n, icons in whole.items():
            key = tuple(icons), tuple(partial.get(n, ())), tuple(corners.get(n, ()))
            if (known := self._known.get(key)) is None:
                front, back = faces_of(sheet, icons, partial.get(n, []))
                verdict = judge(copies.piece(n), front, back, key[2], sheet=sheet, cards=cards, neck=neck)
                done = None if verdict.reason else verdict.attempt
                known = (front_ids(front), done.points) if done else ((), 0)
                if holds_for_any_shape(verdict, cards, neck) and len(self._known) < _MOST_KNOWN:
                    self._known[key] = known
            ids, points = known
            if points:
                scores[copies.shape_copy[n]][ids] = points
        return scores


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

    def rows(self) -> list[FlatRow]:
        """A flat row for each trial, for pandas or CSV."""
        shared: FlatRow = {"sigma": self.sigma, "seed": self.seed, "planned": self.result.total}
        return [{"trial": number, "total": total, **shared} for number, total in enumerate(self.totals, 1)]


def wobble(
    sheet: Sheet | Piece,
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
    back_offset: Point = (0, 0),
    progress: Callable[[float, str], None] | None = None,
) -> Spread:
    """Score `trials` unsteady attempts at the tears. Their ends stay on the edge or tear that they met.

    Give `sigma`, the RMS sideways error in millimetres, or `hand`: "steady", "average" (the default), "shaky" or
    "child". `snap`, `tolerance`, `neck` and `back_offset` are those of `score`, and so is a piece in place of the
    sheet. `progress` is called with the share done and a remark.
    """
    if sigma is not None and hand is not None:
        raise InputError("give sigma or hand, not both: a hand has a sigma of its own")
    if sigma is None:
        sigma = as_hand(DEFAULT_HAND if hand is None else hand).sigma
    sigma, seed = as_amount("sigma", sigma, most=MAX_SIGMA), as_count("seed", seed)
    trials = as_count("trials", trials, least=1)
    within_limit(trials, MAX_TRIALS, "trials")
    meant = score(sheet, tears, cards, snap=snap, tolerance=tolerance, neck=neck, back_offset=back_offset)

    totals: list[int] = []
    survivals = Counter[tuple[str, ...]]()
    with blame(f"with a wobble of {sigma:g} mm"):
        for scored in Trials(meant, sigma).scores(trials, seed=seed):
            totals.append(sum(scored.values()))
            survivals.update(scored.keys())
            if progress and (len(totals) % max(1, trials // 100) == 0 or len(totals) == trials):
                progress(len(totals) / trials, counted(len(totals), "trial"))
    chances = tuple(survivals[front_ids(piece.front)] / trials if piece.points else 0.0 for piece in meant.pieces)
    return Spread(meant, sigma, seed, tuple(totals), chances)
