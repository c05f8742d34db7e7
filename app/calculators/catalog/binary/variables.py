"""The variables behind a model's columns: `age` and `age^2` are two columns, and move together as one variable."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from app.stats.arrays import Matrix, Vector
from app.stats.binary.effects import Derivatives
from app.tables.design import Design, Regressor
from app.tables.expression import Expression
from app.tables.operations import CONDITIONS, OPERATIONS, SHIFTS, Operation
from app.tables.sample import Sample
from app.text import Text

Variable = str | tuple[str, int]
"""A column of the table, a lag, a difference or a condition, as it is written; or one category of a column."""

COMPLEX_STEP = 1e-30


@dataclass(frozen=True)
class Variables:
    """Some rows of the design, as the values that they are made from."""

    design: Design
    values: Mapping[Variable, Vector]

    @classmethod
    def of(cls, design: Design, rows: Sample) -> "Variables":
        values: dict[Variable, Vector] = {}
        for variable in dict.fromkeys(each for regressor in design.regressors for each in _used_by(regressor)):
            if isinstance(variable, str):
                values[variable] = rows.vector(variable)
            else:
                values[variable] = 1.0 * (design.factors[variable[0]].codes == variable[1])
        return cls(design, values)

    @property
    def first(self) -> Variable:
        return next(iter(self.values))

    @property
    def are_the_columns(self) -> bool:
        return len(self.values) == len(self.design.regressors) and all(map(self.enters_plainly, self.values))

    def enters_plainly(self, variable: Variable) -> bool:
        """Whether it is a column as it stands, and is in no other."""
        only, *others = (self.design.regressors[column] for column in self.columns_with(variable))
        return not others and [*only.levels, *map(_written, only.parts)] == [variable]

    def columns_with(self, variable: Variable) -> list[int]:
        return [column for column, regressor in enumerate(self.design.regressors) if variable in _used_by(regressor)]

    def name(self, variable: Variable) -> Text:
        alone = Regressor(variable, (), ()) if isinstance(variable, str) else Regressor("", (), (variable,))
        return self.design.caption(alone, translated=True)

    def at_means(self, rows: int = 1) -> "Variables":
        return replace(self, values={each: np.full(rows, values.mean()) for each, values in self.values.items()})

    def with_values(self, variable: Variable, values: np.ndarray) -> "Variables":
        return replace(self, values={**self.values, variable: values})

    def matrix(self) -> Matrix:
        return self._columns(list(range(len(self.design.regressors))))

    def derivatives(self, variable: Variable) -> Derivatives:
        """By a complex step, which subtracts nothing and so loses no digits."""
        columns, values = self.columns_with(variable), self.values[variable]
        if self.enters_plainly(variable):
            return Derivatives(self.name(variable), columns, np.ones((len(values), 1)))
        small = COMPLEX_STEP * (np.abs(values).max() or 1)
        slopes, check = (
            self.with_values(variable, values + 1j * step)._columns(columns).imag / step for step in (small, 2 * small)
        )
        # A slope that depends on the step does not exist, like that of a square root at zero.
        slopes[np.abs(slopes - check) > 1e-6 * np.abs(slopes).max(axis=0)] = np.nan
        return Derivatives(self.name(variable), columns, slopes)

    def all_derivatives(self) -> Iterator[Derivatives]:
        return map(self.derivatives, self.values)

    def _columns(self, columns: list[int]) -> Matrix:
        ones, made = np.ones(len(self.values[self.first])), []
        for regressor in (self.design.regressors[column] for column in columns):
            factors = [*map(self._evaluate, regressor.parts), *(self.values[level] for level in regressor.levels)]
            made.append(math.prod(factors, start=ones))
        return np.column_stack(made)

    def _evaluate(self, part: Expression) -> Vector | float:
        if _is_variable(part):
            return self.values[_written(part)]
        if not part.operands:
            return float(part.evaluate({}))
        operation: Operation = OPERATIONS[part.operation]
        return operation(*map(self._evaluate, part.operands))


def _is_variable(part: Expression) -> bool:
    return part.operation in ("name", *SHIFTS, *CONDITIONS) or np.ndim(part.value) > 0


def _written(part: Expression) -> str:
    return part.name or part.text


def _used_by(regressor: Regressor) -> list[Variable]:
    def within(part: Expression) -> list[Variable]:
        return [_written(part)] if _is_variable(part) else [each for inner in part.operands for each in within(inner)]

    return [*regressor.levels, *(variable for part in regressor.parts for variable in within(part))]
