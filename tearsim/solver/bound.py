"""A score that no tears within the hand limits can beat.

It is the optimum of a relaxed problem: choose groups of icons that might share a piece, each icon once, so that a
lower bound on their tearing fits the length allowed.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
import shapely
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from tearsim.quest.cards import Card, Quest
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import of_category, value
from tearsim.solver.crofton import Crofton
from tearsim.solver.limits import Limits
from tearsim.solver.pace import Pace
from tearsim.solver.reach import Reach
from tearsim.solver.recipes import quests_for, shares

#: Past these sizes, looser arguments take over.
_MOST_ICONS = 1500
_ICONS_A_SECOND = 350
_MOST_VERTICES = 200_000
_MOST_GROUPS = 3000
#: Up to this size, the program is solved in whole numbers.
_FEW_GROUPS = 60


def counting_bound(sheet: Sheet, cards: Sequence[Card]) -> int:
    """As if every icon earned its best share of a quest, and all treasure counted."""
    quests = quests_for(sheet, cards)
    points = sum(share * sheet.supply[kind] for kind, share in shares(sheet, quests).items())
    return math.floor(points + 1e-6) + _treasure_factor(quests) * value(of_category(sheet.back, "treasure"))


def tight_bound(sheet: Sheet, cards: Sequence[Card], limits: Limits, rounds: int = 1, pace: Pace | None = None) -> int:
    """For a game, give all its cards: whatever its pieces score could be torn in one round of the whole length."""
    counted = counting_bound(sheet, cards)
    most_icons = _MOST_ICONS if pace is None else min(_MOST_ICONS, _ICONS_A_SECOND * (pace.left + 0.5))
    if not counted or len(sheet.icons) > most_icons:
        return counted
    if shapely.get_num_coordinates(sheet.silhouettes).sum() > _MOST_VERTICES:
        return counted
    return math.floor(min(counted, _Program(sheet, quests_for(sheet, cards), limits, pace).most(rounds) + 1e-4))


def _treasure_factor(quests: Sequence[Quest]) -> int:
    return max((quest.treasure_factor for quest in quests if not quest.blank_back), default=0)


class _Program:
    """A linear program with variables from 0 to 1. Each row's sum is at most its entry in `caps`, or else 0."""

    def __init__(self, sheet: Sheet, quests: Sequence[Quest], limits: Limits, pace: Pace | None) -> None:
        self.sheet, self.limits, self.fronts = sheet, limits, len(sheet.front)
        self.reach = Reach(sheet, quests, limits)
        self.crofton = Crofton(sheet.paper.shape, sheet.silhouettes[: self.fronts], self.reach.margin)
        self.columns: list[tuple[float, dict[Hashable, float], bool]] = []
        self.caps: dict[Hashable, float] = dict.fromkeys(range(len(sheet.icons)), 1)
        back = range(self.fronts, len(sheet.icons))
        self.curses = {n for n in back if sheet.icons[n].kind.category == "curse"}
        self.treasure = [n for n in back if n not in self.curses and n in self.reach.safe]
        self.loose = [n for n in self.treasure if min(self.reach.near[n]) >= self.fronts]

        # Parting two icons is paid for once, by a variable that each of their groups forces up.
        self.own_cost: dict[int, float] = defaultdict(float)
        self.rivals: dict[int, dict[int, float]] = defaultdict(dict)
        for (a, b), length in self.crofton.parting.items():
            if a in self.reach.safe and b in self.reach.safe:
                self.rivals[a][b] = self.rivals[b][a] = length
                paid: dict[Hashable, float] = {("parted", a): -length, ("parted", b): -length}
                self.columns.append((0, {"length": length, (a, b): -1, (b, a): -1, **paid}, False))
            else:
                self.own_cost[a] += length
                self.own_cost[b] += length
        for quest in quests:
            self._add_quest(quest, _FEW_GROUPS if pace and pace.over else _MOST_GROUPS)

    def _add_quest(self, quest: Quest, most: int) -> None:
        groups = self.reach.groups(quest, most)
        if groups is None:
            self._add_shares(quest)
        elif groups:
            if quest.corner:
                self.caps["corners"] = len(self.sheet.corners)
            for group, passing in zip(groups, self.crofton.passing(groups).tolist(), strict=True):
                self._add_group(quest, group, passing)
            for n in self.loose:
                self.columns.append((self._worth(quest, n), {n: 1, (quest, n): 1}, False))

    def _worth(self, quest: Quest, treasure: int) -> int:
        return _treasure_factor([quest]) * self.sheet.icons[treasure].kind.value

    def _add_group(self, quest: Quest, group: tuple[int, ...], passing: float) -> None:
        reach = self.reach
        behind = {n for icon in group for n in reach.near[icon] if n >= self.fronts}
        beside = set().union(*(reach.links[icon] for icon in group))
        holdable = [n for n in self.curses & reach.safe if reach.allows(n, group)] if quest.whole_curses else []
        if (quest.blank_back and behind) or len(holdable) < quest.whole_curses:
            return
        points = quest.points - quest.curse_factor * value(self.sheet.icons[n] for n in behind & self.curses)
        points += sum(self._worth(quest, n) for n in (behind - self.curses) & reach.safe if reach.allows(n, group))
        rows: dict[Hashable, float] = dict.fromkeys(group, 1)
        rows["length"] = passing + sum(self.own_cost[icon] for icon in group)
        rows.update({(icon, rival): 1 for icon in group for rival in self.rivals[icon] if rival not in group})
        rows.update({(quest, n): -1 for n in self.loose if n in beside})
        for icon in group:
            rows["parted", icon] = sum(length for rival, length in self.rivals[icon].items() if rival not in group)
        if quest.corner:
            rows["corners"] = 1
        self.columns.append((points, rows, True))

    def _add_shares(self, quest: Quest) -> None:
        """With too many groups to list, each icon earns its share alone, and stays with its dearest rivals."""
        for n in sorted(self.reach.safe):
            if n < self.fronts and quest.takes({self.sheet.icons[n].kind: 1}):
                parted = sum(sorted(self.rivals[n].values(), reverse=True)[quest.size - 1 :])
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
            options={"node_limit": 50, "mip_rel_gap": 0},
        )
        least = solution.fun if solution.status == 0 else solution.mip_dual_bound
        return math.inf if least is None else -float(least)
