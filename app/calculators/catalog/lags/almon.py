"""Almon's variables, and the test of his polynomial."""

import numpy as np

from app.calculators.catalog.lags.model import LagModel
from app.calculators.common.estimate_display import coefficient_table
from app.calculators.common.hypotheses import nested_f
from app.calculators.common.series import Timeline
from app.calculators.framework import (
    Blocks,
    Col,
    Grid,
    Note,
    Step,
    Tex,
    section,
    terms,
    test_report,
)
from app.stats.series.distributed_lags import almon_polynomial, almon_test, lagged, powers_of_lags
from app.text import Text


def is_almon(calculator: LagModel) -> bool:
    return calculator.inputs.method == "almon"


class Almon(LagModel):
    @section(Text("Almon's variables"), when=is_almon)
    def polynomial(self) -> Blocks:
        model, lags, degree = self.almon, self.inputs.lags, self.inputs.degree
        powers, x = powers_of_lags(lags, degree), lagged(self.series[1], lags, model.fit.n)
        z, periods = x @ powers, Timeline.of(self.table, self.rows.rows).captions(np.arange(model.fit.n))
        yield Step(Text("The weights lie on a polynomial"), r"\beta_j", r"\sum_{i=0}^{@m}c_i\,j^i", m=degree)
        yield Step(Text("So y is regressed on these sums"), "z_{i,t}", r"\sum_{j=0}^{@q}j^i\,x_{t-j}", q=lags)
        for power in range(min(degree, 2) + 1):
            numbers = terms(r"@j\cdot@x", j=powers[:, power], x=x[0]) if power else terms("@x", x=x[0])
            title = None if power else Text("In the first period that has all its lags")
            yield Step(title, Tex("z_{@i}")(i=power), numbers, z[0, power])
        yield Grid(
            Col(Text("Period"), periods),
            Col(Tex("y"), model.fit.y),
            *(Col(Tex("z_{@i}")(i=power), z[:, power], f"almon.z{power}") for power in range(degree + 1)),
            most_rows=6,
        )
        estimates = almon_polynomial(model, [f"z{power}" for power in range(degree + 1)])
        model.fit.require_residuals()
        yield from coefficient_table(estimates, self.inputs.alpha, "almon")
        numbers = terms(r"@c\cdot@j", c=estimates.coefficients[1:], j=powers[-1])
        title = Text("Back to the weights: the last, for example")
        yield Step(title, Tex(r"\widehat\beta_{@q}")(q=lags), numbers, model.weights[-1])

    @section(Text("Do the weights lie on the polynomial?"), when=is_almon)
    def restriction(self) -> Blocks:
        almon, inputs = self.almon.fit, self.inputs
        if inputs.degree == inputs.lags:
            yield Note(Text("A polynomial of this degree passes through any weights, so there is nothing to test."))
            return
        free, test = self.free.fit, almon_test(self.free, inputs.degree)
        yield from test_report(
            test,
            inputs.alpha,
            key="restriction",
            symbol="F",
            h0=Text("the weights lie on a polynomial of degree @degree")(degree=inputs.degree),
            h1=Text("the weights are free"),
            working=[
                nested_f(almon.rss, free.rss, inputs.lags - inputs.degree, free.df, test.statistic)
                if inputs.errors == "classical"
                else Note(Text("Wald's test with Newey–West's covariance: on a short series it rejects too often."))
            ],
            rejected=Text("The polynomial distorts the weights: raise its degree, or change the longest lag."),
            kept=Text("The data do not contradict the polynomial."),
        )
