"""Inputs that belong to sections, and stand in them beside their results."""

from collections.abc import Iterable

from app.calculators.framework.calculator import Section
from app.calculators.run.presets import Preset
from app.calculators.run.request import CalculationRequest
from app.problems import Problem


def of_sections(request: CalculationRequest, preset: Preset, docked: Iterable[str]) -> set[str]:
    """Not those that also make the simulated data, nor those of the sections that a preset leads with."""
    sections = request.kind.sections.values()
    taken = {name for section in sections for name in section.takes}
    leading = {name for section in sections if section.name in preset.focus for name in section.takes}
    return taken - {*leading, *docked, *(request.generator.controls() if request.generator else ())}


def holders(names: set[str], opened: Iterable[Section]) -> dict[str, Section]:
    """A form has room for an input only once: in the first open section that takes it."""
    found: dict[str, Section] = {}
    for section in opened:
        for name in names.intersection(section.takes):
            found.setdefault(name, section)
    return found


def mistakes(request: CalculationRequest, names: set[str], columns: tuple[str, ...]) -> dict[str, Problem]:
    """What is wrong with each of these inputs. Half a number in one section must not take the others away."""
    try:
        request.valid_inputs(request.kind.input_model, columns)
    except Problem as problem:
        if problem.field in names and problem.field in request.inputs:
            rest = request.keeping_inputs(request.inputs.keys() - {problem.field})
            return {problem.field: problem, **mistakes(rest, names, columns)}
    return {}
