"""The part of a script that loads the table and builds a model's columns. Names appear only as string literals."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from textwrap import dedent

from app.problems import Problem
from app.tables.design import Design, Groups
from app.tables.expression import Expression, parse
from app.tables.operations import SHIFTS
from app.tables.sample import Sample
from app.tables.table import Table
from app.tables.writer import csv_cell, write_csv

DATA_FILE = "data.csv"
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4}
ATOM = 5
SERIES_LAG = """
    def lag(series, steps):
        return series.reindex(series.index - steps).set_axis(series.index)

"""
PANEL_LAG = """
    def lag(series, steps):
        earlier = [(entity, period - steps) for entity, period in series.index]
        return series.reindex(earlier).set_axis(series.index)

"""
IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "sm.": "import statsmodels.api as sm",
    "lm.": "import linearmodels as lm",
    "stats.": "from scipy import stats",
}


def data_file(table: Table) -> bytes:
    """The table as it was read, in plain CSV. A date is its period's number, which is what models use."""
    columns = {
        name: column.values.tolist() if column.kind != "text" else column.cells(translated=False)
        for name, column in table.columns.items()
    }
    with suppress(Problem):
        if name := period_column(table):
            columns[name] = (table.structure.clock.steps + 1).tolist()
    return write_csv([list(columns), *zip(*columns.values(), strict=True)], "en")


def period_column(table: Table) -> str | None:
    """The name under which the data file numbers each row's period, unless the rows are simply one after another."""
    if table.structure.kind == "cross-section" and table.structure.clock.coverage == 1:
        return None
    name = "period"
    while name in table:
        name += "_"
    return name


def literal(text: str) -> str:
    """A name or a category as it stands in the data file."""
    return repr(csv_cell(text, "en"))


def listed(names: Sequence[str]) -> str:
    return f"[{', '.join(map(repr, names))}]"


class Script:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.used: dict[str, None] = {}
        self.lines: list[str] = []
        self.is_indexed = self.has_lag = False

    def add(self, code: str) -> None:
        self.lines.append(dedent(code).removeprefix("\n").rstrip(" ").removesuffix("\n"))

    def text(self) -> str:
        words = [name for name, column in self.table.columns.items() if column.kind == "text"]
        kinds = (f"    {literal(name)}: {'str' if name in words else 'float'},\n" for name in self.used)
        body = (
            f"columns = {{\n{''.join(kinds)}}}\n"
            f"data = pd.read_csv(\n    {DATA_FILE!r}, usecols=list(columns), dtype=columns,\n"
            "    keep_default_na=False, na_values=[''],\n)\n\n" + "\n".join(self.lines)
        )
        return "\n".join(line for prefix, line in IMPORTS.items() if prefix in body) + f"\n\n{body}\n"

    def column(self, name: str) -> str:
        self.used[name] = None
        return f"data[{literal(name)}]"

    def numbers(self, name: str) -> str:
        """The data file holds a labelled variable's labels, which stand for its codes."""
        column = self.table[name]
        codes = [f"{literal(key)}: {number!r}" for key, number in zip(column.keys, column.numbers, strict=False)]
        return f"{self.column(name)}.map({{{', '.join(codes)}}})" if codes else self.column(name)

    def value(self, text: str) -> str:
        return self.expression(parse(text, self.table.names))

    def expression(self, part: Expression, tighter_than: int = 0) -> str:
        """Bracketed, unless it binds tighter than its neighbour."""
        operation, rank = part.operation, PRECEDENCE.get(part.operation, ATOM)
        if operation == "name":
            return self.numbers(part.name)
        if operation == "number":
            return repr(part.number).removesuffix(".0")
        first = part.operands[0]
        if operation == "factor" or (operation == "lag" and not first.names):
            return self.expression(first, tighter_than)
        if operation in SHIFTS:
            series = self.expression(first, ATOM - 1)
            earlier = self.lag(series, int(part.number)) if first.names else series
            return earlier if operation == "lag" else f"({series} - {earlier})"
        if rank == ATOM:
            return f"np.{operation}({self.expression(first)})"
        if operation == "negate":
            code = f"-{self.expression(first, rank)}"
        else:
            left = self.expression(first, rank if operation == "^" else rank - 1)
            code = f"{left} {operation.replace('^', '**')} {self.expression(part.operands[1], rank)}"
        return code if rank > tighter_than else f"({code})"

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
            factors += [self.expression(part, bool(factors)) for part in regressor.parts]
            columns[name] = " * ".join(factors)
        return columns

    def follow_structure(self) -> None:
        """Indexes the rows by their entity and period. A series is also put in order."""
        period, entity = period_column(self.table), self.table.structure.entity
        if self.is_indexed or not period:
            return
        self.is_indexed = True
        names = [entity.name, period] if entity else [period]
        self.used |= dict.fromkeys(names)
        index = f"[{', '.join(map(literal, names))}]"
        self.add(
            f"data = data.dropna(subset={index}).set_index({index}, drop=False){'' if entity else '.sort_index()'}"
        )

    def lag(self, series: str, steps: int) -> str:
        self.follow_structure()
        if not self.is_indexed:
            return f"{series}.shift({steps})"
        if not self.has_lag:
            self.add(PANEL_LAG if self.table.structure.entity else SERIES_LAG)
            self.has_lag = True
        return f"lag({series}, {steps})"

    def sort_by_time(self, sample: Sample) -> None:
        if sample.structure:
            self.follow_structure()

    def model(self, columns: Mapping[str, str], categorical: Sequence[str] = ()) -> None:
        """Defines `model`: the complete rows of these columns. A comparison hides a gap, so that is tested apart."""
        self.lines += ["model = pd.DataFrame({", *(f"    {name!r}: {code}," for name, code in columns.items()), "})"]
        for name in categorical:
            if None in self.table[name].cells():
                self.add(f"model = model.where({self.column(name)}.notna(), axis=0)")
        self.add("model = model.dropna().astype(float)\n\n")
