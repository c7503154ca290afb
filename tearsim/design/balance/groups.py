"""The groups of icons that could complete each quest, with a guess at their tearing and their treasure.

No tear is routed. Each icon is its convex hull, held as its reach in fixed directions and in front coordinates.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tearsim.design.generate.spacing import DIRECTIONS, reach_of
from tearsim.paper.units import Indices, Points
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.sheet import Sheet

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

#: Millimetres of tearing for each unit of the measures in `_measures`, fitted to the solver's plans.
LENGTH_WEIGHTS = np.array([0.6, 0.15, 2.3, -2.65, 0.75, 0.7, -0.9, 1.9, 0.3])
#: A back icon this close to a front icon, in millimetres, is on the same piece: a tear can't pass between them.
TIED = 1.8
#: Each group grows by this many of its nearest icons, and this many groups are kept for each icon on the front.
_BRANCHES, _GROUPS_AN_ICON, _MOST_GROUPS = 3, 0.9, 150
#: What a point is roughly worth in tearing, as a number of icons' widths.
_WIDTHS_A_POINT = 1.4
#: The share of a back icon's value that a misprint costs, where the icon is exposed to a tear.
_TREASURE_AT_RISK, _CURSE_AT_RISK = 0.55, 0.3


@dataclass(frozen=True, eq=False)
class Hull:
    icon: Icon
    reach: Numbers
    centre: Points
    radius: float
    #: The gaps to the paper's rim and to its nearest corner.
    to_rim: float
    to_corner: float
    #: The nearest front icon of the sheet that the work began with. It names a place while icons come and go.
    site: int


def gaps_between(ours: Numbers, theirs: Numbers) -> Numbers:
    """By one of ours and one of theirs, the gap between two hulls with these reaches. Below 0 is an overlap."""
    return np.asarray(-(ours[:, None] + np.roll(theirs, len(DIRECTIONS) // 2, axis=1)).min(axis=2))


class FaceIcons:
    """The icons of one face, as arrays."""

    def __init__(self, hulls: Sequence[Hull]) -> None:
        self.hulls = tuple(hulls)
        self.kinds = [hull.icon.kind for hull in hulls]
        self.reach = np.array([hull.reach for hull in hulls]).reshape(-1, len(DIRECTIONS))
        self.centres = np.array([hull.centre for hull in hulls]).reshape(-1, 2)
        figures = np.array([(hull.radius, hull.to_rim, hull.to_corner) for hull in hulls]).reshape(-1, 3)
        self.radii, self.to_rim, self.to_corner = figures.T
        self.sites = np.array([hull.site for hull in hulls], dtype=np.intp)

    def __len__(self) -> int:
        return len(self.hulls)

    @cached_property
    def apart(self) -> Numbers:
        """The gap between each two icons, taken as discs."""
        spots = self.centres @ [1, 1j]
        gaps = np.maximum(np.abs(spots[:, None] - spots) - self.radii[:, None] - self.radii, 0)
        np.fill_diagonal(gaps, np.inf)
        return np.asarray(gaps)


class SheetIcons:
    """Both faces, and what lies behind what."""

    def __init__(self, front: FaceIcons, back: FaceIcons) -> None:
        self.front, self.back = front, back

    @cached_property
    def gaps(self) -> Numbers:
        """By front and back icon."""
        return gaps_between(self.front.reach, self.back.reach)

    @cached_property
    def tied(self) -> Flags:
        return self.gaps < TIED

    @cached_property
    def hosts(self) -> Numbers:
        """1 for the front icons that a piece needs to hold a back icon: those that it is tied to, or the nearest."""
        return np.asarray(self.tied | (self.gaps == self.gaps.min(axis=0)), dtype=np.float64)

    @cached_property
    def treasure(self) -> Flags:
        return np.array([kind.category == "treasure" for kind in self.back.kinds], dtype=bool)

    @cached_property
    def values(self) -> Numbers:
        return np.array([kind.value for kind in self.back.kinds], dtype=np.float64)

    @cached_property
    def overhang(self) -> Numbers:
        """By back icon and direction, how far it reaches beyond its hosts."""
        back, front = np.nonzero(self.hosts.T)
        covered = np.maximum.reduceat(self.front.reach[front], np.searchsorted(back, np.arange(len(self.back))))
        return np.asarray(self.back.reach - covered)

    @cached_property
    def detours(self) -> Numbers:
        """The tearing that a piece adds to hold each back icon."""
        return np.asarray(2 * np.pi * np.maximum(self.overhang, 0).mean(axis=1))

    @cached_property
    def exposed(self) -> Numbers:
        """For each back icon, the share of directions in which a misprint takes it over a tear round its hosts."""
        return np.asarray(np.clip(self.overhang / 2 + 1, 0, 1).mean(axis=1))

    @cached_property
    def near(self) -> Numbers:
        """By front and back icon: 1 where a tear between them must graze both, falling to 0 with more room."""
        return np.asarray(np.clip(1.4 - self.gaps / 8, 0, 1) * ~self.tied)


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups for one quest. Each array has a row for each."""

    #: Numbers of front icons.
    members: Indices
    #: What the guess at the tearing is made from.
    measures: Numbers
    #: The points that the back adds, those that a misprint would cost, and by back icon the treasure that counts.
    extra: Numbers
    at_risk: Numbers
    holds: Flags


