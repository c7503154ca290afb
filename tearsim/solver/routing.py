"""The shortest tears that free a set of candidate pieces, as few and long strokes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from scipy.spatial import Delaunay, KDTree, QhullError
from shapely.geometry.base import BaseGeometry

from tearsim.paper.tear import Tear
from tearsim.paper.units import Geometries, Indices
from tearsim.solver.board import SLIT, Board
from tearsim.solver.candidates import Candidate
from tearsim.solver.geometry import (
    Bend,
    ComplexPoints,
    Rings,
    as_xy,
    coords_of,
    fermat,
    funnel,
    reverse,
    segments,
    tighten,
    turn,
)

# The borders between candidates and the waste around them.
#
# Every vertex of a shape or a foreign pad gets its owner's label. In their Delaunay triangulation, the edges that join
# two labels line up as rows of portals, and the shortest path through each row is a tear. So neighbours share one.


WASTE = -1


@dataclass
class End:
    """A fork, where three borders meet, by its number; or else the vertex of the rim at or just before the end."""

    fork: int | None = None
    rim: int | None = None


@dataclass
class Border:
    path: list[Bend]
    #: A closed loop's are neither fork nor rim.
    start: End
    end: End


def borders(board: Board, candidates: Sequence[Candidate]) -> tuple[list[Border], ComplexPoints] | None:
    """The borders, with their ends only roughly placed, and the obstacles that they must not pass over."""
    waste = _waste(board, candidates)
    obstacles = np.concatenate([waste, *(candidate.coords for candidate in candidates)])
    labels = np.repeat(
        np.arange(WASTE, len(candidates)), [len(waste), *(len(candidate.coords) for candidate in candidates)]
    )
    rim = np.unique(np.concatenate([candidate.rim for candidate in candidates]))
    coords = np.append(obstacles, board.rim.coords[rim])
    try:
        mesh = Delaunay(as_xy(coords))
    except QhullError:
        return None
    labels = np.append(labels, _rim_labels(board.rim.coords[rim], waste, candidates))
    found = _Tracer(board, mesh, coords, labels, rim).trace()
    return None if found is None else (found, obstacles)


def _waste(board: Board, candidates: Sequence[Candidate]) -> ComplexPoints:
    vertices = np.unique(np.concatenate([candidate.foreign for candidate in candidates]))
    coords, owners = board.pad_rings.coords[vertices], board.pad_rings.owner[vertices]
    if len(candidates) == 1:
        return np.append(coords, candidates[0].zone_outline)
    keep = ~np.isin(owners, [target for candidate in candidates for target in candidate.targets])
    zone_outline = np.concatenate([candidate.zone_outline for candidate in candidates])
    outlined = np.repeat(np.arange(len(candidates)), [len(candidate.zone_outline) for candidate in candidates])
    stands = np.ones(len(zone_outline), dtype=bool)
    back = np.flatnonzero(owners >= board.fronts)
    for n, candidate in enumerate(candidates):
        stands &= (outlined == n) | ~shapely.contains_xy(candidate.zone, zone_outline.real, zone_outline.imag)
        keep[back] &= ~shapely.intersects_xy(candidate.shape, coords[back].real, coords[back].imag)
    return np.append(coords[keep], np.unique(zone_outline[stands]))


def _rim_labels(rim: ComplexPoints, waste: ComplexPoints, candidates: Sequence[Candidate]) -> Indices:
    """Each stretch of rim goes to whatever is nearest, with a head start for the candidates."""
    if not len(rim):
        return np.empty(0, dtype=np.intp)
    gaps = np.array([np.abs(rim[:, None] - candidate.coords[::2]).min(axis=1) for candidate in candidates])
    nearest = gaps.argmin(axis=0)
    to_waste = KDTree(as_xy(waste), balanced_tree=False).query(as_xy(rim))[0] if len(waste) else np.inf
    taken = gaps.min(axis=0) - np.array([candidate.rim_bias for candidate in candidates])[nearest] < to_waste
    return np.where(taken, nearest, WASTE)


class _Tracer:
    """Follows rows of portals from triangle to triangle. Side k of a triangle faces its vertex k."""

    def __init__(self, board: Board, mesh: Delaunay, coords: ComplexPoints, labels: Indices, rim: Indices) -> None:
        corners = labels[mesh.simplices]
        portals = corners[:, [1, 2, 0]] != corners[:, [2, 0, 1]]
        mixed = np.flatnonzero(portals.any(axis=1))
        self.first_rim, self.rim, self.obstacles = len(coords) - len(rim), rim, coords[: len(coords) - len(rim)]
        middles = coords[mesh.simplices[mixed]].mean(axis=1)
        on_paper = shapely.contains_xy(board.shape, middles.real, middles.imag)
        on_paper |= (mesh.simplices[mixed] < self.first_rim).any(axis=1)
        mixed, self.middles = mixed[on_paper], middles[on_paper].tolist()
        number = np.full(len(portals) + 1, -1)
        number[mixed] = np.arange(len(mixed))
        self.coords: list[complex] = coords.tolist()
        self.vertices: list[list[int]] = mesh.simplices[mixed].tolist()
        self.neighbours: list[list[int]] = number[mesh.neighbors[mixed]].tolist()
        self.sides = [[k for k in range(3) if row[k]] for row in portals[mixed].tolist()]
        self.forks = portals[mixed].all(axis=1).tolist()

    def trace(self) -> list[Border] | None:
        found = []
        for triangle, sides in enumerate(self.sides):
            while self.forks[triangle] and sides:
                found.append(self._border(triangle, [], End(fork=triangle)))
        for triangle, sides in enumerate(self.sides):
            if entry := [k for k in sides if self.neighbours[triangle][k] < 0]:
                sides.remove(entry[0])
                found.append(self._border(triangle, [self._portal(triangle, entry[0])[::-1]], End()))
        found += [self._loop(triangle) for triangle, sides in enumerate(self.sides) if sides]
        return None if None in found else [border for border in found if border]

    def _portal(self, triangle: int, side: int) -> tuple[int, int]:
        """The left and right vertex, on the way out."""
        return self.vertices[triangle][side - 1], self.vertices[triangle][side - 2]

    def _follow(self, triangle: int, portals: list[tuple[int, int]]) -> int:
        """Add portals until a fork, the rim (-1) or the start, and return that triangle."""
        while True:
            side = self.sides[triangle].pop()
            portals.append(self._portal(triangle, side))
            previous, triangle = triangle, self.neighbours[triangle][side]
            if triangle < 0:
                return triangle
            self.sides[triangle].remove(self.neighbours[triangle].index(previous))
            if self.forks[triangle] or not self.sides[triangle]:
                return triangle

    def _border(self, triangle: int, portals: list[tuple[int, int]], start: End) -> Border | None:
        last = self._follow(triangle, portals)
        ends = [start, End(fork=last if last >= 0 else None)]
        tips = []
        for end, portal in zip(ends, (portals[0], portals[-1]), strict=True):
            if end.fork is not None:
                tips.append(self.middles[end.fork])
            elif max(portal) >= self.first_rim:
                end.rim = int(self.rim[max(portal) - self.first_rim])
                tips.append(self.coords[max(portal)])
            else:
                return None
        return Border(self._path(tips[0], portals, tips[1]), *ends)

    def _loop(self, triangle: int) -> Border:
        portals: list[tuple[int, int]] = []
        self._follow(triangle, portals)
        # Of the two rows of obstacles the inner reaches less far, and its furthest obstacle is sure to be on the path.
        furthest = [max((self.coords[portal[k]].real, n, k) for n, portal in enumerate(portals)) for k in (0, 1)]
        _, n, k = min(furthest)
        obstacle = self.coords[portals[n][k]]
        return Border(self._path(obstacle, portals[n + 1 :] + portals[:n], obstacle), End(), End())

    def _path(self, start: complex, portals: list[tuple[int, int]], end: complex) -> list[Bend]:
        path = funnel(start, [(self.coords[left], self.coords[right]) for left, right in portals], end)
        rim = {self.coords[vertex] for portal in portals for vertex in portal if vertex >= self.first_rim}
        if any(point in rim for point, _ in path[1:-1]):  # the rim holds no path: a tear may run off the paper
            path = [(point, 0 if point in rim else side) for point, side in path]
            tighten(path, self.obstacles)
        return path


_PASSES = 8
_SETTLED = 0.05


@dataclass(frozen=True)
class Network:
    outlines: list[shapely.LineString]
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
        joints = {-1 if end.rim is not None else end.fork for end in (border.start, border.end)} - {None}
        for other in [cluster for cluster in clusters if cluster[0] & joints]:
            clusters.remove(other)
            joints, lines = joints | other[0], other[1] + lines
        clusters.append((joints, lines))
    reached = [line for joints, lines in clusters if -1 in joints for line in lines]
    islands = [shapely.MultiLineString(lines) for joints, lines in clusters if -1 not in joints and lines]
    entries = _entries(board, candidates, reached, islands)
    return None if entries is None else Network([line for _, lines in clusters for line in lines], entries)


def _settle(parts: list[Border], obstacles: ComplexPoints, rim: Rings) -> None:
    """Slide ends along the rim and move forks, as a soap film would."""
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
            way = [tip + 0.9 * (target - tip)]
        else:  # step just round the obstacle, since the best place may lie beyond it
            arriving, leaving = (bend - tip) / abs(bend - tip), (tail[0][0] - bend) / abs(tail[0][0] - bend)
            out = 1j * side * 2e-4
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
    """A hair longer, so that rounding can't part it from the tears that it meets."""
    start, end = coords_of(way).tolist()
    hair = (end - start) / way.length * SLIT
    return shapely.LineString(as_xy([start - hair, end + hair]))


def _clear(lines: Geometries, candidates: Sequence[Candidate]) -> shapely.LineString | None:
    """The shortest of the lines that enters no shape. Its ends may rest on one."""
    tips = coords_of(lines).reshape(-1, 2)
    inner = segments(*(tips @ np.array([[0.999, 0.001], [0.001, 0.999]])).T)
    for candidate in candidates:
        clear = ~shapely.intersects(candidate.shape, inner)
        lines, inner = lines[clear], inner[clear]
    return lines[np.argmin(shapely.length(lines))] if len(lines) else None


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
    coords = shapely.points(shapely.get_coordinates(line.segmentize(line.length / 16)))
    earlier = shapely.MultiLineString([as_xy(other) for other in made])
    return bool(shapely.dwithin(coords, earlier, 2 * SLIT).all())


def _overrun(stroke: Stretch) -> Stretch:
    first, last = (tip + OVERRUN * (tip - inner) / abs(tip - inner) for tip, inner in (stroke[:2], stroke[:-3:-1]))
    return [first, *stroke[1:-1], last]


def _length(stroke: Stretch) -> float:
    return float(np.abs(np.diff(stroke)).sum())
