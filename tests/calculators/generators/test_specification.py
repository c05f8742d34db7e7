import pytest

from app.charts import Chart, Line
from app.text import say
from tests.calculations import calculation_of


@pytest.mark.parametrize(("in_income", "in_spending", "slope"), [(0, 0, 0.6), (20, 0, 0.3), (0, 20, 0.6)])
def test_only_an_error_in_income_flattens_the_slope(calculate, in_income, in_spending, slope):
    errors = {"income_error": in_income, "spending_error": in_spending}
    values = calculate("ols", data="income-survey", y="spending", x=["income"], n=5000, **errors)

    assert values["coefficients"][1] == pytest.approx(slope, abs=0.04)


@pytest.mark.parametrize("own_trend", [0, 6])
def test_each_district_has_its_line_and_an_own_trend_passes_for_an_effect(calculate, own_trend):
    x = ["after", "treated", "after*treated"]
    values = calculate("ols", data="new-station", y="rent", x=x, n=1000, own_trend=own_trend)

    assert values["groups"]["intercepts"] == pytest.approx([50, 40], abs=0.5)
    assert values["groups"]["slopes"] == pytest.approx([8, 8 + 5 + own_trend], abs=0.5)


def lines_of_the_fit(table, x):
    report = calculation_of("ols", {"data": table, "y": "y", "x": x}).report()
    blocks = next(outcome.blocks for outcome in report.outcomes if outcome.section.name == "fit")
    chart = next(block for block in blocks if isinstance(block, Chart))
    return {say(mark.label, "en"): list(mark.y) for mark in chart.marks if isinstance(mark, Line)}


def test_the_chart_shows_the_treated_group_under_parallel_trends(csv_of):
    """The four means are 50 and 58 in the control group, and 40 and 53 in the treated."""
    table = csv_of(y=[49, 57, 39, 52, 51, 59, 41, 54], s=[0, 1] * 4, d=[0, 0, 1, 1] * 2, z=range(8))
    lines = lines_of_the_fit(table, ["s", "d", "s*d"])

    assert lines["if the lines were parallel"] == pytest.approx([40, 48])
    assert lines["difference-in-differences"] == pytest.approx([48, 53])
    assert len(lines_of_the_fit(table, ["z", "d", "z*d"])) == 2
