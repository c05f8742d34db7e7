"""The part of a script that loads the table, repeats its steps and builds a model's columns."""

from collections.abc import Mapping, Sequence
from textwrap import dedent

from app.calculators.framework.model_columns import ModelColumns
from app.calculators.output.python_code.table_file import DATA_FILE, literal
from app.calculators.output.python_code.terms import Terms
from app.tables.sample import Sample
from app.tables.step_syntax import Step
from app.tables.steps import stepping
from app.tables.table import Table

IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "sm.": "import statsmodels.api as sm",
    "lm.": "import linearmodels as lm",
    "stats.": "from scipy import stats",
}


def listed(names: Sequence[str]) -> str:
    return f"[{', '.join(map(repr, names))}]"


def comment(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


class Script(Terms):
    def __init__(self, table: Table) -> None:
        super().__init__(table.before_steps)
        self.final = table
        self.lines: list[str] = []
        self.is_indexed = False
        self.made: set[str] = set()
        """Columns that only the steps have."""
        for step, after in stepping(table.before_steps, [each.text for each in table.steps], ModelColumns()):
            self.lines += [f"# {comment(after.steps[-1].text)}", self.step(step, after), ""]
            self.table = after
        self.table = table

    def step(self, step: Step, after: Table) -> str:
        if step.name is None:
            return f"data = data[{self.condition(step.expression)}].copy()"
        if step.name not in self.table:
            self.made.add(step.name)
        if step.expression.operation == "name":
            code = self.column(step.expression.name)
        elif (column := after[step.name]).kind == "text":
            words = ", ".join(f"{code}: {literal(key)}" for code, key in enumerate(column.keys))
            code = f"{self.series(step.expression)}.map({{{words}}})"
        else:
            code = self.expression(step.expression)
        return f"data[{literal(step.name)}] = {code}"

    def add(self, code: str) -> None:
        self.lines.append(dedent(code).removeprefix("\n").rstrip(" ").removesuffix("\n"))

    def text(self) -> str:
        whole = self.table.before_steps
        words = [name for name, column in whole.columns.items() if column.kind == "text"]
        # With no column at all, pandas would read no rows.
        read = [name for name in self.used if name not in self.made] or whole.names[:1]
        kinds = (f"    {literal(name)}: {'str' if name in words else 'float'},\n" for name in read)
        body = (
            f"columns = {{\n{''.join(kinds)}}}\n"
            f"data = pd.read_csv(\n    {DATA_FILE!r}, usecols=list(columns), dtype=columns,\n"
            "    keep_default_na=False, na_values=[''],\n)\n"
            + "data['row'] = data.index + 1.0\n" * self.counts_rows
            + "\n".join(["", *self.helpers, *self.lines])
        )
        return "\n".join(line for prefix, line in IMPORTS.items() if prefix in body) + f"\n\n{body}\n"

    def follow_structure(self) -> None:
        """Indexes the rows by their entity and period. A series is also put in order."""
        if self.is_indexed or not (names := self.placing_columns()):
            return
        self.is_indexed = True
        index, order = f"[{', '.join(map(literal, names))}]", "" if len(names) > 1 else ".sort_index()"
        self.add(f"data = data.dropna(subset={index}).set_index({index}, drop=False){order}")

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
