"""Restrictions as they are typed, turned into the rows of Rβ = r."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.calculators.catalog.ols.coefficient_names import Named
from app.problems import Problem, Refusal
from app.stats.arrays import Matrix, Vector
from app.stats.noise import without_noise
from app.stats.restrictions import first_repeat
from app.tables.expression import Expression, Parser
from app.tables.operations import CONDITIONS, FUNCTIONS, OPERATIONS, OPERATORS
from app.tables.problems import quote
from app.text import Text

FIELD = "restrictions"
LARGEST = 1e100


@dataclass(frozen=True, slots=True)
class LinearRestrictions:
    weights: Matrix
    values: Vector


class RestrictionParser(Parser):
    def variable(self, typed: str) -> Expression:
        """An unknown word may be part of a term that is spelled another way, as in `ln( x )`."""
        return Expression(typed, "name", name=typed)


def read_restrictions(model: Named) -> LinearRestrictions:
    try:
        equations = [each for text in model.inputs.restrictions for each in equations_in(text, model)]
        rows = np.array([row_of(equation, model) for equation in equations])
    except Problem as problem:
        problem.field = problem.field or FIELD
        raise
    weights, values = rows[:, :-1], 0.0 - rows[:, -1]
    if repeat := first_repeat(weights, values):
        row, agrees = repeat
        if agrees:
            message = Text("“@restriction” follows from the restrictions before it. Remove it.")
        else:
            message = Text("“@restriction” contradicts the restrictions before it: they cannot all hold.")
        raise Refusal(message(restriction=quote(equations[row].text)), FIELD)
    return LinearRestrictions(weights, values)


def equations_in(text: str, model: Named) -> Iterator[Expression]:
    """A chain `a = b = 0` gives an equation for each sign. A comma may part two restrictions."""
    parser = RestrictionParser(text, list({*model.spellings, *model.table.names}), allow_unknown=False)
    pending = [parser.either()]
    while parser.accept(","):
        pending.append(parser.either())
    if parser.peek():
        raise parser.unexpected()
    while pending:
        part = pending.pop(0)
        if part.operation == "=":
            yield part
        elif part.operation != "and":
            message = Text("“@restriction” is not an equation. Write a restriction as a = 2*b or a + b = 1.")
            raise Refusal(message(restriction=quote(part.text)))
        elif any(each.operation == "number" and "," in each.text for each in part.operands[0].walk()):
            raise Refusal(
                Text("A comma may be a decimal mark here. Write 0.5 for a number, and ; between restrictions.")
            )
        else:
            pending[:0] = part.operands


def row_of(equation: Expression, model: Named) -> Vector:
    """The left side less the right: a weight for each coefficient, then the constant."""
    left, right = (linear(side, model) for side in equation.operands)
    if not (np.abs([left, right]) < LARGEST).all():
        raise Refusal(Text("A number in “@restriction” is undefined or too large.")(restriction=quote(equation.text)))
    row = without_noise(left - right, np.abs(left))
    if not row[:-1].any():
        raise Refusal(Text("“@restriction” does not restrict any coefficient.")(restriction=quote(equation.text)))
    return -row if not left[:-1].any() else row


def linear(part: Expression, model: Named) -> Vector:
    axes, operation = np.eye(model.fit.k + 1), part.operation
    if operation == "number":
        return part.number * axes[-1]
    if (column := model.column_named(part.text)) is not None:
        return axes[column]
    if operation == "name":
        raise model.unknown(part.name, FIELD)
    if operation not in CONDITIONS:
        forms = []
        for operand in part.operands:  # A comprehension would double the depth of the stack.
            forms.append(linear(operand, model))
        is_constant = [not form[:-1].any() for form in forms]
        if operation in ("+", "-", "negate"):
            return without_noise(OPERATIONS[operation](*forms), np.abs(forms[0]))
        if all(is_constant) and operation in OPERATORS | FUNCTIONS:
            return OPERATIONS[operation](*(form[-1] for form in forms)) * axes[-1]
        if operation in ("*", "/") and is_constant[1]:
            return OPERATIONS[operation](forms[0], forms[1][-1])
        if operation == "*" and is_constant[0]:
            return forms[0][-1] * forms[1]
    message = Text("“@part” is not linear in the coefficients: they may only be added, and multiplied by numbers.")
    raise Refusal(message(part=quote(part.text)))
