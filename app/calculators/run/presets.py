"""A preset is data: a calculator, its inputs, the controls to show and the sections to put first."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from app.calculators.run import registry
from app.calculators.run.calculation import Calculation
from app.calculators.run.datasets import DataSets
from app.calculators.run.parsing import parse_request
from app.calculators.run.request import CalculationRequest
from app.problems import Problem
from app.tables.options import Roles
from app.text import Text


@dataclass(frozen=True, slots=True)
class Preset:
    request: CalculationRequest
    controls: tuple[str, ...] | None = None
    focus: tuple[str, ...] = ()

    @classmethod
    def of(cls, declared: Mapping[str, object]) -> "Preset":
        fields = {str(key): value for key, value in declared.items() if key not in ("calculator", "controls", "focus")}
        controls = _names(declared["controls"]) if "controls" in declared else None
        kind, focus = registry.find(declared.get("calculator")), _names(declared.get("focus"))
        return cls(parse_request(kind.name, kind.switches_of(focus) | fields), controls, focus)


def _names(listed: object) -> tuple[str, ...]:
    if isinstance(listed, list):
        return tuple(map(str, listed))
    return (str(listed),) if listed else ()


def check_preset(declared: Mapping[str, object], data_sets: DataSets) -> list[Text]:
    """Why a `try:` block would not open on its point; empty if it would."""
    try:
        preset = Preset.of(declared)
        calculator = Calculation.of(preset.request, data_sets).calculator
    except Problem as problem:
        return [problem.message]
    unknown = Text("@key: there is no “@name”. There are: @known.")
    controls = [*preset.request.controls, "data", *Roles.model_fields]
    sections = {section.name: section for section in calculator.applicable()}
    faults = [
        unknown(key="controls", name=name, known=controls) for name in preset.controls or () if name not in controls
    ]
    faults += [unknown(key="focus", name=name, known=list(sections)) for name in preset.focus if name not in sections]
    shown = [sections[name] for name in preset.focus if name in sections] or [calculator.main_section()]
    return faults + [outcome.problem.message for outcome in map(calculator.compute, shown) if outcome.problem]


def preset_values(declared: Mapping[str, object], data_sets: DataSets) -> dict[str, Any]:
    """The numbers that the API would give for this preset. Raises a `Problem` if it does not run."""
    return Calculation.of(Preset.of(declared).request, data_sets).report().values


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
