"""The shape of the residuals' distribution."""

import numpy as np

from app.calculators.catalog.diagnostics.model import RESIDUAL, DiagnosticsModel
from app.calculators.framework import Blocks, Note, Step, Tex, Value, Values, section, test_report
from app.charts import Chart, Line, Points, Rule, histogram
from app.stats.hypothesis import NORMAL
from app.stats.moments import moments
from app.stats.samples.normality import jarque_bera, normal_scores, shapiro_wilk
from app.tables.problems import first_few
from app.text import Text

NORMAL_ERRORS = Text("the errors are normal")
OTHER_LAW = Text("they are not")
NOT_NORMAL = Text("OLS stays unbiased, but in a small sample its t and F tests are only approximate.")
NO_DEPARTURE = Text("No departure from normality is found.")
NORMAL_LAW = Text("normal distribution")


class NormalitySections(DiagnosticsModel):
    @section(Text("Q–Q plot and the Jarque–Bera test"))
    def normality(self) -> Blocks:
        e = self.tested.residuals
        test, shape, scores = jarque_bera(e, "e"), moments(e), normal_scores(e.size)
        yield Chart(
            Text("Sorted residuals against normal quantiles"),
            Text("Normal quantile"),
            RESIDUAL,
            Line(scores[[0, -1]], shape.mean + shape.sd * scores[[0, -1]], color=1, label=NORMAL_LAW),
            Points(scores, np.sort(e)),
            height=200,
        )
        yield Values(
            Value("skewness", Text("Skewness $A$"), shape.skewness, digits=3),
            Value("kurtosis", Text("Kurtosis $K$"), shape.kurtosis, digits=3),
        )
        working = Step(
            None,
            "JB",
            r"\frac n6\left(A^2+\frac{(K-3)^2}4\right)",
            Tex(r"\frac{@n}6\left(@a^2+\frac{(@k-3)^2}4\right)")(n=e.size, a=shape.skewness, k=shape.kurtosis),
            test.statistic,
        )
        yield from test_report(
            test,
            self.inputs.alpha,
            key="jarque_bera",
            symbol="JB",
            h0=NORMAL_ERRORS,
            h1=OTHER_LAW,
            working=[working],
            rejected=NOT_NORMAL,
            kept=NO_DEPARTURE,
            chart=False,
        )

    @section(Text("The Shapiro–Wilk test"))
    def shapiro_wilk_section(self) -> Blocks:
        test = shapiro_wilk(self.tested.residuals, "e")
        meaning = Text("$W$ is about the squared correlation of the points on the Q–Q plot; small values reject.")
        yield from test_report(
            test,
            self.inputs.alpha,
            key="shapiro_wilk",
            symbol="W",
            h0=NORMAL_ERRORS,
            h1=OTHER_LAW,
            working=[Note(meaning)],
            critical=(test.critical_value(self.inputs.alpha), None),
            rejected=NOT_NORMAL,
            kept=NO_DEPARTURE,
        )

    @section(Text("Histogram and the three-sigma rule"))
    def histogram_section(self) -> Blocks:
        fit = self.tested
        s, grid = np.sqrt(fit.variance), np.linspace(-3.5, 3.5, 80)
        beyond = np.abs(fit.residuals) > 3 * s
        yield Chart(
            Text("Histogram of the residuals"),
            RESIDUAL,
            Text("Density"),
            histogram(fit.residuals, density=True),
            Line(s * grid, NORMAL.density(grid) / s, color=1, label=NORMAL_LAW),
            Rule(x=[-3 * s, 3 * s], label="±3S"),
            height=190,
        )
        yield Values(
            Value("s", Tex("S"), s, digits=3),
            Value("beyond_three_sigma", Text("Beyond $3S$"), int(beyond.sum())),
            Value(None, Text("Expected"), fit.n * NORMAL.p_value(3.0), digits=2),
        )
        if beyond.any():
            rows = first_few(self.row_numbers[beyond].tolist())
            yield Note(Text("Rows to check: @rows.")(rows=rows))
        yield Note(Text("An outlier inflates $S$ itself and so can hide; studentised residuals avoid that."))
