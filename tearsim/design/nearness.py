"""Finding which of many shapes overlap, meet or lie close, within a limit on the work."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.design.findings import LISTED
from tearsim.errors import within_limit
from tearsim.paper.units import Geometries, Indices

#: Less than this is rounding, not an overlap.
TOUCH = 1e-3
# Past this many partners there are more than can be listed, and each shape stops looking once it has one.
_PLENTY = 4 * LISTED + 1
_WORK = 100_000_000
_WORK_PER_TEST = 40  # beside one for each vertex

Test = Callable[[shapely.Geometry, Geometries], NDArray[np.bool_]]


@dataclass
class Partners:
    of: dict[int, list[int]] = field(default_factory=dict)
    #: Whether there are no others.
    complete: bool = True

    @property
    def pairs(self) -> set[tuple[int, int]]:
        return {(min(n, other), max(n, other)) for n, others in self.of.items() for other in others}


def _overlapping(shape: shapely.Geometry, others: Geometries) -> NDArray[np.bool_]:
    """Shapes that only touch don't overlap."""
    found = shapely.intersects(shape, others)
    if found.any():
        inner = shapely.buffer(shape, -TOUCH, quad_segs=1)
        shapely.prepare(inner)
        found[found] = shapely.intersects(inner, others[found])
    return np.asarray(found)


class PairSearch:
    """Searches among some shapes, which share one allowance of work."""

    def __init__(self, shapes: Geometries) -> None:
        # Copies, as preparing changes a geometry that other threads may be using.
        self._shapes: Geometries = shapely.from_wkb(shapely.to_wkb(shapes))
        shapely.prepare(self._shapes)
        self._boxes = shapely.bounds(self._shapes).reshape(-1, 4)
        self._costs = shapely.get_num_coordinates(self._shapes) + _WORK_PER_TEST
        self._work = 0

    def overlaps(self, ours: Indices, theirs: Indices) -> Partners:
        return self._partners(ours, theirs, 0, _overlapping)

    def meeting(self, ours: Indices, theirs: Indices) -> Partners:
        return self._partners(ours, theirs, 0, shapely.intersects)

    def closer(self, ours: Indices | list[int], theirs: Indices, gap: float) -> Partners:
        if (reach := gap - TOUCH) < 0:
            return Partners()
        ours = np.asarray(ours, dtype=int)
        return self._partners(ours, theirs, reach, lambda shape, others: shapely.dwithin(shape, others, reach))

    def gap(self, one: int, other: int) -> float:
        # Unlike `distance`, this uses the prepared index.
        return float(shapely.length(shapely.shortest_line(self._shapes[one], self._shapes[other])))

    def _partners(self, ours: Indices, theirs: Indices, reach: float, test: Test) -> Partners:
        """Each of ours, with those of theirs that pass the test."""
        tree = shapely.STRtree(self._shapes[theirs])
        boxes = shapely.box(*(self._boxes[ours] + [-reach, -reach, reach, reach]).T)
        partners, total = Partners(), 0
        for n, box in zip(ours.tolist(), np.asarray(boxes), strict=True):
            waiting = theirs[tree.query(box)]
            waiting = waiting[waiting != n]
            found: list[int] = []
            batch_size = len(waiting) if total < _PLENTY else 4
            while len(waiting) and not found:
                batch, waiting = waiting[:batch_size], waiting[batch_size:]
                self._work += int(self._costs[batch].sum())
                within_limit(self._work, _WORK, "vertices compared in one check; too many icons' boxes overlap")
                found += batch[test(self._shapes[n], self._shapes[batch])].tolist()
                batch_size *= 4
            partners.of[n] = sorted(found)
            partners.complete &= not len(waiting)
            total += len(found)
        return partners
