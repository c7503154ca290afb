"""One sheet's figures, and the marks that rank it among others."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from tearsim.design.balance.records import PAR_HAND, USUAL_HAND, Deal, Misprint, Survey
from tearsim.design.balance.standing import CardStanding, standing
from tearsim.paper.hands import HANDS
from tearsim.quest.icon import Icon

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
