"""An expression once it is read: a tree that is evaluated on arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from app.tables.operations import AGGREGATES, OPERATIONS, SHIFTS, Operation, shifted


@dataclass(frozen=True, slots=True)
class Expression:
    """`operation` is "number", "name", a shift or a key of OPERATIONS; `text` is the part as typed.

    A table's terms have more kinds, which `binding` turns into these and two others: a "category" has its code for
    a `number` and its column for a `value`, and a "known" part has the `value` that its `source` takes in that table.
    """

    text: str
    operation: str
    # The text decides them, and comparing a long sum level by level would overflow the stack.
    operands: tuple["Expression", ...] = field(default=(), compare=False)
    number: float = 0.0
    name: str = ""
    value: Any = field(default=None, compare=False)
    source: "Expression | None" = field(default=None, compare=False)

    def walk(self) -> Iterator["Expression"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.name for part in self.walk() if part.operation == "name"))

    @property
    def word_columns(self) -> dict[str, Any]:
        """Those that are compared with a category, by name."""
        return {part.value.name: part.value for part in self.walk() if part.operation == "category"}

    @property
    def looks_back(self) -> bool:
        return any(part.operation in SHIFTS for part in self.walk())

    @property
    def follows_structure(self) -> bool:
        """As `looks_back`, but also within the parts that are known."""
        return self.looks_back or any(part.source.follows_structure for part in self.walk() if part.source)

    @property
    def needs_table(self) -> bool:
        """Whether one row's values are not enough to compute it."""
        return any(part.operation in (*SHIFTS, *AGGREGATES) or np.ndim(part.value) for part in self.walk())

    def evaluate(
        self,
        variables: Mapping[str, Any],
        shift: Operation = shifted,
        check: Operation | None = None,
        wanted: Any = True,
    ) -> Any:
        """NaN or infinity where undefined, unless `check(part, operands, result, wanted)` raises at that step.

        `wanted` marks the rows whose result matters: in `if(x > 0, log(x), 0)` the others have no logarithm.
        """
        if self.operation in ("number", "category"):
            return np.float64(self.number)
        if self.operation == "known":
            return self.value * 1.0
        if self.operation == "name":
            return np.asarray(variables[self.name]) * 1.0
        operands: list[Any] = []
        for operand in self.operands:  # A comprehension would double the depth of the stack.
            operands.append(operand.evaluate(variables, shift, check, check and self._wanted_next(operands, wanted)))
        with np.errstate(all="ignore"):
            if self.operation in SHIFTS:
                earlier = shift(operands[0], int(self.number))
                operands.append(earlier)
                result = earlier if self.operation == "lag" else operands[0] - earlier
            else:
                result = OPERATIONS[self.operation](*operands)
        if check:
            check(self, operands, result, wanted)
        return result

    def _wanted_next(self, done: list[Any], wanted: Any) -> Any:
        if self.operation in (*SHIFTS, *AGGREGATES):
            return True
        if done and self.operation == "if":
            return wanted & (done[0] == (len(done) == 1))
        if done and self.operation in ("and", "or"):
            return wanted & (done[0] != (self.operation == "or"))
        return wanted
