"""Whether tests and intervals keep their promises over many samples."""

import numpy as np

from app.calculators.catalog.sampling.experiment import DENSITY, SLOPE_ESTIMATE, Simulated
from app.calculators.catalog.sampling.inputs import MECHANISMS, VIOLATIONS
from app.calculators.common.estimate_display import TRUTH
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Note,
    Step,
    Value,
    Values,
    percentage,
    section,
)
from app.charts import Axis, Bars, Chart, Labels, Line, Rule, Segments
from app.stats.hypothesis import NORMAL
from app.stats.sampling import Intervals
from app.text import Text, verbatim

SHOWN_INTERVALS = 100
PROMISED = Text("Promised")


def percent(share: float) -> Text:
    return Text("@share%")(share=round(100 * share, 1))


class Inference(Simulated):
    @section(Text("Simulated $t$ statistics"))
    def t_statistics(self) -> Blocks:
        experiment, alpha = self.experiment, self.inputs.alpha
        t, null = experiment.t_statistics(), experiment.null
        critical, reach = null.upper_quantile(alpha / 2), max(5.0, float(np.quantile(np.abs(t), 0.98)))
        counts, edges = np.histogram(t, 40, (-reach, reach))
        grid, width = np.linspace(-reach, reach, 141), edges[1] - edges[0]
        yield Chart(
            Text("The t statistic when H₀ is true"),
            Axis(Text("Value of the statistic"), (-reach, reach)),
            DENSITY,
            Bars(edges[1:] - width / 2, counts / len(t) / width, width, faint=True),
            Line(grid, NORMAL.density(grid), color="ink", dashed=True, label=Text("normal")),
            Line(grid, null.density(grid), color=1, label=Text("Student, df = @df")(df=null.df[0])),
            height=180,
        )
        z = NORMAL.upper_quantile(alpha / 2)
        by_student, by_normal = (float(np.mean(np.abs(t) > bound)) for bound in (critical, z))
        yield Data(rejected={"total": by_student, "by_normal": by_normal})
        yield Values(
            Value(
                "rejected.left",
                verbatim("$t<-@t$")(t=round(critical, 2)),
                np.mean(t < -critical),
                percent=True,
                digits=2,
            ),
            Value(
                "rejected.right",
                verbatim("$t>@t$")(t=round(critical, 2)),
                np.mean(t > critical),
                percent=True,
                digits=2,
            ),
            Value(None, PROMISED, alpha / 2, percent=True),
        )
        words = Text(
            "With Student's critical value a true $H_0$ is rejected in @student of the samples; with the normal "
            "value @z it is rejected in @normal. The intended level is @alpha."
        )
        yield Conclusion(words(z=z, student=percent(by_student), normal=percent(by_normal), alpha=percent(alpha)))
        yield Step(
            Text("In the first sample"),
            "t",
            r"\frac{\widehat\beta_2-\beta_2}{\se(\widehat\beta_2)}",
            r"\frac{@b-@truth}{@se}",
            t[0],
            b=experiment.ols().values[0],
            truth=self.inputs.slope,
            se=experiment.slope_se[0],
        )

    def interval_chart(self, intervals: Intervals) -> Chart:
        covers = intervals.covers[:SHOWN_INTERVALS]
        hits, misses = np.flatnonzero(covers), np.flatnonzero(~covers)
        title = Text("@hits of @count intervals cover the truth")
        return Chart(
            title(hits=len(hits), count=len(covers)),
            Axis(Text("Sample no."), whole=True),
            SLOPE_ESTIMATE,
            Segments(
                hits + 1,
                intervals.lower[hits],
                hits + 1,
                intervals.upper[hits],
                faint=True,
                label=Text("covers"),
            ),
            Segments(
                misses + 1,
                intervals.lower[misses],
                misses + 1,
                intervals.upper[misses],
                color="bad",
                label=Text("misses"),
            ),
            Rule(y=self.inputs.slope, color="ink", label=TRUTH),
            height=200,
        )

    @section(Text("Confidence intervals"))
    def intervals(self) -> Blocks:
        experiment, alpha = self.experiment, self.inputs.alpha
        intervals = experiment.intervals(alpha)
        yield self.interval_chart(intervals)
        yield Values(
            Value(None, PROMISED, 1 - alpha, percent=True),
            Value("coverage", Text("Covered"), intervals.coverage, percent=True, digits=3),
            Value(
                "mean_width",
                Text("Width", context="of a confidence interval"),
                np.mean(intervals.upper - intervals.lower),
                digits=3,
            ),
        )
        yield Step(
            Text("In the first sample"),
            r"\widehat\beta_2\pm t_{n-k}^{\alpha/2}\,\se(\widehat\beta_2)",
            r"@b\pm@t\cdot@se",
            "(@ends)",
            b=experiment.ols().values[0],
            t=experiment.null.upper_quantile(alpha / 2),
            se=experiment.slope_se[0],
            ends=[intervals.lower[0], intervals.upper[0]],
            meaning=Text(
                "The true slope stands still and the interval moves. One sample cannot tell you whether it missed."
            ),
        )

    @section(Text("Robust intervals"))
    def robust(self) -> Blocks:
        experiment, alpha, slope = self.experiment, self.inputs.alpha, self.experiment.ols()
        shares = [experiment.intervals(alpha, robust).coverage for robust in (False, True)]
        yield Data(robust_coverage=shares[1])
        yield Chart(
            Text("How often the truth is covered"),
            Axis(Text("Share of simulated samples"), (0, 1.04), percent=True),
            Axis(categories=[Text("ordinary"), Text("robust")]),
            *(Bars([row], [share], horizontal=True, color=1 - row, faint=True) for row, share in enumerate(shares)),
            Rule(x=1 - alpha, color="ink", label=Text("promised: @share")(share=percent(1 - alpha))),
            Labels(shares, [0, 1], [percent(share) for share in shares], "left"),
            height=110,
        )
        yield Values(
            Value(None, Text("True slope"), slope.truth),
            Value(None, Text("Mean estimate"), slope.values.mean(), digits=3),
        )
        yield Values(
            Value(None, Text("Actual spread"), slope.exact_sd, digits=2),
            Value("mean_se", Text("Ordinary se"), experiment.slope_se.mean(), digits=2),
            Value("mean_robust_se", Text("Robust se"), experiment.robust_slope_se.mean(), digits=2),
        )
        words = Text("Standard errors should match the actual spread. These are averages; the robust one is HC3. @why")
        yield Note(words(why=MECHANISMS[self.inputs.violation]))

    @section(Text("Each assumption in turn"))
    def assumptions(self) -> Blocks:
        biases, spreads, shares = [], [], []
        for violation in VIOLATIONS:
            experiment = self.experiment if violation == self.inputs.violation else self.run(violation)
            slope = experiment.ols()
            biases.append(slope.bias)
            spreads.append(slope.exact_sd)
            shares.append(experiment.intervals(self.inputs.alpha).coverage)
        yield Data(assumptions={"broken": list(VIOLATIONS), "coverage": shares})
        yield Grid(
            Col(Text("Broken"), list(VIOLATIONS.values())),
            Col(Text("Bias", context="short"), biases, "assumptions.bias", digits=2),
            Col(Text("Sd"), spreads, "assumptions.sd", digits=2),
            Col(Text("Coverage"), [percentage(share) for share in shares], digits=2),
            highlight=[list(VIOLATIONS).index(self.inputs.violation)],
        )
        words = Text(
            "The slope's bias and standard deviation are exact. The coverage of its @level interval is simulated."
        )
        yield Note(words(level=percent(1 - self.inputs.alpha)))
