from typing import Any, ClassVar

import numpy as np

from app.calculators.common.observations import drag_along
from app.calculators.framework import (
    Blocks,
    Calculator,
    Col,
    Data,
    Grid,
    Limits,
    Note,
    Step,
    TableInputs,
    Tex,
    Topic,
    Value,
    Values,
    column,
    mapping,
    once,
    section,
    significance,
    slider,
    terms,
    test_report,
    words,
)
from app.charts import Axis, Chart, Line, Points, Rule
from app.problems import Problem, Refusal
from app.stats.arrays import Vector
from app.stats.hypothesis import student
from app.stats.nonlinear import NonlinearFit, NotIdentified, UndefinedAtStart, fit_nonlinear, r_squared
from app.stats.problems import NoConvergence
from app.tables.expression import Expression, parse
from app.tables.sample import Sample
from app.text import Text

MOST_PARAMETERS = 12
MOST_STEPS, FEWEST_STEPS = 2000, 40
# Work is counted in operations on one row; a call to numpy costs as much as this many rows.
WORK, CALL = 6e7, 250
RESIDUAL = Text("Residual")
FITTED = Text("Fitted value")


class NonlinearInputs(TableInputs):
    y: str = column(Text("Response"))
    model: str | None = words(
        None,
        Text("Model"),
        required=True,
        help=Text("Such as b1*(1-exp(-b2*x)). Every name that is not a column is a parameter."),
    )
    start: dict[str, float] = mapping(Text("Starting values"), help=Text("Such as b1=100; b2=1. The rest start at 1."))
    step: int = slider(0, Text("Step of the search"), 0, 15, typed=(0, MOST_STEPS))
    alpha: float = significance()


