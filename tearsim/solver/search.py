"""The search for one round: scout for claims, choose sets of them by guesswork, then lay out and score the best."""

import math
from functools import cached_property
from itertools import islice

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.solver.board import Board, quests_for
from tearsim.solver.candidates import Claim, Scout
from tearsim.solver.limits import Outcome, Pace, Task, scored
from tearsim.solver.routing import Network, network, strokes
from tearsim.solver.selection import CAPACITY, Choice, Pool, played, stranded

#: The search gives up after this many outings in a row that find nothing new.
_PATIENCE = 12
#: Up to this many icons, a first plan is so quick that it is made even if time has run out.
_QUICK = 400
#: More icons that can be prepared in a second.
_PER_SECOND = 1500
#: Sets laid out after each outing.
_TRIES = 8


class Search:
    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.random = task, np.random.default_rng(seed)
        untorn = played(task, ())
        self.best = untorn if untorn and untorn.length <= task.limits.length else scored(task, ())
        self._loss_before = self.best.loss
        self._open = task.paper is not None and bool(quests_for(task.sheet, task.cards))
        self._laid: dict[tuple[Claim, ...], Network | None] = {}
        #: Sets to scout beside: the best so far, and better ones that are only just too long.
        self._leads: list[tuple[Claim, ...]] = []

    @cached_property
    def board(self) -> Board:
        return Board(self.task)

    @cached_property
    def scout(self) -> Scout:
        return Scout(self.board, self.random)

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.board)

    def begin(self, pace: Pace) -> None:
        """Make a first plan."""
        if pace.timed and len(self.task.sheet.icons) > _QUICK + _PER_SECOND * pace.left:
            self._open = False
        if self._open:
            self._explore(pace)
            self._choose(pace)
            pace.found(self.best.total)

    def run(self, pace: Pace, enough: float = math.inf) -> Outcome:
        """Search on until the pace is over, or `enough` points are found."""
        idle = 0
        while self._open and not pace.over and self.best.total < enough and idle < _PATIENCE:
            before = self.best, self.pool.admitted
            self._explore(pace)
            self._restyle(pace)
            self._choose(pace)
            idle = idle + 1 if self.best is before[0] and self.pool.admitted == before[1] else 0
            pace.found(self.best.total)
        return self.best

    def _lead(self) -> tuple[Claim, ...]:
        return self._leads[self.random.integers(len(self._leads))] if self._leads else ()

    def _explore(self, pace: Pace) -> None:
        """Mostly, take a piece or a few out of a good set and look for others that fit beside the rest."""
        lead = self._lead() if self.scout.surveyed and self.random.random() < 0.8 else ()
        beside = [lead[n] for n in self.random.permutation(len(lead))[self.random.integers(1, 4) :]]
        torn = self._laid[lead] if beside else None
        outlines = [line for line in torn.outlines if any(line.dwithin(c.core, 0.1) for c in beside)] if torn else []
        # What a point costs at the margin: more than on average, since the cheapest are taken first.
        rate = 1.2 * self.task.limits.length / self.best.total if self.best.total else 1.5 * self.board.unit
        claims = self.scout.outing(beside, outlines, min(rate, 4 * self.board.unit), pace)
        share = pace.share(0.6)
        for claim in islice(claims, 16 if beside else 50):
            if alone := network(self.board, [claim]):
                self._admit(claim, alone)
            pace.spend(0.7)
            if share.over and len(self.pool) >= 16:
                break

    def _restyle(self, pace: Pace) -> None:
        """Let some claims reach for the rim more eagerly, or less."""
        for claim in (self._lead() or self.pool.claims[-4:])[:6]:
            spread = self.board.unit * 2 ** self.random.uniform(-1, 2.5)
            other = claim.restyled(spread, spread * self.random.uniform(-0.4, 0.7))
            if not pace.over and (alone := network(self.board, [other])) and self.pool.is_novel(other, alone):
                self._admit(other, alone)
            pace.spend(1)

    def _admit(self, claim: Claim, alone: Network) -> None:
        pool, place = self.pool, None
        if len(pool) == CAPACITY:
            cost = (pool.outline + pool.way_in) / np.maximum(pool.merit, 1e-9)
            place = int(np.argmax(cost * self.random.uniform(0.7, 1, CAPACITY)))
        pool.add(claim, alone, claim.points - stranded(self.board, claim, alone), place)

    def _choose(self, pace: Pace) -> None:
        pool, length = self.pool, self.task.limits.length
        if not len(pool) or (pace.over and self.best.total):
            return
        noise = self.random.normal(0, self.board.unit / 10, len(pool))
        choices = list(pool.choices(length * 1.04 + self.board.unit, 120, noise))
        pace.spend(2 + len(pool) / 100)
        for _ in range(_TRIES):
            to_beat = self.best.merit + self._loss_before + 1e-6
            choices = [c for c in choices if c.merit > to_beat and self._claims(c) not in self._laid]
            if not choices or (pace.over and self.best.total):
                return
            # The best that should fit, or else the nearest to fitting. Out of time, the surest.
            sure = length * (0.95 if pace.over else 1)
            choices.sort(key=lambda choice: (max(choice.length, sure), -choice.merit, choice.length))
            if not self._try(choices[0], pace):
                # Its fault is unknown, and sets like it would fail too: do without one of its claims for now.
                suspect = self.random.choice(choices[0].members)
                choices = choices[:1] + [choice for choice in choices if suspect not in choice.members]
            choices = [pool.choice(choice.members) for choice in choices[1:40]] + choices[40:]
            choices = [choice for choice in choices if choice.length < np.inf]

    def _claims(self, choice: Choice) -> tuple[Claim, ...]:
        return tuple(self.pool.claims[n] for n in choice.members)

    def _try(self, choice: Choice, pace: Pace) -> bool:
        """Lay a set out and, if it fits, score it. False if it fails in a way that the pool can't learn from."""
        claims, length = self._claims(choice), self.task.limits.length
        clash = self.pool.clashes(choice.members)
        laid = self._laid[claims] = None if clash else network(self.board, claims)
        if laid is None:
            return clash
        pace.spend(len(claims))
        self.pool.learn(choice.members, laid.length)
        if laid.length > length + 1:
            if laid.length < length * 1.06:
                self._follow(claims)
            return True
        pace.spend(5)
        try:
            outcome = played(self.task, strokes(laid.outlines + laid.ways_in, self.board.shape))
        except InputError:  # past a limit on tears
            return False
        if outcome is None or outcome.length > length:
            return False
        self._correct(choice, outcome)
        if outcome.merit > self.best.merit:
            self.best = outcome
            self._leads = [lead for lead in self._leads if _points(lead) > outcome.total]
            self._follow(claims)
        return True

    def _follow(self, claims: tuple[Claim, ...]) -> None:
        """Keep the shortest lead for each choice of front icons, and of those the best few."""

        def length(lead: tuple[Claim, ...]) -> float:
            laid = self._laid[lead]
            return laid.length if laid else math.inf

        leads = sorted([*self._leads, claims], key=length, reverse=True)
        by_icons = {frozenset(claim.icons for claim in lead): lead for lead in leads}
        self._leads = sorted(by_icons.values(), key=length)[:8]

    def _correct(self, choice: Choice, outcome: Outcome) -> None:
        """Trust a claim less if its piece scored less than it should, or its set cut more off the kept piece."""
        members, claims = list(choice.members), self._claims(choice)
        scores = [outcome.points_at(shapely.get_point(claim.spine.geoms[0], 0)) for claim in claims]
        missed = np.maximum([claim.points - points for claim, points in zip(claims, scores, strict=True)], 0)
        overrated = choice.merit - missed.sum() - outcome.merit - self._loss_before
        self.pool.merit[members] -= (missed + max(overrated, 0) / len(members)) / 2


def _points(claims: tuple[Claim, ...]) -> int:
    return sum(claim.points for claim in claims)
