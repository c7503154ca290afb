"""Finding segments that cross or crowd each other, in chunks, so that a scribble is refused early."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from tearsim.errors import within_limit
from tearsim.paper import limits
from tearsim.paper.segments import FEW_VERTICES, BoxIndex, Segments, frame, in_runs, polylines
from tearsim.paper.units import GRID, HAIR, ComplexPoints, Geometries, Indices, Points

_CLOSE = 2 * GRID  # more than the diagonal of a grid square
_AT_ONCE = 16_384  # pairs whose arrays stay in the processor's cache
_NEIGHBOURS = 3
_RINGS_AT_ONCE = 100


class CrossingFinder:
    """Segments, the spots where they may meet, and a running count that stops at the first limit passed."""

    def __init__(self) -> None:
        self.groups: list[Segments] = []
        #: Every crossing, and every vertex that is close to a segment other than its own two.
        self.meetings: list[ComplexPoints] = []
        self._boxes = self._contacts = self._retraces = 0

    def add(self, new: Segments) -> None:
        for i, j in new.index.pairs(new.following):
            self._meet(new, i, new, j)
        for old in self.groups:
            for i, j in old.index.query(new.index.boxes):
                self._meet(new, i, old, j)
        self.groups.append(new)
        self.meetings.append(_folds(new))

    def _meet(self, ours: Segments, i: Indices, theirs: Segments, j: Indices) -> None:
        self._boxes += len(i)
        within_limit(self._boxes, limits.BOX_PAIRS, "pairs of segments whose boxes overlap in a round")
        for first in range(0, len(i), _AT_ONCE):
            some = slice(first, first + _AT_ONCE)
            self._compare(*(spots[i[some]] for spots in ours.ends), *(spots[j[some]] for spots in theirs.ends))

    def _compare(self, a: ComplexPoints, b: ComplexPoints, c: ComplexPoints, d: ComplexPoints) -> None:
        """Each segment from a to b with its partner from c to d."""
        meet, cross, along = np.ones(len(a), dtype=bool), np.ones(len(a), dtype=bool), np.zeros(len(a), dtype=bool)
        for start, stop, ends in ((a, b, np.array([c, d])), (c, d, np.array([a, b]))):
            at, off, length = frame(start, stop, ends)
            left, right = np.minimum(*off), np.maximum(*off)
            cross &= (left < -HAIR) & (right > HAIR)
            shared = np.minimum(np.maximum(*at), length) - np.maximum(np.minimum(*at), 0)
            meet &= (left <= HAIR) & (right >= -HAIR) & (shared >= -HAIR)
            along |= (left >= -GRID) & (right <= GRID) & (shared > GRID)
            self.meetings.append(ends[(np.abs(off) <= _CLOSE) & (at >= -_CLOSE) & (at <= length + _CLOSE)])
        self._contacts += int(np.count_nonzero(meet | along))
        self._retraces += int(np.count_nonzero(along))
        within_limit(self._retraces, limits.RETRACES, "pairs of segments that run along each other in a round")
        limits.check_contacts(self._contacts)
        off_a, off_b = off[:, cross]
        self.meetings.append(a[cross] + (b[cross] - a[cross]) * (off_a / (off_a - off_b)))


def _folds(segments: Segments) -> ComplexPoints:
    """The far ends of neighbours that turn back or are tiny: only those can come close to each other."""
    starts, stops = segments.ends
    steps = stops - starts
    is_tiny, onward = steps.real**2 + steps.imag**2 <= _CLOSE**2, segments.following
    close = ((steps * steps[onward].conj()).real <= 0) | is_tiny | is_tiny[onward]
    folds = np.flatnonzero(close & (onward >= 0))
    return np.concatenate([starts[folds], stops[onward[folds]]])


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
    return shapely.get_coordinates(shapely.simplify(in_runs([ring], FEW_VERTICES), flat, preserve_topology=False))
