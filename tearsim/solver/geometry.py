"""Polygon rings as flat arrays, and shortest paths among obstacles. Points are complex numbers here."""

import cmath
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from tearsim.paper.units import ComplexPoints, Geometries, Indices, as_complex, as_xy

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]


#: Mitres longer than this many times a buffer's distance are cut off.
_MITRE_LIMIT = 1.08
#: Areas and distances below this count as zero.
_FLAT = 1e-10
_SIXTY_DEGREES = cmath.rect(1, cmath.pi / 3)
#: `tighten` gives up after this many steps for each bend, and a few more.
_STEPS_A_BEND, _SPARE_STEPS = 20, 200


def coords_of(geometry: BaseGeometry | Geometries) -> ComplexPoints:
    return as_complex(shapely.get_coordinates(geometry))


def segments(starts: ComplexPoints, ends: ComplexPoints) -> Geometries:
    return np.asarray(shapely.linestrings(np.stack([as_xy(starts), as_xy(ends)], axis=1)))


def cross(a: Any, b: Any) -> Any:
    """Positive if `b` points to the left of `a`, with y up. Takes points or arrays of them."""
    return a.real * b.imag - a.imag * b.real


def grown(shapes: Any, distance: Any) -> Any:
    """A buffer with few vertices that holds all of the true, round one."""
    return shapely.buffer(shapes, distance, join_style="mitre", mitre_limit=_MITRE_LIMIT)


@dataclass(frozen=True, eq=False)
class Rings:
    """Each vertex once, with the shape's inside to the left."""

    coords: ComplexPoints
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
        x, y = self.coords.real, self.coords.imag
        boxed = np.flatnonzero((left <= x) & (x <= right) & (top <= y) & (y <= bottom))
        inside = boxed[shapely.intersects_xy(area, x[boxed], y[boxed])]
        chosen = np.zeros(len(x), dtype=bool)
        chosen[inside] = chosen[self.before[inside]] = chosen[self.after[inside]] = True
        return np.flatnonzero(chosen)


#: A point on a path, with the side that its obstacle is on: 1 is left, -1 right, and 0 no obstacle.
Bend = tuple[complex, int]


def turn(a: complex, b: complex, c: complex) -> float:
    """Positive if `c` is to the left of the line from `a` to `b`."""
    return ((b - a).conjugate() * (c - a)).imag


def funnel(start: complex, portals: list[tuple[complex, complex]], end: complex) -> list[Bend]:
    """The shortest path through a row of portals, each a left and a right obstacle."""
    portals = [*portals, (end, end)]
    path = [(start, 0)]
    apex, left, right = start, 0j, 0j
    at_left = at_right = n = 0
    while n < len(portals):
        new_left, new_right = portals[n][0] - apex, portals[n][1] - apex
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
            apex, left, right = portals[n][side < 0], 0j, 0j
            if apex != end or n < len(portals) - 1:
                path.append((apex, side))
        n += 1
    return [*path, (end, 0)]


def tighten(path: list[Bend], obstacles: ComplexPoints, first: int = 1) -> None:
    """Remove each bend from `first` on that no obstacle needs, and bend round those that the shortcut would cross."""
    n = max(first, 1)
    # Rounding could otherwise add and remove one bend for ever.
    for _ in range(_STEPS_A_BEND * len(path) + _SPARE_STEPS):
        if n >= len(path) - 1:
            return
        (a, _), (b, side), (c, _) = path[n - 1 : n + 2]
        bend = turn(a, b, c)
        if side and bend * side >= -_FLAT:
            n += 1
        else:
            path[n : n + 1] = _hull_inside(a, b, c, obstacles, 1 if bend > 0 else -1) if abs(bend) > _FLAT else []
            n = max(n - 1, 1)


def _hull_inside(a: complex, b: complex, c: complex, obstacles: ComplexPoints, side: int) -> list[Bend]:
    """The hull, from `a` to `c`, of the obstacles inside the triangle."""
    # With the chord from `a` to `c` as the unit, the triangle is 0, tip, 1. Few obstacles are even at its height.
    tip, seen = (b - a) / (c - a), (obstacles - a) / (c - a)
    low, high = sorted((0, tip.imag))
    near = ((low + _FLAT < seen.imag) & (seen.imag < high - _FLAT)).nonzero()[0]
    inside = [
        (abs(cmath.phase(spot)), obstacle)
        for spot, obstacle in zip(seen[near].tolist(), obstacles[near].tolist(), strict=True)
        if -_FLAT < spot.real - (along := spot.imag / tip.imag) * tip.real < 1 - along + _FLAT
    ]
    hull = [a]
    for obstacle in [*(obstacle for _, obstacle in sorted(inside, key=lambda pair: -pair[0])), c]:
        while len(hull) > 1 and turn(hull[-2], hull[-1], obstacle) * side <= 0:
            hull.pop()
        hull.append(obstacle)
    return [(obstacle, side) for obstacle in hull[1:-1]]


def reverse(path: list[Bend]) -> list[Bend]:
    return [(point, -side) for point, side in reversed(path)]


def fermat(a: complex, b: complex, c: complex) -> complex:
    """The point with the least total distance to three others."""
    for corner, p, q in ((a, b, c), (b, c, a), (c, a, b)):
        if ((p - corner).conjugate() * (q - corner)).real <= -0.5 * abs(p - corner) * abs(q - corner) + _FLAT:
            return corner
    if turn(a, b, c) < 0:
        b, c = c, b
    facing_a, facing_b = c + (b - c) * _SIXTY_DEGREES, a + (c - a) * _SIXTY_DEGREES
    return a + (facing_a - a) * turn(a, b, facing_b) / ((facing_a - a).conjugate() * (facing_b - b)).imag
