"""What imperfect multicollinearity does to the estimates, and what the remedies do."""

import numpy as np

from app.calculators.catalog.collinearity.model import CollinearityModel
from app.calculators.common.estimate_display import TERM, regression_table
from app.calculators.common.regressor_display import chart_by_name
from app.calculators.framework import Blocks, Col, Conclusion, Grid, Note, Step, Tex, Value, Values, out_of, section
from app.charts import Axis, Bars, Chart, Line, Mark, Points, Rule, Segments
from app.stats.arrays import Vector
from app.stats.hypothesis import student
from app.stats.moments import deviations
from app.stats.ols import fit_ols
from app.text import Text

MORE_ROWS = 4
INTERVAL = Text("Estimate and its @level% interval")


def intervals(places: Vector, centres: Vector, margins: Vector, color: int, label: Text | None = None) -> list[Mark]:
    bars = Segments(centres - margins, places, centres + margins, places, color=color, bold=True, label=label)
    return [bars, Points(centres, places, color=color)]


class PrecisionSections(CollinearityModel):
    @section(Text("The regression itself"), when=CollinearityModel.has_response)
    def estimates(self) -> Blocks:
        fit, alpha = self.fit, self.inputs.alpha
        t, significant = fit.t_values[fit.intercept :], fit.p_values[fit.intercept :] < alpha
        places, critical = np.arange(len(t)), fit.null.upper_quantile(alpha / 2)
        yield chart_by_name(
            Text("t statistics"),
            "t",
            self.names,
            Bars(places[significant], t[significant], horizontal=True, label=Text("significant")),
            Bars(places[~significant], t[~significant], horizontal=True, color=1, label=Text("insignificant")),
            Rule(x=[-critical, critical], label=Text("critical values")),
        )
        count = out_of(int(significant.sum()), len(t))
        yield Values(
            Value("r_squared", Tex("R^2"), fit.r_squared),
            Value("f_statistic", Tex("F"), fit.f_test.statistic),
            Value(None, Text("Significant"), count),
        )
        yield from regression_table(fit)
        if fit.f_test.p_value < alpha and not significant.all():
            verdict = Text(
                "The regressors are jointly significant, with $p=@p$, yet these add little to the rest: @names."
            )
            yield Conclusion(verdict(p=fit.f_test.p_value, names=[self.names[j] for j in places[~significant]]))

    @section(Text("Standard error against correlation"), when=CollinearityModel.shows_precision)
    def precision(self) -> Blocks:
        fit, j = self.fit, self.closest_pair[0]
        se, explained = fit.standard_errors[j + 1], 1 - 1 / self.vifs[j]
        lowest, symbol = se / np.sqrt(self.vifs[j]), "r" if len(self.names) == 2 else "R_j"
        grid = np.sqrt(1 - np.geomspace(1, np.clip(1 - explained, 1e-15, 1e-2), 80))
        yield Chart(
            Text("Standard error of the estimate for @name")(name=self.names[j]),
            Axis(Text("Correlation with the other regressors"), (0, 1)),
            Axis("se", (0, None)),
            Line(grid, lowest / np.sqrt(1 - grid**2)),
            Points([np.sqrt(explained)], [se], color=1, bold=True, label=Text("this sample")),
            height=190,
        )
        yield Values(
            Value(None, Tex(r"\widehat\beta_@j")(j=j + 2), fit.coefficients[j + 1], digits=3),
            Value(None, Tex(r"\se"), se, digits=3),
            Value(None, Tex("t"), fit.t_values[j + 1], digits=3),
        )
        yield Step(
            None,
            r"\se(\widehat\beta_@j)",
            rf"\sqrt{{\frac{{S^2}}{{(1-{symbol}^2)\sum(x_i-\overline x)^2}}}}",
            r"\sqrt{\frac{@s2}{(1-@explained)\cdot@tss}}",
            se,
            j=j + 2,
            s2=fit.variance,
            explained=explained,
            tss=fit.n * self.design.matrix[:, j].var(),
            meaning=Text("With no correlation it would be @lowest, smaller by a factor of @times.")(
                lowest=lowest, times=se / lowest
            ),
        )
        yield Step(
            Text("Growth of the standard error"),
            rf"\frac1{{\sqrt{{1-{symbol}^2}}}}",
            r"\frac1{\sqrt{1-@explained}}",
            se / lowest,
            explained=explained,
        )

    @section(Text("VIF as the growth of an interval"), when=CollinearityModel.shows_precision)
    def inflation(self) -> Blocks:
        fit, alpha = self.fit, self.inputs.alpha
        se, growth, spreads = fit.standard_errors[1:], np.sqrt(self.vifs), self.design.matrix.std(axis=0)
        centres, margins = fit.coefficients[1:] * spreads, fit.null.upper_quantile(alpha / 2) * se * spreads
        places, worst = np.arange(len(se)) + 0.0, int(self.vifs.argmax())
        yield chart_by_name(
            INTERVAL(level=100 * (1 - alpha)),
            Text("Effect of one standard deviation of x"),
            self.names,
            Rule(x=0),
            *intervals(places - 0.16, centres, margins, 1, Text("as it is")),
            *intervals(places + 0.16, centres, margins / growth, 0, Text("at VIF = 1")),
        )
        yield Grid(
            Col(TERM, self.names),
            Col(Tex(r"\mathrm{VIF}"), self.vifs, digits=3),
            Col(Tex(r"\sqrt{\mathrm{VIF}}"), growth, key="se_growth", digits=3),
            Col(Tex(r"\se_0"), se / growth, key="uncorrelated_standard_errors", digits=3),
            Col(Tex(r"\se"), se, digits=3),
        )
        yield Step(
            Text("For @name")(name=self.names[worst]),
            r"\se",
            r"\se_0\sqrt{\mathrm{VIF}}",
            r"@lowest\cdot\sqrt{@vif}",
            se[worst],
            lowest=se[worst] / growth[worst],
            vif=self.vifs[worst],
            meaning=Text(r"$\se_0$ is the standard error with the same noise and spread of $x$, but no correlation."),
        )

    @section(Text("Remedies compared"), when=CollinearityModel.shows_precision)
    def remedies(self) -> Blocks:
        (kept, partner), x, alpha = self.closest_pair, deviations(self.design.matrix), self.inputs.alpha
        sign = -1 if round(self.spectrum.correlations[kept, partner], 9) < 0 else 1
        shorter, names = np.delete(x, partner, axis=1), self.names[:partner] + self.names[partner + 1 :]
        combined = shorter.copy()
        combined[:, kept] += sign * x[:, partner]
        fits = [self.fit, self.fit, fit_ols(shorter, self.y, names), fit_ols(combined, self.y, names)]
        centres = np.array([fit.coefficients[kept + 1] for fit in fits])
        se = np.array([fit.standard_errors[kept + 1] for fit in fits]) / np.sqrt([1, MORE_ROWS, 1, 1])
        df = [fits[0].df + (MORE_ROWS - 1) * fits[0].n if index == 1 else fit.df for index, fit in enumerate(fits)]
        margins = se * [student(each).upper_quantile(alpha / 2) for each in df]
        options = [
            Text("as it is"),
            Text("rows ×@times")(times=MORE_ROWS),
            Text("no @name")(name=self.names[partner]),
            Text("their sum") if sign > 0 else Text("their difference"),
        ]
        yield chart_by_name(
            INTERVAL(level=100 * (1 - alpha)),
            Text("Coefficient on @name")(name=self.names[kept]),
            options,
            Rule(x=0),
            *intervals(np.arange(4.0), centres, margins, 0),
        )
        yield Grid(
            Col(Text("Remedy"), options, key="remedies.names"),
            Col(Tex(r"\widehat\beta"), centres, key="remedies.coefficients", digits=3),
            Col(Tex(r"\se"), se, key="remedies.standard_errors", digits=3),
        )
        yield Note(
            Text(
                "There are no new data: the larger sample keeps the estimate and rescales its standard error. "
                "Dropping @partner hands its effect to @kept. Combining them assumes the same units and effect size."
            )(partner=self.names[partner], kept=self.names[kept])
        )
