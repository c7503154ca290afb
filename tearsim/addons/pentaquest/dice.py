"""Five dice, named by their faces, and the seeded chance that rolls them."""

import hashlib
from collections.abc import Iterable
from itertools import combinations, combinations_with_replacement

from tearsim.addons.checks import several, whole_number
from tearsim.errors import InputError, RuleError, quote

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
