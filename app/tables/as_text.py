"""Every source becomes text before it is read. The page holds that same text, so it cannot read a file differently."""

import re
from functools import partial
from typing import NamedTuple

from app.problems import Refusal
from app.tables import limits, variables, workbook
from app.tables.decoding import decode, encoding_of
from app.tables.isolation import isolated
from app.tables.options import Reading, ReadOptions
from app.tables.origin import split_origin
from app.text import Text

INVISIBLE = "\ufeff\u200b\u200e\u200f\u202a\u202c\x00"
WEB_PAGE = re.compile(r"\s*<(?:html|\?xml|!doctype)\b", re.IGNORECASE)


class CleanText(NamedTuple):
    """What `as_text` has given already, and need not go through again."""

    text: str


def as_text(source: str | bytes | CleanText, options: ReadOptions, for_numbers: bool = True) -> tuple[str, Reading]:
    """Lines keep their numbers. Unless it is `for_numbers`, no zero is added to settle what 1.234 means."""
    if isinstance(source, CleanText):
        limits.MEGABYTES.check(len(source.text) / limits.MEGABYTE)
        return source.text, stated_reading(source.text)
    limits.MEGABYTES.check(len(source) / limits.MEGABYTE)
    if isinstance(source, bytes) and not (workbook.is_workbook(source) or variables.holds_variables(source)):
        encoding = options.encoding or encoding_of(source)
        text, reading = decode(source, encoding), Reading(encoding=encoding)
    else:
        text = source if isinstance(source, str) else converted(source, options, for_numbers)
        # JSON can carry half of a surrogate pair, which no encoding can write back.
        encoding = "utf-8"
        text = decode(text.encode(errors="replace"), encoding)
        reading = stated_reading(text)
    for sign in INVISIBLE:
        if sign.encode(encoding, "ignore") and sign in text:  # far quicker than a replacement that finds nothing
            text = text.replace(sign, "")
    if WEB_PAGE.match(text):
        raise Refusal(Text("This is a web page or XML. Open it in a spreadsheet, and save it as XLSX or CSV."))
    if (breaks := text.count("\n")) >= limits.most_lines(1):
        limits.check_extent(text.rstrip("\n;,\t ").count("\n") + 1, 1)
        limits.check_cells(breaks)
    return text, reading


def stated_reading(text: str) -> Reading:
    origin, _ = split_origin(text)
    sheets = origin.sheets or ((origin.sheet,) if origin.sheet else ())
    return Reading(sheets=sheets, sheet=origin.sheet, encoding=origin.encoding)


def converted(content: bytes, options: ReadOptions, for_numbers: bool) -> str:
    if variables.holds_variables(content):
        return isolated(partial(variables.variables_text, content, options.encoding, for_numbers))
    read = partial(workbook.workbook_text, content, options.sheet, for_numbers)
    # An XLSX file is measured in full beforehand, and is too common to start a process for.
    return read() if workbook.is_xlsx(content) else isolated(read)
