"""Polylines as arrays of segments, and a grid index of their boxes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.paper.units import GRID, ComplexPoints, Geometries, Indices, Points, as_complex, as_xy

#: Four rows: left, top, right and bottom.
Boxes = NDArray[np.float64]
#: Cells of a grid, and keys made from them. They need 64 bits also where an index has 32.
Keys = NDArray[np.int64]

#: So few vertices are cheap however they lie.
FEW_VERTICES = 256
_PAIRS_AT_ONCE = 1_000_000
_CELLS_ACROSS = 2**16


def box_pairs(tree: shapely.STRtree, geometries: Geometries) -> Iterator[tuple[Indices, Indices]]:
    """Indices (into `geometries`, into the tree) of boxes that overlap."""
    chunk = max(10, _PAIRS_AT_ONCE // max(1, len(tree)))
    for first in range(0, len(geometries), chunk):
        ours, theirs = tree.query(geometries[first : first + chunk])
        yield ours + first, theirs


def ranges(starts: Indices | Keys, counts: Indices) -> tuple[Indices, Indices]:
    """Many `range(start, start + count)` end to end: which range each value is from, and the values."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - counts.cumsum() + counts)[owner]


class BoxIndex:
    """Finds the boxes that overlap, in chunks that can't exhaust memory.

    A round has tens of thousands of short segments. Sorting them into a grid with NumPy is several times quicker
    than making each a Shapely object for a tree, so the tree is kept for input that crowds the grid.
    """

    def __init__(self, boxes: Boxes) -> None:
        self.boxes = boxes
        self._origin = np.tile(boxes[:2].min(axis=1), 2)[:, None]
        width, height = boxes[2:] - boxes[:2]
        span = (boxes[2:].max(axis=1) - self._origin[:2, 0]).max()
        # At this size the boxes cover only a few cells each on average, whatever their shapes.
        self._cell = max(np.sqrt((width * height).mean()), 1.5 * (width + height).mean(), span / (_CELLS_ACROSS - 2))
        self._cells = self._cells_of(boxes)
        box, cell = _cover(self._cells)
        self._cell_keys, members = np.divmod(np.sort(cell * len(width) + box), len(width))
        self._members = members.astype(np.intp, copy=False)

    def _cells_of(self, boxes: Boxes) -> Keys:
        return np.asarray(np.clip((boxes - self._origin) / self._cell, 0, _CELLS_ACROSS - 1), dtype=np.int64)

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.box(*self.boxes)))

    def pairs(self) -> Iterator[tuple[Indices, Indices]]:
        """Each pair (i, j) of the index's own boxes that overlap, with i < j."""
        after = np.arange(1, len(self._members) + 1)
        counts = np.searchsorted(self._cell_keys, self._cell_keys, side="right") - after
        if counts.sum(dtype=np.int64) > _PAIRS_AT_ONCE:
            for i, j in box_pairs(self._tree, self._tree.geometries):
                yield i[i < j], j[i < j]
        else:
            entry, other = ranges(after, counts)
            yield self._overlapping(self.boxes, self._cells, self._members[entry], other)

    def query(self, boxes: Boxes) -> Iterator[tuple[Indices, Indices]]:
        """Each pair (one of `boxes`, one of the index's) that overlap. One box's pairs all come in one chunk."""
        cells = self._cells_of(boxes)
        if (cells[2:] - cells[:2] + 1).prod(axis=0).sum() <= _PAIRS_AT_ONCE:
            box, cell = _cover(cells)
            first = np.searchsorted(self._cell_keys, cell)
            counts = np.searchsorted(self._cell_keys, cell, side="right") - first
            if counts.sum(dtype=np.int64) <= _PAIRS_AT_ONCE:
                entry, other = ranges(first, counts)
                yield self._overlapping(boxes, cells, box[entry], other)
                return
        yield from box_pairs(self._tree, np.asarray(shapely.box(*boxes)))

    def _overlapping(self, boxes: Boxes, cells: Keys, ours: Indices, entries: Indices) -> tuple[Indices, Indices]:
        theirs = self._members[entries]
        for axis in (0, 1):
            low, high = self.boxes[axis][theirs], self.boxes[axis + 2][theirs]
            keep = np.flatnonzero((boxes[axis][ours] <= high) & (low <= boxes[axis + 2][ours]))
            ours, theirs, entries = ours[keep], theirs[keep], entries[keep]
        # Two boxes may share several cells. The pair is reported only in the top left one.
        column, row = (np.maximum(cells[axis][ours], self._cells[axis][theirs]) for axis in (0, 1))
        keep = np.flatnonzero(column * _CELLS_ACROSS + row == self._cell_keys[entries])
        return ours[keep], theirs[keep]


