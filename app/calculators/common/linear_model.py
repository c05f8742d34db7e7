"""The base of the calculators that examine a regression of `y` on `x`, and the pieces that they show alike."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from app.calculators.framework import Calculator, TableInputs, Tex, column, columns, flag, once
from app.charts import Axis, Chart, Mark
from app.stats.arrays import Indices, Vector
from app.stats.least_squares import Name
from app.stats.ols import Regression, fit_ols
from app.tables.design import Design
from app.tables.sample import Sample
from app.tables.table import short_name
from app.text import Text, say

RESPONSE = Text("Response $y$")
REGRESSORS = Text("Regressors $x$")
WITH_INTERCEPT = Text("With an intercept")
ROW = Text("Row")
OLS = Text("OLS")
FITTED = Text("Fitted value ŷ")


class ModelInputs(TableInputs):
    y: str = column(RESPONSE)
    x: list[str] = columns(REGRESSORS)

    def has_intercept(self) -> bool:
        return True


class OptionalInterceptInputs(ModelInputs):
    intercept: bool = flag(True, WITH_INTERCEPT)

    def has_intercept(self) -> bool:
        return self.intercept


ModelInputsT = TypeVar("ModelInputsT", bound=ModelInputs)


class LinearModel(Calculator[ModelInputsT]):
    @once
    def rows(self) -> Sample:
        return self.sample(numbers=[self.inputs.y], terms=self.inputs.x)

    @once
    def design(self) -> Design:
        return self.rows.design(self.inputs.x, self.inputs.has_intercept())

    @once
    def y(self) -> Vector:
        return self.rows.vector(self.inputs.y)

    @once
    def fit(self) -> Regression:
        return fit_ols(self.design.matrix, self.y, self.design.titles, intercept=self.inputs.has_intercept())

    @property
    def row_numbers(self) -> Indices:
        """Of the rows used, as the table numbers them."""
        return self.rows.rows + 1

    @once
    def captions(self) -> list[Name]:
        """The regressors in the reader's language where the data set describes them, less the unit after a comma."""
        titles = [self.rows.title(name) for name in self.design.names]
        return [
            short_name(title) if isinstance(title, Text) else name
            for title, name in zip(titles, self.design.titles, strict=True)
        ]

    @once
    def abscissa(self) -> tuple[Vector, Name]:
        """What to plot against, with its caption: the regressor if there is just one, or else the fitted values."""
        if self.design.matrix.shape[1] == 1:
            return self.design.matrix[:, 0], self.rows.title(self.design.names[0])
        return self.fit.fitted, FITTED


def as_factor(name: object) -> Tex:
    """A regressor's name inside a formula, in brackets if it holds a sign of its own, as `region=north` does."""
    return Tex("[@name]" if set(say(name, "en")) & set("=+-") else "@name")(name=name)


def linear_form(weights: Vector, names: Sequence[object]) -> Tex:
    """Such as `5 + 2·a − b`. A name of None marks the constant term."""
    source = ""
    slots: dict[str, object] = {}
    for index, (weight, name) in enumerate(zip(weights.tolist(), names, strict=True)):
        size, label = f"@{{size{index}}}", f"@{{name{index}}}"
        term = size if name is None else label if np.isclose(abs(weight), 1) else rf"{size}\cdot {label}"
        source += ("-" if weight < 0 else "+" if source else "") + term
        slots |= {f"size{index}": abs(weight), f"name{index}": as_factor(name)}
    return Tex(source or "0", slots)


def chart_by_name(title: Text, axis: Axis | Name, names: Sequence[object], *marks: Mark | None) -> Chart:
    """A row for each name, at heights 0, 1, 2... from the top."""
    return Chart(title, axis, Axis(categories=names), *marks, height=max(130, 60 + 15 * len(names)))
