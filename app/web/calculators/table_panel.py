"""The panel where a student brings a table: its text, its file, and how it was read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from app.calculators.page.form import Statement
from app.calculators.page.preview import CHOICES, ENCODINGS, Preview
from app.calculators.page.workbench import Workbench
from app.calculators.run.parsing import TABLE_FIELDS
from app.problems import Problem
from app.tables.limits import MOST_BYTES
from app.text import Text
from app.web.calculators.upload import FIELD as UPLOAD_FIELD
from app.web.calculators.upload import RefusedFile, Upload

SKIP_LINES, AS_TEXT = Text("Lines to skip at the top"), Text("Read as categories")
READING_FIELDS = (*CHOICES, "skip_lines")


@dataclass(frozen=True, slots=True)
class TablePanel:
    text: str = ""
    is_own: bool = False
    options: Mapping[str, object] = field(default_factory=dict, hash=False)
    preview: Preview | None = None
    unreadable: Problem | None = None
    needs_attention: bool = False
    """The table could not be read, or one of its cells is what stops the result."""
    upload: Upload | None = None
    refusal: RefusedFile | None = None

    largest: ClassVar = MOST_BYTES
    largest_live: ClassVar = 200_000
    """Characters in a table whose results follow every change."""
    grid_size: ClassVar = (300, 30)
    choices: ClassVar = CHOICES
    encodings: ClassVar = ENCODINGS
    fields: ClassVar = sorted({*TABLE_FIELDS, UPLOAD_FIELD, "was:sample"} - {"data"})
    """They describe one table: they go wherever it goes, and never pass to the next."""

    @classmethod
    def of(cls, bench: Workbench, upload: Upload | None, refusal: RefusedFile | None) -> "TablePanel":
        text, options = bench.request.table_text, bench.request.read_options.written
        preview = Preview(bench.table_as_read) if text and bench.source.table.names else None
        faults = [fault.message for fault in preview.faults] if preview else []
        has_bad_cell = any(each.problem and each.problem.message in faults for each in bench.focus)
        unreadable = bench.problem if bench.unreadable else None
        return cls(
            text, bench.own_table, options, preview, unreadable, bench.unreadable or has_bad_cell, upload, refusal
        )

    @property
    def is_blank(self) -> bool:
        return self == TablePanel()

    @property
    def is_large(self) -> bool:
        return len(self.text) > self.largest_live

    @property
    def category_names(self) -> list[str]:
        """The columns that could be read as categories, and those that are, even while the table is unreadable."""
        given = self.options.get("as_text")
        chosen = given if isinstance(given, list) else []
        columns = self.preview.columns if self.preview else []
        offered = [column.name for column in columns if column.kind != "text" or column.name in chosen]
        return list(dict.fromkeys([*offered, *chosen]))

    @property
    def stated_reading(self) -> Iterator[Statement]:
        """How the student has overruled the reader."""
        for name, choice in CHOICES.items():
            if caption := choice.options.get(str(self.options.get(name, "")).lower()):
                yield choice.title, [caption]
        for name, title in (("skip_lines", SKIP_LINES), ("as_text", AS_TEXT)):
            if given := self.options.get(name):
                yield title, [str(each) for each in (given if isinstance(given, list) else [given])]
