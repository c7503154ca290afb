"""Quest cards and decks. Everything special about a card is in its data."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, Protocol, Self, get_args, runtime_checkable

from tearsim.errors import InputError, quote, suggest, within_limit
from tearsim.language import _
from tearsim.paper.pickling import PicklesFields
from tearsim.quest.conditions import Conditions, Counts
from tearsim.quest.grammar import counted
from tearsim.quest.icons import FRONT_CATEGORIES, Category, Kind, fold
from tearsim.quest.names import USUAL_NAMES, Names

CardType = Literal["boss", "monster", "bonus"]
Measure = Literal["pieces", "treasure", "paper-left", "piece-icons", "piece-area", "piece-length"]

WILDS: dict[str, Category] = {f"any-{category}": category for category in FRONT_CATEGORIES}
MAX_CARDS = 1_000


@runtime_checkable
class Supplier(Protocol):
    """A sheet, as cards see it. A sheet may carry a deck, so this module can't import it."""

    @property
    def supply(self) -> Counter[Kind]: ...


@dataclass(frozen=True)
class Fit:
    """How some icons compare with a recipe."""

    #: Names of kinds or wilds that nothing fills.
    missing: Counter[str]
    extra: Counter[Kind]

    @property
    def distance(self) -> int:
        return self.missing.total() + self.extra.total()


@dataclass(frozen=True, repr=False)
class Quest(Conditions):
    #: The recipe.
    front: Counts
    points: int
    same: tuple[Category, ...] = ()
    different: tuple[Category, ...] = ()
    notes: str = field(default="", repr=False)

    def __repr__(self) -> str:
        return f"<Quest for {counted(self.points, 'point')}: {'; '.join([self.needs, *self.rules])}>"

    @cached_property
    def size(self) -> int:
        """How many front icons it takes."""
        return sum(count for _slot, count in self.front)

    @property
    def needs(self) -> str:
        """The recipe, without a sheet's own words."""
        return self.recipe(USUAL_NAMES)

    def recipe(self, names: Names) -> str:
        """As on the card: `2 swords + 1 cyclops`."""
        return " + ".join(self.slot_words(slot, count, names) for slot, count in self.front)

    @property
    def difficulty(self) -> float:
        """A rough measure, in front icons."""
        return self.size + sum(condition.difficulty(value, self.size) for condition, value in self.in_force)

    def slot_words(self, slot: str, count: int, names: Names = USUAL_NAMES) -> str:
        category = WILDS.get(slot)
        if category is None:
            return names.counted(count, slot)
        if count > 1 and category in self.same:
            return _("{things} of one kind", things=names.counted(count, slot))
        if count > 1 and category in self.different:
            return names.counted(count, slot, "different")
        return names.any_of(count, category)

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

    def suits(self, sheet: Supplier) -> bool:
        return not self.fit(sheet.supply).missing

    def harder_than(self, other: "Quest") -> bool:
        """Whether it asks for all that the other does, and more."""
        return self._covers(other) and not other._covers(self)

    def _covers(self, other: "Quest") -> bool:
        return (
            Counter(dict(self.front)) >= Counter(dict(other.front))
            and set(self.same) >= set(other.same)
            and set(self.different) >= set(other.different)
            and self.as_strict_as(other)
        )

    def to_dict(self) -> dict[str, Any]:
        """As in a deck file, without the keys that are at their defaults."""
        optional = {"same": list(self.same), "different": list(self.different), "notes": self.notes}
        return (
            {"front": dict(self.front), "points": self.points}
            | {rule.key: dict(value) if rule.form == "icons" else value for rule, value in self.in_force}
            | {key: value for key, value in optional.items() if value}
        )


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
    #: Printed on the card. It changes no rule.
    text: str = field(default="", repr=False)

    def suits(self, sheet: Supplier) -> bool:
        """Whether the sheet's front has the icons for one of its quests (rules G2, G3). A goal suits any sheet."""
        return self.goal is not None or any(quest.suits(sheet) for quest in self.quests)


class UnknownCardError(InputError, KeyError):
    pass


@dataclass(frozen=True, repr=False)
class Deck(Mapping[str, Card], PicklesFields):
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

    def adding(self, other: "Deck") -> Self:
        """With the other deck's cards too. One of the same id takes the old card's place."""
        cards = tuple((self._by_id | other._by_id).values())
        within_limit(len(cards), MAX_CARDS, "cards in a deck")
        return replace(self, cards=cards)

    def suited(self, card_type: CardType, sheet: Supplier) -> tuple[Card, ...]:
        """The cards of one type that can be played on the sheet."""
        if not isinstance(sheet, Supplier):
            raise InputError(f"expected a sheet from load_sheet, got {quote(sheet)}")
        if card_type not in get_args(CardType):
            raise InputError(f"unknown card type {quote(card_type)}; {suggest(str(card_type), get_args(CardType))}")
        return tuple(card for card in self.cards if card.type == card_type and card.suits(sheet))


def card_id(name: str) -> str:
    """`old-giant` for "Old Giant"."""
    return re.sub(r"\s+", "-", fold(name))


def default_name(card_id: str) -> str:
    return card_id.replace("-", " ").replace("_", " ").strip().title() or card_id
