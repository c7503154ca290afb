"""Pentaquest: five dice, five quests, and an army of the cards that you have won."""

from tearsim.addons.pentaquest.bots import choose_move
from tearsim.addons.pentaquest.cards import Card
from tearsim.addons.pentaquest.chances import odds
from tearsim.addons.pentaquest.files import load_deck, load_game, print_deck, save_deck, save_game
from tearsim.addons.pentaquest.game import Claim, Game, GiveUp, Player, Reroll, Spend, new_game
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
    "print_deck",
    "save_deck",
    "save_game",
    "simulate",
]
