"""Whether the model has the right form: RESET, and the model for ln y."""

import numpy as np

from app.calculators.catalog.diagnostics.model import DiagnosticsModel
from app.calculators.catalog.diagnostics.plots import residual_chart
from app.calculators.common.linear_model import FITTED
from app.calculators.framework import (
    Blocks,
    Col,
    Data,
    Grid,
    Note,
    Step,
    Tex,
    section,
    test_report,
)
from app.stats.diagnostics.heteroskedasticity import breusch_pagan
from app.stats.diagnostics.reset import reset
from app.text import Text


class FormSections(DiagnosticsModel):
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
