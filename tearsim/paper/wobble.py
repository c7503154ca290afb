"""An unsteady hand: seeded, smooth noise on tears, whose ends stay on the edge or tear that they met.

The hand drifts in x and y alike, each by `sigma` RMS. The drift across a tear is its sideways error; the drift along it
changes nothing, except that corners and free ends are missed in both directions. Unlike an offset along the normal,
this never ties knots at sharp corners or in the jitter of a pen.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import cast

import numpy as np
import shapely

from tearsim.errors import InputError, quote, suggest
from tearsim.paper import limits
from tearsim.paper.paper import Paper
from tearsim.paper.segments import Segments, box_pairs, polylines, ranges
from tearsim.paper.tearing import SNAP, tear_apart
from tearsim.paper.units import GRID, HAIR, Geometries, Indices, Points


@dataclass(frozen=True)
class Hand:
    name: str
    #: The RMS sideways error, in millimetres.
    sigma: float
    #: How far it should keep from an icon that matters. A shakier hand accepts more risk, or no gap would do.
    clearance: float


HANDS = MappingProxyType(
    {
        hand.name: hand
        for hand in (
            Hand("steady", 0.3, 1.0),
            Hand("average", 0.5, 1.5),
            Hand("shaky", 0.8, 2.0),
            Hand("child", 1.2, 2.5),
        )
    }
)


def as_hand(name: object) -> Hand:
    if isinstance(name, str) and (hand := HANDS.get(name.strip().casefold())):
        return hand
    raise InputError(f"unknown hand {quote(name)}; {suggest(str(name), HANDS)}")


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


_SETTLING_ROUNDS = 200


class Pulls:
    """Pulls wobbled ends back onto what they met. The pull fades along the tear, so that it stays smooth."""

    def __init__(self, lines: list[Points], fixed: int, pins: list[Pin], fade: float) -> None:
        self._points = np.concatenate(lines)
        self.fixed_points = sum(map(len, lines[:fixed]))
        # One ruler runs along all the lines, with a gap between each and the next.
        along = [distances(line) for line in lines]
        lengths = np.array([a[-1] for a in along])
        zero = np.concatenate([[0], (lengths + 1).cumsum()])
        self._ruler = np.concatenate([a + z for a, z in zip(along, zero, strict=False)])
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
        """Where spots on the ruler are, in each attempt."""
        before = (np.searchsorted(self._ruler, spots, side="right") - 1).clip(0, len(self._ruler) - 2)
        share = (spots - self._ruler[before]) / np.maximum(self._ruler[before + 1] - self._ruler[before], 1e-12)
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
        # A pull moves a tear that other ends are pinned to, so pull until all is still.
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


MAX_SIGMA = 50
#: The hand takes a new aim every so many millimetres, or every so many sigmas if that is further.
WANDER = 8.0
_POINTS_A_WANDER = 4
_ADDED_POINTS = 20_000
_POINTS_AT_ONCE = 100_000

Seed = int | Sequence[int]


def wobbled(
    paper: Paper,
    tears: Sequence[Points],
    *,
    sigma: float,
    seed: Seed,
    earlier: Sequence[Points] = (),
    snap: float = SNAP,
) -> list[Points]:
    """One attempt at the tears, in front coordinates. This round's `earlier` tears stay put, and ends stay on them."""
    hand = Wobbler(paper, tears, sigma=sigma, earlier=earlier, snap=snap)
    return hand.split(next(hand.attempts(1, seed=seed))[0])


