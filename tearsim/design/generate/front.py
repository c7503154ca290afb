"""Dealing kinds to the spots of the front, so that every quest has its icons together somewhere."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tearsim.design.generate.spacing import Dice, lengths
from tearsim.paper.units import Point, Points, Ring
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Kind

_ICONS_PER_SET = 70  # the quests are staged once for every so many icons
_MOST_QUESTS = 40
_NEIGHBOURS = 5
_LONELY = 0.7  # of the greatest distance to be had
_DRAWS = 8  # for each kind


@dataclass(frozen=True)
class Scene:
    """Icons that lie together for the sake of a quest."""

    quest: Quest
    members: tuple[int, ...]
    corner: Point | None = None


def deal(
    spots: Points, supply: Counter[Kind], quests: Sequence[Quest], corners: Ring, herding: float, dice: Dice
) -> tuple[list[Kind], list[Scene]]:
    """A kind for each spot, and the scenes among them. The supply must suit every quest."""
    dealer = _Dealer(spots, supply, dice)
    sets = max(1, round(len(spots) / _ICONS_PER_SET))
    staged = _worth_staging(quests)
    free_corners = [corners[n] for n in dice.permutation(len(corners))]
    for take in range(2):
        for quest in staged:
            if quest.corner and free_corners:
                # The first sits in its corner; the second is further in, and takes a longer tear.
                free_corners.sort(key=dealer.elbow_room)
                dealer.stage(quest, again=take > 0, corner=free_corners.pop(), depth=2 * take)
            elif not quest.corner and (not take or quest.whole_curses or quest.treasure_factor > 1):
                dealer.stage(quest, again=take > 0)
    for quest in [quest for quest in staged if not quest.corner] * (sets - 1):
        dealer.stage(quest, again=True)
    dealer.fill(herding)
    return [dealer.kinds[n] for n in range(len(spots))], dealer.scenes


def _worth_staging(quests: Sequence[Quest]) -> list[Quest]:
    """Special quests, and plain ones that are not part of a larger one. Those that are hardest to place come first."""
    kept: list[Quest] = []
    for quest in sorted(quests, key=lambda quest: (not quest.corner, not _special(quest), -quest.size)):
        recipe = Counter(dict(quest.front))
        covered = (not _special(other) and recipe <= Counter(dict(other.front)) for other in kept)
        if len(kept) < _MOST_QUESTS and (_special(quest) or quest.same or quest.different or not any(covered)):
            kept.append(quest)
    return kept


def _special(quest: Quest) -> bool:
    return bool(quest.corner or quest.blank_back or quest.whole_curses or quest.treasure_factor > 1)


class _Dealer:
    def __init__(self, spots: Points, supply: Counter[Kind], dice: Dice) -> None:
        self._spots, self._supply, self._dice = spots, supply, dice
        self._stock = supply.copy()
        self._free = np.ones(len(spots), dtype=bool)
        span = float(lengths(np.ptp(spots, axis=0))) + 1
        self._from_boss, self._from_any = np.full(len(spots), span), np.full(len(spots), span)
        self._roles: Counter[int] = Counter()
        self.kinds: dict[int, Kind] = {}
        self.scenes: list[Scene] = []

    def elbow_room(self, point: Point) -> float:
        """How far the spot nearest to a point is from the bosses."""
        return float(self._from_boss[lengths(self._spots - np.array(point)).argmin()])

    def stage(self, quest: Quest, *, again: bool, corner: Point | None = None, depth: int = 0) -> None:
        """Lay a quest's icons in a loose chain. If the stock has run out, its first scene borrows from others."""
        short = bool(quest.fit(self._stock).missing)
        if short and again:
            return
        cast = list(self._cast(quest, self._supply if short else self._stock).elements())
        cast = [cast[n] for n in self._dice.permutation(len(cast))]
        cast.sort(key=lambda kind: (self._stock[kind] > 0, kind.category != "boss"))
        members: list[int] = []
        for kind in cast:
            if not self._stock[kind]:
                placed = (n for n, other in self.kinds.items() if other == kind and n not in members)
                spot = min(placed, key=lambda n: self._roles[n])
            elif members:
                spot = self._put(kind, self._nearest(self._spots[members[-1]], self._dice.randint(3)))
            else:
                spot = self._put(kind, self._nearest(np.array(corner), depth) if corner else self._lonely(kind))
            members.append(spot)
        # An icon with something special behind it is the last to be borrowed.
        self._roles.update(members * (3 if quest.whole_curses else 1))
        self.scenes.append(Scene(quest, tuple(members), corner))

    def _cast(self, quest: Quest, source: Counter[Kind]) -> Counter[Kind]:
        """Icons for a recipe. Its wilds are drawn by lot, unless the lot leads nowhere."""
        cast: Counter[Kind] = Counter()
        kinds = list(+source)
        for n in self._dice.randint(len(kinds), size=_DRAWS * len(kinds)).tolist():
            kind = kinds[n]
            if cast[kind] < source[kind] and quest.takes({**cast, kind: cast[kind] + 1}):
                cast[kind] += 1
            if cast.total() == quest.size:
                return cast
        return source - quest.fit(source).extra

    def fill(self, herding: float) -> None:
        """Deal what is left: bosses far apart, weapons unlike their neighbours, monsters as the preset likes."""
        for kind in [kind for kind in self._stock.elements() if kind.category == "boss"]:
            self._put(kind, self._lonely(kind))
        for spot in self._dice.permutation(np.flatnonzero(self._free)).tolist():
            distances = lengths(self._spots - self._spots[spot])
            nearest = min(_NEIGHBOURS, len(distances) - 1)
            around = np.flatnonzero(distances <= np.partition(distances, nearest)[nearest])
            alike = Counter(self.kinds.get(n) for n in around.tolist())
            left = list(+self._stock)
            liking = [(herding if kind.category == "monster" else 0.2) ** alike[kind] for kind in left]
            odds = np.cumsum([self._stock[kind] * like for kind, like in zip(left, liking, strict=True)])
            self._put(left[int(np.searchsorted(odds, self._dice.uniform(0, odds[-1])))], spot)

    def _put(self, kind: Kind, spot: int) -> int:
        self.kinds[spot] = kind
        self._stock[kind] -= 1
        self._free[spot] = False
        distances = lengths(self._spots - self._spots[spot])
        self._from_any = np.minimum(self._from_any, distances)
        if kind.category == "boss":
            self._from_boss = np.minimum(self._from_boss, distances)
        return spot

    def _nearest(self, point: Points, skip: int) -> int:
        free = np.flatnonzero(self._free)
        return int(free[np.argsort(lengths(self._spots[free] - point), kind="stable")[min(skip, len(free) - 1)]])

    def _lonely(self, kind: Kind) -> int:
        """A free spot that is far from the other bosses or scenes. The very furthest would always be on the rim."""
        free = np.flatnonzero(self._free)
        distances = (self._from_boss if kind.category == "boss" else self._from_any)[free]
        return int(self._dice.choice(free[distances >= _LONELY * distances.max()]))
