"""What single rows do to the least-squares fit."""

import numpy as np

from app.calculators.catalog.influence.model import InfluenceModel
from app.calculators.common.estimate_display import TERM
from app.calculators.common.linear_model import ROW
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Step, Tex, Value, Values, once, section
from app.charts import Axis, Chart, Labels, Mark, Points, Rule, Segments
from app.problems import Refusal
from app.stats.arrays import Mask, Vector
from app.stats.diagnostics.influence import Influence, influence, without_row
from app.tables.problems import first_few
from app.text import Text

LISTED_ROWS = 8
LEVERAGE = Text("Leverage h")


class RowSections(InfluenceModel):
    @once
    def found(self) -> Influence:
        return influence(self.fit)

    @once
    def examined(self) -> int:
        if self.inputs.row is None:
            return int(np.nan_to_num(self.found.cooks_distance, nan=-1).argmax())
        if self.inputs.row not in self.row_numbers:
            message = Text("Row @row is not among the rows used.")
            raise Refusal(message(row=self.inputs.row), "row")
        return int(np.argmax(self.row_numbers == self.inputs.row))

    @property
    def examined_title(self) -> Text:
        return Text("Row @row")(row=int(self.row_numbers[self.examined]))

    def by_row(self, title: Text, axis: Text | str, values: Vector, flagged: Mask, *marks: Mark) -> Chart:
        rows = self.row_numbers
        return Chart(
            title,
            Axis(ROW, whole=True),
            axis,
            *marks,
            Segments(rows, 0, rows, values, faint=True),
            Points(rows[~flagged], values[~flagged]),
            Points(rows[flagged], values[flagged], color=1),
            Labels(rows[flagged], values[flagged], rows[flagged].tolist(), "left"),
            height=170,
        )

    @section(Text("The fit without one row"))
    def refit(self) -> Blocks:
        fit, row = self.fit, self.examined
        rest, x = without_row(fit, row), self.abscissa[0]
        without = Text("without row @row")(row=int(self.row_numbers[row]))
        yield self.scatter(
            Text("What one row does to the fit"),
            self.fitted_line(fit.coefficients, 0, Text("all rows")),
            self.fitted_line(rest.coefficients, 1, without, dashed=True),
            Labels([x[row]], [self.y[row]], [int(self.row_numbers[row])], "left"),
        )
        yield Grid(
            Col(TERM, fit.names, key="terms"),
            Col(Text("all rows"), fit.coefficients, key="coefficients"),
            Col(without, rest.coefficients, key="refit.coefficients"),
        )
        yield Data(refit={"row": self.row_numbers[row]})

    @section(Text("Leverage and residual together"), main=True)
    def measures(self) -> Blocks:
        fit, found, row, rows = self.fit, self.found, self.examined, self.row_numbers
        flagged = found.cooks_distance > 4 / fit.n
        h, t = found.leverage, found.studentised
        yield Chart(
            Text("Influence needs both"),
            Axis(LEVERAGE, (0, None)),
            Text("Studentised residual"),
            Rule(x=2 * fit.k / fit.n, y=[-2, 2]),
            Points(h[~flagged], t[~flagged]),
            Points(h[flagged], t[flagged], color=1, label=Text("Cook's distance > 4/n")),
            Labels(h[flagged], t[flagged], rows[flagged].tolist(), "right"),
            height=200,
        )
        top = np.argsort(-found.cooks_distance)[:LISTED_ROWS]
        yield Grid(
            Col(ROW, rows[top]),
            Col(Tex("e_i"), fit.residuals[top], digits=3),
            Col(Tex("h_{ii}"), h[top], digits=3),
            Col(Tex("t_i"), t[top], digits=3),
            Col(Tex("C_i"), found.cooks_distance[top], digits=3),
            title=Text("The most influential rows"),
            highlight=np.flatnonzero(flagged[top]).tolist(),
        )
        yield Data(rows=rows, residuals=fit.residuals, leverage=h, standardised_residuals=found.standardised)
        yield Data(studentised_residuals=t, cooks_distance=found.cooks_distance, dfbetas=found.dfbetas)
        if np.isnan(found.cooks_distance[row]):
            message = Text("@row has a leverage of 1: without it the model cannot be estimated, so it has no measures.")
            yield Conclusion(message(row=self.examined_title))
            return
        slots = {"e": fit.residuals[row], "h": h[row], "r": found.standardised[row], "k": fit.k}
        yield Step(
            Text("@row: the studentised residual")(row=self.examined_title),
            "t_i",
            r"\frac{e_i}{S_{(i)}\sqrt{1-h_{ii}}}",
            Tex(r"\frac{@e}{@s\sqrt{1-@h}}", slots)(s=found.other_sd[row]),
            t[row],
            meaning=Text("$S_{(i)}$ comes from the fit without this row."),
        )
        yield Step(
            Text("Cook's distance"),
            "C_i",
            r"\frac{r_i^2}k\cdot\frac{h_{ii}}{1-h_{ii}}",
            Tex(r"\frac{@r^2}{@k}\cdot\frac{@h}{1-@h}", slots),
            found.cooks_distance[row],
            meaning=Text(r"$r_i=e_i/(S\sqrt{1-h_{ii}})$ is the standardised residual, with $S=@s$.")(
                s=fit.variance**0.5
            ),
        )
        verdict = Text("Rows above $4/n=@bound$: @rows. Check such rows, and report the fit with and without them.")
        if not flagged.any():
            verdict = Text("No Cook's distance is above $4/n=@bound$.")
        yield Conclusion(verdict(bound=4 / fit.n, rows=first_few(rows[flagged].tolist())))

    @section(Text("Leverage"))
    def leverage(self) -> Blocks:
        fit, h = self.fit, self.fit.leverage
        row, bound = self.examined if self.inputs.row else int(h.argmax()), 2 * fit.k / fit.n
        title = Text("Leverage of each row")
        yield self.by_row(title, LEVERAGE, h, h > bound, Rule(y=bound, label="2k/n"))
        yield Values(
            Value(None, Tex(r"\max h_{ii}"), h.max()),
            Value("leverage_threshold", Tex("2k/n"), bound),
            Value("leverage_sum", Tex(r"\sum h_{ii}=k"), h.sum()),
        )
        title = Text("Row @row")(row=int(self.row_numbers[row]))
        meaning = Text(
            r"The weight of $y_i$ in its own fitted value $\widehat y_i$. It depends on the regressors alone."
        )
        if fit.intercept and fit.k == 2:
            x = fit.design[:, 1]
            numbers = Tex(r"\frac1{@n}+\frac{(@x-@mean)^2}{@tss}")(
                n=fit.n, x=x[row], mean=x.mean(), tss=fit.n * x.var()
            )
            formula = r"\frac1n+\frac{(x_i-\overline x)^2}{\sum(x_j-\overline x)^2}"
            yield Step(title, "h_{ii}", formula, numbers, h[row], meaning=meaning)
        else:
            yield Step(title, "h_{ii}", "x_i^T(X^TX)^{-1}x_i", h[row], meaning=meaning)

    @section(Text("DFBETAS"))
    def dfbetas(self) -> Blocks:
        fit, row, all_rows, bound = self.fit, self.examined, self.found.dfbetas, 2 / np.sqrt(self.fit.n)
        j = fit.intercept + int(np.abs(all_rows[row, fit.intercept :]).argmax())
        title = Text("Each row's pull on the estimate for @name")
        shifts = all_rows[:, j]
        yield self.by_row(
            title(name=fit.names[j]), "DFBETAS", shifts, abs(shifts) > bound, Rule(y=[-bound, bound], label="±2/√n")
        )
        yield Step(
            self.examined_title,
            r"\mathrm{DFBETAS}_{ij}",
            r"\frac{\widehat\beta_j-\widehat\beta_{j(i)}}{S_{(i)}\sqrt{[(X^TX)^{-1}]_{jj}}}",
            r"\frac{@full-@rest}{@s\cdot@root}",
            shifts[row],
            full=fit.coefficients[j],
            rest=without_row(fit, row).coefficients[j],
            s=self.found.other_sd[row],
            root=np.sqrt(fit.inverse_gram[j, j]),
            meaning=Text(
                r"How many standard errors the row moves the estimate by; over $2/\sqrt n=@bound$ deserves a look."
            )(bound=bound),
        )
