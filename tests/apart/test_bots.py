from dataclasses import replace
from itertools import islice

import pytest

from support.apart import black, moments, position, red
from tearsim.addons.apart import (
    Claim,
    Draw,
    Play,
    Player,
    Replace,
    Score,
    Settings,
    Tear,
    choose_move,
    new_campaign,
    simulate,
)


def test_the_greedy_bot_scores_at_once_and_the_careful_bot_grows_a_safe_set():
    start = position(red(hand="8H 8D", table="7H 7D"))
    assert isinstance(choose_move(start, bot="greedy"), Score)
    assert choose_move(start) in (Play("8H"), Play("8D"))


def test_the_careful_bot_scores_in_the_last_turn():
    assert isinstance(choose_move(position(red(hand="8H 8D", table="7H 7D"), last_turn=1)), Score)


def test_the_careful_bot_throws_at_a_large_set_and_claims_all_of_it():
    theirs = black(table="8S 8C 9S 9C 10S 10C")
    assert choose_move(position(red(hand="7D", torn="7H"), theirs)) == Replace("7H")
    start = position(red(table="7H 7D"), theirs)
    assert isinstance(choose_move(start), Tear)
    claim = choose_move(start.apply(choose_move(start)))
    assert isinstance(claim, Claim)
    assert len(claim.cards) == 6


def test_the_careful_bot_leaves_a_game_scoreless_only_to_win():
    def last_move(before):
        start = position(red(table="7H 7D"), before=[before], last_turn=1)
        return choose_move(start)

    assert last_move((9, 2)) == Draw(1)
    assert isinstance(last_move((2, 9)), Score)


@pytest.mark.parametrize("bot", ["careful", "greedy"])
def test_a_bot_sees_no_hidden_card(bot):
    for now in islice(moments(new_campaign(seed=2), bot), 150):
        other = now.opponent
        hidden = (other.hand + other.deck)[::-1]
        other = replace(other, hand=hidden[: len(other.hand)], deck=hidden[len(other.hand) :])
        own = replace(now.player, deck=now.player.deck[::-1])
        shuffled = replace(now, players=(other, own) if now.seat else (own, other), seed=99)
        assert now.outcome or choose_move(shuffled, bot=bot) == choose_move(now, bot=bot)


def test_a_simulation_adds_up_and_repeats():
    report = simulate(campaigns=12, players=["greedy", "random"], seed=3)
    assert report == simulate(campaigns=12, players=["greedy", "random"], seed=3)
    assert sum(report.game_counts) == 12
    assert sum(games * count for games, count in enumerate(report.game_counts)) == pytest.approx(
        12 * report.games.value
    )
    assert [seat.win_rate.value for seat in report.players] == [1, 0]
    assert report.players[0].total.low > report.players[1].total.high


def test_a_simulation_reports_the_campaign_that_it_played(monkeypatch):
    start = new_campaign(players=[Player(name, bot="greedy") for name in "AB"], seed=5)
    monkeypatch.setattr("tearsim.addons.apart.simulation.new_campaign", lambda **_: start)
    report = simulate(campaigns=1, players=[Player(name, bot="greedy") for name in "AB"])
    played = list(moments(start, "greedy"))
    end, first, second = played[-1], start.seat, 1 - start.seat
    assert (report.games.value, report.turns.value) == (len(end.games), sum(now.phase == "action" for now in played))
    assert tuple(seat.total.value for seat in report.players) == end.totals
    assert report.first_player.final_lead.value == end.totals[first] - end.totals[second]
    assert report.first_player.first_game_lead.value == end.games[0].scores[first] - end.games[0].scores[second]
    assert report.first_player.win_rate.value == (end.totals[first] > end.totals[second])


def test_a_simulation_counts_the_campaigns_that_hit_the_cap():
    report = simulate(campaigns=5, max_games=2)
    assert (report.capped, report.game_counts, report.first_player.win_rate) == (5, [0, 0, 5], None)


def test_a_table_of_no_points_ends_every_campaign_level():
    report = simulate(campaigns=3, settings=Settings(points=[0], each_further=0))
    assert (report.shared, report.games.value, report.players[0].win_rate.value) == (3, 1, 1)


def test_a_wider_scatter_hits_less():
    def hits(scatter):
        return (
            simulate(campaigns=3, players=["greedy"] * 2, settings=Settings(scatter=scatter), max_games=8)
            .players[0]
            .hit_rate
        )

    assert hits(0).value == 1
    assert hits(200).high < 0.5
