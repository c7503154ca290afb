"""A test for each rule of the set-up, the actions, throwing and the end."""

import math
from dataclasses import replace
from random import Random
from statistics import fmean, stdev

import pytest
import shapely

from support.apart import after, black, position, red, row
from tearsim.addons.apart import Claim, Deal, Decline, Discard, Draw, Play, Replace, Score, Settings, Tear, new_campaign
from tearsim.addons.apart.campaign import Game
from tearsim.addons.apart.halves import overlapped, tear_card, throw_half
from tearsim.addons.apart.tableau import Tableau
from tearsim.errors import RuleError

HIT = after(position(red(table="7H 7D"), black(table="8S 9S 9C 10C - - KS")), Tear("7H", at="9S"))


def next_game(campaign, scores):
    return replace(campaign, phase="deal", games=(Game(0, scores),)).apply(Deal())


def test_each_player_shuffles_one_colour_and_takes_five():
    for player, suits in zip(new_campaign(seed=4).players, ("HD", "SC"), strict=True):
        cards = {*player.hand, *player.deck}
        assert (len(player.hand), len(cards), {card[-1] for card in cards}) == (5, 26, set(suits))
    assert new_campaign(seed=4) == new_campaign(seed=4)
    assert new_campaign(seed=4).players != new_campaign(seed=5).players


def test_a_coin_decides_the_first_game_and_a_tie():
    assert 70 < sum(new_campaign(seed=seed).seat for seed in range(200)) < 130
    assert 70 < sum(next_game(position(seed=seed), (4, 4)).seat for seed in range(200)) < 130


@pytest.mark.parametrize(("scores", "starter"), [((2, 6), "Red"), ((6, 2), "Black")])
def test_the_lower_total_starts(scores, starter):
    assert {next_game(position(seed=seed), scores).player.name for seed in range(10)} == {starter}


def test_discards_come_back_and_torn_cards_start_in_the_reserve():
    ended = after(HIT, Claim("9S"))
    first, second = next_game(ended, (3, 0)).players
    assert [half.outline for half in first.reserve] == [half.outline for half in ended.players[0].halves]
    assert len(first.reserve) == 2
    assert (len(first.hand + first.deck), len(second.hand + second.deck)) == (25, 26)
    assert "7H" not in first.hand + first.deck
    assert first.tableau.cards == second.discards == ()


def test_fewer_than_five_whole_cards_are_all_taken_and_the_game_goes_on():
    whole = red().deck[:3]
    torn = " ".join(red().hand + red().deck[3:])
    dealt = next_game(position(red(hand=" ".join(whole), torn=torn, deck="")), (0, 2))
    assert (dealt.player.hand, dealt.phase, dealt.last_turn) == (whole, "action", None)


def test_draw_takes_cards_and_then_as_many_leave_the_hand():
    drawn = after(position(red(hand="KH", deck="2H 3H 4H")), Draw(2))
    assert (drawn.seat, len(drawn.player.hand), drawn.player.deck, len(drawn.legal_moves())) == (0, 7, ("4H",), 21)
    done = drawn.apply(Discard(["2H", "KH"]))
    assert (done.seat, len(done.opponent.hand), done.opponent.discards[-2:]) == (1, 5, ("2H", "KH"))


def test_play_lays_a_card_and_tops_up_the_hand():
    player = after(position(red(hand="7H", deck="2H 3H")), Play("7H")).opponent
    assert (player.tableau.cards, player.hand[0], len(player.hand), player.deck) == (("7H",), "2H", 5, ("3H",))


def test_tear_throws_one_half_and_keeps_the_other():
    player = HIT.player
    assert (player.tableau.cards, player.torn, [half.thrown for half in player.halves]) == (("7D",), ("7H",), [1, 0])
    assert shapely.Polygon(player.throw.outline).area == pytest.approx(
        shapely.Polygon(player.halves[0].outline).area, 1e-4
    )


def test_replace_throws_a_half_and_shuffles_the_whole_card_back():
    start = position(red(hand="7D", torn="7H"))
    player = start.apply(Replace("7H", smaller=True)).opponent
    assert [half.thrown for half in player.halves] == [False, True]
    assert (len(player.hand), {*player.hand, *player.deck}) == (5, {*start.player.hand, *start.player.deck})
    assert "7D" in player.deck
    assert [card for card in player.deck if card != "7D"] != [card for card in start.player.deck if card in player.deck]


