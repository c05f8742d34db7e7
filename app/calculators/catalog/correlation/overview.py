"""Many coefficients at once: every pair of columns, or one pair in each group."""

import numpy as np

from app.calculators.catalog.correlation.pair import METHODS, Pair
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Tex, interval, once, section
from app.calculators.framework.hypothesis_report import P_VALUE
from app.charts import Axis, Cells, Chart, Labels, Points, Rule
from app.stats.arrays import Matrix, Vector
from app.stats.correlation import Correlation, correlation_matrix, covariance_matrix, pearson, ranks, spearman
from app.stats.samples.means import split_by
from app.text import Text, verbatim

MOST_GROUPS = 6


def in_panel(values: Vector, low: float, high: float) -> Vector:
    """One scale for all the panels, which leaves room between them and for a caption."""
    return low + (high - low) * (values - values.min()) / (np.ptp(values) or 1)


class OverviewSections(Pair):
    @once
    def all_columns(self) -> Matrix:
        rows = self.rows
        return np.array([rows.vector(name) for name in self.inputs.x]).T

    @once
    def matrices(self) -> dict[str, Matrix]:
        linear = correlation_matrix(self.all_columns, self.inputs.x)
        ranked = np.array([ranks(column) for column in self.all_columns.T]).T
        return {"pearson": linear, "spearman": correlation_matrix(ranked, self.inputs.x)}

    @section(Text("Correlation matrix"), when=lambda self: len(self.inputs.x) > 2, main=True, takes=("method",))
    def matrix(self) -> Blocks:
        names, r = self.inputs.x, self.matrices[self.inputs.method]
        captions = [verbatim("@no. @name")(no=no, name=self.rows.title(x)) for no, x in enumerate(names, 1)]
        yield Chart(
            Text("Heat map of @method coefficients")(method=METHODS[self.inputs.method]),
            Axis(Text("Variable no."), categories=range(1, len(names) + 1)),
            Axis(categories=captions),
            Cells(r, "signed", (r.round(2) + 0.0).tolist(), span=(-1, 1)),
            height=max(210, 14 * len(names) + 45),
        )
        first, second = np.unravel_index(np.argmax(np.abs(r) - 2 * np.eye(len(r))), r.shape)
        closest = Text("The closest pair is “@first” and “@second”: @r.")
        yield Conclusion(
            closest(first=self.rows.title(names[first]), second=self.rows.title(names[second]), r=r[first, second])
        )
        yield Data(matrix=self.matrices | {"covariance": covariance_matrix(self.all_columns)})

    @section(Text("Every pair tested"), when=lambda self: len(self.inputs.x) > 2)
    def pairs(self) -> Blocks:
        names, alpha, n = self.inputs.x, self.inputs.alpha, len(self.rows)
        first, second = np.triu_indices(len(names), 1)
        worded = list(map(self.table.worded, names))
        captions = [verbatim("@pair")(pair=[worded[i], worded[j]]) for i, j in zip(first, second, strict=True)]
        yield Data(pairs={"names": captions})
        for method, matrix in self.matrices.items():
            found = [Correlation(r, n, method == "spearman") for r in matrix[first, second].tolist()]
            tests = [each.test(self.inputs.alternative) for each in found]
            intervals = [interval(*each.interval(alpha)) if n > 3 else None for each in found]
            yield Data(**{f"pairs.{method}.statistic": [test.statistic for test in tests]})
            yield Grid(
                Col(Text("Pair"), captions),
                Col(Tex("r"), matrix[first, second], key=f"pairs.{method}.r", digits=3),
                Col(P_VALUE, [test.p_value for test in tests], key=f"pairs.{method}.p_value", digits=2),
                Col(Text("Interval"), intervals, key=f"pairs.{method}.interval"),
                title=Text("@method coefficients")(method=METHODS[method]),
                highlight=np.flatnonzero([test.p_value < alpha for test in tests]),
            )
        yield Note(
            Text(
                "Significant pairs are highlighted. Each is tested alone, so among many pairs some will be "
                "significant by chance."
            )
        )

    @section(Text("Group by group"), when=lambda self: self.inputs.group)
    def by_group(self) -> Blocks:
        groups, (x, y) = self.rows.groups(self.inputs.group or ""), self.pair
        self.limit(Text("Groups", context="how many"), len(groups.labels), MOST_GROUPS, "group")
        samples = list(zip(split_by(x, groups.codes), split_by(y, groups.codes), strict=True))
        found = {
            "pearson": [pearson(*sample, self.names).r for sample in samples],
            "spearman": [spearman(*sample, self.names).r for sample in samples],
        }
        row, place = np.divmod(np.arange(len(samples)), 2)
        caption = Text("@group: r = @r")
        shown = zip(groups.labels, found[self.inputs.method], strict=True)
        yield Chart(
            Text("@method coefficient in each group")(method=METHODS[self.inputs.method]),
            Axis(self.rows.title(self.names[0]), (0, 2), hidden=True),
            Axis(self.rows.title(self.names[1]), (-row[-1], 1), hidden=True),
            Rule(x=[0, 1, 2], y=1 - np.arange(row[-1] + 2), dashed=False),
            Points(place[groups.codes] + in_panel(x, 0.08, 0.92), in_panel(y, 0.08, 0.76) - row[groups.codes]),
            Labels(place + 0.5, 0.9 - row, [caption(group=label, r=round(r, 2)) for label, r in shown], "center"),
            height=110 * int(row[-1] + 1) + 45,
        )
        yield Grid(
            Col(self.rows.title(self.inputs.group or ""), groups.labels, key="groups.names"),
            Col(Tex("n"), np.bincount(groups.codes), key="groups.sizes"),
            Col(Text("Pearson"), found["pearson"], key="groups.pearson", digits=3),
            Col(Text("Spearman"), found["spearman"], key="groups.spearman", digits=3),
        )
