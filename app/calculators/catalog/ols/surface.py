"""The fitted model as a function of its variables, which meanings and elasticities are read from."""

from dataclasses import dataclass
from functools import reduce
from itertools import compress

import numpy as np

from app.calculators.catalog.ols.model import Model
from app.calculators.catalog.ols.quantities import Quantity, Reader, variables_of
from app.calculators.catalog.ols.ready_columns import LOGS
from app.calculators.framework import once


@dataclass(frozen=True, slots=True)
class Response:
    """The model's y is the logarithm of `base` if `to_natural` is given, and otherwise `base` itself."""

    base: Quantity
    to_natural: float | None


class Surface(Model):
    @once
    def response(self) -> Response:
        y = Reader(self.rows).read(self.rows.expression(self.inputs.y))
        return Response(y.operands[0], LOGS[y.operation]) if y.operation in LOGS else Response(y, None)

    @once
    def terms(self) -> list[Quantity]:
        """One for each column of the fit."""
        reader, regressors = Reader(self.rows), self.design.regressors
        levels = {level: self.level(reader, *level) for regressor in regressors for level in regressor.levels}
        parts = list(dict.fromkeys(part for regressor in regressors for part in regressor.parts))
        read = dict(zip(parts, reader.read_together(parts, list(levels.values())), strict=True))
        terms = []
        for column, regressor in enumerate(regressors, self.slopes[0]):
            factors = [*(levels[level] for level in regressor.levels), *(read[part] for part in regressor.parts)]
            if self.inputs.coding == "effects" and len(factors) == 1 and regressor.levels:
                factors = [self.level(reader, *regressor.levels[0], coded_in=column)]
            terms.append(reduce(lambda left, right: Quantity.of("*", left, right), factors))
        terms += [Quantity.of("^", terms[0], Quantity.number(power)) for power in range(2, self.inputs.degree + 1)]
        return [Quantity.number(1)] * self.inputs.intercept + terms

    def level(self, reader: Reader, name: str, code: int, coded_in: int | None = None) -> Quantity:
        groups = self.design.factors[name]
        return Quantity(
            f"{name}={groups.keys[code]}" + (" (coded)" if coded_in else ""),
            self.table[name].title,
            given=self.fit.design[:, coded_in] if coded_in else groups.codes == code,
            roots=reader.roots_of_column(name, 0, reader.step_of(name, None)),
            kind="level",
            level=(name, code),
        )

    @once
    def model_variables(self) -> list[Quantity]:
        return list(variables_of(self.terms).values())

    @once
    def dummy_sets(self) -> dict[str, list[Quantity]]:
        """For each 0/1 column: itself, then those that are never 1 with it, as the ready dummies of a category are."""
        dummies = [each for each in self.model_variables if each.kind == "column" and each.is_dummy]
        ones = np.array([each.values for each in dummies], dtype=np.float32)
        together = ones @ ones.T
        return {each.key: [each, *compress(dummies, together[at] == 0)] for at, each in enumerate(dummies)}

    def moves_alone(self, variable: Quantity) -> bool:
        """False if it also enters by way of something with no slope, such as a condition."""
        return not any(variable.is_tied_to(other) for other in self.model_variables)

    @once
    def at_means(self) -> float:
        return float(np.array([term.at({}) for term in self.terms]) @ self.fit.coefficients)
