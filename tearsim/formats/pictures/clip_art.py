"""What lies round a figure in clip art and product photographs, and is no part of it: shadows and checkerboards."""

import numpy as np
from scipy import ndimage

from tearsim.formats.pictures.masks import Mask, Pixels, Values, filled, narrowed, rim_of, strongest, widened
from tearsim.quest.icons import LUMA

# Levels out of 255.
_NEUTRAL = 14
_FAINTEST_EDGE = 7
#: The share of a change over 10 pixels that falls within 2. An even slope has 0.2.
_SHARPNESS = 0.42
_IN_FOCUS = 0.6  # the same share, at the sharpest edges
_DEEPEST_SHADOW = 0.3  # of the ground's brightness
_LEAST_LEFT = 0.25  # of the marks: with less, the soft patch is itself the figure
_FEWEST_SQUARES = 8  # along a side


def without_soft_shadow(mask: Mask, pixels: Pixels, ground: Values) -> Mask:
    """Without grey that fades into a light ground. A grey part of the figure has a sharp edge, so it stays."""
    grey, level = (pixels @ np.array(LUMA, np.float32)).round().astype(np.uint8), float(ground @ LUMA)
    tint = strongest(abs(pixels - grey[..., None] * (ground / level).astype(np.float32)))
    tint[grey < _DEEPEST_SHADOW * level] = np.inf
    step, slope = (widened(grey, reach) - ~widened(~grey, reach) for reach in (1, 5))
    even = (step < _FAINTEST_EDGE) | (step < _SHARPNESS * slope)
    edges = step > 3 * _FAINTEST_EDGE
    if not edges.any() or np.percentile(step[edges] / slope[edges], 90) < _IN_FOCUS:
        return mask  # in a blurred or much enlarged picture, the figure's own edges are soft
    shadow = _fading_patches(mask, even & (tint < _NEUTRAL))
    if shadow.sum() < 0.02 * mask.sum():
        return mask
    # JPEG spreads the figure's colour into the shadow beside it.
    reached = ndimage.binary_dilation(shadow, iterations=10, mask=even & (tint < 3 * _NEUTRAL))
    kept = mask & ~reached & ~(widened(reached, 2) & (tint < 2 * _NEUTRAL))
    return mask if _is_broken(kept, mask, tint < _NEUTRAL) else kept


def _is_broken(kept: Mask, whole: Mask, grey: Mask) -> bool:
    """Whether part of the figure went with the shadow: most of it, what held it together, or some of its grey body."""
    if kept.sum() < _LEAST_LEFT * whole.sum() or _main_share(kept) < 0.93 * _main_share(whole):
        return True
    if grey[kept].mean() < 0.6:
        return False
    depth = ndimage.distance_transform_cdt(filled(whole))
    return bool(0.3 < filled(kept)[depth > 0.7 * depth.max()].mean() < 0.85)


def _fading_patches(mask: Mask, smooth: Mask) -> Mask:
    """The smooth patches that fade along most of their outer border. A pale part of the figure does in a few places."""
    wide = narrowed(smooth, 2)  # so that none leaks into the figure where its edge is faint
    labels, count = ndimage.label(wide & mask)
    outside = ~filled(mask)
    fading, sharp = (widened(outside & found, 5) for found in (wide, ~smooth & widened(mask, 1)))
    soft, hard = (np.bincount(labels[found], minlength=count + 1) for found in (fading & ~sharp, sharp))
    return np.asarray((soft > 2 * hard)[labels] & wide & mask)


def _main_share(mask: Mask) -> float:
    areas = np.bincount(ndimage.label(widened(mask, 1))[0][mask])
    return float(areas.max() / areas.sum())


def off_checkerboard(pixels: Pixels) -> Values | None:
    """If grey squares stand for transparency, as in a saved preview: each pixel's contrast with both greys."""
    rim = rim_of(pixels)
    dark, light = np.percentile(rim[:, 1], (15, 85))
    is_either = np.minimum(strongest(abs(rim - dark)), strongest(abs(rim - light))) < 3 + (light - dark) / 5
    if not 8 < light - dark < 100 or is_either.mean() < 0.6:
        return None
    sides = (pixels[0], pixels[-1]), (pixels[:, 0], pixels[:, -1])
    if not all(any(_alternates(side[:, 1] > (dark + light) / 2) for side in pair) for pair in sides):
        return None
    return strongest(abs(pixels - pixels[..., 1:2].clip(dark - 4, light + 4).astype(np.float32))) / 255


def _alternates(light: Mask) -> bool:
    runs = np.diff(np.flatnonzero(np.diff(light)))
    return len(runs) >= _FEWEST_SQUARES and bool((abs(runs - np.median(runs)) <= 1 + runs / 8).mean() > 0.8)
