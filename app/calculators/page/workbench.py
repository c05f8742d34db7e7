"""The state of a calculator's page: a preset, what the student has changed in it, and the sections now open."""

import zlib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from app.calculators.framework import Blocks, Col, Grid, Note
from app.calculators.framework.blocks import Code
from app.calculators.framework.calculator import Outcome, Section
from app.calculators.output import python_code
from app.calculators.page import form
from app.calculators.run import input_values
from app.calculators.run.calculation import DATA_KEYS, Calculation
from app.calculators.run.datasets import Source
from app.calculators.run.presets import Preset
from app.charts import Chart
from app.locale import Language
from app.problems import Problem
from app.tables.table import Table
from app.text import Text, verbatim

PREVIEW_ROWS = 30
LONGEST_INLINE_TABLE = 10_000


class Workbench:
    """`was` is the `data_stamp` of the page that sent the changes, if a page did."""

    def __init__(
        self,
        preset: Preset,
        changes: Mapping[str, Any],
        data_dir: Path,
        language: Language,
        opened: Collection[str] = (),
        was: str | None = None,
    ) -> None:
        self.preset, self.language = preset, language
        self.start = preset.calculation(data_dir)
        self.calculation = Calculation(preset.calculator, {**self.start.given, **changes}, data_dir)
        self.kind = self.calculation.kind
        self.problem: Problem | None = None
        self.source = Source(Table({}))
        self.focus: list[Outcome] = []
        self.more: list[Section | Outcome] = []
        self.notes: list[Text] = []
        self.unreadable = False
        try:
            self._carry_over(changes, was)
            self._compute(opened)
        except Problem as problem:
            self.problem = problem
        if self.source.table.names:
            failed = not self.own_table and (self.problem or any(outcome.problem for outcome in self.focus))
            self._offer(Section("data", Text("Data"), Workbench._data, None, False), failed or "data" in opened)
        if not self.problem and self.kind.name in python_code.WRITERS:
            title = Text("The same in Python")
            self._offer(Section("python", title, Workbench._python, None, False), "python" in opened)
        if not self.problem:
            title = Text("Share, download, print")
            self._offer(Section("share", title, lambda _: iter(()), None, False), "share" in opened)
        if not self.problem and not (
            self.own_table and len(str(self.calculation.given["data"])) > LONGEST_INLINE_TABLE
        ):
            title = Text("For instructors: put this in a card")
            self._offer(Section("try-block", title, Workbench._try_block, None, False), "try-block" in opened)
        self.fields = form.fields(self.calculation, self.source.table, language)

    def _carry_over(self, changes: Mapping[str, Any], was: str | None) -> None:
        """Keeps what still makes sense after a change of data, and picks columns where none are chosen."""
        calculation, given = self.calculation, self.calculation.given
        for key in given.keys() - calculation.controls.keys() - set(DATA_KEYS if self.kind.takes_data() else ()):
            del given[key]
        if was is not None and was.partition("|")[0] != (calculation.data_name or ""):
            for key in set(calculation.controls) - set(self.kind.input_model.controls()) | {"moved"}:
                given.pop(key, None)
        self.unreadable = self.own_table
        self.source = calculation.source
        self.unreadable = False
        table, controls = self.source.table, self.kind.input_model.controls()
        new_columns = was is not None and was != self.data_stamp
        inputs = calculation.readable_inputs(self.kind.input_model, table.names)
        chosen: dict[str, list[str]] = {}
        for name, control in controls.items():
            may_be_stale = new_columns or (name not in changes and self.source.name != self.start.data_name)
            if control.kind in ("column", "columns"):
                listed = input_values.write(control, getattr(inputs, name))
                chosen[name] = [term for term in listed if not may_be_stale or input_values.is_term(term, table.names)]
                if chosen[name] != listed:
                    given[name] = chosen[name]
            elif control.kind == "mapping" and may_be_stale and self._names_old_columns(getattr(inputs, name)):
                given.pop(name, None)
        for name, terms in chosen.items():
            control = controls[name]
            needed = control.required and (not control.when or control.when(inputs))
            if needed and not terms and (new_columns or name not in changes or control.kind == "column"):
                guess = form.first_guess(name, control, table, {term for terms in chosen.values() for term in terms})
                given[name] = chosen[name] = [guess] if guess else []

    def _names_old_columns(self, pairs: Mapping[str, object]) -> bool:
        return any(name in self.start.source.table and name not in self.source.table for name in pairs)

    def _compute(self, opened: Collection[str]) -> None:
        calculator = self.calculation.calculator
        sections = {section.name: section for section in calculator.applicable()}
        first = [name for name in self.preset.focus if name in sections]
        first = first or [name for name in self.kind.opens if name in sections] or [calculator.main_section().name]
        self.focus = [calculator.compute(self.kind.sections[name]) for name in first]
        rest = [section for name, section in sections.items() if name not in first]
        self.more = [calculator.compute(section) if section.name in opened else section for section in rest]
        self.notes += calculator.notes

    def _offer(self, section: Section, is_open: object) -> None:
        try:
            self.more.append(Outcome(section, list(section.compute(self))) if is_open else section)
        except Problem as problem:
            self.more.append(Outcome(section, [], problem))

    @property
    def shown(self) -> list[Outcome]:
        """The calculator's own sections that are open."""
        outcomes = (each for each in [*self.focus, *self.more] if isinstance(each, Outcome))
        return [outcome for outcome in outcomes if outcome.section.name in self.kind.sections]

    def _python(self) -> Blocks:
        code = python_code.code_for(self.calculation.calculator)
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
        declared: dict[str, Any] = {"calculator": self.kind.name}
        data = self.calculation.given.get("data")
        if self.source.name or isinstance(data, str):
            declared["data"] = self.source.name or _Lines(str(data).replace("\r\n", "\n"))
        declared |= {key: self.calculation.given[key] for key in DATA_KEYS[1:] if self.calculation.given.get(key)}
        for model in filter(None, (self.calculation.generator, self.kind.input_model)):
            inputs = self.calculation.readable_inputs(model, self.source.table.names)
            declared |= inputs.model_dump(by_alias=True, exclude_defaults=True)
        declared |= {"controls": list(self.docked), "focus": [outcome.section.name for outcome in self.shown]}
        yield Code(yaml.dump({"try": declared}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100))

    def draggable_charts(self) -> list[Chart]:
        blocks = (block for outcome in self.focus for block in outcome.blocks)
        return [block for block in blocks if isinstance(block, Chart) and block.draggable]

    @property
    def docked(self) -> tuple[str, ...]:
        """The controls that stay unfolded."""
        return tuple(self.kind.controls if self.preset.controls is None else self.preset.controls)

    @property
    def data_stamp(self) -> str:
        return f"{self.calculation.data_name or ''}|{zlib.crc32(repr(self.source.table.names).encode())}"

    @property
    def shape(self) -> str:
        """Changes when the form needs other fields or options, and not when a slider moves."""
        listed = [(field.name, field.visible, [option for option, _ in field.options]) for field in self.fields]
        chosen = [field.values for field in self.fields if field.control.kind == "column"]
        return str(zlib.crc32(repr((self.data_stamp, listed, chosen)).encode()))

    @property
    def own_table(self) -> bool:
        """Whether the data is the student's, and so must not be put in an address."""
        data, start = self.calculation.given.get("data"), self.start.given.get("data")
        same_text = isinstance(data, str) and isinstance(start, str) and data.split(None, len(start)) == start.split()
        return data is not None and not self.calculation.data_name and not same_text

    def changes(self) -> Iterator[tuple[str, str]]:
        """What differs from the preset, as the pairs of a query string."""
        given, names = self.calculation.given, self.source.table.names
        same_data = self.calculation.data_name == self.start.data_name
        if not same_data and self.calculation.data_name:
            yield "data", self.calculation.data_name
        for field in self.fields:
            before = self.start.value(field.name) if field.name in self.start.controls else None
            try:
                now, before = (
                    input_values.read(field.name, field.control, each, names) for each in (field.values, before)
                )
            except Problem:
                now = field.values
            if now != before or (not same_data and field.control.kind in ("column", "columns")):
                yield from ((field.name, value) for value in input_values.write(field.control, now) or [""])
        if isinstance(given.get("moved"), str) and given["moved"] != self.start.given.get("moved", ""):
            yield "moved", str(given["moved"])


class _Lines(str):
    """Text that YAML writes as a block."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(_Lines, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style="|"))
_Dumper.add_representer(list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))
