"""Expressions as pandas code. Names appear only as string literals."""

from contextlib import suppress

import numpy as np

from app.calculators.framework.model_columns import ModelColumns
from app.calculators.output.python_code.table_file import literal, period_column
from app.problems import Problem
from app.tables.binding import bound_term
from app.tables.design import Design, Groups
from app.tables.expression import Expression
from app.tables.model_formula import ModelFormula
from app.tables.operations import AGGREGATES, COMPARISONS, CONDITIONS, SHIFTS
from app.tables.sample import Sample
from app.tables.table import Table

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4}
ATOM = 5
AS_WORDS = ".astype('string')"
SERIES_LAG = """\
def lag(series, steps):
    values = dict(zip(data[{period}], series))
    return pd.Series([values.get(period - steps, np.nan) for period in data[{period}]], data.index)
"""
PANEL_LAG = """\
def lag(series, steps):
    places = list(zip(data[{entity}], data[{period}]))
    values = dict(zip(places, series.where(data[{entity}].notna())))
    return pd.Series([values.get((entity, period - steps), np.nan) for entity, period in places], data.index)
"""
CHOOSE = """\
def choose(condition, if_true, if_false):
    condition = condition.astype(float)
    return pd.Series(np.select([condition == 1, condition == 0], [if_true, if_false], np.nan), data.index)
"""
REGRESS = """\
def regress(y, columns, weights=1, categories=()):
    frame = pd.DataFrame(dict(enumerate([y, weights, *columns])), data.index)
    frame = frame[data[list(categories)].notna().all(axis=1)].dropna().astype(float)
    return sm.WLS(frame[0], frame.iloc[:, 2:], weights=frame[1]).fit(method='qr')
"""


def is_series(part: Expression) -> bool:
    return any(each.operation == "name" or np.ndim(each.value) for each in part.walk())


