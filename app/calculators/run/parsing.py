"""From named values, as a form, JSON, a command line or front matter gives them, to a request."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import islice
from types import MappingProxyType
from typing import Any

from pydantic import FiniteFloat, NonNegativeInt, TypeAdapter, ValidationError

from app.calculators.framework.inputs import LONGEST_LIST, LONGEST_WORDS
from app.calculators.run import input_values, registry
from app.calculators.run.request import (
    NO_STEPS,
    NOTHING_MOVED,
    BuiltTable,
    CalculationRequest,
    Entered,
    EnteredOptions,
    EnteredPoints,
    EnteredSteps,
    MovedPoint,
    NamedDataSet,
    NoData,
    NotATable,
    RequestData,
    Simulated,
    TableText,
    UploadedFile,
)
from app.problems import Problem, Refusal
from app.tables.options import ReadOptions, Roles
from app.tables.table import Table
from app.text import Text

RawFields = Mapping[str, object]

TABLE_FIELDS = ("data", "moved", "steps", *Roles.model_fields, *ReadOptions.model_fields)
"""What every calculator that takes a table accepts besides its own inputs."""
LOOKS_LIKE_A_NAME = re.compile(r"(?=.{1,200}$)(?:.*\.csv|[\w./\\:-]*[^\W\d][\w./\\:-]*)")


class PointsDoNotFit(Problem):
    wording = Text("The moved points do not fit this table.")


def parse_request(calculator: object, fields: RawFields) -> CalculationRequest:
    """With no data, the calculator's example fills in what is missing. Only an unknown calculator raises here."""
    kind = registry.find(calculator)
    if fields.get("data") in (None, "", NoData()):
        without_data = {name: value for name, value in fields.items() if name != "data"}
        fields = {**kind.example_for(without_data), **without_data}
    if not kind.takes_data():
        return CalculationRequest(kind, NoData(), parse_read_options({}), NOTHING_MOVED, Roles(), NO_STEPS, fields)
    return CalculationRequest(
        kind=kind,
        data=_parse_data(fields.get("data")),
        read_options=parse_read_options(fields),
        moved=_parse_moved(fields.get("moved")),
        roles=Roles(time=_column_names(fields.get("time")), entity=_column_names(fields.get("entity"))),
        steps=parse_steps(fields.get("steps")),
        inputs={name: value for name, value in fields.items() if name not in TABLE_FIELDS},
    )


def amend(request: CalculationRequest, changes: RawFields) -> CalculationRequest:
    fields = {"data": request.data, **table_settings(request), **request.inputs}
    return parse_request(request.kind.name, {**fields, **changes})


def table_settings(request: CalculationRequest) -> RawFields:
    """The fields that say how the data becomes the table, as they were written."""
    moved = {} if request.moved.written is None else {"moved": request.moved.written}
    steps = {"steps": list(request.steps.written)} if request.steps.written else {}
    return {**moved, **request.read_options.written, **request.roles.model_dump(exclude_defaults=True), **steps}


def parse_read_options(fields: RawFields) -> EnteredOptions:
    written = {name: fields[name] for name in ReadOptions.model_fields if fields.get(name) not in (None, "")}
    understood: ReadOptions | Problem
    try:
        understood = input_values.validate(ReadOptions, written, {})
    except Problem as problem:
        understood = problem
    return Entered(MappingProxyType(written), understood)


def parse_steps(given: object) -> EnteredSteps:
    """A list of steps, or one text with a step on each line. Only the table can tell whether they make sense."""
    items: list[Any] = given if isinstance(given, list) else [] if given is None else [given]
    if not all(isinstance(item, str) for item in items):
        return Entered((), Refusal(Text("Give the steps as a list of texts, such as keep x > 0."), "steps"))
    lines = (line.strip() for item in items for line in item[: LONGEST_LIST * LONGEST_WORDS].splitlines())
    # Either cut is past the limit at which a step is refused.
    texts = tuple(line[: 2 * LONGEST_WORDS] for line in islice(filter(None, lines), LONGEST_LIST))
    return Entered(texts, texts)


def _parse_data(data: object) -> RequestData:
    """An edge that knows the kind passes it: one word in the page's box is a table, though it looks like a name."""
    match data:
        case _ if isinstance(data, RequestData):
            return data
        case None:
            return NoData()
        case str() if LOOKS_LIKE_A_NAME.fullmatch(data.strip()):
            return _named(data.strip())
        case str():
            return TableText(data)
        case bytes():
            return UploadedFile(data)
        case Table():
            return BuiltTable(data)
    return NotATable()


def _named(name: str) -> NamedDataSet | Simulated:
    # A file's name is told apart first, because listing the generators imports them all.
    if name.endswith(".csv") or name not in registry.all_generators():
        return NamedDataSet(name)
    return Simulated(registry.all_generators()[name])


def _column_names(written: object) -> str:
    """A list is the same as its names with commas between them. Only the table can tell whether they exist."""
    names = written if isinstance(written, list) else [written]
    return ",".join(str(name).strip() for name in names[:LONGEST_LIST] if name not in (None, ""))[:LONGEST_WORDS]


def _parse_moved(written: object) -> EnteredPoints:
    """`[[row, column, value], ...]`, which a form sends as JSON text."""
    if not written:
        return Entered(written, ())
    refused: EnteredPoints = Entered(written, PointsDoNotFit(field="moved"))
    if isinstance(written, str) and len(written) > LONGEST_LIST * LONGEST_WORDS:
        return refused
    try:
        cells = _cells().validate_json(written) if isinstance(written, str) else _cells().validate_python(written)
    except ValidationError:
        return refused
    if len(cells) > LONGEST_LIST:
        return refused
    return Entered(written, tuple(MovedPoint(*cell) for cell in cells))


@cache
def _cells() -> TypeAdapter[list[tuple[int, str, float]]]:
    return TypeAdapter(list[tuple[NonNegativeInt, str, FiniteFloat]])
