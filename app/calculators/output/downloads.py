"""The tables and charts on a calculator's page, as files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real

from app.calculators.framework import Col, Grid, Numbers, Values
from app.calculators.framework.blocks import Label
from app.calculators.framework.calculator import Outcome
from app.calculators.output import python_code, word
from app.calculators.output.formula_text import as_plain_line
from app.calculators.output.markup import Writer
from app.charts import Chart, png, svg
from app.problems import OverLimit, Refusal
from app.tables.steps import step_notes
from app.tables.table import Table
from app.tables.writer import write_csv, write_xlsx
from app.text import Text, verbatim

MOST_WORKBOOK_CELLS = 300_000
DATA = Text("Data")
MOVED = Text("Points were moved: this is not the original data.")
STEPS = Text("Steps on the table")
FIGURES = Text("Main figures")
# Such as a year. With a leading zero or many digits it is a code, which a number would not keep.
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,11}")
MEDIA_TYPES = {
    "csv": "text/csv",
    "png": "image/png",
    "docx": word.MEDIA_TYPE,
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@dataclass(frozen=True, slots=True)
class Item:
    """`name` is the file's name, and is also how the file is asked for."""

    name: str
    title: object
    block: Grid | Chart

    @property
    def names(self) -> list[str]:
        """A chart also comes as a picture."""
        return [self.name.replace(".svg", ".png"), self.name] if isinstance(self.block, Chart) else [self.name]


def items(outcomes: Sequence[Outcome]) -> Iterator[Item]:
    for outcome in outcomes:
        for place, block in enumerate(outcome.blocks, 1):
            if isinstance(block, Grid | Chart):
                name = f"{outcome.section.name}-{place}.{'csv' if isinstance(block, Grid) else 'svg'}"
                yield Item(name, block.title or outcome.section.title, block)


@dataclass(frozen=True, slots=True)
class Downloads:
    """`moved` holds the old values of dragged points, by row and column. Each file then says so."""

    table: Table
    shown: Sequence[Outcome]
    write: Writer
    moved: Mapping[tuple[int, str], float] = field(default_factory=dict)

    def file(self, name: str) -> bytes:
        language = self.write.language
        if name == python_code.DATA_FILE:
            return python_code.data_file(self.table)
        if name == "table.csv":
            return write_csv(self.data_rows(), language)
        if name == "results.xlsx":
            return self.workbook()
        block = next((item.block for item in items(self.shown) if name in item.names), None)
        if isinstance(block, Chart) and name.endswith(".png"):
            return png.picture(block, language, MOVED if self.moved else None)
        if isinstance(block, Chart):
            return svg.document(block, language, MOVED if self.moved else None).encode()
        if isinstance(block, Grid):
            return write_csv(self.grid_rows(block), language)
        message = Text("With these settings there is no such table or chart. Calculate again, then download.")
        raise Refusal(message)

    def workbook(self) -> bytes:
        """The data goes in too, if there is room for it."""
        grids = [(item.title, item.block) for item in items(self.shown) if isinstance(item.block, Grid)]
        cells = sum(len(grid) * len(grid.columns) for _, grid in grids)
        if cells > MOST_WORKBOOK_CELLS:
            what = Text("Cells in a workbook (CSV has no limit)")
            raise OverLimit(what=what, found=cells, limit=MOST_WORKBOOK_CELLS)
        sheets = {self.words(FIGURES): self.figure_rows()}
        if self.table.steps:
            sheets[self.words(STEPS)] = iter([note] for note in step_notes(self.table))
        for number, (title, grid) in enumerate(grids, 1):
            sheets[f"{number}. {self.words(title)}"] = self.grid_rows(grid)
        if 0 < len(self.table) * len(self.table.names) <= MOST_WORKBOOK_CELLS - cells:
            sheets[self.words(DATA)] = self.data_rows()
        return write_xlsx(sheets, self.write.language)

    def figure_rows(self) -> Iterator[Sequence[object]]:
        yield Text("Section"), Text("Quantity"), Text("Value")
        for outcome in self.shown:
            for value in (item for block in outcome.blocks if isinstance(block, Values) for item in block.items):
                for name, part in _parts(value.shown).items():
                    yield [self.cell(each) for each in (outcome.section.title, _titled(value.title, name), part)]
        yield from self.warning_rows()

    def grid_rows(self, grid: Grid) -> Iterator[Sequence[object]]:
        columns = [each for column in grid.columns for each in _unpacked(column)]
        yield [self.cell(column.title) for column in columns]
        yield from zip(*(map(self.cell, column.values) for column in columns), strict=False)
        if grid.has_totals:
            yield [self.cell(column.total) for column in columns]
        yield from self.warning_rows()

    def warning_rows(self) -> list[Sequence[object]]:
        return [[], [MOVED]] if self.moved else []

    def data_rows(self) -> Iterator[Sequence[object]]:
        """Old values get columns of their own, so that the file is still a table."""
        names = sorted({name for _, name in self.moved})
        rows = self.table.source_rows.tolist()
        titles = [Text("@column before the point was moved")(column=name) for name in names]
        further = [[self.moved.get((row, name)) for row in rows] for name in names]
        if len(rows) < len(self.table.before_steps):
            titles.append(Text("Row in the whole table"))
            further.append([row + 1 for row in rows])
        yield [*self.table.names, *titles]
        yield from zip(*(column.cells() for column in self.table.columns.values()), *further, strict=True)

    def cell(self, value: object) -> object:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        return self.words(value) if value is not None and not is_number else value

    def words(self, value: object) -> str:
        return value if isinstance(value, str) else as_plain_line(self.write.prose(value))


def _parts(cell: object) -> Mapping[Text | None, object]:
    return cell.parts if isinstance(cell, Numbers) else {None: cell}


def _titled(title: Label, part: Text | None) -> Label:
    return title if part is None else verbatim("@title, @part")(title=title, part=part)


def _unpacked(column: Col) -> list[Col]:
    """A column for each of the numbers that its cells show together."""
    if all(isinstance(cell, str) and WHOLE_NUMBER.fullmatch(cell) for cell in column.values):
        return [replace(column, values=[int(cell) for cell in column.values])]
    if not any(isinstance(cell, Numbers) for cell in column.values):
        return [column]
    cells, total = [_parts(cell) for cell in column.values], _parts(column.total)
    names = dict.fromkeys(name for cell in cells for name, part in cell.items() if part is not None)
    return [
        Col(_titled(column.title, name), [cell.get(name) for cell in cells], total=total.get(name)) for name in names
    ]
