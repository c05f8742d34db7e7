"""The fitted equation and its table of coefficients."""

import numpy as np

from app.calculators.catalog.ols.fit_chart import Picture
from app.calculators.catalog.ols.inputs import ERRORS
from app.calculators.common.estimate_display import TERM, coefficient_grid, explain_missing_errors, stars
from app.calculators.common.regressor_display import as_factor, sign_before
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, section
from app.charts import Axis, Bars, Chart, Rule
from app.problems import if_defined
from app.stats.noise import without_noise
from app.tables.design import number_at
from app.text import Text, say

MOST_WRITTEN_TERMS = 8


class Estimates(Picture):
    @section(Text("The fit"))
    def fit_section(self) -> Blocks:
        fit = self.fit
        yield Data(terms=[say(name, "en") for name in fit.names], coefficients=fit.coefficients, n=fit.n, k=fit.k)
        yield Data(rss=fit.rss)
        title = Text("The data and the fitted model")
        yield self.picture(title, self.residual_segments(), *self.fitted_marks(), *self.parallel_marks())
        yield Step(
            None,
            r"\widehat y",
            self.equation(),
            meaning=self.slope_in_words() if self.is_line() and self.inputs.coding == "base" else None,
        )
        if self.inputs.coding == "effects" and self.category_columns:
            yield Note(
                Text("In this coding a category's bracket is 1 for that category, −1 for the base and 0 otherwise.")
            )
        if self.axis and len(self.groups) > 1:
            yield from self.group_lines()
        yield Values(
            Value(None, Tex("n"), fit.n),
            Value("r_squared", Tex("R^2"), if_defined(lambda: fit.r_squared)),
            Value("residual_sd", Tex("S"), if_defined(lambda: fit.variance**0.5)),
        )

    def equation(self) -> Tex:
        fit, source, slots = self.fit, "", dict[str, object]()
        for column, estimate in enumerate(fit.coefficients[:MOST_WRITTEN_TERMS]):
            source += sign_before(estimate, first=column == 0) + f"@b{column} "
            source += f"@x{column} " if column in self.slopes else ""
            slots |= {f"b{column}": abs(estimate), f"x{column}": self.term_symbol(column)}
        return Tex(source + (r"+\dots" if fit.k > MOST_WRITTEN_TERMS else ""), slots)

    def term_symbol(self, column: int) -> object:
        if not self.is_single_term:
            return Tex(r"\cdot @name")(name=as_factor(self.fit.names[column]))
        power = self.subscript(column) - 1
        return Tex(r"\,x^@power")(power=power) if power > 1 else Tex(r"\,x")

    def slope_in_words(self) -> Text:
        slope = self.fit.coefficients[1]
        if np.isin(self.fit.design[:, 1], (0, 1)).all():
            words = Text("Mean $y$ is @base in the group coded 0, and differs from that by @b in the group coded 1.")
            return words(base=self.fit.coefficients[0], b=slope)
        if slope == 0:
            return Text("The line is flat: $x$ does not help to predict $y$.")
        if slope > 0:
            words = Text("Where $x$ is larger by 1, $y$ is on average larger by @b.")
        else:
            words = Text("Where $x$ is larger by 1, $y$ is on average smaller by @b.")
        return words(b=abs(slope))

    def group_lines(self) -> Blocks:
        """Each group's own intercept and slope, when its curve is straight."""
        grid = self.grid()
        heights = np.array([self.curve(grid, group) for group in self.groups])
        if np.abs(np.diff(heights, 2)).max() <= 1e-11 * np.abs(heights).max():
            slopes = (heights[:, -1] - heights[:, 0]) / (grid[-1] - grid[0])
            intercepts = heights[:, 0] - slopes * grid[0]
            yield Grid(
                Col(Text("Group"), [group.label for group in self.groups], "groups.names"),
                Col(Text("Intercept"), intercepts, "groups.intercepts"),
                Col(Text("Slope"), slopes, "groups.slopes"),
            )
            if len(self.groups) == 2:
                yield self.gap_between_lines(
                    float(np.diff(intercepts)[0]), float(without_noise(np.diff(slopes)[0], 1e3 * np.abs(slopes).max()))
                )

    def gap_between_lines(self, shift: float, turn: float) -> Step:
        title = Text("The second line less the first")
        if not turn:
            return Step(title, r"\Delta\widehat y", shift)
        gap = Tex(r"@shift+@turn\,x")(shift=shift, turn=turn)
        point = if_defined(lambda: self.point) or {}
        if not self.axis or self.axis not in point:
            return Step(title, r"\Delta\widehat y", gap)
        x = number_at(self.axis, point)
        return Step(title, r"\Delta\widehat y", gap, Tex(r"@shift+@turn\cdot@x", gap.slots)(x=x), shift + turn * x)

    @section(Text("Coefficient table"))
    def coefficients(self) -> Blocks:
        fit, alpha = self.fit, self.inputs.alpha
        errors, t_values, p_values = self.errors_t_and_p()
        yield Data(p_values=p_values, df=fit.df, standard_errors=errors, t_values=t_values)
        yield coefficient_grid(fit.names, fit.coefficients, errors, t_values, p_values)
        significant, critical = fit.p_values < alpha, fit.null.upper_quantile(alpha / 2)
        yield from explain_missing_errors(fit.names, errors)
        yield Chart(
            Text("Estimates in standard errors"),
            Text("t statistic"),
            Axis(categories=fit.names),
            Bars(np.arange(fit.k), t_values, horizontal=True, width=0.55),
            Rule(x=[-critical, critical], color="bad", label=Text("critical ±@t")(t=critical)),
            height=50 + 18 * fit.k,
        )
        lower, upper = fit.intervals(alpha)
        yield Grid(
            Col(TERM, fit.names),
            Col(Text("From"), lower, "interval_lower"),
            Col(Text("To"), upper, "interval_upper"),
            Col(Text("Stars"), [stars(p_value) for p_value in p_values]),
            title=Text("@level% confidence intervals")(level=100 * (1 - alpha)),
            most_rows=fit.k,
        )
        if not np.isnan(errors[self.slopes]).all():
            yield self.significance_in_words([fit.names[column] for column in self.slopes if significant[column]])
        yield Note(
            Text("Stars: *** p < 0.001, ** p < 0.01, * p < 0.05. Degrees of freedom: @df. Standard errors: @kind.")(
                df=fit.test_df, kind=ERRORS[fit.errors]
            )
        )
        if fit.errors == "hac":
            yield Values(Value("lags", Text("Lags"), fit.lags))
        if fit.clusters is not None:
            yield from self.cluster_working()

    def cluster_working(self) -> Blocks:
        fit, count = self.fit, self.fit.test_df + 1
        yield Values(Value("clusters", Text("Clusters $G$"), count), Value("test_df", Tex("G-1"), fit.test_df))
        yield Step(
            Text("Covariance of the estimates"),
            r"\widehat V(\widehat\beta)",
            r"c\,(X^TX)^{-1}\sum_{g=1}^GX_g^Te_ge_g^TX_g\,(X^TX)^{-1}",
            meaning=None if fit.weights is None else Text("Each row is first multiplied by the root of its weight."),
        )
        yield Step(
            None,
            "c",
            r"\frac G{G-1}\cdot\frac{n-1}{n-k}",
            Tex(r"\frac{@g}{@g-1}\cdot\frac{@n-1}{@n-@k}")(g=count, n=fit.n, k=fit.k),
            count / (count - 1) * (fit.n - 1) / fit.df,
        )

    def significance_in_words(self, names: list[object]) -> Conclusion:
        if names:
            words = Text(r"Significant at $\alpha=@alpha$, with any other regressors held fixed: @names.")
        else:
            words = Text(r"No regressor is significant by itself at $\alpha=@alpha$.")
        return Conclusion(words(alpha=self.inputs.alpha, names=names))

    @section(Text("Standardised coefficients"))
    def standardised(self) -> Blocks:
        fit, first = self.fit, self.slopes[0]
        names, scaled = fit.names[first:], fit.standardised_coefficients[first:]
        yield Chart(
            Text("Effects on a common scale"),
            Text("Sd of y per sd of the regressor"),
            Axis(categories=names),
            Bars(np.arange(len(names)), scaled, horizontal=True, width=0.55),
            height=55 + 20 * len(names),
        )
        yield Grid(
            Col(TERM, names),
            Col(Tex(r"\widehat\beta"), fit.coefficients[first:]),
            Col(Tex(r"\widehat\beta^*"), scaled, "standardised_coefficients"),
            most_rows=fit.k,
        )
        total_weight = fit.sum_of_squares(np.ones(fit.n)) * (fit.n - 1) / fit.n
        sx, sy = (
            (fit.sum_of_squares(fit.centred(each)) / total_weight) ** 0.5 for each in (fit.design[:, first], fit.y)
        )
        meaning = Text("Other things equal, one standard deviation more of “@name” changes mean $y$ by $@b\\,s_y$.")
        yield Step(
            None,
            r"\widehat\beta_@j^*",
            r"\widehat\beta_@j\,\frac{s_x}{s_y}",
            r"@b\cdot\frac{@sx}{@sy}",
            scaled[0],
            j=2,
            b=fit.coefficients[first],
            sx=sx,
            sy=sy,
            meaning=meaning(name=names[0], b=scaled[0]),
        )
        if self.is_line():
            yield Note(Text("With one regressor this is the correlation $r$, and $R^2=r^2=@r2$.")(r2=fit.r_squared))
