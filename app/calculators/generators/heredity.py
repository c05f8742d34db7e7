"""Simulated heights like those in which Galton found regression to the mean."""

import numpy as np

from app.calculators.framework import Generator, slider
from app.tables.table import Table
from app.text import Text

MEAN_HEIGHT, CHILD_SD = 173.0, 6.4
# The mean of two unrelated parents varies less than one person does.
PARENTS_SD = CHILD_SD / 2**0.5


class FamilyHeights(Generator):
    name = "family-heights"
    title = Text("Heights of parents and children")
    story = Text(
        "Simulated families like Galton's: grown children keep only part of their parents' departure from 173 cm."
    )

    inherited: float = slider(0.65, Text("Share inherited"), 0, 1, 0.05)
    n: int = slider(200, Text("Families $n$"), 20, 900, 10, typed=(4, 5000))

    def table(self, rng: np.random.Generator) -> Table:
        for_parents, for_children = rng.spawn(2)
        departure = PARENTS_SD * for_parents.standard_normal(self.n)
        own_sd = np.sqrt(CHILD_SD**2 - (self.inherited * PARENTS_SD) ** 2)
        child = MEAN_HEIGHT + self.inherited * departure + own_sd * for_children.standard_normal(self.n)
        titles = {"parents": Text("Parents' mean height, cm"), "child": Text("Child's height, cm")}
        return Table.from_arrays({"parents": np.round(MEAN_HEIGHT + departure, 1), "child": np.round(child, 1)}, titles)
