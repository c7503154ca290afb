"""A whole SVG file as the art of one kind."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.formats.svg.areas import check_shapes
from tearsim.formats.svg.colours import WHITE
from tearsim.formats.svg.document import reading
from tearsim.formats.svg.measures import HUGE, IDENTITY, Matrix, attribute, moved, scale, shift, view_box
from tearsim.formats.svg.paint import FilledShape, Painter, art_of
from tearsim.formats.svg.scene import Item, Scene
from tearsim.formats.svg.tree import Node, naming
from tearsim.paper.units import Point

#: Art has no scale. At about the size of a large icon, curves are as true as a sheet's.
_SPAN = 25


def read_art(text: str, source: str) -> list[dict[str, Any]]:
    """In the form of a sheet file's `art`."""
    with reading(text, source) as document:
        scene = Scene(document)
        with naming(document.root):
            corner, size = view_box(document.root) or ((0, 0), _size(document.root))
        marks = _on_page(list(scene.marks(scene.root(IDENTITY, size))), scene, corner, size)
        painter = Painter(scene)
        fills, matrix = scaled_fills(painter, marks)
        page = shapely.box(*moved(np.array([corner, np.add(corner, size)]), matrix).ravel())
        if len(fills) > 1 and fills[0].area.intersection(page).area > 0.99 * page.area:
            background = fills[0]
            if background.colour.hex == WHITE.hex:
                document.note("a white background was left out", background.node)
                fills, _ = scaled_fills(painter, [mark for mark in marks if mark.node is not background.node])
            else:
                document.note("a background fills the page, so the icon is a rectangle", background.node)
        if not fills:
            raise InputError("nothing in it is painted; an icon needs a shape with a fill or a stroke")
        return art_of(fills)


def _on_page(marks: list[Item], scene: Scene, corner: Point, size: Point) -> list[Item]:
    """Artists park spare parts beside the page. Where the whole drawing is beside it, the page means nothing."""
    check_shapes(len(marks))

    def is_spare(mark: Item) -> bool:
        points = moved(np.vstack([np.empty((0, 2)), *scene.rough_lines(mark)]), mark.matrix) - corner
        return bool(((points < 0).all(axis=0) | (points > size).all(axis=0)).any())

    kept = dict.fromkeys(mark for mark in marks if not is_spare(mark)) if size[0] < HUGE else {}
    for mark in marks if kept else ():
        if mark not in kept:
            scene.document.note("not on the page, so left out", mark.node)
    return list(kept) or marks


def _size(root: Node) -> Point:
    width, height = (attribute(root, name, 0) or HUGE for name in ("width", "height"))
    return width, height


def scaled_fills(painter: Painter, marks: list[Item]) -> tuple[list[FilledShape], Matrix]:
    """The marks' paint at the scale of a kind's art, and the matrix that took it there."""
    painted = [mark for mark in marks if painter.paints(mark)]
    points = [moved(line, mark.matrix) for mark in painted for line in painter.scene.rough_lines(mark)]
    if not points:
        return [], IDENTITY
    low, high = np.vstack(points).min(axis=0), np.vstack(points).max(axis=0)
    factor = _SPAN / max(float((high - low).max()), 1 / HUGE) if (high > low).any() else 1
    matrix = scale(factor, factor) @ shift(*-low)
    clips = {clip: replace(clip, matrix=matrix @ clip.matrix) for mark in painted for clip in mark.clips}
    scaled = [replace(m, matrix=matrix @ m.matrix, clips=tuple(clips[clip] for clip in m.clips)) for m in painted]
    return painter.fills(painter.flatten(scaled)), matrix
