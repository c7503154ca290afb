"""An unsteady hand: seeded, smooth noise on tears, whose ends stay on the edge or tear that they met.

The hand drifts in x and y alike, each by `sigma` RMS. The drift across a tear is its sideways error; the drift along it
changes nothing, except that corners and free ends are missed in both directions. Unlike an offset along the normal,
this never ties knots at sharp corners or in the jitter of a pen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import shapely

from tearsim.errors import InputError, quote, suggest
from tearsim.paper import limits
from tearsim.paper.paper import Paper
from tearsim.paper.pins import Pulls, distances, find_pins
from tearsim.paper.segments import polylines, ranges
from tearsim.paper.tearing import SNAP
from tearsim.paper.units import GRID, Indices, Points

MAX_SIGMA = 50
#: The noise has a knot every so many millimetres, or every so many sigmas if that is further.
WANDER = 8.0
_POINTS_A_WANDER = 4
_ADDED_POINTS = 20_000
_POINTS_AT_ONCE = 100_000

Seed = int | Sequence[int]


@dataclass(frozen=True)
class Hand:
    name: str
    #: The RMS sideways error, in millimetres.
    sigma: float
    #: How far it should keep from an icon that matters. A shakier hand accepts more risk, or no gap would do.
    clearance: float


HANDS = MappingProxyType(
    {
        hand.name: hand
        for hand in (
            Hand("steady", 0.3, 1.0),
            Hand("average", 0.5, 1.5),
            Hand("shaky", 0.8, 2.0),
            Hand("child", 1.2, 2.5),
        )
    }
)


def as_hand(name: object) -> Hand:
    if isinstance(name, str) and (hand := HANDS.get(name.strip().casefold())):
        return hand
    raise InputError(f"unknown hand {quote(name)}; {suggest(str(name), HANDS)}")


def wobbled(
    paper: Paper,
    tears: Sequence[Points],
    *,
    sigma: float,
    seed: Seed,
    earlier: Sequence[Points] = (),
    snap: float = SNAP,
) -> list[Points]:
    """One attempt at the tears, in front coordinates. This round's `earlier` tears stay put, and ends stay on them."""
    hand = Wobbler(paper, tears, sigma=sigma, earlier=earlier, snap=snap)
    return hand.split(next(hand.attempts(1, seed=seed))[0])


class Wobbler:
    """Makes many attempts at the same tears. Every attempt has the same number of points in each tear."""

    def __init__(
        self, paper: Paper, tears: Sequence[Points], *, sigma: float, earlier: Sequence[Points] = (), snap: float = SNAP
    ) -> None:
        self.sigma = sigma if len(tears) else 0
        fixed = [*polylines(shapely.get_rings(paper.shape)), *polylines(paper.slit_lines), *earlier]
        lines, pins, wander = list(tears), [], WANDER * max(1, sigma)
        if self.sigma:
            pins = find_pins([*fixed, *tears], len(fixed), snap=snap, overshoot=wander)
            room = limits.POINTS - sum(map(len, [*earlier, *tears]))
            lines = _refined(tears, paper, wander, min(room, _ADDED_POINTS))
        #: Where each tear ends among the points.
        self.breaks: list[int] = np.cumsum([len(line) for line in lines]).tolist()
        #: The points of all the tears as they were meant, one tear after another.
        self.points: Points = np.concatenate([np.empty((0, 2)), *lines])
        if self.sigma:
            self._knots, self._weights = _spline(lines, wander)
            self._pulls = Pulls([*fixed, *lines], len(fixed), pins, wander)

    def split(self, points: Points) -> list[Points]:
        """One attempt's points, tear by tear."""
        return np.split(points, self.breaks)[:-1] if len(points) else []

    def attempts(self, count: int, *, seed: Seed) -> Iterator[Points]:
        """Batches, each an array by attempt, point and axis. An attempt doesn't depend on how many follow it."""
        random = np.random.default_rng(seed)
        batch = max(1, _POINTS_AT_ONCE // max(1, len(self.points) + (self._pulls.fixed_points if self.sigma else 0)))
        for done in range(0, count, batch):
            points = np.repeat(self.points[None], min(batch, count - done), axis=0)
            if self.sigma:
                offsets = self.sigma * random.standard_normal((len(points), self._knots.max() + 1, 2))
                for knots, weights in zip(self._knots, self._weights, strict=True):
                    points += offsets.take(knots, axis=1) * weights[:, None]
                points = self._pulls.hold(points).clip(-limits.COORDINATE, limits.COORDINATE)
            yield points


def _refined(tears: Sequence[Points], paper: Paper, wander: float, room: int) -> list[Points]:
    """The tears with up to `room` more points, spread over the stretches that are near the paper."""
    low, high = np.reshape(paper.shape.bounds, (2, 2)) + np.array([[-wander], [wander]])
    spans = [_within(tear, low, high) for tear in tears]
    step = max(wander / _POINTS_A_WANDER, sum((stop - start).sum() for start, stop in spans) / max(room - 1, 1e-9))
    refined = []
    for tear, (start, stop) in zip(tears, spans, strict=True):
        added = np.maximum(np.ceil((stop - start) / step - GRID) - 1, 0).astype(np.intp)
        segment, nth = ranges(np.zeros_like(added), added)
        along = distances(tear)
        spots = start[segment] + (stop - start)[segment] * (nth + 1) / (added[segment] + 1)
        points = np.column_stack([np.interp(spots, along, axis) for axis in tear.T])
        refined.append(np.insert(tear, segment + 1, points, axis=0))
    return refined


def _within(tear: Points, low: Points, high: Points) -> tuple[Points, Points]:
    """For each segment, how far along the tear it enters and leaves a box."""
    step = np.diff(tear, axis=0)
    shares = np.array([low - tear[:-1], high - tear[:-1]]) / np.where(np.abs(step) < 1e-12, 1e-12, step)
    enters = shares.min(axis=0).max(axis=1).clip(0, 1)
    leaves = shares.max(axis=0).min(axis=1).clip(enters, 1)
    along = distances(tear)
    return along[:-1] + enters * np.diff(along), along[:-1] + leaves * np.diff(along)


def _spline(lines: list[Points], wander: float) -> tuple[Indices, Points]:
    """The four knots that move each point, and their weights: a cubic B-spline, with a variance of 1 everywhere."""
    knots, shares, first = [], [], 0
    for line in lines:
        place, share = np.divmod(distances(line) / wander, 1)
        knots.append(first + place.astype(np.intp) + np.arange(4)[:, None])
        shares.append(share)
        first = knots[-1].max() + 1
    t = np.concatenate(shares)
    weights = np.array([(1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, 3 * (1 - t) ** 3 - 6 * (1 - t) ** 2 + 4, t**3])
    _, used = np.unique(np.concatenate(knots, axis=1), return_inverse=True)
    return used.reshape(4, -1), weights / np.sqrt((weights**2).sum(axis=0))
