"""The state of a calculator's page: a preset, what the student has changed in it, and the sections now open."""

import zlib
from collections.abc import Collection
from dataclasses import replace

from app.calculators.framework import Note
from app.calculators.framework.calculator import Outcome, Section
from app.calculators.page import carry_over, form, moves, own_inputs, page_sections
from app.calculators.page.carry_over import Submission
from app.calculators.page.changes import changes_from
from app.calculators.page.renaming import with_new_names
from app.calculators.page.shown import Shown, kinds_of, sample_digest
from app.calculators.page.step_list import Offer, StepList
from app.calculators.page.structure_line import StructureLine
from app.calculators.run.calculation import Calculation
from app.calculators.run.datasets import DataSets, Source
from app.calculators.run.request import NOTHING_MOVED, NoData
from app.calculators.run.source import source_before_steps, with_roles
from app.charts import Chart
from app.locale import Language
from app.problems import Problem
from app.stats.lazy import lazy
from app.tables.step_syntax import definitions
from app.tables.table import Table
from app.text import Text

FILL_IN = Text("The result appears here once “@title” is filled in.")


class Workbench:
    """Each stage may fail, and the form is still shown with what was typed in it."""

    def __init__(self, sent: Submission, data_sets: DataSets, language: Language, opened: Collection[str] = ()) -> None:
        self.preset = sent.preset
        self.start = sent.preset.request
        self.kind = sent.request.kind
        self.request = carry_over.without_leftovers(sent.request, sent.was)
        self.problem: Problem | None = None
        self.source = Source(Table({}))
        self.focus: list[Outcome] = []
        self.more: list[Section | Outcome] = []
        self.notes: list[Text] = []
        self.opened = {*opened}
        self.awaiting: set[str] = set()
        """The sections that have no result until their input is given."""
        self.mistyped: dict[str, Problem] = {}
        """Inputs that stop only the sections that take them."""
        self.language = language
        self.table_as_read = self.source.table
        self.steps = StepList(self.request.steps.written, self.source.table)
        self.moves: list[moves.Move] = []
        # Until the data can be read, the page goes on from what it showed last.
        self.showing = sent.shown
        self.unreadable = self.own_table
        try:
            self._read(sent, data_sets)
            if self.steps.problem:
                raise self.steps.problem
            self.mistyped = own_inputs.mistakes(self.request, self.section_inputs, self.source.table.names)
            readable = self.request.keeping_inputs(self.request.inputs.keys() - self.mistyped.keys())
            self.calculation = Calculation(readable, self.source.table)
            self._calculator = self.calculation.calculator
            self._compute()
        except Problem as problem:
            self.problem = problem
        self._offer_page_sections()
        self.fields = form.fields(self.request, self.source.table, language, self.showing.expressions)
        if not self.problem:
            self.fields = [form.with_model_options(field, self._calculator) for field in self.fields]

    def _read(self, sent: Submission, data_sets: DataSets) -> None:
        """Reads the data, and keeps of the form what still fits it."""
        unmoved = replace(self.request, moved=NOTHING_MOVED)
        self.source = source_before_steps(unmoved, data_sets)
        self.unreadable = False
        self.request, shown = with_new_names(self.request, sent.shown, self.source.table)
        if self.request.read_options != unmoved.read_options:
            self.source = source_before_steps(replace(self.request, moved=NOTHING_MOVED), data_sets)
        table = self.table_as_read = self.source.table
        sample = sample_digest(table)
        self._move_points(data_sets, same_sample=shown.sample in (None, sample))
        if shown.had_other_data(self.source):
            self.request, notes = carry_over.without_old_numbers(self.request, self.start, self.docked)
            self.notes += notes
        sent = replace(sent, shown=shown)
        self.request, notes = carry_over.with_fitting_preparation(self.request, self.source, sent)
        self.notes += notes
        self.steps = StepList.applied(self.request, with_roles(self.source.table, self.request))
        made = shown.made  # A faulty step may only be mistyped, so its column is not given up yet.
        if not self.steps.problem:
            made = definitions(self.steps.texts, table.names)
            self._give_up_unmade_columns(shown)
        self.source = replace(self.source, table=self.steps.table)
        asked = self.request
        self.request = carry_over.fitted_to(asked, self.source, sent, data_sets)
        guesses = carry_over.guesses(asked, self.request, shown)
        if table.names:
            self.showing = Shown(
                columns=kinds_of(table), made=made, sample=sample, guesses=guesses, expressions=shown.expressions
            )

    def _give_up_unmade_columns(self, shown: Shown) -> None:
        roles = self.request.roles
        self.request, notes = carry_over.without_unmade_columns(self.request, shown, self.steps.table)
        if not shown.had_other_data(self.source):
            self.notes += notes
        if self.request.roles != roles:
            self.steps = StepList.applied(self.request, with_roles(self.source.table, self.request))

    def _move_points(self, data_sets: DataSets, same_sample: bool) -> None:
        found = moves.moves_in(self.request, self.source.table)
        if found and same_sample:
            self.moves = found
            self.source = source_before_steps(self.request, data_sets)
        elif found != []:
            self.request = replace(self.request, moved=NOTHING_MOVED)
            self.notes.append(moves.PUT_BACK)

    def _compute(self) -> None:
        calculator = self._calculator
        offered = calculator.offered()
        self.awaiting = {section.name for section in offered if calculator.awaits(section)}
        ready = {section.name for section in offered} - self.awaiting
        first = [name for name in self.preset.focus if name in ready]
        first = first or [name for name in self.kind.opens if name in ready] or [calculator.main_section().name]
        for name, problem in self.mistyped.items():
            takers = [section.name for section in offered if name in section.takes]
            if not takers:
                raise problem
            if {*first, *self.opened}.isdisjoint(takers):
                self.opened.add(takers[0])
        self.focus = [self._outcome(self.kind.sections[name]) for name in first]
        rest = [section for section in offered if section.name not in first]
        self.more = [self._outcome(section) if section.name in self.opened else section for section in rest]
        self.notes += calculator.notes

    def _outcome(self, section: Section) -> Outcome:
        if mistake := next((self.mistyped[name] for name in section.takes if name in self.mistyped), None):
            self.awaiting.discard(section.name)
            return Outcome(section, [], mistake)
        if section.needs and section.name in self.awaiting:
            return Outcome(section, [Note(FILL_IN(title=self.request.controls[section.needs].title))])
        return self._calculator.compute(section)

    def _offer_page_sections(self) -> None:
        failed = any(outcome.problem and outcome.problem.field not in self.mistyped for outcome in self.focus)
        for section in page_sections.offered(self):
            is_open = section.name in self.opened or (section is page_sections.DATA and failed and not self.own_table)
            self.more.append(section.outcome(self) if is_open else section)

    @property
    def _unfolded(self) -> list[Outcome]:
        outcomes = (each for each in [*self.focus, *self.more] if isinstance(each, Outcome))
        return [outcome for outcome in outcomes if outcome.section.name in self.kind.sections]

    @property
    def shown(self) -> list[Outcome]:
        """The calculator's own sections that are open, and have something to show."""
        return [outcome for outcome in self._unfolded if outcome.section.name not in self.awaiting]

    @lazy
    def section_inputs(self) -> set[str]:
        return own_inputs.of_sections(self.request, self.preset, self.docked)

    @lazy
    def _holders(self) -> dict[str, Section]:
        return own_inputs.holders(self.section_inputs, (outcome.section for outcome in self._unfolded))

    def holder_of(self, field: form.Field) -> Section | None:
        """The open section in which this control stands."""
        return self._holders.get(field.name) if field.visible or field.name in self.mistyped else None

    @lazy
    def structure_line(self) -> StructureLine:
        matters = self.problem is None and self._calculator.follows_structure
        problems = [self.steps.problem, *(outcome.problem for outcome in self.shown)]
        return StructureLine.of(self.source.table, matters, problems)

    @lazy
    def step_offers(self) -> list[Offer]:
        return [] if self.fault else list(self.steps.offers(self._calculator))

    def draggable_charts(self) -> list[Chart]:
        blocks = (block for outcome in self.focus for block in outcome.blocks)
        return [block for block in blocks if isinstance(block, Chart) and block.draggable]

    @property
    def docked(self) -> tuple[str, ...]:
        """The controls that stay unfolded."""
        return tuple(self.kind.controls if self.preset.controls is None else self.preset.controls)

    @property
    def data_stamp(self) -> str:
        return carry_over.data_stamp(self.request, self.source.table)

    @property
    def shape(self) -> str:
        """Changes when the form needs other fields or options, and not when a slider moves."""
        listed = [(field.name, field.visible, [option for option, _ in field.options]) for field in self.fields]
        chosen = [field.values for field in self.fields if field.control.kind == "column"]
        out_of_sight = {field.name for field in self.fields if not field.visible} | self.section_inputs
        at_fault = self.field_at_fault in out_of_sight - self._holders.keys() and self.field_at_fault
        return str(zlib.crc32(repr((self.data_stamp, listed, chosen, self.showing.guesses, at_fault)).encode()))

    @property
    def fault(self) -> Problem | None:
        """Why a leading result is missing."""
        return self.problem or next((outcome.problem for outcome in self.focus if outcome.problem), None)

    @property
    def field_at_fault(self) -> str | None:
        return self.fault.field if self.fault else None

    @property
    def hidden_fields(self) -> list[tuple[str, str]]:
        """What the form holds besides its controls."""
        showing, table = self.showing, self.source.table
        if table.names:
            pickers = [field for field in self.fields if field.control.kind in ("column", "columns")]
            typed = {field.name: [term for term, _ in field.options if term not in table] for field in pickers}
            showing = showing.model_copy(update={"expressions": {name: each for name, each in typed.items() if each}})
        stamps = [("shape", self.shape), ("was", self.data_stamp)]
        return [*stamps, ("moved", moves.as_field(self.request)), *showing.as_fields()]

    @property
    def own_table(self) -> bool:
        """Whether the data is the student's, and so must not be put in an address."""
        if isinstance(self.request.data, NoData) or self.request.data_name:
            return False
        text, start = self.request.table_text, self.start.table_text
        # The limit on splitting keeps a large table from being cut into words.
        is_the_presets = bool(start) and text.split(None, len(start)) == start.split()
        return not is_the_presets

    @lazy
    def changes(self) -> list[tuple[str, str]]:
        return list(changes_from(self.start, self.request, self.fields, self.source.table.names))
