"""The `regularization` calculator."""

from typing import ClassVar

import numpy as np

from app.calculators.common.estimate_display import TERM
from app.calculators.common.linear_model import OLS, LinearModel, ModelInputs
from app.calculators.common.regressor_display import chart_by_name
from app.calculators.common.splitter import Splitter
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
    seed,
    slider,
)
from app.charts import Axis, Bars, Chart, Line, Points, Rule
from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.least_squares import RESPONSE
from app.stats.moments import deviations, require_variation
from app.stats.noise import without_noise
from app.stats.ols import INTERCEPT
from app.stats.penalized import PenalizedPath, Penalty, cross_validate, emptying_lambda, penalized_path, standardise
from app.stats.validation import mean_squared_error
from app.text import Text

GRID_POINTS = 61
NAMED_LINES = 6
WORKED_SLOPES = 3
MOST_WORK = 200_000_000
PENALTIES: dict[str, Text | str] = {"ridge": "Ridge", "lasso": Text("Lasso")}
LAMBDA = Tex(r"\lambda")
LAMBDA_AXIS = Axis(Text("Penalty λ, log scale"), log=True)
SLOPE_AXIS = Text("Coefficient on standardised x")
WORK = Text("Rows × columns² × folds")


class RegularizationInputs(ModelInputs):
    penalty: Penalty = choice("ridge", Text("Penalty"), PENALTIES)
    lambda_: float | None = slider(
        None,
        Text(r"Weight $\lambda$"),
        0.01,
        1000,
        log=True,
        typed=(0, 1e30),
        help=Text("Leave it empty to choose by cross-validation."),
    )
    folds: int = slider(10, Text("Cross-validation folds"), 2, 20)
    seed: int = seed()


