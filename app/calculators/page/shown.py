"""What the page that sent a form was showing. Against this the server tells what the student has changed."""

import json
import zlib
from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, ValidationError

from app.calculators.run.datasets import Source
from app.tables.table import Table

PREFIX = "was:"


class Shown(BaseModel):
    """Each part travels as JSON in a hidden field, such as `was:columns`. An address has none of them."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    columns: dict[str, str] | None = None
    """Each column's kind. Empty when the table has been replaced since."""
    made: dict[str, str] = {}
    """The formula of each column that a step added."""
    edited: bool = False
    """The table was changed in place, so a new name in its header belongs to the old column."""
    sample: int | None = None
    """A digest of the values whose points were moved."""
    guesses: dict[str, list[str]] = {}
    """Choices of columns that the page made, and not the student."""
    expressions: dict[str, list[str]] = {}
    """Those on offer in each field, ticked or not."""

    @classmethod
    def of(cls, fields: Mapping[str, str]) -> "Shown":
        try:
            sent = {name: json.loads(text) for name in cls.model_fields if (text := fields.get(PREFIX + name))}
            return cls.model_validate(sent)
        except (ValidationError, ValueError, RecursionError):
            return cls()

    def as_fields(self) -> list[tuple[str, str]]:
        parts = self.model_dump(exclude_defaults=True)
        return [(PREFIX + name, json.dumps(part, ensure_ascii=False)) for name, part in parts.items()]

    def had_other_data(self, source: Source) -> bool:
        """A plain form cannot say that a table was pasted over, so there its new names do."""
        if not self.columns:
            return self.columns is not None
        return not (self.edited or source.name) and tuple(self.columns) != source.table.names

    def renames(self, table: Table) -> dict[str, str]:
        """New names by old, after a header was retyped."""
        names = list(self.columns or ())
        if not self.edited or len(names) != len(table.names) or set(names) == set(table.names):
            return {}
        return {old: new for old, new in zip(names, table.names, strict=True) if old != new}

    def renames_in_steps(self, made: Mapping[str, str]) -> dict[str, str]:
        """New names by old, after the name in a step was retyped and its formula was not."""
        new = {formula: name for name, formula in made.items() if name not in self.made}
        return {old: new[formula] for old, formula in self.made.items() if old not in made and formula in new}

    def lacked_a_column_of(self, table: Table) -> bool:
        """A column that has only now got its numbers counts as new."""
        known = self.columns or {}
        return any(
            name not in known or (kind == "number" and known[name] != kind) for name, kind in kinds_of(table).items()
        )


def kinds_of(table: Table) -> dict[str, str]:
    return {name: column.kind for name, column in table.columns.items()}


def sample_digest(table: Table) -> int:
    digest = 0
    for column in table.columns.values():
        digest = zlib.crc32(column.values.tobytes(), digest)
    return digest
