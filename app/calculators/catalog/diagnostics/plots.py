"""The residual plot, and the data with their fit."""

import numpy as np

from app.calculators.catalog.diagnostics.model import RESIDUAL, DiagnosticsModel
from app.calculators.framework import (
    Blocks,
    Data,
    Note,
    Tex,
    Value,
    Values,
    section,
)
from app.charts import Boxes, Chart, Line, Mark, Points, Rule
from app.stats.arrays import Vector
from app.stats.diagnostics.heteroskedasticity import comparable_residuals
from app.text import Text

THIRDS = (Text("$s$, left"), Text("$s$, middle"), Text("$s$, right"))


def residual_chart(title: Text, x: Vector, caption: Text | str, residuals: Vector, *marks: Mark) -> Chart:
    return Chart(title, caption, RESIDUAL, *marks, Rule(y=0, dashed=False), Points(x, residuals), height=200)


class PlotSections(DiagnosticsModel):
    @section(Text("Residual plot"), main=True)
    def residuals(self) -> Blocks:
        fit, (x, caption) = self.tested, self.driver if self.inputs.order_by else self.abscissa
        title = Text("Residuals of the regression")
        # A residual that is zero but for rounding would otherwise be quoted in an exercise as 10⁻¹⁶.
        residuals = np.where(comparable_residuals(fit) == 0, 0, fit.residuals)
        yield Data(n=fit.n, k=fit.k, coefficients=fit.coefficients, rss=fit.rss, residuals=residuals)
        if fit.n < 9:
            yield residual_chart(title, x, caption, fit.residuals)
            return
        parts = np.array_split(np.argsort(x, kind="stable"), 3)
        spreads = np.array([np.sqrt(np.mean(fit.residuals[rows] ** 2)) for rows in parts])
        edges = [x[parts[0][0]], *(x[rows[-1]] for rows in parts)]
        label = Text("±2s in each third of the rows")
        yield residual_chart(
            title,
            x,
            caption,
            fit.residuals,
            Boxes(edges[:-1], -2 * spreads, edges[1:], 2 * spreads, color=1, label=label),
        )
        yield Values(*(Value(None, name, spread, digits=3) for name, spread in zip(THIRDS, spreads, strict=True)))
        yield Data(spread_by_thirds=spreads)
        yield Note(
            Text(
                "The spread $s$ is the root mean square of the residuals. The assumptions promise a level band; "
                "a funnel points to heteroskedasticity, and a bow to the wrong form."
            )
        )

    @section(Text("The data and the fit"))
    def scatter(self) -> Blocks:
        fit, (x, caption) = self.fit, self.abscissa
        ends = [x.argmin(), x.argmax()]
        title = Text("The data and the fitted line")
        line = Line(x[ends], fit.fitted[ends], color=1)
        yield Chart(title, caption, self.y_title, Points(x, fit.y), line, height=200)
        yield Values(Value("r_squared", Tex("R^2"), fit.r_squared), Value(None, Tex("S"), np.sqrt(fit.variance)))
