"""How each card and quest fares in a sheet's solved rounds, and the rating that follows."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, Literal, NamedTuple

from tearsim.design.balance.games import WholeGames
from tearsim.design.balance.solving import RATED_OFFSET, Deal, Misprint, ScoredPiece, SolvedSheet
from tearsim.quest.cards import Card, Quest
from tearsim.quest.icons import Icon
from tearsim.quest.words import recipe

#: Shares of the points in the rounds where a card is in play. A bonus card is meant to be a sideline.
DOMINANT, WEAK, DOMINANT_BONUS = 0.7, 0.2, 0.55
#: Bounds on the factor of one suggested change: enough to matter, and small enough to trust.
_RAISE, _CUT = (1.2, 2.0), (0.6, 0.85)

Status = Literal["dominant", "fair", "weak", "dead"]
Cause = Literal["unsupplied", "unreachable", "outbid"]


@dataclass(frozen=True)
class QuestStats:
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
class CardStats:
    card: Card
    status: Status
    share: float
    #: The mean par of its deals. Only the usual hand plays those with a bonus card.
    par: float
    plans: int
    quests: tuple[QuestStats, ...]
    #: The front icons of the piece that it takes most often, and in how many plans.
    favourite: tuple[tuple[str, ...], int] | None

    def to_dict(self) -> dict[str, Any]:
        about = {"id": self.card.id, "name": self.card.name, "type": self.card.type, "status": self.status}
        figures = {"share": round(self.share, 3), "par": round(self.par, 1)}
        return about | figures | {"quests": [quest.to_dict() for quest in self.quests]}


def card_stats(card: Card, solved: SolvedSheet) -> CardStats:
    deals = solved.deals_with(card)
    plays = solved.plays_in(deals)
    # Beside a dead card any card takes all the points, so those deals are left out of its share.
    others = {piece["card"] for piece in solved.pieces_in(solved.rounds)} - {card.id}
    contests = [deal for deal in deals if any(other.id in others for other in deal.cards)]
    own = [piece for piece in solved.pieces_in(deals) if piece["card"] == card.id]
    pieces = solved.pieces_in(contests or deals)
    rivals = [piece for piece in pieces if piece["card"] != card.id]
    share = 1 - _points(rivals) / _points(pieces) if pieces else 0
    status = "dead" if not own else _status(card, share) if contests else "fair"
    low, high = _CUT if status == "dominant" else _RAISE
    factor = min(max(_rate(rivals) / _rate(own), low), high) if own else high

    def of_quest(number: int, quest: Quest) -> QuestStats:
        if won := [piece for piece in own if piece["quest"] == number]:
            part = share * _points(won) / _points(own)
            label: Status = "dominant" if status == "dominant" and part >= share / 2 else "fair"
            suggested = None if status == "fair" else _scaled(quest, won, factor)
            length = fmean(piece["length"] for piece in won)
            return QuestStats(quest, label, None, len(won) / len(plays), part, length, suggested)
        if alone := solved.alone.get((card.id, number)):
            best = max(alone, key=lambda piece: _rate([piece]))
            needed = math.ceil(_rate(pieces) * best["length"] - (best["points"] - quest.points))
            suggested = None if status == "dominant" else _within_reason(max(needed, quest.points + 1), quest, card)
            return QuestStats(quest, "dead", "outbid", 0, 0, best["length"], suggested)
        cause: Cause = "unreachable" if quest.suits(solved.sheet) else "unsupplied"
        return QuestStats(quest, "dead", cause, 0, 0, None, None)

    quests = tuple(of_quest(number, quest) for number, quest in enumerate(card.quests))
    favourite = next(iter(Counter(tuple(piece["front"]) for piece in own).most_common(1)), None)
    hand = solved.method.hand if card.type == "bonus" else solved.method.par_hand
    par = fmean(solved.plays[deal][hand]["par"] for deal in deals)
    return CardStats(card, status, share, par, len(plays), quests, favourite)


def _status(card: Card, share: float) -> Status:
    if share >= (DOMINANT_BONUS if card.type == "bonus" else DOMINANT):
        return "dominant"
    return "weak" if share < WEAK and card.type != "bonus" else "fair"


def _scaled(quest: Quest, won: Sequence[ScoredPiece], factor: float) -> int | None:
    """The value at which its pieces, treasure included, pay `factor` times as much. None if it can't go lower."""
    worth = fmean(piece["points"] for piece in won)
    change = max(1, round(abs(factor - 1) * worth))
    points = quest.points + change if factor > 1 else max(min(1, quest.points), quest.points - change)
    return None if points == quest.points else points


def _within_reason(points: int, quest: Quest, card: Card) -> int | None:
    """None if the raise is so steep, or would so disorder the card's quests, that the layout is the thing to change."""
    higher = [other.points - 1 for other in card.quests if other.points > quest.points]
    return points if points <= min([max(_RAISE[1] * quest.points, quest.points + 2), *higher]) else None


def _points(pieces: Sequence[ScoredPiece]) -> int:
    return sum(piece["points"] for piece in pieces)


