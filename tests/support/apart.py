"""Positions of You're Tearing Me Apart, built to order."""

from dataclasses import replace
from random import Random

from tearsim.addons.apart import Campaign, Player, Settings, choose_move
from tearsim.addons.apart.campaign import Game
from tearsim.addons.apart.cards import COLOURS, OWNED, in_order
from tearsim.addons.apart.halves import tear_card
from tearsim.addons.apart.tableau import Tableau

STEADY = Settings(scatter=0)


def row(names, y=200):
    """Cards edge to edge from the left. A dash leaves a gap."""
    return Tableau(tuple((card, (35.0 + 63 * n, y)) for n, card in enumerate(names.split()) if card != "-"))


def side(seat, *, hand="", table="", torn="", deck=None):
    """A player with these cards. The rest fill the hand and the deck; given a `deck`, they are discards."""
    tableau = row(table) if isinstance(table, str) else table
    used = {*hand.split(), *tableau.cards, *torn.split(), *(deck or "").split()}
    rest = [card for card in OWNED[seat] if card not in used]
    held = hand.split()
    while len(held) < 5 and deck != "":
        held.append(rest.pop())
    return Player(
        COLOURS[seat],
        hand=in_order(held),
        deck=tuple(rest if deck is None else deck.split()),
        discards=() if deck is None else tuple(rest),
        tableau=tableau,
        halves=tuple(half for card in torn.split() for half in tear_card(card, Random(card))),
    )


def red(**cards):
    return side(0, **cards)


def black(**cards):
    return side(1, **cards)


def position(first=None, second=None, *, before=(), **changes):
    """Red to move, with a hand that never strays. `before` holds the scores of earlier games."""
    games = (*(Game(0, scores) for scores in before), Game(0))
    return replace(
        Campaign(players=(first or red(), second or black()), games=games, settings=STEADY, seed=1), **changes
    )


def after(campaign, *moves):
    for move in moves:
        campaign = campaign.apply(move)
    return campaign


def moments(campaign, bot, games=24):
    """The campaign as it is, and after each of a bot's moves. A campaign need not end, so the games are capped."""
    yield campaign
    while not campaign.outcome and (campaign.phase != "deal" or len(campaign.games) < games):
        campaign = campaign.apply(choose_move(campaign, bot=bot))
        yield campaign
