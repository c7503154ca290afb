"""Making a layout: spots, kinds, spacing, and then the back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
import shapely

from tearsim.design.generate.back import Front, place_back
from tearsim.design.generate.front import assign_kinds, empty_spots
from tearsim.design.generate.presets import TILTS, Preset
from tearsim.design.generate.spacing import (
    Hulls,
    Random,
    footprint,
    half_width,
    margin,
    mirrored,
    reach_of,
    room,
    scatter,
    separate,
    spread,
)
from tearsim.draw.print import printer
from tearsim.errors import within_limit
from tearsim.formats.kinds_json import VERTICES
from tearsim.formats.sheet_json import numbered
from tearsim.paper.units import SIDES, Points, Side
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.sheet import Sheet, rectangle

#: A fill that spreading nearly always reaches, and one that it never does.
EASY_FILL, _HOPELESS_FILL = 0.72, 0.9
_ICONS_TRIED = 400  # a small sheet that jams gets more attempts, as luck matters more there
_MOST_ATTEMPTS = 6
_TITLE_WIDTH, _TITLE_DEPTH = 0.36, 0.056  # shares of the sheet's width


@dataclass(frozen=True)
class LayoutSpec:
    """All that decides a layout."""

    blank: Sheet
    counts: Counter[Kind]
    #: An icon of each kind, about (0, 0).
    models: Mapping[Kind, Icon]
    gap: float
    preset: Preset
    quests: tuple[Quest, ...]
    seed: int

    def supply(self, side: Side) -> Counter[Kind]:
        return Counter({kind: count for kind, count in self.counts.items() if kind.side == side})

    @cached_property
    def paper(self) -> shapely.Polygon:
        """On a sheet as large as a printer's paper, only what keeps the icons within the printer's reach."""
        shape, inset = self.blank.paper.shape, printer.MARGIN - margin(self.gap)
        if inset > 0 and self.blank.outline == rectangle(*self.blank.size) and printer.paper_named(self.blank.size):
            return cast("shapely.Polygon", shape.buffer(-inset, join_style="mitre"))
        return shape

    @cached_property
    def fill(self) -> float:
        """The share of the fuller face that its icons and their gaps would cover."""
        return max(self.fill_of(side) for side in SIDES)

    @cached_property
    def supplied_quests(self) -> list[Quest]:
        supply = self.supply("front")
        return [quest for quest in self.quests if not quest.fit(supply).missing]

    @cached_property
    def empty_spots(self) -> dict[Quest, int]:
        """What the quests for large and long pieces would like to have left empty."""
        return empty_spots(self.supplied_quests, self.supply("front"), self.paper.area)

    def fill_of(self, side: Side) -> float:
        return fill(self.paper, self.supply(side), self.models, self.gap)


def model_of(kind: Kind, size: float) -> Icon:
    return Icon("", kind, (0, 0), size)


def fill(paper: shapely.Polygon, counts: Mapping[Kind, float], models: Mapping[Kind, Icon], gap: float) -> float:
    """The share of the paper that these icons and their gaps would cover. Infinite if one is too large for it."""
    if not counts:
        return 0
    reach = np.array([reach_of(models[kind].silhouette) for kind in counts])
    needed = float((footprint(reach, gap) * list(counts.values())).sum())
    widths = half_width(reach)
    available = room(paper, float(widths.min()), gap) if room(paper, float(widths.max()), gap) else 0
    return needed / available if available else np.inf


def lay_out(spec: LayoutSpec) -> Sheet | None:
    """The sheet, or None if its icons don't fit. It leaves room for large pieces and a title where it can."""
    if spec.fill > _HOPELESS_FILL:
        return None
    vertices = sum(
        n * int(shapely.get_num_coordinates(spec.models[kind].silhouette)) for kind, n in spec.counts.items()
    )
    within_limit(vertices, VERTICES["all icons"], "vertices of all icons; ask for lower counts or simpler art")
    random = Random(np.random.PCG64(spec.seed))
    attempts = min(_MOST_ATTEMPTS, max(1, _ICONS_TRIED // spec.counts.total()))
    fronts, titled = [spec.paper] * attempts, _without_title(spec.paper)
    if titled and fill(titled, spec.supply("front"), spec.models, spec.gap) <= 1.05 * EASY_FILL:
        fronts[:0] = [titled] * min(attempts, 3)
    plans = [(front, spec.empty_spots) for front in fronts[: attempts + 1] if spec.empty_spots]
    plans += [(front, {}) for front in fronts]
    return next(filter(None, (_attempt(spec, front, empty, random) for front, empty in plans)), None)


def _without_title(paper: shapely.Polygon) -> shapely.Polygon | None:
    """The paper less the room for a title at the top, if its top edge is straight there."""
    left, top, right, bottom = paper.bounds
    half, depth = _TITLE_WIDTH * (right - left) / 2, _TITLE_DEPTH * min(right - left, bottom - top)
    title = shapely.box((left + right) / 2 - half, top, (left + right) / 2 + half, top + depth)
    rest = paper - title
    return rest if paper.covers(title) and isinstance(rest, shapely.Polygon) else None


def _attempt(
    spec: LayoutSpec, front_paper: shapely.Polygon, empty: Mapping[Quest, int], random: Random
) -> Sheet | None:
    blank, paper, supply = spec.blank, spec.paper, spec.supply("front")
    quests = spec.supplied_quests
    slimmest = min(float(half_width(reach_of(spec.models[kind].silhouette))) for kind in supply)
    spots = scatter(front_paper, supply.total() + sum(empty.values()), slimmest + margin(spec.gap), random)
    if spots is None:
        return None
    at_spot, clusters = assign_kinds(spots, supply, quests, empty, blank, spec.preset.grouping, random)
    used = sorted(at_spot)
    kinds = [at_spot[n] for n in used]
    clusters = [replace(cluster, members=tuple(map(used.index, cluster.members))) for cluster in clusters]
    front, reach = _tilted(kinds, spec.models, random)
    # An empty spot is spread like an icon of the usual size, and then dropped.
    reaches = np.tile(reach.mean(axis=0).round(4), (len(spots), 1))
    reaches[used] = reach
    spaced = spread(Hulls(spots, reaches), front_paper, spec.gap)
    if spaced is None:
        return None
    hulls = spaced[used]
    sheet = replace(blank, front=_placed(front, hulls.at))
    if not (hidden := list(spec.supply("back").elements())):
        return sheet
    back, reach = _tilted(hidden, spec.models, random)
    reach = mirrored(reach)
    laid = Front(paper, hulls, kinds, clusters)
    places = place_back(laid, hidden, reach, quests, spec.gap, spec.preset.traps, random)
    behind = separate(Hulls(places, reach), paper, spec.gap)
    if behind is None:
        return None
    return replace(sheet, back=_placed(back, blank.mirror_points(behind.at).round(2)))


def _tilted(kinds: Sequence[Kind], models: Mapping[Kind, Icon], random: Random) -> tuple[list[Icon], Points]:
    """Icons at (0, 0), mostly near upright, and their reaches. One that is a polygon stays as it was drawn."""
    leans = random.triangular(-1, 0, 1, len(kinds)).tolist()
    icons = [
        replace(models[kind], rotate=round(lean * TILTS[kind.category])) if models[kind].at else models[kind]
        for kind, lean in zip(kinds, leans, strict=True)
    ]
    return icons, np.array([reach_of(icon.silhouette) for icon in icons])


def _placed(icons: Sequence[Icon], places: Points) -> tuple[Icon, ...]:
    """In reading order, so that `sword-1` is the top one."""
    moved = [icon.moved(x, y) for icon, (x, y) in zip(icons, places.tolist(), strict=True)]
    return numbered(tuple(moved[n] for n in np.lexsort(places.T)))
