from dataclasses import replace

import pytest

from support.pentaquest import played_out, table
from tearsim.addons.pentaquest import (
    Card,
    Claim,
    GiveUp,
    Reroll,
    Spend,
    choose_move,
    load_deck,
    new_game,
    odds,
    simulate,
)
from tearsim.addons.pentaquest.cards import Power

DECK = load_deck()


def test_the_deck_has_42_cards_from_easy_to_hard_with_all_five_powers():
    chances = [odds(card).probability for card in DECK]
    assert len({card.requirement for card in DECK}) == len(DECK) == 42
    assert {card.power for card in DECK} == set(Power)
    assert chances == sorted(chances, reverse=True)
    assert chances[0] > 0.9 > 0.05 > chances[-1]


def test_the_careful_bot_wins_40_to_80_percent_and_outscores_the_greedy_one():
    careful, greedy = (simulate(DECK, games=300, players=[bot]).players[0] for bot in ("careful", "greedy"))
    assert 0.4 < careful.win_rate.low < careful.win_rate.high < 0.8
    assert careful.score.low > greedy.score.high + 5


def test_the_careful_bot_rerolls_for_free_where_it_could_spend():
    assert choose_move(table("12356", zone=["66"], army=["plus"])) == Reroll((1, 2, 3))


def test_it_takes_the_harder_of_two_cards():
    assert choose_move(table("44441", zone=["AA", "AAAA"], free_reroll=False)) == Claim("AAAA")


def test_it_spends_one_card_where_one_will_do():
    game = table("14466", zone=["666"], army=["plus", "plus", "flip"], free_reroll=False)
    assert choose_move(game) == Spend("flip", (1,))


def test_it_spends_all_that_it_must_before_it_loses_a_solo_game():
    game = table("26666", zone=["66666"], army=["plus"] * 4, free_reroll=False)
    assert played_out(game).outcome.scores == (1,)


def test_in_company_it_discards_a_cheap_card_rather_than_spend_many():
    game = table("33666", zone=["66666"], army=["either", "either", "plus", "plus", "minus"], others=1)
    assert choose_move(replace(game, free_reroll=False, dice=(4, 4, 6, 6, 6))) == GiveUp(discard="plus")


@pytest.mark.parametrize(("bot", "seats"), [("careful", 1), ("greedy", 1), ("careful", 8)])
def test_bots_make_legal_moves_and_see_neither_the_deck_nor_the_next_roll(bot, seats):
    game = new_game(DECK, players=list("ABCDEFGH"[:seats]), seed=1)
    while not game.outcome:
        move = choose_move(game, bot=bot)
        assert move in game.legal_moves()
        assert move == choose_move(replace(game, deck=game.deck[::-1], seed=99), bot=bot)
        game = game.apply(move)


@pytest.mark.parametrize("bot", ["careful", "greedy"])
def test_a_one_card_game_is_won_as_often_as_the_odds_say(bot):
    report = simulate([Card("Imp", "66AA", "flip")], games=3000, players=[bot])
    wins = report.players[0].win_rate
    assert wins.low < odds("66AA").probability < wins.high
    assert report.cards[0].claimed == wins


def test_a_report_adds_up():
    deck = [Card(f"Imp {n}", "A", "plus") for n in range(7)]
    report = simulate(deck, games=10, players=["careful", "greedy"])
    assert [(seat.name, seat.win_rate.value, seat.score.value) for seat in report.players] == [
        ("Red", 1, 4),
        ("Blue", 0, 3),
    ]
    assert report.players[0].score_counts == [0, 0, 0, 0, 10, 0, 0, 0]
    assert sum(card.turns.value for card in report.cards) == pytest.approx(5 + 5 + 5 + 4 + 3 + 2 + 1)
    assert (report.turns.value, report.capped) == (7, 0)


def test_every_card_of_a_solo_win_is_either_spent_or_scored():
    report = next(r for seed in range(20) if (r := simulate(DECK, games=1, seed=seed)).players[0].score)
    assert sum(card.spent.value for card in report.cards) + report.players[0].score.value == 42


def test_games_that_hit_the_cap_are_counted_and_won_by_nobody():
    report = simulate(DECK, games=4, players=["careful"] * 2, max_turns=10)
    assert (report.capped, report.turns.value) == (4, 10)
    assert [(seat.win_rate.value, seat.score) for seat in report.players] == [(0, None)] * 2


def test_one_seed_gives_one_report():
    assert simulate(DECK, games=5, seed=4) == simulate(DECK, games=5, seed=4)
    assert simulate(DECK, games=5, seed=4).cards != simulate(DECK, games=5, seed=5).cards
