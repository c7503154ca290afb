"""Quest cards and decks. Everything special about a card is in its data."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, get_args

from tearsim.errors import InputError, quote, suggest
from tearsim.quest.icons import FRONT_CATEGORIES, Category, Kind, fold
from tearsim.quest.sheet import Sheet

CardType = Literal["boss", "monster", "bonus"]
Measure = Literal["pieces", "treasure", "paper-left", "piece-icons", "piece-area", "piece-length"]

WILDS: dict[str, Category] = {f"any-{category}": category for category in FRONT_CATEGORIES}


@dataclass(frozen=True)
class Fit:
    """How some icons compare with a recipe."""

    #: Names of kinds or wilds that nothing fills.
    missing: Counter[str]
    extra: Counter[Kind]

    @property
    def distance(self) -> int:
        return self.missing.total() + self.extra.total()


@dataclass(frozen=True)
class Quest:
    #: The recipe: each kind's or wild's name, with its count.
    front: tuple[tuple[str, int], ...]
    points: int
    same: tuple[Category, ...] = ()
    different: tuple[Category, ...] = ()
    corner: bool = False
    blank_back: bool = False
    whole_curses: int = 0
    treasure_factor: int = 1
    curse_factor: int = 1
    notes: str = field(default="", repr=False)

    @cached_property
    def size(self) -> int:
        """How many front icons it takes."""
        return sum(count for _, count in self.front)

    def fit(self, icons: Mapping[Kind, int]) -> Fit:
        """Fill as much of the recipe as these icons can: named kinds first, then wilds (rule S2)."""
        missing, spare = Counter(dict(self.front)), Counter(icons)

        def fill(slot: str, kind: Kind, most: int) -> None:
            used = min(missing[slot], most)
            missing[slot] -= used
            spare[kind] -= used

        for kind, count in icons.items():
            fill(kind.name, kind, count)
        for wild, category in WILDS.items():
            if missing[wild]:
                choices = [(kind, count) for kind, count in spare.most_common() if kind.category == category]
                for kind, count in choices[:1] if category in self.same else choices:
                    fill(wild, kind, min(count, 1) if category in self.different else count)
        return Fit(+missing, +spare)

    def matches(self, icons: Mapping[Kind, int]) -> bool:
        """Whether these icons are the recipe and nothing else (rule S1)."""
        return sum(icons.values()) == self.size and not self.fit(icons).missing

    def takes(self, icons: Mapping[Kind, int]) -> bool:
        """Whether these icons are all or part of the recipe."""
        return sum(icons.values()) <= self.size and _takes(self, frozenset(icons.items()))

    def suits(self, sheet: Sheet) -> bool:
        return not self.fit(sheet.supply).missing


@lru_cache(maxsize=4096)
def _takes(quest: Quest, icons: frozenset[tuple[Kind, int]]) -> bool:
    return not quest.fit(dict(icons)).extra


@dataclass(frozen=True)
class Goal:
    measure: Measure
    best: Literal["most", "least"]
    points: int
    notes: str = field(default="", repr=False)


@dataclass(frozen=True)
class Card:
    """A card has quests, or else it is a bonus card with a goal."""

    id: str
    type: CardType
    name: str
    quests: tuple[Quest, ...] = ()
    goal: Goal | None = None
    notes: str = field(default="", repr=False)

    def suits(self, sheet: Sheet) -> bool:
        """Whether the sheet's front has the icons for one of its quests (rules G2, G3). A goal suits any sheet."""
        return self.goal is not None or any(quest.suits(sheet) for quest in self.quests)


class UnknownCardError(InputError, KeyError):
    pass


@dataclass(frozen=True, repr=False)
class Deck(Mapping[str, Card]):
    """A read-only mapping from id to card. Ids match whatever their letter case."""

    cards: tuple[Card, ...]
    notes: str = ""

    @cached_property
    def _by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}

    def __getitem__(self, card_id: str) -> Card:
        if card := self._by_id.get(fold(str(card_id))):
            return card
        raise UnknownCardError(f"the deck has no card {quote(card_id)}; {suggest(str(card_id), self)}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self.cards)

    def __repr__(self) -> str:
        return f"<Deck of {len(self)} cards: {', '.join(self)}>"

    def suited(self, card_type: CardType, sheet: Sheet) -> tuple[Card, ...]:
        """The cards of one type that can be played on the sheet."""
        if not isinstance(sheet, Sheet):
            raise InputError(f"expected a sheet from load_sheet, got {quote(sheet)}")
        if card_type not in get_args(CardType):
            raise InputError(f"unknown card type {quote(card_type)}; {suggest(str(card_type), get_args(CardType))}")
        return tuple(card for card in self.cards if card.type == card_type and card.suits(sheet))


def default_name(card_id: str) -> str:
    return card_id.replace("-", " ").replace("_", " ").title()
