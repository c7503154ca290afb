"""An upper bound: a score that no tears within the hand limits can beat.

It is the optimum of a relaxed problem: choose groups of icons that might share a piece, each icon once, so that a
lower bound on their tearing fits the length allowed.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import compress

import numpy as np
import shapely
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array
from shapely.geometry.base import BaseGeometry

from tearsim.paper.paper import Paper
from tearsim.paper.units import Geometries
from tearsim.quest.cards import Card, Quest
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import of_category, value
from tearsim.solver.board import numbered_kinds, opened, quests_for, shares, wanted_kinds
from tearsim.solver.budget import SearchBudget
from tearsim.solver.geometry import Numbers, coords_of
from tearsim.solver.limits import SLACK, Limits
from tearsim.solver.recipes import Recipe

#: Past these sizes, looser arguments take over.
_MOST_ICONS = 1500
_MOST_VERTICES = 200_000
MOST_GROUPS = 3000
#: By the clock, the program takes this many icons for each second left, and may overrun by `_GRACE` seconds.
_ICONS_A_SECOND, _GRACE = 350, 0.5
#: Up to this many groups the program is solved in whole numbers, with at most so many branches.
_FEW_GROUPS, _MOST_BRANCHES = 60, 50
#: Covers the chords by which polygons stand in for arcs, here and in the scorer, as a share of the radius.
_CHORDS = 0.012
_DIRECTIONS = 16
#: The most that a tear 1 mm long can measure across all the directions together.
_MOST_WIDTH = 1 / np.sin(np.pi / (2 * _DIRECTIONS))


class Crofton:
    """Lower bounds on the length of tearing, by the Cauchy-Crofton formula.

    A curve's length is in proportion to the number of straight lines that cross it. Along any line, two icons in a row
    that end up on different pieces have a tear between them, and each other piece that passes there adds one more.
    """

    def __init__(self, paper: BaseGeometry, icons: Geometries, margin: float) -> None:
        self._hulls = _apart(icons, margin, paper)
        self._present = np.flatnonzero(~shapely.is_missing(self._hulls))
        self._convex = bool(paper.convex_hull.area - paper.area < 1e-6)
        coords = coords_of(self._hulls[self._present])
        counts = shapely.get_num_coordinates(self._hulls[self._present])
        owner, lasts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - 1
        #: Where each icon's projection begins and ends in each direction, leaving out stretches that no icon covers.
        self._low, self._high = np.full((2, len(icons), _DIRECTIONS), np.nan)
        #: For pairs of icons, the tearing that it takes to part them.
        self.parting = Counter[tuple[int, int]]()
        for n in range(_DIRECTIONS if len(counts) else 0):
            turned = coords * np.exp(1j * np.pi * n / _DIRECTIONS)
            turned = turned[np.lexsort((turned.real, owner))]
            self._sweep(n, turned[lasts - counts + 1], turned[lasts])
        if not self._convex:  # a line that leaves the paper parts its icons for nothing
            pairs = list(self.parting)
            spans = shapely.convex_hull(shapely.multipolygons(self._hulls[np.reshape(pairs, (-1, 2)).astype(int)]))
            for n in np.flatnonzero(~shapely.covers(paper, spans)).tolist():
                del self.parting[pairs[n]]

    def _sweep(self, direction: int, left: np.ndarray, right: np.ndarray) -> None:
        """Between two icons' edges, all parallel lines meet the same icons in the same order."""
        cuts = np.unique([left.real, right.real])
        first, last = np.searchsorted(cuts, left.real), np.searchsorted(cuts, right.real)
        icon = np.repeat(np.arange(len(left)), last - first)
        slab = np.arange(len(icon)) - np.repeat(np.cumsum(last - first) - last, last - first)
        along = ((cuts[slab] + cuts[slab + 1]) / 2 - left.real[icon]) / (right - left).real[icon]
        order = np.lexsort((left.imag[icon] + along * (right - left).imag[icon], slab))
        icon, slab, widths = self._present[icon[order]], slab[order], np.diff(cuts) / _MOST_WIDTH
        in_a_row = slab[1:] == slab[:-1]
        a, b, count = icon[:-1][in_a_row], icon[1:][in_a_row], len(self._hulls)
        pairs, pair = np.unique(np.minimum(a, b) * count + np.maximum(a, b), return_inverse=True)
        for key, length in zip(pairs.tolist(), np.bincount(pair, widths[slab[1:][in_a_row]]).tolist(), strict=True):
            self.parting[divmod(key, count)] += length
        met = np.append(0, np.cumsum(widths * (np.bincount(slab, minlength=len(widths)) > 0)))
        self._low[self._present, direction], self._high[self._present, direction] = met[first], met[last]

    def passing(self, groups: Sequence[tuple[int, ...]]) -> Numbers:
        """For groups of one size, the tearing on lines that cross the piece but none of its icons."""
        members = np.array(groups)
        if not self._convex:
            return np.zeros(len(members))
        low, high = np.sort(self._low[members], axis=1), np.sort(self._high[members], axis=1)
        return np.asarray(np.nansum(np.clip(low[:, 1:] - high[:, :-1], 0, None), axis=(1, 2)))


