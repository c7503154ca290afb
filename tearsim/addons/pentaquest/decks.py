"""Deck files: JSON, or CSV from a spreadsheet."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from tearsim.addons.checks import MAX_NAME, clean_name
from tearsim.addons.pentaquest.cards import MAX_CARDS, Card, Cards, Power, as_deck, as_power, as_requirement
from tearsim.errors import blame, quote, within_limit
from tearsim.files.json_text import write_json
from tearsim.files.models import Defects, Document, Model
from tearsim.files.table import read_table
from tearsim.files.text import PathLike, file_format, read_text

_COLUMNS = {"name": clean_name, "requirement": as_requirement, "power": as_power}


def _digits(value: object) -> object:
    return str(value) if type(value) is int else value


class CardModel(Model):
    """A card."""

    name: Annotated[str, Field(description=f"Up to {MAX_NAME} characters, and no other card's name.")]
    requirement: Annotated[
        str,
        Field(description="One to five symbols: 1 to 6 for that face, like letters for like faces."),
        BeforeValidator(_digits, json_schema_input_type=str | int),
    ]
    power: Annotated[str, Field(description="What spending the card does.", examples=[*map(str, Power)])]


class DeckModel(Document):
    """A Pentaquest deck."""

    FORMAT = "tearsim-pentaquest-deck"

    name: str = ""
    cards: Annotated[list[CardModel], Field(min_length=1, max_length=MAX_CARDS)]


def load_deck(path: PathLike | None = None) -> Cards:
    """The cards of a JSON or CSV file, or of the built-in deck."""
    if path is None:
        source, text = "the built-in deck", (files(__package__) / "deck.json").read_text(encoding="utf-8")
    else:
        source, text = str(path), read_text(path)
    defects = Defects(source)
    is_json = source.casefold().endswith(".json") or re.match(r"\s*(\{|\[\s*\{)", text)
    return read_cards(_json_rows(text, defects) if is_json else _csv_rows(text, defects), defects)


def _json_rows(text: str, defects: Defects) -> Iterator[tuple[str, dict[str, Any]]]:
    data = defects.parse(text)
    listed = data.get("cards") if isinstance(data, dict) else None
    if not isinstance(listed, list) or not 0 < len(listed) <= MAX_CARDS:
        defects.read(DeckModel, data)
        defects.refuse()
    # The cards are read one by one, so that a bad one doesn't hide the defects of the rest.
    defects.read(DeckModel, data | {"cards": [dict.fromkeys(_COLUMNS, "")]})
    for number, entry in enumerate(listed):
        if card := defects.read(CardModel, entry, f"cards[{number}]"):
            yield f"cards[{number}]", card.model_dump()


def _csv_rows(text: str, defects: Defects) -> Iterator[tuple[str, dict[str, Any]]]:
    for row in read_table(text, defects.source, required=list(_COLUMNS)):
        if row.stray:
            defects.add(f"line {row.line}", "more cells than the header has; put quotes round a cell with a separator")
        elif any(row.cells.values()):
            # Spreadsheets mark text with an apostrophe, and may give a requirement of digits decimals.
            requirement = re.sub(r"^'|[.,]0+$", "", row.cells["requirement"])
            yield f"line {row.line}", row.cells | {"requirement": requirement}


def read_cards(rows: Iterable[tuple[str, dict[str, Any]]], defects: Defects) -> Cards:
    """Cards from their places in a file and their fields, or an error that lists every defect."""
    cards: dict[str, Card] = {}
    for count, (place, row) in enumerate(rows, 1):
        with defects.at(place):
            within_limit(count, MAX_CARDS, "cards in a deck")
        fields = []
        for column, read in _COLUMNS.items():
            with defects.at(place):
                fields.append(read(row[column]))
        if len(fields) == len(_COLUMNS):
            card = Card(*fields)
            if cards.setdefault(card.name.casefold(), card) is not card:
                defects.add(place, f"two cards are named {quote(card.name)}")
    defects.raise_any()
    with blame(defects.source):
        return as_deck(cards.values())


def card_to_dict(card: Card) -> dict[str, str]:
    return {column: str(getattr(card, column)) for column in _COLUMNS}


def save_deck(deck: Iterable[Card], path: PathLike) -> None:
    """Write a deck as JSON."""
    file_format(path, ("json",))
    write_json(path, DeckModel.header() | {"cards": [card_to_dict(card) for card in as_deck(deck)]})
