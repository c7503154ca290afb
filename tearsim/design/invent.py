"""Inventing a deck for any kinds, in the current language. Its points are a first guess, for `tune` to improve."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Any, TypeVar

import numpy as np

from tearsim.errors import as_count
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.own_kinds import as_kinds
from tearsim.language import ENGLISH, N_, _, current_language, using_language
from tearsim.quest.cards import Card, CardType, Deck, Goal, Quest, card_id
from tearsim.quest.game import ROUNDS
from tearsim.quest.icons import FRONT_CATEGORIES, Kind
from tearsim.quest.names import Names, capitalised

T = TypeVar("T")

#: Three monster cards are dealt, so each of five is still in most games. More kinds than this share cards.
_MOST_MONSTER_CARDS = 5
_MOST_KINDS_A_CARD = 4
#: With more kinds of boss than this, the cards name none.
_MOST_NAMED_BOSSES = 4
_LONGEST_NAME = 40
_SMALL_WORDS = ("a", "and", "in", "of", "on", "the")
#: Built-in kinds that don't fill a missing category.
_SECOND_BOSS, _NOT_FOR_CHILDREN = ("dragon",), ("axe", "tome", "skeleton", "cyclops")

#: What a letter stands for in a pattern's recipe. `K` is the card's own kind, and `W` its own weapon.
_WILD_LETTERS = {"w": "any-weapon", "m": "any-monster", "b": "any-boss"}


@dataclass(frozen=True)
class _Pattern:
    """A card without its kinds. No word of a name has to agree with the `{name}` in it, whose gender is unknown."""

    name: str
    text: str
    #: Recipes, a letter for each icon, with their points.
    quests: Mapping[str, int]
    #: The special rules of the last quest.
    rules: Mapping[str, Any] = field(default_factory=dict)

    def suits(self, kinds: Counter[str]) -> bool:
        """Whether there are enough kinds, by category, for wilds that must differ."""
        last = list(self.quests)[-1]
        return all(kinds[category] >= last.count(category[0]) for category in self.rules.get("different", ()))

    def filled(self, kind: str, weapon: str) -> tuple[Quest, ...]:
        names = _WILD_LETTERS | {"K": kind, "W": weapon}
        *plain, last = (
            Quest(tuple(Counter(names[letter] for letter in recipe).items()), points)
            for recipe, points in self.quests.items()
        )
        return *plain, replace(last, **self.rules)


_TOGETHER, _STEADY = N_("They never travel alone."), N_("Steady hands bring in the lot.")
#: Recipes keep to the card's own kind. With wild monsters, round 1 would use up the icons of later cards.
_PLAIN_MONSTERS = (
    _Pattern("{name}", _TOGETHER, {"WK": 2, "WKK": 4, "WKKK": 7}),
    _Pattern("{name}", N_("Pick your weapon."), {"wK": 2, "wKK": 4, "wKKK": 7}),
    _Pattern("{name}", _TOGETHER, {"KK": 2, "KKK": 4, "wKKK": 7}),
    _Pattern("{name}", _STEADY, {"KK": 2, "WKK": 4, "wKKK": 7}),
    _Pattern("{name}", N_("It takes two to bring one down."), {"WWK": 3, "wKKK": 7}),
)
_SPECIAL_MONSTERS = (
    _Pattern("{name}", _STEADY, {"WK": 2, "WKK": 4, "wKKK": 7}, {"min_length": 70}),
    _Pattern("{name}", N_("It keeps away from the edge."), {"WK": 2, "wKK": 4, "wKKK": 8}, {"inland": True}),
    _Pattern("{name}", N_("It needs room to stretch."), {"wK": 2, "WKK": 4, "wKKK": 7}, {"min_area": 1200}),
    _Pattern("{name}", N_("It sleeps on all that it owns."), {"WK": 2, "WKK": 4, "wKKK": 6}, {"treasure_factor": 2}),
)
#: A boss that is easier to tear than these is used up in round 1.
_PLAIN_BOSSES = (
    _Pattern(N_("{name} on Guard"), N_("One blow is never enough."), {"WWK": 8}),
    _Pattern(N_("{name} at Night"), _STEADY, {"wwK": 7}, {"same": ("weapon",)}),
    _Pattern(N_("{name} in Disguise"), N_("No trick works twice."), {"wwK": 5}, {"different": ("weapon",)}),
    _Pattern(N_("{name} on the Hunt"), N_("Pick your weapon."), {"WwK": 6}),
)
_SPECIAL_BOSSES = (
    _Pattern(N_("{name} with the Loot"), N_("It sleeps on all that it owns."), {"WWK": 6}, {"treasure_factor": 2}),
    _Pattern(N_("{name} in Hiding"), N_("It keeps away from the edge."), {"WwK": 7}, {"inland": True}),
    _Pattern(N_("{name} on the Run"), N_("Catch it if you can."), {"WWK": 8}, {"min_length": 70}),
    _Pattern(N_("{name} at Home"), N_("It needs room to stretch."), {"WK": 6}, {"min_area": 1200}),
)
_PLAIN_BONUSES = (
    _Pattern(N_("Duel"), N_("Pick your weapon."), {"wm": 3}),
    _Pattern(N_("Horde"), _TOGETHER, {"mmmm": 5}),
    _Pattern(N_("Armoury"), N_("No trick works twice."), {"www": 5}, {"different": ("weapon",)}),
    _Pattern(N_("Twins"), _TOGETHER, {"mm": 3}, {"same": ("monster",)}),
    _Pattern(N_("Dare"), _STEADY, {"wm": 5}, {"whole_curses": 1, "curse_factor": 0}),
)
_GEOMETRIC_BONUSES = (
    _Pattern(N_("Island"), _STEADY, {"wm": 4}, {"inland": True}),
    _Pattern(N_("Parade"), _TOGETHER, {"mmm": 4}, {"min_length": 70}),
    _Pattern(N_("Camp"), _STEADY, {"wwm": 4}, {"min_area": 1200}),
)
_GOALS = {
    N_("Most Pieces"): Goal("pieces", "most", 3),
    N_("Most Treasure"): Goal("treasure", "most", 3),
    N_("Smallest Piece"): Goal("piece-area", "least", 3),
}
#: For children who can't read: pictures and points, with no rule and no text.
_EASY_MONSTERS = (
    _Pattern("{name}", "", {"WK": 2, "WKK": 4}),
    _Pattern("{name}", "", {"WK": 2, "WWK": 4}),
    _Pattern("{name}", "", {"KK": 2, "WKK": 4}),
)
_EASY_BOSSES = _Pattern(N_("{name} on Guard"), "", {"wK": 5}), _Pattern(N_("{name} with Friends"), "", {"mK": 5})
_EASY_BONUSES = (
    _Pattern(N_("Duel"), "", {"wm": 2}),
    _Pattern(N_("Horde"), "", {"mmm": 3}),
    _Pattern(N_("Armoury"), "", {"ww": 2}),
)
#: Kinds that share a card take these quests in turn. Their wilds let every other kind score too.
_SHARED_QUESTS = ({"WKmm": 6}, {"WK": 2}, {"wKm": 3}, {"wwKm": 5}), ({"wKmm": 5}, {"WKm": 3}, {"wK": 2}, {"WwKm": 6})
_EASY_SHARED_QUESTS = ({"wK": 3},), ({"Km": 3},)
#: For the second and third card of one kind.
_FURTHER_NAMES = N_("{name} at Dawn"), N_("{name} at Night")


def with_missing_categories(kinds: Iterable[Kind], *, easy: bool = False) -> tuple[Kind, ...]:
    """These kinds, and built-in ones for each category that they lack."""
    own = as_kinds(kinds)
    categories, names = {kind.category for kind in own}, {kind.name for kind in own}
    spare = [kind for kind in built_in_kinds().values() if kind.category not in categories and kind.name not in names]
    usual = [kind for kind in spare if kind.name not in (_NOT_FOR_CHILDREN if easy else _SECOND_BOSS)]
    # A designer's monsters may have taken the name of the usual boss, or the names of both.
    renamed = [replace(kind, name=f"{kind.name} {kind.category}") for kind in built_in_kinds().values()]
    complete = [*own, *usual]
    for kind in (*spare, *renamed):
        if kind.name not in names and all(kind.category != other.category for other in complete):
            complete.append(kind)
    return tuple(complete)


def invent_deck(kinds: Iterable[Kind], *, seed: int = 0, easy: bool = False) -> Deck:
    """Boss, monster and bonus cards, on which every kind can score in most games. The seed picks recipes and rules.

    A category that `kinds` lacks takes the built-in kinds. `easy` keeps to quests that a child can tear and need not
    read.
    """
    inventor = _Inventor(with_missing_categories(kinds, easy=easy), as_count("seed", seed), easy=easy)
    monsters = list(inventor.monster_cards())
    return Deck(_with_own_ids([*inventor.boss_cards(), *monsters, *inventor.bonus_cards()]))


class _Inventor:
    def __init__(self, kinds: Sequence[Kind], seed: int, *, easy: bool) -> None:
        self._random, self._easy = np.random.RandomState(np.random.PCG64(seed)), easy
        self._names = Names(current_language(), (), {kind.name: kind for kind in kinds})
        self._counts = Counter[str](kind.category for kind in kinds)
        weapons, self._monsters, self._bosses = (
            sorted(kind.name for kind in kinds if kind.category == category) for category in FRONT_CATEGORIES
        )
        cards = min(max(len(self._monsters), ROUNDS), _MOST_MONSTER_CARDS)
        # A weapon with no monster card of its own would seldom score.
        self._weapons = cycle(self._shuffled(weapons) if len(weapons) <= cards else ["any-weapon"])

    def _shuffled(self, items: Sequence[T]) -> list[T]:
        return [items[n] for n in self._random.permutation(len(items))]

    def _drawn(self, patterns: Sequence[_Pattern], count: int) -> list[_Pattern]:
        return list(islice(cycle(self._shuffled([one for one in patterns if one.suits(self._counts)])), count))

    def monster_cards(self) -> Iterator[Card]:
        kinds = self._monsters
        if len(kinds) > _MOST_MONSTER_CARDS:
            yield from self._shared_cards()
            return
        count = max(len(kinds), ROUNDS)
        if self._easy:
            patterns = self._drawn(_EASY_MONSTERS, count)
        else:
            patterns = self._shuffled(self._drawn(_PLAIN_MONSTERS, count - 1) + self._drawn(_SPECIAL_MONSTERS, 1))
        for number, pattern in enumerate(patterns):
            turn, kind = number // len(kinds), kinds[number % len(kinds)]
            name = _FURTHER_NAMES[turn - 1] if turn else pattern.name
            yield self._card("monster", name, kind, pattern.text, pattern.filled(kind, next(self._weapons)))

    def _shared_cards(self) -> Iterator[Card]:
        kinds = self._shuffled(self._monsters)
        count = max(ROUNDS, -(-len(kinds) // _MOST_KINDS_A_CARD))
        choices = _EASY_SHARED_QUESTS if self._easy else _SHARED_QUESTS
        for number, recipes in enumerate(islice(cycle(self._shuffled(choices)), count)):
            weapon, own = next(self._weapons), kinds[number::count]
            quests = [_Pattern("", "", one).filled(kind, weapon)[0] for kind, one in zip(own, cycle(recipes))]
            quests.sort(key=lambda quest: (quest.size, quest.points))
            yield self._card("monster", N_("{name} and Company"), own[0], "", tuple(quests))

    def boss_cards(self) -> Iterator[Card]:
        kinds = self._bosses
        named = len(kinds) <= _MOST_NAMED_BOSSES
        count = max(2 if self._easy else 3, len(kinds) * named)
        if self._easy:
            patterns = self._drawn(_EASY_BOSSES, count)
        else:
            patterns = self._drawn(_PLAIN_BOSSES, count - 1) + self._drawn(_SPECIAL_BOSSES, 1)
        for kind, pattern in zip(cycle(kinds), patterns):
            weapon = next(self._weapons)
            quests = pattern.filled(kind if named else "any-boss", weapon)
            if named and len(kinds) > 1:  # a game has one boss card, so the other bosses score on it too
                (other,) = pattern.filled("any-boss", weapon)
                quests = replace(other, points=other.points - 1), replace(quests[0], points=other.points + 1)
            yield self._card("boss", pattern.name, kind, pattern.text, quests)

    def bonus_cards(self) -> Iterator[Card]:
        """Three have quests, as a solo game needs."""
        easy = self._easy
        for one in _EASY_BONUSES if easy else self._drawn(_PLAIN_BONUSES, 2) + self._drawn(_GEOMETRIC_BONUSES, 1):
            yield self._card("bonus", one.name, "", one.text, one.filled("", ""))
        for name, goal in () if easy else _GOALS.items():
            yield replace(self._card("bonus", name, "", "", ()), goal=goal)

    def _card(self, card_type: CardType, name: str, kind: str, text: str, quests: tuple[Quest, ...]) -> Card:
        """The id comes from the English name, so that it is the same in every language."""
        with using_language(ENGLISH):
            english = _(name, name=_title(kind))
        shown = _(name, name=kind and _title(self._names.one(kind)))
        return Card(card_id(english), card_type, shown, quests, text=text and _(text))


def _title(kind: str) -> str:
    """`Witch of the West` for "the-witch-of-the-west". Other languages capitalise only the first word."""
    name = kind.replace("-", " ").replace("_", " ").removeprefix("the ")
    words = next(iter(textwrap.wrap(name, _LONGEST_NAME)), kind).split()
    english = current_language() == ENGLISH
    return " ".join(
        capitalised(word) if not n or (english and word not in _SMALL_WORDS) else word for n, word in enumerate(words)
    )


def _with_own_ids(cards: Sequence[Card]) -> tuple[Card, ...]:
    """A monster may be called "duel", and two kinds may differ only in a hyphen."""
    taken, repeats = {card.id for card in cards}, Counter[str]()
    unique = []
    for card in cards:
        repeats[card.id] += 1
        name = card.id
        while repeats[card.id] > 1 and name in taken:
            name += f"-{repeats[card.id]}"
        taken.add(name)
        unique.append(replace(card, id=name))
    return tuple(unique)
