"""The warnings that hold a sheet against a deck."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from tearsim.design.findings import Finding, report
from tearsim.design.recipes import quests_of, takes
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.quest.cards import WILDS, Card, Deck, Quest
from tearsim.quest.kinds import Kind
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted, listed, recipe

#: For a back icon's number, the numbers of front icons.
Cover = Mapping[int, list[int]]


class Playability:
    """`behind` has the front icons that each back icon overlaps; `tied`, those that no tear can part it from."""

    def __init__(self, sheet: Sheet, deck: Deck, behind: Cover, tied: Cover) -> None:
        self._sheet, self._deck, self._tied = sheet, deck, tied
        self._quests = quests_of(deck)
        self._marked = sorted({n for icons in behind.values() for n in icons})
        self._blank = sheet.supply - self._kinds(self._marked)
        self._curses = {n: self._kinds(tied[n]) for n in tied if sheet.icons[n].kind.category == "curse"}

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
            lacks = [(quest, lack) for quest in card.quests if (lack := self._lack(quest))]
            if lacks:
                quest, (cause, icons) = lacks[0]
                others = f" That rules out {counted(len(lacks) - 1, 'more quest')} on the card." * (len(lacks) > 1)
                defects.append((icons, f"{card.name} ({recipe(quest)}) can't be completed: {cause}.{others}"))
        return report(self._sheet, "unsupplied-quest", defects, str)

    def _for_another_sheet(self, card: Card) -> bool:
        """Whether it is a boss card whose every quest names a boss that this sheet is simply without."""
        present = {kind.name for kind in self._sheet.supply} | set(WILDS)
        commoners = {name for name, kind in built_in_kinds().items() if kind.category != "boss"}
        absent = [{name for name, _ in quest.front} - present - commoners for quest in card.quests]
        return card.type == "boss" and all(absent)

    def _lack(self, quest: Quest) -> tuple[str, list[int]] | None:
        """Why no piece can complete a quest, and the icons concerned."""
        sheet = self._sheet
        if missing := quest.fit(sheet.supply).missing:
            needs = listed(counted(count, WILDS.get(name, name)) for name, count in missing.items())
            return f"the front needs {needs} more", []
        if quest.corner and not sheet.corners:
            return "the sheet has no corner", []
        if quest.blank_back and quest.fit(self._blank).missing:
            spoiled = [n for n in self._marked if takes(quest, self._kinds([n]))]
            return "it needs a blank back, and its icons have something behind them", spoiled
        if quest.whole_curses > len(self._curses):
            return f"the back needs {counted(quest.whole_curses - len(self._curses), 'curse')} more", []
        if quest.whole_curses and quest.whole_curses > sum(takes(quest, kinds) for kinds in self._curses.values()):
            return "it needs a whole curse, and the curses lie behind icons that it can't take", list(self._curses)
        return None

    def _blocked_treasure(self) -> list[Finding]:
        icons = self._sheet.icons
        paying = [q for q in self._quests if q.treasure_factor and not q.blank_back and not self._lack(q)]

        @cache
        def can_hold(kinds: frozenset[tuple[Kind, int]]) -> bool:
            return any(takes(quest, dict(kinds)) for quest in paying)

        def words(n: int) -> str:
            cause = "no quest that pays for treasure can be completed"
            if paying:
                cause = f"it comes with {listed(icons[other].id for other in self._tied[n])}, which no quest takes"
                cause += " together" * (len(self._tied[n]) > 1)
            return f"No scoring piece can hold {icons[n].id}: {cause}."

        treasure = (n for n in self._tied if icons[n].kind.category == "treasure")
        blocked = [n for n in treasure if not can_hold(frozenset(self._kinds(self._tied[n]).items()))]
        return report(self._sheet, "blocked-treasure", [([n, *self._tied[n]], n) for n in blocked], words)

    def _unused_kinds(self) -> list[Finding]:
        named = {name for quest in self._quests for name, _ in quest.front}
        wild = {WILDS[name] for name in named if name in WILDS}
        unused = defaultdict(list)
        for n, icon in enumerate(self._sheet.front):
            if icon.kind.name not in named and icon.kind.category not in wild:
                unused[icon.kind.name].append(n)
        defects = [(icons, name) for name, icons in unused.items()]
        return report(self._sheet, "unused-kind", defects, lambda name: f"No card uses the kind {name}.")
