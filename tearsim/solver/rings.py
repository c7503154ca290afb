"""Polygons' rings as flat arrays. A spot is a point as a complex number, which keeps plane geometry short and quick."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from tearsim.paper.segments import as_spots
from tearsim.paper.units import Geometries, Indices, Points

Spots = NDArray[np.complex128]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]


def as_xy(spots: Spots | list[complex]) -> Points:
    return np.ascontiguousarray(spots, dtype=np.complex128).view(np.float64).reshape(-1, 2)


def spots_of(geometry: BaseGeometry | Geometries) -> Spots:
    return as_spots(shapely.get_coordinates(geometry))


def segments(starts: Spots, ends: Spots) -> Geometries:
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

    spots: Spots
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
        return cls(as_spots(points), shape[part[ring]], before, after)

    def within(self, area: BaseGeometry) -> Indices:
        """The vertices in the area, and their neighbours."""
        left, top, right, bottom = area.bounds
        x, y = self.spots.real, self.spots.imag
        boxed = np.flatnonzero((left <= x) & (x <= right) & (top <= y) & (y <= bottom))
        inside = boxed[shapely.intersects_xy(area, x[boxed], y[boxed])]
        return np.unique(np.concatenate([inside, self.before[inside], self.after[inside]]))
