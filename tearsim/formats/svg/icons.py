"""A drawn icon in the form of a sheet file's: placed art where it still matches its kind's, or else a polygon."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.formats.fields import point_list, without_defaults
from tearsim.formats.kinds_json import art_to_list, built_in_kinds, kind_to_dict, picture_to_dict
from tearsim.formats.pictures.coding import STORED_SIZE, embedded_picture, encoded
from tearsim.formats.svg.areas import DECIMALS, on_grid, ring_lists
from tearsim.formats.svg.art import scaled_fills
from tearsim.formats.svg.layers import stored
from tearsim.formats.svg.measures import IDENTITY, Matrix, moved, scale, shift, stretch
from tearsim.formats.svg.paint import FilledShape, FlattenedMark, Painter, art_of
from tearsim.formats.svg.rendering import rendered
from tearsim.formats.svg.scene import Item, is_embedded
from tearsim.formats.svg.sheet_out import Figure, area_data, element, image, kind_figures, numbers, own_figures
from tearsim.formats.svg.tree import Cost, Node
from tearsim.paper.units import Points, Ring, as_complex
from tearsim.quest.icons import Icon, Kind, Shape, solid
from tearsim.quest.pictures import Picture

#: An editor rounds what it saves. A change of less than this, in mm, is not an edit.
SAME = 0.002

#: An icon's place or polygon, or else the lines that are still to be painted.
PendingIcon = Mapping[str, Any] | list[FlattenedMark]


def match_figures(figures: list[Figure], marks: list[Item], painter: Painter) -> Matrix | None:
    """The matrix that takes the figures to the marks, if the marks are nothing but the figures moved."""
    if not figures or len(figures) != len(marks):
        return None
    drawn = [_points(figure, mark, painter) for figure, mark in zip(figures, marks, strict=True)]
    if any(points is None for points in drawn):
        return None
    after = np.vstack([points for points in drawn if points is not None])
    before = np.vstack([ring for figure in figures for ring in figure.rings])
    middle = before.mean(axis=0)
    old, new = before - middle, after - after.mean(axis=0)
    # A plain turn comes first: across thin art, a free fit takes the file's rounding for a stretch.
    turn = np.vdot(as_complex(old), as_complex(new)) / np.square(old).sum()
    for linear in (np.array([[turn.real, turn.imag], [-turn.imag, turn.real]]), np.linalg.lstsq(old, new)[0]):
        matrix = np.eye(3)
        matrix[:2] = np.column_stack([linear.T, after.mean(axis=0) - middle @ linear])
        if np.abs(moved(before, matrix) - after).max() <= SAME:
            return matrix
    return None


def _points(figure: Figure, mark: Item, painter: Painter) -> Points | None:
    if isinstance(figure.fill, Picture) or mark.node.tag == "image":
        return _corners(figure, mark, painter)
    subpaths, fill = painter.scene.figure(mark), painter.palette.paint(mark, "fill")
    if mark.clips or painter.palette.paint(mark, "stroke") or not fill or fill.alpha < 1 or fill.hex != figure.fill:
        return None
    if len(subpaths) != len(figure.rings) or any(subpath.handles for subpath in subpaths):
        return None
    points = []
    for ring, line in zip(figure.rings, painter.scene.rough_lines(mark), strict=True):
        # An editor may repeat the first point at the end.
        if len(line) - len(ring) not in (0, 1) or np.abs(line[len(ring) :] - line[0]).max(initial=0) > SAME:
            return None
        points.append(line[: len(ring)])
    return moved(np.vstack(points), mark.matrix)


def _corners(figure: Figure, mark: Item, painter: Painter) -> Points | None:
    if not (isinstance(figure.fill, Picture) and is_embedded(mark.node)):
        return None
    lines = painter.scene.rough_lines(mark)
    same = embedded_picture(mark.node.get("href")).data == figure.fill.data
    return moved(lines[0], mark.matrix) if same and len(lines) == 1 and len(lines[0]) == 4 else None


def placing(matrix: Matrix, was: Icon | None) -> dict[str, object] | None:
    """A kind's art under this matrix, as `at`, `size` and `rotate`. None if it is flipped, stretched or skewed."""
    (a, c, x), (b, d, y), _ = matrix.tolist()
    size, angle = stretch(matrix), math.degrees(math.atan2(b - c, a + d))
    slack = SAME * max(1, size / 20)
    if math.hypot(a - d, b + c) > slack or size < SAME:
        return None
    # Each number that the drawing still agrees with is kept to its last digit.
    at, length, turn = (round(x, 3), round(y, 3)), round(size, 3), round(angle, 2)
    if was and was.at:
        at = was.at if math.dist(was.at, (x, y)) <= slack else at
        length = was.size if abs(was.size - size) <= slack else length
        off = math.remainder(was.rotate % 360 - angle, 360)
        turn = was.rotate if abs(math.radians(off)) * size <= slack else turn
    return {"at": list(at), "size": length, "rotate": turn}


