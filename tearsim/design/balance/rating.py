"""A sheet's solved rounds, how each card and quest fares in them, and the rating that follows."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, Literal, NamedTuple, TypedDict

from tearsim.paper.wobble import HANDS
from tearsim.quest.cards import Card, Quest
from tearsim.quest.icons import Icon
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import recipe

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


#: Shares of the points in the rounds where a card is in play. A bonus card is meant to be a sideline.
DOMINANT, WEAK, DOMINANT_BONUS = 0.7, 0.2, 0.55
#: Bounds on the factor of one suggested change: enough to matter, and small enough to trust.
_RAISE, _CUT = (1.2, 2.0), (0.6, 0.85)

Status = Literal["dominant", "fair", "weak", "dead"]
Cause = Literal["unsupplied", "unreachable", "outbid"]


@dataclass(frozen=True)
class QuestStanding:
    quest: Quest
    status: Status
    #: Why it is dead.
    cause: Cause | None
    #: Pieces in a plan, on average; and their share of the points.
    pieces: float
    share: float
    #: The millimetres of tearing for a piece, if one can be torn.
    length: float | None
    suggested: int | None

    def to_dict(self) -> dict[str, Any]:
        return {
            "recipe": recipe(self.quest),
            "points": self.quest.points,
            "status": self.status,
            "cause": self.cause,
            "pieces": round(self.pieces, 2),
            "share": round(self.share, 3),
            "length": self.length and round(self.length),
            "suggested_points": self.suggested,
        }


@dataclass(frozen=True)
class CardStanding:
    card: Card
    status: Status
    share: float
    #: The mean par of its plans, over all hands.
    par: float
    plans: int
    quests: tuple[QuestStanding, ...]
    #: The front icons of the piece that it takes most often, and in how many plans.
    favourite: tuple[tuple[str, ...], int] | None

    def to_dict(self) -> dict[str, Any]:
        about = {"id": self.card.id, "name": self.card.name, "type": self.card.type, "status": self.status}
        figures = {"share": round(self.share, 3), "par": round(self.par, 1)}
        return about | figures | {"quests": [quest.to_dict() for quest in self.quests]}


def standing(card: Card, survey: Survey) -> CardStanding:
    plays = survey.plays_with(card)
    contests = survey.contests(card)
    own = [prize for play in plays for prize in play["prizes"] if prize["card"] == card.id]
    prizes = [prize for play in survey.plays_with(card, contests) for prize in play["prizes"]]
    rivals = [prize for prize in prizes if prize["card"] != card.id]
    share = 1 - _points(rivals) / _points(prizes) if prizes else 0
    status = "dead" if not own else _status(card, share) if contests else "fair"
    low, high = _CUT if status == "dominant" else _RAISE
    factor = min(max(_rate(rivals) / _rate(own), low), high) if own else high

    def of_quest(number: int, quest: Quest) -> QuestStanding:
        if won := [prize for prize in own if prize["quest"] == number]:
            part = share * _points(won) / _points(own)
            label: Status = "dominant" if status == "dominant" and part >= share / 2 else "fair"
            suggested = None if status == "fair" else _scaled(quest, won, factor)
            length = fmean(prize["length"] for prize in won)
            return QuestStanding(quest, label, None, len(won) / len(plays), part, length, suggested)
        if alone := survey.probes.get((card.id, number)):
            best = max(alone, key=lambda prize: _rate([prize]))
            needed = math.ceil(_rate(prizes) * best["length"] - (best["points"] - quest.points))
            suggested = None if status == "dominant" else _within_reason(max(needed, quest.points + 1), quest, card)
            return QuestStanding(quest, "dead", "outbid", 0, 0, best["length"], suggested)
        cause: Cause = "unreachable" if quest.suits(survey.sheet) else "unsupplied"
        return QuestStanding(quest, "dead", cause, 0, 0, None, None)

    quests = tuple(of_quest(number, quest) for number, quest in enumerate(card.quests))
    favourite = next(iter(Counter(tuple(prize["front"]) for prize in own).most_common(1)), None)
    return CardStanding(card, status, share, survey.par_with(card), len(plays), quests, favourite)


def _status(card: Card, share: float) -> Status:
    if share >= (DOMINANT_BONUS if card.type == "bonus" else DOMINANT):
        return "dominant"
    return "weak" if share < WEAK and card.type != "bonus" else "fair"


def _scaled(quest: Quest, won: Sequence[Prize], factor: float) -> int | None:
    """The value at which its pieces, treasure included, pay `factor` times as much. None if it can't go lower."""
    worth = fmean(prize["points"] for prize in won)
    change = max(1, round(abs(factor - 1) * worth))
    points = quest.points + change if factor > 1 else max(min(1, quest.points), quest.points - change)
    return None if points == quest.points else points


