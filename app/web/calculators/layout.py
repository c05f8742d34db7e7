"""Where each of a calculator's controls stands, and where the reason for a missing result does."""

from collections.abc import Iterator
from dataclasses import dataclass

from app.calculators.page.form import Field, Statement, is_default, stated
from app.calculators.page.workbench import Workbench
from app.problems import Problem
from app.stats.lazy import lazy
from app.text import Text
from app.web.calculators.table_panel import READING_FIELDS, TablePanel


@dataclass
class Layout:
    """A control is in the dock beside the results, in a section that takes it, or among the folded settings."""

    bench: Workbench
    table: TablePanel
    guided: bool
    embedded: bool

    def shows(self, field: Field) -> bool:
        return field.visible or self.bench.field_at_fault == field.name

    @property
    def model_fields(self) -> list[str]:
        """The inputs that mean the same on every calculator that has them."""
        controls = self.bench.kind.input_model.controls()
        has_regressors = "x" in controls and controls["x"].kind == "columns" and controls["x"].required
        return [name for name, applies in (("y", "y" in controls), ("x", has_regressors)) if applies]

    @lazy
    def docks_data(self) -> bool:
        return self.bench.kind.takes_data() and ("data" in self.bench.docked or not self.guided)

    @lazy
    def docked(self) -> list[Field]:
        by_name = {field.name: field for field in self.bench.fields}
        names = list(self.bench.docked)
        if self.table.is_own and not self.guided:
            names = [name for name in self.model_fields if name not in names] + names
        return [by_name[name] for name in names if name in by_name and self.shows(by_name[name])]

    @lazy
    def dock_folds(self) -> bool:
        """Lists to tick would cover much of a phone, so there they stay behind a line that states the choice."""
        controls = self.bench.kind.input_model.controls()
        lists = (
            name for name, control in controls.items() if control.kind in ("columns", "choices") and not control.when
        )
        return not self.guided and any(name in self.bench.docked for name in lists)

    @property
    def docked_inputs(self) -> list[Statement]:
        title = self.bench.source.title
        return [*stated(self.docked), *([(Text("Data"), [title])] if title else [])]

    @lazy
    def settings(self) -> list[Field]:
        """The rest, but for the sections' own. One of those comes here if it is at fault and has no section."""
        bench, docked, at_fault = self.bench, {field.name for field in self.docked}, self.bench.field_at_fault
        own = set() if self.embedded else bench.section_inputs
        return [
            field
            for field in bench.fields
            if field.name not in docked
            and (field.name not in own or (field.name == at_fault and not bench.holder_of(field)))
        ]

    @property
    def folded_inputs(self) -> Iterator[Statement]:
        """Those out of sight that are not at their defaults. A simulation starts from its preset's values."""
        model, names = self.bench.kind.input_model, self.bench.source.table.names
        changed = [name for name, _ in self.bench.changes]

        def is_set(field: Field) -> bool:
            if field.name not in model.controls():
                return field.name in changed
            return not is_default(field, model, names)

        return stated(field for field in self.settings if is_set(field))

    @property
    def resting(self) -> list[Field]:
        """The inputs of closed sections, which the form carries unseen."""
        placed = {field.name for field in (*self.docked, *self.settings)}
        return [field for field in self.bench.fields if field.name not in placed and not self.bench.holder_of(field)]

    @lazy
    def reason_field(self) -> str | None:
        """The control beside which the reason for a missing result stands, if this page has one."""
        names = [field.name for field in self.docked + ([] if self.embedded else self.settings)]
        if self.bench.kind.takes_data() and (self.docks_data or not self.embedded) and not self.table.needs_attention:
            names.append("data")
        if self.bench.unreadable and not self.embedded:
            names += READING_FIELDS
        return self.bench.field_at_fault if self.bench.field_at_fault in names else None

    @lazy
    def reason(self) -> Problem | None:
        return self.bench.fault if self.reason_field else None

    @property
    def reason_is_folded(self) -> bool:
        docked = [field.name for field in self.docked] + ["data"] * self.docks_data
        return self.reason_field not in (None, *docked, *READING_FIELDS)
