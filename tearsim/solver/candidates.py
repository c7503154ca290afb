"""Candidate pieces: the paper that joins a group of targets, and a generator of varied candidates.

Distances that are rules of thumb are in board units, so that they scale with the icons.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.units import ComplexPoints, Indices, as_xy
from tearsim.quest.cards import Quest
from tearsim.solver.board import Board
from tearsim.solver.budget import SearchBudget
from tearsim.solver.corridors import CorridorGraph, ShortestPaths
from tearsim.solver.geometry import Flags, Numbers, coords_of
from tearsim.solver.groups import Group, groups

#: A new candidate's `spread` and `rim_bias`.
_SPREAD, _RIM_BIAS = 0.9, 0.25
#: The length, in millimetres, of a centre line that would otherwise be a point.
_DOT = 1e-3
#: Vertices along a centre line are this many half necks apart: under 2, so that no triangle spans a strip.
_CENTRE_LINE_STEP = 1.9

#: A larger sheet is searched in regions of about this many icons.
_REGION_ICONS = 170
#: A strip this near an edge or a tear shares it. Each end of a corridor there takes a part off its cost.
_EDGE_RANGE, _EDGE_DISCOUNT = 1.5, 0.25
#: The outline of a piece with one target, and how much less it is beside an edge.
_LONE_OUTLINE, _LONE_EDGE_SAVING = 2.7, 1.2
#: The cost of touching a back icon that the quest forbids.
_FORBIDDEN = 1e4
#: What a group is set back by when its icons are in better groups, so that the candidates cover the sheet.
_REUSE_PENALTY, _BROAD_REUSE_PENALTY = 0.6, 3.5
_GROUPS_A_PASS = 400

#: Perturbed costs: the number of sine waves in the noise on corridors, its greatest strength, and that on pairs.
_WAVES, _CORRIDOR_NOISE, _PAIR_NOISE = 6, 0.2, 0.25
#: Radians over which the waves' phases are drawn: a full turn or a little more.
_PHASES = 7
#: The range of the factor on a point's worth.
_RATE_NOISE = (0.6, 1.3)
#: The chance that a treasure is on offer in a pass, and that the pass avoids curses.
_TREASURE_CHANCE, _CURSE_CHANCE = 0.85, 0.75

#: Steps of the search budget.
_GRAPH_STEPS, _PATHS_STEPS, _GROUPS_STEPS, _BUILD_STEPS = 15, 4, 1, 0.3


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
    #: How far beyond the shape it may spread, and how much nearer to the rim a foreign icon must be to keep it off.
    spread: float
    rim_bias: float
    #: Whether its zone follows the shape's hollows, for a small area, rather than the shape's convex hull.
    tight: bool = False

    def with_zone(self, spread: float, rim_bias: float, *, tight: bool = False) -> Self:
        return replace(self, spread=spread, rim_bias=rim_bias, tight=tight)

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
        if self.board.edge.intersects(zone):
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
        keep_off = self.board.avoided(self.quest).copy()
        keep_off[: self.board.fronts] = True
        keep_off[self.touched] = False
        vertices = self.board.pad_rings.within(self.zone)
        return vertices[keep_off[self.board.pad_rings.owner[vertices]]]

    @cached_property
    def rim(self) -> Indices:
        return self.board.rim.within(self.zone)


def build_candidate(paths: ShortestPaths, group: Group, strips: list[list[int]]) -> Candidate | None:
    """The candidate for a group that these strips join, or None if it would score nothing."""
    corridors, quest = paths.corridors, group.quest
    board, targets = corridors.board, corridors.targets[list(group.targets)]
    held = frozenset(targets.tolist())
    lines = [corridors.coords[strip] for strip in strips]
    lines = [line for line in lines if (line != line[0]).any()]  # a target may lie on an earlier strip
    lines += [np.array([anchor, anchor + _DOT]) for anchor in board.anchors[targets[: quest.size]] if not lines]
    lines += [line for target in held if target >= board.fronts and (line := _spur(board, target)) is not None]
    lines += [line for target in held for line in _bridges(board, target)]
    centre_lines = shapely.MultiLineString([as_xy(line) for line in lines])
    shape = shapely.union_all([centre_lines.buffer(board.half, quad_segs=8), *board.pads[targets]])
    if not isinstance(shape, shapely.Polygon) or not board.shape.covers(shape):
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
    """A strip that brings the body to a target which is tied to one of the piece's icons, if there is room for one."""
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


@dataclass(frozen=True)
class _Costs:
    """In millimetres of tearing."""

    corridors: Numbers
    #: For each target: a piece with nothing else on it, and whether it is on offer.
    alone: Numbers
    free: Flags
    #: What a point earned is worth, and what a strip pays for each point of a curse that it touches.
    rate: float
    penalty: float
    #: Factors for the path between each two targets.
    pairs: Numbers


