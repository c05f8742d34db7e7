"""Rows that sum other rows, though no word such as “total” marks them."""

from dataclasses import replace

import numpy as np

from app.tables.problems import first_few, quote
from app.tables.sums import Flags, Sums
from app.tables.table import Column, Floats, Rows, Table
from app.tables.wider_rows import wider_names
from app.text import Text

TOTALS_LEFT_OUT = Text("Left out as totals rather than observations: line @lines of the source.")
FEWEST_SUMMED = 3
MOST_CAPTIONS = 4
MOST_COMPARED = 12


def without_totals(table: Table) -> Table:
    table = without_subtotals(without_last_sums(table))
    if starts_with_sum(table):
        warning = Text("The first row equals the sum of those below. If it is a total, delete it.")
        return replace(table, notes=(*table.notes, warning))
    return table


def starts_with_sum(table: Table) -> bool:
    return len(table) > FEWEST_SUMMED and summed_columns(upside_down(table), -1) > 0


def upside_down(table: Table) -> Table:
    """Its numbers alone, with no copy made."""
    numeric = (column for column in table.columns.values() if column.kind == "number")
    return Table({column.name: Column(column.name, "number", column.values[::-1]) for column in numeric})


def without_last_sums(table: Table) -> Table:
    """One column can end in its own sum by chance, so that earns a warning; several cannot."""
    lines = np.arange(len(table)) if table.lines is None else table.lines
    set_apart = len(table) > 2 and lines[-1] - lines[-2] > np.diff(lines).min()
    below = 0
    if summed_columns(table, -1) > 1 or (set_apart and ends_in_means(table, 1)):
        below = 1
    elif summed_columns(table, -2) > 1 and ends_in_means(table, 2):
        below = 2
    if below:
        note = TOTALS_LEFT_OUT(lines=lines[-below:].tolist())
        return replace(table.head(len(table) - below), notes=(*table.notes, note))
    if summed_columns(table, -1):
        warning = Text("The last row equals the sum of those above. If it is a total, delete it.")
        return replace(table, notes=(*table.notes, warning))
    return table


def filled_at(table: Table, row: int) -> list[Floats]:
    numeric = (column.values for column in table.columns.values() if column.kind == "number")
    return [values for values in numeric if len(values) + row >= FEWEST_SUMMED and np.isfinite(values[row])]


def summed_columns(table: Table, row: int) -> int:
    """Students leave unlabelled sums under their data. Gives how many columns have one there, if all of them do."""
    count = 0
    for values in filled_at(table, row):
        above = np.nan_to_num(values[:row])
        if not np.isclose(above.sum(), values[row], rtol=1e-6, atol=0):
            return 0
        count += int(np.count_nonzero(above) >= FEWEST_SUMMED)
    return count


def ends_in_means(table: Table, below: int) -> bool:
    """Whether the last row holds, as rounded for display, the means of all rows but the last `below`."""
    filled = filled_at(table, -1)
    for values in filled:
        above = values[:-below][np.isfinite(values[:-below])]
        if not above.size or abs(above.mean() - values[-1]) > above.std() / 50:
            return False
    return len(filled) > 1


def without_subtotals(table: Table) -> Table:
    """A country and its districts among regions, or a group above or below its members."""
    captions = [column for column in table.columns.values() if column.kind == "text"][:MOST_CAPTIONS]
    if not captions:
        return table
    is_total, listed = np.zeros(len(table), bool), []
    for names in captions:
        if wider := wider_names(names):
            is_total = np.isin(names.values, wider)
            listed += names_in(names, is_total)
            break
    # With the country and its districts out, a region may still be the sum of its towns.
    is_sum, is_likely = summing_rows(table, np.flatnonzero(~is_total))
    if named := own_names(captions, is_sum):
        is_total |= is_sum
        listed += named
    if not is_pointed_out(table, is_likely) and (named := own_names(captions, is_likely)):
        warning = Text("These rows equal the sums of their neighbours: @names. If they are totals, delete them.")
        table = replace(table, notes=(*table.notes, warning(names=first_few(dict.fromkeys(named)))))
    if not listed:
        return table
    note = Text("Left out as totals of other rows: @names.")(names=first_few(dict.fromkeys(listed)))
    kept = table.take(np.flatnonzero(~is_total))
    columns = {name: with_used_categories(column) for name, column in kept.columns.items()}
    return replace(kept, columns=columns, notes=(*table.notes, note), taken=None)


def is_pointed_out(table: Table, is_likely: Flags) -> bool:
    """The sum of a whole table has a warning of its own."""
    if is_likely.sum() != 1:
        return False
    return bool((is_likely[-1] and summed_columns(table, -1)) or (is_likely[0] and starts_with_sum(table)))


def own_names(captions: list[Column], is_sum: Flags) -> list[str]:
    naming = next((names for names in captions if is_sum.any() and sets_apart(names, is_sum)), None)
    return names_in(naming, is_sum) if naming else []


def names_in(names: Column, is_chosen: Flags) -> list[str]:
    return [quote(str(names.cell(row) or "")) for row in np.flatnonzero(is_chosen).tolist()]


def sets_apart(names: Column, is_sum: Flags) -> bool:
    """Whether the sums have names of their own. A client who once pays two bills together is no total."""
    codes = np.nan_to_num(names.values, nan=-1)
    return bool(2 * is_sum.sum() > np.isin(codes, codes[is_sum]).sum())


def with_used_categories(column: Column) -> Column:
    if column.kind != "text":
        return column
    used = np.unique(column.values[~np.isnan(column.values)]).astype(np.intp).tolist()
    keys = tuple(column.keys[code] for code in used)
    numbers = tuple(column.numbers[code] for code in used) if column.numbers else ()
    values = np.where(np.isnan(column.values), np.nan, np.searchsorted(used, column.values))
    return replace(column, values=values, labels=keys, keys=keys, numbers=numbers)


def summing_rows(table: Table, among: Rows) -> tuple[Flags, Flags]:
    """The rows that are the sums of the rows right after them, or else right before them: surely, and likely."""
    columns = [column.values for column in table.columns.values() if column.kind == "number"]
    columns = [values[among] for values in columns[-MOST_COMPARED:]]
    columns = [np.where(np.isnan(values), 0, values) for values in columns if (np.abs(values) > 0).any()]
    is_total, is_likely = np.zeros((2, len(table)), bool)
    if columns and len(among) > FEWEST_SUMMED:
        proved, likely = Sums(columns).nested_totals()
        is_total[among[proved]] = is_likely[among[likely]] = True
    return is_total, is_likely
