import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit

from app.charts.svg import figure
from app.problems import OverLimit, Problem
from tests.calculations import calculation_of

RNG = np.random.default_rng(0)
CAPITAL, LABOUR = RNG.uniform(1, 9, (2, 40))
OUTPUT = 2 * CAPITAL**0.3 * LABOUR**0.6 + RNG.normal(0, 0.3, 40)


def test_estimates_come_in_the_order_of_the_start_and_agree_with_scipy(calculate, csv_of):
    def production(x, beta, alpha, scale):
        return scale * x[0] ** alpha * x[1] ** beta

    expected, covariance = curve_fit(production, [CAPITAL, LABOUR], OUTPUT, xtol=1e-14, ftol=1e-14)

    values = calculate(
        "nonlinear",
        data=csv_of(q=OUTPUT, k=CAPITAL, l=LABOUR),
        y="q",
        model="scale * k^alpha * l**beta",
        start={"beta": 0.5, "alpha": 0.5},
    )

    assert values["parameters"] == ["beta", "alpha", "scale"]
    assert_allclose(values["coefficients"], expected, rtol=1e-7)
    assert_allclose(values["standard_errors"], np.sqrt(covariance.diagonal()), rtol=1e-5)


@pytest.mark.parametrize(
    ("model", "start", "field", "reason"),
    [
        ("2*budget", {}, "model", "no parameter"),
        ("a*budgett", {}, "model", "no column"),
        ("a*(budget", {}, "model", "bracket"),
        ("a*lag(budget)", {}, "model", "lag"),
        ("a*budget", {"b": 1}, "start", "not a parameter"),
        ("a*b*budget", {}, "start", "do not determine a, b"),
        ("log(a-budget)", {}, "start", "undefined"),
    ],
)
def test_a_faulty_model_is_explained_at_its_field(calculate, model, start, field, reason):
    with pytest.raises(Problem, match=reason) as caught:
        calculate("nonlinear", data="campaigns.csv", y="reach", model=model, start=start)

    assert caught.value.field == field


def test_a_long_formula_on_many_rows_is_refused_before_it_starts(calculate, csv_of):
    model = "+".join(f"a{j}*sin(b{j}*x)*cos(x)" for j in range(6))

    with pytest.raises(OverLimit):
        calculate("nonlinear", data=csv_of(x=range(5000), y=range(5000)), y="y", model=model)


def test_a_search_that_ends_at_an_exact_fit_can_be_drawn(csv_of):
    inputs = {"data": csv_of(x=range(1, 9), y=[0] * 8), "y": "y", "model": "a*x"}
    calculator = calculation_of("nonlinear", inputs).calculator

    descent = calculator.compute(calculator.sections["search"]).blocks[2]

    assert descent.y.log
    assert "<svg" in figure(descent, "en")
