"""Two readings of Koyck's lag, and an instrument for it."""

import numpy as np

from app.calculators.catalog.lags.model import LagModel, distinct_lags
from app.calculators.common.estimate_display import side_by_side
from app.calculators.common.linear_model import OLS
from app.calculators.framework import (
    Blocks,
    Conclusion,
    Data,
    Note,
    Step,
    Tex,
    Value,
    Values,
    section,
)
from app.charts import Axis, Chart, Line, Points, Rule
from app.stats.estimates import Estimates
from app.stats.instruments import WEAK_F, fit_two_stage
from app.stats.series.distributed_lags import usable_rows
from app.text import Text

SHOWN_PERIODS = 13


def is_koyck(calculator: LagModel) -> bool:
    return calculator.inputs.method == "koyck"


class Koyck(LagModel):
    @section(Text("Partial adjustment and adaptive expectations"), when=is_koyck)
    def adjustment(self) -> Blocks:
        model = self.koyck
        if not model.fades:
            message = Text(r"Both readings need $0<\lambda<1$, and here $\widehat\lambda=@decay$.")
            yield Note(message(decay=model.decay))
            return
        speed, periods = 1 - model.decay, np.arange(SHOWN_PERIODS)
        intercept, slope = model.fit.coefficients[:2] / speed
        yield Chart(
            Text("Closing the gap to the desired level"),
            Axis(Text("Periods passed"), whole=True),
            Axis(Text("Share of the gap closed"), (0, 1.05), percent=True),
            Rule(y=1),
            Line(periods, 1 - model.decay**periods),
            Points(periods, 1 - model.decay**periods),
            height=180,
        )
        yield Step(
            Text("The speed of adjustment"), r"\widehat\delta", r"1-\widehat\lambda", "1-@d", speed, d=model.decay
        )
        yield Step(
            Text("The desired level"),
            "y_t^*",
            r"\frac{\widehat a_0}{\widehat\delta}+\frac{\widehat\beta_0}{\widehat\delta}x_t",
            Tex(r"@a+@b\,x_t")(a=intercept, b=slope),
        )
        yield Data(adjustment={"speed": speed, "intercept": intercept, "slope": slope})
        reading = Text("As partial adjustment: each period $y$ closes @share% of the gap to its desired level.")
        yield Conclusion(reading(share=100 * speed))
        reading = Text(
            "As adaptive expectations: $y$ follows the same line in the expected $x$, and each period the expectation "
            "is corrected by @share% of its miss."
        )
        yield Conclusion(reading(share=100 * speed))
        note = Text(
            r"The two differ in the error. Adjustment leaves it uncorrelated; expectations make it "
            r"$\varepsilon_t-\lambda\varepsilon_{t-1}$, and OLS inconsistent."
        )
        yield Note(note)

    @section(Text("An instrument for the lagged response"), when=is_koyck)
    def instrument(self) -> Blocks:
        (y, x), ols, inputs = self.series, self.koyck.fit, self.inputs
        rows = usable_rows(y, 1, x, 1, 3)
        with distinct_lags():
            earlier, name = x[-rows - 1 : -1, None], self.name_at(inputs.x, 1)
            fit = fit_two_stage(ols.regressors[-rows:], y[-rows:], [1], earlier, ols.names[1:], [name])
        ols.require_residuals()
        _, impact, decay = fit.estimates.coefficients
        note = Text(
            r"If $x$ is exogenous, $x_{t-1}$ is an instrument for $y_{t-1}$, and 2SLS is consistent even with "
            "autocorrelated errors. The standard errors shown still assume that there is no autocorrelation."
        )
        yield Note(note)
        yield side_by_side({OLS: Estimates.of(ols), Text("2SLS"): fit.estimates}, ols.names)
        yield Data(instrument={"coefficients": fit.estimates.coefficients})
        strength = fit.first_stage_tests()[0].statistic
        yield Values(
            Value("instrument.long_run", Text("Long-run multiplier by 2SLS"), impact / (1 - decay))
            if abs(decay) < 1
            else None,
            Value("instrument.first_stage_f", Text("First-stage $F$"), strength),
        )
        if strength < WEAK_F:
            yield Note(Text("With $F<@bar$ the instrument is weak, and this estimate is unreliable.")(bar=WEAK_F))
