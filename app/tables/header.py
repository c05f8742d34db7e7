"""Tells the rows that name a table's columns from titles above them and data below."""

import re
from collections.abc import Iterable
from itertools import accumulate, islice

import numpy as np

from app.tables.cells import is_gap, is_label, is_unit, is_value
from app.tables.dates import is_date
from app.tables.grid import Grid
from app.tables.numbers import parse_number, spelling
from app.tables.structure.entity_columns import ENTITY_WORDS
from app.tables.structure.time_names import time_role

HEAD = 40
# This many data rows in a row cannot be a preamble.
SURELY_DATA = 3
# With a word or a footnote's mark after it.
YEAR = re.compile(r"(19|20)[0-9]{2}( ?г\.?| год)?( ?[0-9]\)|\*+)?")


class Top:
    """The first rows, with the columns that hold data and, among them, those that hold numbers or dates."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows = grid.head(HEAD)
        lower = list(zip(*self.rows[len(self.rows) // 3 :], strict=True))
        self.used = [at for at, cells in enumerate(lower) if 3 * sum(map(bool, cells)) > len(cells)] or [0]
        self.numeric = [at for at in self.used if holds_values(lower[at])]
        self.dated = {at for at in self.numeric if holds_dates(lower[at])}

    def filled(self, at: int) -> list[str]:
        return [self.rows[at][column] for column in self.used if self.rows[at][column]]

    def over_numbers(self, at: int) -> list[str]:
        return [self.rows[at][column] for column in self.numeric if not is_gap(self.rows[at][column])]

    def is_caption(self, at: int) -> bool:
        """A title or a footnote fills one cell at the left."""
        cells, leftmost = self.filled(at), self.rows[at][self.used[0]]
        return not cells or (len(self.used) > 1 and cells == [leftmost] and is_label(leftmost))

    def is_periods(self, at: int) -> bool:
        """Years or dates that stand over columns of other numbers."""
        columns = [column for column in self.numeric if column not in self.dated]
        cells = {column: cell for column in columns if not is_gap(cell := self.rows[at][column])}
        periods = {column: cell for column, cell in cells.items() if not is_label(cell)}
        if len(periods) < 2:
            return False
        if not all(map(YEAR.fullmatch, periods.values())):
            return all(is_date(cell) and not spelling(cell) for cell in periods.values())
        years = [float(year[:4]) for year in periods.values()]
        if np.diff(np.unique(years)).max(initial=0) == 1:
            return True
        below = numbers_among(row[column] for row in self.rows[at + 1 :] for column in periods)
        return is_monotonic(years) and len(below) > 2 and not any(1000 < number < 4000 for number in below)

    def could_name(self, at: int) -> bool:
        cells = self.over_numbers(at)
        if self.is_caption(at) or not cells:
            return False
        if all(map(is_label, cells)):
            return True
        return self.is_periods(at) and at + 1 < len(self.rows) and not self.is_periods(at + 1)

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
        return dashes or self.numbers_columns(at) or self.names_time_column(at)

    def names_time_column(self, at: int) -> bool:
        """Under a header of several rows, pandas gives the first column's name a row of its own."""
        return 0 in self.dated and self.is_caption(at) and bool(time_role(self.rows[at][0]))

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
        named = [column for column in self.used if self.rows[first][column]]
        return not any(row[column] == self.rows[first][column] for row in below for column in named)

    def has_corner(self, at: int) -> bool:
        """Nothing, or a word such as “subject”, stands over a column that names every row, as in a two-way table."""
        corner, *names = [row[self.used[0]] for row in self.rows[at:]]
        all_named = len(names) > 1 and all(names) and len(set(names)) == len(names)
        is_stub = self.used[0] not in self.numeric or self.used[0] in self.dated
        is_heading = not corner or bool(re.fullmatch(ENTITY_WORDS, corner.lower()))
        return is_heading and all_named and is_stub and len(self.filled(at)) - bool(corner) == len(self.used) - 1 > 1

    def stands_apart(self, at: int) -> bool:
        """Numbers in order, each unlike those under it, may be doses or ages that name their columns."""
        columns = [column for column in self.numeric if column not in self.dated]
        numbers = numbers_among(self.rows[at][column] for column in columns)
        if len(numbers) < len(columns) or not is_monotonic(numbers):
            return False
        has_stub = self.used[0] not in columns
        for number, column in zip(numbers, columns, strict=True):
            below = numbers_among(row[column] for row in self.rows[at + 1 :])
            if len(below) < SURELY_DATA:
                return False
            only_whole = has_stub and number.is_integer() and 3 * sum(map(float.is_integer, below)) <= len(below)
            if not (only_whole or is_far(number, below)):
                return False
        return True

    def main_row(self, header: list[int]) -> int:
        """Of two full rows, names such as `inc` win over descriptions such as “Monthly income”."""

        def merit(at: int) -> tuple[bool, int, bool, int]:
            names = self.filled(at)
            is_terse = len(set(names)) == len(names) and not any(" " in name for name in names)
            is_periods = self.is_periods(at)
            return not self.is_units(at), len(names) + is_periods, is_terse or is_periods, at

        return max(header, key=merit)


def holds_values(cells: tuple[str, ...]) -> bool:
    if all(map(spelling, cells[: len(cells) // 2 + 1])):
        return True
    values = sum(map(is_value, cells))
    ends_short_column = len(cells) < 8 and is_value(cells[-1])
    return values > 0 and (2 * values >= len(cells) or values >= sum(map(is_label, cells)) or ends_short_column)


def holds_dates(cells: tuple[str, ...]) -> bool:
    last = list(islice(filter(is_value, reversed(cells)), SURELY_DATA))
    return 2 * sum(map(is_date, last)) > len(last)


def numbers_among(cells: Iterable[str]) -> list[float]:
    return [
        parse_number(cell) for cell in cells if len(cell) < 20 and spelling(cell) and not re.search("[(eEеЕ]", cell)
    ]


def is_monotonic(numbers: list[float]) -> bool:
    steps = np.diff(numbers)
    return len(numbers) > 1 and bool((steps > 0).all() or (steps < 0).all())


def is_far(number: float, others: list[float]) -> bool:
    """Further from the others than they are wide."""
    low, high = min(others), max(others)
    return not low - (high - low) <= number <= high + (high - low)
