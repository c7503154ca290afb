"""`solve`, `solve_game` and the plan that they return. SciPy is imported only when they run."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tearsim.display import Drawable
from tearsim.errors import InputError, as_count, quote
from tearsim.paper.tear import Tear, TearsLike, as_tears
from tearsim.paper.tearing import SNAP
from tearsim.paper.wobble import HANDS, as_hand
from tearsim.quest.cards import Card, Deck, Quest
from tearsim.quest.game import ROUNDS, Game, Round, new_game
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import Piece, Result, as_cards, as_paper
from tearsim.quest.settings import Settings, as_amount
from tearsim.quest.sheet import TOLERANCE, Sheet
from tearsim.solver.budget import Progress, SearchBudget
from tearsim.solver.limits import CLEARANCE, LENGTH, NECK, Limits, Task


@dataclass(frozen=True, eq=False, repr=False)
class _Found(Drawable):
    #: The points that hold under the hand limits. The scorer, which knows no clearance, may give more.
    total: int
    #: Millimetres of tearing.
    length: float
    _find_bound: Callable[[], int]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"

    def __str__(self) -> str:
        found = f"{counted(self.total, 'point')} with {self.length:.0f} mm of tearing"
        if self.total == self.bound:
            return f"{found}, which is optimal"
        return f"best found, {found}; none can beat {self.bound}"

    @cached_property
    def bound(self) -> int:
        """No tears within the same limits score more. A batch that never asks doesn't pay for it."""
        return max(self._find_bound(), self.total)  # a player's own tears may be outside the limits

    def to_dict(self) -> dict[str, Any]:
        return {"total": self.total, "bound": self.bound, "length": round(self.length, 1)}


@dataclass(frozen=True, eq=False, repr=False)
class Plan(_Found):
    """The best tears found for one round."""

    result: Result

    @property
    def tears(self) -> tuple[Tear, ...]:
        return self.result.tears


@dataclass(frozen=True, eq=False, repr=False)
class GamePlan(_Found):
    """The best tears found for a whole game."""

    #: Finished, with one player.
    game: Game
    rounds: tuple[Plan, ...]

    @property
    def result(self) -> Game:
        return self.game

    def to_dict(self) -> dict[str, Any]:
        rounds = [{"total": plan.total, "length": round(plan.length, 1)} for plan in self.rounds]
        return {**super().to_dict(), "rounds": rounds}


PLAYER = "Par"


def solve(
    sheet: Sheet | Piece,
    cards: Iterable[Card],
    *,
    length: float | None = LENGTH,
    clearance: float = CLEARANCE,
    hand: str | None = None,
    neck: float = NECK,
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    start: TearsLike = (),
    seconds: float | None = None,
    effort: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Plan:
    """Find the best tears for one round, on a fresh sheet or on a piece that was kept.

    A hand tears at most `length` millimetres (None is no limit), keeps `clearance` from each icon
    that matters and leaves no neck under `neck`. `hand` names a clearance instead, and then the plan is no worse than a
    shakier hand's. Given a player's own tears as `start`, the plan scores no less than they do.

    The search takes `seconds`, 10 by default; or, given `effort`, a fixed amount of work, so that a seed always gives
    the same plan. `progress` is called with the fraction done and a remark.
    """
    limits, shakier = hand_limits(length, clearance, hand, neck)
    task = Task(*as_paper(sheet), as_cards(cards), limits, Settings(snap=snap, tolerance=tolerance, neck=neck))
    from tearsim.solver.rounds import solve_round

    budget = SearchBudget.of(seconds, effort, progress)
    best, bound = solve_round(task, budget, as_count("seed", seed), shakier=shakier, start=as_tears(start))
    return Plan(best.total, best.length, bound, best.result)


def solve_game(
    sheet: Sheet,
    boss: Card,
    monsters: Iterable[Card],
    *,
    bonuses: Iterable[Card] = (),
    length: float | None = LENGTH,
    clearance: float = CLEARANCE,
    hand: str | None = None,
    neck: float = NECK,
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    start: Sequence[Round] = (),
    seconds: float | None = None,
    effort: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> GamePlan:
    """Find the best tears for a solo game with three monsters, and three bonus cards or none, all known in advance.

    The options are those of `solve`. `length` is for each round; `seconds` and `effort` are for the whole game.
    A goal among the bonus cards pays nothing. Given a player's three `rounds` of this deal as `start`, the plan scores
    no less than their pieces did.
    """
    limits, shakier = hand_limits(length, clearance, hand, neck)
    settings = Settings(snap=snap, tolerance=tolerance, neck=neck, from_edge=True, meter=length)
    if not isinstance(boss, Card):
        raise InputError(f"expected a boss card, such as deck['tough-cyclops'], got {quote(boss)}")
    if start and not (isinstance(start, Sequence) and [type(each) for each in start] == [Round] * ROUNDS):
        raise InputError(f"start must be a player's finished rounds, game.player(name).rounds, not {quote(start)}")
    monsters, bonuses = as_cards(monsters), tuple(map(_for_solo, as_cards(bonuses)))
    deck = Deck(tuple({card.id: card for card in (boss, *monsters, *bonuses)}.values()))
    ids = [card.id for card in monsters], [card.id for card in bonuses]
    game = new_game(sheet, deck, [PLAYER], boss=boss.id, monsters=ids[0], bonuses=ids[1], settings=settings)
    from tearsim.solver.rounds import solve_rounds

    budget = SearchBudget.of(seconds, effort, progress)
    best, bound, bounds = solve_rounds(game, limits, budget, as_count("seed", seed), shakier=shakier, start=start)
    rounds = zip(best.outcomes, bounds, best.games[-1].players[0].rounds, strict=True)
    plans = tuple(Plan(outcome.total, outcome.length, own, played.result) for outcome, own, played in rounds)
    return GamePlan(best.total, sum(plan.length for plan in plans), bound, best.games[-1], plans)


def _for_solo(card: Card) -> Card:
    """Solo play has no goals (rule G9), so a goal's place in the deal goes to a quest that can't be completed."""
    return replace(card, goal=None, quests=(Quest((("rival to beat", 1),), card.goal.points),)) if card.goal else card


def hand_limits(length: float | None, clearance: float, hand: str | None, neck: float) -> tuple[Limits, list[float]]:
    """The limits for a caller's options, which are checked; and the clearances of the hands shakier than `hand`."""
    if hand is not None:
        if clearance != CLEARANCE:
            raise InputError("give clearance or hand, not both: a hand has a clearance of its own")
        clearance = as_hand(hand).clearance
    most = math.inf if length is None else as_amount("length", length)
    limits = Limits(most, as_amount("clearance", clearance), as_amount("neck", neck))
    return limits, [other.clearance for other in HANDS.values() if hand and other.clearance > clearance]
