"""A piece that might be torn: the paper that it must have, and the zone that it may spread over."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.units import Indices
from tearsim.quest.cards import Quest
from tearsim.solver.board import Board
from tearsim.solver.groups import Group
from tearsim.solver.rings import Spots, as_xy, spots_of
from tearsim.solver.roads import Routes


@dataclass(frozen=True, eq=False)
class Claim:
    board: Board
    quest: Quest
    stops: frozenset[int]
    points: int
    #: The middle lines of its strips.
    spine: shapely.MultiLineString
    #: Its stops' pads and its strips.
    core: shapely.Polygon
    #: Icons whose pads the core overlaps.
    touched: Indices
    #: How far beyond the core it may spread, and how much nearer to the rim a foreign icon must be to keep it off.
    spread: float
    greed: float

    def restyled(self, spread: float, greed: float) -> Self:
        return replace(self, spread=spread, greed=greed)

    @property
    def icons(self) -> frozenset[int]:
        return frozenset(stop for stop in self.stops if stop < self.board.fronts)

    @cached_property
    def spots(self) -> Spots:
        # The spine's spots are closer than a strip is wide, so that no triangle joins the waste on its two sides.
        spine = self.spine.segmentize(max(1.9 * self.board.half, self.board.step / 4))
        return np.append(spots_of(self.core.exterior.segmentize(self.board.step))[:-1], np.unique(spots_of(spine)))

    @cached_property
    def zone(self) -> BaseGeometry:
        zone: BaseGeometry = self.core.convex_hull.simplify(self.spread / 8).buffer(self.spread, quad_segs=2)
        if self.board.edge.intersects(zone):
            # Blank corners of the paper are better kept than torn off.
            scraps = shapely.get_parts(self.board.shape - zone)
            scraps = scraps[(shapely.area(scraps) < 4 * self.spread**2) & ~shapely.is_empty(scraps)]
            if len(scraps):
                zone = shapely.union_all([zone, *shapely.buffer(scraps, self.spread / 8, join_style="mitre")])
        shapely.prepare(zone)
        return zone

    @cached_property
    def fence(self) -> Spots:
        spots = spots_of(self.zone.boundary.segmentize(min(2 * self.board.step, self.spread)))
        return np.unique(spots[shapely.contains_xy(self.board.shape, spots.real, spots.imag)])

    @cached_property
    def foreign(self) -> Indices:
        """The vertices of the pads in its zone that it must keep off."""
        avoided = self.board.shunned(self.quest).copy()
        avoided[: self.board.fronts] = True
        avoided[self.touched] = False
        vertices = self.board.pad_rings.within(self.zone)
        return vertices[avoided[self.board.pad_rings.owner[vertices]]]

    @cached_property
    def rim(self) -> Indices:
        return self.board.rim.within(self.zone)


def stake(routes: Routes, group: Group, strips: list[list[int]]) -> Claim | None:
    """The claim for a group that these paths join, or None if it would score nothing."""
    roads, quest = routes.roads, group.quest
    board, stops = roads.board, roads.stops[list(group.stops)]
    held = frozenset(stops.tolist())
    lines = [roads.spots[strip] for strip in strips]
    lines = [line for line in lines if (line != line[0]).any()]  # a stop may lie on an earlier strip
    lines += [np.array([hub, hub + 1e-3]) for hub in board.hubs[stops[: quest.size]] if not lines]
    lines += [line for stop in held if stop >= board.fronts and (line := _spur(board, stop)) is not None]
    lines += [line for stop in held for line in _bridges(board, stop)]
    spine = shapely.MultiLineString([as_xy(line) for line in lines])
    core = shapely.union_all([spine.buffer(board.half, quad_segs=8), *board.pads[stops]])
    if not isinstance(core, shapely.Polygon) or not board.shape.covers(core):
        return None
    core = shapely.Polygon(core.exterior)
    shapely.prepare(core)
    touched = np.sort(board.pad_tree.query(core, predicate="intersects"))
    back = touched[touched >= board.fronts]
    if len(touched) - len(back) > quest.size or (quest.blank_back and len(back)):
        return None
    treasure, curses = (board.categories[back] == category for category in ("treasure", "curse"))
    treasure &= np.isin(back, stops)
    points = quest.points + quest.treasure_factor * board.values[back[treasure]].sum()
    points -= quest.curse_factor * board.values[back[curses]].sum()
    if points <= 0:
        return None
    return Claim(board, quest, held, int(points), spine, core, touched, 0.9 * board.unit, 0.25 * board.unit)


def _bridges(board: Board, stop: int) -> list[Spots]:
    """Strips from the hub of an icon in several parts to each of them."""
    if stop >= board.icons or isinstance(board.pads[stop], shapely.Polygon):
        return []
    middles = spots_of(shapely.point_on_surface(shapely.get_parts(board.sheet.silhouettes[stop])))
    return [np.array([board.hubs[stop], middle]) for middle in middles if middle != board.hubs[stop]]


def _spur(board: Board, stop: int) -> Spots | None:
    """A strip that brings the body to a stop which is tied to one of the piece's icons, if there is room for one."""
    if not (ties := board.ties[stop]):
        return None
    start, end = board.hubs[min(ties)], board.hubs[stop]
    if stop < board.icons:
        nearest = spots_of(shapely.shortest_line(board.sheet.silhouettes[stop], shapely.Point(start.real, start.imag)))
        end = nearest[0] + 1e-3
    line = shapely.LineString(as_xy([start, end]))
    near = board.pad_tree.query(line, predicate="dwithin", distance=board.half)
    clear = set(near[near < board.fronts].tolist()) <= ties
    return np.array([start, end]) if clear else None
