"""What a deck's quests ask of a sheet."""

from tearsim.formats.loading import load_deck
from tearsim.quest.cards import Deck, Quest
from tearsim.quest.deal import as_deck


def deck_or_built_in(deck: object) -> Deck:
    return load_deck() if deck is None else as_deck(deck)


def quests_of(deck: Deck) -> tuple[Quest, ...]:
    return tuple(dict.fromkeys(quest for card in deck.cards for quest in card.quests))
