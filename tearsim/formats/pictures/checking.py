"""The last step before a cut-out is used: is it steady, and does it look like a whole figure?"""

from functools import cache

import numpy as np
from PIL import Image

from tearsim.formats.pictures.drawings import find_drawings
from tearsim.formats.pictures.marks import Marks
from tearsim.formats.pictures.masks import (
    Mask,
    convex_hull,
    edge_of,
    filled,
    levelled,
    narrowed,
    part_sizes,
    parts_with,
    resized,
    strongest,
    weakest,
    widened,
)
from tearsim.formats.pictures.silhouette import figure_of
from tearsim.quest.icons import span

_STEADY = 0.85  # intersection over union


def sure_drawings(marks: Marks, strictness: float, gaps: float, *, as_one: bool) -> list[Mask] | None:
    """The drawings, or None if they are doubtful. Only blank paper has none."""
    if (found := _steady(marks, strictness, as_one=as_one)) is None:
        return None
    mask, drawings = found
    if not drawings:
        is_tinted = marks.colour is not None and marks.colour.min() < 0.85 * marks.colour.max() and not marks.exact
        is_busy = marks.photograph and resized(marks.photograph.sharp_edges, mask.shape)[marks.page].mean() > 0.1
        return None if mask.mean() > 0.01 or is_tinted or is_busy else []
    figure = figure_of(drawings[0], gaps, exact=marks.exact)
    return None if _faults(marks, mask, drawings, figure, strictness) else drawings


def _steady(marks: Marks, strictness: float, *, as_one: bool) -> tuple[Mask, list[Mask]] | None:
    """The marks and drawings at the faintest contrast where a small change of it leaves the first drawing as it is.

    Grain and smudges come and go with the contrast, and a figure stays. None if nothing does.
    """

    @cache
    def at(step: int) -> tuple[Mask, list[Mask]]:
        mask = marks.mask(strictness * 1.4**step)
        return mask, find_drawings(marks, mask, as_one=as_one)

    is_crisp = (marks.strength > 2.4 * strictness).sum() > 0.9 * at(0)[0].sum()  # nothing is near the limit
    if marks.exact or is_crisp or not at(0)[1]:
        return at(0)
    for step in (0, 1, 2, 3, -1):
        if not at(step)[1]:
            continue
        hull = convex_hull(at(step)[1][0])
        others = (convex_hull(other) for beside in (step + 1, step - 1) for other in at(beside)[1][:4])
        if any(hull.intersection(other).area > _STEADY * hull.union(other).area for other in others):
            return at(step)
    return None


def _faults(marks: Marks, mask: Mask, drawings: list[Mask], figure: Mask, strictness: float) -> list[str]:
    """What is wrong with the figure, which is the first drawing filled in."""
    page, taken, outline = marks.page, np.logical_or.reduce(drawings), edge_of(figure)
    size = span(convex_hull(figure)) + 1
    share, parts, cut_off = size / span(convex_hull(page)), part_sizes(figure), edge_of(page, 3)[outline].mean()
    left_out = mask & ~taken & ~edge_of(page, max(page.shape) // 8)
    sides = figure[0], figure[-1], figure[:, 0], figure[:, -1]
    found = {
        "fills the picture": cut_off > 0.55,
        "runs off the page": (narrowed(drawings[0], 2) & widened(~page, 4)).sum() > 0.1 * size,
        "leaves much out": left_out.sum() > 0.4 * taken.sum() and edge_of(left_out).sum() > 0.4 * edge_of(taken).sum(),
        "is crumbs": parts.max() < 0.25 * figure.sum() or is_jumble(drawings[0]),
        "lies at the edge": len(drawings) == 1 and not (figure & ~edge_of(page, min(page.shape) // 6)).any(),
        "is a band of a poster": marks.are_on_tile and max(side.mean() for side in sides) > 0.8,
        "is a speck": share < 0.07,
        "is a sliver": figure.sum() < 0.1 * size**2 and (share < 0.25 or len(drawings) > 1),
    }
    if photograph := marks.photograph:
        around = page & ~widened(taken | figure, 6)
        is_busy = (around & ~resized(photograph.bare, mask.shape)).sum() > 0.05 * around.sum()
        colours = photograph.plain[photograph.bare][::5] + np.float32(20)
        hues = colours / colours.mean(axis=1, keepdims=True)
        has_many_hues = np.percentile(strongest(abs(hues - np.median(hues, axis=0))), 85) > 0.17
        sharp = resized(widened(photograph.sharp_edges, 1), mask.shape) & outline & taken
        # Darker patches of the ground were taken for shade. One with an edge may be pale paint.
        shape = photograph.bare.shape
        green, beside = photograph.plain[..., 1] * resized(page, shape), resized(figure, shape)
        shade = photograph.bare & (green < 0.75 * (np.median(colours[:, 1]) - 20))
        shade &= ~parts_with(shade, edge_of(resized(page, shape), 3))
        pale = parts_with(photograph.bare & (green < 0.91 * levelled(green)), widened(beside, 6)) & ~widened(beside, 10)
        has_edge = (pale & widened(~photograph.bare, 3)).sum() > 0.5 * edge_of(pale).sum()
        # Loose parts and soft edges are believed on clean paper, where they may be a sun's rays or a blurred line.
        least_sharp = 0.75 if is_busy or has_many_hues else 0.3 * (np.median(marks.strength[taken]) < 5)
        found |= {
            "is part of a scene": (is_busy and (len(parts) > 6 or cut_off > 0.13))
            or (has_many_hues and len(parts) > 2),
            "has no edge": sharp.sum() < least_sharp * (outline & taken).sum(),
            "has a pale part left out": has_edge and not is_busy and pale.sum() > 0.12 * beside.sum(),
            "hardly stands out": np.median(marks.strength[taken]) < 1.3 * strictness,
            "has scraps of ruled lines": photograph.is_ruled and len(part_sizes(widened(figure, 4))) > 4,
            "may go on into its shadow": 4 * shade.sum() > 0.7 * (taken | figure).sum(),
        }
    return [fault for fault, is_found in found.items() if is_found]


def is_faint_and_broken(image: Image.Image, drawing: Mask, gaps: float) -> bool:
    """Whether its lines are pale, and enclose little of the space that they span."""
    if np.median(weakest(np.asarray(image))[drawing][::7]) <= 195:
        return False
    half = convex_hull(drawing).area / 2
    return bool(filled(drawing).sum() < half and figure_of(drawing, gaps, exact=False).sum() < half)


def is_jumble(drawing: Mask) -> bool:
    """Whether it is very many marks with no main one, as a page of writing or a packed atlas of sprites is."""
    sizes = part_sizes(widened(drawing, 1))
    return bool(len(sizes) > 60 and sizes.max() < 0.2 * sizes.sum())
