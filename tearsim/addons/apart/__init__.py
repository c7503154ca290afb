"""You're Tearing Me Apart: two players, one deck, and a campaign that tears it up."""

from tearsim.addons.apart.bots import choose_move
from tearsim.addons.apart.campaign import Campaign, new_campaign
from tearsim.addons.apart.moves import Claim, Deal, Decline, Discard, Draw, Play, Replace, Score, Tear
from tearsim.addons.apart.player import Player
from tearsim.addons.apart.saves import load_campaign, save_campaign
from tearsim.addons.apart.settings import Settings, load_settings
from tearsim.addons.apart.simulation import simulate

__all__ = [
    "Campaign",
    "Claim",
    "Deal",
    "Decline",
    "Discard",
    "Draw",
    "Play",
    "Player",
    "Replace",
    "Score",
    "Settings",
    "Tear",
    "choose_move",
    "load_campaign",
    "load_settings",
    "new_campaign",
    "save_campaign",
    "simulate",
]
