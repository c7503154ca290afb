"""Cards and verdicts in a player's words. Players see no icon ids, so none appears here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import Any, Literal, get_args

from tearsim.language import N_, _, ngettext, pgettext
from tearsim.quest.cards import WILDS, Card, Goal, Measure, Quest
from tearsim.quest.grammar import listed
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.names import USUAL_NAMES, Names, capitalised, title
from tearsim.quest.verdict import Attempt, Face, Verdict, of_category

Status = Literal["scores", "kept", "rest", "blank", "spoiled", "no-quest", "flimsy", "condition", "cursed"]

_TOO_MANY = 4  # icons beyond a quest's, from which a piece is no attempt at it
_MOST_OF_THE_PAPER = 0.6

_GOALS = {
    "pieces": (N_("The most scoring pieces this round"), N_("The fewest scoring pieces this round")),
    "treasure": (
        N_("The most {treasure} on scoring pieces this round"),
        N_("The least {treasure} on scoring pieces this round"),
    ),
    "paper-left": (
        N_("The most paper left in one piece this round"),
        N_("The least paper left in one piece this round"),
    ),
    "piece-icons": (
        N_("The scoring piece with the most icons this round"),
        N_("The scoring piece with the fewest icons this round"),
    ),
    "piece-area": (N_("The largest scoring piece this round"), N_("The smallest scoring piece this round")),
    "piece-length": (N_("The longest scoring piece this round"), N_("The shortest scoring piece this round")),
}


def goal_text(goal: Goal, names: Names = USUAL_NAMES) -> str:
    return _(_GOALS[goal.measure][goal.best == "least"], treasure=names.category("treasure"))


def goal_choices() -> dict[Measure, list[str]]:
    """For each measure, the words for the most and for the least."""
    return {measure: [goal_text(Goal(measure, best, 0)) for best in ("most", "least")] for measure in get_args(Measure)}


def points_text(points: int) -> str:
    return ngettext("{count} point", "{count} points", points)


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


def explain(
    verdict: Verdict, front: Face, back: Face, cards: Sequence[Card], names: Names, *, leftover: float = 0
) -> Explanation:
    """`leftover` is the piece's share of the paper if it is the largest that scores nothing, and otherwise 0."""
    attempt = verdict.attempt
    if verdict.reason == "kept":
        return _kept(attempt)
    if attempt is None:
        return _fits_nothing(front, cards, names, leftover)
    card, piece = title(attempt.card.name), attempt.piece
    if verdict.reason == "flimsy":
        words = _(
            "Fits {card}, but it falls apart: its icons must be joined by paper {width} mm wide.",
            card=card,
            width=float(piece.neck),
        )
        return _sentence("flimsy", _("Too flimsy"), words)
    if verdict.reason == "condition":
        unmet = [(rule, value) for rule, value in attempt.quest.in_force if not rule.met(value, piece)]
        marks = (Mark(icon, "spoiled") for rule, _value in unmet for icon in rule.culprits(piece))
        faults = _joined(rule.failure(value, piece, names) for rule, value in unmet)
        # Translators: {clauses} is one or more whole clauses, such as "it is too large".
        return _sentence(
            "condition", _("Not quite"), _("Fits {card}, but {clauses}.", card=card, clauses=faults), marks
        )
    total = f"{_sum(attempt, names)} = {attempt.points}"
    if verdict.reason == "cursed":
        words = _("Fits {card}, but nothing is left: {sum}.", card=card, sum=total)
        return _sentence("cursed", _("Cursed"), words, _back_marks(attempt, back))
    if attempt.treasure or attempt.curses:
        line = pgettext("a sum of points as a sentence", "{sum}.", sum=total)
    else:
        line = ngettext("{count} point.", "{count} points.", attempt.points)
    return _titled("scores", card, [line, *_lost_treasure(attempt, back, names)], _back_marks(attempt, back))


def _kept(attempt: Attempt | None) -> Explanation:
    heading = pgettext("a piece", "Kept")
    if attempt is None:
        return Explanation("kept", _("Kept for the next round."), heading, (_("For the next round."),))
    message = ngettext(
        "Kept for the next round, giving up {count} point.",
        "Kept for the next round, giving up {count} points.",
        attempt.points,
    )
    line = ngettext(
        "For the next round, giving up {count} point.", "For the next round, giving up {count} points.", attempt.points
    )
    return Explanation("kept", message, heading, (line,))


def _joined(clauses: Iterable[str]) -> str:
    return reduce(lambda one, other: pgettext("two clauses", "{one} and {other}", one=one, other=other), clauses)


def _sentence(status: Status, heading: str, sentence: str, marks: Iterable[Mark] = ()) -> Explanation:
    """For a sentence that needs no title before it."""
    return Explanation(status, sentence, heading, (sentence,), tuple(marks))


def _titled(status: Status, heading: str, lines: Sequence[str], marks: Iterable[Mark] = ()) -> Explanation:
    message = _("{title}: {sentences}", title=heading, sentences=" ".join(lines))
    return Explanation(status, message, heading, tuple(map(capitalised, lines)), tuple(marks))


