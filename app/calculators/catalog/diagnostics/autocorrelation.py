"""Tests of uncorrelated errors. The table's structure gives the order of the rows."""

import numpy as np

from app.calculators.catalog.diagnostics.model import RESIDUAL, DiagnosticsModel
from app.calculators.common.observations import ROW_AXIS
from app.calculators.framework import (
    Blocks,
    Conclusion,
    Data,
    Note,
    Step,
    Tex,
    Value,
    Values,
    interval,
    section,
    terms,
    test_report,
    test_values,
)
from app.charts import Axis, Boxes, Chart, Labels, Line, Points, Rule
from app.stats.diagnostics.breusch_godfrey import breusch_godfrey
from app.stats.diagnostics.dependent import first_autocorrelation
from app.stats.diagnostics.durbin_watson import Bounds, Verdict, durbin_watson, durbin_watson_bounds
from app.stats.noise import without_noise
from app.stats.tabulated import TabulatedTest
from app.text import Text

VERDICTS: dict[Verdict, Text] = {
    "positive": Text("$DW<d_L$: positive autocorrelation."),
    "negative": Text("$DW>4-d_L$: negative autocorrelation."),
    "none": Text("$d_U<DW<4-d_U$: no autocorrelation is found."),
    "inconclusive": Text("$DW$ is in an inconclusive zone: the tables give no answer, but the p-value does."),
}


def zones_chart(bounds: Bounds, statistic: float) -> Chart:
    low, high = min(bounds.lower, 2), min(bounds.upper, 2)
    return Chart(
        Text("The zones of the statistic"),
        Axis("DW", (0, 4)),
        Axis(limits=(0, 1), hidden=True),
        Boxes([0, 4 - low], 0, [low, 4], 1, color="bad", label=Text("autocorrelation")),
        Boxes([low, 4 - high], 0, [high, 4 - low], 1, color="muted", label=Text("no answer")),
        Boxes(high, 0, 4 - high, 1, color="good", label=Text("none found")),
        Rule(x=statistic, color="ink", dashed=False, bold=True),
        Labels([statistic], [0.5], [statistic], "right" if statistic < 3 else "left"),
        height=80,
    )


class AutocorrelationSections(DiagnosticsModel):
    @section(Text("The Durbin–Watson test"))
    def durbin_watson_section(self) -> Blocks:
        fit, alpha = self.series, self.inputs.alpha
        e, test = fit.residuals, durbin_watson(fit)
        yield Chart(
            Text("Residuals in time order"),
            ROW_AXIS,
            RESIDUAL,
            Rule(y=0, dashed=False),
            Line(np.arange(1, fit.n + 1), e),
            height=150,
        )
        lagged = self.has_lagged_response()
        bounds = durbin_watson_bounds(fit.n, fit.k, alpha) if fit.intercept and not lagged else None
        yield Values(
            Value("durbin_watson.statistic", Tex("DW"), test.statistic, digits=3),
            Value("durbin_watson.rho", Tex(r"\widehat\rho_1"), first_autocorrelation(fit), digits=2),
            Value(None, Tex(r"d_L;\ d_U"), interval(bounds.lower, bounds.upper), digits=3) if bounds else None,
        )
        if bounds:
            verdict = bounds.verdict(test.statistic)
            yield Conclusion(VERDICTS[verdict])
            yield zones_chart(bounds, test.statistic)
            yield Data(durbin_watson={"lower": bounds.lower, "upper": bounds.upper, "verdict": verdict})
        steps = without_noise(np.diff(e), np.abs(e).max())
        yield Data(durbin_watson={"numerator": steps @ steps})
        yield Step(
            None,
            r"\sum_{i=2}^n(e_i-e_{i-1})^2",
            terms("@step^2", step=steps),
            steps @ steps,
        )
        yield Step(
            None,
            "DW",
            r"\frac{\sum_{i=2}^n(e_i-e_{i-1})^2}{\sum_{i=1}^ne_i^2}",
            Tex(r"\frac{@steps}{@rss}")(steps=steps @ steps, rss=fit.rss),
            test.statistic,
        )
        if lagged:
            warning = Text(
                "A lag of $y$ among the regressors pulls $DW$ towards 2, so it has no valid p-value or bounds here. "
                "Use the Breusch–Godfrey test."
            )
            yield Conclusion(warning, tone="bad")
            return
        yield from self._exact_test(test)

    def _exact_test(self, positive: TabulatedTest) -> Blocks:
        """The API has both one-sided tests; the page shows the one that the statistic leans towards."""
        alpha, negative = self.inputs.alpha, durbin_watson(self.series, negative=True)
        below, above = (positive.critical_value(alpha), None), (None, negative.critical_value(alpha))
        yield Data(durbin_watson=test_values(positive, alpha, below))
        yield Data(durbin_watson_negative=test_values(negative, alpha, above))
        upward = negative.p_value < positive.p_value
        caveat = Text(
            "This p-value is for these very regressors and one-sided: double it if no sign was expected beforehand."
        )
        yield from test_report(
            negative if upward else positive,
            alpha,
            key="durbin_watson_negative" if upward else "durbin_watson",
            symbol="DW",
            h0=Tex(r"\rho_1=0"),
            h1=Tex(r"\rho_1<0" if upward else r"\rho_1>0"),
            working=[Note(caveat)],
            critical=above if upward else below,
            rejected=Text("Neighbouring errors are correlated."),
            kept=Text("No first-order autocorrelation is found."),
        )

    @section(Text("The Breusch–Godfrey test"), takes=("lags",))
    def breusch_godfrey_section(self) -> Blocks:
        fit, lags, alpha = self.series, self.inputs.lags, self.inputs.alpha
        e, filled = fit.residuals, breusch_godfrey(fit, lags, "zeros")
        yield Data(breusch_godfrey_zero_filled=test_values(filled.test, alpha))
        found = breusch_godfrey(fit, lags)
        yield Chart(
            Text("Each residual against the previous one"),
            Text("Previous residual"),
            RESIDUAL,
            Rule(x=0, y=0),
            Points(e[:-1], e[1:]),
            height=180,
        )
        yield Data(breusch_godfrey={"r_squared": found.auxiliary.r_squared})
        working = Step(
            Text("$e_i$ on the regressors and $p$ of its own lags"),
            "LM",
            "(n-p)R^2",
            Tex(r"(@n-@p)\cdot@r2")(n=fit.n, p=lags, r2=found.auxiliary.r_squared),
            found.test.statistic,
        )
        yield from test_report(
            found.test,
            alpha,
            key="breusch_godfrey",
            symbol="LM",
            h0=Tex(r"a_1=\dots=a_@p=0" if lags > 1 else "a_1=0")(p=lags),
            h1=Text(r"at least one $a_j\ne0$"),
            working=[working],
            rejected=Text("The errors are autocorrelated: revise the model, or use HAC standard errors."),
            kept=Text("No autocorrelation is found up to this order."),
            chart=False,
        )
        yield Step(
            Text("With missing lags set to zero, as in R and gretl"),
            "nR^2",
            Tex(r"@n\cdot@r2")(n=fit.n, r2=filled.auxiliary.r_squared),
            filled.test.statistic,
            meaning=Text("Its p-value is @p.")(p=filled.test.p_value),
        )
