"""The deck file, in and out."""

from collections import Counter
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, SkipValidation

from tearsim.errors import quote, suggest, within_limit
from tearsim.files.json_text import step
from tearsim.files.models import Defects, Document, Folded, Model
from tearsim.formats.fields import Count, Label, Name, Positive, without_defaults
from tearsim.quest.cards import WILDS, Card, CardType, Deck, Goal, Measure, Quest, default_name
from tearsim.quest.icons import fold

MAX_CARDS = 1_000
MAX_QUESTS = 20
MAX_RECIPE = 100

Categories = Annotated[list[Annotated[Literal["weapon", "monster", "boss"], Folded]], Field(max_length=10)]


class QuestModel(Model):
    front: Annotated[
        dict[str, Positive],
        Field(max_length=MAX_RECIPE, description="Counts of kinds, or of any-weapon, any-monster and any-boss."),
    ]
    points: Count
    same: Categories = Field(default=[])
    different: Categories = Field(default=[])
    corner: bool = False
    blank_back: bool = False
    whole_curses: Count = 0
    treasure_factor: Count = 1
    curse_factor: Count = 1


class GoalModel(Model):
    measure: Annotated[Measure, Folded]
    best: Annotated[Literal["most", "least"], Folded]


class CardModel(Model):
    id: Name
    type: Annotated[CardType, Folded]
    name: Label | None = None
    quests: Annotated[list[SkipValidation[QuestModel]], Field(max_length=MAX_QUESTS)] = Field(default=[])
    goal: GoalModel | None = None
    points: Annotated[Count | None, Field(description="What the goal pays.")] = None


class DeckModel(Document):
    """Boss, monster and bonus cards."""

    FORMAT: ClassVar[str] = "tearsim-deck"

    cards: list[SkipValidation[CardModel]]


def read_deck(data: object, defects: Defects) -> Deck:
    model = defects.read(DeckModel, data)
    if model is None:
        defects.refuse()
    with defects.at("cards"):
        within_limit(len(model.cards), MAX_CARDS, "cards in a deck")
    cards = [card for n, given in enumerate(model.cards) if (card := _card(given, step("cards", n), defects))]
    for card_id, count in Counter(card.id for card in cards).items():
        if count > 1:
            defects.add("cards", f"the id {quote(card_id)} is used twice")
    defects.raise_any()
    return Deck(tuple(cards), model.notes)


def _card(data: Any, place: str, defects: Defects) -> Card | None:
    model = defects.read(CardModel, data, place)
    if model is None:
        return None
    place = f"{place} ({model.id})"
    has_goal, has_points = data.get("goal") is not None, data.get("points") is not None
    if has_goal == bool(data.get("quests")):
        defects.add(place, "a card needs either `quests` or a `goal`, and not both")
    elif has_goal and model.type != "bonus":
        defects.add(place, f"only a bonus card can have a goal, and this is a {model.type} card")
    elif has_goal != has_points:
        defects.add(place, "a goal card needs `points`" if has_goal else "`points` belongs inside each quest")
    quests = (_quest(given, step(step(place, "quests"), n), defects) for n, given in enumerate(model.quests))
    goal = Goal(model.goal.measure, model.goal.best, model.points or 0, model.goal.notes) if model.goal else None
    name = model.name or default_name(model.id)
    return Card(model.id, model.type, name, tuple(filter(None, quests)), goal, model.notes)


def _quest(data: object, place: str, defects: Defects) -> Quest | None:
    model = defects.read(QuestModel, data, place)
    if model is None:
        return None
    recipe: dict[str, int] = {}
    for key, count in model.front.items():
        name = fold(key)
        if name in recipe:
            defects.add(step(place, "front"), f"{quote(name)} is given twice")
        elif name.startswith(("any-", "any ", "any_")) and name not in WILDS:
            defects.add(step(place, "front"), f"unknown wild {quote(name)}; {suggest(name, WILDS)}")
        recipe[name] = count
    if not recipe:
        defects.add(step(place, "front"), "a quest needs at least one icon")
    for category in sorted(set(model.same) & set(model.different)):
        defects.add(place, f"the {category} wilds can't be both `same` and `different`")
    plain = model.model_dump(exclude={"front", "same", "different"})
    return Quest(tuple(recipe.items()), same=tuple(model.same), different=tuple(model.different), **plain)


def deck_to_dict(deck: Deck) -> dict[str, Any]:
    return DeckModel.header() | without_defaults(notes=deck.notes) | {"cards": [_card_to_dict(c) for c in deck.cards]}


def _card_to_dict(card: Card) -> dict[str, Any]:
    data: dict[str, Any] = {"id": card.id, "name": card.name, "type": card.type}
    if goal := card.goal:
        data |= {
            "goal": without_defaults(measure=goal.measure, best=goal.best, notes=goal.notes),
            "points": goal.points,
        }
    return data | without_defaults(quests=[_quest_to_dict(quest) for quest in card.quests], notes=card.notes)


def _quest_to_dict(quest: Quest) -> dict[str, Any]:
    lists = {"front": dict(quest.front), "same": list(quest.same), "different": list(quest.different)}
    values = {name: getattr(quest, name) for name in QuestModel.model_fields} | lists
    return {name: value for name, value in values.items() if value != QuestModel.model_fields[name].default}
