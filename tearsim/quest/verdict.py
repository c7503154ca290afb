"""What one piece scores (rules S1 to S9)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import shapely

from tearsim.paper.paper import Paper
from tearsim.paper.units import Point
from tearsim.quest.cards import Card, Quest
from tearsim.quest.icons import Icon
from tearsim.quest.sheet import Sheet

Reason = Literal["kept", "partial-icon", "no-quest", "flimsy", "condition", "cursed"]


@dataclass(frozen=True)
class Face:
    """The icons that one face of a piece carries, in file order."""

    whole: tuple[Icon, ...] = ()
    partial: tuple[Icon, ...] = ()

    @property
    def icons(self) -> tuple[Icon, ...]:
        return self.whole + self.partial


@dataclass(frozen=True)
class Attempt:
    """A piece held against one quest whose recipe it fits."""

    card: Card
    number: int
    back: Face
    #: The whole treasure that counts, and whether a corner does: with a neck, only what the body reaches.
    treasure: tuple[Icon, ...]
    has_corner: bool

    @property
    def quest(self) -> Quest:
        return self.card.quests[self.number]

    @property
    def curses(self) -> tuple[Icon, ...]:
        return of_category(self.back.icons, "curse")

    @property
    def unmet(self) -> list[str]:
        """The names of the quest's conditions that fail."""
        failing = {
            "corner": self.quest.corner and not self.has_corner,
            "blank_back": self.quest.blank_back and bool(self.back.icons),
            "whole_curses": len(of_category(self.back.whole, "curse")) < self.quest.whole_curses,
        }
        return [name for name, fails in failing.items() if fails]

    @property
    def points(self) -> int:
        quest = self.quest
        return quest.points + quest.treasure_factor * value(self.treasure) - quest.curse_factor * value(self.curses)


@dataclass(frozen=True)
class Verdict:
    #: None if the piece scores.
    reason: Reason | None
    #: The quest that it scores for, or else the best that it fits.
    attempt: Attempt | None = None


_PARTIAL, _NO_QUEST = Verdict("partial-icon"), Verdict("no-quest")


def of_category(icons: Iterable[Icon], category: str) -> tuple[Icon, ...]:
    return tuple(icon for icon in icons if icon.kind.category == category)


def value(icons: Iterable[Icon]) -> int:
    return sum(icon.kind.value for icon in icons)


def judge(
    paper: Paper, front: Face, back: Face, corners: Sequence[Point], *, sheet: Sheet, cards: Sequence[Card], neck: float
) -> Verdict:
    if front.partial:
        return _PARTIAL
    if not front.whole:
        return _NO_QUEST
    kinds = Counter(icon.kind for icon in front.whole)
    fitting = [(card, number) for card in cards for number, quest in enumerate(card.quests) if quest.matches(kinds)]
    if not fitting:
        return _NO_QUEST
    treasure = of_category(back.whole, "treasure")
    holds = _held_by_bodies(paper, front, treasure, corners, sheet, neck) if neck else [(treasure, bool(corners))]
    if not holds:
        return Verdict("flimsy", Attempt(*fitting[0], back, (), has_corner=False))
    attempts = [Attempt(card, number, back, *held) for card, number in fitting for held in holds]
    # max keeps the first of equals, which is the tie-break of rule S8.
    best = max(attempts, key=lambda attempt: (not attempt.unmet, attempt.points))
    return Verdict("condition" if best.unmet else "cursed" if best.points <= 0 else None, best)


def _held_by_bodies(
    paper: Paper, front: Face, treasure: tuple[Icon, ...], corners: Sequence[Point], sheet: Sheet, neck: float
) -> list[tuple[tuple[Icon, ...], bool]]:
    """For each body (rule S9), the treasure that it touches and whether it has a corner."""
    return [
        (
            tuple(icon for icon in treasure if body.intersects(sheet.mirror(icon.silhouette))),
            any(body.distance(shapely.Point(corner)) <= neck for corner in corners),
        )
        for body in paper.bodies(neck)
        if all(body.intersects(icon.silhouette) for icon in front.whole)
    ]
