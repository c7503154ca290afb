"""What a player can do: the five actions, and the choices that follow some of them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from tearsim.addons.apart.cards import Card
from tearsim.paper.units import Point

#: A card in the other player's tableau, a point in their area, or None for the middle of their best set.
Aim = Card | Point | None


@dataclass(frozen=True)
class Draw:
    """Take 1 to 5 cards. A `Discard` follows, unless the deck was empty."""

    count: int


@dataclass(frozen=True)
class Discard:
    """After a `Draw`: give up as many hand cards as were drawn."""

    cards: Sequence[Card]


@dataclass(frozen=True)
class Play:
    """Lay a hand card `beside` another (on one `side`), centred `at` a point, or else where it fits best."""

    card: Card
    _: KW_ONLY
    beside: Card | None = None
    side: str | None = None
    at: Point | None = None


@dataclass(frozen=True)
class Tear:
    """Tear a card of one of your sets, and throw its larger half."""

    card: Card
    _: KW_ONLY
    at: Aim = None


@dataclass(frozen=True)
class Replace:
    """Throw a reserve half of `card`, and shuffle the hand card of its rank back into the deck."""

    card: Card
    _: KW_ONLY
    at: Aim = None
    #: With both halves in the reserve, the larger flies unless this is set.
    smaller: bool = False


@dataclass(frozen=True)
class Score:
    """Score the set `cards`, or else the best one around `card`. That card is torn."""

    card: Card
    _: KW_ONLY
    cards: Sequence[Card] | None = None


@dataclass(frozen=True)
class Claim:
    """After a hit: name a touched card, and the set `cards` or else the best one around it."""

    card: Card
    _: KW_ONLY
    cards: Sequence[Card] | None = None


@dataclass(frozen=True)
class Decline:
    """After a hit: claim nothing."""


@dataclass(frozen=True)
class Deal:
    """After a game: start the next."""


Action = Draw | Play | Tear | Replace | Score
Move = Action | Discard | Claim | Decline | Deal
