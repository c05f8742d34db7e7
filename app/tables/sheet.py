"""The cells of a binary file, written as text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from app.problems import Problem
from app.tables import limits
from app.tables.origin import Origin
from app.text import Text

Place = tuple[int, int]
"""A row and a column, from 0."""
NEEDS_QUOTES = re.compile('["\\t\\n\\r]')
HALF_A_SECOND = timedelta(milliseconds=500)


class Unreadable(Problem):
    wording = Text(
        "This file cannot be read: it may be damaged, too large, locked with a password or in another format. "
        "Save it as XLSX or CSV, or copy the cells and paste them."
    )


@dataclass
class Markup:
    """What calamine does not tell of a sheet. `hidden` rows count from 1, and a merge is its two corners."""

    hidden: list[int] = field(default_factory=list)
    uncalculated: list[Place] = field(default_factory=list)
    merges: list[tuple[Place, Place]] = field(default_factory=list)


def sheet_text(rows: Iterable[Iterable[object]], origin: Origin, for_numbers: bool) -> str:
    """What a spreadsheet would put on the clipboard, under the origin's line."""
    write = unmistakable if for_numbers else written
    lines = []
    size = 0
    for row in rows:
        lines.append(line_of(list(map(write, row))))
        size += len(lines[-1])
        limits.UNPACKED_MEGABYTES.check(size / limits.MEGABYTE)
    return "".join([origin.line, *lines])


def line_of(cells: list[str]) -> str:
    """Several times quicker than `csv.writer`, because few rows need quotation marks."""
    if NEEDS_QUOTES.search("".join(cells)):
        cells = ['"' + cell.replace('"', '""') + '"' if NEEDS_QUOTES.search(cell) else cell for cell in cells]
    return "\t".join(cells) + "\n"


def unmistakable(cell: object) -> str:
    """The number 1.234 is written 1.2340, so that it cannot be taken for thousands."""
    if not isinstance(cell, float):
        return written(cell)
    digits = repr(cell).removesuffix(".0")
    return digits + "0" if digits[-4:-3] == "." and "e" not in digits else digits


def written(cell: object) -> str:
    """Times are stored as inexact fractions of a day, so they are rounded to the second."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime):
        moment = (min(cell, datetime.max - HALF_A_SECOND) + HALF_A_SECOND).replace(microsecond=0)
        return str(moment).removesuffix(" 00:00:00")
    if isinstance(cell, time):
        return clock(datetime.combine(date.min, cell) - datetime.min)
    if isinstance(cell, timedelta):
        return clock(cell)
    return "" if cell is None else str(cell)


def clock(duration: timedelta) -> str:
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if duration < timedelta() else ""
    return f"{sign}{hours}:{minutes:02}:{seconds:02}"


def address(place: Place) -> str:
    row, column = place
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters = chr(ord("A") + letter) + letters
        column -= 1
    return f"{letters}{row + 1}"
