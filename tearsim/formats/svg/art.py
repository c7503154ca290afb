"""A whole SVG file as the art of one kind."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.formats.colours import WHITE, css_colour
from tearsim.formats.kinds_json import art_to_list, picture_to_dict
from tearsim.formats.pictures.coding import STORED_SIZE
from tearsim.formats.pictures.cutout import INKED, TILE_DROPPED, Cutout
from tearsim.formats.svg.areas import check_shapes
from tearsim.formats.svg.document import NO_PAGE, SvgDocument, page_of, reading
from tearsim.formats.svg.measures import HUGE, IDENTITY, Matrix, moved, scale, shift
from tearsim.formats.svg.paint import FilledShape, Painter, art_of
from tearsim.formats.svg.rendering import markup_of, rendered
from tearsim.formats.svg.scene import Item, Scene, is_embedded
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import Point
from tearsim.quest.icons import INK, WHITISH, areas_only, solid
from tearsim.quest.pictures import Box

#: Art has no scale. At about the size of a large icon, curves are as true as a sheet's.
_SPAN = 25
_HAIRLINE = _SPAN / 500
# Shares of the silhouette. With less that is opaque, the figure itself is see-through.
_LEAST_SEEN = 0.3
_MOST_UNSEEN = 0.04
_TILE = 0.85  # of the page: more than a circle covers, and less than a square with rounded corners


def read_art(text: str, source: str, cutout: Cutout, note: Callable[[str], None]) -> dict[str, Any]:
    """The `art` of a kind in a sheet file, and its `picture` if flat art would lose something.

    `note` is given the remarks of `pictures.cutout`. All others are warnings.
    """
    with reading(text, source) as document:
        scene = Scene(document)
        corner, size = page_of(document)
        marks = _on_page(list(scene.marks(scene.root(IDENTITY, size))), scene, corner, size)
        painter = Painter(scene)
        fills, matrix = scaled_fills(painter, marks)
        page = shapely.box(*moved(np.array([corner, np.add(corner, size)]), matrix).ravel())
        tiles = {} if cutout.keep_tile or cutout.whole else _tiles(fills, page)
        for colour in tiles.values():
            if colour == WHITE.hex:
                document.note("a white background was left out")
            else:
                note(TILE_DROPPED)
        if tiles:
            fills, matrix = scaled_fills(painter, [mark for mark in marks if mark.node not in tiles])
        by_pixels = any(node.tag == "pattern" or is_embedded(node) for node in document.nodes) or not fills
        adjusted = cutout.whole or cutout.margin or cutout.parts != "all"
        if (document.flattened and by_pixels) or (adjusted and fills):
            return _cut_from_pixels(document, fills, matrix, tiles, cutout, note)
        if not fills:
            raise InputError("nothing in it is painted; an icon needs a shape with a fill or a stroke")
        if document.flattened:
            return _with_picture(document, fills, matrix, tiles, cutout, note)
        if all(min(shape.colour[:3]) > 255 * WHITISH for shape in fills):
            note(INKED)
            fills = [replace(shape, colour=css_colour(INK)) for shape in fills]
        return {"art": art_of(_backing(fills) + fills)}


def _tiles(fills: list[FilledShape], page: shapely.Polygon) -> dict[Node, str]:
    """The first shapes, with their colours, if they about fill the page and something is drawn on them."""
    covering = takewhile(lambda shape: solid([shape.area]).intersection(page).area > _TILE * page.area, fills)
    tiles = {shape.node: shape.colour.hex for shape in covering}
    is_filled = bool(tiles) and fills[0].area.area > _TILE * page.area
    if not is_filled or all(shape.node in tiles for shape in fills):
        return {fills[0].node: WHITE.hex} if len(tiles) > 1 and fills[0].colour.hex == WHITE.hex else {}
    return tiles


def _backing(fills: list[FilledShape]) -> list[FilledShape]:
    """White for the inside of an outline whose parts only just meet, as the squares of pixel art do."""
    silhouette = solid(shape.area for shape in fills)
    closed = solid([silhouette.buffer(_HAIRLINE, join_style="mitre")]).buffer(-_HAIRLINE, join_style="mitre")
    if closed.area < 1.1 * silhouette.area:
        return []
    return [FilledShape(areas_only(closed), WHITE, fills[0].node)]


def _in_file_units(box: Box, matrix: Matrix) -> Box:
    left, top, right, bottom = moved(np.reshape(box, (2, 2)), np.linalg.inv(matrix).astype(float)).ravel().tolist()
    return left, top, right, bottom


def _with_picture(
    document: SvgDocument,
    fills: list[FilledShape],
    matrix: Matrix,
    tiles: Collection[Node],
    cutout: Cutout,
    note: Callable[[str], None],
) -> dict[str, Any]:
    """The shapes still give the silhouette, so a drop shadow or a caption beside them is not scored.

    Nor are shapes that hardly show, such as a blurred or faded one that is drawn as a shadow.
    """
    from tearsim.formats.pictures.icon import one_figure, picture_over, within  # late: it needs SciPy

    silhouette = solid(shape.area for shape in fills)
    markup = markup_of(document, *page_of(document), tiles)
    image = rendered(markup, _in_file_units(silhouette.bounds, matrix), STORED_SIZE)
    document.forget_flattened()
    inside, showing = within(silhouette, image)
    if _LEAST_SEEN < showing < 1 - _MOST_UNSEEN:
        cut = one_figure(inside, replace(cutout, keep_tile=True), note)
        return {"art": art_to_list(cut.art), "picture": picture_to_dict(cut.picture)}
    return {"art": art_of(fills), "picture": picture_to_dict(picture_over(silhouette, image))}


def _cut_from_pixels(
    document: SvgDocument,
    fills: list[FilledShape],
    matrix: Matrix,
    tiles: Collection[Node],
    cutout: Cutout,
    note: Callable[[str], None],
) -> dict[str, Any]:
    from tearsim.formats.pictures.icon import one_figure  # late: it needs SciPy

    corner, size = page_of(document)
    if max(size) < HUGE:
        box = (*corner, corner[0] + size[0], corner[1] + size[1])
    elif fills:
        box = _in_file_units(solid(shape.area for shape in fills).bounds, matrix)
    else:
        raise InputError(NO_PAGE)
    markup = markup_of(document, corner, size, tiles)
    # Drawn once to find what is on the page, and again to give that all the pixels.
    rough = rendered(markup, box, STORED_SIZE)
    if (drawn := rough.getbbox()) and not cutout.whole:
        step = (box[2] - box[0]) / rough.width
        left, top, right, bottom = (np.array(drawn) * step + [box[0], box[1]] * 2).tolist()
        box = left, top, right, bottom
    document.forget_flattened()
    keeping = replace(cutout, keep_tile=True) if tiles else cutout
    cut = one_figure(rendered(markup, box, 2 * STORED_SIZE), keeping, note)
    return {"art": art_to_list(cut.art), "picture": picture_to_dict(cut.picture)}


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
