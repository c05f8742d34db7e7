"""Covariance: where its sign comes from, how it is computed, and how it responds to a change of units."""

import math

import numpy as np

from app.calculators.catalog.correlation.pair import COVARIANCE, Pair
from app.calculators.common.observations import FEW_ROWS
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Note,
    Step,
    Tex,
    Value,
    Values,
    section,
    terms,
)
from app.charts import Axis, Boxes, Chart, Points, Rule
from app.stats.correlation import covariance, pearson
from app.stats.moments import clean_deviations, deviations, require_rows
from app.text import Text

POSITIVE = Text("product > 0")
NEGATIVE = Text("product < 0")
PRODUCT = r"(x_i-\overline x)(y_i-\overline y)"


class CovarianceSections(Pair):
    @section(Text("The sign of the covariance"))
    def quadrants(self) -> Blocks:
        x, y = self.pair
        value, products = covariance(x, y), deviations(x) * deviations(y)
        same, opposite = products >= 0, products < 0
        corners_x, corners_y = (np.array([v.min(), v.max()]) + np.ptp(v) * np.array([-0.08, 0.08]) for v in (x, y))
        yield self.scatter(
            Text("Four quadrants about the means"),
            Boxes(x.mean(), y.mean(), corners_x, corners_y, faint=True),
            Boxes(x.mean(), y.mean(), corners_x, corners_y[::-1], color=1, faint=True),
            Rule(x=x.mean(), y=y.mean()),
            Points(x[same], y[same], label=POSITIVE),
            Points(x[opposite], y[opposite], color=1, label=NEGATIVE),
            dots=False,
        )
        plus, minus = products[same].sum(), -products[opposite].sum()
        yield Values(
            Value("positive_products", Text("Sum of +"), plus),
            Value("negative_products", Text("Sum of −"), -minus),
            Value(None, Tex(COVARIANCE), value),
        )
        yield Step(
            None,
            *(COVARIANCE, rf"\frac1n\sum{PRODUCT}", r"\frac{@plus-@minus}{@n}", value),
            plus=plus,
            minus=minus,
            n=x.size,
            meaning=Text(
                "A point counts as a plus when both its deviations have one sign. This average is the sample's "
                "estimate of the population covariance."
            ),
        )

    @section(Text("Sample covariance"))
    def covariance_section(self) -> Blocks:
        x, y = self.pair
        require_rows(x, 2)
        n, dx, dy, value = x.size, clean_deviations(x), clean_deviations(y), covariance(x, y)
        products, few = dx * dy, n <= FEW_ROWS
        yield self.scatter(
            Text("Each product is an area") if few else Text("The data and their means"),
            Boxes(x.mean(), y.mean(), x[products > 0], y[products > 0], faint=True, label=POSITIVE) if few else None,
            Boxes(x.mean(), y.mean(), x[products < 0], y[products < 0], color=1, label=NEGATIVE) if few else None,
            Rule(x=x.mean(), y=y.mean()),
        )
        yield Values(
            Value("covariance", Text("Divisor $n$"), value),
            Value("corrected_covariance", Text("Divisor $n-1$"), value * n / (n - 1)),
        )
        mean_product = float(np.mean(x * y))
        yield Data(n=n, means=[x.mean(), y.mean()], sum_of_products=n * value, mean_product=mean_product)
        yield Step(Text("By the definition"), rf"\sum{PRODUCT}", terms("@p", p=products), n * value)
        yield Step(None, COVARIANCE, r"\frac{@total}{@n}", value, total=n * value, n=n)
        if math.isclose(mean_product - x.mean() * y.mean(), value, abs_tol=1e-6 * np.abs(products).mean()):
            yield Step(
                Text("From the mean of the products"),
                *(COVARIANCE, r"\overline{xy}-\overline x\cdot\overline y", r"@xy-@x\cdot@y", value),
                xy=mean_product,
                x=x.mean(),
                y=y.mean(),
                digits=6,
            )
        else:
            yield Note(
                Text(r"The shortcut $\overline{xy}-\overline x\cdot\overline y$ loses its digits on these numbers.")
            )
        if few:
            yield Grid(
                Col(Tex("x_i"), x, total=x.sum()),
                Col(Tex("y_i"), y, total=y.sum()),
                Col(Tex(r"x_i-\overline x"), dx, total=0),
                Col(Tex(r"y_i-\overline y"), dy, total=0),
                Col(Tex(r"\times"), products, total=n * value),
            )

    @section(Text("Scale and shift: $ay+b$"), takes=("a", "b"))
    def transformation(self) -> Blocks:
        (x, y), a, b = self.pair, self.inputs.a, self.inputs.b
        changed = a * y + b
        before, after = covariance(x, y), covariance(x, changed)
        yield Chart(
            Text("The same data before and after"),
            self.rows.title(self.names[0]),
            Axis(self.rows.title(self.names[1])),
            Points(x, y, label="y"),
            Points(x, changed, color=1, label="ay + b"),
            Rule(y=y.mean(), color=0),
            Rule(y=changed.mean(), color=1),
            height=190,
        )
        changed_symbol = r"\widehat{\cov}(x,ay+b)"
        yield Values(Value(None, Tex(COVARIANCE), before), Value("transformed.covariance", Tex(changed_symbol), after))
        yield Step(None, changed_symbol, rf"a\,{COVARIANCE}", r"@a\cdot@before", after, a=a, before=before)
        if np.ptp(x) > 0 and np.ptp(changed) > 0:
            verdict = Text(
                "The shift leaves the covariance alone. The correlation keeps its size: @before before, @after after."
            )
            yield Conclusion(verdict(before=pearson(x, y).r, after=pearson(x, changed).r))
        else:
            yield Conclusion(Text("One variable is constant: the covariance is zero and the correlation undefined."))
