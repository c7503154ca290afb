from dataclasses import replace

import pytest

import tearsim
from support import plain
from support.balance import QUICK
from tearsim.design.balance.games import WholeGames


def games(*totals, playable=True):
    def part(total):
        return {"points": [total - 3, 2, 1], "paper": [1, 0.5, 0.25], "playable": [True, True, playable]}

    return WholeGames(tuple({"bots": {"expert": part(a), "novice": part(b)}} for a, b in totals))


def test_skill_is_the_experts_lead_and_a_tie_is_half_a_win():
    found = games((30, 10), (20, 20))
    assert (found.points("expert"), found.skill, found.expert_wins) == ([22, 2, 1], 10, 0.75)


@pytest.mark.parametrize(
    "totals, share",
    [
        ([(30, 10), (40, 20), (50, 30)], 1),
        ([(30, 10), (30, 20), (40, 10), (40, 20)], 0),
        ([(30, 10), (40, 20)], None),
        ([(30, 10), (30, 20), (30, 30)], None),
    ],
)
def test_the_deals_share_is_what_the_bots_totals_have_in_common(totals, share):
    assert games(*totals).to_dict()["deal_share"] == share


def test_a_sheet_that_one_round_uses_up_runs_out_of_paper():
    def card(name, card_type):
        return {"id": name, "type": card_type, "quests": [{"front": {"cyclops": 1}, "points": 5}]}

    deck = tearsim.load_deck({"cards": [card("giant", "boss"), *(card(name, "monster") for name in "abc")]})
    sheet = replace(plain.sheet([plain.icon("cyclops", 12, 12)], size=[40, 40]), deck=deck)
    report = tearsim.balance(sheet, games=2, workers=1, **QUICK)
    (found,) = report.to_dict()["sheets"]
    expert = found["games"]["bots"]["expert"]
    assert (found["games"]["count"], expert["mean"], expert["out_of_paper"]) == (2, 5, 1)
    assert "out-of-paper" in [one["code"] for one in found["advice"]]
    assert "Whole games" in report.to_html()
