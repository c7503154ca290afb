import pytest
import shapely

import tearsim
from tearsim.solver.routing import strokes

PAPER = shapely.box(0, 0, 100, 100)


def lengths(*lines):
    return sorted(tear.length for tear in strokes([shapely.LineString(line) for line in lines], PAPER))


def test_lines_that_meet_on_the_edge_are_torn_one_by_one():
    assert lengths([(0, 60), (30, 100), (100, 100 - 24)]) == pytest.approx([50, 74], abs=0.02)


def test_lines_a_hair_apart_are_torn_once():
    assert lengths([(50, 0), (50, 98), (50, 100)], [(50, 98), (50.001, 99), (50, 100)]) == pytest.approx(
        [100], abs=0.02
    )


def test_a_steady_hand_keeps_a_plan_whose_pieces_share_a_tear_to_the_edge():
    meadow, deck = tearsim.load_sheet("meadow"), tearsim.load_deck()
    cards = [deck["tough-cyclops"], deck["goblin"]]
    plan = tearsim.solve(meadow, cards, effort=1)
    assert tearsim.wobble(meadow, plan.tears, cards, sigma=0.2, trials=40).mean >= 0.95 * plan.total > 0
