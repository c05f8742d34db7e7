"""Sums of squares, R², and the identities of residuals on which they rest."""

import numpy as np

from app.calculators.catalog.ols.fit_chart import Picture
from app.calculators.catalog.ols.model import Model
from app.calculators.common.observations import MEAN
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
from app.charts import Axis, Bars, Chart, Labels, Rule, Segments
from app.problems import if_defined
from app.stats.arrays import Vector
from app.stats.moments import deviations, require_variation
from app.text import Text, verbatim

TSS_COLOR, ESS_COLOR, RSS_COLOR = 0, 2, 3
MOST_CAPTIONS = 10


class Variation(Picture):
    def is_ordinary(self) -> bool:
        return self.inputs.intercept and self.is_unweighted()

    @section(Text("Decomposition of the variation"))
    def decomposition(self) -> Blocks:
        fit = self.fit
        yield Data(tss=fit.tss, ess=fit.ess)
        yield Chart(
            Text("The total and its two parts"),
            Text("Sum of squares"),
            Axis(categories=["TSS", "ESS + RSS"]),
            Bars([0], [fit.tss], horizontal=True, color=TSS_COLOR, label=Text("total")),
            Bars([1], [fit.ess], horizontal=True, color=ESS_COLOR, label=Text("explained")),
            Bars([1], [fit.rss], base=fit.ess, horizontal=True, color=RSS_COLOR, label=Text("residual")),
            height=110,
        )
        yield Step(None, "TSS", "ESS+RSS", "@ess+@rss", fit.tss, ess=fit.ess, rss=fit.rss)
        if fit.weights is not None:
            yield Note(Text("Every square is multiplied by its row's weight."))
        if not fit.intercept:
            about_mean = fit.centred(fit.y)
            words = Text(
                "With no intercept these sums are measured from zero. "
                "Measured from the mean they need not add up: $TSS=@tss$, while $ESS+RSS=@parts$."
            )
            parts = fit.sum_of_squares(about_mean - fit.residuals) + fit.rss
            yield Conclusion(words(tss=fit.sum_of_squares(about_mean), parts=parts))

    @section(Text("Coefficient of determination"))
    def r_squared(self) -> Blocks:
        fit = self.fit
        if fit.intercept:
            require_variation(fit.y, self.inputs.y)
        adjusted, about_mean = if_defined(lambda: fit.adjusted_r_squared), fit.sum_of_squares(fit.centred(fit.y))
        title = verbatim("R² = @r2")(r2=fit.r_squared)
        yield self.picture(title, self.residual_segments(), Rule(y=fit.y.mean(), label=MEAN), *self.fitted_marks())
        if fit.intercept:
            meaning = Text("The model explains @share% of the variance of $y$.")
        else:
            meaning = Text(
                r"With no intercept $TSS=\sum y_i^2$. This uncentred $R^2$ cannot be compared with the ordinary one."
            )
        yield Step(
            None,
            "R^2",
            r"1-\frac{RSS}{TSS}",
            r"1-\frac{@rss}{@tss}",
            fit.r_squared,
            rss=fit.rss,
            tss=fit.tss,
            meaning=meaning(share=100 * fit.r_squared),
        )
        centred = 1 - fit.rss / about_mean if about_mean else None
        yield Data(centred_r_squared=fit.r_squared if fit.intercept else centred)
        yield Values(
            Value("adjusted_r_squared", Text("Adjusted"), adjusted),
            Value("uncentred_r_squared", Text("Uncentred"), fit.uncentred_r_squared),
            None if fit.intercept else Value(None, Text("Centred"), centred),
        )
        yield Step(
            Text("Adjusted for the number of coefficients"),
            r"R^2_{adj}",
            r"1-(1-R^2)\frac{n-1}{n-k}" if fit.intercept else r"1-(1-R^2)\frac{n}{n-k}",
            r"1-(1-@r2)\frac{@total}{@df}",
            fit.adjusted_r_squared,
            r2=fit.r_squared,
            total=fit.n - fit.intercept,
            df=fit.df,
        )

    @section(Text("Total sum of squares"), when=is_ordinary)
    def tss(self) -> Blocks:
        fit, title = self.fit, Text("From the mean to each point")
        yield from self.summed("TSS", r"(y_i-\overline y)", title, fit.y.mean(), deviations(fit.y), fit.tss, TSS_COLOR)
        words = Text("The model plays no part in this sum. OLS splits it into $ESS=@ess$ and $RSS=@rss$.")
        yield Conclusion(words(ess=fit.ess, rss=fit.rss))

    @section(Text("Explained sum of squares"), when=is_ordinary)
    def ess(self) -> Blocks:
        fit, title = self.fit, Text("From the mean to the fit")
        explained = deviations(fit.y) - fit.residuals
        yield from self.summed("ESS", r"(\widehat y_i-\overline y)", title, fit.y.mean(), explained, fit.ess, ESS_COLOR)
        words = Text("Of the total variation, $TSS=@tss$, the model reproduces @ess.")
        yield Conclusion(words(tss=fit.tss, ess=fit.ess))

    @section(Text("Residual sum of squares"), when=is_ordinary)
    def rss(self) -> Blocks:
        fit, title = self.fit, Text("From the fit to each point")
        yield from self.summed("RSS", "e_i", title, fit.fitted, fit.residuals, fit.rss, RSS_COLOR)
        words = Text(
            r"Of $TSS=@tss$, @rss is unexplained. Without the squares the residuals cancel: $\sum e_i=@plain$."
        )
        yield Conclusion(words(tss=fit.tss, rss=fit.rss, plain=self.residual_sum(np.ones(fit.n))))

    def summed(
        self, symbol: str, term: str, title: Text, start: Vector | float, gaps: Vector, total: float, color: int
    ) -> Blocks:
        gaps = self.denoised(gaps)
        captions = [float(f"{gap:.3g}") or "" for gap in gaps[:MOST_CAPTIONS]]
        yield self.picture(
            title,
            Rule(y=self.fit.y.mean(), label=MEAN) if symbol != "RSS" else None,
            *(self.fitted_marks() if symbol != "TSS" else ()),
            Segments(self.across, start, self.across, start + gaps, color=color, bold=True),
            Labels(self.across, start + gaps / 2, captions, "right") if len(gaps) <= MOST_CAPTIONS else None,
            height=280,
        )
        yield Step(None, symbol, rf"\sum {term}^2", terms("@gap^2", gap=gaps), total)

    @section(Text("Properties of the residuals"), when=Model.is_unweighted)
    def identities(self) -> Blocks:
        fit, residuals = self.fit, self.residuals
        x, plain = fit.design[:, self.slopes[0]], self.residual_sum(np.ones(fit.n))
        title = Text("Residuals above and below the fit")
        yield self.picture(title, self.residual_segments(), *self.fitted_marks(), height=180)
        yield Values(
            Value("identities.residuals", Tex(r"\sum e_i"), plain),
            Value("identities.regressor", Tex(r"\sum x_ie_i"), self.residual_sum(x)),
        )
        yield Values(
            Value("identities.totals", Tex(r"\sum y_i-\sum\widehat y_i"), plain),
            Value(
                "identities.fitted",
                Tex(r"\sum(\widehat y_i-\overline y)e_i"),
                self.residual_sum(fit.fitted - fit.y.mean()),
            ),
        )
        if fit.intercept:
            words = Text(
                "With an intercept all four are zero for any data, so they say nothing about the model's quality."
            )
        else:
            words = Text(r"With no intercept only $\sum x_ie_i=0$ is guaranteed.")
        yield Conclusion(words)
        yield Grid(
            Col(Tex("x_i"), x),
            Col(Tex("y_i"), fit.y, total=fit.y.sum()),
            Col(Tex(r"\widehat y_i"), fit.fitted, total=fit.fitted.sum()),
            Col(Tex("e_i"), residuals, total=plain),
            Col(Tex("x_ie_i"), x * residuals, total=self.residual_sum(x)),
            most_rows=10,
        )
