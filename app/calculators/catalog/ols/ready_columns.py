"""Files often come with a ready logarithm, square or interaction. Each is told by its values, never by its name."""

import numpy as np

from app.stats.arrays import Vector
from app.tables.table import Table

LOGS = {"log": 1.0, "log10": float(np.log(10)), "log2": float(np.log(2))}
"""What each logarithm is multiplied by to become the natural one."""
PROBED_ROWS = 2000
# A logarithm may have been saved with two decimals.
LOG_ROUNDING = 0.0051
# Codes such as 0, 1 are the binary logarithms of 1, 2 by accident.
FEWEST_VALUES = 4


def logarithm_in(table: Table, name: str) -> tuple[str, str] | None:
    """The logarithm, and the other column, that give this one wherever it has a value."""
    numbers = {key: each.values for key, each in table.columns.items() if each.kind == "number" and not each.fault}
    if name not in numbers or not (known := np.isfinite(numbers[name])).any():
        return None
    logs, row = numbers.pop(name), known.argmax()
    for other, values in numbers.items():
        for operation, to_natural in LOGS.items():
            is_near = values[row] > 0 and abs(np.log(values[row]) / to_natural - logs[row]) <= LOG_ROUNDING
            if is_near and is_logarithm(logs[known], values[known], to_natural):
                return operation, other
    return None


def is_logarithm(logs: Vector, values: Vector, to_natural: float) -> bool:
    """A logarithm must fit far better than a straight line could: a small rate r is nearly ln(1 + r)."""
    if not (values > 0).all():
        return False
    exact = np.log(values) / to_natural
    bend = to_natural * np.ptp(exact) ** 2 / 16
    return bool(np.abs(logs - exact).max() <= min(LOG_ROUNDING, bend / 2)) and len(np.unique(logs)) >= FEWEST_VALUES


def products_among(columns: list[Vector]) -> dict[int, tuple[int, int]]:
    """The places of the products, with those of their factors. Weighted sums suggest one, and every row confirms it."""
    if len(columns) < 2:
        return {}
    every = len(columns[0]) // PROBED_ROWS + 1
    probe = np.column_stack([each[::every] for each in columns])
    weights = np.sqrt(np.arange(2.0, len(probe) + 2))
    sums, products = weights @ probe, (probe.T * weights) @ probe
    found: dict[int, tuple[int, int]] = {}
    for at, total in enumerate(sums):
        for first, second in np.argwhere(np.triu(np.abs(products - total) < 1e-5 * abs(total))).tolist():
            is_free = all(each != at and each not in found for each in (first, second))
            if is_free and np.allclose(columns[first] * columns[second], columns[at], rtol=1e-5, atol=0):
                found[at] = first, second
                break
    return found
