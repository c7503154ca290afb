"""What a hand can do, and which of a round's points hold under those limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.paper import Paper
from tearsim.paper.segments import as_multiline
from tearsim.paper.tear import Tear
from tearsim.paper.units import Indices, Point
from tearsim.quest.cards import Card, Goal
from tearsim.quest.scoring import Piece, Result, faces_of, score_paper
from tearsim.quest.settings import Settings, torn_length
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import judge
from tearsim.solver.geometry import Flags

LENGTH = 600.0
CLEARANCE = 1.0
NECK = 3.0
#: Millimetres by which a plan that is exactly at a limit may seem to miss it.
SLACK = 0.005
#: A little more than the solver's tears overshoot an edge, in millimetres.
_AT_AN_EDGE = 0.02


@dataclass(frozen=True)
class Limits:
    #: Of all the tears in a round; it may be infinite.
    length: float
    clearance: float
    neck: float
    #: Whether the clearance applies to the edges that the paper already has, as well as to new tears.
    old_edges: bool = True

    @property
    def margin(self) -> float:
        """The clearance that is enforced. Even at 0, a tear keeps off an icon's ink."""
        return max(self.clearance - SLACK, SLACK)


def held_points(piece: Piece, result: Result, limits: Limits, *, given: int = 0) -> int:
    """The piece's points if every icon within the clearance of its edge counted as torn.

    The first `given` tears are a player's own. They are already made, so they need no clearance.
    """
    if not piece.points:
        return 0
    sheet, paper = result.sheet, piece.paper
    near = np.sort(shapely.STRtree(sheet.silhouettes).query(paper.shape, predicate="dwithin", distance=limits.margin))
    shapes = sheet.silhouettes[near]
    if limits.old_edges and not given:
        whole = shapely.contains(paper.shape, shapes) & ~shapely.dwithin(paper.edges, shapes, limits.margin)
        partial = ~whole
    else:
        whole, partial = _after_new_tears(piece, result, near, limits.margin, given)
    front, back = faces_of(sheet, near[whole].tolist(), near[partial].tolist())
    corners = [sheet.corners[n] for n in np.flatnonzero(shapely.contains(paper.shape, sheet.corner_patches))]
    verdict = judge(paper, front, back, corners, sheet=sheet, cards=result.cards, neck=limits.neck)
    return min(piece.points, verdict.attempt.points) if verdict.attempt and not verdict.reason else 0


def _after_new_tears(piece: Piece, result: Result, near: Indices, margin: float, given: int) -> tuple[Flags, Flags]:
    """Which of the icons count as whole on the piece, and which as partial, if only new tears need the margin."""
    sheet, lines = result.sheet, result.sheet.front_lines(result.tears)
    whole, partial = (
        np.isin([sheet.icons[n].id for n in near], [icon.id for icon in icons])
        for icons in (piece.front.whole + piece.back.whole, piece.front.partial + piece.back.partial)
    )
    gaps = shapely.shortest_line(as_multiline(lines[given:]), sheet.silhouettes[near])
    old = shapely.GeometryCollection([(result.paper or sheet.paper).edges, as_multiline(lines[:given])])
    # A tear that strays can't bring in an icon from beyond an old edge.
    at_risk = (shapely.length(gaps) <= margin) & (whole | ~shapely.dwithin(gaps, old, _AT_AN_EDGE))
    return whole & ~at_risk, partial | at_risk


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
    #: Whether paper that hangs by a thread must be torn off the kept piece.
    trim: bool = False
    #: The most pieces to go for. None is no limit.
    most_pieces: int | None = None
    #: A goal that rivals compete for.
    goal: Goal | None = None

    def within(self, **limits: Any) -> "Task":
        """The same round with some limits changed."""
        return replace(self, limits=replace(self.limits, **limits))

    def length_of(self, tears: Sequence[Tear]) -> float:
        """What a player's tears take from the length. Their stretches off the paper are free."""
        return sum(torn_length(self.paper, line) for line in self.sheet.front_lines(tears)) if self.paper else 0


@dataclass(frozen=True)
class ScoredTears:
    """A task's tears, scored under its limits."""

    result: Result
    #: For each piece, the points that hold under the hand limits.
    held: tuple[int, ...]
    length: float
    kept: Piece | None = None
    #: The worth of the icons that are not on the kept piece.
    loss: float = 0
    #: The goal's points, times the guessed chance of winning it.
    hope: float = 0

    @property
    def total(self) -> int:
        return sum(self.held)

    @property
    def keep(self) -> Point | None:
        """The kept piece as a game record names it."""
        return self.kept.inside_point() if self.kept else None

    @property
    def merit(self) -> float:
        return self.total - self.loss + self.hope

    def points_at(self, point: BaseGeometry) -> int:
        pieces = zip(self.result.pieces, self.held, strict=True)
        return next((points for piece, points in pieces if points and piece.geometry.intersects(point)), 0)


def scored(task: Task, tears: tuple[Tear, ...], *, given: int = 0) -> ScoredTears:
    """`given` is that of `held_points`."""
    result = score_paper(task.sheet, task.paper, tears, task.cards, task.settings)
    if given and given == len(tears):
        held = tuple(piece.points for piece in result.pieces)
    else:
        held = tuple(held_points(piece, result, task.limits, given=given) for piece in result.pieces)
    return ScoredTears(result, held, float(task.length_of(tears[:given]) + sum(tear.length for tear in tears[given:])))