def _rate(pieces: Sequence[ScoredPiece]) -> float:
    """Points for a millimetre of tearing, which is what a round runs out of."""
    return _points(pieces) / max(1, sum(piece["length"] for piece in pieces))


#: A card with at least this share, that leaves its partner as much, gets full marks.
EVEN_SHARE = 0.4


class Criterion(NamedTuple):
    title: str
    weight: int
    meaning: str


MARKS = {
    "cards": Criterion("Card balance", 40, "how evenly boss and monster cards share the points"),
    "rounds": Criterion("Even deals", 15, "the poorest deal’s par as a share of the richest’s"),
    "quests": Criterion("Live quests", 10, "the quests that some plan completes"),
    "icons": Criterion("Icons in use", 15, "the front icons and treasure that some plan takes"),
    "hands": Criterion("Forgiving", 10, "the share of par that the usual hand keeps despite its wobble"),
    "print": Criterion("Misprint-proof", 10, f"the share of par left when the back prints {RATED_OFFSET} mm off"),
}


@dataclass(frozen=True)
class RatedSheet:
    solved: SolvedSheet
    games: WholeGames | None = None

    @property
    def name(self) -> str:
        return self.solved.name

    @cached_property
    def cards(self) -> list[CardStats]:
        return [card_stats(card, self.solved) for card in self.solved.cards]

    @cached_property
    def pars(self) -> dict[Deal, int]:
        return {deal: plays[self.solved.method.par_hand]["par"] for deal, plays in self.solved.rounds.items()}

    def par(self, hand: str | None = None) -> float:
        return fmean(plays[hand or self.solved.method.par_hand]["par"] for plays in self.solved.rounds.values())

    def expected(self, hand: str) -> float:
        return fmean(plays[hand]["expected"] for plays in self.solved.rounds.values())

    @cached_property
    def uses(self) -> Counter[str]:
        """By icon, the number of plans in which it counts on a scoring piece."""
        pieces = self.solved.pieces_in(self.solved.plays)
        return Counter(icon for piece in pieces for icon in (*piece["front"], *piece["back"]))

    @cached_property
    def wanted(self) -> list[Icon]:
        """All but the curses, which do their job by being avoided."""
        return [icon for icon in self.solved.sheet.icons if icon.kind.category != "curse"]

    def unused(self, side: str) -> list[Icon]:
        return [icon for icon in self.wanted if icon.side == side and not self.uses[icon.id]]

    @property
    def misprint(self) -> Misprint:
        return next(found for found in self.solved.misprints if found["offset"] == RATED_OFFSET)

    @cached_property
    def marks(self) -> dict[str, float]:
        """Each from 0 to 1."""
        shares = [card.share for card in self.cards if card.card.type != "bonus"]
        quests = [quest for card in self.cards for quest in card.quests]
        return {
            "cards": fmean(_share(min(share, 1 - share), EVEN_SHARE) for share in shares),
            "rounds": _share(min(self.pars.values()), max(self.pars.values())),
            "quests": fmean(quest.status != "dead" for quest in quests),
            "icons": fmean(self.uses[icon.id] > 0 for icon in self.wanted),
            "hands": _share(self.expected(self.solved.method.hand), self.par()),
            "print": _share(self.misprint["mean"], self.solved.misprints[0]["mean"]),
        }

    @property
    def rounded_marks(self) -> dict[str, float]:
        return {name: round(mark, 3) for name, mark in self.marks.items()}

    @property
    def rating(self) -> float:
        """Out of 100."""
        return round(sum(MARKS[name].weight * mark for name, mark in self.marks.items()), 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rating": self.rating,
            "marks": self.rounded_marks,
            "hands": {
                hand: {"par": round(self.par(hand), 2), "expected": round(self.expected(hand), 2)}
                for hand in self.solved.method.hands
            },
            "rounds": [self._round(deal) for deal in self.solved.plays],
            "cards": [card.to_dict() for card in self.cards],
            "uses": {icon.id: self.uses[icon.id] for icon in self.solved.sheet.icons},
            "unused": {side: [icon.id for icon in self.unused(side)] for side in ("front", "back")},
            "misprint": [{**found, "losses": dict(found["losses"])} for found in self.solved.misprints],
            "games": self.games and self.games.to_dict(),
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each deal and hand."""
        for deal in map(self._round, self.solved.plays):
            for hand, play in deal.pop("hands").items():
                points = {f"{slot}_points": play["points"].get(card) for slot, card in deal.items()}
                figures = {"hand": hand, "par": play["par"], "expected": play["expected"]}
                yield {"sheet": self.name, "rating": self.rating} | deal | figures | points

    def _round(self, deal: Deal) -> dict[str, Any]:
        hands = {
            hand: {
                "par": play["par"],
                "expected": play["expected"],
                "points": {
                    card.id: sum(piece["points"] for piece in play["pieces"] if piece["card"] == card.id)
                    for card in deal.cards
                },
            }
            for hand, play in self.solved.plays[deal].items()
        }
        slots = {"boss": deal.boss, "monster": deal.monster, "bonus": deal.bonus}
        return {slot: card and card.id for slot, card in slots.items()} | {"hands": hands}


def _share(part: float, whole: float) -> float:
    return min(1, part / whole) if whole else 0
