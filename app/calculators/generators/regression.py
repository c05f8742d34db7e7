"""A straight line with as much noise as one likes."""

import numpy as np

from app.calculators.framework import Generator, slider
from app.tables.table import Table
from app.text import Text


class Spending(Generator):
    name = "spending"
    title = Text("Income and spending")
    story = Text(
        "Families spend 10 thousand roubles plus a fixed share of their income, give or take their own habits."
    )

    n: int = slider(30, Text("Families $n$"), 5, 200, typed=(3, 5000))
    slope: float = slider(0.6, Text(r"True slope $\beta_2$"), 0, 1, 0.05, typed=(-10, 10))
    noise: float = slider(8, Text(r"Noise $\sigma$"), 0, 25, typed=(0, 1000))

    def table(self, rng: np.random.Generator) -> Table:
        for_income, for_errors = rng.spawn(2)
        income = for_income.integers(60, 141, self.n).astype(float)
        spending = np.round(10 + self.slope * income + self.noise * for_errors.standard_normal(self.n), 2)
        titles = {"income": Text("Income, thousand roubles"), "spending": Text("Spending, thousand roubles")}
        return Table.from_arrays({"income": income, "spending": spending}, titles)
