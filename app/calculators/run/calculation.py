"""From a calculator's name and raw inputs to results. The page, the API, the command line and presets share this."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import FiniteFloat, NonNegativeInt, TypeAdapter, ValidationError

from app.calculators.framework import Calculator, Generator, Inputs, once
from app.calculators.framework.blocks import collect_values
from app.calculators.framework.calculator import Outcome
from app.calculators.framework.inputs import LONGEST_LIST, Control
from app.calculators.framework.notation import plain
from app.calculators.run import datasets, input_values, registry
from app.calculators.run.datasets import Source
from app.locale import Language
from app.problems import Problem, Refusal
from app.tables.reader import ReadOptions, read_table
from app.tables.sample import Sample
from app.tables.table import Table
from app.text import Text

DATA_KEYS = ("data", "moved", *ReadOptions.model_fields)
LOOKS_LIKE_A_NAME = re.compile(r"(?=.{1,200}$)(?:.*\.csv|[\w./\\:-]*[^\W\d][\w./\\:-]*)")


class TableText(str):
    """Data that is known to be a table, even while it is one word long and so looks like a data set's name."""


def read_options(given: Mapping[str, Any]) -> ReadOptions:
    options = {key: given[key] for key in ReadOptions.model_fields if given.get(key) not in (None, "")}
    return input_values.validate(ReadOptions, options, {})


