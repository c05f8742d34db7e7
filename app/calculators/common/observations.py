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
    """`y` against `x`, or against the row's number. They can be dragged along each axis that is a plain column."""
    across, upward = (
        name if name and name in sample.table and sample.table[name].kind == "number" else None for name in (x, y)
    )
    drag = Drag(across, upward, sample.rows) if across or upward else None
    return Points(sample.rows + 1 if x is None else sample.vector(x), sample.vector(y), drag, **style)


def factor(title: Text) -> Any:
    return slider(2, title, -3, 3, 0.1, typed=(-1e12, 1e12))


def shift(title: Text) -> Any:
    return slider(10, title, -30, 30, typed=(-1e15, 1e15))
