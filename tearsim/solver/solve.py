"""`solve` and `solve_game`: the best tears that a hand could make. SciPy is imported only when one is called."""

import math
from collections.abc import Iterable
from dataclasses import replace

from tearsim.errors import InputError, quote
from tearsim.paper.tearing import SNAP
from tearsim.quest.cards import Card, Deck, Quest
from tearsim.quest.cores import TOLERANCE
from tearsim.quest.deal import as_count, new_game
from tearsim.quest.scoring import as_cards, as_sheet
from tearsim.quest.settings import Settings, as_amount
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import CLEARANCE, LENGTH, NECK, Limits
from tearsim.solver.outcome import Task
from tearsim.solver.pace import STEPS_PER_EFFORT, Pace, Progress
from tearsim.solver.plan import GamePlan, Plan

SECONDS = 10.0
PLAYER = "Par"


def solve(
    sheet: Sheet,
    cards: Iterable[Card],
    *,
    length: float | None = LENGTH,
    clearance: float = CLEARANCE,
    neck: float = NECK,
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    seconds: float | None = None,
    effort: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Plan:
    """Find the best tears for one round on a fresh sheet.

    A hand tears at most `length` millimetres (None is no limit), keeps `clearance` from each icon that matters and
    leaves no neck under `neck`. The search takes `seconds`, 10 by default; or, given `effort`, a fixed amount of work,
    so that a seed always gives the same plan. `progress` is called with the fraction done and a remark.
    """
    pace = _pace(seconds, effort, progress)
    limits, settings = _limits(length, clearance, neck), Settings(snap=snap, tolerance=tolerance, neck=neck)
    task = Task(as_sheet(sheet), sheet.paper, as_cards(cards), limits, settings)
    from tearsim.solver.rounds import solve_round

    return solve_round(task, pace, as_count("seed", seed))


def solve_game(
    sheet: Sheet,
    boss: Card,
    monsters: Iterable[Card],
    *,
    bonuses: Iterable[Card] = (),
    length: float | None = LENGTH,
    clearance: float = CLEARANCE,
    neck: float = NECK,
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    seconds: float | None = None,
    effort: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> GamePlan:
    """Find the best tears for a solo game with three monsters, and three bonus cards or none, all known in advance.

    The options are those of `solve`. `length` is for each round; `seconds` and `effort` are for the whole game.
    A goal among the bonus cards pays nothing.
    """
    pace, limits = _pace(seconds, effort, progress), _limits(length, clearance, neck)
    settings = Settings(snap=snap, tolerance=tolerance, neck=neck, from_edge=True, meter=length)
    if not isinstance(boss, Card):
        raise InputError(f"expected a boss card, such as deck['tough-cyclops'], got {quote(boss)}")
    monsters, bonuses = as_cards(monsters), tuple(map(_for_solo, as_cards(bonuses)))
    deck = Deck(tuple({card.id: card for card in (boss, *monsters, *bonuses)}.values()))
    ids = [card.id for card in monsters], [card.id for card in bonuses]
    game = new_game(sheet, deck, [PLAYER], boss=boss.id, monsters=ids[0], bonuses=ids[1], settings=settings)
    from tearsim.solver.games import solve_rounds

    return solve_rounds(game, limits, pace, as_count("seed", seed))


def _for_solo(card: Card) -> Card:
    """Solo play has no goals (rule G9), so a goal's place in the deal goes to a quest that can't be completed."""
    return replace(card, goal=None, quests=(Quest((("rival to beat", 1),), card.goal.points),)) if card.goal else card


def _limits(length: float | None, clearance: float, neck: float) -> Limits:
    most = math.inf if length is None else as_amount("length", length)
    return Limits(most, as_amount("clearance", clearance), as_amount("neck", neck))


def _pace(seconds: float | None, effort: float | None, progress: Progress | None) -> Pace:
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of the fraction done and a remark, not {quote(progress)}")
    if effort is None:
        return Pace(as_amount("seconds", SECONDS if seconds is None else seconds), timed=True, progress=progress)
    if seconds is not None:
        raise InputError("give seconds or effort, not both")
    return Pace(as_amount("effort", effort) * STEPS_PER_EFFORT, timed=False, progress=progress)
