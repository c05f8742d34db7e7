"""The base class of a calculator: typed inputs, and named sections that are computed on demand."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, ClassVar, Generic, TypeVar, get_args, overload

import numpy as np

from app.calculators.framework.blocks import Block, Blocks
from app.calculators.framework.bugs import logged_bug
from app.calculators.framework.inputs import Inputs, TableInputs
from app.calculators.framework.model_columns import ModelColumns
from app.calculators.framework.questions import Group
from app.problems import OverLimit, Problem
from app.tables.model_formula import ModelFormula
from app.tables.sample import Sample
from app.tables.steps import step_notes
from app.tables.structure.structure import Structure
from app.tables.table import Table
from app.text import Text

InputsT = TypeVar("InputsT", bound=Inputs)
ResultT = TypeVar("ResultT")
MethodT = TypeVar("MethodT", bound=Callable[..., Blocks])


class Topic(Enum):
    """The gallery's shelves, in order."""

    STATISTICS = Text("Statistics and tests")
    REGRESSION = Text("Regression")
    MODELS = Text("Panels, instruments and choice")
    SERIES = Text("Time series and curves")
    LEARNING = Text("Machine learning")
    PLANNING = Text("Planning")


@dataclass(frozen=True, slots=True)
class Limits:
    rows: int = 100_000
    columns: int = 50
    """Columns of the model, after text columns have become dummies."""
    work: Text | None = None
    """Any further limit, in words. The calculator enforces it with `limit`."""


