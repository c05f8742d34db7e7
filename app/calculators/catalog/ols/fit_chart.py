"""The fit drawn over the data: as curves when one regressor can serve as the axis, and otherwise against ŷ."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from app.calculators.catalog.ols.model import Model
from app.calculators.common.linear_model import FITTED, OLS
from app.calculators.common.observations import points
from app.calculators.framework import once
from app.charts import Axis, Chart, Line, Mark, Points, Segments
from app.stats.arrays import Mask, Matrix, Vector
from app.stats.least_squares import Name
from app.text import Text, verbatim

MOST_CURVES = 6
# Beyond this many, residual segments hide the points.
MOST_SEGMENTS = 60
RESIDUALS = Text("residuals")


@dataclass(frozen=True, slots=True)
class Group:
    """The rows that share a curve. `levels` hold the code of each category and the value of each two-valued column."""

    levels: dict[str, float]
    members: Mask
    label: Name


class Picture(Model):
    @once
    def grouping(self) -> dict[str, tuple[Vector, dict[float, Name]]]:
        """Each column that splits the sample: its value in every row, and a caption for each value."""
        design, found = self.design, {}
        for name in design.variables:
            if categories := design.factors.get(name):
                found[name] = categories.codes.astype(float), {float(i): x for i, x in enumerate(categories.labels)}
                continue
            values = self.table[name].values[self.rows.rows]
            ends = float(values.min()), float(values.max())
            if ((values == ends[0]) | (values == ends[1])).all():
                caption = verbatim("@name = @end")(name=self.table.worded(name))
                found[name] = values, {end: caption(end=f"{end:g}") for end in ends}
        dummies = [name for name, (_, ends) in found.items() if name not in design.factors and set(ends) == {0, 1}]
        if len(dummies) == len(design.variables) == 2 and design.matrix.shape[1] == 3:
            # Two dummies and their product: with the first as the axis, the product shows as lines that diverge.
            del found[design.variables[0]]
        return found

    @once
    def axis(self) -> str | None:
        """The expression along which the whole fit can be drawn, if there is one."""
        design = self.design
        if self.is_single_term:
            return self.inputs.x[0]
        continuous = [name for name in design.variables if name not in self.grouping]
        lagged = any(part.needs_table or part.word_columns for each in design.regressors for part in each.parts)
        curves = np.prod([float(len(captions)) for _, captions in self.grouping.values()])
        return continuous[0] if len(continuous) == 1 and not lagged and curves <= MOST_CURVES else None

    @property
    def is_single_term(self) -> bool:
        return self.design.matrix.shape[1] == 1 and not self.design.factors

    @once
    def groups(self) -> list[Group]:
        everyone = np.ones(len(self.rows), dtype=bool)
        if self.is_single_term or not self.grouping:
            return [Group({}, everyone, OLS)]
        groups = []
        for combination in product(*(captions for _, captions in self.grouping.values())):
            levels = dict(zip(self.grouping, combination, strict=True))
            members = np.all([self.grouping[name][0] == level for name, level in levels.items()], axis=0)
            captions = [self.grouping[name][1][level] for name, level in levels.items()]
            if members.any():
                groups.append(Group(levels, members, verbatim("@all")(all=captions)))
        return groups

    def has_one_curve(self) -> bool:
        return self.axis is not None and len(self.groups) == 1

    @once
    def across(self) -> Vector:
        """Each observation's place on the horizontal axis."""
        if self.axis:
            return self.rows.vector(self.axis)
        return self.fit.fitted if self.only_factor is None else self.grouping[self.only_factor][0]

    @property
    def only_factor(self) -> str | None:
        variables = self.design.variables
        return variables[0] if len(variables) == 1 and variables[0] in self.design.factors else None

    def grid(self, *reaching: float, margin: float = 0.0) -> Vector:
        low, high = min([self.across.min(), *reaching]), max([self.across.max(), *reaching])
        return np.linspace(low - margin * (high - low), high + margin * (high - low), 61)

    def rows_along(self, grid: Vector, group: Group) -> Matrix:
        if self.is_single_term:
            return self.expanded(grid[:, None])
        variables = {self.axis or "": grid, **group.levels}
        matrix = np.ones((len(grid), len(self.design.regressors)))
        for column, regressor in zip(matrix.T, self.design.regressors, strict=True):
            for part in regressor.parts:
                column *= part.evaluate(variables)
            column *= all(group.levels[name] == code for name, code in regressor.levels)
        return self.expanded(matrix)

    def curve(self, grid: Vector, group: Group, coefficients: Vector | None = None) -> Vector:
        coefficients = self.fit.coefficients if coefficients is None else coefficients
        return self.rows_along(grid, group) @ coefficients[self.slopes] + coefficients[0] * self.fit.intercept

    def fitted_marks(self, *reaching: float) -> list[Mark]:
        if self.only_factor:
            return [
                Segments(
                    self.across - 0.3,
                    self.fit.fitted,
                    self.across + 0.3,
                    self.fit.fitted,
                    color=1,
                    bold=True,
                    label=OLS,
                )
            ]
        grid = self.grid(*reaching)
        if self.axis is None:
            return [Line(grid, grid, color=1, label="y = ŷ")]
        first_color = len(self.groups) == 1
        return [
            Line(grid, self.curve(grid, group), color=first_color + index, label=group.label)
            for index, group in enumerate(self.groups)
        ]

    def parallel_marks(self) -> list[Mark]:
        """For two dummies and their product: the second group's line had it risen as the first's did, and the gap."""
        if not (self.axis and len(self.groups) == 2 and np.isin(self.across, (0, 1)).all()):
            return []
        ends = np.array([0.0, 1.0])
        control, treated = (self.curve(ends, group) for group in self.groups)
        parallel = control - control[0] + treated[0]
        gap = Text("difference-in-differences")
        return [
            Line(ends, parallel, color=1, dashed=True, label=Text("if the lines were parallel")),
            Line([1.04] * 2, [parallel[1], treated[1]], color="ink", bold=True, label=gap),  # clear of the points
        ]

    def observed_marks(self) -> list[Mark]:
        if self.axis is None:
            return [Points(self.across, self.fit.y)]
        if len(self.groups) == 1:
            return [points(self.rows, self.axis, self.inputs.y)]
        return [
            Points(self.across[group.members], self.fit.y[group.members], color=index, faint=True)
            for index, group in enumerate(self.groups)
        ]

    def residual_segments(self) -> Mark | None:
        if self.fit.n > MOST_SEGMENTS or self.only_factor:
            return None
        return Segments(self.across, self.fit.fitted, self.across, self.fit.y, color="muted", label=RESIDUALS)

    def picture(self, title: Text, *marks: Mark | None, height: int = 210) -> Chart:
        """The observations on top of the given marks."""
        if self.only_factor:
            across = Axis(self.rows.title(self.only_factor), categories=self.design.factors[self.only_factor].labels)
        else:
            is_dummy = bool(np.isin(self.across, (0, 1)).all())
            across = Axis(self.rows.title(self.axis) if self.axis else FITTED, whole=is_dummy)
        return Chart(title, across, self.y_title, *marks, *self.observed_marks(), height=height)
