"""The groups of icons that could complete each quest, with a guess at their tearing and their treasure.

No tear is routed. Each icon is its convex hull, held as its reach in fixed directions and in front coordinates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tearsim.design.generate.spacing import DIRECTIONS, reach_of
from tearsim.paper.units import Indices, Points
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Icon
from tearsim.quest.sheet import Sheet
from tearsim.solver.geometry import Flags, Numbers
from tearsim.solver.recipes import Recipe

#: A back icon this close to a front icon, in millimetres, is on the same piece: a tear can't pass between them.
_TIED = 1.8
#: This many groups are kept for each icon on the front, up to a limit.
_GROUPS_AN_ICON, _MOST_GROUPS = 0.7, 150
#: What a point is roughly worth in tearing, as a number of icons' widths.
_WIDTHS_A_POINT = 1.4

# The rest were fitted to the bots' games.
#: Tearing for each millimetre of: a typical icon's width, the hull's perimeter, the icons' widths and their gaps.
_ANY_PIECE, _PERIMETER, _WIDTHS, _GAPS = 2.3, 0.6, 0.15, 2.8
#: The same for icons' widths along an edge, the distance to the nearest edge, and a width in a corner.
_ALONG_EDGE, _TO_EDGE, _IN_CORNER = -2.0, 0.8, -0.9
#: The same for a width beside each point of a curse.
_ROUND_CURSE = 2.2
#: The same for a detour to treasure.
_DETOUR = 0.3
#: Ignoring the back: the detour, in widths, past which no treasure is taken; and the chance of a curse that is grazed.
_CHANCE_DETOUR, _CHANCE_CURSE = 1.65, 0.3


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

    def __init__(self, front: FaceIcons, back: FaceIcons, gaps: Numbers | None = None) -> None:
        self.front, self.back = front, back
        #: By front and back icon.
        self.gaps = gaps_between(front.reach, back.reach) if gaps is None else gaps

    def with_hull(self, number: int, hull: Hull) -> "SheetIcons":
        """With one icon replaced. Only its own gaps are measured again."""
        gaps, on_front = self.gaps.copy(), hull.icon.side == "front"
        hulls = (self.front if on_front else self.back).hulls
        face = FaceIcons([*hulls[:number], hull, *hulls[number + 1 :]])
        if on_front:
            gaps[number] = gaps_between(hull.reach[None], self.back.reach)[0]
            return SheetIcons(face, self.back, gaps)
        gaps[:, number] = gaps_between(self.front.reach, hull.reach[None])[:, 0]
        return SheetIcons(self.front, face, gaps)

    @cached_property
    def tied(self) -> Flags:
        return self.gaps < _TIED

    @cached_property
    def hosts(self) -> Numbers:
        """1 for the front icons that a piece needs to hold a back icon: those that it is tied to, or the nearest."""
        return np.asarray(self.tied | (self.gaps == self.gaps.min(axis=0)), dtype=np.float64)

    @cached_property
    def treasure(self) -> Flags:
        return np.array([kind.category == "treasure" for kind in self.back.kinds], dtype=bool)

    @property
    def has_trap(self) -> bool:
        """Whether a curse lies right behind a front icon."""
        return bool((self.gaps[:, ~self.treasure] < -_TIED).any())

    @cached_property
    def values(self) -> Numbers:
        return np.array([kind.value for kind in self.back.kinds], dtype=np.float64)

    @cached_property
    def detours(self) -> Numbers:
        """The tearing that a piece adds to hold each back icon, from how far that reaches beyond its hosts."""
        back, front = np.nonzero(self.hosts.T)
        covered = np.maximum.reduceat(self.front.reach[front], np.searchsorted(back, np.arange(len(self.back))))
        return np.asarray(2 * np.pi * np.maximum(self.back.reach - covered, 0).mean(axis=1))

    @cached_property
    def near(self) -> Numbers:
        """By front and back icon: 1 where a tear between them must graze both, falling to 0 with more room."""
        return np.asarray(np.clip(1.4 - self.gaps / 8, 0, 1) * ~self.tied)


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups for all quests. Each array has a row for each."""

    quests: Indices
    #: By front icon, 1 if it is in the group.
    members: Numbers
    #: The tearing that it takes wherever the edges are, and whether an edge can save some.
    inner_length: Numbers
    uses_edge: Flags
    #: The points that the back adds for a player who looks at it, and on average for one who doesn't.
    extra: Numbers
    chance_extra: Numbers
    #: By back icon, the treasure that the first player takes.
    holds: Flags
    #: Of each front icon, and of a typical one.
    widths: Numbers
    width: float

    def lengths(self, to_edge: Numbers) -> Numbers:
        """The tearing for each group, from the distance of each front icon to an edge. Earlier axes are kept."""
        near = np.exp(-np.minimum(to_edge / self.width, 8)).astype(np.float32)
        along = (near * self.widths.astype(np.float32)) @ (self.members.T * self.uses_edge)
        nearest = np.log(near**4 @ self.members.T) * (-self.width / 4)  # a smooth minimum
        lengths = self.inner_length.astype(np.float32) + _ALONG_EDGE * along + _TO_EDGE * nearest
        return np.asarray(np.maximum(lengths, self.width))


