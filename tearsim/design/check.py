"""`check`: every defect of a layout, and warnings about how it plays with a deck."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.design.findings import LISTED, Finding, Findings, report
from tearsim.design.generate.presets import deck_or_built_in, known_kinds, quests_of
from tearsim.errors import within_limit
from tearsim.paper.units import Geometries, Indices
from tearsim.quest.cards import WILDS, Card, Deck, Quest
from tearsim.quest.icons import Kind
from tearsim.quest.scoring import as_sheet
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import TOLERANCE, Sheet
from tearsim.quest.words import counted, listed, recipe
from tearsim.solver.limits import CLEARANCE

#: Less than this is rounding, not an overlap.
TOUCH = 1e-3
# Past this many partners there are more than can be listed, and each shape stops looking once it has one.
_PLENTY = 4 * LISTED + 1
_WORK = 100_000_000
_WORK_PER_TEST = 40  # beside one for each vertex

Test = Callable[[shapely.Geometry, Geometries], NDArray[np.bool_]]


@dataclass
class Partners:
    of: dict[int, list[int]] = field(default_factory=dict)
    #: Whether there are no others.
    complete: bool = True

    @property
    def pairs(self) -> set[tuple[int, int]]:
        return {(min(n, other), max(n, other)) for n, others in self.of.items() for other in others}


def _overlapping(shape: shapely.Geometry, others: Geometries) -> NDArray[np.bool_]:
    """Shapes that only touch don't overlap."""
    found = shapely.intersects(shape, others)
    if found.any():
        inner = shapely.buffer(shape, -TOUCH, quad_segs=1)
        shapely.prepare(inner)
        found[found] = shapely.intersects(inner, others[found])
    return np.asarray(found)


class Search:
    """Searches among some shapes, which share one allowance of work."""

    def __init__(self, shapes: Geometries) -> None:
        # Copies, as preparing changes a geometry that other threads may be using.
        self._shapes: Geometries = shapely.from_wkb(shapely.to_wkb(shapes))
        shapely.prepare(self._shapes)
        self._boxes = shapely.bounds(self._shapes).reshape(-1, 4)
        self._costs = shapely.get_num_coordinates(self._shapes) + _WORK_PER_TEST
        self._work = 0

    def overlaps(self, ours: Indices, theirs: Indices) -> Partners:
        return self._partners(ours, theirs, 0, _overlapping)

    def meeting(self, ours: Indices, theirs: Indices) -> Partners:
        return self._partners(ours, theirs, 0, shapely.intersects)

    def closer(self, ours: Indices | list[int], theirs: Indices, gap: float) -> Partners:
        if (reach := gap - TOUCH) < 0:
            return Partners()
        ours = np.asarray(ours, dtype=int)
        return self._partners(ours, theirs, reach, lambda shape, others: shapely.dwithin(shape, others, reach))

    def gap(self, one: int, other: int) -> float:
        # Unlike `distance`, this uses the prepared index.
        return float(shapely.length(shapely.shortest_line(self._shapes[one], self._shapes[other])))

    def _partners(self, ours: Indices, theirs: Indices, reach: float, test: Test) -> Partners:
        """Each of ours, with those of theirs that pass the test."""
        tree = shapely.STRtree(self._shapes[theirs])
        boxes = shapely.box(*(self._boxes[ours] + [-reach, -reach, reach, reach]).T)
        partners, total = Partners(), 0
        for n, box in zip(ours.tolist(), np.asarray(boxes), strict=True):
            waiting = theirs[tree.query(box)]
            waiting = waiting[waiting != n]
            found: list[int] = []
            batch_size = len(waiting) if total < _PLENTY else 4
            while len(waiting) and not found:
                batch, waiting = waiting[:batch_size], waiting[batch_size:]
                self._work += int(self._costs[batch].sum())
                within_limit(self._work, _WORK, "vertices compared in one check; too many icons' boxes overlap")
                found += batch[test(self._shapes[n], self._shapes[batch])].tolist()
                batch_size *= 4
            partners.of[n] = sorted(found)
            partners.complete &= not len(waiting)
            total += len(found)
        return partners


