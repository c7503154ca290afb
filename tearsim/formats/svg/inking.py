"""Marks as flat coats of paint, which is all that an icon's art can hold."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.formats.svg.areas import check_shapes, filled, pay_for_crowding
from tearsim.formats.svg.budget import Cost
from tearsim.formats.svg.coats import GRID, Coat, on_grid, opaque, repaired, rings_of
from tearsim.formats.svg.colours import Colour, Palette
from tearsim.formats.svg.figures import diagonal
from tearsim.formats.svg.measures import HUGE, IDENTITY, Matrix, length, moved, stretch
from tearsim.formats.svg.page import on_page
from tearsim.formats.svg.scene import Clip, Item, Scene, naming
from tearsim.formats.svg.strokes import stroked
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import Points
from tearsim.quest.icons import Area, areas_only

TOLERANCE = 0.01  # mm, between a curve and the straight steps that stand for it
_THINNED = 2_000  # points
_MARKERS = ("marker", "marker-start", "marker-mid", "marker-end")


@dataclass(frozen=True)
class Traced:
    """A mark's lines, the colours that it has, and half its stroke's width. `matrix` leads from the last two."""

    mark: Item
    fill: Colour | None
    stroke: Colour | None
    lines: list[Points]
    reach: float
    matrix: Matrix


class Inker:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.palette = Palette(scene.document)
        self._budget, self._note = scene.document.budget, scene.document.note
        self._clips: dict[Clip, Area] = {}

    def trace(self, marks: list[Item]) -> list[Traced]:
        """The quick step, which pays for most of the slow one."""
        check_shapes(len(marks))
        self._budget.spend(Cost.SHAPES, len(marks))
        traced = [self._trace(mark) for mark in marks]
        lines = [(moved(line, one.matrix), one.reach * stretch(one.matrix)) for one in traced for line in one.lines]
        rings = [np.vstack([line, line[:1]]) for line, _ in lines]
        pay_for_crowding(rings, [reach for _, reach in lines], self._budget)
        return traced

    def coats(self, traced: list[Traced]) -> list[Coat]:
        """Opaque, in painting order, and in page coordinates."""
        coats = [coat for one in traced for coat in self._coats(one) if not coat.area.is_empty]
        check_shapes(len(shapely.get_rings(shapely.get_parts([coat.area for coat in coats]))))
        return list(opaque(coats, self.scene.document))

    def paints(self, mark: Item) -> bool:
        return bool(
            (self.palette.paint(mark, "fill") or self.palette.paint(mark, "stroke")) and self.scene.figure(mark)
        )

    def _trace(self, mark: Item) -> Traced:
        fill, stroke = self.palette.paint(mark, "fill"), self.palette.paint(mark, "stroke")
        mitred = stroke is not None and mark.style.get("stroke-linejoin") != "round"
        lines, matrix = self.scene.lines(mark, TOLERANCE, true_ends=mitred) if fill or stroke else [], mark.matrix
        with naming(mark.node):
            reach = max(0, length(mark.style.get("stroke-width", "1"), diagonal(mark.viewport)) / 2) if stroke else 0
            if mark.style.get("vector-effect") == "non-scaling-stroke":
                lines, reach, matrix = [moved(line, matrix) for line in lines], reach * 25.4 / 96, IDENTITY
            for line in lines:
                on_page(moved(line, matrix), reach * stretch(matrix))
        if stroke and mark.style.get("stroke-dasharray", "none") != "none":
            self._note("a dashed stroke became a solid one", mark.node)
        if any(mark.style.get(marker, "none") != "none" for marker in _MARKERS):
            self._note("markers, such as arrowheads, were left out", mark.node)
        return Traced(mark, fill, stroke, lines, reach, matrix)

    def _coats(self, traced: Traced) -> Iterator[Coat]:
        mark, areas = traced.mark, []
        with naming(mark.node):
            if traced.fill:
                lines = [moved(line, traced.matrix) for line in traced.lines]
                areas.append((filled(lines, mark.style.get("fill-rule", ""), GRID, self._budget), traced.fill))
            if traced.stroke and traced.reach * stretch(traced.matrix) > GRID:
                areas.append((self._stroke(traced), traced.stroke))
        order = [word for word in mark.style.get("paint-order", "").split() if word in ("fill", "stroke")]
        for area, colour in reversed(areas) if order[:1] == ["stroke"] else areas:
            area = on_grid(area)
            for clip in mark.clips:
                area = self._clipped(area, clip, mark.node)
            yield Coat(area, colour, mark.node)

    def _stroke(self, traced: Traced) -> Area:
        tolerance = TOLERANCE / max(stretch(traced.matrix), 1 / HUGE)
        parts = [
            part
            for line, subpath in zip(traced.lines, self.scene.figure(traced.mark), strict=True)
            for part in stroked(line, subpath.closed, traced.reach, traced.mark.style, tolerance, self._budget)
        ]
        self._budget.spend(Cost.POINTS, int(shapely.get_num_coordinates(parts).sum()))
        placed = shapely.transform(np.array(parts, dtype=object), lambda points: moved(points, traced.matrix))
        whole = areas_only(shapely.union_all(repaired(placed)))
        # The parts leave spare points along straight edges. Thinning them takes square time on a long zigzag.
        return areas_only(on_grid(whole).simplify(GRID)) if shapely.get_num_coordinates(whole) < _THINNED else whole

    def _clipped(self, area: Area, clip: Clip, node: Node) -> Area:
        if clip not in self._clips:
            self._clips[clip] = self._clip_area(clip)
            shapely.prepare(self._clips[clip])
        window = self._clips[clip]
        if window.covers(area):
            return area
        self._note("cut to its clip", node)
        self._budget.spend(Cost.POINTS, int(shapely.get_num_coordinates(window)))
        rings = [*rings_of(area), *rings_of(window)]
        pay_for_crowding(rings, [0] * len(rings), self._budget)
        return on_grid(areas_only(area & window))

    def _clip_area(self, clip: Clip) -> Area:
        if clip.path is None:
            window = shapely.box(0, 0, *clip.size)
            return areas_only(repaired(shapely.transform(window, lambda points: moved(points, clip.matrix))))
        path = self.scene.enter(Item(clip.path, clip.matrix, clip.size, {}), clip.path)
        marks = [mark for child in self.scene.inside(path) for mark in self.scene.marks(child)]
        if any(mark.clips for mark in marks):
            self._note("a clip inside a clip was not applied", clip.path)
        solid = [Item(m.node, m.matrix, m.viewport, {"fill-rule": m.style.get("clip-rule", "")}) for m in marks]
        return areas_only(shapely.union_all([coat.area for coat in self.coats(self.trace(solid))]))
