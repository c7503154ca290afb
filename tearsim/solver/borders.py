"""The borders between candidates and the waste around them.

Every vertex of a candidate or a foreign pad gets its owner's label. In their Delaunay triangulation, the edges that
join two labels line up as rows of portals, and the shortest path through each row is a tear. So neighbours share one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import Delaunay, KDTree, QhullError

from tearsim.paper.units import ComplexPoints, Indices, as_xy
from tearsim.solver.board import Board
from tearsim.solver.candidates import Candidate
from tearsim.solver.geometry import Bend, funnel, tighten

#: The label of the paper that is in no candidate.
WASTE = -1
#: SciPy's defaults, less the search for coplanar points and the final check of precision, which cost a tenth.
_QHULL = "Qbb Qz Q12 Q5"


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
        mesh = Delaunay(as_xy(coords), qhull_options=_QHULL)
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
    tight = np.array([candidate.tight for candidate in candidates])[outlined]
    stands = np.ones(len(zone_outline), dtype=bool)
    back = np.flatnonzero(owners >= board.fronts)
    for n, candidate in enumerate(candidates):
        # A tight zone's outline is what keeps its piece small, so it gives way only to another's shape.
        inside = shapely.contains_xy(candidate.zone, zone_outline.real, zone_outline.imag)
        inside[tight] = shapely.intersects_xy(candidate.shape, zone_outline[tight].real, zone_outline[tight].imag)
        stands &= (outlined == n) | ~inside
        keep[back] &= ~shapely.intersects_xy(candidate.shape, coords[back].real, coords[back].imag)
    return np.append(coords[keep], np.unique(zone_outline[stands]))


def _rim_labels(rim: ComplexPoints, waste: ComplexPoints, candidates: Sequence[Candidate]) -> Indices:
    """Each stretch of rim goes to whatever is nearest, with each candidate nearer by its rim bias."""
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
        # Of the two rows of vertices the inner reaches less far, and its furthest is sure to be on the path.
        furthest = [max((self.coords[portal[k]].real, n, k) for n, portal in enumerate(portals)) for k in (0, 1)]
        _, n, k = min(furthest)
        obstacle = self.coords[portals[n][k]]
        return Border(self._path(obstacle, portals[n + 1 :] + portals[:n], obstacle), End(), End())

    def _path(self, start: complex, portals: list[tuple[int, int]], end: complex) -> list[Bend]:
        path = funnel(start, [(self.coords[left], self.coords[right]) for left, right in portals], end)
        rim = {self.coords[vertex] for portal in portals for vertex in portal if vertex >= self.first_rim}
        if any(point in rim for point, _ in path[1:-1]):  # the rim is no obstacle: a tear may run off the paper
            path = [(point, 0 if point in rim else side) for point, side in path]
            tighten(path, self.obstacles)
        return path
