"""Textbooks print data sideways: a line for x and a line for y."""

from app.tables import limits
from app.tables.cells import is_label, is_value
from app.tables.grid import Grid
from app.tables.structure.time_names import time_role

MOST_LINES = 12


def runs_sideways(grid: Grid) -> bool:
    """A lone line of numbers, or a few lines that each hold a name and then more numbers than there are lines."""
    if len(grid) > MOST_LINES:
        return False
    rows = [[cell for cell in row if cell] for row in grid.head(MOST_LINES)]
    rows = [row for row in rows if len(row) > 1]
    if len(grid) == 1 and rows:
        return not any(map(is_label, rows[0][1:]))
    if not rows or not all(is_label(name) and 2 * sum(map(is_value, cells)) > len(cells) for name, *cells in rows):
        return False
    names = [row[0] for row in rows]
    # Years after another word, as in “City 2019 2020”, are the header of a wide table.
    has_header = all(len(cell) == 4 and cell[:2] in ("19", "20") for cell in rows[0][1:])
    if has_header:
        return time_role(names[0]) == "year"
    return len(set(names)) == len(names) < len(rows[0]) - 1


def transposed(grid: Grid) -> Grid:
    """Lines of one cell are titles, and would become empty variables."""
    limits.COLUMNS.check(len(grid))
    titles = [at for at, row in enumerate(grid.head(len(grid))) if sum(map(bool, row)) < 2]
    kept = grid if len(titles) == len(grid) else grid.without(titles)
    return Grid.of(column.split("\n") for column in kept.columns)
