"""From a network of lines to few, long strokes, each of which starts at an edge or on an earlier one."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.tear import Tear
from tearsim.solver.board import SLIT
from tearsim.solver.rings import as_xy, spots_of

#: How far a stroke runs past what it meets, so that it connects whatever the rounding and the snap distance.
OVERRUN = 0.008
_GRID = 1e-3

Stretch = list[complex]


def strokes(lines: Sequence[shapely.LineString], paper: BaseGeometry) -> tuple[Tear, ...]:
    web = shapely.union_all(lines, grid_size=_GRID) & paper.buffer(SLIT, join_style="mitre")
    parts = [part for part in shapely.get_parts(web) if isinstance(part, shapely.LineString) and not part.is_empty]
    merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts)))
    leaving: dict[complex, list[Stretch]] = defaultdict(list)
    on_edge: set[complex] = set()
    for part in merged:
        spots = spots_of(part.simplify(_GRID / 2))
        touching = np.flatnonzero(shapely.dwithin(shapely.points(as_xy(spots)), paper.boundary, 2 * SLIT))
        on_edge.update(spots[touching].tolist())
        for start, stop in pairwise(np.union1d(touching, [0, len(spots) - 1])):
            stretch = spots[start : stop + 1].tolist()
            leaving[stretch[0]].append(stretch)
            leaving[stretch[-1]].append(stretch[::-1])
    _drop_stubs(leaving, on_edge)
    reached = set(on_edge)
    made: list[Stretch] = []
    while starts := [node for node, stretches in leaving.items() if stretches and node in reached]:
        # A stroke must end wherever an odd number of stretches meet, so starting there saves one.
        stroke = _stroke(max(starts, key=lambda node: len(leaving[node]) % 2), leaving, on_edge)
        reached.update(stroke)
        if _length(stroke) > 2 * SLIT and not _retraces(stroke, made):
            made.append(stroke)
    return tuple(Tear(as_xy(_overrun(stroke)).round(4)) for stroke in made)


def _drop_stubs(leaving: dict[complex, list[Stretch]], on_edge: set[complex]) -> None:
    """Remove the dead ends, which part nothing."""
    for node, stretches in leaving.items():
        if len(stretches) == 1 and node not in on_edge:
            stub = stretches.pop()
            leaving[stub[-1]].remove(stub[::-1])


def _stroke(start: complex, leaving: dict[complex, list[Stretch]], on_edge: set[complex]) -> Stretch:
    """Tear on to the next edge, by the straightest way at each fork. A hand can't just graze an edge and turn back."""
    stroke = [start]
    while choices := leaving[stroke[-1]]:
        heading = stroke[-1] - stroke[-2] if len(stroke) > 1 else 1
        # A way that ends the stroke comes last.
        stretch = min(choices, key=lambda way: (len(leaving[way[-1]]) == 1, abs(np.angle((way[1] - way[0]) / heading))))
        choices.remove(stretch)
        leaving[stretch[-1]].remove(stretch[::-1])
        stroke += stretch[1:]
        if stroke[-1] in on_edge:
            break
    return stroke


def _retraces(stroke: Stretch, made: list[Stretch]) -> bool:
    """Two pieces' outlines can round to lines a hair apart, where one tear will do."""
    line = shapely.LineString(as_xy(stroke))
    spots = shapely.points(shapely.get_coordinates(line.segmentize(line.length / 16)))
    earlier = shapely.MultiLineString([as_xy(other) for other in made])
    return bool(shapely.dwithin(spots, earlier, 2 * SLIT).all())


def _overrun(stroke: Stretch) -> Stretch:
    first, last = (tip + OVERRUN * (tip - inner) / abs(tip - inner) for tip, inner in (stroke[:2], stroke[:-3:-1]))
    return [first, *stroke[1:-1], last]


def _length(stroke: Stretch) -> float:
    return float(np.abs(np.diff(stroke)).sum())
