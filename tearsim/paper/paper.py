"""A piece of paper, with the slits that earlier tears left in it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from tearsim.paper.pickling import PicklesFields
from tearsim.paper.segments import FEW_VERTICES, Segments, boxes_around, in_runs, polylines
from tearsim.paper.units import GRID, Geometries, Indices, Points, as_complex

#: Each round may move a point of the sheet's edge by most of a grid step.
_ON_THE_RIM = 3 * GRID
_RUN = 6  # segments; measured as the quickest on jitter


@dataclass(frozen=True, eq=False)
class Paper(PicklesFields):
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
        return shapely.MultiLineString(list(self.edge_lines))

    @property
    def edge_lines(self) -> Geometries:
        """Everywhere that the paper stops: the rim, the rims of holes, and the slits."""
        return np.append(shapely.get_parts(self.shape.boundary), self.slit_lines)

    @cached_property
    def vertices(self) -> int:
        return int(shapely.get_num_coordinates(self.shape) + shapely.get_num_coordinates(self.slit_lines).sum())

    @cached_property
    def span(self) -> float:
        """The greatest distance between two of its points."""
        hull = as_complex(shapely.get_coordinates(shapely.orient_polygons(self.shape.convex_hull)))
        # Rotating calipers: the furthest pair has an end of some side, and the vertex that lies opposite that side.
        headings = np.unwrap(np.angle(np.diff(hull)))
        opposite = np.searchsorted(np.append(headings, headings + 2 * np.pi), headings + np.pi)
        around = hull[(opposite + np.array([[-1], [0], [1]])) % len(headings)]
        return float(max(np.abs(around - hull[:-1]).max(), np.abs(around - hull[1:]).max()))

    def runs_along(self, sheet: "Paper") -> bool:
        """Whether more than single points of its outline lie on the edge of the sheet that it was torn from."""
        outline, rim = shapely.get_coordinates(self.shape.exterior), sheet.shape.exterior
        shapely.prepare(rim)
        on_rim = np.asarray(shapely.dwithin(rim, shapely.points(outline), _ON_THE_RIM))
        sides = np.flatnonzero(on_rim[:-1] & on_rim[1:])
        starts, stops = outline[sides], outline[sides + 1]
        along = shapely.dwithin(rim, shapely.points((starts + stops) / 2), _ON_THE_RIM)
        return bool((np.hypot(*(stops - starts)[along].T) > 2 * _ON_THE_RIM).any())

    @cached_property
    def rims(self) -> list[Points]:
        """The outline, and those of the holes."""
        return polylines(self.shape.boundary)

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

    def old_ends(self) -> Points:
        """The ends of earlier tears that lie on this piece, in it or on its rim."""
        if not self.tears:
            return np.empty((0, 2))
        ends = np.unique(np.concatenate([tear[[0, -1]] for tear in self.tears]), axis=0)
        return ends[self.holds(ends, reach=GRID)]

    def holds(self, points: Points, *, reach: float = 0) -> Indices:
        """Which of the points lie strictly inside the paper; or, given `reach`, no further off than that."""
        shape = shapely.force_2d(self.shape)  # a quick copy, as a prepared shape must not be shared between threads
        shapely.prepare(shape)
        if reach:
            return np.flatnonzero(shapely.dwithin(shape, shapely.points(points), reach))
        return np.flatnonzero(shapely.contains_xy(shape, *points.T))

    def bodies(self, neck: float, *, smoothing: float = 0) -> list[shapely.Polygon]:
        """The parts that remain when the paper is shrunk by half of `neck`, slits counting as edges (rule S9).

        With `smoothing`, which must be less than half of `neck`, the edges may first be moved by that much.
        """
        depth = max(neck / 2 - 2 * GRID, 0)  # a strip exactly `neck` wide still holds
        if not depth:
            return [self.shape]
        if self.vertices <= FEW_VERTICES:
            shrunk: shapely.Geometry = self.shape.buffer(-depth)
            if len(self.slit_lines):
                shrunk = shapely.difference(shrunk, _widened(shapely.line_merge(self.slits), depth))
            return [part for part in shapely.get_parts(shrunk) if not part.is_empty]
        edges = np.append(shapely.get_rings(self.shape), shapely.get_parts(shapely.line_merge(self.slits)))
        margin = _widened(_smoothed(edges, smoothing) if smoothing else edges, depth)
        parts = shapely.get_parts(shapely.difference(self.shape.envelope, margin))
        parts = parts[~shapely.is_empty(parts)]
        return list(parts[self.holds(shapely.get_coordinates(shapely.point_on_surface(parts)))])


def _smoothed(lines: Geometries, error: float) -> Geometries:
    """Fewer lines with fewer points, nowhere further than `error` from these, nor these from them."""
    low, high = np.hsplit(shapely.bounds(lines), 2)
    # Of the specks in one small square, one stands for all.
    is_speck = np.hypot(*(high - low).T) < error / 2
    _, kept = np.unique(np.floor(low[is_speck] / (error / 3)), axis=0, return_index=True)
    runs = in_runs(polylines(lines[~is_speck]), FEW_VERTICES)
    return np.append(shapely.simplify(runs, error, preserve_topology=False), lines[is_speck][kept])


def _widened(lines: shapely.Geometry | Geometries, depth: float) -> shapely.Geometry:
    """All that is within `depth` of the lines. In short runs: a ragged line's buffer takes quadratic time."""
    return shapely.union_all(shapely.buffer(in_runs(polylines(lines), _RUN), depth, quad_segs=16))
