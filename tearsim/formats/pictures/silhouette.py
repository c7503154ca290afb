"""The silhouette of some marks: outlines closed and filled, specks dropped, and few enough points to score quickly."""

from typing import Any

import contourpy
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from tearsim.formats.pictures.masks import TOUCHING, Mask, Values, bounds, filled, narrowed, widened, without_specks
from tearsim.paper.units import Indices
from tearsim.quest.icons import Area, areas_only, solid, span

_MOST_PARTS = 24
_POINTS = 120  # about what a built-in icon has
# Shares of the figure's longer side.
_ACCURACY = (0.002, 0.003, 0.0045, 0.007, 0.01)
_NEARBY = 0.25
#: At 12 mm, this leaves a core once the default tolerance is taken off both sides.
_THINNEST = 0.024
_LONGEST_TIP = 0.1
# Shares of its area.
_SPECK = 0.004
_LARGE_PART = 0.2
_SMALLEST_POCKET = 0.15


def figure_of(mask: Mask, *, gaps: float, largest: bool, clean: bool) -> Mask:
    """The marks that belong together, with all that they enclose. In a `clean` picture, far parts belong too."""
    strokes = without_specks(mask, least=4, share=_SPECK / 2)
    figure = filled(_gaps_closed(strokes, gaps, hatched=not clean))
    labels, count = ndimage.label(figure, TOUCHING)
    areas = np.bincount(labels[figure], minlength=count + 1)
    ranked = np.argsort(-areas)[: 1 if largest else _MOST_PARTS]
    ranked = ranked[areas[ranked] >= _SPECK / 2 * areas.max()]
    chosen = np.zeros(count + 1, dtype=bool)
    chosen[ranked if clean else _together(ranked, labels, areas)] = True
    return np.asarray(chosen[labels])


def _gaps_closed(mask: Mask, gaps: float, *, hatched: bool) -> Mask:
    """With the inside of each outline that is nearly closed. Notches in a solid figure stay open.

    In a `hatched` drawing, the narrow spaces between strokes are closed too.
    """
    left, top, right, bottom = bounds(mask)
    reach = round(gaps * max(right - left, bottom - top) / 2)
    if reach < 1:
        return mask
    pad = reach + 2
    solid_part = np.pad(filled(mask[top:bottom, left:right]), pad)
    thick = widened(solid_part, reach)
    pockets, _ = ndimage.label(filled(thick) & ~thick)
    large = np.bincount(pockets.ravel()) > _SMALLEST_POCKET * mask.sum()
    large[0] = False
    inside = widened(large[pockets], 2 * reach) & narrowed(filled(thick), reach)
    if hatched:
        inside |= narrowed(widened(solid_part, reach // 2), reach // 2)
    closed = mask.copy()
    closed[top:bottom, left:right] |= inside[pad:-pad, pad:-pad]
    return closed


def _together(ranked: Indices, labels: NDArray[Any], areas: Indices) -> list[int]:
    """The largest part, and those near it or near one that is. A large part may lie further off."""
    slices, points = ndimage.find_objects(labels), {}
    for n in ranked.tolist():
        rows, columns = slices[n - 1]
        pixels = np.argwhere(labels[rows, columns] == n)
        points[n] = shapely.MultiPoint(np.add(pixels[:: 1 + len(pixels) // 300], (rows.start, columns.start)))
    group, size = ranked[:1].tolist(), span(points[ranked[0]])
    shares = {n: max(areas[n] / areas.max(), (span(points[n]) / size) ** 2 / 2) for n in ranked[1:].tolist()}
    # A line that is far longer than the figure is the edge of the page, or of something beside it.
    rest = [n for n in shares if span(points[n]) < 1.3 * size or areas[n] > _LARGE_PART * areas.max()]
    while True:
        whole = shapely.GeometryCollection([points[n] for n in group]).convex_hull
        reach = {n: _NEARBY * span(whole) * min(2, (shares[n] / _LARGE_PART) ** 0.4) for n in rest}
        if not (near := [n for n in rest if whole.distance(points[n]) <= reach[n]]):
            return list(group)
        group, rest = group + near, [n for n in rest if n not in near]


def traced(cover: Values) -> Area:
    """The outline of the pixels that are over half covered, in pixels from the picture's top left corner."""
    rings = contourpy.contour_generator(z=np.pad(cover, 1), line_type="Separate").lines(0.5)
    polygons = [shapely.Polygon(np.asarray(ring) - 0.5).simplify(0.2) for ring in rings if len(ring) > 3]
    return solid(areas_only(shapely.make_valid(polygon)) for polygon in polygons)


def scorable(area: Area, margin: float) -> Area:
    """With a margin, no strand too thin to have a core, and a moderate number of points."""
    size = span(area)
    area = areas_only(area.simplify(_ACCURACY[0] * size / 2).buffer(margin, quad_segs=4))
    half = _THINNEST * size / 2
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
