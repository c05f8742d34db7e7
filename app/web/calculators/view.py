"""What the calculator's templates are given: a workbench, and what this page shows of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flask import g, request, url_for
from flask_login import current_user

from app.calculators.framework import Calculator, Note
from app.calculators.framework.calculator import Outcome
from app.calculators.framework.notation import MACROS
from app.calculators.output import downloads
from app.calculators.output.markup import Writer
from app.calculators.page.form import Statement, stated
from app.calculators.page.preview import Preview
from app.calculators.page.step_list import Offer, examples_for
from app.calculators.page.workbench import Workbench
from app.calculators.run import registry
from app.course.course import Card
from app.course.mathml import Typesetter
from app.db.saved import SavedCalculation
from app.services.calculations.saved import LONGEST_TITLE
from app.stats.lazy import lazy
from app.tables.steps import step_notes
from app.text import Text
from app.web.calculators import folds
from app.web.calculators.addresses import Addresses
from app.web.calculators.data_choice import DataChoice
from app.web.calculators.layout import Layout
from app.web.calculators.table_panel import TablePanel
from app.web.calculators.upload import FIELD as UPLOAD_FIELD
from app.web.calculators.upload import RefusedFile, Upload
from app.web.core.context import course

MOST_SUGGESTED = 20
SEE_FIELD = Text("No result yet: see the note beside the marked field.")
SEE_TABLE = Text("No result yet: see the note under your table.")
SEE_STEP = Text("No result yet: see the note beside the marked step.")


def writer() -> Writer:
    return Writer(_typesetter(tuple((MACROS | course().macros).items())), g.language)


@lru_cache(2)
def _typesetter(macros: tuple[tuple[str, str], ...]) -> Typesetter:
    return Typesetter(dict(macros))


@dataclass
class View:
    """`origin` names the preset in an address: a card, or a lesson and a name in it."""

    bench: Workbench
    origin: Mapping[str, str]
    card: Card | None = None
    embedded: bool = False
    upload: Upload | None = None
    refusal: RefusedFile | None = None
    saved: SavedCalculation | None = None
    earlier_steps: str | None = None
    """As JSON, after a button has changed them on a page with no script."""

    @lazy
    def table(self) -> TablePanel:
        return TablePanel.of(self.bench, self.upload, self.refusal)

    @lazy
    def layout(self) -> Layout:
        return Layout(self.bench, self.table, self.guided, self.embedded)

    @lazy
    def addresses(self) -> Addresses:
        return Addresses(self.bench, self.origin)

    @property
    def data_choice(self) -> DataChoice:
        return DataChoice.of(self.bench, self.embedded)

    @lazy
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
    def home(self) -> str:
        """The address to which the page's script adds the name of a state kept in the browser."""
        return url_for("saved.item", token=self.saved.token) if self.saved else self.addresses.start

    @property
    def awaits_kept_state(self) -> bool:
        return not self.embedded and request.method == "GET" and "kept" in request.args

    @property
    def hidden_fields(self) -> list[tuple[str, str]]:
        return [*self.bench.hidden_fields, *([(UPLOAD_FIELD, self.upload.model_dump_json())] if self.upload else [])]

    @property
    def table_size(self) -> list[Text]:
        return Preview(self.bench.source.table.before_steps).size

    @property
    def notes(self) -> list[Text]:
        """Those on how the table was read stand beside its preview instead, and those on its steps beside each."""
        elsewhere = list(self.table.preview.table.notes) if self.table.preview else []
        elsewhere += step_notes(self.bench.source.table) if self.edits_steps else []
        return [note for note in self.bench.notes if note not in elsewhere]

    @lazy
    def edits_steps(self) -> bool:
        """A card's demonstration is left uncluttered, unless it has steps or the student's table."""
        bench = self.bench
        is_wanted = (
            not self.guided or bench.own_table or any(each.steps.written for each in (bench.request, bench.start))
        )
        return bool(bench.source.table.names) and is_wanted and not self.embedded

    @property
    def step_offers(self) -> list[Offer]:
        return [] if self.embedded else self.bench.step_offers

    @lazy
    def step_examples(self) -> list[str]:
        return examples_for(self.bench.source.table)

    @property
    def problem(self) -> Text | None:
        """What stands in place of all the results."""
        if not self.bench.problem:
            return None
        if self.layout.reason_field:
            return SEE_FIELD
        if self.bench.steps.problem and self.edits_steps:
            return SEE_STEP
        return SEE_TABLE if self.bench.unreadable and not self.embedded else self.bench.problem.message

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
            is_beside_its_field = self.layout.reason_field and outcome.problem is self.bench.fault
            outcomes.append(
                Outcome(outcome.section, [*outcome.blocks, Note(SEE_FIELD)]) if is_beside_its_field else outcome
            )
        return outcomes

    @property
    def signed_in(self) -> bool:
        return current_user.is_authenticated

    @property
    def downloads(self) -> list[downloads.Item]:
        return list(downloads.items(self.bench.shown))

    def pictures_of(self, outcome: Outcome) -> tuple[str, ...]:
        return tuple(name for item in downloads.items([outcome]) for name in item.names if name.endswith(".png"))

    @property
    def default_title(self) -> str:
        response = [each.value for each in self.bench.fields if each.name == "y"]
        return ": ".join([self.bench.kind.title.say(g.language), *response])[:LONGEST_TITLE]

    @property
    def stated_inputs(self) -> Iterator[Statement]:
        """For a report: the main inputs, and any other that is not at its default."""
        changed = [name for name, _ in self.bench.changes]
        named = {*changed, *self.bench.start.inputs, *self.bench.docked, "alpha"}
        return stated(field for field in self.bench.fields if field.name in named)

    @property
    def suggestions(self) -> list[str]:
        """Expressions to pick rather than type, which on a phone is slow."""
        numeric = [column.name for column in self.bench.source.table.columns.values() if column.kind == "number"]
        return [form.format(name) for form in ("log({})", "{}^2") for name in numeric[:MOST_SUGGESTED]]

    def fold_of(self, outcome: Outcome) -> folds.Fold:
        return folds.Fold.of(self.bench, outcome)

    @property
    def questions(self) -> list[tuple[Text | None, list[folds.Fold]]]:
        return folds.by_question(self.bench)

    @property
    def page_folds(self) -> list[folds.Fold]:
        return folds.of_the_page(self.bench)

    @property
    def next_steps(self) -> tuple[type[Calculator[Any]], ...]:
        return tuple(map(registry.find, self.bench.kind.leads_to))
