"""Cards and verdicts in a player's words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tearsim.quest.cards import WILDS, Card, Goal, Quest
from tearsim.quest.icons import Icon
from tearsim.quest.verdict import Attempt, Face, Verdict, of_category

_NAMED = 4  # a longer list helps nobody
_TOO_FAR = 4  # extra icons beyond which a piece is just the rest of the sheet

_GOALS = {
    "pieces": ("The most scoring pieces", "The fewest scoring pieces"),
    "treasure": ("The most treasure on scoring pieces", "The least treasure on scoring pieces"),
    "paper-left": ("The most paper left in one piece", "The least paper left in one piece"),
    "piece-icons": ("The scoring piece with the most icons", "The scoring piece with the fewest icons"),
    "piece-area": ("The largest scoring piece", "The smallest scoring piece"),
    "piece-length": ("The longest scoring piece", "The shortest scoring piece"),
}


def counted(count: int, noun: str) -> str:
    """`1 sword`, `2 swords`, `2 bosses`."""
    if count == 1 or noun == "cyclops":
        return f"{count} {noun}"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{count} {noun[:-1]}ies"
    return f"{count} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def listed(names: Iterable[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    *most, last = names
    if len(most) > _NAMED:
        most, last = most[:_NAMED], f"{len(most) + 1 - _NAMED} more"
    return f"{', '.join(most)} and {last}" if most else last


def recipe(quest: Quest) -> str:
    """`2 swords + 1 cyclops`."""
    return " + ".join(_slot(quest, name, count) for name, count in quest.front)


def _slot(quest: Quest, name: str, count: int) -> str:
    category = WILDS.get(name)
    if category is None:
        return counted(count, name)
    if count == 1:
        return f"any {category}"
    if category in quest.same:
        return f"{counted(count, category)} of one kind"
    return counted(count, f"different {category}") if category in quest.different else f"any {counted(count, category)}"


def conditions(quest: Quest) -> list[str]:
    """A phrase for each special rule of a quest."""
    phrases = [
        ("needs a corner of the sheet", quest.corner),
        ("nothing on the back", quest.blank_back),
        (f"needs {counted(quest.whole_curses, 'whole curse')} on the back", quest.whole_curses),
        (_factor("treasure counts", quest.treasure_factor, "for nothing"), quest.treasure_factor != 1),
        (_factor("curses cost", quest.curse_factor, "nothing"), quest.curse_factor != 1),
    ]
    return [phrase for phrase, applies in phrases if applies]


def _factor(subject: str, factor: int, nothing: str) -> str:
    return f"{subject} " + {0: nothing, 2: "double"}.get(factor, f"{factor} times")


def goal_text(goal: Goal) -> str:
    return _GOALS[goal.measure][goal.best == "least"] + " this round"


def explain(verdict: Verdict, front: Face, back: Face, cards: Sequence[Card], neck: float) -> str:
    """One or two sentences on why a piece scores what it does."""
    attempt = verdict.attempt
    if verdict.reason == "kept":
        given_up = f", giving up {counted(attempt.points, 'point')}" if attempt else ""
        return f"Kept for the next round{given_up}."
    if verdict.reason == "partial-icon":
        return _spoiled(front)
    if attempt is None:
        return _nearest_quest(front, cards)
    if verdict.reason == "flimsy":
        return f"Fits {attempt.card.name}, but it falls apart: its icons must be joined by paper {neck:g} mm wide."
    if verdict.reason == "condition":
        return f"Fits {attempt.card.name}, but {listed(_unmet(name, attempt, neck) for name in attempt.unmet)}."
    if verdict.reason == "cursed":
        return f"Fits {attempt.card.name}, but nothing is left: {_sum(attempt)} = {attempt.points}."
    total = _sum(attempt)
    total = counted(attempt.points, "point") if total.isdigit() else f"{total} = {attempt.points}"
    return f"{attempt.card.name}: {total}.{_lost_treasure(attempt, back)}"


def _spoiled(front: Face) -> str:
    verb = "is" if len(front.partial) == 1 else "are"
    return f"Spoiled: {listed(icon.id for icon in front.partial)} {verb} torn."


def _sum(attempt: Attempt) -> str:
    """`6 + chest 2 - curse 2`."""
    quest = attempt.quest
    terms = [("+", icon, quest.treasure_factor) for icon in attempt.treasure]
    terms += [("-", icon, quest.curse_factor) for icon in attempt.curses]
    return " ".join([str(quest.points), *(_term(*term) for term in terms)])


def _term(sign: str, icon: Icon, factor: int) -> str:
    return f"{sign} {icon.kind.name} {icon.kind.value}" + (f"×{factor}" if factor != 1 else "")


def _lost_treasure(attempt: Attempt, back: Face) -> str:
    counting = {icon.id for icon in attempt.treasure}
    torn = [f"{icon.id} (torn)" for icon in of_category(back.partial, "treasure")]
    loose = [f"{icon.id} (on a thread)" for icon in of_category(back.whole, "treasure") if icon.id not in counting]
    return f" Nothing for {listed(torn + loose)}." if torn or loose else ""


def _unmet(condition: str, attempt: Attempt, neck: float) -> str:
    if condition == "corner":
        return "it needs one of the sheet's corners" + (", firmly attached" if neck else "")
    if condition == "blank_back":
        return f"its back must be blank and shows {listed(icon.id for icon in attempt.back.icons)}"
    return f"it needs {counted(attempt.quest.whole_curses, 'whole curse')} on its back"


def _nearest_quest(front: Face, cards: Sequence[Card]) -> str:
    if not front.whole:
        return "No icons on its front."
    kinds = Counter(icon.kind for icon in front.whole)
    fits = [(quest.fit(kinds), card, quest) for card in cards for quest in card.quests]
    fits = [entry for entry in fits if entry[0].extra.total() < len(front.whole)]
    if not fits:
        return f"No quest in play takes {_kinds({kind.name: count for kind, count in kinds.items()})}."
    fit, card, quest = min(fits, key=lambda entry: (entry[0].distance, -entry[2].points))
    if fit.extra.total() > _TOO_FAR:
        return f"{len(front.whole)} icons: too many for any quest."
    faults = []
    if fit.missing:
        faults.append("still needs " + _kinds({WILDS.get(name, name): count for name, count in fit.missing.items()}))
    if fit.extra:
        faults.append(f"has {_kinds({kind.name: count for kind, count in fit.extra.items()})} too many")
    return f"For {card.name} ({recipe(quest)}) it {' and '.join(faults)}."


def _kinds(counts: Mapping[str, int]) -> str:
    return listed(counted(count, name) for name, count in counts.items())
