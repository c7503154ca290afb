"""Tearing paper into pieces (rules P3 to P6): link near misses, split lines where they meet, build the faces."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.errors import InputError
from tearsim.paper import limits
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.faces import find_faces
from tearsim.paper.noding import Edges, noded
from tearsim.paper.paper import Paper
from tearsim.paper.segments import Segments, boxes_around, polylines, ranges
from tearsim.paper.units import GRID, HAIR, Geometries, Indices, Points, as_complex, as_xy

SNAP = 0.5
CRUMB = 1.0  # mm²
SAME_AREA = 0.01  # mm²
#: Once so many segments lie near tears' ends, the limits on crossings are checked before the search goes on.
_CROWDED_ENDS = 1_000_000
#: How many vertices from an end are looked at first.
_FIRST_STEPS = 24
_SECOND_LOOKS = 20  # faces; each costs an overlay with the whole paper

# Once it has freed a block this large, glibc keeps as much between rounds. Otherwise it returns a round's few megabytes
# to the system each time, and faulting them back in takes a sixth of the next round.
np.empty(4 << 20, dtype=np.uint8)


@dataclass(frozen=True, eq=False)
class Torn:
    #: Largest first, without crumbs.
    pieces: tuple[Paper, ...]
    #: Every line along which the paper now stops: rims, old slits, tears and links.
    drawn: Segments
    #: The same lines on the grid, and for each edge the pieces on its two sides. -1 is none.
    edges: Edges
    sides: Indices

    @property
    def lines(self) -> shapely.MultiLineString:
        return self.drawn.multiline


def tear_apart(paper: Paper, tears: Sequence[Points], *, snap: float = SNAP) -> Torn:
    """Tear along polylines in front coordinates, each of two or more distinct points."""
    lines = [*paper.rims, *polylines(paper.slit_lines), *tears]
    drawn, crossings = Segments.of(lines), CrossingFinder()
    if not tears:
        whole = (paper,) if paper.shape.area >= CRUMB else ()
        return Torn(whole, drawn, Edges.of(drawn), np.full((len(lines), 2), len(whole) - 1))
    if snap and (links := _links(paper, drawn, snap)):
        drawn = Segments.of([*lines, *links])
    crossings.add(drawn)
    edges = noded(crossings)
    faces = find_faces(edges)
    areas = shapely.area(faces.shapes)
    order = _in_order(faces.shapes, np.where(_on_paper(faces.shapes, areas, paper), areas, -np.inf))
    numbers = np.full(len(areas) + 1, -1)
    numbers[order] = np.arange(len(order))
    sides, history = numbers[faces.sides], (*paper.tears, *tears)
    slits = np.flatnonzero((sides[:, 0] == sides[:, 1]) & (sides[:, 0] >= 0))
    slits = slits[np.argsort(sides[slits, 0], kind="stable")]
    slit_lines, bounds = edges.lines(slits), np.searchsorted(sides[slits, 0], np.arange(len(order) + 1)).tolist()
    pieces = tuple(
        Paper(shape, slit_lines[first:stop], history)
        for shape, (first, stop) in zip(faces.shapes[order], pairwise(bounds), strict=True)
    )
    return Torn(pieces, drawn, edges, sides)


def _links(paper: Paper, segments: Segments, snap: float) -> list[Points]:
    """`segments` are those of the rims, the old slits and the tears."""
    # Rims and new tears are targets of their own; the slits of one old tear are one target.
    target, made_by, rims = np.arange(len(segments.firsts)), paper.slit_tears(), len(paper.rims)
    target[rims : rims + len(made_by)] = np.where(made_by < 0, -1, len(target) + made_by)
    ends = _find_ends(segments, rims + len(made_by), paper.old_ends(), snap)
    return _find_links(ends, paper.holds(ends.points, reach=GRID), segments, target, snap)


@dataclass(frozen=True)
class _Ends:
    """Tear ends, each with the range of segments that it must not link to."""

    points: Points
    skip_from: Indices
    skip_to: Indices


def _find_ends(segments: Segments, first_tear: int, old_ends: Points, snap: float) -> _Ends:
    """The ends of this round's tears, which are the lines from `first_tear` on, and the old ends."""
    spots, first, last = segments.points, segments.firsts[first_tear:], segments.lasts[first_tear:]
    tips, others = np.array([[first, last], [last, first]]).transpose(0, 2, 1).reshape(2, -1)
    # An end may link to its own stroke only from the first vertex that is far from it. That is mostly one of the next.
    far, open_ends, steps = others.copy(), np.arange(len(tips)), _FIRST_STEPS
    while len(open_ends):
        here, spans = tips[open_ends], (others - tips)[open_ends]
        end, step = ranges(np.ones_like(here), np.minimum(np.abs(spans), steps))
        vertex = here[end] + step * np.sign(spans)[end]
        found = np.flatnonzero(np.abs(spots[vertex] - spots[here[end]]) > 2 * snap + HAIR)[::-1]
        far[open_ends[end[found]]] = vertex[found]
        open_ends, steps = open_ends[(far[open_ends] == others[open_ends]) & (np.abs(spans) > steps)], 16 * steps
    line, olds = first_tear + np.arange(len(tips)) // 2, np.zeros(len(old_ends), dtype=np.intp)
    return _Ends(
        np.concatenate([as_xy(spots[tips]), old_ends]),
        np.append(np.minimum(tips, far) - line, olds),
        np.append(np.maximum(tips, far) - line, olds + first[0] - first_tear),
    )


