from typing import ClassVar

from app.calculators.catalog.lags.almon import Almon
from app.calculators.catalog.lags.causality import Causality
from app.calculators.catalog.lags.koyck import Koyck
from app.calculators.catalog.lags.residuals import Residuals
from app.calculators.catalog.lags.weights import Weights
from app.calculators.framework import Group, Limits, Topic
from app.text import Text


class DistributedLags(Weights, Almon, Koyck, Residuals, Causality):
    """One unbroken series. Periods that lack a lag are dropped, and a series that starts before the other lends its
    earlier values to its lags. `free` regresses y on x at lags 0 to `lags`. `almon` puts those weights on a polynomial
    of `degree`, with no end constraints, and tests that against the free lags. `koyck` is OLS of y on x and the last y;
    its weights and long-run multiplier have delta-method errors, and there is no long-run multiplier when |λ| ≥ 1.
    Newey–West's errors (`errors=hac`) have Bartlett's weights and ⌊4(n/100)^(2/9)⌋ lags.

    The mean and the median lag need weights of one sign. The median is the first lag by which half of the effect has
    come; Koyck's is ln 0.5 / ln λ, which counts the current period. Autocorrelation is tested by Breusch–Godfrey with
    one lag. `granger` and `granger_reverse` are the classical F tests with `lags` lags of each series. If
    Dickey–Fuller's test at 5%, with a constant and lags chosen as in `cointegration`, leaves a unit root possible in
    either series, `toda_yamamoto` is added, which fits one spare lag and leaves it untested. The verdicts, in
    `causality.forward` and `causality.reverse`, then rest on it.
    """

    name = "lags"
    topic = Topic.SERIES
    title = Text("Distributed lags")
    summary = Text("An effect spread over time: free, Almon's and Koyck's lags, multipliers and Granger's test.")
    example: ClassVar = {"data": "ad-echo", "seed": 5, "y": "sales", "x": "ads"}
    outline = (
        "weights",
        Group(Text("How large is the effect, and how soon does it come?"), "multipliers", "timing", "adjustment"),
        Group(Text("How was it estimated?"), "equation", "polynomial"),
        Group(Text("Does the model hold?"), "restriction", "autocorrelation", "instrument"),
        Group(Text("Which series leads?"), "granger"),
    )
    opens = ("weights", "multipliers")
    controls = ("y", "x", "method", "lags", "degree")
    leads_to = ("series", "cointegration")
    limits = Limits(rows=20_000, columns=2, work=Text("Lags up to 40, and a polynomial's degree up to 6."))
