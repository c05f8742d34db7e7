"""Which of a table's columns may tell time, alone or together, and the clock that they make."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from app.problems import Refusal
from app.tables.dates import EPOCH, SECONDS_A_DAY, full_years, month_without_year
from app.tables.structure.clock import Clock, DateClock, MonthClock
from app.tables.structure.frequency import clock_of_dates, clock_of_months, clock_of_numbers, distinct
from app.tables.structure.time_names import LETTERS, time_role
from app.tables.table import Column, Floats, Table
from app.text import Text

Names = tuple[str, ...]

FIRST_LOOK = 100  # rows, which settle most questions about a long column
YEARS = (1800, 2100)
NAMED_YEARS = (1000, 2999)
NUMBERED = re.compile(r"([^0-9]*)([0-9]{1,9})(?:(?<=[0-9]{4})\W+(?:YR)?[0-9]{2,4}]?|([^0-9]*))")
"""A label that is ordered by its number: `wave 3`, `FY2020`, `2019/20`."""
TIME_NAME = re.compile(r"\W*(?:time|время)\W*", re.IGNORECASE)
HAS_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")


def calendar_columns(table: Table) -> list[Names]:
    """Dates and years, which tell time whatever else the table holds."""
    found = []
    for column in varying(table):
        if column.kind == "date" or (time_role(column.name) == "year" and holds_years(column)):
            found += with_finer(column, table)
        elif column.kind == "text" and time_role(column.name) == "date":
            found.append((column.name,))
    return found


def counting_columns(table: Table) -> list[Names]:
    """Those that may count periods, though `t` may be a temperature, `time` a duration and 2015 a model's year."""
    found = []
    for column in varying(table):
        role = time_role(column.name)
        if role == "year" or (not role and holds_years(column)):
            found += with_finer(column, table)
        elif role or (column.kind == "text" and reads_like_periods(column)):
            found.append((column.name,))
    return found


def varying(table: Table) -> Iterator[Column]:
    """One date or one year stays too, as it may have hours or months beside it."""
    for column in table.columns.values():
        is_dated = column.kind == "date" or time_role(column.name) == "year"
        if is_dated or any(
            np.fmin.reduce(part) < np.fmax.reduce(part) for part in (column.values[:FIRST_LOOK], column.values)
        ):
            yield column


def reads_like_periods(column: Column) -> bool:
    """Months, quarters, or dates in a form that is not known. I, II and III are more often classes."""
    if months_of(column) is not None:
        return not all(set(key.lower()) <= set("iv") for key in column.keys)
    return all(map(HAS_YEAR.search, column.keys))


def with_finer(column: Column, table: Table) -> list[Names]:
    """A date alone and with its hour, or a year alone, with its week, quarter or month, and with the day too."""
    others = [other for other in table.columns.values() if other is not column and other.kind != "date"]
    found: list[Names] = [(column.name,)]
    if column.kind == "date":
        return found + [(column.name, other.name) for other in others if hours_of(other) is not None]
    parts = [other.name for other in others if months_of(other, beside_year=True) is not None]
    days = [other.name for other in others if time_role(other.name) == "day" and is_among(other.values, 1, 31)]
    found += [(column.name, other.name) for other in others if holds_weeks(other)]
    return found + [(column.name, part, *day) for day in [(), *zip(days)] for part in parts]


def clock_of(table: Table, names: Names) -> Clock:
    first, *finer = (table[name] for name in names)
    if np.isnan(first.values).all():
        raise Refusal(Text("Column “@column” is empty, so it cannot tell the time.")(column=first.name), "time")
    if first.moments is not None:
        hours = [hours_of(column) for column in finer]
        if len(hours) < 2 and not any(each is None for each in hours):
            clock = clock_of_dates(first.moments + np.round(3600 * np.sum(np.array(hours), axis=0)), names)
            return without_holidays(clock, table)
    elif not finer:
        return clock_of_column(first)
    elif len(finer) == 1 and holds_weeks(finer[0]) and is_among(first.values, *YEARS):
        return clock_of_dates(week_starts(filled_down(first.values), finer[0].values), names)
    elif (years := years_of(first)) is not None and (months := months_of(finer[0], beside_year=True)) is not None:
        months = 12 * filled_down(years) + months
        if len(finer) == 1 and not np.isnan(months).all():
            return clock_of_months(months, names)
        if len(finer) == 2 and is_among(finer[1].values + 0 * months, 1, 31):
            starts = (months - 12 * EPOCH.year).astype("datetime64[M]").astype("datetime64[D]").astype(float)
            days = np.where(np.isnan(months), np.nan, starts + finer[1].values - 1)
            return without_holidays(clock_of_dates(days * SECONDS_A_DAY, names), table)
    message = Text(
        "Columns @names do not make a date. Time is one column, a year with a week, a quarter or a month "
        "(and a day), or a date with an hour."
    )
    raise Refusal(message(names=names), "time")


