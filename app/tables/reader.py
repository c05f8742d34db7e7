"""The one way in for a table, pasted or uploaded."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from app.problems import Refusal
from app.tables import bulk, delimited, limits, workbook
from app.tables.columns import Cells, date_column, meanings_in, number_column, text_column
from app.tables.grid import Grid
from app.tables.layout import TOTALS_LEFT_OUT, find_layout
from app.tables.options import Decimal, Reading, ReadOptions
from app.tables.orientation import runs_sideways, transposed
from app.tables.problems import first_few
from app.tables.remarks import category_remarks, ends_in_means, number_remarks, summed_columns
from app.tables.table import Column, Table
from app.text import Text

__all__ = ["ReadOptions", "read_rows", "read_table"]

Content = str | Iterator[list[str]]
NO_DATA = Text("The table has no rows of data.")


def read_rows(source: str | bytes, options: ReadOptions | None = None) -> tuple[Iterator[list[str]], Reading]:
    """Every row of cells as written, blank ones included, with nothing interpreted."""
    content, reading = opened(source, options or ReadOptions())
    return rows_of(content, reading), reading


def read_table(source: str | bytes, options: ReadOptions | None = None) -> Table:
    """Raises a Problem if there is no table to read. A fault in one column waits until that column is used."""
    options = options or ReadOptions()
    content, reading = opened(source, options)
    read = partial(table_of, reading=reading, options=options)
    table = bulk.read_in_bulk(content, read) if isinstance(content, str) and not options.transposed else None
    table = table or read(content)
    limits.ROWS.check(len(table))
    return table if options.keep_totals else without_bare_totals(table)


def opened(source: str | bytes, options: ReadOptions) -> tuple[Content, Reading]:
    limits.MEGABYTES.check(len(source) / limits.MEGABYTE)
    if isinstance(source, bytes) and workbook.is_workbook(source):
        return workbook.read_sheet(source, options.sheet)
    if isinstance(source, str):
        # JSON can carry half of a surrogate pair, which no encoding can write back.
        text, encoding = source.encode(errors="replace").decode(), None
    else:
        text, encoding = delimited.decode(source, options.encoding)
    text = delimited.clean(text)
    separator = options.separator or delimited.find_separator(text.split("\n", options.skip_lines or 0)[-1])
    return text, Reading(encoding=encoding, separator=separator)


def rows_of(content: Content, reading: Reading) -> Iterator[list[str]]:
    return delimited.split(content, reading.separator or "none") if isinstance(content, str) else content


def table_of(content: Content, reading: Reading, options: ReadOptions) -> Table:
    if isinstance(content, str) and reading.separator != "space" and bulk.is_long(content) and '"' not in content:
        grid = Grid.of_unquoted(content, delimited.SIGNS[reading.separator or "none"], options.skip_lines or 0)
    else:
        grid = Grid.of(rows_of(content, reading), options.skip_lines or 0)
    if not len(grid):
        raise Refusal(NO_DATA)
    notes = list(sheet_remarks(reading, options))
    if runs_sideways(grid) if options.transposed is None else options.transposed:
        if len(grid) > 1:
            notes.append(Text("Each line is read as a variable."))
        grid = transposed(grid)
    layout = find_layout(grid, options, reading.separator)
    del grid
    body = with_inner_gaps(layout.body) if len(layout.names) == 1 else layout.body
    if not len(body) or not layout.names:
        raise Refusal(NO_DATA)
    notes += layout.notes
    written = [Cells(name, text, body.lines) for name, text in zip(layout.names, body.columns, strict=True)]
    columns, decimals = interpret(written, options, reading, notes)
    return Table(columns, tuple(notes), body.lines, replace(reading, decimals=decimals, header=layout.has_header))


def interpret(
    written: list[Cells], options: ReadOptions, reading: Reading, notes: list[Text]
) -> tuple[dict[str, Column], tuple[Decimal, ...]]:
    numeric = [cells for cells in written if cells.name not in options.as_text and cells.holds_numbers]
    proved = {mark for cells in numeric for mark in cells.decimals}
    grouped = any(each.grouped for cells in numeric for each in cells.spellings.values())
    # Semicolons come from a locale where a point may part thousands.
    presumed: Decimal | None = None if reading.separator == "semicolon" else "point"
    columns, used = {}, set()
    for cells in written:
        if cells in numeric:
            meanings = meanings_in(cells, proved, presumed, grouped)
            if options.decimal:
                meanings = dict.fromkeys(meanings, options.decimal)
            elif reading.sheet and meanings["comma"] == "point" and not grouped:
                # A workbook's own numbers come with a point, which says nothing of those typed as text.
                meanings["comma"] = None
            columns[cells.name] = number_column(cells, meanings)
            used |= cells.decimals | {meaning for mark in cells.doubts if (meaning := meanings[mark])}
            notes += number_remarks(cells, any(meanings[mark] not in (mark, None) for mark in cells.doubts))
        elif cells.name not in options.as_text and cells.holds_dates:
            columns[cells.name] = date_column(cells, options.day_first)
        else:
            columns[cells.name] = text_column(cells)
            notes += category_remarks(cells)
    return columns, () if reading.sheet else tuple(sorted(used))


def with_inner_gaps(body: Grid) -> Grid:
    """In a table of one column, a blank line is an empty cell, unless the whole text is double-spaced."""
    steps = np.diff(body.lines)
    if (steps == 1).all() or (len(steps) > 2 and (steps == 2).all()):
        return body
    lines = np.arange(body.lines[0], body.lines[-1] + 1)
    cells = dict(zip(body.lines.tolist(), body.columns[0].split("\n"), strict=True))
    return Grid(["\n".join(cells.get(line, "") for line in lines.tolist())], lines, np.ones_like(lines))


def sheet_remarks(reading: Reading, options: ReadOptions) -> Iterator[Text]:
    if len(reading.sheets) > 1 and not options.sheet:
        note = Text("Sheet “@sheet” was read. The workbook has: @sheets.")
        yield note(sheet=reading.sheet, sheets=first_few(reading.sheets))


def without_bare_totals(table: Table) -> Table:
    """One column can end in its own sum by chance, so that earns a warning; several cannot."""
    lines = np.arange(len(table)) if table.lines is None else table.lines
    set_apart = len(table) > 2 and lines[-1] - lines[-2] > 1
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
