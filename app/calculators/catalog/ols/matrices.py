"""The regression as linear algebra: the design matrix, the normal equations and the residuals row by row."""

import numpy as np

from app.calculators.catalog.ols.fit_chart import Picture
from app.calculators.catalog.ols.model import MOST_LISTED_ROWS
from app.calculators.catalog.ols.simple_regression import variance_step
from app.calculators.common.linear_model import FITTED, ROW
from app.calculators.framework import Blocks, Col, Data, Grid, Note, Step, Tex, section, terms
from app.charts import Chart, Points, Rule
from app.stats.noise import without_noise
from app.text import Text

SHOWN_DESIGN_ROWS = 10
# A larger product of matrices does not fit a phone.
MOST_MULTIPLIED_CELLS = 18


class Matrices(Picture):
    @section(Text("Residuals"))
    def residuals_section(self) -> Blocks:
        fit = self.fit
        yield Chart(
            Text("Residuals against fitted values"),
            FITTED,
            Text("Residual e"),
            Rule(y=0),
            Points(fit.fitted, self.residuals),
            height=180,
        )
        yield Step(None, "e_1", r"y_1-\widehat y_1", "@y-@fitted", self.residuals[0], y=fit.y[0], fitted=fit.fitted[0])
        self.limit(Text("Rows in a table of residuals"), fit.n, MOST_LISTED_ROWS)
        yield Grid(
            Col(ROW, self.row_numbers, "rows"),
            Col(Tex("y_i"), fit.y),
            Col(Tex(r"\widehat y_i"), fit.fitted, "fitted"),
            Col(Tex("e_i"), self.residuals, "residuals"),
            Col(Tex("h_{ii}"), fit.leverage, "leverage", digits=3),
        )
        if fit.weights is None and fit.n > fit.k:
            yield Step(
                Text("The first residual's variance"),
                r"\widehat De_1",
                "S^2(1-h_{11})",
                r"@s2\cdot(1-@h)",
                fit.variance * without_noise(1 - fit.leverage[:1], 1e3)[0],
                s2=fit.variance,
                h=fit.leverage[0],
                meaning=Text(
                    r"Residuals are not the errors: even when all errors have variance $\sigma^2$, "
                    r"$De_i=\sigma^2(1-h_{ii})$, where $h_{ii}$ is the row's leverage."
                ),
            )

    @section(Text("Design matrix"))
    def design_section(self) -> Blocks:
        fit = self.fit
        if fit.design.size <= MOST_LISTED_ROWS:
            yield Data(design=fit.design)
        yield Grid(
            *(Col(name, column) for name, column in zip(fit.names, fit.design.T, strict=True)),
            title=Text(r"$X$: a row per observation, a column per coefficient"),
            most_rows=SHOWN_DESIGN_ROWS,
        )
        for name, columns in self.category_columns.items():
            base = self.design.factors[name].labels[0]
            if self.inputs.coding == "effects":
                words = Text("The effects of @name sum to zero, so that of “@base”, coded −1, is @effect.")
                yield Note(words(name=self.table.worded(name), base=base, effect=-fit.coefficients[1:][columns].sum()))
                if len(columns) == fit.k - 1 and fit.weights is None:
                    yield from self.effects_from_means()
            elif len(columns) < len(self.design.factors[name].labels):
                words = Text("The base of @name is “@base”: it has no column, and the others are compared with it.")
                yield Note(words(name=self.table.worded(name), base=base))

    def effects_from_means(self) -> Blocks:
        """With one category as the only regressor, the sigma-restricted estimates follow from the group means."""
        intercept, effects = self.fit.coefficients[0], self.fit.coefficients[1:]
        means = self.denoised(intercept + np.append(-effects.sum(), effects))
        yield Step(
            Text("The unweighted mean of the group means"),
            r"\widehat\beta_1",
            Tex(r"\frac{@sum}{@count}")(sum=terms("@mean", mean=means), count=len(means)),
            intercept,
        )
        yield Step(
            Text("The effect of @name")(name=self.fit.names[1]),
            r"\widehat\beta_2",
            r"\overline y_2-\widehat\beta_1",
            "@mean-@intercept",
            self.denoised(effects)[0],
            mean=means[1],
            intercept=intercept,
        )

    @section(Text("The estimates in matrices"))
    def matrix(self) -> Blocks:
        fit = self.fit
        weighted, w = (fit.design, "") if fit.weights is None else (fit.design * fit.weights[:, None], "W")
        gram, moments, inverse = weighted.T @ fit.design, weighted.T @ fit.y, fit.inverse_gram
        gram, inverse = (without_noise(m, np.sqrt(np.outer(m.diagonal(), m.diagonal()))) for m in (gram, inverse))
        yield Data(gram=gram, inverse_gram=inverse, moments=moments)
        yield self.picture(Text("The fitted model"), *self.fitted_marks(), height=140)
        yield Step(None, f"X^T{w}X", gram, rf"\quad X^T{w}y=@moments", moments=moments)
        yield Step(None, f"(X^T{w}X)^{{-1}}", inverse)
        yield Step(None, r"\widehat\beta", f"(X^T{w}X)^{{-1}}X^T{w}y", fit.coefficients)
        yield variance_step(self)
        yield Data(covariance=fit.covariance, error_variance=fit.variance)
        yield Step(
            Text("Covariance of the estimates"),
            r"\widehat V(\widehat\beta)",
            f"S^2(X^T{w}X)^{{-1}}" if fit.errors == "classical" else rf"\widehat V_{{{fit.errors.upper()}}}",
            without_noise(fit.covariance, np.outer(fit.standard_errors, fit.standard_errors)),
            meaning=Text("The roots of its diagonal are the standard errors."),
        )

    @section(Text("The fit as a projection"), when=lambda self: not self.inputs.weights)
    def projection(self) -> Blocks:
        fit = self.fit
        products = np.array([self.residual_sum(column) for column in fit.design.T])
        lengths = {"observed": fit.y @ fit.y, "fitted": fit.coefficients @ (fit.design.T @ fit.y)}
        yield Data(projection={"residual_products": products, "squared_lengths": lengths})
        title = Text("What the columns of X cannot explain")
        yield self.picture(title, self.residual_segments(), *self.fitted_marks(), height=160)
        yield Step(None, "X^Te", products, meaning=Text("The residuals are orthogonal to every column of $X$."))
        if fit.design.size <= MOST_MULTIPLIED_CELLS:
            yield Step(None, r"X\widehat\beta", "@x@b", self.denoised(fit.fitted), x=fit.design, b=fit.coefficients)
        yield Step(
            Text("Pythagoras' theorem"),
            "RSS",
            r"y^Ty-\widehat\beta^TX^Ty",
            Tex("@observed-@fitted", lengths),
            fit.rss,
            digits=7,
        )
