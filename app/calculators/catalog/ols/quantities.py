"""The model's terms as smooth functions of its variables, seen through lags and through the table's steps."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, Literal

import numpy as np

from app.calculators.catalog.ols.ready_columns import LOGS, logarithm_in, products_among
from app.stats.arrays import Vector
from app.tables.expression import Expression
from app.tables.operations import FUNCTIONS, OPERATIONS, OPERATORS, SHIFTS
from app.tables.sample import Sample
from app.tables.table import Label

SMOOTH = {*OPERATORS, *FUNCTIONS, "negate"} - {"abs"}
MOST_NODES = 100
Kind = Literal["column", "time", "change", "growth", "level", "other"]
Roots = frozenset[tuple[str, int]]


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number, a smooth `operation` on others, or a variable, which is all that cannot be seen through.

    `roots` are the student's own columns, each with its lag, that it comes from. `source` computes a variable on the
    final table, if anything can; `step` is the step that made it.
    """

    key: str
    title: Label
    operation: str = "variable"
    operands: tuple["Quantity", ...] = ()
    given: Any = None
    roots: Roots = frozenset()
    kind: Kind = "other"
    lag: int = 0
    source: Expression | None = None
    step: int | None = None
    level: tuple[str, int] | None = None

    @classmethod
    def number(cls, value: float) -> "Quantity":
        return cls(repr(float(value)), "", "number", given=np.float64(value))

    @classmethod
    def of(cls, operation: str, *operands: "Quantity", title: Label = "", lag: int = 0) -> "Quantity":
        if all(each.operation == "number" for each in operands):
            return cls.number(OPERATIONS[operation](*(each.given for each in operands)))
        key = f"{operation}({','.join(each.key for each in operands)})"
        roots = frozenset().union(*(each.roots for each in operands))
        return cls(key, title, operation, operands, roots=roots, lag=lag)

    @cached_property
    def values(self) -> Any:
        """In the model's rows."""
        if self.given is not None:
            return self.given
        return OPERATIONS[self.operation](*(each.values for each in self.operands))

    @cached_property
    def mean(self) -> float:
        return float(np.mean(self.values))

    @cached_property
    def is_dummy(self) -> bool:
        return self.kind == "level" or all(((v == 0) | (v == 1)).all() for v in (self.values[:20], self.values))

    @cached_property
    def variables(self) -> dict[str, "Quantity"]:
        return {self.key: self} if self.operation == "variable" else variables_of(self.operands)

    def at(self, point: Mapping[str, Any]) -> Any:
        """`point` may fix any part, by its key. The other variables are at their means."""
        if self.key in point:
            return point[self.key]
        if self.operands:
            return OPERATIONS[self.operation](*(each.at(point) for each in self.operands))
        return np.float64(self.mean)

    def is_tied_to(self, other: "Quantity") -> bool:
        """Whether one of two different quantities is made from the other's columns, and so moves with it."""
        is_same = self.key == other.key or (self.level and other.level and self.level[0] == other.level[0])
        return not is_same and (self.roots <= other.roots or other.roots <= self.roots)


def variables_of(quantities: Iterable[Quantity]) -> dict[str, Quantity]:
    return {key: variable for each in quantities for key, variable in each.variables.items()}


def slopes_of(terms: Iterable[Quantity], along: Quantity, value: float) -> Vector:
    """Each term's derivative where `along` has this value. A complex step loses no digits."""
    tiny = 1e-30 * (abs(value) or 1)
    real, moved = {along.key: np.float64(value)}, {along.key: np.complex128(value, tiny)}
    return np.array([np.imag(term.at(moved)) / tiny if np.isfinite(term.at(real)) else np.nan for term in terms])


class Unreadable(Exception):
    """The part is no smooth function of what is still in the table."""


