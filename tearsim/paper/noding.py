"""Splitting lines where they meet, by snap rounding.

Each vertex and crossing makes its square of the grid *hot*, and every segment is bent through the middle of each
hot square that it passes. The lines then meet only at their ends. GEOS does the same, but would search again for
the crossings that the limit check has found, and that search is most of a round's time. So GEOS is asked only
when a segment grazes a hot square too closely for floating point to call.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.errors import within_limit
from tearsim.paper import limits
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.segments import Keys, Segments, boxes_around, frame, stretches
from tearsim.paper.units import GRID, HAIR, ComplexPoints, Geometries, Indices, as_complex

_PER_MM = round(1 / GRID)
_DOUBT = 3 * HAIR


class _TooCloseToCallError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Edges:
    """Lines on the grid that meet only at their ends, none of them twice. Each is a range of vertices."""

    keys: Keys
    first: Indices
    last: Indices

    @classmethod
    def of(cls, segments: Segments) -> Self:
        """Lines that already meet only at their ends."""
        return cls(_keys(segments.points), segments.firsts, segments.lasts)

    @cached_property
    def grid(self) -> tuple[Keys, Keys]:
        """Each vertex's column and row."""
        return _from_keys(self.keys)

    @cached_property
    def points(self) -> ComplexPoints:
        return _centres(*self.grid)

    def lines(self, which: Indices) -> Geometries:
        return stretches(self.points, self.first[which], self.last[which])


def noded(crossings: CrossingFinder) -> Edges:
    """The lines of a finder that was given them all at once."""
    (segments,) = crossings.groups
    try:
        return _edges(*_bent(segments, np.unique(_keys(np.concatenate(crossings.meetings)))))
    except _TooCloseToCallError:
        parts = shapely.get_parts(shapely.union_all(segments.multiline, grid_size=GRID))
        counts = shapely.get_num_coordinates(parts)
        return Edges(_keys(as_complex(shapely.get_coordinates(parts))), counts.cumsum() - counts, counts.cumsum() - 1)


def _keys(spots: ComplexPoints) -> Keys:
    """Each spot's square, as one whole number that sorts and compares quickly."""
    squares = np.floor(spots.view(np.float64) * _PER_MM + 0.5).astype(np.int64)
    return np.asarray((squares[::2] << 32) + squares[1::2])


def _from_keys(keys: Keys) -> tuple[Keys, Keys]:
    column = (keys + (1 << 31)) >> 32
    return column, keys - (column << 32)


def _centres(column: Keys, row: Keys) -> ComplexPoints:
    centres = np.empty(len(column), dtype=np.complex128)
    centres.real, centres.imag = column / _PER_MM, row / _PER_MM
    return centres


def _passes(segments: Segments, hot: Keys) -> tuple[Indices, Keys]:
    """Each (segment, hot square that it passes between its ends), in order along the segments."""
    centres, found = _centres(*_from_keys(hot)), []
    pairs = joints = 0
    for square, segment in segments.index.query(boxes_around(centres, 0)):
        pairs += len(square)
        within_limit(pairs, limits.NEARBY, "pairs of a crossing and a segment whose box holds it in a round")
        start, stop = (spots[segment] for spots in segments.ends)
        other = (hot[square] != _keys(start)) & (hot[square] != _keys(stop))
        segment, square, start, stop = segment[other], square[other], start[other], stop[other]
        along, off, length = frame(start, stop, centre := centres[square])
        step, from_middle = stop - start, centre - (start + stop) / 2
        across, down = np.abs(step.real), np.abs(step.imag)
        # How deep the segment cuts into the square, by the three directions that could part them.
        depth = np.minimum(
            GRID / 2 + np.minimum(across / 2 - np.abs(from_middle.real), down / 2 - np.abs(from_middle.imag)),
            GRID / 2 * (across + down) / length - np.abs(off),
        )
        if (np.abs(depth) < _DOUBT).any():
            raise _TooCloseToCallError
        found.append((segment[passes := depth > 0], along[passes], square[passes]))
        joints += len(found[-1][0])
        within_limit(joints, limits.JOINTS, "joints between tears that all but coincide in a round")
    segment, along, square = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.lexsort((along, segment))
    return segment[order], hot[square[order]]


def _bent(segments: Segments, hot: Keys) -> tuple[Keys, NDArray[np.bool_]]:
    """The squares along all the polylines, end to end, and which of them begin a polyline."""
    passing, squares = _passes(segments, hot)
    places = passing + segments.line[passing] + np.arange(1, len(passing) + 1)
    is_vertex = np.ones(len(segments.points) + len(passing), dtype=bool)
    is_vertex[places] = False
    keys, is_first = np.empty(len(is_vertex), dtype=np.int64), np.zeros(len(is_vertex), dtype=bool)
    keys[is_vertex], keys[places] = _keys(segments.points), squares
    is_first[segments.firsts + np.searchsorted(segments.line[passing], np.arange(len(segments.firsts)))] = True
    moved = is_first.copy()
    moved[1:] |= keys[1:] != keys[:-1]
    return keys[moved], is_first[moved]


def _edges(keys: Keys, is_first: NDArray[np.bool_]) -> Edges:
    """Cut the paths at each square that is visited twice."""
    is_last = np.append(is_first[1:], True)
    order = np.argsort(keys)
    twice = np.flatnonzero(np.diff(keys[order]) == 0)
    is_node = is_first | is_last
    is_node[1:-1] |= keys[:-2] == keys[2:]  # it turns straight back
    is_node[order[twice]] = is_node[order[twice + 1]] = True
    nodes = np.flatnonzero(is_node)
    start, stop = nodes[:-1][goes_on := ~is_last[nodes[:-1]]], nodes[1:][goes_on]

    # Only edges of one segment can repeat: any vertex that two edges shared would be a node.
    short = np.flatnonzero(stop - start == 1)
    low, high = np.minimum(ends := keys[start[short]], others := keys[stop[short]]), np.maximum(ends, others)
    order = np.lexsort((high, low))
    kept = np.ones(len(start), dtype=bool)
    kept[short[order[1:][(np.diff(low[order]) == 0) & (np.diff(high[order]) == 0)]]] = False
    return Edges(keys, start[kept], stop[kept])
