import numpy as np
import pytest
import shapely
from hypothesis import given

from support import plain, random_tears
from tearsim.paper.tearing import tear_apart
from tearsim.paper.wobble import HANDS, Wobbler, wobbled

PAPER = plain.sheet().paper


def lines(*tears):
    return [np.array(tear, dtype=float) for tear in tears]


def attempts(tears, sigma, count):
    hand = Wobbler(PAPER, lines(*tears), sigma=sigma)
    return [hand.split(points) for batch in hand.attempts(count, seed=1) for points in batch]


@pytest.mark.parametrize("sigma", [0.1, 0.5, 2])
@pytest.mark.parametrize(
    "tear", [plain.across(50), [[0, 20], [100, 80]], [[20, 20], [80, 30]], plain.box(20, 20, 80, 80)]
)
def test_sigma_is_the_rms_sideways_error(tear, sigma):
    made = shapely.segmentize([shapely.LineString(line) for (line,) in attempts([tear], sigma, 300)], 0.3)
    errors = shapely.distance(shapely.points(shapely.get_coordinates(made)), shapely.LineString(tear))
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(sigma, rel=0.06)


def test_the_noise_is_smooth():
    for (line,) in attempts([plain.across(50)], 0.5, 50):
        headings = np.arctan2(*np.diff(line, axis=0).T[::-1])
        assert np.degrees(np.abs(np.diff(headings))).max() < 12


def test_ends_stay_on_the_edge_or_tear_that_they_met_and_slide_along_it():
    made = attempts([plain.across(50), [[40, 0], [40, 50]]], 1, 100)
    for across, down in made:
        assert [across[0, 0], across[-1, 0], down[0, 1]] == pytest.approx([0, 100, 0], abs=1e-9)
        assert shapely.LineString(across).distance(shapely.Point(down[-1])) < 1e-9
    assert np.std([down[-1, 0] for _, down in made]) == pytest.approx(1, rel=0.25)


@pytest.mark.parametrize(
    "tears",
    [
        [plain.box(20, 20, 60, 60)],
        [plain.box(20, 20, 60, 60), [[20, 0], [20, 20]]],
        [plain.box(20, 3, 60, 60), [[20, 0], [20, 3]]],
        [[[50, 0], [50, 50]], [[0, 60], [50, 50]], [[100, 70], [50, 50]]],
        [[[0.3, 50], [99.7, 50]], [[30, -1], [30, 50.8]]],
        [[[0, 30], [60, 30], [60, 60], [30, 60], [30, 30]]],
    ],
    ids=["loop", "loop on a stalk", "loop on a short stalk", "three ends", "short and long", "lasso"],
)
def test_pieces_that_came_free_still_do(tears):
    def large(made):
        return sum(piece.shape.area > 100 for piece in tear_apart(PAPER, made).pieces)

    for made in attempts(tears, 1, 25):
        assert large(made) == large(lines(*tears))
        assert shapely.hausdorff_distance(shapely.MultiLineString(made), shapely.MultiLineString(tears)) < 6


@given(random_tears.tears)
def test_no_point_strays_far(tears):
    hand = Wobbler(PAPER, lines(*tears), sigma=0.5)
    assert np.abs(next(hand.attempts(10, seed=0)) - hand.points).max() < 5


def test_a_stroke_stays_on_the_earlier_tears_of_its_round():
    earlier = wobbled(PAPER, lines(plain.across(50)), sigma=1, seed=[7, 0])
    (line,) = wobbled(PAPER, lines([[40, 0], earlier[0][20]]), sigma=1, seed=[7, 1], earlier=earlier)
    assert shapely.LineString(earlier[0]).distance(shapely.Point(line[-1])) < 1e-9


def test_a_shakier_hand_keeps_further_from_icons():
    steady, average, shaky, child = HANDS.values()
    assert steady.sigma < average.sigma < shaky.sigma < child.sigma
    assert steady.clearance < average.clearance < shaky.clearance < child.clearance
