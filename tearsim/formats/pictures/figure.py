"""Tells the marks of a figure from what lies behind them, in a picture that has no transparency.

Behind them is one of three things: a flat colour, as in clip art; photographed paper, with shadows, ruled lines
and perhaps a table round it; or another smooth surface, such as a cloth under a toy.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage
from shapely.geometry.base import BaseGeometry

from tearsim.formats.pictures.clip_art import off_checkerboard, without_soft_shadow
from tearsim.formats.pictures.masks import (
    TOUCHING,
    Mask,
    Pixels,
    Values,
    convex_hull,
    drawn,
    filled,
    narrowed,
    rim_of,
    strongest,
    widened,
    without_specks,
)
from tearsim.formats.pictures.ruling import ruled_lines

CELL = 4  # pixels on a side of the cells in which paper and light are measured

_LINE_WIDTH = 11  # pixels: a mark that is narrower is a line
_BLOCK = 32  # pixels: wider than the space between ruled lines
# Contrasts, where 1 is black on white.
_LEAST_CONTRAST = 0.07
_SHARP_EDGE = 0.09
_RULED = 0.1
_MOST_CLUTTER = 0.45
_SHARE_OF_DARKEST = 0.2
_ROUGHEST_SURFACE = 0.07
# A shadow leaves at least this much light, and tints the paper by no more than this.
_DEEPEST_SHADOW = 0.4
_SHADOW_TINT = 0.13


@dataclass(frozen=True)
class Marks:
    mask: Mask
    #: The colour behind them, unless that is photographed paper.
    ground: Values | None = None
    #: For photographed paper: the picture without its lines, and the cells that are paper.
    unlined: Pixels | None = None
    paper: Mask | None = None


def find_marks(pixels: Pixels, sensitivity: float) -> Marks | None:
    """None for a picture that is busy up to its edges. The mask is empty for a blank one."""
    strictness = 4 ** (1 - 2 * sensitivity)
    if (contrast := off_checkerboard(pixels)) is not None:
        return Marks(_without_ripples(contrast) > _LEAST_CONTRAST * strictness)
    # Light lines go first: on yellow paper, a blue rule is light in one channel.
    unlined = ndimage.grey_closing(widened(~widened(~pixels, 1), 1), size=(_LINE_WIDTH, _LINE_WIDTH, 1))
    cells, flat = _cells_of(unlined), _flat_ground(pixels)
    if flat is None and (page := _coloured_page(cells)) is not None:
        mask = _marks_on_paper(pixels, unlined, _fill_basins(cells * page[..., None]), page, strictness)
        if mask.any() and convex_hull(mask).area > 0.03 * CELL**2 * page.sum():
            return Marks(mask, unlined=unlined, paper=page)
    light = _fill_basins(cells)
    page = _page(light, flat)
    if page is not None and (flat is not None or not _is_reached_into(page, light)):
        mask = _marks_on_paper(pixels, unlined, light, page, strictness)
        if mask.any() or (flat is None and page.mean() > 0.9 and _roughness(rim_of(pixels)) < _LEAST_CONTRAST):
            return Marks(mask, unlined=unlined, paper=page)
    if flat is not None:
        contrast = _without_ripples(strongest(abs(pixels - flat)) / 255)
        lines = strongest(np.maximum(unlined, pixels) - pixels) / np.float32(255)
        mask = _threshold(contrast, lines, np.ones(lines.shape, bool), strictness, digital=True)
        # A higher sensitivity is how a designer gets back a soft grey part.
        return Marks(without_soft_shadow(mask, pixels, flat) if flat.min() > 200 and sensitivity < 0.75 else mask, flat)
    return _marks_on_surface(pixels, strictness)


def _without_ripples(contrast: Values) -> Values:
    """Faint marks count only if they are broad: JPEG leaves thin ones beside every dark edge."""
    broad = widened(-widened(-contrast, 3), 3)
    return np.where(contrast > _SHARE_OF_DARKEST * _darkest(contrast), contrast, broad)


def _roughness(colours: Pixels) -> float:
    return float(np.percentile(strongest(abs(np.diff(colours.astype(np.float32), axis=0))), 99.8)) / 255


def _same_paper(colours: NDArray[Any], paper: Values) -> Mask:
    """Whether each colour could be this paper, in the light or in shadow."""
    ratio = (colours + np.float32(1)) / (paper + 1)
    level = ratio.mean(axis=-1, keepdims=True)
    return np.asarray((level[..., 0] > _DEEPEST_SHADOW) & (strongest(abs(ratio / level - 1)) < _SHADOW_TINT))


def _flat_ground(pixels: Pixels) -> Values | None:
    """The one colour round a drawn picture. The figure may touch the edges, but a shadow may not."""
    rim = rim_of(pixels).astype(np.float32)
    _, first, counts = np.unique(rim // 4 @ [1, 64, 4096], return_index=True, return_counts=True)
    ground: Values = rim[first[counts.argmax()]]
    same = strongest(abs(rim - ground)) <= 4
    shaded = ~same & _same_paper(rim, ground)
    if ground.min() >= 252:  # pure white is seldom photographed paper, and JPEG leaves ripples in it
        shaded &= (strongest(ground - rim) > 20) & (same.mean() < 0.6)
    return np.median(rim[same], axis=0) if same.mean() > 0.35 and shaded.mean() < 0.1 else None


def _fill_basins(colours: Pixels) -> Pixels:
    """Raises each dark patch to the level round it. Shadows and the table reach the edge, so they stay dark."""
    filled = colours.copy()
    filled[1:-1, 1:-1] = 255
    for _ in range(2):  # each round follows a path round two more bends
        for axis, step in ((0, 1), (1, 1), (0, -1), (1, -1)):
            level, floor = filled.swapaxes(0, axis)[::step], colours.swapaxes(0, axis)[::step]
            for n in range(1, len(level)):
                np.maximum(np.minimum(level[n], level[n - 1]), floor[n], out=level[n])
    return filled


def _brightest(light: Pixels) -> Values:
    brightness = light.mean(axis=2)
    return np.asarray(np.median(light[brightness >= np.percentile(brightness, 90)], axis=0))


def _is_reached_into(page: Mask, light: Pixels) -> bool:
    """Whether a solid figure runs from the picture's edge to its middle. Unlike a deep shadow, it has a sharp edge."""
    other = page & ~_same_paper(light, _brightest(light))
    if _middle(other).mean() < 0.2 or not rim_of(widened(_largest_patch(other), 2)).any():
        return False
    border = other & widened(page & ~other, 1)
    return bool(border.any() and np.median(strongest(widened(light, 2) - light)[border]) > 0.25 * light.max())


