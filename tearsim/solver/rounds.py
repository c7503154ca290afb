"""Solving one round, and a whole game whose cards are all known."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tearsim.paper.tear import Tear
from tearsim.paper.units import Point
from tearsim.quest.game import ROUNDS, Game, Round
from tearsim.solver.bound import counting_bound, tight_bound
from tearsim.solver.budget import SearchBudget
from tearsim.solver.improving import as_torn, improved
from tearsim.solver.keeping import icon_worth
from tearsim.solver.limits import Limits, ScoredTears, Task
from tearsim.solver.search import PlanSearch, best_outcome

#: A bound that is worked out when it is called.
Bound = Callable[[], int]

#: With a time limit, the bound gets this share of the time that is left.
_BOUND_SHARE = 0.3
#: Relative to the main search: the time for each shakier hand's search, and for improving a player's own tears.
_SHAKIER_SHARE, _START_SHARE = 0.15, 0.5

#: An icon that is saved for a later round counts this share of its points. Some playouts count them in full.
_SAVING, _SAVING_ALL = 0.3, 1.0
#: The range of the random factor on `_SAVING` in later playouts.
_SAVING_NOISE = (0.2, 2.2)
#: Playouts in a row that may fail to improve before the search gives up.
_PATIENCE = 12
#: A playout gets this many seconds or steps, or this share of the whole budget if that is more.
_PLAYOUT_SECONDS, _PLAYOUT_STEPS, _PLAYOUT_SHARE = 1.0, 180, 1 / 8
#: A round gets this many times the budget of each that follows it.
_ROUND_WEIGHT = 1.2


def solve_round(
    task: Task, budget: SearchBudget, seed: int, *, shakier: Sequence[float] = (), start: tuple[Tear, ...] = ()
) -> tuple[ScoredTears, Bound]:
    """The best outcome that scores no less than `start`, also among the searches with the `shakier` clearances."""
    others = [task.within(clearance=clearance) for clearance in shakier]
    weights = _weights(shakier, budget)
    parts = budget.parts(weights + [_START_SHARE * weight for weight in weights if start])
    search, part = PlanSearch(task, seed), next(parts)
    search.begin(part)
    bound = _bound(task, part)
    enough = math.inf if task.worth else bound() if part.timed else counting_bound(task.sheet, task.cards, task.paper)
    found = [search.run(part, enough), *(best_outcome(other, next(parts), seed) for other in others)]
    if start:
        own = as_torn(task, start)
        found = [own, *(improved(each, own, next(parts), seed) for each in (task, *others)), *found]
        found = [outcome for outcome in found if outcome.total >= own.total]
    best = max(found, key=lambda outcome: outcome.merit)
    budget.finish(best.total)
    return best, bound


def _weights(shakier: Sequence[float], budget: SearchBudget) -> list[float]:
    """By effort, each shakier hand gets a full search, so that its own par can never be higher than this one."""
    return [1, *[_SHAKIER_SHARE if budget.timed else 1] * len(shakier)]


def _bound(task: Task, budget: SearchBudget, rounds: int = 1) -> Bound:
    """By the clock, the bound is worked out now, as tightly as time allows. By effort, not until it is asked for."""
    if task.paper is None:
        return partial(int, 0)
    tight = partial(tight_bound, task.sheet, task.cards, task.limits, rounds, paper=task.paper)
    if not budget.timed:
        return tight
    if budget.over:
        return partial(counting_bound, task.sheet, task.cards, task.paper)
    return partial(int, tight(budget=budget.share(_BOUND_SHARE)))


@dataclass(frozen=True)
class Playout:
    #: The game before each round, and after the last so far.
    games: tuple[Game, ...]
    outcomes: tuple[ScoredTears, ...] = ()

    @property
    def total(self) -> int:
        return sum(outcome.total for outcome in self.outcomes)

    def then(self, outcome: ScoredTears, keep: Point | None) -> "Playout":
        game = self.games[-1].play(self.games[-1].names[0], outcome.result.tears, keep=keep)
        return Playout((*self.games, game), (*self.outcomes, outcome))

    def first(self, rounds: int) -> "Playout":
        return Playout(self.games[: rounds + 1], self.outcomes[:rounds])


def solve_rounds(
    game: Game,
    limits: Limits,
    budget: SearchBudget,
    seed: int,
    *,
    shakier: Sequence[float] = (),
    start: Sequence[Round] = (),
) -> tuple[Playout, Bound, list[Bound]]:
    """The best playout of a solo game, a bound on it and one on each round. It scores no less than `start`."""
    task = Task(game.sheet, game.sheet.paper, game.deck.cards, limits, game.settings)
    tasks = [task, *(task.within(clearance=clearance) for clearance in shakier)]
    parts = budget.parts(_weights(shakier, budget) + [1] * bool(start))
    found = [_best_playout(game, each, next(parts), seed) for each in tasks]
    playouts = _from_own_rounds(game, task, start, next(parts), seed) if start else []
    best = max([*playouts, *(playout for playout, _ in found)], key=lambda playout: playout.total)
    budget.finish(best.total)
    rounds = range(1, ROUNDS + 1)
    return best, found[0][1], [partial(tight_bound, game.sheet, game.cards(n), limits, n) for n in rounds]


def _from_own_rounds(game: Game, task: Task, rounds: Sequence[Round], budget: SearchBudget, seed: int) -> list[Playout]:
    """A player's own game, that game with its last round improved, and the solver's play after each earlier round."""
    own, (name,), random = Playout((game,)), game.names, np.random.default_rng(seed)
    for number, played in enumerate(rounds, 1):
        task = replace(task, paper=own.games[-1].paper(name), cards=game.cards(number))
        own = own.then(outcome := as_torn(task, played.torn.tears), played.keep)
        held = tuple(piece.points for piece in own.games[-1].players[0].rounds[-1].result.pieces)  # less the kept piece
        own = replace(own, outcomes=(*own.outcomes[:-1], replace(outcome, held=held)))
    last = improved(task, own.outcomes[-1], budget.share(1 / ROUNDS), seed)
    later = (_play_out(own.first(n), task.limits, _SAVING, budget.share(n / 2), random, 0) for n in range(1, ROUNDS))
    return [own, own.first(ROUNDS - 1).then(last, None), *later]


def _best_playout(game: Game, task: Task, budget: SearchBudget, seed: int) -> tuple[Playout, Bound]:
    random, fresh = np.random.default_rng(seed), Playout((game,))
    allowance = max(_PLAYOUT_SECONDS if budget.timed else _PLAYOUT_STEPS, budget.allowance * _PLAYOUT_SHARE)

    def play(playout: Playout, saving: float, waiting: int = 0) -> Playout:
        share = budget.share(min(allowance / (budget.left or 1), 1))
        return _play_out(playout, task.limits, saving, share, random, waiting)

    best = play(fresh, _SAVING)
    bound = _bound(task, budget, ROUNDS)
    failures = 0
    # Where the paper runs out early, it may pay to save nearly all of it, or to sit out a round or two.
    waits = list(range(ROUNDS)) if 2 * best.outcomes[0].total > best.total else []
    while not budget.over and failures < _PATIENCE and not (budget.timed and best.total == bound()):
        budget.found(best.total)
        if waits:
            again = play(fresh, _SAVING_ALL, waits.pop())
        else:
            again = play(best.first(failures % 2), _SAVING * random.uniform(*_SAVING_NOISE))
        best, failures = (again, 0) if again.total > best.total else (best, failures + 1)
    return best, bound


def _play_out(
    playout: Playout, limits: Limits, saving: float, budget: SearchBudget, random: np.random.Generator, waiting: int
) -> Playout:
    """Play the remaining rounds. Nothing is torn in the game's first `waiting` rounds."""
    for number in range(len(playout.games), ROUNDS + 1):
        game = playout.games[-1]
        (name,) = game.names
        later = [(card, 1.0) for index in range(number, ROUNDS) for card in game.cards(index + 1)]
        worth = icon_worth(game.sheet, later, saving) if later else None
        task = Task(game.sheet, game.paper(name), game.cards(number), limits, game.settings, worth, trim=True)
        seed, share = int(random.integers(2**32)), budget.share(_ROUND_WEIGHT / (ROUNDS + _ROUND_WEIGHT - number))
        best = best_outcome(task, share, seed) if number > waiting else PlanSearch(task, seed).best
        playout = playout.then(best, best.keep)
    return playout
