"""Finds the ground in a photograph: the paper, table or cloth that lies round the figure.

Light changes gradually, and things have sharp edges. So the picture is divided at its sharp edges, and the ground is a
large smooth region: a page in the middle, or else the region along the picture's edge.
"""

import numpy as np
from scipy import ndimage

from tearsim.formats.pictures.masks import (
    Mask,
    Pixels,
    Values,
    convex_hull,
    drawn,
    edge_of,
    filled,
    levelled,
    narrowed,
    oblongness,
    opened,
    parts_with,
    resized,
    strongest,
    widened,
)

# Changes of colour over three pixels, as shares of the brighter side.
_FAINTEST_EDGE, _SURE_EDGE = 0.03, 0.25
#: The share of a change over nine pixels that a sharp edge has within three. An even slope has a third.
_SHARPNESS = 0.5
# A shadow leaves at least this much light, and tints the ground by no more than this.
_DEEPEST_SHADOW, _SHADOW_TINT = 0.4, 0.13
# Shares of the picture.
_SMALLEST_PAGE, _LEAST_GROUND = 0.1, 0.04


def find_ground(pixels: Pixels, plain: Pixels, within: Mask) -> tuple[Mask, Mask] | None:
    """The ground with all that lies on it, and where it is bare. None for a scene, or a picture busy up to its edges.

    `plain` is the picture without its thin lines.
    """
    step, is_sharp = edges_of(plain)

    def smooth_on(area: Mask) -> Mask:
        return np.asarray(area & ~widened(is_sharp & (step > 3 * np.percentile(step[area], 35)), 1))

    page = _page(plain, smooth_on(within), within)
    smooth = smooth_on(page)  # the table's grain says nothing of the page's
    bare = _ground_region(plain, smooth, page, may_lie_inside=False)
    if bare.mean() < _LEAST_GROUND:
        return None
    share, colour = page.sum() / within.sum(), plain[bare].mean(axis=0)
    is_paper = _is_light(colour) and page[tuple(np.argwhere(within).mean(axis=0).astype(int))]
    if (share < 0.75 and not is_paper) or page.mean() < _SMALLEST_PAGE or bare[edge_of(page, 7)].mean() < 0.4:
        return None
    too_dark = strongest(plain) < _DEEPEST_SHADOW * colour.max() - 5
    lines = ndimage.uniform_filter(strongest(np.maximum(plain, pixels) - pixels), 9)
    crowded = lines > 0.15 * max(90, colour.max()) + 2 * np.median(lines[bare])
    strong = page & ~smooth & (step > max(0.1, 6 * float(np.percentile(step[page], 35))))
    enclosed = narrowed(filled(widened(strong & ~parts_with(strong, edge_of(page)), 5)), 7)  # in spite of gaps
    bare &= ~widened(_soft_patches(plain, page) | too_dark | crowded | enclosed, 1)
    bare = parts_with(bare, edge_of(page, 8))
    return (page, bare) if bare.any() else None


def _is_light(colour: Values) -> bool:
    return bool(colour.min() > 60 and colour.mean() > 100)


def _page(plain: Pixels, smooth: Mask, within: Mask) -> Mask:
    """The part of the picture that the ground spans, which leaves out a table round a sheet of paper."""
    # Broad regions come first: they leave out a carpet, and a gap in the paper's edge joins nothing to them.
    for regions, most in ((opened(smooth, 3), 0.85), (smooth, 0.97)):
        ground = _ground_region(plain, regions, within, may_lie_inside=True)
        if ground.mean() > _LEAST_GROUND:
            page = within & (np.asarray(drawn(convex_hull(ground), within.shape[::-1])) > 0)
            if page.sum() < most * within.sum():
                inside, outside = (np.median(plain[area][::5], axis=0) for area in (ground, within & ~page))
                if regions is smooth or (_is_light(inside) and abs(inside - outside).max() > 0.25 * inside.max()):
                    return np.asarray(page)
    return within


