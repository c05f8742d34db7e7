"""The sections that are the page's and not its calculator's: the data, and ways to take the results away."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from app.calculators.framework import Blocks, Col, Grid, Note
from app.calculators.framework.blocks import Code
from app.calculators.framework.calculator import Section
from app.calculators.output import python_code
from app.calculators.output.downloads import MOVED
from app.calculators.page.try_block import try_block
from app.text import Text, verbatim

if TYPE_CHECKING:
    from app.calculators.page.workbench import Workbench

PREVIEW_ROWS = 30
LONGEST_INLINE_TABLE = 10_000


def _python(bench: "Workbench") -> Blocks:
    code = python_code.code_for(bench.calculation.calculator)
    yield Note(
        Text("Put @file (the button below) beside this script. It is the table as it was read here.")(
            file=python_code.DATA_FILE
        )
    )
    yield Code(f"# {MOVED.say(bench.language)}\n{code}" if bench.moves else code)


def _data(bench: "Workbench") -> Blocks:
    source, table = bench.source, bench.source.table
    shown = range(min(len(table), PREVIEW_ROWS))
    if source.story or source.credit:
        yield Note(verbatim("@story @credit")(story=source.story or "", credit=source.credit or ""))
    columns = [Col(column.title, [column.cell(row) for row in shown], digits=7) for column in table.columns.values()]
    yield Grid(Col("№", table.source_rows + 1), *columns, most_rows=PREVIEW_ROWS)


def _try_block(bench: "Workbench") -> Blocks:
    yield Note(Text("Paste this into a card's front matter, and its “Try it” opens on what you see now."))
    focus = [outcome.section.name for outcome in bench.shown]
    yield Code(try_block(bench.request, bench.source, bench.docked, focus))


SHARE = Section("share", Text("Share, download, print"), lambda _: iter(()), None, False)
PYTHON = Section("python", Text("The same in Python"), _python, None, False)
DATA = Section("data", Text("Data"), _data, None, False)
TRY_BLOCK = Section("try-block", Text("For instructors: put this in a card"), _try_block, None, False)


def offered(bench: "Workbench") -> Iterator[Section]:
    if not bench.problem:
        yield SHARE
        if bench.kind.name in python_code.WRITERS:
            yield PYTHON
    if bench.source.table.names:
        yield DATA
    if not bench.problem and (not bench.own_table or len(bench.request.table_text) <= LONGEST_INLINE_TABLE):
        yield TRY_BLOCK
