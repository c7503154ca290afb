"""The four things that a player can do. Cards are named by their names, and dice by their faces."""

from dataclasses import KW_ONLY, dataclass

from tearsim.addons.pentaquest.cards import Card, Power, new_faces
from tearsim.addons.pentaquest.dice import Dice, handfuls


@dataclass(frozen=True, slots=True)
class Reroll:
    """Roll these dice again, for free."""

    dice: Dice


@dataclass(frozen=True, slots=True)
class Spend:
    """Use an army card's power on these dice. `to` is the new face, which only `either` needs."""

    card: str
    dice: Dice
    _: KW_ONLY
    to: int | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    """Take a face-up card whose requirement the dice meet."""

    card: str


@dataclass(frozen=True, slots=True, kw_only=True)
class GiveUp:
    """End the turn with no claim. Among several players, one who has an army names a card to discard."""

    discard: str | None = None


Move = Reroll | Spend | Claim | GiveUp


def spend_to_set(card: Card, face: int, to: int) -> Spend:
    return Spend(card.name, (face,), to=to if card.power is Power.EITHER else None)


def ways_to_spend(card: Card, dice: Dice) -> list[Spend]:
    if card.power is Power.REROLL:
        return [Spend(card.name, some) for some in handfuls(dice) if some]
    return [spend_to_set(card, face, to) for face in dict.fromkeys(dice) for to in new_faces(card.power, face)]
