"""A report as plain text, for the command line."""

from collections.abc import Iterator

from app.calculators.framework import Block, Conclusion, Grid, Note, Step, Values
from app.calculators.framework.notation import plain
from app.calculators.run.calculation import Report
from app.locale import Language


def lines(report: Report, language: Language) -> Iterator[str]:
    for outcome in report.outcomes:
        if body := [line for block in outcome.blocks for line in _block(block, language)]:
            title = plain(outcome.section.title, language)
            yield from (title, "-" * len(title), *body, "")
    for note in report.notes:
        yield f"* {plain(note, language)}"


def _block(block: Block, language: Language) -> Iterator[str]:
    if isinstance(block, Values):
        for item in block.items:
            yield f"{plain(item.title, language)}: {plain(item.shown, language, item.digits)}"
    elif isinstance(block, Step):
        title = f"{plain(block.title, language)}: " if block.title else ""
        yield title + "$" + " ".join(part.removeprefix("{}") for part in block.written(language)) + "$"
        if block.meaning:
            yield plain(block.meaning, language)
    elif isinstance(block, Note | Conclusion):
        yield plain(block.text, language)
    elif isinstance(block, Grid):
        yield from _grid(block, language)


def _grid(grid: Grid, language: Language) -> Iterator[str]:
    shown = grid.shown_rows()
    columns = []
    for column in grid.columns:
        cells = [column.title, *(column.values[row] for row in shown)]
        if grid.has_totals:
            cells.append("" if column.total is None else column.total)
        columns.append([plain(cell, language, column.digits) for cell in cells])
    widths = [max(map(len, cells)) for cells in columns]
    if grid.title:
        yield plain(grid.title, language)
    for row in zip(*columns, strict=True):
        yield "  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))
    if len(shown) < len(grid):
        yield plain(grid.omitted_note(), language)