class GroupFinder:
    """Finds groups on layouts of one sheet's paper and kinds."""

    def __init__(self, sheet: Sheet, quests: Sequence[Quest]) -> None:
        self._sheet, self._quests = sheet, quests
        self._rim, self._corners = sheet.paper.shape.exterior, np.reshape(sheet.corners, (-1, 2))
        self._sites = np.array([_centre(reach_of(icon.silhouette)) for icon in sheet.front])
        #: The width of a typical icon. Every rule of thumb scales with it.
        self.width = float(np.median([2 * self.hull(icon).radius for icon in sheet.front]))
        self._kinds = {kind.name: n for n, kind in enumerate(sheet.supply)}
        self._steps = [_recipe_steps(quest, list(sheet.supply)) for quest in quests]
        self._known: dict[object, tuple[Indices, Numbers]] = {}

    def hull(self, icon: Icon) -> Hull:
        shape = icon.silhouette.convex_hull
        shape = shape if icon.side == "front" else self._sheet.mirror(shape)
        reach = reach_of(shape)
        centre = _centre(reach)
        radius = float(reach.mean())
        to_corner = float(np.hypot(*(self._corners - centre).T).min(initial=np.inf)) - radius
        site = int(np.hypot(*(self._sites - centre).T).argmin())
        return Hull(icon, reach, centre, radius, float(shape.distance(self._rim)), to_corner, site)

    def layout(self, sheet: Sheet) -> SheetIcons:
        return SheetIcons(FaceIcons([*map(self.hull, sheet.front)]), FaceIcons([*map(self.hull, sheet.back)]))

    def groups(self, layout: SheetIcons) -> list[Groups]:
        """For each quest."""
        kinds = np.array([self._kinds.get(kind.name, -1) for kind in layout.front.kinds])
        return [
            self._with_back(quest, layout, *self._on_front(n, layout.front, kinds))
            for n, quest in enumerate(self._quests)
        ]

    def _on_front(self, quest: int, front: FaceIcons, kinds: Indices) -> tuple[Indices, Numbers]:
        """The result is kept, since most changes to a layout leave most quests' icons alone."""
        steps = self._steps[quest]
        icons = np.flatnonzero(steps[0, kinds] >= 0)
        key = quest, *(front.hulls[n] for n in icons.tolist())
        if (known := self._known.pop(key, None)) is None:
            most = min(int(_GROUPS_AN_ICON * len(self._sites)) + 8, _MOST_GROUPS)
            size = self._quests[quest].size
            members, links = _grow(front.apart[np.ix_(icons, icons)], kinds[icons], steps, size, most)
            known = members, self._measures(front, icons[members], links, self._quests[quest])
        self._known[key] = known
        if len(self._known) > 8 * len(self._quests):
            del self._known[next(iter(self._known))]
        return icons[known[0]], known[1]

    def _measures(self, front: FaceIcons, members: Indices, links: Numbers, quest: Quest) -> Numbers:
        """Lengths in millimetres that make a piece dearer or cheaper to tear. The last two are for the back."""
        width, to_rim, to_corner = self.width, front.to_rim[members], front.to_corner[members].min(axis=1)
        beside_rim = np.exp(-to_rim / width) * 2 * front.radii[members]
        measures = np.zeros((len(members), len(LENGTH_WEIGHTS)))
        measures[:, 0] = 2 * np.pi * front.reach[members].max(axis=1).mean(axis=1)  # the hull's perimeter
        measures[:, 1] = 2 * front.radii[members].sum(axis=1)
        measures[:, 2] = links
        measures[:, 3], measures[:, 4] = beside_rim.sum(axis=1), beside_rim.max(axis=1)
        measures[:, 5] = to_rim.min(axis=1)
        measures[:, 6] = width * np.exp(-to_corner / width)
        if quest.hints.corners:
            measures[:, 2] += np.minimum(to_corner, 100 * width)
        return measures

    def _with_back(self, quest: Quest, layout: SheetIcons, members: Indices, measures: Numbers) -> Groups:
        hints, treasure = quest.hints, layout.treasure
        worth = layout.values * np.where(treasure, hints.treasure_gain, -hints.curse_cost)
        touched = np.asarray(layout.tied[members].any(axis=1))
        within = layout.hosts[members].sum(axis=1) == layout.hosts.sum(axis=0)
        holds = within & (worth * _WIDTHS_A_POINT * self.width > layout.detours)
        carried, possible = holds, np.ones(len(members), dtype=bool)
        if hints.clear_back:
            possible &= ~touched.any(axis=1)
        if hints.behind:
            carried = holds | _needed(quest, layout, within, possible)
        if hints.area < np.inf:
            padded = np.pi * (layout.front.radii[members] + 1) ** 2
            possible &= padded.sum(axis=1) + 4 * measures[:, 2] < hints.area
        costs = np.maximum(-worth, 0)
        grazed = layout.near[members] * ~touched[:, None]
        measures = measures.copy()
        measures[:, -2] = self.width * np.maximum(grazed.sum(axis=1) - 0.5, 0) @ (costs + hints.clear_back)
        measures[:, -1] = carried @ layout.detours
        extra = holds @ worth - (touched | carried) @ costs
        at_risk = (
            holds @ (_TREASURE_AT_RISK * layout.exposed * worth) + _CURSE_AT_RISK * grazed.max(axis=1) ** 2 @ costs
        )
        return Groups(members[possible], measures[possible], extra[possible], at_risk[possible], holds[possible])


