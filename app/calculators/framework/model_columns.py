"""The columns that `resid` and `fitted` stand for. Tables know no statistics, so they are handed this."""

import numpy as np

from app.problems import Refusal
from app.tables.limits import Limit
from app.tables.model_formula import ModelFormula
from app.tables.sample import Sample
from app.tables.table import Floats, Table
from app.text import Text

MODELS = Limit(Text("Models in resid and fitted"), 12)
MODEL_COLUMNS = Limit(Text("Columns in the model"), 50)
MODEL_CELLS = Limit(Text("Rows times columns, over all the models in resid and fitted"), 10_000_000)


class ModelColumns:
    """One for a table's steps or for a sample, since it counts their work."""

    def __init__(self) -> None:
        self.models = self.cells = 0

    def __call__(self, function: str, formula: ModelFormula, table: Table) -> Floats:
        """A row that the model leaves out has a gap."""
        from app.stats.noise import without_noise
        from app.stats.ols import fit_ols  # It brings in scipy, which listing the calculators does not need.

        self.models += 1
        MODELS.check(self.models)
        sample = Sample(table, formula.numbers, formula.terms, fit=self)
        design = sample.design(formula.terms, formula.intercept)
        width = design.matrix.shape[1]
        if formula.degree > 1 and width != 1:
            raise Refusal(Text("A polynomial needs exactly one numeric regressor."))
        MODEL_COLUMNS.check(width)
        self.cells += len(sample) * width * formula.degree
        MODEL_CELLS.check(self.cells)
        y = sample.vector(formula.y)
        weights = sample.vector(formula.weights) if formula.weights else None
        fit = fit_ols(
            design.matrix, y, design.titles, intercept=formula.intercept, weights=weights, degree=formula.degree
        )
        # Or log(e^2) would take the rounding of an exact zero for a number.
        residuals = without_noise(fit.residuals, min(10 * np.abs(y).max(), 1e7 * np.abs(fit.residuals).max()))
        values = np.full(len(table), np.nan)
        values[sample.rows] = residuals if function == "resid" else fit.fitted
        return values
