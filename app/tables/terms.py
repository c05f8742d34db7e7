"""Expressions about a table, which also know its words, its dates and the numbers of its rows."""

import re
from collections.abc import Iterable

from app.problems import Problem
from app.tables.expression import Expression, Parser, column_named
from app.tables.operations import COMPARISONS
from app.tables.problems import BadExpression, UnknownColumn, quote
from app.text import Text

YEAR_DIGITS = 4
IN_QUOTES = re.compile(r"""«[^«»]*(?:«[^«»]*»[^«»]*)*»|["“”„][^"“”„]*["“”]|['‘’][^'‘’]*['‘’]""")
BARE_WORDS = re.compile(r"(?i)(?:(?!\s(?:and|or|и|или)(?!\w))(?:[^(),;=!<>≠≤≥⩽⩾&|`\"«“„]|(?<=\d),(?=\d+\s*%)))+")
AFTER_A_SIDE = ("", ")", ",", ";", "and", "or", *COMPARISONS)


def parse_term(text: str, names: Iterable[str]) -> Expression:
    """An expression that must be about the table: `2014` or `2024-02-01` is a column's name, not arithmetic."""
    known = list(names)
    expression = parse_value(text, known)
    if not any(part.operation in ("name", "row") for part in expression.walk()):
        raise UnknownColumn.among(text, known)
    return expression


def parse_value(text: str, names: list[str]) -> Expression:
    """As a term, but it may be a constant."""
    if name := column_named(text, names, any_case=True):
        return Expression(name, "name", name=name)
    expression = TermParser(text.strip(), names, allow_unknown=False).whole()
    for part in expression.walk():
        if part.operation == "number" and len(part.text) >= YEAR_DIGITS and part.text in names:
            reason = Text("@number is also a column; write `@number` for the column, or @number.0 for the number")
            raise BadExpression(text=quote(text), reason=reason(number=part.text))
    return expression


class TermParser(Parser):
    """A "word" keeps what was typed as its `name`. Only the column beside it can tell what it means."""

    def atom(self) -> Expression:
        if self.column_here() is None and (quoted := self.take(IN_QUOTES)):
            return Expression(quoted, "word", name=quoted[1:-1].strip())
        return super().atom()

    def variable(self, typed: str) -> Expression:
        if typed.lower() == "row" and column_named(typed, self.names, any_case=True) is None:
            return Expression(typed, "row")
        return super().variable(typed)

    def compared(self, left: Expression | None) -> Expression:
        """`South West` and `2015Q1` need no quotes when they are compared with a column."""
        self.peek()
        start, state = self.at, (self.depth, self.comma_is_decimal)
        try:
            side = self.sum()
            if self.sign_here() in AFTER_A_SIDE:
                return side
            fault: Problem = self.unexpected()
        except (BadExpression, UnknownColumn) as problem:
            fault = problem
        self.at, (self.depth, self.comma_is_decimal) = start, state
        words = self.take(BARE_WORDS).strip()
        is_beside_column = left.operation == "name" if left else words[:1].isdigit() and self.sign_here() in COMPARISONS
        if not (words and is_beside_column and self.sign_here() in AFTER_A_SIDE):
            raise fault
        return Expression(words, "word", name=words, value=fault.with_traceback(None))
