"""What the solver hands back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tearsim.paper.tear import Tear
from tearsim.quest.game import Game
from tearsim.quest.notebook import Drawable
from tearsim.quest.result import Result
from tearsim.quest.words import counted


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
        return self._find_bound()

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
