"""An uploaded list as the text that could have been pasted."""

import io
import re
import zipfile

from app.problems import OverLimit, Problem, Refusal
from app.services.content.list_documents import document_lines
from app.services.content.list_rows import rows_as_lines
from app.services.content.question_sheets import read_sheets
from app.tables import archive
from app.tables.as_text import as_text
from app.tables.limits import MEGABYTE
from app.tables.options import ReadOptions
from app.tables.workbook import DAMAGE, is_workbook
from app.text import Text

MOST_MEGABYTES = 5
MOST_UNPACKED_MEGABYTES = 20
FIELD = "file"
_PARTING_COMMA = re.compile(r"^[0-9.]+,|,[^\s0-9]")  # as against one in a sentence, or in a decimal
OTHER_KIND = Text("This kind of file cannot be read. Save it as DOCX, XLSX or text, or paste its questions.")


def list_text(content: bytes, name: str) -> str:
    if len(content) > MOST_MEGABYTES * MEGABYTE:
        what = Text("Size of the file, MB")
        raise OverLimit(field=FIELD, what=what, found=len(content) / MEGABYTE, limit=MOST_MEGABYTES)
    try:
        return "\n".join(_lines(content, name.lower()))
    except Problem as problem:
        raise Refusal(problem.message, FIELD) from None


def _lines(content: bytes, name: str) -> list[str]:
    if name.endswith(".doc") or content.startswith((b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")):
        raise Refusal(OTHER_KIND)
    if content.startswith(archive.SIGNATURE) and (kind := _document_kind(content)):
        return document_lines(content, kind)
    if not is_workbook(content) and not name.endswith((".csv", ".tsv")):
        return [as_text(content, ReadOptions(), for_numbers=False)[0]]
    sheets, lines = read_sheets(content, ReadOptions()), []
    for sheet in sheets:
        lines += [f"# {sheet.name}"] * (len(sheets) > 1)
        is_one_column = sheet.separator == "," and not any(_PARTING_COMMA.search(row.line or "") for row in sheet.rows)
        lines += rows_as_lines([[row.line] if is_one_column and row.line else row.cells for row in sheet.rows])
    return lines


def _document_kind(content: bytes) -> str | None:
    try:
        members = zipfile.ZipFile(io.BytesIO(content))
    except DAMAGE:
        raise Refusal(OTHER_KIND) from None
    size = archive.unpacked_size(members) / MEGABYTE
    if size > MOST_UNPACKED_MEGABYTES:
        raise OverLimit(what=Text("Size of the file when unpacked, MB"), found=size, limit=MOST_UNPACKED_MEGABYTES)
    if any(name.startswith("word/") for name in members.namelist()):
        return "docx"
    return "odt" if b"opendocument.text" in content[:100] else None
