"""A decided structure, and all that follows from it: the order of the rows, lags, gaps and its one line."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from app.locale import Language
from app.tables.structure.clock import Clock
from app.tables.structure.entity_columns import count_of
from app.tables.structure.questions import AS_THEY_STAND, NO_ENTITY, StructureInDoubt
from app.tables.table import Column, Floats, Label, Rows, Table
from app.text import Text, counted, derived, say


@dataclass(frozen=True, eq=False)
class Structure:
    """No two rows share their entity and their step."""

    table: Table
    clock: Clock
    entity: Column | None = None
    basis: "Structure | None" = None
    """The structure before filters, whose places these rows keep."""

    @property
    def kind(self) -> Literal["cross-section", "series", "panel"]:
        if self.entity:
            return "panel"
        return "series" if self.clock.columns else "cross-section"

    @property
    def columns(self) -> tuple[str, ...]:
        return (*([self.entity.name] if self.entity else []), *self.clock.columns)

    @cached_property
    def groups(self) -> Floats:
        return self.entity.values if self.entity else np.zeros(len(self.table))

    @cached_property
    def is_placed(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.groups + self.clock.steps)

    @cached_property
    def order(self) -> Rows:
        """The rows that have a place, entity by entity from earliest to latest."""
        order = np.lexsort((self.clock.steps, self.groups))
        return order[self.is_placed[order]]

    @cached_property
    def jumps(self) -> Floats:
        """The steps from each row to the same entity's next row in the table."""
        rows = np.argsort(self.groups, kind="stable")
        rows = rows[self.is_placed[rows]]
        return np.diff(self.clock.steps[rows])[np.diff(self.groups[rows]) == 0]

    @property
    def runs_one_way(self) -> bool:
        return bool((self.jumps > 0).all() or (self.jumps < 0).all())

    def period_name(self, row: int) -> Label:
        """As the table has it, so that the row can be found."""
        columns = self.clock.columns
        written = self.table[columns[0]].cell(row) if len(columns) == 1 else None
        if written is None:
            return self.clock.name(self.clock.steps[row])
        return f"{written:.15g}" if isinstance(written, float) else written

    def shift(self, values: Any, steps: int) -> Any:
        """Each row gets its own entity's value from `steps` periods earlier; NaN where that period is absent."""
        if np.ndim(values) == 0:
            return values
        self.require_order()
        order, shifted = self.order, np.full(len(values), np.nan)
        # Complex numbers sort by their real part first, so one search finds the entity and the period.
        keys = self.groups[order] + 1j * self.clock.steps[order]
        earlier = np.searchsorted(keys, keys - 1j * steps)
        is_found = keys[earlier] == keys - 1j * steps
        is_filtered = self.basis is not None and len(self.basis.table) > len(self.table)
        if steps == 1 and self.jumps.size and self.clock.columns and not (is_found.any() or is_filtered):
            question = Text("No two rows in “@column” are one step apart (@frequency), so no row has an earlier value.")
            asked = question(column=self.clock.columns, frequency=self.clock.frequency)
            raise StructureInDoubt(asked, "time", [AS_THEY_STAND])
        shifted[order] = np.where(is_found, values[order[earlier]], np.nan)
        return shifted

    def require_order(self) -> None:
        clock = self.clock
        if self.basis:
            return self.basis.require_order()
        if not clock.is_ordered:
            question = Text(
                "The order of the periods in “@column”, such as “@cell”, is not known. Write them as dates or numbers."
            )
        elif not clock.is_even and 2 * len(self.order) <= count_of(self.groups) * len(clock.periods):
            question = Text(
                "Each entity has its own dates in “@column”, such as “@cell”, so there is no common step of time."
            )
        else:
            return None
        asked = question(column=clock.columns, cell=self.period_name(self.order[0]))
        raise StructureInDoubt(asked, "time", [AS_THEY_STAND])

    def require_one_series(self, rows: Rows) -> None:
        if self.entity and count_of(self.groups[rows]) > 1:
            question = Text(
                "This needs one series, and the table is a panel with a series for each “@column”. "
                "Keep the rows of one entity."
            )
            answer = AS_THEY_STAND if self.clock.columns and not self.table.roles.entity else NO_ENTITY
            raise StructureInDoubt(question(column=self.entity.name), answer.field, [answer])
        self.require_order()

    def require_unbroken(self, rows: Rows) -> None:
        """`rows` are in time order."""
        if not (breaks := np.flatnonzero(np.diff(self.clock.steps[rows]) > 1)).size:
            return
        before, after = rows[breaks[0] : breaks[0] + 2]
        if self.was_removed_after(before):
            question = Text(
                "The series has a gap: a filter has removed what lay between @before and @after. "
                "Keep an unbroken stretch of it."
            )
            name = self.period_name if self.clock.columns else self.table.place
            answers = [] if self.entity else [AS_THEY_STAND]
            raise StructureInDoubt(question(before=name(before), after=name(after)), "time", answers)
        if self.clock.columns:
            question = Text("The series has a gap: in “@column”, @after follows @before. Add the missing rows.")
            asked = question(column=self.clock.columns, before=self.period_name(before), after=self.period_name(after))
        else:
            question = Text("The series has a gap: a line is empty or left out after @place. Fill it in, or delete it.")
            asked = question(place=self.table.place(before))
        raise StructureInDoubt(asked, "time", [AS_THEY_STAND])

    def was_removed_after(self, row: int) -> bool:
        if not (basis := self.basis):
            return False
        return bool(((basis.groups == self.groups[row]) & (basis.clock.steps == self.clock.steps[row] + 1)).any())

    @cached_property
    def summary(self) -> Text:
        """“Quarterly, 2015 Q1 to 2023 Q4, was newest first”."""
        clock, facts = self.clock, []
        if self.entity:
            entities = counted(count_of(self.groups), "@n entity", "@n entities")
            facts.append(Text("panel of @entities in “@column”")(entities=entities, column=self.entity.name))
        facts.append(clock.frequency if clock.columns else Text("no time column: the rows are taken as they stand"))
        if not self.columns and self.basis and clock.coverage < self.basis.clock.coverage:
            facts.append(Text("a row that a filter has removed is a gap"))
        if clock.columns and clock.is_ordered and clock.periods.size:
            first, last = clock.names(clock.periods[[0, -1]])
            facts.append(Text("@first to @last")(first=first, last=last))
            if clock.coverage < 1:
                facts.append(Text("with gaps"))
            if not (self.jumps > 0).all():
                facts.append(Text("was newest first") if self.runs_one_way else Text("was out of order"))
        return derived(as_sentence, tuple(facts))


def as_sentence(facts: tuple[Text, ...], language: Language) -> str:
    line = say(facts, language)
    return line[0].upper() + line[1:]
