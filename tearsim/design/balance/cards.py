"""How each card and quest fares in whole games, and the points that would suit it better."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

import numpy as np

from tearsim.design.balance.measures import BONUS_SHARES, TARGETS
from tearsim.design.balance.rating import RatedSheet
from tearsim.quest.cards import Card, Quest

Status = Literal["dominant", "fair", "weak", "dead"]
Cause = Literal["unsupplied", "unreachable", "outbid"]

#: The least and the most of its rounds' points that a card may take.
SHARES = {
    "boss": (TARGETS["least_boss_share"].needed, TARGETS["most_boss_share"].needed),
    "monster": (0, math.inf),
    "bonus": BONUS_SHARES,
}
#: The share of its rounds' points that a boss or a bonus card is repriced toward.
_AIMED_SHARE = {"boss": 0.3, "bonus": 0.2}
#: Of two cards that are too uneven, one is at least this far from the median.
_OUTLYING = 0.93
#: Bounds on the factor of one suggested change: a card that pays more is also torn more often.
_LEAST_FACTOR, _MOST_FACTOR = 0.4, 2.5
_NEAR_HIGHEST = 0.85


@dataclass(frozen=True)
class QuestStats:
    quest: Quest
    status: Status
    #: Why it is dead.
    cause: Cause | None
    #: A bot's mean pieces in a round with its card, and the quest's share of the expert's points in those rounds.
    pieces: float
    share: float
    #: The millimetres of tearing for a piece, if one can be torn.
    length: float | None
    suggested: int | None

    def to_dict(self) -> dict[str, Any]:
        return {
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
    #: The expert's mean points in a round with it, and its own share of those. None if no game dealt it.
    score: float | None
    share: float
    quests: tuple[QuestStats, ...]
    #: The front icons of the piece that it takes most often.
    favourite: tuple[str, ...]
    #: Whether it is weak or dead, though no piece can be found for it or no card pays more.
    needs_recipe: bool

    @property
    def suggested(self) -> tuple[int, ...]:
        """Nothing, if its points should stay."""
        changed = any(one.suggested for one in self.quests)
        return tuple(one.suggested or one.quest.points for one in self.quests) if changed else ()


def card_stats(rated: RatedSheet, card: Card) -> CardStats:
    piles, figures = rated.piles, rated.figures
    number, first = piles.numbers[card.id], piles.quest_number(card.id, 0)
    numbers = range(first, first + len(card.quests))
    pieces = [piece for n in numbers for piece in rated.pieces.get(n, ())]
    score, share = float(figures.scores[number]), float(np.nan_to_num(figures.shares[number]))
    status, change = _standing(rated, card, scored=bool(pieces))
    earned = sum(np.nan_to_num(figures.pieces[n]) * piles.points[n] for n in numbers)
    factor = 2 if status == "dead" else 1 + change / max(earned, 0.5)
    reachable = bool(pieces) or any(rated.alone.get(n) for n in numbers)
    best = max(quest.points for quest in card.quests)
    is_dearest = best >= max(*piles.points, _NEAR_HIGHEST * rated.prices.highest)
    needs_recipe = factor > 1 and (is_dearest or not reachable)
    points = list(piles.points)
    for n in numbers if factor != 1 and reachable else ():
        scaled = round(points[n] * min(max(factor, _LEAST_FACTOR), _MOST_FACTOR))
        points[n] = scaled + int(np.sign(factor - 1)) * (scaled == points[n] == best)
    suggested = rated.prices.repaired(points, upward=factor > 1) if points != list(piles.points) else points
    won = rated.tally.points[0].sum(axis=(0, 1))

    def of_quest(n: int, quest: Quest) -> QuestStats:
        new = suggested[n] if suggested[n] != quest.points else None
        if torn := rated.pieces.get(n):
            part = float(won[n] / max(won[numbers].sum(), 1))
            label: Status = "dominant" if status == "dominant" and part >= 0.5 else "fair"
            length = fmean(piece["length"] for piece in torn)
            return QuestStats(quest, label, None, float(figures.pieces[n]), share * part, length, new)
        if np.isnan(score):
            return QuestStats(quest, "fair", None, 0, 0, None, None)
        if alone := rated.alone.get(n):
            return QuestStats(quest, "dead", "outbid", 0, 0, min(piece["length"] for piece in alone), new)
        return QuestStats(quest, "dead", "unreachable" if quest.suits(rated.sheet) else "unsupplied", 0, 0, None, new)

    quests = tuple(map(of_quest, numbers, card.quests))
    favourite = next(iter(Counter(tuple(piece["front"]) for piece in pieces).most_common(1)), ((), 0))[0]
    return CardStats(card, status, None if np.isnan(score) else score, share, quests, favourite, needs_recipe)


def _standing(rated: RatedSheet, card: Card, *, scored: bool) -> tuple[Status, float]:
    """Its status, and how many more points it should earn in a round."""
    piles, figures = rated.piles, rated.figures
    score, share = (float(figure[piles.numbers[card.id]]) for figure in (figures.scores, figures.shares))
    if not scored:
        return "fair" if np.isnan(score) else "dead", 0
    least, most = SHARES[card.type]
    if not least <= share <= most:
        aim = _AIMED_SHARE[card.type]
        return "weak" if share < least else "dominant", score * (aim - share) / (1 - aim)
    if card.type != "bonus":
        others = figures.scores[piles.is_boss if card.type == "boss" else piles.is_monster]
        even, middle = TARGETS["even_bosses" if card.type == "boss" else "even_monsters"].needed, np.nanmedian(others)
        if score < min(even * np.nanmax(others), _OUTLYING * middle):
            return "weak", float(middle - score)
        if score > max(np.nanmin(others) / even, middle / _OUTLYING):
            return "dominant", float(middle - score)
    return "fair", 0
