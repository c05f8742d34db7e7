"""Samples in which one assumption of a regression can be strained with a slider."""

from typing import ClassVar, Literal

import numpy as np

from app.calculators.framework import Generator, choice, slider
from app.stats.ols import fit_ols
from app.stats.penalized import standardise
from app.stats.series.processes import persistent_noise
from app.tables.table import Table
from app.text import Text

MOST_ROWS = 400
SIZE = Text("Observations $n$")


class TwoChannels(Generator):
    name: ClassVar[str] = "two-channels"
    title: ClassVar[Text] = Text("Two advertising channels")
    story: ClassVar[Text] = Text(
        "A rouble of TV or online advertising brings 2 roubles of sales, but the two budgets tend to rise together."
    )

    correlation: float = slider(0.9, Text("Correlation $r$"), 0, 1, 0.01, typed=(-1, 1))
    n: int = slider(40, SIZE, 10, MOST_ROWS, 10, typed=(4, MOST_ROWS))
    noise: float = slider(25, Text(r"Noise $\sigma$"), 1, 60)

    def table(self, rng: np.random.Generator) -> Table:
        first, second, errors = rng.normal(size=(3, MOST_ROWS))[:, : self.n]
        # With the second draw made orthogonal to the first, the sample correlation is exactly the slider's.
        shared, own = standardise(np.column_stack([first, fit_ols(first, second).residuals]))[0].T
        tv = 50 + 10 * shared
        online = 40 + 10 * (self.correlation * shared + np.sqrt(1 - self.correlation**2) * own)
        return Table.from_arrays(
            {"sales": 100 + 2 * tv + 2 * online + self.noise * errors, "tv": tv, "online": online},
            {
                "sales": Text("Sales, thousand roubles"),
                "tv": Text("TV ads, thousand roubles"),
                "online": Text("Online ads, thousand roubles"),
            },
        )


class FoodSpending(Generator):
    name: ClassVar[str] = "food-spending"
    title: ClassVar[Text] = Text("Spending on food")
    story: ClassVar[Text] = Text(
        "Families spend 0.3 of their income on food, plus an error whose behaviour the sliders set."
    )

    funnel: float = slider(0, Text("Growth of the spread"), 0, 1.5, 0.1)
    curve: float = slider(0, Text("Curvature"), 0, 1, 0.1)
    error_mean: float = slider(0, Text(r"Mean error $E\varepsilon$"), 0, 15)
    endogeneity: float = slider(0, Text("Error's link to income"), 0, 0.2, 0.01)
    error_law: Literal["normal", "skewed", "heavy"] = choice(
        "normal",
        Text("Errors"),
        {"normal": Text("normal", context="errors"), "skewed": Text("skewed"), "heavy": Text("heavy-tailed")},
    )
    n: int = slider(90, SIZE, 20, MOST_ROWS, 10, typed=(8, MOST_ROWS))

    def table(self, rng: np.random.Generator) -> Table:
        income = rng.uniform(30, 190, MOST_ROWS)
        shocks = {
            "normal": rng.normal(size=MOST_ROWS),
            "skewed": rng.exponential(size=MOST_ROWS) - 1,
            "heavy": rng.standard_t(3, MOST_ROWS) / np.sqrt(3),
        }[self.error_law]
        errors = self.error_mean + self.endogeneity * (income - 110) + 2.5 * (income / 110) ** self.funnel * shocks
        food = 0.3 * income + self.curve * (income - 30) * (190 - income) / 400 + errors
        return Table.from_arrays(
            {"food": food[: self.n], "income": income[: self.n]},
            {"food": Text("Food, thousand roubles"), "income": Text("Income, thousand roubles")},
        )


class FuelDemand(Generator):
    name: ClassVar[str] = "fuel-demand"
    title: ClassVar[Text] = Text("Demand for petrol")
    story: ClassVar[Text] = Text(
        "A filling station's weekly sales fall by 2 for each rouble of price; part of a week's shock carries over."
    )

    rho: float = slider(0.6, Text(r"Carry-over $\rho$"), -0.95, 0.95, 0.05)
    n: int = slider(60, SIZE, 20, MOST_ROWS, 10, typed=(8, MOST_ROWS))

    def table(self, rng: np.random.Generator) -> Table:
        week = np.arange(self.n)
        jitter, shocks = rng.normal(size=(2, MOST_ROWS))[:, : self.n]
        errors = persistent_noise(self.rho, shocks)
        price = np.round(55 + 4 * np.sin(week / 6) + jitter, 1)
        return Table.from_arrays(
            {"sales": 200 - 2 * price + 5 * errors, "price": price},
            {"sales": Text("Sales, thousand litres"), "price": Text("Price, roubles/litre")},
        )