def _apart(icons: Geometries, margin: float, paper: BaseGeometry) -> Geometries:
    """Disjoint convex shapes, one for each icon: its padded hull, or where that is crowded a smaller one or None."""
    parts, owner = shapely.get_parts(icons, return_index=True)
    order = np.lexsort((-shapely.area(parts), owner))
    bodies = parts[order[np.diff(owner[order], prepend=-1) != 0]]
    hulls = shapely.convex_hull(bodies)
    shapes = shapely.buffer(hulls, margin, quad_segs=3)

    def crowded() -> np.ndarray:
        a, b = shapely.STRtree(shapes).query(shapes, predicate="intersects")
        return np.union1d(a[a != b], np.flatnonzero(~shapely.covers(paper, shapes)))

    shrunk = crowded()
    shapes[shrunk] = hulls[shrunk]
    shrunk = crowded()
    radii = shapely.maximum_inscribed_circle(bodies[shrunk])
    shapes[shrunk] = shapely.buffer(shapely.get_point(radii, 0), shapely.length(radii), quad_segs=3)
    shapes[crowded()] = None
    return np.asarray(shapes)


class Reachability:
    """Which icons a piece could hold, and hold together. Icons go by their number in `Sheet.icons`."""

    def __init__(self, sheet: Sheet, paper: Paper, quests: Sequence[Quest], limits: Limits) -> None:
        self.sheet, icons, fronts = sheet, sheet.silhouettes, len(sheet.front)
        self.margin = max(limits.margin - 2 * SLACK, 0)
        wanted = wanted_kinds(sheet, quests)
        safe = shapely.covers(paper.shape, icons) & (shapely.distance(paper.edges, icons) >= self.margin)
        half = limits.neck / 2 * (1 - _CHORDS) - SLACK
        self._room = paper.shape.buffer(-max(half, 0))
        safe &= shapely.intersects(self._room, icons)
        self.safe: set[int] = {n for n in np.flatnonzero(safe).tolist() if n >= fronts or sheet.front[n].kind in wanted}
        #: For each icon, those that a piece which holds it safely can't keep clear of.
        self.near: dict[int, set[int]] = defaultdict(set)
        for a, b in shapely.STRtree(icons).query(icons, predicate="dwithin", distance=2 * self.margin).T.tolist():
            self.near[a].add(b)
        #: For each safe icon, the safe icons that a body could run to without passing over a third front icon.
        self.links = self._links(half)

    def _links(self, half: float) -> dict[int, set[int]]:
        sheet, fronts = self.sheet, len(self.sheet.front)
        if half <= 0:
            return dict.fromkeys(self.safe, self.safe)
        reach = self.margin + half
        rough = shapely.simplify(sheet.silhouettes[:fronts], reach * _CHORDS / 2)
        obstacles = shapely.buffer(rough, reach * (1 - 1.5 * _CHORDS), quad_segs=4)
        safe = np.array(sorted(self.safe), dtype=np.intp)
        zones = sheet.silhouettes.copy()
        zones[:fronts] = shapely.buffer(obstacles, SLACK, quad_segs=1)
        open_paper = shapely.get_parts(self._room - shapely.union_all(obstacles))
        links = {n: {n} for n in safe.tolist()}
        tree = shapely.STRtree(zones[safe])
        for a, b in safe[tree.query(zones[safe], predicate="intersects")].T.tolist():
            links[a].add(b)
        for part in open_paper:
            touching = safe[tree.query(part, predicate="intersects")].tolist()
            for n in touching:
                links[n].update(touching)
        return links

    def groups(self, quest: Quest, most: int) -> list[tuple[int, ...]] | None:
        """Every set of front icons that is the recipe and might be joined. None if there are over `most`."""
        kinds, kind_of = numbered_kinds(self.sheet)
        recipe, fronts = Recipe(quest, kinds), len(kind_of)

        found: dict[tuple[int, ...], int] = {(): 0}
        for _ in range(quest.size):
            smaller, found = found, {}
            for icons, state in smaller.items():
                after = recipe.after(state)
                for n in set().union(*(self.links[n] for n in icons)) if icons else self.safe:
                    if n < fronts and after[kind_of[n]] >= 0 and n not in icons:
                        found[tuple(sorted((*icons, n)))] = after[kind_of[n]]
                if len(found) > most:
                    return None
        return [icons for icons in sorted(found) if all(self.allows(n, icons) for n in icons)]

    def allows(self, icon: int, group: tuple[int, ...]) -> bool:
        """Whether a piece with just these front icons could hold the icon safely."""
        return all(n in group or n >= len(self.sheet.front) for n in self.near[icon])


