"""A deck as a table with a row for each quest: read from CSV, XLSX or ODS, and written as CSV."""

import difflib
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from pathlib import PurePath
from typing import Any, TypeVar, get_args
from unicodedata import normalize

from tearsim.errors import InputError, InputWarning, blame, quote, suggest, within_limit
from tearsim.files.models import Defects
from tearsim.files.rows import from_cell, to_csv
from tearsim.files.table import Row, read_flag, read_number, read_rows
from tearsim.files.text import decode
from tearsim.files.workbook import is_workbook
from tearsim.formats.deck_json import MAX_QUESTS, read_card, read_deck, read_quest
from tearsim.formats.deck_needs import KnownKinds, Vocabulary
from tearsim.language import ENGLISH, _, language_codes, meaning, pgettext, plain_spelling, spellings, using_language
from tearsim.quest.cards import MAX_CARDS, WILDS, Card, CardType, Deck, Goal, Measure, Quest, card_id
from tearsim.quest.conditions import CONDITIONS, Form
from tearsim.quest.grammar import listed
from tearsim.quest.icons import FRONT_CATEGORIES, fold
from tearsim.quest.names import category_named, category_spellings
from tearsim.quest.words import goal_text

_REQUIRED = ("card", "type", "needs", "points")
_BINDINGS = ("same", "different")
_QUEST_COLUMNS = (*_BINDINGS, *CONDITIONS)
_GOAL_COLUMNS = ("goal", "measure", "best")
_NOTES = ("notes", "quest_notes", "deck_notes")
_OPTIONAL = ("id", "name", *_QUEST_COLUMNS, *_GOAL_COLUMNS, "text", *_NOTES)
_MAX_ROWS = MAX_CARDS * (MAX_QUESTS + 1)

T = TypeVar("T")


def read_deck_file(data: bytes, source: str, kinds: KnownKinds = ()) -> Deck:
    """A deck from the content of a JSON, CSV, XLSX or ODS file. `source` names it in errors, and is never opened."""
    if is_workbook(data):
        return _read_table(data, source, kinds)
    text, suffix = decode(data, source), PurePath(source).suffix.casefold()
    if suffix == ".json" or (suffix not in (".csv", ".tsv") and text.lstrip().startswith(("[", "{"))):
        defects = Defects(source)
        return read_deck(defects.parse(text), defects)
    return _read_table(text, source, kinds)


def _headings() -> dict[str, str]:
    return {
        "card": pgettext("table heading", "card|name|card name"),
        "type": pgettext("table heading", "type|card type"),
        "needs": pgettext("table heading", "needs|front"),
        "points": pgettext("table heading", "points"),
        "same": pgettext("table heading", "same"),
        "different": pgettext("table heading", "different"),
        "goal": pgettext("table heading", "goal"),
        "text": pgettext("table heading", "text"),
        "notes": pgettext("table heading", "notes|card notes"),
    } | {key: _(condition.headings or condition.label) for key, condition in CONDITIONS.items()}


@dataclass
class _CardRows:
    """A card's rows."""

    id: str
    name: str
    rows: list[Row] = field(default_factory=list)

    def values(self, column: str) -> list[str]:
        """What its rows say in a column, without blanks and repeats."""
        return list(dict.fromkeys(filter(None, (_text(row, column) for row in self.rows))))


def _read_table(data: bytes | str, source: str, kinds: KnownKinds) -> Deck:
    defects = Defects(source)
    table = read_rows(data, source, required=_REQUIRED, optional=_OPTIONAL, aliases=_headings)
    rows = list(islice(table, _MAX_ROWS + 1))
    with blame(source):
        within_limit(len(rows), _MAX_ROWS, "rows in a deck")
        notes = list(_unread_columns(rows))
    drafts = _drafts(rows, defects)
    with blame(source):
        within_limit(len(drafts), MAX_CARDS, "cards in a deck")
    # A name that any row gives in brackets is known to all of them.
    words = Vocabulary(kinds)
    for row in rows:
        words.learn(row.cells["needs"])
    cards = []
    for draft in drafts:
        if not any(draft.values(column) for column in ("type", "needs", *_GOAL_COLUMNS)):
            notes.append(f"{draft.rows[0].place}: {quote(draft.name)} has no type and no needs, and was left out")
        elif card := _card(draft, words, defects):
            cards.append(card)
    defects.raise_any()
    for note in notes if cards else [*notes, "the table has no cards under its header"]:
        warnings.warn(f"{source}: {note}", InputWarning, stacklevel=2)
    return Deck(tuple(cards), "\n".join(_CardRows("", "", rows).values("deck_notes")))


