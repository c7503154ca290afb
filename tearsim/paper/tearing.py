"""Tearing paper into pieces (rules P3 to P6): link near misses, split lines where they meet, build the faces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.paper import limits
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.noding import noded
from tearsim.paper.paper import Paper
from tearsim.paper.segments import (
    Segments,
    as_multiline,
    boxes_around,
    polylines,
)
from tearsim.paper.units import GRID, HAIR, Geometries, Indices, Points, as_complex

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
    lines, crossings = _link(paper, tears, snap)
    faces, cut_edges, dangles, _ = shapely.polygonize_full(noded(crossings, lines))
    shapes = _in_order(_on_paper(shapely.get_parts(faces), paper))
    slits = _share_out(shapely.get_parts(np.array([cut_edges, dangles])), shapes)
    history = (*paper.tears, *tears)
    return Torn(tuple(Paper(shape, own, history) for shape, own in zip(shapes, slits, strict=True)), lines)


def _link(paper: Paper, tears: Sequence[Points], snap: float) -> tuple[shapely.MultiLineString, CrossingFinder]:
    rims, slits = polylines(paper.shape.boundary), polylines(paper.slit_lines)
    lines = [*rims, *slits, *tears]
    segments, crossings = Segments.of(lines), CrossingFinder()
    crossings.add(segments)
    links: list[Points] = []
    if snap and tears:
        # Rims and new tears are targets of their own; the slits of one old tear are one target.
        target, made_by = np.arange(len(lines)), paper.slit_tears()
        target[len(rims) : len(rims) + len(slits)] = np.where(made_by < 0, -1, len(lines) + made_by)
        first_new = int(np.searchsorted(segments.line, len(rims) + len(slits)))
        ends = _find_ends(list(tears), paper.old_ends(), first_new, snap)
        links = _find_links(ends, paper.holds(ends.points, reach=GRID), segments, target[segments.line], snap)
    if links:
        crossings.add(Segments.of(links))
    return as_multiline([*lines, *links]), crossings


@dataclass(frozen=True)
class _Ends:
    """Tear ends, each with the range of segments that it must not link to."""

    points: Points
    skip_from: Indices
    skip_to: Indices


def _find_ends(tears: list[Points], old_ends: Points, first_new: int, snap: float) -> _Ends:
    """The ends of this round's tears, whose segments are numbered from `first_new`, and the old ends."""
    points, counts = np.concatenate(tears), np.array([len(tear) for tear in tears])
    spots, last = as_complex(points), counts.cumsum() - 1
    first, vertex = last - counts + 1, np.arange(len(points))
    # An end may link to its own stroke only from the first vertex that is far from it.
    far_from_start, far_from_end = (
        np.abs(spots - spots[end].repeat(counts)) > 2 * snap + HAIR for end in (first, last)
    )
    head = np.minimum.reduceat(np.where(far_from_start, vertex, last.repeat(counts)), first)
    tail = np.maximum.reduceat(np.where(far_from_end, vertex, first.repeat(counts)), first)
    to_segment = first_new - np.arange(len(tears))
    skip_from, skip_to = ((np.array(pair) + to_segment).T.ravel() for pair in ((first, tail), (head, last)))
    return _Ends(
        np.concatenate([points[np.array([first, last]).T.ravel()], old_ends]),
        np.append(skip_from, np.full(len(old_ends), 0)),
        np.append(skip_to, np.full(len(old_ends), first_new)),
    )


def _find_links(ends: _Ends, chosen: Indices, segments: Segments, target: Indices, snap: float) -> list[Points]:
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


def _on_paper(faces: Geometries, paper: Paper) -> Geometries:
    """The faces that are paper: tears also close loops beyond the rim and inside holes."""
    spots, areas = shapely.get_coordinates(shapely.point_on_surface(faces)), shapely.area(faces)
    is_paper = np.zeros(len(faces), dtype=bool)
    is_paper[paper.holds(spots)] = True
    if abs(areas[is_paper].sum() - paper.shape.area) > SAME_AREA:
        # Rounding moved the rim, so a spot that close to it may lie on the wrong side. There, the face's area decides.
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