class Terms:
    """`table` is the one that the code is being written for, and `final` the one that all the steps leave."""

    def __init__(self, table: Table) -> None:
        self.table = self.final = table
        self.used: dict[str, None] = {}
        self.helpers: dict[str, None] = {}
        self.counts_rows = False

    def column(self, name: str) -> str:
        self.used[name] = None
        return f"data[{literal(name)}]"

    def numbers(self, name: str) -> str:
        """The data file holds a labelled variable's labels, which stand for its codes."""
        column = self.table[name]
        codes = [f"{literal(key)}: {number!r}" for key, number in zip(column.keys, column.numbers, strict=False)]
        return f"{self.column(name)}.map({{{', '.join(codes)}}})" if codes else self.column(name)

    def value(self, text: str) -> str:
        return self.expression(bound_term(text, self.table, ModelColumns()))

    def expression(self, part: Expression, tighter_than: int = 0) -> str:
        """Bracketed, unless it binds tighter than its neighbour."""
        operation, rank = part.operation, PRECEDENCE.get(part.operation, ATOM)
        if operation == "name":
            return self.numbers(part.name)
        if operation in ("number", "category"):
            written = repr(float(part.number)).removesuffix(".0")
            return written if part.number >= 0 else f"({written})"
        if (part.source or part).operation in CONDITIONS:
            return f"({self.condition(part)}).astype(float)"
        if part.source:
            return self.known(part, part.source)
        first = part.operands[0]
        if operation == "if":
            self.helpers[CHOOSE] = None
            return f"choose({self.condition(first)}, {', '.join(map(self.expression, part.operands[1:]))})"
        if operation == "factor" or (operation == "lag" and not is_series(first)):
            return self.expression(first, tighter_than)
        if operation in SHIFTS:
            series = self.expression(first, ATOM - 1)
            earlier = self.lag(series, int(part.number)) if is_series(first) else series
            return earlier if operation == "lag" else f"({series} - {earlier})"
        if rank == ATOM:
            return f"np.{operation}({', '.join(map(self.expression, part.operands))})"
        if operation == "negate":
            code = f"-{self.expression(first, rank)}"
        else:
            left = self.expression(first, rank if operation == "^" else rank - 1)
            code = f"{left} {operation.replace('^', '**')} {self.expression(part.operands[1], rank)}"
        return code if rank > tighter_than else f"({code})"

    def known(self, part: Expression, source: Expression) -> str:
        if source.operation == "row":
            self.counts_rows = True
            return "data['row']"
        if source.operation not in AGGREGATES:
            result = "resid" if source.operation == "resid" else "fittedvalues"
            return f"{self.regression(source.value)}.{result}.reindex(data.index)"
        if self.has_lost_rows():
            return f"np.float64({str(part.value)!r})"
        statistic = "std(ddof=0)" if source.operation == "sd" else f"{source.operation}()"
        return f"{self.series(source.operands[0])}.{statistic}"

    def has_lost_rows(self) -> bool:
        """Whether a model's `data` may lack rows with no period, which a column's statistic must count."""
        with suppress(Problem):
            return self.table is self.final and not self.table.structure.is_placed.all()
        return False

    def series(self, part: Expression) -> str:
        code = self.expression(part, ATOM - 1)
        return code if is_series(part) else f"pd.Series({code}, data.index)"

    def condition(self, part: Expression) -> str:
        """Of pandas's nullable type wherever there may be a gap, so that `&`, `|` and `~` treat it as unknown."""
        part = part.source if part.source and part.source.operation in COMPARISONS else part
        operation, operands = part.operation, part.operands
        if operation == "not":
            return f"~({self.condition(operands[0])})"
        if operation in ("and", "or"):
            sign = "&" if operation == "and" else "|"
            return f"({self.condition(operands[0])}) {sign} ({self.condition(operands[1])})"
        if operation not in COMPARISONS:
            return f"{self.side(part)} == 1"
        (left, right), sign = operands, "==" if operation == "=" else operation
        kinds = [self.table[each.name].kind if each.operation == "name" else "" for each in operands]
        if kinds[0] == "text" and not self.table[left.name].numbers:
            other = literal(right.name) if right.operation == "category" else f"{self.column(right.name)}{AS_WORDS}"
            return f"{self.column(left.name)}{AS_WORDS} {sign} {other}"
        if kinds == ["date", "date"]:
            return f"{self.moments(left.name)} {sign} {self.moments(right.name)}"
        return f"{self.side(left)} {sign} {self.side(right) if is_series(right) else self.expression(right)}"

    def side(self, part: Expression) -> str:
        has_gaps = part.needs_table or any(np.isnan(self.table[name].values).any() for name in part.names)
        return self.series(part) + ".astype('Float64')" * has_gaps

    def moments(self, name: str) -> str:
        """Each column of dates counts its own periods, so two are compared as seconds."""
        column = self.table[name]
        seconds = dict(zip(column.values.tolist(), np.asarray(column.moments).tolist(), strict=True))
        known = {period: moment for period, moment in seconds.items() if not np.isnan(period)}
        return f"{self.column(name)}.map({known!r}).astype('Float64')"

    def regression(self, formula: ModelFormula) -> str:
        self.helpers[REGRESS] = None
        sample = Sample(self.table, formula.numbers, formula.terms, fit=ModelColumns())
        design = sample.design(formula.terms, formula.intercept)
        columns = list(self.regressors(design).values())
        columns += [f"({columns[0]}) ** {power}" for power in range(2, formula.degree + 1)]
        arguments = [self.value(formula.y), f"[{', '.join(['1'] * formula.intercept + columns)}]"]
        if formula.weights:
            arguments.append(f"weights={self.value(formula.weights)}")
        if design.factors:
            arguments.append(f"categories=[{', '.join(map(literal, design.factors))}]")
        return f"regress({', '.join(arguments)})"

    def lag(self, series: str, steps: int) -> str:
        if not (places := self.placing_columns()):
            return f"{series}.shift({steps})"
        template = PANEL_LAG if len(places) > 1 else SERIES_LAG
        self.helpers[template.format(entity=literal(places[0]), period=literal(places[-1]))] = None
        return f"lag({series}, {steps})"

    def placing_columns(self) -> list[str]:
        """The entity's and the period's in the data file; none if the rows are simply one after another."""
        period, entity = period_column(self.final), self.final.structure.entity
        names = [*([entity.name] if entity else []), period] if period else []
        self.used |= dict.fromkeys(names)
        return names

    def level(self, name: str, groups: Groups, code: int) -> str:
        return literal(groups.keys[code]) if self.table[name].kind == "text" else repr(float(groups.values[code]))

    def dummy(self, name: str, groups: Groups, code: int) -> str:
        return f"({self.column(name)} == {self.level(name, groups, code)})"

    def regressors(self, design: Design, against_base: bool = False) -> dict[str, str]:
        """`against_base` codes a category's base as −1."""
        columns = {}
        for name, regressor in zip(design.names, design.regressors, strict=True):
            factors = [self.dummy(column, design.factors[column], code) for column, code in regressor.levels]
            if against_base and len(factors) == 1 and not regressor.parts:
                column = regressor.levels[0][0]
                factors = [f"1 * {factors[0]} - {self.dummy(column, design.factors[column], 0)}"]
            factors += [self.expression(part, bool(factors) or len(regressor.parts) > 1) for part in regressor.parts]
            columns[name] = " * ".join(factors)
        return columns
