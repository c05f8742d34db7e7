"""What the two panel calculators share: naming the entity and the period, and checking that they form a panel."""

from app.calculators.framework import TableInputs, column
from app.problems import Refusal
from app.stats.panel.layout import Layout
from app.stats.problems import TooFewRows
from app.tables.sample import Sample
from app.text import Text

ENTITIES = Text("Entities $N$")
PERIODS = Text("Periods $T$")
OBSERVATIONS = Text("Rows $n$")


class PanelIndex(TableInputs):
    entity: str = column(Text("Entity"), accepts="group")
    time: str = column(Text("Period"), accepts="time")

    @property
    def index(self) -> tuple[str, str]:
        if self.entity == self.time:
            message = Text("The entity and the period must be different columns.")
            raise Refusal(message, "time")
        return self.entity, self.time


def layout_of(sample: Sample, inputs: PanelIndex) -> Layout:
    entities, periods = map(sample.groups, inputs.index)
    if not len(sample):
        raise TooFewRows(needed=1, found=0)
    return Layout(entities.codes, periods.codes, entities.labels, periods.labels)
