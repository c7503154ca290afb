"""The borders between candidates and the waste around them.

Every vertex of a candidate or a foreign pad gets its owner's label. In their Delaunay triangulation, the edges that
join two labels are *portals*. They line up in rows, and the shortest path through each row is a tear. Two neighbours
have one row between them, so they share that tear.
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
#: Joggling the points is a third quicker than merging the facets of those that lie on one circle.
_QHULL = "QJ Qbb"
#: Points far outside, in widths of the rest. Without them, joggled points along a straight rim would form slivers.
_FRAME = 20 * np.array([1, 1j, -1, -1j])


@dataclass
class End:
    """Where a border ends: at a fork, where three borders meet, or on the rim just after one of its vertices."""

    fork: int | None = None
    rim: int | None = None


@dataclass
class Border:
    path: list[Bend]
    #: For a closed loop, both are empty.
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
    frame = coords[0] + _FRAME * np.abs(coords - coords[0]).max()
    try:
        mesh = Delaunay(as_xy(np.append(coords, frame)), qhull_options=_QHULL)
    except QhullError:
        return None
    labels = np.append(labels, _rim_labels(board, board.rim.coords[rim], waste, candidates))
    found = _Tracer(board, mesh, coords, labels, rim).trace()
    return None if found is None else (found, obstacles)


def _waste(board: Board, candidates: Sequence[Candidate]) -> ComplexPoints:
    if len(candidates) == 1:
        return np.append(board.pad_rings.coords[candidates[0].foreign], candidates[0].zone_outline)
    vertices = np.unique(np.concatenate([candidate.foreign for candidate in candidates]))
    coords, owners = board.pad_rings.coords[vertices], board.pad_rings.owner[vertices]
    keep = ~np.isin(owners, [target for candidate in candidates for target in candidate.targets])
    zone_outline = np.concatenate([candidate.zone_outline for candidate in candidates])
    outlined = np.repeat(np.arange(len(candidates)), [len(candidate.zone_outline) for candidate in candidates])
    tight = np.array([each.tight or each.quest.hints.inland for each in candidates])[outlined]
    stands = np.ones(len(zone_outline), dtype=bool)
    back = np.flatnonzero(owners >= board.fronts)
    for n, candidate in enumerate(candidates):
        # The outline of a tight or inland zone is what meets its quest, so only another's shape removes it.
        inside = shapely.contains_xy(candidate.zone, zone_outline.real, zone_outline.imag)
        inside[tight] = shapely.intersects_xy(candidate.shape, zone_outline[tight].real, zone_outline[tight].imag)
        stands &= (outlined == n) | ~inside
        keep[back] &= ~shapely.intersects_xy(candidate.shape, coords[back].real, coords[back].imag)
    return np.append(coords[keep], np.unique(zone_outline[stands]))


def _rim_labels(board: Board, rim: ComplexPoints, waste: ComplexPoints, candidates: Sequence[Candidate]) -> Indices:
    """Each stretch of rim goes to whatever is nearest, with each candidate nearer by its rim bias."""
    if not len(rim):
        return np.empty(0, dtype=np.intp)
    gaps = np.array([np.abs(rim[:, None] - candidate.coords[::2]).min(axis=1) for candidate in candidates])
    if any(inland := [candidate.quest.hints.inland for candidate in candidates]):
        gaps[np.outer(inland, ~shapely.contains_xy(board.inland, rim.real, rim.imag))] = np.inf
    nearest = gaps.argmin(axis=0)
    to_waste = (
        KDTree(as_xy(waste), leafsize=32, balanced_tree=False, compact_nodes=False).query(as_xy(rim))[0]
        if len(waste)
        else np.inf
    )
    taken = gaps.min(axis=0) - np.array([candidate.rim_bias for candidate in candidates])[nearest] < to_waste
    return np.where(taken, nearest, WASTE)


class _Tracer:
    """Follows rows of portals from triangle to triangle. Side 3t + k is the one that faces vertex k of triangle t."""

    def __init__(self, board: Board, mesh: Delaunay, coords: ComplexPoints, labels: Indices, rim: Indices) -> None:
        corners = labels.take(mesh.simplices, mode="clip")
        portals = corners[:, [1, 2, 0]] != corners[:, [2, 0, 1]]
        mixed = np.flatnonzero(portals.any(axis=1) & (mesh.simplices.max(axis=1) < len(coords)))
        self.first_rim, self.rim, self.obstacles = len(coords) - len(rim), rim, coords[: len(coords) - len(rim)]
        vertices = mesh.simplices[mixed]
        middles = coords[vertices].mean(axis=1)
        on_paper = np.asarray((vertices < self.first_rim).any(axis=1))
        on_paper[~on_paper] = shapely.contains_xy(board.shape, middles.real[~on_paper], middles.imag[~on_paper])
        mixed, vertices, self.middles = mixed[on_paper], vertices[on_paper], middles[on_paper].tolist()
        number = np.full(len(portals) + 1, -1)
        number[mixed] = np.arange(len(mixed))
        neighbours, portals = mesh.neighbors[mixed], portals[mixed]
        facing = (mesh.neighbors[neighbours] == mixed[:, None, None]).argmax(axis=2)
        self.coords: list[complex] = coords.tolist()
        #: For each side: its left and right vertex on the way out, and the same side of the next triangle or -1.
        self.lefts: list[int] = vertices[:, [2, 0, 1]].ravel().tolist()
        self.rights: list[int] = vertices[:, [1, 2, 0]].ravel().tolist()
        self.across: list[int] = np.maximum(3 * number[neighbours] + facing, -1).ravel().tolist()
        #: Whether each side is a portal that no border has passed yet.
        self.open: list[bool] = portals.ravel().tolist()
        self.forks: list[bool] = portals.all(axis=1).tolist()

    def trace(self) -> list[Border] | None:
        found, sides = [], [side for side, is_open in enumerate(self.open) if is_open]
        for side in sides:
            if self.open[side] and self.forks[side // 3]:
                found.append(self._border(side, [], End(fork=side // 3)))
        for side in sides:
            if self.open[side] and self.across[side] < 0:
                self.open[side] = False
                found.append(self._border(self._exit(side), [(self.rights[side], self.lefts[side])], End()))
        found += [self._loop(side) for side in sides if self.open[side]]
        return None if None in found else [border for border in found if border]

    def _exit(self, entry: int) -> int:
        """The other open side of a triangle, or -1."""
        first = entry - entry % 3
        return (
            first
            if self.open[first]
            else first + 1
            if self.open[first + 1]
            else first + 2
            if self.open[first + 2]
            else -1
        )

    def _follow(self, side: int, portals: list[tuple[int, int]]) -> int:
        """Add portals until a fork, the rim (-1) or the start, and return that triangle."""
        while True:
            self.open[side] = False
            portals.append((self.lefts[side], self.rights[side]))
            if (entry := self.across[side]) < 0:
                return -1
            self.open[entry] = False
            if self.forks[entry // 3] or (side := self._exit(entry)) < 0:
                return entry // 3

    def _border(self, side: int, portals: list[tuple[int, int]], start: End) -> Border | None:
        last = self._follow(side, portals)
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

    def _loop(self, side: int) -> Border:
        portals: list[tuple[int, int]] = []
        self._follow(side, portals)
        # The path must pass the rightmost vertex of the inner row, so it starts there. The inner row reaches less far.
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
