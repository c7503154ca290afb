"""Rules G1 to G9."""

import pytest

import tearsim
from support.plain import DECK, across, behind, box, row, sheet

SHEET = sheet(
    [
        *row("sword", "sword", "cyclops", y=10),
        *row("axe", "skeleton", y=30),
        *row("tome", "slime", "slime", y=50),
        *row("bow", "bird", y=70),
        *row("tome", "tome", "goblin", y=90),
    ],
    [behind("chest", 80, 10)],
)
MONSTERS = ["skeleton", "slime", "bird"]
BOSS, SKELETON, SLIME, BIRD = (box(4, y - 6, 36, y + 6) for y in (10, 30, 50, 70))


def game(players=("Red",), **options):
    return tearsim.new_game(SHEET, DECK, players, **{"monsters": MONSTERS} | options)


def played(rounds_by_name, **options):
    state = game(list(rounds_by_name), **options)
    for name, rounds in rounds_by_name.items():
        for tears in rounds:
            state = state.play(name, tears)
    return tearsim.replay(state)


def scores(standings):
    return [[played.score for played in player.rounds] for player in standings.players]


def test_g1_each_player_tears_their_own_copy_of_one_sheet():
    assert scores(played({"Red": [[BOSS]], "Blue": [[BOSS]]})) == [[6], [6]]


def test_g1_a_first_game_on_the_meadow_is_against_the_tough_cyclops():
    assert tearsim.new_game(tearsim.load_sheet("meadow"), tearsim.load_deck(), ["Red"]).boss.id == "tough-cyclops"


@pytest.mark.parametrize(
    ("name", "bosses"),
    [
        ("meadow", ["tough-cyclops", "sly-cyclops", "playful-phantom", "lonely-phantom"]),
        ("den", ["playful-phantom", "lonely-phantom", "cursed-dragon", "greedy-dragon"]),
    ],
)
def test_g2_the_cyclops_goes_with_the_meadow_the_dragon_with_the_den_the_phantom_with_both(name, bosses):
    assert [card.id for card in tearsim.load_deck().suited("boss", tearsim.load_sheet(name))] == bosses


def test_g2_an_unsuited_boss_is_refused():
    with pytest.raises(tearsim.RuleError, match=r"greedy-dragon.*G2"):
        game(boss="greedy-dragon")


def test_g3_a_seed_deals_three_different_monsters_and_always_the_same():
    deals = [[card.id for card in game(monsters=None, seed=seed).monsters] for seed in range(20)]
    assert all(len(set(deal)) == 3 for deal in deals)
    assert len(set(map(tuple, deals))) > 8
    assert deals[0] == ["goblin", "bird", "slime"]


def test_g3_only_cards_that_the_sheet_can_supply_are_dealt():
    poor = sheet(row("sword", "sword", "cyclops", "axe", "skeleton", "goblin"))
    with pytest.raises(tearsim.RuleError, match=r"2 monster cards.*needs 3.*G3"):
        tearsim.new_game(poor, DECK, ["Red"])


def test_g3_there_is_a_monster_a_round_and_no_fourth_round():
    standings = played({"Red": [[SKELETON], [SLIME], [BIRD, BOSS]]})
    assert scores(standings) == [[2, 3, 8]]
    with pytest.raises(tearsim.RuleError, match="G3"):
        standings.game.play("Red", [])


def test_g4_a_piece_may_be_torn_again_within_the_round():
    both = box(4, 4, 36, 36)
    assert [game().preview("Red", tears).total for tears in ([both], [both, [[4, 20], [36, 20]]])] == [0, 8]


def test_g5_all_but_the_kept_piece_is_gone():
    assert scores(played({"Red": [[SLIME], [SLIME]]})) == [[0, 0]]


def test_g6_the_default_is_the_largest_piece_that_scores_nothing():
    result = game().play("Red", [across(45), across(80), [[0, 20], [100, 20]]]).player("Red").rounds[0].result
    assert [(round(piece.area), piece.reason) for piece in result.pieces[:2]] == [(3500, "kept"), (2500, None)]


