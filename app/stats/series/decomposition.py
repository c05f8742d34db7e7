"""Classical decomposition into trend, season and remainder."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.stats.arrays import Vector
from app.stats.least_squares import RESPONSE, Name
from app.stats.moments import require_rows
from app.stats.noise import without_noise
from app.stats.problems import NotPositive
from app.stats.series.filters import moving_average

Model = Literal["additive", "multiplicative"]


@dataclass(frozen=True, slots=True)
class Decomposition:
    """Seasons are counted from the first level. All that rests on the trend is NaN for half a period at each end."""

    trend: Vector
    detrended: Vector
    raw_figure: Vector
    figure: Vector
    seasonal: Vector
    remainder: Vector
    adjusted: Vector


def season_means(y: Vector, period: int) -> Vector:
    """The mean of each season, counted from the first level, over the values that are not NaN."""
    require_rows(y, period)
    return np.nanmean(np.pad(y, (0, -len(y) % period), constant_values=np.nan).reshape(-1, period), axis=0)


def decompose(y: Vector, period: int, model: Model = "additive", name: Name = RESPONSE) -> Decomposition:
    require_rows(y, 2 * period)
    if model == "multiplicative" and y.min() <= 0:
        raise NotPositive(column=name, value=float(y.min()))
    remove = np.subtract if model == "additive" else np.divide
    trend = moving_average(y, period)
    detrended = remove(y, trend)
    raw_figure = season_means(detrended, period)
    figure = remove(raw_figure, raw_figure.mean())
    figure = without_noise(figure, np.abs(figure).max())
    seasonal = np.resize(figure, len(y))
    remainder = remove(detrended, seasonal)
    # An exact pattern leaves only rounding, whose autocorrelations would be noise presented as a finding.
    neutral, scale = (0.0, np.abs(y).max()) if model == "additive" else (1.0, 1.0)
    if np.nanmax(np.abs(remainder - neutral)) <= 8 * period * np.spacing(scale):
        remainder = np.where(np.isnan(remainder), np.nan, neutral)
    return Decomposition(trend, detrended, raw_figure, figure, seasonal, remainder, remove(y, seasonal))
