"""The ways in which a student may name a coefficient."""

from collections import Counter
from collections.abc import Mapping

from app.calculators.catalog.ols.model import Model
from app.calculators.framework import once
from app.locale import LANGUAGES
from app.problems import Refusal, if_defined
from app.tables.problems import first_few, quote
from app.text import Text, say

INTERCEPT_WORDS = ("const", "constant", "(Intercept)", "константа", "свободный член")
NOT_A_COEFFICIENT = Text("The model has no coefficient “@name”. It has: @known.")


def squeezed(name: str) -> str:
    return "".join(name.split()).casefold().replace("ln(", "log(").replace("²", "^2").replace("**", "^")


class Named(Model):
    @once
    def term_names(self) -> list[str]:
        """As the API gives them."""
        return [say(name, "en") for name in self.fit.names]

    @once
    def spellings(self) -> dict[str, int]:
        """The design's column for each. A term's own name wins, and what could mean two coefficients means neither."""
        fit, first = self.fit, self.slopes[0]
        pairs = {(say(name, language), column) for column, name in enumerate(fit.names) for language in LANGUAGES}
        pairs |= {(word, 0) for word in INTERCEPT_WORDS if fit.intercept}
        for column, regressor in enumerate(self.design.regressors, first):
            if len(regressor.levels) == 1 and not regressor.parts:
                name, code = regressor.levels[0]
                pairs.add((self.design.factors[name].keys[code], column))
        for column in range(fit.k):
            pairs |= {(f"{letter}{self.subscript(column)}", column) for letter in ("b", "β", "b_", "β_", "beta")}
        counts = Counter(name for name, _ in pairs)
        # A column that is not in the model must not be taken for another's coefficient.
        others = {name: column for name, column in pairs if counts[name] == 1 and name not in self.table}
        return others | {name: column for column, name in enumerate(self.term_names)}

    def column_named(self, typed: str) -> int | None:
        if typed in self.spellings:
            return self.spellings[typed]
        alike = self.loose_spellings.get(squeezed(typed), set())
        return min(alike) if len(alike) == 1 and typed not in self.table else None

    @once
    def loose_spellings(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for name, column in self.spellings.items():
            found.setdefault(squeezed(name), set()).add(column)
        return found

    def unknown(self, typed: str, field: str) -> Refusal:
        return Refusal(NOT_A_COEFFICIENT(name=quote(typed), known=first_few(self.term_names)), field)

    @once
    def tested(self) -> int:
        """The design's column whose coefficient is tested. A whole number is the j of βⱼ."""
        first, last = self.subscript(0), self.subscript(self.fit.k - 1)
        typed = str(last if self.inputs.coefficient is None else self.inputs.coefficient)
        is_number = typed.isdecimal() and len(typed) < 10
        if is_number and first <= int(typed) <= last:
            return int(typed) - first
        if (column := self.column_named(typed)) is not None:
            return column
        if is_number:
            message = Text("The coefficients of this model are numbered from @first to @last.")
            raise Refusal(message(first=first, last=last), "coefficient")
        raise self.unknown(typed, "coefficient")

    def columns_of(self, typed: str) -> set[int]:
        """A regressor as it was typed takes all its dummies."""
        terms = enumerate(self.design.term_of_column, self.slopes[0])
        whole = {column for column, term in terms if term.replace(" ", "") == typed.replace(" ", "")}
        single = self.column_named(typed)
        return whole or ({single} if single is not None and single in self.slopes else set())

    @once
    def dropped(self) -> list[int]:
        for name in self.inputs.drop:
            if not self.columns_of(name):
                message = Text("“@name” is not among the regressors: @known.")
                raise Refusal(message(name=name, known=list(self.regressor_options())), "drop")
        return sorted({column for name in self.inputs.drop for column in self.columns_of(name)})

    def regressor_options(self) -> dict[str, Text | str]:
        singles = {self.term_names[column]: self.fit.names[column] for column in self.slopes}
        return {term: self.rows.title(term) for term in self.inputs.x} | {
            name: title for name, title in singles.items() if name not in self.inputs.x
        }

    def options_for(self, name: str) -> tuple[Mapping[str, Text | str], list[str]] | None:
        if name == "drop":
            return self.regressor_options(), self.inputs.drop
        if name != "coefficient":
            return None
        values = [str(self.subscript(at)) if term.isdecimal() else term for at, term in enumerate(self.term_names)]
        options = dict(zip(values, self.fit.names, strict=True))
        if self.inputs.coefficient is None:
            return options, []
        tested = if_defined(lambda: self.tested)
        return options, [str(self.inputs.coefficient) if tested is None else values[tested]]
