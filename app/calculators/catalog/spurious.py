import numpy as np

from app.calculators.common.series import STEP_AXIS
from app.calculators.framework import (
    Blocks,
    Calculator,
    Col,
    Conclusion,
    Data,
    Grid,
    Inputs,
    Limits,
    Note,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    choice,
    once,
    section,
    seed,
    significance,
    slider,
    test_report,
)
from app.calculators.framework.blocks import collect_values
from app.charts import Axis, Bars, Chart, Labels, Line, Points, Rule, histogram
from app.stats.arrays import Matrix, Vector
from app.stats.diagnostics.durbin_watson import durbin_watson
from app.stats.ols import Regression, fit_ols
from app.stats.series.spurious import Form, PairRegressions, Process, build_pairs, regress_pairs
from app.text import Text

PROCESSES: dict[Process, Text] = {
    "stationary": Text("stationary"),
    "trending": Text("with trends"),
    "random-walk": Text("random walks"),
    "cointegrated": Text("cointegrated"),
}
FORMS: dict[Form, Text] = {
    "levels": Text("in levels"),
    "detrended": Text("with time t"),
    "differences": Text("in differences"),
}
UNRELATED: tuple[Process, ...] = ("stationary", "trending", "random-walk")
MOST_DRAWS = 1_000_000
SIGNIFICANT = Text("Significant slopes")


class SpuriousInputs(Inputs):
    process: Process = choice("random-walk", Text("The two series"), PROCESSES)
    n: int = slider(100, Text("Length $T$"), 20, 300, 10, typed=(6, 2000))
    phi: float = slider(0, Text(r"Noise autocorrelation $\phi$"), 0, 0.95, 0.05)
    growth: float = slider(0.05, Text("Slope of the trends"), 0, 0.2, 0.005)
    replications: int = slider(1000, Text("Simulated pairs"), 100, 3000, 100, typed=(10, 10_000))
    alpha: float = significance()
    seed: int = seed()


