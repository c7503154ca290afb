"""The 52 cards. A card is its name: a rank and a suit's initial, such as `7H` or `10S`."""

from collections.abc import Iterable

from tearsim.addons.checks import several
from tearsim.errors import InputError, RuleError, quote

Card = str
Cards = tuple[Card, ...]

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
INKS = ("#c1121f", "#1b1b1b")
COLOURS = ("Red", "Black")
_SUITS = ("HD", "SC")
#: The 26 cards of each seat, in order.
OWNED: tuple[Cards, ...] = tuple(tuple(rank + suit for rank in RANKS for suit in suits) for suits in _SUITS)
#: Counted from 0, the ace.
RANK = {card: place // 2 for cards in OWNED for place, card in enumerate(cards)}
#: The other card of the same rank and colour.
MATE = {card: cards[place ^ 1] for cards in OWNED for place, card in enumerate(cards)}

_ORDER = {card: place for place, card in enumerate(RANK)}
_SYMBOLS = str.maketrans("♥♦♠♣♡♢♤♧", "HDSCHDSC", "\ufe0f")


def rank_above(rank: int, steps: int = 1) -> int:
    """The ace joins king to two."""
    return (rank + steps) % len(RANKS)


def rank_gap(card: Card, other: Card) -> int:
    return min(rank_above(RANK[card], -RANK[other]), rank_above(RANK[other], -RANK[card]))


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_ORDER.__getitem__))


def spell(cards: Iterable[Card]) -> str:
    return " ".join(cards)


def as_card(name: object) -> Card:
    """A card, whatever the letter case and outer spaces of its name."""
    card = name.strip().upper().translate(_SYMBOLS) if isinstance(name, str) else ""
    if card not in RANK:
        raise InputError(f"{quote(name)} is not a card; cards are named like AH, 7D, 10S or QC")
    return card


def as_cards(names: object) -> Cards:
    cards = tuple(map(as_card, several(names, "cards")))
    if len(set(cards)) < len(cards):
        raise RuleError(f"a card counts once, and {max(cards, key=cards.count)} is named twice")
    return cards
