"""The file that a script reads: the table before its steps, which the script repeats."""

import math
from contextlib import suppress

import numpy as np

from app.problems import Problem
from app.tables.table import Table
from app.tables.writer import csv_cell, write_csv

DATA_FILE = "data.csv"


def data_file(table: Table) -> bytes:
    """In plain CSV. A date is its period's number, which is what models use."""
    whole = table.before_steps
    columns = {
        name: column.values.tolist() if column.kind != "text" else column.cells(translated=False)
        for name, column in whole.columns.items()
    }
    with suppress(Problem):
        if name := period_column(table):
            basis, periods = table.structure.basis or table.structure, np.full(len(whole), math.nan)
            periods[basis.table.source_rows] = basis.clock.steps + 1
            columns[name] = periods.tolist()
    return write_csv([list(columns), *zip(*columns.values(), strict=True)], "en")


def period_column(table: Table) -> str | None:
    """The name under which the data file numbers each row's period, unless the rows are simply one after another."""
    structure = table.structure
    is_filtered = structure.basis is not None and len(table) < len(table.before_steps)
    if structure.kind == "cross-section" and structure.clock.coverage == 1 and not is_filtered:
        return None
    name = "period"
    while name in table:
        name += "_"
    return name


def literal(text: str) -> str:
    """A name or a category as it stands in the data file."""
    return repr(csv_cell(text, "en"))
