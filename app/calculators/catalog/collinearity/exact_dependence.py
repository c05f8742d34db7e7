"""Perfect multicollinearity: the relation, what it does to X'X, and the cure."""

import numpy as np

from app.calculators.catalog.collinearity.model import CollinearityModel
from app.calculators.common.estimate_display import regression_table
from app.calculators.common.linear_model import ROW
from app.calculators.common.regressor_display import as_factor, chart_by_name, linear_form
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, section
from app.charts import Axis, Bars, Cells, Chart, Line, Points, Rule
from app.problems import Refusal
from app.stats.diagnostics.collinearity import Relation
from app.stats.least_squares import solve
from app.stats.ols import Regression, fit_ols
from app.text import Text

SHOWN_ROWS = 7
SHOWN_COLUMNS = 5
RANK = Tex(r"\rank X")


class ExactSections(CollinearityModel):
    @section(Text("Exact dependence"), main=True)
    def dependence(self) -> Blocks:
        names, k = self.matrix_names, self.matrix.shape[1]
        dummies = [j for j, each in enumerate(self.design.regressors) if len(each.levels) == 1 and not each.parts]
        if dummies:
            yield self._first_rows(dummies)
        elif self.relations and self.relations[0].others.size:
            yield self._relation_chart(self.relations[0])
        yield Values(
            Value("k", Text("Columns $k$"), k),
            Value("rank", RANK, k - len(self.relations)),
            Value(None, Text("Relations"), len(self.relations)),
        )
        yield Data(
            n=len(self.rows),
            relations=[
                {"column": names[each.column], "others": [names[j] for j in each.others], "weights": each.weights}
                for each in self.relations
            ],
        )
        for relation in self.relations:
            others = [None if self.inputs.intercept and j == 0 else names[j] for j in relation.others]
            yield Step(None, "@name", linear_form(relation.weights, others), name=as_factor(names[relation.column]))
        if not self.relations:
            verdict = Text(
                "$X$ has full rank: no column is a linear combination of the others, so OLS has one solution."
            )
            yield Conclusion(verdict, tone="good")
            return
        involved = sorted({j for each in self.relations for j in (*each.others.tolist(), each.column)})
        verdict = Text(
            "Perfect multicollinearity among: @names. OLS has no unique solution; drop one column per relation."
        )
        yield Conclusion(verdict(names=[names[j] for j in involved]), tone="bad")

    def _first_rows(self, dummies: list[int]) -> Chart:
        """The ones and the dummies, where their sum can be seen."""
        levels = [self.design.regressors[j].levels[0] for j in dummies]
        captions = [self.design.factors[name].labels[code] for name, code in levels]
        shown = [j + self.inputs.intercept for j in dummies]
        if self.inputs.intercept:
            shown, captions = [0, *shown], [Text("const"), *captions]
        cells = self.matrix[:SHOWN_ROWS, shown]
        return Chart(
            Text("The first rows of X"),
            Axis(categories=captions),
            Axis(ROW, categories=self.rows.row_numbers[:SHOWN_ROWS].tolist()),
            Cells(cells, captions=cells.tolist(), span=(0, 1.6)),
            height=180,
        )

    def _relation_chart(self, relation: Relation) -> Chart:
        combination = self.matrix[:, relation.others] @ relation.weights
        ends = [combination.min(), combination.max()]
        return Chart(
            Text("An exact linear relation"),
            Text("Combination of the other columns"),
            self.caption(relation.column - self.inputs.intercept),
            Line(ends, ends, color="muted"),
            Points(combination, self.matrix[:, relation.column]),
            height=200,
        )

    @section(Text("Determinant and rank of $X^TX$"), when=CollinearityModel.has_pair)
    def rank_section(self) -> Blocks:
        n, k = self.matrix.shape
        gram = self.matrix.T @ self.matrix
        # The product of the triangle's squared diagonal keeps the digits that eliminating in X'X would cancel.
        determinant = 0.0 if self.relations else float(np.prod(np.diag(np.linalg.qr(self.matrix, mode="r")) ** 2))
        pair = len(self.names) == 2 and self.inputs.intercept
        if pair:
            r, grid = self.spectrum.correlations[0, 1], np.linspace(0, 1, 60)
            yield Chart(
                Text("det XᵀX as a share of its value at r = 0"),
                Axis(Text("Correlation of the regressors |r|"), (0, 1.03)),
                Axis("1 − r²", (-0.05, 1.05), percent=True),
                Line(grid, 1 - grid**2),
                Points([abs(r)], [self.spectrum.determinant], color=1, bold=True),
                height=180,
            )
        yield Values(
            Value("gram_determinant", Tex(r"\det X^TX"), determinant, digits=3),
            Value(None, RANK, k - len(self.relations)),
            Value(None, Tex("k"), k),
        )
        if self.relations:
            verdict = Text("$X^TX$ is singular, and the normal equations have infinitely many solutions.")
            yield Conclusion(verdict, tone="bad")
            if self.has_response() and len(self.relations) < k:
                yield self._equal_solutions()
        else:
            yield Conclusion(Text("$X^TX$ has an inverse: one solution."))
        yield Step(None, "X^TX", gram)
        if pair:
            s22, s33 = n * self.design.matrix.var(axis=0)
            yield Step(
                Text("Through the sums of squared deviations"),
                r"\det X^TX",
                "nS_{22}S_{33}(1-r^2)",
                Tex(r"@n\cdot@s22\cdot@s33\cdot(1-@r^2)")(n=n, s22=s22, s33=s33, r=r),
                determinant,
            )
            share = Text("As a share of its value at $r=0$")
            yield Step(share, "1-r^2", Tex("1-@r^2")(r=r), 1 - r**2)

    def _equal_solutions(self) -> Grid:
        relation, k = self.relations[0], self.matrix.shape[1]
        kept = np.delete(np.arange(k), [each.column for each in self.relations])
        solutions = np.zeros((3, k))
        solutions[:, kept] = solve(self.matrix[:, kept], self.y).coefficients
        solutions[:, relation.column] += (0, 1, 2)
        solutions[:, relation.others] -= np.outer((0, 1, 2), relation.weights)
        rss = ((self.y - solutions @ self.matrix.T) ** 2).sum(axis=1)
        return Grid(
            *(Col(self.matrix_names[j], solutions[:, j]) for j in [*relation.others, relation.column][:SHOWN_COLUMNS]),
            Col(Tex("RSS"), rss, key="rss_of_solutions"),
            title=Text("Three of the solutions"),
        )

    @section(
        Text("The fit with a column dropped"),
        when=lambda self: self.has_response() and bool(self.relations),
        takes=("without",),
    )
    def repair(self) -> Blocks:
        dropped = self._dropped()
        fit = self._fit_without(dropped)
        slopes = np.full(len(self.names), np.nan)
        slopes[np.delete(np.arange(len(self.names)), dropped)] = fit.coefficients[fit.intercept :]
        names = [self.names[j] for j in dropped]
        yield chart_by_name(
            Text("Estimates without @names")(names=names),
            Text("Coefficient"),
            self.names,
            Bars(np.arange(len(slopes)), slopes, horizontal=True),
            Rule(x=0, dashed=False),
        )
        yield Values(
            Value("repaired.dropped", Text("Dropped"), names),
            Value("repaired.r_squared", Tex("R^2"), fit.r_squared),
            Value("repaired.rss", Tex("RSS"), fit.rss),
        )
        yield from regression_table(fit, "repaired.")
        yield Note(
            Text("Whichever column of the relation is dropped, the fitted values, $RSS$ and $R^2$ are the same.")
        )

    def _dropped(self) -> list[int]:
        """The last regressor of each relation, but for one relation the regressor that the reader chose."""
        offset = int(self.inputs.intercept)
        dropped = [relation.column - offset for relation in self.relations]
        if not self.inputs.without:
            return dropped
        options = {
            self.design.names[j - offset]: (index, j - offset)
            for index, relation in enumerate(self.relations)
            for j in (*relation.others.tolist(), relation.column)
            if j >= offset
        }
        if self.inputs.without not in options:
            message = Text("Dropping “@name” would not remove the dependence. Choose from: @options.")
            raise Refusal(message(name=self.inputs.without, options=list(options)), "without")
        index, chosen = options[self.inputs.without]
        dropped[index] = chosen
        return dropped

    def _fit_without(self, dropped: list[int]) -> Regression:
        names = [name for j, name in enumerate(self.names) if j not in dropped]
        return fit_ols(np.delete(self.design.matrix, dropped, axis=1), self.y, names, intercept=self.inputs.intercept)
