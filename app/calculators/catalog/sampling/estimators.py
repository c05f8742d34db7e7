"""Where estimates fall over many samples: their centre, their spread, and how two of them move together."""

from dataclasses import replace

import numpy as np

from app.calculators.catalog.sampling.experiment import DENSITY, SLOPE_ESTIMATE, Simulated
from app.calculators.catalog.sampling.inputs import MECHANISMS, RIVALS
from app.calculators.common.estimate_display import TRUTH
from app.calculators.common.linear_model import OLS
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, section
from app.charts import Axis, Chart, Line, Points, Rule, histogram
from app.stats.arrays import Vector
from app.stats.hypothesis import NORMAL
from app.stats.sampling import SamplingDistribution
from app.text import Text

SHOWN_LINES = 25
SHOWN_PAIRS = 500
BIAS = Text("Bias")
SPREAD = Text("Std. dev.")


def summary(estimates: SamplingDistribution) -> dict[str, float]:
    return {
        "mean": float(estimates.values.mean()),
        "sd": float(estimates.values.std(ddof=1)),
        "exact_mean": estimates.exact_mean,
        "exact_sd": estimates.exact_sd,
        "bias": estimates.bias,
        "mse": estimates.mean_squared_error,
    }


def common_bins(*each: SamplingDistribution) -> Vector:
    """Wide enough for the truth and for all but the far tails."""
    low = min(min(one.truth, one.exact_mean) - 4 * one.exact_sd for one in each)
    high = max(max(one.truth, one.exact_mean) + 4 * one.exact_sd for one in each)
    return np.linspace(low, high, 37)