def test_no_half_flies_twice_in_one_game():
    # With no other card in the deck, the 7D comes straight back; so no draw fails either.
    miss = Replace("7H", at=(700, 450))
    spent = after(position(red(hand="7D", torn="7H", deck="")), miss, Play("KS"), miss, Play("KC"))
    assert (spent.player.reserve, spent.last_turn) == ((), None)
    with pytest.raises(RuleError, match="no half flies twice"):
        spent.apply(Replace("7H"))


def test_score_pays_tears_one_card_and_discards_the_others():
    scored = after(position(red(table="6H 7H 7D 8D KH")), Score("7D"))
    player = scored.opponent
    assert (scored.totals, player.tableau.cards, player.discards) == ((6, 0), ("KH",), ("6H", "7H", "8D"))
    assert ([half.card for half in player.reserve], player.throw) == (["7D", "7D"], None)


def test_any_valid_set_may_be_used_not_only_the_largest():
    scored = after(position(red(table="6H 7H 7D 8D")), Score("7H", cards=["7D", "7H"]))
    assert (scored.totals, scored.opponent.tableau.cards) == ((2, 0), ("6H", "8D"))


def test_a_claimed_set_is_lost_and_pays_half():
    claimed = HIT.apply(Claim("9S"))
    assert (claimed.totals, claimed.player.tableau.cards, len(claimed.player.discards)) == ((3, 0), ("KS",), 4)
    assert HIT.apply(Claim("9S", cards=["9S", "9C"])).totals == (1, 0)


def test_half_points_round_down():
    assert replace(HIT, settings=Settings(points=(1, 3, 7))).apply(Claim("9S")).totals == (3, 0)


def test_a_touched_card_in_no_set_goes_alone_for_nothing():
    claimed = after(position(red(table="7H 7D"), black(table="9S 9C - - KS")), Tear("7H", at="KS"), Claim("KS"))
    assert (claimed.totals, claimed.player.discards) == ((0, 0), ("KS",))


def test_the_thrower_may_claim_nothing():
    declined = HIT.apply(Decline())
    assert (declined.seat, declined.players, declined.totals) == (1, HIT.players, (0, 0))


def test_a_miss_ends_the_turn():
    missed = after(position(red(table="7H 7D"), black(table="9S")), Tear("7H", at=(600, 400)))
    assert (missed.seat, missed.phase, missed.opponent.throw.touched) == (1, "action", ())


@pytest.mark.parametrize("seed", range(20))
def test_the_halves_are_ragged_and_make_up_the_card(seed):
    larger, smaller = (shapely.Polygon(half.outline) for half in tear_card("7H", Random(seed)))
    assert (larger | smaller).symmetric_difference(shapely.box(0, 0, 63, 88)).area < 0.01
    assert larger.area + smaller.area == pytest.approx(63 * 88)
    assert 63 * 88 / 4 < smaller.area <= larger.area < larger.convex_hull.area


def test_a_half_touches_what_its_real_shape_overlaps():
    # The card lies inside the triangle's bounding box, but on the far side of its long edge.
    triangle = ((0, 0), (300, 0), (0, 300))
    assert overlapped(triangle, Tableau((("9S", (200, 200)), ("9C", (100, 100))))) == ("9C",)