def _find_links(ends: _Ends, chosen: Indices, segments: Segments, target: Indices, snap: float) -> list[Points]:
    """A link from each chosen end to each target in reach. `target` numbers the lines' owners; -1 is none."""
    reach, spots = snap + HAIR, as_complex(ends.points)
    links: list[Points] = []
    pairs = 0
    for box, segment in segments.near(boxes_around(spots[chosen], reach)):
        if pairs <= _CROWDED_ENDS < pairs + len(box):
            CrossingFinder().add(segments)
        pairs += len(box)
        end = chosen[box]
        nearest = segments.nearest(segment, ends.points[end])
        gap = np.abs(as_complex(nearest) - spots[end])
        skipped = (ends.skip_from[end] <= segment) & (segment < ends.skip_to[end])
        near = (gap <= reach) & (target[segments.line[segment]] >= 0) & ~skipped
        end, owner, nearest, gap = end[near], target[segments.line[segment[near]]], nearest[near], gap[near]
        # Ties go by position, so that a tear's direction and place in the list change nothing.
        order = np.lexsort((*nearest.round(7).T, gap.round(9), owner, end))
        best = order[np.unique((end.astype(np.int64) << 32 | owner)[order], return_index=True)[1]]
        best = best[gap[best] > HAIR]
        limits.check_contacts(len(links) + len(best))  # each link touches its target
        links += list(np.stack([ends.points[end[best]], nearest[best]], axis=1))
    return links


def _on_paper(faces: Geometries, areas: Points, paper: Paper) -> NDArray[np.bool_]:
    """Which faces are paper: tears also close loops beyond the rim and inside holes."""
    spots = shapely.get_coordinates(shapely.point_on_surface(faces))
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
    return is_paper


def _in_order(faces: Geometries, areas: Points) -> Indices:
    """The faces that are no crumbs: largest first; of equals, the higher, then the one further left (rule P6)."""
    order = np.argsort(-areas)[: np.count_nonzero(areas >= CRUMB - GRID**2)]
    if (-np.diff(areas[order]) > SAME_AREA).all():
        return order
    rank = areas[order].tolist()
    for n in range(1, len(rank)):
        if rank[n - 1] - rank[n] <= SAME_AREA:
            rank[n] = rank[n - 1]
    left, top, right, bottom = shapely.bounds(faces[order]).T
    middle = shapely.get_coordinates(shapely.centroid(faces[order]))
    return np.asarray(order[np.lexsort((*middle.T, right, bottom, left, top, -np.array(rank)))])
