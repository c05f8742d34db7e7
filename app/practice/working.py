"""Working an exercise's values out: exactly, or as a student does, from rounded numbers."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.practice.expressions import NO_ROUNDING, PATH, Rounding, evaluate
from app.practice.places import at
from app.practice.specification import Asked
from app.problems import Problem, Refusal
from app.text import Text

COMPUTED_PLACES = 12  # so that a sum which should be zero is shown as zero


def computed(
    expressions: Mapping[str, str], drawn: dict[str, Any], known: Mapping[str, Any], rounding: Rounding = NO_ROUNDING
) -> dict[str, Any]:
    values = dict(known)
    for name, expression in expressions.items():
        with at(f"compute.{name}"):
            value = evaluate(expression, drawn, values, rounding)
            if not np.isfinite(value).any():
                raise Refusal(Text("“@text” is not a number.")(text=expression))
        values[name] = np.round(value, COMPUTED_PLACES).tolist()
    return values


@dataclass(frozen=True, slots=True)
class Working:
    """A student starts from what the wording quotes, computes the rest, and may go on from their own answers."""

    answers: Mapping[str, Asked]
    steps: Mapping[str, str]  # what is left for them to compute
    drawn: dict[str, Any]
    values: Mapping[str, Any]
    rounding: Rounding

    def carried(self, as_typed: Callable[[str, float], float]) -> dict[str, list[float]]:
        """What each answer comes to if one earlier answer, or each of them, is used as it was typed."""
        reusable = [name for name in list(self.answers)[:-1] if PATH.fullmatch(self.answers[name].answer)]
        found: dict[str, list[float]] = {}
        for reused in {(name,) for name in reusable} | {tuple(reusable)} - {()}:
            typed: dict[str, float] = {}
            values, rounding = self.values, self.rounding._replace(answers=typed)
            with suppress(Problem):  # a rounded number may leave the rest undefined
                for name, asked in self.answers.items():
                    if not math.isfinite(value := float(evaluate(asked.answer, self.drawn, values, rounding))):
                        break
                    found.setdefault(name, []).append(value)
                    if name in reused:
                        typed[asked.answer] = as_typed(name, value)
                        values = computed(self.steps, self.drawn, values, rounding)
        return found
