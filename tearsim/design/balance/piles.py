"""The cards that a sheet can be played with, and even deals of them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import TypedDict, get_args

import numpy as np

from tearsim.errors import RuleError, within_limit
from tearsim.quest.cards import Card, CardType, Deck
from tearsim.quest.game import ROUNDS
from tearsim.quest.sheet import Sheet
from tearsim.solver.geometry import Flags

MAX_DEALS = 500
#: Every fifth game has bonus cards.
_BONUS_TURN = 5


class GameDeal(TypedDict):
    """Ids of cards. A boss or the monsters are missing only if none suits the sheet."""

    boss: str | None
    monsters: list[str]
    bonuses: list[str]


class Piles:
    def __init__(self, sheet: Sheet, deck: Deck) -> None:
        self.bosses, self.monsters, self.bonuses = (deck.suited(card_type, sheet) for card_type in get_args(CardType))
        if not self.bosses and not self.monsters:
            raise RuleError("no boss or monster card of the deck can be completed on this sheet; is it the right deck?")
        #: Those with quests. Arrays by card or by quest are in this order.
        self.cards = [card for card in (*self.bosses, *self.monsters, *self.bonuses) if card.quests]
        self.quests = [quest for card in self.cards for quest in card.quests]
        self.points = tuple(quest.points for quest in self.quests)
        self.card_of = np.array([n for n, card in enumerate(self.cards) for _ in card.quests])
        self._first_quests = [0, *accumulate(len(card.quests) for card in self.cards)]
        self.numbers = {card.id: n for n, card in enumerate(self.cards)}
        self.is_boss, self.is_monster, self.is_bonus = (
            np.array([card.type == card_type for card in self.cards]) for card_type in get_args(CardType)
        )
        self.can_deal = bool(self.bosses) and len(self.monsters) >= ROUNDS
        deals = len(self.bosses) * len(self.monsters) + self.is_bonus.sum()
        within_limit(deals, MAX_DEALS, "deals of cards to solve on a sheet")

    def quest_number(self, card_id: str, quest: int) -> int:
        return self._first_quests[self.numbers[card_id]] + quest

    def game_count(self, plain: int) -> int:
        """How many games have at least so many without bonus cards, and if they can, every pair in every round."""
        block = max(len(self.bosses), 1) * max(len(self.monsters), 1)
        even = -(-plain // block) * block
        plain = even if even <= 1.5 * plain else plain
        return plain + plain // (_BONUS_TURN - 1) * bool(self.bonuses)

    def deal(self, seed: int, number: int) -> GameDeal:
        """The cards of a run's game. Bosses take turns, and each monster comes equally often in each round."""
        earlier, place = divmod(number, _BONUS_TURN) if self.bonuses else (0, 0)
        with_bonus = place == _BONUS_TURN - 1
        turn, boss = divmod(earlier if with_bonus else number - earlier, max(len(self.bosses), 1))
        return GameDeal(
            boss=self.bosses[boss].id if self.bosses else None,
            monsters=_in_turn(self.monsters, seed, turn, ROUNDS * boss),
            bonuses=_in_turn(self.bonuses, seed, ROUNDS * earlier, 0) if with_bonus else [],
        )

    def dealt(self, deals: Sequence[GameDeal]) -> Flags:
        """By game, round and card."""
        dealt = np.zeros((len(deals), ROUNDS, len(self.cards)), dtype=bool)
        for game, deal in enumerate(deals):
            for n in range(ROUNDS):
                ids = deal["boss"] or "", *deal["monsters"][n : n + 1], *deal["bonuses"][n : n + 1]
                dealt[game, n, [self.numbers[one] for one in ids if one in self.numbers]] = True
        return dealt


def _in_turn(pile: Sequence[Card], seed: int, turn: int, shift: int) -> list[str]:
    """Three cards in a row from a shuffled pile. After a turn for each card it is reversed, and then shuffled again."""
    if not pile:
        return []
    block = turn // len(pile)
    order = np.random.default_rng([seed, block // 2]).permutation(len(pile))[:: -1 if block % 2 else 1]
    return [pile[order[(turn + shift + n) % len(pile)]].id for n in range(ROUNDS)]
