"""Placing the back on purpose. All places here are in front coordinates.

Treasure lies behind one icon, or two that share a quest, and clear of all others: so a scoring piece can hold it.
Curses lie beside treasure, or behind the icon that one would take with it. Clusters get what their quests ask for.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import shapely

from tearsim.design.generate.front import QuestCluster
from tearsim.design.generate.spacing import DIRECTIONS, Hulls, Random, lengths, margin
from tearsim.paper.units import Points
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Kind

_CLEAR = 4.0  # mm that a tear needs to pass between two things, with 2 mm of clearance
_NICK = 0.5  # mm by which a curse in a gap may enter the hull of a front icon
_PLACES, _HOSTS = 64, 12  # how many places are tried round a host, and how many hosts for an icon
_MOST_QUESTS = 200
_GROUP_TRIES = 8
_FLAW = 20  # a millimetre too close weighs this much more than a millimetre of preference


@dataclass(frozen=True)
class Front:
    paper: shapely.Polygon
    hulls: Hulls
    kinds: Sequence[Kind]
    clusters: Sequence[QuestCluster]


@dataclass(frozen=True)
class _Target:
    """Where to try to put an icon: behind these front icons, or else in a gap beside them."""

    hosts: tuple[int, ...]
    beside: bool = False
    #: Whether a cluster's quest asks for it there.
    asked: bool = False


def place_back(
    front: Front,
    kinds: Sequence[Kind],
    reach: Points,
    quests: Sequence[Quest],
    gap: float,
    traps: float,
    random: Random,
) -> Points:
    """A place for each back icon. On a crowded back, some may be closer than the gap."""
    back = _Back(front, quests, gap, random)
    waiting = sorted(range(len(kinds)), key=lambda n: -kinds[n].value)
    places = np.zeros((len(kinds), 2))

    def put(n: int, targets: Iterator[_Target]) -> None:
        places[n] = back.put(kinds[n], reach[n], targets)

    for cluster in front.clusters:
        # The least valuable that will do, as a quest that needs an icon is paid for already.
        poorest = waiting[::-1]
        if asked := [poorest[index] for index in cluster.quest.hints.pick([kinds[n] for n in poorest]) or ()]:
            waiting = [n for n in waiting if n not in asked]
            places[asked] = back.put_together([kinds[n] for n in asked], reach[asked], cluster)
    curses, treasure = ([n for n in waiting if kinds[n].category == category] for category in ("curse", "treasure"))
    for cluster in front.clusters:
        if cluster.quest.hints.treasure_gain > 1:
            # The richest treasure left, and the poorest.
            for end in (0, -1)[: len(treasure)]:
                put(treasure.pop(end), chain(back.asked(cluster), back.for_treasure(shared=False)))
    for n in treasure:
        put(n, back.for_treasure(shared=random.uniform() < (0.8 if kinds[n].value > 1 else 0.25)))
    for turn, n in enumerate(curses):
        put(n, back.for_curse(trap=turn < traps * len(curses)))
    return places


class _Back:
    def __init__(self, front: Front, quests: Sequence[Quest], gap: float, random: Random) -> None:
        self._front, self._gap, self._random = front, gap, random
        self._rim = front.paper.exterior
        self._clear = max(_CLEAR, gap / 2)  # wide gaps are for hands that need more
        paying = (quest for quest in quests if quest.hints.treasure_gain)
        self._quests = sorted(paying, key=lambda quest: -quest.points)[:_MOST_QUESTS]
        self._worth: dict[tuple[Kind, ...], int] = {}
        self._placed = self._blank = self._uncursed = Hulls.none()
        self._useful = np.array([self._points(n) > 0 for n in range(len(front.kinds))])
        self._over_treasure = np.zeros(len(front.kinds), dtype=bool)
        self._clustered = np.zeros(len(front.kinds), dtype=bool)
        span = float(lengths(np.ptp(front.hulls.at, axis=0))) + 1
        self._from_any, self._from_curse = np.full(len(front.kinds), span), np.full(len(front.kinds), span)
        for cluster in front.clusters:
            self._reserve(cluster)

    def _reserve(self, cluster: QuestCluster) -> None:
        members = list(cluster.members)
        ground = self._front.hulls[members]
        if cluster.corner:
            # Room to pass on either side of an icon that stands in the way.
            ground += Hulls(
                np.array([cluster.corner], dtype=float), np.full((1, len(DIRECTIONS)), 2 * ground.radii.max())
            )
        self._clustered[members] = True
        if cluster.quest.hints.clear_back:
            self._blank += ground.joined()
            self._useful[members] = False
        else:
            self._uncursed += ground.joined()

    def asked(self, cluster: QuestCluster) -> Iterator[_Target]:
        for member in cluster.members * 3:
            yield _Target((member,), asked=True)

    def for_treasure(self, *, shared: bool) -> Iterator[_Target]:
        for host in self._emptiest(self._from_any, self._useful):
            partner = self._partner(host, self._useful) if shared else None
            yield _Target((host,) if partner is None else (host, partner))

    def for_curse(self, *, trap: bool) -> Iterator[_Target]:
        for host in self._emptiest(self._from_curse, self._over_treasure):
            partner = self._partner(host, ~self._clustered & ~self._over_treasure) if trap else None
            yield _Target((host,), beside=True) if partner is None else _Target((partner,))

    def _emptiest(self, distances: Points, wanted: np.ndarray) -> list[int]:
        """Front icons, the wanted first, roughly in order of these distances."""
        ranks = distances * self._random.uniform(0.75, 1, len(distances)) + wanted * distances.max()
        best = np.flatnonzero(ranks >= np.sort(ranks)[-_HOSTS:][0])
        return list(map(int, best[np.argsort(-ranks[best], kind="stable")]))

    def _partner(self, host: int, allowed: np.ndarray) -> int | None:
        """The neighbour with which an icon is part of the richest quest."""
        distances = lengths(self._front.hulls.at - self._front.hulls.at[host])
        distances[host] = np.inf
        around = np.flatnonzero((distances < 1.25 * distances.min()) & allowed).tolist()
        best = max(around, key=lambda other: self._points(host, other), default=None)
        return best if best is not None and self._points(host, best) else None

    def _points(self, *icons: int) -> int:
        kinds = tuple(self._front.kinds[n] for n in icons)
        if kinds not in self._worth:
            together = Counter(kinds)
            self._worth[kinds] = next((quest.points for quest in self._quests if quest.takes(together)), 0)
        return self._worth[kinds]

    def put(self, kind: Kind, reach: Points, targets: Iterator[_Target]) -> Points:
        _, place, target = self._choose(kind, reach, targets)
        self._record(kind, reach, place, target)
        return place

    def put_together(self, kinds: Sequence[Kind], reach: Points, cluster: QuestCluster) -> Points:
        """Icons that one piece must have. The first may leave no room for the next, so it tries several times."""
        before, tried = self._placed, []
        for _ in range(_GROUP_TRIES if len(kinds) > 1 else 1):
            choices = []
            for kind, each in zip(kinds, reach, strict=True):
                choices.append(self._choose(kind, each, self.asked(cluster)))
                self._placed += Hulls(choices[-1][1][None], each[None])
            self._placed = before
            tried.append(choices)
        best = min(tried, key=lambda choices: sum(flaw for flaw, _, _ in choices))
        for kind, each, (_, place, target) in zip(kinds, reach, best, strict=True):
            self._record(kind, each, place, target)
        return np.array([place for _, place, _ in best])

    def _choose(self, kind: Kind, reach: Points, targets: Iterator[_Target]) -> tuple[float, Points, _Target]:
        """The first target that has a flawless place, or else the least flawed: the flaw, the place and the target."""
        tried = []
        for target in targets:
            tried.append((*self._best_place(kind, reach, target), target))
            if not tried[-1][0]:
                break
        return min(tried, key=lambda each: each[0])

    def _record(self, kind: Kind, reach: Points, place: Points, target: _Target) -> None:
        self._placed += Hulls(place[None], reach[None])
        distances = lengths(self._front.hulls.at - place)
        self._from_any = np.minimum(self._from_any, distances)
        if kind.category == "curse":
            self._from_curse = np.minimum(self._from_curse, distances)
        else:
            self._over_treasure[list(target.hosts)] = True

    def _best_place(self, kind: Kind, reach: Points, target: _Target) -> tuple[float, Points]:
        """The place that suits a target best, and how flawed it is."""
        hosts, radius = self._front.hulls[list(target.hosts)], float(reach.max())
        middle, size = hosts.at.mean(axis=0), float(hosts.radii.max())
        spread = size + radius + self._gap if target.beside else size + radius / 2 if len(target.hosts) == 1 else radius
        ways = DIRECTIONS[self._random.randint(len(DIRECTIONS), size=_PLACES)]
        places = middle + ways * spread * np.sqrt(self._random.uniform(size=(_PLACES, 1)))
        places[0] = hosts.at[0]  # always on the paper
        places = places[shapely.contains_xy(self._front.paper, places)]
        furthest = max(spread, float(lengths(hosts.at[0] - middle))) + radius + self._gap + self._clear

        def gaps(hulls: Hulls, but: tuple[int, ...] = ()) -> Points:
            near = [n for n in hulls.near(middle, furthest).tolist() if n not in but]
            return hulls[near].gaps(places, reach) if near else np.full(len(places), np.inf)

        def short(found: Points, wanted: float) -> Points:
            return np.maximum(wanted - found, 0)

        inset = shapely.distance(self._rim, shapely.points(places)) - radius
        flaws = 2 * short(gaps(self._placed), self._gap + 0.2) + 2 * short(inset, margin(self._gap) + 0.4)
        flaws += short(gaps(self._blank), self._clear) / (4 if target.asked else 1)
        if kind.category == "curse" and not target.asked:
            flaws += short(gaps(self._uncursed), self._clear / 2)
        if target.beside:
            clear = gaps(self._front.hulls)
            flaws += short(clear, -_NICK) / 2
            preference = 4 * np.minimum(clear, self._clear) - lengths(places - middle) / 4
        else:
            flaws += short(gaps(self._front.hulls, but=target.hosts), self._clear)
            # It sticks out from behind a single host, so that a careless tear misses it.
            preference = -np.abs(lengths(places - middle) - (0.7 * size if len(target.hosts) == 1 else 0))
        best = (preference - _FLAW * flaws).argmax()
        return float(flaws[best]), places[best]
