"""Which entity is observed in which period."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.stats.arrays import Indices, Matrix, Vector
from app.stats.least_squares import Name
from app.text import Text


class RepeatedObservation(Problem):
    wording = Text(
        "Entity “@entity” occurs more than once in period @period. A panel has one row for each entity and period."
    )


@dataclass(frozen=True)
class Layout:
    """Each row's entity and period, as positions in `entities` and `periods`."""

    entity: Indices
    period: Indices
    entities: Sequence[Name]
    periods: Sequence[Name]

    def __post_init__(self) -> None:
        cells = np.sort(self.entity * len(self.periods) + self.period)
        if (repeated := cells[1:][cells[1:] == cells[:-1]]).size:
            entity, period = divmod(int(repeated[0]), len(self.periods))
            raise RepeatedObservation(field="time", entity=self.entities[entity], period=self.periods[period])

    @property
    def n(self) -> int:
        return len(self.entity)

    @property
    def cells(self) -> int:
        return len(self.entities) * len(self.periods)

    @property
    def balanced(self) -> bool:
        return self.n == self.cells

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.entity, minlength=len(self.entities))

    def wide(self, values: Vector) -> Matrix:
        """A row per period and a column per entity, with NaN where there is no observation."""
        table = np.full((len(self.periods), len(self.entities)), np.nan)
        table[self.period, self.entity] = values
        return table
