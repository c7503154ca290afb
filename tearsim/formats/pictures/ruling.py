"""Finds the printed lines of ruled and squared paper, which can be as dark as the pencil that crosses them.

What sets them apart is that they run from one side of the page to the other, and nearly straight.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from tearsim.formats.pictures.masks import Mask, Values

_RUN = 12  # pixels in which a line may drift sideways by one, as perspective and curled paper make it
_MARGIN = 0.04  # of the picture's length: lines may stop this far short of the page's edge


def ruled_lines(contrast: Values, page: Mask) -> Values:
    """For each pixel, the contrast of the printed line that runs through it."""
    angle = _slant(np.minimum(contrast, 0.3))
    ruled = ndimage.minimum_filter(page, 2 * round(_MARGIN * max(page.shape)) + 1, mode="constant")
    image = Image.fromarray(np.where(ruled, contrast, 1).astype(np.float32))
    square = np.asarray(image.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor=1))
    found = Image.fromarray(np.maximum(_across(square), _across(square.T).T)).rotate(-angle, expand=True)
    left, top = (found.width - image.width) // 2, (found.height - image.height) // 2
    return ndimage.maximum_filter(np.asarray(found.crop((left, top, left + image.width, top + image.height))), 3)


def _slant(contrast: Values) -> float:
    """The degrees by which most edges are turned from level or upright."""
    smooth = ndimage.gaussian_filter(contrast, 1, truncate=2)
    down, across = np.gradient(smooth)
    edges = across + 1j * down
    return float(np.degrees(np.angle((edges**4 / (abs(edges) ** 2 + 1e-9)).sum()) / 4))


def _across(contrast: Values) -> Values:
    """The contrast that can be kept up on a nearly level path through each pixel, from the left side to the right."""
    height, width = contrast.shape
    thick = np.pad(ndimage.maximum_filter1d(contrast, 3, axis=0), ((0, 0), (0, -width % _RUN)), constant_values=1)
    runs = thick.reshape(height, -1, _RUN).mean(axis=2).T
    from_left, from_right = runs.copy(), runs[::-1].copy()
    for reached in (from_left, from_right):
        for n in range(1, len(reached)):
            np.minimum(reached[n], ndimage.maximum_filter1d(reached[n - 1], 3), out=reached[n])
    return np.minimum(from_left, from_right[::-1]).T.repeat(_RUN, axis=1)[:, :width]
