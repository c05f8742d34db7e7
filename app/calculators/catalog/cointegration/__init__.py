from typing import ClassVar

from app.calculators.catalog.cointegration.correction import Correction
from app.calculators.catalog.cointegration.testing import Testing
from app.calculators.framework import Limits, Topic
from app.text import Text


class Cointegration(Testing, Correction):
    """Engle and Granger's two steps. The long-run equation is least squares in levels with an intercept, and with time
    if `trend` is on. It has no standard errors, because the usual ones do not hold. Its residuals take a Dickey-Fuller
    regression with no intercept and `lags` earlier changes. At least 15 periods are needed, and 9 more than three times
    the lags. If `lags` is empty, each series and the residuals get the number with the least corrected AIC, up to the
    cube root of T - 1 or, if that is more and the series is long enough, one fewer than the quarters or months in a
    year. A short series whose changes alternate in sign is hard to tell from a stationary one: of simulated unrelated
    pairs with 30 to 50 periods and MA(1) changes at θ = −0.5, the residuals alone rejected in 35 to 40% at the 5%
    level, and `verdict` was `cointegrated` in 3 to 9%.

    Critical values at 1, 5 and 10% are MacKinnon's (2010) for the number of series and T - 1, as in statsmodels. For
    `p_value`, τ is rescaled so that those values fall on the same levels of his limiting law (1994); statsmodels gives
    the law's own `asymptotic_p_value`. The tables ignore lags, and needless ones make the test cautious.

    A series counts as stationary if the Dickey-Fuller test rejects a unit root about a mean or about a trend, and
    otherwise as I(1) if it rejects one in the changes, with one lag fewer. These p-values allow for the length too.
    `verdict` is `cointegrated` only if every series is I(1) and the residuals reject a unit root. Otherwise it is
    `stationary` (all the series are), `mixed` (some are), `unconfirmed` (an order is unknown) or `not-found`.

    The error-correction model regresses Δy on an intercept, each Δx and the previous residual, whatever `lags` is.
    Its t statistics are given only for cointegrated series, and never for the intercept, which carries the first
    step's error. The half-life holds the regressors still; a warning names any whose change answers the residual.
    """

    name = "cointegration"
    topic = Topic.SERIES
    title = Text("Cointegration and error correction")
    summary = Text("Whether wandering series keep together, by the Engle–Granger test, and how fast a gap closes.")
    example: ClassVar = {"data": "petrol-prices", "y": "retail", "x": ["wholesale"]}
    outline = ("verdict", "orders", "long-run", "engle-granger", "error-correction")
    opens = ("verdict", "orders", "engle-granger")
    controls = ("y", "x", "lags")
    leads_to = ("series", "ols")
    limits = Limits(rows=50_000, columns=5, work=Text("Up to 40 lags."))
