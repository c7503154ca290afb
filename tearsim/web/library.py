"""The sheets and decks that a visitor can choose from, by label. Workers open them; the server only lists them."""

import pickle
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from tearsim.errors import InputError
from tearsim.formats.builtin import DECK_NAME, SHEET_NAMES
from tearsim.formats.loading import deck_for, load_deck, load_sheet, parse_deck, parse_sheet
from tearsim.formats.saving import save_deck, save_sheet
from tearsim.formats.svg.decoding import decode_svg
from tearsim.language import _
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import Sheet
from tearsim.table.events import Setup
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.app import captured_warnings
from tearsim.web.shares import SHARED, Shares

T = TypeVar("T")

_MOST_UPLOADS_LISTED = 20


@dataclass(frozen=True, eq=False)
class Offer:
    """What the command line offers everybody. `added` decks extend whichever deck is chosen."""

    sheets: Mapping[str, Sheet] = field(default_factory=dict)
    decks: Mapping[str, Deck] = field(default_factory=dict)
    added: Mapping[str, Deck] = field(default_factory=dict)
    #: What --kind and --width say, for built-in and uploaded sheets too.
    kinds: tuple[Kind, ...] = ()
    width: float | None = None

    @property
    def setup(self) -> Setup:
        return Setup(sheet=next(iter(self.sheets), SHEET_NAMES[0]), deck=next(iter(self.decks), None))

    def in_place_of(self, last: Setup) -> Setup:
        """The last set-up's house rules, on the sheet and deck that are offered first."""
        return last.model_copy(update=self.setup.model_dump(include={"sheet", "deck", "boss", "layout"}))

    @cached_property
    def all_sheets(self) -> dict[str, Sheet]:
        return {**{name: load_sheet(name, kinds=self.kinds) for name in SHEET_NAMES}, **self.sheets}

    @cached_property
    def all_decks(self) -> dict[str, Deck]:
        return {**self.decks, DECK_NAME: load_deck()}

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps([getattr(self, each.name) for each in fields(self)])

    def __reduce__(self) -> tuple[Any, ...]:
        """It goes with most jobs. A worker unpickles it once, and so keeps what its sheets have worked out."""
        return _unpickled_offer, (self._pickled,)


@lru_cache(maxsize=2)
def _unpickled_offer(pickled: bytes) -> Offer:
    return Offer(*pickle.loads(pickled))


@dataclass(frozen=True)
class Library:
    """The offer, the shared games, and the uploads in the visitor's `folder`, which also holds their history."""

    folder: Path
    offer: Offer
    shares: Shares

    @property
    def sheet_labels(self) -> list[str]:
        return list(dict.fromkeys([*self.offer.sheets, *SHEET_NAMES, *self._uploads("sheets")]))

    @property
    def deck_labels(self) -> list[str]:
        return list(dict.fromkeys([*self.offer.decks, DECK_NAME, *self._uploads("decks")]))

    def has(self, sheet: str, deck: str | None) -> bool:
        is_shared = sheet.startswith(SHARED) and self.shares.has(sheet.removeprefix(SHARED))
        has_sheet = is_shared or sheet in (*self.offer.sheets, *SHEET_NAMES) or sheet in self.sheet_labels
        return has_sheet and (deck is None or deck in self.offer.decks or deck in self.deck_labels)

    def sheet(self, label: str) -> Sheet:
        if label.startswith(SHARED):
            return _opened(load_sheet, self.shares.sheet_path(label.removeprefix(SHARED)))
        return self.offer.all_sheets.get(label) or _opened(load_sheet, self._upload("sheets", label))

    def deck(self, sheet: Sheet, label: str | None) -> Deck:
        """With no label, the sheet's usual one."""
        chosen = None if label is None else self.offer.all_decks.get(label)
        if label is not None and chosen is None:
            chosen = _opened(load_deck, self._upload("decks", label))
        return deck_for(sheet, chosen, self.offer.added.values())

    def add_sheet(self, name: str, content: bytes) -> View:
        """Its `label`, and the `warnings` that reading it gave. It replaces another upload of its name."""
        with captured_warnings() as warnings:
            sheet = parse_sheet(decode_svg(content, name), name, kinds=self.offer.kinds, width=self.offer.width)
            save_sheet(sheet, path := self._new_path("sheets", name, self.offer.sheets))
        return {"label": path.name, "warnings": warnings}

    def add_deck(self, name: str, content: bytes, sheet_label: str) -> View:
        """A table of cards may name the kinds of the chosen sheet."""
        sheet = self.sheet(sheet_label)
        with captured_warnings() as warnings:
            deck = parse_deck(content, name, kinds=[*sheet.supply, *sheet.own_kinds, *sheet.words])
            save_deck(deck, path := self._new_path("decks", name, self.offer.decks))
        return {"label": path.name, "warnings": warnings}

    def _uploads(self, what: str) -> list[str]:
        oldest_first = sorted(filter(Path.is_file, (self.folder / what).glob("*.json")), key=_changed)
        return [path.name for path in oldest_first[-_MOST_UPLOADS_LISTED:]]

    def _upload(self, what: str, label: str) -> Path:
        for path in (self.folder / what).glob("*.json"):
            if path.name == label:
                return path
        raise Refusal("no-file", _("That file is no longer here. Upload it again."))

    def _new_path(self, what: str, file_name: str, offered: Mapping[str, object]) -> Path:
        stem = re.sub(r"[^\w -]+", "-", file_name.rpartition(".")[0] or file_name)[:50].strip("- ") or "upload"
        label = f"{stem}.json"
        while label in offered:
            label = f"new-{label}"
        try:
            (self.folder / what).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"the folder can't be made: {error.strerror}", source=str(self.folder / what)) from None
        return self.folder / what / label


def _changed(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


def _opened(load: Callable[[Path], T], path: Path) -> T:
    found: T = _opened_as_of(load, path, _changed(path))
    return found


@lru_cache(maxsize=4)
def _opened_as_of(load: Callable[[Path], Any], path: Path, _changed: int) -> Any:
    return load(path)
