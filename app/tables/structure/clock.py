"""Each row's period as a whole number of steps, and the words for any period, past the last one too."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from app.locale import Language, short_month_name
from app.tables.dates import SECONDS_A_DAY
from app.tables.table import Floats, Label, Rows
from app.text import Text, counted, derived, verbatim

DateUnit = Literal["second", "day", "working day", "week", "uneven"]
QUARTER_NAMES = (Text("Q1"), Text("Q2"), Text("Q3"), Text("Q4"))
YEARLY_FREQUENCIES = {1: Text("monthly"), 3: Text("quarterly"), 6: Text("half-yearly"), 12: Text("yearly")}
EVERY = Text("at steps of @length")


@dataclass(frozen=True, eq=False, kw_only=True)
class Clock:
    """Periods that are counted: step 0 is `origin`, and each step adds `stride`, unless `labels` name it.

    `steps` has NaN for a row that is in no period. With no `columns`, it counts the rows themselves.
    """

    steps: Floats
    columns: tuple[str, ...] = ()
    origin: float = 1
    stride: float = 1
    labels: Mapping[int, Label] = field(default_factory=dict)
    is_ordered: bool = True
    is_even: bool = True
    """False where each period that occurs counts as one step, however far apart they are."""

    @cached_property
    def periods(self) -> Floats:
        """The steps that occur, in order."""
        return np.unique(self.steps[~np.isnan(self.steps)])

    @property
    def coverage(self) -> float:
        """The share of the steps from the first to the last that occur."""
        return len(self.periods) / (np.ptp(self.periods) + 1) if len(self.periods) else 0.0

    @property
    def per_year(self) -> int | None:
        return None

    @property
    def counts_in_numbers(self) -> bool:
        return type(self) is Clock and not self.labels

    @property
    def frequency(self) -> Text:
        order = Text("in order of “@column”") if self.is_ordered else Text("periods in “@column”")
        return order(column=self.columns)

    def of_rows(self, rows: Rows) -> "Clock":
        return replace(self, steps=self.steps[rows])

    def name(self, step: float) -> Label:
        return self.names([step])[0]

    def names(self, steps: ArrayLike) -> list[Label]:
        listed = np.asarray(steps, int).tolist()
        if self.labels:
            last = int(self.periods[-1])
            return [self.labels.get(step) or counted_from(self.labels[last], step - last) for step in listed]
        return [f"{self.origin + self.stride * step:.12g}" for step in listed]


@dataclass(frozen=True, eq=False, kw_only=True)
class MonthClock(Clock):
    """Months, quarters or years. `origin` and `stride` are in months, from January of the year 0."""

    has_years: bool = True

    @property
    def per_year(self) -> int | None:
        return int(12 // self.stride) if self.stride < 12 and 12 % self.stride == 0 else None

    @property
    def frequency(self) -> Text:
        years, months = divmod(int(self.stride), 12)
        length = (
            counted(12 * years + months, "@n month", "@n months") if months else counted(years, "@n year", "@n years")
        )
        return YEARLY_FREQUENCIES.get(int(self.stride)) or EVERY(length=length)

    def names(self, steps: ArrayLike) -> list[Label]:
        months = (self.origin + self.stride * np.asarray(steps)).astype(int).tolist()
        return [self._name(*divmod(month, 12)) for month in months]

    def _name(self, year: int, month: int) -> Label:
        if self.stride % 12 == 0 and self.has_years:
            return str(year)
        is_quarter = self.stride == 3
        part = QUARTER_NAMES[month // 3] if is_quarter else derived(short_month_name, month + 1)
        dated = Text("@year @part", context="a quarter") if is_quarter else verbatim("@part @year")
        return dated(year=str(year), part=part) if self.has_years else part


@dataclass(frozen=True, eq=False, kw_only=True)
class DateClock(Clock):
    """Weeks, days or less. `moments` are those of `periods` in seconds since 1970, and `stride` is in seconds."""

    unit: DateUnit
    moments: Floats
    working_week: tuple[bool, ...] = ()

    def of_rows(self, rows: Rows) -> "DateClock":
        steps = self.steps[rows]
        return replace(self, steps=steps, moments=self.moments[np.isin(self.periods, steps)])

    @property
    def frequency(self) -> Text:
        if self.unit == "uneven":
            return Text("uneven dates, each taken as one step")
        if self.unit == "working day":
            return Text("working days, with holidays skipped")
        seconds = int(self.stride)
        named = {3600: Text("hourly"), SECONDS_A_DAY: Text("daily"), 7 * SECONDS_A_DAY: Text("weekly")}
        return named.get(seconds) or EVERY(length=duration(seconds))

    def names(self, steps: ArrayLike) -> list[Label]:
        wanted = np.asarray(steps)
        before = np.searchsorted(self.periods, wanted, side="right") - 1
        moments, beyond = self.moments[before], (wanted - self.periods[before]).astype(int)
        if self.unit == "working day" and beyond.any():
            days = (moments // SECONDS_A_DAY).astype("datetime64[D]")
            later = np.busday_offset(days, beyond, roll="backward", weekmask=self.working_week)
            moments = np.where(beyond, later.astype(float) * SECONDS_A_DAY, moments)
        elif self.is_even:
            moments = moments + self.stride * beyond
        is_daily = np.diff(self.moments // SECONDS_A_DAY).all()
        precision: Literal["D", "m", "s"] = "D" if is_daily else "s" if (self.moments % 60).any() else "m"
        written = np.datetime_as_string(moments.astype("datetime64[s]"), precision).tolist()
        names: list[Label] = [derived(date_words, each) for each in written]
        return names if self.is_even else list(map(counted_from, names, beyond.tolist()))


def counted_from(known: Label, steps: int) -> Label:
    """For a period that has no name of its own."""
    return verbatim("@known @steps")(known=known, steps=f"{steps:+}") if steps else known


def duration(seconds: int) -> Text:
    if seconds % SECONDS_A_DAY == 0:
        return counted(seconds // SECONDS_A_DAY, "@n day", "@n days")
    if seconds % 3600 == 0:
        return counted(seconds // 3600, "@n hour", "@n hours")
    if seconds % 60 == 0:
        return counted(seconds // 60, "@n minute", "@n minutes")
    return counted(seconds, "@n second", "@n seconds")


def date_words(iso: str, language: Language) -> str:
    date, _, time = iso.partition("T")
    year, month, day = date.split("-")
    return f"{Text('@year-@month-@day')(year=year, month=month, day=day).say(language)} {time}".rstrip()
