"""Assigning kinds to the spots of the front, so that every quest has its icons together somewhere."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from tearsim.design.generate.spacing import Random, lengths
from tearsim.paper.units import Indices, Point, Points
from tearsim.quest.cards import Quest
from tearsim.quest.conditions import Hints
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import Sheet

_ICONS_PER_SET = 70  # each quest gets a cluster for every so many icons
_MOST_QUESTS = 40
_NEIGHBOURS = 5
_FAR = 0.7  # of the greatest distance to be had
_DRAWS = 8  # for each kind
_MOST_EMPTY = 0.2  # spots left empty for large pieces, as a share of the icons


@dataclass(frozen=True)
class QuestCluster:
    """Icons that lie together for the sake of a quest."""

    quest: Quest
    members: tuple[int, ...]
    corner: Point | None = None


def empty_spots(quests: Sequence[Quest], supply: Counter[Kind], paper_area: float) -> dict[Quest, int]:
    """How many spots each quest's cluster leaves empty, so that its piece is large or long enough as it comes."""
    cell, left, empty = paper_area / supply.total(), math.ceil(_MOST_EMPTY * supply.total()), {}
    for quest in _worth_a_cluster(quests, supply):
        spots = math.ceil(max(quest.hints.least_area / cell, quest.hints.least_span / math.sqrt(cell)))
        if (count := min(spots - quest.size, left)) > 0:
            empty[quest], left = count, left - count
    return empty


def assign_kinds(
    spots: Points,
    supply: Counter[Kind],
    quests: Sequence[Quest],
    empty: Mapping[Quest, int],
    blank: Sheet,
    grouping: float,
    random: Random,
) -> tuple[dict[int, Kind], list[QuestCluster]]:
    """The kind at each spot but those left `empty`, and the clusters among them. The supply must suit every quest."""
    clustered, corners = _worth_a_cluster(quests, supply), blank.corners
    assigner = _KindAssigner(spots, supply, clustered, empty, blank.paper.shape, random)
    sets = max(1, round(supply.total() / _ICONS_PER_SET))
    free_corners = [corners[n] for n in random.permutation(len(corners))]
    for attempt in range(2):
        for quest in clustered:
            hints = quest.hints
            if hints.corners and free_corners:
                # The first sits in its corner; the second is further in, and takes a longer tear.
                free_corners.sort(key=assigner.boss_distance)
                depth = 2 * attempt if hints.area == math.inf else 0
                assigner.add_cluster(quest, again=attempt > 0, corner=free_corners.pop(), depth=depth)
            elif not hints.corners and (not attempt or hints.special):
                assigner.add_cluster(quest, again=attempt > 0)
    for quest in [quest for quest in clustered if not quest.hints.corners] * (sets - 1):
        assigner.add_cluster(quest, again=True)
    assigner.fill(grouping)
    return assigner.kinds, assigner.clusters


def _worth_a_cluster(quests: Sequence[Quest], supply: Counter[Kind]) -> list[Quest]:
    """Special quests, and plain ones that are not part of a larger one. Those that are hardest to place come first."""
    kept: list[Quest] = []
    bosses = {"any-boss", *(kind.name for kind in supply if kind.category == "boss")}

    def order(quest: Quest) -> tuple[int, ...]:
        return not quest.hints.corners, not quest.hints.special, bosses.isdisjoint(dict(quest.front)), -quest.size

    for quest in sorted(quests, key=order):
        recipe = Counter(dict(quest.front))
        covered = (not other.hints.special and recipe <= Counter(dict(other.front)) for other in kept)
        if len(kept) < _MOST_QUESTS and (quest.hints.special or quest.same or quest.different or not any(covered)):
            kept.append(quest)
    return kept


