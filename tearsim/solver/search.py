"""The search for one round: generate candidates, choose sets of them by estimated length, and score the best sets."""

import math
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.paper.tear import Tear
from tearsim.solver.board import Board, quests_for
from tearsim.solver.budget import SearchBudget
from tearsim.solver.candidates import Candidate
from tearsim.solver.generating import CandidateGenerator
from tearsim.solver.goals import Aim
from tearsim.solver.keeping import played, with_kept
from tearsim.solver.limits import ScoredTears, Task, scored
from tearsim.solver.outlining import outlined, worth_lost
from tearsim.solver.routing import Network, network, slit_finishes, tears_for
from tearsim.solver.selection import CAPACITY, Choice, Pool

#: The search gives up after this many passes in a row that find nothing new.
_PATIENCE = 12
#: Up to this many icons, a first plan is so quick that it is made even if time has run out.
_QUICK_ICONS = 400
#: Each second that is left allows this many icons more.
_ICONS_A_SECOND = 1500

#: A *base* is a good set that a pass starts from. This is the chance that it does, and the most pieces it replaces.
_BASE_CHANCE, _MOST_REMOVED = 0.8, 3
_MOST_BASES = 8
#: A set that is too long is still kept as a base if it is within this factor of the length allowed.
_NEAR_MISS = 1.06
#: A tear within this many millimetres of a candidate counts as part of its outline.
_ON_OUTLINE = 0.1
#: The most candidates from a pass without a base, and from one with.
_FRESH_CANDIDATES, _ADDED_CANDIDATES = 50, 12
#: However little budget there is, the pool gets this many.
_LEAST_CANDIDATES = 10
#: The share of the remaining budget that the first pass may spend on candidates, and that later ones may.
_FIRST_SHARE, _LATER_SHARE = 0.8, 0.6
#: The *rate* is the tearing that one point is worth: this many times the best plan's average, as cheap points go first.
_MARGINAL_RATE = 1.2
#: The rate, in board units, before there is a plan; and the highest rate.
_FIRST_RATE, _HIGHEST_RATE = 2, 4

#: Each pass tries another zone for this many candidates of a base; without a base, for so many of the newest.
_VARIED, _VARIED_NEWEST = 6, 4
#: That zone's spread is 2 to a power in the first range, in board units. Its rim bias is a share of it in the second.
_SPREAD_POWERS, _RIM_BIASES = (-1, 2.5), (-0.4, 0.7)
#: A full pool drops the candidate with the most tearing for each point, each multiplied by noise from this to 1.
_EVICTION_NOISE = 0.7

_BEAM_WIDTH = 120
#: The noise on each outline's length when sets are chosen, in board units.
_LENGTH_NOISE = 0.1
#: As shares of the length allowed: the longest estimate that is worth trying, and the longest that is likely to fit.
_HOPEFUL, _SURE = 1.04, 0.95
#: Each pass lays out at most this many sets. After each, so many of the next best are estimated again.
_TRIES, _REESTIMATED = 8, 40
#: The search overruns its budget a little while its plan has less than this share of an untried set's merit.
_FAR_SHORT = 0.8
#: The most sets that are tried for a goal's sake.
_GOAL_TRIES = 2
#: Each fallback tries a set this much shorter than the last.
_FALLBACK = 0.88
#: Merging a set's lines into strokes can shorten them by this many millimetres.
_MERGING_GAIN = 1

#: What each kind of work costs, in steps of the search budget.
_OUTLINE_STEPS, _VARY_STEPS, _CHOICE_STEPS, _SCORING_STEPS = 0.7, 1, 2, 5
_CANDIDATES_A_STEP = 100

_Set = tuple[Candidate, ...]


