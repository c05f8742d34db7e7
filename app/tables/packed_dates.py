"""Dates that a program wrote as numbers: 20240131, 240131, 202401, 20241, gretl's 2024.1 and Unix time."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np

from app.tables.dates import is_date, parse_date, seconds_of
from app.tables.doubtful_dates import parts_of_years
from app.tables.structure.entity_columns import is_named_as_entity
from app.tables.structure.frequency import clock_of_dates
from app.tables.structure.time_columns import is_among
from app.tables.structure.time_names import time_role
from app.tables.table import Column, Floats
from app.text import Text

FEWEST_UNNAMED = 5
DAYS = (1800_01_01, 2199_12_31)
MONTHS = (1800_01, 2199_12)
YEARS = (1800, 2199)
UNIX_SECONDS = (3e8, 4.2e9)
# The digits after the point, the width with any lost zero put back, the parts, and the date that they make.
YEAR_FIRST = (
    (0, 8, r"(....)(..)(..)", r"\1-\2-\3"),
    (0, 5, r"(....)(.)", r"\1Q\2"),
    (0, 6, r"(....)(..)", r"\1-\2"),
    (1, 6, r"(....)\.(.)", r"\1Q\2"),
    (2, 7, r"(....)\.(..)", r"\1-\2"),
)
OTHER_LAYOUTS = (
    (0, 12, r"(....)(..)(..)(..)(..)", r"\1-\2-\3 \4:\5"),
    (0, 14, r"(....)(..)(..)(..)(..)(..)", r"\1-\2-\3 \4:\5:\6"),
    (0, 8, r"(..)(..)(....)", r"\1/\2/\3"),
    (0, 6, r"(..)(....)", r"\2-\1"),
    (4, 7, r"(..)\.(....)", r"\2-\1"),
    (0, 6, r"(..)(..)(..)", r"\3.\2.\1"),
    (0, 6, r"(..)(..)(..)", r"\1/\2/\3"),
)
PACKED_DATES = Text("The numbers in “@column” are read as dates.")


def packed_dates(column: Column) -> str | None:
    """The column's cells rewritten as dates. Of several ways to read them, the one that leaves the fewest gaps."""
    role, values = time_role(column.name), column.values
    proves_itself = is_among(values, *DAYS) or is_among(values, *MONTHS)
    may_be_years = YEARS[0] <= np.fmin.reduce(values) < np.fmax.reduce(values) - 1 < YEARS[1]
    if column.fault or not (role or proves_itself or may_be_years) or (not role and is_named_as_entity(column)):
        return None
    numbers = np.unique(values[~np.isnan(values)])
    if len(numbers) < (2 if role else FEWEST_UNNAMED):
        return None
    readings = list(laid_out(numbers, YEAR_FIRST))
    if role == "date":
        readings += [*unix_times(numbers), *laid_out(numbers, OTHER_LAYOUTS)]
    elif role and len(numbers) >= FEWEST_UNNAMED:
        readings += (cells for cells in laid_out(numbers, OTHER_LAYOUTS) if regularity(cells) > 0.5)
    if not readings:
        return None
    cells = readings[0]
    if len(readings) > 1 or not (role or proves_itself):
        share, cells = max(((regularity(each), each) for each in readings), key=lambda pair: pair[0])
        if not share or (share < 1 and not role):
            return None
    by_number = dict(zip(numbers.tolist(), cells, strict=True))
    return "\n".join(by_number.get(number, "") for number in values.tolist())


def unix_times(numbers: Floats) -> Iterator[list[str]]:
    for seconds in (numbers, numbers / 1000):
        if UNIX_SECONDS[0] <= seconds[0] and seconds[-1] <= UNIX_SECONDS[1]:
            yield [f"{datetime.fromtimestamp(each, UTC):%Y-%m-%d %H:%M:%S}" for each in seconds]


def laid_out(numbers: Floats, layouts: tuple[tuple[int, int, str, str], ...]) -> Iterator[list[str]]:
    """The dates by each layout that fits all the numbers."""
    needed = next((decimals for decimals in range(5) if (np.round(numbers, decimals) == numbers).all()), 9)
    for decimals, width, parts, date in layouts:
        # Short numbers are counts, though 10203 could be 01-02-03.
        if decimals - needed not in (0, 1) or len(f"{numbers[-1]:.{decimals}f}") < min(width, 6):
            continue
        cells = []
        for number in numbers.tolist():
            found = re.fullmatch(parts, f"{number:0{width}.{decimals}f}")
            if not (found and is_date(cell := found.expand(date))):
                break
            cells.append(cell)
        else:
            yield parts_of_years(cells) or cells


def regularity(cells: list[str]) -> float:
    """The share of the periods from the first to the last that occur; 0 if the dates have no usual step."""
    shares = [0.0]
    for day_first in (True, False):
        dates = [date for cell in cells if (date := parse_date(cell, day_first))]
        if len(dates) == len(cells) and (clock := clock_of_dates(seconds_of(dates))).is_even:
            shares.append(clock.coverage)
    return max(shares)
