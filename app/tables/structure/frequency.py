"""From dates or numbers to a clock: how long a step is, and which breaks are gaps."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from app.tables.dates import EPOCH, SECONDS_A_DAY
from app.tables.structure.clock import Clock, DateClock, DateUnit, MonthClock
from app.tables.table import Floats, Label

Counts = NDArray[np.int64]

SHORTEST_MONTH = 25
"""Days between the last trading days of two months, or between their first Fridays."""
LONGEST_HOLIDAY = 14
FEWEST_DAYS_WORKED = 0.6
MOST_STEPS = 10**9
WEEKEND = np.arange(7) >= 5


def clock_of_dates(seconds: Floats, columns: tuple[str, ...] = ()) -> Clock:
    moments, places = distinct(seconds)
    unit, counts = spacing_of(moments.astype(np.int64))
    steps, stride = in_steps(counts)
    if unit == "month":
        return MonthClock(steps=by_row(steps, places), columns=columns, origin=counts[0], stride=stride)
    days = (moments // SECONDS_A_DAY).astype(np.int64)
    if unit == "working day":
        steps = np.cumsum(np.append(0, np.where(np.diff(days) > LONGEST_HOLIDAY, np.diff(steps), 1)))
    elif unit == "uneven":
        steps = np.cumsum(np.append(0, usual_steps(np.diff(days))))
    return DateClock(
        steps=by_row(steps, places),
        columns=columns,
        stride=stride * {"week": 7 * SECONDS_A_DAY, "day": SECONDS_A_DAY}.get(unit, 1),
        is_even=unit != "uneven",
        unit=unit,
        moments=moments,
        working_week=tuple((~days_off(days)).tolist()),
    )


def usual_steps(apart: Counts) -> Counts:
    """Each of uneven dates is one step. If a stray row is all that spoils weeks or months, a missing one is a gap."""
    usual = np.median(apart)
    if usual < 7 or np.mean(np.abs(apart - usual) <= usual / 10) < 0.6:
        return np.ones_like(apart)
    return (apart / usual + 0.25).astype(np.int64).clip(1)


def period_numbers(seconds: Floats) -> Floats:
    """What a date is as a number: 1 for the earliest, and 1 more for each step of time that has passed."""
    moments, places = distinct(seconds)
    return by_row(in_steps(spacing_of(moments.astype(np.int64))[1])[0], places) + 1 if moments.size else seconds


def clock_of_months(months: Floats, columns: tuple[str, ...], has_years: bool = True) -> MonthClock:
    counts, places = distinct(months)
    steps, stride = in_steps(counts.astype(np.int64))
    return MonthClock(
        steps=by_row(steps, places), columns=columns, origin=counts[0], stride=stride, has_years=has_years
    )


def clock_of_numbers(values: Floats, columns: tuple[str, ...], labels: Mapping[float, Label] | None = None) -> Clock:
    """Numbers that share no step, as 0.3, 1.7 and 2.05, only give an order."""
    numbers, places = distinct(values)
    elapsed = numbers - numbers[0]
    if elapsed[-1] < MOST_STEPS and not (elapsed % 1).any():
        stride = float(in_steps(elapsed.astype(np.int64))[1])
    else:
        stride = float(max(np.diff(numbers).min(), elapsed[-1] / MOST_STEPS))
    steps = np.round(elapsed / stride)
    is_even = bool(steps[-1] < MOST_STEPS and np.allclose(elapsed / stride, steps, rtol=0, atol=1e-6))
    if not is_even:
        steps = np.arange(len(numbers), dtype=float)
        labels = labels or {number: f"{number:.12g}" for number in numbers.tolist()}
    named = {int(step): labels[number] for step, number in zip(steps, numbers, strict=True)} if labels else {}
    return Clock(
        steps=by_row(steps, places), columns=columns, origin=numbers[0], stride=stride, labels=named, is_even=is_even
    )


def distinct(values: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """The values in order, and each row's place among them; a gap's is past the end."""
    found, places = np.unique(values, return_inverse=True)
    return found[~np.isnan(found)], places


def by_row(steps: Floats | Counts, places: NDArray[np.intp]) -> Floats:
    return np.append(steps, np.nan)[places]


def in_steps(counts: Counts) -> tuple[Counts, int]:
    stride = int(np.gcd.reduce(counts - counts[0])) or 1
    return (counts - counts[0]) // stride, stride


def spacing_of(moments: Counts) -> tuple[DateUnit | Literal["month"], Counts]:
    """The unit of distinct moments in order, and each moment counted in it."""
    days = moments // SECONDS_A_DAY
    dates, apart = days.astype("datetime64[D]"), np.diff(days)
    if not apart.all():
        return "second" if is_mostly_even(moments) and not closes_at_night(moments) else "uneven", moments
    months = dates.astype("datetime64[M]").astype(np.int64) + 12 * EPOCH.year
    four_weekly = len(apart) > 1 and (apart == 28).all()
    if (apart >= SHORTEST_MONTH).all() and np.diff(months).all() and not four_weekly:
        return "month", months
    # A holiday moves a week's date by a day or two.
    if (apart >= 4).all() and np.mean(apart % 7 == 0) > 0.5:
        return "week", np.cumsum(np.append(0, (apart + 3) // 7))
    if (off := days_off(days)).any():
        worked = (~off).tolist()  # numpy 2.2 warns about its own booleans here
        return "working day", days if off[weekday(days)].any() else np.busday_count(dates[0], dates, weekmask=worked)
    return "day" if is_mostly_even(days) else "uneven", days


def is_mostly_even(counts: Counts) -> bool:
    return bool(np.mean(np.diff(in_steps(counts)[0]) == 1) >= 0.5)


def closes_at_night(moments: Counts) -> bool:
    """Some hours never occur, and the only breaks are from one day to another."""
    steps, stride = in_steps(moments)
    is_break, is_new_day = np.diff(steps) > 1, np.diff(moments // SECONDS_A_DAY) > 0
    round_the_clock = len(np.unique(moments % SECONDS_A_DAY)) * stride >= SECONDS_A_DAY
    return bool(is_break.any() and np.array_equal(is_break, is_new_day) and not round_the_clock)


def weekday(days: Counts) -> Counts:
    return (days + EPOCH.weekday()) % 7


def days_off(days: Counts) -> NDArray[np.bool_]:
    """From Monday, the one or two days that daily data rests on, though a rare one may be worked."""
    worked = np.bincount(weekday(days), minlength=7)
    elapsed = days[-1] - days[0]
    passed = elapsed // 7 + ((np.arange(7) - weekday(days[:1])) % 7 <= elapsed % 7)
    off = 4 * worked <= worked.max() if passed.min() >= 3 else WEEKEND & (not worked[WEEKEND].any())
    is_working_week = off.sum() <= 2 and passed[off].any() and len(days) >= FEWEST_DAYS_WORKED * passed[~off].sum()
    return off & is_working_week
