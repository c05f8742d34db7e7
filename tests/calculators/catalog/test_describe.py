import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tests.calculations import calculation_of


def test_the_course_divides_by_n_and_shows_the_other_form(calculate, csv_of):
    values = calculate("describe", data=csv_of(y=[2, 4, 6, 8]))

    assert (values["variance"], values["corrected_variance"]) == (5, pytest.approx(20 / 3))


def test_a_huge_level_costs_no_digits_and_the_shortcut_is_not_trusted(csv_of):
    data = csv_of(y=[1_000_000_001, 1_000_000_002, 1_000_000_003])

    report = calculation_of("describe", {"data": data}).report()

    assert report.values["variance"] == pytest.approx(2 / 3, rel=1e-15)
    notes = [block.text.template("en") for block in report.outcomes[0].blocks if hasattr(block, "text")]
    assert any("fails on these numbers" in note for note in notes)


def test_values_agree_with_numpy_and_scipy(calculate, csv_of):
    y = np.random.default_rng(0).lognormal(size=47)

    values = calculate("describe", data=csv_of(y=y), a=-3, b=7)

    assert_allclose([values["lower_quartile"], values["median"]], np.percentile(y, [25, 50]))
    assert_allclose([values["skewness"], values["excess_kurtosis"]], [stats.skew(y), stats.kurtosis(y)])
    assert_allclose(values["shares_within_sigmas"], [np.mean(abs(stats.zscore(y)) <= c) for c in (1, 2, 3)])
    assert values["transformed"] == pytest.approx(
        {"mean": 7 - 3 * y.mean(), "variance": 9 * y.var(), "sd": 3 * y.std()}
    )


@pytest.mark.parametrize("y", [[0.1, 0.1, 0.1], [5]])
def test_a_constant_has_zero_variance_and_no_skewness(calculate, csv_of, y):
    values = calculate("describe", data=csv_of(y=y))

    assert values["variance"] == 0
    assert "skewness" not in values


def test_values_one_rounding_step_apart_still_get_a_histogram(calculate, csv_of):
    assert calculate("describe", data=csv_of(y=[4e15, 4e15 + 1]))["sd"] == 0.5
