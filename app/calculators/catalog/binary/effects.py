"""What the coefficients of a logit or a probit mean: odds ratios and marginal effects."""

import numpy as np

from app.calculators.catalog.binary.model import BinaryBase
from app.calculators.common.estimate_display import TERM
from app.calculators.framework import Blocks, Col, Conclusion, Grid, Note, Step, Tex, section
from app.charts import Chart, Labels, Line, Points, Segments
from app.stats.binary.effects import marginal_effects
from app.stats.least_squares import Name
from app.text import Text

VARIABLE = Text("Variable")
THROUGH_ALL_TERMS = Text("A variable has one effect, which runs through every term that holds it.")
TANGENTS_AT = [10, 30, 50]


class Effects(BinaryBase):
    @section(Text("What the coefficients mean"), when=BinaryBase.has_likelihood)
    def effects(self) -> Blocks:
        fit, means, plain = self.fit, self.variables.at_means(), self.variables.are_the_columns
        average, central = self.average_effects(fit), marginal_effects(fit, means.matrix(), means.all_derivatives())
        slopes, is_logit = fit.estimates.coefficients[1:], self.inputs.link == "logit"
        yield self.tangents_chart()
        yield Grid(
            Col(TERM, fit.estimates.names[1:]),
            Col(Tex(r"\widehat\beta"), slopes, digits=3),
            Col(Tex(r"e^{\widehat\beta}"), np.exp(slopes), key="odds_ratios") if is_logit else None,
            Col(Text("Effect"), average.coefficients, digits=3) if plain else None,
        )
        if np.isfinite(average.coefficients[0]):
            yield from self.effect_in_words(average.names[0], average.coefficients[0])
        yield Grid(
            Col(VARIABLE, average.names, key="effect_variables"),
            Col(Text("Averaged"), average.coefficients, key="average_marginal_effects", digits=3),
            Col(Tex(r"\se"), average.standard_errors, key="marginal_effect_errors", digits=2),
            Col(Text("At the means"), central.coefficients, key="effects_at_means", digits=3),
            title=Text("Two ways to sum up a marginal effect"),
        )
        if not plain:
            yield Note(THROUGH_ALL_TERMS)
        if np.isnan([average.coefficients, central.coefficients]).any():
            yield Note(Text("An effect is undefined where a term has no derivative, as a square root at zero."))

    def effect_in_words(self, name: Name, effect: float) -> Blocks:
        fit, is_logit = self.fit, self.inputs.link == "logit"
        title = Text("The average marginal effect of @name")(name=name)
        mean_density = r"\frac1n\sum" + (" p_i(1-p_i)" if is_logit else r"\varphi(z_i)")
        odds: Text | str = ""
        if self.variables.enters_plainly(self.variables.first):
            slope = fit.estimates.coefficients[1]
            numbers = Tex(r"@slope\cdot@density")(slope=slope, density=fit.link.density(fit.index).mean())
            yield Step(title, r"\widehat\beta_2\cdot" + mean_density, numbers, effect)
            if is_logit:
                odds = Text(" The odds are multiplied by @ratio.")(ratio=np.exp(slope))
        else:
            yield Step(title, mean_density + r"\,\frac{\partial z_i}{\partial x}", effect)
        verdict = Text(
            "Other things equal, a unit more of @name changes the probability by about @points percentage points "
            "on average.@odds"
        )
        yield Conclusion(verdict(name=name, points=100 * effect, odds=odds))

    def tangents_chart(self) -> Chart:
        fit, x, index = self.fit, self.along, self.index(self.inputs.link, self.sweep)
        curve, of_index = fit.link.probability(index), self.swept.derivatives(self.variables.first).of_index
        slopes = (fit.link.density(index) * of_index(fit.estimates.coefficients))[TANGENTS_AT]
        at, heights, reach = x[TANGENTS_AT], curve[TANGENTS_AT], np.ptp(x) / 12
        tangents = (at - reach, heights - reach * slopes, at + reach, heights + reach * slopes)
        return self.sweep_chart(
            Text("The marginal effect is the curve's slope"),
            Line(x, curve),
            Segments(*tangents, color=1, bold=True),
            Points(at, heights, color=1),
            Labels(at - reach / 2, heights + 0.05, [float(f"{slope:.2g}") for slope in slopes]),
        )
