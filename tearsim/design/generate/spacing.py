"""Spreading icons evenly over any outline, with gaps measured between convex hulls.

A hull is held as its reach in fixed directions, so that all gaps on a face take a few array operations. A gap measured
here is never more than the true gap between the silhouettes. Sines are rounded and no matrix product is used, so that
a layout doesn't depend on the machine's maths libraries.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely

from tearsim.paper.units import HAIR, Indices, Points
from tearsim.quest.icons import Area

_COUNT = 32
_ANGLES = np.arange(_COUNT) * 2 * np.pi / _COUNT
DIRECTIONS: Points = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(9)
_OPPOSITE = (np.arange(_COUNT) + _COUNT // 2) % _COUNT
_MIRRORED = (_COUNT // 2 - np.arange(_COUNT)) % _COUNT

Random = np.random.RandomState  # the one NumPy generator whose streams never change

_ROUNDING = 0.15  # mm lost from a gap when both places are rounded to 0.1 mm
_SMOOTHING = 0.2  # mm by which the rim is simplified
_SAMPLES, _MOST_SAMPLES = 24, 2_000_000
_PRESSURE = 1.04  # the icons ask for this much of the room, so that they leave no holes
_STEPS, _SPREADING_ROUNDS, _SEPARATING_ROUNDS = 8, 14, 50


def lengths(vectors: Points) -> Points:
    return np.asarray(np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2))


def extents(points: Points) -> Points:
    """How far each point lies in each direction."""
    return points[..., :1] * DIRECTIONS[:, 0] + points[..., 1:] * DIRECTIONS[:, 1]


def reach_of(shape: shapely.Geometry) -> Points:
    """How far a shape reaches from (0, 0) in each direction."""
    return np.asarray(extents(shapely.get_coordinates(shape)).max(axis=0).round(4))


def half_width(reach: Points) -> Points:
    """Half the width of each hull, where it is narrowest."""
    return np.asarray((reach + reach[..., _OPPOSITE]).min(axis=-1) / 2)


def mirrored(reach: Points) -> Points:
    return reach[..., _MIRRORED]


def corners(reach: Points) -> Points:
    """The corners of the polygons that these reaches bound."""
    ahead, following = np.roll(DIRECTIONS, -1, axis=0), np.roll(reach, -1, axis=-1)
    x = reach * ahead[:, 1] - following * DIRECTIONS[:, 1]
    y = following * DIRECTIONS[:, 0] - reach * ahead[:, 0]
    return np.asarray(np.stack([x, y], axis=-1) / DIRECTIONS[1, 1])


def separations(offsets: Points, ours: Points, theirs: Points) -> Points:
    """In each direction, the width of the clear strip between two hulls. The widest is their gap."""
    return extents(offsets) - ours - theirs[..., _OPPOSITE]


def footprint(reach: Points, gap: float) -> Points:
    """The area of each hull with half the gap all round it."""
    x, y = np.moveaxis(corners(reach + gap / 2), -1, 0)
    return np.asarray((x * np.roll(y, -1, axis=-1) - y * np.roll(x, -1, axis=-1)).sum(axis=-1) / 2)


@dataclass(frozen=True, eq=False)
class Hulls:
    at: Points
    reach: Points

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 2)), np.empty((0, _COUNT)))

    @cached_property
    def radii(self) -> Points:
        return np.asarray(self.reach.max(axis=1))

    def __getitem__(self, chosen: Indices | list[int]) -> "Hulls":
        return Hulls(self.at[chosen], self.reach[chosen])

    def __add__(self, other: "Hulls") -> "Hulls":
        return Hulls(np.concatenate([self.at, other.at]), np.concatenate([self.reach, other.reach]))

    def joined(self) -> "Hulls":
        """The one hull round all of these."""
        middle = (self.at.min(axis=0) + self.at.max(axis=0)) / 2
        return Hulls(middle[None], (extents(self.at - middle) + self.reach).max(axis=0)[None])

    def near(self, point: Points, distance: float) -> Indices:
        return np.flatnonzero(lengths(self.at - point) - self.radii <= distance)

    def gaps(self, places: Points, reach: Points) -> Points:
        """For one more hull at each of `places`, its gap to the nearest of these; below 0 is an overlap."""
        strips = separations(self.at[None] - places[:, None], reach, self.reach[None])
        return np.asarray(strips.max(axis=2).min(axis=1))


def margin(gap: float) -> float:
    """The least distance from an icon to the rim. A strip there needs clearance on one side only."""
    return min(0.75 * gap, 6)


def room(paper: shapely.Polygon, radius: float, gap: float) -> float:
    """The area that icons of this radius can cover, each with half the gap round it. Narrow arms don't count."""
    return float(_inset(paper, radius + margin(gap)).buffer(radius + gap / 2, join_style="mitre", mitre_limit=1.5).area)


