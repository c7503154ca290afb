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
from tearsim.solver.corridors import Roads, Routes
from tearsim.solver.geometry import ComplexPoints, Flags, Numbers, as_xy, spots_of
from tearsim.solver.limits import Pace

_BEAM = 160
#: Every mix of the nearest few treasures is tried. More are added nearest first, up to a limit.
_MIXED = 3
_MOST_TREASURE = 24


@dataclass(frozen=True)
class Group:
    quest: Quest
    #: Nodes of the roads, front icons first.
    stops: tuple[int, ...]
    #: Guesses, for ranking.
    points: float
    length: float


def groups(routes: Routes, quest: Quest, alone: Numbers, free: Flags) -> Iterator[Group]:
    """Groups of the `free` stops. `alone` is each stop's guessed share of an outline, apart from strips."""
    board, stops = routes.roads.board, routes.roads.stops
    categories, values = board.categories[stops], board.values[stops]
    tied = [n for n, stop in enumerate(stops.tolist()) if board.ties[stop]]
    shunned = board.shunned(quest)
    for icons, span in _recipes(routes, quest, free):
        held = set(stops[list(icons)].tolist())
        forced = {back for icon in held for back in board.behind.get(icon, ()) if shunned[back]}
        if (forced and quest.blank_back) or not all(board.ties[icon] <= held for icon in held):
            continue
        detours = np.where(free, routes.between[list(icons)].min(axis=0), np.inf)
        for n in tied:
            detours[n] = board.unit / 8 if board.ties[stops[n]] <= held else np.inf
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
            yield from _with_treasure(Group(quest, members, points, length), extras, routes, detours, values)


def _with_treasure(group: Group, extras: list[int], routes: Routes, detours: Numbers, values: Numbers) -> list[Group]:
    found = [group]
    between = routes.between[extras].tolist()
    for k, n in enumerate(extras):
        worth = group.quest.treasure_factor * int(values[n])
        for base in found[:] if k < _MIXED else found[-1:]:
            detour = min(detours[n], *(between[k][stop] for stop in base.stops))
            found.append(Group(group.quest, (*base.stops, n), base.points + worth, base.length + 1.6 * detour))
    return found[1:]


def _recipes(routes: Routes, quest: Quest, free: Flags) -> list[tuple[tuple[int, ...], float]]:
    """Sets of front icons that are the recipe, each with the cost of a tree that joins them."""
    board, stops = routes.roads.board, routes.roads.stops
    kinds, kind_of_icon = numbered_kinds(board.sheet)
    recipe = Recipe(quest, kinds)
    fronts = int(np.searchsorted(stops, board.fronts))
    kind_of = [kind_of_icon[stop] for stop in stops[:fronts]]
    between = np.where(free[:fronts], routes.between[:fronts, :fronts], np.inf)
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
    def spots(self) -> ComplexPoints:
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
    def fence(self) -> ComplexPoints:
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


def _bridges(board: Board, stop: int) -> list[ComplexPoints]:
    """Strips from the hub of an icon in several parts to each of them."""
    if stop >= board.icons or isinstance(board.pads[stop], shapely.Polygon):
        return []
    middles = spots_of(shapely.point_on_surface(shapely.get_parts(board.sheet.silhouettes[stop])))
    return [np.array([board.hubs[stop], middle]) for middle in middles if middle != board.hubs[stop]]


def _spur(board: Board, stop: int) -> ComplexPoints | None:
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


#: A larger sheet is scouted in districts of about this many icons.
_DISTRICT = 170


@dataclass(frozen=True)
class _Prices:
    """In millimetres of tearing."""

    edges: Numbers
    #: For each stop: a piece with nothing else on it, and whether it is to be had.
    alone: Numbers
    free: Flags
    #: What a point earned is worth, and what a strip pays for each point of a curse that it touches.
    rate: float
    toll: float
    #: Factors for the way between each two stops.
    pairs: Numbers