def test_g6_a_player_may_keep_a_scoring_piece_and_give_up_its_points():
    state = game().play("Red", [BOSS], keep=(5, 5))
    assert state.player("Red").rounds[0].result.kept.message == "Kept for the next round, giving up 6 points."
    assert scores(tearsim.replay(state.play("Red", [], keep=(5, 5)).play("Red", []))) == [[0, 0, 6]]


def test_g6_a_point_on_a_tear_keeps_nothing_and_is_refused():
    with pytest.raises(tearsim.RuleError, match="G6"):
        game().play("Red", [BOSS], keep=(4, 10))


def test_g6_a_player_whose_every_piece_scores_has_no_paper_left():
    state = game().play("Red", [BOSS], keep=(5, 5)).play("Red", [])
    assert state.paper("Red") is None
    assert scores(tearsim.replay(state.play("Red", [BIRD], keep=(1, 1)))) == [[0, 6, 0]]


GOALS = ["most-pieces", "most-treasure", "smallest-piece"]


def test_g7_a_goal_pays_all_who_tie_but_nobody_without_a_scoring_piece():
    assert scores(played({"A": [[BOSS]], "B": [[SKELETON]], "C": [[]]}, bonuses=GOALS)) == [[9], [5], [0]]


def test_g7_a_goal_waits_for_the_last_player():
    assert scores(played({"A": [[BOSS]], "B": []}, bonuses=GOALS)) == [[6], []]


def test_g7_a_most_goal_is_not_won_with_nothing():
    assert scores(played({"A": [[], [BOSS]], "B": [[], [SLIME]]}, bonuses=GOALS)) == [[0, 6], [0, 3]]


@pytest.mark.parametrize(
    ("measure", "best", "winner"),
    [
        ("pieces", "least", 1),
        ("treasure", "most", 1),
        ("paper-left", "most", 0),
        ("piece-icons", "least", 0),
        ("piece-area", "most", 1),
        ("piece-length", "most", 1),
        ("piece-length", "least", 0),
    ],
)
def test_g7_each_measure(measure, best, winner):
    goal = {"id": "goal", "type": "bonus", "goal": {"measure": measure, "best": best}, "points": 10}
    deck = tearsim.Deck((*DECK.values(), tearsim.load_deck({"cards": [goal]})["goal"]))
    state = tearsim.new_game(SHEET, deck, ["A", "B"], monsters=MONSTERS, bonuses=["goal", "duel", "horde"])
    standings = tearsim.replay(state.play("A", [BOSS, SKELETON]).play("B", [across(20)]))
    assert [player.rounds[0].goal_points for player in standings.players] == [10 * (n == winner) for n in (0, 1)]


def test_g8_the_highest_total_wins_then_the_best_last_round_then_it_is_shared():
    early, late = [[BOSS], [], []], [[], [], [BOSS]]
    assert played({"A": [[SKELETON, BOSS], [], []], "B": late}).winners == ("A",)
    assert played({"A": early, "B": late}).winners == ("B",)
    assert played({"A": late, "B": early, "C": late}).winners == ("A", "C")
    assert played({"A": late, "B": early[:2]}).winners == ()


def test_g9_solo_play_deals_no_goals():
    assert not any(card.goal for seed in range(9) for card in game(bonuses=True, seed=seed).bonuses)
    assert any(card.goal for seed in range(9) for card in game(["A", "B"], bonuses=True, seed=seed).bonuses)
    with pytest.raises(tearsim.RuleError, match="G9"):
        game(bonuses=GOALS)


def test_a_move_leaves_the_game_that_it_came_from_unchanged():
    start = game()
    assert (start.play("Red", [BOSS]).round, start.round) == (2, 1)


@pytest.mark.parametrize(
    ("players", "cause"),
    [([], "at least one"), (["A", " A "], "two players"), ([" "], "needs a name"), (["x" * 201], "200 characters")],
)
def test_players_need_different_names_that_a_record_can_hold(players, cause):
    with pytest.raises(tearsim.RuleError, match=cause):
        game(players)
