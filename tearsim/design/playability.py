"""The warnings that hold a sheet against a deck."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from tearsim.design.cast import known_kinds
from tearsim.design.findings import Finding, report
from tearsim.design.recipes import quests_of
from tearsim.quest.cards import WILDS, Card, Deck, Quest
from tearsim.quest.kinds import Kind
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted, listed, recipe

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
