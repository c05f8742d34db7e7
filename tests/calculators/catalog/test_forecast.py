import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.tsa.arima.model import ARIMA

from app.calculators.run import datasets
from app.calculators.run.presets import preset_values
from app.practice.exercise import pose
from app.practice.specification import Spec
from app.problems import OverLimit, Problem

X, NOISE = np.random.default_rng(0).normal(size=(2, 64))
Y = 5 + 2 * X + NOISE


def test_a_naive_forecast_by_hand(calculate, csv_of):
    values = calculate("forecast", data=csv_of(y=[50, 52, 50, 53, 46]), method="naive", horizon=2, holdout=True)

    assert values["forecast"] == [50, 50]
    assert (values["mae"], values["rmse"]) == pytest.approx((3.5, 12.5**0.5))
    assert_allclose(values["upper"], [50 + 1.959964 * 2, 50 + 1.959964 * 2 * 2**0.5])


@pytest.mark.parametrize("method", ["naive", "seasonal-naive", "trend-season", "arima"])
def test_held_out_levels_never_reach_the_model(calculate, csv_of, method):
    inputs = {"method": method, "horizon": 4, "period": 4}

    held_out = calculate("forecast", data=csv_of(y=Y), holdout=True, **inputs)
    unseen = calculate("forecast", data=csv_of(y=Y[:-4]), **inputs)

    assert (held_out["forecast"], held_out["upper"]) == (unseen["forecast"], unseen["upper"])


def test_logarithms_extend_a_constant_growth_rate(calculate, csv_of):
    values = calculate("forecast", data=csv_of(y=[1, 2, 4, 8]), logarithm=True, horizon=2)

    assert_allclose(values["forecast"], [16, 32])


def test_final_rows_with_no_response_give_the_future_of_a_lagged_regressor(calculate, csv_of):
    expected = ARIMA(Y[1:60], X[:59], (1, 0, 0)).fit().forecast(4, exog=X[59:63])
    inputs = {"y": "y", "x": ["lag(x)"], "method": "arima", "d": 0, "horizon": 4}

    values = calculate("forecast", data=csv_of(y=[*Y[:60], "", "", "", ""], x=X), **inputs)

    assert_allclose(values["forecast"], expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ({"horizon": 63, "holdout": True}, "Shorten the horizon"),
        ({"method": "seasonal-naive"}, "season length"),
        ({"method": "arima", "x": ["x"]}, "future values"),
        ({"method": "arima", "x": ["lag(y)"]}, "leak"),
        ({"y": "x", "logarithm": True}, "positive"),
    ],
)
def test_refusals_give_their_reason(calculate, csv_of, inputs, reason):
    with pytest.raises(Problem, match=reason):
        calculate("forecast", data=csv_of(y=Y, x=X), **{"y": "y"} | inputs)


def test_too_large_a_model_is_refused_before_it_starts(calculate, csv_of):
    with pytest.raises(OverLimit):
        calculate("forecast", data=csv_of(y=np.tile(Y, 70)), method="arima", p=4, q=4)


def test_the_default_forecast_is_for_the_periods_after_the_last(calculate, csv_of):
    quarters = [f"{year}-Q{quarter}" for year in (2021, 2022, 2023) for quarter in (1, 2, 3, 4)]
    inputs = {"data": csv_of(quarter=quarters[::-1], y=Y[:12][::-1]), "y": "y", "method": "naive", "horizon": 2}

    ahead, held_out = calculate("forecast", **inputs), calculate("forecast", holdout=True, **inputs)

    assert (ahead["periods"], ahead["forecast"]) == (["2024 Q1", "2024 Q2"], pytest.approx([Y[11]] * 2))
    assert (held_out["periods"], held_out["forecast"]) == (["2023 Q3", "2023 Q4"], pytest.approx([Y[9]] * 2))


def test_a_course_that_asks_for_the_errors_by_name_gets_a_held_out_forecast():
    preset = {"calculator": "forecast", "data": "y\n5\n7\n6\n9\n8\n12\n3", "y": "y", "method": "naive", "horizon": 2}
    exercise = {
        "calculator": "forecast",
        "draw": {"y": [5, 7, 6, 9, 8, 12, 3]},
        "inputs": {"method": "naive", "horizon": 2},
        "answer": "mae",
        "solution": ["errors"],
    }

    assert preset_values(preset | {"focus": ["errors"]}, datasets.bundled())["mae"] == (4 + 5) / 2
    assert "mae" not in preset_values(preset, datasets.bundled())
    assert pose(Spec.of(exercise), "", 0, datasets.bundled()).values["mae"] == (4 + 5) / 2
