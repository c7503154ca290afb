"""What a hand can do, and which of a round's points hold under those limits."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear
from tearsim.paper.units import Indices
from tearsim.quest.cards import Card
from tearsim.quest.scoring import Piece, Result, score_paper
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import Face, judge

LENGTH = 600.0
CLEARANCE = 1.0
NECK = 3.0
#: Millimetres by which a plan that is exactly at a limit may seem to miss it.
SLACK = 0.005


@dataclass(frozen=True)
class Limits:
    #: Of all the tears in a round; it may be infinite.
    length: float
    clearance: float
    neck: float

    @property
    def margin(self) -> float:
        """The clearance that is enforced. Even at 0, a tear keeps off an icon's ink."""
        return max(self.clearance - SLACK, SLACK)


def held_points(piece: Piece, result: Result, limits: Limits) -> int:
    """The piece's points if every icon within the clearance of its edge counted as torn."""
    if not piece.points:
        return 0
    sheet, paper = result.sheet, piece.paper
    near = np.sort(shapely.STRtree(sheet.silhouettes).query(paper.shape, predicate="dwithin", distance=limits.margin))
    shapes = sheet.silhouettes[near]
    safe = shapely.contains(paper.shape, shapes) & ~shapely.dwithin(paper.edges, shapes, limits.margin)

    def face(here: Indices) -> Face:
        whole, torn = (tuple(sheet.icons[n] for n in near[here][chosen]) for chosen in (safe[here], ~safe[here]))
        return Face(whole, torn)

    front, back = (face(np.flatnonzero(side)) for side in (near < len(sheet.front), near >= len(sheet.front)))
    corners = [sheet.corners[n] for n in np.flatnonzero(shapely.contains(paper.shape, sheet.corner_patches))]
    verdict = judge(paper, front, back, corners, sheet=sheet, cards=result.cards, neck=limits.neck)
    return min(piece.points, verdict.attempt.points) if verdict.attempt and not verdict.reason else 0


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

    def points_at(self, point: BaseGeometry) -> int:
        pieces = zip(self.result.pieces, self.held, strict=True)
        return next((points for piece, points in pieces if points and piece.geometry.intersects(point)), 0)


def scored(task: Task, tears: tuple[Tear, ...]) -> Outcome:
    result = score_paper(task.sheet, task.paper, tears, task.cards, task.settings)
    return Outcome(result, tuple(held_points(piece, result, task.limits) for piece in result.pieces))
