import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from support.plain import DECK, across, icon, row, sheet
from support.solver import assert_a_hand_could, careless_tears, game_sheet, sure_points
from tearsim.quest.cards import Quest

MONSTERS = ["skeleton", "slime", "bird"]


def new_game(page, players=("Ann",), monsters=MONSTERS, **more):
    return tearsim.new_game(page, DECK, players, boss="greedy-dragon", monsters=monsters, **more)


@settings(max_examples=8)
@given(seed=st.integers(0, 10_000), rounds=st.integers(0, 2), length=st.sampled_from([600, 90]))
def test_advice_scores_its_claim_when_played_and_obeys_the_hand_limits(seed, rounds, length):
    game = new_game(game_sheet(seed), settings=tearsim.Settings(meter=length))
    for number in range(rounds):
        game = game.play("Ann", careless_tears(seed + number, 2))
    advice = tearsim.advise(game, effort=0.3)
    assert (advice.player, advice.round) == ("Ann", rounds + 1)
    assert_a_hand_could(advice.tears, game.paper("Ann"), length)
    played = game.play("Ann", advice.tears, keep=advice.keep).player("Ann").rounds[-1].result
    assert played.to_dict() == advice.result.to_dict()
    assert advice.total <= sure_points(played, 1) <= played.total
    assert advice.total <= advice._find_bound()
    assert advice.keep is None or rounds < 2


def test_advice_is_the_same_whatever_the_unseen_cards_are():
    page, deals = game_sheet(1), [(MONSTERS, ["duel", "horde", "armoury"])]
    deals.append((["skeleton", "goblin", "slime"], ["duel", "armoury", "horde"]))
    first, second = (tearsim.advise(new_game(page, monsters=m, bonuses=b), effort=0.5) for m, b in deals)
    assert first.total
    assert (first.tears, first.keep) == (second.tears, second.keep)


def test_advice_uses_a_slit_that_is_already_there():
    page = sheet([*row("tome", "slime"), icon("bird", 50, 30), icon("dragon", 50, 80)])
    game = new_game(page, monsters=["skeleton", "bird", "slime"]).play("Ann", [[[0, 20], [97, 20]]]).play("Ann", [])
    assert tearsim.advise(game, length=4, effort=0.5).to_dict() | {"message": ""} == {
        "total": 1,
        "bound": pytest.approx(2, abs=1),
        "length": pytest.approx(3, abs=0.1),
        "keep": None,
        "player": "Ann",
        "round": 3,
        "message": "",
    }


def test_advice_saves_icons_that_the_cards_to_come_pay_more_for():
    def monster(name, points):
        return tearsim.Card(name, "monster", name, (Quest((("slime", 1),), points),))

    deck = tearsim.Deck((DECK["greedy-dragon"], monster("poor", 1), monster("rich", 9), monster("richer", 10)))
    page = sheet([*row("slime", "slime", "slime"), icon("dragon", 50, 80)])
    game = tearsim.new_game(page, deck, ["Ann"], monsters=["poor", "rich", "richer"])
    advice = tearsim.advise(game, effort=0.5)
    assert advice.total == 2
    assert [each.kind.name for each in advice.result.kept.front.whole] == ["slime"] * 3


def test_a_thread_on_the_kept_paper_is_no_reason_to_tear_nothing():
    page = sheet([*row("tome", "slime"), icon("dragon", 50, 80), icon("axe", 20, 80), icon("bird", 80, 30)])
    game = new_game(page).play("Ann", [[[0, 50], [98, 50]]])
    assert tearsim.advise(game, effort=0.5).total >= 1


def test_advice_from_a_players_own_tears_offers_no_less():
    game = new_game(game_sheet(2))
    greedy = tearsim.solve(game.sheet, game.cards(1), clearance=0, neck=0, effort=1)
    advice = tearsim.advise(game, start=greedy.tears, effort=0.3)
    assert advice.result.total >= advice.total >= greedy.total > 0


def test_the_default_player_is_the_first_who_has_yet_to_play():
    game = new_game(game_sheet(1), ["Ann", "Bob", "Cy"]).play("Ann", [])
    assert tearsim.advise(game, effort=0).player == "Bob"


@pytest.fixture
def advise(cli, tmp_path):
    def run(game, *args):
        tearsim.save_game(game, tmp_path / "game.json")
        return cli("advise", "game.json", "--effort", 0.3, *args)

    return run


def test_the_command_writes_tears_and_names_the_piece_to_keep(advise, tmp_path):
    game = new_game(game_sheet(3), ["Ann", "Bob"]).play("Bob", [across(20)])
    printed = json.loads(advise(game, "--player", "Bob", "--out", "next.json", "--json").stdout)
    game = game.play("Bob", tearsim.load_tears(tmp_path / "next.json"), keep=printed["keep"])
    assert 0 < printed["total"] <= min(printed["bound"], game.player("Bob").rounds[1].result.total)
    assert "Keep the piece at" in advise(game).stdout
    assert tearsim.advise(tmp_path / "game.json", effort=0).player == "Ann"


def test_with_no_paper_left_the_answer_says_so(advise, tmp_path):
    game = new_game(sheet([icon("dragon", 50, 50)])).play("Ann", [])
    assert "Ann has no paper left" in advise(game).stdout
    printed = json.loads(advise(game, "--json", "--out", "next.json", "--plot", "next.svg").stdout)
    assert [printed[key] for key in ("total", "bound", "length", "keep")] == [0, 0, 0, None]
    assert tearsim.load_tears(tmp_path / "next.json") == ()


def test_a_finished_game_and_an_unknown_player_are_refused(advise):
    game = new_game(game_sheet(1), ["Ann", "Bob"]).play("Ann", []).play("Ann", []).play("Ann", [])
    finished = game.play("Bob", []).play("Bob", []).play("Bob", [])
    for run, message in [
        (advise(game, "--player", "Anne"), "nobody called 'Anne' is playing"),
        (advise(game, "--player", "Ann"), "Ann has finished the game"),
        (advise(finished), "game.json: the game is finished"),
    ]:
        assert (run.exit_code, run.stdout) == (2, "")
        assert message in " ".join(run.stderr.split())