class Estimators(Simulated):
    @section(Text("The slope over many samples"))
    def distribution(self) -> Blocks:
        slope, intercept = self.experiment.ols(), self.experiment.ols(0)
        ideal_sd = self.inputs.sigma * float(np.linalg.norm(self.experiment.ols_weights[1]))
        bins = common_bins(slope, replace(slope, exact_mean=slope.truth, exact_sd=ideal_sd))
        grid = np.linspace(bins[0], bins[-1], 121)
        yield Data(slope=summary(slope), intercept=summary(intercept))
        yield Chart(
            Text("Simulated samples: @count")(count=len(slope.values)),
            SLOPE_ESTIMATE,
            DENSITY,
            histogram(slope.values, bins, density=True, faint=True),
            Line(
                grid,
                NORMAL.density((grid - slope.truth) / ideal_sd) / ideal_sd,
                color=1,
                label=Text("if all assumptions hold"),
            ),
            Rule(x=slope.truth, color="ink", label=TRUTH),
            height=180,
        )
        yield Values(
            Value(None, Text("Truth"), slope.truth),
            Value(None, Text("Mean"), slope.values.mean(), digits=3),
            Value(None, SPREAD, slope.values.std(ddof=1), digits=3),
        )
        verdict = Text("The slope is biased by @bias. @why") if slope.bias else Text("The slope is unbiased. @why")
        yield Conclusion(
            verdict(bias=slope.bias, why=MECHANISMS[self.inputs.violation]), tone="bad" if slope.bias else "neutral"
        )
        yield Step(
            Text("Exact bias"),
            r"E\widehat\beta_2-\beta_2",
            "@mean-@truth",
            slope.bias,
            mean=slope.truth + slope.bias,
            truth=slope.truth,
            meaning=Text("The simulated mean typically differs from the exact one by @error, through chance alone.")(
                error=slope.simulation_error
            ),
        )
        yield Grid(
            Col(Text("In theory"), [Tex(r"\widehat\beta_1"), Tex(r"\widehat\beta_2")]),
            Col(BIAS, [intercept.bias, slope.bias]),
            Col(SPREAD, [intercept.exact_sd, slope.exact_sd]),
        )

    @section(Text("Every sample has its own line"), when=lambda self: self.inputs.regressors == 1)
    def lines(self) -> Blocks:
        experiment, inputs = self.experiment, self.inputs
        x = experiment.model.x
        ends = x[[0, -1]]
        intercepts, slopes = (experiment.ols(column).values[:SHOWN_LINES, None] for column in (0, 1))
        yield Chart(
            Text("The same incomes, new errors"),
            Text("Income, thousand roubles"),
            Text("Spending, thousand roubles"),
            Line(ends, intercepts + slopes * ends, faint=True, label=Text("fitted lines")),
            Line(ends, inputs.intercept + inputs.slope * ends, color=1, bold=True, label=Text("true line")),
            Points(x, experiment.samples[:, 0], color="muted", label=Text("first sample")),
        )
        yield Step(
            Text("The true model"),
            "y_i",
            r"@a+@b\,x_i+\varepsilon_i",
            a=inputs.intercept,
            b=inputs.slope,
            meaning=MECHANISMS[inputs.violation],
        )

    @section(Text("OLS against a rival"), takes=("estimator",))
    def comparison(self) -> Blocks:
        ols, rival = self.experiment.ols(), self.experiment.slope_by(self.inputs.estimator)
        name, bins = RIVALS[self.inputs.estimator], common_bins(ols, rival)
        ratio = (rival.exact_sd / ols.exact_sd) ** 2
        yield Data(rival=summary(rival), variance_ratio=ratio)
        yield Chart(
            Text("Two estimators on the same samples"),
            SLOPE_ESTIMATE,
            DENSITY,
            histogram(ols.values, bins, density=True, faint=True, label=OLS),
            Line(
                np.repeat(bins, 2)[1:-1],
                np.repeat(np.histogram(rival.values, bins, density=True)[0], 2),
                color=1,
                label=name,
            ),
            Rule(x=ols.truth, color="ink", label=TRUTH),
            height=170,
        )
        yield Grid(
            Col(Text("In theory"), [OLS, name]),
            Col(BIAS, [ols.bias, rival.bias], digits=3),
            Col(SPREAD, [ols.exact_sd, rival.exact_sd], digits=3),
        )
        yield Conclusion(self.winner(ols, rival, ratio)(ratio=ratio, inverse=1 / ratio))
        for title, each in ((OLS, ols), (name, rival)):
            yield Step(
                Text("Mean squared error: @name")(name=title),
                r"D\widehat\beta_2+(E\widehat\beta_2-\beta_2)^2",
                "@sd^2+@bias^2",
                each.mean_squared_error,
                sd=each.exact_sd,
                bias=each.bias,
                digits=3,
            )

    @staticmethod
    def winner(ols: SamplingDistribution, rival: SamplingDistribution, ratio: float) -> Text:
        if ols.bias:
            return Text("OLS is itself biased here, so compare mean squared errors.")
        if rival.bias:
            return Text(
                "OLS is unbiased. Its rival misses systematically, and averaging over samples does not cure that."
            )
        if abs(ratio - 1) < 1e-9:
            return Text("With equal error variances these two coincide.")
        if ratio > 1:
            return Text("Both are unbiased, but OLS is more precise: its rival has @ratio times the variance.")
        return Text(
            "Both are unbiased here, and OLS has @inverse times the variance. The Gauss–Markov theorem does not apply: "
            "either an assumption is broken, or the rival is unbiased only for these true values."
        )

    @section(Text("Two estimates together"), when=lambda self: self.inputs.regressors == 2)
    def cloud(self) -> Blocks:
        first, second = self.experiment.ols(1), self.experiment.ols(2)
        r, model = self.inputs.correlation, self.experiment.model
        centre = first.values.mean(), second.values.mean()
        # The frame of r = 0.97 holds still for every weaker correlation, so that the cloud is seen to stretch.
        reach = 3.3 * max(first.exact_sd, second.exact_sd, model.sigma / model.x.std() / (model.n * 0.06) ** 0.5)
        reach = max(reach, abs(first.bias) + 3.3 * first.exact_sd)
        together = float(np.corrcoef(first.values, second.values)[0, 1])
        yield Data(second_slope=summary(second))
        yield Chart(
            Text("Each point is one sample"),
            Axis(Text("Estimate of β₂ (income)"), (first.truth - reach, first.truth + reach)),
            Axis(Text("Estimate of β₃ (savings)"), (second.truth - reach, second.truth + reach)),
            Points(first.values[:SHOWN_PAIRS], second.values[:SHOWN_PAIRS], faint=True),
            Rule(x=first.truth, y=second.truth, color="ink", label=Text("true values")),
            Points([centre[0]], [centre[1]], color=1, bold=True, label=Text("the cloud's centre")),
        )
        yield Grid(
            Col("", [Tex(r"\widehat\beta_2"), Tex(r"\widehat\beta_3"), Text("sum")]),
            Col(Text("Truth"), [first.truth, second.truth, first.truth + second.truth]),
            Col(Text("Mean"), [*centre, sum(centre)], digits=3),
            Col(
                SPREAD,
                [each.std(ddof=1) for each in (first.values, second.values, first.values + second.values)],
                digits=2,
            ),
        )
        yield Values(Value("estimates_correlation", Text("Correlation of the estimates"), together, digits=3))
        yield Step(Text("Growth of the variance"), r"\frac1{1-r^2}", r"\frac1{1-@r^2}", 1 / (1 - r**2), r=r)
        yield Note(MECHANISMS[self.inputs.violation])
