"""What models are compared by: the likelihood, information criteria, and the effect of each added regressor."""

import numpy as np

from app.calculators.catalog.ols.model import Model
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, once, section
from app.charts import Axis, Chart, Line, Points, Rule
from app.stats.ols import Criterion, Regression
from app.text import Text

MOST_REFIT_WORK = 3_000_000
PENALTIES: dict[Criterion, tuple[str, str]] = {
    "aic": ("2k", r"2\cdot@k"),
    "bic": (r"k\ln n", r"@k\ln@n"),
    "hq": (r"2k\ln\ln n", r"2\cdot@k\ln\ln@n"),
}
# Criteria matter through their differences, which the usual four digits would hide.
DIGITS = 5
ADDED = Text("Added")
COUNT = Axis(Text("Number of coefficients k"), whole=True)


class Comparison(Model):
    @section(Text("Likelihood and information criteria"))
    def likelihood(self) -> Blocks:
        fit = self.fit
        peak, n, sigma = fit.log_likelihood, fit.n, (fit.rss / fit.n) ** 0.5
        ratios = np.geomspace(0.6, 2, 60)
        yield Chart(
            Text("The likelihood peaks at σ² = RSS/n"),
            Text("Error standard deviation σ"),
            "ln L",
            Line(sigma * ratios, peak - n * (np.log(ratios) + (ratios**-2 - 1) / 2)),
            Points([sigma], [peak], color=1, label=Text("maximum")),
            Rule(x=fit.variance**0.5, label="S = √(RSS / (n − k))"),
            height=170,
        )
        yield Data(log_likelihood=peak)
        yield Values(*(Value(kind, kind.upper(), fit.criterion(kind), digits=DIGITS) for kind in PENALTIES))
        formula = r"-\frac n2\left(\ln2\pi+\ln\frac{RSS}n+1\right)"
        if fit.weights is None:
            numbers = Tex(r"-\frac{@n}2\left(\ln2\pi+\ln\frac{@rss}{@n}+1\right)")(n=n, rss=fit.rss)
            yield Step(None, r"\ln L", formula, numbers, peak)
        else:
            yield Step(None, r"\ln L", formula + r"+\frac12\sum\ln w_i", peak)
        for kind, (penalty, written) in PENALTIES.items():
            numbers = Tex(f"@deviance+{written}")(deviance=-2 * peak, k=fit.k, n=n)
            yield Step(None, kind.upper(), rf"-2\ln L+{penalty}", numbers, fit.criterion(kind), digits=DIGITS)
        others = {
            "aic_counting_variance": fit.criterion("aic") + 2,
            "aic_from_rss": n * np.log(fit.rss / n) + 2 * fit.k,
        }
        yield Data(**others)
        words = Text(
            r"Lower is better, for the same $y$ and rows. R's AIC counts $\sigma^2$ too and prints "
            r"@aic_counting_variance; its stepwise search uses $n\ln(RSS/n)+2k$, here @aic_from_rss."
        )
        yield Note(words(**others))

    def has_several_slopes(self) -> bool:
        return self.design.matrix.shape[1] * self.inputs.degree > 1

    @once
    def growing(self) -> list[Regression]:
        """The model with its first regressor, its first two, and so on."""
        fit, slopes = self.fit, self.slopes
        self.limit(Text("Rows × coefficients²"), fit.n * fit.k**2, MOST_REFIT_WORK)
        return [*(self.submodel(slopes[:count]) for count in range(1, len(slopes))), fit]

    @section(Text("Adding regressors: $R^2$"), when=has_several_slopes)
    def growth(self) -> Blocks:
        models, names = self.growing, self.fit.names[self.slopes[0] :]
        sizes, plain = [model.k for model in models], [model.r_squared for model in models]
        adjusted = [model.adjusted_r_squared if model.df else np.nan for model in models]
        yield Chart(
            Text("R² never falls; adjusted R² can"),
            COUNT,
            "R²",
            Line(sizes, plain, label=Text("plain")),
            Line(sizes, adjusted, color=1, label=Text("adjusted")),
            Points(sizes, plain),
            Points(sizes, adjusted, color=1),
            height=180,
        )
        yield Grid(
            Col(ADDED, names),
            Col(Tex("RSS"), [model.rss for model in models], "growth.rss"),
            Col(Tex("R^2"), plain, "growth.r_squared"),
            Col(Tex("R^2_{adj}"), adjusted, "growth.adjusted_r_squared"),
            highlight=[int(np.nanargmax(adjusted))],
        )
        yield Note(
            Text("Each row adds one regressor. Adjusted $R^2$ rises exactly when the newcomer's $|t|$ exceeds 1.")
        )

    @section(Text("Adding regressors: AIC, BIC, HQ"), when=has_several_slopes)
    def criteria(self) -> Blocks:
        self.growing[0].require_residuals()
        models = [model for model in self.growing if model.df and model.rss]
        sizes, names = [model.k for model in models], self.fit.names[self.slopes[0] :][: len(models)]
        paths = {kind: [model.criterion(kind) for model in models] for kind in PENALTIES}
        best = {kind: int(np.argmin(path)) for kind, path in paths.items()}
        yield Chart(
            Text("Each criterion picks its lowest point"),
            COUNT,
            Text("Criterion"),
            *(Line(sizes, paths[kind], color=color, label=kind.upper()) for color, kind in enumerate(paths)),
            *(Points([sizes[best[kind]]], [min(paths[kind])], color=color) for color, kind in enumerate(paths)),
            height=180,
        )
        yield Grid(
            Col(ADDED, names),
            *(Col(kind.upper(), path, f"growth.{kind}", digits=DIGITS) for kind, path in paths.items()),
        )
        words = Text("In this order of regressors, AIC picks $k=@aic$, BIC $k=@bic$ and HQ $k=@hq$.")
        yield Conclusion(words(**{kind: sizes[index] for kind, index in best.items()}))