class Scout:
    def __init__(self, board: Board, random: np.random.Generator) -> None:
        self.board, self.random = board, random
        self._districts = _districts(board)
        self._roads: dict[int, Roads] = {}
        self._seen: set[object] = set()
        self.outings = 0

    @property
    def surveyed(self) -> bool:
        """Whether each district has had its first, plain outing."""
        return self.outings >= len(self._districts)

    def outing(
        self, beside: Sequence[Claim], torn: Sequence[shapely.LineString], rate: float, pace: Pace
    ) -> Iterator[Claim]:
        """New claims, the most promising first, that fit beside those given. A point is worth `rate` millimetres."""
        if not self._districts:
            return
        board, number = self.board, self.outings % len(self._districts)
        plain = not self.surveyed
        self.outings += 1
        if number not in self._roads:
            self._roads[number] = Roads(board, self._districts[number])
            pace.spend(15)
        roads = self._roads[number]
        edges = shapely.MultiLineString([*shapely.get_parts(board.edge), *torn])
        # Beside the rim or a tear, a strip needs tearing on one side only.
        gaps = np.asarray(shapely.distance(shapely.points(as_xy(roads.spots)), edges)) / board.unit
        shelter = np.clip(1.5 - gaps, 0, 1)
        costs = roads.lengths * (1 - 0.25 * (shelter[roads.first] + shelter[roads.second]))
        for claim in beside:
            costs[roads.tree.query(claim.core, predicate="dwithin", distance=board.half)] = np.inf
        hubs = slice(len(roads.stops))
        alone = board.unit * (2.7 - 1.2 * shelter[hubs] + np.clip(gaps[hubs] - 1, 0, None) / 2)
        free = ~np.isin(roads.stops, [stop for claim in beside for stop in claim.stops])
        prices = _Prices(costs, alone, free, rate, rate / 2, np.ones((len(free), len(free))))
        for routes, group in self._ranked(roads, prices if plain else self._shaken(roads, prices), pace):
            tied = [n for n in group.stops[group.quest.size :] if board.ties[roads.stops[n]]]
            strips = routes.strips([n for n in group.stops if n not in tied])
            if strips is None:
                continue
            key = number, group.quest, frozenset(group.stops), frozenset(node for strip in strips for node in strip)
            if key not in self._seen:
                self._seen.add(key)
                pace.spend(0.3)
                if staked := stake(routes, group, strips):
                    yield staked

    def _shaken(self, roads: Roads, prices: _Prices) -> _Prices:
        """Random changes, which send strips by other ways, join icons in other orders and skip some treasure."""
        random, count = self.random, len(roads.stops)
        middles = (roads.spots[roads.first] + roads.spots[roads.second]) / 2
        waves = random.normal(size=(2, 6)) * 2 / self.board.unit
        field = np.sin(as_xy(middles) @ waves + random.uniform(0, 7, 6)).sum(axis=1)
        doubt = random.normal(0, random.uniform(0, 0.25), (count, count))
        return _Prices(
            edges=prices.edges * np.exp(field * random.uniform(0, 0.2)),
            alone=prices.alone,
            free=prices.free & ((self.board.categories[roads.stops] != "treasure") | (random.random(count) < 0.85)),
            rate=prices.rate * random.uniform(0.6, 1.3),
            toll=prices.toll if random.random() < 0.75 else 0,
            pairs=np.exp(doubt + doubt.T),
        )

    def _ranked(self, roads: Roads, prices: _Prices, pace: Pace) -> Iterator[tuple[Routes, Group]]:
        board = self.board
        by_tolls: dict[bytes, Routes] = {}
        found: list[tuple[float, Routes, Group]] = []
        worth = board.worth[roads.stops].tolist()
        for quest in board.quests:
            tolls = board.shunned(quest) * (1e4 * board.unit if quest.blank_back else prices.toll * board.values)
            if (routes := by_tolls.get(tolls.tobytes())) is None:
                routes = by_tolls[tolls.tobytes()] = Routes(roads, prices.edges, tolls.astype(np.float64))
                routes.between *= prices.pairs
                pace.spend(4)
            for group in groups(routes, quest, prices.alone, prices.free):
                if group.points > 0:
                    merit = group.points - sum(worth[n] for n in group.stops)
                    found.append((group.length - prices.rate * merit, routes, group))
            pace.spend(1)
            if found and pace.timed and pace.over:
                break
        # Each use of an icon sets its other groups back, so that the claims cover the sheet.
        found.sort(key=lambda entry: entry[0])
        uses = Counter[int]()
        ranks = []
        for cost, _, group in found:
            icons = group.stops[: group.quest.size]
            ranks.append(cost + board.unit * 0.6 * (sum(uses[n] for n in icons) / len(icons)) ** 0.5)
            uses.update(icons)
        for n in np.argsort(ranks, kind="stable")[:400].tolist():
            yield found[n][1:]


def _districts(board: Board) -> list[Indices]:
    """The usable stops in overlapping lots, those nearest the rim first."""
    waiting = np.flatnonzero(board.usable[: board.fronts])
    if board.room.is_empty or not len(waiting):
        return []
    present = np.flatnonzero(~shapely.is_empty(board.pads))
    if len(present) <= _DISTRICT:
        return [np.flatnonzero(board.usable)]
    middles = board.middles[present]
    waiting = waiting[np.argsort(shapely.distance(board.pads[waiting], board.edge), kind="stable")]
    districts = []
    while len(waiting):
        nearest = present[np.argsort(np.abs(middles - board.middles[waiting[0]]), kind="stable")[:_DISTRICT]]
        districts.append(np.union1d(nearest[board.usable[nearest]], waiting[:1]))
        waiting = np.setdiff1d(waiting[1:], nearest[: _DISTRICT // 2], assume_unique=True)
    return districts