def _back_marks(attempt: Attempt, back: Face) -> list[Mark]:
    worth = attempt.quest.hints.worth
    return [
        *(Mark(icon, "treasure", worth(icon.kind)) for icon in attempt.treasure),
        *(Mark(icon, "curse", worth(icon.kind)) for icon in attempt.curses),
        *(Mark(icon, "lost", 0) for icon in (*of_category(back.partial, "treasure"), *_loose(attempt, back))),
    ]


def _sum(attempt: Attempt, names: Names) -> str:
    """`6 + chest 2 - curse 2`."""
    hints = attempt.quest.hints
    terms = [("+", icon, hints.treasure_gain) for icon in attempt.treasure]
    terms += [("-", icon, hints.curse_cost) for icon in attempt.curses]
    return " ".join([str(attempt.quest.points), *(_term(*term, names) for term in terms)])


def _term(sign: str, icon: Icon, factor: int, names: Names) -> str:
    return f"{sign} {names.one(icon.kind.name)} {icon.kind.value}" + (f"×{factor}" if factor != 1 else "")


def _loose(attempt: Attempt, back: Face) -> list[Icon]:
    """Whole treasure that the body doesn't reach."""
    counting = {icon.id for icon in attempt.treasure}
    return [icon for icon in of_category(back.whole, "treasure") if icon.id not in counting]


def _lost_treasure(attempt: Attempt, back: Face, names: Names) -> list[str]:
    torn = Counter(icon.kind.name for icon in of_category(back.partial, "treasure"))
    lost = [names.some(count, name, "torn") for name, count in torn.items()]
    if loose := _loose(attempt, back):
        lost.append(_("{things} hanging by a thread", things=names.icons(loose)))
    return [_("Nothing for {things}.", things=listed(lost))] if lost else []


def _fits_nothing(front: Face, cards: Sequence[Card], names: Names, leftover: float) -> Explanation:
    """For a piece with a torn icon, or whose icons are no quest's recipe."""
    quests = [quest for card in cards for quest in card.quests]
    if _is_rest(front, quests, leftover):
        return _titled("rest", _("The rest of the sheet"), [_icon_count(len(front.whole), len(front.partial))])
    if front.partial:
        words = ngettext(
            "{things} is torn.", "{things} are torn.", len(front.partial), things=names.icons(front.partial)
        )
        return _titled("spoiled", _("Spoiled"), [words], (Mark(icon, "spoiled") for icon in front.partial))
    if not front.whole:
        return _sentence("blank", _("Scrap"), _("No icons on its front."))
    return _sentence("no-quest", _("No quest"), _nearest_quest(front, cards, names))


def _icon_count(whole: int, torn: int) -> str:
    if torn:
        return ngettext("{count} whole icon and {torn} torn.", "{count} whole icons and {torn} torn.", whole, torn=torn)
    return ngettext("{count} whole icon.", "{count} whole icons.", whole) if whole else _("no icons.")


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


def _nearest_quest(front: Face, cards: Sequence[Card], names: Names) -> str:
    kinds = Counter(icon.kind for icon in front.whole)
    fits = [(_unbound(quest).fit(kinds), card, quest) for card in cards for quest in card.quests]
    fits = [entry for entry in fits if entry[0].extra.total() < len(front.whole)]
    if not fits:
        return _("No quest in play takes {things}.", things=names.counts(_by_name(kinds)))
    fit, card, quest = min(fits, key=lambda entry: (entry[0].distance, -entry[2].points))
    if fit.extra.total() > _TOO_MANY:
        return ngettext(
            "{count} icon: too many for any quest.", "{count} icons: too many for any quest.", kinds.total()
        )
    bound = quest.fit(kinds)
    broken = [category for wild, category in WILDS.items() if bound.missing[wild] > fit.missing[wild]]
    faults = []
    if fit.missing:
        things = names.counts(fit.missing)
        faults.append(
            ngettext("it still needs {things}", "it still needs {things}", fit.missing.total(), things=things)
        )
    if fit.extra:
        things, count = names.counts(_by_name(fit.extra if broken else bound.extra)), fit.extra.total()
        if fit.missing:
            # Translators: it follows "it still needs ... and".
            faults.append(ngettext("has {things} too many", "has {things} too many", count, things=things))
        else:
            faults.append(ngettext("it has {things} too many", "it has {things} too many", count, things=things))
    faults = [_joined(faults)] if faults else []
    for category in broken:
        nouns = names.category(category, many=True)
        if category in quest.same:
            faults.append(_("the {nouns} must match", nouns=nouns))
        else:
            faults.append(_("the {nouns} must all differ", nouns=nouns))
    clauses = reduce(lambda one, other: pgettext("two clauses", "{one}, and {other}", one=one, other=other), faults)
    return _("For {card} ({recipe}) {clauses}.", card=title(card.name), recipe=quest.recipe(names), clauses=clauses)


@lru_cache(maxsize=256)
def _unbound(quest: Quest) -> Quest:
    """The quest with wilds that may be alike or not."""
    return replace(quest, same=(), different=())


def _by_name(kinds: Counter[Kind]) -> dict[str, int]:
    return {kind.name: count for kind, count in kinds.items()}
