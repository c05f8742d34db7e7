"""What each sign and function of an expression does to arrays. NaN is a gap, and a condition is 1 or 0."""

from collections.abc import Callable
from typing import Any

import numpy as np

Operation = Callable[..., Any]


def absolute(value: Any) -> Any:
    """Keeps the imaginary part, which complex-step derivatives rely on."""
    return np.where(np.real(value) < 0, -value, value)


def shifted(values: Any, steps: int) -> Any:
    """Each row gets the value from `steps` rows above it."""
    if np.ndim(values) == 0:
        return values
    kept = max(len(values) - steps, 0)
    return np.concatenate([np.full(len(values) - kept, np.nan), values[:kept]])


def keeping_gaps(test: Operation) -> Operation:
    return lambda left, right: np.where(np.isnan(left) | np.isnan(right), np.nan, test(np.real(left), np.real(right)))


def both(left: Any, right: Any) -> Any:
    """One false side settles it, whatever a gap on the other side may hide."""
    return np.where((left == 0) | (right == 0), 0.0, left * right)


def either(left: Any, right: Any) -> Any:
    return 1 - both(1 - left, 1 - right)


def choose(condition: Any, if_true: Any, if_false: Any) -> Any:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, if_true, if_false))


def skipping_gaps(statistic: Operation) -> Operation:
    def of_known(values: Any) -> Any:
        known = np.asarray(values)[~np.isnan(values)]
        return statistic(known) if known.size else np.float64(np.nan)

    return of_known


OPERATORS: dict[str, Operation] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
FUNCTIONS: dict[str, Operation] = {
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "arctan": np.arctan,
    "abs": absolute,
}
COMPARISONS: dict[str, Operation] = {
    "=": keeping_gaps(np.equal),
    "!=": keeping_gaps(np.not_equal),
    "<": keeping_gaps(np.less),
    "<=": keeping_gaps(np.less_equal),
    ">": keeping_gaps(np.greater),
    ">=": keeping_gaps(np.greater_equal),
}
LOGIC: dict[str, Operation] = {"and": both, "or": either, "not": lambda condition: 1 - condition}
AGGREGATES: dict[str, Operation] = {
    "sum": skipping_gaps(np.sum),
    "mean": skipping_gaps(np.mean),
    "median": skipping_gaps(np.median),
    "min": skipping_gaps(np.min),
    "max": skipping_gaps(np.max),
    "sd": skipping_gaps(np.std),
}
OF_TWO: dict[str, Operation] = {"minimum": np.minimum, "maximum": np.maximum}
"""What `min` and `max` are when they are given two arguments."""
OPERATIONS = OPERATORS | FUNCTIONS | COMPARISONS | LOGIC | AGGREGATES | OF_TWO
OPERATIONS |= {"if": choose, "negate": np.negative, "factor": np.positive}
SHIFTS = ("lag", "diff")
CONDITIONS = (*COMPARISONS, *LOGIC)
