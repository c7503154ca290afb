"""Two bots. Both look ahead through the turn; they differ in what they want from it.

Each face-up card has a table of what every hand is worth when playing for that card with every army. The bot
takes the move that leads to the best mean, counting each hand for the card that suits it best.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from tearsim.addons.checks import as_bot, instance
from tearsim.addons.pentaquest.cards import HAND_NUMBER, Card, Power, without
from tearsim.addons.pentaquest.chances import (
    POWERS,
    Army,
    Values,
    best_keep,
    count_powers,
    meeting,
    odds,
    settings,
    spending,
    with_armies,
)
from tearsim.addons.pentaquest.game import BOTS, Claim, Game, GiveUp, Move, Reroll, Spend, spend_to_set
from tearsim.errors import RuleError

_POINT = 1_000_000  # values are whole millionths of a point
#: Cards of each power that a bot plans with: usually, and before it gives up a solo game.
_SIGHT, _LAST_SIGHT = 2, 5
_USUAL_ARMY = (_SIGHT,) * len(POWERS)

_Table = dict[Army, Values]


@dataclass(frozen=True, eq=False)
class _Taste:
    """What the end of a turn is worth to a bot, in points."""

    #: For any claim, and more for each halving of the card's odds: a hard card left behind clogs the zone.
    claim: float
    hardness: float
    #: For each army card, by power.
    cards: tuple[float, ...]
    #: Whether the army is worth anything after a miss.
    survives: bool = False

    def army(self, army: Army) -> float:
        return sum(worth * count for worth, count in zip(self.cards, army, strict=True))

    def of_claim(self, requirement: str, power: Power) -> float:
        hardness = -math.log2(odds(requirement).probability)
        return self.claim + self.hardness * hardness + self.cards[POWERS.index(power)]

    def of_miss(self, army: Army) -> int:
        if not self.survives:
            return 0
        return round(_POINT * max((self.army(left) for _, left in spending(army)), default=0))


_WORTH = (1.0, 1.0, 1.15, 1.0, 1.0)  # `either` does the work of two powers
_CAREFUL_ALONE = _Taste(claim=25, hardness=0.4, cards=_WORTH)
_CAREFUL_IN_COMPANY = _Taste(claim=0.3, hardness=0.01, cards=_WORTH, survives=True)
#: Only this turn's chance counts; the army breaks ties.
_GREEDY = _Taste(claim=1000, hardness=0, cards=(0.001,) * len(POWERS))


def _work_out(taste: _Taste, requirement: str, power: Power, sight: Army = _USUAL_ARMY) -> _Table:
    met, prize = meeting([requirement]), taste.of_claim(requirement, power)

    def ending(army: Army) -> Values:
        return np.where(met, round(_POINT * (prize + taste.army(army))), taste.of_miss(army)).astype(np.int32)

    return with_armies(sight, ending)


_usual_table = lru_cache(maxsize=512)(_work_out)  # room for the largest deck and both bots


def choose_move(game: Game, *, bot: str = "careful") -> Move:
    """A bot's move for the player whose turn it is. It sees only what a player sees."""
    if instance(game, Game).outcome:
        raise RuleError("no move can be made once the game is over")
    taste = _GREEDY if as_bot(bot, BOTS) == "greedy" else _CAREFUL_ALONE if game.solo else _CAREFUL_IN_COMPANY
    held = count_powers([card.power for card in game.player.army])
    army = tuple([min(count, _SIGHT) for count in held])
    move = _best_move(game, taste, army, [_usual_table(taste, card.requirement, card.power) for card in game.zone])
    if move is None and game.solo and held != army:
        army = tuple(min(count, _LAST_SIGHT) for count in held)
        move = _best_move(game, taste, army, [_work_out(taste, c.requirement, c.power, army) for c in game.zone])
    return move or _give_up(game, taste)


def _best_move(game: Game, taste: _Taste, army: Army, tables: list[_Table]) -> Move | None:
    def zone_values(army: Army) -> Values:
        return reduce(np.maximum, [table[army] for table in tables])

    if game.free_reroll:
        _, keep = best_keep(zone_values(army), game.dice)
        if keep != game.dice:
            return Reroll(without(game.dice, keep))
    hand = HAND_NUMBER[game.dice]
    worth = [table[army].item(hand) for table in tables]
    target = game.zone[worth.index(max(worth))]
    if target.is_met(game.dice):
        return Claim(target.name)
    return _best_spend(game, army, zone_values, to_beat=taste.of_miss(army))


def _best_spend(game: Game, army: Army, zone_values: Callable[[Army], Values], *, to_beat: int) -> Spend | None:
    best = None
    for power, left in spending(army):
        values = zone_values(left)
        if power is Power.REROLL:
            value, keep = best_keep(values, game.dice)
            if value > to_beat and keep != game.dice:
                to_beat, best = value, Spend(card_with(game, power).name, without(game.dice, keep))
        for hand, face, to in settings(power, game.dice):
            if values.item(hand) > to_beat:
                to_beat, best = values.item(hand), spend_to_set(card_with(game, power), face, to)
    return best


def _give_up(game: Game, taste: _Taste) -> GiveUp:
    if not game.miss_costs_a_card:
        return GiveUp()
    return GiveUp(discard=min(game.player.army, key=lambda card: taste.cards[POWERS.index(card.power)]).name)


def card_with(game: Game, power: Power) -> Card:
    """The oldest card with that power in the army of the player whose turn it is."""
    for card in game.player.army:
        if card.power is power:
            return card
    raise RuleError(f"a power needs an army card that has it, and your army has no {power} card")
