"""From a stroke as it was drawn to the tear that it makes. People at a table and bots are held to the same rules."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tearsim.errors import LimitError, RuleError
from tearsim.language import N_, _, format_number
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.paper import Paper
from tearsim.paper.segments import Segments
from tearsim.paper.tear import Tear, as_tears
from tearsim.paper.tearing import tear_apart
from tearsim.paper.units import Points
from tearsim.paper.wobble import HANDS, wobbled
from tearsim.quest.cards import Card
from tearsim.quest.cores import MAX_ICON_PIECE_PAIRS
from tearsim.quest.scoring import Result, score_paper
from tearsim.quest.settings import LEAST_TEAR, Settings, from_an_edge, torn_length, within_meter
from tearsim.quest.sheet import Sheet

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
            raise RuleError(_("This tear is too short."))
        _check_crossings(drawn.points)
        settings, (*others, line) = self.settings, self.sheet.front_lines([*earlier, drawn])
        if settings.from_edge:
            line = from_an_edge(self.paper, others, line, snap=settings.snap)
        if self.hand:
            sigma, seed = HANDS[self.hand].sigma, secrets.randbits(64)
            (line,) = wobbled(self.paper, [line], sigma=sigma, seed=seed, earlier=others, snap=settings.snap)
        line = line.round(_DIGITS)  # before the meter, since rounding can lengthen it
        if settings.meter is not None:
            line = _end_rounded_down(within_meter(self.paper, line, settings.meter - length_so_far))
        tear = Tear((line if drawn.side == "front" else self.sheet.mirror_points(line)).round(_DIGITS), drawn.side)
        if len(tear.points) < 2:
            raise RuleError(_("This tear is too short."))
        return tear

    def tears(self, strokes: Sequence[Tear]) -> tuple[tuple[Tear, ...], int]:
        """The tears that a round's strokes make in turn, and how many were refused before the meter ran out."""
        _check_points(strokes)
        made: list[Tear] = []
        length, refused = 0.0, 0
        for stroke in strokes:
            if self.settings.meter is not None and self.settings.meter - length < LEAST_TEAR:
                break
            try:
                made.append(self.tear(stroke, made, length))
            except RuleError:
                refused += 1
            else:
                length += torn_length(self.paper, *self.sheet.front_lines(made[-1:]))
        return tuple(made), refused

    def length(self, tears: Sequence[Tear]) -> float:
        return round(sum(torn_length(self.paper, line) for line in self.sheet.front_lines(tears)), _DIGITS)

    def score(self, tears: Sequence[Tear]) -> Result:
        _check_points(tears)
        result = score_paper(self.sheet, self.paper, as_tears(tears), self.cards, self.settings)
        check_pieces(result)
        return result

    def pieces(self, tears: Sequence[Tear]) -> tuple[Paper, ...]:
        """The paper after these tears, unscored. It refuses whatever `score` would."""
        _check_points(tears)
        pieces = tear_apart(self.paper, self.sheet.front_lines(as_tears(tears)), snap=self.settings.snap).pieces
        if len(pieces) > PIECES or len(pieces) * len(self.sheet.icons) > MAX_ICON_PIECE_PAIRS:
            self.score(tears)
        return pieces


def check_pieces(result: Result) -> None:
    _check(len(result.pieces), PIECES, N_("That is over the limit of {limit} pieces in a round."))


def _check_points(tears: Iterable[Tear]) -> None:
    points = sum(len(tear.points) for tear in tears)
    _check(points, ROUND_POINTS, N_("That is over the limit of {limit} points along a round's tears."))


def _check_crossings(line: Points) -> None:
    """Refuse a scribble after its first stretch, before it has cost much."""
    _check(len(line), STROKE_POINTS, N_("That is over the limit of {limit} points along one tear."))
    # Each pair of segments meets in at most five spots, so a short line needs no count.
    if 5 * len(line) ** 2 // 2 <= STROKE_CROSSINGS or (np.diff(line, axis=0) @ (line[-1] - line[0]) > 0).all():
        return  # nor does one whose every step brings it nearer its end
    finder = CrossingFinder()
    for first in range(0, len(line) - 1, _POINTS_AT_ONCE):
        finder.add(Segments.of([line[first : first + _POINTS_AT_ONCE + 1]]))
        turns = sum(map(len, finder.meetings))
        _check(turns, STROKE_CROSSINGS, N_("That is over the limit of {limit} crossings and sharp turns in one tear."))


def _check(count: int, limit: int, message: str) -> None:
    if count > limit:
        raise LimitError(_(message, limit=format_number(limit)))


def _end_rounded_down(line: Points) -> Points:
    """With its last point rounded towards the one before, so that a line cut off by the meter stays within it."""
    step = np.trunc(((line[-1] - line[-2]) * 10**_DIGITS).round(_DIGITS)) / 10**_DIGITS
    return np.vstack([line[:-1], line[-2] + step])
