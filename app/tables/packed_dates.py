"""Dates that a program wrote as numbers: 20240131, 202401, 20241, gretl's 2024.1 and Unix time."""

from datetime import UTC, datetime

import numpy as np

from app.tables.dates import is_date
from app.tables.structure.time_columns import is_among
from app.tables.structure.time_names import time_role
from app.tables.table import Column, Floats
from app.text import Text

FEWEST_UNNAMED = 5
DAYS = (1800_01_01, 2199_12_31)
MONTHS = (1800_01, 2199_12)
UNIX_SECONDS = (3e8, 4.2e9)
PACKED_DATES = Text("The numbers in “@column” are read as dates.")


def packed_dates(column: Column) -> str | None:
    """The column's cells rewritten as dates. Days and months prove themselves; the rest need a name like `date`."""
    role = time_role(column.name)
    if column.fault or not (role or is_among(column.values, *DAYS) or is_among(column.values, *MONTHS)):
        return None
    numbers = np.unique(column.values[~np.isnan(column.values)])
    if len(numbers) < (2 if role else FEWEST_UNNAMED):
        return None
    cells = spelled(numbers, role)
    if not cells or not all(map(is_date, cells)):
        return None
    by_number = dict(zip(numbers.tolist(), cells, strict=True))
    return "\n".join(by_number.get(number, "") for number in column.values.tolist())


def spelled(numbers: Floats, role: str | None) -> list[str]:
    def within(low: float, high: float) -> bool:
        return bool(low <= numbers[0] and numbers[-1] <= high)

    whole = not (numbers % 1).any()
    if whole and within(*DAYS):
        return [f"{day // 10_000}-{day // 100 % 100:02}-{day % 100:02}" for day in numbers.astype(int).tolist()]
    for in_a_second in (1, 1000):
        if role == "date" and within(*np.multiply(UNIX_SECONDS, in_a_second)):
            return [f"{datetime.fromtimestamp(each / in_a_second, UTC):%Y-%m-%d %H:%M:%S}" for each in numbers]
    for base, pattern in ((10, "{}Q{}"), (100, "{}-{:02}")):
        packed = numbers if whole else np.round(numbers * base, 6)
        if not (packed % 1).any() and 1800 * base < packed[0] and packed[-1] < 2200 * base:
            cells = [pattern.format(*divmod(int(each), base)) for each in packed]
            if all(map(is_date, cells)):
                return cells
    return []
