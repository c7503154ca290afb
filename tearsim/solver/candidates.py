"""Generating candidate pieces: groups of icons that fit a quest, and the paper that joins them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.units import Indices
from tearsim.quest.cards import Quest
from tearsim.solver.board import Board, Recipe, numbered_kinds
from tearsim.solver.budget import SearchBudget
from tearsim.solver.corridors import CorridorGraph, ShortestPaths
from tearsim.solver.geometry import ComplexPoints, Flags, Numbers, as_xy, coords_of

_BEAM = 160
#: Every mix of the nearest few treasures is tried. More are added nearest first, up to a limit.
_MIXED = 3
_MOST_TREASURE = 24


@dataclass(frozen=True)
class Group:
    quest: Quest
    #: Nodes of the corridors, front icons first.
    targets: tuple[int, ...]
    #: Guesses, for ranking.
    points: float
    length: float


def groups(paths: ShortestPaths, quest: Quest, alone: Numbers, free: Flags) -> Iterator[Group]:
    """Groups of the `free` targets. `alone` is each target's guessed share of an outline, apart from strips."""
    board, targets = paths.corridors.board, paths.corridors.targets
    categories, values = board.categories[targets], board.values[targets]
    tied = [n for n, target in enumerate(targets.tolist()) if board.ties[target]]
    avoided = board.avoided(quest)
    for icons, span in _recipes(paths, quest, free):
        held = set(targets[list(icons)].tolist())
        forced = {back for icon in held for back in board.behind.get(icon, ()) if avoided[back]}
        if (forced and quest.blank_back) or not all(board.ties[icon] <= held for icon in held):
            continue
        detours = np.where(free, paths.between[list(icons)].min(axis=0), np.inf)
        for n in tied:
            detours[n] = board.unit / 8 if board.ties[targets[n]] <= held else np.inf
        near = [n for n in np.argsort(detours, kind="stable").tolist() if detours[n] < np.inf and n not in icons]
        needs = [n for n in near if categories[n] == "corner"][: quest.corner]
        needs += [n for n in near if categories[n] == "curse"][: quest.whole_curses]
        if len(needs) < quest.corner + quest.whole_curses:
            continue
        points = quest.points - quest.curse_factor * int(board.values[list(forced)].sum())
        members = (*icons, *needs)
        length = 2 * (span + detours[needs].sum()) + alone[list(members)].mean()
        yield Group(quest, members, points, length)
        if quest.treasure_factor > 0 and not quest.blank_back:
            extras = [n for n in near if categories[n] == "treasure"][:_MOST_TREASURE]
            yield from _with_treasure(Group(quest, members, points, length), extras, paths, detours, values)


def _with_treasure(
    group: Group, extras: list[int], paths: ShortestPaths, detours: Numbers, values: Numbers
) -> list[Group]:
    found = [group]
    between = paths.between[extras].tolist()
    for k, n in enumerate(extras):
        worth = group.quest.treasure_factor * int(values[n])
        for base in found[:] if k < _MIXED else found[-1:]:
            detour = min(detours[n], *(between[k][target] for target in base.targets))
            found.append(Group(group.quest, (*base.targets, n), base.points + worth, base.length + 1.6 * detour))
    return found[1:]


