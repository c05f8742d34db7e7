"""Notes on how columns were read, for anything that a student might have meant otherwise."""

from collections.abc import Iterator

import numpy as np

from app.tables.columns import Cells
from app.tables.problems import first_few, quote
from app.tables.table import Floats, Table
from app.text import Text

FEWEST_SUMMED = 3


def number_remarks(cells: Cells, thousands: bool) -> Iterator[Text]:
    if cells.units == {"%"}:
        yield Text("Percentages in “@column” are read as fractions, as in Excel: 5% is 0.05.")(column=cells.name)
    if thousands:
        yield Text("In “@column”, “@cell” is read as thousands, not as a fraction.")(
            **cells.first_spelled(lambda written: written.doubtful)
        )


def category_remarks(cells: Cells) -> Iterator[Text]:
    if cells.respelled:
        yield Text("In “@column”, spellings that differ only in case are one category: @pairs.")(
            column=cells.name, pairs=first_few(f"{quote(one)} → {quote(two)}" for one, two in cells.respelled.items())
        )


def filled_at(table: Table, row: int) -> list[Floats]:
    numeric = (column.values for column in table.columns.values() if column.kind == "number")
    return [values for values in numeric if len(values) + row >= FEWEST_SUMMED and np.isfinite(values[row])]


def summed_columns(table: Table, row: int) -> int:
    """Students leave unlabelled sums under their data. Gives how many columns have one there, if all of them do."""
    filled = filled_at(table, row)
    if not all(np.isclose(np.nansum(values[:row]), values[row], rtol=1e-6, atol=0) for values in filled):
        return 0
    return sum(int(np.count_nonzero(np.nan_to_num(values[:row]))) >= FEWEST_SUMMED for values in filled)


def ends_in_means(table: Table, below: int) -> bool:
    """Whether the last row holds, as rounded for display, the means of all rows but the last `below`."""
    above = [(values[:-below][np.isfinite(values[:-below])], values[-1]) for values in filled_at(table, -1)]
    return len(above) > 1 and all(data.size and abs(data.mean() - last) <= data.std() / 50 for data, last in above)
