"""Finds the table within a sheet: titles and the header above it, totals and footnotes below."""

import re
from dataclasses import dataclass

import numpy as np

from app.problems import Refusal
from app.tables.cells import is_label, is_slip, is_value
from app.tables.dates import is_date
from app.tables.grid import Grid
from app.tables.header import Top
from app.tables.options import ReadOptions, Separator
from app.tables.problems import first_few, quote
from app.tables.totals import TOTALS_LEFT_OUT
from app.text import Text

TAIL = 15
LONGEST_NAME = 200
TOTAL = re.compile(r"\n *(?:(?:итого|всего|общий итог)\b|(?:итог|(?:grand |sub)?totals?):? *$)", re.I | re.M)
QUICK_LOOK = ("тог", "ТОГ", "сего", "СЕГО", "otal", "OTAL")
SUMMARY = re.compile(
    r"(?:сумм[аы]|средн(?:ее|ие|яя)(?: значени[ея])?|ср\.? ?знач\.?|дисперсия|ско|медиана|sum|mean|average|σ|∑):?",
    re.IGNORECASE,
)
# These may be names too: Max, or SD for South Dakota.
STATISTIC = re.compile(
    r"(?:n|count|m(?:in|ax)(?:imum)?|median|var(?:iance)?|s\.?d|st(?:d|andard)?\.? ?(?:dev(?:iation)?)?"
    r"|мин(?:имум)?|макс(?:имум)?|сч[её]т|количество|ст(?:анд(?:артное)?)?\.? ?откл(?:онение)?)\.?:?",
    re.IGNORECASE,
)
# As a spreadsheet's own subtotals and pivot tables name theirs.
GROUP_TOTAL = re.compile(r"\n(?:[Tt]otal (.+)|(.+) (?:[Tt]otal|[Ии]того?))$", re.MULTILINE)
NOTE_START = re.compile(r"(?:sources?|notes?|источники?|примечани[ея])\b|\*|[0-9]\)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    body: Grid
    has_header: bool
    notes: list[Text]


def find_layout(grid: Grid, options: ReadOptions, separator: Separator) -> Layout:
    top = Top(grid)
    header = find_header(top, options)
    main = top.main_row(header) if header else None
    start = header[-1] + 1 if header else top.first_row()
    notes = []
    if skipped := [at for at in range(start) if at != main]:
        note = Text("Skipped above the data: @lines.")
        notes.append(note(lines=quoted_lines(grid, skipped, top.rows)))
    body = grid.after(start)
    if len(body):
        body = body.without(rows_below_data(body, top, bool(options.keep_totals), notes))
    if main is not None:
        check_widths(body, int(grid.widths[main]), separator, notes)
    given = [""] * len(grid.columns) if main is None else top.names(main, has_groups=main > header[0])
    if main is not None and main < header[-1] and top.names_time_column(header[-1]):
        given = [top.rows[header[-1]][0], *given[1:]]
    kept = [at for at, column in enumerate(body.columns) if given[at] or column.strip()]
    if main is None:
        notes.append(Text("No header was found, so the columns are named x1, x2…"))
    names = distinct_names([given[at] for at in kept], notes)
    body = Grid([body.columns[at] for at in kept], body.lines, body.widths)
    return Layout(names, body, main is not None, notes)


def find_header(top: Top, options: ReadOptions) -> list[int]:
    if options.header is False:
        return []
    if options.header and options.skip_lines is not None:
        return [0]
    if rows := top.header_rows():
        return rows
    first = top.first_row()
    if options.header or top.starts_with_names() or top.has_corner(first):
        return [first]
    if top.stands_apart(first):
        question = Text("Is @line the names of the columns, or data? Choose where the column names are.")
        raise Refusal(question(line=quoted_lines(top.grid, [first], top.rows)), field="header")
    return []


def quoted_lines(grid: Grid, rows: list[int], cells: dict[int, list[str]] | list[list[str]]) -> list[object]:
    quoted = []
    for at in rows:
        text = " ".join(filter(None, cells[at]))
        quoted.append(Text("line @line (“@text”)")(line=int(grid.lines[at]), text=quote(text)))
    return first_few(quoted)


def rows_below_data(body: Grid, top: Top, keep_totals: bool, notes: list[Text]) -> list[int]:
    """Footnotes and summaries at the end, and rows marked as totals anywhere."""
    totals = set() if keep_totals else marked_totals(body, top)
    tail = body.tail(TAIL)
    cells = dict(enumerate(tail, len(body) - len(tail)))
    if not keep_totals:
        totals.update(statistics_below(body, cells, top))
    footer: list[int] = []
    # Rows with no numbers are notes only if one above them opens the notes.
    wordy: list[int] = []
    for at, row in reversed(cells.items()):
        filled = [column for column in top.used if row[column]]
        if at in totals:
            continue
        if not filled:
            footer.append(at)
        elif opens_notes(row, filled, top, body.follows_blank(at)):
            is_prose = any(is_label(cells[below][column]) for below in wordy for column in top.numeric)
            if wordy and not (is_prose or body.follows_blank(at) or NOTE_START.match(row[filled[0]])):
                break
            footer += [*wordy, at]
            wordy = []
        elif not keep_totals and not wordy and is_summary(row[filled[0]], filled[0], top):
            totals.add(at)
        elif top.numeric and not has_data(row, top):
            wordy.append(at)
        else:
            break
    if len(footer) + len(totals) == len(body):
        return []
    if footer:
        note = Text("Skipped below the data: @lines.")
        notes.append(note(lines=quoted_lines(body, sorted(footer), cells)))
    if totals:
        notes.append(TOTALS_LEFT_OUT(lines=first_few(body.lines[sorted(totals)].tolist())))
    return [*footer, *totals]


def marked_totals(body: Grid, top: Top) -> set[int]:
    rows = set()
    for column in top.used[:2]:
        text, row, seen = "\n" + body.columns[column], 0, 0
        if not any(sign in text for sign in QUICK_LOOK):
            continue
        for found in TOTAL.finditer(text):
            row += text.count("\n", seen, found.start())
            seen = found.start()
            rows.add(row)
        if "otal" in text or "тог" in text:
            names = text.split("\n")[1:]
            known = set(names)
            totals = {found[0][1:] for found in GROUP_TOTAL.finditer(text) if (found[1] or found[2]) in known}
            rows.update(row for row, name in enumerate(names) if name in totals)
    return rows


def statistics_below(body: Grid, cells: dict[int, list[str]], top: Top) -> list[int]:
    """The last rows, if all are named as statistics and the first is set apart or is surely one."""
    found: list[int] = []
    for at, row in reversed(cells.items()):
        column = next((column for column, cell in enumerate(row) if cell), 0)
        if not (SUMMARY.fullmatch(row[column]) or STATISTIC.fullmatch(row[column])):
            break
        if body.follows_blank(at) or is_summary(row[column], column, top):
            found = list(range(at, len(body)))
    return found


def has_data(row: list[str], top: Top) -> bool:
    """A date among numbers, as in “Updated, 2024-06-28”, is not data."""
    for column in top.numeric:
        cell = row[column]
        if is_slip(cell) or (is_value(cell) and (column in top.dated or not is_date(cell))):
            return True
    return False


def opens_notes(row: list[str], filled: list[int], top: Top, follows_blank: bool) -> bool:
    cell = row[filled[0]]
    if not top.numeric or not (is_label(cell) or NOTE_START.match(cell)):
        return False
    if len(top.used) == 1:
        return follows_blank and is_label(cell)
    if len(filled) == 1:
        return filled[0] == top.used[0] or follows_blank
    is_set_off = follows_blank and any(is_label(row[column]) or is_date(row[column]) for column in top.numeric)
    return (is_set_off or bool(NOTE_START.match(cell))) and not has_data(row, top)


def is_summary(cell: str, column: int, top: Top) -> bool:
    """“Среднее” is also a level of education, so the word counts only among numbers or among distinct names."""
    above = [row[column] for row in top.rows]
    return bool(SUMMARY.fullmatch(cell)) and (column in top.numeric or len(set(above)) == len(above) > 5)


def check_widths(body: Grid, width: int, separator: Separator, notes: list[Text]) -> None:
    """A row with more cells than the header has shifted, usually at an unquoted decimal comma."""
    shifted = []
    for column in filter(str.strip, body.columns[width:]):
        first_filled = len(column) - len(column.lstrip())
        shifted.append(column.count("\n", 0, first_filled))
    short = np.flatnonzero(body.widths < width)
    if separator == "space":
        shifted += short[:1].tolist()
    if shifted:
        message = Text(
            "Line @line has @found cells, and the header has @width. Look for a stray or missing separator, "
            "such as a decimal comma between commas, or choose another separator."
        )
        row = min(shifted)
        raise Refusal(message(line=int(body.lines[row]), found=int(body.widths[row]), width=width), field="separator")
    if 0 < short.size < len(body):
        note = Text("These lines are shorter than the header, so their last cells count as empty: @lines.")
        notes.append(note(lines=first_few(body.lines[short].tolist())))


def distinct_names(given: list[str], notes: list[Text]) -> list[str]:
    given = [name[:LONGEST_NAME].strip() for name in given]
    names: list[str] = []
    for position, name in enumerate(given, 1):
        stem = candidate = name or f"x{position}"
        copy = 1
        while candidate in names or (candidate != name and candidate in given):
            copy += 1
            candidate = f"{stem}_{copy}"
        names.append(candidate)
    if renamed := [new for old, new in zip(given, names, strict=True) if old and old != new]:
        note = Text("Repeated names were numbered: @names.")
        notes.append(note(names=first_few(renamed)))
    return names
