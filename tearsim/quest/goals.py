"""Who wins a bonus goal (rule G7)."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import shapely

from tearsim.quest.cards import Goal
from tearsim.quest.result import Piece, Result
from tearsim.quest.verdict import value


def _span(piece: Piece) -> float:
    hull = shapely.get_coordinates(piece.geometry.convex_hull.simplify(1e-3))
    return float(max(np.hypot(*(hull - point).T).max() for point in hull))


_OF_A_PIECE: dict[str, Callable[[Piece], float]] = {
    "piece-icons": lambda piece: len(piece.front.whole),
    "piece-area": lambda piece: piece.area,
    "piece-length": _span,
}


def measure(goal: Goal, result: Result) -> int | None:
    """A player's measure, to the nearest whole unit; None if it can't win the goal."""
    scoring = [piece for piece in result.pieces if piece.points]
    if not scoring:
        return None
    amount: float
    if goal.measure == "pieces":
        amount = len(scoring)
    elif goal.measure == "treasure":
        amount = sum(value(piece.completed.treasure) for piece in scoring if piece.completed)
    elif goal.measure == "paper-left":
        amount = max((piece.area for piece in result.pieces if not piece.points), default=0)
    else:
        amount = (max if goal.best == "most" else min)(map(_OF_A_PIECE[goal.measure], scoring))
    rounded = math.floor(round(amount, 6) + 0.5)
    return None if goal.best == "most" and not rounded else rounded


def goal_points(goal: Goal, results: Sequence[Result]) -> list[int]:
    """What each player earns. All who tie for best are paid in full."""
    measures = [measure(goal, result) for result in results]
    entered = [amount for amount in measures if amount is not None]
    best = max(entered, default=None) if goal.best == "most" else min(entered, default=None)
    return [goal.points if amount is not None and amount == best else 0 for amount in measures]
