"""The search for one round: generator for candidates, choose sets of them by guesswork, then lay out and score the best."""

import math
from functools import cached_property
from itertools import islice

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.solver.board import Board, quests_for
from tearsim.solver.budget import SearchBudget
from tearsim.solver.candidates import Candidate, CandidateGenerator
from tearsim.solver.limits import Outcome, Task, scored
from tearsim.solver.routing import Network, network, strokes
from tearsim.solver.selection import CAPACITY, Choice, Pool, played, worth_lost

#: The search gives up after this many passes in a row that find nothing new.
_PATIENCE = 12
#: Up to this many icons, a first plan is so quick that it is made even if time has run out.
_QUICK = 400
#: More icons that can be prepared in a second.
_PER_SECOND = 1500
#: Sets laid out after each generate.
_TRIES = 8


class Search:
    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.random = task, np.random.default_rng(seed)
        untorn = played(task, ())
        self.best = untorn if untorn and untorn.length <= task.limits.length else scored(task, ())
        self._loss_before = self.best.loss
        self._open = task.paper is not None and bool(quests_for(task.sheet, task.cards))
        self._laid: dict[tuple[Candidate, ...], Network | None] = {}
        #: Sets to generator beside: the best so far, and better ones that are only just too long.
        self._bases: list[tuple[Candidate, ...]] = []

    @cached_property
    def board(self) -> Board:
        return Board(self.task)

    @cached_property
    def generator(self) -> CandidateGenerator:
        return CandidateGenerator(self.board, self.random)

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.board)

    def begin(self, budget: SearchBudget) -> None:
        """Make a first plan."""
        if budget.timed and len(self.task.sheet.icons) > _QUICK + _PER_SECOND * budget.left:
            self._open = False
        if self._open:
            self._explore(budget)
            self._choose(budget)
            budget.found(self.best.total)

    def run(self, budget: SearchBudget, enough: float = math.inf) -> Outcome:
        """Search on until the budget is over, or `enough` points are found."""
        idle = 0
        while self._open and not budget.over and self.best.total < enough and idle < _PATIENCE:
            before = self.best, self.pool.admitted
            self._explore(budget)
            self._vary_zones(budget)
            self._choose(budget)
            idle = idle + 1 if self.best is before[0] and self.pool.admitted == before[1] else 0
            budget.found(self.best.total)
        return self.best

    def _pick_base(self) -> tuple[Candidate, ...]:
        return self._bases[self.random.integers(len(self._bases))] if self._bases else ()

    def _explore(self, budget: SearchBudget) -> None:
        """Mostly, take a piece or a few out of a good set and look for others that fit beside the rest."""
        base = self._pick_base() if self.generator.covered and self.random.random() < 0.8 else ()
        beside = [base[n] for n in self.random.permutation(len(base))[self.random.integers(1, 4) :]]
        torn = self._laid[base] if beside else None
        outlines = [line for line in torn.outlines if any(line.dwithin(c.shape, 0.1) for c in beside)] if torn else []
        # What a point costs at the margin: more than on average, since the cheapest are taken first.
        rate = 1.2 * self.task.limits.length / self.best.total if self.best.total else 1.5 * self.board.unit
        candidates = self.generator.generate(beside, outlines, min(rate, 4 * self.board.unit), budget)
        share = budget.share(0.6)
        for candidate in islice(candidates, 16 if beside else 50):
            if alone := network(self.board, [candidate]):
                self._admit(candidate, alone)
            budget.spend(0.7)
            if share.over and len(self.pool) >= 16:
                break

    def _vary_zones(self, budget: SearchBudget) -> None:
        """Let some candidates reach for the rim more eagerly, or less."""
        for candidate in (self._pick_base() or self.pool.candidates[-4:])[:6]:
            spread = self.board.unit * 2 ** self.random.uniform(-1, 2.5)
            other = candidate.with_zone(spread, spread * self.random.uniform(-0.4, 0.7))
            if not budget.over and (alone := network(self.board, [other])) and self.pool.is_novel(other, alone):
                self._admit(other, alone)
            budget.spend(1)

    def _admit(self, candidate: Candidate, alone: Network) -> None:
        pool, place = self.pool, None
        if len(pool) == CAPACITY:
            cost = (pool.outline + pool.entry) / np.maximum(pool.merit, 1e-9)
            place = int(np.argmax(cost * self.random.uniform(0.7, 1, CAPACITY)))
        pool.add(candidate, alone, candidate.points - worth_lost(self.board, candidate, alone), place)

    def _choose(self, budget: SearchBudget) -> None:
        pool, length = self.pool, self.task.limits.length
        if not len(pool) or (budget.over and self.best.total):
            return
        noise = self.random.normal(0, self.board.unit / 10, len(pool))
        choices = list(pool.choices(length * 1.04 + self.board.unit, 120, noise))
        budget.spend(2 + len(pool) / 100)
        for _ in range(_TRIES):
            to_beat = self.best.merit + self._loss_before + 1e-6
            choices = [c for c in choices if c.merit > to_beat and self._candidates(c) not in self._laid]
            if not choices or (budget.over and self.best.total):
                return
            # The best that should fit, or else the nearest to fitting. Out of time, the surest.
            sure = length * (0.95 if budget.over else 1)
            choices.sort(key=lambda choice: (max(choice.length, sure), -choice.merit, choice.length))
            if not self._try(choices[0], budget):
                # Its fault is unknown, and sets like it would fail too: do without one of its candidates for now.
                dropped = self.random.choice(choices[0].members)
                choices = choices[:1] + [choice for choice in choices if dropped not in choice.members]
            choices = [pool.choice(choice.members) for choice in choices[1:40]] + choices[40:]
            choices = [choice for choice in choices if choice.length < np.inf]

    def _candidates(self, choice: Choice) -> tuple[Candidate, ...]:
        return tuple(self.pool.candidates[n] for n in choice.members)

    def _try(self, choice: Choice, budget: SearchBudget) -> bool:
        """Lay a set out and, if it fits, score it. False if it fails in a way that the pool can't learn from."""
        candidates, length = self._candidates(choice), self.task.limits.length
        clash = self.pool.clashes(choice.members)
        laid = self._laid[candidates] = None if clash else network(self.board, candidates)
        if laid is None:
            return clash
        budget.spend(len(candidates))
        self.pool.learn(choice.members, laid.length)
        if laid.length > length + 1:
            if laid.length < length * 1.06:
                self._add_base(candidates)
            return True
        budget.spend(5)
        try:
            outcome = played(self.task, strokes(laid.outlines + laid.entries, self.board.shape))
        except InputError:  # past a limit on tears
            return False
        if outcome is None or outcome.length > length:
            return False
        self._correct(choice, outcome)
        if outcome.merit > self.best.merit:
            self.best = outcome
            self._bases = [base for base in self._bases if _points(base) > outcome.total]
            self._add_base(candidates)
        return True

    def _add_base(self, candidates: tuple[Candidate, ...]) -> None:
        """Keep the shortest base for each choice of front icons, and of those the best few."""

        def length(base: tuple[Candidate, ...]) -> float:
            laid = self._laid[base]
            return laid.length if laid else math.inf

        bases = sorted([*self._bases, candidates], key=length, reverse=True)
        by_icons = {frozenset(candidate.icons for candidate in base): base for base in bases}
        self._bases = sorted(by_icons.values(), key=length)[:8]

    def _correct(self, choice: Choice, outcome: Outcome) -> None:
        """Trust a candidate less if its piece scored less than it should, or its set cut more off the kept piece."""
        members, candidates = list(choice.members), self._candidates(choice)
        scores = [outcome.points_at(shapely.get_point(candidate.centre_lines.geoms[0], 0)) for candidate in candidates]
        missed = np.maximum(
            [candidate.points - points for candidate, points in zip(candidates, scores, strict=True)], 0
        )
        overrated = choice.merit - missed.sum() - outcome.merit - self._loss_before
        self.pool.merit[members] -= (missed + max(overrated, 0) / len(members)) / 2


def _points(candidates: tuple[Candidate, ...]) -> int:
    return sum(candidate.points for candidate in candidates)
