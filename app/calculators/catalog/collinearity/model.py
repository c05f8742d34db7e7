"""The inputs of the collinearity calculator and the results that its sections share."""

import numpy as np

from app.calculators.common.linear_model import REGRESSORS, RESPONSE, WITH_INTERCEPT
from app.calculators.framework import Calculator, TableInputs, column, columns, flag, once, significance
from app.stats.arrays import Matrix, Vector
from app.stats.diagnostics.collinearity import (
    CorrelationSpectrum,
    Relation,
    correlation_spectrum,
    exact_relations,
    variance_inflation,
)
from app.stats.least_squares import Name
from app.stats.moments import require_rows
from app.stats.ols import INTERCEPT, Regression, fit_ols, with_intercept
from app.tables.design import Design
from app.tables.sample import Sample
from app.text import Text

HIGH_VIF = 10
MOST_CELLS = 2_000_000


class CollinearityInputs(TableInputs):
    x: list[str] = columns(REGRESSORS)
    y: str | None = column(RESPONSE, required=False)
    intercept: bool = flag(True, WITH_INTERCEPT)
    all_dummies: bool = flag(False, Text("All $m$ dummies"))
    without: str | None = column(
        Text("Column to drop"),
        required=False,
        help=Text("One of the exactly dependent columns."),
    )
    alpha: float = significance()


class CollinearityModel(Calculator[CollinearityInputs]):
    @once
    def rows(self) -> Sample:
        return self.sample(numbers=[self.inputs.y] if self.inputs.y else [], terms=self.inputs.x)

    @once
    def design(self) -> Design:
        design = self.rows.design(self.inputs.x, intercept=self.inputs.intercept and not self.inputs.all_dummies)
        self.limit(Text("Rows × regressors"), design.matrix.size, MOST_CELLS, "x")
        return design

    @once
    def names(self) -> tuple[Name, ...]:
        return self.design.titles

    @once
    def matrix(self) -> Matrix:
        """X, with its column of ones if the model has one."""
        matrix = with_intercept(self.design.matrix) if self.inputs.intercept else self.design.matrix
        require_rows(matrix, matrix.shape[1])
        return matrix

    @property
    def matrix_names(self) -> tuple[Name, ...]:
        return (INTERCEPT, *self.names) if self.inputs.intercept else self.names

    @once
    def relations(self) -> list[Relation]:
        return exact_relations(self.matrix)

    @once
    def vifs(self) -> Vector:
        return variance_inflation(self.design.matrix, self.names)

    @once
    def spectrum(self) -> CorrelationSpectrum:
        return correlation_spectrum(self.design.matrix, self.names)

    @once
    def closest_pair(self) -> tuple[int, int]:
        first, second = np.triu_indices(len(self.names), 1)
        best = np.abs(self.spectrum.correlations[first, second]).argmax()
        return int(first[best]), int(second[best])

    @once
    def y(self) -> Vector:
        assert self.inputs.y
        return self.rows.vector(self.inputs.y)

    @once
    def fit(self) -> Regression:
        return fit_ols(self.design.matrix, self.y, self.names, intercept=self.inputs.intercept)

    def caption(self, column: int) -> Name:
        title = self.rows.title(self.design.names[column])
        return title if isinstance(title, Text) else self.names[column]

    def has_pair(self) -> bool:
        return len(self.names) > 1

    def has_response(self) -> bool:
        return bool(self.inputs.y)

    def shows_precision(self) -> bool:
        """VIF is a factor of the variance only in a model with an intercept."""
        return self.has_response() and self.inputs.intercept and self.has_pair()
