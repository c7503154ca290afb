"""Convex hulls, each held as its reach in fixed directions, so that all gaps on a face take a few array operations.

A gap measured here is never more than the true gap between the silhouettes. Sines are rounded and no matrix
product is used, so that a layout doesn't depend on the machine's maths libraries.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely

from tearsim.paper.units import Indices, Points

_COUNT = 32
_ANGLES = np.arange(_COUNT) * 2 * np.pi / _COUNT
DIRECTIONS: Points = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(9)
_OPPOSITE = (np.arange(_COUNT) + _COUNT // 2) % _COUNT
_MIRRORED = (_COUNT // 2 - np.arange(_COUNT)) % _COUNT


def lengths(vectors: Points) -> Points:
    return np.asarray(np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2))


def extents(points: Points) -> Points:
    """How far each point lies in each direction."""
    return points[..., :1] * DIRECTIONS[:, 0] + points[..., 1:] * DIRECTIONS[:, 1]


def reach_of(shape: shapely.Geometry) -> Points:
    """How far a shape reaches from (0, 0) in each direction."""
    return np.asarray(extents(shapely.get_coordinates(shape)).max(axis=0).round(4))


def girth(reach: Points) -> Points:
    """Half the width of each hull, where it is narrowest."""
    return np.asarray((reach + reach[..., _OPPOSITE]).min(axis=-1) / 2)


def mirrored(reach: Points) -> Points:
    return reach[..., _MIRRORED]


def corners(reach: Points) -> Points:
    """The corners of the polygons that these reaches bound."""
    ahead, following = np.roll(DIRECTIONS, -1, axis=0), np.roll(reach, -1, axis=-1)
    x = reach * ahead[:, 1] - following * DIRECTIONS[:, 1]
    y = following * DIRECTIONS[:, 0] - reach * ahead[:, 0]
    return np.asarray(np.stack([x, y], axis=-1) / DIRECTIONS[1, 1])


def partings(offsets: Points, ours: Points, theirs: Points) -> Points:
    """In each direction, the width of the clear strip between two hulls. The widest is their gap."""
    return extents(offsets) - ours - theirs[..., _OPPOSITE]


def footprint(reach: Points, gap: float) -> Points:
    """The area of each hull with half the gap all round it."""
    x, y = np.moveaxis(corners(reach + gap / 2), -1, 0)
    return np.asarray((x * np.roll(y, -1, axis=-1) - y * np.roll(x, -1, axis=-1)).sum(axis=-1) / 2)


@dataclass(frozen=True, eq=False)
class Hulls:
    at: Points
    reach: Points

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 2)), np.empty((0, _COUNT)))

    @cached_property
    def radii(self) -> Points:
        return np.asarray(self.reach.max(axis=1))

    def __getitem__(self, chosen: Indices | list[int]) -> "Hulls":
        return Hulls(self.at[chosen], self.reach[chosen])

    def __add__(self, other: "Hulls") -> "Hulls":
        return Hulls(np.concatenate([self.at, other.at]), np.concatenate([self.reach, other.reach]))

    def joined(self) -> "Hulls":
        """The one hull round all of these."""
        middle = (self.at.min(axis=0) + self.at.max(axis=0)) / 2
        return Hulls(middle[None], (extents(self.at - middle) + self.reach).max(axis=0)[None])

    def near(self, point: Points, distance: float) -> Indices:
        return np.flatnonzero(lengths(self.at - point) - self.radii <= distance)

    def gaps(self, places: Points, reach: Points) -> Points:
        """For one more hull at each of `places`, its gap to the nearest of these; below 0 is an overlap."""
        strips = partings(self.at[None] - places[:, None], reach, self.reach[None])
        return np.asarray(strips.max(axis=2).min(axis=1))
