"""Critical values and p-values of the four distributions that printed tables give."""

from typing import Literal

import numpy as np

from app.calculators.framework import (
    Blocks,
    Calculator,
    Col,
    Data,
    Grid,
    Inputs,
    Note,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    choice,
    density_chart,
    interval,
    null_symbol,
    once,
    section,
    significance,
    slider,
    test_report,
)
from app.calculators.framework.inputs import ALTERNATIVE, TAILS
from app.charts import Axis, Chart, Line, Points, Rule
from app.problems import Refusal
from app.stats.hypothesis import NORMAL, Alternative, Distribution, Family, HypothesisTest, student
from app.text import Text

SYMBOLS = {"normal": "z", "t": "t", "chi2": r"\chi^2", "f": "F"}
FAMILIES = {
    "normal": Text("standard normal"),
    "t": Text("Student's t"),
    "chi2": Text("chi-squared, χ²"),
    "f": Text("Fisher's F"),
}
DEGREES = Text("Degrees of freedom")
ONE_SIDED = Text("One-sided")
TWO_SIDED = Text("Two-sided")
SHIFTS = {
    "two-sided": Text("a shift either way"),
    "less": Text("a shift to the left"),
    "greater": Text("a shift to the right"),
}
TABLE_LEVELS = (0.1, 0.05, 0.01, 0.001)


class DistributionInputs(Inputs):
    family: Family = choice("t", Text("Distribution"), FAMILIES)
    df: float = slider(10, DEGREES, 1, 60, typed=(1, 1e7), when=lambda inputs: inputs.family != "normal")
    df2: float = slider(
        20,
        Text("Denominator degrees of freedom"),
        *(1, 120),
        typed=(1, 1e7),
        when=lambda inputs: inputs.family == "f",
    )
    statistic: float | None = slider(2.3, Text("Observed statistic"), -4, 8, 0.05, typed=(-1e12, 1e12))
    alternative: Literal["auto", Alternative] = choice(
        "auto",
        ALTERNATIVE,
        {"auto": Text("the usual one")} | TAILS,
        help=Text("Usually two-sided for z and t, and the right tail for χ² and F."),
    )
    alpha: float = significance()


class Distributions(Calculator[DistributionInputs]):
    """Each tail is computed directly, so a tiny p-value keeps its digits.

    Unless `alternative` says otherwise, the normal and t are two-sided, and χ² and F use the right tail. A two-sided
    p-value is twice the smaller tail, and a two-sided critical region has α/2 in each tail. Degrees of freedom may be
    fractional.
    """

    name = "distribution"
    topic = Topic.STATISTICS
    title = Text("Distribution tables")
    summary = Text("Critical values and p-values of the normal, t, χ² and F distributions, shaded on the density.")
    outline = ("p-value", "critical", "degrees")
    opens = ("p-value", "critical")
    controls = ("family", "df", "df2", "statistic", "alternative")

    @once
    def law(self) -> Distribution:
        count = {"normal": 0, "t": 1, "chi2": 1, "f": 2}[self.inputs.family]
        return Distribution(self.inputs.family, (self.inputs.df, self.inputs.df2)[:count])

    @property
    def side(self) -> Alternative:
        if self.inputs.alternative != "auto":
            return self.inputs.alternative
        return "two-sided" if self.law.symmetric else "greater"

    @section(Text("The p-value"), when=lambda self: self.inputs.statistic is not None)
    def p_value(self) -> Blocks:
        law, alpha, side, observed = self.law, self.inputs.alpha, self.side, self.inputs.statistic or 0.0
        if observed < 0 and not law.symmetric:
            negative = Text("A χ² or F statistic cannot be negative.")
            raise Refusal(negative, "statistic")
        test, symbol = HypothesisTest.against(law, observed, side), SYMBOLS[law.family]
        left, right = float(law.lower_tail(observed)), float(law.upper_tail(observed))
        tail = (
            rf"P({symbol}\le@at)" if side == "less" or (side != "greater" and left < right) else rf"P({symbol}\ge@at)"
        )
        parts = [f"2{tail}", r"2\cdot@tail"] if side == "two-sided" else [tail]
        yield density_chart(law, alpha, side, observed, shade_p=True)
        working = Step(
            None,
            *("p", *parts, test.p_value),
            at=observed,
            tail=min(left, right),
            meaning=Text("The probability of a statistic at least this extreme when $H_0$ is true."),
        )
        yield from test_report(
            test,
            alpha,
            key=None,
            symbol=symbol,
            h0=Tex(symbol + r"\sim @law")(law=null_symbol(law)),
            h1=SHIFTS[side],
            rejected=Text("The statistic is in the rejection region."),
            kept=Text("The statistic is outside the rejection region."),
            chart=False,
        )
        yield working
        yield Values(
            Value("lower_tail", Text("Area to the left"), left),
            Value("upper_tail", Text("Area to the right"), right),
            Value("two_sided_p_value", TWO_SIDED, float(law.p_value(observed))),
        )

    @section(Text("Critical values"))
    def critical(self) -> Blocks:
        law, alpha, side = self.law, self.inputs.alpha, self.side
        lower, upper = law.critical(alpha, side)
        yield density_chart(law, alpha, side)
        yield Data(critical_lower=lower, critical_upper=upper)
        area = (r"\alpha/2", alpha / 2) if side == "two-sided" else (r"\alpha", alpha)
        for bound, relation in ((lower, "<"), (upper, ">")):
            if bound is not None:
                yield Step(None, f"P({SYMBOLS[law.family]}{relation}@bound)", *area, bound=bound)
        levels = sorted({*TABLE_LEVELS, alpha}, reverse=True)
        two_sided = [interval(law.lower_quantile(level / 2), law.upper_quantile(level / 2)) for level in levels]
        yield Grid(
            Col(Tex(r"\alpha"), levels, key="table.alpha"),
            Col(Text("Left tail"), [law.lower_quantile(level) for level in levels], key="table.less"),
            Col(Text("Right tail"), [law.upper_quantile(level) for level in levels], key="table.greater"),
            Col(TWO_SIDED, two_sided, key="table.two_sided"),
            highlight=[levels.index(alpha)],
        )

    @section(Text("Critical $t$ and the degrees of freedom"), when=lambda self: self.inputs.family == "t")
    def degrees(self) -> Blocks:
        df, alpha = self.inputs.df, self.inputs.alpha
        areas = (alpha, alpha / 2)
        grid = np.geomspace(min(2, df), max(60, df), 40)
        one_sided = [student(each).upper_quantile(alpha) for each in grid]
        two_sided = [student(each).upper_quantile(alpha / 2) for each in grid]
        now = [self.law.upper_quantile(area) for area in areas]
        limits = [NORMAL.upper_quantile(area) for area in areas]
        yield Chart(
            Text("The tabulated t falls to the normal value"),
            Axis(DEGREES, log=df > 200),
            Axis(Text("Critical value"), (0.9 * limits[0], max(4, 1.1 * now[1]))),
            Rule(y=limits, label=Text("normal")),
            Line(grid, one_sided, label=Text("one-sided")),
            Line(grid, two_sided, color=1, label=Text("two-sided")),
            Points([df, df], now, color="ink", bold=True),
            height=190,
        )
        yield Values(Value("one_sided_critical", ONE_SIDED, now[0]), Value("two_sided_critical", TWO_SIDED, now[1]))
        limit = Text("With infinitely many degrees of freedom they become @one and @two.")
        yield Note(limit(one=limits[0], two=limits[1]))
