"""Steps on a table, against pandas and statsmodels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.tsa.stattools import acf

from app.calculators.output import python_code
from app.calculators.run import registry
from app.calculators.run.calculation import Calculation
from app.problems import Problem
from app.tables.table import Table
from tests.calculations import bench_of, calculation_of

rng = np.random.default_rng(11)
PEOPLE = pd.DataFrame(
    {
        "x": rng.normal(5, 2, 60).round(2),
        "z": rng.uniform(1, 3, 60).round(2),
        "region": rng.choice(["North", "South West", "Юг"], 60),
    }
)
PEOPLE["y"] = (3 + PEOPLE.x + PEOPLE.z + rng.normal(size=60)).round(3)
PEOPLE["Цена, руб"] = rng.uniform(10, 20, 60).round(1)
PEOPLE.loc[[4, 20], "z"] = PEOPLE.loc[7, "region"] = PEOPLE.loc[30, "y"] = None
QUARTERS = pd.DataFrame({"date": pd.period_range("2010Q1", periods=40, freq="Q").astype(str)})
QUARTERS["y"] = rng.normal(size=40).cumsum().round(3)
FIRMS = pd.DataFrame({"firm": np.repeat(list("abcd"), 10), "year": [*range(2001, 2011)] * 4, "y": QUARTERS.y})
FIRMS["x"] = rng.normal(size=40).round(3)


def calculate(frame, steps, name="ols", **inputs):
    return calculation_of(name, {"data": frame.to_csv(index=False), "steps": steps, **inputs})


def column(frame, steps, name, **inputs):
    return calculate(frame, steps, "describe", y=name, **inputs).table[name].values


def test_each_step_sees_what_the_earlier_ones_leave():
    steps = ["keep z > 1,5 и region ≠ «Юг»", "c = x - mean(x)", "e = resid(y ~ c + region)", "оставить abs(e) < sd(e)"]
    kept = PEOPLE[(PEOPLE.z > 1.5) & PEOPLE.region.isin(["North", "South West"])]
    kept = kept.assign(c=kept.x - kept.x.mean())
    kept["e"] = smf.ols("y ~ c + region", kept).fit().resid
    last = kept[kept.e.abs() < kept.e.std(ddof=0)]
    report = calculate(PEOPLE, steps, y="y", x=["c", "z"]).report()
    assert_allclose(report.values["coefficients"], smf.ols("y ~ c + z", last).fit().params)
    unsettled = (PEOPLE.z.isna() | PEOPLE.region.isna()) & ~(PEOPLE.z <= 1.5) & (PEOPLE.region != "Юг")
    note = f"Step 1: {steps[0]} — {len(kept)}\u00a0rows of 60, {unsettled.sum()} dropped for a gap."
    assert note in report.as_json("en")["notes"]


def test_rows_keep_the_numbers_of_the_student_s_table():
    steps = ["keep row > 10", "keep row != 15", "n = row"]
    assert column(PEOPLE, steps, "n").tolist() == [11, 12, 13, 14, *range(16, 61)]
    notes = calculate(PEOPLE, steps, y="y", x=["z"]).report().as_json("en")["notes"]
    assert any("21, 31. Rows used: 47 of 49" in note for note in notes)
    with pytest.raises(Problem, match=r"Step 2.*row 40 \(line 41"):
        calculate(PEOPLE, ["keep row > 30", "w = 1/(row - 40)"], y="y", x=["z"])
    calculator = calculate(PEOPLE, ["row > 31"], y="y", x=["x", "row = 40"], errors="hc3").calculator
    failed = (calculator.compute(each).problem for each in calculator.applicable())
    assert "Observation 40 has leverage" in str(next(filter(None, failed)))


def test_the_lag_of_a_dropped_row_is_a_gap():
    lagged = QUARTERS.y.shift()
    newest_first = QUARTERS[::-1]
    assert_allclose(column(newest_first, ["l = lag(y)", "keep date >= 2015Q1"], "l"), lagged[20:][::-1])
    lagged[[20, 25]] = np.nan
    steps = ["keep date >= 2015 and date != 2016Q1", "l = lag(y)"]
    assert_allclose(column(newest_first, steps, "l"), lagged[20:].drop(24)[::-1])
    undated = column(QUARTERS[["y"]], ["keep row > 20 and row != 25", "l = lag(y)"], "l")
    assert_allclose(undated, lagged[20:].drop(24))
    with pytest.raises(Problem, match="No row has a value"):
        column(FIRMS, ["keep year = 2001 or year = 2003 or year = 2005", "l = lag(y)"], "l")


def test_a_new_column_does_not_change_the_structure():
    table = calculate(QUARTERS[["y"]], ["t = 100 - row", "year = 2000 + row"], y="y", x=["t"]).table
    assert table.structure.kind == "cross-section"


def test_a_series_method_runs_on_a_stretch_and_refuses_a_hole():
    def autocorrelations(frame, steps, **inputs):
        return calculate(frame, steps, "series", y="y", lags=2, **inputs).report().values["acf"]

    assert_allclose(autocorrelations(FIRMS, ["keep firm = b"]), acf(FIRMS.y[10:20], nlags=2)[1:])
    with pytest.raises(Problem, match="a filter has removed what lay between 2011Q4 and 2013Q1"):
        autocorrelations(QUARTERS, ["keep date != 2012"])
    closed = autocorrelations(QUARTERS, ["keep date != 2012"], time="none")
    assert_allclose(closed, acf(QUARTERS.y.drop(range(8, 12)), nlags=2)[1:])


def test_a_forecast_starts_where_the_kept_rows_end():
    days = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=40).astype(str), "y": QUARTERS.y})
    whole = calculate(days[10:31], [], "forecast", y="y").report().values
    assert calculate(days, ["keep 2024-01-11 <= date <= янв.24"], "forecast", y="y").report().values == whole


def test_a_filter_can_settle_a_structure_that_is_in_doubt():
    long = pd.concat([FIRMS.assign(kind="sales"), FIRMS.assign(kind="staff", y=0)])
    expected = FIRMS.groupby("firm").y.shift().mask(FIRMS.year == 2006)[FIRMS.year != 2005]
    assert_allclose(column(long, ["keep kind = sales", "keep year != 2005", "l = lag(y)"], "l"), expected)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("keep x > 100", "No row meets"),
        ("keep x", "not a condition"),
        ("region = North", "To filter, write keep region = North"),
        ("x = 5", "To filter, write keep x = 5"),
        ("x = 5 and z > 1", "To filter"),
        ("log(x)", "Write keep and a condition"),
        ("xx > 1", "no column “xx”"),
        ("e = resid(y, x)", r"resid\(y ~ a \+ b\)"),
        ("e = resid(y ~ x - z)", "difference in brackets"),
        ("e = resid(y ~ x + 2*x)", r"2\*x"),
        ('g = if(x > 5, "high", 0)', "either words or numbers"),
        ("e = " + " + ".join(["resid(y ~ x)"] * 13), "Models in resid and fitted: 13"),
        ("e = resid(y ~ x)" + "+1" * 400, "Operations in an expression"),
    ],
)
def test_a_faulty_step_is_named_with_its_cause(step, cause):
    with pytest.raises(Problem, match=f"Step 2, .*{cause}") as raised:
        calculate(PEOPLE, ["a = 1", step], y="y", x=["z"])
    assert raised.value.field == "steps"


def test_what_is_refused_of_the_list_as_a_whole():
    with pytest.raises(Problem, match="Steps on a table: 31"):
        calculate(PEOPLE, ["keep row > 0"] * 5000, y="y", x=["z"])
    large = Table.from_arrays({"y": np.arange(200_000)})
    with pytest.raises(Problem, match="Rows times operations"):
        calculation_of("describe", {"data": large, "y": "y", "steps": ["w = y" + "+1" * 201]})
    with pytest.raises(Problem, match="a list of texts"):
        calculate(PEOPLE, [{"keep": 1}], y="y", x=["z"])
    with pytest.raises(Problem, match="tells the time"):
        calculate(FIRMS, ["year = year - 2000"], y="y", x=["x"])


@pytest.mark.parametrize(
    ("inputs", "formula", "weights"),
    [
        ({"x": ["x - z", "region", "Цена, руб"]}, "y ~ I(x - z) + region + Q('Цена, руб')", 1),
        ({"x": ["region", "x*region"], "intercept": False}, "y ~ 0 + region + I(x*south) + I(x*yug)", 1),
        ({"x": ["region", "x > 5"], "coding": "effects", "weights": "1/z"}, "y ~ region + I(x > 5)", 1 / PEOPLE.z),
        ({"x": ["x"], "degree": 3}, "y ~ x + I(x**2) + I(x**3)", 1),
    ],
)
def test_one_press_saves_the_model_s_own_residuals_and_fitted_values(inputs, formula, weights):
    frame = PEOPLE.assign(south=1 * (PEOPLE.region == "South West"), yug=1 * (PEOPLE.region == "Юг"), w=weights)
    frame = frame.dropna(subset="w")
    expected = smf.wls(formula, frame, weights=frame.w).fit()
    fields = {"data": PEOPLE.to_csv(index=False), "y": "y", **inputs}
    steps = [offer.step for offer in bench_of("ols", fields).step_offers]
    bench = bench_of("ols", {**fields, "steps": steps})
    assert_allclose(bench.source.table["e"].values, expected.resid.reindex(PEOPLE.index), atol=1e-9)
    assert_allclose(bench.source.table["y_hat"].values, expected.fittedvalues.reindex(PEOPLE.index))
    assert [offer.step for offer in bench.step_offers] == ["", ""]
    filtered = bench_of("ols", {**fields, "steps": [*steps, "keep e < 1"]})
    assert filtered.step_offers[0].step == steps[0].replace("e =", "e2 =", 1)


def test_a_point_is_dragged_by_its_own_row_and_never_along_a_computed_column():
    fields = {"data": PEOPLE.to_csv(index=False), "y": "y", "x": "d", "steps": ["keep row > 50", "d = 2*x"]}
    bench = bench_of("ols", {**fields, "moved": [[54, "y", 99]]})
    (drag,) = [mark.drag for mark in bench.draggable_charts()[0].marks if getattr(mark, "drag", None)]
    assert (drag.x, drag.y, list(drag.rows)) == (None, "y", list(range(50, 60)))
    assert bench.source.table["y"].values.tolist() == PEOPLE.y.mask(PEOPLE.index == 54, 99)[50:].tolist()


@pytest.mark.parametrize(
    ("frame", "steps", "inputs"),
    [
        (
            PEOPLE,
            [
                "keep not (z < 1.2 or region = Юг) or x > 7",
                "keep row != 12",
                'g = if(z > median(z); "high"; "low")',
                "x = max(x - min(x), 1) / sd(x)",
                "e = resid(y ~ region + x + 0; weights = 1/z)",
                "h = exp(fitted(log(e^2) ~ x; degree = 2))",
                "p = Цена, руб",
            ],
            {"x": ["g", "x", "p - mean(p)", "(z > 2)*log2(p)", "row", 'region = "North"'], "weights": "1/h"},
        ),
        (PEOPLE, ["keep x > 3", "l = lag(x)"], {"x": ["l", "lag(z)", "resid(z ~ x)"]}),
        (PEOPLE, ["keep x > 3", "l = lag(x)"], {"x": ["l"], "time": "none"}),
        (QUARTERS[::-1], ["a = lag(y)", "keep date > 2011Q2 and date != 2015Q3", "b = diff(a)"], {"x": ["a", "b"]}),
        (QUARTERS[::-1], ["keep date >= 2012-01-01", "t = row"], {"x": ["t", "lag(y)"], "errors": "hac"}),
        (FIRMS, ["keep year != 2004", "f = firm", "s = 2020 - year"], {"x": ["lag(x)"], "time": "s", "entity": "f"}),
        (FIRMS, ["keep firm != a and year != 2004", "l = lag(x)"], {"x": ["l", "lag(y, 2)"]}),
    ],
)
def test_the_python_script_repeats_the_steps(frame, steps, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calculation = calculate(frame, steps, y="y", **inputs)
    (tmp_path / "data.csv").write_bytes(python_code.data_file(calculation.table))
    assert len(pd.read_csv("data.csv")) == len(frame)
    script = {}
    exec(python_code.code_for(calculation.calculator), script)
    values = calculation.report().values
    assert_allclose(values["coefficients"], script["result"].params, rtol=1e-8)
    assert_allclose(values["standard_errors"], script["result"].bse, rtol=1e-8)


@pytest.mark.parametrize(
    "name", ["correlation", "tests", "panel", "decompose", "forecast", "trend", "iv", "validation"]
)
def test_a_filter_gives_what_the_shorter_table_does(name):
    whole = calculation_of(name, {})
    shorter = replace(whole.table.take(range(2, len(whole.table))), taken=None)
    filtered = calculation_of(name, {"steps": ["keep row > 2"]}).report().values
    assert filtered == Calculation(whole.request, shorter).report().values != whole.report().values


def test_simulated_data_takes_steps():
    name = next(kind.name for kind in registry.everything() if calculation_of(kind.name, {}).request.generator)
    table = calculation_of(name, {"steps": ["keep row > 3", "n = row"]}).table
    assert table["n"].values.tolist() == list(range(4, len(table.before_steps) + 1))


@pytest.mark.parametrize(
    ("cells", "slip"),
    [
        (["1", "2", "4", "7"], "3о"),
        (["1:00", "2:00", "4:00", "7:00"], "3:7о"),
        (["2020Q1", "2020Q2", "2020Q4", "2021Q3"], "20Q9"),
    ],
)
def test_a_mistyped_cell_is_no_fault_once_its_row_is_filtered_out(cells, slip):
    frame = pd.DataFrame({"a": [*cells[:2], slip, *cells[2:], slip], "y": [3, 5, 0, 8, 16, 0]})
    with pytest.raises(Problem) as refused:
        calculate(frame, ["keep row != 3"], y="y", x=["a"]).calculator.fit  # noqa: B018
    assert "row 6" in refused.value.message.say("en")
    values = calculate(frame, ["keep row != 3", "keep y > 0"], y="y", x=["a"]).report().values
    assert_allclose(values["coefficients"], np.polyfit([1, 2, 4, 7], [3, 5, 8, 16], 1)[::-1])


def test_a_doubtful_number_is_still_asked_about_when_a_mistyped_cell_is_gone():
    with pytest.raises(Problem) as refused:
        calculation_of("describe", {"data": "a;b\n1,234;1\n2,345;2\n3о;3\n4,567;4", "steps": "keep b != 3"}).table["a"]
    assert refused.value.field == "decimal"


def test_steps_can_make_the_time_and_the_entity():
    frame = pd.DataFrame({"code": [100 * (1 + i // 10) + 1 + i % 10 for i in range(40)], "y": FIRMS.y, "x": FIRMS.x})
    frame = frame.sample(frac=1, random_state=3)
    steps = ["keep code != 105", "g = 1 + (code > 200) + (code > 300) + (code > 400)", "s = code - 100*g"]
    calculation = calculate(frame, [*steps, "keep s != 8", "l = lag(x)"], y="y", x=["l"], time="s", entity="g")
    kept = FIRMS.assign(x=FIRMS.x.where((FIRMS.index != 4) & (FIRMS.year != 2008)))
    kept = kept.assign(l=kept.groupby("firm").x.shift())[kept.x.notna()]
    assert_allclose(calculation.report().values["coefficients"], smf.ols("y ~ l", kept).fit().params)
