"""The inputs, and the fitted method that every section shares."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from app.calculators.common.series import SeasonalInputs, Series, SeriesCalculator
from app.calculators.framework import choice, columns, flag, once, significance, slider
from app.problems import Refusal
from app.stats.arrays import Matrix, Vector
from app.stats.moments import require_rows
from app.stats.ols import Regression
from app.stats.problems import NotPositive
from app.stats.series.arima import Arima, Order, fit_arima
from app.stats.series.forecasting import Forecast, naive, trend_with_season
from app.stats.series.smoothing import Smoothed, smooth
from app.tables.design import Design
from app.tables.sample import Sample
from app.text import Text

Method = Literal["naive", "seasonal-naive", "trend-season", "ses", "holt", "holt-winters", "arima"]
METHODS: dict[Method, Text] = {
    "naive": Text("naive"),
    "seasonal-naive": Text("seasonal naive"),
    "trend-season": Text("trend with season"),
    "ses": Text("exponential smoothing"),
    "holt": Text("Holt's method"),
    "holt-winters": Text("Holt–Winters"),
    "arima": Text("ARIMA"),
}
SMOOTHING: dict[Method, tuple[str, ...]] = {
    "ses": ("level_smoothing",),
    "holt": ("level_smoothing", "trend_smoothing"),
    "holt-winters": ("level_smoothing", "trend_smoothing", "season_smoothing"),
}
MOST_ARIMA_ROWS, MOST_TERMS, LONGEST_LAG = 5000, 8, 60
# Rows times the cost of a row: this keeps the longest search to a second or two.
ARIMA_WORK = 400_000
MOST_DESIGN_CELLS, MOST_SMOOTHING_CELLS = 2_000_000, 1_000_000


def arima_only(inputs: "ForecastInputs") -> bool:
    return inputs.method == "arima"


def arima_order(default: int, title: Text, most: int) -> Any:
    return slider(default, title, 0, most, when=arima_only)


def smoothing_constant(name: str, title: Text) -> Any:
    def is_used(inputs: "ForecastInputs") -> bool:
        return name in SMOOTHING.get(inputs.method, ())

    return slider(None, title, 0, 1, 0.05, help=Text("Fitted when left empty."), when=is_used)


class ForecastInputs(SeasonalInputs):
    method: Method = choice("trend-season", Text("Method"), METHODS)
    horizon: int = slider(8, Text("Horizon $H$"), 1, 24, typed=(1, 200))
    holdout: bool = flag(False, Text("Hold out the last $H$ levels"))
    logarithm: bool = flag(False, Text(r"Model $\ln y$"))
    level_smoothing: float | None = smoothing_constant("level_smoothing", Text(r"Level smoothing $\alpha$"))
    trend_smoothing: float | None = smoothing_constant("trend_smoothing", Text(r"Trend smoothing $\beta$"))
    season_smoothing: float | None = smoothing_constant("season_smoothing", Text(r"Season smoothing $\gamma$"))
    p: int = arima_order(1, Text("Own lags $p$"), 5)
    d: int = arima_order(1, Text("Differences $d$", context="how many"), 2)
    q: int = arima_order(0, Text("Lagged shocks $q$"), 5)
    seasonal_p: int = arima_order(0, Text("Seasonal lags $P$"), 2)
    seasonal_d: int = arima_order(0, Text("Seasonal differences $D$"), 1)
    seasonal_q: int = arima_order(0, Text("Seasonal shocks $Q$"), 2)
    x: list[str] = columns(Text("Regressors"), required=False, when=arima_only)
    alpha: float = significance()


@dataclass(frozen=True, slots=True)
class Fitted:
    forecast: Forecast
    model: Regression | Arima | Smoothed | None = None


class ForecastBase(SeriesCalculator[ForecastInputs]):
    @once
    def past(self) -> Vector:
        """The levels that the model sees, on the scale that it sees them."""
        y, held = self.series.values, self.inputs.horizon * self.inputs.holdout
        if held and len(y) < held + 2:
            message = Text(
                "Holding out @held of @all levels leaves too few to fit. Shorten the horizon, or hold nothing out."
            )
            raise Refusal(message(held=held, all=len(y)), "horizon")
        require_rows(y, 2)
        if self.inputs.logarithm and y.min() <= 0:
            raise NotPositive(field="logarithm", column=self.inputs.y, value=float(y.min()))
        return (np.log(y) if self.inputs.logarithm else y)[: len(y) - held]

    def in_units(self, values: Vector) -> Vector:
        return np.exp(values) if self.inputs.logarithm else values

    @once
    def fitted(self) -> Fitted:
        return self.fit(self.inputs.method)

    @property
    def predicted(self) -> Vector:
        return self.in_units(self.fitted.forecast.values)

    @once
    def bounds(self) -> list[Vector]:
        return [self.in_units(bound) for bound in self.fitted.forecast.interval(self.inputs.alpha)]

    def fit(self, method: Method) -> Fitted:
        y, horizon = self.past, self.inputs.horizon
        if method == "trend-season":
            period = self.known_period or 1
            self.limit(Text("Rows times seasons"), len(y) * period, MOST_DESIGN_CELLS)
            return Fitted(*trend_with_season(y, horizon, period))
        if method in SMOOTHING:
            period = self.period if method == "holt-winters" else 1
            self.limit(Text("Rows times seasons"), len(y) * period, MOST_SMOOTHING_CELLS)
            smoothed = smooth(y, [getattr(self.inputs, name) for name in SMOOTHING[method]], period)
            return Fitted(smoothed.forecast(horizon), smoothed)
        if method != "arima":
            return Fitted(naive(y, horizon, 1 if method == "naive" else self.period))
        if not self.inputs.x:
            model = fit_arima(y, self._order(0))
            return Fitted(model.forecast(horizon), model)
        design, x = self.regressors
        model = fit_arima(y, self._order(x.shape[1]), x[: len(y)], design.titles)
        return Fitted(model.forecast(horizon, x[len(y) :]), model)

    @once
    def series(self) -> Series:
        x = self.inputs.x if arima_only(self.inputs) else []
        return Series.of(self._rows(x), self.inputs.y)

    def _rows(self, x: list[str]) -> Sample:
        return self.sample(numbers=[self.inputs.y], terms=x, ordered=True)

    @once
    def regressors(self) -> tuple[Design, Matrix]:
        """Their values for the past and then for the horizon."""
        sample = self.sample(terms=self.inputs.x, ordered=True)
        design = sample.design(self.inputs.x)
        own = set(sample.expression(self.inputs.y).names)
        if any(own & set(sample.expression(term).names) for term in self.inputs.x):
            message = Text(
                "A regressor made from the series itself would leak its future. Use the order $p$ for its lags."
            )
            raise Refusal(message, "x")
        start = int(np.flatnonzero(sample.rows == self._rows(self.inputs.x).rows[0])[0])
        x = design.matrix[start : start + len(self.past) + self.inputs.horizon]
        if len(x) < len(self.past) + self.inputs.horizon:
            message = Text(
                "The forecast needs the regressors' future values. Add rows with the series left empty "
                "(@needed needed, @found given), or hold out the last levels."
            )
            raise Refusal(message(needed=self.inputs.horizon, found=len(x) - len(self.past)), "x")
        return design, x

    def _order(self, regressors: int) -> Order:
        inputs = self.inputs
        seasonal = (inputs.seasonal_p, inputs.seasonal_d, inputs.seasonal_q)
        order = Order(inputs.p, inputs.d, inputs.q, *seasonal, self.period if any(seasonal) else 1)
        self.limit(Text("ARMA terms"), order.terms, MOST_TERMS, "p")
        self.limit(Text("The longest lag"), order.memory, LONGEST_LAG, "period")
        cost_of_a_row = max(order.terms, 1) * (order.memory + 5 * regressors + 10)
        most_rows = min(MOST_ARIMA_ROWS, ARIMA_WORK // cost_of_a_row)
        self.limit(Text("Rows for this ARIMA model"), len(self.past), most_rows, "data")
        return order
