"""Which entity is observed in which period."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Indices, Matrix, Vector
from app.stats.least_squares import Name


@dataclass(frozen=True)
class Layout:
    """Each row's entity and period, as positions in `entities` and `periods`. No two rows share both."""

    entity: Indices
    period: Indices
    entities: Sequence[Name]
    periods: Sequence[Name]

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

    def depends_on_period_alone(self, values: Vector) -> bool:
        by_period = np.empty(len(self.periods))
        by_period[self.period] = values
        return bool((by_period[self.period] == values).all())

    def wide(self, values: Vector) -> Matrix:
        """A row per period and a column per entity, with NaN where there is no observation."""
        table = np.full((len(self.periods), len(self.entities)), np.nan)
        table[self.period, self.entity] = values
        return table
