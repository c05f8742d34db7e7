"""Expected numbers are linearmodels' and statsmodels'; the verdicts on identification are worked by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS
from numpy.testing import assert_allclose

from app.calculators.framework import Conclusion, Step
from app.calculators.framework.blocks import collect_values
from app.calculators.framework.notation import plain
from app.calculators.page.renaming import renamed
from app.problems import OverLimit, Problem
from app.stats.simultaneous import Equation, Specification, System
from tests.calculations import bench_of, calculation_of

MARKET = ["q ~ p + income", "q ~ p + cost + rain"]
KEYNES = ["C ~ Y + lag(C)", "I ~ Y + rate", "Y = C + I + G"]


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(3)
    made = pd.DataFrame(rng.normal(size=(60, 6)), columns=["income", "cost", "rain", "rate", "G", "noise"])
    u, v = rng.normal(size=(2, 60)) / 2
    made["p"] = 10 + (made.income + made.cost + made.rain + u - v) / 2
    made["q"] = 30 - made.p + made.income + u
    made["C"], made["I"] = made.G + u - made.rate + np.sin(np.arange(60) / 3), made.G / 2 - made.rate + v
    return made.assign(Y=made.C + made.I + made.G, year=range(1950, 2010), season=list("abc") * 20)


@pytest.fixture
def solve(calculate, frame):
    return lambda equations, table=frame, **inputs: calculate(
        "system", data=table.to_csv(index=False), equations=equations, **inputs
    )


def peer(table, y, exogenous, endogenous, instruments):
    table = table.dropna().assign(one=1.0)
    model = IV2SLS(table[y], table[["one", *exogenous]], table[endogenous], table[instruments])
    return model.fit(cov_type="unadjusted", debiased=True)


def assert_same(found, fit, order):
    assert_allclose(found["coefficients"], fit.params[["one", *order]])
    assert_allclose(found["standard_errors"], fit.std_errors[["one", *order]])


def identification(equations, **inputs):
    calculator = calculation_of("system", {"equations": equations, "endogenous": [], **inputs}).calculator
    outcomes = [calculator.compute(calculator.sections[name]) for name in ("order", "rank")]
    assert [each.problem for each in outcomes] == [None, None]
    return collect_values(outcomes[0].blocks)


def test_demand_and_supply_share_a_left_side(solve, frame):
    demand, supply = (
        peer(frame, "q", ["income"], ["p"], ["cost", "rain"]),
        peer(frame, "q", ["cost", "rain"], ["p"], ["income"]),
    )
    first_stage = smf.ols("p ~ income + cost + rain", frame).fit()

    values = solve(MARKET, endogenous=["p"])

    assert_same(values["equations"][0], demand, ["p", "income"])
    assert_same(values["equations"][1], supply, ["p", "cost", "rain"])
    assert_allclose(values["equations"][0]["ols"]["coefficients"], smf.ols(MARKET[0], frame).fit().params)
    assert_allclose(values["reduced_form"][1]["coefficients"], first_stage.params)
    assert values["indirect"][0] is None
    assert_allclose(values["indirect"][1], supply.params[["one", "p", "cost", "rain"]])
    assert_allclose(values["tests"][0]["sargan"]["statistic"], demand.sargan.stat)
    assert_allclose(values["tests"][0]["strength"], first_stage.f_test("cost = rain = 0").fvalue)


@pytest.mark.parametrize("lag", ["lag(C)", "C(-1)", "c(t−1)", "C_{t-1}", "C[t-1]", "Ct-1", "C_t-1"])
def test_an_identity_lends_its_variables_and_a_lag_follows_the_years(solve, frame, lag):
    lagged = frame.assign(before=frame.C.shift())

    values = solve([KEYNES[0].replace("lag(C)", lag), *KEYNES[1:]], frame[::-1])

    assert_same(values["equations"][0], peer(lagged, "C", ["before"], ["Y"], ["rate", "G"]), ["Y", "before"])
    assert_same(values["equations"][1], peer(lagged, "I", ["rate"], ["Y"], ["before", "G"]), ["Y", "rate"])
    assert [each["status"] for each in values["identification"]] == ["over", "over", "identity"]
    assert "broken_identities" not in values


@pytest.mark.parametrize(("name", "typed"), [("Общий спрос", "общий спрос(t) ~ Общий спрос(-1)"), ("Ct", "Ct ~ Ct-1")])
def test_a_textbook_lag_finds_its_column(solve, frame, name, typed):
    expected = smf.ols("C ~ before", frame.assign(before=frame.C.shift())).fit()

    values = solve([typed], frame.rename(columns={"C": name}))

    assert_allclose(values["equations"][0]["coefficients"], expected.params)


def test_a_sum_among_the_regressors_lends_its_parts_as_instruments(solve, frame):
    table = frame.assign(net=frame.Y - frame.cost, growth=frame.Y.diff(), before=frame.Y.shift())

    values = solve(["C ~ (Y - cost)", "I ~ diff(Y) + G", "Y = C + I + G"])

    assert_same(values["equations"][0], peer(table, "C", [], ["net"], ["G", "cost", "before"]), ["net"])
    assert_same(values["equations"][1], peer(table, "I", ["G"], ["growth"], ["cost", "before"]), ["growth", "G"])
    assert "broken_identities" not in values


def test_a_difference_keeps_its_brackets_in_a_formula(frame):
    calculator = calculation_of("system", {"data": frame.to_csv(), "equations": ["q ~ (income - cost)"]}).calculator
    (step,) = (each for each in calculator.compute(calculator.sections["estimates"]).blocks if isinstance(each, Step))

    assert r"[\text{income - cost}]" in plain(step.parts[-1], "en")


def test_a_model_in_differences_gets_no_lagged_levels(solve):
    values = solve(["diff(q) ~ diff(p) + income", "diff(q) ~ diff(p) + cost"], endogenous=["p"])

    assert values["predetermined"] == ["income", "cost"]


def test_an_identity_that_the_data_break_is_named(solve, frame):
    gap = solve([*KEYNES[:2], "Y = C + I - G/2"])["broken_identities"]["3"]

    assert abs(gap) == pytest.approx(1.5 * frame.G[1:].abs().max())


def test_two_endogenous_regressors_in_an_incomplete_system(solve, frame):
    expected = peer(frame, "q", ["income"], ["p", "Y"], ["cost", "G"])
    # Cragg and Donald's F from the least canonical correlation of the partialled-out blocks.
    net = [smf.ols(f"{name} ~ income", frame).fit().resid for name in ("p", "Y", "cost", "G")]
    left, right = (np.linalg.qr(np.column_stack(pair))[0] for pair in (net[:2], net[2:]))
    least = np.linalg.svd(left.T @ right)[1][-1] ** 2

    values = solve(["q ~ p + income + Y"], endogenous=["p", "Y"], instruments=["cost", "G"])

    assert_same(values["equations"][0], expected, ["p", "income", "Y"])
    assert_allclose(values["indirect"][0], expected.params[["one", "p", "income", "Y"]])
    assert_allclose(values["tests"][0]["strength"], (60 - 4) / 2 * least / (1 - least))


def test_an_unidentified_equation_leaves_the_other_estimated(solve, frame):
    values = solve(["q ~ p + income", "q ~ p"], endogenous=["p"], equation=1)

    assert "not identified" in values["equations"][0]["reason"]
    assert "coefficients" not in values["equations"][0]
    assert_same(values["equations"][1], peer(frame, "q", [], ["p"], ["income"]), ["p"])


def test_a_recursive_system_gets_ols(solve, frame):
    values = solve(["p ~ cost", "q ~ p + cost"])

    assert values["kind"] == "recursive"
    assert_allclose(values["equations"][1]["coefficients"], smf.ols("q ~ p + cost", frame).fit().params)


def test_functions_of_an_endogenous_column_and_dummies_are_counted(solve):
    values = solve(["log(q) ~ ln(P) + income", "log( q ) ~ log(p) + season"], endogenous=["p"])

    assert [(each["status"], each["excluded"]) for each in values["identification"]] == [("over", 2), ("exact", 1)]


def test_a_condition_on_a_category_is_a_regressor(solve, frame):
    values = solve(["q ~ (season = b)"])

    assert_allclose(
        values["equations"][0]["coefficients"], smf.ols("q ~ b", frame.assign(b=frame.season == "b")).fit().params
    )


def test_an_instrument_that_repeats_others_changes_nothing(solve, frame):
    values = solve(MARKET, endogenous=["p"], instruments=["cost + rain"])

    assert_same(values["equations"][0], peer(frame, "q", ["income"], ["p"], ["cost", "rain"]), ["p", "income"])


@pytest.mark.parametrize(
    ("equations", "statuses"),
    [
        (["y1 ~ y2 + x1", "y2 ~ y1 + x2"], ["exact", "exact"]),
        (["y1 ~ y2 + y3 + x1", "y2 ~ y1 + x2 + x3", "y3 ~ y1 + y2 + x1"], ["fails-rank", "exact", "fails-rank"]),
        (["y1 ~ y2 + x1 + x2", "y2 ~ y1 + x2"], ["fails-order", "exact"]),
        # x1 and x2 reach y2 and y3 only as their sum, so they are one instrument and not two.
        (["y1 ~ y2 + y3", "y2 = y1 + x1 + x2", "y3 = 2*(x1 + x2)"], ["fails-rank", "identity", "identity"]),
        (["y1 ~ y2 + y3", "y2 = y1 + x1 + x2", "y3 = x1 - x2"], ["exact", "identity", "identity"]),
        # The accelerator is identified by last year's income.
        (["I ~ diff(Y) + r", "C ~ Y", "Y = C + I"], ["exact", "over", "identity", "identity"]),
        (["I ~ diff(Y)", "Y = I + G", "diff(Y) = Y - lag(Y)"], ["over", "identity", "identity"]),
        (["u ~ w + x1", "w ~ u + budget"], ["exact", "exact"]),
    ],
)
def test_identification_needs_no_data(equations, statuses):
    assert [each["status"] for each in identification(equations)["identification"]] == statuses


def test_a_system_with_names_of_its_own_is_no_error(calculate):
    inputs = {"equations": KEYNES, "endogenous": []}
    calculator = calculation_of("system", {"data": "apple-market", **inputs}).calculator

    assert [each.name for each in calculator.applicable()] == ["order", "rank"]
    assert not any(each.problem for each in bench_of("system", inputs).focus)
    assert calculate("system", data="apple-market", **inputs)["endogenous"] == ["C", "I", "Y"]


@pytest.mark.parametrize(
    "spelling", ["Ct ~ Yt + Ct-1; It ~ Y_t + rate; Y = C + I + Gt", "C ~ Yt + C(-1); I ~ Y + rate; Yt = C_t + I + G"]
)
def test_a_subscript_of_time_makes_no_new_variable(spelling, solve, frame):
    equations, dated = spelling.split("; "), frame.rename(columns={name: f"{name}t" for name in "CIYG"})
    expected = solve(KEYNES)["equations"][0]["coefficients"]

    for table in (frame, dated):
        assert_allclose(solve(equations, table)["equations"][0]["coefficients"], expected)
    assert solve(equations, frame[["q", "p"]])["endogenous"] == ["C", "I", "Y"]


@pytest.mark.parametrize(("equations", "noted"), [(["Q ~ P + I"], False), (["quantity ~ income"], True)])
def test_a_needless_tick_is_noted_only_in_a_system_of_the_tables_columns(equations, noted):
    notes = calculation_of("system", {"equations": equations}).report().as_json("en")["notes"]

    assert ("“price” is ticked as endogenous, but is in no equation." in notes) == noted


def test_columns_that_differ_by_the_subscript_stay_apart(solve, frame):
    values = solve(["C ~ Y + Yt"], frame.assign(Yt=frame.rain))

    assert_allclose(values["equations"][0]["coefficients"], smf.ols("C ~ Y + rain", frame).fit().params)


@pytest.mark.parametrize(
    ("equations", "endogenous", "field", "reason"),
    [
        (MARKET, [], "endogenous", "that is the price"),
        (MARKET, ["pp"], "endogenous", "no column “pp”"),
        (["q ~ p", "q ~ p"], ["p"], "equations", "Equation 1. It is not identified.*Equation 2"),
        (["q ~ income", "q ~ cost", "Y ~ p + G"], ["p"], "endogenous", "cannot be solved"),
        (["q ~ p + incme"], [], "equations", "Did you mean “income”"),
        (["C = a + b*Y", "Y = C + I"], [], "equations", "with no coefficients"),
        (["q ~ p + e1", "q ~ p + e2"], ["p"], "equations", "“e1” looks like a coefficient or an error term"),
        (["y1 ~ b12y2 + x1", "y2 ~ y1"], [], "equations", "“b12y2” looks like"),
        (["C = a + bY", "I ~ Y", "Y = C + I"], [], "equations", "“a” looks like"),
        (["\N{CYRILLIC CAPITAL LETTER ES} ~ Y", "Y = C + I"], [], "equations", "only in case or in alphabet"),
        (["y1 ~ y2 + X1", "y2 ~ y1 + x1"], [], "equations", "only in case or in alphabet"),
        (["sold ~ p", "sold ~ p + cost"], [], "equations", "no column “sold”"),
        (["q = p + income"], [], "equations", "no equation to estimate"),
        ([], [], "equations", "no equation to estimate"),
        (["q ~ p, p ~ q"], [], "equations", "on a new line"),
        (["q ~ q + p"], [], "equations", "both sides"),
        (["q ~ p + 0"], [], "equations", "intercept"),
        (["Y ~ C + I + G"], [], "equations", "write it with ="),
    ],
)
def test_a_faulty_system_gets_its_reason(solve, equations, endogenous, field, reason):
    with pytest.raises(Problem, match=reason) as raised:
        solve(equations, endogenous=endogenous)

    assert raised.value.field == field


def test_too_many_equations_are_refused(solve):
    with pytest.raises(OverLimit):
        solve(["q ~ p"] * 13)


@pytest.mark.parametrize(("shift", "warnings"), [(1, 0), (0, 1)])
def test_weak_instruments_are_named_beside_the_estimates(shift, warnings):
    blocks = bench_of("system", {"shift": shift}).focus[0].blocks

    assert sum(isinstance(each, Conclusion) and "weak" in each.text.say("en") for each in blocks) == warnings


def test_equations_follow_a_renamed_column():
    assert renamed("q ~ p + lag(p)", {"p": "price"}, ["q", "p"], ["q", "price"]) == "q ~ price + lag(price)"


def test_the_tests_hold_their_size():
    rng, equation, rejections = np.random.default_rng(0), Equation(0, (1, 2)), []
    for _ in range(600):
        z, (u, v) = rng.normal(size=(100, 3)), rng.normal(size=(2, 100))
        p = z.sum(axis=1) + v
        fit = System(Specification([equation], 2, 5), np.column_stack([p + u, p, z]), "qpabc").two_stage(equation)
        rejections.append([fit.sargan().p_value < 0.05, fit.wu_hausman().p_value < 0.05])

    assert_allclose(np.mean(rejections, axis=0), 0.05, atol=0.025)
