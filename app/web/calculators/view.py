"""What the calculator's templates are given: a workbench, and how this page arranges and addresses it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import urlencode, urljoin

from flask import g, request, url_for
from flask_login import current_user

from app.calculators.framework import Calculator
from app.calculators.framework.calculator import Outcome
from app.calculators.output import downloads
from app.calculators.output.markup import Writer
from app.calculators.page.form import Field
from app.calculators.page.preview import CHOICES, ENCODINGS, Preview
from app.calculators.page.workbench import Workbench
from app.calculators.run import datasets, registry
from app.calculators.run.source import offered_data_sets
from app.course.course import Card
from app.db.saved import SavedCalculation
from app.problems import Problem
from app.services.calculations.saved import LONGEST_TITLE
from app.tables.limits import MOST_BYTES
from app.tables.options import Reading
from app.text import Text
from app.web.core.context import course

MOST_SUGGESTED = 20
YES, NO = Text("yes"), Text("no")


def writer() -> Writer:
    return Writer(course().renderer.typesetter, g.language)


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    reading: Reading = field(default_factory=Reading)
    problem: Problem | None = None

    @property
    def may_be_garbled(self) -> bool:
        """Unicode proves itself; any other encoding is a guess."""
        if self.problem:
            return self.problem.field == "encoding"
        return not (self.reading.encoding or "utf").lower().startswith(("utf", "ascii"))


@dataclass
class View:
    """`origin` names the preset in an address: a card, or a lesson and a name in it."""

    bench: Workbench
    origin: Mapping[str, str]
    card: Card | None = None
    embedded: bool = False
    upload: Upload | None = None
    saved: SavedCalculation | None = None

    largest: ClassVar = MOST_BYTES
    largest_live: ClassVar = 200_000
    """Characters in a table whose results follow every change."""
    grid_size: ClassVar = (300, 30)
    reading_choices: ClassVar = CHOICES
    encodings: ClassVar = ENCODINGS

    @cached_property
    def write(self) -> Writer:
        return writer()

    @property
    def guided(self) -> bool:
        return bool(self.origin)

    @property
    def carried(self) -> list[tuple[str, str]]:
        return [
            ("calculator", self.bench.kind.name),
            *self.origin.items(),
            *([("embedded", "1")] if self.embedded else []),
        ]

    @property
    def start_address(self) -> str:
        return self._address(list(self.origin.items()))

    @cached_property
    def address(self) -> str:
        """A link that reproduces the calculation, unless it is on the student's own table."""
        if self.bench.own_table:
            return self.start_address
        return self._address([*self.origin.items(), *self.bench.changes()])

    @property
    def full_address(self) -> str:
        """With the host and the open sections, to be sent to someone."""
        opened = [("open", each.section.name) for each in self.bench.shown[len(self.bench.focus) :]]
        return urljoin(request.host_url, self._address([*self.origin.items(), *self.bench.changes(), *opened]))

    def _address(self, query: list[tuple[str, str]]) -> str:
        return url_for("calculators.page", name=self.bench.kind.name) + (f"?{urlencode(query)}" if query else "")

    @property
    def moved(self) -> str:
        moved = self.bench.request.moved.written
        return moved if isinstance(moved, str) else ""

    @property
    def table_text(self) -> str:
        return self.bench.request.table_text

    @property
    def read_options(self) -> Mapping[str, object]:
        return self.bench.request.read_options.written

    @cached_property
    def preview(self) -> Preview | None:
        return Preview(self.bench.source.table) if self.table_text and self.bench.source.table.names else None

    @property
    def table_size(self) -> list[Text]:
        return Preview(self.bench.source.table).size

    @property
    def table_is_new(self) -> bool:
        return self.bench.own_table and request.form.get("was", self.bench.data_stamp) != self.bench.data_stamp

    @property
    def table_needs_attention(self) -> bool:
        """The table could not be read, or one of its cells is what stops the result."""
        faults = [fault.message for fault in self.preview.faults] if self.preview else []
        return self.bench.unreadable or any(
            each.problem and each.problem.message in faults for each in self.bench.focus
        )

    @property
    def notes(self) -> list[Text]:
        """Those on how the table was read stand beside its preview instead."""
        return [note for note in self.bench.notes if not self.preview or note not in self.preview.table.notes]

    @property
    def focus(self) -> list[Outcome]:
        """A problem that stops every section is shown once, and a question on the structure stands by its line."""
        question = None if self.embedded else self.bench.structure_line.question
        reasons: list[Text] = [question.message] if question else []
        outcomes = []
        for outcome in self.bench.focus:
            if outcome.problem:
                if outcome.problem.message in reasons:
                    continue
                reasons.append(outcome.problem.message)
            outcomes.append(outcome)
        return outcomes

    @property
    def signed_in(self) -> bool:
        return current_user.is_authenticated

    @property
    def downloads(self) -> list[downloads.Item]:
        return list(downloads.items(self.bench.shown))

    @property
    def default_title(self) -> str:
        response = [each.value for each in self.bench.fields if each.name == "y"]
        return ": ".join([self.bench.kind.title.say(g.language), *response])[:LONGEST_TITLE]

    @property
    def stated_inputs(self) -> Iterator[tuple[Text, list[Text | str]]]:
        """For a report: the main inputs, and any other that is not at its default."""
        changed = [name for name, _ in self.bench.changes()]
        stated = {*changed, *self.bench.start.inputs, *self.bench.docked, "alpha"}
        for each in self.bench.fields:
            if not (each.visible and any(each.values) and each.name in stated):
                continue
            captions, values = dict(each.options), each.values
            if each.control.kind == "flag":
                captions, values = {"true": YES, "false": NO}, [each.value]
            yield each.control.title, [captions.get(value, value) for value in values]

    @property
    def suggestions(self) -> list[str]:
        """Expressions to pick rather than type, which on a phone is slow."""
        numeric = [column.name for column in self.bench.source.table.columns.values() if column.kind == "number"]
        return [form.format(name) for form in ("log({})", "{}^2") for name in numeric[:MOST_SUGGESTED]]

    def shows(self, field: Field) -> bool:
        return field.visible or (self.bench.problem is not None and self.bench.problem.field == field.name)

    @cached_property
    def docked_fields(self) -> list[Field]:
        by_name = {field.name: field for field in self.bench.fields if self.shows(field)}
        return [by_name[name] for name in self.bench.docked if name in by_name]

    @property
    def data_docked(self) -> bool:
        return self.bench.kind.takes_data() and ("data" in self.bench.docked or not self.guided)

    @cached_property
    def data_sets(self) -> list[tuple[str, Text | str]]:
        """The generators that this page is known to work with, then the course's files."""
        names = [self.bench.request.data_name, self.bench.start.data_name, self.bench.kind.example.get("data")]
        known = registry.all_generators()
        simulated = {name: known[name].title for name in names if isinstance(name, str) and name in known}
        offered = offered_data_sets(self.bench.request, datasets.stored(course().data_files))
        files = [(name, data_set.title) for name, data_set in offered.items()]
        return [*simulated.items(), *sorted(files, key=lambda file: str(self.write.prose(file[1])))]

    @property
    def next_steps(self) -> list[type[Calculator[Any]]]:
        return [] if self.bench.problem else [registry.find(name) for name in self.bench.kind.leads_to]