def clock_of_column(column: Column) -> Clock:
    names = (column.name,)
    if (months := months_of(column)) is not None:
        return clock_of_months(within_a_year(months), names, has_years=False)
    numbers = numbers_of(column)
    if numbers is None:
        return Clock(steps=column.values, columns=names, labels=dict(enumerate(column.labels)), is_ordered=False)
    if column.kind == "text" and not all(key.isdigit() for key in column.keys):
        found, rows = np.unique(numbers, return_index=True)
        codes = column.values[rows]
        labels = {number: column.labels[int(code)] for number, code in zip(found, codes, strict=True) if code >= 0}
        return clock_of_numbers(numbers, names, labels)
    years = years_of(column)
    if years is not None and np.nanmin(years) >= NAMED_YEARS[0]:
        return clock_of_months(12 * years, names)
    # R writes February 1949 as 1949.083.
    if np.nanmax(np.abs(12 * numbers - np.round(12 * numbers))) < 0.07 and is_among(numbers // 1, *YEARS):
        return clock_of_months(np.round(12 * numbers), names)
    return clock_of_numbers(numbers, names)


def without_holidays(clock: Clock, table: Table) -> Clock:
    """A working day with no numbers at all is a holiday, just as if its row were absent."""
    if not isinstance(clock, DateClock) or clock.unit != "working day":
        return clock
    measured = [column for column in table.columns.values() if column.kind == "number"]
    gaps = [np.isnan(column.values) for column in measured if column.name not in clock.columns]
    is_worked = np.isin(clock.periods, clock.steps[~np.all(gaps, axis=0)]) if gaps else np.array([True])
    # Blank days at either end are the future, or a series that began late.
    is_holiday = ~is_worked & (np.cumsum(is_worked) > 0) & (np.cumsum(is_worked) < is_worked.sum())
    if not is_holiday.any():
        return clock
    seconds = np.append(np.where(is_holiday, np.nan, clock.moments), np.nan)
    return clock_of_dates(seconds[np.searchsorted(clock.periods, clock.steps)], clock.columns)


def numbers_of(column: Column) -> Floats | None:
    if column.kind != "text" or column.numbers:
        return column.as_numbers()
    numbers, words = [], set()
    for key in column.keys:
        if not (found := NUMBERED.fullmatch(key)):
            return None
        numbers.append(float(found[2]))
        words.add(found.group(1, 3))
    if len(words) > 1:
        return None
    return replace(column, numbers=tuple(numbers)).as_numbers() if len(set(numbers)) == len(numbers) else None


def is_among(values: Floats, low: float, high: float) -> bool:
    """Whether there are values, and all are whole numbers from `low` to `high`."""
    if ((values[:FIRST_LOOK] < low) | (values[:FIRST_LOOK] > high)).any():
        return False
    if not low <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= high:
        return False
    return not np.nan_to_num(values % 1).any()


def holds_years(column: Column) -> bool:
    if time_role(column.name) != "year":
        return column.kind == "number" and is_among(column.values, *YEARS)
    numbers = numbers_of(column)
    return numbers is None or is_among(numbers // 1, *NAMED_YEARS)


def years_of(column: Column) -> Floats | None:
    """A textbook's years 1, 2, 3 stay as they are, but 98, 99, 0, 1 cross a century."""
    years = numbers_of(column)
    if years is None or not is_among(years, 0, NAMED_YEARS[1]):
        return None
    if time_role(column.name) != "year":
        return years if is_among(years, *YEARS) else None
    known = ~np.isnan(years)
    if is_among(years, 0, 99) and np.diff(distinct(years)[0]).max(initial=0) > 50:
        years = years.copy()
        years[known] = full_years(years[known])
    return years


def filled_down(years: Floats) -> Floats:
    """Printed tables give a year only beside its first quarter or month."""
    known = ~np.isnan(years)
    if len(distinct(years)[0]) < known.sum():
        return years
    return years[np.maximum.accumulate(np.where(known, np.arange(len(years)), 0))]


def months_of(column: Column, beside_year: bool = False) -> Floats | None:
    """From 0, the month of the year that each row's month, quarter or half-year begins with."""
    if column.kind == "text":
        named = []
        for key in column.keys:
            if (month := month_without_year(key)) is None:
                break
            named.append(month - 1.0)
        else:
            return replace(column, numbers=tuple(named)).as_numbers() if named else None
    role = time_role(column.name) or (LETTERS.get(column.name.lower()) if beside_year else None)
    if role not in ("quarter", "month", "period") or column.kind == "date" or (numbers := numbers_of(column)) is None:
        return None
    last = np.fmax.reduce(numbers)
    parts = {"quarter": 4, "month": 12}.get(role) or (int(last) if beside_year and last in (2, 4, 12) else 0)
    return (numbers - 1) * (12 // parts) if is_among(numbers, 1, parts) else None


def hours_of(column: Column) -> Floats | None:
    if column.kind != "number" or not (time_role(column.name) == "hour" or TIME_NAME.fullmatch(column.name)):
        return None
    values = column.values
    if is_among(values // 1, 0, 24):
        return values
    # Exchanges write half past nine as 93000.
    is_packed = is_among(values, 0, 23_59_59) and np.nanmax(values) >= 1_00_00 and is_among(values % 100, 0, 59)
    return values // 10_000 + values // 100 % 100 / 60 + values % 100 / 3600 if is_packed else None


def holds_weeks(column: Column) -> bool:
    return time_role(column.name) == "week" and column.kind == "number" and is_among(column.values, 1, 53)


def week_starts(years: Floats, weeks: Floats) -> Floats:
    """In seconds. With a 53rd week they are ISO weeks, of which the first holds the 4th of January."""
    days = (years - EPOCH.year).astype("datetime64[Y]").astype("datetime64[D]").astype(float)
    if np.nanmax(weeks) == 53:
        days += 3 - (days + 3 + EPOCH.weekday()) % 7
    return np.where(np.isnan(years), np.nan, days + 7 * (weeks - 1)) * SECONDS_A_DAY


def within_a_year(months: Floats) -> Floats:
    """November, December and January run over New Year, and so does a table that goes from July round to June."""
    known, found = months[~np.isnan(months)], distinct(months)[0]
    apart = np.diff(found, prepend=found[-1] - 12)
    start = found[0]
    if np.ptp(apart) and (apart.max() > 6 or np.count_nonzero(apart > apart.min()) == 1):
        start = found[np.argmax(apart)]
    elif not np.ptp(apart) and len(found) > 2:
        for rows in (known, known[::-1]):
            seen = rows[np.sort(np.unique(rows, return_index=True)[1])]
            if (np.diff(seen) % 12 == apart[0]).all() and rows[-1] == seen[-1]:
                start = rows[0]
    return start + (months - start) % 12


def over_several_years(clock: Clock) -> Clock | None:
    """Months or quarters with no year beside them, if the rows go round the year one way or the other."""
    if not isinstance(clock, MonthClock) or clock.has_years or not clock.per_year or np.isnan(clock.steps).any():
        return None
    for direction in (1, -1):
        steps = clock.steps[::direction]
        apart = np.diff(steps) % clock.per_year
        if apart.all() and np.mean(apart == 1) >= 0.8:
            elapsed = np.cumsum(np.append(0, apart))[::direction]
            return replace(clock, steps=elapsed, origin=clock.origin + clock.stride * steps[0])
    return None