def _inset(paper: shapely.Polygon, depth: float) -> Area:
    return paper.simplify(_SMOOTHING).buffer(-depth)


def scatter(paper: shapely.Polygon, count: int, depth: float, random: Random) -> Points | None:
    """Points that share the paper equally, all `depth` from its rim. None if it has no such room."""
    inset = _inset(paper, depth)
    if inset.is_empty:
        return None
    # Shares are cut from the whole paper, or those along the rim would be too small.
    shared = inset.buffer(0.8 * depth, join_style="mitre", mitre_limit=1.2) & paper
    low, high = np.reshape(shared.bounds, (2, 2))
    tries = min(_MOST_SAMPLES, math.ceil(count * _SAMPLES * (high - low).prod() / shared.area))
    points = random.uniform(low, high, (tries, 2))
    points = points[shapely.contains_xy(shared, points)]
    return np.array(_shares(points, count, random)) if len(points) >= 2 * count else None


def _shares(points: Points, count: int, random: Random) -> list[Points]:
    """Halve the points again and again, and take the most central point of each share."""
    if count == 1:
        return [points[lengths(points - points.mean(axis=0)).argmin()]]
    ordered = points[np.argsort(points[:, np.ptp(points, axis=0).argmax()], kind="stable")]
    first = round(count * random.uniform(0.35, 0.65))
    cut = len(points) * first // count
    return _shares(ordered[:cut], first, random) + _shares(ordered[cut:], count - first, random)


def spread(hulls: Hulls, paper: shapely.Polygon, gap: float) -> Hulls | None:
    """The hulls moved until they fill the paper evenly and keep the gap. None if they jam."""
    relaxation = _Relaxation(hulls, paper)
    even = _even_gap(hulls, paper, gap)
    for _ in range(_SPREADING_ROUNDS):
        relaxation.step(even, max(even / 2, margin(gap) + 1))
    return separate(Hulls(relaxation.at, hulls.reach), paper, gap)


def separate(hulls: Hulls, paper: shapely.Polygon, gap: float) -> Hulls | None:
    """The hulls moved no more than it takes to keep the gap, to places rounded to 0.1 mm. None if they jam."""
    relaxation = _Relaxation(hulls, paper)
    between, rim = gap + _ROUNDING, margin(gap) + _ROUNDING + _SMOOTHING
    shortfalls = []
    for _ in range(_SEPARATING_ROUNDS):
        shortfalls.append(relaxation.shortfall(between, rim))
        if not shortfalls[-1]:
            return Hulls(relaxation.at.round(1), hulls.reach)
        if len(shortfalls) > 8 and shortfalls[-1] > 0.9 * max(shortfalls[-8:-5]):
            break
        relaxation.step(between + 0.2, rim + 0.2)
    return None


def _even_gap(hulls: Hulls, paper: shapely.Polygon, least: float) -> float:
    """The gap at which the hulls just fill the paper. Their footprint is a quadratic in it."""
    c, once, twice = (float(footprint(hulls.reach, gap).sum()) for gap in (0, 1, 2))
    a = (twice - 2 * once + c) / 2
    b = once - c - a
    spare = max(0, _PRESSURE * room(paper, float(hulls.reach.min()), least) - c)
    return max(least + 1, round((math.sqrt(b * b + 4 * a * spare) - b) / (2 * a), 2))