class Reader:
    """Reads expressions as quantities. A step's column stays a variable unless its step is among the `opened`."""

    def __init__(self, rows: Sample) -> None:
        self.rows, self.table, self.steps = rows, rows.table, rows.table.steps
        self.opened = {at for at, step in enumerate(self.steps) if step.expression.operation in (*LOGS, "name")}
        self.products: dict[str, tuple[Quantity, Quantity]] = {}
        self.columns: dict[tuple[str, int, int | None], Quantity] = {}
        self.logarithm_in = cache(partial(logarithm_in, self.table.before_steps))
        self.ready_logs: dict[str, Quantity] = {}
        self.nodes = 0
        self.step_roots: list[Roots] = []
        for at, step in enumerate(self.steps):
            self.step_roots.append(self.roots(step.expression, 0, at))

    def read_together(self, parts: list[Expression], others: list[Quantity]) -> list[Quantity]:
        """A column made from the model's other variables, as a square is, must be read as a function of them."""
        while True:
            variables = [*variables_of(map(self.read, parts)).values(), *others]
            made = [each.step for each in variables if each.step is not None and self.must_open(each, variables)]
            if not made:
                break
            self.opened.add(max(made))
        columns = [*(each for each in variables if each.kind == "column"), *self.ready_logs.values()]
        found = products_among([each.values for each in columns])
        self.products = {columns[at].key: (columns[one], columns[other]) for at, (one, other) in found.items()}
        return [self.read(part) for part in parts]

    def must_open(self, variable: Quantity, among: list[Quantity]) -> bool:
        if variable.step is None or variable.step in self.opened:
            return False
        others = frozenset().union(*(each.roots for each in among if each is not variable))
        is_product = self.steps[variable.step].expression.operation in ("*", "^")
        return variable.roots <= others or (is_product and bool(variable.roots & others))

    def read(self, part: Expression) -> Quantity:
        self.nodes = 0
        try:
            return self.resolve(part, 0, None)
        except Unreadable:
            return self.opaque(part, 0)

    def resolve(self, part: Expression, lag: int, within: int | None) -> Quantity:
        """`within` is the step whose definition is being read."""
        self.nodes += 1
        if self.nodes > MOST_NODES:
            raise Unreadable
        if part.operation == "number" or (part.operation == "known" and not np.ndim(part.value)):
            return Quantity.number(part.evaluate({}))
        if part.operation == "name":
            return self.named(part, lag, within)
        if part.operation in SMOOTH:
            operands = [self.resolve(each, lag, within) for each in part.operands]
            return Quantity.of(part.operation, *operands, title=self.table.worded(part.text), lag=lag)
        if within is not None:
            raise Unreadable
        if part.operation == "lag":
            return self.resolve(part.operands[0], lag + int(part.number), None)
        whole = self.opaque(part, lag)
        if part.operation != "diff" or part.number != 1:
            return whole
        inner = self.resolve(part.operands[0], 0, None)
        is_growth = inner.operation == "log"
        inner = inner.operands[0] if is_growth else inner
        if inner.kind != "column":
            return whole
        return replace(whole, title=inner.title, kind="growth" if is_growth else "change", lag=lag + inner.lag)

    def opaque(self, part: Expression, lag: int) -> Quantity:
        values, roots = self.in_rows(self.rows.compute(part), lag), self.roots(part, lag, None)
        title, key = self.table.worded(part.text), lagged_name("".join(part.text.split()), lag)
        return Quantity(key, title, given=values, roots=roots, lag=lag, source=lagged(part, lag))

    def named(self, part: Expression, lag: int, within: int | None) -> Quantity:
        step = self.step_of(part.name, within)
        if step is None or step not in self.opened:
            variable = self.column(part, lag, step)
            if step is None and (ready := self.logarithm_in(part.name)):
                operation, name = ready
                inner = self.column(Expression(name, "name", name=name), lag, None)
                whole = replace(Quantity.of(operation, inner, title=variable.title, lag=lag), given=variable.values)
                return self.ready_logs.setdefault(whole.key, whole)
            if factors := self.products.get(variable.key):
                return Quantity.of("*", *factors, title=variable.title)
            return variable
        definition = self.steps[step].expression
        try:
            found = self.resolve(definition, lag, step)
            return replace(found, title=part.name) if found.operands else found
        except Unreadable:
            variable = replace(self.column(part, lag, step), kind="other")
        if definition.operation not in LOGS:
            return variable
        values = np.exp(variable.values * LOGS[definition.operation])
        title = self.table.worded(definition.operands[0].text)
        inner = Quantity(
            lagged_name(definition.operands[0].text, lag), title, given=values, roots=variable.roots, lag=lag
        )
        return Quantity.of(definition.operation, inner, title=part.name, lag=lag)

    def column(self, part: Expression, lag: int, step: int | None) -> Quantity:
        """A column that a later step replaced is still known if it was the student's own."""
        name, is_current = part.name, step == self.step_of(part.name, None)
        if not is_current and step is not None:
            raise Unreadable
        if (name, lag, step) not in self.columns:
            column = self.table[name] if is_current else self.table.before_steps[name]
            values = column.as_numbers() if is_current else column.as_numbers()[self.table.source_rows]
            self.columns[name, lag, step] = Quantity(
                lagged_name(name if is_current else f"{name} (before the steps)", lag),
                column.title,
                given=self.in_rows(values, lag),
                roots=self.roots_of_column(name, lag, step),
                kind="time" if column.kind == "date" else "column",
                lag=lag,
                source=lagged(part, lag) if is_current else None,
                step=step,
            )
        return self.columns[name, lag, step]

    def in_rows(self, values: Vector, lag: int) -> Vector:
        shifted = (self.table.structure.shift(values, lag) if lag else values)[self.rows.rows]
        return np.asarray(shifted)

    def step_of(self, name: str, within: int | None) -> int | None:
        return max((at for at, step in enumerate(self.steps[:within]) if step.name == name), default=None)

    def roots_of_column(self, name: str, lag: int, step: int | None) -> Roots:
        own = self.step_roots[step] if step is not None else frozenset()
        if step is None and (ready := self.logarithm_in(name)):
            name = ready[1]
        return frozenset((root, earlier + lag) for root, earlier in own or [(name, 0)])

    def roots(self, part: Expression, lag: int, within: int | None) -> Roots:
        found, pending = set[tuple[str, int]](), [(part, lag)]
        while pending:
            part, lag = pending.pop()
            if part.operation == "name":
                found |= self.roots_of_column(part.name, lag, self.step_of(part.name, within))
            elif part.operation == "lag":
                pending.append((part.operands[0], lag + int(part.number)))
            elif part.operation in SHIFTS or (part.operation == "known" and np.ndim(part.value)):
                # A change can vary while the level stays, and so can a residual.
                found.add((part.text, lag))
            else:
                pending += [(each, lag) for each in part.operands]
        return frozenset(found)


def lagged_name(name: str, lag: int) -> str:
    return name if not lag else f"lag({name})" if lag == 1 else f"lag({name}, {lag})"


def lagged(part: Expression, lag: int) -> Expression:
    return Expression(lagged_name(part.text, lag), "lag", (part,), number=lag) if lag else part
