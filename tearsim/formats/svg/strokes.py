"""The area that a stroke covers, as SVG defines it: a band for each smooth stretch, a wedge for each join and cap.

Shapely's `buffer` is not used: it can fill in a loop that a line encloses, and cuts mitres in another way.
Neighbouring parts share their corners exactly, so their union has no cracks. Points are complex numbers.
"""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.formats.svg.budget import Budget, Cost
from tearsim.formats.svg.css import Style
from tearsim.formats.svg.curves import Complex
from tearsim.formats.svg.measures import length
from tearsim.paper.segments import ranges
from tearsim.paper.units import Geometries, Indices, Points

_FINEST_TURN = math.pi / 64


def stroked(points: Points, closed: bool, reach: float, style: Style, tolerance: float, budget: Budget) -> Geometries:
    """Parts that together cover all within `reach` of the line."""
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
