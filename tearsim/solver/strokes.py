"""From a network of lines to few, long strokes, each of which starts at an edge or on an earlier one."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely

from tearsim.paper.tear import Tear
from tearsim.solver.board import SLIT
from tearsim.solver.rings import as_xy, spots_of

#: How far a stroke runs past what it meets, so that it connects whatever the rounding and the snap distance.
OVERRUN = 0.008
_GRID = 1e-3

Stretch = list[complex]


def strokes(lines: Sequence[shapely.LineString], paper: shapely.Geometry) -> tuple[Tear, ...]:
    edge = paper.boundary
    web = shapely.union_all(lines, grid_size=_GRID) & paper.buffer(SLIT, join_style="mitre")
    parts = [part for part in shapely.get_parts(web) if isinstance(part, shapely.LineString) and not part.is_empty]
    leaving: dict[complex, list[Stretch]] = defaultdict(list)
    for part in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts))):
        stretch = spots_of(part.simplify(_GRID / 2)).tolist()
        leaving[stretch[0]].append(stretch)
        leaving[stretch[-1]].append(stretch[::-1])
    made: list[Stretch] = []
    torn = edge
    while nodes := [node for node, stretches in leaving.items() if stretches]:
        gaps = shapely.distance(shapely.points(as_xy(nodes)), torn)
        starts = [node for node, gap in zip(nodes, gaps, strict=True) if gap < gaps.min() + 2 * SLIT]
        # A stroke must end wherever an odd number of stretches meet, so starting there saves one.
        made.append(_stroke(max(starts, key=lambda node: len(leaving[node]) % 2), leaving))
        torn = shapely.GeometryCollection([torn, shapely.LineString(as_xy(made[-1]))])
    return tuple(Tear(as_xy(_overrun(stroke)).round(4)) for stroke in made if _length(stroke) > 2 * SLIT)


def _stroke(start: complex, leaving: dict[complex, list[Stretch]]) -> Stretch:
    """Tear on for as long as possible, by the straightest way at each fork."""
    stroke = [start]
    while choices := leaving[stroke[-1]]:
        heading = stroke[-1] - stroke[-2] if len(stroke) > 1 else 1
        # A dead end comes last.
        stretch = min(choices, key=lambda way: (len(leaving[way[-1]]) == 1, abs(np.angle((way[1] - way[0]) / heading))))
        choices.remove(stretch)
        leaving[stretch[-1]].remove(stretch[::-1])
        stroke += stretch[1:]
    return stroke


def _overrun(stroke: Stretch) -> Stretch:
    first, last = (tip + OVERRUN * (tip - inner) / abs(tip - inner) for tip, inner in (stroke[:2], stroke[:-3:-1]))
    return [first, *stroke[1:-1], last]


def _length(stroke: Stretch) -> float:
    return float(np.abs(np.diff(stroke)).sum())
