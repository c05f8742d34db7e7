"""Data for flexible models: a curve that no straight line fits."""

import numpy as np

from app.calculators.framework import Generator, slider
from app.tables.table import Table
from app.text import Text


class PowerDemand(Generator):
    name = "power-demand"
    title = Text("Weather and electricity")
    story = Text("A town's daily demand for electricity: heating raises it in a frost, air conditioning in the heat.")

    n: int = slider(80, Text("Days"), 20, 300, 10, typed=(10, 2000))
    noise: float = slider(6, Text(r"Noise $\sigma$"), 0, 15, 0.5)

    def table(self, rng: np.random.Generator) -> Table:
        weather, shocks = rng.spawn(2)
        temperature = np.round(weather.uniform(-20, 35, self.n), 1)
        heating = 38 / (1 + np.exp(temperature / 5))
        cooling = 28 / (1 + np.exp((26 - temperature) / 2.5))
        demand = np.round(60 + heating + cooling + self.noise * shocks.normal(size=self.n), 1)
        titles = {"demand": Text("Demand, MW"), "temperature": Text("Temperature, °C")}
        return Table.from_arrays({"demand": demand, "temperature": temperature}, titles)
