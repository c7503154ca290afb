"""Finding new claims: each outing prices the roads afresh, and stakes the groups that look best at those prices."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.paper.units import Indices
from tearsim.solver.board import Board
from tearsim.solver.claim import Claim, stake
from tearsim.solver.groups import Group, groups
from tearsim.solver.pace import Pace
from tearsim.solver.rings import Flags, Numbers, as_xy
from tearsim.solver.roads import Roads, Routes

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
