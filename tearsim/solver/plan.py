"""What the solver hands back."""

from dataclasses import dataclass
from typing import Any

from tearsim.paper.tear import Tear
from tearsim.quest.game import Game
from tearsim.quest.notebook import Drawable
from tearsim.quest.result import Result
from tearsim.quest.words import counted


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Drawable):
    """The best tears found for one round."""

    #: The points that hold under the hand limits. `result.total` may be more.
    total: int
    #: No tears within the same limits score more.
    bound: int
    result: Result

    def __repr__(self) -> str:
        return f"<Plan: {summary(self)}>"

    @property
    def tears(self) -> tuple[Tear, ...]:
        return self.result.tears

    @property
    def length(self) -> float:
        return float(sum(tear.length for tear in self.tears))

    def to_dict(self) -> dict[str, Any]:
        return {"total": self.total, "bound": self.bound, "length": round(self.length, 1)}


@dataclass(frozen=True, eq=False, repr=False)
class GamePlan(Drawable):
    """The best tears found for a whole game."""

    bound: int
    #: Finished, with one player.
    game: Game
    #: Each round's `bound` is for the paper that the round began with.
    rounds: tuple[Plan, ...]

    def __repr__(self) -> str:
        return f"<GamePlan: {summary(self)}>"

    @property
    def result(self) -> Game:
        return self.game

    @property
    def total(self) -> int:
        return sum(plan.total for plan in self.rounds)

    @property
    def length(self) -> float:
        return sum(plan.length for plan in self.rounds)

    def to_dict(self) -> dict[str, Any]:
        rounds = [{"total": plan.total, "length": round(plan.length, 1)} for plan in self.rounds]
        return {"total": self.total, "bound": self.bound, "length": round(self.length, 1), "rounds": rounds}


def summary(plan: Plan | GamePlan) -> str:
    found = f"{counted(plan.total, 'point')} with {plan.length:.0f} mm of tearing"
    return f"{found}, which is optimal" if plan.total == plan.bound else f"best found, {found}; at most {plan.bound}"
