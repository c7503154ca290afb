"""Values as Python callers really pass them."""

import numpy as np
import pytest
import shapely

import tearsim
from support.plain import DECK, box, icon, row, sheet

LINE = [[0, 30], [70, 30], [70, 0]]
PAGE = sheet(row("sword", "sword", "cyclops"))


@pytest.mark.parametrize("points", [LINE, np.array(LINE)])
def test_one_bare_tear_is_told_to_go_in_a_list(points):
    with pytest.raises(tearsim.InputError, match=r"^expected a list of tears, got the points of one"):
        tearsim.score(PAGE, points, [])


def test_a_shapely_lines_coords_are_a_tear():
    assert tearsim.load_tears([shapely.LineString(LINE).coords]) == tearsim.load_tears([LINE])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"monsters": 3}, "monsters must be a list of card ids"),
        ({"monsters": "mob"}, "monsters must be a list of card ids"),
        ({"bonuses": None}, "bonuses must be a list of card ids"),
        ({"seed": np.array([1, 2])}, "seed must be a whole number"),
        ({"settings": {}}, "settings must be"),
    ],
)
def test_a_deal_refuses_values_of_the_wrong_type(options, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.new_game(PAGE, DECK, ["Red"], **{"monsters": ["slime", "bird", "goblin"]} | options)


@pytest.mark.parametrize(("card_type", "page", "words"), [("boss", "meadow", "load_sheet"), ("bosses", PAGE, "'boss'")])
def test_suited_cards_need_a_real_type_and_sheet(card_type, page, words):
    with pytest.raises(tearsim.InputError, match=words):
        DECK.suited(card_type, page)


@pytest.mark.parametrize("spelling", ["E\u0301pe\u0301e longue", "\xe9p\xe9e\xa0longue"])
def test_names_that_look_alike_match(spelling):
    name = "\xe9p\xe9e longue"
    page = tearsim.load_sheet(
        {"size": [100, 100], "kinds": {name: {"category": "weapon"}}, "front": [icon(spelling, 10, 10)]}
    )
    card = {"id": spelling, "type": "monster", "quests": [{"front": {spelling: 1}, "points": 4}]}
    assert tearsim.score(page, [box(1, 1, 30, 30)], [tearsim.load_deck({"cards": [card]})[name]]).total == 4


def test_a_deal_takes_the_decks_cards_as_well_as_their_ids():
    meadow, deck = tearsim.load_sheet("meadow"), tearsim.load_deck()
    game = tearsim.new_game(meadow, deck, ["A"], boss=deck["sly-cyclops"], monsters=[deck["bird"], "slime", "goblin"])
    assert [card.id for card in game.cards(1)] == ["sly-cyclops", "bird"]
