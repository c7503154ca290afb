"""Keeping the ends of wobbled tears on the edge or tear that they met as drawn."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.paper.segments import Segments, box_pairs
from tearsim.paper.units import GRID, HAIR, Indices, Points

_JUNCTION = 2.0  # mm
_SETTLING_ROUNDS = 200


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


class Pulls:
    """Pulls wobbled ends back onto what they met. The pull fades along the tear, so that it stays smooth."""

    def __init__(self, lines: list[Points], fixed: int, pins: list[Pin], fade: float) -> None:
        self._points = np.concatenate(lines)
        self.fixed_points = sum(map(len, lines[:fixed]))
        # A spot is a distance along all the lines, end to end, with a gap between each and the next.
        along = [distances(line) for line in lines]
        lengths = np.array([a[-1] for a in along])
        zero = np.concatenate([[0], (lengths + 1).cumsum()])
        self._distances = np.concatenate([a + z for a, z in zip(along, zero, strict=False)])
        line, target = (np.array([getattr(pin, key) for pin in pins], dtype=np.intp) for key in ("line", "target"))
        self._own = zero[line] + np.array([pin.along for pin in pins])
        self._met = zero[target] + np.array([pin.met for pin in pins])
        self._first, self._length = zero[target], lengths[target]
        self._ring = np.array(
            [pin.target < fixed and (lines[pin.target][0] == lines[pin.target][-1]).all() for pin in pins]
        )
        meant = self._points[None]
        self._gap = self._at(meant, self._own) - self._at(meant, self._met)
        self._gap[np.abs(self._gap) < 1e-9] = 0
        ahead = self._at(meant, self._slid(1.0)) - self._at(meant, self._slid(-1.0))
        slides = np.array([pin.slides for pin in pins])[:, None]
        self._heading = slides * ahead / np.maximum(np.linalg.norm(ahead, axis=2, keepdims=True), GRID)
        self._pulls = self._fading(pins, along, fade)

    def _fading(self, pins: list[Pin], along: list[Points], fade: float) -> list[tuple[Indices, Indices, Points]]:
        """For starts, then ends: the points that are pulled, the pin that pulls each, and by what share."""
        firsts = np.cumsum([0, *map(len, along)])
        spots = {(pin.line, pin.end): pin.along for pin in pins}
        pulls: tuple[list[Points], list[Points]] = ([np.empty((3, 0))], [np.empty((3, 0))])
        for n, pin in enumerate(pins):
            inward = (along[pin.line] - pin.along) * (-1 if pin.end else 1)
            other = abs(spots.get((pin.line, 1 - pin.end), np.inf) - pin.along)
            held = inward[inward >= -1e-9].min()  # the whole segment of a crossing moves with its pin
            share = 1 - ((inward - held) / max(min(fade, other - held), GRID)).clip(0, 1)
            moved = np.flatnonzero(share)
            share = share[moved] ** 2 * (3 - 2 * share[moved])
            pulls[pin.end].append(np.array([firsts[pin.line] + moved, np.full(len(moved), n), share]))
        joined = (np.concatenate(part, axis=1) for part in pulls)
        return [(point.astype(np.intp), by.astype(np.intp), share[:, None]) for point, by, share in joined]

    def _slid(self, by: Points | float) -> Points:
        """The spots that are met after sliding: round a rim, but not off the end of a tear."""
        spot = self._met - self._first + by
        slid: Points = self._first + np.where(self._ring, spot % self._length, spot.clip(0, self._length))
        return slid

    def _at(self, points: Points, spots: Points) -> Points:
        """Where spots along the lines are, in each attempt."""
        before = (np.searchsorted(self._distances, spots, side="right") - 1).clip(0, len(self._distances) - 2)
        share = (spots - self._distances[before]) / np.maximum(
            self._distances[before + 1] - self._distances[before], 1e-12
        )
        attempt = np.arange(len(points))[:, None]
        start = points[attempt, before]
        found: Points = start + share[..., None] * (points[attempt, before + 1] - start)
        return found

    def hold(self, tears: Points) -> Points:
        if not len(self._own):
            return tears
        points = np.repeat(self._points[None], len(tears), axis=0)
        points[:, self.fixed_points :] = tears
        drift = self._at(points, self._own) - self._gap - self._at(points, self._met)
        met = self._slid((drift * self._heading).sum(axis=2))
        # A pull moves a tear that other ends are pinned to, so repeat until nothing moves.
        for _ in range(_SETTLING_ROUNDS):
            still = True
            for point, pin, share in self._pulls:
                miss = self._at(points, met) + self._gap - self._at(points, self._own)
                pull = np.where(np.abs(miss) < 1e-11, 0, miss)[:, pin]
                if pull.any():
                    points[:, point] += share * pull
                    still = False
            if still:
                break
        return points[:, self.fixed_points :]
