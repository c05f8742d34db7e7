"""A source's cells, before any is interpreted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice, zip_longest

import numpy as np

from app.tables import limits
from app.tables.cells import tidy
from app.tables.table import Rows

BATCH = 250
USUAL_CELL = 100  # characters at most


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that are not blank. A column is one string with a line per cell, which is small and fast to work on.

    For each row, `lines` give its place in the source and `widths` the number of cells that it came with.
    """

    columns: list[str]
    lines: Rows
    widths: Rows

    @classmethod
    def of(cls, rows: Iterable[list[str]], skip_lines: int = 0) -> "Grid":
        numbered = ((line, row) for line, row in enumerate(rows, 1) if line > skip_lines and any(map(str.strip, row)))
        pieces: list[list[str]] = []
        lines: list[int] = []
        widths: list[int] = []
        while batch := list(islice(numbered, BATCH)):
            numbers, cells = zip(*batch, strict=True)
            width = max(len(pieces), *map(len, cells))
            limits.check_extent(len(lines) + len(batch), width)
            pieces += [[""] * len(lines) for _ in range(width - len(pieces))]
            columns = zip_longest(*cells, fillvalue="")
            for piece, column in zip_longest(pieces, columns, fillvalue=[""] * len(batch)):
                piece.append(joined(column))
            lines += numbers
            widths += map(len, cells)
        return cls(["\n".join(piece) for piece in pieces], np.array(lines, np.intp), np.array(widths, np.intp))

    def __len__(self) -> int:
        return len(self.lines)

    def head(self, count: int) -> list[list[str]]:
        return tidy_rows(first_cells(column, count) for column in self.columns)

    def tail(self, count: int) -> list[list[str]]:
        return tidy_rows(last_cells(column, count) for column in self.columns)

    def after(self, count: int) -> "Grid":
        columns = [column.split("\n", count)[-1] for column in self.columns]
        return Grid(columns, self.lines[count:], self.widths[count:])

    def without(self, rows: list[int]) -> "Grid":
        if not rows:
            return self
        kept = np.ones(len(self), bool)
        kept[rows] = False
        flags = kept.tolist()
        columns = ["\n".join(compress(column.split("\n"), flags)) for column in self.columns]
        return Grid(columns, self.lines[kept], self.widths[kept])

    @cached_property
    def spacing(self) -> int:
        """2 if a blank line follows every row, as it does when a program has doubled the line endings."""
        return 2 if len(self) > 2 and np.diff(self.lines).min() == 2 else 1

    def follows_blank(self, row: int) -> bool:
        return row > 0 and self.lines[row] - self.lines[row - 1] > self.spacing


def first_cells(column: str, count: int) -> list[str]:
    """Splitting a whole column, even once, would copy all the rest of it."""
    cells = column[: count * USUAL_CELL].split("\n", count)
    return (cells if len(cells) > count else column.split("\n", count))[:count]


def last_cells(column: str, count: int) -> list[str]:
    cells = column[-count * USUAL_CELL :].rsplit("\n", count)
    return (cells if len(cells) > count else column.rsplit("\n", count))[-count:]


def joined(cells: Iterable[str]) -> str:
    listed = tuple(cells)
    text = "\n".join(listed)
    if text.count("\n") < len(listed):
        return text
    return "\n".join(cell.replace("\n", " ") for cell in listed)


def tidy_rows(columns: Iterable[list[str]]) -> list[list[str]]:
    return [list(map(tidy, row)) for row in zip(*columns, strict=True)]
