"""Lower bounds on the length of tearing, by the Cauchy-Crofton formula.

A curve's length is in proportion to the number of straight lines that cross it. Along any line, two icons in a row
that end up on different pieces have a tear between them, and each other piece that passes there adds one more.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from tearsim.paper.units import Geometries
from tearsim.solver.rings import Numbers, spots_of

_DIRECTIONS = 16
#: The most that a tear 1 mm long can measure across all the directions together.
_MOST = 1 / np.sin(np.pi / (2 * _DIRECTIONS))


class Crofton:
    def __init__(self, paper: shapely.Polygon, icons: Geometries, margin: float) -> None:
        self._hulls = _apart(icons, margin, paper)
        self._present = np.flatnonzero(~shapely.is_missing(self._hulls))
        self._convex = bool(paper.convex_hull.area - paper.area < 1e-6)
        spots = spots_of(self._hulls[self._present])
        counts = shapely.get_num_coordinates(self._hulls[self._present])
        owner, lasts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - 1
        #: Each icon's shadow in each direction, measured without the gaps where a line would meet no icon.
        self._low, self._high = np.full((2, len(icons), _DIRECTIONS), np.nan)
        #: For pairs of icons, the tearing that it takes to part them.
        self.parting = Counter[tuple[int, int]]()
        for n in range(_DIRECTIONS if len(counts) else 0):
            turned = spots * np.exp(1j * np.pi * n / _DIRECTIONS)
            turned = turned[np.lexsort((turned.real, owner))]
            self._sweep(n, turned[lasts - counts + 1], turned[lasts])
        if not self._convex:  # a line that leaves the paper parts its icons for nothing
            pairs = list(self.parting)
            spans = shapely.convex_hull(shapely.multipolygons(self._hulls[np.reshape(pairs, (-1, 2)).astype(int)]))
            for n in np.flatnonzero(~shapely.covers(paper, spans)).tolist():
                del self.parting[pairs[n]]

    def _sweep(self, direction: int, left: np.ndarray, right: np.ndarray) -> None:
        """Between two icons' edges, all parallel lines meet the same icons in the same order."""
        cuts = np.unique([left.real, right.real])
        first, last = np.searchsorted(cuts, left.real), np.searchsorted(cuts, right.real)
        icon = np.repeat(np.arange(len(left)), last - first)
        slab = np.arange(len(icon)) - np.repeat(np.cumsum(last - first) - last, last - first)
        along = ((cuts[slab] + cuts[slab + 1]) / 2 - left.real[icon]) / (right - left).real[icon]
        order = np.lexsort((left.imag[icon] + along * (right - left).imag[icon], slab))
        icon, slab, widths = self._present[icon[order]], slab[order], np.diff(cuts) / _MOST
        in_a_row = slab[1:] == slab[:-1]
        a, b, count = icon[:-1][in_a_row], icon[1:][in_a_row], len(self._hulls)
        pairs, pair = np.unique(np.minimum(a, b) * count + np.maximum(a, b), return_inverse=True)
        for key, length in zip(pairs.tolist(), np.bincount(pair, widths[slab[1:][in_a_row]]).tolist(), strict=True):
            self.parting[divmod(key, count)] += length
        met = np.append(0, np.cumsum(widths * (np.bincount(slab, minlength=len(widths)) > 0)))
        self._low[self._present, direction], self._high[self._present, direction] = met[first], met[last]

    def passing(self, groups: Sequence[tuple[int, ...]]) -> Numbers:
        """For groups of one size, the tearing on lines that cross the piece but none of its icons."""
        members = np.array(groups)
        if not self._convex:
            return np.zeros(len(members))
        low, high = np.sort(self._low[members], axis=1), np.sort(self._high[members], axis=1)
        return np.asarray(np.nansum(np.clip(low[:, 1:] - high[:, :-1], 0, None), axis=(1, 2)))


def _apart(icons: Geometries, margin: float, paper: shapely.Polygon) -> Geometries:
    """Convex stand-ins on the paper that don't meet: each a padded icon's hull if that fits, or less, or None."""
    parts, owner = shapely.get_parts(icons, return_index=True)
    order = np.lexsort((-shapely.area(parts), owner))
    bodies = parts[order[np.diff(owner[order], prepend=-1) != 0]]
    hulls = shapely.convex_hull(bodies)
    shapes = shapely.buffer(hulls, margin, quad_segs=3)

    def crowded() -> np.ndarray:
        a, b = shapely.STRtree(shapes).query(shapes, predicate="intersects")
        return np.union1d(a[a != b], np.flatnonzero(~shapely.covers(paper, shapes)))

    shrunk = crowded()
    shapes[shrunk] = hulls[shrunk]
    shrunk = crowded()
    radii = shapely.maximum_inscribed_circle(bodies[shrunk])
    shapes[shrunk] = shapely.buffer(shapely.get_point(radii, 0), shapely.length(radii), quad_segs=3)
    shapes[crowded()] = None
    return np.asarray(shapes)
