"""The summary, the sentences, elasticities and original units. Expected numbers come from statsmodels' predictions."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats import diagnostic
from statsmodels.stats.outliers_influence import variance_inflation_factor

from app.calculators.framework.notation import plain
from tests.calculations import calculation_of

rng = np.random.default_rng(5)
FRAME = pd.DataFrame({"a": rng.uniform(2, 12, 120), "b": rng.uniform(1, 9, 120), "noise": rng.uniform(1, 5, 120)})
FRAME = FRAME.assign(d=rng.integers(0, 2, 120), zone=rng.choice(["east", "north", "west"], 120), sq=FRAME.a**2)
FRAME["y"] = np.exp(FRAME.eval("1 + 0.4*a - 0.025*sq + 0.1*b + 0.9*d + 0.05*b*d") + rng.normal(size=120) / 5)
MEANS = FRAME.mean(numeric_only=True)


def values_of(x, y="y", frame=FRAME, **inputs):
    return calculation_of("ols", {"data": frame.to_csv(index=False), "y": y, "x": x, **inputs}).report().values


def sentences(x, y="y", frame=FRAME, language="en", **inputs):
    model = calculation_of("ols", {"data": frame.to_csv(index=False), "y": y, "x": x, **inputs}).calculator
    return [plain(each, language).replace("\u00a0", " ") for each in model.sentences[1:]]


def peer(formula, frame=FRAME):
    return smf.ols(formula, frame).fit()


def predicted(fit, **changes):
    return fit.predict(pd.DataFrame([{**MEANS, **changes}])).item()


@pytest.mark.parametrize(
    ("y", "x", "steps", "formula"),
    [
        ("y", ["a", "b", "d"], [], "y ~ a + b + d"),
        ("y", ["log(a)", "1/b"], [], "y ~ np.log(a) + I(1/b)"),
        ("log(y)", ["a", "a^2", "log(b + 1)", "b*d"], [], "np.log(y) ~ a + I(a**2) + np.log(b + 1) + b:d"),
        ("log10(y)", ["log2(a)", "a*b"], [], "np.log(y) ~ np.log(a) + a:b"),
        ("y", ["a", "sq", "b"], [], "y ~ a + I(a**2) + b"),
        (
            "ly",
            ["a", "q", "lb"],
            ["ly = ln(y)", "q = (a - mean(a))^2/10", "lb = log(b)"],
            "np.log(y) ~ a + I(a**2) + np.log(b)",
        ),
        ("y", ["a", "b"], ["y = log(y)", "a = log(a)"], "np.log(y) ~ np.log(a) + b"),
    ],
)
def test_elasticities_are_those_of_the_fitted_function_at_the_means(y, x, steps, formula):
    fit = peer(formula)

    def log_of_prediction(name, factor):
        value = predicted(fit, **{name: MEANS[name] * factor})
        return value if formula.startswith("np.log") else np.log(value)

    expected = [
        (log_of_prediction(name, np.exp(1e-5)) - log_of_prediction(name, np.exp(-1e-5))) / 2e-5 for name in "ab"
    ]

    assert_allclose(values_of(x, y, steps=steps)["elasticities"]["values"], expected, rtol=1e-6)


def test_a_variable_that_also_enters_through_a_condition_has_no_elasticity():
    assert values_of(["a", "a*(a > 6)", "b", "zone"])["elasticities"]["variables"] == ["b"]


def test_a_large_effect_on_a_logarithm_is_an_exact_percentage():
    fit = peer("np.log(y) ~ d + np.log(a) + b")
    d, a, b = fit.params.iloc[1:]

    found = sentences(["d", "la", "b"], "ly", steps=["ly = log(y)", "la = log(a)"])

    assert found == [
        f"Where “d” = 1, “y” is on average {100 * np.expm1(d):.3g}% higher than where “d” = 0, other things equal.",
        f"Where “a” is 1% higher, “y” is on average {100 * (1.01**a - 1):.3g}% higher, other things equal. "
        f"The elasticity is {a:.4g}.",
        f"Where “b” is 1 higher, “y” is on average {100 * np.expm1(b):.3g}% higher, other things equal.",
    ]


@pytest.mark.parametrize("square", ["a^2", "a*a/100", "(a - 3)^2", "sq"])
def test_a_square_gives_the_slope_at_the_mean_and_the_turning_point(square):
    _, first, second = peer("y ~ a + sq").params

    slope, turn = sentences(["a", square])

    assert f"above its mean ({MEANS.a:.4g}), “y” is on average about {first + 2 * second * MEANS.a:.4g} higher" in slope
    assert f"maximum at “a” = {-first / 2 / second:.4g}" in turn


def test_a_turning_point_outside_the_data_is_not_named():
    assert "does not turn within the data: it rises" in sentences(["a", "a^2"], "sq + 5*a + noise")[1]


def test_an_interaction_says_where_each_main_effect_holds():
    fit = peer("y ~ b * zone").params

    slope, north, _, extra, _ = sentences(["b", "zone", "b*zone"])

    assert f"(given “zone” = east), “y” is on average {fit['b']:.4g} higher" in slope
    assert north.startswith("Where “zone” = north (given “b” = 0)") and "than where “zone” = east" in north
    assert f"(given “zone” = north), “y” is on average {fit['b'] + fit['b:zone[T.north]']:.4g} higher" in extra


@pytest.mark.parametrize("x", [["a*d", "a*(1 - d)"], ["a", "abs(a - 6)"], ["a*b*d", "noise"], ["a*b", "a^2*b"]])
def test_a_term_that_cannot_be_read_alone_is_not(x):
    assert "no simple reading" in sentences(x)[0]


def test_only_an_insignificant_coefficient_is_doubted():
    p = peer("y ~ d + noise").pvalues["noise"]

    sure, unsure = sentences(["d", "noise"])

    assert "significant" not in sure and f"not significant (p = {p:.2g})" in unsure


def test_lags_and_changes_are_named_as_such():
    frame = FRAME.assign(year=np.arange(1900, 2020))
    fit = peer("np.log(y).diff() ~ np.log(a).shift(2) + b.diff()", frame).params

    lag, change = sentences(["lag(log(a), 2)", "diff(b)"], "diff(log(y))", frame)

    assert lag.startswith("Where “a” at lag 2 is 1% higher, the logarithmic growth rate of “y”")
    assert change.startswith("Where the change in “b” over a period is 1 higher")
    assert f"{abs(100 * fit.iloc[2]):.3g} pp" in change


@pytest.mark.parametrize(
    ("heading", "language", "words"),
    [
        ("Цена, руб.", "ru", "Если «Цена» на 1 руб. больше"),
        ("Стаж (лет)", "ru", "Если «Стаж» на 1 год больше"),
        ("Ставка, %", "ru", "Если «Ставка» на 1 п. п. больше"),
        ("Доход (после налогов)", "ru", "Если «Доход (после налогов)» на 1 больше"),
        ("price (USD)", "en", "Where “price” is 1 USD higher"),
        ("@cost ($)", "en", "Where “@cost” is 1 $ higher"),
    ],
)
def test_a_unit_in_a_heading_follows_the_amount(heading, language, words):
    frame = FRAME.rename(columns={"b": heading})

    assert sentences([heading], frame=frame, language=language)[0].replace("\u202f", " ").startswith(words)


@pytest.mark.parametrize("y", ["log(y)", "log10(y)"])
def test_a_logged_response_is_predicted_and_judged_in_its_own_units(y):
    fit = peer("np.log(y) ~ a + d")
    at = fit.get_prediction(pd.DataFrame({"a": [5], "d": [1]})).summary_frame().iloc[0]
    margin = stats.t.isf(0.025, 117) * np.sqrt(at["mean_se"] ** 2 + fit.scale**2 / 234)

    values = values_of(["a", "d"], y, at={"a": 5, "d": 1})

    found = values["prediction"]["original"]
    assert_allclose([found["median"], *found["new_interval"]], np.exp(at[["mean", "obs_ci_lower", "obs_ci_upper"]]))
    assert_allclose(found["mean"], stats.lognorm(fit.scale**0.5, scale=np.exp(at["mean"])).mean())
    assert_allclose(found["mean_interval"], found["mean"] * np.exp([-margin, margin]))
    assert_allclose(values["approximation_error"], 100 * (np.exp(fit.fittedvalues) / FRAME.y - 1).abs().mean())


def test_the_approximation_error_needs_a_response_of_one_sign():
    assert_allclose(values_of(["a"])["approximation_error"], 100 * (peer("y ~ a").resid / FRAME.y).abs().mean())
    for y, reason in (("d", "is zero in row"), ("y - 30", "changes sign")):
        values = values_of(["a"], y)
        assert values["approximation_error"] is None and reason in values["approximation_error_reason"]


def test_the_line_of_diagnostics_agrees_with_statsmodels():
    fit = peer("y ~ a + b + sq")

    found = values_of(["a", "b", "sq"])["diagnostics"]

    assert "autocorrelation" not in found
    assert_allclose(found["heteroskedasticity"]["p_value"], diagnostic.het_breuschpagan(fit.resid, fit.model.exog)[1])
    assert_allclose(found["normality"]["statistic"], stats.jarque_bera(fit.resid).statistic)
    assert_allclose(
        found["functional_form"]["statistic"], diagnostic.linear_reset(fit, 3, use_f=True).fvalue, rtol=1e-6
    )
    assert_allclose(found["largest_vif"], max(variance_inflation_factor(fit.model.exog, j) for j in (1, 2, 3)))


def test_a_series_is_checked_for_autocorrelation_in_the_order_of_time():
    frame = FRAME.assign(year=np.arange(1900, 2020))
    residuals = peer("y ~ a").resid
    auxiliary = peer("e ~ a + earlier", frame.assign(e=residuals, earlier=residuals.shift()))

    found = values_of(["a"], frame=frame.sample(frac=1, random_state=1), time="year")["diagnostics"]

    assert_allclose(found["autocorrelation"]["statistic"], auxiliary.nobs * auxiliary.rsquared)


def test_a_weighted_model_is_checked_by_its_weighted_residuals():
    fit = smf.wls("y ~ a + b", FRAME, weights=FRAME.noise).fit()
    extended = smf.wls("y ~ a + b + I(f**2) + I(f**3)", FRAME.assign(f=fit.fittedvalues), weights=FRAME.noise).fit()

    found = values_of(["a", "b"], weights="noise")["diagnostics"]

    assert_allclose(found["heteroskedasticity"]["p_value"], diagnostic.het_breuschpagan(fit.wresid, fit.model.exog)[1])
    assert_allclose(found["functional_form"]["statistic"], extended.compare_f_test(fit)[0], rtol=1e-6)


READY = FRAME.assign(ly=np.log(FRAME.y).round(3), la=np.log10(FRAME.a), la2=np.log10(FRAME.a) ** 2, f=1 - FRAME.d)
READY = READY.assign(north=1 * (FRAME.zone == "north"), west=1 * (FRAME.zone == "west"))


@pytest.mark.parametrize("steps", [[], ["keep b > 0", "a = a + 1"]])
def test_ready_logarithms_are_read_through_the_columns_that_they_are_of(steps):
    fit = peer("ly ~ np.log(a) + d", READY)
    _, a, d = fit.params

    elastic, gap = sentences(["la", "d"], "ly", READY, steps=steps)
    values = values_of(["la", "d"], "ly", READY, steps=steps, at={"la": 1, "d": 0})

    assert elastic.startswith(f"Where “a” is 1% higher, “y” is on average {100 * (1.01**a - 1):.3g}% higher")
    assert f"{100 * np.expm1(d):.3g}% higher" in gap
    assert_allclose(values["elasticities"]["values"], [a])
    assert_allclose(values["prediction"]["original"]["median"], np.exp(predicted(fit, a=10, d=0)))


def test_the_ready_square_of_a_ready_logarithm_is_a_curve():
    _, first, second = peer("y ~ la + la2", READY).params

    assert f"maximum at “a” = {10 ** (-first / 2 / second):.4g}" in sentences(["la", "la2"], frame=READY)[1]


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("la", READY.drop(columns="a")),
        ("la", READY.assign(a=[*READY.a[:-1], 50])),
        ("rate", FRAME.assign(rate=FRAME.a / 200, index=1 + FRAME.a / 200)),
        ("d", FRAME.assign(code=FRAME.d + 1)),
    ],
)
def test_a_column_that_only_looks_like_a_logarithm_is_read_as_it_is(name, frame):
    assert sentences([name], frame=frame)[0].startswith(f"Where “{name}”")


def test_ready_dummies_of_one_category_are_compared_with_its_base():
    gap = peer("y ~ zone + d").params["zone[T.west]"]

    _, west, d = sentences(["north", "west", "d"], frame=READY)

    assert f"{abs(gap):.4g}" in west and "than where “west” = “north” = 0," in west
    assert "than where “d” = 0," in d


def test_ready_dummies_that_cover_every_row_have_no_base_to_differ_from():
    assert "this is the intercept where “f” = 1" in sentences(["d", "f"], frame=READY, intercept=False)[0]
    assert all("no simple reading" in each for each in sentences(["a*d", "a*f"], frame=READY))


def test_a_weighted_prediction_in_original_units_does_not_depend_on_the_unit_of_the_weights():
    at = smf.wls("np.log(y) ~ a", FRAME, weights=FRAME.noise).fit().get_prediction(pd.DataFrame({"a": [5]}))

    values = values_of(["a"], "log(y)", FRAME.assign(noise=FRAME.noise * 1000), weights="noise", at={"a": 5})

    assert values["prediction"]["original"] == {
        "median": pytest.approx(np.exp(at.predicted_mean[0])),
        "median_interval": pytest.approx(np.exp(at.conf_int()[0])),
    }
