"""Tables for download. Text stays text: no cell runs as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from numbers import Integral, Real

from app.locale import Language, decimal_mark, list_separator
from app.text import say

Cells = Iterable[Sequence[object]]
FORMULA_START = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
LONGEST_SHEET_NAME = 31
WIDEST_COLUMN = 50


class Share(float):
    """A fraction of one, which a workbook shows in per cent."""


def write_csv(rows: Cells, language: Language) -> bytes:
    """As Excel in that language saves it; the byte-order mark is how Excel recognises UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=list_separator(language))
    writer.writerows([csv_cell(cell, language) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")


def csv_cell(cell: object, language: Language) -> str:
    value = plain_value(cell, language)
    if isinstance(value, str):
        return "'" + value if FORMULA_START.match(value) else value
    written = repr(value).removesuffix(".0")
    return written.replace(".", decimal_mark(language))


def write_xlsx(sheets: Mapping[str, Cells], language: Language) -> bytes:
    """A sheet for each table, whose first row is its header."""
    import xlsxwriter  # Only downloads need it.

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        bold, percent = book.add_format({"bold": True}), book.add_format({"num_format": "0.0%"})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(sheet_name(title, [each.name for each in book.worksheets()]))
            widths: dict[int, int] = {}
            for line, row in enumerate(rows):
                for at, cell in enumerate(row):
                    value = plain_value(cell, language)
                    if isinstance(cell, date):
                        sheet.write_datetime(line, at, cell, day)
                    elif not isinstance(value, str):
                        sheet.write_number(line, at, value, percent if isinstance(cell, Share) else None)
                    elif value:
                        sheet.write_string(line, at, value, None if line else bold)
                        widths[at] = max(widths.get(at, 12), len(value) + 2)
            for at, width in widths.items():
                sheet.set_column(at, at, min(width, WIDEST_COLUMN))
            sheet.freeze_panes(1, 0)
    return output.getvalue()


def plain_value(cell: object, language: Language) -> str | int | float:
    """An undefined number is an empty cell."""
    if isinstance(cell, (int, Integral)):  # asking the abstract class takes several times as long
        return int(cell)
    if isinstance(cell, Real):
        return float(cell) if math.isfinite(cell) else ""
    return "" if cell is None else say(cell, language)


def sheet_name(title: str, taken: list[str]) -> str:
    name = re.sub(r"[][:*?/\\'\x00-\x1f]", " ", title)[:LONGEST_SHEET_NAME].strip() or "1"
    if name.lower() in map(str.lower, taken):
        return f"{name[: LONGEST_SHEET_NAME - 6]} ({len(taken) + 1})"
    return name
