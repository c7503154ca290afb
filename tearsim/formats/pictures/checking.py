"""The last step before a cut-out is used: is it steady, and does it look like a whole figure?"""

from functools import cache

import numpy as np

from tearsim.formats.pictures.drawings import find_drawings
from tearsim.formats.pictures.marks import Marks
from tearsim.formats.pictures.masks import Mask, convex_hull, edge_of, narrowed, part_sizes, resized, strongest, widened
from tearsim.quest.icons import span

_STEADY = 0.85  # intersection over union


def steady_drawings(marks: Marks, strictness: float, *, as_one: bool) -> tuple[Mask, list[Mask]] | None:
    """The marks and drawings at the faintest contrast where a small change of it leaves the first drawing as it is.

    Grain and smudges come and go with the contrast, and a figure stays. None if nothing does.
    """

    @cache
    def at(step: int) -> tuple[Mask, list[Mask]]:
        mask = marks.mask(strictness * 1.4**step)
        return mask, find_drawings(marks, mask, as_one=as_one)

    if marks.exact or not at(0)[1]:
        return at(0)
    for step in (0, 1, 2, 3, -1):
        if not at(step)[1]:
            continue
        hull = convex_hull(at(step)[1][0])
        others = (convex_hull(other) for beside in (step + 1, step - 1) for other in at(beside)[1][:4])
        if any(hull.intersection(other).area > _STEADY * hull.union(other).area for other in others):
            return at(step)
    return None


def faults(marks: Marks, mask: Mask, drawings: list[Mask], figure: Mask) -> list[str]:
    """What is wrong with the figure, which is the first drawing filled in."""
    page, taken, outline = marks.page, np.logical_or.reduce(drawings), edge_of(figure)
    size = span(convex_hull(figure)) + 1
    share = size / span(convex_hull(page))
    middle = page & ~edge_of(page, max(page.shape) // 8)
    parts = part_sizes(figure)
    sharp, most_parts, most_cut_off = outline, len(parts), 0.6 if marks.exact else 0.3
    if photograph := marks.photograph:
        sharp = resized(widened(photograph.sharp_edges, 1), mask.shape)
        around = page & ~widened(taken | figure, 6)
        # A sun's rays are parts too, but they lie on clean paper. A scene's ground is busy, or has many hues.
        if (around & ~resized(photograph.bare, mask.shape)).sum() > 0.05 * around.sum():
            most_parts, most_cut_off = 6, 0.13
        colours = photograph.plain[photograph.bare][::5] + np.float32(20)
        hues = colours / colours.mean(axis=1, keepdims=True)
        if np.percentile(strongest(abs(hues - np.median(hues, axis=0))), 85) > 0.17:
            most_parts = 2
    found = {
        "fills the picture": edge_of(page, 3)[outline].mean() > most_cut_off,
        "runs off the page": (narrowed(drawings[0], 2) & widened(~page, 4)).sum() > 0.1 * size,
        "leaves much out": (mask & middle & ~taken).sum() > 0.4 * taken.sum(),
        "has no edge": (sharp & outline & taken).sum() < 0.75 * (outline & taken).sum(),
        "crumbs": parts.max() < 0.25 * figure.sum() or len(parts) > most_parts,
        "a speck": share < 0.07,
        "a sliver": figure.sum() < 0.1 * size**2 and (share < 0.25 or len(drawings) > 1),
    }
    return [fault for fault, is_found in found.items() if is_found]
