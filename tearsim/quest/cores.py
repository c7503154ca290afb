"""Icons' cores, and which pieces carry them whole or in part (rule P7)."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from tearsim.errors import within_limit
from tearsim.paper.boxes import box_pairs
from tearsim.paper.units import GRID, HAIR, Geometries, Indices

TOLERANCE = 0.1
MAX_ICON_PIECE_PAIRS = 500_000

Carried = dict[int, list[int]]


@dataclass(frozen=True, eq=False)
class Cores:
    """Arrays with an entry for each icon, in front coordinates."""

    shapes: Geometries
    #: A grid step smaller, so that a piece which meets one overlaps the core by more than rounding.
    insides: Geometries
    #: A point in each part of each core, and the icon that it belongs to.
    marks: shapely.STRtree
    marked: Indices
    empty: Indices

    @classmethod
    def of(cls, silhouettes: Geometries, tolerance: float) -> Self:
        # A hair less, so that a tear exactly `tolerance` deep touches the core whatever the rounding.
        shapes = shapely.buffer(silhouettes, HAIR - tolerance) if tolerance > HAIR else silhouettes
        insides = shapely.buffer(silhouettes, -tolerance - GRID)
        parts, marked = shapely.get_parts(insides, return_index=True)
        marks = shapely.STRtree(shapely.point_on_surface(parts))
        return cls(shapes, insides, marks, marked, np.flatnonzero(shapely.is_empty(insides)))

    def carried(self, pieces: Geometries, lines: shapely.MultiLineString) -> tuple[Carried, Carried]:
        """For each piece's number, the numbers of its whole icons and of its partial ones, in file order."""
        piece_tree = shapely.STRtree(pieces)
        pairs = 0
        for icons, _ in box_pairs(piece_tree, self.shapes):
            pairs += len(icons)
            within_limit(pairs, MAX_ICON_PIECE_PAIRS, "pairs of an icon and a piece whose boxes overlap")

        torn = np.zeros(len(self.shapes), dtype=bool)
        torn[shapely.STRtree(self.shapes).query(lines, predicate="intersects")] = True

        # No line enters an untorn core, so one point places each of its parts.
        piece, mark = self.marks.query(pieces, predicate="contains")
        icon = self.marked[mark]
        (piece, icon), parts_here = np.unique([piece[~torn[icon]], icon[~torn[icon]]], axis=1, return_counts=True)
        whole = parts_here == np.bincount(self.marked)[icon]

        torn_icons = np.flatnonzero(torn)
        torn_piece, hit = shapely.STRtree(self.insides[torn_icons]).query(pieces, predicate="intersects")
        partial = np.concatenate([piece[~whole], torn_piece]), np.concatenate([icon[~whole], torn_icons[hit]])
        return _by_piece(piece[whole], icon[whole]), _by_piece(*partial)


def _by_piece(piece: Indices, icon: Indices) -> Carried:
    carried = defaultdict(list)
    order = np.argsort(icon, kind="stable")
    for key, value in zip(piece[order].tolist(), icon[order].tolist(), strict=True):
        carried[key].append(value)
    return dict(carried)
