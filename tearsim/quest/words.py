"""Cards and verdicts in a player's words. Players see no icon ids, so none appears here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from tearsim.quest.cards import WILDS, Card, Goal, Quest
from tearsim.quest.conditions import CONDITIONS
from tearsim.quest.grammar import count_words, counted, icon_words, listed, plural, some
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.names import USUAL_NAMES, Names
from tearsim.quest.verdict import Attempt, Face, Verdict, of_category

Status = Literal["scores", "kept", "rest", "blank", "spoiled", "no-quest", "flimsy", "condition", "cursed"]

_TOO_MANY = 4  # icons beyond a quest's, from which a piece is no attempt at it
_MOST_OF_THE_PAPER = 0.6

GOALS = {
    "pieces": ("The most scoring pieces", "The fewest scoring pieces"),
    "treasure": ("The most treasure on scoring pieces", "The least treasure on scoring pieces"),
    "paper-left": ("The most paper left in one piece", "The least paper left in one piece"),
    "piece-icons": ("The scoring piece with the most icons", "The scoring piece with the fewest icons"),
    "piece-area": ("The largest scoring piece", "The smallest scoring piece"),
    "piece-length": ("The longest scoring piece", "The shortest scoring piece"),
}


def recipe(quest: Quest, names: Names = USUAL_NAMES) -> str:
    """`2 swords + 1 cyclops`."""
    return quest.recipe(names)


def conditions(quest: Quest, names: Names = USUAL_NAMES) -> list[str]:
    """A phrase for each special rule of a quest."""
    return list(quest.rules)


def goal_text(goal: Goal) -> str:
    return GOALS[goal.measure][goal.best == "least"] + " this round"


@dataclass(frozen=True)
class Mark:
    """An icon that decides a verdict. `lost` is treasure that earns nothing."""

    icon: Icon
    role: Literal["spoiled", "treasure", "lost", "curse"]
    points: int | None = None

    @property
    def label(self) -> str:
        return "×" if self.points is None else f"{self.points:+}"


@dataclass(frozen=True)
class Explanation:
    """Why a piece scores what it does: as one message, and in parts for a page or picture to lay out."""

    status: Status
    message: str
    title: str
    #: Sentences that say under the title what the message says alone.
    lines: tuple[str, ...]
    marks: tuple[Mark, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        marks = [{"icon": m.icon.id, "mark": m.role, "label": m.label, "points": m.points} for m in self.marks]
        return {"status": self.status, "title": self.title, "lines": list(self.lines), "marks": marks}


def explain(verdict: Verdict, front: Face, back: Face, cards: Sequence[Card], *, leftover: float = 0) -> Explanation:
    """`leftover` is the piece's share of the paper if it is the largest that scores nothing, and otherwise 0."""
    attempt = verdict.attempt
    if verdict.reason == "kept":
        giving_up = f", giving up {counted(attempt.points, 'point')}" if attempt else ""
        return Explanation("kept", f"Kept for the next round{giving_up}.", "Kept", (f"For the next round{giving_up}.",))
    if attempt is None:
        return _fits_nothing(front, cards, leftover)
    fits = f"Fits {attempt.card.name}, but"
    if verdict.reason == "flimsy":
        words = f"{fits} it falls apart: its icons must be joined by paper {attempt.piece.neck:g} mm wide."
        return _sentence("flimsy", "Too flimsy", words)
    if verdict.reason == "condition":
        culprits = [icon for key in attempt.unmet for icon in CONDITIONS[key].culprits(attempt.piece)]
        marks = (Mark(icon, "spoiled") for icon in culprits)
        return _sentence("condition", "Not quite", f"{fits} {listed(attempt.unmet.values())}.", marks)
    if verdict.reason == "cursed":
        words = f"{fits} nothing is left: {_sum(attempt)} = {attempt.points}."
        return _sentence("cursed", "Cursed", words, _back_marks(attempt, back))
    total = _sum(attempt)
    total = counted(attempt.points, "point") if total.isdigit() else f"{total} = {attempt.points}"
    lines = [f"{total}.", *_lost_treasure(attempt, back)]
    return _titled("scores", attempt.card.name, lines, _back_marks(attempt, back))


def _sentence(status: Status, title: str, sentence: str, marks: Iterable[Mark] = ()) -> Explanation:
    """For a sentence that needs no title before it."""
    return Explanation(status, sentence, title, (sentence,), tuple(marks))


def _titled(status: Status, title: str, lines: Sequence[str], marks: Iterable[Mark] = ()) -> Explanation:
    capitalised = tuple(line[0].upper() + line[1:] for line in lines)
    return Explanation(status, f"{title}: {' '.join(lines)}", title, capitalised, tuple(marks))


