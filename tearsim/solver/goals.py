"""Aiming at a goal card, without seeing what the rivals tear."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import shapely

from tearsim.paper.paper import Paper
from tearsim.quest.cards import Goal
from tearsim.quest.scoring import Result
from tearsim.quest.standings import measure
from tearsim.solver.candidates import Candidate
from tearsim.solver.outlining import piece_of
from tearsim.solver.routing import Network
from tearsim.solver.selection import Choice, Pool

#: The odds of winning rise with this power of the measure: a fifth better than the rivals makes them 3 to 1.
_STEEPNESS = 6
#: Another set is tried only if it promises this many points more.
_LEAST_GAIN = 0.1
#: The zone, in board units, of a piece that is made as small or as large as it can be.
_SMALLEST, _LARGEST = 0.1, 5


@dataclass(frozen=True)
class Aim:
    goal: Goal
    #: The measure that rivals are expected to reach.
    rivals: float

    @classmethod
    def above(cls, goal: Goal, plain: Result) -> Self | None:
        """Rivals are taken to do as well as the best plan that ignores the goal. None if no piece scores."""
        return cls(goal, measure(goal, plain) or 1 / 2) if plain.total else None

    def hope(self, result: Result) -> float:
        """The goal's points, times the guessed chance that this round wins it."""
        amount = measure(self.goal, result)
        return 0 if amount is None else self._hope(amount)

    def _hope(self, amount: float) -> float:
        ours, theirs = max(amount, 0) ** _STEEPNESS, self.rivals**_STEEPNESS
        return float(self.goal.points * (ours if self.goal.best == "most" else theirs) / (ours + theirs))

    def sets(
        self, pool: Pool, choices: Iterable[Choice], plain: Sequence[Candidate], merit: float
    ) -> Iterator[list[Candidate]]:
        """Sets that may do better than the `plain` one, which has this merit. The most promising come first."""
        amounts: dict[int, float] = {}

        def promise(choice: Choice) -> float:
            for n in set(choice.members) - amounts.keys():
                amounts[n] = self._amount(pool.candidates[n], pool.networks[n])
            return choice.merit + self._hope(self._measure(pool, [amounts[n] for n in choice.members]))

        best = max((each for each in choices if each.merit + self.goal.points / 2 > merit), key=promise, default=None)
        sets = [list(plain)]
        if best and promise(best) > merit + self._hope(self.rivals) + _LEAST_GAIN and not pool.clashes(best.members):
            sets.insert(0, [pool.candidates[n] for n in best.members])
        for candidates in sets:
            if reshaped := self._reshaped(candidates):
                yield reshaped
            if set(candidates) != set(plain):
                yield candidates

    def _amount(self, candidate: Candidate, alone: Network) -> float:
        """What one piece adds to the measure."""
        board = candidate.board
        match self.goal.measure:
            case "pieces":
                return 1
            case "treasure":
                return sum(int(board.values[n]) for n in candidate.targets if board.categories[n] == "treasure")
            case "piece-icons":
                return candidate.quest.size
            case "piece-length":
                hull = piece_of(candidate, alone).convex_hull
                return Paper(hull).span if isinstance(hull, shapely.Polygon) else 0
        return piece_of(candidate, alone).area

    def _measure(self, pool: Pool, amounts: Sequence[float]) -> float:
        if self.goal.measure == "paper-left":
            return pool.board.shape.area - sum(amounts)
        if self.goal.measure in ("pieces", "treasure"):
            return sum(amounts)
        return max(amounts) if self.goal.best == "most" else min(amounts)

    def _reshaped(self, candidates: list[Candidate]) -> list[Candidate] | None:
        """The set with its smallest piece torn tighter, or its largest wider. None if size doesn't matter."""
        if self.goal.measure not in ("piece-area", "piece-length", "paper-left"):
            return None
        smaller = (self.goal.best == "least") != (self.goal.measure == "paper-left")
        by_size = sorted(candidates, key=lambda candidate: candidate.shape.convex_hull.length)
        chosen = by_size[0 if smaller and self.goal.measure != "paper-left" else -1]
        spread = chosen.board.unit * (_SMALLEST if smaller else _LARGEST)
        reshaped = chosen.with_zone(spread, 0 if smaller else spread, tight=smaller)
        return [reshaped if candidate is chosen else candidate for candidate in candidates]
