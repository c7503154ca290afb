"""Groups of targets that fit a quest, with a guess at what each scores and costs. No paper is shaped yet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.paper.units import Indices
from tearsim.quest.cards import Quest
from tearsim.solver.corridors import ShortestPaths
from tearsim.solver.geometry import Flags, Numbers

#: The recipe search keeps this many groups, and grows each by so many of its nearest icons.
_BEAM_WIDTH, _BRANCHES = 100, 5
#: A recipe of more icons than this gets a narrower beam, down to the least width.
_FULL_BEAM_SIZE, _LEAST_WIDTH = 4, 8
#: A group is tried with every mix of its three nearest treasures, and then with more, nearest first, up to a limit.
_MIXES = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1]], dtype=bool)
_MOST_TREASURE = 24
#: Millimetres of tearing for each millimetre of a detour to treasure: under 2, as the outline cuts its corners.
_DETOUR_TEARING = 1.8
#: The detour, in board units, to a target that lies behind one of the group's icons.
_TIED_DETOUR = 1 / 8
#: Fitted to real outlines: a factor on twice the strips plus `alone`, and board units for a piece and for each icon.
_STRIPS_FACTOR, _FOR_A_PIECE, _FOR_AN_ICON = 1.2, 2, -0.9
#: Penalty, in board units, for reusing the icons of a group that was already taken.
_REUSE_PENALTY = 3.5
_MOST_QUEUED = 4000
#: The outline of a compact piece is about this many times the square root of its area.
_OUTLINE_OF_AREA = 4


@dataclass(frozen=True, eq=False)
class TargetGroups:
    """One quest's groups. Each array has a row for each group. Targets go by their node in the corridor graph."""

    quest: Quest
    paths: ShortestPaths
    icons: Indices
    #: The other targets that it takes, in the order in which strips are run to them. -1 fills a row.
    extras: Indices
    #: Guesses, for ranking.
    points: Numbers
    length: Numbers

    def targets(self, row: int) -> list[int]:
        return [*self.icons[row].tolist(), *(n for n in self.extras[row].tolist() if n >= 0)]


