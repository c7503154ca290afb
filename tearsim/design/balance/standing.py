"""How each card and quest fares against the cards that it is dealt with, and what value would even that out."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from tearsim.design.balance.records import Prize, Survey
from tearsim.quest.cards import Card, Quest
from tearsim.quest.words import recipe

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
