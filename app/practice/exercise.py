"""An exercise on one set of numbers, with its keys and its solution."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.calculators.framework.calculator import Outcome
from app.calculators.run.datasets import DataSets
from app.practice.drawing import Drawing, calculate, draw_numbers, first_sound, require, sections
from app.practice.expressions import Rounding, evaluate, find_value
from app.practice.marking import AnswerKey, Key
from app.practice.places import WORDING, at
from app.practice.specification import PLACEHOLDER, Asked, Spec
from app.practice.working import Working, computed
from app.problems import Refusal
from app.text import Text

ATTEMPTS = 500
LARGEST_KEY = 1e12


@dataclass(frozen=True, slots=True)
class Exercise(Drawing):
    spec: Spec
    given: dict[str, Any]  # the values less the answers: what a wording may quote
    keys: dict[str, AnswerKey]  # by the answer's name
    solution: list[Outcome]
    working: Working

    def key_after(self, name: str, right: Mapping[str, float]) -> AnswerKey:
        """For a student whose `right` answers so far may have more places than were asked, or a tie rounded down."""
        return self.keys[name].allowing(self.working.carried(right.get).get(name, ())) if right else self.keys[name]


def pose(spec: Spec, wording: str, seed: int, data_sets: DataSets, attempts: int = ATTEMPTS) -> Exercise:
    """Draws until the answer is defined, the conditions hold and no slip could pass for the answer."""
    rng = np.random.default_rng(seed)
    quoted = set(PLACEHOLDER.findall(wording)) - {"table"}
    return first_sound(lambda: _attempt(spec, quoted, rng, data_sets), attempts)


def _attempt(spec: Spec, quoted: set[str], rng: np.random.Generator, data_sets: DataSets) -> Exercise:
    drawn = draw_numbers(spec, rng)
    report = calculate(spec, drawn, data_sets) if spec.calculator else None
    values = computed(spec.compute, drawn, report.values if report else {})
    require(spec.where, Drawing(drawn, values))
    with at(WORDING):
        shown = {path: find_value(path, drawn, values) for path in quoted}
    rounded = Rounding([value for path, value in shown.items() if path not in drawn and isinstance(value, float)], {})
    left_to_student = {name: expression for name, expression in spec.compute.items() if name not in quoted}
    worked = computed(left_to_student, drawn, values, rounded)

    def key_of(expression: str, place: str) -> Key:
        with at(place):
            exact, as_shown = evaluate(expression, drawn, values), evaluate(expression, drawn, worked, rounded)
            if exact.ndim or not (math.isfinite(exact) and math.isfinite(as_shown)):
                raise Refusal(Text("“@text” is not one number.")(text=expression))
            if abs(exact) >= LARGEST_KEY:
                raise Refusal(Text("“@text” is too large to type.")(text=expression))
        return Key(float(exact), float(as_shown))

    def answer_key(place: str, asked: Asked) -> AnswerKey:
        right = key_of(asked.answer, f"{place}answer")
        slips = {name: key_of(expression, f"{place}slips.{name}") for name, expression in asked.slips.items()}
        key = AnswerKey(right, slips, asked.decimals, asked.unit)
        with at(f"{place}slips"):
            key.require_apart()
        return key

    keys = {name: answer_key(place, asked) for name, (place, asked) in spec.asked.items()}
    working = Working(spec.answers, left_to_student, drawn, worked, rounded)
    carried = working.carried(lambda name, value: keys[name].rounded(value) if abs(value) < LARGEST_KEY else value)
    keys = {name: key.allowing(carried.get(name, ())) for name, key in keys.items()}
    exact = {name: key.right.exact for name, key in keys.items()}
    answers = {"answers": exact} if spec.answers else {"answer": exact[""]}
    with at("solution"):
        solution = sections(report, spec.solution) if report else []
    return Exercise(drawn, answers | values, spec, values, keys, solution, working)
