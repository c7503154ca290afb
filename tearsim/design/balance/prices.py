"""The rules that a deck's points should follow."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations, product
from typing import Literal, NamedTuple

from tearsim.design.balance.piles import Piles
from tearsim.quest.cards import Quest

#: No quest is raised above this, or above the deck's own best.
_HIGHEST = 10


class PriceRule(NamedTuple):
    """The quest numbered `higher` pays at least `ratio` times as much as `lower`, plus `step`."""

    #: A larger quest pays no less for each icon; a card's quests keep their order; a boss pays more than a monster.
    name: Literal["per-icon", "order", "boss"]
    higher: int
    lower: int
    ratio: float = 1
    step: int = 1

    def least(self, points: Sequence[int]) -> int:
        return math.ceil(points[self.lower] * self.ratio - 1e-9) + self.step

    def most(self, points: Sequence[int]) -> int:
        return math.floor((points[self.higher] - self.step) / self.ratio + 1e-9)


class Prices:
    """The points that the quests of some piles may have. `fixed` has the ids of cards whose points stay."""

    def __init__(self, piles: Piles, fixed: Collection[str] = ()) -> None:
        self.free = [n for n, card in enumerate(piles.card_of) if piles.cards[card].id not in fixed]
        self.highest = max(_HIGHEST, *piles.points, *(len(card.quests) for card in piles.cards))
        self.rules = list(_rules(piles))
        self._lowest = [min(1, value) for value in piles.points]

    def broken(self, points: Sequence[int]) -> list[PriceRule]:
        return [rule for rule in self.rules if points[rule.higher] < rule.least(points)]

    def repaired(self, points: Sequence[int], *, upward: bool = True) -> tuple[int, ...]:
        """Points that follow the rules, as far as fixed cards allow. `upward` would rather raise than lower."""
        new, free = list(points), set(self.free)
        for n in free:
            new[n] = min(max(new[n], self._lowest[n]), self.highest)
        for raising in (upward, not upward):
            for _ in self.free:
                before = new.copy()
                for rule in self.broken(new):
                    if raising and rule.higher in free:
                        new[rule.higher] = min(max(new[rule.higher], rule.least(new)), self.highest)
                    elif not raising and rule.lower in free:
                        new[rule.lower] = max(min(new[rule.lower], rule.most(new)), self._lowest[rule.lower])
                if new == before:
                    break
        return tuple(new)


def _rules(piles: Piles) -> Iterator[PriceRule]:
    for card in piles.cards:
        first = piles.quest_number(card.id, 0)
        for (higher, quest), (lower, other) in permutations(enumerate(card.quests, first), 2):
            if quest.size > other.size > 0 and quest.as_strict_as(other):
                yield PriceRule("per-icon", higher, lower, quest.size / other.size, 0)
            elif _is_harder(quest, other):
                yield PriceRule("order", higher, lower)
            elif quest.difficulty == other.difficulty and quest.points >= other.points and not _is_harder(other, quest):
                yield PriceRule("order", higher, lower, step=quest.points > other.points)
    bosses, monsters = (
        [(n, quest) for n, quest in enumerate(piles.quests) if chosen[piles.card_of[n]]]
        for chosen in (piles.is_boss, piles.is_monster)
    )
    for (higher, boss), (lower, monster) in product(bosses, monsters):
        if boss.size == monster.size:
            yield PriceRule("boss", higher, lower)


def _is_harder(quest: Quest, other: Quest) -> bool:
    """For two quests of one card. Where it isn't plain which is harder, the designer's order stands."""
    factors = [(one.hints.treasure_gain, one.hints.curse_cost) for one in (quest, other)]
    larger = quest.size > other.size and factors[0] == factors[1]
    return quest.harder_than(other) or (quest.difficulty > other.difficulty and (larger or quest.points > other.points))
