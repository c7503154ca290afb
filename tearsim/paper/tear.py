"""A tear: a polyline drawn on one face of a sheet."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import shapely
from shapely.coords import CoordinateSequence

from tearsim.errors import InputError, LimitError, quote, suggest, within_limit
from tearsim.paper import limits
from tearsim.paper.units import SIDES, Points, Side, as_complex, as_xy

_FAULTS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Tear:
    """`points` is a read-only array of (x, y) rows, as seen on `side`."""

    points: Points
    side: Side = "front"
    notes: str = ""

    def __post_init__(self) -> None:
        spots = as_complex(as_points(self.points))
        repeats = (spots[1:] == spots[:-1]).nonzero()[0]
        points = as_xy(np.delete(spots, repeats + 1) if len(repeats) else spots.copy())
        points.flags.writeable = False
        object.__setattr__(self, "points", points)
        object.__setattr__(self, "side", as_side(self.side))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tear) and self.side == other.side and np.array_equal(self.points, other.points)

    def __hash__(self) -> int:
        return hash((self.side, (self.points + 0.0).tobytes()))

    def __repr__(self) -> str:
        return f"<Tear of {len(self.points)} points on the {self.side}>"

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


#: Tears, point lists, NumPy arrays, Shapely lines, or mappings with `side` and `points`.
TearsLike = Iterable[Any] | shapely.Geometry


def as_side(side: object) -> Side:
    for known in SIDES:
        if isinstance(side, str) and side.strip().casefold() == known:
            return known
    raise InputError(f"unknown side {quote(side)}; {suggest(str(side), SIDES)}")


def as_points(points: object) -> Points:
    """A list of [x, y] pairs as an array, or an error that names the bad ones."""
    if isinstance(points, CoordinateSequence):
        points = np.asarray(points)[:, :2]
    if isinstance(points, np.ndarray) and points.dtype.kind in "fiu" and points.shape[1:] == (2,):
        array = np.asarray(points, dtype=np.float64)
    else:
        array = _from_pairs(points.tolist() if isinstance(points, np.ndarray) else points)
    if array.size and not np.abs(array).max() <= limits.COORDINATE:
        far = np.flatnonzero(~(np.abs(array) <= limits.COORDINATE).all(axis=1))
        raise InputError(*(_too_far(n, array[n].tolist()) for n in far[:_FAULTS_SHOWN]))
    return array


def _from_pairs(points: object) -> Points:
    if not isinstance(points, list | tuple):
        raise InputError(f"expected a list of [x, y] points, got {quote(points)}")
    plain = set(map(type, points)) <= {list, tuple} and set(map(len, points)) <= {2}
    if not (plain and set(map(type, chain.from_iterable(points))) <= {int, float}):
        faults = (
            f"point {n + 1} should be two numbers [x, y], got {quote(p)}"
            for n, p in enumerate(points)
            if not _is_pair(p)
        )
        if shown := [fault for _, fault in zip(range(_FAULTS_SHOWN), faults, strict=False)]:
            raise InputError(*shown)
    try:
        return np.fromiter(chain.from_iterable(points), np.float64).reshape(-1, 2)
    except OverflowError:
        raise InputError(f"a coordinate is over the limit of ±{limits.COORDINATE:,} mm") from None


def _is_pair(point: object) -> bool:
    if isinstance(point, np.ndarray):
        point = point.tolist() if point.ndim == 1 else None
    return (
        isinstance(point, list | tuple)
        and len(point) == 2
        and all(isinstance(number, Real) and not isinstance(number, bool) for number in point)
    )


def _too_far(index: int, point: list[float]) -> str:
    return f"point {index + 1}, {point}, must be finite and within the limit of ±{limits.COORDINATE:,} mm"


def as_tears(tears: TearsLike) -> tuple[Tear, ...]:
    """A round's tears, checked. Clicks are dropped."""
    if isinstance(tears, shapely.Geometry | Tear):
        tears = [tears]
    if isinstance(tears, str | bytes | Mapping) or not np.iterable(tears):
        raise InputError(f"expected a list of tears, got {quote(tears)}; to read a file, use load_tears")
    if isinstance(tears, list | tuple | np.ndarray) and len(tears) > 1 and all(map(_is_pair, tears)):
        raise InputError(
            "expected a list of tears, got the points of one; put them in a list of their own: [[[x, y], ...]]"
        )
    made: list[Tear] = []
    defects: list[str] = []
    points = 0
    for number, given in enumerate(tears, 1):
        try:
            fresh = [tear for tear in _one_tear(given) if len(tear.points) > 1]
        except LimitError:
            raise
        except InputError as error:
            defects += [f"tear {number}: {defect}" for defect in error.defects]
            fresh = []
        made += fresh
        points += sum(len(tear.points) for tear in fresh)
        within_limit(number, limits.STROKES, "tears and clicks in a round")
        within_limit(len(made), limits.TEARS, "tears in a round")
        within_limit(points, limits.POINTS, "points in a round's tears")
    if defects:
        raise InputError(*defects[: limits.TEARS])
    return tuple(made)


def _one_tear(given: Any) -> list[Tear]:
    if isinstance(given, Tear):
        return [given]
    if isinstance(given, shapely.LineString | shapely.MultiLineString):
        return [Tear(shapely.get_coordinates(part)) for part in shapely.get_parts(given)]
    if isinstance(given, Mapping):
        if unknown := [key for key in given if key not in ("side", "points", "notes")]:
            raise InputError(f"unknown key {quote(unknown[0])}; {suggest(str(unknown[0]), ('side', 'points'))}")
        return [Tear(as_points(given.get("points")), given.get("side", "front"))]
    return [Tear(given)]
