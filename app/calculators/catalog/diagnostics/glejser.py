"""Glejser's test at a chosen power, and the usual powers side by side."""

import numpy as np

from app.calculators.catalog.diagnostics.heteroskedasticity import VarianceSections
from app.calculators.framework import (
    Blocks,
    Col,
    Data,
    Grid,
    Note,
    Step,
    Tex,
    section,
    short_p_value,
    test_values,
)
from app.charts import Axis, Chart, Line, Points
from app.problems import Problem
from app.stats.diagnostics.glejser import USUAL_POWERS, glejser, p_value_of_best
from app.text import Text


class GlejserSections(VarianceSections):
    @section(Text("Glejser's test"), takes=("power",))
    def glejser_section(self) -> Blocks:
        (x, caption), power, alpha = self.driver, self.inputs.power, self.inputs.alpha
        found = glejser(self.tested, x, power, caption)
        auxiliary, test, order = found.auxiliary, found.test, np.argsort(x)
        (level, slope), error = auxiliary.coefficients, auxiliary.standard_errors[1]
        yield Chart(
            Text("Absolute residuals"),
            caption,
            Axis("|e|", (0, None)),
            Points(x, auxiliary.y),
            Line(x[order], auxiliary.fitted[order], color=1, label=Text("auxiliary regression")),
            height=180,
        )
        term = r"\ln x_i" if power == 0 else "x_i" if power == 1 else "x_i^{@power}"
        equation = rf"\approx@level{'-' if slope < 0 else '+'}@size\cdot {term}"
        corrected = found.corrected
        skewed = Text(
            r"The verdict rests on this form. It regresses $\abs{e_i}-me_i$, where $m=@m$ is the share of positive "
            "residuals less that of negative ones."
        )
        working = (
            Step(Text("The auxiliary regression"), r"\abs{e_i}", equation, level=level, size=abs(slope), power=power),
            Step(
                Text("Glejser's own statistic"),
                "t",
                r"\frac{\widehat b}{\se(\widehat b)}",
                r"\frac{@b}{@se}",
                test.statistic,
                b=slope,
                se=error,
                meaning=Text("It gives $p=@p$, which holds for symmetric errors.")(p=test.p_value),
            ),
            Step(
                Text("With Im's correction for skewed errors"),
                "t^*",
                corrected.statistic,
                meaning=skewed(m=found.imbalance),
            ),
        )
        yield Data(
            glejser={**test_values(test, alpha), "coefficients": auxiliary.coefficients, "standard_error": error}
        )
        changes = Text("the spread changes with “@name”")(name=caption)
        yield from self._verdict(corrected, "glejser_corrected", "t^*", changes, *working, chart=False)

    @section(Text("Glejser's test: which power?"))
    def glejser_powers(self) -> Blocks:
        fit, (x, caption) = self.tested, self.driver
        rows, reasons = np.full((len(USUAL_POWERS), 4), np.nan), {}
        tried = []
        for row, power in zip(rows, USUAL_POWERS, strict=True):
            try:
                found = glejser(fit, x, power, caption)
            except Problem as problem:
                if power == 1:
                    raise
                reasons[type(problem)] = problem.message
            else:
                tried.append(found)
                auxiliary, test = found.auxiliary, found.test
                row[:] = auxiliary.coefficients[1], auxiliary.r_squared, test.statistic, test.p_value
        slopes, r_squared, statistics, p_values = rows.T
        # Through two values every power draws the same line, and only rounding would choose among them.
        is_two_valued = len(np.unique(x)) == 2
        best = USUAL_POWERS.index(1) if is_two_valued else int(np.nanargmax(r_squared))
        yield Grid(
            Col(Tex(r"\gamma"), USUAL_POWERS, key="glejser_powers.powers"),
            Col(Tex(r"\widehat b"), slopes, key="glejser_powers.slopes", digits=3),
            Col(Tex("R^2"), r_squared, key="glejser_powers.r_squared", digits=3),
            Col(Tex("t"), statistics, key="glejser_powers.statistics", digits=3),
            Col(Tex("p"), [short_p_value(p) for p in p_values], digits=2),
            title=Tex(r"\abs{e_i}=a+bx_i^\gamma+u_i"),
            highlight=[best],
        )
        overall = p_value_of_best(tried)
        yield Data(glejser_powers={"p_values": p_values, "best": USUAL_POWERS[best], "overall_p_value": overall})
        yield from map(Note, reasons.values())
        if is_two_valued:
            yield Note(Text("“@name” takes only two values, so every power fits equally well.")(name=caption))
            return
        verdict = (
            Text(r"The best fit is at $\gamma=@best$: take it as a hint at the weights.")(best=USUAL_POWERS[best])
            if overall < self.inputs.alpha
            else Text("That is not significant, so the table suggests no weights.")
        )
        note = Text("Allowing for skewed errors and for the choice among the powers, $p=@p$. @verdict")
        yield Note(note(p=overall, verdict=verdict))
