"""The table's structure as the page shows it: one line, the choices that change it, and any question about it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from app.problems import Problem
from app.tables.options import NO_COLUMN
from app.tables.structure.decision import time_choices
from app.tables.structure.questions import StructureInDoubt, joined
from app.tables.structure.structure import Structure
from app.tables.table import Label, Table
from app.text import Text


@dataclass(frozen=True)
class RoleField:
    name: str
    title: Text
    value: str
    options: dict[str, Label]


@dataclass(frozen=True)
class StructureLine:
    """`matters` says that a result on the page depends on the structure."""

    table: Table
    matters: bool
    question: StructureInDoubt | None

    @classmethod
    def of(cls, table: Table, matters: bool, problems: Iterable[Problem | None]) -> "StructureLine":
        question = next((each for each in problems if isinstance(each, StructureInDoubt)), None)
        return cls(table, matters or question is not None, question)

    @cached_property
    def structure(self) -> Structure | None:
        with suppress(Problem):
            return self.table.structure
        return None

    @property
    def summary(self) -> Text:
        if self.structure is None:
            return Text("Time and entities are not settled") if self.matters else Text("Time plays no part here")
        is_plain = self.structure.kind == "cross-section" and not self.matters
        return Text("Cross-section: no time column") if is_plain else self.structure.summary

    @property
    def fields(self) -> list[RoleField]:
        table, structure = self.table.before_steps, self.structure
        singles = [(name,) for name in self.table.names]
        times: dict[str, Label] = {",".join(names): joined(names) for names in [*time_choices(table), *singles]}
        entities: dict[str, Label] = {name: name for name in self.table.names}
        time = structure.clock.columns if structure else ()
        entity = (structure.entity.name,) if structure and structure.entity else ()
        return [
            self._field("time", Text("Time"), time, {NO_COLUMN: Text("rows as they stand"), **times}),
            self._field("entity", Text("Entity"), entity, {NO_COLUMN: Text("no entities"), **entities}),
        ]

    def _field(self, name: str, title: Text, decided: tuple[str, ...], options: dict[str, Label]) -> RoleField:
        value = getattr(self.table.roles, name)
        automatic = Text("automatic: @choice")(choice=joined(decided)) if decided and not value else Text("automatic")
        return RoleField(name, title, value, {"": automatic, **options, value: options.get(value, value) or automatic})
