"""Which shapes meet or nearly meet, in bounded time however they are piled up."""

from collections.abc import Callable, Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.errors import within_limit
from tearsim.paper.units import Geometries, Indices

#: Less than this is rounding, not an overlap.
TOUCH = 1e-3
_WORK = 40_000_000
_WORK_PER_TEST = 40  # beside one for each vertex

Test = Callable[[shapely.Geometry, Geometries], NDArray[np.bool_]]


def overlapping(shape: shapely.Geometry, others: Geometries) -> NDArray[np.bool_]:
    """Shapes that only touch don't overlap."""
    found = shapely.intersects(shape, others)
    if found.any():
        inner = shapely.buffer(shape, -TOUCH, quad_segs=1)
        shapely.prepare(inner)
        found[found] = shapely.intersects(inner, others[found])
    return np.asarray(found)


class Search:
    """Searches that share one allowance of work. Each shape stops looking once it has found `enough`."""

    def __init__(self, shapes: Geometries, enough: int) -> None:
        self._enough = enough
        # Copies, as preparing changes a geometry that other threads may be using.
        self.shapes: Geometries = shapely.from_wkb(shapely.to_wkb(shapes))
        shapely.prepare(self.shapes)
        self._boxes = shapely.bounds(self.shapes).reshape(-1, 4)
        self._costs = shapely.get_num_coordinates(self.shapes) + _WORK_PER_TEST
        self._work = 0

    def overlaps(self, ours: Indices, theirs: Indices) -> Iterator[tuple[int, list[int]]]:
        return self._partners(ours, theirs, 0, overlapping)

    def within(self, ours: Indices, theirs: Indices, gap: float) -> Iterator[tuple[int, list[int]]]:
        """Those that are closer than the gap, or touch."""
        reach = max(gap - TOUCH, 0)
        return self._partners(ours, theirs, reach, lambda shape, others: shapely.dwithin(shape, others, reach))

    def gap(self, one: int, other: int) -> float:
        # Unlike `distance`, this uses the prepared index.
        return float(shapely.length(shapely.shortest_line(self.shapes[one], self.shapes[other])))

    def _partners(self, ours: Indices, theirs: Indices, reach: float, test: Test) -> Iterator[tuple[int, list[int]]]:
        """Each of ours, with those of theirs that pass the test."""
        tree = shapely.STRtree(self.shapes[theirs])
        boxes = shapely.box(*(self._boxes[ours] + [-reach, -reach, reach, reach]).T)
        for n, box in zip(ours.tolist(), np.asarray(boxes), strict=True):
            waiting = theirs[tree.query(box)]
            waiting = np.sort(waiting[waiting != n])
            found: list[int] = []
            batch_size = self._enough
            while len(waiting) and len(found) < self._enough:
                batch, waiting = waiting[:batch_size], waiting[batch_size:]
                self._work += int(self._costs[batch].sum())
                within_limit(self._work, _WORK, "vertices compared in one check; too many icons' boxes overlap")
                found += batch[test(self.shapes[n], self.shapes[batch])].tolist()
                batch_size *= 2
            yield n, found
