"""Finds the printed lines of ruled and squared paper, which can be as dark as the pencil that crosses them.

What sets them apart is that they run in from the sides of the page, and nearly straight.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from tearsim.formats.pictures.masks import Mask, Values

_RUN = 12  # pixels in which a line may drift sideways by one, as perspective and curled paper make it
_SAMPLE = 3_000  # pixels
_MARGIN = 0.04  # of the picture's length: lines may stop this far short of the page's edge


def ruled_lines(contrast: Values, lines: Mask, page: Mask) -> Values:
    """For each pixel, the contrast of the printed line that runs through it. `lines` is all that may be one."""
    angle = _slant(lines)
    ruled = ndimage.minimum_filter(page, 2 * round(_MARGIN * max(page.shape)) + 1, mode="constant")
    image = Image.fromarray(np.where(ruled, contrast, 1).astype(np.float32))
    square = np.asarray(image.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor=1))
    found = Image.fromarray(np.maximum(_across(square), _across(square.T).T)).rotate(-angle, expand=True)
    left, top = (found.width - image.width) // 2, (found.height - image.height) // 2
    return ndimage.maximum_filter(np.asarray(found.crop((left, top, left + image.width, top + image.height))), 3)


def _slant(lines: Mask) -> float:
    """The degrees by which the page is turned: seen along them, ruled lines pile up in the fewest places."""
    points = np.argwhere(lines)
    points = np.random.default_rng(0).permutation(points)[:_SAMPLE]
    angles = np.radians(np.arange(-45, 135, 1))
    places = (points @ [np.cos(angles), -np.sin(angles)] + 2 * max(lines.shape)).astype(np.intp)
    piling = [np.square(np.diff(np.bincount(column // 2))).sum() for column in places.T]
    return float(np.argmax(piling) % 90 - 45)


def _across(contrast: Values) -> Values:
    """The contrast that can be kept up on a nearly level path to each pixel, from the left side or the right."""
    height, width = contrast.shape
    thick = np.pad(ndimage.maximum_filter1d(contrast, 3, axis=0), ((0, 0), (0, -width % _RUN)), constant_values=1)
    runs = thick.reshape(height, -1, _RUN).mean(axis=2).T
    from_left, from_right = runs.copy(), runs[::-1].copy()
    for reached in (from_left, from_right):
        for n in range(1, len(reached)):
            np.minimum(reached[n], ndimage.maximum_filter1d(reached[n - 1], 3), out=reached[n])
    return np.asarray(np.maximum(from_left, from_right[::-1]).T.repeat(_RUN, axis=1)[:, :width])
