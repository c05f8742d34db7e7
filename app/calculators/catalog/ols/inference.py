"""Tests and intervals for the coefficients: one at a time, all together, or a chosen few."""

import numpy as np

from app.calculators.catalog.ols.coefficient_names import Named
from app.calculators.common.hypotheses import hypotheses
from app.calculators.framework import (
    Block,
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Note,
    Step,
    Tex,
    section,
    test_report,
)
from app.charts import Axis, Chart, Labels, Points, Rule, Segments
from app.stats.hypothesis import HypothesisTest
from app.text import Text

SOME_NOT_ZERO = Text("at least one is not zero")
WALD = Text("With robust errors $F$ is Wald's statistic, which cannot be had from sums of squares.")


class Inference(Named):
    @section(Text("$t$ test of a coefficient"), takes=("coefficient", "value", "alternative"))
    def t_test(self) -> Blocks:
        fit, inputs, column = self.fit, self.inputs, self.tested
        test = fit.t_test(column, inputs.value, inputs.alternative)
        slots = {"j": self.subscript(column), "c": inputs.value, "name": fit.names[column]}
        if inputs.value == 0 and inputs.alternative == "two-sided":
            rejected = Text(r"$\beta_@j$ (@name) is statistically significant.")
        else:
            rejected = Text(r"The data contradict $\beta_@j=@c$ (@name).")
        kept = Text(r"The data are consistent with $\beta_@j=@c$ (@name), which does not prove it.")
        h0, h1 = hypotheses(rf"\beta_{{{self.subscript(column)}}}", inputs.value, inputs.alternative)
        step = Step(
            None,
            "t",
            Tex(r"\frac{\widehat\beta_@j-c}{\se(\widehat\beta_@j)}", slots),
            Tex(r"\frac{@b-@c}{@se}", slots)(b=fit.coefficients[column], se=fit.standard_errors[column]),
            test.statistic,
        )
        yield from test_report(
            test,
            inputs.alpha,
            key="t_test",
            symbol="t",
            h0=h0,
            h1=h1,
            rejected=rejected(**slots),
            kept=kept(**slots),
            working=[step],
            chart_first=True,
        )

    @section(Text("Confidence interval"), takes=("coefficient",))
    def interval(self) -> Blocks:
        fit, alpha, column = self.fit, self.inputs.alpha, self.tested
        fit.require_error(column)
        estimate, error = fit.coefficients[column], fit.standard_errors[column]
        lower, upper = (ends[column] for ends in fit.intervals(alpha))
        critical, level, j = fit.null.upper_quantile(alpha / 2), 100 * (1 - alpha), self.subscript(column)
        yield Data(critical_t=critical)
        yield Chart(
            Text("The coefficient “@name”")(name=fit.names[column]),
            Text("Value of the coefficient"),
            Axis(limits=(-1, 1.4), hidden=True),
            Rule(x=0),
            Segments(lower, 0, upper, 0, label=Text("@level% interval")(level=level)),
            Segments(estimate - error, 0, estimate + error, 0, color=1, bold=True, label="± se"),
            Points([estimate], [0], color="ink"),
            Labels([lower, upper, estimate], [0.15] * 3, [lower, upper, estimate]),
            height=100,
        )
        yield Grid(
            Col(self.estimate_symbol(column), [estimate]),
            Col(Tex(r"\se"), [error]),
            Col(Tex(r"t=\widehat\beta_@j/\se")(j=j), [fit.t_values[column]]),
            Col(Tex("p"), [fit.p_values[column]], digits=3),
        )
        yield Step(
            None,
            rf"\widehat\beta_@j\pm {self.critical_symbol}\,\se(\widehat\beta_@j)",
            r"@b\pm@t\cdot@se",
            "(@ends)",
            j=j,
            b=estimate,
            t=critical,
            se=error,
            ends=[lower, upper],
        )
        if lower <= 0 <= upper:
            words = Text("The interval includes zero: the data do not even settle the sign.")
        else:
            words = Text("Zero is outside the interval: the coefficient is significant.")
        yield Conclusion(words)

    @section(Text("$F$ test of the whole regression"))
    def f_test(self) -> Blocks:
        fit, count = self.fit, len(self.slopes)
        test, restrictions = fit.f_test, "(k-1)" if fit.intercept else "k"
        working: list[Block] = [Note(WALD)]
        if fit.errors == "classical":
            formula = rf"\frac{{R^2/{restrictions}}}{{(1-R^2)/(n-k)}}"
            numbers = Tex(r"\frac{@r2/@q}{@rest/@df}")(r2=fit.r_squared, rest=fit.rss / fit.tss, q=count, df=fit.df)
            working = [Step(None, "F", formula, numbers, test.statistic)]
        yield from test_report(
            test,
            self.inputs.alpha,
            key="f_test",
            symbol="F",
            h0=Tex({1: r"\beta_2=0", 2: r"\beta_2=\beta_3=0"}.get(count, r"\beta_2=\dots=\beta_@last=0"))(
                last=count + 1
            ),
            h1=SOME_NOT_ZERO if count > 1 else Tex(r"\beta_2\ne0"),
            rejected=Text("The regression as a whole is significant."),
            kept=Text("A fit this good could have come about by chance."),
            working=working + self.as_t_squared(list(self.slopes), test),
            chart_first=True,
        )

    def as_t_squared(self, columns: list[int], test: HypothesisTest) -> list[Block]:
        if len(columns) > 1:
            return []
        return [Step(None, "t^2", "@t^2", test.statistic, "F", t=self.fit.t_values[columns[0]])]

    @section(Text("Nested models"), needs="drop")
    def nested(self) -> Blocks:
        fit, dropped = self.fit, self.dropped
        test, kept = fit.joint_test(dropped), [column for column in self.slopes if column not in dropped]
        short_rss = self.submodel(kept).rss if kept else fit.tss
        working: list[Block] = [
            Grid(
                Col(Text("Model"), [Text("short"), Text("long")]),
                Col(Tex("n-k"), np.array([fit.df + len(dropped), fit.df])),
                Col(Tex("RSS"), [short_rss, fit.rss], digits=6),
            )
        ]
        if fit.errors == "classical":
            numbers = Tex(r"\frac{(@short-@long)/@q}{@long/@df}")(
                short=short_rss, long=fit.rss, q=len(dropped), df=fit.df
            )
            working.append(Step(None, "F", r"\frac{(RSS_0-RSS_1)/q}{RSS_1/(n-k)}", numbers, test.statistic))
        else:
            working.append(Note(WALD))
        names = [fit.names[column] for column in dropped]
        yield Data(restricted_rss=short_rss)
        yield from test_report(
            test,
            self.inputs.alpha,
            key="nested",
            symbol="F",
            h0=Text("zero coefficients on @names")(names=names),
            h1=SOME_NOT_ZERO,
            rejected=Text("The short model fits significantly worse."),
            kept=Text("The data do not contradict the short model."),
            working=working + self.as_t_squared(dropped, test),
            chart_first=True,
        )
