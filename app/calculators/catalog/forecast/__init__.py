from contextlib import suppress
from typing import ClassVar

import numpy as np

from app.calculators.catalog.forecast.model import METHODS, Method
from app.calculators.catalog.forecast.worked_steps import Working
from app.calculators.common.series import SERIES
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Limits,
    Note,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    interval,
    section,
    terms,
)
from app.charts import Axis, Band, Chart, Line, Points
from app.problems import Problem
from app.stats.series.forecasting import Accuracy, accuracy
from app.tables.table import Label
from app.text import Text

HORIZON = Text("Steps ahead h")
INTERVAL = Text("@level% interval")


class Forecasting(Working):
    """The forecast runs `horizon` periods past the end of the series. With `holdout`, the last levels are set aside
    instead and compared with their forecast. With `logarithm`, ln y is modelled and the forecast is a median.

    The naive methods have a random walk's normal intervals, and trend with season has those of OLS. ARIMA maximises
    the exact Gaussian likelihood of the differenced series. It has a mean with no differences, a drift with one and
    neither with two; MA terms have a plus sign, and AIC counts the variance. Regressors `x` enter as a regression
    with ARIMA errors, as in R and statsmodels; their future values go in final rows where `y` is empty.

    `ses`, `holt` and `holt-winters` smooth exponentially. A constant that is left empty minimises the squared one-step
    errors within [0, 1]. The level starts at the first value. Holt's slope starts at that of a line through the first
    ten levels. Winters's season is additive and is updated from the new level, as in R; it and the slope start from the
    first two cycles, and the level from the first value less its season. The intervals are Student's, with a degree of
    freedom taken for each fitted constant, starting slope and free season. They add, by the delta method, the errors of
    the fitted constants and of the starting slope, so they are wider than R's, above all on a short series. Up
    to 120 levels, if Holt's β is fitted, his interval is at least as wide as the forecast's mean squared error implies,
    averaged over a grid of constants by their likelihood.
    """

    name = "forecast"
    topic = Topic.SERIES
    title = Text("Forecasting")
    summary = Text("Naive rules, trend, exponential smoothing and ARIMA, with intervals and a check on held-out data.")
    example: ClassVar = {"data": "ice-cream.csv", "y": "sales"}
    outline = ("forecast", "interval", "errors", "comparison", "model", "residuals")
    opens = ("forecast", "interval", "errors")
    controls = ("y", "method", "level_smoothing", "horizon", "holdout")
    leads_to = ("series", "decompose")
    limits = Limits(
        rows=50_000,
        columns=10,
        work=Text(
            "ARIMA: 5,000 rows, 8 ARMA terms and lags up to 60; fewer rows for larger models. "
            "Holt–Winters: rows times seasons up to 1,000,000."
        ),
    )

    @section(Text("The forecast"), main=True)
    def forecast_section(self) -> Blocks:
        series, known, horizon = self.series, len(self.past), self.inputs.horizon
        (low, high), values = self.bounds, self.predicted
        shown = np.arange(max(0, known - max(4 * horizon, 36)), known)
        timeline = series.timeline.spanning(known + horizon)
        ahead = timeline.at(known + np.arange(horizon))
        fan = np.append(timeline.at(known - 1), ahead)
        origin, actual = series.values[known - 1], series.values[known:]
        yield Chart(
            Text("Forecast: @method")(method=METHODS[self.inputs.method]),
            timeline.axis,
            series.title,
            Band(fan, np.append(origin, low), np.append(origin, high), color=1, label=self._interval_label),
            Line(timeline.at(shown), series.values[shown], label=SERIES),
            Line(fan, np.append(origin, values), color=1, label=Text("forecast")),
            Points(ahead, actual, label=Text("held out")) if actual.size else None,
            height=200,
        )
        ends = low[-1], high[-1]
        yield Values(
            Value(None, self._last_forecast_title, values[-1]),
            Value(None, Text("Interval"), interval(*ends, shown=Tex("[@ends]")(ends=ends)), digits=3),
            Value(None, "RMSE", accuracy(actual, values).rmse, digits=3)
            if actual.size
            else Value(None, Text("Width"), high[-1] - low[-1], digits=3),
        )
        if self.inputs.method == "arima" and self.inputs.x:
            yield Note(Text("The forecast is conditional: it takes the regressors' later values as known."))
        if self.inputs.logarithm:
            yield Note(
                Text(r"The model is for $\ln y$. Its forecast and bounds are exponentiated, which gives a median.")
            )

    @property
    def periods(self) -> list[Label]:
        """The names of the periods that are forecast."""
        return self.series.timeline.captions(len(self.past) + np.arange(self.inputs.horizon))

    @property
    def _last_forecast_title(self) -> Text | Tex:
        if self.series.timeline.clock.columns:
            return Text("Forecast: @period")(period=self.periods[-1])
        return Tex(r"\widehat y_{T+@h\mid T}")(h=self.inputs.horizon)

    @property
    def _interval_label(self) -> Text:
        return INTERVAL(level=100 * (1 - self.inputs.alpha))

    @section(Text("The prediction interval"))
    def interval(self) -> Blocks:
        forecast, (low, high), horizon = self.fitted.forecast, self.bounds, self.inputs.horizon
        steps, quantile = np.arange(1, horizon + 1), forecast.law.upper_quantile(self.inputs.alpha / 2)
        yield from self.spread_working()
        critical = r"z^{\alpha/2}" if forecast.law.family == "normal" else r"t_{T-k}^{\alpha/2}"
        yield Step(
            Text(r"The bounds for $\ln y$") if self.inputs.logarithm else Text("The bounds"),
            rf"\widehat y_{{T+h\mid T}}\pm {critical}\,\widehat\sigma_h",
            r"@value\pm@quantile\cdot@spread",
            "[@ends]",
            value=forecast.values[-1],
            quantile=quantile,
            spread=forecast.standard_errors[-1],
            ends=[bound[-1] for bound in forecast.interval(self.inputs.alpha)],
        )
        yield Chart(
            Text("The interval's width"),
            Axis(HORIZON, whole=True),
            Axis(self.series.title, limits=(0, None)),
            Line(steps, high - low, color=1),
            Points(steps, high - low, color=1),
            height=160,
        )
        yield Grid(
            Col(Text("Period"), self.periods, "periods"),
            Col(Text("Forecast"), self.predicted, "forecast"),
            Col(Text("From"), low, "lower"),
            Col(Text("To"), high, "upper"),
            Col(Tex(r"\widehat\sigma_h"), forecast.standard_errors, "standard_errors"),
        )

    @section(Text("Errors on held-out data"), switch="holdout")
    def errors(self) -> Blocks:
        actual, (low, high) = self.series.values[len(self.past) :], self.bounds
        found, misses = accuracy(actual, self.predicted), actual - self.predicted
        yield Values(
            Value("mae", "MAE", found.mae),
            Value("rmse", "RMSE", found.rmse),
            Value("mape", "MAPE", found.mape, percent=True, digits=3),
        )
        slots = {"h": len(actual), "sizes": np.abs(misses).sum(), "squares": misses @ misses}
        yield Step(None, r"\sum\abs{e_h}", terms(r"\abs{@e}", e=misses), slots["sizes"])
        yield Step(None, "MAE", r"\frac1H\sum\abs{e_h}", r"\frac{@sizes}{@h}", found.mae, **slots)
        yield Step(None, "RMSE", r"\sqrt{\frac1H\sum e_h^2}", r"\sqrt{\frac{@squares}{@h}}", found.rmse, **slots)
        covered = Text("Inside the interval: @inside of @all.")
        yield Conclusion(covered(inside=int(np.sum((low <= actual) & (actual <= high))), all=len(actual)))
        yield Data(holdout_errors=misses)

    @section(Text("Against the simple methods"), switch="holdout")
    def comparison(self) -> Blocks:
        actual = self.series.values[len(self.past) :]
        scores: dict[Method, Accuracy] = {self.inputs.method: accuracy(actual, self.predicted)}
        for method in ("naive", "seasonal-naive", "trend-season"):
            # A benchmark that needs a season, or more rows, is simply not in the running.
            with suppress(Problem):
                scores[method] = accuracy(actual, self.in_units(self.fit(method).forecast.values))
        ranked = sorted(scores, key=lambda method: scores[method].rmse)
        yield Grid(
            Col(Text("Method"), [METHODS[method] for method in ranked]),
            Col("RMSE", [scores[method].rmse for method in ranked], digits=3),
            Col("MAE", [scores[method].mae for method in ranked], digits=3),
            highlight=[ranked.index(self.inputs.method)],
        )
        yield Data(rmse_by_method={method.replace("-", "_"): score.rmse for method, score in scores.items()})
