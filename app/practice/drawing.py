"""Drawing numbers until they make a sound problem."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from app.calculators.framework.calculator import Outcome
from app.calculators.run import registry
from app.calculators.run.calculation import Calculation, Report
from app.calculators.run.datasets import DataSets
from app.calculators.run.parsing import parse_request
from app.calculators.run.request import CalculationRequest
from app.charts import Chart
from app.practice.expressions import UNEQUAL_COLUMNS, Rounding, evaluate, find_value
from app.practice.marking import EXACT_DIGITS, AnswerKey, Key
from app.practice.places import WORDING, Misdeclared, at, place_of, progress
from app.practice.specification import MOST_ROWS, PLACEHOLDER, Asked, Calculated, Draw, Drawn, Spec
from app.practice.working import Working, computed
from app.problems import Problem, Refusal
from app.tables.options import Roles
from app.tables.table import Table
from app.text import Text, verbatim

ATTEMPTS = 500
LARGEST_KEY = 1e12


Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Drawing:
    drawn: dict[str, Any]
    values: dict[str, Any]  # what a calculator, or `compute`, made of them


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


def first_sound(attempt: Callable[[], Result], attempts: int) -> Result:
    furthest: Problem = Refusal(verbatim(""))
    for _ in range(attempts):
        try:
            return attempt()
        except Problem as problem:
            furthest = max(problem, furthest, key=progress)
    message = Text("No draw gives a sound problem. @reason")
    raise Misdeclared(message(reason=furthest.message), place_of(furthest))


def draw_numbers(spec: Drawn, rng: np.random.Generator) -> dict[str, Any]:
    drawn: dict[str, Any] = {}
    for name, draw in spec.draw.items():
        with at(f"draw.{name}"):
            try:
                drawn[name] = _drawn(draw, drawn, rng)
            except ValueError:  # numpy's, for arrays that do not broadcast
                raise Refusal(UNEQUAL_COLUMNS) from None
    return drawn


def calculate(spec: Calculated, drawn: dict[str, Any], data_sets: DataSets) -> Report:
    with at("calculator"):
        return Calculation.of(_request(spec, drawn), data_sets).report()


def require(conditions: list[str], drawing: Drawing) -> None:
    for condition in conditions:
        with at("where"):
            if not holds(condition, drawing):
                raise Refusal(Text("“@condition” does not hold.")(condition=condition))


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


def holds(condition: str, drawing: Drawing) -> bool:
    return bool(np.all(evaluate(condition, drawing.drawn, drawing.values) == 1))


def sections(report: Report, names: list[str]) -> list[Outcome]:
    outcomes = {outcome.section.name: outcome for outcome in report.outcomes}
    for name in names:
        if name not in outcomes:
            message = Text("There is no section “@name”. There are: @known.")
            raise Refusal(message(name=name, known=list(outcomes)))
        if problem := outcomes[name].problem:
            raise problem
        for block in outcomes[name].blocks:
            if isinstance(block, Chart):
                block.pin_points()
    return [outcomes[name] for name in names]


def _drawn(draw: Draw | list[Any] | float | str, earlier: dict[str, Any], rng: np.random.Generator) -> Any:
    if isinstance(draw, str):
        return np.round(evaluate(draw, earlier, {}), EXACT_DIGITS).tolist()
    if not isinstance(draw, Draw):
        return draw
    size = len(draw.one_of) or np.floor((draw.high - draw.low) / draw.step + 1e-9) + 1
    count = _count(draw.count, earlier) if isinstance(draw.count, str) else draw.count
    fewest = (count or 1) if draw.distinct else 1
    if not fewest <= size < 1e12:
        raise Refusal(Text("draw: the range holds too few or too many values."))
    picks = rng.choice(int(size), count, replace=not draw.distinct)
    chosen = np.asarray(draw.one_of)[picks] if draw.one_of else draw.low + draw.step * np.asarray(picks)
    if chosen.dtype.kind == "f":
        added = evaluate(draw.plus, earlier, {}) if draw.plus else 0
        chosen = np.round(chosen + added, EXACT_DIGITS)
    return (np.sort(chosen) if draw.sorted and chosen.ndim else chosen).tolist()


def _count(name: str, earlier: Mapping[str, Any]) -> int:
    if earlier.get(name) not in range(1, MOST_ROWS + 1):
        raise Refusal(Text("draw: `count` is a whole number up to @most, or an earlier draw of one.")(most=MOST_ROWS))
    return int(earlier[name])


def drawn_columns(drawn: Mapping[str, Any]) -> dict[str, list[Any]]:
    columns = {name: value for name, value in drawn.items() if isinstance(value, list)}
    if len({len(cells) for cells in columns.values()}) > 1:
        raise Refusal(UNEQUAL_COLUMNS)
    return columns


def _request(spec: Calculated, drawn: dict[str, Any]) -> CalculationRequest:
    def resolved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolved(item) for key, item in value.items()}
        if isinstance(value, list):
            return [resolved(item) for item in value]
        if isinstance(value, str) and (whole := PLACEHOLDER.fullmatch(value)):
            return find_value(whole[1], drawn, {})
        return value

    kind = registry.find(spec.calculator)
    inputs, columns = kind.switches_of(spec.sections) | resolved(spec.inputs), drawn_columns(drawn)
    if columns and kind.takes_data():
        inputs["data"] = Table.from_arrays(columns)
        inputs = {name: name for name in Roles.model_fields if name in columns} | inputs
    for name, control in parse_request(kind.name, inputs).controls.items():
        if name in drawn:
            inputs.setdefault(name, name if control.kind in ("column", "columns") else drawn[name])
    return parse_request(kind.name, inputs)
