"""Solving one round."""

from collections.abc import Callable, Sequence
from functools import partial

from tearsim.quest.cards import Card
from tearsim.quest.sheet import Sheet
from tearsim.solver.bound import counting_bound, tight_bound
from tearsim.solver.limits import Limits
from tearsim.solver.outcome import Task
from tearsim.solver.pace import Pace
from tearsim.solver.plan import Plan
from tearsim.solver.search import Search


def solve_round(task: Task, pace: Pace, seed: int) -> Plan:
    search = Search(task, seed)
    search.begin(pace)
    bound = paced_bound(task.sheet, task.cards, task.limits, pace)
    best = search.run(pace, bound() if pace.timed else counting_bound(task.sheet, task.cards))
    pace.finish(best.total)
    return Plan(best.total, best.length, bound, best.result)


def paced_bound(sheet: Sheet, cards: Sequence[Card], limits: Limits, pace: Pace, rounds: int = 1) -> Callable[[], int]:
    """On the clock, the bound is worked out now, as tightly as time allows. Off it, not until it is asked for."""
    if not pace.timed:
        return partial(tight_bound, sheet, cards, limits, rounds)
    if pace.over:
        return partial(counting_bound, sheet, cards)
    return partial(int, tight_bound(sheet, cards, limits, rounds, pace.share(0.3)))
