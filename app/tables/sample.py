"""The rows of a table that are complete in everything a calculation uses."""

import math
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from app.problems import OverLimit, Problem, Refusal
from app.tables.binding import Fit, bound_term
from app.tables.design import Design, Groups, Term, regressors_of
from app.tables.expression import Expression
from app.tables.formulas import compute
from app.tables.problems import GapInSeries, first_few
from app.tables.structure.decision import panel_of
from app.tables.structure.structure import Structure
from app.tables.table import Floats, Label, Rows, Table
from app.text import Text

MOST_REGRESSORS = 300
MOST_DESIGN_CELLS = 10_000_000


class Sample:
    """`numbers` must be numeric, `terms` may hold categories, and `groups` are columns of any kind.

    `ordered` asks for one series with no inner gaps, and `panel` for a panel. Either, or a lag, makes the sample
    follow the table's `structure`, which is None otherwise. A series then comes in time order. `fit` computes
    `resid` and `fitted`.
    """

    def __init__(
        self,
        table: Table,
        numbers: Sequence[str] = (),
        terms: Sequence[str] = (),
        groups: Sequence[str] = (),
        ordered: bool = False,
        panel: bool = False,
        fit: Fit | None = None,
    ) -> None:
        self.table, self.fit = table, fit
        self.parsed: dict[str, Expression] = {}
        self.computed: dict[Expression, Floats] = {}
        parts = [self.expression(text) for text in numbers]
        names = list(groups)
        for term in map(self.term, terms):
            parts += term.parts
            names += term.factors
        self.structure: Structure | None = None
        if panel or ordered or any(part.follows_structure for part in parts):
            self.structure = panel_of(table) if panel else table.structure
        needed = {part.text: self.compute(part) for part in parts} | {name: table[name].values for name in names}
        gaps = {name: gap for name, values in needed.items() if (gap := np.isnan(values)).any()}
        complete = ~np.logical_or.reduce([np.zeros(len(table), bool), *gaps.values()])
        order = np.arange(len(table))
        if structure := self.structure:
            if (unplaced := complete & ~structure.is_placed).any():
                gaps[", ".join(structure.columns)] = unplaced
                complete &= ~unplaced
            if ordered or not structure.entity:
                order = structure.order
        self.rows: Rows = order[complete[order]]
        self.notes: tuple[Text, ...] = (self.left_out(gaps, np.flatnonzero(~complete)),) if gaps else ()
        if structure and ordered and len(self):
            structure.require_one_series(self.rows)
            used = np.flatnonzero(complete[order])
            span = order[used[0] : used[-1] + 1]
            if len(span) > len(self):
                row = int(span[np.argmin(complete[span])])
                raise GapInSeries(column=next(name for name, gap in gaps.items() if gap[row]), place=table.place(row))
            structure.require_unbroken(span)

    def left_out(self, gaps: Iterable[str], rows: Rows) -> Text:
        if not len(self):
            message = Text("No row has all of these filled in: @names.")
            raise Refusal(message(names=first_few(gaps)))
        note = Text("Rows left out for want of a value (@names): @rows. Rows used: @used of @all.")
        numbers = (self.table.source_rows[rows] + 1).tolist()
        return note(names=first_few(gaps), rows=first_few(numbers), used=len(self), all=len(self.table))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def row_numbers(self) -> Rows:
        """As the student's table counts its rows, whatever filters have removed."""
        return self.table.source_rows[self.rows] + 1

    def renumbered(self, problem: Problem) -> Problem:
        """The engine names a `row` by its place among those that it was given."""
        number = int(self.row_numbers[cast(int, problem.parameters["row"]) - 1])
        return type(problem)(field=problem.field, **problem.parameters | {"row": number})

    def expression(self, text: str) -> Expression:
        if text not in self.parsed:
            self.parsed[text] = bound_term(text, self.table, self.fit)
        return self.parsed[text]

    def term(self, text: str) -> Term:
        return Term.of(self.expression(text), self.table)

    def compute(self, expression: Expression) -> Floats:
        if expression.operation == "name" and (column := self.table[expression.name]).kind == "number":
            return np.broadcast_to(column.as_numbers(), len(self.table))  # read-only, which spares a copy
        if expression not in self.computed:
            self.computed[expression] = compute(expression, self.table)
        return self.computed[expression]

    def vector(self, text: str) -> Floats:
        return self.compute(self.expression(text))[self.rows]

    def title(self, text: str) -> Label:
        """A column's caption, or the expression in the reader's words."""
        return self.table.columns[text].title if text in self.table else self.table.worded(text)

    def groups(self, name: str) -> Groups:
        column = self.table[name]
        values, first, codes = np.unique(column.values[self.rows], return_index=True, return_inverse=True)
        if column.kind == "number":
            keys = tuple(f"{value:.15g}" for value in values.tolist())
            return Groups(codes, keys, keys, values)
        places = (values.astype(int) if column.kind == "text" else self.rows[first]).tolist()
        return Groups(codes, tuple(column.labels[at] for at in places), tuple(column.keys[at] for at in places), values)

    def design(self, terms: Sequence[str], intercept: bool = True) -> Design:
        """For a model without an `intercept`, the first column of categories keeps its base dummy too."""
        parsed = [(text, self.term(text)) for text in terms]
        factors = {name: self.groups(name) for _, term in parsed for name in term.factors}
        self.check_width([term for _, term in parsed], factors)
        plain = (text for text, term in parsed if len(term.factors) == 1 and not term.parts)
        with_base = None if intercept else next(plain, None)
        regressors = [each for text, term in parsed for each in regressors_of(text, term, factors, text == with_base)]
        matrix = np.ones((len(self), len(regressors)), order="F")
        for column, regressor in zip(matrix.T, regressors, strict=True):
            for part in regressor.parts:
                column *= self.compute(part)[self.rows]
            for name, code in regressor.levels:
                column[factors[name].codes != code] = 0
        return Design(matrix, tuple(regressors), factors, self.table.worded)

    def check_width(self, terms: list[Term], factors: dict[str, Groups]) -> None:
        for name, groups in factors.items():
            if len(groups.keys) < 2:
                message = Text("“@name” has only one category in the rows used, so it explains nothing.")
                raise Refusal(message(name=name))
        width = sum(math.prod(len(factors[name].keys) - 1 for name in term.factors) for term in terms)
        limit = min(MOST_REGRESSORS, MOST_DESIGN_CELLS // max(len(self), 1))
        if width > limit:
            what = Text("Regressors, with a dummy for each category")
            raise OverLimit(what=what, found=width, limit=limit)
