"""The offered code is run on the offered file, and must give the calculator's numbers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from app.calculators.catalog.tests.inputs import TESTS
from app.calculators.output import python_code
from tests.calculations import calculation_of

AWKWARD = "=x'\"]; raise SystemExit #\\ {y}"


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(4)
    firm, z = np.repeat(np.arange(12), 6), rng.normal(size=72)
    x = 5 + z + rng.normal(size=72) / 2
    made = pd.DataFrame(
        {
            "firm": [f"f{number}" for number in firm],
            "wave": [f"w{number}" for number in range(8, 14)] * 12,
            "Цена, руб": np.exp(x / 4 + rng.normal(size=12)[firm] / 2 + rng.normal(size=72) / 4),
            "x": x,
            "z": z,
            AWKWARD: rng.uniform(1, 2, 72),
            "size": rng.normal(size=12)[firm],
            "dose": rng.integers(1, 5, 72),
            "region": rng.choice(["None", "-юг", "it's"], 72),
            "sex": rng.choice(["м", "ж"], 72),
            "bought": np.where(z + rng.normal(size=72) > 0, "да", "нет"),
        }
    )
    made.loc[3, "region"] = made.loc[9, "z"] = None
    return made


@pytest.fixture
def run(frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def both(name, table=frame, data=None, **inputs):
        data = data or table.to_csv(sep=";", decimal=",", index=False)
        calculation = calculation_of(name, {"data": data, **inputs})
        (tmp_path / "data.csv").write_bytes(python_code.data_file(calculation.table))
        script = {}
        exec(python_code.code_for(calculation.calculator), script)
        return calculation.report().values, script

    return both


def assert_same(values, coefficients, errors):
    assert_allclose(values["coefficients"], coefficients, rtol=1e-6)
    assert_allclose(values["standard_errors"], errors, rtol=1e-6)


@pytest.mark.parametrize(
    "inputs",
    [
        {"x": ["x", "region", "(x-1)*sex", AWKWARD], "drop": ["region"]},
        {"x": ["-x^2", "(-x)^2/(z-(x-1))", "2^-z^2", "abs(z)", "factor(dose)", "diff(x*2,2)"]},
        {"x": ["region", "sex*region"], "coding": "effects"},
        {"x": ["region", "x"], "intercept": False, "weights": f"1/{AWKWARD}", "errors": "hc1"},
        {"x": ["z"], "errors": "hc3"},
        {"x": ["x", "lag(x)"], "errors": "hac", "time": "none"},
        {"x": ["lag(x)"], "time": "none", "entity": "region"},
        {"x": ["x"], "degree": 4, "drop": ["x^3", "x^4"]},
    ],
)
def test_regression(run, inputs):
    values, script = run("ols", y="log(Цена, руб)", **inputs)
    assert_same(values, script["result"].params, script["result"].bse)
    assert_allclose(values["p_values"], script["result"].pvalues, rtol=1e-5)
    if "drop" in inputs:
        assert values["nested"]["statistic"] == pytest.approx(script["joint_test"].fvalue)


def test_labelled_codes_as_numbers_and_as_categories(run, frame, tmp_path):
    labels = {"dose": {1: "trace", 2: "low", 3: "high", 4: "all"}}
    frame[["x", "z", "dose"]].to_stata(tmp_path / "trial.dta", value_labels=labels)
    values, script = run("ols", data=(tmp_path / "trial.dta").read_bytes(), y="x", x=["dose", "z*log(dose)"])
    assert_same(values, script["result"].params, script["result"].bse)


def test_a_series_that_comes_newest_first(run, frame):
    dated = frame.assign(month=pd.period_range("2010-01", periods=72, freq="M"))[::-1]
    values, script = run("ols", dated, y="x", x=["lag(x)", "month"])
    assert_same(values, script["result"].params, script["result"].bse)


def test_a_lag_does_not_cross_a_missing_quarter(run, frame):
    quarters = pd.period_range("2000Q1", periods=72, freq="Q")
    dated = frame[["x", "z"]].assign(year=quarters.year, quarter=quarters.quarter, period=frame.dose)
    values, script = run("ols", dated.drop([20, 41]).sample(frac=1, random_state=0), y="x", x=["lag(x)", "period"])
    assert script["result"].nobs == 67
    assert_same(values, script["result"].params, script["result"].bse)


def test_instruments(run):
    values, script = run("iv", y="Цена, руб", x=["sex", "x"], endogenous=["x"], instruments=["z", "region"])
    order = ["const", "sex=м", "x"]
    assert_same(values, script["result"].params[order], script["result"].std_errors[order])


@pytest.mark.parametrize(("link", "y"), [("logit", "bought"), ("probit", "abs(z)/z"), ("identity", "sex")])
def test_binary_choice(run, link, y):
    values, script = run("binary", y=y, x=["region", AWKWARD], link=link)
    assert_same(values, script["result"].params, script["result"].bse)
    if link != "identity":
        assert_allclose(values["average_marginal_effects"], script["effects"].margeff, rtol=1e-6)


@pytest.mark.parametrize("errors", ["classical", "clustered"])
@pytest.mark.parametrize("x", [["x", "sex"], ["z", "lag(x)"], ["x", "size"]], ids=["balanced", "gaps", "invariant"])
def test_panels(run, x, errors):
    values, script = run("panel", y="log(Цена, руб)", x=x, entity="firm", time="wave", errors=errors)
    for model in ("pooled", "between", "within", "random"):
        assert_same(values[model], script["results"][model].params, script["results"][model].std_errors)


@pytest.mark.parametrize(("x", "errors"), [(["x", "size"], "classical"), (["z", "lag(x)"], "clustered")])
def test_panels_with_time_effects(run, x, errors):
    values, script = run("panel", y="log(Цена, руб)", x=x, entity="firm", time="wave", errors=errors, time_effects=True)
    for model, result in script["results"].items():
        own = ~result.params.index.str.startswith("period #")
        assert_same(values[model], result.params[own], result.std_errors[own])
    assert len(script["results"]) == 4


CASES = {
    "t-paired": {"y2": "z", "mu": 4.9},
    "t-pooled": {"group": "sex", "mu": 0.1, "alternative": "less"},
    "t-welch": {"y2": "z", "mu": 5},
    "anova": {"group": "region"},
    "variance-one": {"sigma": 1.2, "alternative": "greater"},
    "variance-f": {"segments": 2},
    "bartlett": {"group": "dose"},
    "levene": {"segments": 5},
    "chi2-independence": {"y": "region", "group": "dose"},
    "chi2-fit": {"y": "region", "shares": [1, 2, 2]},
    "ks-two": {"group": "sex"},
    "lilliefors": {"y": "Цена, руб"},
    "grubbs": {"y": "Цена, руб"},
    "lack-of-fit": {"x": "dose"},
}


@pytest.mark.parametrize("test", TESTS)
def test_hypothesis_tests(run, test):
    values, script = run("tests", **{"test": test, "y": "x", "mu": 5, "time": "none"} | CASES.get(test, {}))
    assert_allclose([values["statistic"], values["p_value"]], [script["statistic"], script["p_value"]], rtol=1e-6)


@pytest.mark.parametrize(
    "inputs",
    [
        {"y": "Цена, руб", "errors": "cluster", "cluster": "firm"},
        {"y": "log10(`Цена, руб`)", "weights": "dose", "errors": "hc1"},
        {"y": "ly", "steps": ["ly = log(`Цена, руб`)", "dose = log(dose)", "keep x > 3"]},
    ],
)
def test_the_script_repeats_what_a_project_asks_for(run, inputs):
    asked = {"restrictions": "x = 2*dose; const = 1", "chow": "sex = м", "at": "x = 5; dose = 2; sex = ж"}

    values, script = run("ols", x=["x", "x^2", "dose", "sex", "x*sex"], coefficient="x", value=1, **asked, **inputs)

    assert_same(values, script["result"].params, script["result"].bse)
    for test in ("restrictions", "chow", "t_test"):
        assert_allclose(values[test]["p_value"], script[test].pvalue, rtol=1e-6)
    assert_allclose(values["elasticities"]["values"], list(script["elasticities"].values()))
    assert_allclose([values["partial"]["correlations"], values["partial"]["f"]], script["partial"].T)
    assert_allclose(values["approximation_error"], script["approximation_error"])
    assert_allclose(values["prediction"]["new_interval"], script["prediction"]["new"][1:])
    if inputs["y"] != "Цена, руб":
        assert_allclose(values["prediction"]["original"]["median_interval"], script["original"]["median"][1:])
    if inputs["y"] == "ly":
        assert_allclose(values["prediction"]["original"]["mean_interval"], script["original"]["mean"][1:])


def test_the_script_summarises_a_whole_table(run):
    values, script = run("describe")

    assert_allclose(values["variables"]["corrected_sds"], script["summary"]["std"])


@pytest.mark.parametrize("steps", [[], ["keep dose > 1", "x = x - 5"]])
def test_the_script_reads_ready_logarithms_as_the_page_does(run, frame, steps):
    table = frame.assign(ly=np.log(frame["Цена, руб"]).round(3), lx=np.log(frame.x).round(3))

    values, script = run("ols", table, y="ly", x=["lx", "dose"], steps=steps)

    assert_allclose(values["elasticities"]["values"][0], script["result"].params["lx"])
    assert_allclose(values["elasticities"]["values"], list(script["elasticities"].values()))
    assert_allclose(values["approximation_error"], script["approximation_error"])


@pytest.mark.parametrize("method", ["fgls", "cochrane-orcutt", "prais-winsten"])
def test_gls(run, frame, method):
    newest_first = frame[["Цена, руб", "x", "sex"]].assign(year=range(2020, 1948, -1))

    values, script = run("gls", newest_first, y="Цена, руб", x=["x", "sex"], method=method)

    assert_same(values, script["result"].params, script["result"].bse)
    assert_allclose(
        script["robust_errors"][values["terms"][1:]], values["gls_robust"]["standard_errors"][1:], rtol=1e-3
    )