class PlanSearch:
    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.random = task, np.random.default_rng(seed)
        self.best = self._played(()) or with_kept(task, scored(task, ()))[0]
        self._loss_before, self._total_before = self.best.loss, self.best.total
        self._open = task.paper is not None and bool(quests_for(task.sheet, task.cards))
        self._laid: dict[_Set, Network | None] = {}
        self._best_set: _Set = ()
        #: Sets to add to: the best so far, and better ones that are only just too long.
        self._bases: list[_Set] = []

    @cached_property
    def board(self) -> Board:
        return Board(self.task)

    @cached_property
    def generator(self) -> CandidateGenerator:
        return CandidateGenerator(self.board, self.random)

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.board)

    @property
    def _has_plan(self) -> bool:
        """Whether tearing has gained anything yet. Until it has, the search may overrun its budget."""
        return self.best.total > self._total_before

    def begin(self, budget: SearchBudget) -> None:
        """Make a first plan."""
        if budget.timed and len(self.task.sheet.icons) > _QUICK_ICONS + _ICONS_A_SECOND * budget.left:
            self._open = False
        if self._open:
            self._generate(budget)
            self._choose(budget)
            budget.found(self.best.total)

    def run(self, budget: SearchBudget, enough: float = math.inf) -> ScoredTears:
        """Search on until the budget is spent, or `enough` points are found."""
        idle = 0
        while self._open and not budget.over and self.best.total < enough and idle < _PATIENCE:
            before = self.best, self.pool.admitted
            self._generate(budget)
            self._vary_zones(budget)
            self._choose(budget)
            idle = idle + 1 if self.best is before[0] and self.pool.admitted == before[1] else 0
            budget.found(self.best.total)
        if self._open and self.task.paper:
            self._finish_slits(slit_finishes(self.task.paper))
        if self.task.goal and (aim := Aim.above(self.task.goal, self.best.result)):
            self._go_for(aim, budget)
        return self.best

    def _go_for(self, aim: Aim, budget: SearchBudget) -> None:
        """Give up points, or reshape a piece, where that does more for the chance of winning the goal."""
        merit = self.best.merit + self._loss_before
        self.best = replace(self.best, hope=aim.hope(self.best.result))
        if not self._best_set:
            return
        length = self.task.limits.length
        choices = self.pool.choices(length * _SURE, _BEAM_WIDTH, np.zeros(len(self.pool)))
        for candidates in islice(aim.sets(self.pool, choices, self._best_set, merit), _GOAL_TRIES):
            budget.spend(len(candidates) + _SCORING_STEPS)
            laid = network(self.board, candidates)
            if laid and laid.length <= length and (outcome := self._played(tears_for(self.board, laid))):
                outcome = replace(outcome, hope=aim.hope(outcome.result))
                if outcome.merit > self.best.merit:
                    self.best = outcome
                    return

    def _finish_slits(self, finishes: list[Tear]) -> None:
        """Finishing a slit can free a piece for very little, far from where its outline would go."""
        for finish in finishes:
            added = [] if self.task.most_pieces or not self.best.result.tears else [(*self.best.result.tears, finish)]
            for tears in [(finish,), *added]:
                outcome = self._played(tears)
                if outcome and (outcome.merit, -outcome.length) > (self.best.merit, -self.best.length):
                    self.best = outcome

    def _played(self, tears: tuple[Tear, ...]) -> ScoredTears | None:
        """None if the tears are too long, or can't be played."""
        try:
            outcome = played(self.task, tears)
        except InputError:  # past a limit on tears
            return None
        return outcome if outcome and outcome.length <= self.task.limits.length else None

    def _pick_base(self) -> _Set:
        return self._bases[self.random.integers(len(self._bases))] if self._bases else ()

    def _generate(self, budget: SearchBudget) -> None:
        """Mostly, take a piece or a few out of a good set and look for others that fit beside the rest."""
        random, unit, total = self.random, self.board.unit, self.best.total
        base = self._pick_base() if self.generator.covered and random.random() < _BASE_CHANCE else ()
        beside = [base[n] for n in random.permutation(len(base))[random.integers(1, _MOST_REMOVED + 1) :]]
        lines = laid.outlines if beside and (laid := self._laid[base]) else []
        torn = [line for line in lines if any(line.dwithin(other.shape, _ON_OUTLINE) for other in beside)]
        rate = _MARGINAL_RATE * self.task.limits.length / total if total else _FIRST_RATE * unit
        share = budget.share(_LATER_SHARE if total else _FIRST_SHARE)
        candidates = self.generator.generate(beside, torn, min(rate, _HIGHEST_RATE * unit), share)
        for candidate in islice(candidates, _ADDED_CANDIDATES if beside else _FRESH_CANDIDATES):
            if found := outlined(candidate):
                self._admit(*found)
            share.spend(_OUTLINE_STEPS)
            if share.over and len(self.pool) >= _LEAST_CANDIDATES:
                break

    def _vary_zones(self, budget: SearchBudget) -> None:
        """Let some candidates spread further towards the rim, or less far."""
        for candidate in (self._pick_base() or self.pool.candidates[-_VARIED_NEWEST:])[:_VARIED]:
            spread = self.board.unit * 2 ** self.random.uniform(*_SPREAD_POWERS)
            other = candidate.with_zone(spread, spread * self.random.uniform(*_RIM_BIASES))
            if not budget.over and (found := outlined(other)) and self.pool.is_novel(*found):
                self._admit(*found)
            budget.spend(_VARY_STEPS)

    def _admit(self, candidate: Candidate, alone: Network) -> None:
        pool, place = self.pool, None
        if len(pool) == CAPACITY:
            cost = (pool.outline + pool.entry) / np.maximum(pool.merit, 1e-9)
            place = int(np.argmax(cost * self.random.uniform(_EVICTION_NOISE, 1, CAPACITY)))
        pool.add(candidate, alone, candidate.points - worth_lost(candidate, alone), place)

    def _choose(self, budget: SearchBudget) -> None:
        pool, length = self.pool, self.task.limits.length
        if not len(pool) or (budget.over and self._has_plan):
            return
        noise = self.random.normal(0, self.board.unit * _LENGTH_NOISE, len(pool))
        choices = list(pool.choices(length * _HOPEFUL + self.board.unit, _BEAM_WIDTH, noise, self.task.most_pieces))
        budget.spend(_CHOICE_STEPS + len(pool) / _CANDIDATES_A_STEP)
        for _ in range(_TRIES):
            to_beat = self.best.merit + self._loss_before + 1e-6
            choices = [c for c in choices if c.merit > to_beat and self._candidates(c) not in self._laid]
            if not choices or (budget.over and self._has_plan and not self._far_short(choices)):
                return
            # The best that should fit, or else the nearest to fitting.
            sure = length * (_SURE if budget.over else 1)
            choices.sort(key=lambda choice: (max(choice.length, sure), -choice.merit, choice.length))
            if not self._try(choices[0], budget):
                # Similar sets would fail too, so this pass skips all that have one of its candidates, at random.
                dropped = self.random.choice(choices[0].members)
                choices = choices[:1] + [choice for choice in choices if dropped not in choice.members]
            choices = [pool.choice(choice.members) for choice in choices[1:_REESTIMATED]] + choices[_REESTIMATED:]
            choices = [choice for choice in choices if choice.length < np.inf]
        if budget.over:
            self._fall_back(choices, budget)

    def _far_short(self, choices: list[Choice]) -> bool:
        """Whether a set that should fit promises so much more than the best plan that it is worth overrunning."""
        sure = [choice.merit for choice in choices if choice.length <= self.task.limits.length * _SURE]
        return self.best.merit + self._loss_before < _FAR_SHORT * max(sure, default=0)

    def _fall_back(self, choices: list[Choice], budget: SearchBudget) -> None:
        """With the budget spent and still no plan, try ever shorter sets."""
        length = self.task.limits.length
        for _ in range(_TRIES):
            if self._has_plan or not choices:
                return
            length *= _FALLBACK
            choice = min(choices, key=lambda choice: (max(choice.length, length), -choice.merit))
            self._try(choice, budget)
            choices = [other for other in choices if other.length < choice.length]

    def _candidates(self, choice: Choice) -> _Set:
        return tuple(self.pool.candidates[n] for n in choice.members)

    def _try(self, choice: Choice, budget: SearchBudget) -> bool:
        """Route a set's tears and, if they fit, score them. False if it fails and the pool can't record why."""
        candidates, length = self._candidates(choice), self.task.limits.length
        clash = self.pool.clashes(choice.members)
        laid = self._laid[candidates] = None if clash else network(self.board, candidates)
        if laid is None:
            return clash
        budget.spend(len(candidates))
        self.pool.learn(choice.members, laid.length)
        if laid.length > length + _MERGING_GAIN:
            if laid.length < length * _NEAR_MISS:
                self._add_base(candidates)
            return True
        budget.spend(_SCORING_STEPS)
        if not (outcome := self._played(tears_for(self.board, laid))):
            return False
        self._correct(choice, outcome)
        if outcome.merit > self.best.merit:
            self.best, self._best_set = outcome, candidates
            self._bases = [base for base in self._bases if sum(each.points for each in base) > outcome.total]
            self._add_base(candidates)
        return True

    def _add_base(self, candidates: _Set) -> None:
        """Keep the shortest base for each choice of front icons, and of those the shortest few."""

        def length(base: _Set) -> float:
            laid = self._laid[base]
            return laid.length if laid else math.inf

        bases = sorted([*self._bases, candidates], key=length, reverse=True)
        by_icons = {frozenset(candidate.icons for candidate in base): base for base in bases}
        self._bases = sorted(by_icons.values(), key=length)[:_MOST_BASES]

    def _correct(self, choice: Choice, outcome: ScoredTears) -> None:
        """Lower a candidate's merit if its piece scored less than it should, or its set cut more off the kept piece."""
        members, candidates = list(choice.members), self._candidates(choice)
        scores = [outcome.points_at(shapely.get_point(each.centre_lines.geoms[0], 0)) for each in candidates]
        missed = np.maximum([each.points - points for each, points in zip(candidates, scores, strict=True)], 0)
        overrated = choice.merit - missed.sum() - outcome.merit - self._loss_before
        self.pool.merit[members] -= (missed + max(overrated, 0) / len(members)) / 2


def best_outcome(task: Task, budget: SearchBudget, seed: int) -> ScoredTears:
    """A whole search."""
    search = PlanSearch(task, seed)
    search.begin(budget)
    return search.run(budget)
