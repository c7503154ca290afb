"""A candidate piece: the paper that holds a group of targets together, and the zone that it may spread into."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.segments import as_multiline
from tearsim.paper.units import ComplexPoints, Geometries, Indices, as_xy
from tearsim.quest.cards import Quest
from tearsim.solver.board import Board
from tearsim.solver.corridors import ShortestPaths
from tearsim.solver.geometry import Flags, coords_of, grown

#: A new candidate's `spread` and `rim_bias`, in board units.
_SPREAD, _RIM_BIAS = 0.9, 0.25
#: The length, in millimetres, of a centre line that would otherwise be a point.
_DOT = 1e-3
#: Vertices along a centre line are this many half necks apart: under 2, so that no triangle spans a strip.
_CENTRE_LINE_STEP = 1.9

#: A candidate is enlarged in at most this many steps, and keeps so many millimetres from pads that aren't its own.
_GROWTH_STEPS, _GROWTH_GAP = 6, 0.2


@dataclass(frozen=True, eq=False)
class Candidate:
    board: Board
    quest: Quest
    targets: frozenset[int]
    points: int
    #: Of the strips that join its targets.
    centre_lines: shapely.MultiLineString
    #: The paper that the piece must have: its targets' pads and its strips.
    shape: shapely.Polygon
    #: Icons whose pads the shape overlaps.
    touched: Indices
    #: How far beyond the shape the piece may reach, in millimetres.
    spread: float
    #: A stretch of the rim goes to whatever is nearest, and this candidate counts as so many millimetres nearer.
    rim_bias: float
    #: Whether its zone follows the shape's hollows, for a small area, rather than the shape's convex hull.
    tight: bool = False

    def with_zone(self, spread: float, rim_bias: float, *, tight: bool = False) -> Self:
        return replace(self, spread=spread, rim_bias=rim_bias, tight=tight)

    def enlarged(self, piece: BaseGeometry, area: float) -> Self | None:
        """With all of `piece` and enough free paper round that to make up the area. None if there is too little."""
        board, shape, reach = self.board, piece, 0.0
        paper = board.inner & grown(board.inland, -_GROWTH_GAP) if self.quest.hints.inland else board.inner
        piece = piece.simplify(_GROWTH_GAP)
        for _ in range(_GROWTH_STEPS):
            gain = (shape.area - piece.area) / reach if reach else piece.length  # mm² for each mm of reach so far
            reach += max((area - shape.area) / max(gain, board.unit), reach / 8, _GROWTH_GAP)
            wider = piece.buffer(reach, quad_segs=2)
            near = board.pad_tree.query(wider, predicate="dwithin", distance=_GROWTH_GAP)
            others = _with_shadows(grown(board.pads[near[self._keep_off[near]]], _GROWTH_GAP), piece, reach)
            parts = shapely.get_parts(self.shape | ((wider & paper) - shapely.union_all(others)))
            shape = max(parts[shapely.intersects(parts, self.centre_lines)], key=lambda part: part.area)
            if shape.area >= area:
                shapely.prepare(shape)
                return None if shape.interiors else replace(self, shape=shape)
        return None

    @property
    def icons(self) -> frozenset[int]:
        return frozenset(target for target in self.targets if target < self.board.fronts)

    @cached_property
    def coords(self) -> ComplexPoints:
        """Vertices round its shape and along its strips."""
        board = self.board
        lines = self.centre_lines.segmentize(max(_CENTRE_LINE_STEP * board.half, board.step / 4))
        return np.append(coords_of(self.shape.exterior.segmentize(board.step))[:-1], np.unique(coords_of(lines)))

    @cached_property
    def zone(self) -> BaseGeometry:
        """The area that the piece stays within."""
        detail = self.spread / 8
        inner = self.shape if self.tight else self.shape.convex_hull
        zone: BaseGeometry = inner.simplify(detail).buffer(self.spread, quad_segs=2)
        if self.quest.hints.inland:
            zone &= self.board.inland
        elif self.board.edge.intersects(zone):
            # Blank corners of the paper are better kept than torn off.
            scraps = shapely.get_parts(self.board.shape - zone)
            scraps = scraps[(shapely.area(scraps) < (2 * self.spread) ** 2) & ~shapely.is_empty(scraps)]
            if len(scraps):
                zone = shapely.union_all([zone, *shapely.buffer(scraps, detail, join_style="mitre")])
        shapely.prepare(zone)
        return zone

    @cached_property
    def zone_outline(self) -> ComplexPoints:
        """Vertices round the zone, where that is on the paper."""
        coords = coords_of(self.zone.boundary.segmentize(min(2 * self.board.step, self.spread)))
        return np.unique(coords[shapely.contains_xy(self.board.shape, coords.real, coords.imag)])

    @cached_property
    def foreign(self) -> Indices:
        """The vertices of the pads in its zone that it must keep off."""
        vertices = self.board.pad_rings.within(self.zone)
        return vertices[self._keep_off[self.board.pad_rings.owner[vertices]]]

    @property
    def _keep_off(self) -> Flags:
        keep_off = self.board.avoided(self.quest).copy()
        keep_off[: self.board.fronts] = True
        keep_off[self.touched] = False
        return keep_off

    @cached_property
    def rim(self) -> Indices:
        return self.board.rim.within(self.zone)


def _with_shadows(pads: Geometries, piece: BaseGeometry, length: float) -> Geometries:
    """Each pad swept away from the piece, so that a growing piece can't close round it."""
    nearest, middle = coords_of(shapely.shortest_line(piece, shapely.centroid(pads))).reshape(-1, 2).T
    points, pad = shapely.get_coordinates(pads, return_index=True)
    swept = points + as_xy(length * np.exp(1j * np.angle(middle - nearest)))[pad]
    both = shapely.linestrings(np.hstack([points, swept]).reshape(-1, 2), indices=pad.repeat(2))
    return np.asarray(shapely.convex_hull(both))


