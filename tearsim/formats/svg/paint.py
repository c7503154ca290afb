"""Fills and strokes as opaque shapes of one colour each, which is what an icon's art holds."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import shapely

from tearsim.formats.colours import CLEAR, GREY, WHITE, Colour, css_colour
from tearsim.formats.fields import without_defaults
from tearsim.formats.pictures.coding import embedded_picture
from tearsim.formats.pictures.cutout import DEFAULT_CUTOUT
from tearsim.formats.svg.areas import (
    FILE_GRID,
    check_shapes,
    filled,
    on_grid,
    repaired,
    ring_lists,
    rings_of,
    spend_on_overlay,
    stroked,
)
from tearsim.formats.svg.document import SEE_THROUGH, SvgDocument
from tearsim.formats.svg.measures import (
    HUGE,
    IDENTITY,
    Matrix,
    attribute,
    diagonal,
    fitted,
    fraction,
    length,
    moved,
    on_page,
    scale,
    shift,
    stretch,
)
from tearsim.formats.svg.scene import Clip, Item, Scene
from tearsim.formats.svg.tree import Cost, Node, naming
from tearsim.paper.limits import COORDINATE
from tearsim.paper.units import Points
from tearsim.quest.icons import Area, areas_only, brightness
from tearsim.quest.pictures import Picture

_LINKS = 10
TOLERANCE = 0.01  # mm, between a curve and the straight steps that stand for it
CLIPPED = "cut to its clip or mask"
_CUTS_PER_IMAGE = 2  # cutting out takes about as long as drawing two pictures
_CLIP_DEPTH = 5
_EVERYWHERE = shapely.box(-2 * COORDINATE, -2 * COORDINATE, 2 * COORDINATE, 2 * COORDINATE)
_FAINT = 0.1  # the share of paint that must pass through a mask to count as showing
_MASK_REGION = {"x": -0.1, "y": -0.1, "width": 1.2, "height": 1.2}
_THINNED = 2_000  # points
_MARKERS = ("marker", "marker-start", "marker-mid", "marker-end")


@dataclass(frozen=True)
class FilledShape:
    area: Area
    colour: Colour
    node: Node
    #: For an image: what is drawn in the area, and the matrix from the picture's box to the page.
    picture: tuple[Picture, Matrix] | None = None


class Palette:
    """The one flat colour that a fill or a stroke stands for."""

    def __init__(self, document: SvgDocument) -> None:
        self._document = document
        self._gradients: dict[Node, Colour] = {}

    def paint(self, mark: Item, part: Literal["fill", "stroke"]) -> Colour | None:
        text = mark.style.get(part, "black" if part == "fill" else "none")
        with naming(mark.node):
            if text.startswith("url("):
                colour = self._linked(text, mark)
            else:
                colour = self._plain(text, mark.style.get("color", "black"), mark.node)
            alpha = colour.alpha * mark.opacity * fraction(mark.style.get(f"{part}-opacity", "1"))
        return colour._replace(alpha=alpha) if alpha else None

    def _plain(self, text: str, current: str, node: Node) -> Colour:
        with suppress(ValueError):
            return CLEAR if text == "none" else css_colour(current if text == "currentcolor" else text)
        self._document.note("a colour that can't be read became grey", node)
        return GREY

    def _linked(self, text: str, mark: Item) -> Colour:
        server = self._document.linked(text)
        if server and server.tag in ("lineargradient", "radialgradient"):
            self._document.note_flattened("a gradient became its average colour", mark.node)
            return self._average(server)
        note = self._document.note_flattened if server else self._document.note
        note("a pattern or a missing paint became a flat colour", mark.node)
        fallback = text.partition(")")[2].strip().lower()
        return self._plain(fallback, mark.style.get("color", "black"), mark.node) if fallback else GREY

    def _average(self, gradient: Node, links: int = 0) -> Colour:
        if gradient not in self._gradients:
            stops = [child for child in gradient.children if child.tag == "stop"]
            # Inkscape keeps the stops in a second gradient, which the first links to.
            linked = None if stops or links > _LINKS else self._document.linked(gradient.get("href"))
            self._gradients[gradient] = self._average(linked, links + 1) if linked else self._blend(stops)
        return self._gradients[gradient]

    def _blend(self, stops: list[Node]) -> Colour:
        if not stops:
            return CLEAR
        offsets = np.maximum.accumulate([fraction(stop.get("offset") or "0") for stop in stops])
        shares = np.diff([0, *(offsets[:-1] + offsets[1:]) / 2, 1])
        colours = np.array([self._stop(stop) for stop in stops])
        weights = shares * colours[:, 3]
        if not weights.any():
            return CLEAR
        red, green, blue = np.average(colours[:, :3], axis=0, weights=weights).tolist()
        return Colour(red, green, blue, round(float(weights.sum()), 6))

    def _stop(self, stop: Node) -> Colour:
        style = self._document.styles.declared(stop)
        colour = self._plain(style.get("stop-color", "black"), style.get("color", "black"), stop)
        return colour._replace(alpha=colour.alpha * fraction(style.get("stop-opacity", "1")))


def opaque(fills: list[FilledShape], document: SvgDocument) -> Iterator[FilledShape]:
    """Art hides what is under it, so a see-through shape is painted once for each shape that it lies on."""
    tree = shapely.STRtree([shape.area for shape in fills])
    #: For later fills, each has one colour: the one at its middle.
    colours = [shape.colour for shape in fills]
    added = 0
    for n, shape in enumerate(fills):
        if shape.colour.alpha == 1:
            yield shape
            continue
        document.note(SEE_THROUGH, shape.node)
        near = np.sort(tree.query(shape.area))
        patches: list[tuple[Area, Colour]] = []
        for below in near[near < n][::-1]:
            document.budget.spend(Cost.SHAPES)
            document.budget.spend(Cost.POINTS, int(shapely.get_num_coordinates([shape.area, fills[below].area]).sum()))
            if fills[below].area.covers(shape.area):
                patches.append((shape.area, colours[below]))
                break
            patches.append((on_grid(areas_only(fills[below].area & shape.area)), colours[below]))
        else:
            patches.append((shape.area, WHITE))
        mixed = [
            FilledShape(area, shape.colour.over(colour), shape.node) for area, colour in patches if not area.is_empty
        ]
        check_shapes(added := added + len(mixed))
        middle = shape.area.point_on_surface()
        colours[n] = next((patch for patch in mixed if patch.area.contains(middle)), mixed[-1]).colour
        yield from reversed(mixed)


def art_of(fills: list[FilledShape]) -> list[dict[str, Any]]:
    """In the form of a sheet file's `art`."""
    parts = ((ring_lists(part), shape.colour.hex) for shape in fills for part in shapely.get_parts(shape.area))
    return [{"polygon": rings[0], "fill": fill} | without_defaults(holes=rings[1:]) for rings, fill in parts]


