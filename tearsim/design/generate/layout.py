"""One attempt at a layout: spots, kinds, spacing, and then the back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from tearsim.design.generate.back import Front, place_back
from tearsim.design.generate.front import deal
from tearsim.design.generate.presets import TILTS, Preset
from tearsim.design.generate.spacing import (
    Dice,
    Hulls,
    footprint,
    girth,
    margin,
    mirrored,
    part,
    reach_of,
    room,
    scatter,
    spread,
)
from tearsim.errors import within_limit
from tearsim.formats.kinds_json import VERTICES
from tearsim.formats.sheet_json import numbered
from tearsim.paper.units import SIDES, Points, Side
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.sheet import Sheet

#: A fill that jostling nearly always reaches, and one that it never does.
EASY_FILL, _HOPELESS_FILL = 0.72, 0.9
_ICONS_TRIED = 400  # a small sheet that jams gets more attempts, as luck matters more there
_MOST_ATTEMPTS = 6


@dataclass(frozen=True)
class Brief:
    """All that decides a layout."""

    blank: Sheet
    stock: Counter[Kind]
    sizes: Mapping[Kind, float]
    gap: float
    preset: Preset
    quests: tuple[Quest, ...]
    seed: int

    def supply(self, side: Side) -> Counter[Kind]:
        return Counter({kind: count for kind, count in self.stock.items() if kind.side == side})

    @cached_property
    def fill(self) -> float:
        """The share of the fuller face that its icons and their gaps would cover."""
        return max(self.fill_of(side) for side in SIDES)

    def fill_of(self, side: Side) -> float:
        return fill(self.blank.paper.shape, self.supply(side), self.sizes, self.gap)


def fill(paper: shapely.Polygon, counts: Mapping[Kind, float], sizes: Mapping[Kind, float], gap: float) -> float:
    """The share of the paper that these icons and their gaps would cover. Infinite if one is too large for it."""
    if not counts:
        return 0
    reach = np.array([reach_of(kind.silhouette) * sizes[kind] for kind in counts])
    needed = float((footprint(reach, gap) * list(counts.values())).sum())
    available = room(paper, float(girth(reach).min()), gap) if room(paper, float(girth(reach).max()), gap) else 0
    return needed / available if available else np.inf


def lay_out(brief: Brief) -> Sheet | None:
    """The sheet, or None if its icons don't fit."""
    if brief.fill > _HOPELESS_FILL:
        return None
    vertices = sum(count * int(shapely.get_num_coordinates(kind.silhouette)) for kind, count in brief.stock.items())
    within_limit(vertices, VERTICES["all icons"], "vertices of all icons; ask for lower counts or simpler art")
    dice = Dice(np.random.PCG64(brief.seed))
    attempts = min(_MOST_ATTEMPTS, max(1, _ICONS_TRIED // brief.stock.total()))
    return next(filter(None, (_attempt(brief, dice) for _ in range(attempts))), None)


def _attempt(brief: Brief, dice: Dice) -> Sheet | None:
    blank, paper, supply = brief.blank, brief.blank.paper.shape, brief.supply("front")
    quests = [quest for quest in brief.quests if not quest.fit(supply).missing]
    slimmest = min(float(girth(reach_of(kind.silhouette))) * brief.sizes[kind] for kind in supply)
    spots = scatter(paper, supply.total(), slimmest + margin(brief.gap), dice)
    if spots is None:
        return None
    kinds, scenes = deal(spots, supply, quests, blank.corners, brief.preset.herding, dice)
    front, reach = _tilted(kinds, brief.sizes, dice)
    hulls = spread(Hulls(spots, reach), paper, brief.gap)
    if hulls is None:
        return None
    sheet = replace(blank, front=_placed(front, hulls.at))
    if not (hidden := list(brief.supply("back").elements())):
        return sheet
    back, reach = _tilted(hidden, brief.sizes, dice)
    reach = mirrored(reach)
    places = place_back(Front(paper, hulls, kinds, scenes), hidden, reach, quests, brief.gap, brief.preset.traps, dice)
    behind = part(Hulls(places, reach), paper, brief.gap)
    if behind is None:
        return None
    return replace(sheet, back=_placed(back, blank.mirror_points(behind.at).round(2)))


def _tilted(kinds: Sequence[Kind], sizes: Mapping[Kind, float], dice: Dice) -> tuple[list[Icon], Points]:
    """Icons at (0, 0), mostly near upright, and their reaches."""
    leans = dice.triangular(-1, 0, 1, len(kinds)).tolist()
    icons = [
        Icon("", kind, (0, 0), sizes[kind], round(lean * TILTS[kind.category]))
        for kind, lean in zip(kinds, leans, strict=True)
    ]
    return icons, np.array([reach_of(icon.silhouette) for icon in icons])


def _placed(icons: Sequence[Icon], places: Points) -> tuple[Icon, ...]:
    """In reading order, so that `sword-1` is the top one."""
    moved = [replace(icon, at=(x, y)) for icon, (x, y) in zip(icons, places.tolist(), strict=True)]
    return numbered(tuple(moved[n] for n in np.lexsort(places.T)))
