"""The transformed rows, and their residuals beside those of OLS."""

import numpy as np

from app.calculators.catalog.gls.model import GlsModel
from app.calculators.catalog.gls.weights import SHOWN_ROWS
from app.calculators.common.linear_model import ROW
from app.calculators.common.observations import ROW_AXIS
from app.calculators.framework import (
    Blocks,
    Col,
    Grid,
    Note,
    Step,
    Tex,
    Value,
    Values,
    section,
)
from app.charts import Chart, Line, Points, Rule
from app.stats.diagnostics.durbin_watson import durbin_watson_statistic
from app.tables.table import short_name
from app.text import Text, verbatim


class TransformationSections(GlsModel):
    @section(Text("The transformed rows"))
    def transformed(self) -> Blocks:
        gls, y = self.gls, self.fit.y
        roots = np.ones(gls.n) if gls.weights is None else np.sqrt(gls.weights)
        design, response = gls.design * roots[:, None], gls.y * roots
        if self.is_serial():
            rho, second = self.search.rho, response[int(not self.drops_first_row())]
            numbers = Tex(r"@now-@rho\cdot@before")(now=y[1], rho=rho, before=y[0])
            each = Text("Every column, the ones too, loses ρ times its previous value")
            yield Step(each, "y_2^*", r"y_2-\widehat\rho y_1", numbers, second)
            if self.drops_first_row():
                yield Note(Text("The first row has no previous one and is dropped."))
            else:
                numbers = Tex(r"\sqrt{1-@rho^2}\cdot@y")(rho=rho, y=y[0])
                scaled = Text("The first row is scaled to the same error variance")
                yield Step(scaled, "y_1^*", r"\sqrt{1-\widehat\rho^2}\,y_1", numbers, response[0])
        else:
            each = Text("Every column, the ones too, is multiplied by the root of the weight")
            yield Step(each, "y_1^*", r"\sqrt{w_1}\,y_1", r"@root\cdot@y", response[0], root=roots[0], y=y[0])
        titles = [verbatim("@name*")(name=name) for name in (short_name(self.y_title), "1", *self.design.titles)]
        yield Grid(
            Col(ROW, self.row_numbers[-gls.n :]),
            Col(titles[0], response, key="transformed_y"),
            *(Col(title, column) for title, column in zip(titles[1:], design.T, strict=True)),
            most_rows=SHOWN_ROWS,
        )
        yield Note(Text("OLS on these columns, with no further intercept, gives the GLS coefficients."))
        if self.drops_first_row():
            shrunk = gls.coefficients[0] * (1 - rho)
            yield Step(
                Text("With a plain column of ones, the intercept found must be divided by $1-\\widehat\\rho$"),
                r"\widehat\beta_1",
                Tex(r"\frac{@shrunk}{1-@rho}")(shrunk=shrunk, rho=rho),
                gls.coefficients[0],
            )

    @section(Text("Did it help? The residuals before and after"))
    def residuals(self) -> Blocks:
        gls, ols = self.gls, self.fit
        after = gls.residuals if gls.weights is None else gls.residuals * np.sqrt(gls.weights)
        x, caption = (np.arange(1, ols.n + 1), ROW_AXIS) if self.is_serial() else self.abscissa
        titles = Text("Before: the OLS residuals"), Text("After: the residuals of the transformed rows")
        for color, (title, e) in enumerate(zip(titles, (ols.residuals, after), strict=True)):
            mark = (Line if self.is_serial() else Points)(x[-len(e) :], e, color=color)
            yield Chart(title, caption, Text("Residual e"), Rule(y=0, dashed=False), mark, height=150)
        if self.is_weighted():
            yield Note(Text("With the right weights the second band is level. A funnel that remains calls for others."))
            return
        yield Values(
            Value("durbin_watson.before", Text("$DW$ before"), durbin_watson_statistic(ols), digits=3),
            Value("durbin_watson.after", Text("$DW$ after"), durbin_watson_statistic(gls), digits=3),
        )
        yield Note(
            Text(
                "Fitting ρ itself pulls $DW$ towards 2, so the tables do not apply afterwards. A value still far "
                "from 2 suggests that the errors are not AR(1), or that the model lacks something."
            )
        )