class CandidateGenerator:
    """Each pass draws new corridor costs and builds candidates from the cheapest groups of one region."""

    def __init__(self, board: Board, random: np.random.Generator, *, broad: bool = False) -> None:
        self.board, self.random, self._broad = board, random, broad
        self._regions = _regions(board)
        self._graphs: dict[int, CorridorGraph] = {}
        self._seen: set[object] = set()
        self.passes = 0

    @property
    def covered(self) -> bool:
        """Whether each region has had its first pass, which uses the true costs."""
        return self.passes >= len(self._regions)

    def generate(
        self, beside: Sequence[Candidate], torn: Sequence[shapely.LineString], rate: float, budget: SearchBudget
    ) -> Iterator[Candidate]:
        """New candidates, the most promising first, that fit beside those given. A point is worth `rate` mm."""
        if not self._regions:
            return
        board, number, first = self.board, self.passes % len(self._regions), not self.covered
        self.passes += 1
        if number not in self._graphs:
            self._graphs[number] = CorridorGraph(board, self._regions[number])
            budget.spend(_GRAPH_STEPS)
        graph = self._graphs[number]
        costs = self._costs(graph, beside, torn, rate)
        reuse = _BROAD_REUSE_PENALTY if self._broad and first else _REUSE_PENALTY
        for paths, group in self._ranked(graph, costs if first else self._perturbed_costs(graph, costs), reuse, budget):
            tied = [n for n in group.targets[group.quest.size :] if board.ties[graph.targets[n]]]
            strips = paths.strips([n for n in group.targets if n not in tied])
            if strips is None:
                continue
            key = number, group.quest, frozenset(group.targets), frozenset(node for strip in strips for node in strip)
            if key not in self._seen:
                self._seen.add(key)
                budget.spend(_BUILD_STEPS)
                if built := build_candidate(paths, group, strips):
                    yield built

    def _costs(
        self, graph: CorridorGraph, beside: Sequence[Candidate], torn: Sequence[shapely.LineString], rate: float
    ) -> _Costs:
        board = self.board
        edges = shapely.MultiLineString([*shapely.get_parts(board.edge), *torn])
        gaps = np.asarray(shapely.distance(shapely.points(as_xy(graph.coords)), edges)) / board.unit
        near_edge = np.clip(_EDGE_RANGE - gaps, 0, 1)
        corridors = graph.lengths * (1 - _EDGE_DISCOUNT * (near_edge[graph.first] + near_edge[graph.second]))
        for candidate in beside:
            corridors[graph.tree.query(candidate.shape, predicate="dwithin", distance=board.half)] = np.inf
        anchors = slice(len(graph.targets))
        entry = np.clip(gaps[anchors] - 1, 0, None) / 2
        alone = board.unit * (_LONE_OUTLINE - _LONE_EDGE_SAVING * near_edge[anchors] + entry)
        free = ~np.isin(graph.targets, [target for candidate in beside for target in candidate.targets])
        return _Costs(corridors, alone, free, rate, rate / 2, np.ones((len(free), len(free))))

    def _perturbed_costs(self, graph: CorridorGraph, costs: _Costs) -> _Costs:
        """Random changes, which send strips by other ways, join icons in other orders and skip some treasure."""
        random, count = self.random, len(graph.targets)
        middles = (graph.coords[graph.first] + graph.coords[graph.second]) / 2
        waves = random.normal(size=(2, _WAVES)) * 2 / self.board.unit
        field = np.sin(as_xy(middles) @ waves + random.uniform(0, _PHASES, _WAVES)).sum(axis=1)
        noise = random.normal(0, random.uniform(0, _PAIR_NOISE), (count, count))
        treasure = self.board.categories[graph.targets] == "treasure"
        return _Costs(
            corridors=costs.corridors * np.exp(field * random.uniform(0, _CORRIDOR_NOISE)),
            alone=costs.alone,
            free=costs.free & (~treasure | (random.random(count) < _TREASURE_CHANCE)),
            rate=costs.rate * random.uniform(*_RATE_NOISE),
            penalty=costs.penalty if random.random() < _CURSE_CHANCE else 0,
            pairs=np.exp(noise + noise.T),
        )

    def _ranked(
        self, graph: CorridorGraph, costs: _Costs, reuse: float, budget: SearchBudget
    ) -> Iterator[tuple[ShortestPaths, Group]]:
        board = self.board
        by_penalties: dict[bytes, ShortestPaths] = {}
        found: list[tuple[float, ShortestPaths, Group]] = []
        worth = board.worth[graph.targets].tolist()
        for quest in board.quests:
            each = _FORBIDDEN * board.unit if quest.hints.clear_back else costs.penalty * board.values
            penalties = board.avoided(quest) * each
            if (paths := by_penalties.get(penalties.tobytes())) is None:
                paths = ShortestPaths(graph, costs.corridors, penalties.astype(np.float64))
                paths.between *= costs.pairs
                by_penalties[penalties.tobytes()] = paths
                budget.spend(_PATHS_STEPS)
            for group in groups(paths, quest, costs.alone, costs.free):
                if group.points > 0:
                    merit = group.points - sum(worth[n] for n in group.targets)
                    found.append((group.length - costs.rate * merit, paths, group))
            budget.spend(_GROUPS_STEPS)
            if found and budget.timed and budget.over:
                break
        found.sort(key=lambda entry: entry[0])
        uses = Counter[int]()
        ranks = []
        for cost, _, group in found:
            icons = group.targets[: group.quest.size]
            ranks.append(cost + board.unit * reuse * (sum(uses[n] for n in icons) / len(icons)) ** 0.5)
            uses.update(icons)
        for n in np.argsort(ranks, kind="stable")[:_GROUPS_A_PASS].tolist():
            yield found[n][1:]


def _regions(board: Board) -> list[Indices]:
    """The usable targets in overlapping regions, those nearest the rim first."""
    waiting = np.flatnonzero(board.usable[: board.fronts])
    if board.room.is_empty or not len(waiting):
        return []
    present = np.flatnonzero(~shapely.is_empty(board.pads))
    if len(present) <= _REGION_ICONS:
        return [np.flatnonzero(board.usable)]
    middles = board.middles[present]
    waiting = waiting[np.argsort(shapely.distance(board.pads[waiting], board.edge), kind="stable")]
    regions = []
    while len(waiting):
        nearest = present[np.argsort(np.abs(middles - board.middles[waiting[0]]), kind="stable")[:_REGION_ICONS]]
        regions.append(np.union1d(nearest[board.usable[nearest]], waiting[:1]))
        waiting = np.setdiff1d(waiting[1:], nearest[: _REGION_ICONS // 2], assume_unique=True)
    return regions
