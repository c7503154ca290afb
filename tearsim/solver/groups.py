"""Groups of targets that fit a quest, found by a beam search, with a guess at what each scores and costs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tearsim.quest.cards import Quest
from tearsim.solver.board import Board, Recipe, numbered_kinds
from tearsim.solver.corridors import ShortestPaths
from tearsim.solver.geometry import Flags, Numbers

_BEAM_WIDTH = 160
#: A recipe of more icons than this gets a narrower beam, down to the least width.
_FULL_BEAM_SIZE = 4
_LEAST_WIDTH = 8
#: How many sets are looked at for each place in the beam.
_OVERSAMPLING = 8
#: Every mix of the nearest few treasures is tried. More are added nearest first, up to a limit.
_MIXED = 3
_MOST_TREASURE = 24
#: Millimetres of tearing for each millimetre of a detour to treasure: under 2, as the outline cuts its corners.
_DETOUR_TEARING = 1.6
#: The detour, in board units, to a target that lies behind one of the group's icons.
_TIED_DETOUR = 1 / 8


@dataclass(frozen=True)
class Group:
    quest: Quest
    #: Nodes of the corridor graph, front icons first.
    targets: tuple[int, ...]
    #: Guesses, for ranking.
    points: float
    length: float


def groups(paths: ShortestPaths, quest: Quest, alone: Numbers, free: Flags) -> Iterator[Group]:
    """Groups of the `free` targets. `alone` is each target's guessed share of an outline, apart from strips."""
    board, targets, hints = paths.corridors.board, paths.corridors.targets, quest.hints
    gains, avoided = board.gains(quest), board.avoided(quest)
    own_gains = gains[targets].tolist()
    tied = [n for n, target in enumerate(targets.tolist()) if board.ties[target]]
    for icons, span in _recipes(paths, quest, free):
        held = set(targets[list(icons)].tolist())
        forced = {back for icon in held for back in board.behind.get(icon, ()) if avoided[back]}
        if (forced and hints.clear_back) or not all(board.ties[icon] <= held for icon in held):
            continue
        detours = np.where(free, paths.between[list(icons)].min(axis=0), np.inf)
        for n in tied:
            detours[n] = board.unit * _TIED_DETOUR if board.ties[targets[n]] <= held else np.inf
        nearest_first = np.argsort(detours, kind="stable")[: np.count_nonzero(detours < np.inf)]
        near = [n for n in nearest_first.tolist() if n not in icons]
        if (needs := _needs(board, quest, targets[near].tolist())) is None:
            continue
        needs = [near[n] for n in needs]
        points = quest.points + int(gains[list(forced.union(targets[needs].tolist()))].sum())
        members = (*icons, *needs)
        group = Group(quest, members, points, 2 * (span + detours[needs].sum()) + alone[list(members)].mean())
        yield group
        extras = [n for n in near if own_gains[n] > 0 and n not in needs][:_MOST_TREASURE]
        yield from _with_treasure(group, extras, paths, detours, own_gains)


def _needs(board: Board, quest: Quest, near: list[int]) -> list[int] | None:
    """The places in `near` of the first targets that meet the quest's conditions. None if they can't be met."""
    hints = quest.hints
    corners = [n for n, target in enumerate(near) if target >= board.icons][: hints.corners]
    back = [n for n, target in enumerate(near) if board.fronts <= target < board.icons] if hints.behind else []
    picked = hints.pick([board.sheet.icons[near[n]].kind for n in back])
    return None if picked is None or len(corners) < hints.corners else corners + [back[n] for n in picked]


def _with_treasure(
    group: Group, extras: list[int], paths: ShortestPaths, detours: Numbers, gains: list[int]
) -> list[Group]:
    found = [group]
    between = paths.between[extras].tolist()
    for k, n in enumerate(extras):
        for base in found[:] if k < _MIXED else found[-1:]:
            length = base.length + _DETOUR_TEARING * min(detours[n], *(between[k][held] for held in base.targets))
            found.append(Group(group.quest, (*base.targets, n), base.points + gains[n], length))
    return found[1:]


def _recipes(paths: ShortestPaths, quest: Quest, free: Flags) -> list[tuple[tuple[int, ...], float]]:
    """Sets of front icons that are the recipe, each with the cost of a tree that joins them."""
    board, targets = paths.corridors.board, paths.corridors.targets
    kinds, kind_of_icon = numbered_kinds(board.sheet)
    recipe = Recipe(quest, kinds)
    fronts = int(np.searchsorted(targets, board.fronts))
    kind_of = [kind_of_icon[target] for target in targets[:fronts]]
    between = np.where(free[:fronts], paths.between[:fronts, :fronts], np.inf)
    width = min(_BEAM_WIDTH, _FULL_BEAM_SIZE**2 * _BEAM_WIDTH // quest.size**2 + _LEAST_WIDTH)
    beam: dict[tuple[int, ...], float] = {
        (n,): 0 for n in range(fronts) if free[n] and recipe.next_kinds(())[kind_of[n]]
    }
    for size in range(1, quest.size):
        if not beam:
            break
        held = list(beam)
        fits = np.array([recipe.next_kinds(tuple(sorted(kind_of[n] for n in icons))) for icons in held])[:, kind_of]
        spans = np.where(fits, between[np.array(held)].min(axis=1) + np.array([*beam.values()])[:, None], np.inf)
        np.put_along_axis(spans, np.array(held), np.inf, axis=1)
        beam, uses = {}, Counter[int]()
        looked_at = min(np.isfinite(spans).sum(), _OVERSAMPLING * width)
        for flat in np.argsort(spans, axis=None, kind="stable")[:looked_at].tolist():
            row, added = divmod(flat, fronts)
            icons = tuple(sorted((*held[row], added)))
            # Past the beam's width, only a set with a little-used icon gets in.
            if icons not in beam and (len(beam) < width or min(uses[n] for n in icons) < size):
                beam[icons] = float(spans[row, added])
                uses.update(icons)
    return list(beam.items())
