"""Which kinds a new sheet gets, and how many icons of each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tearsim.design.generate.presets import Preset
from tearsim.errors import InputError, quote, suggest
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.quest.cards import WILDS, Quest
from tearsim.quest.icons import CATEGORIES, Category, Kind, fold

_BOSS_SHARE = 0.6  # of the preset's bosses, for each kind of boss: a boss card stays for all three rounds
_MOST_BOSS_KINDS = 4  # beyond which they share, or bosses would take over the sheet
_MOST_ADDED = 12  # icons for one quest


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


def named_kinds(quests: Iterable[Quest]) -> set[str]:
    """The names in these quests, of the front and of the back."""
    return {name for quest in quests for counts in (quest.front, *quest.hints.behind) for name, _ in counts}


def shares(
    preset: Preset, own: Sequence[Kind], quests: Sequence[Quest], *, built_in: bool, all_named: bool
) -> dict[Kind, float]:
    """How many of each kind an A5 sheet gets. The kinds of a category share what the preset gives it.

    With `all_named`, every built-in kind that a quest names is among them, and not only the preset's.
    """
    named = named_kinds(quests)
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
        staying += [kind for kind in theirs if all_named and kind.name in named and kind not in staying]
        average = sum(usual.values()) / len(usual)
        weights = {kind: usual.get(kind.name, average) / _rarity(kind, usual) for kind in staying + ours}
        total: float = sum(usual.values())
        if category == "boss":
            total *= max(1, _BOSS_SHARE * min(len(weights), _MOST_BOSS_KINDS))
        result |= {kind: total * weight / sum(weights.values()) for kind, weight in weights.items()}
    return result


def _rarity(kind: Kind, usual: Mapping[str, int]) -> int:
    return 1 if kind.name in usual else max(1, kind.value)


def icon_counts(
    usual: Mapping[Kind, float],
    pages: float,
    back_pages: float,
    stated: Mapping[str, int],
    known: Mapping[str, Kind],
    quests: Sequence[Quest],
) -> Counter[Kind]:
    """The counts that were stated, and for other kinds their share of so many A5 pages, or what the quests need.

    The back gets at most `back_pages`, and no more than keeps it in proportion to the front.
    """
    counts: Counter[Kind] = Counter()
    free: list[Kind] = []
    for category in CATEGORIES:
        if category == "treasure":  # the first of the back
            front = sum(share for kind, share in usual.items() if kind.side == "front")
            pages = min(pages, back_pages, counts.total() / front if front else 1)
        fixed = {known[name]: n for name, n in stated.items() if name in known and known[name].category == category}
        weights = {kind: share for kind, share in usual.items() if kind.category == category}
        if category in stated and (category not in known or known[category] not in weights):
            rest = {kind: share for kind, share in weights.items() if kind not in fixed}
            counts.update(_rest_of(category, stated[category], fixed, rest))
        else:
            even = _divided(round(sum(weights.values()) * pages), weights)
            counts.update({kind: max(count, _needed(kind, quests)) for kind, count in even.items()} | fixed)
            free += [kind for kind in even if kind not in fixed]
    for quest in quests:
        counts.update(_lacking(quest, counts, free))
    return +counts


def _lacking(quest: Quest, counts: Counter[Kind], free: Sequence[Kind]) -> Counter[Kind]:
    """Icons of the free kinds that would fill a quest's wilds and its back."""
    added: Counter[Kind] = Counter()
    for _ in range(_MOST_ADDED):
        have = counts + added
        behind = (kind for kind in have if kind.side == "back" for _ in range(min(have[kind], _MOST_ADDED)))
        missing = quest.fit(have).missing + quest.hints.missing(behind)
        wanted = {WILDS.get(name, name) for name in missing}
        choices = [
            kind for kind in free if {kind.name, kind.category} & wanted and kind.category not in quest.different
        ]
        if not choices:
            break
        added[max(choices, key=lambda kind: (kind.name in wanted, have[kind]))] += 1
    return added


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
    rounded_up = sorted(exact, key=lambda kind: -(exact[kind] % 1))[: total - sum(map(int, exact.values()))]
    return {kind: int(share) + (kind in rounded_up) for kind, share in exact.items()}
