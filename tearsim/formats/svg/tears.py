"""Tears as the lines of an SVG file, in and out."""

import math
import re
from collections.abc import Iterator

import numpy as np
import shapely

from tearsim.formats.svg.document import read_page, reading
from tearsim.formats.svg.layers import PARTS, stored, stored_sheet
from tearsim.formats.svg.measures import IDENTITY, length, moved, on_page, shift
from tearsim.formats.svg.paint import CLIPPED, TOLERANCE, Painter
from tearsim.formats.svg.scene import GROUPS, HIDDEN, Clip, Item, Scene
from tearsim.formats.svg.sheet_out import element, layer, page, path_data
from tearsim.formats.svg.tree import STORED, Cost, naming
from tearsim.formats.tears import TearsModel
from tearsim.paper.tear import Tear, as_tears
from tearsim.paper.units import SIDES, Points, Side
from tearsim.quest.icons import Area

_COLOURS = {"front": "#c8553d", "back": "#2a6f97"}
_SAYS_BACK = re.compile(r"(?<![a-z])back(?![a-z])|backside", re.I)
_DECIMALS = 6  # enough to keep a tear that ends on another exactly there


def tears_to_svg(tears: tuple[Tear, ...]) -> str:
    """Tears don't know their sheet, so the page runs from (0, 0) to just past them."""
    width, height = np.max([(1, 1), *(tear.points.max(axis=0) for tear in tears)], axis=0)
    pen = {"fill": "none", "stroke-width": 0.4, "stroke-linecap": "round", "stroke-linejoin": "round"}
    layers = [
        layer(
            side,
            [element("path", {"d": path_data(tear.points)}) for tear in tears if tear.side == side],
            pen | {"stroke": _COLOURS[side]},
        )
        for side in SIDES
    ]
    return page((0, 0), (math.ceil(width), math.ceil(height)), TearsModel.header(), "front", layers)


def read_svg_tears(text: str, source: str, width: float | None) -> tuple[Tear, ...]:
    with reading(text, source) as document:
        ours = stored(document.root, document).get("format") == TearsModel.FORMAT
        if ours and width is not None:
            document.note("tearsim wrote these tears in millimetres, so the width given was not applied")
        sheet = None if ours else stored_sheet(document)
        paper = read_page(document, None if ours else width)
        scene = Scene(document)
        origin = sheet.paper.shape.bounds[:2] if sheet else (0, 0)
        root = scene.root(shift(*origin) @ paper.matrix, paper.viewport)
        has_layer = any(PARTS.of(node) == "tears" for node in document.nodes[1:] if node.tag in GROUPS)
        marks = _Finder(scene, exported=sheet is not None).marks(root, "front", wanted=not has_layer)
        painter = Painter(scene)
        tears = as_tears(tear for mark, side in marks for tear in _tears(painter, mark, side))
        if not tears and not ours:
            document.note("no lines were found, so there are no tears")
        return tears


class _Finder:
    def __init__(self, scene: Scene, *, exported: bool) -> None:
        self._scene, self._exported = scene, exported
        self._note = scene.document.note

    def marks(self, item: Item, side: Side, *, wanted: bool) -> Iterator[tuple[Item, Side]]:
        """Each line with its face. Where there is a layer named `tears`, only its lines are wanted."""
        for child in self._scene.inside(item):
            node, part = child.node, PARTS.of(child.node)
            if side == "front" and part not in SIDES and node.tag in GROUPS and _SAYS_BACK.search(node.name):
                self._note("only a layer named just `back` is on the back, so this is on the front", node)
            if self._exported and (node.get(STORED) or part in ("outline", "corner") or self._is_icon(child)):
                self._note("the sheet's own icons and outline are not tears, and were left out")
            elif node.tag in GROUPS and (part in (*SIDES, "tears") or not child.hidden):
                face = part if part in SIDES else side
                yield from self.marks(child.shown() if part else child, face, wanted=wanted or part == "tears")
            elif wanted:
                yield from ((mark, side) for mark in self._scene.marks(child))
            else:
                self._note("only the layer `tears` was read")

    def _is_icon(self, item: Item) -> bool:
        symbol = self._scene.document.linked(item.node.get("href"))
        return symbol is not None and bool(symbol.get(STORED))


def _tears(painter: Painter, mark: Item, side: Side) -> Iterator[Tear]:
    """Only what shows is torn."""
    scene = painter.scene
    exact = np.allclose(mark.matrix, IDENTITY, rtol=0, atol=1e-12)
    with naming(mark.node):
        lines = scene.lines(mark, TOLERANCE)
        lines = [on_page(line if exact else moved(line, mark.matrix).round(_DECIMALS)) for line in lines]
        if _is_invisible(painter, mark, lines):
            scene.document.note(HIDDEN, mark.node)
            return
        if mark.style.get("stroke", "none") == "none" and any(subpath.closed for subpath in scene.figure(mark)):
            scene.document.note("a shape without a stroke was read as a tear round its edge", mark.node)
        for clip in mark.clips:
            lines = [part for line in lines for part in _inside(painter, line, clip, mark)]
        yield from (Tear(line, side) for line in lines)


def _is_invisible(painter: Painter, mark: Item, lines: list[Points]) -> bool:
    """A line that says nothing of its stroke, as a script writes it, still counts."""
    stroke, style = mark.style.get("stroke"), mark.style
    no_width = length(style.get("stroke-width", "1"), 1) <= 0
    if stroke is None or (not no_width and (stroke.startswith("url(") or painter.palette.paint(mark, "stroke"))):
        return False
    fills_an_area = any(len(line) > 2 and shapely.MultiPoint(line).convex_hull.area > 0 for line in lines)
    return not (stroke == "none" and fills_an_area and painter.palette.paint(mark, "fill"))


def _inside(painter: Painter, line: Points, clip: Clip, mark: Item) -> list[Points]:
    """The stretches of a line that a clip shows, each in the order that it was drawn."""
    window, budget = painter.window(clip), painter.scene.document.budget
    line = line[np.append(True, np.diff(line, axis=0).any(axis=1))]
    if len(line) < 2 or window.covers(shapely.LineString(line)):
        return [line]
    painter.scene.document.note(CLIPPED, mark.node)
    # Step by step, because an overlay of the whole line would also cut it wherever it crosses itself.
    steps = np.asarray(shapely.linestrings(np.stack([line[:-1], line[1:]], axis=1)))
    whole, met = shapely.covers(window, steps), shapely.intersects(window, steps)
    budget.spend(Cost.NODES, len(steps) + int((met & ~whole).sum() * (100 + shapely.get_num_coordinates(window))))
    stretches: list[list[Points]] = []
    for n in np.flatnonzero(met):
        for start, end in [line[n : n + 2]] if whole[n] else _parts_of_step(steps[n], window):
            if not stretches or math.dist(stretches[-1][-1], start) > 10**-_DECIMALS:
                stretches.append([start])
            stretches[-1].append(end)
    return [np.array(stretch) for stretch in stretches]


def _parts_of_step(step: shapely.LineString, window: Area) -> list[Points]:
    def along(point: Points) -> float:
        return math.dist(step.coords[0], point)

    parts = [shapely.get_coordinates(part) for part in shapely.get_parts(step & window) if part.length]
    ends = [np.array(sorted(part[[0, -1]], key=along)).round(_DECIMALS) for part in parts]
    return sorted(ends, key=lambda pair: along(pair[0]))
