"""Data whose regressor is tied to something unobserved, as closely as a slider says."""

import math

import numpy as np

from app.calculators.framework import Generator, slider
from app.tables.table import Table
from app.text import Text

MOST_FARMS, MOST_YEARS, MOST_WORKERS = 100, 20, 5000


class Farms(Generator):
    name = "farms"
    title = Text("Fertiliser and harvests")
    story = Text(
        "A centner of fertiliser adds 2 centners to any farm's harvest. But each farm also has its own soil, which "
        "is not in the data and may be related to how much fertiliser it uses."
    )

    entities: int = slider(30, Text("Farms $N$"), 4, MOST_FARMS)
    periods: int = slider(6, Text("Years $T$"), 2, MOST_YEARS)
    link: float = slider(-0.6, Text("Soil–dose correlation"), -0.95, 0.95, 0.05)
    effect: float = slider(4, Text(r"Spread of effects $\sigma_\mu$"), 0, 12, 0.5)
    noise: float = slider(2, Text(r"Noise $\sigma_\varepsilon$"), 0.5, 6, 0.5)
    missing: float = slider(0, Text("Share of gaps"), 0, 0.6, 0.05)

    def table(self, rng: np.random.Generator) -> Table:
        habit, luck = rng.normal(size=(2, MOST_FARMS, 1))[:, : self.entities]
        swing, weather = rng.normal(size=(2, MOST_FARMS, MOST_YEARS))[:, : self.entities, : self.periods]
        present = rng.random((MOST_FARMS, MOST_YEARS))[: self.entities, : self.periods] >= self.missing
        soil = self.effect * (self.link * habit + math.sqrt(1 - self.link**2) * luck)
        fertilizer = np.round(8 + 1.5 * habit + swing, 1)
        # Rounded one by one, so that a change of soil leaves the within-farm variation exactly as it was.
        harvest = np.round(30 + 2 * fertilizer + np.round(soil, 1) + np.round(self.noise * weather, 1), 1)
        farm, year = np.nonzero(present)
        return Table.from_arrays(
            {"farm": farm + 1, "year": year + 2005, "harvest": harvest[present], "fertilizer": fertilizer[present]},
            {
                "farm": Text("Farm"),
                "year": Text("Year"),
                "harvest": Text("Harvest, centners/ha"),
                "fertilizer": Text("Fertiliser, centners/ha"),
            },
        )


class SchoolingAbility(Generator):
    name = "schooling-ability"
    title = Text("Schooling, ability and wages")
    story = Text(
        "A year of schooling adds 0.08 to the log wage. Unmeasured ability may raise both. The instruments are the "
        "distance from the childhood home to a university and the parents' schooling."
    )

    n: int = slider(300, Text("Workers $n$"), 50, MOST_WORKERS, 50, typed=(10, MOST_WORKERS))
    endogeneity: float = slider(0.7, Text("Link with the error"), -0.9, 0.9, 0.1)
    strength: float = slider(1, Text("Strength of instruments"), 0, 1.5, 0.05)
    leak: float = slider(0, Text("Parents' direct effect on pay"), 0, 0.1, 0.005)

    def table(self, rng: np.random.Generator) -> Table:
        ability, taste, parents = rng.normal(size=(3, MOST_WORKERS))[:, : self.n]
        distance = np.round(rng.uniform(0, 200, MOST_WORKERS)[: self.n])
        parent_schooling = np.round(12 + 2 * parents)
        pull = self.strength * (0.45 * (parent_schooling - 12) - 0.018 * (distance - 100))
        own = self.endogeneity * ability + math.sqrt(1 - self.endogeneity**2) * taste
        schooling = np.round(13.5 + pull + 1.5 * own, 1)
        log_wage = np.round(4.9 + 0.08 * schooling + self.leak * (parent_schooling - 12) + 0.25 * ability, 3)
        return Table.from_arrays(
            {"log_wage": log_wage, "schooling": schooling, "distance": distance, "parent_schooling": parent_schooling},
            {
                "log_wage": Text("Log wage"),
                "schooling": Text("Schooling, years"),
                "distance": Text("Distance to a university, km"),
                "parent_schooling": Text("Parents' schooling, years"),
            },
        )
