"""The inputs of the collinearity calculator and the results that its sections share."""

import numpy as np

from app.calculators.common.estimate_display import caption_of
from app.calculators.common.linear_model import REGRESSORS, RESPONSE, LinearModel, OptionalInterceptInputs
from app.calculators.framework import TableInputs, column, columns, flag, once, significance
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
from app.stats.ols import INTERCEPT, with_intercept
from app.tables.design import Design
from app.text import Text

HIGH_VIF = 10
MOST_CELLS = 2_000_000


class RegressorsFirst(TableInputs):
    # As the last base, it puts `x` before `y` in the form.
    x: list[str] = columns(REGRESSORS)


class CollinearityInputs(OptionalInterceptInputs, RegressorsFirst):
    y: str | None = column(RESPONSE, required=False)  # type: ignore[assignment]
    all_dummies: bool = flag(False, Text("All $m$ dummies"))
    without: str | None = column(
        Text("Column to drop"),
        required=False,
        help=Text("One of the exactly dependent columns."),
    )
    alpha: float = significance()

    def omits_base_dummy(self) -> bool:
        return self.intercept and not self.all_dummies


class CollinearityModel(LinearModel[CollinearityInputs]):
    def check_design(self, design: Design) -> None:
        self.limit(Text("Rows × regressors"), design.matrix.size, MOST_CELLS, "x")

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

    def caption(self, column: int) -> Name:
        return caption_of(self.rows, self.names[column])

    def has_pair(self) -> bool:
        return len(self.names) > 1

    def has_response(self) -> bool:
        return bool(self.inputs.y)

    def shows_precision(self) -> bool:
        """VIF is a factor of the variance only in a model with an intercept."""
        return self.has_response() and self.inputs.intercept and self.has_pair()
