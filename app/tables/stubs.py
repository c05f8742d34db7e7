"""Printed tables, and merged cells saved as text, name a firm only in the first of its rows."""

from dataclasses import replace

import numpy as np

from app.tables.structure import entity_columns as entities
from app.tables.structure.time_columns import filled_down
from app.tables.table import Column, Table
from app.text import Text


def with_names_filled_down(table: Table) -> Table:
    for column in list(table.columns.values())[:2]:
        if heads_blocks(column, table):
            note = Text("In “@column”, each name counts for the empty cells under it.")(column=column.name)
            filled = replace(column, values=filled_down(column.values))
            table = replace(table, columns=table.columns | {column.name: filled}, notes=(*table.notes, note))
    return table


def heads_blocks(column: Column, table: Table) -> bool:
    """A column of remarks is sparse too, but the periods do not start again at each remark."""
    if column.fault or not (column.kind == "text" or (column.kind == "number" and entities.is_named_as_entity(column))):
        return False
    starts = np.flatnonzero(~np.isnan(column.values))
    if not 1 < len(starts) <= len(table) / 2 or starts[0] or entities.count_of(column.values) < len(starts):
        return False
    groups = filled_down(column.values)
    others = (other.values for other in table.columns.values() if not np.isnan(other.values).any())
    repeating = (steps for steps in others if entities.count_of(steps) <= entities.LARGEST_SHARE * len(table))
    return any(entities.tells_apart(groups, steps) and entities.fills_grid(groups, steps) for steps in repeating)
