"""What a new sheet starts from: the presets, its blank paper, and its kinds and their counts."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from tearsim.errors import InputError, quote, suggest
from tearsim.files.text import PathLike
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.own_kinds import load_kind
from tearsim.quest.cards import Deck, Quest
from tearsim.quest.game import as_deck
from tearsim.quest.icons import CATEGORIES, Category, Kind, fold
from tearsim.quest.sheet import Sheet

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


def deck_or_built_in(deck: object) -> Deck:
    return load_deck() if deck is None else as_deck(deck)


def quests_of(deck: Deck) -> tuple[Quest, ...]:
    return tuple(dict.fromkeys(quest for card in deck.cards for quest in card.quests))


def known_kinds(own: Iterable[Kind]) -> dict[str, Kind]:
    return {**built_in_kinds(), **{kind.name: kind for kind in own}}


def by_name(option: str, given: object, known: Mapping[str, Kind]) -> dict[str, object]:
    """An option that maps kinds or categories to values, with its keys folded and checked."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"{option} must map kinds to numbers, such as {{'sword': 12}}, not {quote(given)}")
    names = [*known, *CATEGORIES]
    if unknown := [str(key) for key in given if fold(str(key)) not in names]:
        raise InputError(*(f"{option}: {quote(key)} is no kind or category; {suggest(key, names)}" for key in unknown))
    return {fold(str(key)): value for key, value in given.items()}


def shares(preset: Preset, own: Sequence[Kind], quests: Sequence[Quest], *, built_in: bool) -> dict[Kind, float]:
    """How many of each kind an A5 sheet gets. The kinds of a category share what the preset gives it."""
    named = {name for quest in quests for name, _ in quest.front}
    own_names = {kind.name for kind in own}
    spare = [kind for kind in built_in_kinds().values() if built_in and kind.name not in own_names]
    # Cards for a theme of one's own name no built-in kind, and then its treasure replaces the built-in treasure too.
    themed = not any(kind.name in named for kind in spare)
    result: dict[Kind, float] = {}
    for category in CATEGORIES:
        usual = {name: count for name, count in preset.counts.items() if built_in_kinds()[name].category == category}
        ours = [kind for kind in own if kind.category == category]
        theirs = [kind for kind in spare if kind.category == category]
        staying = [kind for kind in theirs if kind.name in usual]
        if ours:
            staying = [kind for kind in staying if kind.name in named or (kind.side == "back" and not themed)]
        elif not any(kind.name in named for kind in staying):
            staying = [kind for kind in theirs if kind.name in named] or staying
        average = sum(usual.values()) / len(usual)
        weights = {kind: usual.get(kind.name, average) / _rarity(kind, usual) for kind in staying + ours}
        result |= {kind: sum(usual.values()) * weight / sum(weights.values()) for kind, weight in weights.items()}
    return result


def _rarity(kind: Kind, usual: Mapping[str, int]) -> int:
    return 1 if kind.name in usual else max(1, kind.value)


def head_count(
    usual: Mapping[Kind, float],
    pages: float,
    counts: Mapping[str, int],
    known: Mapping[str, Kind],
    quests: Sequence[Quest],
) -> Counter[Kind]:
    """The counts that were asked for, and for other kinds their share of so many A5 pages."""
    stock: Counter[Kind] = Counter()
    for category in CATEGORIES:
        fixed = {known[name]: n for name, n in counts.items() if name in known and known[name].category == category}
        weights = {kind: share for kind, share in usual.items() if kind.category == category}
        if category in counts and (category not in known or known[category] not in weights):
            rest = {kind: share for kind, share in weights.items() if kind not in fixed}
            stock.update(_rest_of(category, counts[category], fixed, rest))
        else:
            even = _divided(round(sum(weights.values()) * pages), weights)
            stock.update({kind: max(count, _needed(kind, quests)) for kind, count in even.items()} | fixed)
    return +stock


