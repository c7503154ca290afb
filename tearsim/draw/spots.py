"""Finding places for badges, where they hide neither icons nor each other."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from tearsim.paper.units import Geometries, Indices, Point, Points
from tearsim.quest.icon import Icon

_GRID = 28
_ON_RIM = 48


class Spots:
    """Shapes are given where they lay on the sheet, with their `shift`; spots are returned on the table."""

    def __init__(self, paper: Sequence[shapely.Polygon] | Geometries) -> None:
        """`paper` is every piece on the table."""
        self._paper = shapely.STRtree(paper)
        self._taken = np.empty((0, 3))  # x, y and radius

    def on_ring(self, ring: shapely.Polygon, shape: shapely.Polygon, shift: Point, radius: float) -> Point:
        """A spot on the part of a ring that lies on the piece, towards its middle."""
        arc = shapely.intersection(ring.exterior, shape)
        parts = [part for part in shapely.get_parts(arc) if part.length]
        near = shapely.MultiLineString(parts) if parts else shape.exterior
        spots = _along(near)
        merit = -_distances(spots, near) / 4
        return self._best(spots + shift, merit, 0, radius)

    def keep_clear(self, rings: Sequence[shapely.Polygon]) -> None:
        self._taken = np.vstack([self._taken, *((*ring.centroid.coords[0], ring.length / math.tau) for ring in rings)])

    def beside(self, ring: shapely.Polygon, shape: shapely.Polygon, reach: float, radius: float) -> Point:
        """A spot just outside a ring; of equals, the nearest to the middle of the piece."""
        angles = np.linspace(0, math.tau, _ON_RIM)
        axes = ring.length / math.tau + np.array([radius + reach, radius])
        spots = shapely.get_coordinates(ring.centroid) + axes * np.column_stack([np.cos(angles), np.sin(angles)])
        return self._best(spots, -_distances(spots, shape.envelope) / 10, reach, radius)

    def on_piece(
        self, shape: shapely.Polygon, icons: Sequence[Icon], shift: Point, reach: float, radius: float
    ) -> Point:
        """A spot for a badge that is `reach` wider each way than it is high. Of equals, the deepest inside."""
        left, top, right, bottom = shape.bounds
        across, down = np.meshgrid(np.linspace(left, right, _GRID), np.linspace(top, bottom, _GRID))
        grid = np.column_stack([across.ravel(), down.ravel()])
        rough = shapely.simplify(shape, radius / 8)
        middle = shapely.get_coordinates(shape.representative_point())
        inside = np.concatenate([grid[shapely.contains_xy(rough, grid)], middle])
        # A piece torn close round its icons has room only beyond its rim.
        rims = shapely.boundary(shapely.buffer(shapely.Polygon(rough.exterior), [0.55 * radius, radius], quad_segs=2))
        beyond = np.concatenate([_along(rim) for rim in rims])
        spots = np.concatenate([inside, _along(rough.exterior), beyond])
        merit = np.zeros(len(spots))
        merit[: len(inside)] = np.minimum(shapely.distance(shapely.points(inside), rough.boundary), radius) / 2
        merit[-len(beyond) :] -= radius / 4
        merit -= _distances(spots, shape) / 100
        merit[self._near_others(_bars(spots + shift, reach), middle[0] + shift, radius)] -= radius
        if icons:
            tree = shapely.STRtree(shapely.convex_hull([icon.silhouette for icon in icons]))
            clearance = tree.query_nearest(_bars(spots, reach), return_distance=True, all_matches=False)[1]
            merit += 2 * np.minimum(clearance, radius)
        return self._best(spots + shift, merit, reach, radius)

    def _near_others(self, badges: Geometries, own: Points, radius: float) -> Indices:
        """The badges that could be taken for another piece's. `own` is a point on their piece."""
        badge, piece = self._paper.query(badges, predicate="dwithin", distance=radius)
        return np.asarray(badge[~np.isin(piece, self._paper.query(shapely.Point(own), predicate="within"))])

    def _best(self, spots: Points, merit: Points, reach: float, radius: float) -> Point:
        across, down = (np.abs(spots[:, None, axis] - self._taken[:, axis]) for axis in (0, 1))
        gaps = np.hypot(np.maximum(across - reach, 0), down) - self._taken[:, 2] - radius
        x, y = spots[(merit + 2 * gaps.min(axis=1, initial=0)).argmax()].tolist()
        self._taken = np.vstack([self._taken, (x - reach, y, radius), (x + reach, y, radius)])
        return x, y


def _bars(spots: Points, reach: float) -> Geometries:
    half = np.array([reach, 0])
    return np.asarray(
        shapely.linestrings(np.stack([spots - half, spots + half], axis=1)) if reach else shapely.points(spots)
    )


def _distances(spots: Points, shape: shapely.Geometry) -> Points:
    """From the shape's middle."""
    return np.asarray(np.hypot(*(spots - shapely.get_coordinates(shapely.centroid(shape))).T))


def _along(line: shapely.LineString | shapely.MultiLineString) -> Points:
    return shapely.get_coordinates(shapely.line_interpolate_point(line, np.linspace(0, 1, _ON_RIM), normalized=True))
