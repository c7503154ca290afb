"""The icons' cores, and which pieces carry them whole or in part (rule P7)."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.errors import within_limit
from tearsim.paper.crossings import check_shrinkable
from tearsim.paper.segments import Boxes, Runs, box_pairs, overlaps, stretches
from tearsim.paper.tearing import Torn
from tearsim.paper.units import GRID, HAIR, Geometries, Indices

MAX_ICON_PIECE_PAIRS = 500_000
_MOST_RUN_PAIRS = 100_000


Carried = dict[int, list[int]]


@dataclass(frozen=True, eq=False)
class Cores:
    """Arrays with an entry for each icon, in front coordinates."""

    shapes: Geometries
    #: A grid step smaller, so that a piece which meets one overlaps the core by more than rounding.
    insides: Geometries
    #: Larger by more than rounding, so that an edge which misses one is no tear of the core.
    outsides: Geometries
    #: A point in each part of each core, and the icon that it belongs to.
    marks: Geometries
    marked: Indices
    empty: Indices
    _local: threading.local = field(default_factory=threading.local)

    @classmethod
    def of(cls, silhouettes: Geometries, tolerance: float) -> Self:
        check_shrinkable(silhouettes, tolerance)
        # A hair less, so that a tear exactly `tolerance` deep touches the core whatever the rounding.
        shapes = shapely.buffer(silhouettes, HAIR - tolerance) if tolerance > HAIR else silhouettes
        insides = shapely.buffer(shapes, -GRID)
        parts, marked = shapely.get_parts(insides, return_index=True)
        marks = shapely.point_on_surface(parts)
        outsides = silhouettes if tolerance > 2 * GRID else shapely.buffer(silhouettes, 2 * GRID, quad_segs=2)
        return cls(shapes, insides, outsides, marks, marked, np.flatnonzero(shapely.is_empty(insides)))

    def carried(self, pieces: Geometries, torn: Torn) -> tuple[Carried, Carried]:
        """For each piece's number, the numbers of its whole icons and of its partial ones, in file order."""
        if len(pieces) * len(self.shapes) > MAX_ICON_PIECE_PAIRS:
            pairs = 0
            for icons, _ in box_pairs(shapely.STRtree(pieces), self.shapes):
                pairs += len(icons)
                within_limit(pairs, MAX_ICON_PIECE_PAIRS, "pairs of an icon and a piece whose boxes overlap")
        first_copy = np.zeros(len(pieces), dtype=np.intp)
        if (found := self._entered(torn)) is None:
            return self.placed(pieces, first_copy, self._touched(np.arange(len(self.shapes)), torn)[None])
        edge, icon, is_torn = found
        piece = torn.sides[edge].T.ravel()
        entered = piece[piece >= 0], np.append(icon, icon)[piece >= 0]
        return self._shared_out(pieces, first_copy, is_torn[None], entered)

    def _entered(self, torn: Torn) -> tuple[Indices, Indices, NDArray[np.bool_]] | None:
        """Pairs of an edge and an icon whose inside it meets; and for each icon, whether its core is touched.

        None if long edges pass so many icons' boxes that testing whole pieces is quicker.
        """
        edges, count = torn.edges, len(self.shapes)
        insides, outsides = self._prepared()
        runs = Runs.of(edges.points, edges.first, edges.last, 0)
        hits, grazed = [np.empty(0, dtype=np.int64)], np.zeros(count, dtype=bool)
        pairs = 0
        for icon, run in overlaps(self._boxes, runs.boxes):
            if (pairs := pairs + len(run)) > _MOST_RUN_PAIRS:
                return None
            # One vertex settles most pairs, and only the rest need a line.
            pair, middle = (
                runs.line[run].astype(np.int64) * count + icon,
                edges.points[(runs.first + runs.last)[run] // 2],
            )
            hits.append(np.sort(pair[shapely.intersects_xy(insides[icon], middle.real, middle.imag)]))
            unsettled = np.flatnonzero(np.append(hits[-1], -1)[np.searchsorted(hits[-1], pair)] != pair)
            icon, run, pair = icon[unsettled], run[unsettled], pair[unsettled]
            lines = stretches(edges.points, runs.first[run], runs.last[run])
            near = shapely.intersects(outsides[icon], lines)
            icon, lines, pair = icon[near], lines[near], pair[near]
            enters = shapely.intersects(insides[icon], lines)
            hits.append(pair[enters])
            grazed[icon[~enters][shapely.dwithin(self.shapes[icon[~enters]], lines[~enters], GRID)]] = True
        edge, icon = np.divmod(np.concatenate(hits), max(count, 1))
        is_torn = np.zeros(count, dtype=bool)
        is_torn[icon] = True
        # Rounding moved the edges, so where one only just reaches a core or misses it, the lines as drawn decide.
        if len(doubtful := np.flatnonzero(grazed & ~is_torn)):
            is_torn |= self._touched(doubtful, torn)
        return edge, icon, is_torn

    def _touched(self, icons: Indices, torn: Torn) -> NDArray[np.bool_]:
        """For each icon, whether it is one of these and a line as drawn touches its core."""
        touched = np.zeros(len(self.shapes), dtype=bool)
        touched[icons[shapely.STRtree(self.shapes[icons]).query(torn.lines, predicate="intersects")]] = True
        return touched

    @cached_property
    def _boxes(self) -> Boxes:
        return np.ascontiguousarray(shapely.bounds(self.outsides).T)

    def _prepared(self) -> tuple[Geometries, Geometries]:
        """This thread's copies of `insides` and `outsides`, as threads must not share prepared shapes."""
        if not hasattr(self._local, "shapes"):
            self._local.shapes = shapely.force_2d(np.array([self.insides, self.outsides]))
            shapely.prepare(self._local.shapes)
        return self._local.shapes[0], self._local.shapes[1]

    def placed(self, pieces: Geometries, copy: Indices, torn: NDArray[np.bool_]) -> tuple[Carried, Carried]:
        """The same for many copies of the sheet: `copy` ascends with the pieces, and `torn` is by copy and icon."""
        entered, firsts = [], np.searchsorted(copy, np.arange(len(torn) + 1))
        for icons, first, stop in zip(map(np.flatnonzero, torn), firsts, firsts[1:], strict=False):
            on, hit = shapely.STRtree(self.insides[icons]).query(pieces[first:stop], predicate="intersects")
            entered.append(np.array([on + first, icons[hit]]))
        return self._shared_out(pieces, copy, torn, tuple(np.concatenate(entered, axis=1)))

    def _shared_out(
        self, pieces: Geometries, copy: Indices, torn: NDArray[np.bool_], entered: tuple[Indices, ...]
    ) -> tuple[Carried, Carried]:
        """`entered` has each piece and icon where the piece's edge enters the icon. A point places any other part."""
        count = max(1, len(self.shapes))
        parts, is_placed = np.bincount(self.marked, minlength=count), np.zeros(count, dtype=bool)
        is_placed[entered[1]] = len(torn) == 1  # in another copy, the same icon may be whole
        marks = np.flatnonzero(~(is_placed & (parts == 1))[self.marked])
        piece, mark = shapely.STRtree(self.marks[marks]).query(pieces, predicate="contains")
        pairs, parts_here = np.unique(piece * count + self.marked[marks[mark]], return_counts=True)
        piece, icon = np.divmod(pairs, count)
        whole = (parts_here == parts[icon]) & ~torn[copy[piece], icon]
        return _by_piece(pairs[whole], count), _by_piece(
            np.union1d(pairs[~whole], entered[0] * count + entered[1]), count
        )


def _by_piece(pairs: Indices, count: int) -> Carried:
    """Each of the sorted pairs is a piece's number times `count`, plus an icon's."""
    carried: Carried = {}
    for pair in pairs.tolist():
        carried.setdefault(pair // count, []).append(pair % count)
    return carried