def _text(row: Row, column: str) -> str:
    """A cell without the apostrophe that keeps it text. Spaces round it are kept only after such an apostrophe."""
    cell = row.cells.get(column, "")
    if cell.startswith("'"):
        cell = from_cell(row.given[row.header.index(column)].lstrip())
    return cell


def _unread_columns(rows: list[Row]) -> Iterator[str]:
    """A note on the filled columns that mean nothing here. A misspelt heading is refused."""
    unread = dict.fromkeys(name for row in rows for name, cell in row.others.items() if cell)
    absent = [column.replace("_", " ") for column in _OPTIONAL if rows and column not in rows[0].cells]
    for name in unread:
        if near := difflib.get_close_matches(name, absent, n=1, cutoff=0.85):
            raise InputError(f"unknown column {quote(name)}; did you mean {quote(near[0])}?")
    if unread:
        names = listed(quote(name) if name else "one with no heading" for name in unread)
        yield f"these columns are no part of a card, and were passed over: {names}"


def _drafts(rows: list[Row], defects: Defects) -> list[_CardRows]:
    drafts: dict[str, _CardRows] = {}
    draft = None
    for row in rows:
        name, given_id = _text(row, "card").strip(), fold(_text(row, "id"))
        if row.stray and row.separator:
            defects.add(row.place, f"more cells than columns; put quotes round a cell that has a {row.separator!r}")
            continue
        if not any(cell for column, cell in row.cells.items() if column != "deck_notes"):
            continue
        if given_id or (name and not (draft and fold(name) == fold(draft.name))):
            key = given_id or card_id(name)
            draft = drafts.setdefault(key, _CardRows(key, name))
            if name and fold(name) != fold(draft.name):
                cause = f"{quote(name)} has the same id as {quote(draft.name)} in {draft.rows[0].place}"
                defects.add(row.place, f"{cause}; rename one, or tell them apart in an `id` column")
        if draft is None:
            defects.add(row.place, "the `card` cell is empty, and there is no card above it to continue")
        else:
            draft.rows.append(row)
    return list(drafts.values())


def _card(draft: _CardRows, words: Vocabulary, defects: Defects) -> Card | None:
    known = len(defects.found)
    data: dict[str, Any] = {"id": draft.id, "name": next(iter(draft.values("name")), draft.name) or None}
    data |= {column: "\n".join(draft.values(column)) for column in ("text", "notes")}
    for row in draft.rows:
        with defects.at(row.place):
            if row.cells["type"] and data.setdefault("type", given := _card_type(row.cells["type"], words)) != given:
                raise InputError(f"{quote(draft.name)} is a {data['type']} card above, and can't be a {given} card too")
        with defects.at(row.place):
            if goal := _goal(row):
                if "goal" in data:
                    raise InputError(f"{quote(draft.name)} has a goal already, and a card can have only one")
                data |= {"goal": goal, "points": _cell(row, "points", _whole)}
            elif any(row.cells.get(column) for column in ("needs", "points")):
                data.setdefault("quests", []).append(_quest(row, words))
            elif rules := _rules(row, words):
                raise InputError(f"`{next(iter(rules))}` is set, but `needs` is empty; put it in its quest's row")
    with defects.at(draft.rows[0].place):
        if not draft.values("type"):
            raise InputError(f"{quote(draft.name)} has no type; write boss, monster or bonus")
        if len(defects.found) == known:
            if "quests" not in data and "goal" not in data:
                raise InputError(f"{quote(draft.name)} has no quest; fill in its `needs` and `points`")
            return _checked(read_card, data)
    return None


def _checked(read: Callable[[Any, str, Defects], T], data: dict[str, Any]) -> T:
    """What the reader of deck files makes of the data, so that a table is held to the same rules."""
    defects = Defects("")
    made = read(data, "", defects)
    defects.raise_any()
    return made


def _cell(row: Row, column: str, read: Callable[[str], T]) -> T:
    with blame(f"column {column.replace('_', ' ')}"):
        return read(_text(row, column).strip())


