"""The area that a fill covers, and the price of working it out."""

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.errors import within_limit
from tearsim.formats.svg.budget import Budget, Cost
from tearsim.paper.segments import BoxIndex
from tearsim.paper.units import GRID, Points
from tearsim.quest.icons import Area, areas_only

_SHAPES_IN_AN_ICON = 2_000
_CELLS = 1_000_000


def check_shapes(count: int) -> None:
    within_limit(count, _SHAPES_IN_AN_ICON, "shapes and holes in one icon; simplify it")


def pay_for_crowding(lines: list[Points], reaches: list[float], budget: Budget) -> None:
    """Overlaying lines takes time for each pair of edges that cross, or that strokes this wide bring together."""
    edges = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines] or [np.empty((0, 2, 2))])
    reach = np.repeat(reaches, [len(line) - 1 for line in lines])[:, None] + GRID
    boxes = np.hstack([edges.min(axis=1) - reach, edges.max(axis=1) + reach]).T
    for ours, theirs in BoxIndex(boxes).pairs() if len(edges) else ():
        apart = theirs > ours + 1
        budget.spend(Cost.NEIGHBOURS, int(apart.sum()))
        one, other = edges[ours[apart]], edges[theirs[apart]]
        budget.spend(Cost.CROSSINGS, int((_straddles(one, other) & _straddles(other, one)).sum()))


def _straddles(one: Points, other: Points) -> NDArray[np.bool_]:
    along, across = one[:, 1:] - one[:, :1], other - one[:, :1]
    sides: Points = along[..., 0] * across[..., 1] - along[..., 1] * across[..., 0]
    return sides[:, 0] * sides[:, 1] < 0


def filled(lines: list[Points], rule: str, grid: float, budget: Budget) -> Area:
    rings = [np.vstack([line, line[:1]]) for line in lines if len(line) > 2]
    if len(rings) == 1 and (polygon := shapely.Polygon(rings[0])).is_valid:
        return polygon
    noded = shapely.union_all([shapely.LineString(ring) for ring in rings], grid_size=grid)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
    check_shapes(len(faces))
    budget.spend(Cost.SHAPES, len(faces))
    if not len(faces):
        return shapely.MultiPolygon()
    windings = _windings(shapely.get_coordinates(shapely.point_on_surface(faces)), rings, budget)
    return areas_only(shapely.union_all(faces[windings % 2 == 1 if rule == "evenodd" else windings != 0]))


def _windings(points: Points, rings: list[Points], budget: Budget) -> Points:
    (ax, ay), (bx, by) = np.vstack([ring[:-1] for ring in rings]).T, np.vstack([ring[1:] for ring in rings]).T
    budget.spend(Cost.WINDINGS, len(points) * len(ax))
    windings = []
    for chunk in np.array_split(points, 1 + len(points) * len(ax) // _CELLS):
        x, y = chunk[:, :1], chunk[:, 1:]
        side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        windings.append(((ay <= y) & (by > y) & (side > 0)).sum(1) - ((by <= y) & (ay > y) & (side < 0)).sum(1))
    return np.concatenate(windings)
