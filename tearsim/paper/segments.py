"""Polylines as arrays of segments, and a grid index of their boxes."""

from collections.abc import Iterable, Iterator, Sequence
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
_CELLS_ACROSS, _BOX_BITS = 2**16, 30
#: Up to this many pairs of boxes are quicker to compare than to index.
_ALL_PAIRS = 300_000
#: The segments in a run, which are tested together before any is tested alone.
RUN = 16


def box_pairs(tree: shapely.STRtree, geometries: Geometries) -> Iterator[tuple[Indices, Indices]]:
    """Indices (into `geometries`, into the tree) of boxes that overlap."""
    chunk = max(10, _PAIRS_AT_ONCE // max(1, len(tree)))
    for first in range(0, len(geometries), chunk):
        ours, theirs = tree.query(geometries[first : first + chunk])
        yield ours + first, theirs


def ranges(starts: Indices | Keys, counts: Indices) -> tuple[Indices, Indices]:
    """Many `range(start, start + count)` end to end: which range each value is from, and the values."""
    owner = np.arange(len(counts)).repeat(counts)
    return owner, np.arange(len(owner)) + (starts - counts.cumsum() + counts)[owner]


def overlaps(ours: Boxes, theirs: Boxes) -> Iterator[tuple[Indices, Indices]]:
    """Each pair of boxes that overlap. The pairs of one of `ours` all come in one chunk."""
    if ours.shape[1] * theirs.shape[1] > _ALL_PAIRS:
        yield from BoxIndex(theirs).query(ours)
        return
    i, j = np.divmod(np.flatnonzero((ours[1, :, None] <= theirs[3]) & (theirs[1] <= ours[3, :, None])), theirs.shape[1])
    meet = np.flatnonzero((ours[0][i] <= theirs[2][j]) & (theirs[0][j] <= ours[2][i]))
    yield i[meet], j[meet]


class BoxIndex:
    """Finds the boxes that overlap, in chunks that can't exhaust memory.

    A round has tens of thousands of short segments. Sorting them into a grid with NumPy is several times quicker
    than making each a Shapely object for a tree, so the tree is kept for input that crowds the grid.
    """

    def __init__(self, boxes: Boxes) -> None:
        self.boxes, count = boxes, boxes.shape[1]
        left, top = boxes[:2].min(axis=1)
        self._origin = np.array([[left], [top], [left], [top]])
        width, height = boxes[2:] - boxes[:2]
        span = max(boxes[2].max() - left, boxes[3].max() - top)
        # At this size the boxes cover only a few cells each on average, whatever their shapes.
        sizes = (width @ height / count) ** 0.5, 1.5 * (width.sum() + height.sum()) / count, span / (_CELLS_ACROSS - 2)
        self._per_mm = 1 / max(*sizes, GRID)
        self._cells = ((boxes - self._origin) * self._per_mm).astype(np.int64)
        box, cell = _cover(self._cells)
        entries = np.sort((cell << _BOX_BITS) + box)
        self._cell_keys, self._members = (
            entries >> _BOX_BITS,
            (entries & (1 << _BOX_BITS) - 1).astype(np.intp, copy=False),
        )

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.box(*self.boxes)))

    def pairs(self, following: Indices | None = None) -> Iterator[tuple[Indices, Indices]]:
        """Each pair (i, j) of the index's own boxes that overlap, with i < j, but for a box and its `following`."""
        keys, members = self._cell_keys, self._members
        following = np.full(self.boxes.shape[1], -1) if following is None else following
        # Most entries are alone in their cell, or have only the box that follows them there.
        some = np.flatnonzero(keys[1:] == keys[:-1])
        after = some + 1 + (following[members[some]] == members[some + 1])
        some, after = some[more := keys.take(after, mode="clip") == keys[some]], after[more]
        counts = np.searchsorted(keys, keys[some], side="right") - after
        chunks: Iterable[tuple[Indices, Indices]]
        if counts.sum(dtype=np.int64) > _PAIRS_AT_ONCE:
            chunks = ((i[i < j], j[i < j]) for i, j in box_pairs(self._tree, self._tree.geometries))
        else:
            entry, other = ranges(after, counts)
            chunks = [self._overlapping(self.boxes, self._cells, members[some][entry], other)]
        for i, j in chunks:
            apart = (following[i] != j) & (following[j] != i)
            yield i[apart], j[apart]

    def query(self, boxes: Boxes) -> Iterator[tuple[Indices, Indices]]:
        """Each pair (one of `boxes`, one of the index's) that overlap. One box's pairs all come in one chunk."""
        cells = np.minimum(np.maximum((boxes - self._origin) * self._per_mm, 0), _CELLS_ACROSS - 1).astype(np.int64)
        if (cells[2] - cells[0] + 1) @ (cells[3] - cells[1] + 1) <= _PAIRS_AT_ONCE:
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
    wide = np.flatnonzero(right > left)
    box, column = ranges(left[wide] + 1, (right - left)[wide].astype(np.intp))
    box = np.append(np.arange(len(left)), wide[box])
    keys, heights = np.append(left, column) * _CELLS_ACROSS + top[box], (bottom - top)[box]
    tall = np.flatnonzero(heights > 0)
    strip, lower = ranges(keys[tall] + 1, heights[tall].astype(np.intp))
    return np.append(box, box[tall][strip]), np.append(keys, lower)