def _back_marks(attempt: Attempt, back: Face) -> list[Mark]:
    worth = attempt.quest.hints.worth
    return [
        *(Mark(icon, "treasure", worth(icon.kind)) for icon in attempt.treasure),
        *(Mark(icon, "curse", worth(icon.kind)) for icon in attempt.curses),
        *(Mark(icon, "lost", 0) for icon in (*of_category(back.partial, "treasure"), *_loose(attempt, back))),
    ]


def _sum(attempt: Attempt) -> str:
    """`6 + chest 2 - curse 2`."""
    hints = attempt.quest.hints
    terms = [("+", icon, hints.treasure_gain) for icon in attempt.treasure]
    terms += [("-", icon, hints.curse_cost) for icon in attempt.curses]
    return " ".join([str(attempt.quest.points), *(_term(*term) for term in terms)])


def _term(sign: str, icon: Icon, factor: int) -> str:
    return f"{sign} {icon.kind.name} {icon.kind.value}" + (f"×{factor}" if factor != 1 else "")


def _loose(attempt: Attempt, back: Face) -> list[Icon]:
    """Whole treasure that the body doesn't reach."""
    counting = {icon.id for icon in attempt.treasure}
    return [icon for icon in of_category(back.whole, "treasure") if icon.id not in counting]


def _lost_treasure(attempt: Attempt, back: Face) -> list[str]:
    torn = Counter(icon.kind.name for icon in of_category(back.partial, "treasure"))
    lost = [some(count, f"torn {name}") for name, count in torn.items()]
    if loose := _loose(attempt, back):
        lost.append(f"{icon_words(loose)} hanging by a thread")
    return [f"Nothing for {listed(lost)}."] if lost else []


def _fits_nothing(front: Face, cards: Sequence[Card], leftover: float) -> Explanation:
    """For a piece with a torn icon, or whose icons are no quest's recipe."""
    quests = [quest for card in cards for quest in card.quests]
    if _is_rest(front, quests, leftover):
        whole, torn = counted(len(front.whole), "whole icon"), f" and {len(front.partial)} torn" * bool(front.partial)
        return _titled("rest", "The rest of the sheet", [f"{whole}{torn}." if front.icons else "no icons."])
    if front.partial:
        words = f"{icon_words(front.partial)} {'is' if len(front.partial) == 1 else 'are'} torn."
        return _titled("spoiled", "Spoiled", [words], (Mark(icon, "spoiled") for icon in front.partial))
    if not front.whole:
        return _sentence("blank", "Scrap", "No icons on its front.")
    return _sentence("no-quest", "No quest", _nearest_quest(front, cards))


def _is_rest(front: Face, quests: Sequence[Quest], leftover: float) -> bool:
    """Whether it is what was left over, and no attempt at a quest."""
    if not leftover:
        return False
    if len(front.whole) > max((quest.size for quest in quests), default=0) + _TOO_MANY:
        return True
    if not front.partial or not _MOST_OF_THE_PAPER < leftover < 1:
        return False
    # The bulk of the paper, with the other part of an icon that was torn: unless its own icons were a recipe.
    meant = (Counter(icon.kind for icon in icons) for icons in (front.icons, front.whole))
    return not any(quest.matches(kinds) for kinds in meant for quest in quests)


def _nearest_quest(front: Face, cards: Sequence[Card]) -> str:
    kinds = Counter(icon.kind for icon in front.whole)
    fits = [(_unbound(quest).fit(kinds), card, quest) for card in cards for quest in card.quests]
    fits = [entry for entry in fits if entry[0].extra.total() < len(front.whole)]
    if not fits:
        return f"No quest in play takes {count_words(_by_name(kinds))}."
    fit, card, quest = min(fits, key=lambda entry: (entry[0].distance, -entry[2].points))
    if fit.extra.total() > _TOO_MANY:
        return f"{len(front.whole)} icons: too many for any quest."
    bound = quest.fit(kinds)
    broken = [category for wild, category in WILDS.items() if bound.missing[wild] > fit.missing[wild]]
    counts = []
    if fit.missing:
        counts.append("still needs " + count_words({WILDS.get(name, name): n for name, n in fit.missing.items()}))
    if fit.extra:
        counts.append(f"has {count_words(_by_name(fit.extra if broken else bound.extra))} too many")
    faults = [f"it {' and '.join(counts)}"] if counts else []
    faults += [f"the {plural(name)} must {'match' if name in quest.same else 'all differ'}" for name in broken]
    return f"For {card.name} ({quest.needs}) {', and '.join(faults)}."


@lru_cache(maxsize=256)
def _unbound(quest: Quest) -> Quest:
    """The quest with wilds that may be alike or not."""
    return replace(quest, same=(), different=())


def _by_name(kinds: Counter[Kind]) -> dict[str, int]:
    return {kind.name: count for kind, count in kinds.items()}
