"""What the body of a piece reaches (rule S9).

Shrinking a piece exactly costs far more than tearing it, above all when a finger's jitter has left hundreds of tiny
slits and holes. So two cheaper tests come first, and each answers only when the exact one would say the same.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from tearsim.paper.paper import Paper
from tearsim.paper.segments import FEW_VERTICES
from tearsim.paper.units import Geometries, Point, Points, as_xy

_MOST_WAYPOINTS = 60
#: Places for the body near a corner, in necks from it.
_ROUND_A_CORNER = 0.98 * as_xy(np.exp(2j * np.pi * np.arange(8) / 8))
#: How far the edges may be smoothed for the second test, in necks.
_SMOOTHING = 0.08


class Reach(NamedTuple):
    """What one body reaches: for each of the extras whether it touches it, and whether it has a corner."""

    extras: tuple[bool, ...]
    corner: bool


def reaches(
    paper: Paper, neck: float, anchors: Geometries, extras: Geometries, corners: Sequence[Point]
) -> list[Reach]:
    """For the bodies that touch every anchor. One may be left out if another reaches all that it does."""
    everything = Reach((True,) * len(extras), bool(corners))
    if _joined_in_straight_lines(paper, neck, np.concatenate([anchors, extras]), corners):
        return [everything]

    def found(bodies: list[shapely.Polygon]) -> list[Reach]:
        spots = shapely.points(np.reshape(corners, (-1, 2)))
        return sorted(
            {
                Reach(tuple(shapely.intersects(body, extras).tolist()), bool(shapely.dwithin(body, spots, neck).any()))
                for body in bodies
                if body.intersects(anchors[0]) and shapely.intersects(body, anchors).all()
            }
        )

    if paper.vertices > FEW_VERTICES:
        # The true bodies lie between those of a smoothed piece shrunk a little more and a little less.
        error = _SMOOTHING * neck
        at_least = found(paper.bodies(neck + 2 * error, smoothing=error))
        if everything in at_least or at_least == found(paper.bodies(neck - 2 * error, smoothing=error)):
            return at_least
    return found(paper.bodies(neck))


def _joined_in_straight_lines(paper: Paper, neck: float, shapes: Geometries, corners: Sequence[Point]) -> bool:
    """Whether straight strips as wide as the neck join a point of each shape, and a point near a corner if any."""
    if len(shapes) + len(corners) * len(_ROUND_A_CORNER) > _MOST_WAYPOINTS:
        return False
    points: Points = shapely.get_coordinates(shapely.point_on_surface(shapes))
    if not shapely.contains_xy(paper.shape, *points[0]):
        return False
    points = np.concatenate([points, *(np.array(corner) + neck * _ROUND_A_CORNER for corner in corners)])
    edges = shapely.multilinestrings(paper.edge_lines)
    shapely.prepare(edges)
    is_clear = ~shapely.dwithin(edges, np.asarray(shapely.points(points)), neck / 2)
    if not is_clear[: len(shapes)].all():
        return False
    waiting, joined = np.flatnonzero(is_clear)[1:], [0]
    for start in joined:
        if len(waiting):
            strips = shapely.linestrings(points[np.column_stack([np.full(len(waiting), start), waiting])])
            is_blocked = shapely.dwithin(edges, strips, neck / 2)
            joined += waiting[~is_blocked].tolist()
            waiting = waiting[is_blocked]
    return bool((waiting >= len(shapes)).all()) and (not corners or len(joined) > len(shapes))
