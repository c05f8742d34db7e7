"""Settles the parts of a term that depend on the whole table, so that a new point does not change what they mean."""

from collections.abc import Callable
from dataclasses import replace

from app.problems import Refusal
from app.tables.comparisons import bound_comparison
from app.tables.expression import Expression
from app.tables.formulas import compute
from app.tables.model_formula import ModelFormula
from app.tables.operations import AGGREGATES, COMPARISONS
from app.tables.problems import quote
from app.tables.table import Floats, Table
from app.tables.terms import MODELS, parse_term
from app.text import Text

Fit = Callable[[str, ModelFormula, Table], Floats]
"""Gives `resid` or `fitted` of a model, for each row of a table."""


def bound_term(text: str, table: Table, fit: Fit | None = None) -> Expression:
    """Ready for `compute`. A condition gives 1, 0, or NaN where a gap leaves it open."""
    return bound(parse_term(text, table.names), table, fit)


def bound(part: Expression, table: Table, fit: Fit | None) -> Expression:
    if part.operation == "word":
        message = Text("@word is a word, and can only be compared with a column, as in region = @word.")
        raise Refusal(message(word=quote(part.text)))
    if part.operation == "row":
        return Expression(part.text, "known", value=table.source_rows + 1.0, source=part)
    if part.operation in MODELS:
        if fit is None:
            raise Refusal(Text("Give “@part” a name in a step, and use that name here.")(part=quote(part.text)))
        return Expression(part.text, "known", value=fit(part.operation, part.value, table), source=part)
    if part.operation in COMPARISONS and (settled := bound_comparison(part, table)):
        return settled
    operands = []
    for operand in part.operands:  # A comprehension would double the depth of the stack.
        operands.append(bound(operand, table, fit))
    part = replace(part, operands=tuple(operands))
    if part.operation in AGGREGATES:
        value = AGGREGATES[part.operation](compute(operands[0], table))
        return Expression(part.text, "known", value=value, source=part)
    return part
