"""The inputs of the binary-choice calculator, and the fits that all its sections work on."""

from typing import Literal

import numpy as np

from app.calculators.catalog.binary.variables import Variables
from app.calculators.common.estimate_display import caption_of, limit_cells
from app.calculators.common.linear_model import REGRESSORS, ModelInputs, TableModel
from app.calculators.common.yes_no_columns import outcome_of
from app.calculators.framework import choice, column, columns, number, once, significance, slider
from app.charts import Axis, Chart, Mark, Points
from app.problems import Refusal
from app.stats.arrays import Mask, Matrix, Vector
from app.stats.binary.effects import marginal_effects
from app.stats.binary.likelihood import BinaryFit, fit_binary
from app.stats.binary.links import LOGIT, PROBIT
from app.stats.estimates import Estimates
from app.stats.ols import Regression, with_intercept
from app.tables.design import Design
from app.tables.table import Label
from app.text import Text, verbatim

LinkName = Literal["logit", "probit", "identity"]
LINKS: dict[LinkName, Text] = {"logit": Text("logit"), "probit": Text("probit"), "identity": Text("identity")}
MOST_GROUPS, SWEEP_POINTS = 10, 61
PROBABILITY = verbatim("P(y = 1)")
INDEX = Text("Linear predictor z")
SHARES = Text("group shares")


class BinaryInputs(ModelInputs):
    y: str = column(Text("Outcome (0 or 1)"), accepts="any")
    x: list[str] = columns(REGRESSORS, help=Text("Charts show the first."))
    link: LinkName = choice("logit", Text("Link", context="of a binary model"), LINKS)
    alpha: float = significance()
    b1: float = slider(-4, Text(r"Your $\beta_1$"), -10, 10, 0.1, typed=(-1e9, 1e9))
    b2: float = slider(0.1, Text(r"Your $\beta_2$"), -0.3, 0.3, 0.005, typed=(-1e9, 1e9))
    point: float | None = number(None, Text("Evaluate your curve at $x$"))
    probability: float = slider(0.8, Text("Probability $p$"), 0.01, 0.99, 0.01, typed=(1e-12, 1 - 1e-12))


class BinaryBase(TableModel[BinaryInputs]):
    @property
    def y_is_category(self) -> bool:
        return self.inputs.y in self.table

    @once
    def outcome(self) -> Mask:
        outcome, notes = outcome_of(self.rows, self.inputs.y)
        self.notes += notes
        return outcome

    def check_design(self, design: Design) -> None:
        limit_cells(design.matrix.size)
        if not design.variables:
            raise Refusal(Text("The regressors use no column of the table."), "x")

    @once
    def logit(self) -> BinaryFit:
        return fit_binary(self.design.matrix, self.outcome, self.design.titles, LOGIT)

    @once
    def probit(self) -> BinaryFit:
        return fit_binary(self.design.matrix, self.outcome, self.design.titles, PROBIT)

    @once
    def linear(self) -> Regression:
        return self.regress(self.design, self.outcome.astype(float), errors="hc1")

    @property
    def fit(self) -> BinaryFit:
        """The chosen model, in the sections that need a likelihood."""
        return self.probit if self.inputs.link == "probit" else self.logit

    def has_likelihood(self) -> bool:
        return self.inputs.link != "identity"

    @once
    def variables(self) -> Variables:
        return Variables.of(self.design, self.rows)

    def has_one_column(self) -> bool:
        return self.design.matrix.shape[1] == 1

    def has_one_variable(self) -> bool:
        return len(self.variables.values) == 1

    def average_effects(self, fit: BinaryFit) -> Estimates:
        return marginal_effects(fit, self.design.matrix, self.variables.all_derivatives())

    @once
    def linear_effects(self) -> Vector:
        return np.array([each.of_index(self.linear.coefficients).mean() for each in self.variables.all_derivatives()])

    def estimates(self, link: LinkName) -> Estimates:
        if link == "identity":
            return Estimates.of(self.linear)
        return (self.probit if link == "probit" else self.logit).estimates

    def index(self, link: LinkName, x: Matrix) -> Vector:
        return with_intercept(x) @ self.estimates(link).coefficients

    def predicted(self, link: LinkName, x: Matrix) -> Vector:
        return to_probability(link, self.index(link, x))

    @property
    def first(self) -> Vector:
        return self.variables.values[self.variables.first]

    @property
    def first_title(self) -> Label:
        return caption_of(self.rows, self.variables.name(self.variables.first))

    @once
    def along(self) -> Vector:
        return np.linspace(self.first.min(), self.first.max(), SWEEP_POINTS)

    @once
    def swept(self) -> Variables:
        """Rows that run along the first variable while the others stay at their means."""
        return self.variables.at_means(SWEEP_POINTS).with_values(self.variables.first, self.along)

    @once
    def sweep(self) -> Matrix:
        return self.swept.matrix()

    def shares(self, along: Vector) -> tuple[Vector, Vector]:
        """The share of ones in groups of about equal size; equal values are never split between groups."""
        count = min(MOST_GROUPS, max(2, len(along) // 10))
        edges = np.quantile(along, np.arange(1, count) / count)
        levels, codes = np.unique(along, return_inverse=True)
        groups = codes if len(levels) <= count else np.unique(np.searchsorted(edges, along), return_inverse=True)[1]
        sizes = np.bincount(groups)
        return np.bincount(groups, along) / sizes, np.bincount(groups, self.outcome) / sizes

    def observed(self, along: Vector) -> list[Mark]:
        return [
            Points(along, self.outcome.astype(float), color="muted", faint=True),
            Points(*self.shares(along), color="ink", label=SHARES),
        ]

    def sweep_chart(self, title: Text, *marks: Mark | None) -> Chart:
        """Probability against the first variable. The data belong on it only when there is no other."""
        if self.has_one_variable():
            return Chart(title, self.first_title, PROBABILITY, *self.observed(self.first), *marks, height=210)
        axis = Axis(Text("@name (others at their means)")(name=self.first_title))
        return Chart(title, axis, PROBABILITY, *marks, height=190)


def to_probability(link: LinkName, index: Vector) -> Vector:
    if link == "identity":
        return index
    return (PROBIT if link == "probit" else LOGIT).probability(index)
