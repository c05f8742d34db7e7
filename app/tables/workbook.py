"""An XLSX sheet as rows of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, time

from app.problems import Refusal
from app.tables import limits
from app.tables.numbers import spelling
from app.tables.options import Reading
from app.tables.problems import first_few, quote
from app.text import Text

ZIP_SIGNATURE, OLD_OFFICE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
PREFIX = rb"<(?:\w{1,20}:)?"
CELL_ADDRESS = re.compile(PREFIX + rb"c\s(?:[^<>]*?\s)?r\s*=\s*[\"']([A-Za-z]{1,7})([0-9]{1,10})[^<>]*+(?<!/)>")
UNADDRESSED_CELL = re.compile(PREFIX + rb"c(?:>|\s(?!r=|[^<>]*?\sr=))")
ROW_NUMBER = re.compile(PREFIX + rb"row\s[^<>]*?\br\s*=\s*[\"']([0-9]{1,10})")
ROW_START, STRING_START = (re.compile(PREFIX + tag + rb"[\s/>]") for tag in (rb"row", rb"si"))
STRING_USE = re.compile(rb"t=[\"']s[\"'][^<>]{0,200}>\s*" + PREFIX + rb"v>([0-9]{1,9})")
SAMPLE_ROWS = 50
CHUNK = 4 * limits.MEGABYTE
NOT_XLSX = Text(
    "This is not a readable XLSX workbook: it may be damaged, locked with a password or in another format "
    "(XLS, ODS, Numbers). Save it as XLSX or CSV, or copy the cells and paste them."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, OLD_OFFICE_SIGNATURE))


def read_sheet(content: bytes, wanted: str | None) -> tuple[Iterator[list[str]], Reading]:
    import python_calamine as calamine  # Only workbooks need it.

    try:
        check_size(content)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet and sheet.visible == calamine.SheetVisibleEnum.Visible
        )
        if wanted and wanted not in names:
            message = Text("There is no sheet “@name”. There are: @names.")
            raise Refusal(message(name=quote(wanted), names=first_few(names)), field="sheet")
        passed = set()
        # Homework often opens on a sheet with the wording of the task.
        for name in [wanted] if wanted else [*names, *names[:1]]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            is_last_resort = name in passed
            passed.add(name)
            if wanted or is_last_resort or sum(map(has_number, sheet.to_python(nrows=SAMPLE_ROWS))) > 1:
                rows = sheet.to_python(skip_empty_area=False)
                return (list(map(as_text, row)) for row in rows), Reading(sheets=names, sheet=name)
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Refusal(NOT_XLSX) from None
    raise Refusal(NOT_XLSX)


def has_number(row: Sequence[object]) -> bool:
    return any(spelling(as_text(cell)) for cell in row)


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        written = repr(cell).removesuffix(".0")
        return f"{written}0" if written[-4:-3] == "." and "e" not in written else written  # 1.234 could be thousands
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)


def check_size(content: bytes) -> None:
    """Calamine lays a sheet out as a full rectangle and copies shared strings, so both are measured first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal(NOT_XLSX)
        size = sum(member.file_size for member in archive.infolist())
        limits.UNPACKED_MEGABYTES.check(size / limits.MEGABYTE)
        strings = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
        lengths = dict(enumerate(map(len, STRING_START.split(archive.read(strings[0]))[1:]))) if strings else {}
        for member in archive.infolist():
            extent = Extent()
            for xml in pieces(archive, member):
                extent.include(xml)
                size += sum(lengths.get(int(index), 0) for index in STRING_USE.findall(xml))
                limits.UNPACKED_MEGABYTES.check(size / limits.MEGABYTE)


def pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's bytes, cut between rows. Reading to the end also proves that its declared size is true."""
    with archive.open(member) as stream:
        rest = b""
        while chunk := stream.read(CHUNK):
            whole, end, rest = (rest + chunk).rpartition(b"row>")
            yield whole + end
        yield rest


class Extent:
    """The rectangle that a sheet's filled cells span."""

    def __init__(self) -> None:
        self.rows = self.columns = self.rows_seen = 0

    def include(self, xml: bytes) -> None:
        addresses = CELL_ADDRESS.findall(xml)
        self.rows = max([self.rows, *(int(row) for row in {row for _, row in addresses})])
        self.columns = max([self.columns, *map(column_number, {letters for letters, _ in addresses})])
        if UNADDRESSED_CELL.search(xml):
            rows = ROW_START.split(xml)
            self.rows_seen += len(rows) - 1
            self.rows = max([self.rows, self.rows_seen, *map(int, ROW_NUMBER.findall(xml))])
            self.columns = max([self.columns, *(len(UNADDRESSED_CELL.findall(row)) for row in rows)])
        limits.check_extent(self.rows, self.columns)


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))
