"""Tests of a constant error variance."""

from contextlib import suppress

import numpy as np

from app.calculators.catalog.diagnostics.model import RESIDUAL, DiagnosticsModel
from app.calculators.common.regressor_display import auxiliary_marks, linear_form
from app.calculators.framework import (
    Block,
    Blocks,
    Col,
    Data,
    Grid,
    Note,
    Step,
    Tex,
    Value,
    Values,
    once,
    section,
    test_report,
    test_values,
)
from app.charts import Axis, Chart, Points, Rule
from app.problems import Problem
from app.stats.correlation import ranks, spearman
from app.stats.diagnostics.glejser import glejser
from app.stats.diagnostics.heteroskedasticity import (
    breusch_pagan,
    comparable_residuals,
    goldfeld_quandt,
    spearman_test,
    white,
)
from app.stats.hypothesis import HypothesisTest
from app.stats.ols import fit_ols
from app.stats.samples.normality import jarque_bera
from app.text import Text

MOST_WHITE_WORK = 500_000_000
RANKED_ROWS = 10
CONSTANT = Tex(r"D\varepsilon_i=\sigma^2")
DEPENDS = Text("the variance depends on the regressors")
FOUND = Text("If the model's form is right, this is heteroskedasticity: use robust standard errors.")


class VarianceSections(DiagnosticsModel):
    def _verdict(
        self,
        test: HypothesisTest,
        key: str,
        symbol: str,
        h1: Text,
        *working: Block,
        chart: bool = True,
        found: Text = FOUND,
    ) -> Blocks:
        return test_report(
            test,
            self.inputs.alpha,
            key=key,
            symbol=symbol,
            h0=CONSTANT,
            h1=h1,
            working=working,
            rejected=found,
            kept=Text("This test finds no heteroskedasticity."),
            chart=chart,
        )

    @once
    def rejection_means(self) -> Text:
        """For Goldfeld–Quandt's and Spearman's tests, which take skewed errors for unequal variances."""
        with suppress(Problem):
            fit, alpha = self.tested, self.inputs.alpha
            if jarque_bera(fit.residuals).p_value < alpha:
                p_value = glejser(fit, self.driver[0]).corrected.p_value
                if p_value >= alpha:
                    return Text(
                        "But heteroskedasticity is not established. The residuals are not normal, which misleads this "
                        "test, and Glejser's with Im's correction gives $p=@p$."
                    )(p=p_value)
        return FOUND

    @section(Text("The Breusch–Pagan test"))
    def breusch_pagan_section(self) -> Blocks:
        fit, alpha, (x, caption) = self.tested, self.inputs.alpha, self.abscissa
        found = breusch_pagan(fit)
        auxiliary, test, koenker = found.auxiliary, found.original, found.studentised
        yield Chart(
            Text("Do the squared residuals depend on x?"),
            caption,
            "e² / (RSS/n)",
            *auxiliary_marks(x, auxiliary),
            height=170,
        )
        yield Values(
            Value(None, Tex("BP=ESS/2"), test.statistic), Value(None, Text("Koenker's $nR^2$"), koenker.statistic)
        )
        variance = Step(
            Text("1. The error variance"),
            r"\widehat\sigma^2",
            r"\frac{RSS}{n}",
            Tex(r"\frac{@rss}{@n}")(rss=fit.rss, n=fit.n),
            fit.rss / fit.n,
        )
        second = Text("2. The auxiliary regression")
        regression = Step(second, "ESS", auxiliary.ess)
        if auxiliary.k == self.design.matrix.shape[1] + 1:
            equation = linear_form(fit_ols(self.design.matrix, auxiliary.y).coefficients, [None, *self.design.titles])
            regression = Step(second, r"\frac{e_i^2}{\widehat\sigma^2}", r"\approx @fit", fit=equation, digits=3)
        statistic = Step(
            Text("3. Half of its explained sum of squares"),
            "BP",
            r"\frac{ESS}{2}",
            Tex(r"\frac{@ess}{2}")(ess=auxiliary.ess),
            test.statistic,
            meaning=Text("It gives $p=@p$, which holds for normal errors.")(p=test.p_value),
        )
        studentised = Step(
            Text("Koenker's form, the default in R and statsmodels"),
            "nR^2",
            Tex(r"@n\cdot@r2")(n=fit.n, r2=auxiliary.r_squared),
            koenker.statistic,
            meaning=Text(
                "The verdict rests on this form. It has the same critical value, and does not need normal errors."
            ),
        )
        yield Data(breusch_pagan={**test_values(test, alpha), "ess": auxiliary.ess, "r_squared": auxiliary.r_squared})
        working = variance, regression, statistic, studentised
        yield from self._verdict(koenker, "koenker", "nR^2", DEPENDS, *working, chart=False)

    @section(Text("The Goldfeld–Quandt test"), takes=("omit",))
    def goldfeld_quandt_section(self) -> Blocks:
        fit, (x, caption) = self.tested, self.driver
        omit = fit.n // 5 if self.inputs.omit is None else self.inputs.omit
        found = goldfeld_quandt(fit, x, omit)
        early, late = found.early, found.late
        yield Chart(
            Text("Residuals of the two separate fits"),
            caption,
            RESIDUAL,
            Rule(y=0, dashed=False),
            Points(x[found.early_rows], early.residuals, label=Text("first part")),
            Points(x[found.late_rows], late.residuals, color=1, label=Text("last part")),
            height=170,
        )
        yield Data(goldfeld_quandt={"omitted": omit, "sizes": [early.n, late.n], "rss": [early.rss, late.rss]})
        split = Text(
            "After sorting, the middle rows are left out (@omit), and the model is fitted to the first $n_1=@first$ "
            "and the last $n_2=@last$."
        )
        ratio = Step(
            None,
            "F",
            r"\frac{RSS_2/(n_2-k)}{RSS_1/(n_1-k)}",
            Tex(r"\frac{@late/@late_df}{@early/@early_df}")(
                late=late.rss, late_df=late.df, early=early.rss, early_df=early.df
            ),
            found.test.statistic,
        )
        grows = Text("the variance grows with “@name”")(name=caption)
        steps = Note(split(omit=omit, first=early.n, last=late.n)), ratio
        yield from self._verdict(found.test, "goldfeld_quandt", "F", grows, *steps, found=self.rejection_means)

    @section(Text("White's test"))
    def white_section(self) -> Blocks:
        fit, width = self.tested, self.design.matrix.shape[1]
        what = Text("Rows × (terms of White's test)²")
        self.limit(what, fit.n * (width * (width + 3) // 2) ** 2, MOST_WHITE_WORK, "x")
        found = white(fit)
        working = Step(
            Text("$e^2$ on the regressors, their squares and products"),
            "nR^2",
            Tex(r"@n\cdot@r2")(n=fit.n, r2=found.auxiliary.r_squared),
            found.studentised.statistic,
        )
        yield from self._verdict(found.studentised, "white", "nR^2", DEPENDS, working)

    @section(Text("Spearman's test"))
    def spearman_section(self) -> Blocks:
        fit, (x, caption) = self.tested, self.driver
        found, comparable = spearman_test(fit, x, caption), comparable_residuals(fit)
        test = found.test()
        title = Text("Absolute residuals")
        yield Chart(title, caption, Axis("|e|", (0, None)), Points(x, np.abs(fit.residuals)), height=160)
        yield Values(
            Value("spearman.r", Tex(r"r_s(x,\abs e)"), found.r, digits=2),
            Value("spearman.signed_r", Tex("r_s(x,e)"), spearman(x, comparable).r, digits=2),
            Value(None, Tex(r"\widehat\beta_2"), fit.coefficients[1], digits=3)
            if fit.intercept and fit.k == 2
            else None,
        )
        x_ranks, e_ranks = ranks(x), ranks(np.abs(comparable))
        gaps = (x_ranks - e_ranks) ** 2
        working: list[Block] = []
        if fit.n <= RANKED_ROWS:
            columns = {"x_i": x, r"\abs{e_i}": np.abs(fit.residuals), "R[x]": x_ranks, r"R[\abs e]": e_ranks}
            shown = [Col(Tex(symbol), values) for symbol, values in columns.items()]
            working.append(Grid(*shown, Col(Tex("d_i^2"), gaps, total=gaps.sum())))
        if len(set(x_ranks)) == len(set(e_ranks)) == fit.n:
            numbers = Tex(r"1-\frac{6\cdot@gaps}{@n\cdot(@n^2-1)}")(gaps=gaps.sum(), n=fit.n)
            working.append(Step(None, "r_s", r"1-\frac{6\sum d_i^2}{n(n^2-1)}", numbers, found.r))
            yield Data(spearman={"squared_gaps": gaps.sum()})
        else:
            tied = Text("With ties: Pearson's $r$ of the ranks")
            working.append(Step(tied, "r_s", found.r))
        numbers = Tex(r"@r\sqrt{\frac{@df}{1-@r^2}}")(r=found.r, df=fit.n - 2)
        working.append(Step(None, "t", r"r_s\sqrt{\frac{n-2}{1-r_s^2}}", numbers, test.statistic))
        changes = Text("the spread changes with “@name”")(name=caption)
        yield from self._verdict(test, "spearman", "t", changes, *working, chart=False, found=self.rejection_means)
        yield Note(
            Text(
                "Signed residuals cannot reveal endogeneity: OLS makes them orthogonal to every regressor, whatever "
                "the true errors do."
            )
        )