def test_a_half_lands_with_the_set_scatter_at_any_angle():
    half, chance = tear_card("7H", Random(0))[0], Random(0)
    outlines = [throw_half(half, (300, 200), row(""), 25, chance).outline for _ in range(1000)]
    xs, ys = shapely.get_coordinates(shapely.centroid(shapely.polygons(outlines))).T.tolist()
    assert (fmean(xs), fmean(ys), stdev(xs), stdev(ys)) == pytest.approx((300, 200, 25, 25), abs=2.5)
    quadrants = [math.atan2(b[1] - a[1], b[0] - a[0]) // (math.pi / 2) for a, b, *_ in outlines]
    assert all(200 < quadrants.count(quadrant) < 300 for quadrant in (-2, -1, 0, 1))


def test_a_draw_that_just_empties_the_deck_does_not_end_the_game():
    assert after(position(red(deck="2H 3H")), Draw(2), Discard(["2H", "3H"])).last_turn is None


def test_a_draw_for_too_many_takes_what_is_there_and_makes_the_next_turn_the_last():
    drawn = after(position(red(deck="2H 3H"), black(table="9S 9C")), Draw(5))
    assert drawn.to_discard == 2
    last = drawn.apply(Discard(["2H", "3H"]))
    assert (last.player.name, last.turn, last.last_turn) == ("Black", 2, 2)
    assert last.apply(Score("9S")).legal_moves() == [Deal()]


def test_a_failed_top_up_makes_the_next_turn_the_last():
    assert after(position(red(hand="7H", deck="")), Play("7H")).last_turn == 2


def test_a_failed_draw_in_the_last_turn_grants_no_further_turn():
    assert after(position(red(deck=""), black(deck="")), Draw(1), Draw(1)).phase == "over"


def test_a_hit_in_the_last_turn_can_still_be_claimed():
    ended = after(position(red(table="7H 7D", deck=""), black(table="9S 9C")), Draw(1), Tear("9S"), Claim("7H"))
    assert (ended.phase, ended.totals) == ("deal", (0, 1))


@pytest.mark.parametrize(
    ("before", "winners", "totals"),
    [([(2, 6), (3, 0)], ("Black",), (5, 6)), ([(2, 6), (4, 0)], ("Red", "Black"), (6, 6))],
)
def test_scores_carry_over_until_a_scoreless_game_closes_the_campaign(before, winners, totals):
    closed = after(position(red(deck=""), black(deck=""), before=before), Draw(1), Draw(1))
    assert (closed.outcome.winners, closed.outcome.totals, closed.legal_moves()) == (winners, totals, [])
    with pytest.raises(RuleError, match="closed the campaign"):
        closed.apply(Deal())


def busy():
    return position(red(hand="2H 3D", table="7H 7D - 8H", torn="3H 4H"), black(table="9S"))


@pytest.mark.parametrize(
    ("campaign", "move", "rule"),
    [
        (busy(), Draw(0), "from 1 to 5"),
        (busy(), Draw(6), "from 1 to 5"),
        (busy(), Play("7H"), "Play needs a hand card"),
        (busy(), Tear("8H"), "Tear needs a set of your own"),
        (busy(), Tear("7H", at="7D"), "the other player's tableau"),
        (busy(), Tear("7H", at=(701, 0)), "outside it"),
        (busy(), Replace("2D"), "Replace needs a half in your reserve"),
        (busy(), Replace("4H"), "whole card of the half's rank, and 4D is not in your hand"),
        (busy(), Score("9S"), "Score needs a set of your own"),
        (busy(), Score("7H", cards=["7H", "7D", "8H"]), "must touch"),
        (busy(), Score("7H", cards=["7H", "7D", "6H"]), "6H is not in it"),
        (busy(), Score("8H", cards=["7H", "7D"]), "must be one of the set"),
        (busy(), Deal(), "one action"),
        (busy(), Claim("9S"), "one action"),
        (busy().apply(Draw(2)), Play("2H"), "must first leave the hand"),
        (busy().apply(Draw(2)), Discard(["2H"]), "2, not 1"),
        (busy().apply(Draw(2)), Discard(["2H", "2h"]), "named twice"),
        (busy().apply(Draw(2)), Discard(["2H", "7H"]), "7H is not in your hand"),
        (HIT, Draw(1), "must first claim"),
        (HIT, Claim("KS"), "only a touched card"),
        (HIT, Claim("9S", cards=["9S"]), "only a card that is in no set"),
        (HIT, Claim("9S", cards=["9S", "8S"]), "starts with a pair"),
    ],
)
def test_an_illegal_move_names_the_rule_and_changes_nothing(campaign, move, rule):
    state = repr(vars(campaign)), hash(campaign)
    with pytest.raises(RuleError, match=rule):
        campaign.apply(move)
    assert (repr(vars(campaign)), hash(campaign)) == state
