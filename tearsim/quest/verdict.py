"""What one piece scores (rules S1 to S9)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tearsim.paper.neck import reaches
from tearsim.paper.paper import Paper
from tearsim.paper.units import Point
from tearsim.quest.cards import Card, Quest
from tearsim.quest.conditions import PieceFacts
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
    piece: PieceFacts

    @property
    def quest(self) -> Quest:
        return self.card.quests[self.number]

    @property
    def treasure(self) -> tuple[Icon, ...]:
        """The treasure that counts: whole, and with a neck, within the body's reach (rules S3, S9)."""
        return of_category(self.piece.whole_back, "treasure")

    @property
    def curses(self) -> tuple[Icon, ...]:
        """A curse is charged whether it is whole or partial (rule S4)."""
        return of_category(self.piece.back, "curse")

    @property
    def met(self) -> bool:
        return self.quest.met_by(self.piece)

    @property
    def points(self) -> int:
        """The quest's points, plus its treasure, less its curses."""
        return self.quest.points + self.worth(self.treasure) + self.worth(self.curses)

    def worth(self, icons: Iterable[Icon]) -> int:
        """What back icons add under the quest's factors. For curses it is negative."""
        return sum(self.quest.hints.worth(icon.kind) for icon in icons)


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
    facts = PieceFacts(paper, sheet.paper, back.icons, back.whole, bool(corners), neck)
    bodies = _bodies(facts, front, corners, sheet) if neck else [facts]
    if not bodies:
        return Verdict("flimsy", Attempt(*fitting[0], replace(facts, whole_back=(), has_corner=False)))
    attempts = [Attempt(card, number, body) for card, number in fitting for body in bodies]
    # max keeps the first of equals, which is the tie-break of rule S8.
    best = max(attempts, key=lambda attempt: (attempt.met, attempt.points))
    return Verdict("condition" if not best.met else "cursed" if best.points <= 0 else None, best)


def holds_for_any_shape(verdict: Verdict, cards: Sequence[Card], neck: float) -> bool:
    """Whether every piece with the same icons and corners gets this verdict, so that it may be cached."""
    if verdict.attempt is None:
        return True
    return not neck and not any(quest.reads_shape for card in cards for quest in card.quests)


def _bodies(piece: PieceFacts, front: Face, corners: Sequence[Point], sheet: Sheet) -> list[PieceFacts]:
    """The piece as each of its bodies has it: with only the treasure and corners that the body reaches (rule S9)."""
    treasure = of_category(piece.whole_back, "treasure")
    anchors = np.array([icon.silhouette for icon in front.whole], dtype=object)
    extras = np.array([sheet.mirror(icon.silhouette) for icon in treasure], dtype=object)
    bodies = []
    for reach in reaches(piece.paper, piece.neck, anchors, extras, corners):
        loose = {icon.id for icon, is_held in zip(treasure, reach.extras, strict=True) if not is_held}
        whole = tuple(icon for icon in piece.whole_back if icon.id not in loose)
        bodies.append(replace(piece, whole_back=whole, has_corner=reach.corner))
    return bodies
