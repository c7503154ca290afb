"""Tearing paper into pieces (rules P3 to P6): link near misses, split lines where they meet, build the faces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.errors import InputError, within_limit
from tearsim.paper import limits
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.paper import Paper
from tearsim.paper.segments import (
    Segments,
    as_multiline,
    boxes_around,
    frame,
    polylines,
    ranges,
)
from tearsim.paper.units import GRID, HAIR, ComplexPoints, Geometries, Indices, Points, as_complex, as_xy


@dataclass(frozen=True)
class Ends:
    """Tear ends, each with the range of segments that it must not link to."""

    points: Points
    skip_from: Indices
    skip_to: Indices


def find_ends(tears: list[Points], old_ends: Points, first_new: int, snap: float) -> Ends:
    """The ends of this round's tears, whose segments are numbered from `first_new`, and the old ends."""
    points, counts = np.concatenate(tears), np.array([len(tear) for tear in tears])
    spots, last = as_complex(points), counts.cumsum() - 1
    first, vertex = last - counts + 1, np.arange(len(points))
    # An end sees its own stroke only from the first vertex that is far from it.
    far_from_start, far_from_end = (
        np.abs(spots - spots[end].repeat(counts)) > 2 * snap + HAIR for end in (first, last)
    )
    head = np.minimum.reduceat(np.where(far_from_start, vertex, last.repeat(counts)), first)
    tail = np.maximum.reduceat(np.where(far_from_end, vertex, first.repeat(counts)), first)
    to_segment = first_new - np.arange(len(tears))
    skip_from, skip_to = ((np.array(pair) + to_segment).T.ravel() for pair in ((first, tail), (head, last)))
    return Ends(
        np.concatenate([points[np.array([first, last]).T.ravel()], old_ends]),
        np.append(skip_from, np.full(len(old_ends), 0)),
        np.append(skip_to, np.full(len(old_ends), first_new)),
    )


def find_links(ends: Ends, chosen: Indices, segments: Segments, target: Indices, snap: float) -> list[Points]:
    """A link from each chosen end to each target in reach. `target` numbers the segments' owners; -1 is none."""
    reach, spots = snap + HAIR, as_complex(ends.points)
    links: list[Points] = []
    for box, segment in segments.index.query(boxes_around(spots[chosen], reach)):
        end = chosen[box]
        nearest = segments.nearest(segment, ends.points[end])
        gap = np.abs(as_complex(nearest) - spots[end])
        skipped = (ends.skip_from[end] <= segment) & (segment < ends.skip_to[end])
        near = (gap <= reach) & (target[segment] >= 0) & ~skipped
        end, owner, nearest, gap = end[near], target[segment[near]], nearest[near], gap[near]
        # Ties go by position, so that a tear's direction and place in the list change nothing.
        order = np.lexsort((*nearest.round(7).T, gap.round(9), owner, end))
        best = order[(np.diff(end[order], prepend=-1) != 0) | (np.diff(owner[order], prepend=-1) != 0)]
        best = best[gap[best] > HAIR]
        limits.check_contacts(len(links) + len(best))  # each link touches its target
        links += list(np.stack([ends.points[end[best]], nearest[best]], axis=1))
    return links


# Splitting lines where they meet, by snap rounding.
#
# Each vertex and crossing makes its square of the grid *hot*, and every segment is bent through the middle of each
# hot square that it passes. The lines then meet only at their ends. GEOS does the same, but would search again for
# the crossings that the limit check has found, and that search is most of a round's time. So GEOS is asked only
# when a segment grazes a hot square too closely for floating point to call.


_PER_MM = round(1 / GRID)
_DOUBT = 3 * HAIR


class _TooCloseToCallError(Exception):
    pass


def noded(tangle: CrossingFinder, lines: shapely.MultiLineString) -> Geometries:
    """The lines as edges on the grid that meet only at their ends, none of them twice."""
    hot = _from_keys(np.unique(_keys(np.concatenate(tangle.meetings))))
    try:
        paths = [_bent(group, *_passes(group, hot)) for group in tangle.groups]
    except _TooCloseToCallError:
        return np.asarray(shapely.get_parts(shapely.union_all(lines, grid_size=GRID)))
    keys, is_first = (np.concatenate(column) for column in zip(*paths, strict=True))
    return _edges(keys, is_first)


def _keys(spots: ComplexPoints) -> Indices:
    """Each spot's square, as one whole number that sorts and compares quickly."""
    column, row = np.floor(as_xy(spots) * _PER_MM + 0.5).astype(np.int64).T
    return np.asarray((column << 32) + row)


def _from_keys(keys: Indices) -> ComplexPoints:
    column = (keys + (1 << 31)) >> 32
    return np.asarray(column / _PER_MM + 1j * ((keys - (column << 32)) / _PER_MM))


def _passes(segments: Segments, hot: ComplexPoints) -> tuple[Indices, Indices]:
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


