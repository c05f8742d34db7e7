"""The `selection` calculator."""

import math
from typing import ClassVar

import numpy as np

from app.calculators.common.estimate_display import regression_table
from app.calculators.common.linear_model import LinearModel, ModelInputs
from app.calculators.common.regressor_display import chart_by_name
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Limits,
    Note,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    choice,
    once,
    out_of,
    section,
)
from app.charts import Axis, Chart, Line, Points, Rule
from app.stats.ols import Criterion, Regression
from app.stats.stepwise import Candidate, Direction, Search
from app.tables.model_formula import ModelFormula
from app.text import Text, verbatim

MOST_REFITTED_CELLS = 100_000
CRITERIA: dict[Criterion, str] = {"aic": "AIC", "bic": "BIC", "hq": "HQ"}
PENALTIES: dict[Criterion, tuple[str, str]] = {
    "aic": ("2k", r"2\cdot@k"),
    "bic": (r"k\ln n", r"@k\ln@n"),
    "hq": (r"2k\ln\ln n", r"2\cdot@k\ln\ln@n"),
}
SIZE_AXIS = Axis(Text("Coefficients k"), whole=True)


class SelectionInputs(ModelInputs):
    criterion: Criterion = choice("aic", Text("Criterion"), CRITERIA)
    direction: Direction = choice(
        "both",
        Text("Direction"),
        {"both": Text("both ways"), "backward": Text("backward"), "forward": Text("forward")},
    )


