"""Polylines taken apart into segments, for array arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely

from tearsim.paper.units import Geometries, Indices, Points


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
        starts = np.concatenate([line[:-1] for line in lines])
        stops = np.concatenate([line[1:] for line in lines])
        last = counts.cumsum() - 1
        first = last - counts + 1
        following = np.arange(1, len(starts) + 1)
        following[last] = np.where((starts[first] == stops[last]).all(axis=1), first, -1)
        return cls(starts, stops, np.repeat(np.arange(len(lines)), counts), following)

    @cached_property
    def shapes(self) -> Geometries:
        return np.asarray(shapely.linestrings(np.stack([self.starts, self.stops], axis=1)))

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.shapes)

    def nearest(self, which: Indices, points: Points) -> Points:
        """The point of each chosen segment that is nearest to the point given with it."""
        start, stop = self.starts[which], self.stops[which]
        step = stop - start
        share = ((points - start) * step).sum(axis=1) / np.maximum((step * step).sum(axis=1), 1e-300)
        nearest: Points = np.where(share[:, None] >= 1, stop, start + np.maximum(share, 0)[:, None] * step)
        return nearest


def polylines(geometry: shapely.Geometry | Geometries) -> list[Points]:
    """The points of each line in a geometry, or in an array of them."""
    points, line = shapely.get_coordinates(shapely.get_parts(geometry), return_index=True)
    return np.split(points, np.flatnonzero(np.diff(line)) + 1) if len(points) else []


def as_multiline(lines: Sequence[Points]) -> shapely.MultiLineString:
    if not lines:
        return shapely.MultiLineString()
    line = np.repeat(np.arange(len(lines)), [len(points) for points in lines])
    joined = shapely.multilinestrings(shapely.linestrings(np.concatenate(lines), indices=line))
    assert isinstance(joined, shapely.MultiLineString)
    return joined
