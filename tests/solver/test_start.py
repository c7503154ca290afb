"""Solving a kept piece, starting from a player's own tears, and the order of the hands' pars."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from support.plain import DECK, across, icon, row, sheet
from support.solver import assert_a_hand_could, careless_tears, game_sheet, small_sheet, sure_points
from tearsim.paper.wobble import HANDS

CARDS = [DECK["greedy-dragon"], DECK["skeleton"]]


@settings(max_examples=6)
@given(seed=st.integers(0, 10_000), length=st.sampled_from([600, 40]))
def test_a_kept_piece_is_solved_within_the_limits_and_the_bound(seed, length):
    piece = tearsim.score(game_sheet(seed), careless_tears(seed), CARDS).pieces[0]
    plan = tearsim.solve(piece, CARDS, length=length, effort=0.3)
    assert_a_hand_could(plan.tears, piece.paper, length)
    assert plan.total <= min(sure_points(tearsim.score(piece, plan.tears, CARDS, neck=3), 1), plan._find_bound())


@settings(max_examples=4)
@given(seed=st.integers(0, 10_000), close=st.booleans())
def test_a_plan_never_offers_less_than_the_tears_that_it_starts_from(seed, close):
    page = game_sheet(seed)
    own = tearsim.solve(page, CARDS, clearance=0, effort=0.3).tears if close else careless_tears(seed)
    plan = tearsim.solve(page, CARDS, clearance=2, start=own, effort=0.3)
    assert tearsim.score(page, own, CARDS, neck=3).total <= plan.total <= plan.bound
    assert plan.total <= tearsim.score(page, plan.tears, CARDS, neck=3).total


def test_paper_torn_by_a_jittery_finger_is_solved_like_smooth_paper():
    page, lines = game_sheet(1), [([-1, 22], [111, 22]), ([44, 89], [44, 45])]
    jitter = np.random.default_rng(0).normal(0, 0.08, (700, 2))
    smooth, ragged = (
        tearsim.score(page, [np.linspace(*line, 700) + noise for line in lines], CARDS).pieces[0]
        for noise in (0, jitter)
    )
    plan = tearsim.solve(ragged, CARDS, snap=0, effort=0.5)
    assert_a_hand_could(plan.tears, ragged.paper, 600)
    assert sure_points(plan.result, 1) >= plan.total >= tearsim.solve(smooth, CARDS, effort=0.5).total - 1 > 0


def test_a_piece_too_fine_for_the_solver_is_kept_and_added_to():
    """The first pair is 1 mm from a slime. The second can only be afforded once the useless slit is left out."""
    page = sheet([*row("axe", "skeleton"), icon("slime", 10, 17), *row("axe", "skeleton", y=90), icon("slime", 60, 60)])
    own = [[[0, 13.5], [25, 13.5], [25, 0]], [[100, 50], [70, 50]]]
    assert tearsim.solve(page, CARDS, length=90, effort=0.5).total == 2
    plan = tearsim.solve(page, CARDS, length=90, start=own, effort=0.5)
    assert plan.total == 4
    assert plan.tears[0].points.tolist() == own[0]
    assert plan.length <= 90


def test_the_command_starts_from_a_file_of_tears(cli, tmp_path):
    tearsim.save_sheet(sheet([*row("axe", "skeleton"), icon("slime", 10, 17)]), tmp_path / "sheet.json")
    tearsim.save_tears([across(13.5)], tmp_path / "mine.json")
    run = cli("solve", "sheet.json", "--card", "skeleton", "--start", "mine.json", "--effort", 0.2, "--json")
    assert json.loads(run.stdout) == {"total": 2, "bound": 2, "length": 100}


@pytest.mark.parametrize("seed", range(3))
def test_a_shakier_hand_never_has_a_higher_par(seed):
    page, hands = small_sheet(seed), sorted(HANDS, key=lambda name: -HANDS[name].sigma)
    pars = [tearsim.solve(page, [DECK["duel"]], hand=hand, length=130, effort=0.1).total for hand in hands]
    assert pars == sorted(pars)
    assert pars[-1] > 0


def test_a_steady_hand_takes_a_shakier_hands_plan_where_its_own_search_does_worse():
    def pars(seed):
        options = {"length": 130, "effort": 0.1}
        solved = ({"clearance": 1}, {"hand": "average"}, {"hand": "steady"})
        return [tearsim.solve(small_sheet(seed), [DECK["duel"], *CARDS], **options, **how).total for how in solved]

    alone, average, steady = pars(3)
    assert alone < average <= steady
