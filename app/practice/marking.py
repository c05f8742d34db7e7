"""Reading a typed answer and comparing it with the key."""

import math

from app.problems import Problem
from app.tables.numbers import parse_number
from app.text import Text

LONGEST_ANSWER = 60


class NotAnAnswer(Problem):
    wording = Text("Type one number, such as 0.75, −1.5 or 3/4.")


def read_answer(typed: str) -> float:
    top, slash, bottom = typed.partition("/")
    try:
        answer = parse_number(top) / (parse_number(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError) as error:
        raise NotAnAnswer(field="answer") from error
    if len(typed) > LONGEST_ANSWER or not math.isfinite(answer):
        raise NotAnAnswer(field="answer")
    return answer


def matches(answer: float, key: float, decimals: int) -> bool:
    """Within half a unit of the last place asked for, so a tie may be rounded either way."""
    return abs(answer - key) <= 0.5 * 10**-decimals * (1 + 1e-6)