def counting_bound(sheet: Sheet, cards: Sequence[Card], paper: Paper | None = None) -> int:
    """As if every icon earned its best share of a quest, and all treasure counted. `paper` is what is left of it."""
    quests = quests_for(sheet, cards)
    icons = (
        sheet.icons
        if paper is None
        else tuple(compress(sheet.icons, shapely.intersects(paper.shape, sheet.silhouettes)))
    )
    share, gain = shares(sheet, quests), max((quest.hints.treasure_gain for quest in quests), default=0)
    points = sum(share[icon.kind] for icon in icons if icon.side == "front")
    return math.floor(points + 1e-6) + gain * value(of_category(icons, "treasure"))


def tight_bound(
    sheet: Sheet,
    cards: Sequence[Card],
    limits: Limits,
    rounds: int = 1,
    budget: SearchBudget | None = None,
    paper: Paper | None = None,
) -> int:
    """For a game, give all its cards: whatever its pieces score could be torn in one round of the whole length."""
    counted = counting_bound(sheet, cards, paper)
    most_icons = _MOST_ICONS if budget is None else min(_MOST_ICONS, _ICONS_A_SECOND * (budget.left + _GRACE))
    if not counted or len(sheet.icons) > most_icons or not limits.old_edges:
        return counted
    if shapely.get_num_coordinates(sheet.silhouettes).sum() > _MOST_VERTICES:
        return counted
    program = _Program(sheet, paper or sheet.paper, quests_for(sheet, cards), limits, budget)
    return math.floor(min(counted, program.most(rounds) + 1e-4))


