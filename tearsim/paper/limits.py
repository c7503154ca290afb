"""The limits on a round's tears, and the count that refuses a tangle before GEOS chokes on it."""

from collections.abc import Iterator

import numpy as np
import shapely

from tearsim.errors import within_limit
from tearsim.paper.segments import Segments
from tearsim.paper.units import GRID, HAIR, Geometries, Indices, Points

COORDINATE = 100_000
TEARS = 1_000
STROKES = 20_000
POINTS = 200_000
BOX_PAIRS = 5_000_000
CONTACTS = 50_000
RETRACES = 5_000

_PAIRS_AT_ONCE = 4_000_000


def box_pairs(tree: shapely.STRtree, geometries: Geometries) -> Iterator[tuple[Indices, Indices]]:
    """Indices (into `geometries`, into the tree) of boxes that overlap, in chunks that can't exhaust memory."""
    chunk = max(20, _PAIRS_AT_ONCE // max(1, len(tree)))
    for first in range(0, len(geometries), chunk):
        ours, theirs = tree.query(geometries[first : first + chunk])
        yield ours + first, theirs


class Tangle:
    """A running count of a round's segment pairs, which stops at the first limit that is passed."""

    def __init__(self) -> None:
        self._boxes = self._contacts = self._retraces = 0

    def count(self, ours: Segments, theirs: Segments) -> None:
        for i, j in box_pairs(theirs.tree, ours.shapes):
            if ours is theirs:
                once = (i < j) & (ours.following[i] != j) & (ours.following[j] != i)
                i, j = i[once], j[once]
            self._boxes += len(i)
            within_limit(self._boxes, BOX_PAIRS, "pairs of segments whose boxes overlap in a round; draw fewer lines")
            contacts, retraces = _meetings(ours.starts[i], ours.stops[i], theirs.starts[j], theirs.stops[j])
            self._contacts += contacts
            self._retraces += retraces
            within_limit(self._retraces, RETRACES, "pairs of segments that run along each other in a round")
            check_contacts(self._contacts)


def check_contacts(count: int) -> None:
    within_limit(count, CONTACTS, "pairs of segments that cross or touch in a round")


def _meetings(a: Points, b: Points, c: Points, d: Points) -> tuple[int, int]:
    """How many of the segments ab meet their cd, given that the boxes overlap; and how many run along it."""
    meet, along = np.ones(len(a), dtype=bool), np.zeros(len(a), dtype=bool)
    for start, stop, one, other in ((a, b, c, d), (c, d, a, b)):
        length = np.hypot(*(stop - start).T)
        ux, uy = (stop - start).T / np.maximum(length, HAIR)
        (x1, y1), (x2, y2) = (one - start).T, (other - start).T
        off1, off2 = ux * y1 - uy * x1, ux * y2 - uy * x2
        meet &= (np.minimum(off1, off2) <= HAIR) & (np.maximum(off1, off2) >= -HAIR)
        at1, at2 = ux * x1 + uy * y1, ux * x2 + uy * y2
        shared = np.minimum(np.maximum(at1, at2), length) - np.maximum(np.minimum(at1, at2), 0)
        along |= (np.maximum(np.abs(off1), np.abs(off2)) <= GRID) & (shared > GRID)
    return int((meet | along).sum()), int(along.sum())