def _card_type(cell: str, words: Vocabulary) -> str:
    name, types = plain_spelling(cell).removesuffix(" card"), get_args(CardType)
    found: str | None = words.words.get(name)
    found = found or meaning(name, _type_words)
    if found is None or found not in types:
        raise InputError(f"unknown type {quote(cell)}; {suggest(cell, types)}")
    return found


def _type_words() -> dict[str, str]:
    return {**category_spellings(), **spellings({"bonus": pgettext("typed", "bonus|bonuses")})}


def _point_words() -> dict[str, bool]:
    return spellings({True: pgettext("typed after a number", "point|points|pt|pts")})


def _whole(cell: str) -> int:
    digits = re.sub(r"(?i)^[x×]\s*(?=\d)|(?<=\d)\s*[x×]$", "", cell := normalize("NFKC", cell))
    if (unit := re.search(r"(?<=\d)\s*([^\W\d]+)\.?$", digits)) and meaning(unit[1], _point_words):
        digits = digits[: unit.start()]
    number = read_number(digits)
    if not number.is_integer() or re.search(r"[1-9]\d*[.,]000$", cell):
        raise InputError(f"{quote(cell)} should be a whole number, written without a point or comma")
    return int(number)


def _size(cell: str, *, squared: bool) -> float:
    """An area or a length, in millimetres unless the cell says centimetres."""
    cell, power = normalize("NFKC", cell), "2" if squared else ""
    if in_centimetres := re.fullmatch(rf"(?i)(.*\d)\s*cm{power}", cell):
        return round((100 if squared else 10) * _size(in_centimetres[1], squared=squared), 6)
    digits = re.sub(rf"(?i)\s*mm{power}$|(?<=\d)\s(?=\d{{3}})", "", cell)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        raise InputError(
            f"{quote(cell)} could be thousands or decimals; write {re.sub('[.,]', '', digits)} or {digits}0"
        )
    return read_number(digits)


def _rules(row: Row, words: Vocabulary) -> dict[str, Any]:
    """The conditions that a row turns on."""
    readers: dict[Form, Callable[[str], Any]] = {
        "flag": partial(read_flag, language=row.language),
        "count": _whole,
        "area": lambda cell: _size(cell, squared=True),
        "length": lambda cell: _size(cell, squared=False),
        "icons": lambda cell: words.read(cell, "back")["back"],
    }
    rules = {}
    for key, condition in CONDITIONS.items():
        if row.cells.get(key, "").strip("-–—"):
            # A tick asks for one of something that is otherwise none.
            ticks = condition.default == 0 and not any(map(str.isdigit, row.cells[key]))
            value = _cell(row, key, readers["flag" if ticks else condition.form])
            if value != condition.default:
                rules[key] = int(value) if condition.form == "count" else value
    return rules


def _quest(row: Row, words: Vocabulary) -> dict[str, Any]:
    quest: dict[str, Any] = _cell(row, "needs", lambda cell: words.read(cell, "front"))
    quest |= {"points": _cell(row, "points", _whole), "notes": _text(row, "quest_notes")} | _rules(row, words)
    wilds = [WILDS[name] for name in quest["front"] if name in WILDS]
    for column in _BINDINGS:
        given = _cell(row, column, lambda cell: _categories(cell, wilds, words, row.language))
        quest[column] = given + [category for category in quest.get(column, []) if category not in given]
    _checked(read_quest, quest)
    return quest


def _categories(cell: str, wilds: list[Any], words: Vocabulary, language: str) -> list[str]:
    """The categories named, or for a tick, those of all the quest's wilds."""
    with suppress(InputError):
        if not category_spellings().keys() & plain_spelling(cell).replace(",", " ").split():
            return wilds if read_flag(cell, language) else []
    with using_language(language):
        fillers = {"and", "any", *spellings({0: pgettext("typed between two things", "and")})}
    given = [word for word in re.findall(r"\w+", fold(cell)) if word not in fillers]
    named = [words.words.get(plain_spelling(word)) or category_named(word) for word in given]
    if not named or not set(named) <= set(FRONT_CATEGORIES):
        raise InputError(f"expected weapon, monster or boss, got {quote(cell)}")
    return list(map(str, named))


