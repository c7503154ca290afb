"""The presets: what an A5 sheet holds, and its character."""

from collections.abc import Mapping
from dataclasses import dataclass

from tearsim.errors import InputError, quote, suggest
from tearsim.quest.kinds import Category, fold

PAGES = {"a6": (105.0, 148.0), "a5": (148.0, 210.0), "a4": (210.0, 297.0), "letter": (215.9, 279.4)}
#: Leaves a 3 mm neck and 1.5 mm of clearance on each side of it between any two icons.
GAP = 6.0
#: Millimetres on the longer side. Treasure worth more than 1 is larger by `RICH`.
SIZES: Mapping[Category, float] = {"weapon": 13, "monster": 13.5, "boss": 21, "treasure": 10, "curse": 10}
RICH = 1.2
#: The most that an icon leans either way, in degrees.
TILTS: Mapping[Category, int] = {"weapon": 35, "monster": 18, "boss": 12, "treasure": 20, "curse": 20}


@dataclass(frozen=True)
class Preset:
    counts: Mapping[str, int]
    #: How much likelier a monster is for each neighbour of its own kind.
    herding: float
    #: The share of curses that hide right behind an icon. The others lie in the gaps, where care avoids them.
    traps: float


PRESETS = {
    # Open country: every creature for itself, small change everywhere, and curses that can be dodged.
    "meadow": Preset(
        {"sword": 10, "axe": 6, "tome": 6, "bow": 6}
        | {"skeleton": 9, "slime": 10, "bird": 10, "goblin": 8, "cyclops": 5}
        | {"coin": 16, "chest": 5, "curse": 9},
        herding=0.2,
        traps=0.25,
    ),
    # Underground: monsters in packs, fewer weapons, rich hoards and more traps.
    "den": Preset(
        {"sword": 6, "axe": 6, "tome": 6, "bow": 6}
        | {"skeleton": 11, "slime": 10, "bird": 8, "goblin": 10, "dragon": 7}
        | {"coin": 10, "chest": 8, "curse": 12},
        herding=2.5,
        traps=0.5,
    ),
}


def as_preset(name: object) -> Preset:
    if not isinstance(name, str) or fold(name) not in PRESETS:
        raise InputError(f"there is no preset {quote(name)}; {suggest(str(name), PRESETS)}")
    return PRESETS[fold(name)]
