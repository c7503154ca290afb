"""The silhouette of a drawing: its outlines closed and filled, with few enough points to score quickly."""

import contourpy
import numpy as np
import shapely
from PIL import Image
from scipy import ndimage

from tearsim.formats.pictures.masks import Mask, Values, bounds, closed, filled, narrowed, opened, resized, widened
from tearsim.quest.icons import OUTLINE_WIDTH, Area, areas_only, solid, span

_MOST_PARTS = 24
_POINTS = 120  # about what a built-in icon has
_COARSE = 128  # pixels along a figure, when its gaps are looked for
# Shares of the figure's longer side.
_ACCURACY = (0.002, 0.003, 0.0045, 0.007, 0.01)
#: At 12 mm, this leaves a core once the default tolerance is taken off both sides.
_THINNEST = 0.024
_LONGEST_TIP = 0.1
_HATCHING = 0.012
_SPECK = 0.0005  # of its area


def figure_of(drawing: Mask, gaps: float, *, exact: bool) -> Mask:
    """The drawing with all that its lines enclose, or nearly enclose. Notches in a solid figure stay open."""
    left, top, right, bottom = bounds(drawing)
    size, lines = max(right - left, bottom - top), drawing[top:bottom, left:right]
    if not exact and gaps:
        pad = round(_HATCHING * size) + 1
        lines = closed(np.pad(lines, pad), pad - 1)[pad:-pad, pad:-pad]
    figure = filled(lines)
    factor = -(-size // _COARSE)
    coarse = np.asarray(Image.fromarray(figure * np.uint8(255)).reduce(factor)) > 0
    cut_off = (top < 3, bottom > drawing.shape[0] - 3, left < 3, right > drawing.shape[1] - 3)
    is_solid = exact and opened(coarse, 3).sum() > 0.6 * coarse.sum()  # such art is complete as it is
    inside = _nearly_enclosed(coarse, 0 if is_solid else gaps * max(coarse.shape) / 2, cut_off)
    inside = resized(inside, figure.shape)
    if (inside & ~figure).sum() > 0.02 * figure.sum():
        figure = filled(figure | (closed(figure | inside, factor + 1) & widened(inside, 2 * factor)))
    whole = np.zeros_like(drawing)
    whole[top:bottom, left:right] = figure
    return whole


def _nearly_enclosed(figure: Mask, reach: float, cut_off: tuple[bool, ...]) -> Mask:
    """The pockets that loose lines wall in: wider inside than at any gap. The picture's edge can be a wall too."""
    walls = np.zeros_like(figure)
    sides = ((figure[:2], walls[0]), (figure[-2:], walls[-1]), (figure.T[:2], walls.T[0]), (figure.T[-2:], walls.T[-1]))
    for (side, wall), is_cut in zip(sides, cut_off, strict=True):
        if is_cut and len(ends := np.flatnonzero(side.any(axis=0))):
            wall[ends[0] : ends[-1]] = True
    pad = round(4 * reach) + 3
    figure, walls = np.pad(figure, pad), np.pad(walls, pad)
    inside = np.zeros_like(figure)
    for steps in sorted({round(share * reach) for share in (0.4, 1, 2, 4)}):
        body = filled(figure | inside)
        loose = body & ~widened(opened(body, 3), 1)
        if loose.sum() < 0.1 * _COARSE:
            break
        thick = widened(body | walls if steps >= int(reach) else body, steps)
        around = filled(thick)
        pockets, _ = ndimage.label(around & ~thick)
        for n in np.flatnonzero(np.bincount(pockets[pockets > 0]) > 12 + steps**2).tolist():
            pocket = widened(pockets == n, steps + 1)
            wall = widened(pocket, 2) & body
            if (wall & loose).sum() > (0.1 if steps <= reach + 1 else 0.3) * wall.sum():
                inside |= widened(pocket, steps) & narrowed(around, steps + 1)
    return np.asarray(inside | narrowed(filled(figure), 1))[pad:-pad, pad:-pad]


def traced(cover: Values) -> Area:
    """The outline of the pixels that are over half covered, in pixels from the picture's top left corner."""
    rings = contourpy.contour_generator(z=np.pad(cover, 1), line_type="Separate").lines(0.5)
    polygons = [shapely.Polygon(np.asarray(ring) - 0.5).simplify(0.2) for ring in rings if len(ring) > 3]
    least = _SPECK * sum(polygon.area for polygon in polygons)
    return solid(areas_only(shapely.make_valid(polygon)) for polygon in polygons if polygon.area > least)


def scorable(area: Area, margin: float, *, outlined: bool = False) -> Area:
    """With a margin, no strand too thin to have a core, and a moderate number of points.

    If it is to be outlined, strands get room for that too, or it would hide their colour.
    """
    size = span(area)
    area = areas_only(area.simplify(_ACCURACY[0] * size / 2).buffer(margin, quad_segs=4))
    reach = _HATCHING * size
    while shapely.get_num_geometries(area) > _MOST_PARTS:
        area, reach = solid([area.buffer(reach, quad_segs=2)]), 1.5 * reach
    half = (_THINNEST + outlined * OUTLINE_WIDTH) * size / 2
    thin = shapely.get_parts(area - area.buffer(-half, quad_segs=2).buffer(1.5 * half, quad_segs=2))
    strands = [part for part in thin if not part.is_empty and span(part) > _LONGEST_TIP * size]
    # A thin shape's area over its perimeter is half its width.
    widened_strands = [strand.buffer(max(0, half - strand.area / strand.length), quad_segs=2) for strand in strands]
    area = solid([area, *widened_strands])
    for accuracy in _ACCURACY:
        simple = area.simplify(accuracy * size)
        if shapely.get_num_coordinates(simple) <= _POINTS:
            break
    return solid([areas_only(shapely.set_precision(shapely.make_valid(simple), 0.125))])
