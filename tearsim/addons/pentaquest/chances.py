"""Exact odds of a claim under best play."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from tearsim.addons.checks import several, whole_number
from tearsim.addons.pentaquest import lookahead
from tearsim.addons.pentaquest.cards import Card, Power, as_power, as_requirement
from tearsim.addons.pentaquest.dice import HAND_NUMBER, Dice, as_hand
from tearsim.errors import InputError, within_limit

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
    met = lookahead.meeting(_requirements(quests))
    rerolls = whole_number(rerolls, "the number of rerolls", 0, MAX_REROLLS)
    hand = None if dice is None else as_hand(dice)
    powers = [each.power if isinstance(each, Card) else as_power(each) for each in several(army, "powers")]
    within_limit(len(powers), MAX_ARMY, "army cards for exact odds")

    certain = lookahead.ROLLS ** (1 + rerolls + powers.count(Power.REROLL))
    counts = lookahead.count_powers(powers)
    values = lookahead.with_armies(counts, lambda _: met.astype(object) * certain)[counts]
    for _ in range(rerolls if hand is None else rerolls - 1):
        values = lookahead.with_reroll(values)
    if hand is None:
        return Odds(Fraction(lookahead.before_rolling(values), certain))
    if not rerolls:
        return Odds(Fraction(values[HAND_NUMBER[hand]], certain))
    value, keep = lookahead.best_keep(values, hand)
    return Odds(Fraction(value, certain), keep)


def _requirements(quests: object) -> list[str]:
    listed = (quests,) if isinstance(quests, str | Card) else several(quests, "requirements or cards")
    if not listed:
        raise InputError("give at least one requirement, such as AAABB")
    return [each.requirement if isinstance(each, Card) else as_requirement(each) for each in listed]