class Nonlinear(Calculator[NonlinearInputs]):
    """Minimises the sum of squared residuals by Levenberg-Marquardt with exact derivatives, and accepts a point only
    if the residuals are orthogonal to the derivatives there. That minimum may be local: try other starts.

    The model may use `+ - * / ^ **`, exp, log, sqrt, sin, cos, atan, abs and pi. Coefficients come in the order of
    `start`, then any other parameters, which start at 1. Standard errors come from S²(J'J)⁻¹ with S² = RSS/(n - k),
    so intervals and the F test are approximate.
    """

    name = "nonlinear"
    topic = Topic.SERIES
    title = Text("Nonlinear least squares")
    summary = Text("Type any formula with parameters, and watch the search fit it to the data.")
    example: ClassVar = {
        "data": "campaigns.csv",
        "y": "reach",
        "model": "b1*(1-exp(-b2*budget))",
        "start": {"b1": 30, "b2": 1},
    }
    outline = ("fit", "estimates", "search", "quality", "f-test")
    opens = ("fit", "estimates")
    controls = ("y", "model", "start")
    limits = Limits(
        rows=20_000,
        work=Text("12 parameters and 2,000 steps; a long formula allows fewer rows and steps."),
    )

    @once
    def formula(self) -> Expression:
        try:
            formula = parse(self.inputs.model or "", self.table.names, allow_unknown=True)
        except Problem as problem:
            problem.field = "model"
            raise
        if formula.needs_table:
            message = Text(
                "The model cannot use lag, diff or a column's statistic. Put such values in a column of their own."
            )
            raise Refusal(message, "model")
        return formula

    @once
    def variables(self) -> list[str]:
        return [name for name in self.formula.names if name in self.table]

    @once
    def start(self) -> dict[str, float]:
        parameters = [name for name in self.formula.names if name not in self.table]
        if not parameters:
            raise Refusal(Text("The model has no parameter to estimate."), "model")
        if not self.variables:
            message = Text("The model uses no column. There are: @known.")
            raise Refusal(message(known=self.table.names[:30]), "model")
        if stray := [name for name in self.inputs.start if name not in parameters]:
            message = Text("“@name” is not a parameter of the model. There are: @known.")
            raise Refusal(message(name=stray[0], known=parameters), "start")
        self.limit(Text("Parameters"), len(parameters), MOST_PARAMETERS, "model")
        if unset := [name for name in parameters if name not in self.inputs.start]:
            self.notes.append(Text("These start at 1: @names.")(names=unset))
        return self.inputs.start | dict.fromkeys(unset, 1.0)

    @once
    def rows(self) -> Sample:
        return self.sample(numbers=[self.inputs.y, *self.variables])

    @once
    def columns(self) -> dict[str, Vector]:
        return {name: self.rows.vector(name) for name in self.variables}

    def evaluate(self, parameters: Vector, columns: dict[str, Vector]) -> Any:
        return self.formula.evaluate(columns | dict(zip(self.start, parameters, strict=True)))

    @once
    def estimated(self) -> NonlinearFit:
        start, columns = self.start, self.columns
        operations = (len(start) + 1) * sum(1 for _ in self.formula.walk())
        most_rows = int(WORK / FEWEST_STEPS / operations) - CALL
        self.limit(Text("Rows for this formula"), len(self.rows), max(most_rows, 0), "data")
        steps = min(MOST_STEPS, int(WORK / operations / (len(self.rows) + CALL)))
        y, first = self.rows.vector(self.inputs.y), np.array(list(start.values()))
        try:
            return fit_nonlinear(lambda at: self.evaluate(at, columns), y, first, list(start), steps)
        except (UndefinedAtStart, NotIdentified, NoConvergence) as problem:
            problem.field = "start"
            if isinstance(problem, UndefinedAtStart):
                raise self.rows.renumbered(problem) from None
            raise

    @section(Text("The fitted model", context="nonlinear"))
    def fit(self) -> Blocks:
        fit = self.estimated
        yield self._chart(Text("The data and the fitted curve"), None)
        yield Values(
            *(Value(None, name, value) for name, value in list(zip(self.start, fit.coefficients, strict=True))[:3]),
            Value("rss", Tex("RSS"), fit.rss),
        )
        yield Data(
            parameters=list(self.start), coefficients=fit.coefficients, fitted=fit.fitted, residuals=fit.residuals
        )

    @section(Text("Estimates and standard errors"))
    def estimates(self) -> Blocks:
        fit = self.estimated
        errors = fit.standard_errors
        margin = student(fit.df).upper_quantile(self.inputs.alpha / 2) * errors
        yield Grid(
            Col(Text("Name"), list(self.start)),
            Col(Text("Estimate"), fit.coefficients),
            Col(Tex(r"\se"), errors, "standard_errors", digits=3),
            Col(Text("From"), fit.coefficients - margin, "lower", digits=3),
            Col(Text("To"), fit.coefficients + margin, "upper", digits=3),
        )
        yield Step(None, "S^2", r"\frac{RSS}{n-k}", r"\frac{@rss}{@df}", fit.variance, rss=fit.rss, df=fit.df)
        yield Step(
            None,
            r"\se(@name)",
            r"\sqrt{S^2\,[(J^TJ)^{-1}]_{11}}",
            r"\sqrt{@variance\cdot@element}",
            errors[0],
            name=next(iter(self.start)),
            variance=fit.variance,
            element=fit.inverse_gram[0, 0],
            meaning=Text(
                "$J$ holds the derivatives by the parameters and stands in for $X$, so the errors are approximate."
            ),
        )

    @section(Text("The search step by step"), takes=("step",))
    def search(self) -> Blocks:
        fit = self.estimated
        last = len(fit.path) - 1
        step = min(self.inputs.step, last)
        yield self._chart(Text("Step @step of @last")(step=step, last=last), fit.path[step])
        yield Values(
            *(Value(None, name, value) for name, value in list(zip(self.start, fit.path[step], strict=True))[:2]),
            Value(None, Tex("RSS"), fit.rss_path[step]),
        )
        yield Chart(
            Text("Each step lowers the sum of squares"),
            Axis(Text("Step"), whole=True),
            Axis("RSS", log=True),
            Line(np.arange(last + 1), fit.rss_path),
            Points([step], [fit.rss_path[step]], color=1, bold=True),
            height=160,
        )
        trial = self.evaluate(fit.path[step], self.columns)
        yield Step(None, "RSS", terms("(@y-@f)^2", y=fit.y, f=trial), fit.rss_path[step])
        yield Data(steps=last, rss_by_step=fit.rss_path)
        yield Note(
            Text(
                "Each step replaces the model by its tangent and solves a damped linear regression. "
                "Other starting values may lead to another local minimum."
            )
        )

    @section(Text("Quality of fit"))
    def quality(self) -> Blocks:
        fit = self.estimated
        score = r_squared(fit.y, fit.residuals)
        yield Values(
            Value("r_squared", Tex("1-RSS/TSS"), score),
            Value("tss", Tex("TSS"), fit.tss),
            Value(None, Tex("ESS+RSS"), fit.ess + fit.rss),
        )
        yield Data(ess=fit.ess)
        yield Note(Text("In a nonlinear model $ESS+RSS$ need not equal $TSS$."))
        title = Text("Residuals")
        yield Chart(title, FITTED, RESIDUAL, Rule(y=[0]), Points(fit.fitted, fit.residuals), height=170)

    @section(Text("Against a constant"), when=lambda self: len(self.start) > 1)
    def f_test(self) -> Blocks:
        fit = self.estimated
        test = fit.test_against_constant()
        ratio = (r"\frac{(TSS-RSS)/(k-1)}{RSS/(n-k)}", r"\frac{(@tss-@rss)/@extra}{@rss/@df}", test.statistic)
        yield from test_report(
            test,
            self.inputs.alpha,
            key="f_test",
            symbol="F",
            h0=Text("the mean of $y$ is constant"),
            h1=Text("it follows the model"),
            working=[Step(None, "F", *ratio, tss=fit.tss, rss=fit.rss, extra=len(self.start) - 1, df=fit.df)],
            rejected=Text("The model fits better than a constant."),
            kept=Text("The model is not shown to beat a constant."),
        )
        yield Note(Text("The test is approximate, and applies only if a constant is a special case of the model."))

    def _chart(self, title: Text, trial: Vector | None) -> Chart:
        """The curve itself for one variable, and observed against fitted values for several."""
        fit, response = self.estimated, self.rows.title(self.inputs.y)
        if len(self.variables) > 1:
            fitted = fit.fitted if trial is None else self.evaluate(trial, self.columns)
            ends = [fit.y.min(), fit.y.max()]
            return Chart(title, FITTED, response, Line(ends, ends, color=1), Points(fitted, fit.y), height=210)
        ((name, x),) = self.columns.items()
        grid = np.linspace(x.min(), x.max(), 200)
        final = self.evaluate(fit.coefficients, {name: grid})
        drag = drag_along(self.rows, None, self.inputs.y)
        if trial is None:
            curves = [Line(grid, final, color=1)]
        else:
            curves = [
                Line(grid, final, color="muted", dashed=True, label=Text("final fit")),
                Line(grid, self.evaluate(trial, {name: grid}), color=1, label=Text("this step")),
            ]
        return Chart(title, self.rows.title(name), response, Points(x, fit.y, drag), *curves, height=210)
