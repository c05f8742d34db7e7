"""The `gls` calculator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from app.calculators.catalog.gls.model import GLS
from app.calculators.catalog.gls.serial import SerialSections
from app.calculators.catalog.gls.transformation import TransformationSections
from app.calculators.catalog.gls.weights import WeightSections
from app.calculators.common.estimate_display import (
    MOST_CELLS,
    caption_of,
    coefficient_table,
    estimate_values,
    interval_chart,
    side_by_side,
)
from app.calculators.common.linear_model import OLS
from app.calculators.framework import (
    Blocks,
    Conclusion,
    Data,
    Limits,
    Note,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    section,
)
from app.stats.estimates import Estimates
from app.stats.gls import MOST_STEPS
from app.text import Text, verbatim


class GeneralisedLeastSquares(WeightSections, SerialSections, TransformationSections):
    """The model has an intercept. `fgls` regresses ln e² on the regressors once, and weights each row by the reciprocal
    of the exponential of that fit; known weights go into `ols`. `cochrane-orcutt` drops the first row and
    `prais-winsten` scales it by √(1 − ρ²). Both follow the table's dates, or else its order, and refuse a gap or a
    panel. ρ is the slope of the residuals on their lag, iterated until it moves by less than 10⁻¹⁰; |ρ| ≥ 0.9999,
    or a ρ still rising above 0.99 at the last iteration, has no answer.
    `two_step` stops at the first ρ. The intercept is the original equation's.

    The page and a pinned model report `gls_robust`. For `fgls` it has HC3 errors, which hold even if the variance is
    not the one modelled. For the AR(1) methods it has each estimate's root mean squared error, averaged over
    |ρ| < 1 − 1/(10n) by the restricted likelihood. The top-level `standard_errors`, with their tests and intervals,
    are the textbook's: the transformed regression's, which take the weights or ρ as known. Both have that
    regression's rows less k degrees of freedom. `ols_robust` has HC3 errors beside `fgls`, and Newey–West's beside
    the others.
    """

    name = "gls"
    topic = Topic.REGRESSION
    title = Text("Generalised least squares")
    summary = Text("Estimated weights, Cochrane–Orcutt and Prais–Winsten, beside OLS.")
    example: ClassVar = {"data": "food-spending", "y": "food", "x": ["income"], "funnel": 1.5}
    outline = (
        "comparison",
        "coefficients",
        "weights",
        "iterations",
        "transformed",
        "residuals",
        "hildreth-lu",
        "differences",
    )
    opens = ("comparison", "weights", "iterations")
    controls = ("method", "y", "x")
    leads_to = ("ols", "diagnostics", "cointegration")
    limits = Limits(
        columns=30,
        work=Text("Rows × regressors ≤ @cells; up to @steps iterations.")(cells=MOST_CELLS, steps=MOST_STEPS),
    )

    @classmethod
    def example_for(cls, given: Mapping[str, Any]) -> Mapping[str, object]:
        if given.get("method") in ("cochrane-orcutt", "prais-winsten"):
            return {"data": "fuel-demand", "y": "sales", "x": ["price"]}
        return cls.example

    @section(Text("OLS and GLS"))
    def comparison(self) -> Blocks:
        gls, ols, alpha, serial = self.gls, self.fit, self.inputs.alpha, self.is_serial()
        robust = verbatim("@method, @errors")(method=OLS, errors="HAC" if serial else "HC3")
        sandwich = Estimates.of(replace(ols, errors="hac" if serial else "hc3"))
        models = {OLS: Estimates.of(ols), robust: sandwich, GLS: self.estimates}
        yield interval_chart(models, ols.names[1], caption_of(self.rows, ols.names[1]), alpha)
        if serial:
            yield Values(
                Value("rho", Tex(r"\widehat\rho"), self.search.rho),
                Value(None, Text("Iterations"), len(self.search.rhos)),
            )
        yield side_by_side(models, ols.names)
        yield Data(n=gls.n, **estimate_values(Estimates.of(gls), alpha))
        yield Data(ols=estimate_values(models[OLS], alpha), ols_robust=estimate_values(models[robust], alpha))
        for caution in self.serial_cautions() if serial else self.weight_cautions():
            yield Conclusion(caution, tone="bad")
        note = Text(
            "Judge the gain against OLS with robust errors: its usual ones assume independent errors of one variance. "
            "The GLS standard errors here are robust too (@kind)."
        )
        yield Note(note(kind=self.errors_title))

    @section(Text("The GLS coefficients"))
    def coefficients(self) -> Blocks:
        gls, alpha = self.gls, self.inputs.alpha
        yield Note(
            Text("With standard errors that allow for the error in ρ, averaged over its values by their likelihood:")
            if self.is_serial()
            else Text("With HC3 errors, which hold in a large sample even if the weights are wrong:")
        )
        yield from coefficient_table(self.estimates, alpha, "gls_robust")
        yield Note(
            Text("As worked by hand: the transformed regression's own errors, which take the transformation as known.")
        )
        yield from coefficient_table(Estimates.of(gls), alpha, None)
        yield Step(
            Text("From the transformed rows"),
            "S^2",
            r"\frac{RSS^*}{n-1-k}" if self.drops_first_row() else r"\frac{RSS^*}{n-k}",
            Tex(r"\frac{@rss}{@df}")(rss=gls.rss, df=gls.df),
            gls.variance,
        )
        yield Data(rss=gls.rss, variance=gls.variance)
        yield Note(Text("The transformed regression has another response, so its $R^2$ is not comparable with OLS's."))
