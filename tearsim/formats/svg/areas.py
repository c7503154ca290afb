"""The areas that fills and strokes cover, on the grid that a file can hold."""

import math
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.errors import within_limit
from tearsim.formats.svg.css import Style
from tearsim.formats.svg.measures import length
from tearsim.formats.svg.paths import Complex
from tearsim.formats.svg.tree import Cost, WorkLimit
from tearsim.paper.segments import BoxIndex, ranges
from tearsim.paper.units import GRID, Geometries, Indices, Points
from tearsim.quest.icons import Area, areas_only

_SHAPES_IN_AN_ICON = 2_000
_CELLS = 1_000_000

DECIMALS = 3
FILE_GRID = 10.0**-DECIMALS
_FINEST_TURN = math.pi / 64


def check_shapes(count: int) -> None:
    within_limit(count, _SHAPES_IN_AN_ICON, "shapes and holes in one icon; simplify it")


def spend_on_overlay(lines: list[Points], reaches: list[float], budget: WorkLimit) -> None:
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


def filled(lines: list[Points], rule: str, grid: float, budget: WorkLimit) -> Area:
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


def _windings(points: Points, rings: list[Points], budget: WorkLimit) -> Points:
    (ax, ay), (bx, by) = np.vstack([ring[:-1] for ring in rings]).T, np.vstack([ring[1:] for ring in rings]).T
    budget.spend(Cost.WINDINGS, len(points) * len(ax))
    windings = []
    for chunk in np.array_split(points, 1 + len(points) * len(ax) // _CELLS):
        x, y = chunk[:, :1], chunk[:, 1:]
        side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        windings.append(((ay <= y) & (by > y) & (side > 0)).sum(1) - ((by <= y) & (ay > y) & (side < 0)).sum(1))
    return np.concatenate(windings)


def repaired(areas: Any) -> Any:
    if shapely.is_valid(areas).all():  # far quicker than a repair that changes nothing
        return areas
    return shapely.make_valid(areas, method="structure", keep_collapsed=False)


def on_grid(area: Area) -> Area:
    """Still valid once its points are rounded for a file."""
    return areas_only(shapely.set_precision(shapely.set_precision(repaired(area), FILE_GRID), 0))


def rings_of(area: Area) -> list[Points]:
    """Outer rings and holes, each ending where it starts."""
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(area))]


def ring_lists(area: Area) -> list[list[list[float]]]:
    return [ring[:-1].round(DECIMALS).tolist() for ring in rings_of(area)]


def stroked(
    points: Points, closed: bool, reach: float, style: Style, tolerance: float, budget: WorkLimit
) -> Geometries:
    """Parts that together cover all within `reach` of the line: a band for each smooth stretch, and wedges.

    Shapely's `buffer` is not used: it can fill in a loop that a line encloses, and cuts mitres in another way.
    Neighbouring parts share their corners exactly, so their union has no cracks. Points are complex numbers.
    """
    line = points[:, 0] + 1j * points[:, 1]
    line = line[np.append(True, abs(np.diff(line)) > tolerance / 1000)]
    cap, join = style.get("stroke-linecap"), style.get("stroke-linejoin")
    if len(line) == 1:
        if cap not in ("round", "square"):
            return np.empty(0, dtype=object)
        line, closed = np.array([line[0], line[0] + max(tolerance, abs(line[0]) * 1e-9) / 1000]), False
    if closed and len(line) > 2:
        line[-1] = line[0]
    steps = np.diff(line)
    side: Complex = np.asarray(1j * steps / abs(steps) * reach, dtype=np.complex128)
    if cap == "square" and not closed:
        line[[0, -1]] += [1j * side[0], -1j * side[-1]]
    turn = np.angle(np.roll(side, -1) / side)
    fineness = min(math.pi / 4, max(_FINEST_TURN, math.sqrt(8 * tolerance / reach)))
    breaks = _breaks(abs(steps), abs(turn), reach, fineness)
    budget.spend(Cost.STROKE_PARTS, 2 * int(breaks.sum()))
    parts = [_bands(line, side, turn, breaks)]
    if cap == "round" and not closed:
        spokes = np.array([side[0], -side[-1]])
        parts.append(_fans(line[[0, -1]], spokes, -spokes, np.full(2, math.pi), fineness))
    joins = breaks & (abs(turn) > 1e-9)
    joins[-1] &= closed
    outwards = np.where(turn > 0, -1, 1)[joins]
    corner, first, last = line[1:][joins], side[joins] * outwards, np.roll(side, -1)[joins] * outwards
    if join == "round":
        return np.concatenate([*parts, _fans(corner, first, last, turn[joins], fineness)])
    limit = 0 if join == "bevel" else min(100, length(style.get("stroke-miterlimit", "4"), 1))
    tip = (first + last) / np.where(np.cos(turn[joins] / 2) * limit >= 1, 1 + np.cos(turn[joins]), 2)
    kites = corner[:, None] + np.column_stack([0 * tip, first, tip, last])
    return np.concatenate([*parts, _polygons(kites.ravel(), np.arange(kites.size) // 4)])


def _breaks(lengths: Points, turn: Points, reach: float, fineness: float) -> NDArray[np.bool_]:
    """The steps that end a band: at a corner, at a bend too tight for the width, and before it could meet itself."""
    tight = 2 * reach * np.tan(turn / 2) > np.minimum(lengths, np.roll(lengths, -1))
    breaks: NDArray[np.bool_] = tight | (turn > fineness) | (np.diff(turn.cumsum() // 2, prepend=0) > 0)
    breaks[-1] = True
    return breaks


def _bands(line: Complex, side: Complex, turn: Points, breaks: NDArray[np.bool_]) -> Geometries:
    offset = np.where(breaks, side, (side + np.roll(side, -1)) / np.where(breaks, 1, 1 + np.cos(turn)))
    last = np.flatnonzero(breaks)
    band = np.searchsorted(last, np.arange(len(breaks)))
    first, each = np.append(0, last[:-1] + 1), np.arange(len(last))
    # Each ring runs across its start, along one edge, across its end and back along the other edge.
    sections = [
        *((line[first] + sign * side[first], each) for sign in (-1, 0, 1)),
        (line[1:] + offset, band),
        (line[last + 1], each),
        ((line[1:] - offset)[::-1], band[::-1]),
    ]
    points, owners = (np.concatenate(column) for column in zip(*sections, strict=True))
    order = np.argsort(owners, kind="stable")
    return _polygons(points[order], owners[order])


def _fans(centre: Complex, first: Complex, last: Complex, turn: Points, fineness: float) -> Geometries:
    """Slices of a disc, each from one spoke round to another."""
    steps = np.ceil(abs(turn) / fineness).astype(np.intp)
    fan, n = ranges(np.zeros_like(steps), steps + 2)
    turned = first[fan] * np.exp(1j * (turn / steps)[fan] * n)
    return _polygons(centre[fan] + np.select([n < steps[fan], n == steps[fan]], [turned, last[fan]]), fan)


def _polygons(points: Complex, owners: Indices) -> Geometries:
    if not len(points):
        return np.empty(0, dtype=object)
    return np.asarray(shapely.polygons(shapely.linearrings(points.real, points.imag, indices=owners)))
