"""Which row comes before which in time."""

import re
from typing import Any

import numpy as np

from app.problems import Refusal
from app.tables.expression import Operation, shifted
from app.tables.table import Column, Rows, Table
from app.text import Text

YEAR_NAME = re.compile(r"years?|годы?", re.IGNORECASE)


def time_column(table: Table) -> Column | None:
    """The first column of dates or years that gives each row its own moment."""
    for column in table.columns.values():
        known = column.values[~np.isnan(column.values)]
        is_time = column.kind == "date" or (column.kind == "number" and YEAR_NAME.fullmatch(column.name))
        if is_time and not column.fault and len(np.unique(known)) == len(known) == len(table) > 1:
            return column
    return None


def time_order(table: Table) -> tuple[Rows, tuple[Text, ...]]:
    """Rows from earliest to latest. Downloaded series often come newest first."""
    time = time_column(table)
    if time is None or (np.diff(time.values) > 0).all():
        return np.arange(len(table)), ()
    note = Text("The rows were put in order of “@column”.")
    return np.argsort(time.values), (note(column=time.name),)


def check_unbroken(table: Table, rows: Rows) -> tuple[Text, ...]:
    """Refuses a series with a period or a row missing. Days with many breaks, as trading days are, get a note."""
    time = time_column(table)
    if time is None:
        steps = np.diff(table.lines[rows]) if table.lines is not None else np.ones(1)
        if (breaks := np.flatnonzero(steps > steps.min(initial=2**31))).size:
            message = Text("The series has a gap: a line is empty or left out after @place. Fill it in, or delete it.")
            raise Refusal(message(place=table.place(rows[breaks[0]])))
        return ()
    steps = np.diff(time.values[rows])
    if not (breaks := np.flatnonzero(steps > steps.min(initial=np.inf))).size:
        return ()
    before, after = (time.cell(row) for row in rows[breaks[0] : breaks[0] + 2])
    slots = {"column": time.name, "before": before, "after": after}
    if time.kind == "date" and time.period is None and breaks.size > 1:
        note = Text("The dates in “@column” are unevenly spaced (@after follows @before); each row counts as one step.")
        return (note(**slots),)
    message = Text(
        "The series has a gap: in “@column”, @after follows @before. Add the missing rows, "
        "or remove this column if the rows do follow one another."
    )
    raise Refusal(message(**slots))


def shift_along(order: Rows) -> Operation:
    def shift(values: Any, steps: int) -> Any:
        return shifted(values[order], steps)[np.argsort(order)] if np.ndim(values) else values

    return shift


def panel_shift(entity: Column, time: Column) -> Operation:
    """A lag within each entity, by the periods that occur in the table; NaN where that period is absent."""

    def shift(values: Any, steps: int) -> Any:
        if np.ndim(values) == 0:
            return values
        periods = np.unique(time.values, return_inverse=True)[1]
        keys = np.unique(entity.values, return_inverse=True)[1] * len(values) + periods
        order = np.argsort(keys)
        earlier = order[np.searchsorted(keys[order], keys - steps)]
        return np.where((keys[earlier] == keys - steps) & (periods >= steps), values[earlier], np.nan)

    return shift
