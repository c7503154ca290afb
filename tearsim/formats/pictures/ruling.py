"""Finds the printed lines of ruled and squared paper, which can be as dark as the pencil that crosses them.

What sets them apart is that they run in from the sides of the page, and nearly straight.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from tearsim.formats.pictures.masks import Mask, Values, closed, edge_of, opened

_RUN = 12  # pixels in which a line may drift sideways by one, as perspective and curled paper make it
_FAINTEST, _DARKEST = 0.012, 0.45  # contrasts, where 1 is black on white
_SAMPLE = 3_000  # pixels
_MARGIN = 0.04  # of the picture's length: lines may stop this far short of the page's edge


def without_ruling(contrast: Values, bare: Mask, page: Mask, clutter: float) -> tuple[Values, float] | None:
    """The contrast of the drawing alone, and the usual one of the lines. None if the page is not ruled.

    Lines that lie close together, or on curled paper, can't be counted. They give `clutter`.
    """
    lines = bare & (contrast > max(0.6 * clutter, 2.5 * _FAINTEST))
    printed, counted = _printed(contrast, page, _slant(lines))
    rule, inner = clutter or counted, lines & ~edge_of(page, 25)
    explained = inner & (printed > 0.6 * contrast)
    if not 0 < rule < 0.8 * _DARKEST or explained.sum() <= (0.15 if counted else 0.3) * lines.sum():
        return None
    is_drawn = contrast > 1.4 * np.minimum(printed, min(2.5 * rule, _DARKEST))
    if counted and rule < _DARKEST / 2.5:
        # A faint line is darker in places than the least that it keeps up. Averaging evens out its pixels.
        ink = ndimage.uniform_filter(contrast, 3)
        is_heavy = ink > 1.2 * np.percentile(ink[explained | (inner & (printed > rule / 2))], 80)
        is_drawn = (is_drawn & (printed < rule / 2)) | closed(is_drawn & is_heavy, 2) | opened(is_heavy, 3)
    return contrast * is_drawn, rule


def _printed(contrast: Values, page: Mask, angle: float) -> tuple[Values, float]:
    """The contrast of the line through each pixel. Also their usual one, if they cross the page evenly spaced."""
    ruled = ndimage.minimum_filter(page, 2 * round(_MARGIN * max(page.shape)) + 1, mode="constant")
    image = Image.fromarray(np.where(ruled, contrast, 1).astype(np.float32))
    square = np.asarray(image.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor=1))
    (level, rows), (upright, columns) = level_lines(square), level_lines(square.T)
    most = max(rows, columns, key=len)
    gaps = np.diff(list(most))
    is_even = len(gaps) > 3 and (abs(gaps / np.median(gaps) - 1) < 0.2).sum() > max(2, len(gaps) / 2)
    found = Image.fromarray(np.maximum(level, upright.T)).rotate(-angle, expand=True)
    left, top = (found.width - image.width) // 2, (found.height - image.height) // 2
    printed = ndimage.maximum_filter(np.asarray(found.crop((left, top, left + image.width, top + image.height))), 3)
    return printed, float(np.median(list(most.values()))) if is_even else 0


def _slant(lines: Mask) -> float:
    """The degrees by which the page is turned: seen along them, ruled lines pile up in the fewest places."""
    points = np.argwhere(lines)
    points = np.random.default_rng(0).permutation(points)[:_SAMPLE]
    angles = np.radians(np.arange(-45, 135, 1))
    places = (points @ [np.cos(angles), -np.sin(angles)] + 2 * max(lines.shape)).astype(np.intp)
    piling = [np.square(np.diff(np.bincount(column // 2))).sum() for column in places.T]
    return float(np.argmax(piling) % 90 - 45)


def level_lines(contrast: Values) -> tuple[Values, dict[int, float]]:
    """The contrast that can be kept up on a nearly level path to each pixel, from the left side or the right.

    Also that of each thin line from side to side, by its row in the middle.
    """
    height, width = contrast.shape
    thick = np.pad(ndimage.maximum_filter1d(contrast, 3, axis=0), ((0, 0), (0, -width % _RUN)), constant_values=1)
    runs = thick.reshape(height, -1, _RUN).mean(axis=2).T
    from_left, from_right = runs.copy(), runs[::-1].copy()
    for reached in (from_left, from_right):
        for n in range(1, len(reached)):
            np.minimum(reached[n], ndimage.maximum_filter1d(reached[n - 1], 3), out=reached[n])
    middle = np.minimum(from_left, from_right[::-1])[len(runs) // 2]
    peaks, _ = ndimage.label(middle > _FAINTEST + 1.3 * ndimage.grey_opening(middle, (15,)))
    lines = {(rows.start + rows.stop) // 2: float(middle[rows].max()) for (rows,) in ndimage.find_objects(peaks)}
    return np.maximum(from_left, from_right[::-1]).T.repeat(_RUN, axis=1)[:, :width], lines
