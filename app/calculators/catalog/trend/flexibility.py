"""Curves that can take almost any shape: polynomials of rising degree, and a kernel smoother."""

import numpy as np

from app.calculators.catalog.trend.fitted_curves import TrendBase
from app.calculators.framework import Blocks, Data, Note, Value, Values, section
from app.charts import Axis, Chart, Line, Rule
from app.text import Text

USUAL_DEGREES = 10
MOST_WEIGHTS = 4_000_000


class Flexibility(TrendBase):
    @section(Text("Raising the degree"))
    def degrees(self) -> Blocks:
        points, degree, grid = self.points, self.inputs.degree, self.grid()
        curve = points.polynomial(degree)
        degrees = np.arange(1, min(max(degree, USUAL_DEGREES), len(np.unique(points.x)) - 1) + 1)
        errors = np.array([points.polynomial_errors(each) for each in degrees.tolist()])
        order = np.argsort(points.x)
        departure = np.abs(curve.at(grid) - np.interp(grid, points.x[order], points.y[order])).max()
        yield self.chart(Text("A polynomial of degree @p")(p=degree), Line(grid, curve.at(grid), color=1), room=2)
        yield Values(
            Value("largest_miss", Text("Largest miss at a point"), errors[degree - 1, 0]),
            Value("largest_swing", Text("Between the points"), departure, digits=3),
        )
        fitted, left_out = errors[:, 1], errors[:, 2]
        names = Text("at the fitted points"), Text("at a point left out")
        yield Chart(
            Text("Error against degree"),
            Axis(Text("Degree"), whole=True),
            Axis("RMSE", log=True),
            Line(degrees, fitted, label=names[0]),
            Line(degrees, left_out, color=1, label=names[1]),
            Rule(x=[degree]),
            height=180,
        )
        yield Data(rmse_by_degree=fitted, left_out_rmse_by_degree=left_out)
        yield Note(
            Text(
                "A higher degree always comes closer to the given points, but may swing between and beyond them. "
                "The swing is measured from the broken line through the points."
            )
        )

    @section(Text("With no formula: kernel smoothing"), takes=("bandwidth",))
    def kernel(self) -> Blocks:
        grid, width = self.grid(), self.inputs.bandwidth * np.ptp(self.points.x)
        grid = grid[:: 1 + len(grid) * len(self.points.x) // MOST_WEIGHTS]
        smooth = Line(grid, self.points.kernel_smooth(grid, width), color="ink", label=Text("kernel"))
        yield self.chart(Text("A weighted mean of the neighbours"), smooth)
        note = Text(
            "Weights fall with distance like a normal density with σ = @width. No form is chosen beforehand: "
            "a narrow kernel follows the noise, and a wide one flattens the pattern."
        )
        yield Note(note(width=width))
