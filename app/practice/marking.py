"""Comparing a typed answer with the key."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple, Self

from app.locale import Language
from app.practice.typed_answer import NotAnAnswer, read_answer
from app.practice.units import UNITS, UnitName
from app.problems import Refusal
from app.text import Text, counted, format_number

EXACT_DIGITS = 10


class DoubtfulUnit(NotAnAnswer):
    wording = Text("That unit changes the size of the number. Type the number alone, in the unit of the problem.")


def matches(answer: float, key: float, decimals: int) -> bool:
    """Within half a unit of the last place asked for, so a tie may be rounded either way."""
    return abs(answer - key) <= tolerance(decimals)


def tolerance(decimals: int) -> float:
    return 0.5 * 10**-decimals * (1 + 1e-6)


class Key(NamedTuple):
    """A result worked from the exact numbers, and from those that the wording shows rounded."""

    exact: float
    as_shown: float


@dataclass(frozen=True, slots=True)
class Verdict:
    correct: bool
    slip: str | None = None


@dataclass(frozen=True, slots=True)
class Marks:
    """Of each answer that an exercise asks for, with what was typed."""

    typed: list[str]
    verdicts: list[Verdict]

    @property
    def right(self) -> int:
        return sum(verdict.correct for verdict in self.verdicts)

    @property
    def correct(self) -> bool:
        return self.right == len(self.verdicts)


@dataclass(frozen=True, slots=True)
class AnswerKey:
    """The right answer, and what each known slip would give."""

    right: Key
    slips: Mapping[str, Key]
    decimals: int
    unit: UnitName | None
    carried: tuple[float, ...] = ()  # right too: worked from earlier answers, rounded

    def allowing(self, carried: Iterable[float]) -> Self:
        """A number that a known slip gives stays wrong."""
        wrong, unit = [value for slip in self.slips.values() for value in slip], 10**-self.decimals
        apart = {value for value in carried if all(abs(value - slip) > unit for slip in wrong)}
        return replace(self, carried=tuple(sorted(apart.union(self.carried))))

    @property
    def accepted(self) -> tuple[float, ...]:
        return (*self.right, *self.carried)

    def mark(self, typed: str) -> Verdict:
        """Raises `NotAnAnswer`, and so spends no attempt, if what was typed cannot be judged."""
        answer = read_answer(typed)
        value = answer.value_in(self.unit)
        if self.is_right(value):
            return Verdict(True)
        if self.is_right(answer.number):  # an exercise may ask for per cent without declaring its unit
            raise DoubtfulUnit(field="answer")
        return Verdict(False, self.slip_in(value))

    def is_right(self, answer: float) -> bool:
        return self._points_to(answer, self.accepted)

    def slip_in(self, answer: float) -> str | None:
        return next((name for name, slip in self.slips.items() if self._points_to(answer, slip)), None)

    def _points_to(self, answer: float, key: Iterable[float]) -> bool:
        return any(matches(answer, value, self.decimals) for value in key)

    def shown(self, language: Language) -> str:
        return self._written(self.right.exact, language)

    def shown_from_rounded(self, language: Language) -> str | None:
        """What the wording's rounded numbers give, if that is another number."""
        written = self._written(self.right.as_shown, language)
        return None if written == self.shown(language) else written

    def unit_shown(self, language: Language) -> str:
        return UNITS[self.unit].after_number.say(language) if self.unit else ""

    @property
    def precision(self) -> Text:
        if not self.decimals:
            return Text("a whole number")
        return counted(self.decimals, "@n decimal place", "@n decimal places")

    def rounded(self, value: float) -> float:
        """As at school, with a half going away from zero."""
        exact = Decimal(f"{value:.{EXACT_DIGITS}f}")
        return float(round(exact + Decimal("1e-12").copy_sign(exact), self.decimals))

    def _written(self, value: float, language: Language) -> str:
        gap = "" if self.unit in (None, "percent") else "\u00a0"
        return format_number(self.rounded(value), language, 15) + gap + self.unit_shown(language)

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