#: For a back icon's number, the numbers of front icons.
Cover = Mapping[int, list[int]]


class Playability:
    """`behind` has, for each back icon, front icons that any piece with all of it must carry."""

    def __init__(self, sheet: Sheet, deck: Deck, behind: Cover) -> None:
        self._sheet, self._deck, self._behind = sheet, deck, behind
        self._quests = quests_of(deck)
        self._marked = sorted({n for icons in behind.values() for n in icons})
        self._blank = sheet.supply - self._kinds(self._marked)
        self._curses = {n: self._kinds(behind[n]) for n in behind if sheet.icons[n].kind.category == "curse"}
        self._lacks = {quest: self._lack(quest) for quest in self._quests}
        self._holders = [quest for quest in self._quests if not quest.blank_back and not self._lacks[quest]]
        self._taken: dict[frozenset[tuple[Kind, int]], bool] = {}
        self._treasure = [n for n in behind if sheet.icons[n].kind.category == "treasure"]
        #: The treasure that a perfect hand might hold.
        self.holdable = [n for n in self._treasure if self._can_take(behind[n])]

    def hemmed_in(self, near: Cover) -> Cover:
        """The treasure that no scoring piece can hold if these front icons must come with it."""
        return {n: icons for n, icons in near.items() if not self._can_take(icons)}

    def _can_take(self, icons: Iterable[int]) -> bool:
        kinds = self._kinds(icons)
        if (key := frozenset(kinds.items())) not in self._taken:
            self._taken[key] = any(quest.takes(kinds) for quest in self._holders)
        return self._taken[key]

    def warnings(self) -> list[Finding]:
        return self._unsupplied_quests() + self._blocked_treasure() + self._unused_kinds()

    def _kinds(self, icons: Iterable[int]) -> Counter[Kind]:
        return Counter(self._sheet.icons[n].kind for n in icons)

    def _unsupplied_quests(self) -> list[Finding]:
        has_boss = bool(self._deck.suited("boss", self._sheet))
        defects = []
        for card in self._deck.cards:
            if has_boss and self._for_another_sheet(card):
                continue
            lacks = [(quest, lack) for quest in card.quests if (lack := self._lacks[quest])]
            if lacks:
                quest, (cause, icons) = lacks[0]
                others = f" That rules out {counted(len(lacks) - 1, 'more quest')} on the card." * (len(lacks) > 1)
                defects.append((icons, f"{card.name} ({recipe(quest)}) can't be completed: {cause}.{others}"))
        return report(self._sheet, "unsupplied-quest", defects, str)

    def _for_another_sheet(self, card: Card) -> bool:
        """Whether it is a boss card whose every quest names a boss that this sheet is simply without."""
        known = known_kinds(self._sheet.own_kinds).values()
        absent = {kind.name for kind in known if kind.category == "boss" and kind not in self._sheet.supply}
        return card.type == "boss" and all(absent.intersection(dict(quest.front)) for quest in card.quests)

    def _lack(self, quest: Quest) -> tuple[str, list[int]] | None:
        """Why no piece can complete a quest, and the icons concerned."""
        sheet = self._sheet
        if missing := quest.fit(sheet.supply).missing:
            needs = listed(counted(count, WILDS.get(name, name)) for name, count in missing.items())
            return f"the front needs {needs} more", []
        if quest.corner and not sheet.corners:
            return "the sheet has no corner", []
        if quest.blank_back and quest.fit(self._blank).missing:
            spoiled = [n for n in self._marked if quest.takes(self._kinds([n]))]
            return "it needs a blank back, and its icons have something behind them", spoiled
        if quest.whole_curses > len(self._curses):
            return f"the back needs {counted(quest.whole_curses - len(self._curses), 'curse')} more", []
        if quest.whole_curses and quest.whole_curses > sum(quest.takes(kinds) for kinds in self._curses.values()):
            return "it needs a whole curse, and the curses lie behind icons that it can't take", list(self._curses)
        return None

    def _blocked_treasure(self) -> list[Finding]:
        icons = self._sheet.icons
        if self._treasure and not self._holders:
            words = "No scoring piece can hold treasure: no quest that allows it can be completed."
            return report(self._sheet, "blocked-treasure", [(self._treasure, words)], str)

        def cause(n: int) -> str:
            names = listed(icons[other].id for other in self._behind[n])
            together = " together" * (len(self._behind[n]) > 1)
            return f"No scoring piece can hold {icons[n].id}: it lies behind {names}, which no quest takes{together}."

        blocked = sorted(set(self._treasure) - set(self.holdable))
        return report(self._sheet, "blocked-treasure", [([n, *self._behind[n]], n) for n in blocked], cause)

    def _unused_kinds(self) -> list[Finding]:
        named = {name for quest in self._quests for name, _ in quest.front}
        wild = {WILDS[name] for name in named if name in WILDS}
        unused = defaultdict(list)
        for n, icon in enumerate(self._sheet.front):
            if icon.kind.name not in named and icon.kind.category not in wild:
                unused[icon.kind.name].append(n)
        defects = [(icons, name) for name, icons in unused.items()]
        return report(self._sheet, "unused-kind", defects, lambda name: f"No card uses the kind {name}.")