class _KindAssigner:
    def __init__(
        self,
        spots: Points,
        supply: Counter[Kind],
        quests: Sequence[Quest],
        empty: Mapping[Quest, int],
        paper: shapely.Polygon,
        random: Random,
    ) -> None:
        self._spots, self._supply, self._random = spots, supply, random
        self._empty = Counter(empty)
        #: By name, the icons that quests without a cluster yet ask for. Wilds leave these to them.
        self._promised = sum((Counter(dict(quest.front)) for quest in quests), Counter[str]())
        self._step = math.sqrt(paper.area / len(spots))
        self._on_rim = shapely.distance(paper.exterior, shapely.points(spots)) < self._step
        self._left = supply.copy()
        self._free = np.ones(len(spots), dtype=bool)
        span = float(lengths(np.ptp(spots, axis=0))) + 1
        self._from_boss, self._from_any = np.full(len(spots), span), np.full(len(spots), span)
        self._uses: Counter[int] = Counter()
        self.kinds: dict[int, Kind] = {}
        self.clusters: list[QuestCluster] = []

    def boss_distance(self, point: Point) -> float:
        """How far the spot nearest to a point is from the bosses."""
        return float(self._from_boss[lengths(self._spots - np.array(point)).argmin()])

    def add_cluster(self, quest: Quest, *, again: bool, corner: Point | None = None, depth: int = 0) -> None:
        """Lay a quest's icons in a loose chain. If a kind has run out, its first cluster shares icons with others."""
        short = bool(quest.fit(self._left).missing)
        if short and again:
            return
        hints = quest.hints
        if not again:
            self._promised -= Counter(dict(quest.front))
        chosen = list(self._kinds_for(quest, self._supply if short else self._left).elements())
        chosen = [chosen[n] for n in self._random.permutation(len(chosen))]
        chosen.sort(key=lambda kind: (self._left[kind] > 0, kind.category != "boss"))
        members: list[int] = []
        taken: list[int] = []  # with the empty spots, which come before the last icon
        for kind in [*chosen[:1], *chosen[1:-1], *[None] * self._empty.pop(quest, 0), *chosen[1:][-1:]]:
            if kind and not self._left[kind]:
                placed = (n for n, other in self.kinds.items() if other == kind and n not in members)
                spot = min(placed, key=lambda n: self._uses[n])
            elif taken:
                spot = self._put(kind, self._next_spot(hints, self._spots[taken]))
            elif corner:
                spot = self._put(kind, self._nearest(np.array(corner), depth))
            else:
                spot = self._put(kind, self._far_spot(kind, inland=hints.inland))
            taken.append(spot)
            members += [spot] if kind else []
        # An icon with something special behind it is the last to be shared.
        self._uses.update(members * (3 if quest.hints.behind else 1))
        self.clusters.append(QuestCluster(quest, tuple(members), corner))

    def _next_spot(self, hints: Hints, taken: Points) -> int:
        """Where a cluster goes on: in a line for a long piece, and close by if its size or outline matters."""
        if hints.least_span:
            heading = (taken[-1] if len(taken) > 1 else self._spots.mean(axis=0)) - taken[0]
            ahead = taken[-1] + heading * self._step / (float(lengths(heading)) or 1)
            return self._nearest(ahead, 0, inland=hints.inland)
        if hints.shaped:
            return self._nearest(taken.mean(axis=0), 0, inland=hints.inland)
        return self._nearest(taken[-1], self._random.randint(3))

    def _kinds_for(self, quest: Quest, source: Counter[Kind]) -> Counter[Kind]:
        """Icons for a recipe. Its wilds are drawn at random from those to spare, unless that fails to complete it."""
        chosen: Counter[Kind] = Counter()
        kinds, named = list(+source), dict(quest.front)
        draws = [kinds[n] for n in self._random.randint(len(kinds), size=_DRAWS * len(kinds)).tolist()]
        for keeps_promises, kind in product((True, False), draws):
            spare = max(source[kind] - self._promised[kind.name] * keeps_promises, named.get(kind.name, 0))
            if chosen[kind] < min(spare, source[kind]) and quest.takes({**chosen, kind: chosen[kind] + 1}):
                chosen[kind] += 1
            if chosen.total() == quest.size:
                return chosen
        return source - quest.fit(source).extra

    def fill(self, grouping: float) -> None:
        """Place what is left: bosses far apart, weapons unlike their neighbours, monsters as the preset likes."""
        for kind in [kind for kind in self._left.elements() if kind.category == "boss"]:
            self._put(kind, self._far_spot(kind))
        for spot in self._random.permutation(np.flatnonzero(self._free)).tolist():
            distances = lengths(self._spots - self._spots[spot])
            nearest = min(_NEIGHBOURS, len(distances) - 1)
            around = np.flatnonzero(distances <= np.partition(distances, nearest)[nearest])
            alike = Counter(self.kinds.get(n) for n in around.tolist())
            left = list(+self._left)
            liking = [(grouping if kind.category == "monster" else 0.2) ** alike[kind] for kind in left]
            odds = np.cumsum([self._left[kind] * like for kind, like in zip(left, liking, strict=True)])
            self._put(left[int(np.searchsorted(odds, self._random.uniform(0, odds[-1])))], spot)

    def _put(self, kind: Kind | None, spot: int) -> int:
        """With no kind, the spot stays empty."""
        self._free[spot] = False
        if kind:
            self.kinds[spot] = kind
            self._left[kind] -= 1
            distances = lengths(self._spots - self._spots[spot])
            self._from_any = np.minimum(self._from_any, distances)
            if kind.category == "boss":
                self._from_boss = np.minimum(self._from_boss, distances)
        return spot

    def _free_spots(self, *, inland: bool) -> Indices:
        """With `inland`, those that are not beside the sheet's edge, while there are any."""
        inner = self._free & ~self._on_rim
        return np.flatnonzero(inner if inland and inner.any() else self._free)

    def _nearest(self, point: Points, skip: int, *, inland: bool = False) -> int:
        free = self._free_spots(inland=inland)
        return int(free[np.argsort(lengths(self._spots[free] - point), kind="stable")[min(skip, len(free) - 1)]])

    def _far_spot(self, kind: Kind | None, *, inland: bool = False) -> int:
        """A free spot that is far from the other bosses or clusters. The very furthest would always be on the rim."""
        free = self._free_spots(inland=inland)
        distances = (self._from_boss if kind and kind.category == "boss" else self._from_any)[free]
        return int(self._random.choice(free[distances >= _FAR * distances.max()]))
