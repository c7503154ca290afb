import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from support.plain import DECK, icon, row, sheet
from support.solver import assert_a_hand_could, game_sheet, small_sheet, sure_points
from tearsim.quest.cards import Quest
from tearsim.table.coaching import game_par_view

MONSTERS = [DECK[name] for name in ("skeleton", "slime", "bird")]
PAIRS = [*row("axe", "skeleton"), *row("tome", "slime", y=50), *row("bow", "bird", y=90)]
BOSS = [icon("sword", 80, 80), icon("sword", 90, 80), icon("cyclops", 85, 90)]
GAME = ["--boss", "tough-cyclops", "--monster", "skeleton", "--monster", "slime", "--monster", "bird"]


@settings(max_examples=8)
@given(seed=st.integers(0, 10_000), length=st.sampled_from([600, 120]), neck=st.sampled_from([3, 5]))
def test_a_game_keeps_a_sound_piece_and_obeys_the_limits_in_each_round(seed, length, neck):
    page = small_sheet(seed, kinds=("dragon", "axe", "skeleton", "tome", "slime", "bow", "bird"))
    boss = DECK["greedy-dragon"]
    if not boss.suits(page):
        return
    plan = tearsim.solve_game(page, boss, MONSTERS, length=length, neck=neck, effort=1)
    paper = page.paper
    for part in plan.rounds:
        if paper:
            assert_a_hand_could(part.tears, paper, length)
        assert part.total <= min(sure_points(part.result, 1), part.bound)
        paper = part.result.kept and part.result.kept.paper
        assert not paper or len(paper.bodies(neck)) == 1
    assert plan.game.finished
    assert plan.total == sum(part.total for part in plan.rounds) <= plan.bound


def test_each_monster_is_saved_for_its_round_and_the_record_replays(tmp_path):
    bonuses = [DECK[name] for name in ("most-pieces", "horde", "armoury")]
    plan = tearsim.solve_game(sheet(PAIRS + BOSS), DECK["tough-cyclops"], MONSTERS, bonuses=bonuses, effort=2)
    assert plan.total == 6 + 2 + 1 + 2
    tearsim.save_game(plan.game, tmp_path / "par.json")
    assert tearsim.replay(tmp_path / "par.json").players[0].total == plan.total


def test_it_saves_the_paper_for_a_richer_round():
    def monster(name, points):
        return tearsim.Card(name, "monster", name, (Quest((("slime", 1),), points),))

    page = sheet([*row("slime", "slime", "slime"), icon("cyclops", 50, 80)])
    monsters = [monster("first", 7), monster("second", 1), monster("third", 9)]
    plan = tearsim.solve_game(page, DECK["lonely-phantom"], monsters, effort=10)
    assert plan.rounds[2].total >= 27


def test_a_steadier_hand_has_no_lower_par_for_a_game():
    dealt = sheet(PAIRS + BOSS), DECK["tough-cyclops"], MONSTERS
    child, shaky = (tearsim.solve_game(*dealt, hand=hand, effort=0.3).total for hand in ("child", "shaky"))
    assert 0 < child <= shaky


def test_a_lobe_that_hangs_by_a_thread_is_trimmed_off_the_kept_piece():
    outline = [[0, 0], [100, 0], [100, 49], [110, 49], [110, 30], [140, 30], [140, 70], [110, 70], [110, 51]]
    page = sheet(PAIRS + BOSS, outline=[*outline, [100, 51], [100, 100], [0, 100]])
    kept = tearsim.solve_game(page, DECK["tough-cyclops"], MONSTERS, effort=1).rounds[0].result.kept
    assert len(kept.paper.bodies(3)) == 1
    assert kept.geometry.bounds[2] < 110


@pytest.fixture
def solve(cli, tmp_path):
    tearsim.save_sheet(sheet(PAIRS + BOSS), tmp_path / "sheet.json")
    tearsim.save_deck(DECK, tmp_path / "deck.json")
    return lambda *args: cli("solve", "sheet.json", "--deck", "deck.json", *args)


def test_the_command_writes_tears_that_score_what_it_printed(solve, cli):
    run = solve("--card", "skeleton", "--hand", "Shaky", "--seconds", 0.5, "--out", "plan.csv", "--json")
    printed = json.loads(run.stdout)
    assert list(printed) == ["total", "bound", "length"]
    assert "Solving" in run.stderr
    scored = cli("score", "sheet.json", "plan.csv", "--deck", "deck.json", "--card", "skeleton", "--json")
    assert json.loads(scored.stdout)["total"] == printed["total"] == 2


def test_the_command_says_why_a_card_cant_score(solve):
    run = solve("--card", "greedy-dragon", "--card", "skeleton", "--effort", 0.1)
    assert "Greedy Dragon can't score on this sheet, which can't supply 1 dragon" in " ".join(run.stderr.split())
    assert "Skeleton can't" not in run.stderr


def test_the_command_solves_and_draws_a_game(solve, cli, tmp_path):
    run = solve(*GAME, "--effort", 1, "--out", "game.json", "--plot", "game.svg")
    assert "11 points" in run.stdout
    assert "Final score: 11" in cli("replay", "game.json").stdout
    assert (tmp_path / "game.svg").read_text().startswith("<?xml")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "either --card"),
        (["--card", "slime", *GAME], "either --card"),
        (GAME[2:], "either --card"),
        (GAME[:4], "needs 3 monster cards, not 1"),
        (["--card", "slim"], "did you mean 'slime'"),
        (["--card", "slime", "--hand", "shaky", "--clearance", 1], "not both"),
        (["--card", "slime", "--effort", 1, "--seconds", 1], "not both"),
        (["--card", "slime", "--out", "nowhere/plan.json"], "folder does not exist"),
        ([*GAME, "--out", "game.csv"], "must end in .json"),
    ],
)
def test_the_command_refuses_before_it_searches(solve, args, message):
    run = solve(*args)
    assert run.exit_code == 2
    assert message in run.stderr
    assert "Solving" not in run.stderr


def test_par_starts_from_the_players_own_rounds_and_counts_their_goals():
    settings, bonuses = tearsim.Settings(meter=150), ["most-pieces", "smallest-piece", "most-treasure"]
    game = tearsim.new_game(game_sheet(4), DECK, ["Ann", "Bob"], bonuses=bonuses, settings=settings)
    for _ in range(3):  # Ann tears closer and further than the solver may
        advice = tearsim.advise(game, "Ann", clearance=0, neck=0, length=600, effort=0.5)
        game = game.play("Ann", advice.tears, keep=advice.keep).play("Bob", [])
    ann, bob = tearsim.replay(game).players
    pars = [game_par_view(game, name, lambda *_: None) for name in game.names]
    totals = [sum(each["total"] for each in par["rounds"]) for par in pars]
    assert any(played.goal_points for played in ann.rounds)
    assert totals[0] >= ann.total > totals[1] > bob.total
    assert f" {totals[0]} points" in pars[0]["text"]
    deal = game.sheet, game.boss, game.monsters
    plan = tearsim.solve_game(*deal, length=150, neck=0, start=game.player("Ann").rounds, effort=0)
    assert plan.total >= sum(played.result.total for played in ann.rounds)
    assert plan.total <= tearsim.replay(plan.game).players[0].total
