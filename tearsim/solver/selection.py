"""Choosing among candidate pieces, and choosing the piece to keep."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely

from tearsim.paper.tear import Tear
from tearsim.quest.scoring import Piece
from tearsim.solver.board import SLIT, Board, opened
from tearsim.solver.candidates import Candidate
from tearsim.solver.geometry import Numbers, coords_of
from tearsim.solver.limits import Outcome, Task, scored
from tearsim.solver.routing import Network, strokes

CAPACITY = 1500
_SAMPLES = 28


@dataclass(frozen=True)
class Choice:
    members: tuple[int, ...]
    merit: float
    #: A guess.
    length: float


class Pool:
    """A set's guess is its outlines, less what each pair shares, plus a way in to each from the rim or a neighbour."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.candidates: list[Candidate] = []
        self.admitted = 0
        self.merit, self.outline, self.entry = np.zeros((3, CAPACITY))
        #: Minus infinity for a pair that can't both be torn.
        self.shared = np.zeros((CAPACITY, CAPACITY), dtype=np.float32)
        self._gap = np.zeros((CAPACITY, CAPACITY), dtype=np.float32)
        self._samples = np.zeros((CAPACITY, _SAMPLES), dtype=np.complex64)
        self._users: dict[complex, set[int]] = defaultdict(set)
        #: Alike for candidates to the same targets, so that a sum names a set of pieces however they are shaped.
        self._tags = np.zeros(CAPACITY, dtype=np.int64)

    def __len__(self) -> int:
        return len(self.candidates)

    def is_novel(self, candidate: Candidate, alone: Network) -> bool:
        """Whether its tears are about as short as those of the candidates to the same targets, but not the same."""
        alike = np.flatnonzero(self._tags[: len(self)] == _tag(candidate))
        excess = alone.length - (self.outline + self.entry)[alike]
        return bool((np.abs(excess) > self.board.unit / 50).all() and (excess < self.board.unit).all())

    def add(self, candidate: Candidate, alone: Network, merit: float, place: int | None) -> None:
        """Add a candidate, or put it in another's place."""
        n = len(self) if place is None else place
        for mark in self._footprint(self.candidates[n]) if place is not None else ():
            self._users[mark].remove(n)
        self.candidates[n : n + 1] = [candidate]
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
        coords = coords_of(candidate.centre_lines.segmentize(max(cell / 3, candidate.centre_lines.length / 200))) / cell
        return {*candidate.targets, *(0.5j + coords.round()).tolist()}

    def _relate(self, n: int) -> None:
        count, mine = len(self), self._samples[n]
        users = [self._users[mark] for mark in self._footprint(self.candidates[n])]
        for candidates in users:
            candidates.add(n)
        clash = np.zeros(count, dtype=bool)
        clash[list(set().union(*users))] = True
        gap = np.abs(self._samples[:count, ::5, None] - mine[::4]).min(axis=(1, 2))
        near = np.flatnonzero(~clash & (gap < 2 * self.board.unit))
        apart = np.abs(self._samples[near, :, None] - mine)
        closeness = np.clip(1.25 - apart / (0.55 * self.board.unit), 0, 1)
        shared = np.where(clash, -np.inf, 0)
        theirs = closeness.max(axis=2).mean(axis=1) * self.outline[near]
        shared[near] = 0.75 * np.minimum(theirs, closeness.max(axis=1).mean(axis=1) * self.outline[n])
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
        """Put the error of a guess down to the pairs that are neighbours."""
        pairs = np.ix_(members, members)
        weights = np.where(self._gap[pairs] < self.board.unit, np.abs(self.shared[pairs]) + self.board.unit / 4, 0)
        np.fill_diagonal(weights, 0)
        if weights.any():
            self.shared[pairs] += 2 * (self.choice(members).length - length) * weights / weights.sum()

    def choices(self, length: float, width: int, noise: Numbers) -> Iterator[Choice]:
        """Good sets within the length, by a beam search that keeps the shortest few at each merit."""
        count = len(self)
        merit, outline, tags = self.merit[:count], self.outline[:count] + noise, self._tags[:count]
        sets = np.empty((1, 0), dtype=np.intp)
        merits, lengths, names = np.zeros(1), np.zeros(1), np.zeros(1, dtype=np.int64)
        costs = np.where(merit > 0, outline, np.inf)[None].astype(np.float32)
        ways = self.entry[None, :count].astype(np.float32)
        while len(fits := np.flatnonzero((totals := (costs + ways + lengths[:, None]).ravel()) <= min(length, 1e30))):
            row, added = np.divmod(fits, count)
            kept = _best(merits[row] + merit[added], totals[fits], names[row] + tags[added], width)
            row, added = row[kept], added[kept]
            sets, lengths = np.column_stack([sets[row], added]), totals[fits[kept]]
            merits, names = merits[row] + merit[added], names[row] + tags[added]
            costs, ways = costs[row] - self.shared[added, :count], np.minimum(ways[row], self._gap[added, :count])
            yield from map(Choice, map(tuple, np.sort(sets).tolist()), merits.tolist(), lengths.tolist())
            width = max(width * 9 // 10, 12) if sets.shape[1] > 8 else width


def _tag(candidate: Candidate) -> int:
    return hash((*sorted(candidate.targets), candidate.points)) >> 12


def _best(merits: Numbers, lengths: Numbers, names: np.ndarray, width: int) -> np.ndarray:
    """Up to `width` different sets: those nearest to the shortest at their merit, with a lean to good value."""
    level = np.round(merits * min(1, 40 / merits.max())).astype(np.intp)
    shortest = np.full(level.max() + 1, np.inf)
    np.minimum.at(shortest, level, lengths)
    # A level is no better than a higher one that is shorter still.
    lag = lengths - np.minimum.accumulate(shortest[::-1])[::-1][level] - 1e-3 * merits
    near = np.argpartition(lag, 8 * width)[: 8 * width] if len(lag) > 8 * width else np.arange(len(lag))
    near = near[np.lexsort((near, lag[near]))]
    return near[np.sort(np.unique(names[near], return_index=True)[1])[:width]]


_TRIMS = 3


def played(task: Task, tears: tuple[Tear, ...]) -> Outcome | None:
    """The outcome, with a piece kept if the task asks for one. None if no piece can be made to hold together."""
    for _ in range(_TRIMS):
        outcome = scored(task, tears)
        if task.worth is None or not outcome.result.pieces:
            return outcome
        worth, neck = np.array(task.worth), task.limits.neck
        options = [
            (float(worth[shapely.intersects(body, task.sheet.silhouettes) & whole].sum()) - points, body.area, n, body)
            for n, (piece, points) in enumerate(zip(outcome.result.pieces, outcome.held, strict=True))
            if not points
            for whole in [shapely.contains(piece.geometry, task.sheet.silhouettes)]
            for body in piece.paper.bodies(neck)
        ]
        if not options:
            return replace(outcome, loss=float(worth.sum())) if all(outcome.held) else None
        saved, _, n, body = max(options, key=lambda option: option[:2])
        kept = outcome.result.pieces[n]
        if not (trims := _trims(kept, body, neck)):
            return replace(outcome, kept=kept, loss=float(worth.sum()) - saved) if trims is not None else None
        tears += trims
    return None


def worth_lost(board: Board, candidate: Candidate, alone: Network) -> float:
    """The worth of what tearing out this candidate would take from the kept piece, or cut off from it."""
    if not board.worth.any():
        return 0
    tears = shapely.MultiLineString(alone.outlines + alone.entries).buffer(max(board.half / 2, 2 * SLIT), quad_segs=1)
    parts = shapely.get_parts(board.shape - tears)
    x, y = board.middles.real, board.middles.imag
    saved = [
        board.worth[shapely.contains_xy(part, x, y)].sum()
        for part in parts[~shapely.intersects(parts, candidate.centre_lines)]
    ]
    return float(board.worth[shapely.contains_xy(board.shape, x, y)].sum() - max(saved, default=0))


def _trims(piece: Piece, body: shapely.Polygon, neck: float) -> tuple[Tear, ...] | None:
    """Short tears across the threads by which other bodies hang on to this one."""
    others = [other for other in piece.paper.bodies(neck) if not other.intersects(body)]
    if not others:
        return ()
    paper = opened(piece.paper)
    firm = body.buffer(neck / 2 + 0.02)
    lobes = shapely.get_parts(paper - firm)
    lobes = lobes[shapely.intersects(lobes, shapely.MultiPolygon(others))]
    joins = shapely.line_merge(firm.boundary & shapely.union_all(shapely.buffer(lobes, 1e-3)))
    return strokes(list(shapely.get_parts(joins)), paper) or None
