"""Finds the table within a sheet: titles and the header above it, totals and footnotes below."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from app.problems import Refusal
from app.tables.cells import is_gap, is_label, is_unit, is_value
from app.tables.grid import Grid
from app.tables.options import ReadOptions, Separator
from app.tables.problems import first_few, quote
from app.text import Text

HEAD, TAIL = 40, 15
LONGEST_NAME = 200
# This many data rows in a row cannot be a preamble.
SURELY_DATA = 3
TOTAL = re.compile(r"\n *(?:(?:итого|всего|общий итог)\b|(?:итог|(?:grand |sub)?totals?):? *$)", re.I | re.M)
SUMMARY = re.compile(
    r"(?:сумм[аы]|средн(?:ее|ие|яя)(?: значени[ея])?|ср\.? ?знач\.?|дисперсия|ско|медиана|sum|mean|average|σ|∑):?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    body: Grid
    has_header: bool
    notes: list[Text]


class Top:
    """The first rows, with the columns that hold data and, among them, those that hold numbers or dates."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows = grid.head(HEAD)
        lower = list(zip(*self.rows[len(self.rows) // 3 :], strict=True))
        self.used = [at for at, cells in enumerate(lower) if 3 * sum(map(bool, cells)) > len(cells)] or [0]
        self.numeric = [at for at in self.used if holds_values(lower[at])]

    def filled(self, at: int) -> list[str]:
        return [self.rows[at][column] for column in self.used if self.rows[at][column]]

    def over_numbers(self, at: int) -> list[str]:
        return [self.rows[at][column] for column in self.numeric if not is_gap(self.rows[at][column])]

    def is_caption(self, at: int) -> bool:
        """A title or a footnote fills one cell at the left."""
        cells = self.filled(at)
        return not cells or (len(self.used) > 1 and cells == [self.rows[at][self.used[0]]] and is_label(cells[0]))

    def is_years(self, at: int) -> bool:
        years = [cell for cell in self.over_numbers(at) if not is_label(cell)]
        if len(years) < 2 or not all(re.fullmatch(r"(19|20)[0-9]{2}( ?г\.?| год)?", year) for year in years):
            return False
        return np.diff(np.unique([int(year[:4]) for year in years])).max(initial=0) == 1

    def could_name(self, at: int) -> bool:
        cells = self.over_numbers(at)
        if self.is_caption(at) or not cells:
            return False
        years = self.is_years(at) and at + 1 < len(self.rows) and not self.is_years(at + 1)
        return years or all(map(is_label, cells))

    def is_units(self, at: int) -> bool:
        return self.numbers_columns(at) or all(map(is_unit, self.over_numbers(at)))

    def numbers_columns(self, at: int) -> bool:
        """Printed tables count their columns under the header. Data can begin 1, 2, 3 too, so more proof is needed."""
        cells = self.filled(at)
        counts = len(cells) > 2 and cells == [str(number + 1) for number in range(len(self.used))]
        below = [row[self.used[0]] for row in self.rows[at + 1 : at + 4]]
        return counts and (self.used[0] not in self.numeric or below == ["1", "2", "3"])

    def ends_header(self, at: int) -> bool:
        dashes = len(self.used) > 1 and set(self.filled(at)) <= set("-–—")
        return dashes or self.numbers_columns(at)

    def names(self, at: int, has_groups: bool) -> list[str]:
        """A name that is blank or repeats takes in the merged cell above it."""
        names = self.rows[at]
        if not has_groups or len(self.used) == 1:
            return names
        groups: Iterable[str] = accumulate(self.rows[at - 1], lambda left, cell: cell or left)
        return [
            f"{group} {name}".strip() if name and names.count(name) > 1 else name or above
            for name, above, group in zip(names, self.rows[at - 1], groups, strict=True)
        ]

    def first_row(self) -> int:
        return next((at for at in range(len(self.rows)) if not self.is_caption(at)), 0)

    def header_rows(self) -> list[int]:
        """The rows right above the data that hold names, their groups or their units."""
        run: list[int] = []
        data: list[int] = []
        for at in range(len(self.rows)):
            if self.could_name(at):
                wider = all(len(self.filled(at)) > len(self.filled(above)) for above in run + data)
                if run and run[-1] == at - 1 and not self.grid.follows_blank(at):
                    run.append(at)
                elif not data or wider or self.grid.follows_blank(at):
                    run, data = [at], []
            elif run[-1:] == [at - 1] and self.ends_header(at):
                run.append(at)
            elif not self.is_caption(at) and self.over_numbers(at):
                data.append(at)
                if sum(2 * len(self.filled(row)) > len(self.used) for row in data) >= SURELY_DATA and run:
                    break
        return run

    def starts_with_names(self) -> bool:
        """For a table whose header does not stand out as a row of words over numbers."""
        first = self.first_row()
        if self.numeric:
            return any(map(is_label, self.over_numbers(first)))
        below = self.rows[first + 1 :]
        return not any(row[column] == self.rows[first][column] != "" for row in below for column in self.used)


def holds_values(cells: tuple[str, ...]) -> bool:
    values = sum(map(is_value, cells))
    return values > 0 and (
        2 * values >= len(cells) or values >= sum(map(is_label, cells)) or (is_value(cells[-1]) and len(cells) < 8)
    )


def find_layout(grid: Grid, options: ReadOptions, separator: Separator | None) -> Layout:
    top = Top(grid)
    first = top.first_row()
    header = [] if options.header is False else top.header_rows()
    if options.header and (options.skip_lines is not None or not header):
        header = [0 if options.skip_lines is not None else first]
    elif not header and options.header is None and top.starts_with_names():
        header = [first]
    main = max(header, key=lambda at: (not top.is_units(at), len(top.filled(at)) + top.is_years(at), at), default=None)
    start = header[-1] + 1 if header else first
    notes = []
    if skipped := [at for at in range(start) if at != main]:
        note = Text("Skipped above the data: @lines.")
        notes.append(note(lines=quoted_lines(grid, skipped, top.rows)))
    body = grid.after(start)
    if len(body):
        body = body.without(rows_below_data(body, top, bool(options.keep_totals), notes))
    if main is not None and separator:
        check_widths(body, int(grid.widths[main]), separator, notes)
    given = [""] * len(grid.columns) if main is None else top.names(main, has_groups=main > header[0])
    kept = [at for at, column in enumerate(body.columns) if given[at] or column.strip()]
    if main is None:
        notes.append(Text("No header was found, so the columns are named x1, x2…"))
    names = distinct_names([given[at] for at in kept], notes)
    return Layout(names, Grid([body.columns[at] for at in kept], body.lines, body.widths), main is not None, notes)


def quoted_lines(grid: Grid, rows: list[int], cells: dict[int, list[str]] | list[list[str]]) -> list[object]:
    line = Text("line @line (“@text”)")
    return first_few(line(line=int(grid.lines[at]), text=quote(" ".join(filter(None, cells[at])))) for at in rows)


def rows_below_data(body: Grid, top: Top, keep_totals: bool, notes: list[Text]) -> list[int]:
    """Footnotes and summaries at the end, and rows marked as totals anywhere."""
    totals = set() if keep_totals else marked_totals(body, top)
    tail = body.tail(TAIL)
    cells = dict(enumerate(tail, len(body) - len(tail)))
    footer = []
    for at, row in reversed(cells.items()):
        filled = [column for column in top.used if row[column]]
        if at in totals:
            continue
        if not filled or is_footnote(row, filled, top, body.follows_blank(at)):
            footer.append(at)
        elif not keep_totals and is_summary(row[filled[0]], filled[0], top):
            totals.add(at)
        else:
            break
    if len(footer) + len(totals) == len(body):
        return []
    if footer:
        note = Text("Skipped below the data: @lines.")
        notes.append(note(lines=quoted_lines(body, footer[::-1], cells)))
    if totals:
        notes.append(TOTALS_LEFT_OUT(lines=first_few(body.lines[sorted(totals)].tolist())))
    return [*footer, *totals]


TOTALS_LEFT_OUT = Text("Left out as totals rather than observations: line @lines of the source.")


def marked_totals(body: Grid, top: Top) -> set[int]:
    rows = set()
    for column in top.used[:2]:
        text, row, seen = "\n" + body.columns[column], 0, 0
        for found in TOTAL.finditer(text):
            row += text.count("\n", seen, found.start())
            seen = found.start()
            rows.add(row)
    return rows


def is_footnote(row: list[str], filled: list[int], top: Top, follows_blank: bool) -> bool:
    cell = row[filled[0]]
    if len(filled) > 1 or not top.numeric or not is_label(cell):
        return False
    return follows_blank if len(top.used) == 1 else filled[0] == top.used[0]


def is_summary(cell: str, column: int, top: Top) -> bool:
    """“Среднее” is also a level of education, so the word counts only among numbers or among distinct names."""
    above = [row[column] for row in top.rows]
    return bool(SUMMARY.fullmatch(cell)) and (column in top.numeric or len(set(above)) == len(above) > 5)


def check_widths(body: Grid, width: int, separator: Separator, notes: list[Text]) -> None:
    """A row with more cells than the header has shifted, usually at an unquoted decimal comma."""
    extra = [len(column) - len(column.lstrip()) for column in body.columns[width:] if column.strip()]
    shifted = [
        column.count("\n", 0, at) for column, at in zip(filter(str.strip, body.columns[width:]), extra, strict=True)
    ]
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
