"""The paper, icons and quests of one round, prepared for the search.

A *pad* is an icon grown by the clearance. A piece holds the pads of its own icons and keeps off all other front pads.
A *target* is anything that a piece may go out of its way for: the icons in `Sheet.icons`, and then the corners.
A *strip* is paper as wide as the neck that joins targets. The *board unit* is about the size of one icon.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.paper import Paper
from tearsim.paper.tearing import CRUMB
from tearsim.paper.units import ComplexPoints, Geometries, Indices
from tearsim.quest.cards import Card, Quest
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import CORNER_REACH, Sheet
from tearsim.solver.geometry import Flags, Rings, coords_of, grown
from tearsim.solver.limits import SLACK, Task
from tearsim.solver.recipes import Recipe
from tearsim.solver.shapes import icon_shapes

#: Half the width that a slit is given, so that the paper is one plain polygon.
SLIT = 0.002
_THINNEST_STRIP = 0.4
#: A strip is this much wider than the neck, to allow for the chords of its bends.
_STRIP_EXCESS = 1.016
#: An inland piece keeps its clearance from the printed edge, and at least this many millimetres.
_LEAST_INSET = 0.1
#: The board unit is at least this share of the mean distance between icons.
_LEAST_UNIT = 1 / 3
#: Pads and rims get this many vertices for each board unit of their length, and a rim at most so many.
_VERTICES_A_UNIT, _RIM_VERTICES = 4, 20_000
#: Paper with this many more vertices than its sheet is ragged, as a finger's strokes leave it.
_RAGGED_VERTICES = 800
#: Ragged paper is shrunk by the first of these, in millimetres, and simplified by the others before and after that.
_INSET, _SMOOTHING_BEFORE, _SMOOTHING_AFTER = 0.35, 0.2, 0.1


def quests_for(sheet: Sheet, cards: Iterable[Card]) -> tuple[Quest, ...]:
    """Each quest that the sheet's front can supply, once."""
    quests = (quest for card in cards for quest in card.quests)
    return tuple(dict.fromkeys(quest for quest in quests if quest.size and quest.suits(sheet)))


def wanted_kinds(sheet: Sheet, quests: Sequence[Quest]) -> set[Kind]:
    """The front's kinds that some quest takes."""
    return {kind for kind in sheet.supply if any(quest.takes({kind: 1}) for quest in quests)}


def numbered_kinds(sheet: Sheet) -> tuple[list[Kind], list[int]]:
    """The front's kinds, and the number of each front icon's kind."""
    number = {kind: n for n, kind in enumerate(sheet.supply)}
    return list(number), [number[icon.kind] for icon in sheet.front]


def shares(sheet: Sheet, quests: Sequence[Quest]) -> dict[Kind, float]:
    """For each kind on the front, the most points that a quest which takes it pays for each icon."""
    return {
        kind: max((max(quest.points, 0) / quest.size for quest in quests if quest.takes({kind: 1})), default=0)
        for kind in sheet.supply
    }


