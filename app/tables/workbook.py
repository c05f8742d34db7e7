"""A sheet of an XLSX, XLSB, XLS or ODS workbook as text."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from app.problems import Refusal
from app.tables import archive, limits, ods, xlsx
from app.tables.numbers import spelling
from app.tables.origin import MOST_PLACES, Origin
from app.tables.problems import first_few, quote
from app.tables.sheet import Markup, Place, Unreadable, address, sheet_text, written
from app.text import Text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
SAMPLE_ROWS = 50
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    ExpatError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    LookupError,
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((archive.SIGNATURE, OLD_OFFICE_SIGNATURE))


def is_xlsx(content: bytes) -> bool:
    try:
        return (
            content.startswith(archive.SIGNATURE) and xlsx.WORKBOOK in zipfile.ZipFile(io.BytesIO(content)).namelist()
        )
    except DAMAGE:
        return False


def workbook_text(content: bytes, wanted: str | None, for_numbers: bool) -> str:
    import python_calamine as calamine  # Only workbooks need it.

    try:
        markups = survey(content)
        try:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        except calamine.CalamineError:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(archive.repacked(content)))
        names = tuple(
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet and sheet.visible == calamine.SheetVisibleEnum.Visible
        )
        if wanted and wanted not in names:
            message = Text("There is no sheet “@name”. There are: @names.")
            raise Refusal(message(name=quote(wanted), names=first_few(names)), field="sheet")
        sheet = first_with_numbers(book, [wanted] if wanted else names, with_merges=not markups)
        markup = markups.get(sheet.name, Markup())
        if not markups:
            markup.merges = sheet.merged_cell_ranges
        rows = sheet.to_python(skip_empty_area=False)
    except (calamine.CalamineError, *DAMAGE):
        raise Unreadable from None
    for row, column in markup.uncalculated:
        if 0 <= row < len(rows) and column < len(rows[row]):
            rows[row][column] = ""
    merged = list(fill_merges(rows, markup.merges))
    origin = Origin(
        kind="sheet",
        sheet=sheet.name,
        sheets=names if len(names) > 1 else (),
        hidden=tuple(row for row in markup.hidden if row <= len(rows))[:MOST_PLACES],
        uncalculated=tuple(map(address, markup.uncalculated[:MOST_PLACES])),
        merged=tuple(map(address, merged[:MOST_PLACES])),
    )
    return sheet_text(rows, origin, for_numbers)


def survey(content: bytes) -> dict[str, Markup]:
    """Each sheet's markup. XLS and XLSB have none that we can look through, but calamine reports their merges."""
    if content.startswith(archive.SIGNATURE):
        with zipfile.ZipFile(io.BytesIO(content)) as members:
            archive.unpacked_size(members)
            if xlsx.WORKBOOK in members.namelist():
                return xlsx.survey(members)
            if ods.CONTENT in members.namelist():
                return ods.survey(members)
    return {}


def first_with_numbers(book: "CalamineWorkbook", names: Sequence[str], with_merges: bool) -> "CalamineSheet":
    """Homework often opens on a sheet with the wording of the task. If no sheet has numbers, the first is taken."""
    first = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=with_merges)
        last_row, last_column = sheet.end or (0, 0)
        limits.check_extent(last_row + 1, last_column + 1)
        if sum(map(has_number, sheet.to_python(nrows=SAMPLE_ROWS))) > 1:
            return sheet
        first = first or sheet
    if first is None:
        raise Unreadable
    return first


def has_number(row: Sequence[object]) -> bool:
    return any(spelling(written(cell)) for cell in row)


def fill_merges(rows: list[list[Any]], merges: list[tuple[Place, Place]]) -> Iterator[Place]:
    """Copies each merged cell over its area, and gives those that it copied.

    A title or a group of columns is not copied sideways: only a cell beside others and under a full row is.
    """
    room = limits.CELLS.most
    for (top, left), (bottom, right) in sorted(merges):
        if top >= len(rows) or left >= len(rows[top]) or rows[top][left] == "":
            continue
        row, above = rows[top], rows[top - 1] if top else [""] * len(rows[0])
        right = min(right, len(row) - 1)
        if "" in above[left : right + 1] or row.count("") == len(row) - 1:
            right = left
        lines, columns = range(top, min(bottom + 1, len(rows))), range(left, right + 1)
        room -= len(lines) * len(columns)
        if room < 0:  # Only merges that overlap can cover this much.
            raise Unreadable
        for line, column in product(lines, columns):
            rows[line][column] = row[left]
        if len(lines) * len(columns) > 1:
            yield top, left