@dataclass(frozen=True, eq=False)
class Runs:
    """Polylines cut into short runs. There are few enough of those to compare with other boxes directly."""

    #: Each run's polyline, and its first and last point.
    line: Indices
    first: Indices
    last: Indices
    boxes: Boxes

    @classmethod
    def of(cls, points: ComplexPoints, first: Indices, last: Indices, reach: float) -> Self:
        """Each polyline is a range of the points, in order. The boxes are wider by `reach` all round."""
        line, number = ranges(np.zeros_like(first), (last - first + RUN - 1) // RUN)
        starts = first[line] + RUN * number
        vertices = points[np.minimum(starts + np.arange(RUN + 1)[:, None], last[line])].view(np.float64)
        low, high = vertices.min(axis=0) - reach, vertices.max(axis=0) + reach
        boxes = np.array([low[::2], low[1::2], high[::2], high[1::2]])
        return cls(line, starts, np.minimum(starts + RUN, last[line]), boxes)


def stretches(points: ComplexPoints, first: Indices, last: Indices) -> Geometries:
    """A line for each range of the points."""
    line, vertex = ranges(first, last - first + 1)
    return np.asarray(shapely.linestrings(as_xy(points[vertex]), indices=line))


def boxes_around(spots: ComplexPoints, reach: float) -> Boxes:
    return np.array([spots.real - reach, spots.imag - reach, spots.real + reach, spots.imag + reach])


@dataclass(frozen=True, eq=False)
class Segments:
    #: The polylines end to end, and where each begins and ends among the points.
    points: ComplexPoints
    firsts: Indices
    lasts: Indices
    #: Each segment's start and stop.
    ends: tuple[ComplexPoints, ComplexPoints]
    #: The number of the polyline that each segment belongs to. Segment s starts at point s + line[s].
    line: Indices

    @classmethod
    def of(cls, lines: Sequence[Points]) -> Self:
        """`lines` is not empty, and each has two points or more."""
        counts = np.array([len(line) for line in lines])
        points, lasts = as_complex(np.concatenate(lines, dtype=np.float64)), counts.cumsum() - 1
        line = np.arange(len(lines)).repeat(counts - 1)
        starts = line + np.arange(len(line))
        return cls(points, lasts - counts + 1, lasts, (points[starts], points[starts + 1]), line)

    @property
    def starts(self) -> Points:
        return as_xy(self.ends[0])

    @property
    def stops(self) -> Points:
        return as_xy(self.ends[1])

    @cached_property
    def following(self) -> Indices:
        """The next segment of the same polyline, going round if it is closed; -1 at an open end."""
        following, lines = np.arange(1, len(self.line) + 1), np.arange(len(self.firsts))
        closed = self.points[self.firsts] == self.points[self.lasts]
        following[self.lasts - lines - 1] = np.where(closed, self.firsts - lines, -1)
        return following

    @cached_property
    def index(self) -> BoxIndex:
        """Their boxes, a grid step wider all round, so that it also finds what rounding would bring together."""
        boxes, (starts, stops) = np.empty((4, len(self.line))), self.ends
        for axis, pair in enumerate([(starts.real, stops.real), (starts.imag, stops.imag)]):
            boxes[axis], boxes[axis + 2] = np.minimum(*pair) - GRID, np.maximum(*pair) + GRID
        return BoxIndex(boxes)

    def near(self, boxes: Boxes) -> Iterator[tuple[Indices, Indices]]:
        """Pairs of a box and a segment that may meet it. For a few boxes, it doesn't build the index."""
        if boxes.shape[1] * len(self.line) > _PAIRS_AT_ONCE:
            yield from self.index.query(boxes)
            return
        runs = Runs.of(self.points, self.firsts, self.lasts, GRID)
        for box, run in overlaps(boxes, runs.boxes):
            pair, segment = ranges((runs.first - runs.line)[run], (runs.last - runs.first)[run])
            yield box[pair], segment

    @cached_property
    def multiline(self) -> shapely.MultiLineString:
        return as_multiline(np.split(as_xy(self.points), self.firsts[1:]))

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
    if isinstance(geometry, np.ndarray) and not len(geometry):
        return []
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
