"""What a deck's quests ask of a sheet."""

from collections.abc import Mapping
from functools import lru_cache

from tearsim.formats.loading import load_deck
from tearsim.quest.cards import Deck, Quest
from tearsim.quest.deal import as_deck
from tearsim.quest.kinds import Kind


def deck_or_built_in(deck: object) -> Deck:
    return load_deck() if deck is None else as_deck(deck)


def quests_of(deck: Deck) -> tuple[Quest, ...]:
    return tuple(dict.fromkeys(quest for card in deck.cards for quest in card.quests))


def takes(quest: Quest, icons: Mapping[Kind, int]) -> bool:
    """Whether a piece for this quest can carry all these icons."""
    return sum(icons.values()) <= quest.size and _takes(quest, frozenset(icons.items()))


@lru_cache(maxsize=4096)
def _takes(quest: Quest, icons: frozenset[tuple[Kind, int]]) -> bool:
    return not quest.fit(dict(icons)).extra