def _middle(values: NDArray[Any], share: float = 0.5) -> NDArray[Any]:
    """The box in the middle that takes this share of each side."""
    return values[tuple(slice(int(n * (1 - share) / 2), int(n * (1 + share) / 2) + 1) for n in values.shape[:2])]


def _page(light: Pixels, flat: Values | None) -> Mask | None:
    """The cells of a sheet of paper that fills the picture or lies on a table, if there is one."""
    brightness = light.mean(axis=2)
    paper = _brightest(light)
    cells = _same_paper(light, paper) if flat is None else brightness > flat.mean() + 12
    if not cells.any() or paper.max() < 90:
        return None
    cells = _largest_patch(cells)
    hull = convex_hull(cells)
    at_edge = rim_of(cells).mean()
    lies_whole = cells.mean() > 0.12 and cells.sum() > 0.85 * hull.area and (_is_oblong(hull, 0.82) or at_edge > 0.25)
    if not isinstance(hull, shapely.Polygon) or not (lies_whole or at_edge > 0.6):
        return None
    return np.asarray(drawn(hull, cells.shape[::-1])) > 0


def _coloured_page(colours: Pixels) -> Mask | None:
    """The cells of pale, tinted paper on a lighter table, such as a sticky note on a white desk."""
    paper = np.median(_middle(colours), axis=(0, 1))
    cells = _same_paper(colours, paper)
    if paper.mean() < 130 or not cells.any() or rim_of(cells).mean() > 0.05:
        return None
    cells = _largest_patch(cells)
    hull = convex_hull(cells)
    return cells if cells.mean() > 0.12 and cells.sum() > 0.97 * hull.area and _is_oblong(hull, 0.95) else None


def _largest_patch(cells: Mask) -> Mask:
    labels, _ = ndimage.label(cells)
    return filled(labels == np.bincount(labels[cells]).argmax())


