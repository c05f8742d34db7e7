"""Expressions computed over a whole table, with every undefined value traced to its row."""

from typing import Any

import numpy as np

from app.problems import Refusal
from app.tables.expression import Expression
from app.tables.limits import LARGEST
from app.tables.operations import LOGIC, shifted
from app.tables.problems import NotNumeric, Undefined, quote
from app.tables.table import Floats, Table
from app.text import Text


def compute(expression: Expression, table: Table) -> Floats:
    """One value per row, NaN where a cell that it needs is a gap. A lag follows the table's structure."""
    for name in names_as_numbers(expression):
        if table[name].kind == "text" and table[name].keys and not table[name].numbers:
            raise NotNumeric(column=name, cell=quote(table[name].keys[-1]))

    def check(part: Expression, operands: list[Any], result: Any, wanted: Any) -> None:
        *inputs, output, wanted, _ = np.broadcast_arrays(*operands, result, wanted, np.empty(len(table)))
        conditions = {"if": 1, **dict.fromkeys(LOGIC, 2)}.get(part.operation, 0)
        for operand, values in zip(part.operands[:conditions], inputs, strict=False):
            require_condition(operand, np.where(wanted, values, np.nan), table)
        gaps = np.isnan(inputs).any(axis=0) | ~wanted
        if (failed := np.flatnonzero(~(np.abs(output) <= LARGEST) & ~gaps)).size:
            row = int(failed[0])
            reason = why_undefined(part, [float(values[row]) for values in inputs])
            raise Undefined(expression=quote(part.text), place=table.place(row), reason=reason)
        # NaN^0 and 1^NaN are 1, which would pass a gap off as a value.
        if np.ndim(result):
            result[gaps if part.operation == "^" else ~wanted] = np.nan
        if part.operation in ("+", "-", "diff") and np.ndim(result) and not gaps.all():
            result[~gaps] = levelled(result[~gaps], np.nanmax(np.abs(inputs)[:, wanted]))

    shift = table.structure.shift if expression.looks_back else shifted
    variables = {name: table[name].as_numbers() for name in expression.names}
    return np.broadcast_to(expression.evaluate(variables, shift, check), len(table)).astype(float)


def names_as_numbers(expression: Expression) -> list[str]:
    """Every column but those that are only compared with a category."""
    names = [expression.name] if expression.operation == "name" else []
    if not any(operand.operation == "category" for operand in expression.operands):
        for operand in expression.operands:
            names += names_as_numbers(operand)
    return names


def require_condition(part: Expression, values: Floats, table: Table) -> None:
    """A column of ones and zeros is a condition. Any other number is most likely half of a comparison."""
    if (other := np.flatnonzero((values != 0) & (values != 1) & ~np.isnan(values))).size:
        message = Text("“@part” is not a condition: it is @value, @place. Compare it with something, as in x > 0.")
        raise Refusal(message(part=quote(part.text), value=float(values[other[0]]), place=table.place(other[0])))


def levelled(values: Floats, largest_operand: float) -> Floats:
    """A sum or difference that varies only by rounding, as the steps of 0.3, 1.4, 2.5 do, is a constant."""
    noise, middle = 4 * np.spacing(largest_operand), values[len(values) // 2]
    return values if np.ptp(values) > noise else np.full_like(values, middle if abs(middle) > noise else 0)


def why_undefined(part: Expression, inputs: list[float]) -> Text:
    first, last = inputs[0], inputs[-1]
    if part.operation in ("log", "log10", "log2"):
        reason = Text("a logarithm needs a positive number, and “@operand” is @value")
    elif part.operation == "sqrt" or (part.operation == "^" and first < 0 and last % 1):
        reason = Text("a root of a negative number: “@operand” is @value")
    elif (part.operation == "/" and last == 0) or (part.operation == "^" and first == 0):
        divisor = part.operands[part.operation == "/"]
        return Text("division by zero: “@operand” is 0")(operand=quote(divisor.text))
    else:
        return Text("the result is too large")
    return reason(operand=quote(part.operands[0].text), value=first)
