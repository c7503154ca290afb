"""The paper, icons and quests of one round, prepared for the search."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.paper import Paper
from tearsim.paper.units import Geometries
from tearsim.quest.cards import Card, Quest
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import CORNER_REACH, Sheet
from tearsim.solver.geometry import ComplexPoints, Flags, Rings, coords_of, grown
from tearsim.solver.limits import SLACK, Task


def quests_for(sheet: Sheet, cards: Iterable[Card]) -> tuple[Quest, ...]:
    """Each quest that the sheet's front can supply, once."""
    quests = (quest for card in cards for quest in card.quests)
    return tuple(dict.fromkeys(quest for quest in quests if quest.size and quest.suits(sheet)))


class Recipe:
    """A quest's recipe over kinds that go by number."""

    def __init__(self, quest: Quest, kinds: Sequence[Kind]) -> None:
        self._quest, self._kinds = quest, kinds
        self._next: dict[tuple[int, ...], list[bool]] = {}

    def next_kinds(self, held: tuple[int, ...]) -> list[bool]:
        """For each kind, whether one more of it may join these, which are sorted."""
        if held not in self._next:
            kinds = [self._kinds[n] for n in held]
            self._next[held] = [self._quest.takes(Counter([*kinds, kind])) for kind in self._kinds]
        return self._next[held]


def numbered_kinds(sheet: Sheet) -> tuple[list[Kind], list[int]]:
    """The front's kinds, and the number of each front icon's kind."""
    number = {kind: n for n, kind in enumerate(sheet.supply)}
    return list(number), [number[icon.kind] for icon in sheet.front]


def shares(sheet: Sheet, quests: Sequence[Quest]) -> dict[Kind, float]:
    """For each kind on the front, the most that one icon's equal share of a quest can be."""
    return {
        kind: max((max(quest.points, 0) / quest.size for quest in quests if quest.takes({kind: 1})), default=0)
        for kind in sheet.supply
    }


# The paper, icons and quests of one round, prepared for the search.
#
# A *pad* is an icon grown by the clearance. A piece holds the pads of its own icons and keeps off all other front pads.
# A *target* is anything that a piece may go out of its way for: the icons in `Sheet.icons`, and then the corners.


#: Half the width that a slit is given, so that the paper is one plain polygon.
SLIT = 0.002
_THINNEST_STRIP = 0.4
#: How far the pad of a finely drawn icon may stray, as a share of its size.
_ROUGHNESS = 0.006


