"""Sheets and cards as the text of a batch task."""

import json
import threading
from collections.abc import Iterable
from functools import lru_cache

from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.quest.cards import Card, Deck
from tearsim.quest.sheet import Sheet


def sheet_text(sheet: Sheet) -> str:
    """Only what decides scores, so that a new name, deck or background costs no new work."""
    bare = Sheet("", sheet.outline, sheet.front, sheet.back, listed_corners=sheet.listed_corners)
    data = sheet_to_dict(bare, embed_art=True)
    for entry in (*data.get("kinds", {}).values(), *data["front"], *data["back"]):
        entry.pop("picture", None)
    return json.dumps(data)


def read_sheet_text(text: str) -> Sheet:
    return _read_once(text, threading.get_ident())


@lru_cache(maxsize=8)
def _read_once(text: str, _thread: int) -> Sheet:
    """Tasks on one sheet share what it has worked out, but a cluster's threads don't share geometry."""
    return load_sheet(json.loads(text))


def cards_text(cards: Iterable[Card]) -> str:
    return json.dumps(deck_to_dict(Deck(tuple(cards))))


def read_cards_text(text: str) -> Deck:
    return load_deck(json.loads(text))
