"""A coach for a round that has been played: the best that its paper allowed, and the one change that gains most."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import shapely

from tearsim.language import _, ngettext
from tearsim.paper.tear import Tear
from tearsim.paper.wobble import as_hand
from tearsim.quest.scoring import Piece, Result
from tearsim.solver.budget import Progress, SearchBudget
from tearsim.solver.improving import as_torn, improved, longest_first, promising, torn_further, without
from tearsim.solver.limits import CLEARANCE, LENGTH, Limits, ScoredTears, Task
from tearsim.solver.search import best_outcome

ChangeKind = Literal["add", "trim", "drop", "move"]

EFFORT = 2
#: The most tears that are tried in another place, and pieces beside each. Each piece costs a search.
_MOST_MOVED, _PIECES_A_MOVE = 6, 2
#: Shares of one whole search: for improving the player's tears, and for all the single changes.
_IMPROVING_SHARE, _CHANGES_SHARE = 0.5, 2.5


@dataclass(frozen=True, eq=False)
class Improvement:
    """One tear left out, or the tears for one more scoring piece, or both."""

    #: "add" frees one more piece, "trim" tears something off a piece, "drop" leaves a tear out, and "move" leaves one
    #: out and tears another way.
    kind: ChangeKind
    gain: int
    #: Indices in the player's tears.
    dropped: tuple[int, ...]
    #: On the front.
    added: tuple[Tear, ...]
    #: The round with the change made, and the pieces of it that the change wins or improves.
    result: Result
    pieces: tuple[Piece, ...]

    @property
    def message(self) -> str:
        names = self.result.sheet.names
        icons = names.icons(icon for piece in self.pieces for icon in piece.front.whole)
        treasure = [icon for piece in self.pieces if piece.completed for icon in piece.completed.treasure]
        behind = " " + _("On the back: {icons}.", icons=names.icons(treasure)) if treasure else ""
        return _gain_words(self.kind, self.gain, icons) + behind


def _gain_words(kind: ChangeKind, gain: int, icons: str) -> str:
    if kind == "add":
        return ngettext(
            "One more piece would have gained {count} point: {icons}.",
            "One more piece would have gained {count} points: {icons}.",
            gain,
            icons=icons,
        )
    if kind == "trim":
        return ngettext(
            "Trimming one piece would have gained {count} point: {icons}.",
            "Trimming one piece would have gained {count} points: {icons}.",
            gain,
            icons=icons,
        )
    if kind == "drop":
        return ngettext(
            "Leaving out one tear would have gained {count} point: {icons}.",
            "Leaving out one tear would have gained {count} points: {icons}.",
            gain,
            icons=icons,
        )
    return ngettext(
        "Making one tear another way would have gained {count} point: {icons}.",
        "Making one tear another way would have gained {count} points: {icons}.",
        gain,
        icons=icons,
    )


@dataclass(frozen=True, eq=False)
class Coaching:
    played: Result
    #: The best found, which is `played` if nothing beats it.
    best: Result
    #: What the solver found without seeing the player's tears.
    solver_total: int
    #: None if no single change was found to gain.
    change: Improvement | None

    @property
    def beaten(self) -> bool:
        return self.played.total > self.solver_total


def coach(
    played: Result,
    *,
    hand: str | None = None,
    effort: float = EFFORT,
    seed: int = 0,
    progress: Progress | None = None,
) -> Coaching:
    """Look for better than `played`, a round before a piece was kept, on its own paper and under its own settings.

    Without a meter, the coach tears as much as the player did, or the solver's usual length if that is more.
    """
    settings, clearance = played.settings, CLEARANCE if hand is None else as_hand(hand).clearance
    task = Task(
        played.sheet, played.paper, played.cards, Limits(0, clearance, settings.neck, old_edges=False), settings
    )
    own = as_torn(task, played.tears)
    length = max(LENGTH, own.length) if settings.meter is None else settings.meter
    task = task.within(length=length)
    budget = SearchBudget.of(effort=effort, progress=progress)
    parts = budget.parts([1, _IMPROVING_SHARE, _CHANGES_SHARE])
    fresh = best_outcome(task, next(parts), seed).result
    found = [played, improved(task, own, next(parts), seed).result, fresh]
    changes = [change for change in _changes(task, own, next(parts), seed) if change.gain > 0]
    change = min(changes, key=_rank, default=None)
    best = max([*found, change.result] if change else found, key=lambda result: result.total)
    budget.finish(best.total)
    return Coaching(played, best, fresh.total, change)


def _rank(change: Improvement) -> tuple[int, int, float]:
    """The greatest gain first; of equals, the least to do."""
    return -change.gain, len(change.dropped) + bool(change.added), sum(tear.length for tear in change.added)


def _changes(task: Task, own: ScoredTears, budget: SearchBudget, seed: int) -> Iterator[Improvement]:
    tears, task = own.result.tears, replace(task, most_pieces=1)
    fewer: list[tuple[tuple[int, ...], ScoredTears]]
    fewer = [((n,), outcome) for n in longest_first(tears) if (outcome := without(task, tears, tears[n]))]
    yield from (_change(own, dropped, outcome, outcome, None) for dropped, outcome in fewer)

    trials: list[tuple[tuple[int, ...], ScoredTears, Piece]] = [
        ((), own, piece) for piece in promising(own.result.pieces)
    ]
    for dropped, outcome in sorted(fewer, key=lambda pair: -pair[1].total)[:_MOST_MOVED]:
        # Only the pieces that the tear bordered are new.
        line = shapely.LineString(task.sheet.front_lines([tears[dropped[0]]])[0])
        pieces = promising(piece for piece in outcome.result.pieces if piece.geometry.intersects(line))
        trials += [(dropped, outcome, piece) for piece in pieces[:_PIECES_A_MOVE]]
    for n, (dropped, outcome, piece) in enumerate(trials):
        share = budget.share(1 / (len(trials) - n))
        if more := torn_further(task, outcome, piece, share, seed, len(outcome.result.tears)):
            yield _change(own, dropped, outcome, more, piece)
        budget.found(0)


def _change(
    own: ScoredTears, dropped: tuple[int, ...], before: ScoredTears, after: ScoredTears, torn: Piece | None
) -> Improvement:
    """`before` is the player's round without the dropped tear, and `after` is that with the piece `torn` again."""
    had = {piece.front.whole: piece.points for piece in own.result.pieces}
    won = tuple(piece for piece in after.result.pieces if piece.points > had.get(piece.front.whole, 0))
    gain, added = after.result.total - own.total, after.result.tears[len(before.result.tears) :]
    kind: ChangeKind
    if torn is None:
        kind = "drop"
    elif dropped:
        kind = "move"
    else:
        kind = "trim" if any(2 * len(piece.front.whole) > len(torn.front.whole) for piece in won) else "add"
    return Improvement(kind, gain, dropped, added, after.result, won)