def _needed(quest: Quest, layout: SheetIcons, within: Flags, possible: Flags) -> Flags:
    """The back icons that each group takes to meet the quest's conditions. Groups that can't are no longer possible."""
    needed = np.zeros_like(within)
    wanted = within & np.array([quest.hints.wants(kind) for kind in layout.back.kinds], dtype=bool)
    possible &= wanted.any(axis=1)
    for row in np.flatnonzero(possible):
        options = sorted(np.flatnonzero(wanted[row]), key=layout.detours.__getitem__)
        picked = quest.hints.pick([layout.back.kinds[n] for n in options])
        possible[row] = picked is not None
        needed[row, [options[n] for n in picked or ()]] = True
    return needed


def _centre(reach: Numbers) -> Points:
    """The Steiner point, which lies inside a convex shape."""
    return np.asarray(2 * (reach[:, None] * DIRECTIONS).mean(axis=0))


_MOST_STATES = 400


def _recipe_steps(quest: Quest, kinds: Sequence[Kind]) -> Indices:
    """A table from a part of the recipe, and one more kind, to the larger part or -1. Row 0 is no icons at all.

    The last column is for kinds that are not listed.
    """
    rows: dict[Any, int] = {}
    parts: list[Counter[Kind]] = [Counter()]
    table = []
    for part in parts:
        row = [-1] * (len(kinds) + 1)
        for n, kind in enumerate(kinds if part.total() < quest.size else ()):
            if quest.takes(larger := part + Counter([kind])):
                # Parts that lack the same icons are one, unless the kinds of their wilds limit what may follow.
                named = larger if quest.same or quest.different else quest.fit(larger).missing
                if (key := frozenset(named.items()) if larger.total() < quest.size else None) not in rows:
                    if len(parts) >= _MOST_STATES and key is not None:
                        continue
                    rows[key] = len(parts)
                    parts.append(larger)
                row[n] = rows[key]
        table.append(row)
    return np.array(table, dtype=np.intp)


def _grow(apart: Numbers, kinds: Indices, steps: Indices, size: int, most: int) -> tuple[Indices, Numbers]:
    """Compact groups that fill a recipe, each with the sum of the gaps that join its icons."""
    tags = np.random.default_rng(0).integers(1 << 56, size=len(kinds))
    members, links, state = np.arange(len(kinds))[:, None], np.zeros(len(kinds)), steps[0, kinds]
    for _ in range(1, size):
        following = steps[state][:, kinds]
        gaps = np.where(following >= 0, apart[members].min(axis=1, initial=np.inf), np.inf)
        np.put_along_axis(gaps, members, np.inf, axis=1)
        added = np.argsort(gaps, axis=1, kind="stable")[:, :_BRANCHES]
        row, added = np.repeat(np.arange(len(members)), added.shape[1]), added.ravel()
        longer = links[row] + gaps[row, added]
        order = np.argsort(longer, kind="stable")[: np.isfinite(longer).sum()]
        first = np.unique((tags[members].sum(axis=1)[row] + tags[added])[order], return_index=True)[1]
        kept = order[np.sort(first)[:most]]
        row, added = row[kept], added[kept]
        members, links, state = np.column_stack([members[row], added]), longer[kept], following[row, added]
    return members, links
