"""Which kinds a new sheet has, how many of each, and how large."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tearsim.design.presets import RICH, SIZES, Preset
from tearsim.errors import InputError, quote, suggest
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.quest.cards import Quest
from tearsim.quest.kinds import CATEGORIES, Category, Kind, fold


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
