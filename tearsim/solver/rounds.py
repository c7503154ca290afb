"""Running the search for one round, or for the three rounds of a game."""

import math
from dataclasses import replace

from tearsim.quest.game import ROUNDS, Game
from tearsim.solver.board import Board
from tearsim.solver.bound import counting_bound
from tearsim.solver.keeping import played
from tearsim.solver.limits import Limits
from tearsim.solver.outcome import Outcome, Task, scored
from tearsim.solver.pace import Pace
from tearsim.solver.plan import GamePlan, Plan
from tearsim.solver.recipes import quests_for, takes
from tearsim.solver.search import Search


def solve_round(task: Task, pace: Pace, seed: int, *, tight_bound: bool) -> Plan:
    bound = counting_bound(task.sheet, task.cards)
    best = _best(task, pace, seed, bound)
    return Plan(best.total, bound, best.result)


def _best(task: Task, pace: Pace, seed: int, enough: float = math.inf) -> Outcome:
    untorn = played(task, ()) or scored(task, ())
    if task.paper is None or not quests_for(task.sheet, task.cards) or pace.over:
        return untorn
    return Search(task, Board(task.sheet, task.paper, task.cards, task.limits), untorn, seed).run(pace, enough)


def solve_rounds(game: Game, limits: Limits, pace: Pace, seed: int) -> GamePlan:
    (name,) = game.names
    bound = counting_bound(game.sheet, game.deck.cards)
    plans = []
    for number in range(1, ROUNDS + 1):
        task = Task(game.sheet, game.paper(name), game.cards(number), limits, game.settings)
        if number < ROUNDS:
            task = replace(task, worth=_worth(game, number, 0.3))
        best = _best(task, pace.share(1 / (ROUNDS + 1 - number)), seed)
        game = game.play(name, best.result.tears, keep=best.kept.inside_point() if best.kept else None)
        plans.append(Plan(best.total, bound, game.player(name).rounds[-1].result))
    return GamePlan(bound, game, tuple(plans))


def _worth(game: Game, number: int, thrift: float) -> tuple[float, ...]:
    """What each icon might earn after this round, times the share of that to count on."""
    quests = quests_for(game.sheet, [card for later in range(number, ROUNDS) for card in game.cards(later + 1)])
    shares = {
        kind: max((quest.points / quest.size for quest in quests if takes(quest, kind)), default=0)
        for kind in game.sheet.supply
    }
    treasure = [icon.kind.value * (icon.kind.category == "treasure") / 2 for icon in game.sheet.back]
    return tuple(thrift * worth for worth in [shares[icon.kind] for icon in game.sheet.front] + treasure)
