import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from statsmodels.tsa.stattools import acf, adfuller

from app.paths import CONTENT
from app.problems import Problem
from tests.calculations import calculation_of

AIRPORT = pd.read_csv(CONTENT / "data" / "airport.csv")


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_the_correlogram_and_the_tests_follow_the_chosen_differences(calculate):
    changes = np.log(AIRPORT.passengers).diff(12).diff().dropna()

    values = calculate(
        "series", y="log(passengers)", seasonal_difference=True, differences=1, lags=14, adf_lags=3, adf_trend="trend"
    )

    correlations, statistics, _ = acf(changes, nlags=14, qstat=True)
    assert_allclose(values["acf"], correlations[1:], atol=1e-12)
    assert values["ljung_box"]["statistic"] == pytest.approx(statistics[-1])
    assert values["adf"]["statistic"] == pytest.approx(adfuller(changes, 3, "ct", autolag=None)[0])


def test_newest_first_dates_are_put_in_order_and_seasons_follow_the_calendar(calculate):
    from_april = AIRPORT[3:]

    values = calculate("series", data=from_april[::-1].to_csv(index=False), y="passengers")

    assert values["first"] == from_april.passengers.iloc[0]
    assert_allclose(values["season_means"], from_april.groupby(from_april.month.str[-2:]).passengers.mean())


def test_length_keeps_the_first_levels(calculate):
    values = calculate("series", length=30, t=30)

    assert (values["length"], values["level"]["value"]) == (30, AIRPORT.passengers[29])


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ("t,y\n1,4\n2,\n3,5\n4,7\n", "row 2"),
        ("quarter,y\n2020Q1,4\n2020Q2,3\n2020Q4,5\n2021Q1,7\n", "2020Q4"),
        ("year,y\n2001,4\n2002,3\n2004,5\n", "2004"),
    ],
)
def test_a_gap_is_named_and_refused(calculate, data, named):
    with pytest.raises(Problem, match=named):
        calculate("series", data=data, y="y")


def test_spacing_lists_both_an_empty_cell_and_absent_rows():
    calculator = calculation_of("series", {"data": "patchy-report", "y": "deposits"}).calculator

    grid = calculator.compute(calculator.sections["spacing"]).blocks[1]

    assert [list(column.values) for column in grid.columns] == [["2006", "2013"], ["2008", "2017"], [1, 3]]


def test_a_constant_series_is_plotted_but_has_no_autocorrelations(calculate, csv_of):
    values = calculate("series", data=csv_of(y=[0.1] * 20))

    assert values["mean"] == 0.1
    assert not {"acf", "adf", "ljung_box"} & set(values)


def test_the_simulations_match_the_theory_of_an_ar1(calculate):
    values = calculate("series", data="output-gap", y="gap", phi=0.5, length=400, spread=2)

    # Its long-run variance is 1/(1 - φ)² = 4, and its autocovariances sum to γ(0)·φ/(1 - φ) = 4/3.
    assert_allclose(values["ergodicity"]["time_average_spreads"], [(4 / 400) ** 0.5, 2], rtol=0.15)
    assert_allclose(values["autocovariances"]["means"], [4 / 3 / 400, 4])
    assert values["stationarity"]["first_autocorrelations"][0] == pytest.approx(values["acf"][0])


@pytest.mark.parametrize(("memory", "rejected"), [(0, True), (1, False)])
def test_the_default_unit_root_test_sees_through_a_trend_and_a_season(calculate, csv_of, memory, rejected):
    t = np.arange(120)
    y = t / 2 + 20 * np.sin(t * np.pi / 6) + lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=120))
    change, now = np.diff(y), t[3:]
    design = np.column_stack([y[2:-1], change[1:-1], change[:-2], now, np.eye(12)[now % 12]])

    found = calculate("series", data=csv_of(y=y), period=12, adf_lags=2)["adf"]

    assert found["statistic"] == pytest.approx(sm.OLS(change[2:], design).fit().tvalues[0])
    assert found["rejected"] == rejected
