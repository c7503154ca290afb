"""A value of each type that the public functions return, by the name that promises.txt gives the type."""

from functools import cache

import tearsim
from tearsim.addons import apart, pentaquest

_FRONT = [("cyclops", 12, 12), ("sword", 30, 10), ("sword", 10, 32), ("axe", 60, 50), ("skeleton", 42, 50)]
_CUT = [[[0, 41], [70, 41]]]


@cache
def public_values():
    """Public classes go by their full names. Others, which only come back from a call, start with a capital."""
    values = {**_main_game(), **_pentaquest(), **_apart()}
    modules = [tearsim, pentaquest, apart]
    public = {getattr(m, name): f"{m.__name__}.{name}" for m in modules for name in m.__all__}
    return {public.get(type(value), name): value for name, value in values.items()}


def _main_game():
    deck, meadow = tearsim.load_deck(), tearsim.load_sheet("meadow")
    sheet = tearsim.load_sheet({"size": [70, 60], "front": [{"kind": k, "at": at, "size": 12} for k, *at in _FRONT]})
    cards = [deck["tough-cyclops"], deck["skeleton"]]
    result = tearsim.score(sheet, _CUT, cards)
    game = tearsim.new_game(meadow, deck, ["Red"]).play("Red", _CUT)
    standings, findings = tearsim.replay(game), tearsim.check(sheet, clearance=10)
    monsters = [deck["skeleton"], deck["slime"], deck["bird"]]
    simulation = tearsim.simulate(meadow, ["novice"], games=1, workers=1)
    return {
        "Sheet": sheet,
        "Icon": sheet.front[0],
        "Kind": sheet.front[0].kind,
        "Deck": deck,
        "Card": cards[0],
        "Tear": result.tears[0],
        "Result": result,
        "Piece": result.pieces[0],
        "Face": result.pieces[0].front,
        "Settings": result.settings,
        "Game": game,
        "Standings": standings,
        "Standing": standings.players[0],
        "ScoredRound": standings.players[0].rounds[0],
        "Findings": findings,
        "Finding": (*findings.errors, *findings.warnings)[0],
        "Plan": tearsim.solve(sheet, cards, effort=0.05),
        "GamePlan": tearsim.solve_game(meadow, cards[0], monsters, effort=0.01),
        "Spread": tearsim.wobble(sheet, _CUT, cards, trials=2),
        "Balance": tearsim.balance(sheet, effort=0.05, workers=1),
        "Quest": cards[0].quests[0],
        "Advice": tearsim.advise(game, effort=0.01),
        "Simulation": simulation,
        "SimulatedPlayer": simulation.players[0],
        "Tuning": tearsim.tune(sheet, effort=0.01, only="points", workers=1),
        "Widget": tearsim.widget(sheet, cards),
        "InputError": tearsim.InputError("example"),
    }


def _pentaquest():
    deck = pentaquest.load_deck()
    game = pentaquest.new_game(deck, seed=1)
    while game.outcome is None:
        game = game.apply(pentaquest.choose_move(game, bot="greedy"))
    return {
        "PentaquestCard": deck[0],
        "PentaquestGame": game,
        "PentaquestPlayer": game.players[0],
        "PentaquestOutcome": game.outcome,
        "PentaquestOdds": pentaquest.odds("AAAAA"),
        "PentaquestReport": pentaquest.simulate(deck, games=2, players=["greedy"]),
    }


def _apart():
    campaign, found = apart.new_campaign(seed=1), {}
    while campaign.outcome is None:
        campaign = campaign.apply(apart.choose_move(campaign, bot="greedy"))
        found |= {"ApartThrow": campaign.player.throw} if campaign.player.throw else {}
        found |= {"ApartHalf": campaign.player.reserve[0]} if campaign.player.reserve else {}
    return found | {
        "ApartCampaign": campaign,
        "ApartPlayer": campaign.players[0],
        "ApartTableau": campaign.players[0].tableau,
        "ApartGame": campaign.games[0],
        "ApartOutcome": campaign.outcome,
        "ApartSettings": campaign.settings,
        "ApartReport": apart.simulate(campaigns=1, players=["greedy", "greedy"], max_games=1),
    }
