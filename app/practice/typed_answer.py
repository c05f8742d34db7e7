"""Reading an answer as people type it: `0,75`, `3/4`, `≈2,20`, `−10,7%`, `120,6 млн руб.`."""

import math
import re
from typing import NamedTuple

from app.practice.units import UNITS, UnitName, size_of
from app.problems import Problem
from app.tables.numbers import CURRENCY, parse_number
from app.text import Text

LONGEST_ANSWER = 60
_ANSWER = re.compile(
    r"(?:(?:[^\W\d]\w* ?)?[=≈~]|около|примерно|about)? ?(?P<number>.*\d)[.,]? ?"
    rf"(?P<unit>\D*?)\.? ?(?P<currency>{CURRENCY}|ro?ubles?)?",
    re.IGNORECASE,
)


class NotAnAnswer(Problem):
    wording = Text("Type one number, such as 0.75, −1.5 or 3/4.")


class Answer(NamedTuple):
    number: float
    unit_size: float | None
    """Of the unit that was typed after the number, if one was."""

    def value_in(self, asked: UnitName | None) -> float:
        """A bare number is in the unit asked for."""
        if self.unit_size is None:
            return self.number
        return self.number * self.unit_size / (UNITS[asked].size if asked else 1)


def read_answer(typed: str) -> Answer:
    found = _ANSWER.fullmatch(" ".join(typed.split())) if len(typed) <= LONGEST_ANSWER else None
    if not found or (found["unit"] and not size_of(found["unit"])):
        raise NotAnAnswer(field="answer")
    top, slash, bottom = found["number"].partition("/")
    try:
        number = parse_number(top) / (parse_number(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError) as error:
        raise NotAnAnswer(field="answer") from error
    if not math.isfinite(number):
        raise NotAnAnswer(field="answer")
    return Answer(number, size_of(found["unit"]) or (1 if found["currency"] else None))