def _goal_words(text: str) -> str:
    return "".join(re.findall(r"\w+", plain_spelling(text).removeprefix("the "))).removesuffix("thisround")


@cache
def _goal_phrases(language: str) -> dict[str, dict[str, str]]:
    """`most pieces`, `pieces most`, or the words on the card."""
    with using_language(language):
        bests = spellings({"most": pgettext("typed goal", "most"), "least": pgettext("typed goal", "least|fewest")})
        measures: dict[Measure, str] = {
            "pieces": pgettext("typed goal", "pieces"),
            "treasure": pgettext("typed goal", "treasure"),
            "paper-left": pgettext("typed goal", "paper left"),
            "piece-icons": pgettext("typed goal", "piece icons"),
            "piece-area": pgettext("typed goal", "piece area"),
            "piece-length": pgettext("typed goal", "piece length"),
        }
        return {
            _goal_words(phrase): {"measure": measure, "best": best}
            for name, measure in spellings(measures).items()
            for word, best in bests.items()
            for phrase in (
                f"{word} {name}",
                f"{name} {word}",
                goal_text(Goal(measure, "most" if best == "most" else "least", 0)),
            )
        }


def _goal_named(text: str, languages: Iterable[str]) -> dict[str, str] | None:
    return next(filter(None, (_goal_phrases(code).get(_goal_words(text)) for code in languages)), None)


def _goal(row: Row) -> dict[str, str] | None:
    """The goal in the row's goal columns, or in `needs`."""
    given = " ".join(filter(None, (row.cells.get(column) for column in _GOAL_COLUMNS)))
    needed = _goal_named(row.cells["needs"], (ENGLISH, row.language))
    goal = _goal_named(given, language_codes()) if given else needed
    if given and goal is None:
        measures = ", ".join(get_args(Measure))
        raise InputError(f"unknown goal {quote(given)}; write `most` or `least`, and one of {measures}")
    if given and row.cells["needs"] and needed != goal:
        raise InputError("a row has either `needs` or a `goal`, and not both")
    return goal and goal | {"notes": _text(row, "quest_notes")}


def deck_to_csv(deck: Deck) -> str:
    """Kinds that are not built in are written in brackets, so that the table reads back without its sheet."""
    words = Vocabulary()
    rows = [row for card in deck.cards for row in _card_rows(card, words)]
    if all(card.id == card_id(card.name) for card in deck.cards):
        rows = [row | {"id": ""} for row in rows]
    if deck.notes:
        rows[:1] = [(rows[0] if rows else {}) | {"deck_notes": deck.notes}]
    used = {column for row in rows for column, value in row.items() if value != ""}
    columns = [column for column in (*_REQUIRED, *_OPTIONAL) if column in used or column in _REQUIRED]
    headings = [column.replace("_", " ") for column in columns]
    return to_csv((dict(zip(headings, map(row.get, columns), strict=True)) for row in rows), headings)


def _card_rows(card: Card, words: Vocabulary) -> list[dict[str, object]]:
    """Every row names its card, so that sorting the table loses nothing."""
    rows = [_quest_row(quest, words) for quest in card.quests]
    if goal := card.goal:
        rows = [{"goal": f"{goal.best} {goal.measure}", "points": goal.points, "quest_notes": goal.notes}]
    rows[0] |= {"text": card.text, "notes": card.notes}
    return [{"card": card.name, "type": card.type, "id": card.id} | row for row in rows]


def _size_cell(size: float) -> object:
    """Three decimals would look like thousands."""
    return Decimal(f"{size}0") if re.fullmatch(r"\d+\.\d{3}", str(size)) else size


def _quest_row(quest: Quest, words: Vocabulary) -> dict[str, object]:
    needs = words.write(quest.front, "front", quest)
    row: dict[str, object] = {"needs": needs, "points": quest.points, "quest_notes": quest.notes}
    said = words.read(needs, "front")
    for column in _BINDINGS:
        if (categories := list(getattr(quest, column))) != said.get(column, []):
            row[column] = ", ".join(categories)
    writers: dict[Form, Callable[[Any], object]] = {
        "flag": lambda _flag: "yes",
        "count": int,
        "area": _size_cell,
        "length": _size_cell,
        "icons": lambda counts: words.write(counts, "back"),
    }
    return row | {condition.key: writers[condition.form](value) for condition, value in quest.in_force}
