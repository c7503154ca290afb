"""Placing the back on purpose. All places here are in front coordinates.

Treasure lies behind one icon, or two that share a quest, and clear of all others: so a scoring piece can hold it.
Curses lie beside treasure, or behind the icon that one would take with it. Scenes get what their quests ask for.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import shapely

from tearsim.design.generate.front import Scene
from tearsim.design.generate.spacing import DIRECTIONS, Dice, Hulls, lengths, margin
from tearsim.paper.units import Points
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Kind

_CLEAR = 4.0  # mm that a tear needs to pass between two things, with 2 mm of clearance
_NICK = 0.5  # mm by which a curse in a gap may enter the hull of a front icon
_PLACES, _HOSTS = 64, 12  # how many places are tried round a host, and how many hosts for an icon
_MOST_QUESTS = 200
_FLAW = 20  # a millimetre too close weighs this much more than a millimetre of taste


@dataclass(frozen=True)
class Front:
    paper: shapely.Polygon
    hulls: Hulls
    kinds: Sequence[Kind]
    scenes: Sequence[Scene]


@dataclass(frozen=True)
class _Wish:
    """Where an icon would like to be: behind these front icons, or else in a gap beside them."""

    hosts: tuple[int, ...]
    beside: bool = False
    #: Whether a scene's quest asks for it there.
    asked: bool = False


def place_back(
    front: Front, kinds: Sequence[Kind], reach: Points, quests: Sequence[Quest], gap: float, traps: float, dice: Dice
) -> Points:
    """A place for each back icon. On a crowded back, some may be closer than the gap."""
    back = _Back(front, quests, gap, dice)
    waiting = sorted(range(len(kinds)), key=lambda n: -kinds[n].value)
    curses, treasure = ([n for n in waiting if kinds[n].category == category] for category in ("curse", "treasure"))
    places = np.zeros((len(kinds), 2))

    def put(n: int, wishes: Iterator[_Wish]) -> None:
        places[n] = back.put(kinds[n], reach[n], wishes)

    for scene in front.scenes:
        for _ in range(min(scene.quest.whole_curses, len(curses))):
            put(curses.pop(), back.asked(scene))
    for scene in front.scenes:
        if scene.quest.treasure_factor > 1 and not scene.quest.blank_back:
            # A hoard: the richest treasure left, and the poorest.
            for end in (0, -1)[: len(treasure)]:
                put(treasure.pop(end), chain(back.asked(scene), back.for_treasure(shared=False)))
    for n in treasure:
        put(n, back.for_treasure(shared=dice.uniform() < (0.8 if kinds[n].value > 1 else 0.25)))
    for turn, n in enumerate(curses):
        put(n, back.for_curse(trap=turn < traps * len(curses)))
    return places


class _Back:
    def __init__(self, front: Front, quests: Sequence[Quest], gap: float, dice: Dice) -> None:
        self._front, self._gap, self._dice = front, gap, dice
        self._rim = front.paper.exterior
        paying = (quest for quest in quests if quest.treasure_factor and not quest.blank_back)
        self._quests = sorted(paying, key=lambda quest: -quest.points)[:_MOST_QUESTS]
        self._worth: dict[tuple[Kind, ...], int] = {}
        self._placed = self._blank = self._uncursed = Hulls.none()
        self._useful = np.array([self._points(n) > 0 for n in range(len(front.kinds))])
        self._bait = np.zeros(len(front.kinds), dtype=bool)
        self._staged = np.zeros(len(front.kinds), dtype=bool)
        span = float(lengths(np.ptp(front.hulls.at, axis=0))) + 1
        self._from_any, self._from_curse = np.full(len(front.kinds), span), np.full(len(front.kinds), span)
        for scene in front.scenes:
            self._reserve(scene)

    def _reserve(self, scene: Scene) -> None:
        members = list(scene.members)
        ground = self._front.hulls[members]
        if scene.corner:
            # Room to pass on either side of an icon that stands in the way.
            ground += Hulls(
                np.array([scene.corner], dtype=float), np.full((1, len(DIRECTIONS)), 2 * ground.radii.max())
            )
        self._staged[members] = True
        if scene.quest.blank_back:
            self._blank += ground.joined()
            self._useful[members] = False
        elif not scene.quest.whole_curses:
            self._uncursed += ground.joined()

    def asked(self, scene: Scene) -> Iterator[_Wish]:
        for member in scene.members * 3:
            yield _Wish((member,), asked=True)

    def for_treasure(self, *, shared: bool) -> Iterator[_Wish]:
        for host in self._emptiest(self._from_any, self._useful):
            partner = self._partner(host, self._useful) if shared else None
            yield _Wish((host,) if partner is None else (host, partner))

    def for_curse(self, *, trap: bool) -> Iterator[_Wish]:
        for host in self._emptiest(self._from_curse, self._bait):
            partner = self._partner(host, ~self._staged & ~self._bait) if trap else None
            yield _Wish((host,), beside=True) if partner is None else _Wish((partner,))

    def _emptiest(self, distances: Points, wanted: np.ndarray) -> list[int]:
        """Front icons, the wanted first, roughly in order of these distances."""
        ranks = distances * self._dice.uniform(0.75, 1, len(distances)) + wanted * distances.max()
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

    def put(self, kind: Kind, reach: Points, wishes: Iterator[_Wish]) -> Points:
        """Grant the first wish that has a flawless place, or else the least flawed."""
        tried = []
        for wish in wishes:
            tried.append((*self._best_place(kind, reach, wish), wish))
            if not tried[-1][0]:
                break
        _, place, wish = min(tried, key=lambda each: each[0])
        self._placed += Hulls(place[None], reach[None])
        distances = lengths(self._front.hulls.at - place)
        self._from_any = np.minimum(self._from_any, distances)
        if kind.category == "curse":
            self._from_curse = np.minimum(self._from_curse, distances)
        else:
            self._bait[list(wish.hosts)] = True
        return place

    def _best_place(self, kind: Kind, reach: Points, wish: _Wish) -> tuple[float, Points]:
        """The place that suits a wish best, and how flawed it is."""
        hosts, radius = self._front.hulls[list(wish.hosts)], float(reach.max())
        middle, size = hosts.at.mean(axis=0), float(hosts.radii.max())
        roam = size + radius + self._gap if wish.beside else size + radius / 2 if len(wish.hosts) == 1 else radius
        ways = DIRECTIONS[self._dice.randint(len(DIRECTIONS), size=_PLACES)]
        places = middle + ways * roam * np.sqrt(self._dice.uniform(size=(_PLACES, 1)))
        places[0] = hosts.at[0]  # always on the paper
        places = places[shapely.contains_xy(self._front.paper, places)]
        horizon = max(roam, float(lengths(hosts.at[0] - middle))) + radius + self._gap + _CLEAR

        def gaps(hulls: Hulls, but: tuple[int, ...] = ()) -> Points:
            near = [n for n in hulls.near(middle, horizon).tolist() if n not in but]
            return hulls[near].gaps(places, reach) if near else np.full(len(places), np.inf)

        def short(found: Points, wanted: float) -> Points:
            return np.maximum(wanted - found, 0)

        inland = shapely.distance(self._rim, shapely.points(places)) - radius
        flaws = 2 * short(gaps(self._placed), self._gap + 0.2) + 2 * short(inland, margin(self._gap) + 0.4)
        flaws += short(gaps(self._blank), _CLEAR) / (4 if wish.asked else 1)
        if kind.category == "curse" and not wish.asked:
            flaws += short(gaps(self._uncursed), _CLEAR / 2)
        if wish.beside:
            clear = gaps(self._front.hulls)
            flaws += short(clear, -_NICK) / 2
            taste = 4 * np.minimum(clear, _CLEAR) - lengths(places - middle) / 4
        else:
            flaws += short(gaps(self._front.hulls, but=wish.hosts), _CLEAR)
            # It peeks out from behind a single host, so that a careless tear misses it.
            taste = -np.abs(lengths(places - middle) - (0.7 * size if len(wish.hosts) == 1 else 0))
        best = (taste - _FLAW * flaws).argmax()
        return float(flaws[best]), places[best]
