"""The dice, and the cards: what each asks of the dice, and what it can do to them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, zip_longest
from unicodedata import east_asian_width, normalize

from tearsim.addons.checks import clean_name, instance, repeated, several, whole_number
from tearsim.errors import InputError, RuleError, quote, suggest, within_limit

DICE = 5
FACES = range(1, 7)

#: Faces in rising order.
Dice = tuple[int, ...]

#: The 252 ways in which five dice can lie.
HANDS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, DICE))
HAND_NUMBER = {hand: number for number, hand in enumerate(HANDS)}


def as_faces(value: object) -> Dice:
    """Faces from a list of numbers, or from text such as `1 2 2` or `122`."""
    if isinstance(value, str):
        marks = "".join(value.replace(",", " ").split())
        if set(marks) - set("123456"):
            raise InputError(f"name dice by their faces, 1 to 6, not {quote(value)}")
        return tuple(sorted(map(int, marks)))
    if type(value) is tuple and all(type(face) is int and face in FACES for face in value):
        return tuple(sorted(value))  # the bots' way in, and several times quicker
    return tuple(sorted(whole_number(face, "a die's face", 1, 6) for face in several(value, "faces")))


def as_hand(value: object) -> Dice:
    faces = as_faces(value)
    if len(faces) != DICE:
        raise InputError(f"expected the faces of five dice, got {len(faces)}")
    return faces


def spell(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))


def without(dice: Dice, taken: Dice) -> Dice:
    """The dice that are left when some are picked up."""
    left = list(dice)
    try:
        for face in taken:
            left.remove(face)
    except ValueError:
        raise RuleError(f"only dice on the table can be used: {spell(taken)} is not among {spell(dice)}") from None
    return tuple(left)


def handfuls(dice: Dice) -> list[Dice]:
    """Every different choice among the dice, from all of them down to none."""
    return list(dict.fromkeys(some for size in range(len(dice), -1, -1) for some in combinations(dice, size)))


def chance(seed: int, purpose: str, number: int) -> int:
    """64 random bits. A hash, unlike `random`, gives a saved game the same dice in every version of Python."""
    return int.from_bytes(hashlib.blake2b(f"{seed} {purpose} {number}".encode(), digest_size=8).digest())


def roll(kept: Dice, seed: int, number: int) -> Dice:
    """The hand after a game's `number`th roll, of all but the kept dice."""
    bits = chance(seed, "roll", number)
    faces = list(kept)
    while len(faces) < DICE:
        bits, face = divmod(bits, 6)
        faces.append(face + 1)
    return tuple(sorted(faces))


MAX_CARDS = 250


class Power(StrEnum):
    """What spending a card does to the dice."""

    PLUS = "plus"
    MINUS = "minus"
    EITHER = "either"
    REROLL = "reroll"
    FLIP = "flip"


_POWER_WORDS = {
    word: power
    for power, words in {
        Power.PLUS: ("+", "+1", "1", "add", "add1", "plus1"),  # a spreadsheet turns +1 into 1
        Power.MINUS: ("-", "-1", "subtract", "subtract1", "minus1"),
        Power.EITHER: ("±", "±1", "+-", "+-1", "+/-", "+/-1"),
        Power.REROLL: ("re-roll",),
        Power.FLIP: ("opposite",),
    }.items()
    for word in (power.value, *words)
}


def _narrowed(text: str) -> str:
    """East Asian keyboards type full-width letters and digits."""
    return "".join(normalize("NFKC", sign) if east_asian_width(sign) == "F" else sign for sign in text)


def as_power(word: object) -> Power:
    text = _narrowed(word) if isinstance(word, str) else ""
    key = "".join(text.split()).casefold().replace("−", "-").removeprefix("'")
    if key not in _POWER_WORDS:
        raise InputError(f"unknown power {quote(word)}; {suggest(key, map(str, Power))}")
    return _POWER_WORDS[key]


def new_faces(power: Power, face: int) -> tuple[int, ...]:
    """What a power can set one die to. A reroll sets nothing."""
    steps = {Power.PLUS: (1,), Power.MINUS: (-1,), Power.EITHER: (-1, 1), Power.FLIP: (7 - 2 * face,)}
    return tuple(face + step for step in steps.get(power, ()) if face + step in FACES)


def as_requirement(text: object) -> str:
    """A requirement in capitals, without spaces or commas."""
    if not isinstance(text, str):
        raise InputError(f"expected a requirement as text, such as '66AA', got {quote(text)}")
    symbols = re.sub(r"[\s,]", "", _narrowed(text))
    if not re.fullmatch(f"[1-6A-Za-z]{{1,{DICE}}}", symbols):
        raise InputError(f"{quote(text)} is not a requirement: write one to five symbols, each 1 to 6 or a letter")
    return symbols.upper()


@lru_cache(maxsize=1024)
def hands_meeting(requirement: str) -> frozenset[Dice]:
    digits = Counter(int(symbol) for symbol in requirement if symbol.isdigit())
    groups = sorted(Counter(filter(str.isalpha, requirement)).values(), reverse=True)

    def meets(hand: Counter[int]) -> bool:
        # The largest group of letters takes the commonest face that the digits leave, and so on down.
        spare = sorted((hand - digits).values(), reverse=True)
        return digits <= hand and all(need <= have for need, have in zip_longest(groups, spare, fillvalue=0))

    return frozenset(hand for hand in HANDS if meets(Counter(hand)))


@dataclass(frozen=True, init=False)
class Card:
    """A quest while it lies face up, and a power once it is in an army."""

    name: str
    requirement: str
    power: Power

    def __init__(self, name: str, requirement: str, power: Power | str) -> None:
        object.__setattr__(self, "name", clean_name(name))
        object.__setattr__(self, "requirement", as_requirement(requirement))
        object.__setattr__(self, "power", as_power(power))

    def is_met(self, dice: str | Iterable[int]) -> bool:
        return as_hand(dice) in hands_meeting(self.requirement)


Cards = tuple[Card, ...]


def as_deck(cards: object) -> Cards:
    deck = tuple(instance(card, Card) for card in several(cards, "cards"))
    within_limit(len(deck), MAX_CARDS, "cards in a deck")
    if not deck:
        raise InputError("a deck needs at least one card")
    if again := repeated(card.name for card in deck):
        raise InputError(*(f"two cards are named {quote(name)}" for name in again))
    return deck


def position(cards: Sequence[Card], name: object) -> int | None:
    """Where the card of that name lies, whatever the letter case."""
    for place, card in enumerate(cards):
        if card.name == name:
            return place
    wanted = clean_name(name).casefold()
    return next((place for place, card in enumerate(cards) if card.name.casefold() == wanted), None)
