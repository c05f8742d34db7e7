"""Classical hypothesis tests. Each is a function from a `Study` to a `Finding`, and all are shown the same way."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from app.calculators.catalog.tests import anomalies, counts, goodness_of_fit, means, variances
from app.calculators.catalog.tests.inputs import reads
from app.calculators.catalog.tests.study import Finding, Study
from app.calculators.framework import Blocks, Conclusion, Limits, Tex, Topic, Value, Values, once, section, test_report
from app.calculators.framework.hypothesis_report import P_VALUE
from app.stats.tabulated import TabulatedTest
from app.text import Text

PROCEDURES: dict[str, Callable[[Study], Finding]] = {
    "t-one": means.t_one,
    "t-paired": means.t_paired,
    "t-pooled": means.t_pooled,
    "t-welch": means.t_welch,
    "anova": means.anova,
    "variance-one": variances.variance_one,
    "variance-f": variances.variance_f,
    "bartlett": variances.bartlett,
    "levene": variances.levene,
    "chi2-independence": counts.chi2_independence,
    "chi2-fit": counts.chi2_fit,
    "chi2-normal": counts.chi2_normal,
    "ks-one": goodness_of_fit.ks_one,
    "ks-two": goodness_of_fit.ks_two,
    "lilliefors": goodness_of_fit.lilliefors,
    "shapiro-wilk": goodness_of_fit.shapiro_wilk,
    "grubbs": anomalies.grubbs,
    "runs": anomalies.runs,
    "abbe": anomalies.abbe,
    "lack-of-fit": anomalies.lack_of_fit,
}
EXAMPLES: dict[str, Mapping[str, object]] = {
    "t-paired": {"y2": "reweighed"},
    "chi2-independence": {"y": "machine"},
    "chi2-fit": {"y": "machine"},
    "anova": {"group": "machine"},
    "lack-of-fit": {"data": "fertiliser", "y": "crop", "x": "dose"},
}


class HypothesisTests(Study):
    """Samples to compare are given by `y` and `group`, by two columns `y` and `y2`, or by cutting `y` into `segments`.

    Groups are taken in sorted order, the first less (or over) the second. `mu` is the mean under the null, and
    `difference` the difference of means (`mu` if not given). A one-sided test gives a one-sided interval.
    χ² tests make no continuity correction, and
    Yates's is shown beside a 2 × 2 table. Levene's test measures from the medians, with the form on means beside it.
    Kolmogorov's p-value is exact up to 1,000 values, and Smirnov's up to n₁n₂ = 10,000; beyond that they use the
    limit law. Lilliefors's follows Dallal and Wilkinson, Grubbs's is a Bonferroni bound, and the runs and Abbe
    tests use the normal approximation with no correction.
    """

    name = "tests"
    topic = Topic.STATISTICS
    title = Text("Hypothesis tests")
    summary = Text(
        "Twenty classical tests of means, variances, distributions, outliers and randomness, each worked in full."
    )
    example: ClassVar = {"data": "packs.csv", "y": "weight", "group": "shift", "mu": 500, "sigma": 4}
    outline = ("overview", "decision")
    opens = ("overview", "decision")
    controls = ("test", "y", "group", "y2", "x", "law", "mu", "difference", "sigma")
    leads_to = ("describe",)
    limits = Limits(
        rows=100_000,
        work=Text("At most 1,000 groups, 100 categories in a χ² test and 5,000 values for Shapiro–Wilk."),
    )

    @classmethod
    def example_for(cls, given: Mapping[str, Any]) -> Mapping[str, object]:
        no_difference = {} if "mu" in given else {"difference": 0}
        return {**cls.example, **no_difference, **EXAMPLES.get(str(given.get("test")), {})}

    @once
    def finding(self) -> Finding:
        if self.inputs.alternative != "two-sided" and not reads("alternative")(self.inputs):
            self.notes.append(Text("This test has no one-sided form here, so the choice of alternative was not used."))
        found = PROCEDURES[self.inputs.test](self)
        if not math.isfinite(found.test.statistic):
            raise OverflowError
        return found

    @section(Text("The data and the verdict"))
    def overview(self) -> Blocks:
        found = self.finding
        yield found.picture
        yield Values(
            *found.estimates,
            Value(None, Tex(found.symbol), found.test.statistic) if len(found.estimates) < 2 else None,
            Value(None, P_VALUE, found.test.p_value, digits=3),
        )
        rejected = Text("$H_0$ (@null) is rejected. @why")(why=found.rejected)
        kept = Text("$H_0$ (@null) is not rejected. @why")(why=found.kept)
        yield Conclusion((rejected if found.test.p_value < self.inputs.alpha else kept)(null=found.hypotheses[0]))
        yield from (warning for warning in found.remarks if isinstance(warning, Conclusion))

    @section(Text("The test step by step"), main=True)
    def decision(self) -> Blocks:
        found, alpha = self.finding, self.inputs.alpha
        critical: tuple[float | None, float | None] | None = None
        if isinstance(found.test, TabulatedTest):
            bound = found.test.critical_value(alpha)
            critical = (bound, None) if found.test.alternative == "less" else (None, bound)
        yield from test_report(
            found.test,
            alpha,
            key=None,
            symbol=found.symbol,
            h0=found.hypotheses[0],
            h1=found.hypotheses[1],
            rejected=found.rejected,
            kept=found.kept,
            working=found.working,
            critical=critical,
            chart_first=True,
        )
        yield from found.remarks