def build_candidate(paths: ShortestPaths, quest: Quest, nodes: list[int], strips: list[list[int]]) -> Candidate | None:
    """The candidate for a group that these strips join, or None if it would score nothing."""
    corridors = paths.corridors
    board, targets = corridors.board, corridors.targets[nodes]
    held = frozenset(targets.tolist())
    if span := quest.hints.least_span:
        hull = coords_of(shapely.GeometryCollection(list(board.pads[targets])).convex_hull)
        ends = np.ones(len(corridors.coords), dtype=bool)
        if quest.hints.inland:
            ends = shapely.contains_xy(grown(board.inland, -board.half), *as_xy(corridors.coords).T)
        if (tails := paths.tails(nodes[: quest.size], hull, span + board.limits.clearance, ends)) is None:
            return None
        strips = strips + tails
    lines = [corridors.coords[strip] for strip in strips]
    lines = [line for line in lines if (line != line[0]).any()]  # a target may lie on an earlier strip
    lines += [np.array([anchor, anchor + _DOT]) for anchor in board.anchors[targets[: quest.size]] if not lines]
    lines += [line for target in held if target >= board.fronts and (line := _spur(board, target)) is not None]
    lines += [line for target in held for line in _bridges(board, target)]
    centre_lines = as_multiline([as_xy(line) for line in lines])
    shape = shapely.union_all([centre_lines.buffer(board.half, quad_segs=5), *board.pads[targets]])
    if not isinstance(shape, shapely.Polygon) or not board.shape.covers(shape):
        return None
    if quest.hints.inland and not board.inland.contains(shape):
        return None
    shape = shapely.Polygon(shape.exterior)
    shapely.prepare(shape)
    touched = np.sort(board.pad_tree.query(shape, predicate="intersects"))
    back = touched[touched >= board.fronts]
    if len(touched) - len(back) > quest.size or (quest.hints.clear_back and len(back)) or shape.area > quest.hints.area:
        return None
    gains = board.gains(quest)
    points = quest.points + sum(int(gains[icon]) for icon in back.tolist() if gains[icon] < 0 or icon in held)
    if points <= 0:
        return None
    return Candidate(
        board, quest, held, points, centre_lines, shape, touched, _SPREAD * board.unit, _RIM_BIAS * board.unit
    )


def _bridges(board: Board, target: int) -> list[ComplexPoints]:
    """Strips from the anchor of an icon in several parts to each of them."""
    if target >= board.icons or isinstance(board.pads[target], shapely.Polygon):
        return []
    middles = coords_of(shapely.point_on_surface(shapely.get_parts(board.sheet.silhouettes[target])))
    return [np.array([board.anchors[target], middle]) for middle in middles if middle != board.anchors[target]]


def _spur(board: Board, target: int) -> ComplexPoints | None:
    """A strip from one of the piece's icons to a target behind it, so that the body reaches it. None if no room."""
    if not (ties := board.ties[target]):
        return None
    start, end = board.anchors[min(ties)], board.anchors[target]
    if target < board.icons:
        way = shapely.shortest_line(board.sheet.silhouettes[target], shapely.Point(start.real, start.imag))
        end = coords_of(way)[0] + _DOT
    line = shapely.LineString(as_xy([start, end]))
    near = board.pad_tree.query(line, predicate="dwithin", distance=board.half)
    clear = set(near[near < board.fronts].tolist()) <= ties
    return np.array([start, end]) if clear else None
