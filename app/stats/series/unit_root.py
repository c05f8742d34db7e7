"""The augmented Dickey-Fuller test."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from app.stats.arrays import Vector
from app.stats.least_squares import RESPONSE, Name
from app.stats.moments import require_variation
from app.stats.ols import PerfectFit, fit_ols
from app.stats.problems import ConstantColumn, ExactDependence
from app.stats.series.decomposition import season_means
from app.stats.tabulated import TabulatedTest

Deterministic = Literal["constant", "trend"]


@dataclass(frozen=True, slots=True)
class Surface:
    """The p-value's normal quantile as a polynomial in the statistic: one left of `switch`, another right of it."""

    span: tuple[float, float]
    switch: float
    left: tuple[float, ...]
    right: tuple[float, ...]

    def p_value(self, statistic: float) -> float:
        # Outside the span the polynomials turn back, so the value at its end stands as a bound.
        tau = min(max(statistic, self.span[0]), self.span[1])
        return float(special.ndtr(polyval(tau, self.left if tau <= self.switch else self.right)))


# J. G. MacKinnon (1994), Journal of Business & Economic Statistics 12(2), as tabulated in statsmodels.
SURFACES: dict[Deterministic, Surface] = {
    "constant": Surface((-18.83, 2.74), -1.61, (2.1659, 1.4412, 0.038269), (1.7339, 0.93202, -0.12745, -0.010368)),
    "trend": Surface((-16.18, 0.7), -2.89, (3.2512, 1.6047, 0.049588), (2.5261, 0.61654, -0.37956, -0.060285)),
}


@dataclass(frozen=True, slots=True)
class UnitRoot:
    """`delta` is the coefficient on the previous level. The p-value and critical values are asymptotic."""

    delta: float
    standard_error: float
    lags: int
    deterministic: Deterministic
    seasons: int
    test: TabulatedTest


def dickey_fuller(
    y: Vector,
    lags: int | None = None,
    deterministic: Deterministic = "constant",
    name: Name = RESPONSE,
    seasons: int = 1,
) -> UnitRoot:
    """Regress the change on the previous level and `lags` earlier changes; by default, the cube root of T - 1.

    An intercept for each of several `seasons` leaves the statistic's limiting distribution as it is.
    """
    lags = int(np.cbrt(max(len(y) - 1, 0))) if lags is None else lags
    require_variation(y, name, needed=2 * lags + 3 + seasons + (deterministic == "trend"))
    changes = np.diff(y)
    columns = [y[lags:-1] - y[0], *(changes[lags - lag : -lag] for lag in range(1, lags + 1))]
    if deterministic == "trend":
        columns.append(np.arange(len(changes) - lags, dtype=float))
    columns.append(changes[lags:])
    if seasons > 1:
        columns = [each - np.resize(season_means(each, seasons), len(each)) for each in columns]
    try:
        regression = fit_ols(np.column_stack(columns[:-1]), columns[-1])
    except (ConstantColumn, ExactDependence):
        raise PerfectFit from None
    # The seasons' means were taken out beforehand, so the regression has not counted them.
    inflation = math.sqrt(regression.df / (regression.df - seasons + 1))
    surface = SURFACES[deterministic]
    test = TabulatedTest.of(regression.t_values[1] / inflation, surface.p_value, surface.span[::-1])
    delta, error = float(regression.coefficients[1]), float(regression.standard_errors[1])
    return UnitRoot(delta, error * inflation, lags, deterministic, seasons, test)
