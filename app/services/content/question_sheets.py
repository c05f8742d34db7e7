"""A file of questions as rows of text: a workbook's sheets, CSV, or what Anki and Quizlet export."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from app.problems import OverLimit, Refusal
from app.services.content.displayed_cells import displayed_rows
from app.tables.as_text import as_text
from app.tables.options import ReadOptions
from app.tables.reader import read_rows
from app.tables.workbook import is_workbook
from app.text import Text

MAX_CARDS = 5000
SAMPLE_ROWS = 200
# In order of preference.
SIGNS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_ANKI_SIGNS = SIGNS | {"pipe": "|", "colon": ":", "space": " "}
_ANKI_HEADER = re.compile(r"#((?:separator|html|tags|columns|notetype|deck|guid|if matches)(?: column)?):(.*)")
_EXCEL_SEPARATOR = re.compile(r'"?sep=(.)"?\n')


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: list[str]
    line: str | None = None
    """The row as it stands in a text file, if it has no quoting."""
    unformatted: frozenset[int] = frozenset()
    """The cells that hold a number whose look in the sheet is not known."""

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell.strip()]


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[Row]
    """Those that are not blank."""
    name: str | None = None
    separator: str | None = None
    anki: dict[str, str] = field(default_factory=dict)
    """The header lines of Anki's export."""

    def anki_column(self, name: str) -> int | None:
        written = self.anki.get(f"{name} column", "").strip()
        return int(written) - 1 if re.fullmatch("[1-9][0-9]{0,3}", written) else None


def read_sheets(source: bytes, options: ReadOptions) -> list[Sheet]:
    """Every sheet that is not empty, or the one that `options` names."""
    if not is_workbook(source):
        return [_text_sheet(io.StringIO(as_text(source, options, for_numbers=False)[0]).readlines(), options)]
    first = read_rows(source, options)[1]
    names = [first.sheet] if options.sheet or not first.sheets else first.sheets
    sheets = (_workbook_sheet(source, str(name)) for name in names)
    return [sheet for sheet in sheets if sheet.rows]


def check_length(cards: int) -> None:
    if cards > MAX_CARDS:
        raise OverLimit(what=Text("Rows"), found=cards, limit=MAX_CARDS)


def _workbook_sheet(source: bytes, name: str) -> Sheet:
    displayed = displayed_rows(source, name, list(read_rows(source, ReadOptions(sheet=name))[0]))
    rows = (Row(number, cells, unformatted=unformatted) for number, (cells, unformatted) in enumerate(displayed, 1))
    return Sheet([row for row in rows if row.filled], name)


def _text_sheet(lines: list[str], options: ReadOptions) -> Sheet:
    headers = list(takewhile(bool, map(_ANKI_HEADER.match, lines)))
    anki = {header[1]: header[2] for header in headers if header}
    declared = _EXCEL_SEPARATOR.match(lines[0]) if lines else None
    skipped = 1 if declared else len(headers)
    lines = lines[skipped:]

    if options.separator:
        sign = SIGNS[options.separator]
    elif declared:
        sign = declared[1]
    elif named := anki.get("separator"):
        sign = _ANKI_SIGNS.get(named.strip().lower(), named[0])
    else:
        sign = _find_separator(lines)
    rows = [row for row in _rows(lines, sign, skipped) if not _is_blank(row, sign)]
    return Sheet(rows, separator=sign, anki=anki)


def _is_blank(row: Row, sign: str) -> bool:
    is_rule = sign == "|" and all(re.fullmatch(":?-+:?", row.cell(column)) for column in row.filled)
    return is_rule or not row.filled


def _find_separator(lines: list[str]) -> str:
    """Sentences hold commas and semicolons too, so the sign is the one that parts the most rows."""
    sample = [line[: csv.field_size_limit() // SAMPLE_ROWS] for line in islice(filter(str.strip, lines), SAMPLE_ROWS)]

    def merit(sign: str) -> tuple[float, int]:
        rows = list(csv.reader(sample, delimiter=sign, skipinitialspace=True))
        parted = sum(len(row) > 1 for row in rows) / max(len(rows), 1)
        stray_quotes = sum(cell.count('"') % 2 for row in rows for cell in row)
        return parted, -stray_quotes

    best = max(SIGNS.values(), key=merit)
    # An answer of many lines has one tab and may have a comma on each, but a stray tab leaves every row its commas.
    opens_with_tab = bool(sample) and "\t" in sample[0].strip()
    return "\t" if opens_with_tab and (merit(best)[0] < 1 or merit("\t")[0] >= 0.5) else best


def _rows(lines: list[str], sign: str, skipped: int) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in _quoted_rows(lines, sign, skipped):
            rows.append(row)
    except csv.Error:
        if sign != "\t":
            reason = Text("Row @row has an unpaired quotation mark, or a cell of over @size characters.")
            raise Refusal(reason(row=skipped + len(rows) + 1, size=csv.field_size_limit())) from None
        # Quizlet and the clipboard write `"Big" data` as it stands, with no quoting around it.
        return [Row(number, line.rstrip("\n").split(sign), line) for number, line in enumerate(lines, skipped + 1)]
    return rows


def _quoted_rows(lines: list[str], sign: str, skipped: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=sign, skipinitialspace=sign != " ", strict=True)
    for number, cells in enumerate(reader, skipped + 1):
        line = lines[reader.line_num - 1]
        is_unquoted = [cell.strip() for cell in line.split(sign)] == [cell.strip() for cell in cells]
        yield Row(number, cells, line if is_unquoted else None)