class Regularization(LinearModel[RegularizationInputs]):
    """Minimises RSS + λ · penalty, with the regressors standardised by their 1/n deviation and the intercept free;
    `coefficients` are in the original units. scikit-learn's `alpha` is λ for `Ridge` and λ/(2n) for `Lasso`, and it
    does not standardise. Both solutions are exact: ridge by the singular values, the lasso by following its
    piecewise linear path. Cross-validation shuffles the rows, or predicts later ones from earlier if they are dated.
    It standardises inside each fold and uses the same λ there; its best λ is taken when `lambda` is empty. No
    standard errors are given: the usual ones do not apply.
    """

    name = "regularization"
    topic = Topic.REGRESSION
    title = Text("Ridge and lasso")
    summary = Text("Penalised regression: shrunken coefficients, their paths, and λ by cross-validation.")
    example: ClassVar = {
        "data": "apartments.csv",
        "y": "price",
        "x": ["area", "living", "kitchen", "rooms", "centre", "metro", "age", "floor"],
    }
    outline = ("coefficients", "path", "validation", "shrinkage")
    opens = ("coefficients", "path", "validation")
    controls = ("y", "x", "penalty", "lambda")
    leads_to = ("ols", "collinearity", "selection")
    limits = Limits(
        rows=20_000,
        columns=60,
        work=Text("For cross-validation, rows × columns² × folds is at most 200 million."),
    )

    @once
    def x(self) -> Matrix:
        require_variation(self.y, RESPONSE)
        for column, name in zip(self.design.matrix.T, self.design.titles, strict=True):
            require_variation(column, name)
        return self.design.matrix

    @property
    def is_lasso(self) -> bool:
        return self.inputs.penalty == "lasso"

    @once
    def whole_path(self) -> PenalizedPath:
        """From nearly OLS to nearly no slopes. Ridge's λ is on the scale of n, and the lasso's on that of n·y."""
        top = 1.5 * (emptying_lambda(self.x, self.y) or 1) if self.is_lasso else 40 * len(self.y)
        grid = top * np.geomspace(1e-4 if self.is_lasso else 1e-5, 1, GRID_POINTS)
        return penalized_path(self.x, self.y, self.inputs.penalty, grid)

    @once
    def splitter(self) -> Splitter:
        return Splitter.of(self)

    def validation_errors(self, lambdas: Vector) -> Vector:
        n, width = self.x.shape
        folds = min(self.inputs.folds, n - self.splitter.is_dated)
        self.limit(WORK, n * width**2 * folds, MOST_WORK, "folds")
        splits = self.splitter.folds(folds, np.random.default_rng(self.inputs.seed))
        errors = cross_validate(self.x, self.y, self.inputs.penalty, lambdas, splits)
        return np.average(errors, axis=0, weights=[split.test.size for split in splits])

    @once
    def validated(self) -> Vector:
        """Along the whole path, and last at the reader's own λ if that is positive."""
        own = [self.inputs.lambda_] if self.inputs.lambda_ else []
        return self.validation_errors(np.append(self.whole_path.lambdas, own))

    @property
    def best(self) -> int:
        return int(self.validated[:GRID_POINTS].argmin())

    @once
    def weight(self) -> float:
        return float(self.whole_path.lambdas[self.best]) if self.inputs.lambda_ is None else self.inputs.lambda_

    @once
    def chosen(self) -> PenalizedPath:
        return penalized_path(self.x, self.y, self.inputs.penalty, self.weight, self.design.titles)

    @property
    def slopes(self) -> Vector:
        return self.chosen.standardised[0]

    def zeros_tile(self) -> Value:
        count = out_of(int((self.slopes == 0).sum()), self.slopes.size)
        return Value(None, Text("Zeros"), count)

    @property
    def size(self) -> float:
        """The penalty before its weight: the bound t of the constrained form."""
        return float(np.abs(self.slopes).sum() if self.is_lasso else self.slopes @ self.slopes)

    @property
    def size_symbol(self) -> Tex:
        return Tex(r"\sum\abs{\beta_j}" if self.is_lasso else r"\sum\beta_j^2")

    @section(Text("Coefficients"))
    def coefficients(self) -> Blocks:
        slopes, names, method = self.slopes, self.captions, PENALTIES[self.inputs.penalty]
        try:
            ols: Vector | None = self.fit.coefficients
        except Problem:
            ols = None
        places, zero = np.arange(len(slopes)), slopes == 0
        yield chart_by_name(
            Text("@method against OLS")(method=method),
            SLOPE_AXIS,
            names,
            None
            if ols is None
            else Bars(places, ols[1:] * self.x.std(axis=0), 0.8, horizontal=True, color="muted", faint=True, label=OLS),
            Bars(places, slopes, 0.45, horizontal=True, label=method),
            Rule(x=0, dashed=False),
            Points(slopes[zero], places[zero], color=1, label=Text("exactly zero")) if zero.any() else None,
        )
        rss = float(np.sum((self.y - self.chosen.predict(self.x)[:, 0]) ** 2))
        yield Values(Value("lambda", LAMBDA, self.weight), self.zeros_tile(), Value("rss", Tex("RSS"), rss))
        yield Grid(
            Col(TERM, [INTERCEPT, *names]),
            Col(method, self.chosen.coefficients[0], key="coefficients"),
            None if ols is None else Col(OLS, ols, key="ols_coefficients"),
            title=Text("In the original units"),
            most_rows=len(names) + 1,
        )
        objective = rss + self.weight * self.size
        yield Data(terms=[INTERCEPT, *self.design.names])
        yield Data(standardised=slopes, zeros=int(zero.sum()), penalty_size=self.size, objective=objective)
        yield Step(
            Text("The minimised criterion"),
            Tex(r"RSS+\lambda @size")(size=self.size_symbol),
            Tex(r"@rss+@weight\cdot@size")(rss=rss, weight=self.weight, size=self.size),
            objective,
        )
        if self.is_lasso:
            note = Text(r"The same fit in scikit-learn needs standardised $x$ and alpha $=\lambda/(2n)=@alpha$.")
            yield Note(note(alpha=self.weight / (2 * len(self.y))))
        if self.is_lasso and ols is None:
            yield Note(Text("The columns are linearly dependent, so other lasso coefficients may give this same fit."))

    @section(Text("The path of the coefficients"))
    def path(self) -> Blocks:
        lambdas, slopes = self.whole_path.lambdas, self.whole_path.standardised
        order = np.argsort(-np.abs(slopes).mean(axis=0))
        named, rest = np.sort(order[:NAMED_LINES]).tolist(), order[NAMED_LINES:]
        yield Chart(
            Text("@method: coefficients as λ grows")(method=PENALTIES[self.inputs.penalty]),
            LAMBDA_AXIS,
            Text("Standardised coefficient"),
            Rule(y=0, dashed=False),
            Line(lambdas, slopes[:, rest].T, color="muted", faint=True) if rest.size else None,
            *(Line(lambdas, slopes[:, j], color=color, label=self.captions[j]) for color, j in enumerate(named)),
            Rule(x=self.weight, color="ink") if self.weight else None,
            height=200,
        )
        yield Values(Value(None, LAMBDA, self.weight), Value(None, self.size_symbol, self.size), self.zeros_tile())
        yield Data(path={"lambdas": lambdas, "coefficients": self.whole_path.coefficients})
        note = Text(
            r"The same estimates minimise $RSS$ subject to $@symbol\le t$ with $t=@t$. Here $\lambda t=@product$."
        )
        yield Note(note(symbol=self.size_symbol, t=self.size, product=self.weight * self.size))
        if self.is_lasso:
            emptying = emptying_lambda(self.x, self.y)
            yield Data(emptying_lambda=emptying)
            note = Text(r"From $\lambda=@at$ on, every slope is zero.")
            yield Note(note(at=emptying))

    @section(Text(r"Choosing $\lambda$"))
    def validation(self) -> Blocks:
        lambdas, errors, best = self.whole_path.lambdas, self.validated[:GRID_POINTS], self.best
        training = mean_squared_error(self.y, self.whole_path.predict(self.x).T)
        if self.inputs.lambda_ is None:
            own = errors[best]
        elif self.weight:
            own = self.validated[-1]
        else:
            own = None
        on_training, on_validation = Text("Training"), Text("Validation")
        yield Chart(
            Text("Mean squared error"),
            LAMBDA_AXIS,
            Axis("MSE", (0, None)),
            Line(lambdas, training, label=on_training),
            Line(lambdas, errors, color=1, label=on_validation),
            Points([lambdas[best]], [errors[best]], color=1, bold=True, label=Text("minimum")),
            Rule(x=self.weight, color="ink") if self.weight else None,
            height=200,
        )
        own_training = mean_squared_error(self.y, self.chosen.predict(self.x)[:, 0])
        yield Values(
            Value("training_error", on_training, own_training, digits=3),
            Value("validation_error", on_validation, own, digits=3),
            Value("best_lambda", Text(r"Best $\lambda$"), lambdas[best], digits=3),
        )
        yield Data(best_error=errors[best], path={"training_errors": training, "validation_errors": errors})
        verdict = Text(
            r"On held-out rows the error is least at $\lambda=@at$: @least, against @plain with almost no penalty."
        )
        if best == 0:
            verdict = Text("On held-out rows the least penalty tried does best: regularisation does not help here.")
        yield Conclusion(verdict(at=lambdas[best], least=errors[best], plain=errors[0]))

    @section(Text("How each coefficient is shrunk"))
    def shrinkage(self) -> Blocks:
        z, n, slopes, weight = standardise(self.x)[0], len(self.y), self.slopes, self.weight
        pulls = without_noise(z.T @ (deviations(self.y) - z @ slopes) + n * slopes, n * self.y.std())
        reach = 1.1 * max(np.abs(pulls).max(), weight / 2 if self.is_lasso else 0)
        grid = np.array([-reach, -weight / 2, weight / 2, reach] if self.is_lasso else [-reach, reach])
        rule = (grid - grid.clip(-weight / 2, weight / 2)) / n if self.is_lasso else grid / (n + weight)
        yield Chart(
            Text("From a regressor's pull to its coefficient"),
            Text("Pull c"),
            Text("Standardised coefficient"),
            Line(grid, grid / n, color="muted", dashed=True, label=Text("no penalty")),
            Line(grid, rule, label=PENALTIES[self.inputs.penalty]),
            Points(pulls, slopes, color=1, label=Text("regressors")),
            height=190,
        )
        yield Data(pulls=pulls)
        yield Note(
            Text(
                r"The pull is $c_j=\sum z_i^{(j)}u_i$, where $z^{(j)}$ is the standardised regressor and $u$ is $y$ "
                r"less the model's other terms. Here $\sum z_i^2=n$; columns of unit length would put 1 for $n$."
            )
        )
        if self.is_lasso:
            formula = r"\sign(c_j)\frac{\max(\abs{c_j}-\lambda/2,\,0)}{n}"
            numbers = r"@sign\frac{\max(@size-@half,\,0)}{@n}"
        else:
            formula, numbers = r"\frac{c_j}{n+\lambda}", r"\frac{@pull}{@n+@weight}"
        order = np.argsort(-np.abs(pulls))
        for j in np.unique(np.append(order[: WORKED_SLOPES - 1], order[-1])).tolist():
            yield Step(
                Text("For “@name”")(name=self.captions[j]),
                r"\widehat\beta_j",
                formula,
                numbers,
                slopes[j],
                sign=Tex("-" if pulls[j] < 0 else ""),
                pull=pulls[j],
                size=abs(pulls[j]),
                half=weight / 2,
                weight=weight,
                n=n,
            )
