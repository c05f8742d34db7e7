"""From the inputs to a fitted regression, which every section shares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from app.calculators.catalog.ols.inputs import OlsInputs
from app.calculators.common.estimate_display import limit_cells
from app.calculators.common.linear_model import LinearModel
from app.calculators.framework import Tex, once
from app.calculators.framework.inputs import UNNAMED
from app.problems import Refusal, if_defined
from app.stats.arrays import Indices, Matrix, Vector
from app.stats.noise import without_noise
from app.stats.ols import Regression, fit_ols
from app.stats.problems import ConstantColumn, ExactDependence, NotPositive
from app.stats.sandwich import FEW_CLUSTERS, TooFewClusters, default_lags
from app.tables.design import Design
from app.tables.model_formula import ModelFormula
from app.tables.problems import UnknownColumn
from app.tables.sample import Sample
from app.text import Text, counted

MOST_HAC_WORK = 2_000_000_000
MOST_LISTED_ROWS = 10_000


class Model(LinearModel[OlsInputs]):
    @once
    def rows(self) -> Sample:
        weights = [self.inputs.weights] if self.inputs.weights else []
        return self.complete_rows(numbers=weights, groups=self.cluster_columns, ordered=self.inputs.errors == "hac")

    @once
    def cluster_columns(self) -> list[str]:
        name = self.inputs.cluster
        if self.inputs.errors != "cluster":
            if name:
                self.notes.append(
                    Text("The clusters in “@name” are not used: the errors are of another kind.")(name=name)
                )
            return []
        if not name:
            raise Refusal(Text("Choose the column that tells the clusters apart."), "cluster")
        if name not in self.table:
            raise Refusal(UnknownColumn.among(name, self.table.names).message, "cluster")
        return [name]

    def clusters(self) -> Indices | None:
        if not self.cluster_columns:
            return None
        codes = np.unique(self.table[self.cluster_columns[0]].values[self.rows.rows], return_inverse=True)[1]
        if not codes.any():
            raise TooFewClusters(field="cluster", needed=2, found=1)
        if codes.max() + 1 < FEW_CLUSTERS:
            caution = Text("With only @clusters, clustered errors are a rough guide, and usually too small.")
            self.notes.append(caution(clusters=counted(codes.max() + 1, "@n cluster", "@n clusters")))
        return codes

    @property
    def critical_symbol(self) -> str:
        return rf"t_{{{'n-k' if self.fit.clusters is None else 'G-1'}}}^{{\alpha/2}}"

    def regression_formula(self) -> ModelFormula | None:
        return self.least_squares_formula(self.inputs.weights or None, self.inputs.degree)

    def check_design(self, design: Design) -> None:
        if self.inputs.degree > 1 and design.matrix.shape[1] > 1:
            message = Text(
                "A polynomial needs exactly one numeric regressor. With several, list the powers among them, as age^2."
            )
            raise Refusal(message, "degree")
        if self.inputs.coding == "effects" and not self.inputs.intercept:
            message = Text("Sigma-restricted coding needs an intercept.")
            raise Refusal(message, "coding")

    @once
    def fit(self) -> Regression:
        inputs, design = self.inputs, self.design
        limit_cells(design.matrix.size * inputs.degree)
        lags = default_lags(len(self.rows)) if inputs.lags is None else inputs.lags
        if inputs.errors == "hac":
            work = lags * len(self.rows) * (design.matrix.shape[1] + inputs.degree) ** 2
            self.limit(Text("Lags × rows × columns²"), work, MOST_HAC_WORK, "lags")
        try:
            return self.regress(
                replace(design, matrix=self.coded(design.matrix)),
                self.y,
                weights=self.rows.vector(inputs.weights) if inputs.weights else None,
                errors=inputs.errors,
                lags=lags,
                clusters=self.clusters(),
                degree=inputs.degree,
            )
        except (ExactDependence, ConstantColumn, NotPositive) as problem:
            problem.field = "weights" if isinstance(problem, NotPositive) else "x"
            raise

    @once
    def point(self) -> Mapping[str, float | str]:
        """The values to predict at, each under its column's name."""
        at, variables = self.inputs.at, self.design.variables
        if list(at) != [UNNAMED]:
            return at
        if len(variables) != 1:
            message = Text("Name each value, as in a = 1; b = 2. The model uses: @known.")
            raise Refusal(message(known=variables), "at")
        lagged = {part.text for each in self.design.regressors for part in each.parts if part.needs_table}
        return {min(lagged, default=variables[0]): at[UNNAMED]}

    def coded(self, matrix: Matrix) -> Matrix:
        """Sigma-restricted coding puts −1 across a category's dummies in the rows of its base."""
        if self.inputs.coding == "base":
            return matrix
        recoded = matrix.copy()
        for columns in self.category_columns.values():
            recoded[:, columns] -= 1 - matrix[:, columns].sum(axis=1, keepdims=True)
        return recoded

    @once
    def category_columns(self) -> dict[str, list[int]]:
        """For each categorical regressor that enters by itself, the places of its dummies."""
        found: dict[str, list[int]] = {}
        for column, regressor in enumerate(self.design.regressors):
            if len(regressor.levels) == 1 and not regressor.parts:
                found.setdefault(regressor.levels[0][0], []).append(column)
        return found

    def expanded(self, matrix: Matrix) -> Matrix:
        """New rows of the regressors as the fit has them: coded, and raised to the polynomial's powers."""
        return self.coded(matrix) if self.inputs.degree == 1 else matrix ** np.arange(1, self.inputs.degree + 1)

    def submodel(self, columns: Sequence[int]) -> Regression:
        """The same regression on the intercept, if any, and these columns of the design."""
        fit = self.fit
        return fit_ols(fit.design[:, list(columns)], fit.y, intercept=fit.intercept, weights=fit.weights)

    def errors_t_and_p(self) -> list[Vector]:
        """NaN where the fit has none."""
        fit = self.fit
        found = map(if_defined, (lambda: fit.standard_errors, lambda: fit.t_values, lambda: fit.p_values))
        return [np.full(fit.k, np.nan) if each is None else each for each in found]

    @property
    def slopes(self) -> range:
        return range(self.fit.intercept, self.fit.k)

    @once
    def residuals(self) -> Vector:
        return self.denoised(self.fit.residuals)

    def residual_sum(self, factors: Vector) -> float:
        """The sum of the residuals times these factors, with rounding noise removed."""
        residuals = self.fit.residuals
        scale = np.linalg.norm(factors) * (np.linalg.norm(residuals) + np.linalg.norm(self.fit.y))
        return float(without_noise(factors @ residuals, 10 * scale))

    def denoised(self, gaps: Vector) -> Vector:
        """Rounding noise grows with y itself, but a gap that shows beside the others is never taken for it."""
        return without_noise(gaps, min(10 * np.abs(self.fit.y).max(), 1e7 * np.abs(gaps).max()))

    def subscript(self, column: int) -> int:
        """β₁ is the intercept even where it is left out."""
        return column + 2 - self.inputs.intercept

    def estimate_symbol(self, column: int) -> Tex:
        return Tex(r"\widehat\beta_@j")(j=self.subscript(column))

    def is_unweighted(self) -> bool:
        return not self.inputs.weights

    def is_line(self) -> bool:
        """The simple regression of the cards' formulas."""
        inputs = self.inputs
        return inputs.intercept and inputs.degree == 1 and not inputs.weights and self.design.matrix.shape[1] == 1

    def is_classical_line(self) -> bool:
        return self.is_line() and self.inputs.errors == "classical"
