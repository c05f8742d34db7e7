"""The regression as a textbook prints it."""

import numpy as np

from app.calculators.catalog.ols.inputs import ERRORS
from app.calculators.catalog.ols.meaning import MOST_IN_SUMMARY, Meaning
from app.calculators.catalog.ols.quick_checks import QuickChecks
from app.calculators.common.estimate_display import coefficient_grid, explain_missing_errors
from app.calculators.common.regressor_display import as_factor, sign_before
from app.calculators.framework import Blocks, Data, Note, Step, Tex, Value, Values, section, short_p_value
from app.problems import if_defined
from app.stats.arrays import Vector
from app.text import Text, rounded

MOST_WRITTEN_TERMS = 12


class Summary(Meaning, QuickChecks):
    @section(Text("Summary of the regression"))
    def summary_section(self) -> Blocks:
        fit = self.fit
        errors, t_values, p_values = self.errors_t_and_p()
        legend = Text("Standard errors in brackets: @kind.")(kind=ERRORS[fit.errors])
        y = self.table.worded(self.inputs.y)
        yield Step(None, Tex(r"\widehat{@y}")(y=y), self.printed_equation(errors), meaning=legend if fit.df else None)
        yield coefficient_grid(fit.names, fit.coefficients, errors, t_values, p_values)
        f_test = if_defined(lambda: fit.f_test)
        r_squared: Tex | Text = Tex("R^2") if fit.intercept else Text("Uncentred $R^2$")
        yield Values(
            Value(None, Tex("n"), fit.n),
            Value(None, r_squared, if_defined(lambda: fit.r_squared)),
            Value(None, Tex("R^2_{adj}"), if_defined(lambda: fit.adjusted_r_squared)),
            Value(None, Tex("S"), if_defined(lambda: fit.variance**0.5)),
            Value(None, Tex("F_{@df}")(df=[len(self.slopes), fit.test_df]), f_test.statistic) if f_test else None,
            Value(None, Tex("p(F)"), short_p_value(f_test.p_value), digits=2) if f_test else None,
        )
        if fit.df and fit.rss:
            yield from explain_missing_errors(fit.names, errors)
            yield from self.quick_checks()
        yield Data(meanings=self.sentences)
        yield from self.meanings_of(self.slopes[:MOST_IN_SUMMARY])
        if self.has_many_terms():
            yield Note(Text("The other coefficients are read in the section “Every coefficient in words”."))

    def printed_equation(self, errors: Vector) -> Tex:
        fit, source, slots = self.fit, "", dict[str, object]()
        for at, estimate in enumerate(fit.coefficients[:MOST_WRITTEN_TERMS]):
            number = f"@{{b{at}}}" if np.isnan(errors[at]) else rf"\underset{{(@{{e{at}}})}}{{@{{b{at}}}}}"
            source += (
                sign_before(estimate, first=at == 0) + number + (rf"\cdot @{{x{at}}}" if at in self.slopes else "")
            )
            slots |= {
                f"b{at}": rounded(abs(estimate)),
                f"e{at}": rounded(errors[at], 3),
                f"x{at}": as_factor(fit.names[at]),
            }
        return Tex(source + (r"+\dots" if fit.k > MOST_WRITTEN_TERMS else ""), slots)
