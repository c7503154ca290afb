from collections import Counter
from dataclasses import replace

import pytest

import tearsim
from support import plain
from support.balance import DECK, QUICK, SHEET
from tearsim.design.balance.games import misprint
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.prices import Prices
from tearsim.design.balance.rating import game_count


def card(name, card_type, *quests):
    return {"id": name, "type": card_type, "quests": [{"front": front, "points": points} for front, points in quests]}


def test_a_rating_deals_each_boss_with_each_monster_in_each_round_equally_often():
    sheet, deck = tearsim.load_sheet("meadow"), tearsim.load_deck()
    piles = Piles(sheet, deck)
    deals = [piles.deal(0, n) for n in range(game_count(piles, 1))]
    met = Counter((one["boss"], *place) for one in deals if not one["bonuses"] for place in enumerate(one["monsters"]))
    assert (len(deals), len(met), set(met.values())) == (40, 4 * 3 * 4, {2})
    assert {name for one in deals for name in one["bonuses"]} == {one.id for one in piles.bonuses}
    for deal in deals:
        tearsim.new_game(sheet, deck, ["A", "B"], **deal)


def test_a_sheet_that_one_round_uses_up_is_not_balanced():
    cards = [card(name, "monster" if len(name) == 1 else "boss", ({"cyclops": 1}, 5)) for name in ("giant", *"abc")]
    sheet = replace(
        plain.sheet([plain.icon("cyclops", 12, 12)], size=[40, 40]), deck=tearsim.load_deck({"cards": cards})
    )
    report = tearsim.balance(sheet, games=2, workers=1, **QUICK)
    (found,) = report.to_dict()["sheets"]
    expert = found["games"]["bots"]["expert"]
    assert (found["games"]["count"], expert["mean"], expert["out_of_paper"]) == (2, 5, 1)
    assert (found["measures"]["even_rounds"], found["balanced"], found["games"]["opening"]["good"]) == (0, False, 0)
    actions = {one["code"]: one["action"] for one in found["advice"]}
    assert actions["out-of-paper"] == {"command": "balance", "only": None, "length": 420}
    assert "Is there more than one good opening?" in report.to_html()


def test_a_misprint_loses_the_treasure_that_it_pushes_over_a_tear():
    # The chest is 1.5 mm from the tear, and its core 1.6: three directions of eight cross that at 3 mm, one at 2 mm.
    result = tearsim.score(SHEET, [plain.down(15.5)], [DECK["giant"]])
    lost = [sum(misprint([result], offset, way)["changes"][0] for way in range(8)) for offset in (1, 2, 3)]
    assert lost == [0, -2, -6]
    assert misprint([result], 3, 4)["losses"] == {"chest-1": 2}


SLIMES = plain.sheet(plain.row("slime", "slime", "slime", "cyclops", "bird"))


def repaired(*cards, fixed=(), upward=True):
    piles = Piles(SLIMES, tearsim.load_deck({"cards": list(cards)}))
    return Prices(piles, fixed).repaired(piles.points, upward=upward)


@pytest.mark.parametrize(
    "points, up, down",
    [((3, 4, 5), (3, 6, 9), (1, 3, 5)), ((6, 8, 10), (3, 6, 10), (3, 6, 10)), ((20, 50, 80), (20, 50, 80), None)],
)
def test_a_larger_quest_never_pays_less_for_each_icon(points, up, down):
    slime = card("slime", "monster", *(({"slime": n}, value) for n, value in enumerate(points, 1)))
    assert (repaired(slime), repaired(slime, upward=False)) == (up, down or up)


def test_a_boss_pays_more_than_a_monster_quest_of_its_size_unless_both_are_locked():
    cards = card("giant", "boss", ({"cyclops": 1, "bird": 1}, 3)), card("slime", "monster", ({"slime": 2}, 5))
    assert [repaired(*cards, fixed=ids) for ids in ([], ["giant"], ["giant", "slime"])] == [(6, 5), (3, 2), (3, 5)]


def test_a_condition_makes_a_quest_harder():
    slime = card("slime", "monster", ({"slime": 1}, 2), ({"slime": 1}, 4))
    slime["quests"][0]["max_area"] = 400
    assert repaired(slime) == (5, 4)
