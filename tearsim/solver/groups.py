"""Which stops might share a piece: a beam search that grows each recipe from its nearest icons."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tearsim.quest.cards import Quest
from tearsim.solver.recipes import Recipe, numbered_kinds
from tearsim.solver.rings import Flags, Numbers
from tearsim.solver.roads import Routes

_BEAM = 160
#: Every mix of the nearest few treasures is tried. More are added nearest first, up to a limit.
_MIXED = 3
_MOST_TREASURE = 24


@dataclass(frozen=True)
class Group:
    quest: Quest
    #: Nodes of the roads, front icons first.
    stops: tuple[int, ...]
    #: Guesses, for ranking.
    points: float
    length: float


def groups(routes: Routes, quest: Quest, alone: Numbers, free: Flags) -> Iterator[Group]:
    """Groups of the `free` stops. `alone` is each stop's guessed share of an outline, apart from strips."""
    board, stops = routes.roads.board, routes.roads.stops
    categories, values = board.categories[stops], board.values[stops]
    tied = [n for n, stop in enumerate(stops.tolist()) if board.ties[stop]]
    shunned = board.shunned(quest)
    for icons, span in _recipes(routes, quest, free):
        held = set(stops[list(icons)].tolist())
        forced = {back for icon in held for back in board.behind.get(icon, ()) if shunned[back]}
        if (forced and quest.blank_back) or not all(board.ties[icon] <= held for icon in held):
            continue
        detours = np.where(free, routes.between[list(icons)].min(axis=0), np.inf)
        for n in tied:
            detours[n] = board.unit / 8 if board.ties[stops[n]] <= held else np.inf
        near = [n for n in np.argsort(detours, kind="stable").tolist() if detours[n] < np.inf and n not in icons]
        needs = [n for n in near if categories[n] == "corner"][: quest.corner]
        needs += [n for n in near if categories[n] == "curse"][: quest.whole_curses]
        if len(needs) < quest.corner + quest.whole_curses:
            continue
        points = quest.points - quest.curse_factor * int(board.values[list(forced)].sum())
        members = (*icons, *needs)
        length = 2 * (span + detours[needs].sum()) + alone[list(members)].mean()
        yield Group(quest, members, points, length)
        if quest.treasure_factor > 0 and not quest.blank_back:
            extras = [n for n in near if categories[n] == "treasure"][:_MOST_TREASURE]
            yield from _with_treasure(Group(quest, members, points, length), extras, routes, detours, values)


def _with_treasure(group: Group, extras: list[int], routes: Routes, detours: Numbers, values: Numbers) -> list[Group]:
    found = [group]
    between = routes.between[extras].tolist()
    for k, n in enumerate(extras):
        worth = group.quest.treasure_factor * int(values[n])
        for base in found[:] if k < _MIXED else found[-1:]:
            detour = min(detours[n], *(between[k][stop] for stop in base.stops))
            found.append(Group(group.quest, (*base.stops, n), base.points + worth, base.length + 1.6 * detour))
    return found[1:]


def _recipes(routes: Routes, quest: Quest, free: Flags) -> list[tuple[tuple[int, ...], float]]:
    """Sets of front icons that are the recipe, each with the cost of a tree that joins them."""
    board, stops = routes.roads.board, routes.roads.stops
    kinds, kind_of_icon = numbered_kinds(board.sheet)
    recipe = Recipe(quest, kinds)
    fronts = int(np.searchsorted(stops, board.fronts))
    kind_of = [kind_of_icon[stop] for stop in stops[:fronts]]
    between = np.where(free[:fronts], routes.between[:fronts, :fronts], np.inf)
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
        width = min(_BEAM, 16 * _BEAM // quest.size**2 + 8)
        for flat in np.argsort(spans, axis=None, kind="stable")[: min(np.isfinite(spans).sum(), 8 * width)].tolist():
            row, added = divmod(flat, fronts)
            icons = tuple(sorted((*held[row], added)))
            # Past the beam's width, only a set with a neglected icon gets in.
            if icons not in beam and (len(beam) < width or min(uses[n] for n in icons) < size):
                beam[icons] = float(spans[row, added])
                uses.update(icons)
    return list(beam.items())
