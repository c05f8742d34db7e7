"""A calculator's inputs as the fields of a form."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from app.calculators.framework import Calculator
from app.calculators.framework.inputs import Accepts, Control, Inputs
from app.calculators.page.preview import Preview
from app.calculators.run import input_values
from app.calculators.run.request import CalculationRequest
from app.locale import Language, decimal_mark
from app.problems import Problem
from app.tables.structure.decision import index_columns
from app.tables.table import Column, Table
from app.text import Text

MOST_CATEGORIES = 30
MOST_EXPRESSIONS = 50
MOST_CHIPS = 7
YES, NO = Text("yes"), Text("no")

Statement = tuple[Text, list[Text | str]]


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    control: Control
    values: list[str]
    options: list[tuple[str, Text | str]]
    visible: bool
    kinds: Mapping[str, Text]
    """What each column holds, where there are too many to show them all as chips."""
    example: str
    is_unset: bool
    """Nothing was given for it, and its options are the declared ones: it looks the same on every page."""

    def __hash__(self) -> int:
        return hash(self.control)

    @property
    def value(self) -> str:
        return self.values[-1] if self.values else ""

    @property
    def lines(self) -> list[str]:
        return input_values.split_statements(self.values)

    @property
    def track(self) -> tuple[float, float, float, float]:
        """A slider's ends, step and position; in powers of ten on a logarithmic one."""
        low, high, step = self.control.span or (0, 1, 1)
        try:
            at = input_values.read(self.name, self.control, self.value, ())
        except Problem:
            at = None
        at = (low + high) / 2 if at is None else min(max(at, low), high)
        if self.control.log:
            return math.log10(low), math.log10(high), 0.05, math.log10(at)
        return low, high, step, at


def fields(
    request: CalculationRequest, table: Table, language: Language, expressions: Mapping[str, list[str]]
) -> list[Field]:
    """`expressions` were typed into a field before, and stay on offer there."""
    own = request.readable_inputs(request.kind.input_model, table.names)
    of_generator = request.readable_inputs(request.generator, ()) if request.generator else None
    made: list[Field] = []
    for name, control in request.controls.items():
        values = input_values.write(control, request.written(name), language)
        if control.kind in ("number", "numbers", "mapping"):
            values = _with_decimal_mark(name, control, values, language)
        options = [(input_values.write(control, option)[0], title) for option, title in control.options.items()]
        if control.kind in ("column", "columns"):
            values = [term for text in values if text for term in _terms(control, text, table)]
            offered = {column.name: column.title for column in table.columns.values() if suits(column, control.accepts)}
            earlier = expressions.get(name, [])[-MOST_EXPRESSIONS:]
            typed = [term for term in earlier if term not in table and input_values.is_term(term, table.names)]
            options = list((offered | {term: offered.get(term, term) for term in [*typed, *values]}).items())
        if control.kind == "coefficient":
            options = [(value, value) for value in values if value]
        if control.kind == "columns":
            response = next((field.value for field in made if field.name == "y"), None)
            options = [option for option in options if option[0] != response or response in values]
        kinds: dict[str, Text] = {}
        if control.kind == "columns" and len(table.names) > MOST_CHIPS:
            kinds = {column.name: Preview.holds(column) for column in table.columns.values()}
        elif control.kind in ("columns", "choices"):
            options = _in_chosen_order(options, values)
        inputs = own if name in own.controls() else of_generator
        visible = control.when is None or bool(control.when(inputs))
        regressors = next((field.values for field in made if field.name == "x"), []) if control.takes_bare_value else []
        example = _example(regressors, table) if control.kind == "mapping" else ""
        is_unset = name not in request.inputs and control.kind not in ("column", "columns", "mapping")
        made.append(Field(name, control, values, options, visible, kinds, example, is_unset))
    return made


def with_model_options(field: Field, calculator: Calculator[Any]) -> Field:
    """A choice that the model lacks stays in the list, beside the reason why it has no result."""
    try:
        found = calculator.options_for(field.name)
    except Problem:
        return field
    if found is None:
        return field
    options, chosen = found
    listed = [*options.items(), *((value, value) for value in chosen if value not in options)]
    return replace(field, values=chosen, options=_in_chosen_order(listed, chosen), kinds={}, is_unset=False)


def stated(fields: Iterable[Field]) -> Iterator[Statement]:
    for each in fields:
        if each.visible and any(each.values):
            captions, values = dict(each.options), each.values
            if each.control.kind == "flag":
                captions, values = {"true": YES, "false": NO}, [each.value]
            yield each.control.title, [captions.get(value, value) for value in values if value]


def same_value(name: str, control: Control, one: object, other: object, column_names: Sequence[str]) -> bool:
    """Whether two ways of writing an input mean the same. A mistyped one equals nothing."""
    try:
        first, second = (input_values.read(name, control, each, column_names) for each in (one, other))
    except Problem:
        return False
    return bool(first == second)


def is_default(field: Field, model: type[Inputs], column_names: Sequence[str]) -> bool:
    return field.is_unset or same_value(
        field.name, field.control, field.values, model.default(field.name), column_names
    )


def _with_decimal_mark(name: str, control: Control, values: list[str], language: Language) -> list[str]:
    """A link writes its numbers with a point in every language. Text that would then mean something else stays."""
    marked = [re.sub(r"(?<=\d)\.(?=\d)", decimal_mark(language), value) for value in values]
    return marked if marked == values or same_value(name, control, marked, values, ()) else values


def _example(terms: list[str], table: Table) -> str:
    """How to give a value to each column in these terms."""
    names = (name for term in terms for name in ([term] if term in table else re.findall(r"\w+", term)))
    return "; ".join(f"{name} = …" for name in dict.fromkeys(names) if name in table) or "a = 1; b = 2"


def _in_chosen_order(options: list[tuple[str, Text | str]], chosen: list[str]) -> list[tuple[str, Text | str]]:
    """A form sends its ticks in the order of the page, and the order of regressors matters."""
    captions = dict(options)
    upcoming = (value for value in dict.fromkeys(chosen) if value in captions)
    ordered = [next(upcoming) if value in chosen else value for value in captions]
    return [(value, captions[value]) for value in ordered]


def _terms(control: Control, text: str, table: Table) -> list[str]:
    return input_values.split_terms(text, table.names) if control.kind == "columns" else [text]


def suits(column: Column, accepts: Accepts) -> bool:
    return accepts != "number" or column.kind == "number" or bool(column.numbers)


def first_guess(name: str, control: Control, table: Table, taken: set[str]) -> str | None:
    """A column to start from, so that a new table shows a result at once."""

    index = index_columns(table)

    def fitness(column: Column) -> int:
        if column.name.casefold() == name:
            return 4
        steps = np.diff(column.values[:1000])
        counts_rows = steps.size > 2 and bool((steps == 1).all())
        if control.accepts == "time":
            return column.name in index
        if control.accepts == "group":
            return 2 if column.kind == "text" else len(set(column.values[:1000].tolist())) <= MOST_CATEGORIES
        return (column.kind == "number") * (3 - counts_rows - (column.name in index)) - 4 * bool(
            np.isnan(column.values).all()
        )

    free = [column for column in table.columns.values() if column.name not in taken and suits(column, control.accepts)]
    return max(free, key=fitness).name if free else None
