"""Assigning kinds to the spots of the front, so that every quest has its icons together somewhere."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tearsim.design.generate.spacing import Random, lengths
from tearsim.paper.units import Point, Points, Ring
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Kind

_ICONS_PER_SET = 70  # each quest gets a cluster for every so many icons
_MOST_QUESTS = 40
_NEIGHBOURS = 5
_FAR = 0.7  # of the greatest distance to be had
_DRAWS = 8  # for each kind


@dataclass(frozen=True)
class QuestCluster:
    """Icons that lie together for the sake of a quest."""

    quest: Quest
    members: tuple[int, ...]
    corner: Point | None = None


def assign_kinds(
    spots: Points, supply: Counter[Kind], quests: Sequence[Quest], corners: Ring, grouping: float, random: Random
) -> tuple[list[Kind], list[QuestCluster]]:
    """A kind for each spot, and the clusters among them. The supply must suit every quest."""
    assigner = _KindAssigner(spots, supply, random)
    sets = max(1, round(len(spots) / _ICONS_PER_SET))
    clustered = _worth_a_cluster(quests, supply)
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
    return [assigner.kinds[n] for n in range(len(spots))], assigner.clusters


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
    def __init__(self, spots: Points, supply: Counter[Kind], random: Random) -> None:
        self._spots, self._supply, self._random = spots, supply, random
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
        chosen = list(self._kinds_for(quest, self._supply if short else self._left).elements())
        chosen = [chosen[n] for n in self._random.permutation(len(chosen))]
        chosen.sort(key=lambda kind: (self._left[kind] > 0, kind.category != "boss"))
        members: list[int] = []
        for kind in chosen:
            if not self._left[kind]:
                placed = (n for n, other in self.kinds.items() if other == kind and n not in members)
                spot = min(placed, key=lambda n: self._uses[n])
            elif members and quest.hints.area < math.inf:  # as close together as they can be
                spot = self._put(kind, self._nearest(self._spots[members].mean(axis=0), 0))
            elif members:
                spot = self._put(kind, self._nearest(self._spots[members[-1]], self._random.randint(3)))
            else:
                spot = self._put(kind, self._nearest(np.array(corner), depth) if corner else self._far_spot(kind))
            members.append(spot)
        # An icon with something special behind it is the last to be shared.
        self._uses.update(members * (3 if quest.hints.behind else 1))
        self.clusters.append(QuestCluster(quest, tuple(members), corner))

    def _kinds_for(self, quest: Quest, source: Counter[Kind]) -> Counter[Kind]:
        """Icons for a recipe. Its wilds are drawn at random, unless that fails to complete it."""
        chosen: Counter[Kind] = Counter()
        kinds = list(+source)
        for n in self._random.randint(len(kinds), size=_DRAWS * len(kinds)).tolist():
            kind = kinds[n]
            if chosen[kind] < source[kind] and quest.takes({**chosen, kind: chosen[kind] + 1}):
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

    def _put(self, kind: Kind, spot: int) -> int:
        self.kinds[spot] = kind
        self._left[kind] -= 1
        self._free[spot] = False
        distances = lengths(self._spots - self._spots[spot])
        self._from_any = np.minimum(self._from_any, distances)
        if kind.category == "boss":
            self._from_boss = np.minimum(self._from_boss, distances)
        return spot

    def _nearest(self, point: Points, skip: int) -> int:
        free = np.flatnonzero(self._free)
        return int(free[np.argsort(lengths(self._spots[free] - point), kind="stable")[min(skip, len(free) - 1)]])

    def _far_spot(self, kind: Kind) -> int:
        """A free spot that is far from the other bosses or clusters. The very furthest would always be on the rim."""
        free = np.flatnonzero(self._free)
        distances = (self._from_boss if kind.category == "boss" else self._from_any)[free]
        return int(self._random.choice(free[distances >= _FAR * distances.max()]))
