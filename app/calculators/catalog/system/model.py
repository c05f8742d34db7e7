"""Each equation's estimates, or the reason why it has none."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from app.calculators.catalog.system.variables import Variables
from app.calculators.framework import (
    once,
)
from app.problems import Problem, Refusal
from app.stats.arrays import Vector
from app.stats.estimates import Estimates
from app.stats.instruments import TwoStage
from app.stats.least_squares import Name
from app.stats.moments import require_variation
from app.stats.ols import PerfectFit, Regression
from app.stats.simultaneous import Equation, Identification, System
from app.tables.problems import quote
from app.text import Text, verbatim

FAILS_ORDER = Text(
    "It is not identified: it leaves out fewer predetermined variables (@found) than it has endogenous regressors "
    "(@needed). More rows will not help: it takes a variable that shifts only the other equations."
)
FAILS_RANK = Text(
    "It is not identified: the order condition holds, but the rank condition fails. A mixture of the other equations "
    "can be added to it without changing its form."
)


@dataclass(frozen=True, slots=True)
class Fitted:
    """With no `two_stage`, the estimates are those of OLS."""

    number: int
    equation: Equation
    ols: Regression
    two_stage: TwoStage | None = None

    @property
    def estimates(self) -> Estimates:
        return self.two_stage.estimates if self.two_stage else Estimates.of(self.ols)


class SystemBase(Variables):
    @once
    def system(self) -> System:
        # First, so that equations left from another table are refused for their columns.
        design = self.design
        return System(self.specification, design.matrix, design.titles)

    @once
    def outcomes(self) -> dict[int, Fitted | Problem]:
        system = self.system
        found: dict[int, Fitted | Problem] = {}
        for number in self.identified:
            try:
                found[number] = self._fit(system, number)
            except PerfectFit:
                found[number] = Refusal(Text("It holds exactly in every row. If it is an identity, write it with =."))
            except Problem as problem:
                found[number] = problem
        return found

    def _fit(self, system: System, number: int) -> Fitted:
        equation, identification = self.specification.equations[number - 1], self.identified[number]
        if not identification.holds and self.specification.kind != "recursive":
            raise Refusal(why_not(identification))
        require_variation(system.values[:, equation.left], system.names[equation.left])
        two_stage = system.two_stage(equation) if identification.holds and identification.endogenous > 1 else None
        ols = two_stage.ols if two_stage else system.ols(equation)
        ols.require_residuals()
        return Fitted(number, equation, ols, two_stage)

    @once
    def fits(self) -> list[Fitted]:
        """Those that could be estimated, of which there is at least one."""
        if found := [each for each in self.outcomes.values() if isinstance(each, Fitted)]:
            return found
        reasons = {
            f"r{number}": self.about(number, each.message)
            for number, each in self.outcomes.items()
            if isinstance(each, Problem)
        }
        raise Refusal(verbatim(" ".join(f"@{{{slot}}}" for slot in reasons))(**reasons), "equations")

    def options_for(self, name: str) -> tuple[Mapping[str, Text | str], list[str]] | None:
        if name != "equation":
            return None
        options = {str(at): f"({at}) {each.text}" for at, each in enumerate(self.statements, 1) if each.weights is None}
        return options, [str(self.inputs.equation)] if self.inputs.equation else []

    @once
    def asked_for(self) -> int | None:
        wanted = str(self.inputs.equation or "")
        if wanted and wanted not in map(str, self.identified):
            raise Refusal(Text("There is no equation number @number to estimate.")(number=quote(wanted)), "equation")
        return int(wanted) if wanted else None

    @once
    def shown(self) -> Fitted:
        """The one that charts show: that asked for if it has estimates, or the first with an endogenous regressor."""
        return min(self.fits, key=lambda fit: (fit.number != self.asked_for, not fit.two_stage))

    @once
    def chosen(self) -> Fitted:
        """The one to pin, for which no other may stand in."""
        if self.asked_for and isinstance(outcome := self.outcomes[self.asked_for], Problem):
            raise Refusal(self.about(self.asked_for, outcome.message), "equation")
        return self.shown

    @property
    def y(self) -> Vector:
        return self.chosen.ols.y

    @property
    def y_title(self) -> Name:
        return self.caption(self.chosen.equation.left)

    def caption(self, variable: int) -> Name:
        name = self.names[variable]
        return self.rows.title(name) if name in self.table else self.design.titles[variable]

    def heading(self, number: int) -> Text:
        return Text("Equation @number: @text")(number=number, text=self.statements[number - 1].text)

    def about(self, number: int, remark: Text) -> Text:
        return Text("Equation @number. @remark")(number=number, remark=remark)

    def identity_gaps(self, number: int) -> Vector:
        """The left side less the right, in each row."""
        equation, statement = self.specification.equations[number - 1], self.statements[number - 1]
        values = self.system.values
        return values[:, equation.left] - values[:, equation.right] @ np.array(statement.weights) - statement.constant


def why_not(identification: Identification) -> Text:
    if identification.status == "fails-rank":
        return FAILS_RANK
    return FAILS_ORDER(needed=identification.endogenous - 1, found=len(identification.instruments))
