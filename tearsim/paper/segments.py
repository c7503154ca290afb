"""Polylines taken apart into segments, for array arithmetic. A spot is a point as a complex number, x + yj."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.paper.boxes import Boxes, BoxIndex
from tearsim.paper.units import GRID, Geometries, Indices, Points

Spots = NDArray[np.complex128]


def as_spots(points: Points) -> Spots:
    return np.ascontiguousarray(points, dtype=np.float64).view(np.complex128).ravel()


def from_spots(spots: Spots) -> Points:
    return np.ascontiguousarray(spots).view(np.float64).reshape(-1, 2)


def boxes_around(spots: Spots, reach: float) -> Boxes:
    return np.array([spots.real - reach, spots.imag - reach, spots.real + reach, spots.imag + reach])


@dataclass(frozen=True, eq=False)
class Segments:
    starts: Points
    stops: Points
    #: The number of the polyline that each segment belongs to.
    line: Indices
    #: The next segment of the same polyline, going round if it is closed; -1 at an open end.
    following: Indices

    @classmethod
    def of(cls, lines: Sequence[Points]) -> Self:
        """`lines` is not empty, and each has two points or more."""
        counts = np.array([len(line) - 1 for line in lines])
        starts = np.concatenate([line[:-1] for line in lines], dtype=np.float64)
        stops = np.concatenate([line[1:] for line in lines], dtype=np.float64)
        last = counts.cumsum() - 1
        first = last - counts + 1
        following = np.arange(1, len(starts) + 1)
        following[last] = np.where((starts[first] == stops[last]).all(axis=1), first, -1)
        return cls(starts, stops, np.repeat(np.arange(len(lines)), counts), following)

    @cached_property
    def ends(self) -> tuple[Spots, Spots]:
        return as_spots(self.starts), as_spots(self.stops)

    @cached_property
    def index(self) -> BoxIndex:
        """Their boxes, a grid step wider all round, so that it also finds what rounding would bring together."""
        low, high = np.minimum(self.starts, self.stops) - GRID, np.maximum(self.starts, self.stops) + GRID
        return BoxIndex(np.array([*low.T, *high.T]))

    @cached_property
    def shapes(self) -> Geometries:
        return np.asarray(shapely.linestrings(np.stack([self.starts, self.stops], axis=1)))

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.shapes)

    def nearest(self, which: Indices, points: Points) -> Points:
        """The point of each chosen segment that is nearest to the point given with it."""
        start, stop = (spots[which] for spots in self.ends)
        along, _, length = frame(start, stop, as_spots(points))
        share = along / length
        return from_spots(np.where(share >= 1, stop, start + np.maximum(share, 0) * (stop - start)))


def frame(start: Spots, stop: Spots, spots: Spots) -> tuple[Points, Points, Points]:
    """How far each spot is along its segment and off to its side; and the segment's length."""
    step = stop - start
    length = np.maximum(np.abs(step), 1e-100)
    local = (spots - start) * step.conj()
    return local.real / length, local.imag / length, length


def polylines(geometry: shapely.Geometry | Geometries) -> list[Points]:
    """The points of each line in a geometry, or in an array of them."""
    points, line = shapely.get_coordinates(shapely.get_parts(geometry), return_index=True)
    return np.split(points, np.flatnonzero(np.diff(line)) + 1) if len(points) else []


def as_multiline(lines: Sequence[Points]) -> shapely.MultiLineString:
    if not lines:
        return shapely.MultiLineString()
    line = np.repeat(np.arange(len(lines)), [len(points) for points in lines])
    joined = shapely.multilinestrings(np.asarray(shapely.linestrings(np.concatenate(lines), indices=line)))
    assert isinstance(joined, shapely.MultiLineString)
    return joined
