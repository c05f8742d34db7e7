"""A grid as tables that fit the page: in smaller type if need be, and then in parts that repeat the first column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real

from app.calculators.framework import Col, Grid, Numbers
from app.calculators.output.word import pandoc
from app.calculators.output.word.look import CELL_PADDING, CELL_SIZES, TEXT_WIDTH, cell_style
from app.calculators.output.word.pandoc import NO_ATTRIBUTES, Node, node
from app.calculators.output.word.prose import Prose

MOST_WHOLE_ROWS = 100
MOST_UNBROKEN_ROWS = 20
LONGEST_WORD = 0.45 * TEXT_WIDTH


@dataclass(frozen=True, slots=True)
class _Column:
    """`cells` begin with the heading. `least` and `most` are its widths when it wraps and when it does not."""

    cells: list[object]
    digits: int
    is_numeric: bool
    least: float
    most: float


def printed_rows(grid: Grid) -> list[int]:
    """Paper has more room than a screen."""
    return list(range(len(grid))) if len(grid) <= MOST_WHOLE_ROWS else grid.shown_rows()


def tables(grid: Grid, prose: Prose) -> Iterator[Node]:
    rows = printed_rows(grid)
    for size in CELL_SIZES:
        first, *rest = columns = [_measured(column, grid, rows, prose, size) for column in grid.columns]
        if sum(column.least for column in columns) <= TEXT_WIDTH:
            break
    bold = [False, *(row in grid.highlight for row in rows), *[True] * grid.has_totals]
    part = [first]
    for column in rest:
        if len(part) > 1 and sum(each.least for each in [*part, column]) > TEXT_WIDTH:
            yield _table(part, bold, prose, size)
            part = [first]
        part.append(column)
    yield _table(part, bold, prose, size)


def _measured(column: Col, grid: Grid, rows: Sequence[int], prose: Prose, size: int) -> _Column:
    cells: list[object] = [column.title, *(column.values[row] for row in rows)]
    cells += ["" if column.total is None else column.total] * grid.has_totals
    widths = [prose.widths(cell, column.digits, size) for cell in cells]
    numbers = [isinstance(cell, Real | Numbers) for cell in cells]
    unbroken = max(whole if is_number else word for (word, whole), is_number in zip(widths, numbers, strict=True))
    margin = 2 * CELL_PADDING + 2
    least, most = min(unbroken, LONGEST_WORD), min(max(whole for _, whole in widths), TEXT_WIDTH)
    return _Column(cells, column.digits, any(numbers), least + margin, most + margin)


def _widths(columns: Sequence[_Column]) -> list[float]:
    least, most = sum(column.least for column in columns), sum(column.most for column in columns)
    if most <= TEXT_WIDTH:
        return [column.most + (TEXT_WIDTH - most) / len(columns) for column in columns]
    share = max(TEXT_WIDTH - least, 0) / max(most - least, 1)
    return [column.least + share * (column.most - column.least) for column in columns]


def _table(columns: Sequence[_Column], bold: Sequence[bool], prose: Prose, size: int) -> Node:
    def cell(column: _Column, row: int) -> list[object]:
        # Word takes a formula that is alone in its paragraph for a displayed one.
        inlines = prose.inlines(column.cells[row], column.digits)
        inlines += [pandoc.words("\u200b")] * all(inline["t"] == "Math" for inline in inlines)
        side = "AlignCenter" if row == 0 else "AlignRight" if column.is_numeric else "AlignLeft"
        is_tied = row < (len(bold) - 1 if len(bold) <= MOST_UNBROKEN_ROWS else 2)
        content = pandoc.styled(cell_style(size, is_tied), [node("Strong", inlines)] if bold[row] else inlines)
        return [NO_ATTRIBUTES, node(side), 1, 1, [content]]

    head, *body = ([NO_ATTRIBUTES, [cell(column, row) for column in columns]] for row in range(len(bold)))
    shares = [[node("AlignDefault"), node("ColWidth", width / TEXT_WIDTH)] for width in _widths(columns)]
    parts = [NO_ATTRIBUTES, [head]], [[NO_ATTRIBUTES, 0, [], body]], [NO_ATTRIBUTES, []]
    return node("Table", NO_ATTRIBUTES, [None, []], shares, *parts)