class GroupFinder:
    """Finds groups on layouts of one sheet's paper and kinds."""

    def __init__(self, sheet: Sheet, quests: Sequence[Quest]) -> None:
        self._sheet, self._quests = sheet, quests
        self._rim, self._corners = sheet.paper.shape.exterior, np.reshape(sheet.corners, (-1, 2))
        self._sites = np.array([_centre(reach_of(icon.silhouette)) for icon in sheet.front])
        #: The width of a typical icon. Every rule of thumb scales with it.
        self.width = float(np.median([2 * self.hull(icon).radius for icon in sheet.front]))
        self.kinds = list(sheet.supply)
        self._numbers = {kind.name: n for n, kind in enumerate(self.kinds)}
        self._recipes = [Recipe(quest, self.kinds) for quest in quests]
        hints = [(q.hints.treasure_gain, q.hints.curse_cost, q.hints.clear_back, q.hints.inland) for q in quests]
        self._hints = np.array(hints, dtype=float)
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

    def kind_numbers(self, front: FaceIcons) -> Indices:
        return np.array([self._numbers[kind.name] for kind in front.kinds])

    def groups(self, layout: SheetIcons) -> Groups:
        front, kinds = layout.front, self.kind_numbers(layout.front)
        found = [self._on_front(n, front, kinds) for n in range(len(self._quests))]
        lengths = np.concatenate([length for _, length in found])
        quests = np.repeat(np.arange(len(found)), [len(length) for _, length in found])
        members = np.zeros((len(quests), len(front)), dtype=np.float32)
        for n, (icons, _) in enumerate(found):
            members[np.flatnonzero(quests == n)[:, None], icons] = 1

        gain, cost, clear, inland = self._hints[quests].T[..., None]
        gains, costs = gain * (layout.values * layout.treasure), cost * (layout.values * ~layout.treasure)
        touched, within = members @ layout.tied > 0, members @ layout.hosts == layout.hosts.sum(axis=0)
        holds = within & (gains * _WIDTHS_A_POINT * self.width > layout.detours)
        carried, possible = holds.copy(), ~(touched * clear).any(axis=1)
        for n, quest in enumerate(self._quests):
            if quest.hints.behind:
                rows = quests == n
                needed = _needed(quest, layout, within[rows])
                carried[rows] |= needed
                possible[rows] &= needed.any(axis=1)
        grazed = np.maximum(members @ layout.near - 0.5, 0) * ~touched
        lengths += (
            _ROUND_CURSE * self.width * (grazed * (costs + clear)).sum(axis=1) + _DETOUR * carried @ layout.detours
        )
        extra = (holds * gains - (touched | carried) * costs).sum(axis=1)
        lucky = within * np.maximum(1 - layout.detours / (_CHANCE_DETOUR * self.width), 0)
        unlucky = np.minimum(touched + _CHANCE_CURSE * members @ layout.near**2, 1)
        chance_extra = (lucky * gains - unlucky * costs).sum(axis=1)
        columns = quests, members, lengths, inland[:, 0] == 0, extra, chance_extra, holds
        kept: list[Any] = [column[possible] for column in columns]
        return Groups(*kept, widths=2 * front.radii, width=self.width)  # type: ignore[misc]

    def _on_front(self, quest: int, front: FaceIcons, kinds: Indices) -> tuple[Indices, Numbers]:
        """Groups and their tearing. They are kept, since most changes to a layout leave most quests' icons alone."""
        recipe = self._recipes[quest]
        icons = np.flatnonzero(np.array(recipe.after(0))[kinds] >= 0)
        key = quest, *(front.hulls[n] for n in icons.tolist())
        if (known := self._known.pop(key, None)) is None:
            most = min(int(_GROUPS_AN_ICON * len(self._sites)) + 8, _MOST_GROUPS)
            members, links = recipe.groups(front.apart[np.ix_(icons, icons)], kinds[icons], most)
            lengths = self._inner_lengths(front, icons[members], links, self._quests[quest])
            known = members[lengths < np.inf], lengths[lengths < np.inf]
        self._known[key] = known
        if len(self._known) > 8 * len(self._quests):
            del self._known[next(iter(self._known))]
        return icons[known[0]], known[1]

    def _inner_lengths(self, front: FaceIcons, members: Indices, links: Numbers, quest: Quest) -> Numbers:
        """Infinite for a group that is too large for its quest, or that needs a corner where there is none."""
        width, hints, radii = self.width, quest.hints, front.radii[members]
        reach, to_corner = front.reach[members].max(axis=1), front.to_corner[members].min(axis=1)
        perimeter = 2 * np.pi * reach.mean(axis=1)
        lengths = _ANY_PIECE * width + _PERIMETER * perimeter + _WIDTHS * 2 * radii.sum(axis=1) + _GAPS * links
        if hints.corners:
            lengths += _GAPS * to_corner
        if not hints.inland:
            lengths += _IN_CORNER * width * np.exp(-to_corner / width)
        span = (reach + np.roll(reach, len(DIRECTIONS) // 2, axis=1)).max(axis=1) + width / 2
        lengths += 2 * np.maximum(hints.least_span - span, 0) + np.maximum(4 * hints.least_area**0.5 - perimeter, 0)
        least_area = np.pi * ((radii + 1) ** 2).sum(axis=1) + 4 * links
        return np.where(least_area < hints.area, lengths, np.inf)


def _needed(quest: Quest, layout: SheetIcons, within: Flags) -> Flags:
    """The back icons that each group takes to meet the quest's conditions: none, if it can't meet them."""
    needed = np.zeros_like(within)
    wanted = within & np.array([quest.hints.wants(kind) for kind in layout.back.kinds], dtype=bool)
    for row in np.flatnonzero(wanted.any(axis=1)):
        options = sorted(np.flatnonzero(wanted[row]), key=layout.detours.__getitem__)
        picked = quest.hints.pick([layout.back.kinds[n] for n in options])
        needed[row, [options[n] for n in picked or ()]] = True
    return needed


def _centre(reach: Numbers) -> Points:
    """The Steiner point, which lies inside a convex shape."""
    return np.asarray(2 * (reach[:, None] * DIRECTIONS).mean(axis=0))