class IconReader:
    def __init__(self, painter: Painter, root: Item, own_kinds: tuple[Kind, ...]) -> None:
        self._painter, self._scene = painter, painter.scene
        self._kinds = {**built_in_kinds(), **{kind.name: kind for kind in own_kinds}}
        #: The kinds whose symbols were redrawn, in the form of a sheet file's.
        self.redrawn: dict[str, dict[str, Any]] = {}
        self._figures: dict[str, list[Figure]] = {}
        #: For each kind's symbol: the kind's name, and the matrix from its art to the symbol's coordinates.
        self._symbols: dict[Node, tuple[str, Matrix]] = {}
        self._plain = replace(root, matrix=IDENTITY, clips=())
        for node in self._scene.document.nodes:
            name = stored(node, self._scene.document).get("kind") if node.tag == "symbol" else None
            if isinstance(name, str) and name in self._kinds:
                self._read_symbol(node, name)

    def _read_symbol(self, node: Node, name: str) -> None:
        marks = list(self._scene.marks(self._scene.enter(self._plain, node), images=True))
        matrix = match_figures(self._figures_of(name), marks, self._painter)
        if (matrix is None or not placing(matrix, None)) and name not in self.redrawn:
            fills, to_art = scaled_fills(self._painter, marks)
            if not fills:
                return
            self.redrawn[name] = kind_to_dict(replace(self._kinds[name], picture=None)) | self._art(fills)
            low, high = np.reshape(shapely.total_bounds([shape.area for shape in fills]), (2, 2))
            span = (high - low).max()
            matrix = np.linalg.inv(to_art) @ shift(*(low + high) / 2) @ scale(span, span)
            self._scene.document.note("a redrawn symbol became the art of its kind", node)
        elif name in self.redrawn:
            return
        if matrix is not None:
            self._symbols[node] = name, matrix

    def _figures_of(self, name: str) -> list[Figure]:
        if name not in self._figures:
            self._figures[name] = kind_figures(self._kinds[name]) if name in self._kinds else []
        return self._figures[name]

    def start(self, item: Item, kind: str, was: Icon | None) -> PendingIcon:
        """Quick, so that a file can be held to its limits before any of its icons is finished."""
        if (matrix := self._as_copy(item, kind)) is not None and (placed := placing(matrix, was)):
            return placed
        marks = list(self._scene.marks(item, images=True))
        if was and was.rings:
            was = replace(was, kind=self._kinds.get(was.kind.name, was.kind))
            matrix = match_figures(own_figures(was), marks, self._painter)
            # A picture's box can't be turned or flipped, so then it is drawn again.
            if matrix is not None and (not was.picture or _keeps_upright(matrix)):
                return _moved_polygon(was, matrix)
        matrix = None if kind in self.redrawn else match_figures(self._figures_of(kind), marks, self._painter)
        if matrix is not None and (placed := placing(matrix, was)):
            return placed
        return self._painter.flatten(marks)

    def finish(self, pending: PendingIcon) -> Mapping[str, Any]:
        if isinstance(pending, Mapping):
            return pending
        fills = self._painter.fills(pending)
        if not fills:
            raise InputError("it paints nothing that can be scored; an icon needs a fill or a stroke")
        parts = shapely.get_parts(on_grid(solid(shape.area for shape in fills)))
        return {"polygon": [ring_lists(part)[0] for part in parts]} | self._art(fills)

    def _art(self, fills: list[FilledShape]) -> dict[str, Any]:
        """The `art` of some shapes, and a `picture` of them all if one is an image."""
        if not any(shape.picture for shape in fills):
            return {"art": art_of(fills)}
        self._scene.document.budget.spend(Cost.PICTURES)
        box = solid(shape.area for shape in fills).bounds
        markup = "".join(_markup(shape, n) for n, shape in enumerate(fills))
        drawn = rendered(f'<g xmlns:xlink="http://www.w3.org/1999/xlink">{markup}</g>', box, STORED_SIZE)
        flat = [shape for shape in fills if not shape.picture]
        covered = bool(flat) and solid(shape.area for shape in flat).area > 0.99 * solid(s.area for s in fills).area
        return {"art": art_of(flat if covered else fills), "picture": picture_to_dict(encoded(drawn).moved_to(box))}

    def _as_copy(self, item: Item, kind: str) -> Matrix | None:
        """The matrix from the kind's art to the page, if it is a plain copy of the kind's symbol."""
        symbol = self._scene.document.linked(item.node.get("href")) if item.node.tag == "use" else None
        name, matrix = self._symbols.get(symbol, ("", IDENTITY)) if symbol else ("", IDENTITY)
        if name != kind or item.clips or item.opacity < 1 or self._painter.palette.paint(item, "stroke"):
            return None
        return item.matrix @ matrix


def _markup(shape: FilledShape, number: int) -> str:
    path = {"d": area_data(shape.area), "fill": shape.colour.hex, "fill-rule": "evenodd", "clip-rule": "evenodd"}
    if shape.picture is None:
        return element("path", path)
    picture, matrix = shape.picture
    placed = image(picture, {"transform": f"matrix({numbers(*matrix[:2].T.ravel())})"})
    clip = element("clipPath", {"id": f"clip{number}"}, [element("path", path)])
    return clip + element("g", {"clip-path": f"url(#clip{number})"}, [placed])


def _keeps_upright(matrix: Matrix) -> bool:
    (a, c, _), (b, d, _), _ = matrix.tolist()
    return bool(min(a, d) > 0 and max(abs(b), abs(c)) < SAME / 10)


def _moved_polygon(was: Icon, matrix: Matrix) -> dict[str, Any]:
    points = np.vstack(was.rings)
    still = np.abs(moved(points, matrix) - points).max() <= SAME

    def ring(given: Ring) -> Ring:
        return given if still else tuple(map(tuple, moved(np.array(given), matrix).round(DECIMALS + 3).tolist()))

    art = (Shape(ring(shape.polygon), shape.fill, tuple(map(ring, shape.holes)), shape.notes) for shape in was.art)
    picture = was.picture
    if picture:
        (left, top), (right, bottom) = ring((picture.box[:2], picture.box[2:]))
        picture = picture.moved_to((left, top, right, bottom))
    polygon = [point_list(ring(given)) for given in was.rings]
    return {"polygon": polygon} | without_defaults(art=art_to_list(art), picture=picture_to_dict(picture))
