"""The fitted model: its coefficients, what they mean, how they were found and how good they are."""

import numpy as np

from app.calculators.catalog.binary.effects import THROUGH_ALL_TERMS, VARIABLE
from app.calculators.catalog.binary.model import INDEX, LINKS, PROBABILITY, BinaryBase, to_probability
from app.calculators.common.estimate_display import coefficient_table
from app.calculators.framework import (
    Blocks,
    Col,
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
from app.charts import Axis, Bars, Chart, Line, Points
from app.stats.classification import confusion, roc_curve
from app.text import Text

LOG_LIKELIHOOD = Tex(r"\ln L")


class Estimation(BinaryBase):
    @section(Text("The fitted model"), main=True)
    def fit_section(self) -> Blocks:
        link, title = self.inputs.link, Text("Outcomes and the fitted probability")
        estimates = self.estimates(link)
        if self.has_one_variable():
            yield self.sweep_chart(title, Line(self.along, self.predicted(link, self.sweep), label=LINKS[link]))
        else:
            index = self.index(link, self.design.matrix)
            z = np.linspace(index.min(), index.max(), 61)
            curve = Line(z, to_probability(link, z), label=LINKS[link])
            yield Chart(title, INDEX, PROBABILITY, *self.observed(index), curve, height=210)
        yield from coefficient_table(estimates, self.inputs.alpha, None)
        yield Values(
            Value("observations", Text("Observations"), len(self.outcome)),
            Value("share_of_ones", Text("Ones"), self.outcome.mean(), percent=True),
            Value("log_likelihood", LOG_LIKELIHOOD, self.fit.log_likelihood)
            if self.has_likelihood()
            else Value("r_squared", Tex("R^2"), self.linear.r_squared),
        )
        if not self.has_likelihood():
            yield from self.linear_model_effects()

    def linear_model_effects(self) -> Blocks:
        names = list(map(self.variables.name, self.variables.values))
        yield Data(effect_variables=names, average_marginal_effects=self.linear_effects)
        if self.variables.are_the_columns:
            yield Note(Text("OLS with robust (HC1) errors. Each coefficient is itself the change in the probability."))
            return
        yield Grid(Col(VARIABLE, names), Col(Text("Mean effect"), self.linear_effects, digits=3), most_rows=len(names))
        yield Note(Text("OLS with robust (HC1) errors."))
        yield Note(THROUGH_ALL_TERMS)

    @section(Text("Climbing the likelihood"), when=BinaryBase.has_likelihood)
    def newton(self) -> Blocks:
        fit, steps = self.fit, np.arange(len(self.fit.climb))
        yield Chart(
            Text("The log-likelihood, step by step"),
            Axis(Text("Step"), whole=True),
            "ln L",
            Line(steps, fit.climb),
            Points(steps, fit.climb),
            height=180,
        )
        yield Grid(
            Col(Text("Step"), steps),
            Col(LOG_LIKELIHOOD, fit.climb, key="climb", digits=7),
            Col(Tex(r"\beta_1"), fit.path[:, 0]),
            Col(Tex(r"\beta_2"), fit.path[:, 1]),
        )
        yield Data(steps=len(steps) - 1)
        yield Step(
            Text("At the start every probability is one half"),
            LOG_LIKELIHOOD,
            r"-n\ln2",
            Tex(r"-@n\ln2")(n=len(self.outcome)),
            fit.climb[0],
        )
        if self.inputs.link == "logit":
            yield Step(
                Text("At the top the first-order conditions hold"),
                r"\sum(y_i-p_i)",
                Tex("@ones-@expected")(ones=int(self.outcome.sum()), expected=fit.probabilities.sum()),
                round(float(self.outcome.sum() - fit.probabilities.sum()), 5) + 0.0,
            )
        curves = fit.link.probability(fit.path[:, :1] + fit.path[:, 1:] @ self.sweep.T)
        yield self.sweep_chart(
            Text("The curve, step by step"),
            Line(self.along, curves[:-1], color=1, dashed=True, label=Text("on the way")),
            Line(self.along, curves[-1], bold=True, label=Text("the maximum")),
        )

    @section(Text("McFadden's R² and the LR test"), when=BinaryBase.has_likelihood)
    def quality(self) -> Blocks:
        fit = self.fit
        heights = {"null": fit.null_log_likelihood, "full": fit.log_likelihood}
        yield Chart(
            Text("The closer to zero, the better the fit"),
            "ln L",
            Axis(categories=[Text("intercept only"), Text("the model")]),
            Bars([0], [heights["null"]], horizontal=True, color="muted"),
            Bars([1], [heights["full"]], horizontal=True),
            height=115,
        )
        yield Values(
            Value("mcfadden", Text("McFadden's $R^2$"), fit.mcfadden),
            Value("aic", "AIC", fit.aic),
            Value("bic", "BIC", fit.bic),
        )
        yield Data(null_log_likelihood=fit.null_log_likelihood)
        yield Step(
            None,
            "R^2_{McF}",
            r"1-\frac{\ln L}{\ln L_0}",
            Tex(r"1-\frac{@full}{@null}", heights),
            fit.mcfadden,
            meaning=Text("It is not a share of variance, and usually runs well below an ordinary $R^2$."),
        )
        yield from test_report(
            fit.lr_test,
            self.inputs.alpha,
            key="lr_test",
            symbol="LR",
            h0=Text("all the slopes are zero"),
            h1=Text("not all are"),
            working=[Step(None, "LR", r"2(\ln L-\ln L_0)", Tex("2(@full-@null)", heights), fit.lr_test.statistic)],
            rejected=Text("The regressors help to explain the outcome."),
            kept=Text("No gain over the intercept alone is evident."),
        )

    @section(Text("The ROC curve"))
    def roc(self) -> Blocks:
        link = self.inputs.link
        # Summed row by row, equal rows get equal scores; a matrix product can break their tie by rounding.
        score = (self.design.matrix * self.estimates(link).coefficients[1:]).sum(axis=1)
        curve = roc_curve(self.outcome, score)
        table = confusion(self.outcome, self.predicted(link, self.design.matrix) >= 0.5)
        yield Chart(
            Text("How well the model ranks the outcomes"),
            Axis("FPR", (0, 1)),
            Axis("TPR", (0, 1.02)),
            Line([0, 1], [0, 1], color="muted", dashed=True, label=Text("guessing")),
            Line(curve.fpr, curve.tpr, label=LINKS[link]),
        )
        yield Values(
            Value("auc", "AUC", curve.auc),
            Value("accuracy", Text("Accuracy at 0.5"), table.accuracy, percent=True),
            Value(None, Text("Larger class"), table.majority_accuracy, percent=True),
        )
        yield Note(Text("Measured on the rows used for the fit, so new data will usually do a little worse."))
