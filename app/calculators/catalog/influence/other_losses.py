"""The same model fitted by other measures of discrepancy."""

import numpy as np

from app.calculators.catalog.influence.model import InfluenceModel
from app.calculators.common.estimate_display import TERM
from app.calculators.common.linear_model import OLS
from app.calculators.framework import Blocks, Col, Data, Grid, Note, Tex, once, section
from app.stats.diagnostics import discrepancy
from app.text import Text

MOST_PROGRAMME_CELLS = 30_000
ABSOLUTE = Text("LAD")


class CriteriaSections(InfluenceModel):
    @once
    def least_absolute(self) -> discrepancy.LinearFit:
        what = Text("Rows × coefficients")
        self.limit(what, self.fit.design.size, MOST_PROGRAMME_CELLS, "data")
        return discrepancy.least_absolute(self.fit)

    @section(Text("Least absolute deviations"))
    def absolute(self) -> Blocks:
        fit, robust = self.fit, self.least_absolute
        yield self.scatter(
            Text("Squares against absolute values"),
            self.fitted_line(fit.coefficients, 0, OLS),
            self.fitted_line(robust.coefficients, 1, ABSOLUTE),
        )
        sizes = [float(np.abs(each.residuals).sum()) for each in (fit, robust)]
        yield Grid(
            Col(TERM, [*fit.names, Tex(r"\sum e_i^2"), Tex(r"\sum\abs{e_i}")]),
            Col(OLS, [*fit.coefficients, fit.rss, sizes[0]]),
            Col(ABSOLUTE, [*robust.coefficients, robust.residuals @ robust.residuals, sizes[1]]),
            most_rows=fit.k + 2,
        )
        yield Data(lad={"coefficients": robust.coefficients, "sum_absolute_residuals": sizes[1]})
        yield Note(
            Text(
                "OLS estimates the mean of $y$ and LAD its median. LAD resists outliers in $y$, but not high leverage."
            )
        )

    @section(Text("Four measures of discrepancy"))
    def criteria(self) -> Blocks:
        fit = self.fit
        fits = {
            "ols": (OLS, discrepancy.LinearFit(fit.coefficients, fit.residuals)),
            "lad": (ABSOLUTE, self.least_absolute),
            "huber": (Text("Huber"), discrepancy.huber(fit)),
            "minimax": (Text("Minimax"), discrepancy.minimax(fit)),
        }
        lines = [self.fitted_line(each.coefficients, color, name) for color, (name, each) in enumerate(fits.values())]
        yield self.scatter(Text("One sample, four criteria"), *lines)
        sizes = np.abs([each.residuals for _, each in fits.values()])
        yield Grid(
            Col(Text("Method"), [name for name, _ in fits.values()], key="criteria.names"),
            Col(Tex(r"\sum e_i^2"), (sizes**2).sum(axis=1), key="criteria.sum_of_squares"),
            Col(Tex(r"\sum\abs{e_i}"), sizes.sum(axis=1), key="criteria.sum_of_absolutes"),
            Col(Tex(r"\max\abs{e_i}"), sizes.max(axis=1), key="criteria.largest"),
        )
        yield Grid(Col(TERM, fit.names), *(Col(name, each.coefficients, digits=3) for name, each in fits.values()))
        yield Data(**{key: {"coefficients": fits[key][1].coefficients} for key in ("huber", "minimax")})
        yield Note(
            Text(
                "Each method wins on its own measure. Huber's loss is a square for small residuals and an absolute "
                "value for large ones; minimax follows the worst points most of all."
            )
        )
