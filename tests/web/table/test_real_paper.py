import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tearsim import RuleError
from tearsim.paper.paper import Paper
from tearsim.quest.settings import from_an_edge, table_settings, torn_length, within_meter

FRAME = Paper(shapely.box(0, 0, 100, 100) - shapely.box(40, 40, 60, 60))


def line(*points):
    return np.array(points, dtype=float)


@pytest.mark.parametrize(("minutes", "meter"), [(2, 600), (3, 900), (5, 1500), (None, 1500)])
def test_the_meter_allows_5_mm_a_second(minutes, meter):
    settings = table_settings(minutes, from_edge=True, neck=True, meter=True)
    assert (settings.meter, settings.neck, settings.from_edge) == (meter, 3, True)


@pytest.mark.parametrize(
    ("start", "begins"),
    [((-9, 20), (-9, 20)), ((0.3, 20), (0.3, 20)), ((4, 20), (0, 20)), ((50, 37), (50, 40)), ((20, 78), (20, 80))],
)
def test_a_tear_begins_at_the_edge_hole_or_earlier_tear_beside_it(start, begins):
    made = from_an_edge(FRAME, [line((0, 80), (30, 80))], line(start, (25, 25)), snap=0.5)
    assert made[0].tolist() == list(begins)
    assert made[-2:].tolist() == [list(start), [25, 25]]


def test_a_tear_cannot_start_in_the_middle_of_the_paper():
    with pytest.raises(RuleError, match="from an edge"):
        from_an_edge(FRAME, [], line((20, 20), (0, 20)), snap=0.5)


def test_the_meter_counts_only_paper_and_counts_a_retrace_again():
    assert torn_length(FRAME, line((-50, 50), (150, 50))) == 80
    assert torn_length(FRAME, line((0, 10), (30, 10), (10, 10))) == 50


def test_the_meter_stops_a_tear_beyond_a_hole():
    assert within_meter(FRAME, line((-50, 50), (150, 50)), 45).tolist() == [[-50, 50], [65, 50]]
    with pytest.raises(RuleError, match="meter is empty"):
        within_meter(FRAME, line((0, 1), (9, 1)), 0)


@given(st.integers(0, 10**6), st.floats(0.1, 400))
def test_a_metered_tear_uses_all_that_is_left_and_no_more(seed, left):
    drawn = np.random.default_rng(seed).uniform(-30, 130, (6, 2))
    assert torn_length(FRAME, within_meter(FRAME, drawn, left)) == pytest.approx(min(left, torn_length(FRAME, drawn)))
