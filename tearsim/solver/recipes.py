"""Quick answers about which icons a quest takes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tearsim.quest.cards import Card, Quest
from tearsim.quest.kinds import Kind
from tearsim.quest.sheet import Sheet


def quests_for(sheet: Sheet, cards: Iterable[Card]) -> tuple[Quest, ...]:
    """Each quest that the sheet's front can supply, once."""
    quests = (quest for card in cards for quest in card.quests)
    return tuple(dict.fromkeys(quest for quest in quests if quest.size and quest.suits(sheet)))


class Recipe:
    """A quest's recipe over kinds that go by number."""

    def __init__(self, quest: Quest, kinds: Sequence[Kind]) -> None:
        self._quest, self._kinds = quest, kinds
        self._next: dict[tuple[int, ...], list[bool]] = {}

    def next_kinds(self, held: tuple[int, ...]) -> list[bool]:
        """For each kind, whether one more of it may join these, which are sorted."""
        if held not in self._next:
            kinds = [self._kinds[n] for n in held]
            self._next[held] = [self._quest.takes(Counter([*kinds, kind])) for kind in self._kinds]
        return self._next[held]


def numbered_kinds(sheet: Sheet) -> tuple[list[Kind], list[int]]:
    """The front's kinds, and the number of each front icon's kind."""
    number = {kind: n for n, kind in enumerate(sheet.supply)}
    return list(number), [number[icon.kind] for icon in sheet.front]


def shares(sheet: Sheet, quests: Sequence[Quest]) -> dict[Kind, float]:
    """For each kind on the front, the most that one icon's equal share of a quest can be."""
    return {
        kind: max((max(quest.points, 0) / quest.size for quest in quests if quest.takes({kind: 1})), default=0)
        for kind in sheet.supply
    }
