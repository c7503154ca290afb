"""Walking a drawing as a browser would: groups, copies, viewports, clips and inherited style."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse, islice

import numpy as np

from tearsim.formats.svg.css import GEOMETRY, INHERITED, MOVES, Style
from tearsim.formats.svg.document import SvgDocument, root_font
from tearsim.formats.svg.measures import (
    DEFAULT_FONT,
    HUGE,
    IDENTITY,
    Font,
    Matrix,
    attribute,
    chained,
    fitted,
    font_size,
    fraction,
    length,
    moved,
    scale,
    shift,
    stretch,
    transform,
    view_box,
)
from tearsim.formats.svg.paths import FIGURES, Subpath, read_figure
from tearsim.formats.svg.tree import Cost, Node, naming
from tearsim.paper.units import Point, Points

GROUPS = frozenset({"g", "a", "svg", "switch"})
HIDDEN = "hidden, so left out"

_DRAWN = FIGURES | {"image"}
# Drawn only through a link, or not at all.
_UNSEEN = frozenset(
    {"defs", "symbol", "style", "title", "desc", "metadata", "clippath", "mask", "marker", "pattern", "filter"}
    | {"lineargradient", "radialgradient", "meshgradient", "hatch", "font", "view", "color-profile"}
)
_TEXT = "text can't be used and was left out (turn it into paths to keep it)"
_IMAGE = "an image can't be used and was left out (to keep it, embed it and name it for a kind)"
_UNUSABLE = {"text": _TEXT, "flowroot": _TEXT, "image": _IMAGE}
_EFFECTS = {
    "filter": "a filter can't be used; read as if it had none",
    "mix-blend-mode": "a blend mode can't be used; read as if it had none",
}
#: A file reads the same on every computer, so the reader's own language plays no part.
LANGUAGE = "en"
_BOX_ACCURACY = 1e-4
_OTHER_CLIP = "this kind of clip can't be used"
_EMBEDDED = re.compile(r"data:(?:image|img)/(?:png|jpe?g|webp);base64,", re.I)
_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}


@dataclass(frozen=True, eq=False)
class Clip:
    """A <clipPath> or <mask>, or else a window of this size, in the space that `matrix` leads from."""

    matrix: Matrix
    size: Point
    path: Node | None = None
    #: The element that it applies to, as drawn without clips. Some clips are measured by its bounding box.
    owner: "Item | None" = None


@dataclass(frozen=True, eq=False)
class Item:
    """An element where it is drawn. `matrix` leads from its own coordinates to the page's."""

    node: Node
    matrix: Matrix
    viewport: Point
    style: Style
    opacity: float = 1
    clips: tuple[Clip, ...] = ()
    font: Font = DEFAULT_FONT
    #: It is part of a <clipPath>, where only geometry counts.
    clipping: bool = False

    @property
    def hidden(self) -> bool:
        invisible = self.node.tag in _DRAWN and self.style.get("visibility") in ("hidden", "collapse")
        return invisible or self.style.get("display") == "none" or not (self.opacity or self.clipping)

    def shown(self) -> "Item":
        style = self.style | {"display": "inline", "visibility": "visible"}
        return replace(self, style=style, opacity=self.opacity or 1)


