"""Pearson's and Spearman's coefficients of the first pair, with their tests and intervals."""

import numpy as np

from app.calculators.catalog.correlation.pair import COVARIANCE, Pair
from app.calculators.common.hypotheses import hypotheses
from app.calculators.framework import Blocks, Conclusion, Data, Step, Tex, Value, Values, once, section, test_report
from app.calculators.framework.hypothesis_report import P_VALUE
from app.charts import Chart, Line, Points, Rule
from app.stats.correlation import Correlation, covariance, pearson, ranks, spearman
from app.stats.moments import moments
from app.text import Text


class CoefficientSections(Pair):
    @once
    def linear(self) -> Correlation:
        return pearson(*self.pair, self.names)

    @section(Text("Correlation coefficient"), main=True)
    def coefficient(self) -> Blocks:
        (x, y), r = self.pair, self.linear.r
        yield self.scatter(Text("Scatter plot"), Rule(x=x.mean(), y=y.mean()))
        yield Values(
            Value("pearson.r", Tex("r"), r),
            Value(None, Tex(COVARIANCE), covariance(x, y)),
            Value(None, P_VALUE, self.linear.test(self.inputs.alternative).p_value) if x.size > 2 else None,
        )
        variances = [moments(x).variance, moments(y).variance]
        yield Data(variances=variances)
        yield Step(
            None,
            "r",
            rf"\frac{{{COVARIANCE}}}{{\sqrt{{\widehat{{\var}}(x)\,\widehat{{\var}}(y)}}}}",
            *(r"\frac{@covariance}{\sqrt{@first\cdot@second}}", r),
            covariance=covariance(x, y),
            first=variances[0],
            second=variances[1],
        )
        meaning = Text(
            "A straight line accounts for $r^2$ = @share% of the variance of either variable. "
            "A curved relation or an outlier shows only on the plot."
        )
        yield Conclusion(meaning(share=round(100 * r * r, 1)))

    @section(Text("Is the correlation significant?"))
    def significance(self) -> Blocks:
        yield from self.inference(self.linear, "pearson", "r", r"\rho")

    @section(Text("Spearman's rank correlation"))
    def spearman_section(self) -> Blocks:
        found = spearman(*self.pair, self.names)
        first, second = map(ranks, self.pair)
        rank = Text("Rank: @name")
        across, upward = (rank(name=self.rows.title(name)) for name in self.names)
        yield Chart(Text("Ranks in place of values"), across, upward, Points(first, second))
        yield Data(spearman={"r": found.r})
        yield Step(
            Text("Pearson's formula on the ranks $u$, $v$"),
            "r_s",
            r"\frac{\widehat{\cov}(u,v)}{\widehat\sigma_u\widehat\sigma_v}",
            *(r"\frac{@covariance}{@first\cdot@second}", found.r),
            covariance=covariance(first, second),
            first=moments(first).sd,
            second=moments(second).sd,
        )
        yield from self.inference(found, "spearman", "r_s", r"\rho_s")

    @section(Text("Regression to the mean"))
    def to_the_mean(self) -> Blocks:
        (x, y), r = self.pair, self.linear.r
        ends, top = np.array([x.min(), x.max()]), x >= np.quantile(x, 0.75)
        before, after, scale = x[top].mean(), y[top].mean(), y.std() / x.std()
        as_extreme = scale * (ends - x.mean())
        predicted = y.mean() + r * scale * (before - x.mean())
        yield self.scatter(
            Text("Where the leaders end up"),
            Line(ends, y.mean() + as_extreme, color="muted", dashed=True, label=Text("if r = 1")),
            Line(ends, y.mean() + r * as_extreme, color=2, label=Text("regression")),
            Points(x[~top], y[~top], faint=True),
            Points(x[top], y[top], color=1, label=Text("top quarter")),
            dots=False,
        )
        yield Values(
            Value("to_the_mean.x", Text("Leaders' $x$"), before),
            Value("to_the_mean.y", Text("Their $y$"), after),
            Value("to_the_mean.predicted", Text("Predicted"), predicted),
        )
        yield Step(
            None,
            r"\widehat y",
            r"\overline y+r\frac{s_y}{s_x}(x-\overline x)",
            r"@y+@r\cdot@scale\cdot(@top-@x)",
            predicted,
            y=y.mean(),
            r=r,
            scale=scale,
            top=before,
            x=x.mean(),
            meaning=Text(
                "The leaders are the top quarter by $x$. In standard deviations, the regression expects them to "
                "keep a share $r$ of their lead."
            ),
        )

    def inference(self, found: Correlation, key: str, symbol: str, parameter: str) -> Blocks:
        alpha, test = self.inputs.alpha, found.test(self.inputs.alternative)
        h0, h1 = hypotheses(parameter, 0, test.alternative)
        formula = rf"{symbol}\sqrt{{\frac{{n-2}}{{1-{symbol}^2}}}}"
        yield from test_report(
            test,
            alpha,
            key=key,
            symbol="t",
            h0=h0,
            h1=h1,
            working=[
                Step(None, "t", formula, r"@r\sqrt{\frac{@df}{1-@r^2}}", test.statistic, r=found.r, df=found.n - 2)
            ],
            rejected=Text("The correlation is significant."),
            kept=Text("Chance alone could give this coefficient."),
            chart=not found.of_ranks,
            chart_first=True,
        )
        if found.n > 3:
            low, high = found.interval(alpha)
            yield Data(**{key: {"interval": [low, high]}})
            yield Step(
                Text("@level% interval by Fisher's transformation")(level=100 * (1 - alpha)),
                *(parameter, r"\in[@ends]"),
                ends=[low, high],
            )
