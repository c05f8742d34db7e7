"""A report as plain text, for the command line."""

from collections.abc import Iterator
from unicodedata import combining

from app.calculators.framework import Block, Conclusion, Grid, Note, Step, Values
from app.calculators.framework.notation import MACROS
from app.calculators.output.formula_text import as_plain_line
from app.calculators.output.markup import Writer
from app.calculators.run.calculation import Report
from app.course.mathml import Typesetter
from app.locale import Language
from app.text import DIGITS


class Printer:
    def __init__(self, language: Language) -> None:
        self.write = Writer(Typesetter(MACROS), language)

    def words(self, value: object, digits: int = DIGITS) -> str:
        return as_plain_line(self.write.prose(value, digits))

    def report(self, report: Report) -> Iterator[str]:
        for outcome in report.outcomes:
            if body := [line for block in outcome.blocks for line in self.block(block)]:
                title = self.words(outcome.section.title)
                yield from (title, "-" * _width(title), *body, "")
        for note in report.notes:
            yield f"* {self.words(note)}"

    def block(self, block: Block) -> Iterator[str]:
        if isinstance(block, Values):
            for item in block.items:
                yield f"{self.words(item.title)}: {self.words(item.shown, item.digits)}"
        elif isinstance(block, Step):
            title = f"{self.words(block.title)}: " if block.title else ""
            yield title + as_plain_line(self.write.working(block))
            if block.meaning:
                yield self.words(block.meaning)
        elif isinstance(block, Note | Conclusion):
            yield self.words(block.text)
        elif isinstance(block, Grid):
            yield from self.grid(block)

    def grid(self, grid: Grid) -> Iterator[str]:
        shown = grid.shown_rows()
        columns = []
        for column in grid.columns:
            cells = [column.title, *(column.values[row] for row in shown)]
            if grid.has_totals:
                cells.append("" if column.total is None else column.total)
            columns.append([self.words(cell, column.digits) for cell in cells])
        widths = [max(map(_width, cells)) for cells in columns]
        if grid.title:
            yield self.words(grid.title)
        for row in zip(*columns, strict=True):
            yield "  ".join(" " * (width - _width(cell)) + cell for cell, width in zip(row, widths, strict=True))
        if len(shown) < len(grid):
            yield self.words(grid.omitted_note())


def _width(text: str) -> int:
    return sum(not combining(sign) for sign in text)
