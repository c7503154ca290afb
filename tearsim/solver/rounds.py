"""Solving one round, and a whole game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tearsim.quest.cards import Card
from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.sheet import Sheet
from tearsim.solver.board import quests_for, shares
from tearsim.solver.bound import counting_bound, tight_bound
from tearsim.solver.budget import SearchBudget
from tearsim.solver.limits import Limits, Outcome, Task
from tearsim.solver.search import Search
from tearsim.solver.solve import GamePlan, Plan


def solve_round(task: Task, budget: SearchBudget, seed: int) -> Plan:
    search = Search(task, seed)
    search.begin(budget)
    bound = timely_bound(task.sheet, task.cards, task.limits, budget)
    best = search.run(budget, bound() if budget.timed else counting_bound(task.sheet, task.cards))
    budget.finish(best.total)
    return Plan(best.total, best.length, bound, best.result)


def timely_bound(
    sheet: Sheet, cards: Sequence[Card], limits: Limits, budget: SearchBudget, rounds: int = 1
) -> Callable[[], int]:
    """On the clock, the bound is worked out now, as tightly as time allows. Off it, not until it is asked for."""
    if not budget.timed:
        return partial(tight_bound, sheet, cards, limits, rounds)
    if budget.over:
        return partial(counting_bound, sheet, cards)
    return partial(int, tight_bound(sheet, cards, limits, rounds, budget.share(0.3)))


#: The share of an icon's points to count on if it is saved for a later round.
_SAVING, _SAVE_ALL = 0.3, 1.0
#: Playouts in a row that may fail to improve before the search gives up.
_PATIENCE = 12
#: The most that one playout gets, in seconds or steps.
_PLAYOUT = {True: 2.5, False: 300}


@dataclass(frozen=True)
class _Playout:
    #: The game before each round, and after the last so far.
    games: tuple[Game, ...]
    outcomes: tuple[Outcome, ...] = ()

    @property
    def total(self) -> int:
        return sum(outcome.total for outcome in self.outcomes)

    def first(self, rounds: int) -> "_Playout":
        return _Playout(self.games[: rounds + 1], self.outcomes[:rounds])


def solve_rounds(game: Game, limits: Limits, budget: SearchBudget, seed: int) -> GamePlan:
    random = np.random.default_rng(seed)

    def turn() -> SearchBudget:
        return budget.share(min(max(_PLAYOUT[budget.timed], budget.allowance / 8) / (budget.left or 1), 1))

    best = _play_out(_Playout((game,)), limits, _SAVING, turn(), random)
    bound = timely_bound(game.sheet, game.deck.cards, limits, budget, ROUNDS)
    failures = 0
    # Where the paper runs out early, it may pay to save nearly all of it, or to sit out a round or two.
    waits = list(range(ROUNDS)) if 2 * best.outcomes[0].total > best.total else []
    while not budget.over and failures < _PATIENCE and not (budget.timed and best.total == bound()):
        budget.found(best.total)
        if waits:
            again = _play_out(_Playout((game,)), limits, _SAVE_ALL, turn(), random, waiting=waits.pop())
        else:
            again = _play_out(best.first(failures % 2), limits, _SAVING * random.uniform(0.2, 2.2), turn(), random)
        best, failures = (again, 0) if again.total > best.total else (best, failures + 1)
    budget.finish(best.total)

    game, plans = best.games[-1], []
    for number, (outcome, played) in enumerate(zip(best.outcomes, game.players[0].rounds, strict=True), 1):
        own_bound = partial(tight_bound, game.sheet, game.cards(number), limits, number)
        plans.append(Plan(outcome.total, outcome.length, own_bound, played.result))
    return GamePlan(best.total, sum(plan.length for plan in plans), bound, game, tuple(plans))


def _play_out(
    playout: _Playout,
    limits: Limits,
    saving: float,
    budget: SearchBudget,
    random: np.random.Generator,
    *,
    waiting: int = 0,
) -> _Playout:
    for number in range(len(playout.games), ROUNDS + 1):
        game = playout.games[-1]
        (name,) = game.names
        worth = tuple((saving * _worth(game, number)).tolist()) if number < ROUNDS else None
        task = Task(game.sheet, game.paper(name), game.cards(number), limits, game.settings, worth)
        search, share = Search(task, int(random.integers(2**32))), budget.share(1.2 / (ROUNDS + 1.2 - number))
        if number > waiting:
            search.begin(share)
            search.run(share)
        best = search.best
        game = game.play(name, best.result.tears, keep=best.kept.inside_point() if best.kept else None)
        playout = _Playout((*playout.games, game), (*playout.outcomes, best))
    return playout


def _worth(game: Game, number: int) -> np.ndarray:
    """What each icon might earn after this round."""
    later = [card for index in range(number, ROUNDS) for card in game.cards(index + 1)]
    share = shares(game.sheet, quests_for(game.sheet, later))
    treasure = [icon.kind.value * (icon.kind.category == "treasure") / 2 for icon in game.sheet.back]
    return np.array([share[icon.kind] for icon in game.sheet.front] + treasure)
