"""Polygon rings as flat arrays, and shortest paths among obstacles. Points are complex numbers here."""

import cmath
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from tearsim.paper.segments import as_complex
from tearsim.paper.units import Geometries, Indices, Points

ComplexPoints = NDArray[np.complex128]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]


def as_xy(spots: ComplexPoints | list[complex]) -> Points:
    return np.ascontiguousarray(spots, dtype=np.complex128).view(np.float64).reshape(-1, 2)


def spots_of(geometry: BaseGeometry | Geometries) -> ComplexPoints:
    return as_complex(shapely.get_coordinates(geometry))


def segments(starts: ComplexPoints, ends: ComplexPoints) -> Geometries:
    return np.asarray(shapely.linestrings(np.stack([as_xy(starts), as_xy(ends)], axis=1)))


def cross(a: Any, b: Any) -> Any:
    """Positive if `b` points to the left of `a`, with y up. Takes spots or arrays of them."""
    return a.real * b.imag - a.imag * b.real


def grown(shapes: Any, distance: Any) -> Any:
    """A buffer with few vertices that holds all of the true, round one."""
    return shapely.buffer(shapes, distance, join_style="mitre", mitre_limit=1.08)


@dataclass(frozen=True, eq=False)
class Rings:
    """Each vertex once, with the shape's inside to the left."""

    spots: ComplexPoints
    #: The shape that each vertex belongs to, and its neighbours along the ring.
    owner: Indices
    before: Indices
    after: Indices

    @classmethod
    def of(cls, shapes: Geometries | list[BaseGeometry]) -> Self:
        parts, shape = shapely.get_parts(shapely.orient_polygons(shapes), return_index=True)
        rings, part = shapely.get_rings(parts, return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        repeats = np.diff(ring, append=-1) != 0
        points, ring = points[~repeats], ring[~repeats]
        firsts, lasts = np.flatnonzero(np.diff(ring, prepend=-1)), np.flatnonzero(np.diff(ring, append=-1))
        before, after = np.arange(len(ring)) - 1, np.arange(len(ring)) + 1
        before[firsts], after[lasts] = lasts, firsts
        return cls(as_complex(points), shape[part[ring]], before, after)

    def within(self, area: BaseGeometry) -> Indices:
        """The vertices in the area, and their neighbours."""
        left, top, right, bottom = area.bounds
        x, y = self.spots.real, self.spots.imag
        boxed = np.flatnonzero((left <= x) & (x <= right) & (top <= y) & (y <= bottom))
        inside = boxed[shapely.intersects_xy(area, x[boxed], y[boxed])]
        return np.unique(np.concatenate([inside, self.before[inside], self.after[inside]]))


#: A spot on a string, with the side that its peg is on: 1 is left, -1 right, and 0 no peg.
Bend = tuple[complex, int]

_FLAT = 1e-10
_SIXTY = cmath.rect(1, cmath.pi / 3)


def turn(a: complex, b: complex, c: complex) -> float:
    """Positive if `c` is to the left of the line from `a` to `b`."""
    return ((b - a).conjugate() * (c - a)).imag


def funnel(start: complex, gates: list[tuple[complex, complex]], end: complex) -> list[Bend]:
    """The shortest string through a row of gates, each a left and a right peg."""
    gates = [*gates, (end, end)]
    string = [(start, 0)]
    apex, left, right = start, 0j, 0j
    at_left = at_right = n = 0
    while n < len(gates):
        new_left, new_right = gates[n][0] - apex, gates[n][1] - apex
        side = 0
        if (right.conjugate() * new_right).imag >= 0:
            if (left.conjugate() * new_right).imag > 0:
                side = 1
            else:
                right, at_right = new_right, n
        if not side and (left.conjugate() * new_left).imag <= 0:
            if (right.conjugate() * new_left).imag < 0:
                side = -1
            else:
                left, at_left = new_left, n
        if side:
            n = at_left = at_right = at_left if side > 0 else at_right
            apex, left, right = gates[n][side < 0], 0j, 0j
            if apex != end or n < len(gates) - 1:
                string.append((apex, side))
        n += 1
    return [*string, (end, 0)]


def tighten(string: list[Bend], pegs: ComplexPoints, first: int = 1) -> None:
    """Let go of each bend from `first` on that no peg holds. The string catches on the pegs that it sweeps over."""
    n = max(first, 1)
    for _ in range(20 * len(string) + 200):  # rounding could otherwise catch and free one peg for ever
        if n >= len(string) - 1:
            return
        (a, _), (b, side), (c, _) = string[n - 1 : n + 2]
        bend = turn(a, b, c)
        if side and bend * side >= -_FLAT:
            n += 1
        else:
            string[n : n + 1] = _caught(a, b, c, pegs, 1 if bend > 0 else -1) if abs(bend) > _FLAT else []
            n = max(n - 1, 1)


def _caught(a: complex, b: complex, c: complex, pegs: ComplexPoints, side: int) -> list[Bend]:
    """The hull, from `a` to `c`, of the pegs inside the triangle."""
    chord = c - a
    seen = (pegs - a) / chord
    tip = (b - a) / chord
    # With the chord as the unit, the triangle is 0, tip, 1.
    height = -side * seen.imag
    near = np.flatnonzero((height > _FLAT) & (height < abs(tip.imag) - _FLAT))
    along = height[near] / abs(tip.imag)
    x = seen.real[near] - along * tip.real
    near = near[(x > -_FLAT) & (x < 1 - along + _FLAT)]
    hull = [a]
    for peg in [*pegs[near[np.argsort(-np.abs(np.angle(seen[near])), kind="stable")]].tolist(), c]:
        while len(hull) > 1 and turn(hull[-2], hull[-1], peg) * side <= 0:
            hull.pop()
        hull.append(peg)
    return [(peg, side) for peg in hull[1:-1]]


def reverse(string: list[Bend]) -> list[Bend]:
    return [(spot, -side) for spot, side in reversed(string)]


def fermat(a: complex, b: complex, c: complex) -> complex:
    """The spot with the least total distance to three others."""
    for corner, p, q in ((a, b, c), (b, c, a), (c, a, b)):
        if ((p - corner).conjugate() * (q - corner)).real <= -0.5 * abs(p - corner) * abs(q - corner) + _FLAT:
            return corner
    if turn(a, b, c) < 0:
        b, c = c, b
    facing_a, facing_b = c + (b - c) * _SIXTY, a + (c - a) * _SIXTY
    return a + (facing_a - a) * turn(a, b, facing_b) / ((facing_a - a).conjugate() * (facing_b - b)).imag
