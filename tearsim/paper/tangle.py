"""Where a round's segments cross, found in chunks so that a scribble is refused before it costs much."""

import numpy as np

from tearsim.errors import within_limit
from tearsim.paper import limits
from tearsim.paper.segments import Segments, Spots, frame
from tearsim.paper.units import GRID, HAIR, Indices

_CLOSE = 2 * GRID  # more than the diagonal of a grid square
_AT_ONCE = 16_384  # pairs whose arrays stay in the processor's cache


class Tangle:
    """Segments, the spots where they may meet, and a running count that stops at the first limit passed."""

    def __init__(self) -> None:
        self.groups: list[Segments] = []
        #: Every crossing, and every vertex that is close to a segment other than its own two.
        self.meetings: list[Spots] = []
        self._boxes = self._contacts = self._retraces = 0

    def add(self, new: Segments) -> None:
        for i, j in new.index.pairs():
            apart = (new.following[i] != j) & (new.following[j] != i)
            self._meet(new, i[apart], new, j[apart])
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

    def _compare(self, a: Spots, b: Spots, c: Spots, d: Spots) -> None:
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


def _folds(segments: Segments) -> Spots:
    """The far ends of neighbours that turn back or are tiny: only those can come close to each other."""
    starts, stops = segments.ends
    steps = stops - starts
    onward = steps[segments.following]
    close = ((steps * onward.conj()).real <= 0) | (np.minimum(np.abs(steps), np.abs(onward)) <= _CLOSE)
    close &= segments.following >= 0
    return np.concatenate([starts[close], stops[segments.following[close]]])