class Selection(LinearModel[SelectionInputs]):
    """The search takes the best single change until none lowers the criterion. It starts from the full model, or
    from the intercept alone when it goes forward; the full model must be estimable. The dummies of a text column move
    together, and any other term by itself, even beside its own interaction. Criteria are −2 ln L plus a penalty on
    the k coefficients; R's `step` prints n ln(RSS/n) plus that penalty, which differs by a constant and is shown too.
    """

    name = "selection"
    topic = Topic.REGRESSION
    title = Text("Choosing regressors")
    summary = Text("Stepwise search by AIC, BIC or HQ, with its trace and the final model.")
    example: ClassVar = {
        "data": "apartments.csv",
        "y": "price",
        "x": ["area", "living", "kitchen", "rooms", "centre", "metro", "age", "floor", "ceiling", "balcony", "park"],
    }
    outline = ("trace", "model", "criteria", "overfitting", "likelihood")
    opens = ("trace", "model")
    controls = ("y", "x", "criterion", "direction")
    leads_to = ("ols", "regularization", "collinearity")
    limits = Limits(
        rows=50_000,
        columns=40,
        work=Text("For the leave-one-out errors, rows × coefficients is at most 100,000."),
    )

    @once
    def search(self) -> Search:
        terms = np.array(self.design.term_of_column)
        columns = [(np.flatnonzero(terms == term) + 1).tolist() for term in self.inputs.x]
        return Search(self.fit, columns, self.inputs.criterion)

    @once
    def visited(self) -> list[Candidate]:
        return self.search.stepwise(self.inputs.direction)

    @once
    def final(self) -> Regression:
        return self.search.fit(self.visited[-1])

    def regression_formula(self) -> ModelFormula | None:
        return self.least_squares_formula(terms=[self.inputs.x[place] for place in sorted(self.visited[-1].terms)])

    @once
    def growth(self) -> list[Candidate]:
        return self.search.growth()

    def change(self, step: Candidate) -> Text | str:
        if step.changed is None:
            return Text("all in") if step.terms else Text("intercept")
        change = verbatim("+ @term" if step.changed in step.terms else "− @term")
        return change(term=self.table.worded(self.inputs.x[step.changed]))

    @section(Text("The search, step by step"))
    def trace(self) -> Blocks:
        steps, name, n = self.visited, CRITERIA[self.inputs.criterion], self.fit.n
        refused = self.search.neighbours(steps[-1], self.inputs.direction)[:1]
        changes, scores = [self.change(step) for step in steps + refused], [step.score for step in steps + refused]
        taken, worse = len(steps), Text("best further step: no gain")
        yield chart_by_name(
            Text("@name after each step")(name=name),
            Axis(name),
            changes,
            Line(scores[:taken], range(taken)),
            Line(scores[taken - 1 :], [taken - 1, taken], color=1, dashed=True, label=worse) if refused else None,
            Points(scores[:taken], range(taken)),
        )
        kept = [self.table.worded(self.inputs.x[term]) for term in sorted(steps[-1].terms)]
        count = out_of(len(kept), len(self.inputs.x))
        yield Values(
            Value(None, Text("Kept"), count),
            Value(None, Text("@name before")(name=name), scores[0]),
            Value("score", Text("@name after")(name=name), steps[-1].score),
        )
        yield Data(selected=kept)
        yield Grid(
            Col(Text("Step"), changes[:taken], key="trace.changes"),
            Col(Tex("RSS"), [step.rss for step in steps], key="trace.rss"),
            Col(name, scores[:taken], key="trace.scores", digits=5),
            Col(
                Text("As in R"),
                [step.score - n * (math.log(2 * math.pi) + 1) for step in steps],
                key="trace.scores_without_constant",
                digits=5,
            ),
            most_rows=taken,
        )

    @section(Text("The final model"))
    def model(self) -> Blocks:
        fit = self.final
        yield from regression_table(fit)
        yield Values(
            Value("r_squared", Tex("R^2"), fit.r_squared),
            Value("adjusted_r_squared", Text("Adjusted $R^2$"), fit.adjusted_r_squared),
            Value("k", Tex("k"), fit.k),
        )
        yield Note(
            Text(
                "These p-values are too optimistic: the same data chose the model. The search is also greedy, and "
                "may miss the best subset."
            )
        )

    @section(Text("Information criteria"))
    def criteria(self) -> Blocks:
        sizes, lines = np.array([step.k for step in self.growth]), {}
        deviances = np.array([step.score for step in self.growth]) - self.search.penalty * sizes
        for kind in CRITERIA:
            lines[kind] = deviances + Search(self.fit, self.search.columns, kind).penalty * sizes
        yield Chart(
            Text("As regressors are added, best first"),
            SIZE_AXIS,
            Text("Criterion"),
            Line(sizes, deviances, color="muted", dashed=True, label="−2 ln L"),
            *(Line(sizes, line, color=color, label=CRITERIA[kind]) for color, (kind, line) in enumerate(lines.items())),
            *(Points([sizes[line.argmin()]], [line.min()], color=color) for color, line in enumerate(lines.values())),
            height=200,
        )
        best = Text("$k$ by @name")
        yield Values(
            *(Value(f"best_k.{kind}", best(name=CRITERIA[kind]), sizes[line.argmin()]) for kind, line in lines.items())
        )
        yield Data(growth={"k": sizes, "added": [self.change(step) for step in self.growth]})
        yield Data(growth=lines)
        fit = self.final
        yield Note(Text("For the final model of the search:"))
        for kind, (formula, numbers) in PENALTIES.items():
            worked = Tex(r"-2\cdot@log_l+" + numbers)(log_l=fit.log_likelihood, k=fit.k, n=fit.n)
            yield Step(None, CRITERIA[kind], r"-2\ln L+" + formula, worked, fit.criterion(kind))
            yield Data(**{kind: fit.criterion(kind)})

    @section(Text("Fit against prediction"))
    def overfitting(self) -> Blocks:
        self.limit(Text("Rows × coefficients"), self.fit.design.size, MOST_REFITTED_CELLS)
        fits = [self.search.fit(step) for step in self.growth]
        sizes, inside = [fit.k for fit in fits], [fit.rss / fit.n for fit in fits]
        # A row with a leverage of 1 cannot be predicted from the others at all.
        missed = [np.where(fit.leverage < 1 - 1e-10, fit.residuals / (1 - fit.leverage), np.nan) for fit in fits]
        outside = np.mean(np.square(missed), axis=1)
        best = int(np.nanargmin(outside))
        yield Chart(
            Text("Mean squared error"),
            SIZE_AXIS,
            Axis("MSE", (0, None)),
            Line(sizes, inside, label=Text("in sample, RSS/n")),
            Line(sizes, outside, color=1, label=Text("on a row left out")),
            Rule(x=sizes[best]),
            height=200,
        )
        yield Grid(
            Col(Text("Step"), [self.change(step) for step in self.growth]),
            Col(Tex("R^2"), [fit.r_squared for fit in fits], key="growth.r_squared"),
            Col(
                Text("Adjusted", context="short"),
                [fit.adjusted_r_squared for fit in fits],
                key="growth.adjusted_r_squared",
            ),
            Col(Text("Left out"), outside, key="growth.leave_one_out_errors"),
            highlight=[best],
        )
        verdict = Text(
            "$RSS$ never rises as regressors are added, but the error on a row left out is least at $k=@k$. "
            "Even that error is optimistic, since all the rows chose the order."
        )
        yield Conclusion(verdict(k=sizes[best]))

    @section(Text("Log-likelihood of the final model"))
    def likelihood(self) -> Blocks:
        fit = self.final
        variance, ratios = fit.rss / fit.n, np.geomspace(0.45, 2.5, 60)
        yield Chart(
            Text("ln L at the OLS coefficients"),
            Text("Error variance σ²"),
            "ln L",
            Line(variance * ratios, fit.log_likelihood - fit.n / 2 * (np.log(ratios) + 1 / ratios - 1)),
            Points([variance], [fit.log_likelihood], color=1, bold=True, label=Text("maximum, RSS/n")),
            Rule(x=fit.variance, label="S² = RSS/(n − k)"),
            height=190,
        )
        yield Values(
            Value("log_likelihood", Tex(r"\ln L"), fit.log_likelihood),
            Value("ml_variance", Tex("RSS/n"), variance),
            Value("rss", Tex("RSS"), fit.rss),
        )
        yield Step(
            None,
            r"\ln L",
            r"-\frac n2\left(\ln2\pi+\ln\frac{RSS}n+1\right)",
            Tex(r"-\frac{@n}2\left(\ln2\pi+\ln\frac{@rss}{@n}+1\right)")(n=fit.n, rss=fit.rss),
            fit.log_likelihood,
        )
