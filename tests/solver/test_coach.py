import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from support.plain import DECK, across, behind, icon, row, sheet
from support.solver import careless_tears, game_sheet
from tearsim.play.coach import coach

REST = [icon("slime", 50, 50), icon("dragon", 80, 60), icon("bird", 30, 70)]
PAIR = row("axe", "skeleton")
CORNER = [[0, 20], [28, 20], [28, 0]]


def played(page, tears, meter=600):
    options = {"boss": "greedy-dragon", "monsters": ["skeleton", "slime", "bird"]}
    game = tearsim.new_game(page, DECK, ["Ann"], settings=tearsim.Settings(neck=3, meter=meter), **options)
    return game.preview("Ann", tears)


def coached(front, tears, back=(), **options):
    return coach(played(sheet([*front, *REST], back), tears, **options), effort=0.5)


def test_the_change_is_the_one_piece_worth_most():
    found = coached([*PAIR, *row("axe", "skeleton", "skeleton", y=90)], [CORNER], [behind("coin", 40, 90)], meter=130)
    assert (found.played.total, found.change.kind, found.change.gain, found.change.dropped) == (2, "add", 5 + 1, ())
    assert found.change.message.startswith("One more piece would have gained 6 points: an axe and 2 skeletons")
    assert found.best.total >= found.change.result.total
    assert not found.beaten


def test_a_curse_is_trimmed_off():
    found = coached(row("axe", "skeleton", "skeleton"), [across(20)], [behind("curse", 90, 10)], meter=122)
    assert (found.change.kind, found.change.gain) == ("trim", 2)


def test_a_tear_that_stopped_short_is_finished():
    found = coached(PAIR, [[[0, 20], [28, 20], [28, 4.5]]], meter=50)
    assert (found.change.kind, found.change.gain) == ("add", 2)
    assert [tear.length for tear in found.change.added] == pytest.approx([4.5], abs=0.05)


def test_a_slit_that_spoiled_a_piece_is_left_out():
    found = coached(PAIR, [CORNER, [[20, 0], [20, 10]]], meter=58)
    assert (found.change.kind, found.change.gain, found.change.dropped, found.change.added) == ("drop", 2, (1,), ())


def test_a_tear_through_an_icon_is_moved():
    found = coached(PAIR, [[[0, 20], [20, 20], [20, 0]]], meter=45)
    assert (found.change.kind, found.change.gain, found.change.dropped) == ("move", 2, (0,))
    assert [piece.card for piece in found.change.pieces] == ["skeleton"]


def test_a_player_who_tears_closer_than_the_coach_beats_it():
    found = coached([*PAIR, icon("bird", 10, 17)], [[[0, 13.5], [25, 13.5], [25, 0]]], meter=39)
    assert (found.beaten, found.solver_total, found.change) == (True, 0, None)
    assert found.best is found.played


def test_a_player_with_no_paper_gets_an_empty_answer():
    game = tearsim.new_game(
        sheet([REST[1]]), DECK, ["Ann"], boss="greedy-dragon", monsters=["skeleton", "slime", "bird"]
    )
    found = coach(game.play("Ann", []).preview("Ann", [across(10)]))
    assert (found.best.total, found.change, found.beaten) == (0, None, False)


@settings(max_examples=3)
@given(seed=st.integers(0, 10_000))
def test_a_change_made_as_told_gains_what_it_says_within_the_meter(seed):
    page, tears = game_sheet(seed), careless_tears(seed, 2)
    found = pickle.loads(pickle.dumps(coach(played(page, tears, meter=350), effort=0.2)))
    change = found.change
    changed = played(page, [tear for n, tear in enumerate(tears) if n not in change.dropped] + list(change.added))
    assert changed.total == found.played.total + change.gain <= found.best.total
    assert sum(tear.length for tear in changed.tears) <= 350 + 2 * 11  # a tear's end off the paper is free


def test_progress_can_cancel():
    def cancel(_fraction, _remark):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        coach(played(game_sheet(0), []), progress=cancel)
