"""Best play within a turn, worked backwards over all 252 hands at once, and the exact odds that follow.

A hand's value is a whole number, so results are the same on every machine. The bots use machine integers and
round down; the odds use Python's, scaled so that every division is exact.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tearsim.addons.checks import several, whole_number
from tearsim.addons.pentaquest.cards import (
    DICE,
    FACES,
    HAND_NUMBER,
    HANDS,
    Card,
    Dice,
    Power,
    as_hand,
    as_power,
    as_requirement,
    handfuls,
    hands_meeting,
    new_faces,
    without,
)
from tearsim.errors import InputError, within_limit

ROLLS: int = len(FACES) ** DICE
POWERS = tuple(Power)

#: A value for each of HANDS.
Values = NDArray[Any]
#: How many cards an army has of each of POWERS.
Army = tuple[int, ...]

_KEEPS = [kept for size in range(DICE + 1) for kept in combinations_with_replacement(FACES, size)]


def _padded(rows: list[list[int]]) -> NDArray[np.intp]:
    """Rows made equally long by repeating an entry, which leaves each one's best entry as it was."""
    width = max(map(len, rows))
    return np.array([row + row[:1] * (width - len(row)) for row in rows])


@cache
def _keeps() -> NDArray[np.intp]:
    """For each hand, the dice that can be kept from it, all five first."""
    number = {kept: n for n, kept in enumerate(_KEEPS)}
    return _padded([[number[kept] for kept in handfuls(hand)] for hand in HANDS])


@cache
def _rerolls() -> tuple[NDArray[np.intp], NDArray[np.int64], NDArray[np.intp]]:
    """A sparse matrix from kept dice to hands: the hands, their ways out of ROLLS, and where each row starts."""
    throws = [Counter(tuple(sorted(faces)) for faces in product(FACES, repeat=size)) for size in range(DICE + 1)]
    hands: list[int] = []
    ways, starts = [], []
    for kept in _KEEPS:
        starts.append(len(hands))
        for thrown, count in throws[DICE - len(kept)].items():
            hands.append(HAND_NUMBER[tuple(sorted(kept + thrown))])
            ways.append(count * len(FACES) ** len(kept))
    return np.array(hands), np.array(ways, dtype=np.int64), np.array(starts)


def _totals(values: Values) -> NDArray[Any]:
    """For each choice of kept dice, ROLLS times the mean value after rolling the rest."""
    hands, ways, starts = _rerolls()
    return np.add.reduceat(values.take(hands) * ways, starts)


def before_rolling(values: Values) -> int:
    return int(_totals(values)[0]) // ROLLS


def with_reroll(values: Values) -> Values:
    """What each hand is worth to a player who may first reroll any dice."""
    best: Values = (_totals(values) // ROLLS)[_keeps()].max(axis=1)
    return best


def best_keep(values: Values, hand: Dice) -> tuple[int, Dice]:
    """The value of the best reroll, and the dice that it keeps: of equal choices, the most."""
    choices = _keeps()[HAND_NUMBER[hand]]
    totals = _totals(values).take(choices)
    best = totals.argmax()
    return int(totals[best]) // ROLLS, _KEEPS[choices[best]]


@cache
def settings(power: Power, hand: Dice) -> list[tuple[int, int, int]]:
    """What a power can make of a hand: the new hand's number, the die's face and its new face."""
    return [
        (HAND_NUMBER[tuple(sorted((*without(hand, (face,)), to)))], face, to)
        for face in dict.fromkeys(hand)
        for to in new_faces(power, face)
    ]


@cache
def _neighbours(power: Power) -> NDArray[np.intp]:
    return _padded([[after for after, _, _ in settings(power, hand)] or [n] for n, hand in enumerate(HANDS)])


def _with_power(values: Values, power: Power) -> Values:
    return with_reroll(values) if power is Power.REROLL else values[_neighbours(power)].max(axis=1)


def count_powers(powers: Iterable[Power]) -> Army:
    return tuple(map(list(powers).count, POWERS))


def spending(army: Army) -> list[tuple[Power, Army]]:
    """Each power that an army has, and the army that is left once it is spent."""
    return [(POWERS[n], (*army[:n], count - 1, *army[n + 1 :])) for n, count in enumerate(army) if count]


def meeting(requirements: Iterable[str]) -> NDArray[np.bool_]:
    """Which hands meet at least one of the requirements."""
    hands = frozenset[Dice]().union(*map(hands_meeting, requirements))
    return np.array([hand in hands for hand in HANDS])


def with_armies(largest: Army, ending: Callable[[Army], Values]) -> dict[Army, Values]:
    """What each hand is worth with each part of an army to spend, given its worth if the turn ended there."""
    table: dict[Army, Values] = {}
    for army in product(*(range(count + 1) for count in largest)):
        best = ending(army)
        for power, left in spending(army):
            np.maximum(best, _with_power(table[left], power), out=best)
        table[army] = best
    return table


MAX_REROLLS = 100
MAX_ARMY = 15


@dataclass(frozen=True)
class Odds:
    """The chance of a claim, and the dice to keep in the next free reroll (None without dice or a reroll)."""

    probability: Fraction
    keep: Dice | None = None

    @property
    def fraction(self) -> str:
        return f"{self.probability.numerator}/{self.probability.denominator}"

    def to_dict(self) -> dict[str, object]:
        return {"probability": self.fraction} | ({} if self.keep is None else {"keep": list(self.keep)})


def odds(
    quests: str | Card | Iterable[str | Card],
    *,
    rerolls: int = 1,
    dice: str | Iterable[int] | None = None,
    army: Iterable[Power | str | Card] = (),
) -> Odds:
    """The chance of meeting a requirement, or any one of several, from these dice or from before the roll."""
    met = meeting(_requirements(quests))
    rerolls = whole_number(rerolls, "the number of rerolls", 0, MAX_REROLLS)
    hand = None if dice is None else as_hand(dice)
    powers = [each.power if isinstance(each, Card) else as_power(each) for each in several(army, "powers")]
    within_limit(len(powers), MAX_ARMY, "army cards for exact odds")

    certain = ROLLS ** (1 + rerolls + powers.count(Power.REROLL))
    counts = count_powers(powers)
    values = with_armies(counts, lambda _: met.astype(object) * certain)[counts]
    for _ in range(rerolls if hand is None else rerolls - 1):
        values = with_reroll(values)
    if hand is None:
        return Odds(Fraction(before_rolling(values), certain))
    if not rerolls:
        return Odds(Fraction(values[HAND_NUMBER[hand]], certain))
    value, keep = best_keep(values, hand)
    return Odds(Fraction(value, certain), keep)


def _requirements(quests: object) -> list[str]:
    listed = (quests,) if isinstance(quests, str | Card) else several(quests, "requirements or cards")
    if not listed:
        raise InputError("give at least one requirement, such as AAABB")
    return [each.requirement if isinstance(each, Card) else as_requirement(each) for each in listed]
