"""An exercise is declared on top of a calculator: numbers to draw, and where its results hold the answer."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.calculators.framework.calculator import Outcome
from app.calculators.framework.notation import to_tex
from app.calculators.run import registry
from app.calculators.run.calculation import Calculation, Report
from app.calculators.run.presets import lookup
from app.charts import Chart
from app.course.formulas import prose_only
from app.locale import Language, list_separator
from app.practice.marking import matches
from app.problems import Problem, Refusal
from app.tables.expression import parse
from app.tables.numbers import parse_number
from app.tables.table import Table
from app.text import DIGITS, Text, format_number, verbatim

ATTEMPTS = 500
# A check allows far fewer draws, so that an exercise which passes it will not run out of them for a student.
CHECKED_ATTEMPTS = 80
CHECKED_SEEDS = 3
EXACT_DIGITS = 10
LARGEST_KEY = 1e12
PLACEHOLDER = re.compile(r"\{\{ +([\w.-]+) +\}\}")
PATH = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.-?\w+)*(?![\w.]*\s*\()")


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Draw(Declaration):
    """A number from a range or a list; with `count`, a column of them. `plus` adds an expression of earlier draws."""

    low: float = Field(0, alias="from")
    high: float = Field(0, alias="to")
    step: float = Field(1, gt=0)
    one_of: list[float | str] = []
    count: int | None = Field(None, ge=1, le=50)
    distinct: bool = False
    sorted: bool = False
    plus: str | None = None


class Spec(Declaration):
    calculator: str
    draw: dict[str, Draw | list[float] | list[str] | float | str] = Field(min_length=1)
    where: list[str] = []
    inputs: dict[str, Any] = {}
    answer: str
    decimals: int = Field(2, ge=0, le=6)
    slips: dict[str, str] = {}
    solution: list[str] = Field(min_length=1)

    @classmethod
    def of(cls, declared: Mapping[str, Any]) -> "Spec":
        try:
            return cls.model_validate(declared)
        except ValidationError as error:
            fault = error.errors()[0]
            reason = f"{'.'.join(map(str, fault['loc'][:2]))}: {fault['msg']}"
            raise Refusal(verbatim("@reason")(reason=reason)) from error


@dataclass(frozen=True, slots=True)
class Exercise:
    """`keys` and each slip hold two values: from the exact numbers, and from those the wording shows rounded."""

    spec: Spec
    drawn: dict[str, Any]
    values: dict[str, Any]
    keys: tuple[float, float]
    slips: dict[str, tuple[float, float]]
    solution: list[Outcome]

    def is_right(self, answer: float) -> bool:
        return any(matches(answer, key, self.spec.decimals) for key in self.keys)

    def key_shown(self, language: Language) -> str:
        """Rounded as at school, with a half going away from zero."""
        exact = Decimal(f"{self.keys[0]:.{EXACT_DIGITS}f}")
        return format_number(float(round(exact + Decimal("1e-12").copy_sign(exact), self.spec.decimals)), language, 15)

    def slip_in(self, answer: float) -> str | None:
        found = (name for name, keys in self.slips.items() if any(matches(answer, k, self.spec.decimals) for k in keys))
        return next(found, None)

    def fill(self, wording: str, language: Language) -> str:
        """Markdown with the numbers put in, as TeX inside formulas."""

        prose = prose_only(wording)

        def written(placeholder: re.Match[str]) -> str:
            if (path := placeholder[1]) == "table":
                return self._table(language)
            value, digits = _find(path, self.drawn, self.values), EXACT_DIGITS if path in self.drawn else DIGITS
            in_formula = prose[placeholder.start()] == " "
            return to_tex(value, language, digits) if in_formula else _listed(value, language, digits)

        return PLACEHOLDER.sub(written, wording)

    def _table(self, language: Language) -> str:
        columns = _columns(self.drawn)
        count = len(next(iter(columns.values()), ()))
        rows = [["$i$", *map(str, range(1, count + 1))], ["---", *["--:"] * count]]
        for name, cells in columns.items():
            symbol = re.sub(r"^([a-z])(\d?)$", lambda found: f"${found[1]}_{{{found[2] or 'i'}}}$", name)
            rows.append([symbol, *(_listed(cell, language, EXACT_DIGITS) for cell in cells)])
        return "\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows) + "\n\n"


def _listed(value: Any, language: Language, digits: int) -> str:
    if isinstance(value, list):
        return f"{list_separator(language)} ".join(_listed(item, language, digits) for item in value)
    return value if isinstance(value, str) else format_number(value, language, digits)


def pose(spec: Spec, wording: str, seed: int, data_dir: Path, attempts: int = ATTEMPTS) -> Exercise:
    """Draws until the answer is defined, the conditions hold and no slip could pass for the answer."""
    rng = np.random.default_rng(seed)
    quoted = set(PLACEHOLDER.findall(wording)) - {"table"}
    last: Problem | None = None
    for _ in range(attempts):
        try:
            return _attempt(spec, quoted, rng, data_dir)
        except Problem as problem:
            last = problem
    message = Text("No draw gives a sound problem. @reason")
    raise Refusal(message(reason=last.message if last else ""))


def _attempt(spec: Spec, quoted: set[str], rng: np.random.Generator, data_dir: Path) -> Exercise:
    drawn: dict[str, Any] = {}
    for name, draw in spec.draw.items():
        drawn[name] = _drawn(draw, drawn, rng)
        _columns(drawn)  # before a later draw combines columns of different lengths
    calculation = _calculation(spec, drawn, data_dir)
    report = calculation.report()
    values = report.values
    for path in quoted:
        _find(path, drawn, values)
    for condition in spec.where:
        smaller, _, larger = condition.partition("<") if "<" in condition else condition.partition(">")[::-1]
        if not np.all(_evaluate(smaller, drawn, values) < _evaluate(larger, drawn, values)):
            raise Refusal(Text("“@condition” does not hold.")(condition=condition))

    def both(expression: str) -> tuple[float, float]:
        exact, as_shown = (_evaluate(expression, drawn, values, rounded) for rounded in ((), quoted))
        if exact.ndim or not (math.isfinite(exact) and math.isfinite(as_shown)):
            raise Refusal(Text("“@text” is not one number.")(text=expression))
        if abs(exact) >= LARGEST_KEY:
            raise Refusal(Text("“@text” is too large to type.")(text=expression))
        return float(exact), float(as_shown)

    keys, slips = both(spec.answer), {name: both(expression) for name, expression in spec.slips.items()}
    _require_apart(keys, slips, spec.decimals)
    return Exercise(spec, drawn, values, keys, slips, _solution(report, spec.solution))


def _require_apart(keys: tuple[float, float], slips: Mapping[str, tuple[float, float]], decimals: int) -> None:
    """A typed number must point to the answer or to one slip."""
    margin = 1.5 * 10**-decimals
    for name, slip in slips.items():
        if min(abs(wrong - key) for wrong in slip for key in keys) <= margin:
            raise Refusal(Text("The slip “@name” gives the right answer.")(name=name))
    for (name, slip), (other, rival) in combinations(slips.items(), 2):
        if abs(slip[0] - rival[0]) <= margin < abs(slip[0]):
            message = Text("The slips “@name” and “@other” coincide.")
            raise Refusal(message(name=name, other=other))


def _solution(report: Report, names: list[str]) -> list[Outcome]:
    outcomes = {outcome.section.name: outcome for outcome in report.outcomes}
    for name in names:
        if name not in outcomes:
            message = Text("solution: there is no “@name”. There are: @known.")
            raise Refusal(message(name=name, known=list(outcomes)))
        if problem := outcomes[name].problem:
            raise problem
        for block in outcomes[name].blocks:
            if isinstance(block, Chart):
                block.pin_points()
    return [outcomes[name] for name in names]


def _drawn(draw: Draw | list[Any] | float | str, earlier: dict[str, Any], rng: np.random.Generator) -> Any:
    if isinstance(draw, str):
        return np.round(_evaluate(draw, earlier, {}), EXACT_DIGITS).tolist()
    if not isinstance(draw, Draw):
        return draw
    size = len(draw.one_of) or np.floor((draw.high - draw.low) / draw.step + 1e-9) + 1
    if not (draw.count or 1 if draw.distinct else 1) <= size < 1e12:
        raise Refusal(Text("draw: the range holds too few or too many values."))
    picks = rng.choice(int(size), draw.count, replace=not draw.distinct)
    chosen = np.asarray(draw.one_of)[picks] if draw.one_of else draw.low + draw.step * np.asarray(picks)
    if chosen.dtype.kind == "f":
        chosen = np.round(chosen + (_evaluate(draw.plus, earlier, {}) if draw.plus else 0), EXACT_DIGITS)
    return (np.sort(chosen) if draw.sorted and chosen.ndim else chosen).tolist()


def _columns(drawn: Mapping[str, Any]) -> dict[str, list[Any]]:
    columns = {name: value for name, value in drawn.items() if isinstance(value, list)}
    if len({len(cells) for cells in columns.values()}) > 1:
        raise Refusal(Text("draw: the columns differ in length."))
    return columns


def _calculation(spec: Spec, drawn: dict[str, Any], data_dir: Path) -> Calculation:
    def resolved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolved(item) for key, item in value.items()}
        if isinstance(value, list):
            return [resolved(item) for item in value]
        if isinstance(value, str) and (whole := PLACEHOLDER.fullmatch(value)):
            return _find(whole[1], drawn, {})
        return value

    inputs, columns = resolved(spec.inputs), _columns(drawn)
    kind = registry.find(spec.calculator)
    if columns and kind.takes_data():
        inputs["data"] = Table.from_arrays(columns)
    for name, control in Calculation(kind.name, inputs, data_dir).controls.items():
        if name in drawn:
            inputs.setdefault(name, name if control.kind in ("column", "columns") else drawn[name])
    return Calculation(kind.name, inputs, data_dir)


def _find(path: str, drawn: Mapping[str, Any], values: Mapping[str, Any]) -> Any:
    try:
        found = lookup({**values, **drawn}, path)
    except LookupError as error:
        message = Text("There is no value “@path”. There are: @known.")
        raise Refusal(message(path=path, known=[*drawn, *values])) from error
    if isinstance(found, Mapping):
        message = Text("“@path” holds several values; name one: @known.")
        raise Refusal(message(path=path, known=[f"{path}.{key}" for key in found]))
    return found


def _evaluate(
    expression: str, drawn: Mapping[str, Any], values: Mapping[str, Any], rounded: Collection[str] = ()
) -> np.ndarray:
    variables: dict[str, np.ndarray] = {}

    def variable(found: re.Match[str]) -> str:
        if found[0] == "pi":
            return found[0]
        value = _find(found[0], drawn, values)
        if found[0] in rounded and found[0] not in drawn and isinstance(value, float) and 1e-4 <= abs(value) < 1e12:
            value = parse_number(format_number(value, "en"))
        name = f"v{len(variables)}"
        try:
            variables[name] = np.asarray(value, float)
        except (TypeError, ValueError) as error:
            raise Refusal(Text("“@text” is not a number.")(text=found[0])) from error
        return name

    text = PATH.sub(variable, expression.strip())
    with np.errstate(all="ignore"):
        return np.asarray(parse(text, variables).evaluate(variables), float)


def check_exercise(declared: Mapping[str, Any], wording: str, slips: Mapping[str, str], data_dir: Path) -> list[Text]:
    """Why an `exercise:` block would not give a sound problem; empty if it would."""
    try:
        spec = Spec.of(declared)
        for seed in range(CHECKED_SEEDS):
            exercise = pose(spec, wording, seed, data_dir, CHECKED_ATTEMPTS)
        filled = "\n\n".join(exercise.fill(text, "en") for text in (wording, *slips.values()))
    except Problem as problem:
        return [problem.message]
    if unfilled := re.search(r"\{\{.*?\}\}", prose_only(filled)):
        message = Text("“@text” is not filled in: write one name with a space on each side.")
        return [message(text=unfilled[0])]
    unmatched = Text("The slip “@name” needs both its value in `slips` and a `/// slip` block.")
    return [unmatched(name=name) for name in sorted(set(spec.slips) ^ set(slips))]
