"""Which of a table's columns may say whose row it is: the firm's, the country's, the person's."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from app.tables.structure.time_columns import months_of
from app.tables.structure.time_names import LETTERS, time_role
from app.tables.table import Column, Floats, Table

ENTITY_WORDS = (
    "id|code|entity|unit|firm|company|bank|country|region|state|county|city|person|individual|subject|household"
    "|patient|farm|shop|store|school|ticker|symbol|brand|plant|branch|industry|district|province"
    "|код|объект|фирма|компания|предприятие|организация|банк|завод|филиал|отрасль|страна|регион|субъект|область|район"
    "|город|магазин|тикер|инн"
)
ENTITY_NAME = re.compile(
    rf"(?:.*[\W_])?(?:{ENTITY_WORDS})(?:[\W_]*(?:name|no|num|number|рф|№))?|(?:id|код)[\W_].*"
    r"|i|nr|[a-z]{1,9}(?<![aiu])id|[a-z]+code|gvkey|permno|iso[23]c?",
    re.IGNORECASE,
)
LARGEST_SHARE = 0.75
"""Of entities among rows. A column whose values seldom repeat is a measurement."""
FIRST_ROWS = 2000


def is_named_as_entity(column: Column) -> bool:
    return bool(ENTITY_NAME.fullmatch(column.name))


def grouping_columns(table: Table) -> Iterator[Column]:
    """Words or whole numbers that repeat."""
    for column in table.columns.values():
        values = column.values
        if column.fault or column.kind == "date" or np.nan_to_num(values[:FIRST_ROWS] % 1).any():
            continue
        known = values[~np.isnan(values)]
        if 2 * len(known) > len(values) and 1 < len(np.unique(known)) <= LARGEST_SHARE * len(known):
            yield column


def possible_entities(table: Table) -> list[Column]:
    """The likeliest first."""
    found = [column for column in grouping_columns(table) if not tells_time(column)]
    return sorted(found, key=lambda column: (not is_named_as_entity(column), column.kind != "text"))


def tells_time(column: Column) -> bool:
    return bool(time_role(column.name)) or column.name.lower() in LETTERS or months_of(column) is not None


def first_repeat(groups: Floats, steps: Floats) -> tuple[int, int] | None:
    """Two rows that share their group and their step."""
    order = np.lexsort((steps, groups))
    same = np.flatnonzero((np.diff(groups[order]) == 0) & (np.diff(steps[order]) == 0))
    return (int(order[same[0]]), int(order[same[0] + 1])) if same.size else None


def tells_apart(groups: Floats, steps: Floats) -> bool:
    return not (first_repeat(groups[:FIRST_ROWS], steps[:FIRST_ROWS]) or first_repeat(groups, steps))


def fills_grid(groups: Floats, steps: Floats) -> bool:
    """Whether half of all the pairs of a group and a step occur, which chance does not bring about."""
    return 2 * len(groups) > count_of(groups) * count_of(steps)


def count_of(values: Floats) -> int:
    return len(np.unique(values[~np.isnan(values)]))


def groups_alike(one: Column, other: Column) -> bool:
    """As a country's name and its code do."""
    return count_of(one.values) == count_of(other.values) == count_of(one.values + 1j * other.values)


def stacked_entities(table: Table) -> list[Column]:
    """Columns whose rows come one entity after another, or in the same turn again and again.

    One that is not named as entities needs a count beside it that starts again with each.
    """
    found = []
    for column in table.columns.values():
        values, is_named = column.values, is_named_as_entity(column)
        changes = np.diff(values) != 0
        if column.fault or not (is_named or np.count_nonzero(changes) < len(values) / 3):
            continue
        if 1 < (count := count_of(values)) <= len(values) / 2:
            in_blocks = np.count_nonzero(changes) == count - 1
            if is_named:
                is_stacked = in_blocks or np.array_equal(values[count:], values[:-count])
            else:
                is_counted = any(restarts(other, changes) for other in table.columns.values())
                is_stacked = in_blocks and is_counted and not tells_time(column)
            if is_stacked:
                found.append(column)
    return found


def restarts(column: Column, at: NDArray[np.bool_]) -> bool:
    """Whether it counts up or down by one, except between the rows that `at` marks."""
    jumps = np.diff(column.values)
    return column.kind == "number" and any(np.array_equal(jumps != step, at) for step in (1, -1))
