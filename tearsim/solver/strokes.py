"""From a network of lines to few, long strokes, each of which starts at an edge or on an earlier one."""

from collections import defaultdict
from collections.abc import Sequence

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
    for part in merged:
        stretch = spots_of(part.simplify(_GRID / 2)).tolist()
        leaving[stretch[0]].append(stretch)
        leaving[stretch[-1]].append(stretch[::-1])
    reached = _drop_stubs(leaving, paper.boundary)
    made: list[Stretch] = []
    while starts := [node for node, stretches in leaving.items() if stretches and node in reached]:
        # A stroke must end wherever an odd number of stretches meet, so starting there saves one.
        made.append(_stroke(max(starts, key=lambda node: len(leaving[node]) % 2), leaving))
        reached.update(made[-1])
    return tuple(Tear(as_xy(_overrun(stroke)).round(4)) for stroke in made if _length(stroke) > 2 * SLIT)


def _drop_stubs(leaving: dict[complex, list[Stretch]], edge: BaseGeometry) -> set[complex]:
    """Remove the dead ends, which part nothing. Returns the nodes on the edge."""
    gaps = np.asarray(shapely.distance(shapely.points(as_xy(list(leaving))), edge))
    on_edge = {node for node, gap in zip(leaving, gaps, strict=True) if gap < 2 * SLIT}
    for node, stretches in leaving.items():
        if len(stretches) == 1 and node not in on_edge:
            stub = stretches.pop()
            leaving[stub[-1]].remove(stub[::-1])
    return on_edge


def _stroke(start: complex, leaving: dict[complex, list[Stretch]]) -> Stretch:
    """Tear on for as long as possible, by the straightest way at each fork."""
    stroke = [start]
    while choices := leaving[stroke[-1]]:
        heading = stroke[-1] - stroke[-2] if len(stroke) > 1 else 1
        # A way that ends the stroke comes last.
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
