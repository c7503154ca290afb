"""The search for one round: scout for claims, choose sets of them by guesswork, then lay out and score the best."""

from itertools import islice

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.solver.board import Board
from tearsim.solver.claim import Claim
from tearsim.solver.keeping import played
from tearsim.solver.network import Network, network
from tearsim.solver.outcome import Outcome, Task
from tearsim.solver.pace import Pace
from tearsim.solver.pool import CAPACITY, Choice, Pool
from tearsim.solver.scout import Scout
from tearsim.solver.strokes import strokes

#: The search gives up after this many outings in a row that find no new claim.
_PATIENCE = 12


class Search:
    def __init__(self, task: Task, board: Board, start: Outcome, seed: int) -> None:
        self.task, self.board, self.best = task, board, start
        self.random = np.random.default_rng(seed)
        self.worth = np.zeros(len(board.pads))
        self.worth[: board.icons] = task.worth or 0
        self.scout, self.pool = Scout(board, self.worth, self.random), Pool(board)
        self._base = start.loss
        self._laid: dict[tuple[Claim, ...], Network | None] = {}
        #: Sets to scout beside: the best, and better ones that are only just too long.
        self._leads: list[tuple[Claim, ...]] = []

    @property
    def _to_beat(self) -> float:
        return self.best.merit + self._base + 1e-6

    def run(self, pace: Pace, enough: float) -> Outcome:
        """Search until the pace is over, or `enough` points are found."""
        idle = 0
        while not pace.over and self.best.total < enough and idle < _PATIENCE:
            idle = 0 if self._scout(pace) else idle + 1
            self._choose(pace)
            pace.report(self.best.total)
        return self.best

    def _scout(self, pace: Pace) -> int:
        beside: list[Claim] = []
        if self._leads and self.random.random() < 0.75:
            lead = self._leads[-1 - int(self.random.integers(min(len(self._leads), 6)))]
            beside = [lead[n] for n in self.random.permutation(len(lead))[self.random.integers(1, 4) :]]
        laid = network(self.board, beside) if beside else None
        # What a point costs at the margin: more than on average, since the cheapest are taken first.
        rate = min(1.2 * self.task.limits.length / self.best.total if self.best.total else np.inf, 4 * self.board.unit)
        if not self.scout.outings:
            rate = 1.5 * self.board.unit
        share = pace.share(0.5)
        found = 0
        for claim in islice(self.scout.outing(beside, laid.outlines if laid else [], rate, pace), 14 if beside else 60):
            self._admit(claim)
            found += 1
            pace.spend(0.7)
            if share.over and len(self.pool) >= (1 if pace.timed else 12):
                break
        return found

    def _admit(self, claim: Claim) -> None:
        pool, alone = self.pool, network(self.board, [claim])
        if alone is None:
            return
        place = None
        if len(pool) == CAPACITY:
            cost = (pool.outline + pool.way_in) / np.maximum(pool.merit, 1e-9)
            place = int(np.argmax(cost * self.random.uniform(0.7, 1, CAPACITY)))
        pool.add(claim, alone, claim.points - self.worth[list(claim.stops)].sum(), place)

    def _choose(self, pace: Pace) -> None:
        pool, length = self.pool, self.task.limits.length
        if not len(pool):
            return
        noise = self.random.normal(0, self.board.unit / 12, len(pool))
        choices = [c for c in pool.choices(length * 1.05 + self.board.unit, 120, noise) if c.merit > self._to_beat]
        pace.spend(2 + len(pool) / 100)
        for _ in range(8):
            choices = [c for c in choices if c.merit > self._to_beat and self._claims(c) not in self._laid]
            if not choices or (pace.over and (self.best.total or pace.timed)):
                return
            fitting = [choice for choice in choices if choice.length <= length]
            choice = (
                max(fitting, key=lambda c: (c.merit, -c.length)) if fitting else min(choices, key=lambda c: c.length)
            )
            self._try(choice, pace)
            choices = sorted(choices, key=lambda c: c.length - length / choice.merit * c.merit)[:60]
            choices = [Choice(c.members, pool.merit[list(c.members)].sum(), pool.guess(c.members)) for c in choices]
            choices = [c for c in choices if c.length < np.inf]

    def _claims(self, choice: Choice) -> tuple[Claim, ...]:
        return tuple(self.pool.claims[n] for n in choice.members)

    def _try(self, choice: Choice, pace: Pace) -> None:
        claims, length = self._claims(choice), self.task.limits.length
        laid = self._laid[claims] = None if self.pool.clashes(choice.members) else network(self.board, claims)
        if laid is None:
            pace.spend(0.2)
            return
        pace.spend(len(claims))
        self.pool.learn(choice.members, laid.length)
        if laid.length < length * 1.05:
            self._leads.append(claims)
        if laid.length > length + 1:
            return
        pace.spend(5)
        try:
            outcome = played(self.task, strokes(laid.outlines + laid.ways_in, self.board.shape))
        except InputError:
            return
        if outcome is None or outcome.length > length:
            return
        for n, claim in zip(choice.members, claims, strict=True):
            if (missed := claim.points - outcome.points_at(shapely.get_point(claim.spine.geoms[0], 0))) > 0:
                self.pool.merit[n] -= missed / 2
        if outcome.merit > self.best.merit:
            self.best = outcome
