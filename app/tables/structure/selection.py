"""The rows that filters have left of a table. They keep the places that they had, so a removed period stays a gap."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from app.problems import Problem
from app.tables.options import NO_COLUMN
from app.tables.structure.clock import Clock
from app.tables.structure.structure import Structure
from app.tables.table import Column, Rows, Table


@dataclass(frozen=True, eq=False)
class Selection:
    """`rows` of the `whole`, in its order. `wider` is what the filter before the last had left.

    The structure is decided on `placed`: the whole, or what was left of it when a step made the time or the entity.
    """

    whole: Table
    rows: Rows
    placed: Table
    wider: "Selection | None" = None

    @classmethod
    def of_all(cls, whole: Table) -> "Selection":
        return cls(whole, np.arange(len(whole)), whole)

    def narrowed(self, places: Rows) -> "Selection":
        return Selection(self.whole, self.rows[places], self.placed, self)

    def placed_by(self, column: Column) -> "Selection":
        table = self._own_rows()
        return Selection(self.whole, self.rows, replace(table, columns=table.columns | {column.name: column}))

    def _own_rows(self) -> Table:
        return self.placed.take(np.searchsorted(self.placed.source_rows, self.rows)) if self.wider else self.placed

    @cached_property
    def _decided(self) -> Structure | Problem:
        if self.wider and isinstance(found := self.wider._decided, Structure):
            return found
        try:
            return self._own_rows().structure
        except Problem as problem:
            return problem

    @property
    def basis(self) -> Structure:
        """Of the whole table. If that is in doubt, as where periods repeat, of the first selection that settles it."""
        if isinstance(self._decided, Problem):
            raise self._decided
        return self._decided

    @property
    def closes_gaps(self) -> bool:
        """Whether the student has said that the rows stand as they are."""
        is_plain = not self.basis.columns
        return is_plain and self.whole.roles.time.lower() == NO_COLUMN

    def structure_of(self, table: Table) -> Structure:
        """`table` has these rows, and any columns that steps have added."""
        basis = self.basis
        if self.closes_gaps:
            return Structure(table, Clock(steps=np.arange(len(table), dtype=float)))
        places = np.searchsorted(basis.table.source_rows, self.rows)
        entity = basis.entity and basis.entity.take(places)
        return Structure(table, basis.clock.of_rows(places), entity, basis)
