"""What the batch finds out about one sheet. Workers return these as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypedDict

from tearsim.quest.cards import Card
from tearsim.quest.sheet import Sheet

#: The hand whose plans are par, and the one that stands for most players.
PAR_HAND, USUAL_HAND = "steady", "average"
#: How far off the back is printed, in millimetres.
OFFSETS = (1, 2, 3)
TRIALS = 100


class Prize(TypedDict):
    """A scoring piece of a plan."""

    card: str
    quest: int
    points: int
    front: list[str]
    #: The treasure and curses that count.
    back: list[str]
    #: Its share of the plan's tearing, in millimetres.
    length: float


class Play(TypedDict):
    """One hand's best plan for one round."""

    par: int
    #: How many of those points survive that hand's wobble, on average.
    expected: float
    prizes: list[Prize]
    tears: list[list[list[float]]]


class Misprint(TypedDict):
    """The plans scored again with the back `offset` millimetres off, in each of eight directions."""

    offset: int
    #: The mean score, and that of the worst direction.
    mean: float
    worst: float
    #: The share of cases in which the score changes.
    changed: float
    #: The mean points lost to each back icon, dearest first.
    losses: dict[str, float]


@dataclass(frozen=True)
class Deal:
    """A round's cards. A boss or a monster is missing only if none suits the sheet."""

    boss: Card | None
    monster: Card | None
    bonus: Card | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for card in (self.boss, self.monster, self.bonus) if card)


@dataclass(frozen=True)
class Survey:
    name: str
    sheet: Sheet
    #: By deal and hand.
    plays: dict[Deal, dict[str, Play]]
    #: By card and quest number, for each quest that no play used: its pieces when it is the only one to go for.
    probes: dict[tuple[str, int], list[Prize]]
    #: The first is for a true print.
    misprints: list[Misprint]

    @property
    def rounds(self) -> dict[Deal, dict[str, Play]]:
        """The deals without a bonus card."""
        return {deal: plays for deal, plays in self.plays.items() if not deal.bonus}

    @property
    def cards(self) -> list[Card]:
        dealt = dict.fromkeys(card for deal in self.plays for card in deal.cards)
        return sorted(dealt, key=lambda card: ("boss", "monster", "bonus").index(card.type))

    @cached_property
    def _scoring(self) -> set[str]:
        return {prize["card"] for plays in self.rounds.values() for play in plays.values() for prize in play["prizes"]}

    def contests(self, card: Card) -> list[Deal]:
        """The card's deals in which another card is alive: beside a dead one, any card takes all the points."""
        return [deal for deal in self._deals(card) if self._scoring & {other.id for other in deal.cards} - {card.id}]

    def plays_with(self, card: Card, deals: Sequence[Deal] = ()) -> list[Play]:
        return [play for deal in deals or self._deals(card) for play in self.plays[deal].values()]

    def par_with(self, card: Card) -> float:
        """The mean over its deals. Only the usual hand plays those with a bonus card."""
        hand = USUAL_HAND if card.type == "bonus" else PAR_HAND
        return fmean(self.plays[deal][hand]["par"] for deal in self._deals(card))

    def _deals(self, card: Card) -> list[Deal]:
        return [deal for deal in (self.plays if card.type == "bonus" else self.rounds) if card in deal.cards]

    def prizes(self) -> Iterator[Prize]:
        return (prize for plays in self.plays.values() for play in plays.values() for prize in play["prizes"])
