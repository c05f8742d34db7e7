"""The working of Cochrane–Orcutt and Prais–Winsten, and what to do when ρ runs to 1."""

import numpy as np

from app.calculators.catalog.gls.model import GlsModel
from app.calculators.common.estimate_display import coefficient_table
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, once, section
from app.charts import Axis, Chart, Line, Points, Rule
from app.stats.arrays import Vector
from app.stats.estimates import Estimates
from app.stats.gls import UNIT_ROOT
from app.stats.ols import fit_ols
from app.stats.problems import ConstantColumn, ExactDependence
from app.text import Text

NEAR_ONE = 0.9
GRID = np.arange(-99, 100) / 100
LISTED_STEPS, DOTTED_STEPS = 8, 40
ITERATION = Text("Iteration")


class SerialSections(GlsModel):
    @section(Text("The iterations of ρ"), when=GlsModel.is_serial)
    def iterations(self) -> Blocks:
        rhos, e = np.array(self.search.rhos), self.fit.residuals
        steps = np.arange(1, len(rhos) + 1)
        # A long line is thinned evenly, which on a logarithmic axis would lose its start.
        drawn = np.unique(np.geomspace(1, len(rhos), 400).round().astype(int))
        yield Chart(
            Text("The estimate of ρ at each iteration"),
            Axis(ITERATION, whole=True) if len(rhos) <= DOTTED_STEPS else Axis(ITERATION, log=True),
            "ρ",
            Rule(y=1, color="bad") if rhos.max() > NEAR_ONE else None,
            Line(drawn, rhos[drawn - 1]),
            Points(steps[:DOTTED_STEPS], rhos[:DOTTED_STEPS]),
            height=170,
        )
        yield Step(
            Text("1. From the OLS residuals"),
            r"\widehat\rho",
            r"\frac{\sum_{t=2}^ne_te_{t-1}}{\sum_{t=2}^ne_{t-1}^2}",
            Tex(r"\frac{@cross}{@squares}")(cross=e[1:] @ e[:-1], squares=e[:-1] @ e[:-1]),
            rhos[0],
        )
        yield Note(
            Text(
                r"2. Transform the rows with this $\widehat\rho$ and fit them by OLS. 3. Put the new coefficients into "
                r"the original equation, and estimate $\rho$ from its residuals. Repeat until it stops changing."
            )
        )
        listed = np.unique([*steps[:LISTED_STEPS], len(rhos)])
        yield Grid(Col(ITERATION, listed), Col(Tex(r"\widehat\rho"), rhos[listed - 1], digits=7))
        yield Data(iterations={"rhos": rhos, "count": len(rhos), "settled": self.search.settled})
        first = rhos[0]
        if abs(first) < 1:
            two_step = self.serial.fit(first)
            two_step.require_residuals()
            yield Note(Text("Working by hand, one often stops at the first estimate of ρ. That gives:"))
            yield from coefficient_table(Estimates.of(two_step), self.inputs.alpha, "two_step")
            if not self.search.settled or abs(rhos[-1]) >= UNIT_ROOT:
                warning = Text("But the iterations reach no answer, so these estimates should not be trusted.")
                yield Conclusion(warning, tone="bad")

    @once
    def profile(self) -> Vector:
        return self.serial.sums_of_squares(GRID)

    @section(Text("Hildreth–Lu: trying every ρ"), when=GlsModel.drops_first_row)
    def hildreth_lu(self) -> Blocks:
        best = int(self.profile.argmin())
        yield Chart(
            Text("RSS of the transformed regression"),
            Axis("ρ", (-1, 1)),
            "RSS",
            Line(GRID, self.profile),
            Rule(x=GRID[best], color=1, label=Text("least RSS")),
            height=180,
        )
        yield Values(
            Value("hildreth_lu.rho", Text("Best ρ on the grid"), GRID[best]),
            Value("hildreth_lu.rss", Tex("RSS"), self.profile[best]),
        )
        yield Note(
            Text(
                "The grid runs from −0.99 to 0.99 in steps of 0.01. The iterations walk down this curve, and stop in "
                "a dip that need not be the deepest."
            )
        )

    @section(Text("The model in differences"), when=GlsModel.is_serial)
    def differences(self) -> Blocks:
        changes, y, names = np.diff(self.fit.regressors, axis=0), np.diff(self.fit.y), self.design.titles
        try:
            fit = fit_ols(changes, y, names)
            meaning = Text("Here the intercept is a drift: the change in $y$ per period when no regressor changes.")
        except (ConstantColumn, ExactDependence):
            fit = fit_ols(changes, y, names, intercept=False)
            meaning = Text("The regressors include a trend, whose change is constant and serves as the intercept.")
        fit.require_residuals()
        yield Note(Text(r"With $\rho=1$ the transformation gives first differences: $\Delta y_t$ on $\Delta x_t$."))
        yield from coefficient_table(Estimates.of(fit), self.inputs.alpha, "differences")
        yield Note(meaning)

    def serial_cautions(self) -> list[Text]:
        cautions = []
        if self.search.rho > NEAR_ONE:
            near = Text(
                "ρ is close to 1. If the errors have a unit root, the intercept means nothing and the levels are not "
                "tied together: compare the model in differences."
            )
            cautions.append(near)
        if self.drops_first_row() and self.profile.min() < (1 - 1e-6) * self.gls.rss:
            local = Text("The iterations stopped at a local minimum: ρ = @rho gives a smaller RSS.")
            cautions.append(local(rho=GRID[self.profile.argmin()]))
        if self.has_lagged_response():
            lagged = Text("With a lag of $y$ among the regressors, its coefficient is hard to tell from ρ.")
            cautions.append(lagged)
        return cautions
