"""A function as a player of `simulate`, and simulations that resume or run elsewhere."""

import sys
import threading
from types import SimpleNamespace

import pytest

import tearsim
from support.plain import DECK, across, down, row, sheet
from support.solver import game_sheet

PAGE = game_sheet(4)


def simulate(*players, page=PAGE, **options):
    return tearsim.simulate(page, players, deck=DECK, **{"games": 1, "workers": 1, "length": 150, **options})


def greedy(turn):
    return tearsim.solve(turn.paper, turn.cards, length=turn.length, neck=turn.neck, effort=0.2)


def test_a_function_sees_its_own_paper_and_the_cards_that_are_turned_up():
    turns = []

    def watcher(turn):
        turns.append(turn)
        return SimpleNamespace(tears=[[[-1, 30], [999, 30]]] if turn.round == 1 else [], keep=(50, 10))

    (game,) = simulate(watcher, neck=2).games()
    assert [(turn.round, turn.cards, turn.length, turn.neck) for turn in turns] == [
        (n, game.cards(n), 150, 2) for n in (1, 2, 3)
    ]
    assert set(vars(turns[0])) == {"paper", "cards", "round", "length", "neck"}
    assert isinstance(turns[0].paper, tearsim.Sheet)
    assert turns[1].paper.geometry.bounds[3] == 30
    assert (game.players[0].name, game.players[0].bot) == ("watcher", "watcher")


def test_a_plan_scores_what_the_solver_said():
    totals = []

    def planner(turn):
        totals.append((plan := greedy(turn)).total)
        return plan

    (player,) = simulate(planner).players
    assert 0 < totals[0] <= player.rounds[0]


def test_tears_are_refereed_as_at_a_table():
    page = sheet(row("dragon", "axe", "skeleton", "tome", "slime", "bow", "bird"))
    strokes = [[[40, 50], [60, 50]], [[3, 70], [100, 70]], down(50), across(20)]
    with pytest.warns(tearsim.InputWarning, match="'lambda': 1 tear began at no edge"):
        (game,) = simulate(lambda turn: strokes if turn.round == 1 else [], page=page, length=130).games()
    first, second = game.players[0].rounds[0].result.tears
    assert first.points.tolist() == [[0, 70], [3, 70], [100, 70]]
    assert second.points[-1].tolist() == [50, 30]


def test_lambdas_and_closures_play_alike_on_other_processes():
    height = 30
    players = [lambda turn: [across(height * turn.round)], "novice", greedy]
    here, there = (simulate(*players, games=2, workers=workers) for workers in (1, 2))
    assert here.rows() == there.rows()
    assert [player.name for player in there.players] == ["lambda", "Novice", "greedy"]


def test_a_function_that_cant_be_sent_is_played_here_unless_workers_are_asked_for():
    lock = threading.Lock()
    assert simulate(lambda turn: [] if lock else None, games=2, workers=None).players[0].totals == (0, 0)
    with pytest.raises(tearsim.InputError, match=r"lambda can't be sent to another process .* use workers=1"):
        simulate(lambda turn: [] if lock else None, games=2, workers=2)


def endless():
    while True:
        yield across(10)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, r"it raised ZeroDivisionError: division by zero \(in <lambda>, line \d+\)"),
        (sys.exit, "it raised SystemExit"),
        (lambda: None, "expected a list of tears, got None"),
        (lambda: "north", "expected a list of tears"),
        (lambda: [[[0, 0], [float("nan"), 1]]], "must be finite"),
        (lambda: (1 / n for n in [0]), "reading it raised ZeroDivisionError"),
        (lambda: {"tears": [], "keep": (-5, -5)}, "not inside any piece"),
        (lambda: {"tears": [], "keep": "big"}, "should be two numbers"),
        (endless, "limit of 1,000 tears"),
        (lambda: [[[0, n / 100] for n in range(3000)]], "limit of 2,000 points"),
    ],
)
def test_a_bot_that_fails_is_named_with_the_game_and_round_and_finished_games_are_kept(answer, cause, tmp_path):
    rounds = []

    def shaky(turn):
        rounds.append(turn.round)
        return answer() if len(rounds) == 5 else []

    with pytest.raises(tearsim.TearsimError, match=f"^player 'shaky', game 2, round 2: .*{cause}") as caught:
        simulate(shaky, games=3, out=tmp_path)
    assert caught.value.finished.to_dict()["games"] == 1
    assert [path.name for path in tmp_path.iterdir()] == ["game-001.json"]
    assert tearsim.load_game(tmp_path / "game-001.json").finished


def test_resuming_plays_only_the_missing_games_and_all_of_them_for_another_bot(tmp_path):
    log = tmp_path / "log"

    def bot_at(height):
        def bot(turn):
            with log.open("a") as file:
                file.write("." * (turn.round == 1))
            return [across(height)]

        return bot

    def played(height, games, **options):
        log.write_text("")
        simulation = simulate(bot_at(height), games=games, resume=tmp_path / "progress", **options)
        return len(log.read_text()), simulation.rows()

    assert played(30, 2)[0] == 2
    count, rows = played(30, 3, out=tmp_path / "games")
    assert (count, len(list((tmp_path / "games").iterdir()))) == (1, 3)
    assert rows == simulate(bot_at(30), games=3).rows()
    assert played(40, 3)[0] == 3


def test_players_who_tie_share_the_win():
    simulation = simulate(lambda turn: [], lambda turn: [])
    assert [player.win_rate for player in simulation.players] == [0.5, 0.5]