class Wobbler:
    """Makes many attempts at the same tears. Every attempt has the same number of points in each tear."""

    def __init__(
        self, paper: Paper, tears: Sequence[Points], *, sigma: float, earlier: Sequence[Points] = (), snap: float = SNAP
    ) -> None:
        self.sigma = sigma if len(tears) else 0
        fixed = [*polylines(shapely.get_rings(paper.shape)), *polylines(paper.slit_lines), *earlier]
        lines, pins, wander = list(tears), [], WANDER * max(1, sigma)
        if self.sigma:
            pins = find_pins([*fixed, *tears], len(fixed), snap=snap, overshoot=wander)
            room = limits.POINTS - sum(map(len, [*earlier, *tears]))
            lines = _refined(tears, paper, wander, min(room, _ADDED_POINTS))
        #: Where each tear ends among the points.
        self.breaks: list[int] = np.cumsum([len(line) for line in lines]).tolist()
        #: The points of all the tears as they were meant, one tear after another.
        self.points: Points = np.concatenate([np.empty((0, 2)), *lines])
        if self.sigma:
            self._knots, self._weights = _spline(lines, wander)
            self._pulls = Pulls([*fixed, *lines], len(fixed), pins, wander)

    def split(self, points: Points) -> list[Points]:
        """One attempt's points, tear by tear."""
        return np.split(points, self.breaks)[:-1] if len(points) else []

    def attempts(self, count: int, *, seed: Seed) -> Iterator[Points]:
        """Batches, each an array by attempt, point and axis. An attempt doesn't depend on how many follow it."""
        random = np.random.default_rng(seed)
        batch = max(1, _POINTS_AT_ONCE // max(1, len(self.points) + (self._pulls.fixed_points if self.sigma else 0)))
        for done in range(0, count, batch):
            points = np.repeat(self.points[None], min(batch, count - done), axis=0)
            if self.sigma:
                aims = self.sigma * random.standard_normal((len(points), self._knots.max() + 1, 2))
                for knots, weights in zip(self._knots, self._weights, strict=True):
                    points += aims.take(knots, axis=1) * weights[:, None]
                points = self._pulls.hold(points).clip(-limits.COORDINATE, limits.COORDINATE)
            yield points


def _refined(tears: Sequence[Points], paper: Paper, wander: float, room: int) -> list[Points]:
    """The tears with up to `room` more points, spread over the stretches that are near the paper."""
    low, high = np.reshape(paper.shape.bounds, (2, 2)) + np.array([[-wander], [wander]])
    spans = [_within(tear, low, high) for tear in tears]
    step = max(wander / _POINTS_A_WANDER, sum((stop - start).sum() for start, stop in spans) / max(room - 1, 1e-9))
    refined = []
    for tear, (start, stop) in zip(tears, spans, strict=True):
        added = np.maximum(np.ceil((stop - start) / step - GRID) - 1, 0).astype(np.intp)
        segment, nth = ranges(np.zeros_like(added), added)
        along = distances(tear)
        spots = start[segment] + (stop - start)[segment] * (nth + 1) / (added[segment] + 1)
        points = np.column_stack([np.interp(spots, along, axis) for axis in tear.T])
        refined.append(np.insert(tear, segment + 1, points, axis=0))
    return refined


def _within(tear: Points, low: Points, high: Points) -> tuple[Points, Points]:
    """For each segment, how far along the tear it enters and leaves a box."""
    step = np.diff(tear, axis=0)
    shares = np.array([low - tear[:-1], high - tear[:-1]]) / np.where(np.abs(step) < 1e-12, 1e-12, step)
    enters = shares.min(axis=0).max(axis=1).clip(0, 1)
    leaves = shares.max(axis=0).min(axis=1).clip(enters, 1)
    along = distances(tear)
    return along[:-1] + enters * np.diff(along), along[:-1] + leaves * np.diff(along)


def _spline(lines: list[Points], wander: float) -> tuple[Indices, Points]:
    """The four aims that move each point, and their weights: a cubic B-spline, scaled to a variance of 1 everywhere."""
    knots, shares, first = [], [], 0
    for line in lines:
        place, share = np.divmod(distances(line) / wander, 1)
        knots.append(first + place.astype(np.intp) + np.arange(4)[:, None])
        shares.append(share)
        first = knots[-1].max() + 1
    t = np.concatenate(shares)
    weights = np.array([(1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, 3 * (1 - t) ** 3 - 6 * (1 - t) ** 2 + 4, t**3])
    _, used = np.unique(np.concatenate(knots, axis=1), return_inverse=True)
    return used.reshape(4, -1), weights / np.sqrt((weights**2).sum(axis=0))


#: Further out than this, floating point is too coarse for a copy to tear exactly as the sheet does.
_FURTHEST = 20_000


@dataclass(frozen=True, eq=False)
class TornCopies:
    """The pieces and links of all the copies, each back in the sheet's own coordinates, beside its copy's number."""

    shapes: Geometries
    shape_copy: Indices
    links: Geometries
    link_copy: Indices
    _slits: list[Geometries]
    _offsets: Points

    def piece(self, number: int) -> Paper:
        slits = self._slits[number]
        back = np.tile(-self._offsets[self.shape_copy[number]], (len(slits), 1))
        return Paper(self.shapes[number], _moved(slits, back, grid=True) if len(slits) else slits)


def tear_copies(paper: Paper, attempts: Points, breaks: Sequence[int], *, snap: float) -> TornCopies | None:
    """Tear one copy of fresh paper for each attempt, whose points make tears that end at `breaks`.

    None if there is no room to lay them all out.
    """
    left, top, right, bottom = paper.shape.bounds
    low = np.minimum([left, top], attempts.min(axis=(0, 1))) - snap - 1
    pitch = np.ceil(np.maximum([right, bottom], attempts.max(axis=(0, 1))) + snap + 1 - low)
    across = math.ceil(math.sqrt(len(attempts)))
    if (np.abs(low) + across * pitch).max() > _FURTHEST:
        return None
    offsets = pitch * np.column_stack(np.divmod(np.arange(len(attempts)), across))

    def homes(shapes: Geometries) -> Indices:
        column, row = ((shapely.bounds(shapes)[:, :2] - low) // pitch).astype(np.intp).T
        return np.asarray(column * across + row)

    sheets = shapely.multipolygons(_moved(np.full(len(attempts), paper.shape), offsets))
    spans = list(zip([0, *breaks], breaks, strict=False))
    tears = [points[start:stop] for points in attempts + offsets[:, None] for start, stop in spans]
    torn = tear_apart(Paper(cast(shapely.Polygon, sheets)), tears, snap=snap)

    shapes = np.array([piece.shape for piece in torn.pieces], dtype=object)
    order = np.argsort(homes(shapes), kind="stable")
    copy = homes(shapes)[order]
    drawn = len(attempts) * (1 + len(paper.shape.interiors)) + len(tears)
    links = np.asarray(shapely.get_geometry(torn.lines, np.arange(drawn, shapely.get_num_geometries(torn.lines))))
    return TornCopies(
        shapes=_moved(shapes[order], -offsets[copy], grid=True),
        shape_copy=copy,
        links=_moved(links, -offsets[homes(links)]),
        link_copy=homes(links),
        _slits=[torn.pieces[n].slit_lines for n in order],
        _offsets=offsets,
    )


def _moved(shapes: Geometries, offsets: Points, *, grid: bool = False) -> Geometries:
    points, shape = shapely.get_coordinates(shapes, return_index=True)
    points += offsets[shape]
    return shapely.set_coordinates(shapes.copy(), np.rint(points / GRID) / round(1 / GRID) if grid else points)
