"""What a test is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.calculators.catalog.tests.inputs import HypothesisInputs
from app.calculators.framework import Block, Calculator, Tex, Value, once
from app.charts import Chart
from app.problems import Refusal
from app.stats.arrays import Vector
from app.stats.hypothesis import HypothesisTest
from app.stats.moments import require_rows
from app.stats.samples.means import TooFewGroups, split_by
from app.tables.problems import first_few
from app.tables.sample import Sample
from app.text import Text

MOST_GROUPS = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """`rejected` and `kept` word the two verdicts. `estimates` go under the picture, `remarks` after the verdict."""

    test: HypothesisTest
    symbol: str
    hypotheses: tuple[Text | Tex, Text | Tex]
    rejected: Text
    kept: Text
    picture: Chart
    estimates: Sequence[Value] = ()
    working: Sequence[Block]
    remarks: Sequence[Block] = ()


@dataclass(frozen=True, slots=True)
class Samples:
    """Independent samples. `caption` says what tells them apart; segments of one series are `in_time`."""

    values: list[Vector]
    names: Sequence[str | Text]
    caption: str | Text
    in_time: bool = False


class Study(Calculator[HypothesisInputs]):
    @once
    def rows(self) -> Sample:
        return self.sample(numbers=[self.inputs.y])

    @once
    def y(self) -> Vector:
        return self.rows.vector(self.inputs.y)

    @once
    def series(self) -> Vector:
        return self.sample(numbers=[self.inputs.y], ordered=True).vector(self.inputs.y)

    @property
    def caption(self) -> str | Text:
        name = self.inputs.y
        return self.table.columns[name].title if name in self.table else self.table.worded(name)

    @once
    def samples(self) -> Samples:
        y, group, y2, segments = self.inputs.y, self.inputs.group, self.inputs.y2, self.inputs.segments
        if sum(map(bool, (group, y2, segments))) != 1:
            message = Text(
                "Say what to compare in exactly one way: a column of groups, a second variable or a number of parts."
            )
            raise Refusal(message, "group")
        if segments:
            require_rows(self.series, 2 * segments)
            names = [Text("part @no")(no=no + 1) for no in range(segments)]
            return Samples(
                np.array_split(self.series, segments), names, Text("Part", context="of a series"), in_time=True
            )
        if y2:
            # Independent samples may differ in length, so a gap in one column costs the other nothing.
            other = self.sample(numbers=[y2])
            return Samples([self.y, other.vector(y2)], [self.caption, other.title(y2)], Text("Sample"))
        rows = self.sample(numbers=[y], groups=[group or ""])
        groups = rows.groups(group or "")
        self.limit(Text("Groups", context="how many"), len(groups.labels), MOST_GROUPS, "group")
        if len(groups.labels) < 2:
            raise TooFewGroups(field="group", needed=2, found=len(groups.labels))
        return Samples(split_by(rows.vector(y), groups.codes), groups.labels, rows.title(group or ""))

    @once
    def two_samples(self) -> tuple[Vector, Vector]:
        if len(self.samples.values) != 2:
            message = Text("This test compares exactly two samples, but there are these: @names.")
            raise Refusal(message(names=first_few(self.samples.names)), "segments" if self.samples.in_time else "group")
        first, second = self.samples.values
        return first, second
