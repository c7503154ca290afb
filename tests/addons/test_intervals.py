import pytest
from scipy import stats

from tearsim.addons.intervals import Estimate, RunningMean, rate


@pytest.mark.parametrize(("hits", "tries"), [(0, 1), (0, 20), (7, 20), (20, 20), (6123, 10_000)])
def test_a_rate_has_wilsons_interval(hits, tries):
    expected = stats.binomtest(hits, tries).proportion_ci(method="wilson")
    found = rate(hits, tries)
    assert (found.value, found.low, found.high) == pytest.approx((hits / tries, *expected))


def test_a_mean_has_students_interval_even_far_from_zero():
    values = [1e9 + value for value in (3, 1, 4, 1, 5, 9)]
    mean = RunningMean()
    for value in values:
        mean.add(value)
    found = mean.estimate()
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(), abs=1e-5)


@pytest.mark.parametrize(("signed", "low"), [(False, 0), (True, 5 - 4 * stats.t.ppf(0.975, 1))])
def test_only_a_signed_mean_has_an_interval_below_zero(signed, low):
    mean = RunningMean(signed=signed)
    mean.add(1)
    mean.add(9)
    assert mean.estimate().low == pytest.approx(low)


def test_too_few_values_give_no_interval():
    mean = RunningMean()
    assert mean.estimate() is None
    mean.add(4)
    assert mean.estimate() == Estimate(4, None, None)


def test_an_estimate_prints_with_its_interval():
    assert f"{Estimate(0.5, 0.25, 0.75):.0%}" == "50% (25% to 75%)"
    assert f"{Estimate(4, None, None):.1f}" == "4.0"
