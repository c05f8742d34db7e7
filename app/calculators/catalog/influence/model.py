"""The inputs of the influence calculator, and the scatter plot on which its sections compare fits."""

from app.calculators.common.linear_model import LinearModel, OptionalInterceptInputs
from app.calculators.common.observations import drag_along
from app.calculators.framework import number
from app.charts import Chart, Line, Mark, Points
from app.stats.arrays import Vector
from app.tables.model_formula import ModelFormula
from app.text import Text


class InfluenceInputs(OptionalInterceptInputs):
    row: int | None = number(
        None,
        Text("Row to examine"),
        1,
        10**9,
        help=Text("Leave it empty for the most influential."),
    )


class InfluenceModel(LinearModel[InfluenceInputs]):
    def scatter(self, title: Text, *marks: Mark | None) -> Chart:
        x, caption = self.abscissa
        plain = self.fit.k - self.fit.intercept == 1 and self.design.names[0] in self.table
        drag = (
            drag_along(self.rows, self.design.names[0], self.inputs.y)
            if plain and self.inputs.y in self.table
            else None
        )
        return Chart(title, caption, self.y_title, *marks, Points(x, self.y, drag), height=210)

    def regression_formula(self) -> ModelFormula | None:
        return self.least_squares_formula()

    def fitted_line(self, coefficients: Vector, color: int, label: Text, dashed: bool = False) -> Mark:
        """With several regressors another fit is no line against the OLS values, so it is drawn as points."""
        x, fitted = self.abscissa[0], self.fit.design @ coefficients
        if self.fit.k - self.fit.intercept > 1 and coefficients is not self.fit.coefficients:
            return Points(x, fitted, color=color, label=label, faint=True)
        ends = [x.argmin(), x.argmax()]
        return Line(x[ends], fitted[ends], color=color, label=label, dashed=dashed)
