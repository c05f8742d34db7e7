"""The names and formulas of an exercise, which refer to its draws and to its calculator's values."""

import math
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from app.calculators.run.presets import lookup
from app.problems import Refusal
from app.tables.expression import parse
from app.tables.numbers import parse_number
from app.text import DIGITS, Text, format_number

UNEQUAL_COLUMNS = Text("draw: the columns differ in length.")
KEYWORDS = ("pi", "and", "or", "not")
PATH = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.-?\w+)*(?![\w.]*\s*\()")
CACHED_FORMULAS = 500

_parsed = lru_cache(CACHED_FORMULAS)(parse)  # each draw, of many that are tried, reads the same formulas


class Rounding(NamedTuple):
    """The rounded numbers that a student works from."""

    quoted: Collection[float]  # each is taken as the wording shows it, under whatever name it is quoted there
    answers: Mapping[str, float]  # their own earlier answers, by the value's name


NO_ROUNDING = Rounding((), {})


def find_value(path: str, drawn: Mapping[str, Any], values: Mapping[str, Any]) -> Any:
    try:
        found = lookup({**values, **drawn}, path)
    except LookupError as error:
        message = Text("There is no value “@path”. There are: @known.")
        raise Refusal(message(path=path, known=[*drawn, *values])) from error
    if isinstance(found, Mapping):
        message = Text("“@path” holds several values; name one: @known.")
        raise Refusal(message(path=path, known=[f"{path}.{key}" for key in found]))
    return found


def evaluate(
    expression: str, drawn: Mapping[str, Any], values: Mapping[str, Any], rounding: Rounding = NO_ROUNDING
) -> np.ndarray:
    variables: dict[str, np.ndarray] = {}

    def variable(found: re.Match[str]) -> str:
        if found[0] in KEYWORDS and found[0] not in drawn:
            return found[0]
        value = find_value(found[0], drawn, values)
        if found[0] in rounding.answers:
            value = rounding.answers[found[0]]
        elif isinstance(value, float) and any(math.isclose(value, quoted) for quoted in rounding.quoted):
            value = _as_shown(value)
        name = f"v{len(variables)}"
        try:
            variables[name] = np.asarray(value, float)
        except (TypeError, ValueError) as error:
            raise Refusal(Text("“@text” is not a number.")(text=found[0])) from error
        return name

    text = PATH.sub(variable, expression.strip())
    parsed = _parsed(text, tuple(variables))
    try:
        with np.errstate(all="ignore"):
            return np.asarray(parsed.evaluate(variables), float)
    except ValueError:  # numpy's, for arrays that do not broadcast
        raise Refusal(UNEQUAL_COLUMNS) from None


def _as_shown(value: float) -> float:
    in_full = 1e-4 <= abs(value) < 1e12
    return parse_number(format_number(value, "en") if in_full else f"{value:.{DIGITS}g}")
