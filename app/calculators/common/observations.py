"""Pieces for calculators that show the observations of a column one by one."""

from typing import Any

from app.calculators.framework import slider
from app.charts import Axis, Drag, Points
from app.tables.sample import Sample
from app.text import Text

ROW_AXIS = Axis(Text("Observation no."), whole=True)
MEAN = Text("mean")
# Up to here a sum is worth showing term by term.
FEW_ROWS = 25


def points(sample: Sample, x: str | None, y: str, **style: Any) -> Points:
    """`y` against `x`, or against the row's number."""
    across = sample.row_numbers if x is None else sample.vector(x)
    return Points(across, sample.vector(y), drag_along(sample, x, y), **style)


def drag_along(sample: Sample, x: str | None, y: str) -> Drag | None:
    """Points move along each axis that is a column of the student's own table, and are known by their rows in it."""
    own = [name for name, column in sample.table.columns.items() if column.kind == "number" and not column.is_computed]
    across, upward = (name if name in own else None for name in (x, y))
    return Drag(across, upward, sample.row_numbers - 1) if across or upward else None


def factor(title: Text) -> Any:
    return slider(2, title, -3, 3, 0.1, typed=(-1e12, 1e12))


def shift(title: Text) -> Any:
    return slider(10, title, -30, 30, typed=(-1e15, 1e15))
