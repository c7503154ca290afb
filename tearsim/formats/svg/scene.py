"""Walking a drawing as a browser would: groups, copies, viewports, clips and inherited style."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tearsim.errors import InputError
from tearsim.formats.svg.budget import Cost
from tearsim.formats.svg.css import GEOMETRY, INHERITED, MOVES, Style
from tearsim.formats.svg.curves import Subpath
from tearsim.formats.svg.document import Document
from tearsim.formats.svg.figures import FIGURES, read_figure
from tearsim.formats.svg.measures import (
    HUGE,
    Matrix,
    attribute,
    chained,
    fitted,
    length,
    shift,
    stretch,
    transform,
    view_box,
)
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import Point, Points

GROUPS = frozenset({"g", "a", "svg", "switch"})
HIDDEN = "hidden, so left out"

# Drawn only through a link, or not at all.
_UNSEEN = frozenset(
    {"defs", "symbol", "style", "title", "desc", "metadata", "clippath", "mask", "marker", "pattern", "filter"}
    | {"lineargradient", "radialgradient", "meshgradient", "hatch", "font", "view", "color-profile"}
)
_TEXT = "text can't be used and was left out (turn it into paths to keep it)"
_UNUSABLE = {"text": _TEXT, "flowroot": _TEXT, "image": "an image can't be used and was left out (trace it to keep it)"}
_EFFECTS = {
    "mask": "a mask can't be used; read as if it had none",
    "filter": "a filter can't be used; read as if it had none",
    "mix-blend-mode": "a blend mode can't be used; read as if it had none",
}
_NAMED = re.compile(r".{1,60} \(line \d+\): ")
_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}


@dataclass(frozen=True, eq=False)
class Clip:
    """A <clipPath>, or else a window of this size, in the space that `matrix` leads from."""

    matrix: Matrix
    size: Point
    path: Node | None = None


@dataclass(frozen=True, eq=False)
class Item:
    """An element where it is drawn. `matrix` leads from its own coordinates to the page's."""

    node: Node
    matrix: Matrix
    viewport: Point
    style: Style
    opacity: float = 1
    clips: tuple[Clip, ...] = ()

    @property
    def hidden(self) -> bool:
        invisible = self.node.tag in FIGURES and self.style.get("visibility") in ("hidden", "collapse")
        return invisible or self.style.get("display") == "none"

    def shown(self) -> "Item":
        return replace(self, style=self.style | {"display": "inline", "visibility": "visible"})


@contextmanager
def naming(node: Node) -> Iterator[None]:
    """Say which element an error raised inside is about, unless it names one already."""
    try:
        yield
    except InputError as error:
        named = (defect if _NAMED.match(defect) else f"{node}: {defect}" for defect in error.defects)
        raise type(error)(*named) from None


class Scene:
    def __init__(self, document: Document) -> None:
        self.document = document
        # Unlike a browser, Inkscape shows what spills out of a symbol, so its users draw that way.
        self._crops = not document.root.get("inkscape:version")
        self._figures: dict[tuple[Node, Point], list[Subpath]] = {}
        self._transforms: dict[Node, Matrix] = {}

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
            nodes = [node for node in nodes if not node.get("requiredextensions")][:1]
        return [self.enter(item, node) for node in nodes]

    def marks(self, item: Item) -> Iterator[Item]:
        """The paths and basic shapes that it shows, in painting order."""
        tag = item.node.tag
        if item.hidden:
            self.document.note(HIDDEN, item.node)
        elif tag in FIGURES:
            yield item
        elif tag in GROUPS or tag in ("use", "symbol"):
            for child in self.inside(item):
                yield from self.marks(child)
        else:
            self.document.note(_UNUSABLE.get(tag, "not a shape, so left out"), item.node)

    def figure(self, mark: Item) -> list[Subpath]:
        key = mark.node, mark.viewport
        if key not in self._figures:
            with naming(mark.node):
                self._figures[key] = read_figure(mark.node, mark.viewport, self.document.budget)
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

    def enter(self, parent: Item, node: Node) -> Item:
        with naming(node):
            self.document.budget.spend(Cost.ELEMENTS)
            own = self.document.styles.declared(node)
            matrix, clips = parent.matrix, parent.clips
            if "transform" in own:
                matrix = chained(matrix, self._transform(node, own, parent.viewport))
            if node.tag == "use":
                matrix = chained(matrix, _offset(node, parent.viewport))
            if own.get("clip-path", "none") != "none":
                clips += self._clip(node, own["clip-path"], matrix, parent.viewport)
            self._note_unused(node, own)
            style = {key: value for key, value in parent.style.items() if key in INHERITED} | own
            item = Item(node, matrix, parent.viewport, style, parent.opacity * fraction(own.get("opacity", "1")), clips)
            return _window(item, parent.node, self._crops) if node.tag in ("svg", "symbol") and node.parent else item

    def _note_unused(self, node: Node, own: Style) -> None:
        for effect, cause in _EFFECTS.items():
            if own.get(effect, "none") not in ("none", "normal"):
                self.document.note(cause, node)
        for key in sorted(own.keys() & (GEOMETRY if node.tag in FIGURES else MOVES)):
            if own[key] not in ("none", "auto"):
                self.document.note(f"the style `{key}` was not applied; set shape and place by attributes", node)

    def _transform(self, node: Node, own: Style, viewport: Point) -> Matrix:
        if node not in self._transforms:
            self.document.budget.spend(Cost.NUMBERS, 20 * own["transform"].count("("))
            self._transforms[node] = transform(own["transform"])
        if own.get("transform-box", "view-box") != "view-box":
            self.document.note("transform-box can't be used; turned and scaled about (0, 0) instead", node)
        elif words := own.get("transform-origin", "").split():
            across, down, *_ = *words, "center"
            if across in ("top", "bottom") or down in ("left", "right"):
                across, down = down, across
            x, y = length(_SIDES.get(across, across), viewport[0]), length(_SIDES.get(down, down), viewport[1])
            return shift(x, y) @ self._transforms[node] @ shift(-x, -y)
        return self._transforms[node]

    def _clip(self, node: Node, link: str, matrix: Matrix, viewport: Point) -> tuple[Clip, ...]:
        path = self.document.linked(link)
        if path and path.tag == "clippath" and path.get("clippathunits").lower() != "objectboundingbox":
            return (Clip(matrix, viewport, path),)
        self.document.note("this kind of clip can't be used; read as if it had none", node)
        return ()


def fraction(text: str) -> float:
    return min(1, max(0, length(text, 1)))


def _offset(node: Node, viewport: Point) -> Matrix:
    return shift(attribute(node, "x", viewport[0]), attribute(node, "y", viewport[1]))


def _window(item: Item, user: Node, crops: bool) -> Item:
    """Inside a nested <svg> or a <symbol>, whose size the <use> that shows it may set."""
    width, height = (
        attribute(user if user.tag == "use" and user.get(name) else item.node, name, whole, whole)
        for name, whole in zip(("width", "height"), item.viewport, strict=True)
    )
    frame = chained(item.matrix, _offset(item.node, item.viewport))
    clips = item.clips
    if crops and item.style.get("overflow") not in ("visible", "auto") and min(width, height) < HUGE:
        clips += (Clip(frame, (width, height)),)
    box = view_box(item.node)
    matrix = chained(frame, fitted(item.node, (width, height)))
    return replace(item, matrix=matrix, viewport=box[1] if box else (width, height), clips=clips)
