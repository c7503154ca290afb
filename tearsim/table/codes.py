"""Short codes that give a friend the same sheet, deal and house rules.

A code is one number in mixed radix, written in Crockford's base 32. From its lowest digit: a check, the layout's seed,
a hint of which sheet it is, the house rules, and each card's place in the deck. The check covers the icons and the
cards' quests, so a typing error, another deck or another release's layout is refused and never dealt wrongly.
"""

import hashlib
import json
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from tearsim.errors import InputError
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.language import _
from tearsim.quest.cards import Card, CardType, Deck
from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.sheet import Sheet
from tearsim.table.events import Setup

#: Layout seeds are below this. Fresh ones take the lower half; a daily one is its date's ordinal, in the upper half.
SEEDS = 2**20

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011", " -")
_LONGEST = 40
_GROUP = 4
_CHECKS = 2**15
_SHEET_HINTS = 32
_MINUTES: tuple[Literal[2, 3, 4, 5] | None, ...] = (2, 3, 4, 5, None)


def layout_words(seed: int | None) -> str:
    if seed is None:
        return ""
    if seed < SEEDS // 2:
        return _("fresh layout")
    return _("daily sheet of {date}", date=str(np.datetime64("0001-01-01") + (seed - 1)))


def game_code(game: Game, layout_seed: int | None) -> str:
    settings, cards = game.settings, (game.boss, *game.monsters, *game.bonuses)
    minutes = next((n for n, minutes in enumerate(_MINUTES) if minutes == settings.minutes), _MINUTES.index(None))
    switches = (settings.from_edge, settings.neck > 0, settings.meter is not None, bool(game.bonuses))
    digits = [(0, 2)] if layout_seed is None else [(1, 2), (layout_seed, SEEDS)]
    digits += [(_sheet_hint(game.sheet), _SHEET_HINTS), (minutes, len(_MINUTES)), *((int(on), 2) for on in switches)]
    for card in cards:
        pile = _pile(game.deck, card.type)
        digits.append((pile.index(card), len(pile)))
    payload = 0
    for digit, radix in reversed(digits):
        payload = payload * radix + digit
    number, letters = payload * _CHECKS + _check(payload, game.sheet, cards), ""
    while number or len(letters) < 2 * _GROUP:
        number, digit = divmod(number, len(_ALPHABET))
        letters += _ALPHABET[digit]
    return "-".join(textwrap.wrap(letters, math.ceil(len(letters) / (len(letters) // _GROUP))))


@dataclass(frozen=True)
class GameCode:
    """What a code says before its sheet and deck are known."""

    layout_seed: int | None
    minutes: Literal[2, 3, 4, 5] | None
    from_edge: bool
    neck: bool
    meter: bool
    bonuses: bool
    _sheet_hint: int
    _card_digits: int
    _number: int

    @classmethod
    def read(cls, text: str) -> Self:
        letters = text.strip().upper().translate(_MISREAD)
        if not 0 < len(letters) <= _LONGEST or not set(letters) <= set(_ALPHABET):
            raise InputError(_("That is not a game’s code, which looks like K7QF-2M9X."))
        number = sum(_ALPHABET.index(letter) * len(_ALPHABET) ** place for place, letter in enumerate(letters))
        rest = number // _CHECKS

        def take(radix: int) -> int:
            nonlocal rest
            rest, digit = divmod(rest, radix)
            return digit

        seed = take(SEEDS) if take(2) else None
        hint, minutes = take(_SHEET_HINTS), _MINUTES[take(len(_MINUTES))]
        from_edge, neck, meter, bonuses = (bool(take(2)) for _switch in range(4))
        return cls(seed, minutes, from_edge, neck, meter, bonuses, hint, rest, number)

    def may_mean(self, sheet: Sheet) -> bool:
        """False if the code is neither for this sheet nor for a fresh layout of it."""
        return _sheet_hint(sheet) == self._sheet_hint

    def setup(self, sheet: str, deck: str | None, boss: str) -> Setup:
        """The set-up that is nearest to the code's game, to offer for the next one."""
        house_rules = {"from_edge": self.from_edge, "neck": self.neck, "meter": self.meter}
        setup = Setup(sheet=sheet, deck=deck, boss=boss, bonuses=self.bonuses, minutes=self.minutes)
        return setup.model_copy(update=house_rules | {"layout": "printed" if self.layout_seed is None else "fresh"})

    def cards(self, sheet: Sheet, deck: Deck) -> list[Card] | None:
        """The boss, the monsters and any bonuses; None if the code was made for another layout or deck."""
        types: list[CardType] = ["boss"]
        types += ["monster"] * ROUNDS
        types += ["bonus"] * (ROUNDS if self.bonuses else 0)
        rest, cards = self._card_digits, []
        for card_type in types:
            if not (pile := _pile(deck, card_type)):
                return None
            rest, place = divmod(rest, len(pile))
            cards.append(pile[place])
        payload, check = divmod(self._number, _CHECKS)
        return cards if not rest and check == _check(payload, sheet, cards) else None


def _pile(deck: Deck, card_type: CardType) -> list[Card]:
    return [card for card in deck.cards if card.type == card_type]


def _sheet_hint(sheet: Sheet) -> int:
    return _digest(sheet.name) % _SHEET_HINTS


def _check(payload: int, sheet: Sheet, cards: Sequence[Card]) -> int:
    icons = sheet_to_dict(sheet)
    quests = [
        [card.id, card.goal and card.goal.points, [[sorted(quest.front), quest.points] for quest in card.quests]]
        for card in cards
    ]
    return _digest([payload, icons["front"], icons.get("back"), quests]) % _CHECKS


def _digest(data: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(data, sort_keys=True).encode()).digest()[:8])
