"""The area that a fill or a stroke covers."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.formats.svg.budget import Budget, Cost
from tearsim.formats.svg.css import Style
from tearsim.formats.svg.measures import length
from tearsim.paper.boxes import box_pairs
from tearsim.paper.units import Points
from tearsim.quest.kinds import Area, areas_only

_RUN = 48  # steps of a line that are widened at a time; the cost of one go grows with their square
_CELLS = 1_000_000


def pay_for_crowding(lines: list[Points], reaches: list[float], budget: Budget) -> None:
    """Overlaying lines takes time for each pair of edges that cross, or that strokes this wide bring together."""
    edges = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines] or [np.empty((0, 2, 2))])
    reach = np.repeat(reaches, [len(line) - 1 for line in lines])[:, None]
    boxes = np.asarray(shapely.box(*(edges.min(axis=1) - reach).T, *(edges.max(axis=1) + reach).T))
    for ours, theirs in box_pairs(shapely.STRtree(boxes), boxes):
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


def stroked(line: Points, closed: bool, reach: float, style: Style, tolerance: float) -> list[Area]:
    """Parts that together cover all within `reach` of the line, with the style's caps and joins."""
    line = line[np.append(True, (abs(np.diff(line, axis=0)) > tolerance / 1000).any(axis=1))]
    cap, join = style.get("stroke-linecap"), style.get("stroke-linejoin")
    smoothness = math.ceil(min(32, max(2, math.pi / 4 * math.sqrt(reach / tolerance / 2))))
    parts: list[shapely.Geometry] = []
    if cap == "round" and (not closed or len(line) == 1):
        parts += [shapely.Point(end).buffer(reach, quad_segs=smoothness) for end in line[[0, -1]]]
    elif cap == "square" and len(line) == 1:
        parts.append(shapely.box(*(line[0] - reach), *(line[0] + reach)))
    elif cap == "square" and not closed:
        outwards = line[[0, -1]] - line[[1, -2]]
        line[[0, -1]] += outwards * reach / np.hypot(*outwards.T)[:, None]
    if len(line) > 1:
        parts += [
            run.buffer(
                reach,
                quad_segs=smoothness,
                cap_style="round" if join == "round" and (closed or cap == "round") else "flat",
                join_style="round" if join == "round" else "bevel",
            )
            for run in _runs(line, closed)
        ]
        if join not in ("round", "bevel"):
            parts += _mitres(line, closed, reach, length(style.get("stroke-miterlimit", "4"), 1))
    return [areas_only(part) for part in parts]


def _runs(line: Points, closed: bool) -> list[shapely.LineString]:
    """Runs share a step, so that every join lies inside one."""
    line = np.vstack([line, line[1:2]]) if closed else line
    return [shapely.LineString(line[start : start + _RUN + 2]) for start in range(0, max(1, len(line) - 2), _RUN)]


def _mitres(line: Points, closed: bool, reach: float, limit: float) -> list[shapely.Polygon]:
    """The tips of the sharp corners. Past the limit SVG drops a tip, where GEOS would only shorten it."""
    points = (np.vstack([line, line[1:2]]) if closed else line) @ np.array([1, 1j])
    steps = np.diff(points)
    before, after = steps[:-1] / abs(steps[:-1]), steps[1:] / abs(steps[1:])
    turn = np.angle(after / before)
    sharp = (np.cos(turn / 2) * limit >= 1) & (abs(turn) > 0.1) & (abs(turn) < 3.1)
    corner, outwards = points[1:-1][sharp], -1j * np.sign(turn[sharp]) * reach
    first, second = before[sharp] * outwards, after[sharp] * outwards
    tip = (first + second) / (1 + np.cos(turn[sharp]))
    kites = corner[:, None] + np.column_stack([0 * tip, first, tip, second])
    return list(np.asarray(shapely.polygons(np.stack([kites.real, kites.imag], axis=-1))))
