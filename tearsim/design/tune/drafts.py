"""A changed game, held as its differences from the original, and those differences in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Literal, NamedTuple, Self

from tearsim.design.balance.advice import slashed
from tearsim.design.balance.piles import Piles
from tearsim.paper.units import Point, Side
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Icon
from tearsim.quest.sheet import Sheet

#: Changing a quest by as much as the richest one pays is like changing this many icons.
_ICONS_A_TOP_PRICE = 30


class Placement(NamedTuple):
    """An icon of a draft. `slot` and `template` are numbers in the original sheet's `icons`."""

    #: The icon that it stands for, and the icon that it is a copy of.
    slot: int
    template: int
    #: From the template's place, in millimetres on its face.
    right: float = 0
    down: float = 0
    scale: float = 1

    @property
    def changed(self) -> bool:
        return self != (self.slot, self.slot, 0, 0, 1)

    def icon(self, original: Sheet) -> Icon:
        """It still has the template's id."""
        icon = original.icons[self.template]
        if not self.changed:
            return icon
        moved = icon.moved(self.right, self.down)
        if moved.at is None:
            return moved
        size = icon.size if self.scale == 1 else round(icon.size * self.scale, 2)
        return replace(moved, at=(round(moved.at[0], 2), round(moved.at[1], 2)), size=size)


class Variant(NamedTuple):
    """It is made of JSON values, so that tasks can take and return it."""

    front: tuple[Placement, ...]
    back: tuple[Placement, ...]
    #: For each quest of the cards that can be dealt, in order.
    points: tuple[int, ...]

    @classmethod
    def unchanged(cls, sheet: Sheet, piles: Piles) -> Self:
        icons = tuple(Placement(n, n) for n in range(len(sheet.icons)))
        return cls(icons[: len(sheet.front)], icons[len(sheet.front) :], piles.points)

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Self:
        front, back = (tuple(Placement(*entry) for entry in face) for face in data[:2])
        return cls(front, back, tuple(data[2]))

    def distance(self, other: Self) -> float:
        """How many icons differ, plus as many as the differences in points are like."""
        icons = sum(a != b for a, b in zip((*self.front, *self.back), (*other.front, *other.back), strict=True))
        points = sum(abs(a - b) for a, b in zip(self.points, other.points, strict=True))
        return icons + _ICONS_A_TOP_PRICE * points / max(10, *self.points)

    def sheet(self, original: Sheet) -> Sheet:
        """An icon keeps its id and notes unless its kind changes. Then it gets an id that the original never had."""
        taken, icons = {icon.id for icon in original.icons}, []
        for placement in (*self.front, *self.back):
            before, icon = original.icons[placement.slot], placement.icon(original)
            if icon.kind == before.kind:
                icons.append(replace(icon, id=before.id, notes=before.notes) if placement.changed else icon)
            else:
                name = next(name for n in count(1) if (name := f"{icon.kind.name}-{n}") not in taken)
                taken.add(name)
                icons.append(replace(icon, id=name, notes=""))
        return replace(original, front=tuple(icons[: len(self.front)]), back=tuple(icons[len(self.front) :]))

    def deck(self, original: Deck, piles: Piles) -> Deck:
        points, repriced = iter(self.points), {}
        for card in piles.cards:
            values = islice(points, len(card.quests))
            quests = (replace(quest, points=value) for quest, value in zip(card.quests, values, strict=True))
            repriced[card.id] = replace(card, quests=tuple(quests))
        return replace(original, cards=tuple(repriced.get(card.id, card) for card in original.cards))


@dataclass(frozen=True)
class Change:
    change: Literal["points", "kind", "move"]
    text: str
    #: Lists of points, names of kinds, or places on the icon's face.
    before: Any
    after: Any
    card: str | None = None
    #: Its id in the tuned sheet.
    icon: str | None = None
    side: Side | None = None

    def to_dict(self) -> dict[str, Any]:
        about = {"change": self.change, "text": self.text, "card": self.card, "icon": self.icon, "side": self.side}
        return about | {"from": self.before, "to": self.after}


def changes(sheet: Sheet, deck: Deck, piles: Piles, draft: Variant) -> Iterator[Change]:
    for old, new in zip(deck.cards, draft.deck(deck, piles).cards, strict=True):
        if old != new:
            before, after = ([quest.points for quest in card.quests] for card in (old, new))
            yield Change("points", f"{old.name} pays {slashed(after)}, not {slashed(before)}.", before, after, old.id)
    for was, now in zip(sheet.icons, draft.sheet(sheet).icons, strict=True):
        if now.kind != was.kind:
            text = f"{was.id} is now {sheet.names.some(1, now.kind.name)}, {now.id}."
            yield Change("kind", text, was.kind.name, now.kind.name, icon=now.id, side=now.side)
        elif now != was:
            start, end = middle(was), middle(now)
            text = f"{now.id} is moved {math.dist(start, end):.1f} mm on the {now.side}, to {end[0]:g}, {end[1]:g}."
            yield Change("move", text, list(start), list(end), icon=now.id, side=now.side)


def middle(icon: Icon) -> Point:
    left, top, right, bottom = icon.silhouette.bounds
    return icon.at or (round((left + right) / 2, 1), round((top + bottom) / 2, 1))
