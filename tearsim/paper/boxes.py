"""Finding the boxes that overlap, in chunks that can't exhaust memory.

A round has tens of thousands of short segments. Sorting them into a grid with NumPy is several times quicker
than making each a Shapely object for a tree, so the tree is kept for input that crowds the grid.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.paper.units import Geometries, Indices

#: Four rows: left, top, right and bottom.
Boxes = NDArray[np.float64]

_PAIRS_AT_ONCE = 1_000_000
_CELLS_ACROSS = 2**16


def box_pairs(tree: shapely.STRtree, geometries: Geometries) -> Iterator[tuple[Indices, Indices]]:
    """Indices (into `geometries`, into the tree) of boxes that overlap."""
    chunk = max(10, _PAIRS_AT_ONCE // max(1, len(tree)))
    for first in range(0, len(geometries), chunk):
        ours, theirs = tree.query(geometries[first : first + chunk])
        yield ours + first, theirs


def ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Many `range(start, start + count)` end to end: which range each value is from, and the values."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - counts.cumsum() + counts)[owner]


class BoxIndex:
    def __init__(self, boxes: Boxes) -> None:
        self.boxes = boxes
        self._origin = np.tile(boxes[:2].min(axis=1), 2)[:, None]
        width, height = boxes[2:] - boxes[:2]
        span = (boxes[2:].max(axis=1) - self._origin[:2, 0]).max()
        # At this size the boxes cover only a few cells each on average, whatever their shapes.
        self._cell = max(np.sqrt((width * height).mean()), 1.5 * (width + height).mean(), span / (_CELLS_ACROSS - 2))
        self._cells = self._cells_of(boxes)
        box, cell = _cover(self._cells)
        self._cell_keys, self._members = np.divmod(np.sort(cell * len(width) + box), len(width))

    def _cells_of(self, boxes: Boxes) -> Indices:
        return np.asarray(np.clip((boxes - self._origin) / self._cell, 0, _CELLS_ACROSS - 1), dtype=np.intp)

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.box(*self.boxes)))

    def pairs(self) -> Iterator[tuple[Indices, Indices]]:
        """Each pair (i, j) of the index's own boxes that overlap, with i < j."""
        after = np.arange(1, len(self._members) + 1)
        counts = np.searchsorted(self._cell_keys, self._cell_keys, side="right") - after
        if counts.sum() > _PAIRS_AT_ONCE:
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
            if counts.sum() <= _PAIRS_AT_ONCE:
                entry, other = ranges(first, counts)
                yield self._overlapping(boxes, cells, box[entry], other)
                return
        yield from box_pairs(self._tree, np.asarray(shapely.box(*boxes)))

    def _overlapping(self, boxes: Boxes, cells: Indices, ours: Indices, entries: Indices) -> tuple[Indices, Indices]:
        theirs = self._members[entries]
        for axis in (0, 1):
            low, high = self.boxes[axis][theirs], self.boxes[axis + 2][theirs]
            keep = np.flatnonzero((boxes[axis][ours] <= high) & (low <= boxes[axis + 2][ours]))
            ours, theirs, entries = ours[keep], theirs[keep], entries[keep]
        # Two boxes may share several cells. The top left one speaks for them all.
        column, row = (np.maximum(cells[axis][ours], self._cells[axis][theirs]) for axis in (0, 1))
        keep = np.flatnonzero(column * _CELLS_ACROSS + row == self._cell_keys[entries])
        return ours[keep], theirs[keep]


def _cover(cells: Indices) -> tuple[Indices, Indices]:
    """Every (box, key of a cell that it covers)."""
    left, top, right, bottom = cells
    box, column = ranges(left, right - left + 1)
    strip, key = ranges(column * _CELLS_ACROSS + top[box], (bottom - top + 1)[box])
    return box[strip], key