def _cover(cells: Keys) -> tuple[Indices, Keys]:
    """Every (box, key of a cell that it covers)."""
    left, top, right, bottom = cells
    box, column = ranges(left, (right - left + 1).astype(np.intp))
    strip, key = ranges(column * _CELLS_ACROSS + top[box], (bottom - top + 1).astype(np.intp)[box])
    return box[strip], key


def boxes_around(spots: ComplexPoints, reach: float) -> Boxes:
    return np.array([spots.real - reach, spots.imag - reach, spots.real + reach, spots.imag + reach])


@dataclass(frozen=True, eq=False)
class Segments:
    starts: Points
    stops: Points
    #: The number of the polyline that each segment belongs to.
    line: Indices
    #: The next segment of the same polyline, going round if it is closed; -1 at an open end.
    following: Indices

    @classmethod
    def of(cls, lines: Sequence[Points]) -> Self:
        """`lines` is not empty, and each has two points or more."""
        counts = np.array([len(line) - 1 for line in lines])
        starts = np.concatenate([line[:-1] for line in lines], dtype=np.float64)
        stops = np.concatenate([line[1:] for line in lines], dtype=np.float64)
        last = counts.cumsum() - 1
        first = last - counts + 1
        following = np.arange(1, len(starts) + 1)
        following[last] = np.where((starts[first] == stops[last]).all(axis=1), first, -1)
        return cls(starts, stops, np.repeat(np.arange(len(lines)), counts), following)

    @cached_property
    def ends(self) -> tuple[ComplexPoints, ComplexPoints]:
        return as_complex(self.starts), as_complex(self.stops)

    @cached_property
    def index(self) -> BoxIndex:
        """Their boxes, a grid step wider all round, so that it also finds what rounding would bring together."""
        low, high = np.minimum(self.starts, self.stops) - GRID, np.maximum(self.starts, self.stops) + GRID
        return BoxIndex(np.array([*low.T, *high.T]))

    @cached_property
    def shapes(self) -> Geometries:
        return np.asarray(shapely.linestrings(np.stack([self.starts, self.stops], axis=1)))

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.shapes)

    def nearest(self, which: Indices, points: Points) -> Points:
        """The point of each chosen segment that is nearest to the point given with it."""
        start, stop = (spots[which] for spots in self.ends)
        along, _, length = frame(start, stop, as_complex(points))
        share = along / length
        return as_xy(np.where(share >= 1, stop, start + np.maximum(share, 0) * (stop - start)))


def frame(start: ComplexPoints, stop: ComplexPoints, spots: ComplexPoints) -> tuple[Points, Points, Points]:
    """How far each spot is along its segment and off to its side; and the segment's length."""
    step = stop - start
    length = np.maximum(np.abs(step), 1e-100)
    local = (spots - start) * step.conj()
    return local.real / length, local.imag / length, length


def polylines(geometry: shapely.Geometry | Geometries) -> list[Points]:
    """The points of each line in a geometry, or in an array of them."""
    points, line = shapely.get_coordinates(shapely.get_parts(geometry), return_index=True)
    return np.split(points, np.flatnonzero(np.diff(line)) + 1) if len(points) else []


def in_runs(lines: Sequence[Points], segments: int) -> Geometries:
    """The lines cut into pieces of at most so many segments."""
    runs = [line[n : n + segments + 1] for line in lines for n in range(0, len(line) - 1, segments)]
    return np.asarray(shapely.get_parts(as_multiline(runs)))


def as_multiline(lines: Sequence[Points]) -> shapely.MultiLineString:
    if not lines:
        return shapely.MultiLineString()
    line = np.repeat(np.arange(len(lines)), [len(points) for points in lines])
    joined = shapely.multilinestrings(np.asarray(shapely.linestrings(np.concatenate(lines), indices=line)))
    assert isinstance(joined, shapely.MultiLineString)
    return joined
