"""The inputs and the pair of columns that every section shares."""

from typing import Literal

from app.calculators.common.observations import factor, points, shift
from app.calculators.framework import Calculator, TableInputs, choice, column, columns, once, significance, tails
from app.charts import Chart, Mark
from app.problems import Refusal
from app.stats.arrays import Vector
from app.stats.hypothesis import Alternative
from app.tables.sample import Sample
from app.text import Text

COVARIANCE = r"\widehat{\cov}(x,y)"
METHODS = {
    "pearson": Text("Pearson", context="kind of coefficient"),
    "spearman": Text("Spearman", context="kind of coefficient"),
}


class CorrelationInputs(TableInputs):
    x: list[str] = columns(Text("Variables"), accepts="number", help=Text("The first two are $x$ and $y$."))
    group: str | None = column(Text("Compare by group"), required=False, accepts="group")
    method: Literal["pearson", "spearman"] = choice(
        "pearson", Text("Coefficient"), METHODS, when=lambda inputs: len(inputs.x) > 2 or inputs.group
    )
    a: float = factor(Text("Factor $a$ of $y$"))
    b: float = shift(Text("Shift $b$ of $y$"))
    alternative: Alternative = tails()
    alpha: float = significance()


class Pair(Calculator[CorrelationInputs]):
    @once
    def rows(self) -> Sample:
        if len(self.inputs.x) < 2:
            raise Refusal(Text("Choose at least two variables."), "x")
        return self.sample(numbers=self.inputs.x, groups=[self.inputs.group] if self.inputs.group else [])

    @once
    def pair(self) -> tuple[Vector, Vector]:
        return self.rows.vector(self.inputs.x[0]), self.rows.vector(self.inputs.x[1])

    @property
    def names(self) -> list[str]:
        return self.inputs.x[:2]

    def scatter(self, title: Text, *marks: Mark | None, dots: bool = True) -> Chart:
        across, upward = self.names
        return Chart(
            title,
            self.rows.title(across),
            self.rows.title(upward),
            *marks,
            points(self.rows, across, upward) if dots else None,
            height=200,
        )
