"""Restrictions, Chow's test, clusters and coefficients by name, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from app.problems import Problem
from tests.calculations import calculation_of

rng = np.random.default_rng(11)
FRAME = pd.DataFrame({"a": rng.normal(5, 1, 90), "b": rng.uniform(1, 9, 90), "w": rng.uniform(1, 3, 90)})
FRAME = FRAME.assign(firm=rng.integers(0, 9, 90), zone=rng.choice(["east", "north", "west"], 90), d=np.arange(90) % 2)
FRAME["y"] = 3 + 2 * FRAME.a + FRAME.b + FRAME.d + rng.normal(size=9)[FRAME.firm] + rng.normal(size=90) * FRAME.b / 3
ERRORS = {
    "classical": ({}, {}),
    "hc3": ({"errors": "hc3"}, {"cov_type": "HC3"}),
    "hac": ({"errors": "hac", "lags": 2}, {"cov_type": "HAC", "cov_kwds": {"maxlags": 2}}),
    "cluster": ({"errors": "cluster", "cluster": "firm"}, {"cov_type": "cluster", "cov_kwds": {"groups": FRAME.firm}}),
}


def report(*x, frame=FRAME, **inputs):
    return calculation_of("ols", {"data": frame.to_csv(index=False), "y": "y", "x": list(x), **inputs}).report()


def refusal(*x, **inputs):
    with pytest.raises(Problem) as caught:
        report(*x, **inputs)
    return caught.value.field, caught.value.message.say("en")


def assert_same_test(found, peer):
    assert_allclose([found["statistic"], found["p_value"]], [peer.fvalue, peer.pvalue], rtol=1e-7)
    assert found["df"] == [peer.df_num, peer.df_denom]


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("kind", ERRORS)
def test_restrictions_and_chow_use_the_chosen_errors(kind, weights):
    ours, theirs = ERRORS[kind]
    frame = FRAME.assign(g=(FRAME.w > 1.8) * 1)
    peer, apart = (
        smf.wls(formula, frame, weights=frame.w if weights else 1).fit(use_t=True, **theirs)
        for formula in ("y ~ a + b", "y ~ (a + b) * g")
    )

    values = report(
        "a", "b", restrictions=["a = 2*b", "const + b/2 = 4"], chow="w > 1.8", weights=weights, **ours
    ).values

    assert_same_test(values["restrictions"], peer.f_test("a = 2*b, Intercept + 0.5*b = 4"))
    assert_same_test(values["chow"], apart.f_test("g = 0, a:g = 0, b:g = 0"))
    assert_allclose(values["partial"]["f"], peer.tvalues[1:] ** 2)


def test_the_restricted_fit_is_the_regression_with_the_restriction_substituted():
    peer = smf.ols("I(y - b) ~ I(a - b)", FRAME).fit()

    found = report("a", "b", restrictions="a + b = 1").values["restrictions"]

    assert_allclose(found["coefficients"], [*peer.params, 1 - peer.params.iloc[1]])
    assert found["rss"] == pytest.approx(peer.ssr)


@pytest.mark.parametrize(
    ("typed", "weights", "values"),
    [
        ("a = a^2 = 0", [[0, 1, -1, 0, 0, 0], [0, 0, 1, 0, 0, 0]], [0, 0]),
        ("Zone=North = west; 0,5 = LN( b )", [[0, 0, 0, 0, 1, -1], [0, 0, 0, 1, 0, 0]], [0, 0.5]),
        ("intercept=1,b2=-2*(a^2 - 1)", [[1, 0, 0, 0, 0, 0], [0, 1, 2, 0, 0, 0]], [1, 2]),
    ],
)
def test_restrictions_are_read_as_people_type_them(typed, weights, values):
    found = report("a", "a^2", "log(b)", "zone", restrictions=typed).values["restrictions"]

    assert (found["weights"], found["values"]) == (weights, values)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("a = 0.1; b = 0.2; a + b = 0.3", "“a + b = 0.3” follows from"),
        ("a = b; 2*a = 2*b + 1", "contradicts"),
        ("a*b = 1", "not linear"),
        ("1/a = 1", "not linear"),
        ("log(a) = 0", "not linear"),
        ("a > 0", "not an equation"),
        ("a", "not an equation"),
        ("a = a", "does not restrict"),
        ("a = 1/0", "undefined"),
        ("w = 0", "no coefficient “w”"),
        ("a=1,2*b=0", "decimal mark"),
    ],
)
def test_a_restriction_that_cannot_be_tested_gets_its_reason(typed, reason):
    field, message = refusal("a", "b", restrictions=typed)

    assert field == "restrictions" and reason in message


def test_a_group_too_small_for_its_own_regression_gets_the_predictive_test():
    whole, most = (smf.ols("y ~ a + b", frame).fit() for frame in (FRAME, FRAME[:88]))

    found = report("a", "b", chow="row <= 88").values["chow"]

    assert found["statistic"] == pytest.approx((whole.ssr - most.ssr) / 2 / most.scale)
    assert (found["df"], found["predictive"], found["rss"][1]) == ([2, 85], True, 0)


def test_a_regressor_that_is_constant_within_the_groups_is_not_compared():
    peer = smf.ols("y ~ (a + b) * d", FRAME).fit().f_test("a:d = 0, b:d = 0")

    assert_same_test(report("a", "b", "d", chow="d = 1").values["chow"], peer)


@pytest.mark.parametrize("condition", ["zone = west", "zone != west"])
def test_each_group_is_shown_with_its_own_regression(condition):
    first = FRAME.eval(condition.replace(" = ", " == ").replace("west", "'west'"))
    peers = [smf.ols("y ~ a", FRAME[rows]).fit() for rows in (first, ~first)]

    found = report("a", chow=condition).values["chow"]

    assert_allclose(found["coefficients"], [peer.params for peer in peers])
    assert_allclose(found["rss"], [peer.ssr for peer in peers])


@pytest.mark.parametrize(
    ("x", "inputs", "reason"),
    [
        (["a"], {"chow": "a > 100"}, "one group"),
        (["a"], {"chow": "b"}, "not a condition"),
        (["a"], {"chow": "lag(b) > 3"}, "undecided"),
        (["a", "d", "a*d"], {"chow": "d = 1"}, "nothing to test"),
        (["a"], {"chow": "row > 88", "errors": "hc1"}, "fitted exactly"),
        (["a"], {"chow": "firm = 3", **ERRORS["cluster"][0]}, "one cluster"),
    ],
)
def test_groups_that_cannot_be_compared_get_their_reason(x, inputs, reason):
    field, message = refusal(*x, **inputs)

    assert field == "chow" and reason in message


def test_every_test_and_interval_follows_the_clusters():
    ours, theirs = ERRORS["cluster"]
    peer = smf.ols("y ~ a + b + d", FRAME).fit(use_t=True, **theirs)
    at = {"a": 4, "b": 2, "d": 1}
    mean = peer.t_test([1, 4, 2, 1])

    found = report("a", "b", "d", drop=["b", "d"], coefficient="a", value=2, at=at, **ours)

    values = found.values
    assert_allclose(values["standard_errors"], peer.bse)
    assert_allclose(values["p_values"], peer.pvalues)
    assert_allclose(np.column_stack([values["interval_lower"], values["interval_upper"]]), peer.conf_int())
    assert_allclose(values["t_test"]["p_value"], peer.t_test("a = 2").pvalue)
    assert_same_test(values["nested"], peer.f_test("b = 0, d = 0"))
    assert_same_test(values["f_test"], peer.f_test("a = 0, b = 0, d = 0"))
    assert_allclose(values["prediction"]["mean_interval"], mean.conf_int()[0])
    assert values["partial"]["critical_f"] == pytest.approx(stats.f.isf(0.05, 1, 8))
    assert "only 9\u00a0clusters" in " ".join(note.say("en") for note in found.notes)


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ({}, "Choose the column"),
        ({"cluster": "frim"}, "frim"),
        ({"cluster": "d", "steps": "keep d = 1"}, "Too few clusters"),
        ({"cluster": "d", "restrictions": "a = b = 0"}, "at least 3"),
    ],
)
def test_clusters_that_will_not_do_get_their_reason(inputs, reason):
    field, message = refusal("a", "b", errors="cluster", **inputs)

    assert field == "cluster" and reason in message


@pytest.mark.parametrize(
    ("typed", "column"), [("const", 0), ("zone=west", 2), ("log(b)", 3), ("ln(b)", 3), (2, 1), ("2", 1), (None, 4)]
)
def test_a_coefficient_is_chosen_by_name_or_by_number(typed, column):
    peer = smf.ols("y ~ zone + np.log(b) + a", FRAME).fit()

    values = report("zone", "log(b)", "a", coefficient=typed).values

    assert values["t_test"]["statistic"] == pytest.approx(peer.tvalues.iloc[column])


def test_partial_correlations_are_those_of_residuals():
    def cleaned(name, others):
        return smf.ols(f"{name} ~ {others}", FRAME).fit().resid

    found = report("a", "b", "w").values["partial"]

    pairs = {"a": "b + w", "b": "a + w", "w": "a + b"}
    assert_allclose(found["correlations"], [cleaned("y", rest).corr(cleaned(x, rest)) for x, rest in pairs.items()])
    assert_allclose(
        found["r_squared_without"], [smf.ols(f"y ~ {rest}", FRAME).fit().rsquared for rest in pairs.values()]
    )
    assert_allclose(found["pair_correlations"], FRAME[list(pairs)].corrwith(FRAME.y))


def test_the_working_table_holds_the_sums_of_the_normal_equations():
    peer = smf.ols("y ~ a + b", FRAME).fit()
    products = ("y", "a", "b", "a*y", "b*y", "a*b", "a*a", "b*b", "y*y")

    sums = report("a", "b").values["working_table"]["sums"]

    assert_allclose(sums, [*(FRAME.eval(each).sum() for each in products), FRAME.y.sum(), 0, peer.ssr])


def test_a_whole_table_is_summarised_with_each_column_counting_its_own_values(calculate):
    frame = FRAME.assign(a=FRAME.a.where(FRAME.b > 2))
    peer = frame.describe()

    found = calculate("describe", data=frame.to_csv(index=False))["variables"]

    assert found["names"] == list(peer)
    for key, row in {"n": "count", "means": "mean", "corrected_sds": "std", "medians": "50%", "maxima": "max"}.items():
        assert_allclose(found[key], peer.loc[row])