class Calculation:
    """Each stage is computed when it is first asked for, so a form can still be shown when a later one fails."""

    def __init__(self, name: object, given: Mapping[str, Any], data_dir: Path) -> None:
        self.kind = registry.find(name)
        self.data_dir = data_dir
        self.given = dict(given) if given.get("data") not in (None, "") else {**self.kind.example_for(given)}
        self.given |= {key: value for key, value in given.items() if key != "data"}

    @once
    def data_name(self) -> str | None:
        data = self.given.get("data")
        may_be_name = isinstance(data, str) and not isinstance(data, TableText)
        return str(data).strip() if may_be_name and LOOKS_LIKE_A_NAME.fullmatch(str(data).strip()) else None

    @once
    def generator(self) -> type[Generator] | None:
        if not self.data_name or self.data_name.endswith(".csv") or not self.kind.takes_data():
            return None
        return registry.all_generators().get(self.data_name)

    @once
    def data_sets(self) -> dict[str, Path]:
        """The course's own, and this calculator's example even if the course lacks it."""
        known, example = datasets.files(self.data_dir), str(self.kind.example.get("data"))
        return {example: datasets.bundled(example)} | known if example.endswith(".csv") else known

    @once
    def controls(self) -> dict[str, Control]:
        own = self.kind.input_model.controls()
        of_generator = self.generator.controls() if self.generator else {}
        return own | {name: control for name, control in of_generator.items() if name not in own}

    def value(self, name: str) -> Any:
        """An input as it was given, or else its default."""
        if name in self.given:
            return self.given[name]
        model = self.kind.input_model if name in self.kind.input_model.controls() else self.generator
        return model.default(name) if model else None

    @once
    def source(self) -> Source:
        data = self.given.get("data")
        try:
            source = self._source(data) if data is not None and self.kind.takes_data() else Source(Table({}))
            return replace(source, table=self._moved(source.table))
        except Problem as problem:
            problem.field = problem.field or "data"
            raise

    def _source(self, data: object) -> Source:
        if isinstance(data, Table):
            return Source(data)
        if self.generator:
            generator = self._validated(self.generator, ())
            table = generator.table(np.random.default_rng(generator.seed))
            return Source(table, generator.name, generator.title, generator.story, datasets.SIMULATED)
        if self.data_name:
            known = self.data_sets
            if path := known.get(self.data_name) or known.get(self.data_name + ".csv"):
                return datasets.load(path)
            message = Text("There is no data set “@name”. There are: @known.")
            raise Refusal(message(name=self.data_name, known=list(known)))
        if not isinstance(data, str | bytes):
            raise Refusal(Text("Give the table as text or as a file."))
        return Source(read_table(data, read_options(self.given)))

    def _moved(self, table: Table) -> Table:
        """Applies the points that were dragged on a chart: JSON `[[row, column, value], ...]`."""
        if not (moved := self.given.get("moved")):
            return table
        refusal = Refusal(Text("The moved points do not fit this table."), "moved")
        moves = TypeAdapter(list[tuple[NonNegativeInt, str, FiniteFloat]])
        try:
            cells = moves.validate_json(moved) if isinstance(moved, str) else moves.validate_python(moved)
        except ValidationError as error:
            raise refusal from error
        for row, name, value in cells:
            if len(cells) > LONGEST_LIST or row >= len(table) or table[name].kind != "number":
                raise refusal
            table = table.with_cell(row, name, value)
        return table

    def readable_inputs(self, model: type[Inputs], column_names: tuple[str, ...]) -> Any:
        """The inputs with a default in place of each mistyped one, which is enough to lay out a form."""
        mistyped: list[str | None] = []
        while True:
            try:
                return self._validated(model, column_names, mistyped)
            except Problem as problem:
                if problem.field in mistyped:
                    return model.model_construct()
                mistyped.append(problem.field)

    def _validated(self, model: type[Inputs], column_names: tuple[str, ...], skipped: Collection[object] = ()) -> Any:
        values = {}
        for name, control in model.controls().items():
            if name in self.given and name not in skipped:
                value = input_values.read(name, control, self.given[name], column_names)
                if value is not None or control.kind in ("number", "words"):
                    values[name] = value
        return input_values.validate(model, values, model.controls())

    @once
    def calculator(self) -> Calculator[Any]:
        table = self.source.table
        allowed = [*self.controls, *(DATA_KEYS if self.kind.takes_data() else ())]
        if unknown := [key for key in self.given if key not in allowed]:
            message = Text("There is no input “@name”. There are: @known.")
            raise Refusal(message(name=unknown[0], known=allowed), unknown[0])
        inputs = self._validated(self.kind.input_model, table.names)
        for name, control in self.kind.input_model.controls().items():
            if control.required and not getattr(inputs, name) and (not control.when or control.when(inputs)):
                if len(table.names) != 1 or control.kind != "column":
                    message = Text("@title: choose from @known.")
                    raise Refusal(message(title=control.title, known=table.names[:30]), name)
                inputs = inputs.model_copy(update={name: table.names[0]})
        return self.kind(inputs, table)

    def blame(self, problem: Problem) -> str:
        """The input that a problem is about: the one it names, or the column choice that raises it alone."""
        if problem.field:
            return problem.field
        for name, control in self.kind.input_model.controls().items():
            if control.kind in ("column", "columns") and (chosen := getattr(self.calculator.inputs, name)):
                try:
                    Sample(self.source.table, terms=[chosen] if isinstance(chosen, str) else chosen)
                except Problem as alone:
                    if type(alone) is type(problem):
                        return name
        return "data" if self.kind.takes_data() else next(iter(self.controls))

    def report(self) -> "Report":
        """Every section that applies. Raises the problem of the main one, if it has one."""
        calculator = self.calculator
        main = calculator.compute(calculator.main_section())
        if main.problem:
            main.problem.field = self.blame(main.problem)
            raise main.problem
        outcomes = [main if each is main.section else calculator.compute(each) for each in calculator.applicable()]
        return Report(outcomes, calculator.notes)


@dataclass(frozen=True, slots=True)
class Report:
    outcomes: list[Outcome]
    data_notes: list[Text]

    @property
    def values(self) -> dict[str, Any]:
        return collect_values(block for outcome in self.outcomes for block in outcome.blocks)

    @property
    def notes(self) -> list[Text]:
        """How the data was read, and why any section is missing."""
        reason = Text("@section: @reason")
        skipped = [
            reason(section=each.section.title, reason=each.problem.message) for each in self.outcomes if each.problem
        ]
        return self.data_notes + skipped

    def as_json(self, language: Language) -> dict[str, Any]:
        return {"values": self.values, "notes": [plain(note, language) for note in self.notes]}
