"""A table's column as a time series: its calendar, its inputs and its charts."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from app.calculators.framework import Blocks, Calculator, Step, TableInputs, Tex, column, once, slider, terms
from app.charts import Axis, Chart, Mark
from app.locale import short_month_name
from app.problems import Refusal
from app.stats.arrays import Indices, Vector
from app.tables.dates import parse_date
from app.tables.sample import Sample
from app.tables.table import Label, Table
from app.tables.timeline import time_column
from app.text import Text, derived

SEASON_NAMES: dict[int, list[Label]] = {
    4: [Text("Q1"), Text("Q2"), Text("Q3"), Text("Q4")],
    12: [derived(short_month_name, month) for month in range(1, 13)],
}
STEP_AXIS = Axis(Text("Time t"), whole=True)
YEAR_AXIS = Axis(Text("Year"), whole=True)
SERIES = Text("series")
SEASON = Text("Season")
DATE = Text("Date")


@dataclass(frozen=True, slots=True)
class Timeline:
    """Places the steps 0, 1, 2... on a chart: in years when the dates are months, quarters or years."""

    start: float = 1.0
    step: float = 1.0
    axis: Axis = STEP_AXIS
    captions: tuple[Label, ...] = ()
    period: int | None = None

    @classmethod
    def of(cls, table: Table, rows: Indices) -> "Timeline":
        """`rows` are in time order."""
        time = time_column(table)
        if time is None or len(rows) < 2:
            return cls()
        step = float(np.diff(time.values[rows]).min())
        if time.kind == "number":
            return cls(float(time.values[rows[0]]), step, YEAR_AXIS, tuple(f"{year:g}" for year in time.values[rows]))
        captions = tuple(time.labels[row] for row in rows)
        first, second = (parse_date(time.keys[row]) for row in rows[:2])
        if not (time.period and first and second):
            return cls(0.0, 1.0, Axis(time.title, categories=captions), captions)
        months = 12 * (second.year - first.year) + second.month - first.month
        years = months / 12 * step / float(time.values[rows[1]] - time.values[rows[0]])
        period = round(1 / years) if years < 1 and np.isclose(1 / years, round(1 / years)) else None
        return cls(first.year + (first.month - 1) / 12, years, YEAR_AXIS, captions, period)

    def at(self, steps: Any) -> Vector:
        return self.start + self.step * np.asarray(steps, float)

    def caption(self, step: int) -> Label | int:
        return self.captions[step] if step < len(self.captions) else step + 1

    def seasons(self, period: int) -> tuple[Indices, list[Label]]:
        """The seasons in calendar order: where each first occurs in the series, and its name."""
        if period != self.period or period not in SEASON_NAMES:
            return np.arange(period), [str(season + 1) for season in range(period)]
        first = int(self.start % 1 * period + 1e-6)
        return (np.arange(period) - first) % period, SEASON_NAMES[period]


@dataclass(frozen=True, slots=True)
class Series:
    values: Vector
    title: Label
    timeline: Timeline

    def __len__(self) -> int:
        return len(self.values)

    @property
    def times(self) -> Vector:
        return self.timeline.at(np.arange(len(self)))

    def head(self, length: int) -> "Series":
        axis = self.timeline.axis
        if axis.categories is not None:
            axis = replace(axis, categories=axis.categories[:length])
        return Series(self.values[:length], self.title, replace(self.timeline, axis=axis))

    def chart(self, title: Text, *marks: Mark | None, y: Label | Axis | None = None, height: int = 200) -> Chart:
        return Chart(title, self.timeline.axis, self.title if y is None else y, *marks, height=height)


def mean_steps(title: Text, symbol: Tex, summands: Tex, count: int, mean: float) -> Blocks:
    """The sum gets a line of its own, where it can wrap."""
    yield Step(title, r"\Sigma", summands, mean * count)
    yield Step(None, symbol, r"\frac{@total}{@count}", mean, total=mean * count, count=count)


def moving_average_steps(symbol: str, y: Vector, window: int, result: float) -> Blocks:
    """The working for the first value of a centred moving average."""
    if window % 2:
        summands = terms("@y", y=y[:window])
    else:
        inner = terms("@y", y=y[1:window])
        summands = Tex(r"\tfrac{@first}{2}+@inner+\tfrac{@last}{2}")(first=y[0], inner=inner, last=y[window])
    title = Text("The first moving average")
    yield from mean_steps(title, Tex(symbol + "_{@t}")(t=window // 2 + 1), summands, window, result)


class SeasonalInputs(TableInputs):
    y: str = column(Text("Series"))
    period: int | None = slider(
        None,
        Text("Season length $s$"),
        2,
        24,
        typed=(2, 400),
        help=Text("Taken from the dates when left empty."),
    )


InputsT = TypeVar("InputsT", bound=SeasonalInputs)


class SeriesCalculator(Calculator[InputsT]):
    @once
    def series(self) -> Series:
        return self.series_from(self.sample(numbers=[self.inputs.y], ordered=True))

    def series_from(self, sample: Sample) -> Series:
        unusable = [column.name for column in self.table.columns.values() if column.kind == "date"]
        if unusable and time_column(self.table) is None:
            note = Text("The dates in “@column” repeat or are missing, so the rows are taken in the order given.")
            self.notes.append(note(column=unusable[0]))
        return Series(sample.vector(self.inputs.y), sample.title(self.inputs.y), Timeline.of(self.table, sample.rows))

    @property
    def known_period(self) -> int | None:
        return self.inputs.period or self.series.timeline.period

    @property
    def period(self) -> int:
        if self.known_period is None:
            message = Text("Give the season length: 4 for quarters, 12 for months, 7 for days of the week.")
            raise Refusal(message, "period")
        return self.known_period