class Spurious(Calculator[SpuriousInputs]):
    """A simulation. Two series are built from independent normal shocks, as stationary AR(1) noise, as that noise
    around a linear trend, or as random walks. Only the cointegrated pair is related, by y = x + noise.

    One pair is shown in full. The rejection rates count, over all the simulated pairs, how often the ordinary
    two-sided t test finds the slope significant: in levels, with time as a further regressor, and in differences.
    """

    name = "spurious"
    topic = Topic.SERIES
    title = Text("Spurious regression")
    summary = Text("How often unrelated series look related, and what differencing does about it.")
    outline = ("pair", "differences", "rates", "remedies", "t-statistics")
    opens = ("pair", "rates")
    controls = ("process", "seed")
    limits = Limits(work=Text("Length times pairs: 1,000,000."))

    def _shocks(self, pairs: int) -> Matrix:
        what = Text("Length times pairs")
        self.limit(what, self.inputs.n * self.inputs.replications, MOST_DRAWS, "replications")
        # Time comes last, so that the first pair is the same however many follow it.
        return np.random.default_rng(self.inputs.seed).standard_normal((pairs, 2, self.inputs.n)).transpose(1, 2, 0)

    def _pairs(self, process: Process, shocks: Matrix) -> tuple[Matrix, Matrix]:
        return build_pairs(process, shocks[0], shocks[1], self.inputs.phi, self.inputs.growth)

    @once
    def shown(self) -> tuple[Vector, Vector]:
        x, y = self._pairs(self.inputs.process, self._shocks(1))
        return x[:, 0], y[:, 0]

    @once
    def all_shocks(self) -> Matrix:
        return np.ascontiguousarray(self._shocks(self.inputs.replications))

    @once
    def by_form(self) -> dict[Form, PairRegressions]:
        x, y = self._pairs(self.inputs.process, self.all_shocks)
        return {form: regress_pairs(x, y, form) for form in FORMS}

    @section(Text("One pair of series"))
    def pair(self) -> Blocks:
        (x, y), steps = self.shown, np.arange(1, self.inputs.n + 1)
        related = self.inputs.process == "cointegrated"
        yield Chart(
            Text("Two series with one trend") if related else Text("Two series built independently"),
            STEP_AXIS,
            Text("Change since the start, points"),
            Line(steps, x, label=Text("x: an oil price index")),
            Line(steps, y, color=1, label=Text("y: a share's price")),
        )
        fit = fit_ols(x, y)
        yield self._tiles(fit, "levels")
        yield from self._slope_test(fit, "levels.test")

    @section(Text("The same pair in differences"))
    def differences(self) -> Blocks:
        x, y = self.shown
        fits = [fit_ols(x, y), fit_ols(np.diff(x), np.diff(y))]
        yield self._scatter(Text("Changes against changes"), fits[1], "Δ")
        yield Grid(
            Col(Text("Regression"), [FORMS["levels"], FORMS["differences"]]),
            Col(Tex("R^2"), [fit.r_squared for fit in fits], digits=2),
            Col(Tex("t"), [fit.t_values[1] for fit in fits], digits=3),
            Col(Tex("DW"), [durbin_watson(fit).statistic for fit in fits], digits=3),
            highlight=[1],
        )
        yield self._scatter(Text("Before: levels against levels"), fits[0], "")
        yield Data(**collect_values([self._tiles(fits[1], "differences")]))
        yield from self._slope_test(fits[1], "differences.test")

    @section(Text("How often the test is fooled"))
    def rates(self) -> Blocks:
        found = [regress_pairs(*self._pairs(process, self.all_shocks)) for process in UNRELATED]
        rates = [each.rejection_rate(self.inputs.alpha) for each in found]
        title = Text("Unrelated pairs, regressed in levels")
        yield self._rate_chart(title, [PROCESSES[process] for process in UNRELATED], rates)
        yield Data(false_rejections={key.replace("-", "_"): rate for key, rate in zip(UNRELATED, rates, strict=True)})
        yield self._simulation_note()

    @section(Text("Which remedy works"))
    def remedies(self) -> Blocks:
        rates = {form: found.rejection_rate(self.inputs.alpha) for form, found in self.by_form.items()}
        title = Text("Pairs: @process")(process=PROCESSES[self.inputs.process])
        yield self._rate_chart(title, list(FORMS.values()), list(rates.values()))
        yield Data(rejections=rates)
        yield Conclusion(REMEDIES[self.inputs.process])
        yield self._simulation_note()

    @section(Text("Where the t statistics fall"))
    def t_statistics(self) -> Blocks:
        levels = self.by_form["levels"]
        reach = max(4.0, float(np.quantile(np.abs(levels.t_values), 0.99)))
        grid, critical = np.linspace(-reach, reach, 401), levels.null.upper_quantile(self.inputs.alpha / 2)
        yield Chart(
            Text("The slope's t in levels"),
            "t",
            Text("Density"),
            histogram(levels.t_values, np.linspace(-reach, reach, 41), density=True, label=Text("simulated")),
            Line(grid, levels.null.density(grid), color=1, label=Text("Student's t", context="legend")),
            Rule(x=[-critical, critical], label=Text("critical values")),
        )
        yield Values(
            Value(None, SIGNIFICANT, levels.rejection_rate(self.inputs.alpha), percent=True, digits=3),
            Value("median_r_squared", Text("Median $R^2$"), np.median(levels.r_squared), digits=2),
        )

    @staticmethod
    def _tiles(fit: Regression, key: str) -> Values:
        return Values(
            Value(f"{key}.r_squared", Tex("R^2"), fit.r_squared, digits=2),
            Value(f"{key}.t", Tex("t"), fit.t_values[1], digits=3),
            Value(f"{key}.durbin_watson", Tex("DW"), durbin_watson(fit).statistic, digits=2),
        )

    @staticmethod
    def _scatter(title: Text, fit: Regression, prefix: str) -> Chart:
        x = fit.design[:, 1]
        ends = [x.argmin(), x.argmax()]
        marks = Points(x, fit.y), Line(x[ends], fit.fitted[ends], color=1)
        return Chart(title, prefix + "x", prefix + "y", *marks, height=190)

    def _slope_test(self, fit: Regression, key: str) -> Blocks:
        if self.inputs.process == "cointegrated":
            rejected = Text("Rightly: the true slope is 1.")
            kept = Text("The test has missed a real relation.")
        else:
            rejected = Text("A false finding: the series are independent.")
            kept = Text("Rightly: the series are independent.")
        ratio = (r"\frac{\widehat\beta_2}{\se(\widehat\beta_2)}", r"\frac{@slope}{@se}", fit.t_values[1])
        yield from test_report(
            fit.t_test(1),
            self.inputs.alpha,
            key=key,
            symbol="t",
            h0=Tex(r"\beta_2=0"),
            h1=Tex(r"\beta_2\ne0"),
            working=[Step(None, "t", *ratio, slope=fit.coefficients[1], se=fit.standard_errors[1])],
            rejected=rejected,
            kept=kept,
            chart=False,
        )

    def _rate_chart(self, title: Text, names: list[Text], rates: list[float]) -> Chart:
        at, percent = np.arange(len(rates)), Text("@rate%")
        return Chart(
            title,
            Axis(categories=names),
            Axis(SIGNIFICANT, limits=(0, 1.12), percent=True),
            Bars(at, rates, 0.55),
            Rule(y=[self.inputs.alpha], color=1, label=Text("significance level α")),
            Labels(at, np.maximum(rates, self.inputs.alpha), [percent(rate=100 * rate) for rate in rates]),
            height=200,
        )

    def _simulation_note(self) -> Note:
        note = Text(
            r"A simulation of @pairs pairs of length @n. A valid test rejects a true $H_0$ at the rate $\alpha$."
        )
        return Note(note(pairs=self.inputs.replications, n=self.inputs.n))


REMEDIES: dict[Process, Text] = {
    "stationary": Text("Stationary series need no differencing: it only adds negative autocorrelation to the errors."),
    "trending": Text("A deterministic trend is removed by adding time to the regressors."),
    "random-walk": Text("A stochastic trend needs differences; adding time does not help."),
    "cointegrated": Text("These series are really related, so here a significant slope is the right answer."),
}
