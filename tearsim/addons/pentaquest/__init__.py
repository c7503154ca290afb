"""Pentaquest: five dice, five quests, and an army of the cards that you have won."""

from tearsim.addons.pentaquest.bots import choose_move
from tearsim.addons.pentaquest.cards import Card
from tearsim.addons.pentaquest.chances import odds
from tearsim.addons.pentaquest.decks import load_deck, save_deck
from tearsim.addons.pentaquest.game import Game, Player, new_game
from tearsim.addons.pentaquest.moves import Claim, GiveUp, Reroll, Spend
from tearsim.addons.pentaquest.saves import load_game, save_game
from tearsim.addons.pentaquest.simulation import simulate

__all__ = [
    "Card",
    "Claim",
    "Game",
    "GiveUp",
    "Player",
    "Reroll",
    "Spend",
    "choose_move",
    "load_deck",
    "load_game",
    "new_game",
    "odds",
    "save_deck",
    "save_game",
    "simulate",
]