class Board:
    def __init__(self, task: Task) -> None:
        sheet, paper, limits = task.sheet, task.paper or task.sheet.paper, task.limits
        self.sheet, self.limits = sheet, limits
        self.quests = quests_for(sheet, task.cards)
        self.shape = opened(paper)
        self.edge = self.shape.boundary
        self.fronts, self.icons = len(sheet.front), len(sheet.icons)
        #: Half the width of a strip that joins icons, with a little over for the chords of its bends.
        self.half = 1.008 * max(limits.neck, _THINNEST_STRIP) / 2
        self._spans = np.ptp(shapely.bounds(sheet.silhouettes).reshape(-1, 2, 2), axis=1).max(axis=1)
        spacing = (sheet.paper.shape.area / self.fronts) ** 0.5
        #: The size of a typical icon with its pad, or more on a sparse sheet. The rules of thumb all scale with it.
        self.unit = max(float(np.median(self._spans[: self.fronts])) + 2 * limits.clearance, spacing / 3)
        self.step = self.unit / 4
        self.corners = np.flatnonzero(shapely.contains(paper.shape, sheet.corner_patches))
        self.pads = self._pads()
        self.pad_tree = shapely.STRtree(self.pads[: self.icons])
        self.pad_rings = Rings.of(shapely.segmentize(self.pads[: self.icons], self.step))
        self.rim = Rings.of([self.shape.segmentize(max(self.step, self.edge.length / 20_000))])
        self.values = np.array([icon.kind.value for icon in sheet.icons] + [0] * len(self.corners))
        self.categories = np.array([icon.kind.category for icon in sheet.icons] + ["corner"] * len(self.corners))
        #: What each target is worth if it is saved for a later round.
        self.worth = np.zeros(len(self.pads))
        self.worth[: self.icons] = task.worth or 0
        self._avoided: dict[Quest, Flags] = {}
        shapely.prepare([self.shape, self.edge])

    def _pads(self) -> Geometries:
        icons = self.sheet.silhouettes
        plain = shapely.get_num_coordinates(icons) <= 40
        roughness = np.where(plain, 0, _ROUGHNESS * self._spans)
        pads = grown(shapely.simplify(icons, roughness), max(self.limits.clearance, 4 * SLACK) + roughness)
        tips = shapely.points(np.reshape(self.sheet.corners, (-1, 2))[self.corners])
        pads = np.concatenate(
            [pads, shapely.buffer(tips, CORNER_REACH + max(self.limits.clearance, 2 * self.half), quad_segs=3)]
        )
        # A hair inside the rim, a pad's last vertices target a tear's end from sliding into it.
        inner = self.shape.buffer(-SLIT, join_style="mitre")
        shapely.prepare(inner)
        over = ~shapely.contains(inner, pads)
        pads[over] = shapely.intersection(pads[over], inner)
        return pads

    @cached_property
    def room(self) -> BaseGeometry:
        """Where the middle of a strip may run."""
        return self.shape.buffer(-self.half - SLACK, join_style="mitre", mitre_limit=1.08)

    @cached_property
    def anchors(self) -> ComplexPoints:
        """For each usable target, the point that strips run to."""
        anchors = np.zeros(len(self.pads), dtype=np.complex128)
        icons = np.flatnonzero(self.usable[: self.icons])
        radii = shapely.maximum_inscribed_circle(self.sheet.silhouettes[icons], self._spans[icons] / 30)
        anchors[icons] = coords_of(radii)[::2]
        if not self.room.is_empty:
            tips = shapely.points(np.reshape(self.sheet.corners, (-1, 2))[self.corners])
            anchors[self.icons :] = coords_of(shapely.shortest_line(self.room, tips))[::2]
        return anchors

    @cached_property
    def middles(self) -> ComplexPoints:
        """The middle of each target's box; NaN if it is off the paper."""
        left, top, right, bottom = shapely.bounds(self.pads).T
        return np.asarray((left + right) / 2 + 1j * (top + bottom) / 2)

    @cached_property
    def ties(self) -> dict[int, frozenset[int]]:
        """For each target, the front icons too close to part from it."""
        target, icon = self.pad_tree.query(self.pads, predicate="intersects")
        ties = defaultdict(set)
        for a, b in zip(target.tolist(), icon.tolist(), strict=True):
            if a != b and b < self.fronts:
                ties[a].add(b)
        return {n: frozenset(ties[n]) for n in range(len(self.pads))}

    @cached_property
    def behind(self) -> dict[int, list[int]]:
        """For each front icon, the back icons too close to part from it."""
        behind = defaultdict(list)
        for back in range(self.fronts, self.icons):
            for icon in self.ties[back]:
                behind[icon].append(back)
        return behind

    @cached_property
    def usable(self) -> Flags:
        """The targets that some quest wants and that a piece could hold safely."""
        wanted = {kind for kind in self.sheet.supply if any(quest.takes({kind: 1}) for quest in self.quests)}
        usable = np.array([icon.kind in wanted for icon in self.sheet.front] + [False] * (len(self.pads) - self.fronts))
        usable |= self.categories == "treasure"
        usable |= (self.categories == "curse") & any(quest.whole_curses for quest in self.quests)
        usable |= (self.categories == "corner") & any(quest.corner for quest in self.quests)
        icons = self.sheet.silhouettes
        usable[: self.icons] &= shapely.contains(self.shape, icons)
        usable[: self.icons] &= ~shapely.dwithin(self.edge, icons, self.limits.margin)
        usable &= ~shapely.is_empty(self.pads)
        return np.array([usable[n] and all(usable[tie] for tie in ties) for n, ties in self.ties.items()], dtype=bool)

    def avoided(self, quest: Quest) -> Flags:
        """The back icons that a piece for this quest would rather not touch."""
        if quest not in self._avoided:
            curses, treasure = self.categories == "curse", self.categories == "treasure"
            self._avoided[quest] = curses | treasure if quest.blank_back else curses & (quest.curse_factor > 0)
        return self._avoided[quest]


def opened(paper: Paper) -> BaseGeometry:
    """The paper with its slits as thin gaps."""
    if not len(paper.slit_lines):
        return shapely.Polygon(paper.shape)
    return paper.shape - shapely.line_merge(paper.slits).buffer(SLIT, cap_style="square", join_style="bevel")
