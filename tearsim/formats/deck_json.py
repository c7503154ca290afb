"""The deck file, in and out."""

from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field, SkipValidation, create_model

from tearsim.errors import labelled, quote, step, suggest, within_limit
from tearsim.files.models import Defects, Document, Folded, Model
from tearsim.formats.fields import Count, Label, Name, Positive, number, without_defaults
from tearsim.paper.limits import COORDINATE
from tearsim.quest.cards import MAX_CARDS, WILDS, Card, CardType, Deck, Goal, Measure, Quest, default_name
from tearsim.quest.conditions import BACK_WILDS, CONDITIONS, Condition, Counts, Form
from tearsim.quest.icons import fold

MAX_QUESTS = 20
MAX_RECIPE = 100
MAX_TEXT = 500

Categories = Annotated[list[Annotated[Literal["weapon", "monster", "boss"], Folded]], Field(max_length=10)]
IconCounts = Annotated[dict[str, Positive], Field(max_length=MAX_RECIPE)]
_FORMS: dict[Form, Any] = {
    "flag": bool,
    "count": Count,
    "area": Annotated[float, Field(gt=0, le=(2 * COORDINATE) ** 2), AfterValidator(number)] | None,
    "length": Annotated[float, Field(gt=0, le=2 * COORDINATE), AfterValidator(number)] | None,
    "icons": IconCounts,
}


class RecipeModel(Model):
    front: Annotated[IconCounts, Field(description="Counts of kinds, or of any-weapon, any-monster and any-boss.")]
    points: Count
    same: Categories = Field(default=[])
    different: Categories = Field(default=[])


def _field(condition: Condition[Any]) -> Any:
    default = {} if condition.form == "icons" else condition.default
    return _FORMS[condition.form], Field(default=default, description=condition.about)


if TYPE_CHECKING:
    QuestModel = RecipeModel
else:
    QuestModel = create_model(
        "QuestModel", __base__=RecipeModel, **{key: _field(condition) for key, condition in CONDITIONS.items()}
    )


class GoalModel(Model):
    measure: Annotated[Measure, Folded]
    best: Annotated[Literal["most", "least"], Folded]


class CardModel(Model):
    id: Name
    type: Annotated[CardType, Folded]
    name: Label | None = None
    text: Annotated[str, Field(max_length=MAX_TEXT, description="Printed on the card. It changes no rule.")] = ""
    quests: Annotated[list[SkipValidation[QuestModel]], Field(max_length=MAX_QUESTS)] = Field(default=[])
    goal: GoalModel | None = None
    points: Annotated[Count | None, Field(description="What the goal pays.")] = None


class DeckModel(Document):
    """Boss, monster and bonus cards."""

    FORMAT: ClassVar[str] = "tearsim-deck"
    VERSION: ClassVar[int] = 3

    cards: list[SkipValidation[CardModel]]


def read_deck(data: object, defects: Defects) -> Deck:
    model = defects.read(DeckModel, data)
    if model is None:
        defects.refuse()
    with defects.at("cards"):
        within_limit(len(model.cards), MAX_CARDS, "cards in a deck")
    cards = [card for n, given in enumerate(model.cards) if (card := read_card(given, step("cards", n), defects))]
    for card_id, count in Counter(card.id for card in cards).items():
        if count > 1:
            defects.add("cards", f"the id {quote(card_id)} is used twice")
    defects.raise_any()
    return Deck(tuple(cards), model.notes)


def read_card(data: Any, place: str, defects: Defects) -> Card | None:
    model = defects.read(CardModel, data, place)
    if model is None:
        return None
    place = labelled(place, model.id)
    has_goal, has_points = data.get("goal") is not None, data.get("points") is not None
    if has_goal == bool(data.get("quests")):
        defects.add(place, "a card needs either `quests` or a `goal`, and not both")
    elif has_goal and model.type != "bonus":
        defects.add(place, f"only a bonus card can have a goal, and this is a {model.type} card")
    elif has_goal != has_points:
        defects.add(place, "a goal card needs `points`" if has_goal else "`points` belongs inside each quest")
    quests = (read_quest(given, step(step(place, "quests"), n), defects) for n, given in enumerate(model.quests))
    goal = Goal(model.goal.measure, model.goal.best, model.points or 0, model.goal.notes) if model.goal else None
    name = model.name or default_name(model.id)
    return Card(model.id, model.type, name, tuple(filter(None, quests)), goal, model.notes, model.text.strip())


def read_quest(data: object, place: str, defects: Defects) -> Quest | None:
    model = defects.read(QuestModel, data, place)
    if model is None:
        return None
    if not model.front:
        defects.add(step(place, "front"), "a quest needs at least one icon")
    for category in sorted(set(model.same) & set(model.different)):
        defects.add(place, f"the {category} wilds can't be both `same` and `different`")
    front = _counts(model.front, WILDS, step(place, "front"), defects)
    values = {key: getattr(model, key) for key in CONDITIONS}
    for key, condition in CONDITIONS.items():
        if condition.form == "icons":
            values[key] = _counts(values[key], BACK_WILDS, step(place, key), defects)
    quest = Quest(front, model.points, tuple(model.same), tuple(model.different), model.notes, **values)
    for condition, value in quest.in_force:
        if conflict := condition.conflict(value, quest.hints):
            defects.add(step(place, condition.key), conflict)
    return quest


def _counts(given: dict[str, int], wilds: Collection[str], place: str, defects: Defects) -> Counts:
    counts: dict[str, int] = {}
    for key, count in given.items():
        name = fold(key)
        if name in counts:
            defects.add(place, f"{quote(name)} is given twice")
        elif name.startswith(("any-", "any ", "any_")) and name not in wilds:
            defects.add(place, f"unknown wild {quote(name)}; {suggest(name, wilds)}")
        counts[name] = count
    return tuple(counts.items())


def deck_to_dict(deck: Deck) -> dict[str, Any]:
    cards = [_card_to_dict(card) for card in deck.cards]
    return DeckModel.header() | without_defaults(notes=deck.notes) | {"cards": cards}


def _card_to_dict(card: Card) -> dict[str, Any]:
    data: dict[str, Any] = {"id": card.id, "name": card.name, "type": card.type}
    if goal := card.goal:
        data |= {
            "goal": without_defaults(measure=goal.measure, best=goal.best, notes=goal.notes),
            "points": goal.points,
        }
    return data | without_defaults(quests=[quest.to_dict() for quest in card.quests], text=card.text, notes=card.notes)
