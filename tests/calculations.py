"""Calculations and pages on the bundled data sets."""

from collections.abc import Collection

from app.calculators.page.carry_over import Submission
from app.calculators.page.workbench import Workbench
from app.calculators.run import datasets
from app.calculators.run.calculation import Calculation
from app.calculators.run.parsing import RawFields, parse_request
from app.calculators.run.presets import Preset
from app.locale import Language


def calculation_of(name: str, fields: RawFields) -> Calculation:
    return Calculation.of(parse_request(name, fields), datasets.bundled())


def bench_of(
    name: str, changes: RawFields, language: Language = "en", opened: Collection[str] = (), was: str | None = None
) -> Workbench:
    sent = Submission.of(Preset.of({"calculator": name}), changes, was)
    return Workbench(sent, datasets.bundled(), language, opened)
