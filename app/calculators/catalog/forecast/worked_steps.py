"""How each method arrives at its forecast, and whether its residuals are white noise."""

from dataclasses import replace

import numpy as np

from app.calculators.catalog.forecast.model import ForecastBase
from app.calculators.catalog.forecast.smoothing import smoothing_blocks
from app.calculators.common.correlograms import by_lag, correlation_chart, ljung_box_report
from app.calculators.framework import Blocks, Col, Data, Grid, Note, Step, Tex, Value, Values, section
from app.calculators.framework.blocks import Label
from app.stats.ols import Regression
from app.stats.series.arima import Arima
from app.stats.series.autocorrelation import correlogram, usual_lags
from app.stats.series.smoothing import Smoothed
from app.text import Text

FORECAST = r"\widehat y_{T+@h\mid T}"
TERM, ESTIMATE = Text("Term", context="of ARIMA"), Text("Estimate")
UNIT_CIRCLE = 0.99


class Working(ForecastBase):
    @section(Text("The model"))
    def model(self) -> Blocks:
        model = self.fitted.model
        yield Data(sigma=self.fitted.forecast.sigma)
        if isinstance(model, Arima):
            yield from self._arima(model)
        elif isinstance(model, Regression):
            yield from self._trend(model)
        elif isinstance(model, Smoothed):
            series = replace(self.series.head(len(self.past)), values=self.past)
            if self.inputs.logarithm:
                series = replace(series, title="ln y")
                yield Note(Text("Here $y$ is in logarithms."))
            yield from smoothing_blocks(model, series, self.inputs.horizon)
        else:
            length, horizon = len(self.past), self.inputs.horizon
            source = length - self._naive_lag + (horizon - 1) % self._naive_lag + 1
            title = Text("The last known level of the same season")
            yield Step(
                Text("The last known level") if self._naive_lag == 1 else title,
                FORECAST,
                r"\ln y_{@t}" if self.inputs.logarithm else "y_{@t}",
                self.fitted.forecast.values[-1],
                h=horizon,
                t=source,
            )

    @property
    def _naive_lag(self) -> int:
        return 1 if self.inputs.method == "naive" else self.period

    def _trend(self, regression: Regression) -> Blocks:
        b, period, t = regression.coefficients, regression.k - 1, len(self.past) + self.inputs.horizon
        shifts = np.append(0.0, b[2:])
        yield Step(
            Text("The trend extended, plus the season"),
            FORECAST,
            r"\widehat a_0+\widehat a_1(T+h)+\widehat S_{T+h}",
            r"@a+@slope\cdot@t+@season",
            self.fitted.forecast.values[-1],
            h=self.inputs.horizon,
            a=b[0],
            slope=b[1],
            t=t,
            season=shifts[(t - 1) % period],
        )
        order, seasons = self.series.timeline.seasons(period)
        by_step = [seasons[place] for place in np.argsort(order)]
        yield Grid(
            Col(TERM, [Tex("a_0"), Tex("a_1"), *by_step[1:]]),
            Col(ESTIMATE, b, "coefficients"),
            Col(Tex(r"\se"), regression.standard_errors, "coefficient_errors", digits=3),
        )
        yield Note(Text("Seasons are measured from that of the first level. The intervals assume uncorrelated errors."))

    def _arima(self, model: Arima) -> Blocks:
        order = model.order
        yield Values(
            Value("aic", "AIC", model.aic, digits=5),
            Value("bic", "BIC", model.bic, digits=5),
            Value("log_likelihood", Tex(r"\ln L"), model.log_likelihood),
        )
        names: list[Label] = []
        for letter, part in zip((r"\phi", r"\theta", r"\Phi", r"\Theta"), order.split(model.terms), strict=True):
            names += [Tex(f"{letter}_{lag + 1}") for lag in range(len(part))]
        constant = [Text("mean"), Text("drift")][order.differences : order.differences + 1]
        names += [*constant, *(self.regressors[0].titles if self.inputs.x else ())]
        name = rf"\text{{ARIMA}}({order.p},{order.d},{order.q})"
        if order.period > 1:
            name += f"({order.seasonal_p},{order.seasonal_d},{order.seasonal_q})_{{{order.period}}}"
        ar, ma = order.polynomials(model.terms)
        right = [f"@{{a{lag}}}\\,w_{{t-{lag}}}" for lag in np.flatnonzero(ar)[1:]] + [r"\varepsilon_t"]
        right += [f"@{{m{lag}}}\\,\\varepsilon_{{t-{lag}}}" for lag in np.flatnonzero(ma)[1:]]
        slots = {f"a{lag}": -value for lag, value in enumerate(ar)} | {f"m{lag}": value for lag, value in enumerate(ma)}
        yield Step(
            Text("The model @name")(name=Tex(name)),
            "w_t",
            Tex("+".join(right), slots),
            digits=3,
            meaning=Text("Here $w_t$ is the series after its differences, less any constant and regressors."),
        )
        yield Grid(
            Col(TERM, names),
            Col(ESTIMATE, np.append(model.terms, model.slopes), "coefficients"),
            Col(Tex(r"\se"), model.standard_errors, "coefficient_errors", digits=3),
        )
        if order.p == len(model.terms) == len(model.slopes) == 1 and not order.differences:
            yield Step(
                Text("The forecast returns to the mean"),
                FORECAST,
                r"\mu+\phi_1^{@h}(y_T-\mu)",
                r"@mean+@phi^{@h}\cdot(@last-@mean)",
                self.fitted.forecast.values[-1],
                h=self.inputs.horizon,
                mean=model.slopes[0],
                phi=model.terms[0],
                last=self.past[-1],
                meaning=Text("Here $y$ is in logarithms.") if self.inputs.logarithm else None,
            )
        if max(np.abs(np.roots(side)).max(initial=0) for side in (ar, ma)) > UNIT_CIRCLE:
            yield Note(Text("A root lies at the unit circle: the series may need one more difference, or one fewer."))
        yield Note(Text("A lower AIC is better, among models with the same differences."))

    def spread_working(self) -> Blocks:
        forecast, model, horizon = self.fitted.forecast, self.fitted.model, self.inputs.horizon
        spread, factor = forecast.standard_errors[-1], (horizon - 1) // self._naive_lag + 1 if model is None else None
        if isinstance(model, Smoothed) and model.has_estimates:
            formula = r"\widehat\sigma\sqrt{1+\psi_1^2+\dots+\psi_{h-1}^2+v_h}"
            meaning = Text(
                r"$\psi_j$ is a shock's effect $j$ steps on, and $v_h=@added$ allows for the error of what was "
                "estimated: any fitted constants and starting slope."
            )(added=model.from_estimates(horizon)[-1])
        elif isinstance(model, Arima | Smoothed):
            formula = r"\widehat\sigma\sqrt{1+\psi_1^2+\dots+\psi_{h-1}^2}"
            meaning = Text(r"$\psi_j$ is a shock's effect $j$ steps on.")
        elif isinstance(model, Regression):
            formula = r"S\sqrt{1+x^T(X^TX)^{-1}x}"
            meaning = Text("The noise plus the error of the estimates.")
        else:
            formula = r"\widehat\sigma\sqrt{h}" if self._naive_lag == 1 else r"\widehat\sigma\sqrt{\lceil h/s\rceil}"
            meaning = Text(
                r"$\widehat\sigma$ is the root mean square of this rule's past errors; the variances of shocks add up."
            )
        yield Step(
            Text("The forecast's standard error at $h=@h$")(h=horizon),
            r"\widehat\sigma_h",
            formula,
            r"@sigma\sqrt{@factor}",
            spread,
            sigma=forecast.sigma,
            factor=factor or ((spread / forecast.sigma) ** 2 if forecast.sigma else 1),
            meaning=meaning,
        )

    @section(Text("Are the residuals white noise?"))
    def residuals(self) -> Blocks:
        model, residuals = self.fitted.model, self.fitted.forecast.residuals
        terms = len(model.fitted) if isinstance(model, Smoothed) else 0
        if isinstance(model, Arima):
            terms = model.order.terms
        lags = max(usual_lags(len(residuals), self.known_period), terms + 1)
        found = correlogram(residuals, lags, Text("residuals"))
        title = Text("Autocorrelations of the residuals")
        yield correlation_chart(title, found.noise_bound(self.inputs.alpha), by_lag(found.acf))
        yield from ljung_box_report(found, self.inputs.alpha, terms)
