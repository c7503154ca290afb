"""The shortest tears that free a set of candidate pieces, as few and long strokes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear
from tearsim.paper.units import ComplexPoints, Geometries, as_complex, as_xy
from tearsim.solver.board import SLIT, Board
from tearsim.solver.borders import Border, End, borders
from tearsim.solver.candidates import Candidate
from tearsim.solver.geometry import Bend, Rings, coords_of, fermat, reverse, segments, tighten, turn

#: Ends and forks are moved this many times at most, or until none moves as far as `_SETTLED` millimetres.
_PASSES = 8
_SETTLED = 0.05
#: A fork can't sit on a bend. It stops at this share of the way there, or steps round it by so many millimetres.
_APPROACH, _SIDESTEP = 0.9, 2e-4
#: The share of an entry's length, at each end, that may lie on a candidate.
_TIP = 0.001
#: How far a stroke runs past what it meets, so that it connects whatever the rounding and the snap distance.
OVERRUN = 0.008
#: Lines are merged on this grid, and strokes are rounded to so many decimals.
_GRID, _DECIMALS = 1e-3, 4
#: A stroke is compared with earlier ones at this many points.
_RETRACE_SAMPLES = 16
#: Slits of at least this many millimetres are worth finishing, and at most so many of the longest are tried.
_LEAST_SLIT, _MOST_SLITS = 1, 6
#: Used as a fork's number for a border that ends on the rim.
_RIM = -1

Stretch = list[complex]


@dataclass(frozen=True)
class Network:
    """The lines that free some candidates."""

    outlines: list[shapely.LineString]
    #: Straight tears from the rim or another tear to the outlines that touch neither.
    entries: list[shapely.LineString]

    @property
    def length(self) -> float:
        return float(shapely.length(self.outlines + self.entries).sum())


def network(board: Board, candidates: Sequence[Candidate]) -> Network | None:
    if (found := borders(board, candidates)) is None:
        return None
    parts, obstacles = found
    _settle(parts, obstacles, board.rim)
    clusters: list[tuple[set[int | None], list[shapely.LineString]]] = []
    for border in parts:
        line = shapely.LineString(as_xy([point for point, _ in border.path]))
        lines = [line] if line.length > SLIT else []
        joints = {_RIM if end.rim is not None else end.fork for end in (border.start, border.end)} - {None}
        for other in [cluster for cluster in clusters if cluster[0] & joints]:
            clusters.remove(other)
            joints, lines = joints | other[0], other[1] + lines
        clusters.append((joints, lines))
    reached = [line for joints, lines in clusters if _RIM in joints for line in lines]
    islands = [shapely.MultiLineString(lines) for joints, lines in clusters if _RIM not in joints and lines]
    entries = _entries(board, candidates, reached, islands)
    return None if entries is None else Network([line for _, lines in clusters for line in lines], entries)


def _settle(parts: list[Border], obstacles: ComplexPoints, rim: Rings) -> None:
    """Slide ends along the rim and move forks to where the borders are shortest."""
    forks: dict[int, list[tuple[Border, End]]] = defaultdict(list)
    for border in parts:
        for end in (border.start, border.end):
            if end.fork is not None:
                forks[end.fork].append((border, end))
    for _ in range(_PASSES):
        moves = [
            _slide(part, end, obstacles, rim) for part in parts for end in (part.start, part.end) if end.rim is not None
        ]
        moves += [_move_fork(arms, obstacles) for arms in forks.values()]
        if max(moves, default=0) < _SETTLED:
            return


def _towards(border: Border, end: End) -> list[Bend]:
    """The border's path, turned round if need be so that it finishes at this end."""
    if end is border.start:
        border.path, border.start, border.end = reverse(border.path), border.end, border.start
    return border.path


def _drag(path: list[Bend], way: list[complex], obstacles: ComplexPoints) -> None:
    first = len(path) - 1
    path += [(point, 0) for point in way]
    tighten(path, obstacles, first)


def _slide(border: Border, end: End, obstacles: ComplexPoints, rim: Rings) -> float:
    path = _towards(border, end)
    (bend, _), (tip, _) = path[-2:]
    way, edge, heading = [], end.rim or 0, 0
    while True:
        a, b = complex(rim.coords[edge]), complex(rim.coords[rim.after[edge]])
        along = ((bend - a) / (b - a)).real if a != b else heading * 2
        onward = 1 if along > 1 else -1 if along < 0 else 0
        way.append(a + (b - a) * min(max(along, 0), 1))
        if not onward or onward == -heading:
            break
        edge, heading = int((rim.after if onward > 0 else rim.before)[edge]), onward
    end.rim = edge
    if (moved := abs(way[-1] - tip)) > SLIT:
        _drag(path, [point for point in way[:-1] if abs(turn(tip, point, way[-1])) > 1e-6] + way[-1:], obstacles)
    return moved


def _move_fork(arms: list[tuple[Border, End]], obstacles: ComplexPoints) -> float:
    tails = [_towards(border, end)[-3:] for border, end in arms]
    tip = tails[0][-1][0]
    target = fermat(*(tail[-2][0] for tail in tails))
    way = [target]
    for tail in tails:
        bend, side = tail[-2]
        if bend != target:
            continue
        if not side or bend in (tip, tail[0][0]):
            way = [tip + _APPROACH * (target - tip)]
        else:  # step just round the obstacle, since the best place may lie beyond it
            arriving, leaving = (bend - tip) / abs(bend - tip), (tail[0][0] - bend) / abs(tail[0][0] - bend)
            out = 1j * side * _SIDESTEP
            way = [bend + out * arriving, bend + (out + min(_SETTLED, abs(tail[0][0] - bend) / 2)) * leaving]
    if (moved := abs(way[-1] - tip)) < _SETTLED / 4:
        return 0
    for border, end in arms:
        _drag(_towards(border, end), way, obstacles)
    return moved


