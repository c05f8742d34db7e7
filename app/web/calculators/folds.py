"""A calculator's sections as a page shows them: open or closed, with their own inputs, under their questions."""

from dataclasses import dataclass
from itertools import groupby

from app.calculators.framework.calculator import Outcome, Section
from app.calculators.page.form import Field, Statement, is_default, stated
from app.calculators.page.workbench import Workbench
from app.text import Text


@dataclass(frozen=True, slots=True)
class Fold:
    bench: Workbench
    section: Section
    outcome: Outcome | None
    """None while it is closed."""

    @classmethod
    def of(cls, bench: Workbench, entry: Section | Outcome) -> "Fold":
        return cls(bench, entry.section, entry) if isinstance(entry, Outcome) else cls(bench, entry, None)

    @property
    def _taken(self) -> list[Field]:
        names = self.bench.section_inputs.intersection(self.section.takes)
        return [field for field in self.bench.fields if field.name in names] if names else []

    @property
    def fields(self) -> list[Field]:
        return [field for field in self._taken if self.bench.holder_of(field) is self.section]

    @property
    def borrowed(self) -> list[tuple[Field, Section]]:
        """Its inputs that stand in another open section."""
        held = ((field, self.bench.holder_of(field)) for field in self._taken)
        return [(field, holder) for field, holder in held if holder and holder is not self.section]

    @property
    def in_force(self) -> list[Statement]:
        if not self.section.takes:
            return []
        model, names = self.bench.kind.input_model, self.bench.source.table.names
        return list(stated(field for field in self._taken if not is_default(field, model, names)))

    @property
    def is_mistyped(self) -> bool:
        return any(field.name in self.bench.mistyped for field in self.fields)


def by_question(bench: Workbench) -> list[tuple[Text | None, list[Fold]]]:
    """The calculator's sections that do not lead the page."""
    folds = [Fold.of(bench, entry) for entry in bench.more]
    own = (fold for fold in folds if fold.section.name in bench.kind.sections)
    return [(question, list(group)) for question, group in groupby(own, lambda fold: fold.section.question)]


def of_the_page(bench: Workbench) -> list[Fold]:
    """Those that every calculator has: the data, and ways to take the results away."""
    folds = (Fold.of(bench, entry) for entry in bench.more)
    return [fold for fold in folds if fold.section.name not in bench.kind.sections]
