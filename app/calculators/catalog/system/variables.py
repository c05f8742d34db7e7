"""From the typed equations to the system's variables, its specification and what is identified."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from app.calculators.catalog.system.syntax import (
    WITH_COEFFICIENTS,
    Statement,
    check_free_names,
    current_columns,
    definition,
    meaning,
    parser_of,
    read_statement,
)
from app.calculators.common.estimate_display import true_value
from app.calculators.framework import (
    Calculator,
    TableInputs,
    coefficient,
    columns,
    once,
    significance,
    statements,
)
from app.problems import Problem, Refusal
from app.stats.simultaneous import Equation, Identification, Specification
from app.tables.design import Design
from app.tables.expression import Expression
from app.tables.problems import UnknownColumn, quote
from app.tables.sample import Sample
from app.text import Text

MOST_EQUATIONS, MOST_CELLS = 12, 4_000_000
EQUATIONS = Text("Equations")


class SystemInputs(TableInputs):
    equations: list[str] = statements(
        EQUATIONS,
        help=Text("One to a line: c ~ y + lag(c) is estimated, and y = c + i is an identity."),
        required=True,
        is_about_model=True,
    )
    endogenous: list[str] = columns(
        Text("Endogenous variables"),
        required=False,
        help=Text("Left sides are endogenous anyway. Tick any others, such as the price."),
    )
    instruments: list[str] = columns(
        Text("Further predetermined variables"),
        required=False,
        help=Text("Those of the equations that are not written out."),
    )
    equation: int | str | None = coefficient(Text("Equation to draw and to pin"))
    alpha: float = significance()
    truth: float | None = true_value()


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        problem.field = field
        raise


class Variables(Calculator[SystemInputs]):
    @once
    def written(self) -> list[Statement]:
        self.limit(EQUATIONS, len(self.inputs.equations), MOST_EQUATIONS, "equations")
        with _blaming("equations"):
            found = [read_statement(text, self.table.names) for text in self.inputs.equations]
        if all(each.weights is not None for each in found):
            raise Refusal(Text("There is no equation to estimate. @advice")(advice=WITH_COEFFICIENTS), "equations")
        return found

    @once
    def statements(self) -> list[Statement]:
        """A sum that holds an endogenous variable of the system brings its own identity, and so its other parts."""
        terms = [term for each in self.written for term in (each.left, *each.right)]
        joint = {meaning(term): term for term in terms if self.is_endogenous(term)}
        if len(self.written) >= len(joint):
            return self.written
        with _blaming("equations"):
            sums = list(filter(None, map(definition, joint.values())))
        implied = [
            each for each in sums if all(meaning(part) in joint for part in each.right if self.is_endogenous(part))
        ]
        return [*self.written, *implied]

    @once
    def determined(self) -> list[Expression]:
        return [*(each.left for each in self.written), *self.listed("endogenous")]

    @once
    def is_endogenous(self) -> Callable[[Expression], bool]:
        """A function of an endogenous column's current value is endogenous too."""
        declared = set(map(meaning, self.determined))
        inside = {name for each in self.determined if len(names := current_columns(each)) == 1 for name in names}
        return lambda term: meaning(term) in declared or not inside.isdisjoint(current_columns(term))

    def listed(self, field: str) -> list[Expression]:
        with _blaming(field):
            return [parser_of(text, self.table.names).whole() for text in getattr(self.inputs, field)]

    @once
    def terms(self) -> tuple[list[Expression], list[Expression]]:
        """The endogenous and the predetermined."""
        written = [*(each.left for each in self.statements), *(term for each in self.statements for term in each.right)]
        mentioned = list(dict.fromkeys(name for term in written for name in term.names))
        determined = dict.fromkeys(name for term in self.determined for name in term.names)
        check_free_names(mentioned, self.table.names, determined)
        for name in (name for name in determined if name not in mentioned):
            if name not in self.table:
                raise Refusal(UnknownColumn.among(name, [*mentioned, *self.table.names]).message, "endogenous")
            if any(each in self.table for each in mentioned):  # or the ticks are left from the example
                self.notes.append(Text("“@name” is ticked as endogenous, but is in no equation.")(name=name))
        further = self.listed("instruments")
        if clash := next(filter(self.is_endogenous, further), None):
            message = Text("“@term” is endogenous, so it cannot be predetermined too.")
            raise Refusal(message(term=quote(clash.text)), "instruments")
        distinct: dict[object, Expression] = {}
        for term in [*written, *further]:
            distinct.setdefault(meaning(term), term)
        self.limit(Text("Columns in the model"), len(distinct), self.limits.columns, "equations")
        terms = list(distinct.values())
        return list(filter(self.is_endogenous, terms)), [term for term in terms if not self.is_endogenous(term)]

    @once
    def every_term(self) -> list[Expression]:
        return [*self.terms[0], *self.terms[1]]

    @once
    def unknown_names(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.every_term for name in term.names if name not in self.table))

    def has_data(self) -> bool:
        """A textbook's system has names of its own. A few unknown ones among the table's are slips instead."""
        try:
            return 2 * len(self.unknown_names) <= len({name for term in self.every_term for name in term.names})
        except Problem:
            return True  # so that the main section gives the reason

    def typed(self, term: Expression) -> str:
        return term.name or term.text

    @once
    def rows(self) -> Sample:
        if self.unknown_names:
            reason = UnknownColumn.among(self.unknown_names[0], self.table.names).message
            raise Refusal(Text("@reason Without data, only identification can be checked.")(reason=reason), "equations")
        numbers = {meaning(each.left) for each in self.statements}
        numbers |= {meaning(term) for each in self.statements if each.weights for term in each.right}
        try:
            return self.sample(
                numbers=[self.typed(term) for term in self.every_term if meaning(term) in numbers],
                terms=[self.typed(term) for term in self.every_term],
            )
        except Problem as problem:
            problem.field = "equations" if problem.field == "x" else problem.field
            raise

    @once
    def design(self) -> Design:
        design = self.rows.design([self.typed(term) for term in self.every_term])
        what = Text("Rows times variables times equations")
        self.limit(what, design.matrix.size * len(self.statements), MOST_CELLS, "equations")
        return design

    @once
    def names(self) -> list[str]:
        """Of the variables. A column of categories gives one for each dummy."""
        return [self.typed(term) for term in self.every_term] if self.unknown_names else list(self.design.names)

    @once
    def specification(self) -> Specification:
        sources = self.names if self.unknown_names else self.design.term_of_column
        places = {
            meaning(term): [at for at, source in enumerate(sources) if source == self.typed(term)]
            for term in self.every_term
        }
        equations = []
        for each in self.statements:
            right = tuple(at for term in each.right for at in places[meaning(term)])
            known = None if each.weights is None else dict(zip(right, each.weights, strict=True))
            equations.append(Equation(places[meaning(each.left)][0], right, known))
        count = sum(len(places[meaning(term)]) for term in self.terms[0])
        specification = Specification(equations, count, len(sources))
        if len(equations) > count:
            message = Text(
                "There are more equations (@equations) than endogenous variables (@names). Tick or type what else the "
                "system determines: with demand and supply, that is the price."
            )
            raise Refusal(message(equations=len(equations), names=self.names[:count]), "endogenous")
        if not specification.is_solvable:
            message = Text(
                "These equations cannot be solved for @names: some of them determine the same variables twice over. "
                "Check for a repeated equation, and which variables are endogenous."
            )
            raise Refusal(message(names=self.names[:count]), "endogenous")
        return specification

    @once
    def identified(self) -> dict[int, Identification]:
        """For each equation but the identities, by its number from 1."""
        equations = enumerate(self.specification.equations)
        return {at + 1: self.specification.identification(at) for at, each in equations if each.known is None}