def _cells_of(pixels: NDArray[Any]) -> NDArray[Any]:
    return pixels[CELL // 2 :: CELL, CELL // 2 :: CELL]


def _is_oblong(hull: BaseGeometry, share: float) -> bool:
    return bool(hull.area > share * hull.minimum_rotated_rectangle.area)


def _enlarged(cells: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """A value for each pixel from one for each cell."""
    rows, columns = (np.minimum(np.arange(shape[axis]) // CELL, cells.shape[axis] - 1) for axis in (0, 1))
    return np.asarray(cells.take(rows, axis=0).take(columns, axis=1))


def _marks_on_paper(pixels: Pixels, unlined: Pixels, light: Pixels, page: Mask, strictness: float) -> Mask:
    # Taking the darkest cell nearby keeps the dark side of a shadow's edge from counting as a mark.
    unlined = np.maximum(unlined, pixels)
    paper = np.maximum(unlined, _enlarged(ndimage.grey_erosion(light, size=(3, 3, 1)), pixels.shape))
    # Against a floor, because a dark channel is mostly noise.
    scale = 1 / np.maximum(paper, 70).astype(np.float32)
    inside = _enlarged(ndimage.binary_erosion(page, TOUCHING, border_value=1), pixels.shape)
    lines = strongest((unlined - pixels) * scale)
    # A broad patch counts for less than a line, as it may be a shadow that doesn't reach the edge.
    contrast = np.maximum(lines, 0.65 * strongest((paper - pixels) * scale)) * inside
    mask = _threshold(contrast, lines, inside, strictness, digital=False)
    if page.mean() > 0.9 and (smaller := _faint_page(mask, contrast)) is not None:
        return _marks_on_paper(
            pixels, unlined, _fill_basins(_cells_of(unlined) * smaller[..., None]), smaller, strictness
        )
    mask = _with_a_dark_spot(mask, contrast)
    return mask | _lit_patches(mask, unlined, inside, strictness)


def _with_a_dark_spot(mask: Mask, contrast: Values) -> Mask:
    """Without the parts that only just passed the threshold, such as stretches of a printed line."""
    if not mask.any():
        return mask
    labels, count = ndimage.label(widened(mask, 1), TOUCHING)
    dark = mask & (contrast >= min(1.6 * contrast[mask].min(), 0.6 * _darkest(contrast)))
    return np.asarray(mask & (np.bincount(labels[dark], minlength=count + 1) > 3)[labels])


def _faint_page(mask: Mask, contrast: Values) -> Mask | None:
    """On a table as light as the paper, the page shows as a large oblong that is fainter than the drawing on it."""
    if not mask.any():
        return None
    outer = _largest_patch(widened(mask, 4))
    border = mask & outer & ~narrowed(outer, 12)
    if not (border.any() and _is_page_sized(outer)) or np.percentile(contrast[border], 75) > 0.5 * _darkest(contrast):
        return None
    page = _cells_of(narrowed(outer, 8))
    return page if page.mean() <= 0.9 else None


def _darkest(contrast: Values) -> float:
    return float(np.partition(contrast, -30, axis=None)[-30])


def _lit_patches(mask: Mask, unlined: Pixels, inside: Mask, strictness: float) -> Mask:
    """Colour that is paler than a shadow which falls across it. Unlike the shadow, it has a sharp edge all round."""
    plain = widened(~widened(~unlined, 2), 2)  # without light lines too, such as blue rules on yellow paper
    near = widened(plain, 2)
    step, slope = (strongest(top - plain) for top in (near, widened(near, 4)))
    sharp = (step > _SHARP_EDGE * strictness * strongest(near)) & (step > 0.38 * slope) & inside
    patches = widened(narrowed(filled(widened(sharp | mask, 5)), 10), 5) & inside
    labels, count = ndimage.label(patches, TOUCHING)
    patches = (np.bincount(labels[patches & mask], minlength=count + 1) > 0)[labels]
    adds_much = narrowed(patches & ~filled(mask), 3).sum() > 0.02 * patches.sum()
    border = patches & ~narrowed(patches, 3)
    is_edged = (border & widened(sharp, 2)).sum() > 0.35 * border.sum()
    return patches & (adds_much and is_edged and not _is_page_sized(patches))


def _is_page_sized(mask: Mask) -> bool:
    hull = convex_hull(mask)
    return hull.area > 0.3 * mask.size and _is_oblong(hull, 0.85)


def _clutter(lines: Values, inside: Mask) -> float:
    """The contrast of what is found all over the paper: grain, noise and ruled lines."""
    lines = np.where(inside, lines, np.nan)
    rows, columns = (side // _BLOCK for side in lines.shape)
    blocks = lines[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK).max(axis=(1, 3))
    blocks = blocks[~np.isnan(blocks)]
    return float(np.percentile(blocks, 20)) if len(blocks) else 0


def _threshold(contrast: Values, lines: Values, inside: Mask, strictness: float, *, digital: bool) -> Mask:
    """The marks above a contrast at which the figure is not joined to the paper's edge by ruled lines."""
    clutter = _clutter(lines, inside)
    if clutter > _RULED:
        printed = ruled_lines(contrast, inside & (lines > 0.6 * clutter), inside)
        drawn_on = contrast > 1.4 * np.minimum(printed, min(2.5 * clutter, _MOST_CLUTTER))
        contrast, clutter = contrast * drawn_on, max(0.6 * clutter, _clutter(lines * drawn_on, inside))
    darkest = _darkest(contrast)
    least = max(_LEAST_CONTRAST, min(1.35 * clutter, _MOST_CLUTTER), 0 if digital else _SHARE_OF_DARKEST * darkest)
    edge = inside & ~ndimage.minimum_filter(inside, 5, mode="constant")
    first = contrast > (level := min(least * strictness, 0.9))
    mask = first
    while level < 0.65 * darkest and mask.any():
        main = _main_part(mask, contrast)
        if not (main & edge).any():
            if mask is not first:
                mask = contrast > 1.15 * level  # clear of the lines' darkest stretches too
            lost = narrowed(first & ~mask, 2)
            return _off_the_edge(first if digital and lost.sum() > 0.02 * first.sum() else mask, edge, digital=digital)
        level *= 1.25
        mask = contrast > level
    return _off_the_edge(first, edge, digital=digital)


def _main_part(mask: Mask, contrast: Values) -> Mask:
    """The connected marks with the most ink near the middle of the picture."""
    labels, _ = ndimage.label(mask, TOUCHING)
    rows, columns = np.nonzero(mask)
    off_centre = (rows / mask.shape[0] - 0.5) ** 2 + (columns / mask.shape[1] - 0.5) ** 2
    weights = contrast[mask] * np.exp(-8 * off_centre)
    return np.asarray(labels == np.bincount(labels[mask], weights).argmax())


def _off_the_edge(mask: Mask, edge: Mask, *, digital: bool = False) -> Mask:
    """Without what reaches in from outside: the table, a thumb, a margin's line. A cropped figure stays."""
    labels, count = ndimage.label(mask, TOUCHING)
    areas, contact = (np.bincount(found, minlength=count + 1) for found in (labels[mask], labels[mask & edge]))
    middle = _middle(labels, 0.6 if digital else 0.2)  # little but the figure reaches into a drawn picture
    outside = (contact > 0) & ~np.isin(np.arange(count + 1), middle)
    # Where the picture is cropped to its figure, that touches the edges at a few points only.
    outside &= (contact > 0.08 * edge.sum()) | (areas < 4 * max(mask.shape)) | (contact > 0.02 * areas)
    kept = mask & ~outside[labels]
    if outside.any() and kept.any():  # a stroke of the figure may run off the edge, and continue another
        beside = np.bincount(labels[widened(without_specks(kept, share=0.2), 10) & mask], minlength=count + 1) > 0
        kept |= mask & (beside & (contact < 0.01 * edge.sum()) & (contact < 0.1 * areas))[labels]
    return np.asarray(kept)


def _marks_on_surface(pixels: Pixels, strictness: float) -> Marks | None:
    """All that differs from a smooth surface fitted to the picture's edges."""
    down, across = np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in pixels.shape[:2]), indexing="ij")
    terms = np.stack([np.ones_like(down), down, across, down * across], axis=-1)
    rim, rim_terms = rim_of(pixels).astype(np.float32), rim_of(terms)
    misses = strongest(abs(rim - np.median(rim, axis=0)))
    for _ in range(3):
        near = misses <= np.percentile(misses, 75)
        fit = np.linalg.lstsq(rim_terms[near], rim[near])[0]
        misses = strongest(abs(rim - rim_terms @ fit))
    roughness = float(np.percentile(misses, 70)) / 255
    if roughness > _ROUGHEST_SURFACE:
        return None
    contrast = ndimage.uniform_filter(strongest(abs(pixels - terms @ fit)), 3) / 255
    level = max(_LEAST_CONTRAST, 3 * roughness, _SHARE_OF_DARKEST * float(contrast.max())) * strictness
    edge = np.pad(np.zeros(np.subtract(contrast.shape, 2), bool), 1, constant_values=True)
    return Marks(_off_the_edge(contrast > level, edge), fit[0])


def lighting(marks: Marks, figure: Mask) -> Pixels:
    """For each cell, the colour that bare paper has there, filled in under the figure from the paper round it."""
    assert marks.unlined is not None
    assert marks.paper is not None
    colours = _cells_of(marks.unlined).astype(np.float32)
    covered = widened(_cells_of(figure), 3)
    bare = ndimage.binary_erosion(marks.paper, TOUCHING, border_value=1) & ~covered
    if not bare.any():
        return np.broadcast_to(colours.max(axis=(0, 1)), colours.shape).astype(np.uint8)
    light = colours[tuple(ndimage.distance_transform_edt(~bare, return_distances=False, return_indices=True))]
    for size in (21, 11, 5):
        light = np.where(bare[..., None], colours, ndimage.uniform_filter(light, (size, size, 1)))
    return np.asarray(ndimage.uniform_filter(light, (3, 3, 1)).astype(np.uint8))
