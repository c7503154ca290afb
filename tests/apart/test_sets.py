from itertools import combinations
from random import Random

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from support.apart import after, position, red, row
from tearsim.addons.apart import Play, Settings
from tearsim.addons.apart.cards import OWNED, RANK
from tearsim.addons.apart.tableau import Tableau, best_place, bounds, runs
from tearsim.errors import InputError, RuleError


@pytest.mark.parametrize(
    "cards", ["7H 7D", "6H 7H 7D", "6H 7H 7D 8D", "7H 7D 8H 8D", "KH AH AD 2D", "QH KH KD AH AD 2H 2D 3D", "7H 8H 7D"]
)
def test_a_set_is_a_run_of_pairs_with_a_single_at_each_end_that_wraps_at_the_ace(cards):
    assert sorted(row(cards).as_set(tuple(cards.split()))) == sorted(cards.split())


@pytest.mark.parametrize(
    ("cards", "rule"),
    [
        ("7H", "starts with a pair"),
        ("6H 7H 8H", "starts with a pair"),
        ("7H 7D 8H 9H", "at most one single"),
        ("7H 7D 9H", "run of pairs"),
        ("6H 6D 7H 8H 8D", "run of pairs"),
        ("7H - 7D", "must touch"),
        ("7H 7D - 8H", "must touch"),
    ],
)
def test_what_is_no_set(cards, rule):
    with pytest.raises(RuleError, match=rule):
        row(cards).as_set(row(cards).cards)


def test_a_set_cannot_touch_by_way_of_another_card():
    assert row("7H KD 7D").sets == ()


@pytest.mark.parametrize(
    ("offset", "touching"),
    [((64, 0), True), ((64.01, 0), False), ((0, 89), True), ((63.6, 88.8), True), ((63.8, 88.8), False)],
)
def test_cards_touch_within_a_millimetre(offset, touching):
    tableau = Tableau((("7H", (100, 100)), ("7D", (100 + offset[0], 100 + offset[1]))))
    assert bool(tableau.sets) is touching


def is_set(tableau, cards):
    """The published wording, with real rectangles: a pair, extended by cards next to any pair in the set."""
    ranks = [RANK[card] for card in cards]
    pairs = {rank for rank in ranks if ranks.count(rank) == 2}
    reached = set(list(pairs)[:1])
    for _ in cards:
        reached |= {rank for rank in ranks for pair in reached & pairs if (rank - pair) % 13 in (1, 12)}
    if reached != set(ranks):
        return False
    boxes = [shapely.box(*bounds(tableau.centre(card))).buffer(0.5) for card in cards]
    return shapely.union_all(boxes).geom_type == "Polygon"


@given(st.integers(0, 10**6))
def test_the_sets_are_those_that_trying_every_group_finds(seed):
    chance = Random(seed)
    cards = chance.sample(OWNED[0][-4:] + OWNED[0][:6], 8)
    cells = chance.sample([(100 + 63 * x, 100 + 88 * y) for x in range(4) for y in range(3)], 8)
    tableau = Tableau(tuple(zip(cards, cells, strict=True)))
    groups = (group for size in range(2, 9) for group in combinations(cards, size))
    assert sorted(map(sorted, tableau.sets)) == sorted(sorted(group) for group in groups if is_set(tableau, group))


def test_a_whole_colour_holds_each_set_once():
    found = list(runs(OWNED[0]))
    assert len(found) == len(set(map(frozenset, found))) == 13 * 11 * 9 + 13 * 3 + 1


def test_the_house_score_table():
    assert [Settings().worth(OWNED[0][:size]) for size in range(1, 11)] == [0, 2, 4, 6, 10, 14, 20, 26, 34, 42]


@pytest.mark.parametrize("seed", range(5))
def test_cards_left_to_place_themselves_make_one_ring(seed):
    tableau = Tableau()
    for card in Random(seed).sample(OWNED[0], 26):
        tableau = tableau.with_card(card, best_place(tableau, card))
    assert len(tableau.as_set(OWNED[0])) == 26


def test_a_card_joins_its_kin_wherever_they_were_put():
    played = after(position(red(hand="8H", table="7H 7D")), Play("8H"))
    assert ("7H", "7D", "8H") in played.players[0].tableau.sets


@pytest.mark.parametrize(
    ("move", "centre"),
    [
        (Play("8H", beside="7H", side="right"), (98, 200)),
        (Play("8h", beside=" 7♥", side="Above"), (35, 112)),
        (Play("8H", at=(668.5, 406)), (668.5, 406)),
    ],
)
def test_a_card_lies_where_its_owner_puts_it(move, centre):
    assert after(position(red(hand="8H", table="7H")), move).players[0].tableau.centre("8H") == centre


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (Play("8H", at=(97, 210)), "may not overlap, and 8H would lie on 7H"),
        (Play("8H", at=(669, 100)), "wholly inside"),
        (Play("8H", beside="7H", side="left"), "wholly inside"),
        (Play("8H", beside="7D"), "7D is not there"),
        (Play("8H", beside="7H", side="rihgt"), "did you mean 'right'"),
        (Play("8H", side="left"), "either beside"),
        (Play("8H", beside="7H", at=(300, 300)), "either beside"),
    ],
)
def test_a_card_needs_a_free_place_in_the_area(move, rule):
    with pytest.raises(InputError, match=rule):
        position(red(hand="8H", table="7H")).apply(move)


def test_no_card_can_be_played_to_an_area_with_no_room():
    centres = [(80 + 110 * x, 85 + 140 * y) for x in range(6) for y in range(3)]
    crowded = position(red(hand="KH", table=Tableau(tuple(zip(OWNED[0], centres, strict=False)))))
    assert not any(isinstance(move, Play) for move in crowded.legal_moves())
    for move in (Play("KH"), Play("KH", beside="2H")):
        with pytest.raises(RuleError, match="no room"):
            crowded.apply(move)
    assert best_place(crowded.player.tableau.without(("5H",)), "KH")