class Scene:
    def __init__(self, document: SvgDocument) -> None:
        self.document = document
        # Unlike a browser, Inkscape shows what spills out of a symbol, so its users draw that way.
        self._crops = document.editor != "inkscape"
        self._figures: dict[tuple[Node, Point, Font], list[Subpath]] = {}
        self._transforms: dict[tuple[Node, Point, Font], Matrix] = {}

    def root(self, matrix: Matrix, viewport: Point) -> Item:
        return self.enter(Item(self.document.root, matrix, viewport, {}), self.document.root)

    def inside(self, item: Item) -> list[Item]:
        """What it draws, one level down, hidden or not."""
        nodes = item.node.children
        if item.node.tag == "use":
            if target := self.document.linked(item.node.get("href")):
                return [self.enter(item, target)]
            self.document.note("a link to another file or to a missing element was not followed", item.node)
            return []
        self.document.budget.spend(Cost.ELEMENTS, len(nodes) // 10)
        nodes = [node for node in nodes if node.tag not in _UNSEEN and ":" not in node.tag]
        if item.node.tag == "switch":
            return [self.enter(item, node) for node in islice(filter(_applies, nodes), 1)]
        for node in filterfalse(_applies, nodes):
            self.document.note("for another language or program, so left out", node)
        return [self.enter(item, node) for node in filter(_applies, nodes)]

    def marks(self, item: Item, *, images: bool = False) -> Iterator[Item]:
        """The paths and basic shapes that it shows, and any embedded images if asked, in painting order."""
        tag = item.node.tag
        if item.hidden:
            self.document.note(HIDDEN, item.node)
        elif tag in FIGURES or (images and is_embedded(item.node)):
            yield item
        elif tag in GROUPS or tag in ("use", "symbol"):
            for child in self.inside(item):
                yield from self.marks(child, images=images)
        elif tag == "text" or is_embedded(item.node):
            self.document.note_flattened(_UNUSABLE[tag], item.node)
        else:
            self.document.note(_UNUSABLE.get(tag, "not a shape, so left out"), item.node)

    def figure(self, mark: Item) -> list[Subpath]:
        key = mark.node, mark.viewport, mark.font
        if key not in self._figures:
            with naming(mark.node):
                self._figures[key] = read_figure(mark.node, mark.viewport, mark.font, self.document.budget)
        return self._figures[key]

    def lines(self, mark: Item, tolerance: float, *, true_ends: bool = False) -> list[Points]:
        """In the mark's own coordinates, and true to `tolerance` on the page."""
        figure, own_tolerance = self.figure(mark), tolerance / max(stretch(mark.matrix), 1 / HUGE)
        with naming(mark.node):
            return [subpath.flattened(own_tolerance, self.document.budget, true_ends=true_ends) for subpath in figure]

    def rough_lines(self, mark: Item) -> list[Points]:
        """Its nodes and handles, which are never far from its lines, in its own coordinates."""
        self.document.budget.spend(Cost.NODES, sum(10 + len(subpath.nodes) for subpath in self.figure(mark)))
        return [subpath.controls() for subpath in self.figure(mark)]

    def bounding_box(self, item: Item) -> Matrix:
        """From the unit square to the box round its geometry, in its own coordinates."""
        lines = [np.empty((0, 2))]
        for mark in self.marks(replace(item, matrix=IDENTITY, clipping=True), images=True):
            extent = max((float(np.ptp(line, axis=0).max()) for line in self.rough_lines(mark)), default=0)
            tolerance = max(extent * stretch(mark.matrix) * _BOX_ACCURACY, 1 / HUGE)
            lines += [moved(line, mark.matrix) for line in self.lines(mark, tolerance)]
        points = np.vstack(lines)
        return shift(*points.min(axis=0)) @ scale(*np.ptp(points, axis=0)) if len(points) else scale(0, 0)

    def enter(self, parent: Item, node: Node) -> Item:
        with naming(node):
            self.document.budget.spend(Cost.ELEMENTS)
            own = self.document.styles.declared(node)
            matrix, viewport, font = parent.matrix, parent.viewport, parent.font
            if not node.parent:
                font = root_font(self.document)
            elif "font-size" in own:
                font = font._replace(em=font_size(own["font-size"], font))
            if "transform" in own:
                matrix = chained(matrix, self._transform(node, own, viewport, font))
            if node.tag == "use":
                matrix = chained(matrix, _offset(node, viewport, font))
            self._note_unused(node, own)
            style = {key: value for key, value in parent.style.items() if key in INHERITED} | own
            if own.get("stroke-width", "").endswith(("em", "ex", "ch")):  # children inherit the length, not the unit
                style["stroke-width"] = str(length(own["stroke-width"], 0, font))
            opacity = parent.opacity * fraction(own.get("opacity", "1"))
            item = Item(node, matrix, viewport, style, opacity, parent.clips, font, parent.clipping)
            if clips := self._clips(item, own):
                item = replace(item, clips=item.clips + clips)
            return _window(item, parent.node, self._crops) if node.tag in ("svg", "symbol") and node.parent else item

    def _note_unused(self, node: Node, own: Style) -> None:
        for effect, cause in _EFFECTS.items():
            if own.get(effect, "none") not in ("none", "normal"):
                self.document.note_flattened(cause, node)
        for key in sorted(own.keys() & (GEOMETRY if node.tag in FIGURES else MOVES)):
            if own[key] not in ("none", "auto"):
                self.document.note(f"the style `{key}` was not applied; set shape and place by attributes", node)

    def _transform(self, node: Node, own: Style, viewport: Point, font: Font) -> Matrix:
        key = node, viewport, font
        if key not in self._transforms:
            self.document.budget.spend(Cost.NUMBERS, 20 * own["transform"].count("("))
            self._transforms[key] = transform(own["transform"], viewport, font)
        if own.get("transform-box", "view-box") != "view-box":
            self.document.note("transform-box can't be used; turned and scaled about (0, 0) instead", node)
        elif words := own.get("transform-origin", "").split():
            across, down, *_ = *words, "center"
            if across in ("top", "bottom") or down in ("left", "right"):
                across, down = down, across
            x = length(_SIDES.get(across, across), viewport[0], font)
            y = length(_SIDES.get(down, down), viewport[1], font)
            return shift(x, y) @ self._transforms[key] @ shift(-x, -y)
        return self._transforms[key]

    def _clips(self, item: Item, own: Style) -> tuple[Clip, ...]:
        clips = []
        for key, tag in (("clip-path", "clippath"), ("mask", "mask")):
            if own.get(key, "none") == "none" or (tag == "mask" and item.clipping):
                continue
            if (path := self.document.linked(own[key])) and path.tag == tag:
                clips.append(Clip(item.matrix, item.viewport, path, replace(item, clips=())))
            else:
                what = "a mask can't be used unless it is in this file" if tag == "mask" else _OTHER_CLIP
                self.document.note(f"{what}; read as if it had none", item.node)
        return tuple(clips)


def is_embedded(node: Node) -> bool:
    """Whether it is an image whose pixels are in this file."""
    return node.tag == "image" and _EMBEDDED.match(node.get("href")) is not None


def _applies(node: Node) -> bool:
    languages = [tag.strip().lower().partition("-")[0] for tag in node.get("systemlanguage", LANGUAGE).split(",")]
    return LANGUAGE in languages and not node.get("requiredextensions")


def _offset(node: Node, viewport: Point, font: Font) -> Matrix:
    return shift(attribute(node, "x", viewport[0], font), attribute(node, "y", viewport[1], font))


def _window(item: Item, user: Node, crops: bool) -> Item:
    """Inside a nested <svg> or a <symbol>, whose size the <use> that shows it may set."""
    width, height = (
        attribute(user if user.tag == "use" and user.get(name) else item.node, name, whole, item.font, whole)
        for name, whole in zip(("width", "height"), item.viewport, strict=True)
    )
    frame = chained(item.matrix, _offset(item.node, item.viewport, item.font))
    clips = item.clips
    if crops and item.style.get("overflow") not in ("visible", "auto") and min(width, height) < HUGE:
        clips += (Clip(frame, (width, height)),)
    box = view_box(item.node)
    matrix = chained(frame, fitted(item.node, (width, height)))
    return replace(item, matrix=matrix, viewport=box[1] if box else (width, height), clips=clips)
