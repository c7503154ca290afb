"""The pool of candidate pieces, and choosing sets of them by an estimate of the tearing that they need together."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.solver.board import Board
from tearsim.solver.candidates import Candidate
from tearsim.solver.geometry import Numbers, coords_of
from tearsim.solver.routing import Network

CAPACITY = 1500
#: Outlines are compared at this many points. A first, rough comparison takes every 5th of one and 4th of the other.
_SAMPLES, _ROUGH_THEIRS, _ROUGH_MINE = 28, 5, 4
#: The most points along a candidate's strips that are used to find overlaps.
_FOOTPRINT_SAMPLES = 200
#: Two outlines of the same targets count as the same if their lengths are within this many board units.
_SAME_LENGTH = 1 / 50
#: Outlines that are further apart than this many board units share no tear.
_NEIGHBOURING = 2
#: Two points' closeness is `_CLOSENESS` less their distance in units of `_CLOSE` board units, clipped to 0 to 1.
_CLOSENESS, _CLOSE = 1.25, 0.55
#: Where two outlines run close together, one tear serves both along this share of the way.
_SHARED = 0.75
#: When an estimate is corrected, each pair's weight is the length that it shares plus this many board units.
_LEAST_WEIGHT = 1 / 4
#: A tag leaves this many bits free, so that sums of tags don't overflow.
_SPARE_BITS = 12
#: Sets are compared at this many levels of merit.
_LEVELS = 40
#: Breaks ties between sets in favour of more merit, in millimetres a point.
_MERIT_BIAS = 1e-3
#: How many sets are looked at for each place in the beam.
_OVERSAMPLING = 8
#: For sets of more than so many pieces the beam narrows by a tenth for each piece, to a least width.
_WIDE_BEAM_PIECES, _LEAST_WIDTH = 8, 12


@dataclass(frozen=True)
class Choice:
    members: tuple[int, ...]
    merit: float
    #: An estimate.
    length: float


class Pool:
    """Candidates, and what it takes to estimate the tearing of any set of them.

    That is their outlines, less what each pair shares, plus an *entry* to each: a tear from the rim or a neighbour.
    A candidate's *merit* is its points, less what its icons would have been worth in later rounds.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.candidates: list[Candidate] = []
        #: The lines that free each candidate by itself.
        self.networks: list[Network] = []
        self.admitted = 0
        self.merit, self.outline, self.entry = np.zeros((3, CAPACITY))
        #: Minus infinity for a pair that can't both be torn.
        self.shared = np.zeros((CAPACITY, CAPACITY), dtype=np.float32)
        self._gap = np.zeros((CAPACITY, CAPACITY), dtype=np.float32)
        self._samples = np.zeros((CAPACITY, _SAMPLES), dtype=np.complex64)
        self._users: dict[complex, set[int]] = defaultdict(set)
        #: A hash of each candidate's targets. Sets with equal sums differ only in their pieces' shapes.
        self._tags = np.zeros(CAPACITY, dtype=np.int64)

    def __len__(self) -> int:
        return len(self.candidates)

    def is_novel(self, candidate: Candidate, alone: Network) -> bool:
        """Whether it differs from each candidate with the same targets, without being much longer."""
        alike = np.flatnonzero(self._tags[: len(self)] == _tag(candidate))
        excess = alone.length - (self.outline + self.entry)[alike]
        return bool((np.abs(excess) > self.board.unit * _SAME_LENGTH).all() and (excess < self.board.unit).all())

    def add(self, candidate: Candidate, alone: Network, merit: float, place: int | None) -> None:
        """Add a candidate, or put it in another's place."""
        n = len(self) if place is None else place
        for mark in self._footprint(self.candidates[n]) if place is not None else ():
            self._users[mark].remove(n)
        self.candidates[n : n + 1], self.networks[n : n + 1] = [candidate], [alone]
        self.merit[n], self.entry[n] = merit, shapely.length(alone.entries).sum()
        self.outline[n] = alone.length - self.entry[n]
        self._tags[n] = _tag(candidate)
        self.admitted += 1
        lines = shapely.MultiLineString(alone.outlines) if alone.outlines else candidate.shape.exterior
        marks = shapely.line_interpolate_point(lines, (np.arange(_SAMPLES) + 0.5) / _SAMPLES, normalized=True)
        self._samples[n] = coords_of(marks)
        self._relate(n)

    def _footprint(self, candidate: Candidate) -> set[complex]:
        """Its targets, and the small cells that its strips run through."""
        cell = self.board.half * 2**0.5
        coords = (
            coords_of(
                candidate.centre_lines.segmentize(max(cell / 3, candidate.centre_lines.length / _FOOTPRINT_SAMPLES))
            )
            / cell
        )
        return {*candidate.targets, *(0.5j + coords.round()).tolist()}

    def _relate(self, n: int) -> None:
        """Fill in what a new candidate shares with each other one, and the gap between them."""
        count, mine = len(self), self._samples[n]
        users = [self._users[mark] for mark in self._footprint(self.candidates[n])]
        for candidates in users:
            candidates.add(n)
        clash = np.zeros(count, dtype=bool)
        clash[list(set().union(*users))] = True
        gap = np.abs(self._samples[:count, ::_ROUGH_THEIRS, None] - mine[::_ROUGH_MINE]).min(axis=(1, 2))
        near = np.flatnonzero(~clash & (gap < _NEIGHBOURING * self.board.unit))
        apart = np.abs(self._samples[near, :, None] - mine)
        closeness = np.clip(_CLOSENESS - apart / (_CLOSE * self.board.unit), 0, 1)
        shared = np.where(clash, -np.inf, 0)
        theirs = closeness.max(axis=2).mean(axis=1) * self.outline[near]
        shared[near] = _SHARED * np.minimum(theirs, closeness.max(axis=1).mean(axis=1) * self.outline[n])
        gap[near] = np.where(shared[near] > 0, 0, apart.min(axis=(1, 2), initial=np.inf))
        self.shared[n, :count] = self.shared[:count, n] = shared
        self._gap[n, :count] = self._gap[:count, n] = gap

    def clashes(self, members: tuple[int, ...]) -> bool:
        """Whether any two overlap. Footprints only find most such pairs."""
        for k, a in enumerate(members):
            for b in members[:k]:
                if self.shared[a, b] == -np.inf or self.candidates[a].shape.intersects(self.candidates[b].shape):
                    self.shared[a, b] = self.shared[b, a] = -np.inf
                    return True
        return False

    def choice(self, members: tuple[int, ...]) -> Choice:
        pairs = np.ix_(members, members)
        length = self.outline[list(members)].sum() - np.triu(self.shared[pairs], 1).sum()
        ways, gaps, waiting = self.entry[list(members)], self._gap[pairs], list(range(len(members)))
        while waiting:
            nearest = min(waiting, key=ways.__getitem__)
            waiting.remove(nearest)
            length += ways[nearest]
            ways = np.minimum(ways, gaps[nearest])
        return Choice(members, float(self.merit[list(members)].sum()), float(length))

    def learn(self, members: tuple[int, ...], length: float) -> None:
        """Correct an estimate, by sharing its error among the pairs that are neighbours."""
        pairs = np.ix_(members, members)
        weights = np.where(
            self._gap[pairs] < self.board.unit, np.abs(self.shared[pairs]) + self.board.unit * _LEAST_WEIGHT, 0
        )
        np.fill_diagonal(weights, 0)
        if weights.any():
            self.shared[pairs] += 2 * (self.choice(members).length - length) * weights / weights.sum()

    def choices(self, length: float, width: int, noise: Numbers, most: int | None = None) -> Iterator[Choice]:
        """Good sets of up to `most` pieces within the length. A beam search keeps the shortest few at each merit."""
        count = len(self)
        merit, outline, tags = self.merit[:count], self.outline[:count] + noise, self._tags[:count]
        sets = np.empty((1, 0), dtype=np.intp)
        merits, lengths, names = np.zeros(1), np.zeros(1), np.zeros(1, dtype=np.int64)
        costs = np.where(merit > 0, outline, np.inf)[None].astype(np.float32)
        ways = self.entry[None, :count].astype(np.float32)
        length = min(length, float(np.finfo(np.float32).max))  # an infinite total is a set that can't be torn
        while len(fits := np.flatnonzero((totals := (costs + ways + lengths[:, None]).ravel()) <= length)):
            row, added = np.divmod(fits, count)
            kept = _best(merits[row] + merit[added], totals[fits], names[row] + tags[added], width)
            row, added = row[kept], added[kept]
            sets, lengths = np.column_stack([sets[row], added]), totals[fits[kept]]
            merits, names = merits[row] + merit[added], names[row] + tags[added]
            costs, ways = costs[row] - self.shared[added, :count], np.minimum(ways[row], self._gap[added, :count])
            yield from map(Choice, map(tuple, np.sort(sets).tolist()), merits.tolist(), lengths.tolist())
            if sets.shape[1] == most:
                return
            width = max(width * 9 // 10, _LEAST_WIDTH) if sets.shape[1] > _WIDE_BEAM_PIECES else width


def _tag(candidate: Candidate) -> int:
    return hash((*sorted(candidate.targets), candidate.points)) >> _SPARE_BITS


def _best(merits: Numbers, lengths: Numbers, names: np.ndarray, width: int) -> np.ndarray:
    """Up to `width` different sets: those nearest to the shortest at their merit, preferring more merit."""
    level = np.round(merits * min(1, _LEVELS / merits.max())).astype(np.intp)
    shortest = np.full(level.max() + 1, np.inf)
    np.minimum.at(shortest, level, lengths)
    # Each set is compared with the shortest at its own level or any higher one.
    lag = lengths - np.minimum.accumulate(shortest[::-1])[::-1][level] - _MERIT_BIAS * merits
    looked_at = _OVERSAMPLING * width
    near = np.argpartition(lag, looked_at)[:looked_at] if len(lag) > looked_at else np.arange(len(lag))
    near = near[np.lexsort((near, lag[near]))]
    return near[np.sort(np.unique(names[near], return_index=True)[1])[:width]]
