"""The reduced form, and the way back from it to the structural coefficients."""

import numpy as np

from app.calculators.catalog.system.model import Fitted, SystemBase
from app.calculators.catalog.system.notation import joined, named, reduced, structural, with_numbers, with_symbols
from app.calculators.common.estimate_display import estimate_values, side_by_side
from app.calculators.framework import Blocks, Conclusion, Data, Note, Step, Tex, section
from app.charts import Chart, Line, Points
from app.problems import Problem
from app.stats.arrays import Vector
from app.stats.estimates import Estimates
from app.text import Text, verbatim


class ReducedForm(SystemBase):
    def multiplier_chart(self, effect: int, cause: int) -> Chart:
        fit, x = self.system.reduced_form[effect], self.system.values[:, cause]
        slope, ends = self.system.multipliers([cause], [effect]).item(), np.array([x.min(), x.max()])
        return Chart(
            Text("Reduced form, other variables at their means"),
            self.caption(cause),
            self.caption(effect),
            Points(x, fit.y.mean() + slope * (x - x.mean()) + fit.residuals, color="muted", faint=True),
            Line(ends, fit.y.mean() + slope * (ends - x.mean()), bold=True, label=Text("slope @slope")(slope=slope)),
            height=170,
        )

    @section(Text("The reduced form"), when=SystemBase.has_data)
    def reduced_form(self) -> Blocks:
        specification, fits = self.specification, self.system.reduced_form
        causes = range(specification.endogenous, specification.variables)
        if causes:
            yield self.multiplier_chart(0, causes[0])
        variables = [named(self.names[at]) for at in causes]
        for effect, fit in enumerate(fits):
            symbols = [reduced(specification, effect, cause) for cause in (None, *causes)]
            yield Step(None, named(self.names[effect]), with_symbols(symbols, variables, f"u_{{{effect + 1}}}"))
            yield Step(None, named(self.names[effect], fitted=True), with_numbers(fit.coefficients, variables))
        models = {verbatim("@name")(name=self.names[at]): Estimates.of(fit) for at, fit in enumerate(fits)}
        yield side_by_side(models, fits[0].names)
        yield Data(reduced_form=[estimate_values(each, self.inputs.alpha) for each in models.values()])
        yield Note(
            Text(
                "Each endogenous variable is regressed on all the predetermined ones, so OLS is consistent. A slope "
                "is a multiplier: the full effect within the period, through every equation."
            )
        )

    @section(Text("Indirect least squares"), when=SystemBase.has_data)
    def indirect(self) -> Blocks:
        drawn = self.shown
        suspects, outside = self.sides(drawn)
        if drawn.two_stage and len(suspects) == len(outside) == 1:
            yield from (self.multiplier_chart(effect, outside[0]) for effect in (drawn.equation.left, *suspects))
        solved: list[Vector | None] = [None] * len(self.statements)
        for number, fit in sorted(self.outcomes.items(), key=lambda pair: pair[0] != drawn.number):
            if isinstance(fit, Problem):
                yield Conclusion(self.about(number, fit.message), tone="bad")
            elif not fit.two_stage:
                yield Note(self.about(number, Text("It is estimated by OLS directly.")))
            elif self.identified[number].status == "over":
                yield from self.rival_solutions(fit)
            else:
                solved[number - 1] = coefficients = self.system.indirect(fit.equation)
                yield from self.solution(fit, coefficients)
        yield Data(indirect=solved)

    def sides(self, fit: Fitted) -> tuple[list[int], list[int]]:
        """The equation's endogenous regressors, and the predetermined variables that it leaves out."""
        return self.specification.endogenous_in(fit.equation), self.specification.instruments_for(fit.equation)

    def delta(self, effect: int, cause: int | None) -> Tex:
        return Tex(reduced(self.specification, effect, cause))

    def ratio(self, fit: Fitted, cause: int) -> Step:
        left, (suspect,) = fit.equation.left, self.sides(fit)[0]
        top, bottom = self.system.multipliers([cause], [left, suspect])[0]
        fraction = Tex(r"\frac{@top}{@bottom}")
        title = Text("Equation @number: “@cause” acts on “@left” only through “@suspect”")
        return Step(
            title(number=fit.number, cause=self.names[cause], left=self.names[left], suspect=self.names[suspect]),
            structural(self.specification, fit.number, suspect),
            fraction(top=self.delta(left, cause), bottom=self.delta(suspect, cause)),
            fraction(top=top, bottom=bottom),
            top / bottom,
        )

    def rival_solutions(self, fit: Fitted) -> Blocks:
        suspects, outside = self.sides(fit)
        if len(suspects) == 1:
            yield from (self.ratio(fit, cause) for cause in outside)
        remark = Text(
            "It is overidentified: the reduced form gives more conditions (@found) than there are unknown slopes "
            "(@needed), so there is no single solution. Use 2SLS."
        )
        yield Conclusion(self.about(fit.number, remark(found=len(outside), needed=len(suspects))))

    def solution(self, fit: Fitted, coefficients: Vector) -> Blocks:
        specification, equation, (suspects, outside) = self.specification, fit.equation, self.sides(fit)
        found = dict(zip((None, *equation.right), coefficients, strict=True))
        symbol = {at: Tex(structural(specification, fit.number, at)) for at in found}
        product = Tex(r"@b\cdot@delta")
        if len(suspects) == 1:
            yield self.ratio(fit, outside[0])
        else:
            yield Note(self.about(fit.number, Text("Each variable that it leaves out gives one condition.")))
            for left, *right in self.system.multipliers(outside, [equation.left, *suspects]):
                pairs = zip(suspects, right, strict=True)
                yield Step(None, joined([product(b=symbol[at], delta=delta) for at, delta in pairs]), left)
            yield from (Step(None, symbol[at], found[at]) for at in suspects)
        for cause in (at for at in found if at not in suspects):
            row = 0 if cause is None else cause - specification.endogenous + 1
            deltas = [each.coefficients[row] for each in self.system.reduced_form]
            general = [Tex(r"@b\,@delta")(b=symbol[at], delta=self.delta(at, cause)) for at in suspects]
            numbers = [Tex(r"-@b\cdot@delta")(b=found[at], delta=deltas[at]) for at in suspects]
            yield Step(
                None,
                symbol[cause],
                joined([self.delta(equation.left, cause), *general], "-"),
                joined([deltas[equation.left], *numbers], ""),
                found[cause],
            )
        yield Step(
            None,
            named(self.names[equation.left], fitted=True),
            with_numbers(coefficients, [named(self.names[at]) for at in equation.right]),
            meaning=Text("For an exactly identified equation 2SLS gives the same numbers."),
        )
