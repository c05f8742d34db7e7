"""What the two panel calculators share."""

import numpy as np

from app.stats.panel.layout import Layout
from app.stats.problems import TooFewRows
from app.tables.sample import Sample
from app.tables.table import Label
from app.text import Text

ENTITIES = Text("Entities $N$")
PERIODS = Text("Periods $T$")
OBSERVATIONS = Text("Rows $n$")


def layout_of(sample: Sample) -> Layout:
    if not len(sample):
        raise TooFewRows(needed=1, found=0)
    structure = sample.table.structure
    entities = sample.groups(structure.columns[0])
    _, first, periods = np.unique(structure.clock.steps[sample.rows], return_index=True, return_inverse=True)
    return Layout(entities.codes, periods, entities.labels, [structure.period_name(row) for row in sample.rows[first]])


def entity_title(sample: Sample) -> Label:
    return sample.title(sample.table.structure.columns[0])


def period_title(sample: Sample) -> Label:
    columns = sample.table.structure.clock.columns
    return sample.title(columns[0]) if len(columns) == 1 else Text("Period")
