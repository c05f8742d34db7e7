"""The test of the student's own linear restrictions."""

import numpy as np

from app.calculators.catalog.ols.coefficient_names import Named
from app.calculators.catalog.ols.inference import WALD
from app.calculators.catalog.ols.restriction_syntax import LinearRestrictions, read_restrictions
from app.calculators.common.estimate_display import TERM
from app.calculators.common.regressor_display import sign_before
from app.calculators.framework import Block, Blocks, Col, Data, Grid, Note, Step, Tex, once, section, test_report
from app.stats.arrays import Vector
from app.stats.restrictions import Restricted, restrict
from app.text import Text


class Restrictions(Named):
    @once
    def restricted_to(self) -> LinearRestrictions:
        return read_restrictions(self)

    def in_symbols(self, weights: Vector, value: float) -> Tex:
        source, slots = "", {"value": value}
        for place, column in enumerate(np.flatnonzero(weights).tolist()):
            size = "" if abs(weights[column]) == 1 else f"@{{w{column}}}"
            source += sign_before(weights[column], first=place == 0) + rf"{size}\beta_{{{self.subscript(column)}}}"
            slots[f"w{column}"] = abs(weights[column])
        return Tex(source + "=@value", slots)

    @section(Text("Linear restrictions"), needs="restrictions")
    def restrictions(self) -> Blocks:
        fit, asked = self.fit, self.restricted_to
        found = restrict(fit, asked.weights, asked.values)
        yield Data(restrictions={"weights": asked.weights, "values": asked.values, "rss": found.rss})
        written = [self.in_symbols(*row) for row in zip(asked.weights, asked.values, strict=True)]
        yield from test_report(
            found.test,
            self.inputs.alpha,
            key="restrictions",
            symbol="F",
            h0=written[0] if len(written) == 1 else Text("all the restrictions hold"),
            h1=Text("it does not hold") if len(written) == 1 else Text("at least one fails"),
            rejected=Text("The data contradict the restrictions."),
            kept=Text("The data are consistent with the restrictions, which does not prove them."),
            working=[
                Grid(
                    Col(Text("Restriction"), written),
                    Col(Tex(r"R\widehat\beta-r"), found.gaps, "restrictions.gaps"),
                    most_rows=fit.k,
                ),
                Grid(
                    Col(TERM, fit.names),
                    Col("", [Tex(r"\beta_@j")(j=self.subscript(column)) for column in range(fit.k)]),
                    Col(Text("Free"), fit.coefficients),
                    Col(Text("Restricted"), found.coefficients, "restrictions.coefficients"),
                    most_rows=fit.k,
                ),
                *self.restricted_working(found),
            ],
            chart_first=True,
        )

    def restricted_working(self, found: Restricted) -> list[Block]:
        fit, count, statistic = self.fit, len(found.gaps), found.test.statistic
        if fit.errors == "classical":
            numbers = Tex(r"\frac{(@short-@long)/@q}{@long/@df}")(short=found.rss, long=fit.rss, q=count, df=fit.df)
            meaning = Text("$RSS_R$ is that of the restricted model, and $q$ counts the restrictions.")
            formula = r"\frac{(RSS_R-RSS)/q}{RSS/(n-k)}"
            return [Step(None, "F", formula, numbers, statistic, meaning=meaning, digits=6)]
        formula = r"\frac1q(R\widehat\beta-r)^T\left(R\widehat VR^T\right)^{-1}(R\widehat\beta-r)"
        numbers = Tex(r"\frac{@d^2}{@v}")(d=found.gaps[0], v=found.spread[0, 0])
        if count > 1:
            numbers = Tex(r"\frac1{@q}@row@v^{-1}@d")(q=count, row=found.gaps[None], v=found.spread, d=found.gaps)
        return [Note(WALD), Step(None, "F", formula, numbers, statistic)]
