import pytest
from numpy.testing import assert_allclose
from scipy import stats

from app.calculators.framework.blocks import collect_values
from app.problems import Problem
from tests.calculations import bench_of

LAWS = {"normal": stats.norm(), "t": stats.t(7.5), "chi2": stats.chi2(7.5), "f": stats.f(7.5, 12)}


@pytest.mark.parametrize("family", LAWS)
def test_tails_and_critical_values_agree_with_scipy(calculate, family):
    law, inputs = LAWS[family], {"family": family, "df": 7.5, "df2": 12, "statistic": 2.5, "alpha": 0.02}

    both, right = (calculate("distribution", **inputs, alternative=side) for side in ("two-sided", "greater"))

    assert_allclose([both["critical_lower"], both["critical_upper"]], law.interval(0.98))
    assert both["p_value"] == pytest.approx(2 * min(law.cdf(2.5), law.sf(2.5)))
    assert_allclose([right["p_value"], right["critical_upper"]], [law.sf(2.5), law.isf(0.02)])
    assert right["critical_lower"] is None


def test_a_far_tail_keeps_its_digits(calculate):
    values = calculate("distribution", family="normal", statistic=20, alternative="greater")

    assert_allclose(values["p_value"], stats.norm.sf(20))


def test_a_negative_chi_squared_is_refused(calculate):
    with pytest.raises(Problem, match="cannot be negative"):
        calculate("distribution", family="chi2", statistic=-1)


@pytest.mark.parametrize(("family", "tails"), [("normal", 2), ("t", 2), ("chi2", 1), ("f", 1)])
def test_each_family_takes_its_usual_tail(calculate, family, tails):
    values = calculate("distribution", family=family, df=7.5, df2=12, statistic=2.5)

    assert values["p_value"] == pytest.approx(tails * LAWS[family].sf(2.5))
    assert values["critical_upper"] == pytest.approx(LAWS[family].isf(0.05 / tails))


def test_a_change_of_family_on_the_page_changes_the_tail():
    form = {field.name: field.values for field in bench_of("distribution", {}).fields}

    bench = bench_of("distribution", form | {"family": "chi2", "df": "5", "statistic": "11.5"})

    assert collect_values(bench.focus[0].blocks)["rejected"]
    assert {"alternative", "df2"} <= set(bench.docked)
