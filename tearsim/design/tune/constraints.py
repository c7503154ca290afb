"""What tuning must keep: locks, the order and range of points, the gaps, and enough icons of each kind."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from statistics import median
from typing import Literal

import numpy as np
import shapely

from tearsim.errors import InputError, quote, suggest
from tearsim.paper.units import SIDES, Geometries, Side
from tearsim.quest.cards import Card, Deck, Quest
from tearsim.quest.icons import Kind, fold
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import CLEARANCE

Part = Literal["points", "layout"]
Box = tuple[float, float, float, float]

#: A quest may pay up to the deck's own best, but that counts as no less and no more than these.
_HIGHEST = 8, 10
#: The share of the front's icons that may be removed.
_REMOVABLE = 0.1
#: The back need not keep a gap wider than this, in millimetres, nor either face a wider margin.
_WIDEST_BACK_GAP, _WIDEST_MARGIN = 10.0, 8.0
_ROUND_THE_TITLE = 0.7  # mm


def as_locks(lock: object, sheet: Sheet, deck: Deck) -> list[str]:
    """Ids of cards and icons, in any letter case."""
    names = [lock] if isinstance(lock, str) or not isinstance(lock, Iterable) else list(lock)
    known = [*deck, *(fold(icon.id) for icon in sheet.icons)]
    for name in names:
        if not isinstance(name, str) or fold(name) not in known:
            raise InputError(f"can't lock {quote(name)}: no card or icon has that id; {suggest(str(name), known)}")
    return sorted({fold(str(name)) for name in names})


def must_pay_more(quest: Quest, other: Quest) -> bool:
    """For two quests of one card. Where it isn't plain which is harder, the designer's order stands."""
    factors = [(one.hints.treasure_gain, one.hints.curse_cost) for one in (quest, other)]
    larger = quest.size > other.size and factors[0] == factors[1]
    return quest.harder_than(other) or (quest.difficulty > other.difficulty and (larger or quest.points > other.points))


class Prices:
    """The points that the cards' quests may have, all in one list."""

    def __init__(self, cards: Sequence[Card], locks: Collection[str], only: Part | None) -> None:
        quests = [(card, quest) for card in cards for quest in card.quests]
        self.free = [n for n, (card, _) in enumerate(quests) if card.id not in locks and only != "layout"]
        points = [quest.points for _, quest in quests]
        # A deck that counts in tens has a range of its own.
        usual = max(points) if median(points) > _HIGHEST[1] else min(max(*points, _HIGHEST[0]), _HIGHEST[1])
        locked = [value for n, value in enumerate(points) if n not in self.free]
        self.highest = max(usual, *locked, *(len(card.quests) for card in cards))
        self._lowest = [min(1, value) for value in points]
        self._pairs = [
            (harder, easier)
            for harder in self.free
            for easier in self.free
            if quests[harder][0] is quests[easier][0] and must_pay_more(quests[harder][1], quests[easier][1])
        ]

    def repaired(self, points: Sequence[int], *, upward: bool = True) -> tuple[int, ...]:
        """Points in range and in order. `upward` raises a harder quest where it can, and else lowers the easier."""
        fixed = list(points)
        for raising in (upward, not upward, upward):
            for n in self.free:
                fixed[n] = min(max(fixed[n], self._lowest[n]), self.highest)
            for _ in self._pairs:
                wrong = [(harder, easier) for harder, easier in self._pairs if fixed[harder] <= fixed[easier]]
                if not wrong:
                    break
                for harder, easier in wrong:
                    if raising:
                        fixed[harder] = max(fixed[harder], fixed[easier] + 1)
                    else:
                        fixed[easier] = min(fixed[easier], fixed[harder] - 1)
        return tuple(fixed)


class Spacing:
    """What a changed layout must keep of the original."""

    def __init__(
        self, sheet: Sheet, deck: Deck, locks: Collection[str], only: Part | None, title: Box | None = None
    ) -> None:
        #: The front's title is printed in this box, so no icon may move into it.
        self.title = shapely.box(*title).buffer(_ROUND_THE_TITLE, join_style="mitre") if title else None
        #: By number in the sheet's `icons`.
        self.free = np.array([fold(icon.id) not in locks and only != "points" for icon in sheet.icons])
        self.fewest_icons = math.ceil(len(sheet.front) * (1 - _REMOVABLE) - 1e-9)
        faces = dict(zip(SIDES, np.split(sheet.silhouettes, [len(sheet.front)]), strict=True))
        rim = sheet.paper.shape.exterior
        #: The narrowest gap on each face, and the narrowest margin, but never too narrow for a tear.
        self.gap: dict[Side, float] = {side: max(_narrowest(shapes), 2.1 * CLEARANCE) for side, shapes in faces.items()}
        self.gap["back"] = min(self.gap["back"], _WIDEST_BACK_GAP)
        self.margin: dict[Side, float] = {
            side: max(shapely.distance(shapes, rim).min(initial=_WIDEST_MARGIN), 1.5 * CLEARANCE)
            for side, shapes in faces.items()
        }
        self._supply, self._cards = sheet.supply, [card for card in deck.cards if card.quests]
        self._supplied = {quest: quest.suits(sheet) for card in self._cards for quest in card.quests}
        self._known: dict[frozenset[tuple[Kind, int]], bool] = {}

    def allows(self, kinds: Iterable[Kind]) -> bool:
        """Whether the front may have these icons: no kind gets rare or takes over, and the same cards can be dealt."""
        supply = Counter(kinds)
        if (key := frozenset(supply.items())) not in self._known:
            self._known[key] = self._proportionate(supply) and all(
                self._suits_as_before(c, supply) for c in self._cards
            )
        return self._known[key]

    def _proportionate(self, supply: Counter[Kind]) -> bool:
        mean = self._supply.total() / len(self._supply)
        return all(
            min(had, max(2, min(had - 1, 4), 0.6 * min(had, mean)))
            <= supply[kind]
            <= max(1.5 * had, min(had + 6, 1.2 * mean))
            for kind, had in self._supply.items()
        )

    def _suits_as_before(self, card: Card, supply: Counter[Kind]) -> bool:
        before = [self._supplied[quest] for quest in card.quests]
        after = [not quest.fit(supply).missing for quest in card.quests]
        return any(before) == any(after) and all(now or not then for then, now in zip(before, after, strict=True))


def _narrowest(shapes: Geometries) -> float:
    if len(shapes) < 2:
        return 0
    return float(
        shapely.STRtree(shapes).query_nearest(shapes, exclusive=True, return_distance=True)[1].min(initial=1e6)
    )
