"""From a stroke as it was drawn to the tear that it makes, under a table's settings and limits."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from tearsim.errors import RuleError, within_limit
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.paper import Paper
from tearsim.paper.segments import Segments
from tearsim.paper.tear import Tear, as_tears
from tearsim.paper.units import Points
from tearsim.paper.wobble import HANDS, wobbled
from tearsim.quest.cards import Card
from tearsim.quest.scoring import Result, score_paper
from tearsim.quest.settings import Settings, from_an_edge, torn_length, within_meter
from tearsim.quest.sheet import Sheet
from tearsim.table.events import Stroke
from tearsim.table.refusal import Refusal
from tearsim.table.state import Table

# Tighter than the scorer's limits, which allow seconds of work and more pieces than a phone can draw.
STROKE_POINTS = 2_000
STROKE_CROSSINGS = 3_000
ROUND_POINTS = 30_000
PIECES = 1_000
_POINTS_AT_ONCE = 200
_DIGITS = 3


@dataclass(frozen=True)
class StrokeRules:
    """One player's paper in one round, and what they tear it under."""

    sheet: Sheet
    paper: Paper
    cards: tuple[Card, ...]
    settings: Settings
    hand: str | None = None

    def tear(self, drawn: Tear, earlier: Sequence[Tear], length_so_far: float) -> Tear:
        """The tear that a stroke makes: begun at an edge, wobbled by the handicap, and cut off by the meter."""
        if len(drawn.points) < 2:
            raise RuleError("a tear needs two different points")
        _check_crossings(drawn.points)
        settings, (*others, line) = self.settings, self.sheet.front_lines([*earlier, drawn])
        if settings.from_edge:
            line = from_an_edge(self.paper, others, line, snap=settings.snap)
        if self.hand:
            sigma, seed = HANDS[self.hand].sigma, secrets.randbits(64)
            (line,) = wobbled(self.paper, [line], sigma=sigma, seed=seed, earlier=others, snap=settings.snap)
        if settings.meter is not None:
            line = within_meter(self.paper, line, settings.meter - length_so_far)
        tear = Tear((line if drawn.side == "front" else self.sheet.mirror_points(line)).round(_DIGITS), drawn.side)
        if len(tear.points) < 2:
            raise RuleError("this tear is too short to make")
        return tear

    def length(self, tears: Sequence[Tear]) -> float:
        return round(sum(torn_length(self.paper, line) for line in self.sheet.front_lines(tears)), _DIGITS)

    def score(self, tears: Sequence[Tear]) -> Result:
        within_limit(sum(len(tear.points) for tear in tears), ROUND_POINTS, "points in a round's tears at a table")
        result = score_paper(self.sheet, self.paper, as_tears(tears), self.cards, self.settings)
        within_limit(len(result.pieces), PIECES, "pieces in a round at a table")
        return result


def make_stroke(drawn: Stroke, table: Table) -> tuple[Stroke, Result]:
    """The stroke as it is stored, and the paper after it. Only a stroke that can be scored is ever stored."""
    seat = table.seat(drawn.name)
    paper, turn = table.before_round(seat).paper(seat.name), seat.turn
    if paper is None:
        raise Refusal("not-now", "there is no paper left to tear")
    rules = StrokeRules(table.sheet, paper, table.game.cards(table.round), table.settings, seat.hand)
    earlier = [*turn.tears, *(Tear(late.points, late.side) for late in turn.late)]
    tear = rules.tear(Tear(drawn.points, drawn.side), earlier, turn.length + sum(late.length for late in turn.late))
    made = {"points": tear.points.tolist(), "length": rules.length([tear]), "late": table.is_late(seat, drawn.at)}
    return drawn.model_copy(update=made), rules.score([*earlier, tear])


def _check_crossings(line: Points) -> None:
    """Refuse a scribble after its first stretch, before it has cost much."""
    within_limit(len(line), STROKE_POINTS, "points in one tear at a table")
    finder = CrossingFinder()
    for first in range(0, len(line) - 1, _POINTS_AT_ONCE):
        finder.add(Segments.of([line[first : first + _POINTS_AT_ONCE + 1]]))
        within_limit(
            sum(map(len, finder.meetings)), STROKE_CROSSINGS, "crossings and sharp turns in one tear at a table"
        )
