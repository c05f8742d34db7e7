"""Whether the model has the right form: the plots, RESET, logarithms, and what residuals cannot tell."""

import numpy as np

from app.calculators.catalog.diagnostics.model import RESIDUAL, DiagnosticsModel
from app.calculators.common.linear_model import FITTED
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Note,
    Step,
    Tex,
    Value,
    Values,
    section,
    test_report,
)
from app.charts import Boxes, Chart, Line, Mark, Points, Rule
from app.stats.arrays import Vector
from app.stats.diagnostics.heteroskedasticity import breusch_pagan, comparable_residuals
from app.stats.diagnostics.reset import reset
from app.stats.hypothesis import HypothesisTest, student
from app.stats.ols import Regression, fit_ols
from app.stats.samples.means import one_mean
from app.text import Text

THIRDS = (Text("$s$, left"), Text("$s$, middle"), Text("$s$, right"))


def residual_chart(title: Text, x: Vector, caption: Text | str, residuals: Vector, *marks: Mark) -> Chart:
    return Chart(title, caption, RESIDUAL, *marks, Rule(y=0, dashed=False), Points(x, residuals), height=200)


class FormSections(DiagnosticsModel):
    @section(Text("Residual plot"), main=True)
    def residuals(self) -> Blocks:
        fit, (x, caption) = self.tested, self.driver if self.inputs.order_by else self.abscissa
        title = Text("Residuals of the regression")
        # A residual that is zero but for rounding would otherwise be quoted in an exercise as 10⁻¹⁶.
        residuals = np.where(comparable_residuals(fit) == 0, 0, fit.residuals)
        yield Data(n=fit.n, k=fit.k, coefficients=fit.coefficients, rss=fit.rss, residuals=residuals)
        if fit.n < 9:
            yield residual_chart(title, x, caption, fit.residuals)
            return
        parts = np.array_split(np.argsort(x, kind="stable"), 3)
        spreads = np.array([np.sqrt(np.mean(fit.residuals[rows] ** 2)) for rows in parts])
        edges = [x[parts[0][0]], *(x[rows[-1]] for rows in parts)]
        label = Text("±2s in each third of the rows")
        yield residual_chart(
            title,
            x,
            caption,
            fit.residuals,
            Boxes(edges[:-1], -2 * spreads, edges[1:], 2 * spreads, color=1, label=label),
        )
        yield Values(*(Value(None, name, spread, digits=3) for name, spread in zip(THIRDS, spreads, strict=True)))
        yield Data(spread_by_thirds=spreads)
        yield Note(
            Text(
                "The spread $s$ is the root mean square of the residuals. The assumptions promise a level band; "
                "a funnel points to heteroskedasticity, and a bow to the wrong form."
            )
        )

    @section(Text("The data and the fit"))
    def scatter(self) -> Blocks:
        fit, (x, caption) = self.fit, self.abscissa
        ends = [x.argmin(), x.argmax()]
        title = Text("The data and the fitted line")
        line = Line(x[ends], fit.fitted[ends], color=1)
        yield Chart(title, caption, self.y_title, Points(x, fit.y), line, height=200)
        yield Values(Value("r_squared", Tex("R^2"), fit.r_squared), Value(None, Tex("S"), np.sqrt(fit.variance)))

    @section(Text("Ramsey's RESET test"))
    def reset_section(self) -> Blocks:
        fit = self.tested
        test, extended = reset(fit)
        working = Step(
            Text(r"With $\widehat y^2$ and $\widehat y^3$ added"),
            "F",
            r"\frac{(RSS_0-RSS_1)/q}{RSS_1/(n-k-q)}",
            Tex(r"\frac{(@short-@long)/@q}{@long/@df}")(
                short=fit.rss, long=extended.rss, q=extended.k - fit.k, df=extended.df
            ),
            test.statistic,
        )
        yield from test_report(
            test,
            self.inputs.alpha,
            key="reset",
            symbol="F",
            h0=Text("the form is right"),
            h1=Text("powers of the fitted values add something"),
            working=[working],
            rejected=Text("Try squares, interactions or logarithms."),
            kept=Text("No missed curvature is seen."),
        )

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

    @section(Text("The logarithm of $y$"), when=lambda self: self.y.min() > 0)
    def logarithm(self) -> Blocks:
        plain = self.tested
        logged = self.regress(self.design, np.log(self.y))
        logged.require_residuals()
        yield residual_chart(Text("Residuals for ln y"), logged.fitted, FITTED, logged.residuals)
        fits = (plain, logged)
        yield Grid(
            Col(Text("Model for"), [Tex("y"), Tex(r"\ln y")]),
            Col(
                Text("Koenker's $p$"),
                [breusch_pagan(fit).studentised.p_value for fit in fits],
                key="logarithm.koenker_p_values",
                digits=2,
            ),
            Col(Text("RESET $p$"), [reset(fit)[0].p_value for fit in fits], "logarithm.reset_p_values", digits=2),
        )
        naive = np.exp(logged.fitted).mean()
        yield Data(logarithm={"coefficients": logged.coefficients, "mean_of_exponentials": naive})
        note = Text(
            r"Exponentials of the fitted logarithms average @naive, and $y$ itself @mean: they aim at the median. "
            r"The two models' $R^2$ cannot be compared."
        )
        yield Note(note(naive=naive, mean=self.y.mean()))