Pair = tuple[int, int]


def check(sheet: Sheet, *, deck: Deck | None = None, clearance: float = CLEARANCE) -> Findings:
    """Find what makes a sheet unplayable (`errors`), and what makes it play badly with a deck (`warnings`).

    `clearance` is how many millimetres a hand needs on each side of a tear.
    """
    sheet, deck, gap = as_sheet(sheet), deck_or_built_in(deck), 2 * as_amount("clearance", clearance)
    faces = front, back = np.split(np.arange(len(sheet.icons)), [len(sheet.front)])
    search = Search(sheet.silhouettes)
    overlaps: list[Pair] = []
    narrow: list[Pair] = []
    for face in faces:
        found = search.overlaps(face, face)
        overlaps += sorted(found.pairs)
        if found.complete:  # a huge pile has overlaps that were never looked at, and they must not pass for gaps
            narrow += sorted(search.closer(face, face, gap).pairs - found.pairs)
    # The scorer goes by cores, so only they prove that no piece can have one icon without the other.
    play = Playability(sheet, deck, Search(sheet.cores(TOLERANCE).insides).meeting(back, front).of)
    hemmed_in = play.hemmed_in(search.closer(play.holdable, front, gap).of)

    def both(pair: Pair) -> str:
        return " and ".join(sheet.icons[n].id for n in pair)

    def overlap_words(pair: Pair) -> str:
        return f"{both(pair)} overlap on the {sheet.icons[pair[0]].side}."

    def gap_words(pair: Pair) -> str:
        return f"{both(pair)} are {int(search.gap(*pair) * 100 + TOUCH) / 100:g} mm apart; a tear needs {gap:g} mm."

    def hemmed_in_words(n: int) -> str:
        names = listed(sheet.icons[other].id for other in hemmed_in[n])
        takes = "takes them together" if len(hemmed_in[n]) > 1 else "takes it"
        return f"{sheet.icons[n].id} lies within {gap:g} mm of {names} on the front, and no quest {takes}."

    errors = report(sheet, "overlap", [(pair, pair) for pair in overlaps], overlap_words) + _off_sheet(sheet)
    warnings = report(sheet, "narrow-gap", [(pair, pair) for pair in narrow], gap_words)
    warnings += report(sheet, "narrow-gap", [([n, *near], n) for n, near in hemmed_in.items()], hemmed_in_words)
    return Findings(sheet, tuple(errors), tuple(warnings + play.warnings()))


def _off_sheet(sheet: Sheet) -> list[Finding]:
    paper = sheet.paper.shape.buffer(TOUCH, quad_segs=1)
    shapely.prepare(paper)

    def words(n: int) -> str:
        icon, how = sheet.icons[n], "crosses the edge of" if paper.intersects(sheet.silhouettes[n]) else "lies outside"
        return f"{icon.id}, on the {icon.side}, {how} the sheet."

    outside = np.flatnonzero(~shapely.contains_properly(paper, sheet.silhouettes)).tolist()
    return report(sheet, "off-sheet", [([n], n) for n in outside], words)
