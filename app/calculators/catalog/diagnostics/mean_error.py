"""Why the residuals cannot test that the errors' mean is zero."""

from app.calculators.catalog.diagnostics.model import RESIDUAL, DiagnosticsModel
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Step,
    Tex,
    section,
    test_report,
)
from app.charts import Chart, Points, Rule
from app.stats.hypothesis import HypothesisTest, student
from app.stats.ols import Regression, fit_ols
from app.stats.samples.means import one_mean
from app.text import Text


class MeanSections(DiagnosticsModel):
    @section(Text("Is the mean error zero?"))
    def mean_zero(self) -> Blocks:
        # Both fits take the same columns: a full set of dummies would bring the intercept back.
        design = self.rows.design(self.inputs.x)
        free, forced = (fit_ols(design.matrix, self.y, design.titles, intercept=each) for each in (True, False))
        free.require_residuals()
        names = [Text("with intercept"), Text("without")]
        x, caption = self.abscissa
        yield Chart(
            Text("Residuals of the two models"),
            caption,
            RESIDUAL,
            Rule(y=0, dashed=False),
            Points(x, free.residuals, label=names[0]),
            Points(x, forced.residuals, color=1, label=names[1]),
            Rule(y=forced.residuals.mean(), color=1, label=Text("mean without intercept")),
            height=170,
        )
        mean = one_mean(forced.residuals, "e")
        # With an intercept the mean is zero by the normal equations, so its rounding noise is not tested.
        tests = [HypothesisTest.against(student(mean.df), 0.0, "two-sided"), mean.test()]
        yield Grid(
            Col(Text("Model"), names),
            Col(Tex(r"\overline e"), [0.0, mean.value], key="mean_zero.means", digits=3),
            Col(Tex("t"), [test.statistic for test in tests], key="mean_zero.statistics", digits=3),
            Col(Tex("p"), [test.p_value for test in tests], key="mean_zero.p_values", digits=2),
        )
        yield Data(mean_zero={"intercept": free.coefficients[0]})
        verdict = Text(
            r"With an intercept $t=0$ on any data: any mean of the errors is absorbed by $\widehat\beta_1=@intercept$."
        )
        yield Conclusion(verdict(intercept=free.coefficients[0]))
        yield from self._mean_without_intercept(forced, tests[1])

    def _mean_without_intercept(self, forced: Regression, test: HypothesisTest) -> Blocks:
        e = forced.residuals
        working = Step(
            Text("Without an intercept"),
            "t",
            r"\frac{\overline e}{s_e/\sqrt n}",
            Tex(r"\frac{@mean}{@sd/\sqrt{@n}}")(mean=e.mean(), sd=e.std(ddof=1), n=forced.n),
            test.statistic,
            meaning=Text("Residuals are not an independent sample, so this p-value is only a rough guide."),
        )
        yield from test_report(
            test,
            self.inputs.alpha,
            key="mean_zero.without_intercept",
            symbol="t",
            h0=Tex(r"E\varepsilon=0"),
            h1=Tex(r"E\varepsilon\ne0"),
            working=[working],
            rejected=Text("The model needs an intercept."),
            kept=Text("It is safer to test the intercept itself."),
            chart=False,
        )
