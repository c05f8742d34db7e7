"""Instrumental variables."""

from typing import ClassVar

from app.calculators.common.estimate_display import (
    caption_of,
    coefficient_table,
    estimate_values,
    interval_chart,
    limit_cells,
    side_by_side,
    true_value,
)
from app.calculators.common.hypotheses import nested_f
from app.calculators.common.linear_model import OLS, ModelInputs, TableModel
from app.calculators.common.two_stage import TWO_STAGE, lines_chart, residual_variance
from app.calculators.framework import (
    Blocks,
    Data,
    Limits,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    columns,
    once,
    section,
    significance,
    test_report,
)
from app.charts import Chart, Line, Points
from app.problems import Refusal
from app.stats.correlation import covariance
from app.stats.estimates import Estimates
from app.stats.instruments import WEAK_F, TwoStage, fit_two_stage
from app.tables.sample import Sample
from app.text import Text

MOST_ENDOGENOUS = 5


class IvInputs(ModelInputs):
    endogenous: list[str] = columns(Text("Endogenous among them"))
    instruments: list[str] = columns(Text("Instruments"), help=Text("Only those that are not regressors."))
    alpha: float = significance()
    truth: float | None = true_value()


class InstrumentalVariables(TableModel[IvInputs]):
    """Two-stage least squares with an intercept. Exogenous regressors are their own instruments, so `instruments` lists
    only the excluded ones. Residuals use the actual regressors, and their variance is over n − k. The first-stage F
    tests the excluded instruments for each endogenous regressor on its own. Sargan's J is nR², and the Wu-Hausman test
    is the F test of the first-stage residuals added to the model. All of them assume homoskedastic errors.
    """

    name = "iv"
    topic = Topic.MODELS
    title = Text("Instruments and 2SLS")
    summary = Text("Two-stage least squares beside OLS, with tests of the instruments and of endogeneity.")
    example: ClassVar = {
        "data": "schooling-ability",
        "y": "log_wage",
        "x": ["schooling"],
        "endogenous": ["schooling"],
        "instruments": ["distance", "parent_schooling"],
    }
    outline = ("comparison", "first-stage", "second-stage", "wu-hausman", "sargan")
    opens = ("comparison", "first-stage")
    controls = ("y", "x", "endogenous", "instruments")
    leads_to = ("ols",)
    limits = Limits(columns=30, work=Text("Up to 5 endogenous regressors. Rows times columns: 2,000,000."))

    @once
    def rows(self) -> Sample:
        inputs = self.inputs
        if strays := [term for term in inputs.endogenous if term not in inputs.x]:
            message = Text("“@term” is not among the regressors.")
            raise Refusal(message(term=strays[0]), "endogenous")
        if repeats := [term for term in inputs.instruments if term in [inputs.y, *inputs.x]]:
            message = Text(
                "“@term” is already in the model. List only outside instruments: exogenous regressors serve anyway."
            )
            raise Refusal(message(term=repeats[0]), "instruments")
        return self.complete_rows(terms=inputs.instruments)

    @once
    def suspects(self) -> list[int]:
        terms = self.design.term_of_column
        found = [at for at, term in enumerate(terms) if term in self.inputs.endogenous]
        self.limit(Text("Endogenous regressors"), len(found), MOST_ENDOGENOUS, "endogenous")
        return found

    @once
    def fit(self) -> TwoStage:
        x, z = self.design, self.rows.design(self.inputs.instruments)
        limit_cells(x.matrix.size + z.matrix.size)
        return fit_two_stage(x.matrix, self.y, self.suspects, z.matrix, x.titles, z.titles)

    @section(Text("OLS and 2SLS"))
    def comparison(self) -> Blocks:
        fit, alpha, at = self.fit, self.inputs.alpha, self.suspects[0] + 1
        fit.ols.require_residuals()
        models = {OLS: Estimates.of(fit.ols), TWO_STAGE: fit.estimates}
        if fit.ols.k == 2:
            titles = Text("Two lines through the same data"), self.rows.title(self.inputs.x[0]), self.y_title
            slopes = {title: each.coefficients[1] for title, each in models.items()}
            yield lines_chart(*titles, fit.ols.design[:, 1], fit.ols.y, slopes, self.inputs.truth)
            yield Values(*(Value(None, title, each.coefficients[at]) for title, each in models.items()))
        name = fit.ols.names[at]
        yield interval_chart(models, name, caption_of(self.rows, name), alpha, self.inputs.truth)
        yield side_by_side(models, fit.ols.names)
        yield Data(ols=estimate_values(models[OLS], alpha))

    @section(Text("First stage: are the instruments strong?"))
    def first_stage(self) -> Blocks:
        fit, tests = self.fit, self.fit.first_stage_tests()
        for place, (at, stage, test) in enumerate(zip(self.suspects, fit.first_stages, tests, strict=True)):
            name, ends = fit.ols.names[at + 1], [stage.fitted.min(), stage.fitted.max()]
            yield Chart(
                Text("The regressor against its first-stage fit"),
                Text("First-stage fit"),
                caption_of(self.rows, name),
                Points(stage.fitted, stage.y, faint=True),
                Line(ends, ends, color=1),
                height=190,
            )
            key = "first_stage" if place == 0 else f"first_stage_{place + 1}"
            gain = test.statistic * fit.instruments * stage.variance
            weak = Text("But $F<@bar$: they are weak, so 2SLS is biased towards OLS and its intervals are unreliable.")
            strong = Text(r"$F\ge@bar$, so by the rule of thumb they are not weak.")
            relevant = Text("The instruments are relevant. @strength")
            yield from test_report(
                test,
                self.inputs.alpha,
                key=f"{key}.test",
                symbol="F",
                h0=Text("the instruments do not predict @name")(name=name),
                h1=Text("at least one does"),
                working=[nested_f(stage.rss + gain, stage.rss, fit.instruments, stage.df, test.statistic)],
                rejected=relevant(strength=(weak if test.statistic < WEAK_F else strong)(bar=WEAK_F)),
                kept=Text("The 2SLS estimate cannot be trusted."),
                chart=False,
            )
            yield from coefficient_table(Estimates.of(stage), self.inputs.alpha, key)

    @section(Text("Second stage"))
    def second_stage(self) -> Blocks:
        fit = self.fit
        if fit.ols.k == 2 and fit.instruments == 1:
            z = fit.first_stages[0].design[:, 1]
            moments = {"zy": covariance(z, fit.ols.y), "zx": covariance(z, fit.ols.design[:, 1])}
            formula = r"\frac{\widehat{\cov}(z,y)}{\widehat{\cov}(z,x)}"
            yield Step(
                None, r"\widehat\beta_2", formula, Tex(r"\frac{@zy}{@zx}", moments), fit.estimates.coefficients[1]
            )
        yield Step(
            Text(r"OLS of $y$ on $\widehat X=P_ZX$"),
            r"\widehat\beta",
            "(X^TP_ZX)^{-1}X^TP_Zy",
            fit.estimates.coefficients,
        )
        yield from coefficient_table(fit.estimates, self.inputs.alpha, None)
        yield from residual_variance(fit)
        yield Data(variance=fit.variance, r_squared=1 - fit.variance * fit.ols.df / fit.ols.tss)

    @section(Text("Wu–Hausman test: is there endogeneity?"))
    def wu_hausman(self) -> Blocks:
        ols, full, test = self.fit.ols, self.fit.control_function(), self.fit.wu_hausman()
        added = Text("Add the first-stage residuals to the model")
        yield from test_report(
            test,
            self.inputs.alpha,
            key="wu_hausman",
            symbol="F",
            h0=Tex(r"\cov(x_i,\varepsilon_i)=0"),
            h1=Tex(r"\cov(x_i,\varepsilon_i)\ne0"),
            working=[nested_f(ols.rss, full.rss, full.k - ols.k, full.df, test.statistic, added)],
            rejected=Text("If the instruments are valid, OLS is inconsistent: use 2SLS."),
            kept=Text("No sign of endogeneity, and OLS is more precise."),
        )

    @section(Text("Sargan's J: do the instruments agree?"))
    def sargan(self) -> Blocks:
        fit, test = self.fit, self.fit.sargan()
        r_squared, suspects = test.statistic / fit.ols.n, len(self.suspects)
        auxiliary = Text("Regress the 2SLS residuals on all instruments")
        surplus = Text("Instruments less endogenous regressors")
        yield Data(sargan={"r_squared": r_squared})
        yield from test_report(
            test,
            self.inputs.alpha,
            key="sargan",
            symbol="J",
            h0=Text("all the instruments are exogenous"),
            h1=Text("not all are"),
            working=[
                Step(auxiliary, "J", "nR^2", r"@n\cdot@r2", test.statistic, n=fit.ols.n, r2=r_squared),
                Step(surplus, "df", "@q-@m", fit.instruments - suspects, q=fit.instruments, m=suspects),
            ],
            rejected=Text("The instruments point to different estimates, so at least one is suspect."),
            kept=Text("The instruments do not contradict each other. That does not prove them valid."),
            chart_first=True,
        )
