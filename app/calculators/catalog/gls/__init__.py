"""The `gls` calculator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from app.calculators.catalog.gls.model import GLS
from app.calculators.catalog.gls.serial import SerialSections
from app.calculators.catalog.gls.weights import SHOWN_ROWS, WeightSections
from app.calculators.common.estimate_display import (
    MOST_CELLS,
    caption_of,
    coefficient_table,
    estimate_values,
    interval_chart,
    side_by_side,
)
from app.calculators.common.linear_model import OLS, ROW
from app.calculators.common.observations import ROW_AXIS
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
    section,
)
from app.charts import Chart, Line, Points, Rule
from app.stats.diagnostics.durbin_watson import durbin_watson_statistic
from app.stats.estimates import Estimates
from app.stats.gls import MOST_STEPS
from app.tables.table import short_name
from app.text import Text, verbatim


class GeneralisedLeastSquares(WeightSections, SerialSections):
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

    @section(Text("The transformed rows"))
    def transformed(self) -> Blocks:
        gls, y = self.gls, self.fit.y
        roots = np.ones(gls.n) if gls.weights is None else np.sqrt(gls.weights)
        design, response = gls.design * roots[:, None], gls.y * roots
        if self.is_serial():
            rho, second = self.search.rho, response[int(not self.drops_first_row())]
            numbers = Tex(r"@now-@rho\cdot@before")(now=y[1], rho=rho, before=y[0])
            each = Text("Every column, the ones too, loses ρ times its previous value")
            yield Step(each, "y_2^*", r"y_2-\widehat\rho y_1", numbers, second)
            if self.drops_first_row():
                yield Note(Text("The first row has no previous one and is dropped."))
            else:
                numbers = Tex(r"\sqrt{1-@rho^2}\cdot@y")(rho=rho, y=y[0])
                scaled = Text("The first row is scaled to the same error variance")
                yield Step(scaled, "y_1^*", r"\sqrt{1-\widehat\rho^2}\,y_1", numbers, response[0])
        else:
            each = Text("Every column, the ones too, is multiplied by the root of the weight")
            yield Step(each, "y_1^*", r"\sqrt{w_1}\,y_1", r"@root\cdot@y", response[0], root=roots[0], y=y[0])
        titles = [verbatim("@name*")(name=name) for name in (short_name(self.y_title), "1", *self.design.titles)]
        yield Grid(
            Col(ROW, self.row_numbers[-gls.n :]),
            Col(titles[0], response, key="transformed_y"),
            *(Col(title, column) for title, column in zip(titles[1:], design.T, strict=True)),
            most_rows=SHOWN_ROWS,
        )
        yield Note(Text("OLS on these columns, with no further intercept, gives the GLS coefficients."))
        if self.drops_first_row():
            shrunk = gls.coefficients[0] * (1 - rho)
            yield Step(
                Text("With a plain column of ones, the intercept found must be divided by $1-\\widehat\\rho$"),
                r"\widehat\beta_1",
                Tex(r"\frac{@shrunk}{1-@rho}")(shrunk=shrunk, rho=rho),
                gls.coefficients[0],
            )

    @section(Text("Did it help? The residuals before and after"))
    def residuals(self) -> Blocks:
        gls, ols = self.gls, self.fit
        after = gls.residuals if gls.weights is None else gls.residuals * np.sqrt(gls.weights)
        x, caption = (np.arange(1, ols.n + 1), ROW_AXIS) if self.is_serial() else self.abscissa
        titles = Text("Before: the OLS residuals"), Text("After: the residuals of the transformed rows")
        for color, (title, e) in enumerate(zip(titles, (ols.residuals, after), strict=True)):
            mark = (Line if self.is_serial() else Points)(x[-len(e) :], e, color=color)
            yield Chart(title, caption, Text("Residual e"), Rule(y=0, dashed=False), mark, height=150)
        if self.is_weighted():
            yield Note(Text("With the right weights the second band is level. A funnel that remains calls for others."))
            return
        yield Values(
            Value("durbin_watson.before", Text("$DW$ before"), durbin_watson_statistic(ols), digits=3),
            Value("durbin_watson.after", Text("$DW$ after"), durbin_watson_statistic(gls), digits=3),
        )
        yield Note(
            Text(
                "Fitting ρ itself pulls $DW$ towards 2, so the tables do not apply afterwards. A value still far "
                "from 2 suggests that the errors are not AR(1), or that the model lacks something."
            )
        )
