"""The state of a calculator's page: a preset, what the student has changed in it, and the sections now open."""

import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from app.calculators.framework import Blocks, Col, Grid, Note
from app.calculators.framework.blocks import Code
from app.calculators.framework.calculator import Outcome, Section
from app.calculators.output import python_code
from app.calculators.page import carry_over, form
from app.calculators.page.carry_over import Submission
from app.calculators.page.structure_line import StructureLine
from app.calculators.page.try_block import try_block
from app.calculators.run import input_values
from app.calculators.run.calculation import Calculation
from app.calculators.run.datasets import DataSets, Source
from app.calculators.run.request import NoData
from app.calculators.run.source import source_of, with_roles
from app.charts import Chart
from app.locale import Language
from app.problems import Problem
from app.tables.table import Table
from app.text import Text, verbatim

PREVIEW_ROWS = 30
LONGEST_INLINE_TABLE = 10_000


class Workbench:
    """Each stage may fail, and the form is still shown with what was typed in it."""

    def __init__(self, sent: Submission, data_sets: DataSets, language: Language, opened: Collection[str] = ()) -> None:
        self.preset = sent.preset
        self.start = sent.preset.request
        self.kind = sent.request.kind
        self.request = carry_over.without_leftovers(sent.request, sent.was)
        self.problem: Problem | None = None
        self.source = Source(Table({}))
        self.focus: list[Outcome] = []
        self.more: list[Section | Outcome] = []
        self.notes: list[Text] = []
        self.unreadable = self.own_table
        try:
            self.source = source_of(self.request, data_sets)
            self.unreadable = False
            self.request = carry_over.fitted_to(self.request, self.source, sent, data_sets)
            self.source = replace(self.source, table=with_roles(self.source.table, self.request))
            self._calculator = Calculation(self.request, self.source.table).calculator
            self._compute(opened)
        except Problem as problem:
            self.problem = problem
        self._offer_page_sections(opened)
        self.fields = form.fields(self.request, self.source.table, language)

    def _compute(self, opened: Collection[str]) -> None:
        calculator = self._calculator
        sections = {section.name: section for section in calculator.applicable()}
        first = [name for name in self.preset.focus if name in sections]
        first = first or [name for name in self.kind.opens if name in sections] or [calculator.main_section().name]
        self.focus = [calculator.compute(self.kind.sections[name]) for name in first]
        rest = [section for name, section in sections.items() if name not in first]
        self.more = [calculator.compute(section) if section.name in opened else section for section in rest]
        self.notes += calculator.notes

    def _offer_page_sections(self, opened: Collection[str]) -> None:
        if self.source.table.names:
            failed = self.problem is not None or any(outcome.problem for outcome in self.focus)
            self._offer("data", Text("Data"), Workbench._data, "data" in opened or (failed and not self.own_table))
        if self.problem:
            return
        if self.kind.name in python_code.WRITERS:
            self._offer("python", Text("The same in Python"), Workbench._python, "python" in opened)
        self._offer("share", Text("Share, download, print"), lambda _: iter(()), "share" in opened)
        if not self.own_table or len(self.request.table_text) <= LONGEST_INLINE_TABLE:
            title = Text("For instructors: put this in a card")
            self._offer("try-block", title, Workbench._try_block, "try-block" in opened)

    def _offer(self, name: str, title: Text, compute: Callable[["Workbench"], Blocks], is_open: bool) -> None:
        section = Section(name, title, compute, None, False)
        self.more.append(section.outcome(self) if is_open else section)

    @property
    def shown(self) -> list[Outcome]:
        """The calculator's own sections that are open."""
        outcomes = (each for each in [*self.focus, *self.more] if isinstance(each, Outcome))
        return [outcome for outcome in outcomes if outcome.section.name in self.kind.sections]

    @property
    def structure_line(self) -> StructureLine:
        matters = self.problem is None and self._calculator.follows_structure
        return StructureLine.of(self.source.table, matters, (outcome.problem for outcome in self.shown))

    def _python(self) -> Blocks:
        code = python_code.code_for(self._calculator)
        yield Note(
            Text("Put @file (the button below) beside this script. It is the table as it was read here.")(
                file=python_code.DATA_FILE
            )
        )
        yield Code(code)

    def _data(self) -> Blocks:
        table = self.source.table
        shown = range(min(len(table), PREVIEW_ROWS))
        if self.source.story or self.source.credit:
            yield Note(verbatim("@story @credit")(story=self.source.story or "", credit=self.source.credit or ""))
        columns = [
            Col(column.title, [column.cell(row) for row in shown], digits=7) for column in table.columns.values()
        ]
        yield Grid(Col("№", range(1, len(table) + 1)), *columns, most_rows=PREVIEW_ROWS)

    def _try_block(self) -> Blocks:
        yield Note(Text("Paste this into a card's front matter, and its “Try it” opens on what you see now."))
        focus = [outcome.section.name for outcome in self.shown]
        yield Code(try_block(self.request, self.source, self.docked, focus))

    def draggable_charts(self) -> list[Chart]:
        blocks = (block for outcome in self.focus for block in outcome.blocks)
        return [block for block in blocks if isinstance(block, Chart) and block.draggable]

    @property
    def docked(self) -> tuple[str, ...]:
        """The controls that stay unfolded."""
        return tuple(self.kind.controls if self.preset.controls is None else self.preset.controls)

    @property
    def data_stamp(self) -> str:
        return carry_over.data_stamp(self.request, self.source.table)

    @property
    def shape(self) -> str:
        """Changes when the form needs other fields or options, and not when a slider moves."""
        listed = [(field.name, field.visible, [option for option, _ in field.options]) for field in self.fields]
        chosen = [field.values for field in self.fields if field.control.kind == "column"]
        return str(zlib.crc32(repr((self.data_stamp, listed, chosen)).encode()))

    @property
    def own_table(self) -> bool:
        """Whether the data is the student's, and so must not be put in an address."""
        if isinstance(self.request.data, NoData) or self.request.data_name:
            return False
        text, start = self.request.table_text, self.start.table_text
        # The limit on splitting keeps a large table from being cut into words.
        is_the_presets = bool(start) and text.split(None, len(start)) == start.split()
        return not is_the_presets

    def changes(self) -> Iterator[tuple[str, str]]:
        """What differs from the preset, as the pairs of a query string."""
        names, start_controls = self.source.table.names, self.start.controls
        same_data = self.request.data_name == self.start.data_name
        if not same_data and self.request.data_name:
            yield "data", self.request.data_name
        for field in self.fields:
            before = self.start.written(field.name) if field.name in start_controls else None
            try:
                now = input_values.read(field.name, field.control, field.values, names)
                before = input_values.read(field.name, field.control, before, names)
            except Problem:
                now = field.values
            if now != before or (not same_data and field.control.kind in ("column", "columns")):
                for value in input_values.write(field.control, now) or [""]:
                    yield field.name, value
        for name, value in self.request.roles:
            if value != getattr(self.start.roles, name) or (value and not same_data):
                yield name, value
        moved = self.request.moved.written
        if isinstance(moved, str) and moved != (self.start.moved.written or ""):
            yield "moved", moved
