"""A score that no tears within the hand limits can beat."""

from collections.abc import Sequence

from tearsim.quest.cards import Card
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import of_category, value
from tearsim.solver.recipes import quests_for, takes


def counting_bound(sheet: Sheet, cards: Sequence[Card]) -> int:
    """As if every icon earned its best share of a quest, and all treasure counted."""
    quests = quests_for(sheet, cards)
    shares = sum(
        count * max((max(quest.points, 0) / quest.size for quest in quests if takes(quest, kind)), default=0)
        for kind, count in sheet.supply.items()
    )
    factor = max((quest.treasure_factor for quest in quests if not quest.blank_back), default=0)
    return int(shares + 1e-6) + factor * value(of_category(sheet.back, "treasure"))
