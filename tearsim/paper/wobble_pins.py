"""Where each end of a tear meets an edge or a tear, so that it can be pinned there while everything wobbles."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.paper.boxes import box_pairs
from tearsim.paper.segments import Segments
from tearsim.paper.units import GRID, HAIR, Indices, Points

_JUNCTION = 2.0  # mm


@dataclass(frozen=True)
class Pin:
    """The spot `along` a line, near one of its ends, stays on the line `target`, near the spot `met` along that."""

    line: int
    #: 0 for the line's start, 1 for its end.
    end: int
    along: float
    target: int
    met: float
    #: Two ends that meet move as one; an end slides along anything else.
    slides: bool = True


def distances(line: Points) -> Points:
    """How far along the line each of its points is."""
    return np.concatenate([[0], np.hypot(*np.diff(line, axis=0).T).cumsum()])


def find_pins(lines: list[Points], fixed: int, *, snap: float, overshoot: float) -> list[Pin]:
    """At most one pin for each end of the lines after the first `fixed`; never ends that hold only each other.

    An end meets what lies within `snap` of it, and what its line crosses within `overshoot` of it.
    """
    along = [distances(line) for line in lines]
    meetings = defaultdict(list)
    for pin in _meetings(lines, along, fixed, max(snap, GRID), overshoot):
        meetings[pin.line, pin.end].append(pin)

    def partner(pin: Pin) -> tuple[int, int] | None:
        """The end of the target that is at the same junction, and so may be pinned there too."""
        for end in ((pin.target, 0), (pin.target, 1)):
            spots = [other.along for other in meetings.get(end, [])] if end != (pin.line, pin.end) else []
            if any(abs(spot - pin.met) <= max(4 * snap, _JUNCTION) for spot in spots):
                return end
        return None

    pins, leader = [], dict[tuple[int, int], tuple[int, int]]()
    for end, options in sorted(meetings.items(), reverse=True):
        options.sort(key=lambda pin: (abs(pin.along - pin.end * along[pin.line][-1]), pin.target))
        if firm := next((pin for pin in options if partner(pin) is None), None):
            pins.append(firm)
            continue
        for pin in options:
            head = other = partner(pin) or end
            while head in leader:
                head = leader[head]
            if head != end:
                leader[end] = other
                pins.append(Pin(pin.line, pin.end, pin.along, pin.target, pin.met, slides=False))
                break
    return pins


def _meetings(lines: list[Points], along: list[Points], fixed: int, snap: float, overshoot: float) -> Iterator[Pin]:
    """For each end and each line that it meets, the meeting that is nearest to the end."""
    segments = Segments.of(lines)
    begins, ends = np.concatenate([a[:-1] for a in along]), np.concatenate([a[1:] for a in along])
    lengths = np.array([a[-1] for a in along])[segments.line]
    for end, gone in enumerate((begins, lengths - ends)):
        tails = np.flatnonzero((segments.line >= fixed) & (gone <= np.minimum(overshoot, lengths / 2)))
        boxes = shapely.bounds(segments.shapes[tails]) + np.array([-1, -1, 1, 1]) * (snap + HAIR)
        found: dict[tuple[int, int], Pin] = {}
        rows = []
        for box, theirs in box_pairs(segments.tree, np.asarray(shapely.box(*boxes.T))):
            ours = tails[box]
            here, there, gap = _contacts(segments, ours, theirs, np.where(gone[ours] == 0, end, -1), snap)
            here, there = (begins[s] + share * (ends[s] - begins[s]) for s, share in ((ours, here), (theirs, there)))
            tail = np.abs(here - end * lengths[ours])
            line, target = segments.line[ours], segments.line[theirs]
            itself = (line == target) & (np.abs(here - there) <= 2 * snap + GRID)
            met = (gap <= snap + HAIR) & (tail <= np.minimum(overshoot, lengths[ours] / 2)) & ~itself
            rows.append(np.column_stack([tail.round(9), gap, line, target, here, there])[met])
        for _, _, own, other, spot, met_at in sorted(row for chunk in rows for row in chunk.tolist()):
            found.setdefault((own, other), Pin(int(own), end, spot, int(other), met_at))
        yield from found.values()


def _contacts(segments: Segments, ours: Indices, theirs: Indices, tip: Indices, snap: float) -> tuple[Points, ...]:
    """For each pair, the share of each segment at which they meet, and the gap there.

    `tip` is 0 or 1 where our segment's start or stop is the end of its tear, which may fall short; or else -1.
    """
    start, step = segments.starts[ours], segments.stops[ours] - segments.starts[ours]
    other, stride = segments.starts[theirs], segments.stops[theirs] - segments.starts[theirs]
    with np.errstate(divide="ignore", invalid="ignore"):
        here, there = (_cross(other - start, side) / _cross(step, stride) for side in (stride, step))
    crossing = (np.abs(here - 0.5) <= 0.5 + HAIR) & (np.abs(there - 0.5) <= 0.5 + HAIR)
    point = start + tip[:, None] * step
    nearest = segments.nearest(theirs, point)
    gap = np.hypot(*(nearest - point).T)
    near = (tip >= 0) & (gap <= snap + HAIR)
    share = np.hypot(*(nearest - other).T) / np.maximum(np.hypot(*stride.T), HAIR)
    return (
        np.where(near, tip, np.where(crossing, here.clip(0, 1), 0)),
        np.where(near, share, np.where(crossing, there.clip(0, 1), 0)),
        np.where(near, gap, np.where(crossing, 0, np.inf)),
    )


def _cross(a: Points, b: Points) -> Points:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