def edges_of(pixels: Pixels) -> tuple[Values, Mask]:
    """How much the colour changes at each pixel, and where that is an edge and not a slope."""

    def change(reach: int) -> Values:
        top = widened(pixels, reach)
        return strongest(top - narrowed(pixels, reach)) / np.maximum(strongest(top), np.float32(90))

    step = change(1)
    return step, (step > _FAINTEST_EDGE) & ((step > _SHARPNESS * change(4)) | (step > _SURE_EDGE))


def _ground_region(plain: Pixels, smooth: Mask, page: Mask, *, may_lie_inside: bool) -> Mask:
    labels, count = ndimage.label(smooth)
    if not count:
        return smooth
    rim = edge_of(page, 2)
    sizes, contact = (np.bincount(labels[found], minlength=count + 1) for found in (smooth, smooth & rim))
    sums = [np.bincount(labels.ravel(), plain[..., channel].ravel(), count + 1) for channel in range(3)]
    colours = np.column_stack(sums) / np.maximum(sizes, 1)[:, None] + 1

    def like(region: int) -> tuple[Mask, Mask]:
        """The regions that could be this one in other light, and those of them in much the same light."""
        ratio = colours / colours[region]
        level = ratio.mean(axis=1)
        same = (strongest(abs(ratio / level[:, None] - 1)) < _SHADOW_TINT) & (sizes > 0)
        return same & (level > _DEEPEST_SHADOW) & (level < 1 / _DEEPEST_SHADOW), same & (abs(level - 1) < 0.1)

    brightest = int(np.argmax(sizes * colours.mean(axis=1) ** 4))
    if may_lie_inside and colours[brightest].mean() > 1.05 * np.median(plain[rim].mean(axis=1)):
        for region in ((like(brightest)[0] & (sizes > 0.02 * page.sum()))[labels], labels == brightest):
            if _is_page(region, rim):
                return np.asarray(region)
    outer = brightest if contact[brightest] > 0.2 * rim.sum() else int(np.argmax(contact))
    shaded, same = like(outer)
    shaded &= colours[outer].min() < 252  # pure white is no photographed paper, so what is grey on it is drawn
    return np.asarray(((same & (contact > 0)) | (shaded & (contact > 0.08 * rim.sum())))[labels])


def _is_page(region: Mask, rim: Mask) -> bool:
    """Whether it is a large oblong that lies mostly inside the picture."""
    if region.mean() < _SMALLEST_PAGE / 2:
        return False
    hull = convex_hull(region)
    is_inside = (region & rim).sum() / 2 < 0.35 * hull.length
    return bool(is_inside and oblongness(hull) > 0.84 and filled(region).sum() > 0.75 * hull.area)


def _soft_patches(plain: Pixels, page: Mask) -> Mask:
    """Patches that have no sharp edge, but are too colourful or too dark for a shadow. Shade from outside is none."""
    floor = (plain * page[..., None])[::2, ::2]
    level = levelled(floor)
    depth = (level - floor) / np.maximum(level, np.float32(90))
    deepest = strongest(depth)
    return resized((deepest > 1 - _DEEPEST_SHADOW) | (deepest + strongest(-depth) > _SHADOW_TINT), page.shape)


def light_on(plain: Pixels, bare: Mask) -> Pixels:
    """The ground's colour everywhere: as it is where it is bare, and carried on from there under the figure."""
    rows, columns = ndimage.distance_transform_cdt(~bare, return_distances=False, return_indices=True)
    light = plain[rows, columns][::4, ::4].astype(np.float32)
    known, fixed = light, widened(bare, 3)
    for size in (21, 21, 11, 11, 5):
        light = np.where(fixed[::4, ::4, None], known, ndimage.uniform_filter(light, (size, size, 1)))
    return np.where(fixed[..., None], plain[rows, columns], resized(light.astype(np.uint8), bare.shape))


def light_under(figure: Mask, plain: Pixels, bare: Mask) -> Pixels:
    """As `light_on`, but pale paint inside the figure is not taken for shade, unless there is such shade round it."""
    outside = bare & ~widened(figure, 2)
    if not (around := outside & widened(figure, 8)).any():
        return light_on(plain, bare)
    darkest, lightest = np.percentile(plain[around], (5, 95), axis=0).astype(np.uint8)
    return np.where((bare & figure)[..., None], plain.clip(darkest, lightest), light_on(plain, outside))