def _recipes(paths: ShortestPaths, quest: Quest, free: Flags) -> list[tuple[tuple[int, ...], float]]:
    """Sets of front icons that are the recipe, each with the cost of a tree that joins them."""
    board, targets = paths.corridors.board, paths.corridors.targets
    kinds, kind_of_icon = numbered_kinds(board.sheet)
    recipe = Recipe(quest, kinds)
    fronts = int(np.searchsorted(targets, board.fronts))
    kind_of = [kind_of_icon[target] for target in targets[:fronts]]
    between = np.where(free[:fronts], paths.between[:fronts, :fronts], np.inf)
    beam: dict[tuple[int, ...], float] = {
        (n,): 0 for n in range(fronts) if free[n] and recipe.next_kinds(())[kind_of[n]]
    }
    for size in range(1, quest.size):
        if not beam:
            break
        held = list(beam)
        fits = np.array([recipe.next_kinds(tuple(sorted(kind_of[n] for n in icons))) for icons in held])[:, kind_of]
        spans = np.where(fits, between[np.array(held)].min(axis=1) + np.array([*beam.values()])[:, None], np.inf)
        np.put_along_axis(spans, np.array(held), np.inf, axis=1)
        beam, uses = {}, Counter[int]()
        width = min(_BEAM, 16 * _BEAM // quest.size**2 + 8)
        for flat in np.argsort(spans, axis=None, kind="stable")[: min(np.isfinite(spans).sum(), 8 * width)].tolist():
            row, added = divmod(flat, fronts)
            icons = tuple(sorted((*held[row], added)))
            # Past the beam's width, only a set with a neglected icon gets in.
            if icons not in beam and (len(beam) < width or min(uses[n] for n in icons) < size):
                beam[icons] = float(spans[row, added])
                uses.update(icons)
    return list(beam.items())


@dataclass(frozen=True, eq=False)
class Candidate:
    board: Board
    quest: Quest
    targets: frozenset[int]
    points: int
    #: The middle lines of its strips.
    centre_lines: shapely.MultiLineString
    #: Its targets' pads and its strips.
    shape: shapely.Polygon
    #: Icons whose pads the shape overlaps.
    touched: Indices
    #: How far beyond the shape it may spread, and how much nearer to the rim a foreign icon must be to keep it off.
    spread: float
    rim_bias: float

    def with_zone(self, spread: float, rim_bias: float) -> Self:
        return replace(self, spread=spread, rim_bias=rim_bias)

    @property
    def icons(self) -> frozenset[int]:
        return frozenset(target for target in self.targets if target < self.board.fronts)

    @cached_property
    def coords(self) -> ComplexPoints:
        # The centre_lines's coords are closer than a strip is wide, so that no triangle joins the waste on its two sides.
        centre_lines = self.centre_lines.segmentize(max(1.9 * self.board.half, self.board.step / 4))
        return np.append(
            coords_of(self.shape.exterior.segmentize(self.board.step))[:-1], np.unique(coords_of(centre_lines))
        )

    @cached_property
    def zone(self) -> BaseGeometry:
        zone: BaseGeometry = self.shape.convex_hull.simplify(self.spread / 8).buffer(self.spread, quad_segs=2)
        if self.board.edge.intersects(zone):
            # Blank corners of the paper are better kept than torn off.
            scraps = shapely.get_parts(self.board.shape - zone)
            scraps = scraps[(shapely.area(scraps) < 4 * self.spread**2) & ~shapely.is_empty(scraps)]
            if len(scraps):
                zone = shapely.union_all([zone, *shapely.buffer(scraps, self.spread / 8, join_style="mitre")])
        shapely.prepare(zone)
        return zone

    @cached_property
    def zone_outline(self) -> ComplexPoints:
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
    """The candidate for a group that these paths join, or None if it would score nothing."""
    corridors, quest = paths.corridors, group.quest
    board, targets = corridors.board, corridors.targets[list(group.targets)]
    held = frozenset(targets.tolist())
    lines = [corridors.coords[strip] for strip in strips]
    lines = [line for line in lines if (line != line[0]).any()]  # a target may lie on an earlier strip
    lines += [np.array([anchor, anchor + 1e-3]) for anchor in board.anchors[targets[: quest.size]] if not lines]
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
    if len(touched) - len(back) > quest.size or (quest.blank_back and len(back)):
        return None
    treasure, curses = (board.categories[back] == category for category in ("treasure", "curse"))
    treasure &= np.isin(back, targets)
    points = quest.points + quest.treasure_factor * board.values[back[treasure]].sum()
    points -= quest.curse_factor * board.values[back[curses]].sum()
    if points <= 0:
        return None
    return Candidate(board, quest, held, int(points), centre_lines, shape, touched, 0.9 * board.unit, 0.25 * board.unit)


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
        nearest = coords_of(
            shapely.shortest_line(board.sheet.silhouettes[target], shapely.Point(start.real, start.imag))
        )
        end = nearest[0] + 1e-3
    line = shapely.LineString(as_xy([start, end]))
    near = board.pad_tree.query(line, predicate="dwithin", distance=board.half)
    clear = set(near[near < board.fronts].tolist()) <= ties
    return np.array([start, end]) if clear else None


#: A larger sheet is scouted in regions of about this many icons.
_REGION_ICONS = 170


@dataclass(frozen=True)
class _Costs:
    """In millimetres of tearing."""

    edges: Numbers
    #: For each target: a piece with nothing else on it, and whether it is to be had.
    alone: Numbers
    free: Flags
    #: What a point earned is worth, and what a strip pays for each point of a curse that it touches.
    rate: float
    penalty: float
    #: Factors for the way between each two targets.
    pairs: Numbers


class CandidateGenerator:
    def __init__(self, board: Board, random: np.random.Generator) -> None:
        self.board, self.random = board, random
        self._regions = _regions(board)
        self._corridors: dict[int, CorridorGraph] = {}
        self._seen: set[object] = set()
        self.passes = 0

    @property
    def covered(self) -> bool:
        """Whether each region has had its first, plain generate."""
        return self.passes >= len(self._regions)

    def generate(
        self, beside: Sequence[Candidate], torn: Sequence[shapely.LineString], rate: float, budget: SearchBudget
    ) -> Iterator[Candidate]:
        """New candidates, the most promising first, that fit beside those given. A point is worth `rate` millimetres."""
        if not self._regions:
            return
        board, number = self.board, self.passes % len(self._regions)
        plain = not self.covered
        self.passes += 1
        if number not in self._corridors:
            self._corridors[number] = CorridorGraph(board, self._regions[number])
            budget.spend(15)
        corridors = self._corridors[number]
        edges = shapely.MultiLineString([*shapely.get_parts(board.edge), *torn])
        # Beside the rim or a tear, a strip needs tearing on one side only.
        gaps = np.asarray(shapely.distance(shapely.points(as_xy(corridors.coords)), edges)) / board.unit
        near_edge = np.clip(1.5 - gaps, 0, 1)
        edges = corridors.lengths * (1 - 0.25 * (near_edge[corridors.first] + near_edge[corridors.second]))
        for candidate in beside:
            edges[corridors.tree.query(candidate.shape, predicate="dwithin", distance=board.half)] = np.inf
        anchors = slice(len(corridors.targets))
        alone = board.unit * (2.7 - 1.2 * near_edge[anchors] + np.clip(gaps[anchors] - 1, 0, None) / 2)
        free = ~np.isin(corridors.targets, [target for candidate in beside for target in candidate.targets])
        costs = _Costs(edges, alone, free, rate, rate / 2, np.ones((len(free), len(free))))
        for paths, group in self._ranked(
            corridors, costs if plain else self._perturbed_costs(corridors, costs), budget
        ):
            tied = [n for n in group.targets[group.quest.size :] if board.ties[corridors.targets[n]]]
            strips = paths.strips([n for n in group.targets if n not in tied])
            if strips is None:
                continue
            key = number, group.quest, frozenset(group.targets), frozenset(node for strip in strips for node in strip)
            if key not in self._seen:
                self._seen.add(key)
                budget.spend(0.3)
                if built := build_candidate(paths, group, strips):
                    yield built

    def _perturbed_costs(self, corridors: CorridorGraph, costs: _Costs) -> _Costs:
        """Random changes, which send strips by other ways, join icons in other orders and skip some treasure."""
        random, count = self.random, len(corridors.targets)
        middles = (corridors.coords[corridors.first] + corridors.coords[corridors.second]) / 2
        waves = random.normal(size=(2, 6)) * 2 / self.board.unit
        field = np.sin(as_xy(middles) @ waves + random.uniform(0, 7, 6)).sum(axis=1)
        noise = random.normal(0, random.uniform(0, 0.25), (count, count))
        return _Costs(
            edges=costs.edges * np.exp(field * random.uniform(0, 0.2)),
            alone=costs.alone,
            free=costs.free
            & ((self.board.categories[corridors.targets] != "treasure") | (random.random(count) < 0.85)),
            rate=costs.rate * random.uniform(0.6, 1.3),
            penalty=costs.penalty if random.random() < 0.75 else 0,
            pairs=np.exp(noise + noise.T),
        )

    def _ranked(
        self, corridors: CorridorGraph, costs: _Costs, budget: SearchBudget
    ) -> Iterator[tuple[ShortestPaths, Group]]:
        board = self.board
        by_penalties: dict[bytes, ShortestPaths] = {}
        found: list[tuple[float, ShortestPaths, Group]] = []
        worth = board.worth[corridors.targets].tolist()
        for quest in board.quests:
            penalties = board.avoided(quest) * (1e4 * board.unit if quest.blank_back else costs.penalty * board.values)
            if (paths := by_penalties.get(penalties.tobytes())) is None:
                paths = by_penalties[penalties.tobytes()] = ShortestPaths(
                    corridors, costs.edges, penalties.astype(np.float64)
                )
                paths.between *= costs.pairs
                budget.spend(4)
            for group in groups(paths, quest, costs.alone, costs.free):
                if group.points > 0:
                    merit = group.points - sum(worth[n] for n in group.targets)
                    found.append((group.length - costs.rate * merit, paths, group))
            budget.spend(1)
            if found and budget.timed and budget.over:
                break
        # Each use of an icon sets its other groups back, so that the candidates cover the sheet.
        found.sort(key=lambda entry: entry[0])
        uses = Counter[int]()
        ranks = []
        for cost, _, group in found:
            icons = group.targets[: group.quest.size]
            ranks.append(cost + board.unit * 0.6 * (sum(uses[n] for n in icons) / len(icons)) ** 0.5)
            uses.update(icons)
        for n in np.argsort(ranks, kind="stable")[:400].tolist():
            yield found[n][1:]


def _regions(board: Board) -> list[Indices]:
    """The usable targets in overlapping lots, those nearest the rim first."""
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
