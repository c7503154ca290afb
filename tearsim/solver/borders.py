"""The borders between claims and the waste around them.

Every vertex of a core or a foreign pad gets its owner's label. In their Delaunay triangulation, the edges that join
two labels line up as rows of gates, and the shortest string through each row is a tear. So neighbours share one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import Delaunay, KDTree, QhullError

from tearsim.paper.units import Indices
from tearsim.solver.board import Board
from tearsim.solver.claim import Claim
from tearsim.solver.rings import Spots, as_xy
from tearsim.solver.taut import Bend, funnel, tighten

WASTE = -1


@dataclass
class End:
    """A fork, where three borders meet, by its number; or else the vertex of the rim at or just before the end."""

    fork: int | None = None
    rim: int | None = None


@dataclass
class Border:
    string: list[Bend]
    #: A closed loop's are neither fork nor rim.
    start: End
    end: End


def borders(board: Board, claims: Sequence[Claim]) -> tuple[list[Border], Spots] | None:
    """The borders, with their ends only roughly placed, and the pegs that they must not pass over."""
    waste = _waste(board, claims)
    pegs = np.concatenate([waste, *(claim.spots for claim in claims)])
    labels = np.repeat(np.arange(WASTE, len(claims)), [len(waste), *(len(claim.spots) for claim in claims)])
    rim = np.unique(np.concatenate([claim.rim for claim in claims]))
    spots = np.append(pegs, board.rim.spots[rim])
    try:
        mesh = Delaunay(as_xy(spots))
    except QhullError:
        return None
    labels = np.append(labels, _rim_labels(board.rim.spots[rim], waste, claims))
    found = _Tracer(board, mesh, spots, labels, rim).trace()
    return None if found is None else (found, pegs)


def _waste(board: Board, claims: Sequence[Claim]) -> Spots:
    vertices = np.unique(np.concatenate([claim.foreign for claim in claims]))
    spots, owners = board.pad_rings.spots[vertices], board.pad_rings.owner[vertices]
    if len(claims) == 1:
        return np.append(spots, claims[0].fence)
    keep = ~np.isin(owners, [stop for claim in claims for stop in claim.stops])
    fence = np.concatenate([claim.fence for claim in claims])
    fenced = np.repeat(np.arange(len(claims)), [len(claim.fence) for claim in claims])
    stands = np.ones(len(fence), dtype=bool)
    back = np.flatnonzero(owners >= board.fronts)
    for n, claim in enumerate(claims):
        stands &= (fenced == n) | ~shapely.contains_xy(claim.zone, fence.real, fence.imag)
        keep[back] &= ~shapely.intersects_xy(claim.core, spots[back].real, spots[back].imag)
    return np.append(spots[keep], np.unique(fence[stands]))


def _rim_labels(rim: Spots, waste: Spots, claims: Sequence[Claim]) -> Indices:
    """Each stretch of rim goes to whatever is nearest, with a head start for the claims."""
    if not len(rim):
        return np.empty(0, dtype=np.intp)
    gaps = np.array([np.abs(rim[:, None] - claim.spots[::2]).min(axis=1) for claim in claims])
    nearest = gaps.argmin(axis=0)
    to_waste = KDTree(as_xy(waste), balanced_tree=False).query(as_xy(rim))[0] if len(waste) else np.inf
    claimed = gaps.min(axis=0) - np.array([claim.greed for claim in claims])[nearest] < to_waste
    return np.where(claimed, nearest, WASTE)


class _Tracer:
    """Follows rows of gates from triangle to triangle. Side k of a triangle faces its vertex k."""

    def __init__(self, board: Board, mesh: Delaunay, spots: Spots, labels: Indices, rim: Indices) -> None:
        corners = labels[mesh.simplices]
        gates = corners[:, [1, 2, 0]] != corners[:, [2, 0, 1]]
        mixed = np.flatnonzero(gates.any(axis=1))
        self.first_rim, self.rim, self.pegs = len(spots) - len(rim), rim, spots[: len(spots) - len(rim)]
        middles = spots[mesh.simplices[mixed]].mean(axis=1)
        on_paper = shapely.contains_xy(board.shape, middles.real, middles.imag)
        on_paper |= (mesh.simplices[mixed] < self.first_rim).any(axis=1)
        mixed, self.middles = mixed[on_paper], middles[on_paper].tolist()
        number = np.full(len(gates) + 1, -1)
        number[mixed] = np.arange(len(mixed))
        self.spots: list[complex] = spots.tolist()
        self.vertices: list[list[int]] = mesh.simplices[mixed].tolist()
        self.neighbours: list[list[int]] = number[mesh.neighbors[mixed]].tolist()
        self.sides = [[k for k in range(3) if row[k]] for row in gates[mixed].tolist()]
        self.forks = gates[mixed].all(axis=1).tolist()

    def trace(self) -> list[Border] | None:
        found = []
        for triangle, sides in enumerate(self.sides):
            while self.forks[triangle] and sides:
                found.append(self._border(triangle, [], End(fork=triangle)))
        for triangle, sides in enumerate(self.sides):
            if entry := [k for k in sides if self.neighbours[triangle][k] < 0]:
                sides.remove(entry[0])
                found.append(self._border(triangle, [self._gate(triangle, entry[0])[::-1]], End()))
        found += [self._loop(triangle) for triangle, sides in enumerate(self.sides) if sides]
        return None if None in found else [border for border in found if border]

    def _gate(self, triangle: int, side: int) -> tuple[int, int]:
        """The left and right vertex, on the way out."""
        return self.vertices[triangle][side - 1], self.vertices[triangle][side - 2]

    def _follow(self, triangle: int, gates: list[tuple[int, int]]) -> int:
        """Add gates until a fork, the rim (-1) or the start, and return that triangle."""
        while True:
            side = self.sides[triangle].pop()
            gates.append(self._gate(triangle, side))
            previous, triangle = triangle, self.neighbours[triangle][side]
            if triangle < 0:
                return triangle
            self.sides[triangle].remove(self.neighbours[triangle].index(previous))
            if self.forks[triangle] or not self.sides[triangle]:
                return triangle

    def _border(self, triangle: int, gates: list[tuple[int, int]], start: End) -> Border | None:
        last = self._follow(triangle, gates)
        ends = [start, End(fork=last if last >= 0 else None)]
        tips = []
        for end, gate in zip(ends, (gates[0], gates[-1]), strict=True):
            if end.fork is not None:
                tips.append(self.middles[end.fork])
            elif max(gate) >= self.first_rim:
                end.rim = int(self.rim[max(gate) - self.first_rim])
                tips.append(self.spots[max(gate)])
            else:
                return None
        return Border(self._string(tips[0], gates, tips[1]), *ends)

    def _loop(self, triangle: int) -> Border:
        gates: list[tuple[int, int]] = []
        self._follow(triangle, gates)
        # Of the two rows of pegs the inner reaches less far, and its furthest peg is sure to be on the string.
        furthest = [max((self.spots[gate[k]].real, n, k) for n, gate in enumerate(gates)) for k in (0, 1)]
        _, n, k = min(furthest)
        peg = self.spots[gates[n][k]]
        return Border(self._string(peg, gates[n + 1 :] + gates[:n], peg), End(), End())

    def _string(self, start: complex, gates: list[tuple[int, int]], end: complex) -> list[Bend]:
        string = funnel(start, [(self.spots[left], self.spots[right]) for left, right in gates], end)
        rim = {self.spots[vertex] for gate in gates for vertex in gate if vertex >= self.first_rim}
        if any(spot in rim for spot, _ in string[1:-1]):  # the rim holds no string: a tear may run off the paper
            string = [(spot, 0 if spot in rim else side) for spot, side in string]
            tighten(string, self.pegs)
        return string
