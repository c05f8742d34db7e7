"""Simulated data for correlation and the classical tests."""

import numpy as np

from app.calculators.framework import Generator, slider
from app.stats.arrays import Matrix, Vector
from app.stats.series.processes import persistent_noise
from app.tables.table import Table
from app.text import Text


def correlated_pair(draws: Matrix, r: float) -> tuple[Vector, Vector]:
    """Two columns of noise, recombined to have mean 0, variance 1 and a sample correlation of exactly r."""
    basis, triangle = np.linalg.qr(draws - draws.mean(axis=0))
    x, noise = (basis * np.sign(triangle.diagonal()) * np.sqrt(len(draws))).T
    return x, r * x + np.sqrt(1 - r**2) * noise


class AdvertisingAndSales(Generator):
    name = "advertising-and-sales"
    title = Text("Advertising and sales")
    story = Text("The shops of one chain. The sample is built to have exactly the chosen correlation.")

    r: float = slider(0.6, Text("Correlation $r$"), -1, 1, 0.05)
    n: int = slider(30, Text("Shops"), 5, 200, typed=(4, 5000))

    def table(self, rng: np.random.Generator) -> Table:
        x, y = correlated_pair(rng.uniform(-1, 1, (self.n, 2)), self.r)
        return Table.from_arrays(
            {"advertising": 50 + 10 * x, "sales": 120 + 20 * y},
            {"advertising": Text("Advertising, thousand roubles"), "sales": Text("Sales, units")},
        )


class TwoYears(Generator):
    name = "two-years"
    title = Text("The same shops a year later")
    story = Text(
        "Revenue is part skill and part luck. Its mean and spread across the chain are the same in both years."
    )

    r: float = slider(0.5, Text("Correlation $r$"), 0, 1, 0.05)
    n: int = slider(80, Text("Shops"), 20, 200, 4, typed=(4, 5000))

    def table(self, rng: np.random.Generator) -> Table:
        first, second = correlated_pair(rng.normal(size=(self.n, 2)), self.r)
        return Table.from_arrays(
            {"first": 100 + 20 * first, "second": 100 + 20 * second},
            {"first": Text("Year 1, million roubles"), "second": Text("Year 2, million roubles")},
        )


class DailyReturns(Generator):
    name = "daily-returns"
    title = Text("Daily returns on a share")
    story = Text("Returns are normal on calm days, and swing five times as widely on turbulent ones.")

    turbulent: float = slider(15, Text("Turbulent days, %"), 0, 40)
    n: int = slider(200, Text("Days", context="short"), 40, 500, 10, typed=(5, 5000))

    def table(self, rng: np.random.Generator) -> Table:
        weather, noise = rng.spawn(2)
        gain = 0.05 + noise.normal(size=self.n) * np.where(100 * weather.random(self.n) < self.turbulent, 5, 1)
        return Table.from_arrays({"gain": gain}, {"gain": Text("Daily return, %")})


class ShopLayouts(Generator):
    name = "shop-layouts"
    title = Text("Revenue under several shop layouts")
    story = Text(
        "A chain assigns layouts to its shops at random. Only layout A differs from the rest, in mean and in spread."
    )

    layouts: int = slider(2, Text("Layouts"), 2, 5)
    n: int = slider(12, Text("Shops per layout"), 3, 80, typed=(2, 2000))
    gap: float = slider(4, Text("True gain of A"), -10, 10, 0.5)
    spread: float = slider(1, Text("Spread of A, times"), 0.25, 4, 0.25)

    def table(self, rng: np.random.Generator) -> Table:
        noise = np.array([child.normal(0, 4, self.n) for child in rng.spawn(self.layouts)])
        noise[0] = self.gap + self.spread * noise[0]
        return Table.from_arrays(
            {"revenue": 50 + noise.ravel(), "layout": np.repeat(list("ABCDE"[: self.layouts]), self.n)},
            {"revenue": Text("Revenue, thousand roubles a day"), "layout": Text("Layout")},
        )


class Fertiliser(Generator):
    name = "fertiliser"
    title = Text("Fertiliser and crop yield")
    story = Text("Several plots get each of five doses. The return to fertiliser may diminish.")

    saturation: float = slider(1, Text("Diminishing returns"), 0, 2, 0.1)
    plots: int = slider(4, Text("Plots per dose"), 2, 12)

    def table(self, rng: np.random.Generator) -> Table:
        level = np.tile(np.arange(-2, 3), self.plots)
        crop = 32 + 3.5 * level - self.saturation * level**2 + rng.normal(0, 1.8, level.size)
        return Table.from_arrays(
            {"dose": 90 + 30 * level, "crop": crop},
            {"dose": Text("Fertiliser, kg/ha"), "crop": Text("Yield, 100 kg/ha")},
        )


class WeeklyOrders(Generator):
    name = "weekly-orders"
    title = Text("Weekly orders")
    story = Text("Orders at an online shop. Their level may jump halfway, and one week may carry over into the next.")

    jump: float = slider(0, Text("Jump in the level"), -15, 15)
    rho: float = slider(0, Text(r"Persistence $\rho$"), -0.9, 0.9, 0.1)
    n: int = slider(40, Text("Weeks"), 12, 120, 2)

    def table(self, rng: np.random.Generator) -> Table:
        noise = persistent_noise(self.rho, rng.normal(0, 6, self.n))
        orders = 100 + noise + self.jump * (np.arange(self.n) >= self.n / 2)
        return Table.from_arrays({"orders": orders}, {"orders": Text("Orders, thousand roubles")})
