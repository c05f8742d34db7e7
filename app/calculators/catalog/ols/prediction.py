"""Intervals for the mean response and for a new observation."""

import numpy as np

from app.calculators.catalog.ols.fit_chart import Picture
from app.calculators.catalog.ols.original_units import OriginalUnits
from app.calculators.catalog.ols.simple_regression import SXX, SimpleLine
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, once, section
from app.charts import Band, Line, Mark, Points, Segments
from app.problems import Problem, Refusal
from app.stats.arrays import Vector
from app.stats.hypothesis import fisher
from app.stats.ols import Prediction
from app.tables.design import number_at
from app.text import Text

FOR_MEAN = Text("for the mean")
FOR_NEW = Text("for a new value")
FORECAST = Text("prediction")


class Predictions(SimpleLine, OriginalUnits):
    @once
    def new_row(self) -> Vector:
        """The regressors at `at`, before coding and powers."""
        design = self.design
        known = {*design.variables, *(part.text for regressor in design.regressors for part in regressor.parts)}
        try:
            if unknown := [name for name in self.point if name not in known]:
                message = Text("“@name” is not in the model, which uses @known.")
                raise Refusal(message(name=unknown[0], known=design.variables))
            return design.row_at(self.point)
        except Problem as problem:
            problem.field = "at"
            raise

    @once
    def forecast(self) -> Prediction:
        return self.fit.predict(self.expanded(self.new_row[None]))

    @property
    def critical_t(self) -> float:
        return self.fit.null.upper_quantile(self.inputs.alpha / 2)

    def new_place(self) -> float:
        """Where the new observation falls on the picture's horizontal axis."""
        if self.is_single_term:
            return float(self.new_row[0])
        if self.only_factor:
            return self.design.code_at(self.only_factor, self.point)
        return number_at(self.axis, self.point) if self.axis else float(self.forecast.value[0])

    def bands(self, grid: Vector) -> list[Mark]:
        along = self.fit.predict(self.rows_along(grid, self.groups[0]))
        mean, new = self.critical_t * along.mean_se, self.critical_t * along.new_se
        return [
            Band(grid, along.value - new, along.value + new, color="muted", faint=True, label=FOR_NEW),
            Band(grid, along.value - mean, along.value + mean, color=1, label=FOR_MEAN),
        ]

    @section(Text("Prediction"), needs="at")
    def prediction(self) -> Blocks:
        fit, forecast, place = self.fit, self.forecast, self.new_place()
        value, errors = forecast.value[0], np.array([forecast.mean_se[0], forecast.new_se[0]])
        if not np.isfinite(errors).all():
            raise Refusal(Text("This point is too far from the data."), "at")
        lower, upper = value - self.critical_t * errors, value + self.critical_t * errors
        level = 100 * (1 - self.inputs.alpha)
        yield Data(prediction={"value": value, "mean_se": errors[0], "new_se": errors[1]})
        yield Data(prediction={"mean_interval": [lower[0], upper[0]], "new_interval": [lower[1], upper[1]]})
        yield Grid(
            Col(Text("Interval"), [FOR_MEAN, FOR_NEW]),
            Col(Tex(r"\widehat y_0"), [value, value]),
            Col(Text("From"), lower),
            Col(Text("To"), upper),
        )
        yield from self.extrapolation()
        yield from self.unlogged_prediction(value, errors, self.critical_t)
        yield self.picture(
            Text("Prediction with @level% intervals")(level=level),
            *(self.bands(self.grid(place)) if self.has_one_curve() else ()),
            *self.fitted_marks(place),
            Segments(place, lower[1], place, upper[1], color=2),
            Points([place], [value], color=2, bold=True, label=FORECAST),
            height=190,
        )
        yield from self.prediction_steps(value, errors)
        if fit.errors != "classical" or fit.weights is not None:
            yield Note(
                Text("The interval for a new value takes its error variance to be $S^2$, that of a row with weight 1.")
            )

    def extrapolation(self) -> Blocks:
        fit, observed = self.fit, self.design.matrix
        beyond = (self.new_row < observed.min(axis=0)) | (self.new_row > observed.max(axis=0))
        row = np.concatenate([np.ones(int(fit.intercept)), self.expanded(self.new_row[None])[0]])
        leverages = fit.leverage if fit.weights is None else fit.leverage / fit.weights
        remote = len(self.new_row) > 1 and np.sum((row @ fit.factorization.root) ** 2) > leverages.max() * (1 + 1e-6)
        yield Data(prediction={"extrapolation": bool(beyond.any() or remote)})
        if beyond.any():
            words = Text(
                "This is extrapolation: @names lies outside the data. The intervals ignore the risk of a wrong form."
            )
            yield Conclusion(words(names=[self.design.titles[j] for j in np.flatnonzero(beyond)]), tone="bad")
        elif remote:
            words = Text(
                "This is hidden extrapolation: each value is in range, but their combination is far from the data."
            )
            yield Conclusion(words, tone="bad")

    def prediction_steps(self, value: float, errors: Vector) -> Blocks:
        fit = self.fit
        if self.has_classical_errors():
            slots = {"x": self.new_row[0], "mean": self.centred.x.mean(), "sxx": self.centred.sxx, "n": fit.n}
            point = Tex(r"@a+@b\cdot@x", slots)(a=fit.coefficients[0], b=fit.coefficients[1])
            yield Step(None, r"\widehat y_0", r"\widehat\beta_1+\widehat\beta_2x_0", point, value)
            formula = [
                rf"S\sqrt{{\frac1n+\frac{{(x_0-\overline x)^2}}{{{SXX}}}}}",
                Tex(r"@s\sqrt{\frac1{@n}+\frac{(@x-@mean)^2}{@sxx}}", slots)(s=fit.variance**0.5),
            ]
        else:
            yield Step(None, r"\widehat y_0", r"x_0^T\widehat\beta", value)
            formula = [r"\sqrt{x_0^T\,\widehat V(\widehat\beta)\,x_0}"]
        yield Step(Text("Error of the mean"), r"\se(\widehat y_0)", *formula, errors[0])
        yield Step(
            Text("Error of a new value"),
            r"\sqrt{S^2+\se(\widehat y_0)^2}",
            Tex(r"\sqrt{@s2+@se^2}")(s2=fit.variance, se=errors[0]),
            errors[1],
            meaning=Text(r"Each interval is $\widehat y_0$ plus or minus $@symbol=@t$ times its error.")(
                symbol=Tex(self.critical_symbol), t=self.critical_t
            ),
        )

    @section(Text("Confidence bands"), when=Picture.has_one_curve)
    def band(self) -> Blocks:
        fit, grid = self.fit, self.grid()
        along = fit.predict(self.rows_along(grid, self.groups[0]))
        factor = (fit.k * fisher(fit.k, fit.test_df).upper_quantile(self.inputs.alpha)) ** 0.5
        whole = along.value + np.outer([-factor, factor], along.mean_se)
        yield self.picture(
            Text("@level% bands")(level=100 * (1 - self.inputs.alpha)),
            *self.bands(grid),
            Line(grid, whole, color=2, dashed=True, label=Text("for the whole line")),
            *self.fitted_marks(),
        )
        yield Values(
            Value(None, Text(r"At one point: $t$"), self.critical_t),
            Value("simultaneous_factor", Text(r"Everywhere: $\sqrt{kF}$"), factor),
        )
        yield Note(
            Text(
                "The inner band covers the mean at each point taken alone. Covering the whole true line at once "
                "takes the larger factor. A new value also has an error of its own, which no sample size removes."
            )
        )

    @section(Text("Estimate, predict, test"), when=SimpleLine.is_drawn_line, needs="at")
    def uses(self) -> Blocks:
        fit, place, value = self.fit, self.new_place(), self.forecast.value[0]
        yield self.picture(
            Text("One line, three uses"),
            *self.fitted_marks(place),
            Points([place], [value], color=2, bold=True, label=FORECAST),
        )
        yield Values(
            Value(None, Text("Slope"), fit.coefficients[1]),
            Value(None, Text("Prediction"), value),
            Value(None, Text("Test: $p$"), fit.p_values[1], digits=2),
        )
        words = Text("The slope measures, the line predicts, and the p-value tests whether the slope could be zero.")
        yield Note(words)
