"""`check`: every defect of a layout, and warnings about how it plays with a deck."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
import shapely

from tearsim.design.findings import Finding, Findings, report
from tearsim.design.generate.presets import known_kinds, quests_of
from tearsim.design.nearness import TOUCH, PairSearch
from tearsim.formats.loading import deck_for
from tearsim.quest.cards import WILDS, Card, Deck, Quest
from tearsim.quest.game import as_deck
from tearsim.quest.grammar import counted, listed
from tearsim.quest.icons import CATEGORIES, Kind
from tearsim.quest.scoring import as_sheet
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import TOLERANCE, Sheet
from tearsim.solver.limits import CLEARANCE

Pair = tuple[int, int]
#: For a back icon's number, the numbers of front icons.
Cover = Mapping[int, list[int]]


class Playability:
    """`behind` has, for each back icon, front icons that any piece with all of it must carry."""

    def __init__(self, sheet: Sheet, deck: Deck, behind: Cover) -> None:
        self._sheet, self._deck, self._behind = sheet, deck, behind
        self._quests = quests_of(deck)
        self._marked = sorted({n for icons in behind.values() for n in icons})
        self._blank = sheet.supply - self._kinds(self._marked)
        self._lacks = {quest: self._lack(quest) for quest in self._quests}
        self._holders = [quest for quest in self._quests if not quest.hints.clear_back and not self._lacks[quest]]
        self._taken: dict[frozenset[tuple[Kind, int]], bool] = {}
        self._treasure = [n for n in behind if sheet.icons[n].kind.category == "treasure"]
        #: The treasure that a perfect hand might hold.
        self.holdable = [n for n in self._treasure if self._can_take(behind[n])]

    def too_close(self, near: Cover) -> Cover:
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
                needs = quest.recipe(self._sheet.names)
                defects.append((icons, f"{card.name} ({needs}) can't be completed: {cause}.{others}"))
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
            return f"the front needs {sheet.names.counts(missing)} more", []
        hints = quest.hints
        if hints.corners > len(sheet.corners):
            return "the sheet has too few corners" if sheet.corners else "the sheet has no corner", []
        if hints.clear_back and quest.fit(self._blank).missing:
            spoiled = [n for n in self._marked if quest.takes(self._kinds([n]))]
            return "it needs a blank back, and its icons have something behind them", spoiled
        wanted = [n for n in self._behind if hints.wants(sheet.icons[n].kind)]
        if missing := hints.missing(sheet.icons[n].kind for n in wanted):
            return f"the back needs {sheet.names.counts(_as_slots(missing))} more", []
        if missing := hints.missing(sheet.icons[n].kind for n in wanted if quest.takes(self._kinds(self._behind[n]))):
            slot = next(iter(_as_slots(missing)))
            one, many = sheet.names.some(1, slot, "whole"), sheet.names.many(slot)
            return f"it needs {one}, and the {many} lie behind icons that it can't take", wanted
        return self._shape_lack(quest) if hints.shaped else None

    def _shape_lack(self, quest: Quest) -> tuple[str, list[int]] | None:
        """Why no piece can have the size or outline that a quest asks for. A piece has the whole core of each icon."""
        sheet, hints = self._sheet, quest.hints
        cores = sheet.cores(TOLERANCE).shapes[: len(sheet.front)]
        areas = shapely.area(shapely.intersection(cores, sheet.paper.shape))
        # For each part of the recipe, the areas of the smallest and of the largest icons that it could take.
        least = most = 0.0
        for name, count in quest.front:
            fitting = np.sort(areas[[name == i.kind.name or WILDS.get(name) == i.kind.category for i in sheet.front]])
            least, most = least + fitting[:count].sum(), most + fitting[-count:].sum()
        if least > hints.area:
            return f"its icons alone cover {math.floor(least):,} mm², and the piece may have {hints.area:,g}", []
        if hints.least_area and (room := self._bare_area + most) < hints.least_area:
            return f"the other icons leave it {math.ceil(room):,} mm², and it must have {hints.least_area:,g}", []
        if sheet.paper.span + TOUCH < hints.least_span:
            span = math.floor(sheet.paper.span)
            return f"the sheet is {span:,} mm long from end to end, and the piece must be {hints.least_span:,g}", []
        if hints.inland:
            on_edge = np.flatnonzero(shapely.length(shapely.intersection(cores, sheet.paper.shape.exterior))).tolist()
            if quest.fit(sheet.supply - self._kinds(on_edge)).missing:
                return "it must keep off the sheet's edge, and its icons lie on that", on_edge
        return None

    @cached_property
    def _bare_area(self) -> float:
        cores = self._sheet.cores(TOLERANCE).shapes[: len(self._sheet.front)]
        return float((self._sheet.paper.shape - shapely.union_all(cores)).area)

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


def _as_slots(missing: Mapping[str, int]) -> dict[str, int]:
    """`Hints.missing` names a wild by its category."""
    return {f"any-{name}" if name in CATEGORIES else name: count for name, count in missing.items()}


def check(sheet: Sheet, *, deck: Deck | None = None, clearance: float = CLEARANCE) -> Findings:
    """Find what makes a sheet unplayable (`errors`), and what makes it play badly with a deck (`warnings`).

    `deck` is the sheet's own by default, or else the built-in one.
    `clearance` is how many millimetres a hand needs on each side of a tear.
    """
    sheet, gap = as_sheet(sheet), 2 * as_amount("clearance", clearance)
    deck = deck_for(sheet) if deck is None else as_deck(deck)
    faces = front, back = np.split(np.arange(len(sheet.icons)), [len(sheet.front)])
    search = PairSearch(sheet.silhouettes)
    overlaps: list[Pair] = []
    narrow: list[Pair] = []
    for face in faces:
        found = search.overlaps(face, face)
        overlaps += sorted(found.pairs)
        if found.complete:  # a huge pile has overlaps that were never looked at, and they must not pass for gaps
            narrow += sorted(search.closer(face, face, gap).pairs - found.pairs)
    # The scorer goes by cores, so only they prove that no piece can have one icon without the other.
    play = Playability(sheet, deck, PairSearch(sheet.cores(TOLERANCE).insides).meeting(back, front).of)
    too_close = play.too_close(search.closer(play.holdable, front, gap).of)

    def both(pair: Pair) -> str:
        return " and ".join(sheet.icons[n].id for n in pair)

    def overlap_words(pair: Pair) -> str:
        return f"{both(pair)} overlap on the {sheet.icons[pair[0]].side}."

    def gap_words(pair: Pair) -> str:
        return f"{both(pair)} are {int(search.gap(*pair) * 100 + TOUCH) / 100:g} mm apart; a tear needs {gap:g} mm."

    def too_close_words(n: int) -> str:
        names = listed(sheet.icons[other].id for other in too_close[n])
        takes = "takes them together" if len(too_close[n]) > 1 else "takes it"
        return f"{sheet.icons[n].id} lies within {gap:g} mm of {names} on the front, and no quest {takes}."

    errors = report(sheet, "overlap", [(pair, pair) for pair in overlaps], overlap_words) + _off_sheet(sheet)
    warnings = report(sheet, "narrow-gap", [(pair, pair) for pair in narrow], gap_words)
    warnings += report(sheet, "narrow-gap", [([n, *near], n) for n, near in too_close.items()], too_close_words)
    return Findings(sheet, tuple(errors), tuple(warnings + play.warnings()))


def _off_sheet(sheet: Sheet) -> list[Finding]:
    paper = sheet.paper.shape.buffer(TOUCH, quad_segs=1)
    shapely.prepare(paper)

    def words(n: int) -> str:
        icon, how = sheet.icons[n], "crosses the edge of" if paper.intersects(sheet.silhouettes[n]) else "lies outside"
        return f"{icon.id}, on the {icon.side}, {how} the sheet."

    outside = np.flatnonzero(~shapely.contains_properly(paper, sheet.silhouettes)).tolist()
    return report(sheet, "off-sheet", [([n], n) for n in outside], words)
