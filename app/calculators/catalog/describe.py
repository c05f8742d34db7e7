"""Descriptive statistics of one column, and a summary of them all."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

from app.calculators.common.observations import FEW_ROWS, MEAN, ROW_AXIS, factor, points, shift
from app.calculators.common.summary_table import category_table, summary_table
from app.calculators.framework import (
    Blocks,
    Calculator,
    Col,
    Conclusion,
    Data,
    Grid,
    Limits,
    Note,
    Step,
    TableInputs,
    Tex,
    Topic,
    Value,
    Values,
    column,
    once,
    section,
    shown_as,
    slider,
    terms,
)
from app.charts import Axis, Band, Chart, Line, Points, Rule, Segments, Squares, histogram
from app.stats.arrays import Vector
from app.stats.hypothesis import NORMAL
from app.stats.moments import Moments, clean_deviations, deviations, moments, require_variation, share_within
from app.tables.sample import Sample
from app.text import Text, verbatim

VARIANCE = r"\widehat{\var}(y)"
MEAN_IS = Text("mean: @mean")
COUNT = Text("Observations")


class DescribeInputs(TableInputs):
    y: str | None = column(Text("Variable $y$"), required=False, is_guessed=True)
    sigmas: float = slider(1, Text(r"Band: mean $\pm c\,\sigma$"), 0.5, 3, 0.1)
    a: float = factor(Text("Factor $a$"))
    b: float = shift(Text("Shift $b$"))


class Describe(Calculator[DescribeInputs]):
    """`variance` and `sd` divide by n, as the course does; `corrected_variance` and `corrected_sd` divide by n − 1.

    Quantiles interpolate linearly, as in R and `QUARTILE.INC`. Skewness and kurtosis are plain moment ratios, with
    the small-sample forms of spreadsheets beside them. Everything is computed from deviations, so a large level
    costs no digits. With no `y`, only the summary of all the columns is given; each column counts its own filled cells.
    """

    name = "describe"
    topic = Topic.STATISTICS
    title = Text("Descriptive statistics")
    summary = Text("Mean, variance, quantiles and shape of one variable, worked step by step.")
    example: ClassVar = {"data": "wages.csv", "y": "wage"}
    outline = ("variance", "squares", "spread", "quantiles", "shape", "transformation", "variables")
    opens = ("spread", "variance")
    controls = ("y",)
    leads_to = ("tests",)
    limits = Limits(rows=100_000)

    @property
    def variable(self) -> str:
        return self.inputs.y or self.table.names[0]

    def has_variable(self) -> bool:
        return bool(self.inputs.y) or len(self.table.names) == 1

    @once
    def rows(self) -> Sample:
        return self.sample(numbers=[self.variable])

    @once
    def y(self) -> Vector:
        return self.rows.vector(self.variable)

    @once
    def moments(self) -> Moments:
        return moments(self.y)

    @property
    def caption(self) -> str | Text:
        return self.rows.title(self.variable)

    @section(Text("Variance"), when=has_variable)
    def variance(self) -> Blocks:
        y, found = self.y, self.moments
        n, total, at = found.n, found.sum_of_squares, self.rows.row_numbers
        corrected = found.corrected_variance if n > 1 else None
        yield Chart(
            Text("Deviations from the mean"),
            ROW_AXIS,
            self.caption,
            Segments(at, found.mean, at, y, color=1) if n <= FEW_ROWS else None,
            Rule(y=found.mean, color="ink", label=MEAN_IS(mean=found.mean)),
            points(self.rows, None, self.variable),
            height=180,
        )
        yield Values(
            Value("variance", Text("Divisor $n$"), found.variance),
            Value("corrected_variance", Text("Divisor $n-1$"), corrected),
        )
        yield Data(n=n, mean=found.mean, sum_of_squares=total)
        yield Step(
            Text("By the definition"),
            *(VARIANCE, r"\frac1n\sum(y_i-\overline y)^2", r"\frac{@total}{@n}", found.variance),
            total=total,
            n=n,
        )
        yield from self.shortcut()
        if corrected is not None:
            yield Step(
                Text("Corrected variance"),
                *("s^2", r"\frac1{n-1}\sum(y_i-\overline y)^2", r"\frac{@total}{@df}", corrected),
                total=total,
                df=n - 1,
            )
        yield Conclusion(
            Text(
                "The divisor $n$ describes these data. The divisor $n-1$ estimates the population variance without "
                "bias, and is what R and Excel's VAR.S print."
            )
        )

    def shortcut(self) -> Blocks:
        found, mean_square = self.moments, float(np.mean(self.y**2))
        result = mean_square - found.mean**2
        yield Data(mean_square=mean_square)
        if math.isclose(result, found.variance, rel_tol=1e-6):
            yield Step(
                Text("From the mean of the squares"),
                *(VARIANCE, r"\overline{y^2}-(\overline y)^2", "@square-@mean^2", result),
                square=mean_square,
                mean=found.mean,
                digits=6,
            )
            return
        warning = Text(
            r"The shortcut $\overline{y^2}-(\overline y)^2$ fails on these numbers: it subtracts two nearly equal "
            "values, and rounding leaves @result."
        )
        yield Note(warning(result=result))

    @section(Text("Variance term by term"), when=lambda self: self.has_variable() and len(self.rows) <= FEW_ROWS)
    def squares(self) -> Blocks:
        y, found, at, centred = self.y, self.moments, self.rows.row_numbers, clean_deviations(self.y)
        yield Chart(
            Text("Variance: the mean area of a square"),
            replace(ROW_AXIS, limits=(at[0] - 0.5, at[-1] + 1.5)),
            self.caption,
            Squares(at, found.mean, y, color=1),
            Rule(y=found.mean, color="ink", label=MEAN_IS(mean=found.mean)),
            points(self.rows, None, self.variable),
            height=170,
        )
        yield Step(None, r"\sum(y_i-\overline y)^2", terms("@square", square=centred**2), found.sum_of_squares)
        yield Step(None, VARIANCE, r"\frac{@total}{@n}", found.variance, total=found.sum_of_squares, n=found.n)
        yield Grid(
            Col(Tex("y_i"), y, total=y.sum()),
            Col(Tex(r"y_i-\overline y"), centred, key="deviations", total=0),
            Col(Tex(r"(y_i-\overline y)^2"), centred**2, total=found.sum_of_squares),
        )

    @section(Text("Standard deviation"), takes=("sigmas",), when=has_variable)
    def spread(self) -> Blocks:
        y, found, width = self.y, self.moments, self.inputs.sigmas
        bars = histogram(y)
        low, high = found.mean - width * found.sd, found.mean + width * found.sd
        yield Chart(
            Text("Histogram"),
            self.caption,
            Axis(COUNT, whole=True),
            Band([low, high], 0, 1.08 * np.max(bars.size), color=1, label=verbatim("± @c σ")(c=width)),
            bars,
            Rule(x=found.mean, color="ink", label=MEAN),
            height=190,
        )
        yield Values(
            Value(None, Tex(r"\overline y"), found.mean),
            Value("sd", Tex(r"\widehat\sigma"), found.sd),
            Value("share_in_band", Text("In the band"), share_within(y, width), percent=True),
        )
        yield Step(
            None,
            *(r"\widehat\sigma", rf"\sqrt{{{VARIANCE}}}", r"\sqrt{@variance}", found.sd),
            variance=found.variance,
            meaning=Text("The band runs from @low to @high.")(low=low, high=high),
        )
        if found.n > 1:
            yield Step(None, "s", r"\sqrt{s^2}", r"\sqrt{@s2}", found.corrected_sd, s2=found.corrected_variance)
        yield Data(corrected_sd=found.corrected_sd if found.n > 1 else None)
        widths = np.arange(1, 4)
        shares = np.array([share_within(y, each) for each in widths.tolist()])
        yield Data(shares_within_sigmas=shares)
        by_chebyshev = [100 - 100 / c**2 for c in widths]
        yield Grid(
            Col(Text("Band"), [Tex(rf"\pm{each}\sigma") for each in widths]),
            Col(Text("Data"), 100 * shares, digits=3),
            Col(Text("Normal"), 100 - 100 * NORMAL.p_value(widths), digits=3),
            Col(Text("Any"), [shown_as(least, Tex(r"\ge@share")(share=least)) for least in by_chebyshev], digits=3),
            title=Text("The three-sigma rule: % of values in the band"),
        )

    @section(Text("Quantiles"), when=has_variable)
    def quantiles(self) -> Blocks:
        y = np.sort(self.y)
        least, lower, median, upper, most = quartiles = np.quantile(y, [0, 0.25, 0.5, 0.75, 1])
        yield Chart(
            Text("The ordered values"),
            Axis(Text("Level of the quantile"), (0, 1), percent=True),
            self.caption,
            Line(np.linspace(0, 1, y.size), y),
            Points([0.25, 0.5, 0.75], quartiles[1:4], color=1, label=Text("quartiles")),
            height=180,
        )
        yield Values(
            Value("minimum", Text("Minimum"), least),
            Value("lower_quartile", Tex("Q_1"), lower),
            Value("median", Text("Median"), median),
            Value("upper_quartile", Tex("Q_3"), upper),
            Value("maximum", Text("Maximum"), most),
        )
        yield Data(interquartile_range=upper - lower)
        yield Step(
            Text("Interquartile range"),
            *("Q_3-Q_1", "@upper-@lower", upper - lower),
            upper=upper,
            lower=lower,
            meaning=Text(
                "The width of the middle half of the data. The quantile of level $p$ stands at place $1+(n-1)p$ "
                "among the ordered values."
            ),
        )

    @section(Text("Skewness and kurtosis"), when=has_variable)
    def shape_section(self) -> Blocks:
        require_variation(self.y, self.variable)
        found, centred = self.moments, deviations(self.y)
        assert found.kurtosis is not None
        yield Step(
            Text("Skewness"),
            *(r"\frac{\overline{(y-\overline y)^3}}{\widehat\sigma^3}", r"\frac{@moment}{@sd^3}", found.skewness),
            moment=np.mean(centred**2 * centred) if found.skewness else 0,
            sd=found.sd,
            meaning=Text("Positive when the right tail is the longer."),
        )
        yield Step(
            Text("Excess kurtosis"),
            r"\frac{\overline{(y-\overline y)^4}}{\widehat\sigma^4}-3",
            *("@kurtosis-3", found.kurtosis - 3),
            kurtosis=found.kurtosis,
            meaning=Text("Positive when the tails are heavier than normal."),
        )
        yield Data(skewness=found.skewness, kurtosis=found.kurtosis, excess_kurtosis=found.kurtosis - 3)
        yield Values(
            Value("adjusted_skewness", Text("Excel's SKEW"), found.adjusted_skewness),
            Value("adjusted_excess_kurtosis", Text("Excel's KURT"), found.adjusted_excess),
        )

    @section(Text("Scale and shift: $ay+b$"), takes=("a", "b"), when=has_variable)
    def transformation(self) -> Blocks:
        a, b, before = self.inputs.a, self.inputs.b, self.moments
        changed = a * self.y + b
        after = moments(changed)
        means, sds = np.array([before.mean, after.mean]), np.array([before.sd, after.sd])
        # The frame holds what the shift slider can reach, so that moving it moves the dots and not the axis.
        reach = np.concatenate([self.y, changed, a * self.y - 30, a * self.y + 30])
        margin = 0.04 * np.ptp(reach)
        yield Chart(
            Text("The same data before and after"),
            Axis(Text("Value"), (reach.min() - margin, reach.max() + margin)),
            Axis(categories=["y", "ay + b"]),
            Segments(means - sds, [0.25, 1.25], means + sds, [0.25, 1.25], color="ink", bold=True, label="± σ"),
            Points(self.y, np.zeros(before.n)),
            Points(changed, np.ones(before.n), color=1),
            height=140,
        )
        yield Values(
            Value(None, Tex(VARIANCE), before.variance),
            Value("transformed.variance", Tex(r"\widehat{\var}(ay+b)"), after.variance),
        )
        yield Data(transformed={"mean": after.mean, "sd": after.sd})
        slots = {"a": a, "b": b, "variance": before.variance, "mean": before.mean, "sd": before.sd}
        for parts in (
            (r"\widehat{\var}(ay+b)", rf"a^2\,{VARIANCE}", r"@a^2\cdot@variance", after.variance),
            (r"\widehat\sigma_{ay+b}", r"\abs a\,\widehat\sigma", r"\abs{@a}\cdot@sd", after.sd),
            (r"\overline{ay+b}", r"a\overline y+b", r"@a\cdot@mean+@b", after.mean),
        ):
            yield Step(None, *(Tex(part)(**slots) if isinstance(part, str) else part for part in parts))
        yield Conclusion(Text("The shift moves only the mean. The factor enters the variance squared."))

    @section(Text("Summary of all variables"), when=lambda self: len(self.table.names) > 1)
    def variables(self) -> Blocks:
        self.limit(Text("Rows"), len(self.table), self.limits.rows, "data")
        columns = list(self.table.columns.values())
        usable = [each for each in columns if not each.fault and not np.isnan(each.values).all()]
        numeric = [each for each in usable if each.kind == "number"]
        if numeric:
            yield from summary_table([(each.name, each.title, each.values) for each in numeric])
        if others := [each for each in usable if each.kind != "number"]:
            yield category_table(others)
        for each in columns:
            if each not in usable:
                reason = each.fault.message if each.fault else Text("No row has a value for it.")
                yield Note(Text("“@name” is left out. @reason")(name=each.title, reason=reason))
