"""The icons' cores, and which pieces carry them whole or in part (rule P7)."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.errors import within_limit
from tearsim.paper.crossings import check_shrinkable
from tearsim.paper.segments import box_pairs
from tearsim.paper.units import GRID, HAIR, Geometries, Indices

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
        check_shrinkable(silhouettes, tolerance)
        # A hair less, so that a tear exactly `tolerance` deep touches the core whatever the rounding.
        shapes = shapely.buffer(silhouettes, HAIR - tolerance) if tolerance > HAIR else silhouettes
        insides = shapely.buffer(shapes, -GRID)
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
        return self.placed(pieces, np.zeros(len(pieces), dtype=np.intp), torn[None])

    def placed(self, pieces: Geometries, copy: Indices, torn: NDArray[np.bool_]) -> tuple[Carried, Carried]:
        """The same for many copies of the sheet: `copy` ascends with the pieces, and `torn` is by copy and icon."""
        # No line enters an untorn core, so one point places each of its parts.
        piece, mark = self.marks.query(pieces, predicate="contains")
        icon = self.marked[mark]
        pairs, parts_here = np.unique((piece * torn.shape[1] + icon)[~torn[copy[piece], icon]], return_counts=True)
        piece, icon = np.divmod(pairs, max(1, torn.shape[1]))
        whole = parts_here == np.bincount(self.marked)[icon]

        partial = [np.array([piece[~whole], icon[~whole]])]
        firsts = np.searchsorted(copy, np.arange(len(torn) + 1))
        for icons, first, stop in zip(map(np.flatnonzero, torn), firsts, firsts[1:], strict=False):
            on, hit = shapely.STRtree(self.insides[icons]).query(pieces[first:stop], predicate="intersects")
            partial.append(np.array([on + first, icons[hit]]))
        return _by_piece(piece[whole], icon[whole]), _by_piece(*np.concatenate(partial, axis=1))


def _by_piece(piece: Indices, icon: Indices) -> Carried:
    order = np.lexsort((icon, piece))
    pieces, firsts = np.unique(piece[order], return_index=True)
    icons, spans = icon[order].tolist(), pairwise([*firsts.tolist(), len(icon)])
    return {number: icons[first:stop] for number, (first, stop) in zip(pieces.tolist(), spans, strict=True)}