def find_groups(paths: ShortestPaths, quest: Quest, alone: Numbers, free: Flags) -> TargetGroups:
    """Groups of the `free` targets. `alone` is each target's guessed share of an outline, apart from strips."""
    graph, hints = paths.corridors, quest.hints
    board, fronts = graph.board, len(graph.kinds)
    width = min(_BEAM_WIDTH, _FULL_BEAM_SIZE**2 * _BEAM_WIDTH // quest.size**2 + _LEAST_WIDTH)
    if hints.inland:
        free = free & shapely.contains(board.inland, board.pads[graph.targets])
    kinds = np.where(free[:fronts], graph.kinds, -1)
    icons, span = board.recipes[quest].groups(paths.between[:fronts, :fronts], kinds, width, _BRANCHES)

    # A target that is tied to a front icon comes with that icon, or not at all.
    held_ties = graph.tied[icons].sum(axis=1)
    takeable = held_ties == graph.tie_counts
    forced = (graph.behind[icons].sum(axis=1) > 0) & board.avoided(quest)[graph.backs]
    possible = np.asarray(np.take_along_axis(takeable, icons, axis=1).all(axis=1))
    possible &= ~(forced.any(axis=1) & hints.clear_back)
    detours = np.where(graph.tie_counts, board.unit * _TIED_DETOUR, paths.between[icons].min(axis=1))
    detours[~(takeable & free)] = np.inf

    needs = _needs(paths, quest, detours, possible)
    icons, span, needs = icons[possible], span[possible], needs[possible]
    forced, detours = forced[possible], detours[possible]
    rows, needed, gains = np.arange(len(icons))[:, None], needs >= 0, board.gains(quest)
    # A needed curse that is behind one of the icons is charged once.
    twice = forced & (graph.targets[needs][..., None] == graph.backs).any(axis=1, where=needed[..., None])
    points = quest.points + (forced & ~twice) @ gains[graph.backs] + (gains[graph.targets[needs]] * needed).sum(axis=1)
    span += np.where(needed, detours[rows, needs], 0).sum(axis=1)
    detours[np.nonzero(needed)[0], needs[needed]] = np.inf
    length = _length(paths, quest, icons, span, alone)
    base = TargetGroups(quest, paths, icons, needs, points, length)
    return _with_treasure(base, detours, gains[graph.targets])


def _length(paths: ShortestPaths, quest: Quest, icons: Indices, span: Numbers, alone: Numbers) -> Numbers:
    """A guess at each group's tearing. `span` is the length of the strips that join it."""
    hints, unit = quest.hints, paths.corridors.board.unit
    length = 2 * np.maximum(span, hints.least_span - unit) + alone[icons].mean(axis=1)
    length = _STRIPS_FACTOR * length + unit * (_FOR_A_PIECE + _FOR_AN_ICON * quest.size)
    return np.asarray(np.maximum(length, max(unit, _OUTLINE_OF_AREA * hints.least_area**0.5)))


def _needs(paths: ShortestPaths, quest: Quest, detours: Numbers, possible: Flags) -> Indices:
    """Each group's nearest targets that meet the quest's conditions. A group without them is no longer `possible`."""
    board, targets, hints = paths.corridors.board, paths.corridors.targets, quest.hints
    most = hints.corners + sum(count for needed in hints.behind for _, count in needed)
    needs = np.full((len(detours), min(most, len(targets))), -1)
    for row in np.flatnonzero(possible).tolist() if most else ():
        near = np.argsort(detours[row], kind="stable")[: np.isfinite(detours[row]).sum()]
        corners = near[targets[near] >= board.icons][: hints.corners]
        back = near[(board.fronts <= targets[near]) & (targets[near] < board.icons)]
        picked = hints.pick([board.sheet.icons[n].kind for n in targets[back].tolist()])
        if picked is None or len(corners) < hints.corners:
            possible[row] = False
        else:
            needs[row, : len(corners) + len(picked)] = [*corners, *back[picked]]
    return needs


def _with_treasure(groups: TargetGroups, detours: Numbers, gains: Indices) -> TargetGroups:
    """Each group with several choices of treasure, none included."""
    treasure = np.flatnonzero(gains > 0)
    nearest = treasure[np.argsort(detours[:, treasure], axis=1, kind="stable")[:, :_MOST_TREASURE]]
    detours, count = np.take_along_axis(detours, nearest, axis=1), nearest.shape[1]
    reachable = np.isfinite(detours)
    # A treasure is reached from the group's icons, or from a nearer treasure if all of those are taken.
    onward = np.where(
        np.tri(count, k=-1, dtype=bool), groups.paths.between[nearest[..., None], nearest[:, None]], np.inf
    )
    chained = np.minimum(detours, onward.min(axis=2, initial=np.inf))
    chains = np.tri(count + 1, count, k=-1, dtype=bool)
    mixes = np.pad(_MIXES, ((0, 0), (0, count)))[~_MIXES[:, count:].any(axis=1), :count]
    choices = np.vstack([chains, mixes])
    added = np.hstack([np.where(reachable, chained, 0) @ chains.T, np.where(reachable, detours, 0) @ mixes.T])
    row, choice = np.nonzero(~(~reachable @ choices.T))
    return TargetGroups(
        groups.quest,
        groups.paths,
        groups.icons[row],
        np.hstack([groups.extras[row], np.where(choices[choice], nearest[row], -1)]),
        groups.points[row] + (gains[nearest] @ choices.T)[row, choice],
        groups.length[row] + _DETOUR_TEARING * added[row, choice],
    )


class GroupQueue:
    """Hands out groups for one packing after another: the cheapest first, and no target twice in a packing."""

    def __init__(self, found: Sequence[TargetGroups], rate: float) -> None:
        """A group's cost is its tearing, less `rate` millimetres for each point that it gains."""
        graph = found[0].paths.corridors
        worth = np.append(graph.board.worth[graph.targets], 0)
        merits = np.concatenate([g.points - worth[g.icons].sum(axis=1) - worth[g.extras].sum(axis=1) for g in found])
        lengths = np.concatenate([groups.length for groups in found])
        costs = np.where(merits > 0, lengths - rate * merits, np.inf)
        best = np.argsort(costs, kind="stable")[: min(_MOST_QUEUED, np.isfinite(costs).sum())]
        starts = np.cumsum([0, *(len(groups.icons) for groups in found)])
        self._found, self._owners = found, np.searchsorted(starts, best, side="right") - 1
        self._rows, self._costs, self._lengths = best - starts[self._owners], costs[best], lengths[best]
        self._fronts, self._unit = len(graph.kinds), graph.board.unit
        #: By target and group. The last row takes the -1 that fills `extras`.
        holds = np.zeros((len(worth), len(best)), dtype=bool)
        for n, groups in enumerate(found):
            own = np.flatnonzero(self._owners == n)
            holds[np.hstack([groups.icons, groups.extras])[self._rows[own]], own[:, None]] = True
        self._holds, self._sizes = holds[:-1], holds[: self._fronts].sum(axis=0)
        self._open, self._latest = np.ones(len(best), dtype=bool), 0

    def reopen(self) -> None:
        """Begin another packing."""
        self._open[:] = True

    def cheapest(self, length: float) -> tuple[TargetGroups, int] | None:
        """The best group that is still open and at most this long, by its row. Then take, postpone or drop it."""
        costs = np.where(self._open & (self._lengths <= length), self._costs, np.inf)
        if not np.isfinite(costs).any():
            return None
        self._latest = int(costs.argmin())
        return self._found[self._owners[self._latest]], int(self._rows[self._latest])

    def _overlap(self) -> Numbers:
        """For each group, the share of its front icons that the latest has too."""
        fronts = self._holds[: self._fronts]
        return np.asarray(fronts[fronts[:, self._latest]].sum(axis=0) / self._sizes)

    def take(self) -> None:
        """Groups that share its targets are closed for this packing, and dearer in later ones."""
        self._open &= ~self._holds[self._holds[:, self._latest]].any(axis=0)
        self._costs += self._unit * _REUSE_PENALTY * self._overlap() ** 2
        self._costs[self._latest] = np.inf

    def postpone(self) -> None:
        """Groups of the same icons are closed for this packing."""
        self._open &= self._overlap() < 1

    def drop(self) -> None:
        self._costs += self._unit * _REUSE_PENALTY / 4 * (self._overlap() == 1)
        self._costs[self._latest] = np.inf
