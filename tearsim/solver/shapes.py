"""What the search needs of each icon's shape. It holds for every round and deal, so it is kept with the sheet."""

from weakref import WeakKeyDictionary

import numpy as np
import shapely

from tearsim.paper.units import ComplexPoints, Geometries, Indices
from tearsim.quest.cores import Cores
from tearsim.quest.sheet import Sheet
from tearsim.solver.geometry import coords_of, grown

#: An outline with more vertices than this is simplified, and its pad is wider by a share of the icon's size.
_PLAIN_VERTICES, _ROUGHNESS = 24, 0.006
#: An anchor is placed to within this share of its icon's size.
_ANCHOR_PRECISION = 1 / 30
_MOST_CLEARANCES = 8


class IconShapes:
    """Arrays with an entry for each of `Sheet.icons`."""

    def __init__(self, sheet: Sheet) -> None:
        self._icons, self._fronts = sheet.silhouettes, len(sheet.front)
        self.hulls: Geometries = shapely.convex_hull(self._icons)
        self.spans = np.ptp(shapely.bounds(self.hulls).reshape(-1, 2, 2), axis=1).max(axis=1)
        self._anchors = np.full(len(self._icons), np.nan, dtype=np.complex128)
        self._pads: dict[float, Geometries] = {}

    def anchors(self, icons: Indices) -> ComplexPoints:
        """The point that lies deepest in each of these icons."""
        new = icons[np.isnan(self._anchors[icons])]
        radii = shapely.maximum_inscribed_circle(self._icons[new], self.spans[new] * _ANCHOR_PRECISION)
        self._anchors[new] = coords_of(radii)[::2]
        return self._anchors[icons]

    def pads(self, clearance: float) -> Geometries:
        """Round each icon's convex hull, which has far fewer vertices, unless that would tie it to another icon."""
        if (pads := self._pads.get(clearance)) is None:
            pads = self._padded(self.hulls, np.arange(len(self.hulls)), clearance)
            a, b = shapely.STRtree(pads).query(pads[: self._fronts], predicate="intersects")
            a, b = a[a != b], b[a != b]
            parted = ~shapely.dwithin(self._icons[a], self._icons[b], 2 * clearance)
            exact = np.union1d(a[parted], b[parted])
            pads[exact] = self.exact_pads(exact, clearance)
            if len(self._pads) < _MOST_CLEARANCES:
                self._pads[clearance] = pads
        return pads.copy()

    def exact_pads(self, icons: Indices, clearance: float) -> Geometries:
        return self._padded(self._icons, icons, clearance)

    def _padded(self, shapes: Geometries, icons: Indices, clearance: float) -> Geometries:
        is_plain = shapely.get_num_coordinates(shapes[icons]) <= _PLAIN_VERTICES
        roughness = np.where(is_plain, 0, _ROUGHNESS * self.spans[icons])
        return np.asarray(grown(shapely.simplify(shapes[icons], roughness), clearance + roughness))


#: By the sheet's cores, which live as long as it does and are quicker to look up.
_KNOWN: WeakKeyDictionary[Cores, IconShapes] = WeakKeyDictionary()


def icon_shapes(sheet: Sheet, cores: Cores) -> IconShapes:
    return _KNOWN.get(cores) or _KNOWN.setdefault(cores, IconShapes(sheet))