def _within_reason(points: int, quest: Quest, card: Card) -> int | None:
    """None if the raise is so steep, or would so upset the card's ladder, that the layout is the thing to change."""
    higher = [other.points - 1 for other in card.quests if other.points > quest.points]
    return points if points <= min([max(_RAISE[1] * quest.points, quest.points + 2), *higher]) else None


def _points(prizes: Sequence[Prize]) -> int:
    return sum(prize["points"] for prize in prizes)


def _rate(prizes: Sequence[Prize]) -> float:
    """Points for a millimetre of tearing, which is what a round runs out of."""
    return _points(prizes) / max(1, sum(prize["length"] for prize in prizes))


#: A card with at least this share, that leaves its partner as much, gets full marks.
_EVEN_SHARE = 0.4
JUDGED_OFFSET = 2


class Mark(NamedTuple):
    title: str
    weight: int
    meaning: str


MARKS = {
    "cards": Mark("Card balance", 40, "how evenly boss and monster cards share the points"),
    "rounds": Mark("Even deals", 15, "the poorest deal’s par as a share of the richest’s"),
    "quests": Mark("Live quests", 10, "the quests that some plan completes"),
    "icons": Mark("Icons in use", 15, "the front icons and treasure that some plan takes"),
    "hands": Mark("Forgiving", 10, f"the share of par that an {USUAL_HAND} hand keeps"),
    "print": Mark("Misprint-proof", 10, f"the share of par left when the back prints {JUDGED_OFFSET} mm off"),
}


@dataclass(frozen=True)
class Appraisal:
    survey: Survey

    @property
    def name(self) -> str:
        return self.survey.name

    @cached_property
    def cards(self) -> list[CardStanding]:
        return [standing(card, self.survey) for card in self.survey.cards]

    @cached_property
    def pars(self) -> dict[Deal, int]:
        return {deal: plays[PAR_HAND]["par"] for deal, plays in self.survey.rounds.items()}

    def par(self, hand: str = PAR_HAND) -> float:
        return fmean(plays[hand]["par"] for plays in self.survey.rounds.values())

    def expected(self, hand: str) -> float:
        return fmean(plays[hand]["expected"] for plays in self.survey.rounds.values())

    @cached_property
    def uses(self) -> Counter[str]:
        """By icon, the number of plans in which it counts on a scoring piece."""
        return Counter(icon for prize in self.survey.prizes() for icon in (*prize["front"], *prize["back"]))

    @cached_property
    def wanted(self) -> list[Icon]:
        """All but the curses, which do their job by being avoided."""
        return [icon for icon in self.survey.sheet.icons if icon.kind.category != "curse"]

    def idle(self, side: str) -> list[Icon]:
        return [icon for icon in self.wanted if icon.side == side and not self.uses[icon.id]]

    @property
    def misprint(self) -> Misprint:
        return next(found for found in self.survey.misprints if found["offset"] == JUDGED_OFFSET)

    @cached_property
    def marks(self) -> dict[str, float]:
        """Each from 0 to 1."""
        shares = [card.share for card in self.cards if card.card.type != "bonus"]
        quests = [quest for card in self.cards for quest in card.quests]
        return {
            "cards": fmean(_share(min(share, 1 - share), _EVEN_SHARE) for share in shares),
            "rounds": _share(min(self.pars.values()), max(self.pars.values())),
            "quests": fmean(quest.status != "dead" for quest in quests),
            "icons": fmean(self.uses[icon.id] > 0 for icon in self.wanted),
            "hands": _share(self.expected(USUAL_HAND), self.par()),
            "print": _share(self.misprint["mean"], self.survey.misprints[0]["mean"]),
        }

    @property
    def rating(self) -> float:
        """Out of 100."""
        return round(sum(MARKS[name].weight * mark for name, mark in self.marks.items()), 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rating": self.rating,
            "marks": {name: round(mark, 3) for name, mark in self.marks.items()},
            "hands": {
                hand: {"par": round(self.par(hand), 2), "expected": round(self.expected(hand), 2)} for hand in HANDS
            },
            "rounds": [self._round(deal) for deal in self.survey.plays],
            "cards": [card.to_dict() for card in self.cards],
            "uses": {icon.id: self.uses[icon.id] for icon in self.survey.sheet.icons},
            "unused": {side: [icon.id for icon in self.idle(side)] for side in ("front", "back")},
            "misprint": [{**found, "losses": dict(found["losses"])} for found in self.survey.misprints],
        }

    def _round(self, deal: Deal) -> dict[str, Any]:
        hands = {
            hand: {
                "par": play["par"],
                "expected": play["expected"],
                "points": {
                    card.id: sum(prize["points"] for prize in play["prizes"] if prize["card"] == card.id)
                    for card in deal.cards
                },
            }
            for hand, play in self.survey.plays[deal].items()
        }
        slots = {"boss": deal.boss, "monster": deal.monster, "bonus": deal.bonus}
        return {slot: card and card.id for slot, card in slots.items()} | {"hands": hands}


def _share(part: float, whole: float) -> float:
    return min(1, part / whole) if whole else 0
