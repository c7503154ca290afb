"""A player, and where their 26 cards are."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from random import Random

from tearsim.addons.apart.cards import COLOURS, MATE, Card, Cards, in_order
from tearsim.addons.apart.halves import Half, Throw
from tearsim.addons.apart.tableau import Tableau
from tearsim.addons.seats import Seat, Seating
from tearsim.errors import RuleError

HAND = 5
BOTS = ("careful", "greedy", "random")


@dataclass(frozen=True)
class Player(Seat):
    """A seat at the table. `bot` is "careful", "greedy", "random" or, for a person, None."""

    _: KW_ONLY
    hand: Cards = ()
    #: From the top down.
    deck: Cards = field(default=(), repr=False)
    tableau: Tableau = field(default_factory=Tableau)
    discards: Cards = ()
    #: Both halves of each torn card, the larger first.
    halves: tuple[Half, ...] = field(default=(), repr=False)
    #: What they threw in their latest turn.
    throw: Throw | None = field(default=None, repr=False)

    @property
    def torn(self) -> Cards:
        return in_order({half.card for half in self.halves})

    @property
    def reserve(self) -> tuple[Half, ...]:
        """The halves that can still fly in this game."""
        return tuple(half for half in self.halves if not half.thrown)


def replaceable(player: Player) -> Cards:
    """The torn cards with a half in the reserve and a whole card of their rank in the hand."""
    return in_order({half.card for half in player.reserve if MATE[half.card] in player.hand})


def shuffled(cards: Iterable[Card], chance: Random) -> Cards:
    return tuple(sorted(cards, key=lambda _: chance.random()))


def dealt(player: Player, owned: Cards, chance: Random) -> Player:
    """The player at the start of a game: all whole cards shuffled, and all halves in the reserve."""
    torn = player.torn
    whole = shuffled((card for card in owned if card not in torn), chance)
    halves = tuple(replace(half, thrown=False) for half in player.halves)
    return Player(player.name, bot=player.bot, hand=in_order(whole[:HAND]), deck=whole[HAND:], halves=halves)


def drawing(player: Player, count: int) -> Player:
    """The player with so many more cards in hand, or as many as the deck holds."""
    return replace(player, hand=in_order(player.hand + player.deck[:count]), deck=player.deck[count:])


def hand_without(player: Player, cards: Cards, rule: str) -> Cards:
    if absent := [card for card in cards if card not in player.hand]:
        raise RuleError(f"{rule}, and {absent[0]} is not in your hand")
    return tuple(card for card in player.hand if card not in cards)


SEATING = Seating(Player, BOTS, COLOURS, 2, "You're Tearing Me Apart is for two players")
