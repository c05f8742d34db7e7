"""Regressors as a matrix: a numeric term is one column, and a term with categories is a set of dummies."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from app.locale import LANGUAGES
from app.problems import Refusal
from app.tables.comparisons import code_of
from app.tables.expression import Expression
from app.tables.formulas import compute
from app.tables.numbers import parse_number
from app.tables.operations import CONDITIONS
from app.tables.problems import first_few, quote
from app.tables.table import Column, Floats, Label, Rows, Table
from app.text import Text, verbatim


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` give each row's group, from 0. `keys` are the labels untranslated, and `values` the column's own."""

    codes: Rows
    labels: tuple[Label, ...]
    keys: tuple[str, ...]
    values: Floats


@dataclass(frozen=True)
class Term:
    """A product of numeric `parts` and of the dummies of the columns in `factors`."""

    parts: tuple[Expression, ...]
    factors: tuple[str, ...]

    @classmethod
    def of(cls, expression: Expression, table: Table) -> "Term":
        if expression.operation == "factor" and expression.operands[0].operation == "name":
            return cls((), expression.names)
        if expression.operation == "name" and table[expression.name].kind == "text":
            return cls((), expression.names)
        if expression.operation == "*":
            left, right = (cls.of(operand, table) for operand in expression.operands)
            if left.factors or right.factors:
                return cls(left.parts + right.parts, tuple(dict.fromkeys(left.factors + right.factors)))
        return cls((expression,), ())


@dataclass(frozen=True)
class Regressor:
    """One column of the matrix: the product of `parts`, in the rows where each factor is at its level."""

    term: str
    parts: tuple[Expression, ...]
    levels: tuple[tuple[str, int], ...]


@dataclass(frozen=True, eq=False)
class Design:
    """Has no intercept. `factors` hold the categories of each column that became dummies; the first is the base."""

    matrix: Floats
    regressors: tuple[Regressor, ...]
    factors: Mapping[str, Groups]
    worded: Callable[[str], Label] = str
    """Puts a term into the reader's words."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.caption(regressor, translated=False).say("en") for regressor in self.regressors)

    @property
    def titles(self) -> tuple[Text, ...]:
        """The names with columns and categories in the reader's language."""
        return tuple(self.caption(regressor, translated=True) for regressor in self.regressors)

    @property
    def term_of_column(self) -> tuple[str, ...]:
        """For each column, the term that it came from, exactly as it was asked for."""
        return tuple(regressor.term for regressor in self.regressors)

    @property
    def variables(self) -> tuple[str, ...]:
        """The table's columns that `row_at` needs."""
        numeric = [name for regressor in self.regressors for part in regressor.parts for name in part.names]
        return tuple(dict.fromkeys([*numeric, *self.factors]))

    def caption(self, regressor: Regressor, translated: bool) -> Text:
        worded = self.worded if translated else str
        if not regressor.levels:
            return verbatim("@term")(term=worded(regressor.term.strip()))
        pieces: list[Label] = [
            verbatim("@name=@level")(
                name=worded(name), level=(self.factors[name].labels if translated else self.factors[name].keys)[code]
            )
            for name, code in regressor.levels
        ]
        loose = ("+", "-", *CONDITIONS)
        pieces += [
            worded(f"({part.text})" if (part.source or part).operation in loose else part.text)
            for part in regressor.parts
        ]
        template = "*".join(f"@{{p{index}}}" for index in range(len(pieces)))
        return verbatim(template)(**{f"p{index}": piece for index, piece in enumerate(pieces)})

    def row_at(self, point: Mapping[str, float | str]) -> Floats:
        """The matrix row of a new observation. A lagged term takes its value under its own name, as `lag(y)`."""
        row = []
        for regressor in self.regressors:
            chosen = [self.code_at(name, point) == code for name, code in regressor.levels]
            row.append(math.prod(value_at(part, point) for part in regressor.parts) * all(chosen))
        return np.array(row, float)

    def code_at(self, name: str, point: Mapping[str, float | str]) -> int:
        groups, value = self.factors[name], given(name, point)
        typed = (value if isinstance(value, str) else f"{value:.15g}").strip()
        for code, (key, label) in enumerate(zip(groups.keys, groups.labels, strict=True)):
            if typed == key or (isinstance(label, Text) and typed in map(label.say, LANGUAGES)):
                return code
        message = Text("“@name” has no category “@value”. It has: @known.")
        raise Refusal(message(name=name, value=quote(typed), known=first_few(groups.labels)))


def regressors_of(text: str, term: Term, factors: Mapping[str, Groups], keep_base: bool) -> list[Regressor]:
    levels = [[(name, code) for code in range(not keep_base, len(factors[name].keys))] for name in term.factors]
    return [Regressor(text, term.parts, combination) for combination in product(*levels)]


def given(name: str, point: Mapping[str, float | str]) -> float | str:
    if name not in point:
        raise Refusal(Text("Give a value for “@name”.")(name=name))
    return point[name]


def number_at(name: str, point: Mapping[str, float | str]) -> float:
    value = given(name, point)
    try:
        return parse_number(value) if isinstance(value, str) else float(value)
    except ValueError:
        message = Text("“@name” needs a number, not “@value”.")
        raise Refusal(message(name=name, value=quote(str(value)))) from None


def value_at(part: Expression, point: Mapping[str, float | str]) -> float:
    if part.needs_table or (part.text in point and not all(name in point for name in part.names)):
        return number_at(part.text, point)
    if not part.names:
        return float(part.evaluate({}))
    words = {name: category_at(column, point) for name, column in part.word_columns.items()}
    numbers = Table.from_arrays({name: [number_at(name, point)] for name in part.names if name not in words})
    return float(compute(part, Table(numbers.columns | words))[0])


def category_at(column: Column, point: Mapping[str, float | str]) -> Column:
    value = given(column.name, point)
    code = code_of(value if isinstance(value, str) else f"{value:.15g}", column)
    return replace(column, values=np.array([code], float))
