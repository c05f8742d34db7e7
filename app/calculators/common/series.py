"""A table's column as a time series: its calendar, its inputs and its charts."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from app.calculators.framework import Blocks, Calculator, Step, TableInputs, Tex, column, once, slider, terms
from app.charts import Axis, Chart, Mark
from app.locale import short_month_name
from app.problems import Refusal
from app.stats.arrays import Indices, Vector
from app.tables.sample import Sample
from app.tables.structure.clock import QUARTER_NAMES, Clock, MonthClock
from app.tables.table import Label, Table
from app.text import Text, derived

SEASON_NAMES: dict[int, list[Label]] = {
    4: list(QUARTER_NAMES),
    12: [derived(short_month_name, month) for month in range(1, 13)],
}
STEP_AXIS = Axis(Text("Time t"), whole=True)
YEAR_AXIS = Axis(Text("Year"), whole=True)
SERIES = Text("series")
SEASON = Text("Season")
DATE = Text("Date")


@dataclass(frozen=True, slots=True)
class Timeline:
    """Places and names a series' steps 0, 1, 2..., past its end too. Step 0 is the clock's step `first`."""

    clock: Clock
    first: int
    start: float
    step: float
    axis: Axis

    @classmethod
    def of(cls, table: Table, rows: Indices) -> "Timeline":
        """`rows` are in time order. The axis is in years or a column's own numbers, or else names each step."""
        clock = table.structure.clock
        first, last = clock.steps[rows[[0, -1]]].astype(int).tolist() if len(rows) else (0, 0)
        start = clock.origin + clock.stride * first
        if not clock.columns:
            return cls(clock, first, 1, 1, STEP_AXIS)
        if isinstance(clock, MonthClock) and clock.has_years:
            return cls(clock, first, start / 12, clock.stride / 12, YEAR_AXIS)
        title = table[clock.columns[0]].title if len(clock.columns) == 1 else DATE
        if clock.counts_in_numbers:
            return cls(clock, first, start, clock.stride, Axis(title, whole=clock.stride >= 1))
        return cls(clock, first, 0, 1, Axis(title, categories=())).spanning(last - first + 1)

    def spanning(self, count: int) -> "Timeline":
        """With an axis for the first `count` steps, which may be more than the series has."""
        if self.axis.categories is None:
            return self
        return replace(self, axis=replace(self.axis, categories=self.captions(range(count))))

    @property
    def is_dated(self) -> bool:
        return not self.clock.counts_in_numbers

    @property
    def period(self) -> int | None:
        return self.clock.per_year

    def at(self, steps: Any) -> Vector:
        return self.start + self.step * np.asarray(steps, float)

    def captions(self, steps: ArrayLike) -> list[Label]:
        """Such as “2024 Q1”. With no time column, they count from 1."""
        return self.clock.names(np.asarray(steps) + (self.first if self.clock.columns else 0))

    def caption(self, step: int) -> Label:
        return self.captions([step])[0]

    def seasons(self, period: int) -> tuple[Indices, list[Label]]:
        """The seasons in calendar order: where each first occurs in the series, and its name."""
        if period != self.period or period not in SEASON_NAMES:
            return np.arange(period), [str(season + 1) for season in range(period)]
        first = int(self.clock.origin // self.clock.stride + self.first) % period
        return (np.arange(period) - first) % period, SEASON_NAMES[period]


@dataclass(frozen=True, slots=True)
class Series:
    values: Vector
    title: Label
    timeline: Timeline

    @classmethod
    def of(cls, sample: Sample, term: str) -> "Series":
        return cls(sample.vector(term), sample.title(term), Timeline.of(sample.table, sample.rows))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def times(self) -> Vector:
        return self.timeline.at(np.arange(len(self)))

    def head(self, length: int) -> "Series":
        return Series(self.values[:length], self.title, self.timeline.spanning(min(length, len(self))))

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
        return Series.of(self.sample(numbers=[self.inputs.y], ordered=True), self.inputs.y)

    @property
    def known_period(self) -> int | None:
        return self.inputs.period or self.series.timeline.period

    @property
    def period(self) -> int:
        if self.known_period is None:
            message = Text("Give the season length: 4 for quarters, 12 for months, 7 for days of the week.")
            raise Refusal(message, "period")
        return self.known_period
