"""From a request to the table that its calculator works on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, assert_never

import numpy as np

from app.calculators.framework import Calculator
from app.calculators.framework.model_columns import ModelColumns
from app.calculators.run import datasets
from app.calculators.run.datasets import DataSets, Source
from app.calculators.run.parsing import PointsDoNotFit
from app.calculators.run.request import (
    BuiltTable,
    CalculationRequest,
    MovedPoint,
    NamedDataSet,
    NoData,
    NotATable,
    SentTable,
    Simulated,
    TableText,
    UploadedFile,
)
from app.problems import Problem, Refusal
from app.tables.as_text import CleanText
from app.tables.options import ReadOptions
from app.tables.reader import read_table
from app.tables.steps import stepping
from app.tables.table import Table
from app.text import Text

SIMULATED = Text("Simulated data.")


def source_of(request: CalculationRequest, data_sets: DataSets) -> Source:
    source = source_before_steps(request, data_sets)
    for table in after_each_step(source.table, request):
        source = replace(source, table=table)
    return source


def after_each_step(table: Table, request: CalculationRequest) -> Iterator[Table]:
    return (after for _, after in stepping(with_roles(table, request), request.steps.value, ModelColumns()))


def source_before_steps(request: CalculationRequest, data_sets: DataSets) -> Source:
    try:
        source = _as_read(request, data_sets)
        return replace(source, table=_with_moved(source.table, request.moved.value))
    except Problem as problem:
        problem.field = problem.field or "data"
        raise


def with_roles(table: Table, request: CalculationRequest) -> Table:
    """A data set that is left as it is keeps the structure that it has already decided."""
    return table if table.roles == request.roles else replace(table, roles=request.roles)


def offered_data_sets(kind: type[Calculator[Any]], data_sets: DataSets) -> DataSets:
    """The course's own, and this calculator's example even if the course lacks it."""
    example = str(kind.example.get("data"))
    if not example.endswith(".csv"):
        return data_sets
    return {example: datasets.bundled()[example], **data_sets}


def _as_read(request: CalculationRequest, data_sets: DataSets) -> Source:
    match request.data:
        case NoData():
            return Source(Table({}))
        case NamedDataSet(name):
            return _named(name, offered_data_sets(request.kind, data_sets))
        case Simulated(kind):
            generator = request.valid_inputs(kind, ())
            table = generator.table(np.random.default_rng(generator.seed))
            return Source(table, generator.name, generator.title, generator.story, SIMULATED)
        case TableText() | UploadedFile():
            return Source(_read_once(request.data, request.read_options.value))
        case BuiltTable(table):
            return Source(table)
        case NotATable():
            raise Refusal(Text("Give the table as text or as a file."))
    assert_never(request.data)


def _read_once(sent: SentTable, options: ReadOptions) -> Table:
    table = sent.last_read.get(options)
    if table is None:
        table = read_table(
            CleanText(sent.text) if isinstance(sent, TableText) and sent.is_clean else sent.content, options
        )
        sent.last_read.clear()
        sent.last_read[options] = table
    return table


def _named(name: str, known: DataSets) -> Source:
    if data_set := known.get(name) or known.get(name + ".csv"):
        return data_set.source
    message = Text("There is no data set “@name”. There are: @known.")
    raise Refusal(message(name=name, known=list(known)))


def _with_moved(table: Table, points: Iterable[MovedPoint]) -> Table:
    for row, column, value in points:
        if row >= len(table) or table[column].kind != "number":
            raise PointsDoNotFit(field="moved")
        table = table.with_cell(row, column, value)
    return table
