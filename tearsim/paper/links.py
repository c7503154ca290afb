"""Near misses (rule P5): a tear that stops just short of something is linked to it."""

from dataclasses import dataclass

import numpy as np

from tearsim.paper import limits
from tearsim.paper.segments import Segments, as_spots, boxes_around
from tearsim.paper.units import HAIR, Indices, Points


@dataclass(frozen=True)
class Ends:
    """Tear ends, each with the range of segments that it must not link to."""

    points: Points
    skip_from: Indices
    skip_to: Indices


def find_ends(tears: list[Points], old_ends: Points, first_new: int, snap: float) -> Ends:
    """The ends of this round's tears, whose segments are numbered from `first_new`, and the old ends."""
    points, counts = np.concatenate(tears), np.array([len(tear) for tear in tears])
    spots, last = as_spots(points), counts.cumsum() - 1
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
    reach, spots = snap + HAIR, as_spots(ends.points)
    links: list[Points] = []
    for box, segment in segments.index.query(boxes_around(spots[chosen], reach)):
        end = chosen[box]
        nearest = segments.nearest(segment, ends.points[end])
        gap = np.abs(as_spots(nearest) - spots[end])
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
