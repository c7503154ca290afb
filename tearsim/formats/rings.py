"""Reading the rings of a sheet file, within the limits on their size."""

from collections import Counter

import numpy as np
import shapely

from tearsim.errors import InputError, within_limit
from tearsim.paper.crowding import RUN, check_crowding, crowded_pairs
from tearsim.paper.tear import as_points
from tearsim.paper.units import Ring

VERTICES = {"the outline": 5_000, "all icons": 500_000, "all art": 1_000_000}
_SAME_POINT = 1e-12  # GEOS divides by an edge's squared length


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
        points = points[(np.abs(points - np.roll(points, -1, axis=0)) > _SAME_POINT).any(axis=1)]
        self.spend(len(points), owner)
        if len(points) < 3:
            raise InputError("a ring needs at least 3 different points")
        for pairs in crowded_pairs([points]) if len(points) > RUN else ():
            self._crowding += pairs
            check_crowding(self._crowding)
        if (reason := str(shapely.is_valid_reason(shapely.polygons(points)))) != "Valid Geometry":
            x, y = map(float, reason.partition("[")[2].rstrip("]").split())
            raise InputError(f"the ring crosses or touches itself at [{x:g}, {y:g}]")
        return tuple(map(tuple, points.tolist()))
