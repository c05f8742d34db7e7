"""Points that a student has dragged on a chart. They belong to one sample, and end with it."""

import json
from dataclasses import dataclass

from app.calculators.run.request import CalculationRequest
from app.problems import Problem
from app.tables.table import Table
from app.text import Text

PUT_BACK = Text("The data has changed, so the moved points are back in their places.")


@dataclass(frozen=True, slots=True)
class Move:
    row: int
    name: str
    column: Text | str
    before: float
    after: float


def moves_in(request: CalculationRequest, table: Table) -> list[Move] | None:
    """`table` is as it was read. None if the points are not in it."""
    try:
        points = request.moved.value
    except Problem:
        return None
    if not all(row < len(table) and name in table and table[name].kind == "number" for row, name, _ in points):
        return None
    return [Move(row, name, table[name].title, float(table[name].values[row]), to) for row, name, to in sorted(points)]


def as_field(request: CalculationRequest) -> str:
    written = request.moved.written or ""
    return written if isinstance(written, str) else json.dumps(written, ensure_ascii=False)