@dataclass(frozen=True, slots=True, eq=False)
class Section:
    name: str
    title: Text
    compute: Callable[[Any], Blocks]
    when: Callable[[Any], bool] | None
    main: bool
    takes: Sequence[str] = ()
    needs: str | None = None
    switch: str | None = None
    question: Text | None = None
    """That of its group in the outline."""

    def outcome(self, owner: object) -> "Outcome":
        blocks: list[Block] = []
        try:
            with np.errstate(all="ignore"):
                for block in self.compute(owner):
                    blocks.append(block)
        except Problem as problem:
            return Outcome(self, blocks, problem)
        except Exception as error:
            return Outcome(self, blocks, logged_bug(error, f"section {self.name} of {type(owner).__name__}"))
        return Outcome(self, blocks)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a section gave, and the problem that stopped it, if one did."""

    section: Section
    blocks: list[Block]
    problem: Problem | None = None


def section(
    title: Text,
    *,
    when: Callable[[Any], bool] | None = None,
    main: bool = False,
    takes: Sequence[str] = (),
    needs: str | None = None,
    switch: str | None = None,
) -> Callable[[MethodT], MethodT]:
    """Makes a method a section named after it, with hyphens. `when` gets the calculator and must be cheap.

    `takes` names the inputs that matter only to the sections that take them; a page puts them beside the result.
    `needs` names one more, without which there is no result: until it is given, a page offers just the inputs.
    `switch` names a flag that must be on. A course that asks for the section by name need not set it.
    """

    def declare(method: MethodT) -> MethodT:
        name = method.__name__.removesuffix("_section").replace("_", "-")
        method.__dict__["section"] = Section(
            name, title, method, when, main, (needs, *takes) if needs else takes, needs, switch
        )
        return method

    return declare


def sections_in_order(kind: "type[Calculator[Any]]") -> dict[str, Section]:
    """Every section that the class declares or inherits, as its `outline` lists them. Any mismatch is an error."""
    members = [member for owner in kind.__mro__ for member in vars(owner).values()]
    declared = [member.section for member in members if isinstance(getattr(member, "section", None), Section)]
    by_name = {found.name: found for found in declared}
    groups = [entry for entry in kind.outline if isinstance(entry, Group)]
    leading = [entry for entry in kind.outline if isinstance(entry, str)]
    listed = [*leading, *(name for group in groups for name in group.sections)]
    faults = {
        "declared twice": repeated(found.name for found in declared),
        "listed twice in `outline`": repeated(listed),
        "missing from `outline`": [name for name in by_name if name not in listed],
        "listed in `outline` but not declared": [name for name in listed if name not in by_name],
        "after a group, but in none": [name for name in leading if name in kind.outline[len(leading) :]],
        "that take an unknown input": [
            found.name for found in declared if set(found.takes) - set(kind.input_model.controls())
        ],
    }
    for fault, names in faults.items():
        if names:
            raise TypeError(f"{kind.__name__} has sections {fault}: {', '.join(names)}")
    questions = {name: group.question for group in groups for name in group.sections}
    return {name: replace(by_name[name], question=questions.get(name)) for name in listed}


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


class once(Generic[ResultT]):
    """A cached property that also remembers a problem, so a failed fit is not repeated for every section."""

    def __init__(self, compute: Callable[[Any], ResultT]) -> None:
        self.compute = compute
        self.key = f"_once_{compute.__name__}"

    @overload
    def __get__(self, instance: None, owner: type) -> "once[ResultT]": ...
    @overload
    def __get__(self, instance: object, owner: type) -> ResultT: ...
    def __get__(self, instance: object, owner: type) -> object:
        if instance is None:
            return self
        if self.key not in instance.__dict__:
            try:
                instance.__dict__[self.key] = self.compute(instance)
            except Problem as problem:
                instance.__dict__[self.key] = problem
        if isinstance(result := instance.__dict__[self.key], Problem):
            raise result
        return result


class Calculator(Generic[InputsT]):
    """The docstring of a subclass states its conventions, and goes into the reference page."""

    name: ClassVar[str]
    title: ClassVar[Text]
    summary: ClassVar[Text]
    topic: ClassVar[Topic]
    example: ClassVar[Mapping[str, object]] = {}
    """The data and inputs to run on when no data is given."""
    outline: ClassVar[Sequence[str | Group]] = ()
    """All the sections in the order in which they are shown: the answer first, then any groups."""
    opens: ClassVar[Sequence[str]] = ()
    """The sections and, below, the controls that a page shows unfolded when no preset names them."""
    controls: ClassVar[Sequence[str]] = ()
    leads_to: ClassVar[Sequence[str]] = ()
    """Calculators that can take the same data and model further."""
    limits: ClassVar[Limits] = Limits()

    input_model: ClassVar[type[Inputs]]
    sections: ClassVar[Mapping[str, Section]]

    def __init_subclass__(cls) -> None:
        for base in cls.__dict__.get("__orig_bases__", ()):
            for argument in get_args(base):
                if isinstance(argument, type) and issubclass(argument, Inputs):
                    cls.input_model = argument
        # A class with no name is only a part of a calculator: its shared results, or a few of its sections.
        if hasattr(cls, "name"):
            cls.sections = sections_in_order(cls)

    def __init__(self, inputs: InputsT, table: Table) -> None:
        self.inputs = inputs
        self.table = table
        self.notes: list[Text] = [*table.notes, *step_notes(table)]
        self.follows_structure = any(step.looks_back for step in table.steps)
        """Whether a result so far depends on the table's structure."""

    @classmethod
    def takes_data(cls) -> bool:
        return issubclass(cls.input_model, TableInputs)

    @classmethod
    def example_for(cls, given: Mapping[str, Any]) -> Mapping[str, object]:
        """Override when the example depends on an input, as it does on the choice of a test."""
        return cls.example

    @classmethod
    def columns_instead(cls, chosen: Mapping[str, list[str]], table: Table) -> dict[str, list[str]]:
        """What a page puts in place of the chosen columns, when they can only stand for others."""
        return {}

    @property
    def structure(self) -> Structure:
        self.follows_structure = True
        return self.table.structure

    def regression_formula(self) -> ModelFormula | None:
        """The least-squares model on show, if `resid` and `fitted` can repeat it exactly."""
        return None

    def options_for(self, name: str) -> tuple[Mapping[str, Text | str], list[str]] | None:
        """For an input whose options depend on the model: their captions, and those that are chosen."""
        return None

    def sample(
        self,
        *,
        numbers: Sequence[str] = (),
        terms: Sequence[str] = (),
        groups: Sequence[str] = (),
        ordered: bool = False,
        panel: bool = False,
    ) -> Sample:
        """The rows that are complete in the named columns, within this calculator's limits."""
        self.limit(Text("Rows"), len(self.table), self.limits.rows, "data")
        what = Text("Columns in the model")
        self.limit(what, max(len(terms), len(numbers)), self.limits.columns, "x")
        self.follows_structure |= ordered or panel
        sample = Sample(self.table, numbers, terms, groups, ordered, panel, ModelColumns())
        self.follows_structure |= sample.structure is not None

        def width(term: str) -> int:
            return math.prod(len(sample.groups(name).keys) - 1 for name in sample.term(term).factors)

        self.limit(what, sum(map(width, terms)), self.limits.columns, "x")
        self.notes += [note for note in sample.notes if note not in self.notes]
        return sample

    @staticmethod
    def limit(what: Text, found: float, most: float, field: str | None = None) -> None:
        if found > most:
            raise OverLimit(field=field, what=what, found=found, limit=most)

    @classmethod
    def switches_of(cls, names: Iterable[str]) -> dict[str, bool]:
        return {switch: True for name in names if name in cls.sections and (switch := cls.sections[name].switch)}

    def applicable(self) -> list[Section]:
        return [section for section in self.sections.values() if self._applies(section) and not self.awaits(section)]

    def offered(self) -> list[Section]:
        """Those that apply, and those that will once their input is given."""
        return [section for section in self.sections.values() if self._applies(section)]

    def awaits(self, section: Section) -> bool:
        return section.needs is not None and getattr(self.inputs, section.needs) in (None, "", [], {})

    def _applies(self, section: Section) -> bool:
        if section.switch and not getattr(self.inputs, section.switch):
            return False
        try:
            return section.when is None or bool(section.when(self))
        except Problem:
            return section.main
        except Exception as error:
            logged_bug(error, f"the condition of section {section.name} of {type(self).__name__}")
            return True  # so that the section shows the failure, and does not just vanish

    def main_section(self) -> Section:
        """The result without which the calculation has failed: the first marked as main, or else the first."""
        sections = self.applicable() or list(self.sections.values())
        return next((section for section in sections if section.main), sections[0])

    def compute(self, section: Section) -> Outcome:
        return section.outcome(self)
