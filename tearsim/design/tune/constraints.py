"""What tuning must keep: locks, the gaps and margins, and enough icons of each kind."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

import numpy as np
import shapely

from tearsim.errors import InputError, quote, suggest
from tearsim.paper.units import SIDES, Geometries, Side
from tearsim.quest.cards import Card, Deck
from tearsim.quest.icons import Kind, fold
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import CLEARANCE

Part = Literal["points", "layout"]
Box = tuple[float, float, float, float]

#: The back need not keep a gap wider than this, in millimetres, nor either face a wider margin.
_WIDEST_BACK_GAP, _WIDEST_MARGIN = 10.0, 8.0
_ROUND_THE_TITLE = 0.7  # mm


def as_locks(lock: object, sheet: Sheet, deck: Deck) -> list[str]:
    """Ids of cards and icons, in any letter case."""
    names = [lock] if isinstance(lock, str) or not isinstance(lock, Iterable) else list(lock)
    known = [*deck, *(fold(icon.id) for icon in sheet.icons)]
    for name in names:
        if not isinstance(name, str) or fold(name) not in known:
            raise InputError(f"can't lock {quote(name)}: no card or icon has that id; {suggest(str(name), known)}")
    return sorted({fold(str(name)) for name in names})


class Spacing:
    """What a changed layout must keep of the original."""

    def __init__(
        self, sheet: Sheet, deck: Deck, locks: Collection[str], only: Part | None, title: Box | None = None
    ) -> None:
        #: The front's title is printed in this box, so no icon may move into it.
        self.title = shapely.box(*title).buffer(_ROUND_THE_TITLE, join_style="mitre") if title else None
        #: By number in the sheet's `icons`.
        self.free = np.array([fold(icon.id) not in locks and only != "points" for icon in sheet.icons])
        faces = dict(zip(SIDES, np.split(sheet.silhouettes, [len(sheet.front)]), strict=True))
        rim = sheet.paper.shape.exterior
        #: The narrowest gap on each face, and the narrowest margin, but never too narrow for a tear.
        self.gap: dict[Side, float] = {side: max(_narrowest(shapes), 2.1 * CLEARANCE) for side, shapes in faces.items()}
        self.gap["back"] = min(self.gap["back"], _WIDEST_BACK_GAP)
        self.margin: dict[Side, float] = {
            side: max(shapely.distance(shapes, rim).min(initial=_WIDEST_MARGIN), 1.5 * CLEARANCE)
            for side, shapes in faces.items()
        }
        self._supply, self._cards = sheet.supply, [card for card in deck.cards if card.quests]
        self._supplied = {quest: quest.suits(sheet) for card in self._cards for quest in card.quests}
        self._known: dict[frozenset[tuple[Kind, int]], bool] = {}

    def allows(self, kinds: Iterable[Kind]) -> bool:
        """Whether the front may have these icons: no kind gets rare or takes over, and the same cards can be dealt."""
        supply = Counter(kinds)
        if (key := frozenset(supply.items())) not in self._known:
            self._known[key] = self._proportionate(supply) and all(
                self._suits_as_before(c, supply) for c in self._cards
            )
        return self._known[key]

    def _proportionate(self, supply: Counter[Kind]) -> bool:
        mean = self._supply.total() / len(self._supply)
        return all(
            min(had, max(2, min(had - 1, 4), 0.6 * min(had, mean)))
            <= supply[kind]
            <= max(1.5 * had, min(had + 6, 1.2 * mean))
            for kind, had in self._supply.items()
        )

    def _suits_as_before(self, card: Card, supply: Counter[Kind]) -> bool:
        before = [self._supplied[quest] for quest in card.quests]
        after = [not quest.fit(supply).missing for quest in card.quests]
        return any(before) == any(after) and all(now or not then for then, now in zip(before, after, strict=True))


def _narrowest(shapes: Geometries) -> float:
    if len(shapes) < 2:
        return 0
    return float(
        shapely.STRtree(shapes).query_nearest(shapes, exclusive=True, return_distance=True)[1].min(initial=1e6)
    )
