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
    points, skips = [], []
    first = first_new
    for tear in tears:
        last = first + len(tear) - 1
        far = np.abs(as_spots(tear) - as_spots(tear[[0, -1]])[:, None]) > 2 * snap + HAIR
        # An end sees its own stroke only from the first vertex that is far from it.
        head, tail = (int(row.argmax()) or len(tear) - 1 for row in (far[0], far[1, ::-1]))
        points += [tear[0], tear[-1]]
        skips += [(first, first + head), (last - tail, last)]
        first = last
    skips += [(0, first_new)] * len(old_ends)
    skip_from, skip_to = np.array(skips).T
    return Ends(np.concatenate([points, old_ends]), skip_from, skip_to)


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