def _entries(
    board: Board,
    candidates: Sequence[Candidate],
    reached: list[shapely.LineString],
    islands: list[shapely.MultiLineString],
) -> list[shapely.LineString] | None:
    """Straight tears that join each island of borders to the rim or to an earlier tear, nearest first."""
    ways = []
    while islands:
        reachable = shapely.MultiLineString([*shapely.get_parts(board.edge), *reached])
        island = islands.pop(int(np.argmin(shapely.distance(islands, reachable))))
        way = _clear(np.array([shapely.shortest_line(reachable, island)]), candidates)
        if way is None:
            ends = np.asarray(shapely.points(as_xy(coords_of(island))))[:, None]
            way = _clear(shapely.shortest_line(shapely.get_parts(reachable), ends).ravel(), candidates)
        if way is None:
            return None
        ways += [_crossing(way)] if way.length else []
        reached = [*reached, way, *island.geoms]
    return ways


def _crossing(way: shapely.LineString) -> shapely.LineString:
    """Slightly longer, so that rounding can't part it from the tears that it meets."""
    start, end = coords_of(way).tolist()
    extra = (end - start) / way.length * SLIT
    return shapely.LineString(as_xy([start - extra, end + extra]))


def _clear(lines: Geometries, candidates: Sequence[Candidate]) -> shapely.LineString | None:
    """The shortest of the lines that enters no candidate. Its ends may rest on one."""
    tips = coords_of(lines).reshape(-1, 2)
    inner = segments(*(tips @ np.array([[1 - _TIP, _TIP], [_TIP, 1 - _TIP]])).T)
    for candidate in candidates:
        clear = ~shapely.intersects(candidate.shape, inner)
        lines, inner = lines[clear], inner[clear]
    return lines[np.argmin(shapely.length(lines))] if len(lines) else None


def tears_for(board: Board, laid: Network) -> tuple[Tear, ...]:
    """The network as tears. Where the board's edge is smoothed, they are carried on to the paper's own."""
    tears = strokes(laid.outlines + laid.entries, board.shape)
    if not board.smoothed:
        return tears

    def to_the_edge(end: complex) -> Stretch:
        tip = shapely.Point(end.real, end.imag)
        way = shapely.shortest_line(tip, board.paper.edges)
        return [coords_of(way)[1]] if way.length and tip.dwithin(board.edge, 2 * OVERRUN) else []

    lines = [as_complex(tear.points).tolist() for tear in tears]
    return tuple(_as_tear([*to_the_edge(line[0]), *line, *to_the_edge(line[-1])]) for line in lines)


def slit_finishes(paper: Paper) -> list[Tear]:
    """Straight tears from the free end of each slit to the nearest rim and the nearest other slit, shortest first."""
    slits = shapely.get_parts(shapely.line_merge(paper.slits))
    slits, ways = slits[shapely.length(slits) >= _LEAST_SLIT], []
    for slit in sorted(slits, key=lambda slit: -slit.length)[:_MOST_SLITS]:
        others = [paper.shape.boundary, shapely.MultiLineString([other for other in slits if other is not slit])]
        for tip in shapely.get_point(slit, [0, -1]):
            if not shapely.dwithin(tip, others, OVERRUN).any():
                ways += [way for way in shapely.shortest_line(tip, others) if way]
    return [_as_tear(coords_of(way).tolist()) for way in sorted(ways, key=lambda way: way.length)]


def strokes(lines: Sequence[shapely.LineString], paper: BaseGeometry) -> tuple[Tear, ...]:
    """The lines as tears, each of which starts at an edge of the paper or on an earlier one."""
    web = shapely.union_all(lines, grid_size=_GRID) & paper.buffer(SLIT, join_style="mitre")
    parts = [part for part in shapely.get_parts(web) if isinstance(part, shapely.LineString) and not part.is_empty]
    merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts)))
    leaving: dict[complex, list[Stretch]] = defaultdict(list)
    on_edge: set[complex] = set()
    for part in merged:
        coords = coords_of(part.simplify(_GRID / 2))
        touching = np.flatnonzero(shapely.dwithin(shapely.points(as_xy(coords)), paper.boundary, 2 * SLIT))
        on_edge.update(coords[touching].tolist())
        for start, stop in pairwise(np.union1d(touching, [0, len(coords) - 1])):
            stretch = coords[start : stop + 1].tolist()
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
    return tuple(map(_as_tear, made))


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
    """Two pieces' outlines can round to lines that all but coincide, where one tear will do."""
    line = shapely.LineString(as_xy(stroke))
    coords = shapely.points(shapely.get_coordinates(line.segmentize(line.length / _RETRACE_SAMPLES)))
    earlier = shapely.MultiLineString([as_xy(other) for other in made])
    return bool(shapely.dwithin(coords, earlier, 2 * SLIT).all())


def _as_tear(stroke: Stretch) -> Tear:
    first, last = (tip + OVERRUN * (tip - inner) / abs(tip - inner) for tip, inner in (stroke[:2], stroke[:-3:-1]))
    return Tear(as_xy([first, *stroke[1:-1], last]).round(_DECIMALS))


def _length(stroke: Stretch) -> float:
    return float(np.abs(np.diff(stroke)).sum())
