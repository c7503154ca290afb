"""A piece of paper, with the slits that earlier tears left in it."""

import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from tearsim.paper.segments import Segments, boxes_around
from tearsim.paper.units import GRID, Geometries, Indices, Points, as_complex


@dataclass(frozen=True, eq=False)
class Paper:
    """A fresh sheet or a torn piece, in front coordinates."""

    shape: shapely.Polygon
    #: The stretches of tears and links that separate nothing, as an array of lines.
    slit_lines: Geometries = field(default_factory=lambda: np.empty(0, dtype=object), repr=False)
    #: Every tear so far, as drawn. The next round's links need to know which slit belongs to which.
    tears: tuple[Points, ...] = field(default=(), repr=False)

    @cached_property
    def slits(self) -> shapely.MultiLineString:
        return shapely.MultiLineString(list(self.slit_lines))

    @cached_property
    def edges(self) -> shapely.MultiLineString:
        """Everywhere that the paper stops: the rim, the rims of holes, and the slits."""
        return shapely.MultiLineString([*shapely.get_rings(self.shape), *self.slit_lines])

    def slit_tears(self) -> Indices:
        """For each slit line, the number of the tear that made it; -1 for a link."""
        made_by = np.full(len(self.slit_lines), -1)
        if len(made_by):
            drawn = Segments.of(self.tears)
            middles = shapely.get_coordinates(shapely.line_interpolate_point(self.slit_lines, 0.5, normalized=True))
            for slit, segment in drawn.index.query(boxes_around(as_complex(middles), 0)):
                on_it = np.hypot(*(drawn.nearest(segment, middles[slit]) - middles[slit]).T) <= GRID
                np.maximum.at(made_by, slit[on_it], drawn.line[segment[on_it]])
        return made_by

    def loose_ends(self) -> Points:
        """The ends of earlier tears that lie inside this piece."""
        if not len(self.slit_lines):
            return np.empty((0, 2))
        ends = np.concatenate([tear[[0, -1]] for tear in self.tears])
        spots = np.asarray(shapely.buffer(shapely.points(ends), GRID, quad_segs=2))
        return ends[np.sort(shapely.STRtree(spots).query(self.shape, predicate="contains"))]

    def holds(self, points: Points, *, reach: float = 0) -> Indices:
        """Which of the points lie strictly inside the paper; or, given `reach`, no further off than that."""
        shape = copy.copy(self.shape)  # a prepared shape must not be shared between threads
        shapely.prepare(shape)
        if reach:
            return np.flatnonzero(shapely.dwithin(shape, shapely.points(points), reach))
        return np.flatnonzero(shapely.contains_xy(shape, *points.T))

    def bodies(self, neck: float) -> list[shapely.Polygon]:
        """The parts that remain when the paper is shrunk by half of `neck`, slits counting as edges (rule S9)."""
        depth = max(neck / 2 - 2 * GRID, 0)  # a strip exactly `neck` wide still holds
        shrunk: shapely.Geometry = self.shape.buffer(-depth)
        if len(self.slit_lines):
            strokes = shapely.get_parts(shapely.line_merge(self.slits))
            shrunk = shapely.difference(shrunk, shapely.union_all(shapely.buffer(strokes, depth, quad_segs=16)))
        return [part for part in shapely.get_parts(shrunk) if not part.is_empty]
