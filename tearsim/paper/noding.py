"""Splitting lines where they meet, by snap rounding.

Each vertex and crossing makes its square of the grid *hot*, and every segment is bent through the middle of each
hot square that it passes. The lines then meet only at their ends. GEOS does the same, but would search again for
the crossings that the limit check has found, and that search is most of a round's time. So GEOS is asked only
when a segment grazes a hot square too closely for floating point to call.
"""

from collections.abc import Iterator

import numpy as np
import shapely

from tearsim.errors import within_limit
from tearsim.paper import limits
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.segments import (
    Keys,
    Segments,
    boxes_around,
    frame,
    ranges,
)
from tearsim.paper.units import GRID, HAIR, ComplexPoints, Geometries, Indices, as_xy

_PER_MM = round(1 / GRID)
_DOUBT = 3 * HAIR


class _TooCloseToCallError(Exception):
    pass


def noded(crossings: CrossingFinder, lines: shapely.MultiLineString) -> Geometries:
    """The lines as edges on the grid that meet only at their ends, none of them twice."""
    hot = _from_keys(np.unique(_keys(np.concatenate(crossings.meetings))))
    try:
        paths = [_bent(group, *_passes(group, hot)) for group in crossings.groups]
    except _TooCloseToCallError:
        return np.asarray(shapely.get_parts(shapely.union_all(lines, grid_size=GRID)))
    keys, is_first = (np.concatenate(column) for column in zip(*paths, strict=True))
    return _edges(keys, is_first)


def _keys(spots: ComplexPoints) -> Keys:
    """Each spot's square, as one whole number that sorts and compares quickly."""
    column, row = np.floor(as_xy(spots) * _PER_MM + 0.5).astype(np.int64).T
    return np.asarray((column << 32) + row)


def _from_keys(keys: Keys) -> ComplexPoints:
    column = (keys + (1 << 31)) >> 32
    return np.asarray(column / _PER_MM + 1j * ((keys - (column << 32)) / _PER_MM))


def _passes(segments: Segments, hot: ComplexPoints) -> tuple[Indices, Keys]:
    """Each (segment, hot square that it passes between its ends), in order along the segments."""
    found = []
    joints = 0
    for segment, centre in _nearby(segments, hot):
        start, stop = (spots[segment] for spots in segments.ends)
        along, off, length = frame(start, stop, centre)
        step, from_middle = stop - start, centre - (start + stop) / 2
        across, down = np.abs(step.real), np.abs(step.imag)
        # How deep the segment cuts into the square, by the three directions that could part them.
        depth = np.minimum(
            GRID / 2 + np.minimum(across / 2 - np.abs(from_middle.real), down / 2 - np.abs(from_middle.imag)),
            GRID / 2 * (across + down) / length - np.abs(off),
        )
        if (np.abs(depth) < _DOUBT).any():
            raise _TooCloseToCallError
        found.append((segment[depth > 0], along[depth > 0], centre[depth > 0]))
        joints += len(found[-1][0])
        within_limit(joints, limits.JOINTS, "joints between tears that all but coincide in a round")
    segment, along, centre = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.lexsort((along, segment))
    return segment[order], _keys(centre[order])


def _nearby(segments: Segments, hot: ComplexPoints) -> Iterator[tuple[Indices, ComplexPoints]]:
    """The hot squares in each segment's box, without those of its own ends."""
    keys, (first, last) = _keys(hot), map(_keys, segments.ends)
    pairs = 0
    for square, segment in segments.index.query(boxes_around(hot, 0)):
        pairs += len(square)
        within_limit(pairs, limits.NEARBY, "pairs of a crossing and a segment whose box holds it in a round")
        other = np.flatnonzero((keys[square] != first[segment]) & (keys[square] != last[segment]))
        yield segment[other], hot[square[other]]


def _bent(segments: Segments, passing: Indices, squares: Keys) -> tuple[Keys, Indices]:
    """The squares along all the polylines, end to end, and which of them begin a polyline."""
    starts, stops = segments.ends
    first = np.flatnonzero(np.diff(segments.line, prepend=-1))
    before = np.concatenate([first, passing])  # a polyline's start, then the squares passed, then the segment's stop
    keys = np.insert(_keys(stops), before, np.concatenate([_keys(starts[first]), squares]))
    is_first = np.insert(np.zeros(len(stops), dtype=bool), before, np.arange(len(before)) < len(first))
    moved = is_first | (keys != np.roll(keys, 1))
    return keys[moved], is_first[moved]


def _edges(keys: Keys, is_first: Indices) -> Geometries:
    """Cut the paths at each square that is visited twice, and where one turns straight back."""
    is_last = np.roll(is_first, -1)
    order = np.argsort(keys)
    twice = np.flatnonzero(np.diff(keys[order]) == 0)
    is_node = is_first | is_last | (np.roll(keys, 1) == np.roll(keys, -1))
    is_node[order[twice]] = is_node[order[twice + 1]] = True
    nodes = np.flatnonzero(is_node)
    start, stop = nodes[:-1][~is_last[nodes[:-1]]], nodes[1:][~is_last[nodes[:-1]]]

    # Only edges of one segment can repeat: any vertex that two edges shared would be a node.
    short = np.flatnonzero(stop - start == 1)
    low, high = np.sort([keys[start[short]], keys[stop[short]]], axis=0)
    order = np.lexsort((high, low))
    repeats = short[order[1:][(np.diff(low[order]) == 0) & (np.diff(high[order]) == 0)]]
    start, stop = np.delete(start, repeats), np.delete(stop, repeats)

    edge, vertex = ranges(start, stop - start + 1)
    return np.asarray(shapely.linestrings(as_xy(_from_keys(keys[vertex])), indices=edge))
