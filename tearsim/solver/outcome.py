"""A round's tears, scored by the real scorer and held to the hand limits."""

from dataclasses import dataclass

from shapely.geometry.base import BaseGeometry

from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear
from tearsim.quest.cards import Card
from tearsim.quest.result import Piece, Result
from tearsim.quest.scoring import score_paper
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import Limits, held_points


@dataclass(frozen=True)
class Task:
    """One round to solve."""

    sheet: Sheet
    paper: Paper | None
    cards: tuple[Card, ...]
    limits: Limits
    settings: Settings
    #: What each icon is guessed to be worth if it stays on the kept piece. None if nothing is kept.
    worth: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Outcome:
    result: Result
    #: For each piece, the points that hold under the hand limits.
    held: tuple[int, ...]
    kept: Piece | None = None
    #: The worth of the icons that are not on the kept piece.
    loss: float = 0

    @property
    def total(self) -> int:
        return sum(self.held)

    @property
    def merit(self) -> float:
        return self.total - self.loss

    @property
    def length(self) -> float:
        return float(sum(tear.length for tear in self.result.tears))

    def points_at(self, spot: BaseGeometry) -> int:
        pieces = zip(self.result.pieces, self.held, strict=True)
        return next((points for piece, points in pieces if points and piece.geometry.intersects(spot)), 0)


def scored(task: Task, tears: tuple[Tear, ...]) -> Outcome:
    result = score_paper(task.sheet, task.paper, tears, task.cards, task.settings)
    return Outcome(result, tuple(held_points(piece, result, task.limits) for piece in result.pieces))
