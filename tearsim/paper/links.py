"""Near misses (rule P5): a tear that stops just short of something is linked to it."""

from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.paper import limits
from tearsim.paper.segments import Segments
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
        points += [tear[0], tear[-1]]
        skips += [(first, first + _near_run(tear, snap)), (last - _near_run(tear[::-1], snap), last)]
        first = last
    skips += [(0, first_new)] * len(old_ends)
    skip_from, skip_to = np.array(skips).T
    return Ends(np.concatenate([points, old_ends]), skip_from, skip_to)


def _near_run(tear: Points, snap: float) -> int:
    """How many segments come before the first vertex that is more than twice `snap` from the start."""
    far = np.hypot(*(tear - tear[0]).T) > 2 * snap + HAIR
    return int(far.argmax()) if far.any() else len(tear) - 1


def find_links(ends: Ends, chosen: Indices, segments: Segments, target: Indices, snap: float) -> list[Points]:
    """A link from each chosen end to each target in reach. `target` numbers the segments' owners; -1 is none."""
    reach = snap + HAIR
    boxes = shapely.box(*(ends.points[chosen] - reach).T, *(ends.points[chosen] + reach).T)
    links: list[Points] = []
    for box, segment in limits.box_pairs(segments.tree, np.asarray(boxes)):
        end = chosen[box]
        nearest = segments.nearest(segment, ends.points[end])
        gap = np.hypot(*(nearest - ends.points[end]).T)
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
