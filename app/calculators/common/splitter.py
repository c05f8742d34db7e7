"""How a model's rows are set aside to score it: at random, but dated rows in time order, so that it sees no future."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from app.calculators.common.linear_model import TableModel
from app.problems import Problem
from app.stats.arrays import Indices
from app.stats.validation import Split, hold_out, k_fold, time_ordered
from app.text import Text

IN_TIME_ORDER = Text("The rows are dated, so the model is scored on rows later than those that it learned from.")


@dataclass(frozen=True, slots=True)
class Splitter:
    """`order` lists the rows, earliest first if they are dated."""

    order: Indices
    is_dated: bool

    @classmethod
    def of(cls, model: TableModel[Any]) -> "Splitter":
        rows = model.rows.rows
        try:
            clock = model.table.structure.clock
        except Problem:  # as for sales with many on one date, which are no series
            clock = None
        if clock is None or not (clock.columns and clock.is_ordered):
            return cls(np.arange(rows.size), is_dated=False)
        model.follows_structure = True
        model.notes.append(IN_TIME_ORDER)
        return cls(np.argsort(np.nan_to_num(clock.steps[rows], nan=-np.inf), kind="stable"), is_dated=True)

    def hold_out(self, share: float, rng: Generator) -> Split:
        return self._placed(hold_out(self.order.size, share, None if self.is_dated else rng))

    def folds(self, count: int, rng: Generator | None) -> list[Split]:
        n = self.order.size
        return list(map(self._placed, time_ordered(n, count) if self.is_dated else k_fold(n, count, rng)))

    def within(self, rows: int) -> "Splitter":
        """For the training part of a hold-out, which is already in order."""
        return Splitter(np.arange(rows), self.is_dated)

    def _placed(self, split: Split) -> Split:
        return Split(self.order[split.train], self.order[split.test])