class _Relaxation:
    """Hulls that push each other, and are pushed by the rim, a step at a time."""

    def __init__(self, hulls: Hulls, paper: shapely.Polygon) -> None:
        self.at = hulls.at
        self._reach, self._radii, self._corners = hulls.reach, hulls.radii, corners(hulls.reach)
        self._speed = np.zeros_like(hulls.at)
        self._paper = paper.simplify(_SMOOTHING)
        shapely.prepare(self._paper)
        rim = shapely.get_coordinates(self._paper)
        self._edges = np.stack([rim[:-1], rim[1:]], axis=1)
        self._edge_tree = shapely.STRtree(np.asarray(shapely.linestrings(self._edges)))

    def shortfall(self, gap: float, rim: float) -> float:
        """By how many millimetres, in all, the gaps fall short."""
        pairs, edge_pairs = self._neighbours(gap, rim)
        return float(self._between(pairs, gap)[0].sum() + self._off_rim(edge_pairs, rim)[0].sum())

    def step(self, gap: float, rim: float) -> None:
        stride = (float(np.median(self._radii)) + gap / 2) / 8
        pairs, edge_pairs = self._neighbours(gap + 2 * stride, rim + 4 * stride)
        for _ in range(_STEPS):
            (short, away), (rim_short, inward) = self._between(pairs, gap), self._off_rim(edge_pairs, rim)
            push = self._summed(pairs[1], short, away) - self._summed(pairs[0], short, away)
            # A curved rim has many edges near one icon, which together must push no harder than a corner.
            touching = np.bincount(edge_pairs[0], rim_short > 0, len(self.at))[:, None]
            push += self._summed(edge_pairs[0], rim_short, inward) * 3 / np.maximum(touching, 2)
            speed = 0.7 * self._speed + 0.3 * push
            speed *= (stride / np.maximum(lengths(speed), stride))[:, None]
            self._speed = speed * shapely.contains_xy(self._paper, self.at + speed)[:, None]
            self.at = self.at + self._speed

    def _neighbours(self, gap: float, rim: float) -> tuple[Indices, Indices]:
        """The pairs of hulls, and of a hull and an edge, that may be this close."""
        boxes = self._boxes(gap / 2)
        pairs = shapely.STRtree(boxes).query(boxes)
        found = pairs[:, pairs[0] < pairs[1]], self._edge_tree.query(self._boxes(rim))
        pairs, edge_pairs = (each[:, np.lexsort(each)] for each in found)
        return pairs, edge_pairs

    def _boxes(self, extra: float) -> Points:
        half = (self._radii + extra)[:, None]
        return np.asarray(shapely.box(*(self.at - half).T, *(self.at + half).T))

    def _between(self, pairs: Indices, gap: float) -> tuple[Points, Points]:
        """How far each pair falls short of the gap, and the way from its first to its second."""
        i, j = pairs
        strips = separations(self.at[j] - self.at[i], self._reach[i], self._reach[j])
        widest = strips.argmax(axis=1)
        return np.maximum(gap - strips[np.arange(len(i)), widest], 0), DIRECTIONS[widest]

    def _off_rim(self, edge_pairs: Indices, rim: float) -> tuple[Points, Points]:
        """How far each hull is too close to an edge, and the way from that edge."""
        at, (start, stop) = self.at[edge_pairs[0]], np.moveaxis(self._edges[edge_pairs[1]], 1, 0)
        along = ((at - start) * (stop - start)).sum(axis=1) / ((stop - start) ** 2).sum(axis=1)
        offset = at - start - along.clip(0, 1)[:, None] * (stop - start)
        inward = offset / np.maximum(lengths(offset), HAIR)[:, None]
        outline = self._corners[edge_pairs[0]]
        reach = -(outline[..., 0] * inward[:, :1] + outline[..., 1] * inward[:, 1:]).min(axis=1)
        return np.maximum(rim + reach - lengths(offset), 0), inward

    def _summed(self, hulls: Indices, amounts: Points, ways: Points) -> Points:
        return np.column_stack([np.bincount(hulls, amounts * way, len(self.at)) for way in ways.T]).astype(float)
