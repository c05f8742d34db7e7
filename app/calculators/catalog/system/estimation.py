"""Each equation by two-stage least squares, beside OLS, with the tests of its instruments."""

import numpy as np

from app.calculators.catalog.system.identification import KINDS, STATUSES, Conditions
from app.calculators.catalog.system.model import Fitted
from app.calculators.catalog.system.notation import named, with_numbers
from app.calculators.common.estimate_display import coefficient_grid, estimate_values, interval_chart, side_by_side
from app.calculators.common.linear_model import OLS
from app.calculators.common.two_stage import TWO_STAGE, lines_chart, residual_variance
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, section, short_p_value
from app.calculators.framework.hypothesis_report import test_values
from app.calculators.framework.notation import Tex
from app.problems import Problem, if_defined
from app.stats.estimates import Estimates
from app.stats.hypothesis import HypothesisTest
from app.stats.instruments import WEAK_F, TwoStage
from app.text import Text, say

# Of the left side's spread. Published totals are rounded, and often have a small statistical discrepancy.
IDENTITY_TOLERANCE = 0.05
WEAK = Text(
    "Its instruments are weak ($F=@f<@bar$), so 2SLS is biased towards OLS and its standard errors are unreliable."
)


class Estimation(Conditions):
    def models(self, fit: Fitted) -> dict[Text, Estimates]:
        return {OLS: Estimates.of(fit.ols)} | ({TWO_STAGE: fit.estimates} if fit.two_stage else {})

    @property
    def truth(self) -> float | None:
        """It is about the equation asked for, or else the first, and must not be drawn on another."""
        return self.inputs.truth if self.shown.number == (self.asked_for or min(self.identified)) else None

    def drawn(self, fit: Fitted) -> int:
        """The regressor that charts show: the first endogenous one, if there is any."""
        return (self.specification.endogenous_in(fit.equation) or fit.equation.right)[0]

    @section(Text("The estimated system"), when=Conditions.has_data)
    def estimates(self) -> Blocks:
        shown, alpha = self.shown, self.inputs.alpha
        if shown.equation.right:
            at, title = self.drawn(shown), Text("Equation @number, other variables at their means")
            column = shown.equation.right.index(at) + 1
            slopes = {name: each.coefficients[column] for name, each in self.models(shown).items()}
            titles = title(number=shown.number), self.caption(at), self.caption(shown.equation.left)
            yield lines_chart(*titles, self.system.values[:, at], shown.ols.y, slopes, self.truth)
        values = []
        for number, statement in enumerate(self.statements, 1):
            found: dict[str, object] = {"equation": statement.text}
            outcome = self.outcomes.get(number)
            if outcome is None:
                yield from self.identity_check(number)
            elif isinstance(outcome, Problem):
                yield Conclusion(self.about(number, outcome.message), tone="bad")
                found["reason"] = outcome.message
            else:
                yield from self.equation_summary(outcome)
                found |= {"method": "2sls" if outcome.two_stage else "ols", **estimate_values(outcome.estimates, alpha)}
                found["ols"] = estimate_values(Estimates.of(outcome.ols), alpha)
            values.append(found)
        yield from self.roles()
        if self.specification.kind != "simultaneous":
            yield Note(KINDS[self.specification.kind])
        yield Data(equations=values, n=len(self.rows))

    def equation_summary(self, fit: Fitted) -> Blocks:
        title = Text("Equation @number is @status; estimated by @method")
        status = STATUSES[self.identified[fit.number].status]
        if not self.identified[fit.number].holds:
            title = Text("Equation @number, by OLS: valid only if the equations' errors are uncorrelated")
        yield Step(
            title(number=fit.number, status=status, method=TWO_STAGE if fit.two_stage else OLS),
            named(self.names[fit.equation.left], fitted=True),
            with_numbers(fit.estimates.coefficients, [named(self.names[at]) for at in fit.equation.right]),
        )
        yield side_by_side(self.models(fit), fit.ols.names)
        if fit.two_stage and (strength := fit.two_stage.strength) < WEAK_F:
            yield Conclusion(self.about(fit.number, WEAK(f=strength, bar=WEAK_F)), tone="bad")

    def identity_check(self, number: int) -> Blocks:
        gaps = self.identity_gaps(number)
        left = self.system.values[:, self.specification.equations[number - 1].left]
        worst, text = int(np.abs(gaps).argmax()), self.statements[number - 1].text
        if abs(gaps[worst]) <= IDENTITY_TOLERANCE * left.std():
            yield Note(Text("(@number) The identity @text")(number=number, text=text))
            return
        message = Text(
            "“@text” is taken as an identity, but in row @row its sides are @left and @right. Check for a missing "
            "term; if it has coefficients to estimate, write it with ~."
        )
        sides = {"left": left[worst], "right": left[worst] - gaps[worst]}
        warning = message(text=text, row=int(self.rows.row_numbers[worst]), **sides)
        yield Conclusion(warning, tone="bad")
        yield Data(broken_identities={number: gaps[worst]})

    def instrumented(self) -> list[tuple[Fitted, TwoStage]]:
        return [(fit, fit.two_stage) for fit in self.fits if fit.two_stage]

    @section(Text("Two-stage least squares, step by step"), when=lambda self: self.instrumented())
    def two_stage(self) -> Blocks:
        for fit, stages in self.instrumented():
            suspects, estimates = self.specification.endogenous_in(fit.equation), fit.estimates
            for at, first in zip(suspects, stages.first_stages, strict=True):
                title = Text("Equation @number, first stage: OLS on all the predetermined variables")
                right = with_numbers(first.coefficients, [named(say(name, "en")) for name in first.names[1:]])
                yield Step(title(number=fit.number), named(self.names[at], fitted=True), right)
            yield Step(
                Text("Second stage: OLS with the fitted values in place of the endogenous regressors"),
                named(self.names[fit.equation.left], fitted=True),
                with_numbers(
                    estimates.coefficients, [named(self.names[at], at in suspects) for at in fit.equation.right]
                ),
            )
            columns = estimates.coefficients, estimates.standard_errors, estimates.statistics, estimates.p_values
            yield coefficient_grid(estimates.names, *columns)
            yield from residual_variance(stages)

    @section(Text("Can the instruments be trusted?"), when=lambda self: self.instrumented())
    def instruments(self) -> Blocks:
        alpha, shown = self.inputs.alpha, self.shown
        if shown.two_stage:
            at = self.drawn(shown)
            yield interval_chart(self.models(shown), self.system.names[at], self.caption(at), alpha, self.truth)
        values: list[dict[str, object] | None] = [None] * len(self.statements)
        for fit, stages in self.instrumented():
            tests = {"sargan": if_defined(stages.sargan), "wu_hausman": if_defined(stages.wu_hausman)}
            values[fit.number - 1] = {"strength": stages.strength} | {
                key: test_values(test, alpha) for key, test in tests.items() if test
            }
            yield Grid(
                Col(Text("Test"), [Text("Strength, $F$"), Text("Sargan, $J$"), Text("Wu–Hausman, $F$")]),
                Col(Text("Value"), [stages.strength, *(test and test.statistic for test in tests.values())], digits=3),
                Col(Tex("p"), [None, *(test and short_p_value(test.p_value) for test in tests.values())], digits=2),
                title=self.heading(fit.number),
            )
            yield from self.verdicts(stages.strength, tests["sargan"], tests["wu_hausman"])
        yield Data(tests=values)
        yield Note(
            Text(
                "Strength is the first-stage $F$ of the variables that the equation leaves out; with several "
                "endogenous regressors it is Cragg and Donald's. Sargan's test needs an overidentified equation."
            )
        )

    def verdicts(self, strength: float, sargan: HypothesisTest | None, hausman: HypothesisTest | None) -> Blocks:
        if strength < WEAK_F:
            yield Conclusion(WEAK(f=strength, bar=WEAK_F), tone="bad")
        elif sargan and sargan.p_value < self.inputs.alpha:
            disagree = Text("The instruments point to different estimates, so at least one is suspect.")
            yield Conclusion(disagree, tone="bad")
        elif hausman and hausman.p_value < self.inputs.alpha:
            yield Conclusion(Text("If the instruments are valid, OLS is inconsistent: use 2SLS."))
        elif hausman:
            yield Conclusion(Text("No sign of endogeneity, and OLS is more precise."))
