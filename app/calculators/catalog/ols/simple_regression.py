"""Simple regression worked by hand: the estimates, the normal equations and the standard errors."""

from dataclasses import dataclass

import numpy as np

from app.calculators.catalog.ols.fit_chart import Picture
from app.calculators.catalog.ols.model import Model
from app.calculators.common.linear_model import OLS
from app.calculators.common.observations import FEW_ROWS
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Step,
    Tex,
    Value,
    Values,
    once,
    section,
    terms,
)
from app.charts import Band, Line, Mark, Points, Rule, Segments, Squares
from app.stats.arrays import Vector
from app.stats.moments import deviations
from app.stats.noise import without_noise
from app.text import Text

SXX = r"\sum(x_i-\overline x)^2"
ERROR_VARIANCE = Text("Error variance")


@dataclass(frozen=True, slots=True)
class Centred:
    x: Vector
    dx: Vector
    dy: Vector
    sxx: float
    sxy: float


class SimpleLine(Picture):
    @once
    def centred(self) -> Centred:
        x = self.fit.design[:, 1]
        dx, dy = deviations(x), deviations(self.fit.y)
        return Centred(x, dx, dy, float(dx @ dx), float(without_noise(dx @ dy, np.abs(dx) @ np.abs(dy))))

    def is_drawn_line(self) -> bool:
        return self.is_line() and self.is_single_term

    def has_classical_errors(self) -> bool:
        return self.is_drawn_line() and self.is_classical_line()

    @section(Text("Estimates from the covariance"), when=is_drawn_line)
    def estimates(self) -> Blocks:
        fit, sums = self.fit, self.centred
        intercept, slope = fit.coefficients
        mx, my, cov, var = sums.x.mean(), fit.y.mean(), sums.sxy / fit.n, sums.sxx / fit.n
        yield Data(x_mean=mx, y_mean=my, covariance_xy=cov, x_variance=var, sxx=sums.sxx, sxy=sums.sxy)
        yield self.picture(
            Text("The line passes through the means"),
            Rule(x=mx, y=my, label=Text("means")),
            *self.fitted_marks(),
            height=180,
        )
        yield Step(
            None,
            r"\widehat\beta_2",
            r"\frac{\widehat{\cov}(x,y)}{\widehat{\var}(x)}",
            r"\frac{@cov}{@var}",
            slope,
            cov=cov,
            var=var,
        )
        yield Step(
            None,
            r"\widehat\beta_1",
            r"\overline y-\widehat\beta_2\overline x",
            r"@my-@b\cdot@mx",
            intercept,
            my=my,
            b=slope,
            mx=mx,
        )
        if fit.n <= FEW_ROWS:
            yield Grid(
                Col(Tex(r"x_i-\overline x"), sums.dx, total=0),
                Col(Tex(r"y_i-\overline y"), sums.dy, total=0),
                Col(Text("Product"), sums.dx * sums.dy, total=sums.sxy),
                Col(Tex(r"(x_i-\overline x)^2"), sums.dx**2, total=sums.sxx),
            )
        for symbol, total in ((r"\widehat{\cov}(x,y)", sums.sxy), (r"\widehat{\var}(x)", sums.sxx)):
            yield Step(None, symbol, r"\frac{@total}{@n}", total / fit.n, total=total, n=fit.n)

    @section(Text("Normal equations"), when=is_drawn_line)
    def normal_equations(self) -> Blocks:
        fit, x = self.fit, self.centred.x
        sums = {"n": fit.n, "x": x.sum(), "xx": x @ x, "y": fit.y.sum(), "xy": x @ fit.y}
        yield Data(sums=sums)
        yield self.picture(
            Text("The total area of the squares is least"),
            Squares(x, fit.fitted, fit.y, color=1, faint=True, label=Text("RSS = @rss")(rss=fit.rss)),
            *self.fitted_marks(),
            height=280,
        )
        yield Step(
            None,
            r"\begin{cases}@n\,\widehat\beta_1+@x\,\widehat\beta_2=@y\\"
            r"@x\,\widehat\beta_1+@xx\,\widehat\beta_2=@xy\end{cases}",
            meaning=Text(
                r"The numbers are $n$, $\sum x_i$, $\sum y_i$ in the first row "
                r"and $\sum x_i$, $\sum x_i^2$, $\sum x_iy_i$ in the second."
            ),
            digits=6,
            **sums,
        )
        yield Step(
            Text("Solution"),
            r"\widehat\beta_2",
            r"\frac{n\sum x_iy_i-\sum x_i\sum y_i}{n\sum x_i^2-(\sum x_i)^2}",
            r"\frac{@n\cdot@xy-@x\cdot@y}{@n\cdot@xx-@x^2}",
            fit.coefficients[1],
            digits=6,
            **sums,
        )
        yield Step(
            None,
            r"\widehat\beta_1",
            r"\frac{\sum y_i-\widehat\beta_2\sum x_i}{n}",
            Tex(r"\frac{@y-@b\cdot@x}{@n}", sums)(b=fit.coefficients[1]),
            fit.coefficients[0],
            digits=6,
        )

    @section(Text("Your line against OLS"), when=is_drawn_line, takes=("own_intercept", "own_slope"))
    def own_line(self) -> Blocks:
        fit, x, inputs = self.fit, self.centred.x, self.inputs
        slope = inputs.own_slope or 0.0
        intercept = fit.y.mean() - slope * x.mean() if inputs.own_intercept is None else inputs.own_intercept
        own = intercept + slope * x
        misses = without_noise(fit.y - own, np.abs(fit.y) + np.abs(own))
        rss, ends = float(misses @ misses), self.grid()[[0, -1]]
        yield self.picture(
            Text("Which line misses less?"),
            Squares(x, own, fit.y, color=2, faint=True),
            Line(ends, intercept + slope * ends, color=2, label=Text("your line")),
            Line(ends, self.curve(ends, self.groups[0]), color=1, dashed=True, label=OLS),
        )
        yield Values(Value("own_rss", Text("Your $RSS$"), rss), Value(None, Text("OLS $RSS$"), fit.rss))
        yield Step(
            Text("Your line's sum of squares"),
            r"\sum(y_i-(@a+@b\,x_i))^2",
            terms("@e^2", e=misses),
            rss,
            a=intercept,
            b=slope,
        )
        if rss <= fit.rss * (1 + 1e-12):
            found = Text("You have found the OLS line. No line does better.")
            yield Conclusion(found, tone="good")
        else:
            worse = Text("Your sum of squares is @gap above the minimum.")
            yield Conclusion(worse(gap=rss - fit.rss))

    @section(Text("The slope's standard error"), when=has_classical_errors)
    def slope_standard_error(self) -> Blocks:
        fit, x, error = self.fit, self.centred.x, self.fit.standard_errors[1]
        grid = self.grid()
        swing = error * np.abs(grid - x.mean())
        yield self.picture(
            Text("How far the line might turn"),
            self.around_line(grid, swing, Text("slope ± se")),
            self.residual_segments(),
            *self.fitted_marks(),
            height=180,
        )
        meaning = Text("From sample to sample the slope, here @b, typically misses the true one by about @se.")
        yield Step(
            None,
            r"\se(\widehat\beta_2)",
            rf"\sqrt{{\frac{{S^2}}{{{SXX}}}}}",
            r"\sqrt{\frac{@s2}{@sxx}}",
            error,
            s2=fit.variance,
            sxx=self.centred.sxx,
            meaning=meaning(b=fit.coefficients[1], se=error),
        )
        yield from self.ingredients()

    @section(Text("The intercept's standard error"), when=has_classical_errors)
    def intercept_standard_error(self) -> Blocks:
        fit, x = self.fit, self.centred.x
        intercept, error, grid, mean_square = fit.coefficients[0], fit.standard_errors[0], self.grid(0), x @ x / fit.n
        yield Data(x_mean_square=mean_square)
        yield self.picture(
            Text("The line extended to x = 0"),
            self.around_line(grid, fit.predict(grid[:, None]).mean_se, Text("line ± se")),
            *self.fitted_marks(0),
            Segments(0, intercept - error, 0, intercept + error, color=2, bold=True, label=Text("intercept ± se")),
            Points([0], [intercept], color=2),
            height=180,
        )
        meaning = Text("From sample to sample the intercept, here @b, typically misses the true one by about @se.")
        yield Step(
            None,
            r"\se(\widehat\beta_1)",
            rf"\sqrt{{\frac{{S^2\,\overline{{x^2}}}}{{{SXX}}}}}",
            r"\sqrt{\frac{@s2\cdot@square}{@sxx}}",
            error,
            s2=fit.variance,
            square=mean_square,
            sxx=self.centred.sxx,
            meaning=meaning(b=intercept, se=error),
        )
        yield Step(
            Text("Mean square of $x$"),
            r"\overline{x^2}",
            r"\frac{\sum x_i^2}{n}",
            r"\frac{@total}{@n}",
            mean_square,
            total=x @ x,
            n=fit.n,
        )
        yield from self.ingredients()

    def around_line(self, grid: Vector, margin: Vector, label: Text) -> Mark:
        line = self.curve(grid, self.groups[0])
        return Band(grid, line - margin, line + margin, color=1, label=label)

    def ingredients(self) -> Blocks:
        yield variance_step(self)
        yield Step(Text("Spread of $x$"), SXX, terms("@d^2", d=self.centred.dx), self.centred.sxx)


def variance_step(model: Model) -> Step:
    fit = model.fit
    return Step(
        ERROR_VARIANCE, "S^2", r"\frac{RSS}{n-k}", r"\frac{@rss}{@n-@k}", fit.variance, rss=fit.rss, n=fit.n, k=fit.k
    )
