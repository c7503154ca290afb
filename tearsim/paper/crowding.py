"""Edges of a ring that lie close together. Checking or shrinking a ring takes time that grows with their pairs."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from tearsim.errors import within_limit
from tearsim.paper import limits
from tearsim.paper.boxes import BoxIndex
from tearsim.paper.segments import Segments, as_multiline, polylines
from tearsim.paper.units import Geometries, Points

#: So few vertices are cheap however they lie.
RUN = 256
_NEIGHBOURS = 3
_RINGS_AT_ONCE = 100


def crowded_pairs(rings: Sequence[Points], reach: float = 0) -> Iterator[int]:
    """How many pairs of one ring's edges have boxes within `reach`, a chunk at a time."""
    # Side by side, so that rings which overlap are not compared.
    shifts = np.cumsum([np.ptp(ring[:, 0]) + 2 * reach + 1 for ring in rings])
    edges = Segments.of([ring - ring.max(axis=0) + (shift, 0) for ring, shift in zip(rings, shifts, strict=True)])
    low, high = np.minimum(edges.starts, edges.stops) - reach / 2, np.maximum(edges.starts, edges.stops) + reach / 2
    for i, j in BoxIndex(np.array([*low.T, *high.T])).pairs():
        yield int(np.count_nonzero(j > i + _NEIGHBOURS))


def check_crowding(pairs: int) -> None:
    within_limit(pairs, limits.CROWDING, "pairs of a shape's edges that crowd each other; smooth or simplify it")


def check_shrinkable(areas: Geometries, depth: float) -> None:
    """Refuse areas too ragged to be shrunk by `depth` in good time."""
    if (shapely.get_num_coordinates(areas).astype(float) ** 2).sum() / 2 <= limits.CROWDING:
        return
    rings, pairs = polylines(shapely.get_rings(shapely.get_parts(areas))), 0
    for first in range(0, len(rings), _RINGS_AT_ONCE):
        # GEOS drops what is flat to a hundredth of the depth, so smooth curves cost little however finely drawn.
        some = [_simplified(ring, depth / 100) for ring in rings[first : first + _RINGS_AT_ONCE]]
        for more in crowded_pairs(some, depth):
            pairs += more
            check_crowding(pairs)


def _simplified(ring: Points, flat: float) -> Points:
    """In short runs, because simplifying a long ragged line is slow too."""
    runs = as_multiline([ring[n : n + RUN + 1] for n in range(0, len(ring) - 1, RUN)])
    return shapely.get_coordinates(shapely.simplify(runs, flat, preserve_topology=False))