class _Program:
    """A linear program with variables from 0 to 1. Each row's sum is at most its entry in `caps`, or else 0."""

    def __init__(
        self, sheet: Sheet, paper: Paper, quests: Sequence[Quest], limits: Limits, budget: SearchBudget | None
    ) -> None:
        self.sheet, self.limits, self.fronts = sheet, limits, len(sheet.front)
        self.reach = Reachability(sheet, paper, quests, limits)
        self.crofton = Crofton(opened(paper), sheet.silhouettes[: self.fronts], self.reach.margin)
        self.columns: list[tuple[float, dict[Hashable, float], bool]] = []
        self.caps: dict[Hashable, float] = dict.fromkeys(range(len(sheet.icons)), 1)
        back = range(self.fronts, len(sheet.icons))
        self.curses = {n for n in back if sheet.icons[n].kind.category == "curse"}
        self.treasure = [n for n in back if n not in self.curses and n in self.reach.safe]
        self.loose = [n for n in self.treasure if min(self.reach.near[n]) >= self.fronts]

        # Parting two icons is paid for once, by a variable that each of their groups forces up.
        self.own_cost: dict[int, float] = defaultdict(float)
        self.neighbours: dict[int, dict[int, float]] = defaultdict(dict)
        for (a, b), length in self.crofton.parting.items():
            if a in self.reach.safe and b in self.reach.safe:
                self.neighbours[a][b] = self.neighbours[b][a] = length
                paid: dict[Hashable, float] = {("parted", a): -length, ("parted", b): -length}
                self.columns.append((0, {"length": length, (a, b): -1, (b, a): -1, **paid}, False))
            else:
                self.own_cost[a] += length
                self.own_cost[b] += length
        for quest in quests:
            self._add_quest(quest, _FEW_GROUPS if budget and budget.over else MOST_GROUPS)

    def _add_quest(self, quest: Quest, most: int) -> None:
        groups = self.reach.groups(quest, most)
        if groups is None:
            self._add_shares(quest)
        elif groups:
            if quest.hints.corners:
                self.caps["corners"] = len(self.sheet.corners)
            for group, passing in zip(groups, self.crofton.passing(groups).tolist(), strict=True):
                self._add_group(quest, group, passing)
            for n in self.loose:
                self.columns.append((self._worth(quest, n), {n: 1, (quest, n): 1}, False))

    def _worth(self, quest: Quest, icon: int) -> int:
        return quest.hints.worth(self.sheet.icons[icon].kind)

    def _add_group(self, quest: Quest, group: tuple[int, ...], passing: float) -> None:
        reach = self.reach
        behind = {n for icon in group for n in reach.near[icon] if n >= self.fronts}
        beside = set().union(*(reach.links[icon] for icon in group))
        if (quest.hints.clear_back and behind) or not self._could_meet(quest, group):
            return
        points = quest.points + sum(self._worth(quest, n) for n in behind & self.curses)
        points += sum(self._worth(quest, n) for n in (behind - self.curses) & reach.safe if reach.allows(n, group))
        rows: dict[Hashable, float] = dict.fromkeys(group, 1)
        rows["length"] = passing + sum(self.own_cost[icon] for icon in group)
        rows.update({(icon, other): 1 for icon in group for other in self.neighbours[icon] if other not in group})
        rows.update({(quest, n): -1 for n in self.loose if n in beside})
        for icon in group:
            rows["parted", icon] = sum(length for other, length in self.neighbours[icon].items() if other not in group)
        if quest.hints.corners:
            rows["corners"] = quest.hints.corners
        self.columns.append((points, rows, True))

    def _could_meet(self, quest: Quest, group: tuple[int, ...]) -> bool:
        """Whether a piece with these front icons might have the back icons and the small area that the quest needs."""
        hints, reach, sheet = quest.hints, self.reach, self.sheet
        holdable = [n for n in reach.safe if n >= self.fronts and reach.allows(n, group)] if hints.behind else []
        if hints.pick([sheet.icons[n].kind for n in holdable]) is None:
            return False
        return hints.area == math.inf or shapely.union_all(sheet.silhouettes[list(group)]).area <= hints.area

    def _add_shares(self, quest: Quest) -> None:
        """For too many groups to list: each icon earns its share of the quest, and pays only its cheapest partings."""
        for n in sorted(self.reach.safe):
            if n < self.fronts and quest.takes({self.sheet.icons[n].kind: 1}):
                parted = sum(sorted(self.neighbours[n].values(), reverse=True)[quest.size - 1 :])
                rows = {n: 1, "length": self.own_cost[n], ("parted", n): parted}
                self.columns.append((quest.points / quest.size, rows, False))
        for n in self.treasure:
            # Treasure behind a listed group's icon may be counted twice, which only loosens the bound.
            if all(icon in self.reach.safe for icon in self.reach.near[n] if icon < self.fronts):
                self.columns.append((self._worth(quest, n), {n: 1}, False))

    def most(self, rounds: int) -> float:
        if not self.columns:
            return 0
        caps = {**self.caps, "length": rounds * self.limits.length}
        number: dict[Hashable, int] = {}
        entries = [
            (number.setdefault(row, len(number)), column, weight)
            for column, (_, rows, _) in enumerate(self.columns)
            for row, weight in rows.items()
        ]
        rows, columns, weights = zip(*entries, strict=True)
        points, _, whole = zip(*self.columns, strict=True)
        matrix = coo_array((weights, (rows, columns)), dtype=np.float64).tocsr()
        solution = milp(
            -np.array(points, dtype=np.float64),
            integrality=np.array(whole) & (sum(whole) <= _FEW_GROUPS),
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(matrix, ub=np.array([caps.get(row, 0) for row in number])),
            options={"node_limit": _MOST_BRANCHES, "mip_rel_gap": 0},
        )
        least = solution.fun if solution.status == 0 else solution.mip_dual_bound
        return math.inf if least is None else -float(least)
