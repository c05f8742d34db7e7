import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from app.calculators.catalog.tests.inputs import TESTS
from app.calculators.framework import Step
from app.calculators.framework.notation import plain
from app.charts import Chart
from app.charts.svg import figure
from app.locale import LANGUAGES
from app.problems import Problem
from tests.calculations import calculation_of

GENERATOR = np.random.default_rng(3)
Y, Y2 = GENERATOR.gamma(4, size=(2, 36))
PAIR, TRIO = GENERATOR.permutation(["b"] * 21 + ["a"] * 15), GENERATOR.integers(1, 4, 36)
TWO, THREE = [Y[name == PAIR] for name in "ab"], [Y[code == TRIO] for code in (1, 2, 3)]
CASES = [
    ({"test": "t-one", "mu": 3, "alternative": "greater"}, stats.ttest_1samp(Y, 3, alternative="greater")),
    ({"test": "t-paired", "y2": "y2"}, stats.ttest_rel(Y, Y2)),
    ({"test": "t-pooled", "group": "pair", "mu": 1}, stats.ttest_ind(TWO[0] - 1, TWO[1])),
    ({"test": "t-paired", "y2": "y2", "mu": 500, "difference": 1}, stats.ttest_rel(Y - 1, Y2)),
    ({"test": "t-pooled", "segments": 2}, stats.ttest_ind(Y[:18], Y[18:])),
    ({"test": "t-welch", "y2": "y2"}, stats.ttest_ind(Y, Y2, equal_var=False)),
    ({"test": "anova", "group": "trio"}, stats.f_oneway(*THREE)),
    ({"test": "bartlett", "group": "trio"}, stats.bartlett(*THREE)),
    ({"test": "levene", "group": "trio"}, stats.levene(*THREE)),
    ({"test": "ks-one", "mu": 4, "sigma": 2}, stats.kstest(Y, stats.norm(4, 2).cdf)),
    ({"test": "ks-one", "law": "exponential", "mu": 4}, stats.kstest(Y, stats.expon(0, 4).cdf)),
    ({"test": "ks-one", "law": "uniform", "low": 1, "high": 7}, stats.kstest(Y, stats.uniform(1, 6).cdf)),
    ({"test": "ks-two", "group": "pair"}, stats.ks_2samp(*TWO)),
    ({"test": "shapiro-wilk"}, stats.shapiro(Y)),
    ({"test": "chi2-fit", "y": "pair", "shares": [1, 3]}, stats.chisquare([15, 21], [9, 27])),
    (
        {"test": "chi2-independence", "y": "pair", "group": "trio"},
        stats.chi2_contingency(stats.contingency.crosstab(PAIR, TRIO).count),
    ),
]


@pytest.fixture(scope="module")
def run(calculate, csv_of):
    data = csv_of(y=Y, y2=Y2, pair=PAIR, trio=TRIO)
    return lambda **inputs: calculate("tests", **{"data": data, "y": "y"} | inputs)


@pytest.mark.parametrize(("inputs", "expected"), CASES, ids=[inputs["test"] for inputs, _ in CASES])
def test_results_agree_with_scipy(run, inputs, expected):
    values = run(**inputs)

    assert_allclose([values["statistic"], values["p_value"]], [expected.statistic, expected.pvalue], rtol=1e-6)


def test_the_interval_of_a_mean_agrees_with_scipy(run):
    assert_allclose(run(test="t-one", alpha=0.1)["interval"], stats.ttest_1samp(Y, 0).confidence_interval(0.9))


def test_the_first_group_in_sorted_order_goes_on_top(run):
    values = run(test="variance-f", group="pair")

    assert (values["statistic"], values["df"]) == (pytest.approx(TWO[0].var(ddof=1) / TWO[1].var(ddof=1)), [14, 20])


def test_independent_columns_may_differ_in_length(calculate):
    values = calculate("tests", data="a,b\n1,4\n2,6\n3,9\n,7\n", test="t-welch", y="a", y2="b")

    assert values["p_value"] == pytest.approx(stats.ttest_ind([1, 2, 3], [4, 6, 9, 7], equal_var=False).pvalue)


@pytest.mark.parametrize("name", TESTS)
def test_each_example_is_worked_drawn_and_decided_by_its_critical_value(name):
    report = calculation_of("tests", {"test": name}).report()
    values, blocks = report.values, [block for outcome in report.outcomes for block in outcome.blocks]
    lower, upper = values["critical_lower"], values["critical_upper"]

    below, above = (
        lower is not None and values["statistic"] <= lower,
        upper is not None and values["statistic"] >= upper,
    )
    assert (lower, upper) != (None, None)
    assert values["rejected"] == (below or above)
    for language in LANGUAGES:
        shown = [figure(block, language) for block in blocks if isinstance(block, Chart)]
        steps = ["".join(block.written(language)) for block in blocks if isinstance(block, Step)]
        words = [plain(block.text, language) for block in blocks if hasattr(block, "text")]
        assert shown and steps and words
        assert not any("@" in part or "nan" in part.split() for part in shown + steps + words)


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ({"test": "t-welch", "group": "trio"}, "exactly two samples"),
        ({"test": "anova"}, "exactly one way"),
        ({"test": "anova", "group": "trio", "y2": "y2"}, "exactly one way"),
        ({"test": "t-paired"}, "second variable"),
        ({"test": "t-paired", "y2": "y + 0.1"}, "same value"),
        ({"test": "chi2-fit", "y": "trio", "shares": [1, 1]}, "one positive share"),
        ({"test": "chi2-fit"}, "column of categories"),
        ({"test": "ks-one", "law": "exponential"}, "must be positive"),
        ({"test": "lack-of-fit", "x": "y2"}, "repeated"),
        ({"test": "runs", "data": "t,y\n1,3\n2,\n3,5\n4,1\n5,8\n6,2\n"}, "row 2"),
    ],
)
def test_a_question_with_no_answer_is_explained(run, inputs, reason):
    with pytest.raises(Problem, match=reason):
        run(**inputs)
