"""Reading a typed answer and comparing it with the key."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from app.locale import Language
from app.problems import Problem, Refusal
from app.tables.numbers import parse_number
from app.text import Text, format_number

LONGEST_ANSWER = 60
EXACT_DIGITS = 10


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


class Key(NamedTuple):
    """A result worked from the exact numbers, and from those that the wording shows rounded."""

    exact: float
    as_shown: float


@dataclass(frozen=True, slots=True)
class AnswerKey:
    """The right answer, and what each known slip would give."""

    right: Key
    slips: Mapping[str, Key]
    decimals: int

    def is_right(self, answer: float) -> bool:
        return self._points_to(answer, self.right)

    def slip_in(self, answer: float) -> str | None:
        return next((name for name, slip in self.slips.items() if self._points_to(answer, slip)), None)

    def _points_to(self, answer: float, key: Key) -> bool:
        return any(matches(answer, value, self.decimals) for value in key)

    def shown(self, language: Language) -> str:
        """Rounded as at school, with a half going away from zero."""
        exact = Decimal(f"{self.right.exact:.{EXACT_DIGITS}f}")
        rounded = round(exact + Decimal("1e-12").copy_sign(exact), self.decimals)
        return format_number(float(rounded), language, 15)

    def require_apart(self) -> None:
        """A typed number must point to the answer or to one slip."""
        margin = 1.5 * 10**-self.decimals
        for name, slip in self.slips.items():
            if min(abs(wrong - right) for wrong in slip for right in self.right) <= margin:
                raise Refusal(Text("The slip “@name” gives the right answer.")(name=name))
        for (name, slip), (other, rival) in combinations(self.slips.items(), 2):
            if abs(slip.exact - rival.exact) <= margin < abs(slip.exact):
                message = Text("The slips “@name” and “@other” coincide.")
                raise Refusal(message(name=name, other=other))
