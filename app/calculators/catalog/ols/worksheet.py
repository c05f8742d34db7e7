"""The tables that a project by hand starts from: the variables, and the sums behind the normal equations."""

from itertools import combinations

import numpy as np

from app.calculators.catalog.ols.model import Model
from app.calculators.common.summary_table import summary_table
from app.calculators.framework import Blocks, Col, Data, Grid, Note, Step, Tex, section
from app.stats.arrays import Vector
from app.stats.noise import without_noise
from app.text import Text, verbatim

# With more, a column for every product is too wide to read.
MOST_WORKED_REGRESSORS = 3
MOST_WORKED_ROWS = 50
DIGITS = 6


def total(values: Vector) -> float:
    return float(without_noise(values.sum(), np.abs(values).sum()))


class Worksheet(Model):
    @section(Text("Summary of the model's variables"))
    def variables(self) -> Blocks:
        design = self.design
        titles = [
            self.rows.title(name) if name in self.table else title
            for name, title in zip(design.names, design.titles, strict=True)
        ]
        regressors = zip(design.names, titles, design.matrix.T, strict=True)
        yield from summary_table([(self.inputs.y, self.y_title, self.y), *regressors])

    @section(Text("Working table of sums"), when=Model.is_unweighted)
    def sums(self) -> Blocks:
        fit = self.fit
        symbols = ["x"] if len(self.slopes) == 1 else [f"x_{{{self.subscript(column)}}}" for column in self.slopes]
        factors = dict(zip(symbols, fit.regressors.T, strict=True))
        meanings = [self.y_title, *fit.names[self.slopes[0] :]]
        legend = "; ".join(f"${symbol}$ — @n{at}" for at, symbol in enumerate(["y", *symbols]))
        yield Note(verbatim(legend + ".")(**{f"n{at}": name for at, name in enumerate(meanings)}))
        if len(factors) > MOST_WORKED_REGRESSORS:
            yield self.sums_of_products({"y": fit.y, **factors})
            return
        columns = {"y": fit.y, **factors}
        columns |= {f"{symbol}y": x * fit.y for symbol, x in factors.items()}
        columns |= {one + other: factors[one] * factors[other] for one, other in combinations(factors, 2)}
        columns |= {f"{symbol}^2": x**2 for symbol, x in factors.items()}
        columns |= {"y^2": fit.y**2, r"\widehat y": fit.fitted, "e": self.residuals, "e^2": self.residuals**2}
        totals = {symbol: total(values) for symbol, values in columns.items()} | {
            "e": self.residual_sum(np.ones(fit.n))
        }
        yield Data(working_table={"columns": list(totals), "sums": list(totals.values())})
        yield Grid(
            Col("№", self.row_numbers, total=Tex(r"\Sigma")),
            *(Col(Tex(symbol), values, total=totals[symbol], digits=DIGITS) for symbol, values in columns.items()),
            most_rows=MOST_WORKED_ROWS,
        )
        yield Grid(
            *(Col(Tex(rf"\overline{{{symbol}}}"), [each / fit.n], digits=DIGITS) for symbol, each in totals.items()),
            title=Text("Means: each sum divided by $n=@n$")(n=fit.n),
        )
        yield self.system()

    def sums_of_products(self, columns: dict[str, Vector]) -> Grid:
        matrix = np.column_stack(list(columns.values()))
        products = matrix.T @ matrix
        products = without_noise(products, np.sqrt(np.outer(products.diagonal(), products.diagonal())))
        return Grid(
            Col("", [Tex(symbol) for symbol in columns]),
            Col(Tex(r"\Sigma"), [total(each) for each in columns.values()], "working_table.sums", digits=DIGITS),
            *(Col(Tex(symbol), each, digits=DIGITS) for symbol, each in zip(columns, products, strict=True)),
            title=Text("The sum of each variable, and of its products with the others"),
            most_rows=len(columns),
        )

    def system(self) -> Step:
        fit, lines, slots = self.fit, [], dict[str, object]()
        for row, factor in enumerate(fit.design.T):
            slots |= {f"s{row}{at}": total(factor * other) for at, other in enumerate([*fit.design.T, fit.y])}
            left = "+".join(rf"@{{s{row}{at}}}\,\widehat\beta_{self.subscript(at)}" for at in range(fit.k))
            lines.append(f"{left}=@{{s{row}{fit.k}}}")
        return Step(
            Text("Normal equations"),
            Tex(r"\begin{cases}" + r"\\ ".join(lines) + r"\end{cases}", slots),
            Tex(r"\Rightarrow\widehat\beta=@b")(b=fit.coefficients),
            digits=DIGITS,
        )