class Board:
    def __init__(self, task: Task) -> None:
        sheet, paper, limits = task.sheet, task.paper or task.sheet.paper, task.limits
        self.sheet, self.limits = sheet, limits
        self.quests = quests_for(sheet, task.cards)
        kinds, self.kinds = numbered_kinds(sheet)
        self.recipes = {quest: Recipe(quest, kinds) for quest in self.quests}
        self.paper = paper
        #: Whether `shape` is a smoother outline a little inside the paper's own, which would be slow to search.
        self.smoothed = paper.vertices > sheet.paper.vertices + _RAGGED_VERTICES
        self.shape = _smoothed(paper) if self.smoothed else opened(paper)
        self.edge = self.shape.boundary
        #: Pads are cut off just inside the rim, where their last vertices keep a tear's end from sliding into them.
        self.inner = self.shape.buffer(-SLIT, join_style="mitre")
        shapely.prepare([self.shape, self.edge, self.inner])
        #: How many of the targets are front icons, and how many are icons.
        self.fronts, self.icons = len(sheet.front), len(sheet.icons)
        #: Half the width of a strip that joins icons.
        self.half = _STRIP_EXCESS * max(limits.neck, _THINNEST_STRIP) / 2
        self._cores = sheet.cores(task.settings.tolerance)
        self._shapes = icon_shapes(sheet, self._cores)
        spacing = (sheet.paper.shape.area / self.fronts) ** 0.5
        #: The size of a typical icon with its pad, or more on a sparse sheet. The rules of thumb all scale with it.
        self.unit = max(
            float(np.median(self._shapes.spans[: self.fronts])) + 2 * limits.clearance, spacing * _LEAST_UNIT
        )
        self.step = self.unit / _VERTICES_A_UNIT
        self.corners = np.flatnonzero(shapely.contains(paper.shape, sheet.corner_patches))
        self.pads = self._pads()
        self.pad_tree = shapely.STRtree(self.pads[: self.icons])
        self.pad_rings = Rings.of(shapely.segmentize(self.pads[: self.icons], self.step))
        self.rim = Rings.of([self.shape.segmentize(max(self.step, self.edge.length / _RIM_VERTICES))])
        self.values = np.array([icon.kind.value for icon in sheet.icons] + [0] * len(self.corners))
        self.categories = np.array([icon.kind.category for icon in sheet.icons] + ["corner"] * len(self.corners))
        #: What each target is worth if it is saved for a later round.
        self.worth = np.zeros(len(self.pads))
        self.worth[: self.icons] = task.worth or 0
        self._avoided: dict[Quest, Flags] = {}
        self._gains: dict[Quest, Indices] = {}

    def _pads(self) -> Geometries:
        pads = self._icon_pads()
        tips = shapely.points(np.reshape(self.sheet.corners, (-1, 2))[self.corners])
        pads = np.concatenate(
            [pads, shapely.buffer(tips, CORNER_REACH + max(self.limits.clearance, 2 * self.half), quad_segs=3)]
        )
        over = ~shapely.contains(self.inner, pads) & ~shapely.is_empty(pads)
        pads[over] = shapely.intersection(pads[over], self.inner)
        if not self.limits.old_edges:
            # An old edge or a slit may cut a pad in two. Only the part with the icon is kept.
            for n in np.flatnonzero(over[: self.icons]).tolist():
                parts = shapely.get_parts(pads[n])
                pads[n] = (
                    shapely.union_all(parts[shapely.intersects(parts, self._cores.insides[n])]) or shapely.Polygon()
                )
        return pads

    def _icon_pads(self) -> Geometries:
        """Empty for icons that are off the paper. Where an edge runs into an icon's hull, its own outline is padded."""
        hulls, clearance = self._shapes.hulls, max(self.limits.clearance, 4 * SLACK)
        pads = self._shapes.pads(clearance)
        pads[~shapely.intersects(self.shape, pads)] = shapely.Polygon()
        edged = np.flatnonzero(shapely.intersects(self.edge, hulls))
        edged = edged[shapely.contains(self.shape, self._cores.shapes[edged])]
        pads[edged] = self._shapes.exact_pads(edged, clearance)
        return pads

    @cached_property
    def room(self) -> BaseGeometry:
        """Where the middle of a strip may run."""
        room: BaseGeometry = grown(self.shape, -self.half - SLACK)
        return room

    @cached_property
    def inland(self) -> BaseGeometry:
        """Where a piece may lie that has to keep off the printed edge."""
        inland: BaseGeometry = grown(self.sheet.paper.shape, -max(self.limits.clearance, _LEAST_INSET))
        shapely.prepare(inland)
        return inland

    @cached_property
    def anchors(self) -> ComplexPoints:
        """For each usable target, the point that strips run to."""
        anchors = np.zeros(len(self.pads), dtype=np.complex128)
        icons = np.flatnonzero(self.usable[: self.icons])
        anchors[icons] = self._shapes.anchors(icons)
        if self.usable[self.icons :].any() and not self.room.is_empty:
            tips = shapely.points(np.reshape(self.sheet.corners, (-1, 2))[self.corners])
            anchors[self.icons :] = coords_of(shapely.shortest_line(self.room, tips))[::2]
        return anchors

    @cached_property
    def middles(self) -> ComplexPoints:
        """The middle of each target's box; NaN if it is off the paper."""
        left, top, right, bottom = shapely.bounds(self.pads).T
        return np.asarray((left + right) / 2 + 1j * (top + bottom) / 2)

    @cached_property
    def ties(self) -> list[frozenset[int]]:
        """For each target, the front icons too close to part from it."""
        target, icon = self.pad_tree.query(self.pads, predicate="intersects")
        ties: list[set[int]] = [set() for _ in self.pads]
        for a, b in zip(target.tolist(), icon.tolist(), strict=True):
            if a != b and b < self.fronts:
                ties[a].add(b)
        return list(map(frozenset, ties))

    @cached_property
    def usable(self) -> Flags:
        """The targets that some quest wants and that a piece could hold safely."""
        sheet, hints = self.sheet, [quest.hints for quest in self.quests]
        wanted = wanted_kinds(sheet, self.quests)
        usable = np.array(
            [icon.kind in wanted for icon in sheet.front]
            + [icon.kind.category == "treasure" or any(hint.wants(icon.kind) for hint in hints) for icon in sheet.back]
            + [any(hint.corners for hint in hints)] * len(self.corners)
        )
        icons, margin = (sheet.silhouettes, self.limits.margin) if self.limits.old_edges else (self._cores.shapes, 0)
        edge = self.paper.edges if self.smoothed else self.edge
        usable[: self.icons] &= shapely.contains(self.shape, icons) & ~shapely.dwithin(edge, icons, margin)
        usable &= ~shapely.is_empty(self.pads)
        return np.array(
            [usable[n] and all(usable[tie] for tie in ties) for n, ties in enumerate(self.ties)], dtype=bool
        )

    def avoided(self, quest: Quest) -> Flags:
        """The back icons that a piece for this quest would rather not touch."""
        if quest not in self._avoided:
            self._avoided[quest] = self._for_back([quest.hints.shuns(icon.kind) for icon in self.sheet.back]) > 0
        return self._avoided[quest]

    def gains(self, quest: Quest) -> Indices:
        """What each target adds to a piece for this quest. Curses are negative."""
        if quest not in self._gains:
            self._gains[quest] = self._for_back([quest.hints.worth(icon.kind) for icon in self.sheet.back])
        return self._gains[quest]

    def _for_back(self, numbers: Sequence[int]) -> Indices:
        """A number for each target: these for the back icons, and 0 for the rest."""
        return np.array([0] * self.fronts + [*numbers] + [0] * len(self.corners))


def _smoothed(paper: Paper) -> BaseGeometry:
    parts = [part for part in paper.bodies(2 * _INSET, smoothing=_SMOOTHING_BEFORE) if part.area >= CRUMB]
    return shapely.MultiPolygon(parts).simplify(_SMOOTHING_AFTER) if parts else opened(paper)


def opened(paper: Paper) -> BaseGeometry:
    """The paper with its slits as thin gaps."""
    if not len(paper.slit_lines):
        return shapely.Polygon(paper.shape)
    return paper.shape - shapely.line_merge(paper.slits).buffer(SLIT, cap_style="square", join_style="bevel")
