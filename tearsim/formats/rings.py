"""Reading the rings of a sheet file, within the limits on their size."""

from collections import Counter

import numpy as np
import shapely

from tearsim.errors import InputError, within_limit
from tearsim.paper.boxes import box_pairs
from tearsim.paper.limits import BOX_PAIRS
from tearsim.paper.tear import as_points
from tearsim.paper.units import Points, Ring
from tearsim.quest.cores import TOLERANCE

VERTICES = {"the outline": 5_000, "all icons": 500_000, "all art": 1_000_000}
_RUN = 64  # vertices that are simplified, or trusted to be cheap, at a time


class RingReader:
    """Checks one file's rings, and keeps count of their vertices."""

    def __init__(self) -> None:
        self._vertices: Counter[str] = Counter()
        self._crowding = 0

    def spend(self, vertices: int, owner: str) -> None:
        self._vertices[owner] += vertices
        within_limit(self._vertices[owner], VERTICES[owner], f"vertices of {owner}")

    def read(self, given: object, owner: str) -> Ring:
        """An open, simple ring."""
        points = as_points(given)
        points = points[(points != np.roll(points, -1, axis=0)).any(axis=1)]
        self.spend(len(points), owner)
        if len(points) < 3:
            raise InputError("a ring needs at least 3 different points")
        if len(points) > _RUN:
            self._check_crowding(points)
        if (reason := str(shapely.is_valid_reason(shapely.Polygon(points)))) != "Valid Geometry":
            x, y = map(float, reason.partition("[")[2].rstrip("]").split())
            raise InputError(f"the ring crosses or touches itself at [{x:g}, {y:g}]")
        return tuple(map(tuple, points.tolist()))

    def _check_crowding(self, points: Points) -> None:
        """Checking and shrinking a ring takes time that grows with how many of its edges lie close together."""
        runs = [shapely.LineString(points[n : n + _RUN + 1]) for n in range(0, len(points) - 1, _RUN)]
        kept = shapely.get_coordinates(shapely.simplify(runs, TOLERANCE / 100, preserve_topology=False))
        low, high = np.minimum(kept[:-1], kept[1:]), np.maximum(kept[:-1], kept[1:])
        boxes = np.asarray(shapely.box(*(low - TOLERANCE / 2).T, *(high + TOLERANCE / 2).T))
        for ours, theirs in box_pairs(shapely.STRtree(boxes), boxes):
            self._crowding += int((theirs > ours + 1).sum())
            within_limit(self._crowding, BOX_PAIRS, "pairs of a ring's edges that crowd each other; simplify the shape")
