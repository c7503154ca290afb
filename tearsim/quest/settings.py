"""The settings under which tears are made and scored, and the house rules among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
import shapely

from tearsim.errors import InputError, RuleError, quote
from tearsim.language import _
from tearsim.paper.limits import COORDINATE
from tearsim.paper.paper import Paper
from tearsim.paper.segments import RUN, as_multiline, ranges, stretches
from tearsim.paper.tearing import SNAP
from tearsim.paper.units import Points, as_complex
from tearsim.quest.sheet import TOLERANCE

NECK = 3
#: Millimetres a second. An assumption: we know of no measurements of people tearing.
SPEED = 5
#: An untimed round has the meter of the longest timed one.
LONGEST_MINUTES = 5
#: A tear that starts this near an edge is taken to start on it.
REACH = 5
#: With less than this on the meter, it is empty.
LEAST_TEAR = 0.05


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`snap`, `tolerance` and `neck` decide scores. The others say what a table allowed while players tore."""

    snap: float = SNAP
    tolerance: float = TOLERANCE
    neck: float = 0
    #: The length of a round; None is untimed.
    minutes: float | None = None
    #: Whether each tear had to start at an edge or an earlier tear.
    from_edge: bool = False
    #: The millimetres of tearing allowed in a round; None is no limit.
    meter: float | None = None

    def __post_init__(self) -> None:
        for name in ("snap", "tolerance", "neck", "minutes", "meter"):
            if (value := getattr(self, name)) is not None or name not in ("minutes", "meter"):
                object.__setattr__(self, name, as_amount(name, value))
        object.__setattr__(self, "from_edge", bool(self.from_edge))


def as_amount(name: str, value: object, *, most: float = COORDINATE) -> float:
    """An option that is a length, a time or the like: a finite number that is not negative."""
    if isinstance(value, bool) or not isinstance(value, Real) or not (value <= most and not value < 0):
        raise InputError(f"{name} must be a number from 0 to {most:,g}, not {quote(value)}")
    return float(value)


def table_settings(minutes: float | None, *, from_edge: bool, neck: bool, meter: bool) -> Settings:
    allowance = SPEED * 60 * (minutes or LONGEST_MINUTES)
    return Settings(minutes=minutes, from_edge=from_edge, neck=NECK if neck else 0, meter=allowance if meter else None)


def from_an_edge(paper: Paper, earlier: Sequence[Points], line: Points, *, snap: float) -> Points:
    """The line, begun at the edge or earlier tear that it starts beside. All are in front coordinates."""
    if not len(paper.holds(line[:1])):
        return line
    start = shapely.Point(line[0])
    ways = shapely.shortest_line([paper.edges, as_multiline(earlier)][: 2 if earlier else 1], start)
    way = min(ways, key=lambda way: way.length)
    if way.length > REACH:
        raise RuleError(_("Real paper tears only from an edge or an earlier tear."))
    return line if way.length <= snap else np.concatenate([shapely.get_coordinates(way)[:1], line])


def torn_length(paper: Paper, line: Points) -> float:
    """What a line takes from the meter. Its stretches off the paper are free."""
    return float(_torn_lengths(paper, line).sum())


def within_meter(paper: Paper, line: Points, left: float) -> Points:
    """The line as far as `left` millimetres of tearing take it."""
    if left < LEAST_TEAR:
        raise RuleError(_("The meter is empty: no more tearing this round."))
    if np.abs(np.diff(as_complex(line))).sum() <= left:
        return line
    lengths = _torn_lengths(paper, line)
    last = int(np.searchsorted(lengths.cumsum(), left, side="right"))
    if last == len(lengths):
        return line
    left -= lengths[:last].sum()
    start, stop = line[last : last + 2]
    on_paper = shapely.get_parts(shapely.intersection(shapely.LineString([start, stop]), paper.shape))
    spans = (np.hypot(*(shapely.get_coordinates(stretch) - start).T) for stretch in on_paper)
    for enters, leaves in sorted((span.min(), span.max()) for span in spans):
        reached = min(leaves, enters + left)
        left -= leaves - enters
        if left <= 0:
            break
    return np.concatenate([line[: last + 1], [start + (stop - start) * reached / np.hypot(*(stop - start))]])


def _torn_lengths(paper: Paper, line: Points) -> Points:
    """For each segment, how much of it is on the paper. Few cross the rim, and only those need cutting."""
    spots, rim = as_complex(line), paper.shape.boundary
    lengths: Points = np.zeros(len(line) - 1)
    inside = paper.holds(line[:-1])
    lengths[inside] = np.abs(np.diff(spots)[inside])
    shapely.prepare(rim)
    firsts = np.arange(0, len(lengths), RUN)
    lasts = np.minimum(firsts + RUN, len(lengths))
    meets = shapely.intersects(rim, stretches(spots, firsts, lasts))
    if meets.any():
        near = ranges(firsts[meets], (lasts - firsts)[meets])[1]
        segments = stretches(spots, near, near + 1)
        crosses = shapely.intersects(rim, segments)
        lengths[near[crosses]] = shapely.length(shapely.intersection(segments[crosses], paper.shape))
    return lengths
