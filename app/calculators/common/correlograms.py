"""How autocorrelations are drawn and tested."""

import numpy as np

from app.calculators.framework import Blocks, Step, Tex, terms, test_report
from app.charts import Axis, Bars, Chart, Mark, Rule
from app.stats.arrays import Vector
from app.stats.series.autocorrelation import Correlogram
from app.text import Text

LAG = Text("Lag")
ACF = Text("Autocorrelations (ACF)")


def correlation_chart(title: Text, bound: float, *marks: Mark | None) -> Chart:
    bounds = Rule(y=[-bound, bound], label=Text("bounds for white noise"))
    return Chart(title, Axis(LAG, whole=True), Axis(limits=(-1.05, 1.05)), *marks, bounds, height=170)


def by_lag(correlations: Vector) -> Bars:
    return Bars(np.arange(1, len(correlations) + 1), correlations, 0.5)


def ljung_box_report(found: Correlogram, alpha: float, fitted_terms: int = 0) -> Blocks:
    test, lags = found.ljung_box(fitted_terms), len(found.acf)
    summands = terms(r"\frac{@r^2}{@rest}", r=found.acf, rest=found.length - np.arange(1, lags + 1))
    total = test.statistic / found.length / (found.length + 2)
    working = [
        Step(None, r"\Sigma", r"\sum_{j=1}^{m}\frac{r_j^2}{T-j}", summands, total, digits=3),
        Step(
            Text("The Ljung–Box statistic"),
            "Q",
            r"T(T+2)\,\Sigma",
            r"@t\cdot@more\cdot@total",
            test.statistic,
            t=found.length,
            more=found.length + 2,
            total=total,
        ),
    ]
    yield from test_report(
        test,
        alpha,
        key="ljung_box",
        symbol="Q",
        h0=Tex(r"\rho_1=\dots=\rho_{@m}=0" if lags > 1 else r"\rho_1=0")(m=lags),
        h1=Text("at least one is not zero", context="autocorrelation"),
        working=working,
        rejected=Text("This is not white noise: past values help to predict the next ones."),
        kept=Text("The values are consistent with white noise."),
        chart=False,
    )