@dataclass(frozen=True)
class FlattenedMark:
    """A mark's lines, the colours that it has, and half its stroke's width. `matrix` leads from the last two."""

    mark: Item
    fill: Colour | None
    stroke: Colour | None
    lines: list[Points]
    reach: float
    matrix: Matrix
    picture: Picture | None = None


class Painter:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.palette = Palette(scene.document)
        self._budget, self._note = scene.document.budget, scene.document.note
        self._windows: dict[Clip, Area] = {}
        #: The clips and masks whose content is being painted.
        self._open: list[Node] = []

    def flatten(self, marks: list[Item]) -> list[FlattenedMark]:
        """The quick step, which counts most of the slow one's work against the limits."""
        check_shapes(len(marks))
        self._budget.spend(Cost.SHAPES, len(marks))
        flattened = [self._flatten(mark) for mark in marks]
        lines = [(moved(line, one.matrix), one.reach * stretch(one.matrix)) for one in flattened for line in one.lines]
        rings = [np.vstack([line, line[:1]]) for line, _ in lines]
        spend_on_overlay(rings, [reach for _, reach in lines], self._budget)
        return flattened

    def fills(self, flattened: list[FlattenedMark]) -> list[FilledShape]:
        """Opaque, in painting order, and in page coordinates."""
        fills = [shape for one in flattened for shape in self._fills(one) if not shape.area.is_empty]
        check_shapes(len(shapely.get_rings(shapely.get_parts([shape.area for shape in fills]))))
        return list(opaque(fills, self.scene.document))

    def paints(self, mark: Item) -> bool:
        return mark.node.tag == "image" or bool(
            (self.palette.paint(mark, "fill") or self.palette.paint(mark, "stroke")) and self.scene.figure(mark)
        )

    def _flatten_image(self, mark: Item) -> FlattenedMark:
        """An image that the designer has clipped is taken as it is. From any other, the figure is cut out."""
        from tearsim.formats.pictures.icon import one_figure  # late: it needs SciPy

        node, (across, down) = mark.node, mark.viewport
        picture = embedded_picture(node.get("href"))
        self._budget.spend(Cost.PIXELS, picture.pixels[0] * picture.pixels[1])
        pixels, frame, colour = picture.pixels, picture.box, GREY
        area: Area = shapely.box(*frame)
        if mark.style.get("clip-path", "none") == "none":
            self._budget.spend(Cost.PICTURES, _CUTS_PER_IMAGE)
            cut = one_figure(picture.data, DEFAULT_CUTOUT, lambda cause: self._note(cause, node))
            area, picture, frame, colour = cut.silhouette, cut.picture, cut.frame, css_colour(cut.colour)
        size = (
            attribute(node, "width", across, mark.font, pixels[0]),
            attribute(node, "height", down, mark.font, pixels[1]),
        )
        corner = shift(attribute(node, "x", across, mark.font), attribute(node, "y", down, mark.font))
        content = frame[2] - frame[0], frame[3] - frame[1]
        matrix = mark.matrix @ corner @ fitted(node, size, content) @ shift(-frame[0], -frame[1])
        window = (Clip(mark.matrix @ corner, size),) if "slice" in node.get("preserveaspectratio") else ()
        lines = rings_of(area)
        on_page(moved(np.vstack(lines), matrix))
        return FlattenedMark(replace(mark, clips=mark.clips + window), colour, None, lines, 0, matrix, picture)

    def _flatten(self, mark: Item) -> FlattenedMark:
        if mark.node.tag == "image":
            with naming(mark.node):
                return self._flatten_image(mark)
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
            self.scene.document.note_flattened("a dashed stroke became a solid one", mark.node)
        if any(mark.style.get(marker, "none") != "none" for marker in _MARKERS):
            self._note("markers, such as arrowheads, were left out", mark.node)
        return FlattenedMark(mark, fill, stroke, lines, reach, matrix)

    def _fills(self, flattened: FlattenedMark) -> Iterator[FilledShape]:
        mark, areas = flattened.mark, []
        with naming(mark.node):
            if flattened.fill:
                lines = [moved(line, flattened.matrix) for line in flattened.lines]
                areas.append((filled(lines, mark.style.get("fill-rule", ""), FILE_GRID, self._budget), flattened.fill))
            if flattened.stroke and flattened.reach * stretch(flattened.matrix) > FILE_GRID:
                areas.append((self._stroke(flattened), flattened.stroke))
        order = [word for word in mark.style.get("paint-order", "").split() if word in ("fill", "stroke")]
        for area, colour in reversed(areas) if order[:1] == ["stroke"] else areas:
            area = on_grid(area)
            for clip in mark.clips:
                area = self._clipped(area, clip, mark.node)
            yield FilledShape(
                area, colour, mark.node, (flattened.picture, flattened.matrix) if flattened.picture else None
            )

    def _stroke(self, flattened: FlattenedMark) -> Area:
        tolerance = TOLERANCE / max(stretch(flattened.matrix), 1 / HUGE)
        parts = [
            part
            for line, subpath in zip(flattened.lines, self.scene.figure(flattened.mark), strict=True)
            for part in stroked(line, subpath.closed, flattened.reach, flattened.mark.style, tolerance, self._budget)
        ]
        self._budget.spend(Cost.POINTS, int(shapely.get_num_coordinates(parts).sum()))
        placed = shapely.transform(np.array(parts, dtype=object), lambda points: moved(points, flattened.matrix))
        whole = areas_only(shapely.union_all(repaired(placed)))
        # The parts leave spare points along straight edges. Thinning them takes square time on a long zigzag.
        return (
            areas_only(on_grid(whole).simplify(FILE_GRID)) if shapely.get_num_coordinates(whole) < _THINNED else whole
        )

    def _clipped(self, area: Area, clip: Clip, node: Node) -> Area:
        window = self.window(clip)
        if window.covers(area):
            return area
        if node.tag != "image":
            self._note(CLIPPED, node)
        return self._overlay(shapely.intersection, area, window)

    def _overlay(self, operation: Callable[[Area, Area], shapely.Geometry], area: Area, other: Area) -> Area:
        self._budget.spend(Cost.POINTS, int(shapely.get_num_coordinates(other)))
        rings = [*rings_of(area), *rings_of(other)]
        spend_on_overlay(rings, [0] * len(rings), self._budget)
        return on_grid(areas_only(operation(area, other)))

    def window(self, clip: Clip) -> Area:
        """The part of the page that a clip or a mask lets show."""
        if clip not in self._windows:
            if clip.path is None:
                window = _box(clip.matrix @ scale(*clip.size))
            elif clip.path in self._open or len(self._open) >= _CLIP_DEPTH:
                self._note("a clip inside itself, or too deep inside others, was not applied", clip.path)
                return _EVERYWHERE
            else:
                self._open.append(clip.path)
                try:
                    window = self._mask(clip, clip.path) if clip.path.tag == "mask" else self._clip(clip, clip.path)
                finally:
                    self._open.pop()
            shapely.prepare(window)
            self._windows[clip] = window
        return self._windows[clip]

    def _content(self, clip: Clip, path: Node, units: str) -> list[Item]:
        matrix = clip.matrix
        if clip.owner and path.get(units).lower() == "objectboundingbox":
            matrix = matrix @ self.scene.bounding_box(clip.owner)
        top = self.scene.enter(Item(path, matrix, clip.size, {}, clipping=path.tag == "clippath"), path)
        return [mark for child in self.scene.inside(top) for mark in self.scene.marks(child, images=not top.clipping)]

    def _clip(self, clip: Clip, path: Node) -> Area:
        marks = self._content(clip, path, "clippathunits")
        solid = [replace(mark, style={"fill-rule": mark.style.get("clip-rule", "")}, opacity=1) for mark in marks]
        return areas_only(shapely.union_all([shape.area for shape in self.fills(self.flatten(solid))]))

    def _mask(self, clip: Clip, mask: Node) -> Area:
        """Art has no half tones, so all that shows noticeably through a mask shows in full."""
        marks = self._content(clip, mask, "maskcontentunits")
        if any(mark.node.tag == "image" for mark in marks):
            self.scene.document.note_flattened(
                "a mask can't be used if it holds an image; read as if it had none", mask
            )
            return _EVERYWHERE
        by_alpha = self.scene.document.styles.declared(mask).get("mask-type") == "alpha"
        shown: Area = shapely.MultiPolygon()
        for shape in (shape for one in self.flatten(marks) for shape in self._fills(one)):
            alpha = shape.colour.alpha
            light = 1 if by_alpha else brightness(shape.colour.hex)
            if alpha < 1 or _FAINT <= light < 1 - _FAINT:
                self.scene.document.note_flattened("a soft mask was read as a hard one", mask)
            if alpha * light >= _FAINT:
                shown = self._overlay(shapely.union, shown, shape.area)
            elif alpha > 1 - _FAINT:
                shown = self._overlay(shapely.difference, shown, shape.area)
        return on_grid(areas_only(shown & self._mask_region(clip, mask)))

    def _mask_region(self, clip: Clip, mask: Node) -> Area:
        matrix, whole = clip.matrix, clip.size
        if clip.owner and mask.get("maskunits").lower() != "userspaceonuse":
            matrix, whole = matrix @ self.scene.bounding_box(clip.owner), (1, 1)
        x, y, width, height = (
            attribute(mask, name, whole[n % 2], default=share * whole[n % 2])
            for n, (name, share) in enumerate(_MASK_REGION.items())
        )
        return _box(matrix @ shift(x, y) @ scale(width, height))


def _box(matrix: Matrix) -> Area:
    """The unit square, moved."""
    return areas_only(repaired(shapely.transform(shapely.box(0, 0, 1, 1), lambda points: moved(points, matrix))))
