"""Drawing numbers until they make a sound problem."""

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
from app.practice.expressions import UNEQUAL_COLUMNS, evaluate, find_value
from app.practice.marking import EXACT_DIGITS
from app.practice.places import Misdeclared, at, place_of, progress
from app.practice.specification import MOST_ROWS, PLACEHOLDER, Calculated, Draw, Drawn
from app.problems import Problem, Refusal
from app.tables.options import Roles
from app.tables.table import Table
from app.text import Text, verbatim

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Drawing:
    drawn: dict[str, Any]
    values: dict[str, Any]  # what a calculator, or `compute`, made of them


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
