"""The presets that a new sheet starts from, the named sizes of paper, and the usual sizes of icons."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tearsim.errors import InputError, quote, suggest
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.quest.cards import Deck, Quest
from tearsim.quest.icons import Category, Kind, fold

PAGES = {
    "a6": (105.0, 148.0),
    "a5": (148.0, 210.0),
    "a4": (210.0, 297.0),
    "letter": (215.9, 279.4),
    # One, two and four of these fit on both A4 and Letter, with room for a ruler and a back offset.
    "page": (190.0, 260.0),
    "half-page": (130.0, 190.0),
    "quarter-page": (95.0, 130.0),
}
#: Leaves a 3 mm neck and 1.5 mm of clearance on each side of it between any two icons.
GAP = 6.0
#: Millimetres on the longer side. Treasure worth more than 1 is larger by `RICH`.
SIZES: Mapping[Category, float] = {"weapon": 13, "monster": 13.5, "boss": 21, "treasure": 10, "curse": 10}
RICH = 1.2
#: The most that an icon leans either way, in degrees.
TILTS: Mapping[Category, int] = {"weapon": 35, "monster": 18, "boss": 12, "treasure": 20, "curse": 20}


@dataclass(frozen=True)
class Preset:
    title: str
    #: On an A5 sheet.
    counts: Mapping[str, int]
    #: How much likelier a monster is for each neighbour of its own kind.
    grouping: float
    #: The share of curses that hide right behind an icon. The others lie in the gaps, where care avoids them.
    traps: float
    scenery: str
    #: The paper, the gap, and a factor on all icons' sizes.
    size: str = "a5"
    gap: float = GAP
    scale: float = 1
    #: Whether it comes with easy cards of its own.
    easy: bool = False


PRESETS = {
    # Monsters mixed, many coins, and curses that can be avoided.
    "meadow": Preset(
        "Meadow",
        {"sword": 10, "axe": 6, "tome": 6, "bow": 6}
        | {"skeleton": 9, "slime": 10, "bird": 10, "goblin": 8, "cyclops": 5}
        | {"coin": 16, "chest": 5, "curse": 9},
        grouping=0.2,
        traps=0.25,
        scenery="meadow",
    ),
    # Monsters in groups, fewer weapons, more chests, and more curses behind icons.
    "den": Preset(
        "Den",
        {"sword": 6, "axe": 6, "tome": 6, "bow": 6}
        | {"skeleton": 11, "slime": 10, "bird": 8, "goblin": 10, "dragon": 7}
        | {"coin": 10, "chest": 8, "curse": 12},
        grouping=2.5,
        traps=0.5,
        scenery="den",
    ),
    # For small hands: a few large icons, far apart, and no curse behind any of them.
    "kids": Preset(
        "Kids",
        {"sword": 4, "bow": 3}
        | {"slime": 4, "bird": 4, "goblin": 3, "dragon": 2}
        | {"coin": 5, "chest": 2, "curse": 1},
        grouping=1,
        traps=0,
        scenery="meadow",
        size="page",
        gap=14,
        scale=1.8,
        easy=True,
    ),
}


def as_preset(name: object) -> Preset:
    if not isinstance(name, str) or fold(name) not in PRESETS:
        raise InputError(f"there is no preset {quote(name)}; {suggest(str(name), PRESETS)}")
    return PRESETS[fold(name)]


def quests_of(deck: Deck) -> tuple[Quest, ...]:
    return tuple(dict.fromkeys(quest for card in deck.cards for quest in card.quests))


def known_kinds(own: Iterable[Kind]) -> dict[str, Kind]:
    return {**built_in_kinds(), **{kind.name: kind for kind in own}}


def size_of(kind: Kind, sizes: Mapping[str, float]) -> float:
    usual = SIZES[kind.category] * (RICH if kind.category == "treasure" and kind.value > 1 else 1)
    return sizes.get(kind.name, sizes.get(kind.category, round(usual, 1)))
