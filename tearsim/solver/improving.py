"""Improving on a player's own tears: leaving out those that earn nothing, and tearing more from their pieces."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import shapely

from tearsim.errors import InputError
from tearsim.paper.tear import Tear
from tearsim.quest.scoring import Piece
from tearsim.solver.budget import SearchBudget
from tearsim.solver.keeping import with_kept
from tearsim.solver.limits import ScoredTears, Task, scored
from tearsim.solver.search import best_outcome

#: The most tears that are tried leaving out, the longest first; and the most pieces that are searched.
_MOST_TEARS, _MOST_PIECES = 20, 8
#: Scoring takes longer with more points, so a round of more than this has fewer of its tears tried.
_POINTS_FOR_ALL = 5_000


def as_torn(task: Task, tears: tuple[Tear, ...]) -> ScoredTears:
    """A player's own tears, which count in full."""
    return with_kept(task, scored(task, tears, given=len(tears)))[0]


def improved(task: Task, own: ScoredTears, budget: SearchBudget, seed: int) -> ScoredTears:
    """The best found from a player's own outcome. It scores no less."""
    tears = own.result.tears
    best = own
    for n in longest_first(tears):
        fewer = without(task, best.result.tears, tears[n])
        if fewer and fewer.total >= best.total and fewer.merit >= best.merit:
            best = fewer
    given, pieces = len(best.result.tears), promising(best.result.pieces)
    for n, piece in enumerate(pieces):
        more = torn_further(task, best, piece, budget.share(1 / (len(pieces) - n)), seed, given)
        if more and more.total >= best.total and more.merit > best.merit:
            best = more
        budget.found(best.total)
    return best


def longest_first(tears: Sequence[Tear]) -> list[int]:
    """The indices of the tears that are worth leaving out on trial."""
    most = min(_MOST_TEARS, _MOST_TEARS * _POINTS_FOR_ALL // max(1, sum(len(tear.points) for tear in tears)))
    return sorted(range(len(tears)), key=lambda n: -tears[n].length)[:most]


def without(task: Task, tears: Sequence[Tear], dropped: Tear) -> ScoredTears | None:
    """The outcome with one of a player's tears left out. None if another could then not be begun from an edge."""
    fewer = tuple(tear for tear in tears if tear is not dropped)
    return as_torn(task, fewer) if _unreachable(task, fewer) <= _unreachable(task, tears) else None


def _unreachable(task: Task, tears: Sequence[Tear]) -> int:
    """How many tears meet neither an edge nor an earlier tear."""
    lines = [task.paper.edges if task.paper else None, *map(shapely.LineString, task.sheet.front_lines(tears))]
    return sum(not shapely.dwithin(lines[n], lines[:n], task.settings.snap).any() for n in range(1, len(lines)))


def promising(pieces: Iterable[Piece]) -> list[Piece]:
    """The pieces from which more tearing might get more points, those with the most icons first."""

    def could_gain(piece: Piece) -> bool:
        return bool(piece.front.whole) and (not piece.points or len(piece.front.whole) > 1 or bool(piece.back.icons))

    return sorted(filter(could_gain, pieces), key=lambda piece: -len(piece.front.whole))[:_MOST_PIECES]


def torn_further(
    task: Task, outcome: ScoredTears, piece: Piece, budget: SearchBudget, seed: int, given: int
) -> ScoredTears | None:
    """The outcome with the best tears on one piece added, in the length that is left. None if there are none."""
    if (left := task.limits.length - outcome.length) <= 0:
        return None
    is_kept = outcome.kept is not None and outcome.kept.geometry.equals(piece.geometry)
    part = replace(task.within(length=left, old_edges=False), paper=piece.paper, worth=task.worth if is_kept else None)
    if not (added := best_outcome(part, budget, seed).result.tears):
        return None
    try:
        return with_kept(task, scored(task.within(old_edges=False), outcome.result.tears + added, given=given))[0]
    except InputError:  # past a limit on tears
        return None