def _rest_of(category: Category, total: int, fixed: Mapping[Kind, int], rest: Mapping[Kind, float]) -> dict[Kind, int]:
    # "curse" names both a kind and its category; a theme without that kind means the category.
    fixed = {kind: count for kind, count in fixed.items() if kind.name != category}
    left = total - sum(fixed.values())
    if left < 0 or (left and not rest):
        raise InputError(f"counts: {category} is {total}, but its kinds add up to {total - left}")
    return _divided(left, rest) | fixed


def _needed(kind: Kind, quests: Iterable[Quest]) -> int:
    return max((count for quest in quests for name, count in quest.front if name == kind.name), default=1)


def _divided(total: int, weights: Mapping[Kind, float]) -> dict[Kind, int]:
    """Whole shares that add up to the total, by largest remainder."""
    whole = sum(weights.values())
    exact = {kind: round(total * weight / whole, 9) for kind, weight in weights.items()}
    lucky = sorted(exact, key=lambda kind: -(exact[kind] % 1))[: total - sum(map(int, exact.values()))]
    return {kind: int(share) + (kind in lucky) for kind, share in exact.items()}


def size_of(kind: Kind, sizes: Mapping[str, float]) -> float:
    usual = SIZES[kind.category] * (RICH if kind.category == "treasure" and kind.value > 1 else 1)
    return sizes.get(kind.name, sizes.get(kind.category, round(usual, 1)))


Size = str | Sequence[float]
Outline = Sheet | PathLike | shapely.Polygon | Sequence[Sequence[float]]

_SMOOTHING = 0.05  # mm


def blank_sheet(size: Size | None, outline: Outline | None = None, kinds: tuple[Kind, ...] = ()) -> Sheet:
    if outline is None:
        return _page(size)
    if isinstance(outline, str | os.PathLike):
        source = _sheet_or_drawing(outline, kinds)
        if isinstance(source, shapely.Polygon):
            return _cut_out(_fitted(source, _page(size)))
        outline = source
    if size is not None:
        raise InputError("give a size or an outline, not both; only an SVG drawing is scaled to a size")
    if isinstance(outline, Sheet):
        return Sheet("", outline.outline, (), listed_corners=outline.listed_corners)
    return _cut_out(outline)


def _page(size: Size | None) -> Sheet:
    if isinstance(size, str) and fold(size) not in PAGES:
        raise InputError(f"size: there is no page {quote(size)}; {suggest(size, PAGES)}")
    size = PAGES["a5"] if size is None else PAGES[fold(size)] if isinstance(size, str) else size
    return load_sheet({"size": size.tolist() if isinstance(size, np.ndarray) else size, "front": []})


def _cut_out(outline: object) -> Sheet:
    if isinstance(outline, shapely.Polygon):
        if outline.interiors:
            raise InputError("outline: a sheet can't have holes")
        outline = shapely.get_coordinates(outline)
    return load_sheet({"outline": outline.tolist() if isinstance(outline, np.ndarray) else outline, "front": []})


def _sheet_or_drawing(path: PathLike, kinds: tuple[Kind, ...]) -> Sheet | shapely.Polygon:
    if Path(path).suffix.casefold() != ".svg":
        return load_sheet(path, kinds=kinds)
    with suppress(InputError):
        return load_sheet(path, kinds=kinds)
    shape = load_kind("outline", "boss", path).silhouette
    if not isinstance(shape, shapely.Polygon):
        raise InputError(f"an outline must be in one piece; this drawing has {len(shape.geoms)}", source=str(path))
    return shape


def _fitted(shape: shapely.Polygon, page: Sheet) -> shapely.Polygon:
    """As large as the page allows."""
    low, high = np.reshape(shape.bounds, (2, 2))
    scale = min(page.size / (high - low))
    smooth = shapely.transform(shape, lambda points: (points - low) * scale).simplify(_SMOOTHING)
    return shapely.Polygon(shapely.get_coordinates(smooth).round(3))