def _bent(segments: Segments, passing: Indices, squares: Indices) -> tuple[Indices, Indices]:
    """The squares along all the polylines, end to end, and which of them begin a polyline."""
    starts, stops = segments.ends
    first = np.flatnonzero(np.diff(segments.line, prepend=-1))
    before = np.concatenate([first, passing])  # a polyline's start, then the squares passed, then the segment's stop
    keys = np.insert(_keys(stops), before, np.concatenate([_keys(starts[first]), squares]))
    is_first = np.insert(np.zeros(len(stops), dtype=bool), before, np.arange(len(before)) < len(first))
    moved = is_first | (keys != np.roll(keys, 1))
    return keys[moved], is_first[moved]


def _edges(keys: Indices, is_first: Indices) -> Geometries:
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


SNAP = 0.5
CRUMB = 1.0  # mm²
SAME_AREA = 0.01  # mm²
_SECOND_LOOKS = 20  # faces; each costs an overlay with the whole paper


@dataclass(frozen=True, eq=False)
class Torn:
    #: Largest first, without crumbs.
    pieces: tuple[Paper, ...]
    #: Every line along which the paper now stops: rims, old slits, tears and links.
    lines: shapely.MultiLineString


def tear_apart(paper: Paper, tears: Sequence[Points], *, snap: float = SNAP) -> Torn:
    """Tear along polylines in front coordinates, each of two or more distinct points."""
    if not tears:
        return Torn((paper,) if paper.shape.area >= CRUMB else (), paper.edges)
    lines, tangle = _link(paper, tears, snap)
    faces, cut_edges, dangles, _ = shapely.polygonize_full(noded(tangle, lines))
    shapes = _in_order(_on_paper(shapely.get_parts(faces), paper))
    slits = _share_out(shapely.get_parts(np.array([cut_edges, dangles])), shapes)
    history = (*paper.tears, *tears)
    return Torn(tuple(Paper(shape, own, history) for shape, own in zip(shapes, slits, strict=True)), lines)


def _link(paper: Paper, tears: Sequence[Points], snap: float) -> tuple[shapely.MultiLineString, CrossingFinder]:
    rims, slits = polylines(paper.shape.boundary), polylines(paper.slit_lines)
    lines = [*rims, *slits, *tears]
    segments, tangle = Segments.of(lines), CrossingFinder()
    tangle.add(segments)
    links: list[Points] = []
    if snap and tears:
        # Rims and new tears are targets of their own; the slits of one old tear are one target.
        target, made_by = np.arange(len(lines)), paper.slit_tears()
        target[len(rims) : len(rims) + len(slits)] = np.where(made_by < 0, -1, len(lines) + made_by)
        first_new = int(np.searchsorted(segments.line, len(rims) + len(slits)))
        ends = find_ends(list(tears), paper.old_ends(), first_new, snap)
        links = find_links(ends, paper.holds(ends.points, reach=GRID), segments, target[segments.line], snap)
    if links:
        tangle.add(Segments.of(links))
    return as_multiline([*lines, *links]), tangle


def _on_paper(faces: Geometries, paper: Paper) -> Geometries:
    """The faces that are paper: tears also close loops beyond the rim and inside holes."""
    spots, areas = shapely.get_coordinates(shapely.point_on_surface(faces)), shapely.area(faces)
    is_paper = np.zeros(len(faces), dtype=bool)
    is_paper[paper.holds(spots)] = True
    if abs(areas[is_paper].sum() - paper.shape.area) > SAME_AREA:
        # Rounding moved the rim, so a spot that close to it may speak for the wrong side. Most of the face can't.
        rim = paper.shape.boundary
        shapely.prepare(rim)
        doubtful = np.flatnonzero(shapely.dwithin(rim, shapely.points(spots), GRID) & (areas > SAME_AREA))
        doubtful = doubtful[np.argsort(-areas[doubtful])[:_SECOND_LOOKS]]
        is_paper[doubtful] = shapely.area(shapely.intersection(faces[doubtful], paper.shape)) > areas[doubtful] / 2
    if abs(areas[is_paper].sum() - paper.shape.area) > 2 * GRID * paper.shape.length + SAME_AREA:
        raise InputError("these tears lie too close together to be told apart; move or remove some")
    return faces[is_paper]


def _in_order(faces: Geometries) -> Geometries:
    """Largest first; of equals, the higher, then the one further left (rule P6)."""
    areas = shapely.area(faces)
    by_area = np.argsort(-areas)[: np.count_nonzero(areas >= CRUMB - GRID**2)]
    faces, areas = faces[by_area], areas[by_area]
    rank = areas.tolist()
    for n in range(1, len(rank)):
        if rank[n - 1] - rank[n] <= SAME_AREA:
            rank[n] = rank[n - 1]
    left, top, right, bottom = shapely.bounds(faces).T
    middle = shapely.get_coordinates(shapely.centroid(faces))
    return faces[np.lexsort((*middle.T, right, bottom, left, top, -np.array(rank)))]


def _share_out(slits: Geometries, shapes: Geometries) -> list[Geometries]:
    """The slits that lie in each shape."""
    first, second = (shapely.get_coordinates(shapely.get_point(slits, n)) for n in (0, 1))
    inside = np.asarray(shapely.points((first + second) / 2))
    shape, slit = shapely.STRtree(inside).query(shapes, predicate="contains")
    bounds = np.searchsorted(shape, np.arange(len(shapes) + 1)).tolist()
    found = slits[slit]
    return [found[bounds[n] : bounds[n + 1]] for n in range(len(shapes))]
