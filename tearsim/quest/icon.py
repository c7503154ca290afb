"""An icon printed on one face of a sheet."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from tearsim.paper.units import Point, Ring, Side
from tearsim.quest.kinds import Area, Kind, Shape, areas_only, enclosed, solid


@dataclass(frozen=True)
class Icon:
    """Either its kind's art, placed by `at`, `size` and `rotate`; or its own `rings`, perhaps with its own `art`.

    All its coordinates are as seen on its own face.
    """

    id: str
    kind: Kind
    at: Point | None = None
    size: float = 0
    rotate: float = 0
    rings: tuple[Ring, ...] = field(default=(), repr=False)
    art: tuple[Shape, ...] = field(default=(), repr=False)
    notes: str = field(default="", repr=False)

    @property
    def side(self) -> Side:
        return self.kind.side

    @cached_property
    def silhouette(self) -> Area:
        if self.at is not None:
            return self._placed(self.kind.silhouette)
        parts = [enclosed(ring) for ring in self.rings]
        return parts[0] if len(parts) == 1 else solid(parts)

    @cached_property
    def painted(self) -> tuple[tuple[Area, str], ...]:
        """Each area with its colour, in painting order."""
        if self.at is not None:
            return tuple((self._placed(area), fill) for area, fill in self.kind.painted)
        if not self.art:
            return ((self.silhouette, self.kind.colour),)
        clipped = ((areas_only(shape.area & self.silhouette), shape.fill) for shape in self.art)
        return tuple((area, fill) for area, fill in clipped if not area.is_empty)

    def _placed(self, unit: Area) -> Area:
        angle = math.radians(self.rotate % 360)
        # With y running down, the usual matrix turns clockwise.
        turn = self.size * np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]).round(15)
        return shapely.transform(unit, lambda points: points @ turn + np.array(self.at))
