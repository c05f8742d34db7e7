"""A chart or a table that a calculator draws afresh, and a choice about what it shows."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from app.calculators.framework import Grid
from app.calculators.framework.calculator import Outcome
from app.calculators.run import datasets
from app.charts import Chart
from app.course.checks import Check, Option
from app.course.data_files import DataFiles
from app.practice.checks.options import Choice
from app.practice.drawing import Drawing, calculate, draw_numbers, first_sound, holds, require, sections
from app.practice.specification import ReadingSpec
from app.practice.wording import fill
from app.problems import Refusal
from app.text import Text

ATTEMPTS = 300
VARIANTS = 40  # of each right option: a class then shares its drawings, and no student sees one twice
CACHED_DRAWINGS = 200


@dataclass(frozen=True, slots=True)
class Exhibit:
    drawing: Drawing
    shown: Outcome


class Reading(Choice):
    """The right option is drawn first and the numbers to suit it, so that each is right equally often."""

    @property
    def right_place(self) -> int:
        return self.lot("right") % len(self.text.options)

    @property
    def key(self) -> list[int]:
        return [self.places.index(self.right_place)]

    @cached_property
    def exhibit(self) -> Exhibit:
        return _kept_exhibit(self.check, self.right_place, self.lot("variant") % VARIANTS, self.data_files)

    @property
    def prompt(self) -> str:
        return self._filled(self.text.prompt)

    @property
    def options(self) -> list[Option]:
        return [Option(self._filled(option.text), self._filled(option.explanation)) for option in super().options]

    def _filled(self, source: str) -> str:
        return fill(self.exhibit.drawing, source, self.language)


def draw_exhibit(check: Check, right: int, variant: int, data_files: DataFiles, attempts: int = ATTEMPTS) -> Exhibit:
    spec = ReadingSpec.of(check.declared)
    if len(spec.when) != len(check.original.options):
        raise Refusal(Text("when: give one condition for each option."))
    rng, data_sets = np.random.default_rng([right, variant]), datasets.stored(data_files)

    def attempt() -> Exhibit:
        drawn = draw_numbers(spec, rng)
        report = calculate(spec, drawn, data_sets)
        drawing = Drawing(drawn, report.values)
        require(spec.where, drawing)
        for place, condition in enumerate(spec.when):
            if holds(condition, drawing) != (place == right):
                reason = Text("“@condition” is never the only condition that holds.")
                raise Refusal(reason(condition=spec.when[right]))
        (outcome,) = sections(report, [spec.show.section])
        blocks = [block for block in outcome.blocks if isinstance(block, Chart if spec.show.block == "chart" else Grid)]
        if not blocks:
            reason = Text("show: “@section” has no `@block`.")
            raise Refusal(reason(section=spec.show.section, block=spec.show.block))
        return Exhibit(drawing, Outcome(outcome.section, [blocks[0]]))

    return first_sound(attempt, attempts)


_kept_exhibit = lru_cache(CACHED_DRAWINGS)(draw_exhibit)
