import random

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from support.plain import DECK, behind, card, icon, row, sheet
from support.solver import OUTLINES, small_sheet, sure_points
from tearsim.solver import bound
from tearsim.solver.limits import Limits

ANYTHING = card(
    *(
        {"front": {"any-weapon": weapons, "any-monster": 1}, "points": 1 + weapons}
        if weapons
        else {"front": {"any-monster": 1}, "points": 1}
        for weapons in range(3)
    )
)


@settings(max_examples=40)
@given(seed=st.integers(0, 10_000), outline=st.sampled_from(sorted(OUTLINES)), most=st.sampled_from([3000, 0]))
def test_tears_that_the_solver_never_saw_stay_within_the_bound_for_their_own_length(seed, outline, most):
    page, dice = small_sheet(seed, outline, ("sword", "slime", "slime")), random.Random(seed)
    fronts = page.silhouettes[: len(page.front)]
    starts = dice.sample(range(12), dice.randint(1, 5))
    hulls = [shapely.union_all(fronts[n : n + dice.randint(1, 2)]).convex_hull.buffer(0.6) for n in starts]
    loops = shapely.union_all([hull.boundary for hull in hulls]) & page.paper.shape
    points = sure_points(tearsim.score(page, shapely.get_parts(loops), [ANYTHING], neck=2, snap=0), 0.5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bound, "MOST_GROUPS", most)
        tight = bound.tight_bound(page, [ANYTHING], Limits(loops.length, 0.5, 2))
    assert points <= tight <= bound.counting_bound(page, [ANYTHING])


def test_the_bound_allows_for_a_shared_tear_and_for_free_edges():
    page = sheet([icon("slime", 4, y) for y in (4, 12, 20)], size=[8, 24])
    bounds = [bound.tight_bound(page, [ANYTHING], Limits(length, 1, 3)) for length in (0, 8, 16)]
    assert bounds[0] == 0
    assert bounds[1] >= 1
    assert bounds[2] == 3


def test_a_notch_parts_icons_for_nothing():
    outline = [[0, 0], [20, 0], [20, 90], [22, 90], [22, 0], [42, 0], [42, 92], [0, 92]]
    page = sheet([icon("slime", 11, 10, 14), icon("slime", 31, 10, 14)], outline=outline)
    assert bound.tight_bound(page, [ANYTHING], Limits(2, 1, 3)) == 2


def test_the_bound_knows_of_blocked_treasure_and_forced_curses():
    back = [behind("chest", 50, 50), behind("curse", 10, 10), behind("coin", 20, 10)]
    page = sheet([*row("axe", "skeleton", "skeleton"), icon("slime", 50, 50)], back)
    assert bound.tight_bound(page, [DECK["skeleton"]], Limits(600, 1, 3)) == 5 - 2 + 1
    assert bound.counting_bound(page, [DECK["skeleton"]]) == 8
