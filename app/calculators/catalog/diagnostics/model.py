"""The inputs of the diagnostics calculator and the results that its sections share."""

import numpy as np

from app.calculators.common.linear_model import LinearModel, OptionalInterceptInputs
from app.calculators.framework import column, number, once, significance, slider
from app.stats.arrays import Vector
from app.stats.least_squares import Name
from app.stats.ols import Regression, fit_ols
from app.tables.sample import Sample
from app.text import Text

RESIDUAL = Text("Residual e")


class DiagnosticsInputs(OptionalInterceptInputs):
    order_by: str | None = column(
        Text("Variance may grow with"),
        required=False,
        help=Text("For Goldfeld–Quandt and Spearman; the first regressor if left empty."),
    )
    omit: int | None = number(
        None,
        Text("Middle rows left out"),
        0,
        10**9,
        help=Text("A fifth of the rows if left empty."),
    )
    lags: int = slider(1, Text("Lags $p$"), 1, 12, typed=(1, 50))
    alpha: float = significance()


class DiagnosticsModel(LinearModel[DiagnosticsInputs]):
    @property
    def numbers(self) -> list[str]:
        return [self.inputs.y, *filter(None, [self.inputs.order_by])]

    @once
    def rows(self) -> Sample:
        return self.sample(numbers=self.numbers, terms=self.inputs.x)

    @once
    def tested(self) -> Regression:
        """The fit, once it is known to have residuals to examine."""
        self.fit.require_residuals()
        return self.fit

    @once
    def series(self) -> Regression:
        """The same fit with its rows in time order. A gap inside the series is refused."""
        rows = self.sample(numbers=self.numbers, terms=self.inputs.x, ordered=True)
        if np.array_equal(rows.rows, self.rows.rows):
            return self.tested
        design = rows.design(self.inputs.x, self.inputs.intercept)
        return fit_ols(design.matrix, rows.vector(self.inputs.y), design.titles, intercept=self.tested.intercept)

    @once
    def driver(self) -> tuple[Vector, Name]:
        """The variable with which the variance may grow, and its caption."""
        if self.inputs.order_by:
            return self.rows.vector(self.inputs.order_by), self.rows.title(self.inputs.order_by)
        return self.design.matrix[:, 0], self.rows.title(self.design.names[0])
