"""Inventing a deck in the game's style for any kinds. Its points are a first guess, for `tune` to improve."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np

from tearsim.errors import as_count
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.own_kinds import as_kinds
from tearsim.quest.cards import Card, CardType, Deck, Goal, Quest, card_id
from tearsim.quest.game import ROUNDS
from tearsim.quest.grammar import plural
from tearsim.quest.icons import Kind

_FEW_MONSTERS = 9  # with more kinds than this, a sheet has too few of each for quests of three
_FEW_BOSSES = 4  # each of so many kinds gets two cards
_LONGEST_NAME = 40
_SMALL_WORDS = ("a", "and", "in", "of", "on", "the")
#: Built-in kinds that don't fill a missing category.
_SECOND_BOSS, _NOT_FOR_CHILDREN = ("dragon",), ("axe", "tome", "skeleton", "cyclops")

_MONSTER_TEXTS = (
    "Where there is one, there are more.",
    "They never travel alone.",
    "Catch them before they scatter.",
    "One is a nuisance. More are a prize.",
    "Steady hands bring in the lot.",
    "They were here first, and they know it.",
)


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
    """Plain and special boss cards, a card for each monster and at least three, and bonus cards.

    A category that `kinds` lacks takes the built-in kinds. `easy` keeps to quests that a child can tear.
    """
    random = np.random.RandomState(np.random.PCG64(as_count("seed", seed)))
    complete = with_missing_categories(kinds, easy=easy)
    weapons, monsters, bosses = (
        sorted(kind.name for kind in complete if kind.category == category) or [f"any-{category}"]
        for category in ("weapon", "monster", "boss")
    )
    weapons = [weapons[n] for n in random.permutation(len(weapons))]
    # All cards share one cycle, so that the weapons which no monster needs go to the bosses.
    next_weapon = cycle(weapons)
    texts = cycle([_MONSTER_TEXTS[n] for n in random.permutation(len(_MONSTER_TEXTS))])
    monster_cards = list(_monster_cards(monsters, next_weapon, texts, easy=easy))
    boss_cards = _boss_cards(bosses, next_weapon, random, varied=len(weapons) > 1, easy=easy)
    return Deck(_with_own_ids([*boss_cards, *monster_cards, *_bonus_cards(len(weapons), easy=easy)]))


def _card(card_type: CardType, name: str, text: str, *quests: Quest, goal: Goal | None = None) -> Card:
    return Card(card_id(name), card_type, name, quests, goal, text=text)


def _quest(front: dict[str, int], points: int, **rules: Any) -> Quest:
    return Quest(tuple(front.items()), points, **rules)


def _title(kind: str) -> str:
    """`Witch of the West` for "the-witch-of-the-west", so that an adjective can go before it."""
    name = kind.removeprefix("any-").replace("-", " ").replace("_", " ").removeprefix("the ")
    words = next(iter(textwrap.wrap(name, _LONGEST_NAME)), kind).split()
    return " ".join(word if n and word in _SMALL_WORDS else word[0].upper() + word[1:] for n, word in enumerate(words))


def _monster_cards(
    monsters: Sequence[str], weapons: Iterator[str], texts: Iterator[str], *, easy: bool
) -> Iterator[Card]:
    points = (2, 4, 7)[: 2 if easy or len(monsters) > _FEW_MONSTERS else 3]
    for monster in monsters:
        weapon = next(weapons)
        quests = (_quest({weapon: 1, monster: count}, each) for count, each in enumerate(points, 1))
        yield _card("monster", _title(monster), next(texts), *quests)
    if len(monsters) >= ROUNDS:
        return
    first, last, weapon = monsters[0], monsters[-1], next(weapons)
    if first == last:
        quests = (_quest({first: count}, each) for count, each in enumerate((1, 3, 5)[: len(points)], 2))
        yield _card("monster", f"{_title(first)} Gang", "No weapon will help you here.", *quests)
        quests = (_quest({weapon: 2, first: count}, each) for count, each in enumerate((4, 6)[: len(points) - 1], 1))
        yield _card("monster", f"Mighty {_title(first)}", "It takes two to bring one down.", *quests)
    else:
        mixed = [
            _quest({first: 1, last: 1}, 2),
            _quest({weapon: 1, first: 1, last: 1}, 4),
            _quest({first: 2, last: 2}, 6),
        ]
        name = f"{_title(plural(first))} and {_title(plural(last))}"
        yield _card("monster", name, "An unlikely pair.", *mixed[: len(points)])


def _boss_cards(
    bosses: Sequence[str], weapons: Iterator[str], random: np.random.RandomState, *, varied: bool, easy: bool
) -> list[Card]:
    """Three cards for one boss, two each for a few, and one each for many. They are special and plain in turn."""
    each = 3 if len(bosses) == 1 and not easy else 2 if len(bosses) <= _FEW_BOSSES else 1
    shift = int(random.randint(3))
    cards: list[Card] = []
    for boss in bosses:
        for _ in range(each):
            turn, plain = divmod(len(cards), 2)
            if not plain:
                choices = _special_bosses(boss)[: 1 if easy else None]
                turn += shift
            else:
                choices = _easy_bosses(boss) if easy else _plain_bosses(boss, next(weapons), varied=varied)
            adjective, text, quest = choices[turn % len(choices)]
            cards.append(_card("boss", f"{adjective} {_title(boss)}", text, quest))
    return sorted(cards, key=lambda card: card.quests[0].hints.special)


BossCard = tuple[str, str, Quest]


def _plain_bosses(boss: str, weapon: str, *, varied: bool) -> list[BossCard]:
    sly = _quest({"any-weapon": 2, boss: 1}, 4, different=("weapon",))
    return [
        ("Tough", "One blow is never enough.", _quest({weapon: 2, boss: 1}, 6)),
        ("Playful", "It never comes without its friends.", _quest({"any-monster": 2, boss: 1}, 4, same=("monster",))),
        *([("Sly", "It won't fall for one trick twice.", sly)] if varied else []),
    ]


def _easy_bosses(boss: str) -> list[BossCard]:
    return [("Sleepy", "Tiptoe up to it.", _quest({"any-weapon": 1, boss: 1}, 5))]


def _special_bosses(boss: str) -> list[BossCard]:
    return [
        ("Greedy", "It sleeps on all that it owns.", _quest({boss: 1}, 2, treasure_factor=2)),
        ("Cursed", "Bad luck follows it about.", _quest({boss: 1}, 5, whole_curses=1, curse_factor=0)),
        ("Lonely", "It only wants a quiet corner.", _quest({boss: 1}, 7, corner=True, blank_back=True)),
    ]


def _bonus_cards(weapons: int, *, easy: bool) -> list[Card]:
    """Three with quests, which a solo game needs, and goals. With only one, a small easy deck prints on one page."""
    count = 2 if easy else 3
    unlike = {"different": ("weapon",)} if weapons >= count and not easy else {}
    goals = [
        _card("bonus", "Most Pieces", "", goal=Goal("pieces", "most", 3)),
        _card("bonus", "Most Treasure", "", goal=Goal("treasure", "most", 3)),
        _card("bonus", "Smallest Piece", "", goal=Goal("piece-area", "least", 3)),
    ]
    return [
        _card("bonus", "Duel", "Pick your weapon.", _quest({"any-weapon": 1, "any-monster": 1}, 2)),
        _card("bonus", "Armoury", "Be ready for anything.", _quest({"any-weapon": count}, count + 1, **unlike)),
        _card("bonus", "Friends", "Side by side.", _quest({"any-monster": 2}, 2))
        if easy
        else _card("bonus", "Horde", "Round them all up.", _quest({"any-monster": 4}, 4)),
        *goals[: 1 if easy else None],
    ]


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
