"""The curves themselves: a logistic curve by hand, odds, and the links compared."""

import math

import numpy as np

from app.calculators.catalog.binary.model import (
    INDEX,
    LINKS,
    PROBABILITY,
    SHARES,
    SWEEP_POINTS,
    BinaryBase,
    LinkName,
    to_probability,
)
from app.calculators.common.estimate_display import TERM, caption_of
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, section
from app.charts import Axis, Chart, Line, Points, Rule, Segments
from app.stats.binary.links import LOGIT
from app.text import Text, verbatim

ODDS, LOG_ODDS = Text("Odds"), Text("Logit")
LINK_FORMULAS: dict[LinkName, str] = {"logit": r"\ln\frac\mu{1-\mu}", "probit": r"\Phi^{-1}(\mu)", "identity": r"\mu"}


class Curves(BinaryBase):
    @section(Text("A logistic curve by hand"), when=BinaryBase.has_one_column, takes=("b1", "b2", "point"))
    def curve(self) -> Blocks:
        b1, b2, column = self.inputs.b1, self.inputs.b2, self.design.matrix[:, 0]
        x = np.linspace(column.min(), column.max(), SWEEP_POINTS)
        point = float(np.median(column)) if self.inputs.point is None else self.inputs.point
        z = b1 + b2 * point
        p, slope = LOGIT.probability(np.array([z]))[0], b2 * LOGIT.density(np.array([z]))[0]
        yield Chart(
            Text("The logistic function of β₁ + β₂x"),
            caption_of(self.rows, self.design.titles[0]),
            PROBABILITY,
            *self.observed(column),
            Rule(y=0.5),
            Line(x, LOGIT.probability(b1 + b2 * x), bold=True, label=Text("your curve")),
            Points([point], [p], color=1, bold=True, label=verbatim("x = @x")(x=point)),
            height=210,
        )
        margins = np.where(self.outcome, 1, -1) * (b1 + b2 * column)
        yield Values(
            Value("curve.midpoint", Text("Midpoint"), -b1 / b2 if b2 else None),
            Value(None, Text("Slope at midpoint"), b2 / 4),
            Value("curve.log_likelihood", Tex(r"\ln L"), LOGIT.derivatives(margins)[0]),
        )
        yield Data(curve={"index": z, "probability": p, "slope": slope})
        at = Text("At $x=@x$")(x=point)
        yield Step(at, "z", r"\beta_1+\beta_2x", r"@b1+@b2\cdot@x", round(z, 12), b1=b1, b2=b2, x=point)
        yield Step(None, "F(z)", r"\frac1{1+e^{-z}}", r"\frac1{1+e^{@minus}}", p, minus=round(-z, 12))
        yield Step(
            Text("The slope at that point"),
            r"\beta_2F(1-F)",
            Tex(r"@b2\cdot@p\cdot@rest")(b2=b2, p=p, rest=1 - p),
            slope,
        )

    @section(Text("Probability, odds and logit"), takes=("probability",))
    def odds(self) -> Blocks:
        p = self.inputs.probability
        odds, z = p / (1 - p), np.linspace(-5, 5, 61)
        logit = math.log(odds)
        yield Chart(
            Text("The logit stretches (0, 1) over the whole line"),
            Axis(Text("Probability p"), (0, 1)),
            Axis(Text("Odds and logit"), (-5, 6)),
            Rule(y=0),
            Line(LOGIT.probability(z), np.exp(z), color=1, label=ODDS),
            Line(LOGIT.probability(z), z, bold=True, label=LOG_ODDS),
            Segments([p], [-5], [p], [min(odds, 6)], color="muted", dashed=True),
            Points([p], [odds], color=1, bold=True),
            Points([p], [logit], bold=True),
            height=215,
        )
        yield Values(Value(None, Tex("p"), p), Value("odds", ODDS, odds), Value("log_odds", LOG_ODDS, logit))
        yield Step(None, r"\operatorname{logit}p", r"\ln\frac p{1-p}", r"\ln\frac{@p}{@rest}", logit, p=p, rest=1 - p)
        yield Step(Text("And back"), "p", r"\frac1{1+e^{@minus}}", 1 / (1 + math.exp(-logit)), minus=-logit)

    def link_line(self, link: LinkName) -> Line:
        curve = self.predicted(link, self.sweep)
        return Line(self.along, curve, color=list(LINKS).index(link), dashed=link == "probit", label=LINKS[link])

    @section(Text("Probit and logit compared"))
    def probit_logit(self) -> Blocks:
        logit, probit = self.logit.estimates, self.probit.estimates
        title = Text("Two models, almost one curve")
        yield self.sweep_chart(title, self.link_line("logit"), self.link_line("probit"))
        yield Grid(
            Col(TERM, logit.names),
            Col(LINKS["logit"], logit.coefficients, key="logit.coefficients", digits=3),
            Col(LINKS["probit"], probit.coefficients, key="probit.coefficients", digits=3),
            Col(Text("ratio"), logit.coefficients / probit.coefficients, key="logit_to_probit", digits=3),
        )
        gap = float(np.abs(self.logit.probabilities - self.probit.probabilities).max())
        yield Data(largest_gap=gap)
        verdict = Text("In no row do the two models' probabilities differ by more than @gap.")
        yield Conclusion(verdict(gap=gap))

    @section(Text("Three links on the same data"))
    def links(self) -> Blocks:
        title = Text("The linear, logit and probit models")
        yield self.sweep_chart(title, Rule(y=[0, 1]), *map(self.link_line, LINKS))
        effects = [self.average_effects(fit).coefficients[0] for fit in (self.logit, self.probit)]
        yield Grid(
            Col(Text("Link", context="of a binary model, short"), list(LINKS.values())),
            Col(Tex(r"g(\mu)"), [Tex(LINK_FORMULAS[link]) for link in LINKS]),
            Col(Tex(r"\widehat\beta_2"), [self.estimates(link).coefficients[1] for link in LINKS], digits=3),
            Col(Text("Mean effect"), [*effects, self.linear_effects[0]], key="links.effects", digits=3),
        )
        outside = int(np.count_nonzero((self.linear.fitted < 0) | (self.linear.fitted > 1)))
        yield Data(links={"outside": outside})
        verdict = Text(
            "The line's “probability” is outside [0, 1] in @outside of @n rows. That of logit or probit never is."
        )
        yield Conclusion(verdict(outside=outside, n=len(self.outcome)))

    @section(Text("The response scale and the link scale"))
    def scales(self) -> Blocks:
        link = self.inputs.link
        if self.has_one_column() and self.variables.are_the_columns:
            along, title, x, z = self.first, self.first_title, self.along, self.index(link, self.sweep)
        else:
            along, title = self.index(link, self.design.matrix), INDEX
            x = z = np.linspace(along.min(), along.max(), 61)
        centres, shares = self.shares(along)
        linked = self.fit.link.index(shares) if self.has_likelihood() else shares
        yield Chart(
            Text("On the response scale"),
            title,
            PROBABILITY,
            Points(centres, shares, color="ink"),
            Line(x, to_probability(link, z)),
            height=150,
        )
        yield Chart(
            Text("On the link scale: a straight line"),
            title,
            "g(P)",
            Points(centres, linked, color="ink", label=SHARES),
            Line(x, z, label=LINKS[link]),
            height=150,
        )
        yield Step(None, r"g(\mu)", LINK_FORMULAS[link], r"x^T\widehat\beta")
        if not np.isfinite(linked).all():
            yield Note(
                Text(
                    "A group of all zeros or all ones is missing from the second chart: its $g$ is infinite. That is "
                    "why the link is applied to the mean and not to $y$."
                )
            )
