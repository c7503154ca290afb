"""Evens out the light on a straightened page, so that its paper is white in shadow too."""

import numpy as np
from PIL import Image
from scipy import ndimage

from tearsim.formats.pictures.masks import Mask, Pixels, Values, closed, levelled, opened, strongest, widened

# The light is worked out at a pixel to the millimetre, so these lengths are both.
_WIDEST_STROKE = 5
_WIDEST_SPILL = 41
_SMALLEST_PAPER = 500  # mm²
#: On bare paper, each channel changes by less than this share in a millimetre.
_SMOOTH = 0.018
#: A patch that is this much darker or more coloured than all round it is part of a drawing.
_FILLED = 0.95
_DIRECTIONS = 8
_GRAIN = 2  # out of 255
_BILINEAR = Image.Resampling.BILINEAR


def evenly_lit(page: Image.Image, scale: int, boxes: list[tuple[slice, slice]]) -> tuple[Pixels, Pixels]:
    """The page divided by the colour of its bare paper, and that paper's brightness at half the size.

    `boxes` are in millimetres, and a millimetre is `scale` pixels.
    """
    unlined = closed(np.asarray(page.reduce(scale)), _WIDEST_STROKE // 2)
    colours = unlined.astype(np.float32) + 1
    filled = widened(_filled_patches(colours, boxes), 2)
    if not filled.all():
        colours[filled] = _paper_under(colours, filled)
        colours[filled] = ndimage.uniform_filter(colours, (3, 3, 1))[filled]
    # A shadow's edge needs a finer picture. That has the drawings in it, so the coarse one bounds it.
    fine = page.reduce(2)
    low, high = (
        np.asarray(Image.fromarray((bound - 1).clip(16, 255).astype(np.uint8)).resize(fine.size, _BILINEAR))
        for bound in (-widened(-colours, 1), widened(colours, 1))
    )
    green = closed(np.asarray(fine.getchannel("G")), scale // 2) - np.float32(_GRAIN)
    lift = (green.clip(low[..., 1], high[..., 1]) / low[..., 1])[..., None]
    paper = Image.fromarray(np.minimum(low * lift, 255).astype(np.uint8))
    even = np.asarray(page) * np.float32(255)
    even /= np.asarray(paper.resize(page.size, _BILINEAR))
    return np.asarray(np.minimum(even, 255, out=even), dtype=np.uint8), np.asarray(paper.getchannel("G"))


def _filled_patches(colours: Values, boxes: list[tuple[slice, slice]]) -> Mask:
    """Areas of colour, as opposed to shadows. A shadow runs on between the boxes or off the page; a drawing ends."""
    red, green, blue = np.moveaxis(colours / np.median(colours[::4, ::4], axis=(0, 1)), 2, 0)
    darkest = np.minimum(np.minimum(red, green), blue)
    # Hues show a pale drawing that lies across a shadow's edge.
    cues = np.dstack([darkest, red / green, green / red, blue / green, green / blue])
    level = np.where(_surely_paper(colours, boxes)[..., None], cues, cues.max())
    for edge in (np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]):
        level[edge] = np.minimum(level[edge], ndimage.grey_closing(cues[edge], (_WIDEST_SPILL, 1)))
    is_low = cues < _FILLED * levelled(cues, level)
    return np.asarray(is_low[..., 0] | opened(is_low.any(axis=2), 2))  # a narrow tint is the fringe of a shadow


def _paper_under(colours: Values, filled: Mask) -> Values:
    """For each filled pixel, a blend of the paper at the two ends of lines through it.

    Lines whose ends agree count most. They run along a shadow's edge, which so carries on under the drawing.
    """
    depth, nearest = ndimage.distance_transform_edt(filled, return_indices=True)
    starts, turns = np.argwhere(filled).T[:, None, None], np.linspace(0, np.pi, _DIRECTIONS, endpoint=False)
    ways = np.array([np.sin(turns), np.cos(turns)], dtype=np.float32)[:, None, :, None] * [[[1]], [[-1]]]
    last = np.reshape(filled.shape, (2, 1, 1, 1)) - 1
    lengths = depth[filled]
    for _ in range(5):  # a step as long as the depth can't pass the patch's edge
        rows, columns = (starts + ways * lengths + 0.5).astype(np.intp).clip(0, last)
        lengths = lengths + depth[rows, columns]
    ends = colours[*nearest][rows, columns]
    shares = (lengths[::-1] / lengths.sum(axis=0)).astype(np.float32)
    weights = (abs(np.log(ends[0, ..., 1] / ends[1, ..., 1])) + 0.02) ** -3
    return np.asarray(np.einsum("edp,edpc->pc", shares * weights / weights.sum(axis=0), ends))


def _surely_paper(colours: Values, boxes: list[tuple[slice, slice]]) -> Mask:
    """Large smooth areas that don't lie mostly in one box."""
    # Opening parts two areas that meet at one weak place in a drawing's edge.
    smooth = opened(strongest(np.hypot(*np.gradient(np.log(colours), axis=(0, 1)))) < _SMOOTH, 1)
    areas, count = ndimage.label(smooth)
    sizes = np.bincount(areas.ravel())
    in_one_box = np.max([np.bincount(areas[box].ravel(), minlength=count + 1) for box in boxes], axis=0)
    is_paper: Mask = (sizes > _SMALLEST_PAPER) & (in_one_box < 0.55 * sizes)
    return np.asarray(is_paper[areas] & smooth)
