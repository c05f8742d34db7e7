"""A preset is data: a calculator, its inputs, the controls to show and the sections to put first."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from app.calculators.run.calculation import Calculation
from app.problems import Problem
from app.text import Text


@dataclass(frozen=True, slots=True)
class Preset:
    calculator: str
    inputs: Mapping[str, Any] = field(default_factory=dict)
    controls: tuple[str, ...] | None = None
    focus: tuple[str, ...] = ()

    @classmethod
    def of(cls, declared: Mapping[str, Any]) -> "Preset":
        inputs = {str(key): value for key, value in declared.items() if key not in ("calculator", "controls", "focus")}
        controls = _names(declared["controls"]) if "controls" in declared else None
        return cls(str(declared.get("calculator")), inputs, controls, _names(declared.get("focus")))

    def calculation(self, data_dir: Path) -> Calculation:
        return Calculation(self.calculator, self.inputs, data_dir)


def _names(listed: object) -> tuple[str, ...]:
    return tuple(map(str, listed)) if isinstance(listed, list) else (str(listed),) if listed else ()


def check_preset(declared: Mapping[str, Any], data_dir: Path) -> list[Text]:
    """Why a `try:` block would not open on its point; empty if it would."""
    preset = Preset.of(declared)
    try:
        calculation = preset.calculation(data_dir)
        calculator = calculation.calculator
    except Problem as problem:
        return [problem.message]
    unknown = Text("@key: there is no “@name”. There are: @known.")
    controls = [*calculation.controls, "data"]
    sections = {section.name: section for section in calculator.applicable()}
    faults = [
        unknown(key="controls", name=name, known=controls) for name in preset.controls or () if name not in controls
    ]
    faults += [unknown(key="focus", name=name, known=list(sections)) for name in preset.focus if name not in sections]
    shown = [sections[name] for name in preset.focus if name in sections] or [calculator.main_section()]
    return faults + [outcome.problem.message for outcome in map(calculator.compute, shown) if outcome.problem]


def preset_values(declared: Mapping[str, Any], data_dir: Path) -> dict[str, Any]:
    """The numbers that the API would give for this preset. Raises a `Problem` if it does not run."""
    return Preset.of(declared).calculation(data_dir).report().values


def lookup(values: Mapping[str, Any], path: str) -> Any:
    """The value at a path such as `coefficients.1` or `white.p_value`. Raises `LookupError` if there is none."""
    found: Any = values
    for step in path.split("."):
        if isinstance(found, Mapping):
            found = found[step]
        elif isinstance(found, list) and step.lstrip("-").isdecimal():
            found = found[int(step)]
        else:
            raise KeyError(path)
    return found
