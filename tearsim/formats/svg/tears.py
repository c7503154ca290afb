"""Tears as the lines of an SVG file, in and out."""

import math
import re
from collections.abc import Iterator

import numpy as np

from tearsim.formats.svg.document import reading
from tearsim.formats.svg.inking import TOLERANCE
from tearsim.formats.svg.layers import PARTS
from tearsim.formats.svg.markup import STORED, element, layer, page, path_data
from tearsim.formats.svg.measures import IDENTITY, moved, shift
from tearsim.formats.svg.page import on_page, read_page
from tearsim.formats.svg.scene import GROUPS, Item, Scene, naming
from tearsim.formats.svg.stored import stored, stored_sheet
from tearsim.formats.tears import TearsModel
from tearsim.paper.tear import Tear, as_tears
from tearsim.paper.units import SIDES, Side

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
        tears = as_tears(tear for mark, side in marks for tear in _tears(scene, mark, side))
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


def _tears(scene: Scene, mark: Item, side: Side) -> Iterator[Tear]:
    if mark.clips:
        scene.document.note("a clip can't be used on a tear; read as if it had none", mark.node)
    if mark.style.get("stroke", "none") == "none" and any(subpath.closed for subpath in scene.figure(mark)):
        scene.document.note("a shape without a stroke was read as a tear round its edge", mark.node)
    exact = np.allclose(mark.matrix, IDENTITY, rtol=0, atol=1e-12)
    for line in scene.lines(mark, TOLERANCE):
        with naming(mark.node):
            yield Tear(on_page(line if exact else moved(line, mark.matrix).round(_DECIMALS)), side)
