"""The inputs, and the series and fits that every section shares."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from app.calculators.common.linear_model import REGRESSORS, RESPONSE
from app.calculators.common.series import Series
from app.calculators.framework import Calculator, TableInputs, column, columns, flag, once, significance, slider
from app.problems import Problem, Refusal
from app.stats.arrays import Vector
from app.stats.least_squares import Name
from app.stats.moments import require_variation
from app.stats.series import cointegration
from app.stats.series.cointegration import EngleGranger, Integration, Order, Verdict
from app.stats.series.unit_root import UnitRoot, best_adf_lags
from app.tables.lineage import models_behind
from app.tables.sample import Sample
from app.tables.table import Table
from app.text import Text

MADE_FROM_MODEL = Text(
    "“@name” comes from the regression of @y on @x. Choose those series themselves: "
    "this calculator finds the residuals on its own."
)
TWO_VALUES = Text("“@name” takes only two values. The test's critical values do not allow for a dummy variable.")
TOO_MANY_LAGS = Text("A series of @length periods allows no more lags than @most.")


class CointegrationInputs(TableInputs):
    y: str = column(RESPONSE)
    x: list[str] = columns(REGRESSORS, accepts="number")
    lags: int | None = slider(
        None, Text("Lags in the ADF test"), 0, 12, typed=(0, 40), help=Text("Chosen by AIC when left empty.")
    )
    trend: bool = flag(False, Text("A linear trend in the long-run equation"))
    alpha: float = significance()


class Levels(Calculator[CointegrationInputs]):
    @classmethod
    def columns_instead(cls, chosen: Mapping[str, list[str]], table: Table) -> dict[str, list[str]]:
        """A student who comes with a regression's residuals means that regression."""
        with suppress(Problem):
            for model in (each for term in chosen["y"] for each in models_behind(term, table)):
                if chosen["x"] in ([], list(model.terms)):
                    return {"y": [model.y], "x": list(model.terms)}
        return {}

    @property
    def terms(self) -> list[str]:
        return [self.inputs.y, *self.inputs.x]

    @once
    def levels(self) -> Sample:
        self.limit(Text("Columns in the model"), len(self.inputs.x), self.limits.columns, "x")
        if self.inputs.y in self.inputs.x:
            raise Refusal(
                Text("“@name” is the response. Choose another series as a regressor.")(name=self.inputs.y), "x"
            )
        sample = self.sample(numbers=[self.inputs.y], terms=self.inputs.x, ordered=True)
        for term in self.terms:
            field, values = "y" if term == self.inputs.y else "x", sample.vector(term)
            if models := models_behind(term, self.table):
                raise Refusal(MADE_FROM_MODEL(name=term, y=models[0].y, x=list(models[0].terms)), field)
            require_variation(values, term, cointegration.FEWEST_LEVELS)
            if np.isin(values, [values.min(), values.max()]).all():
                raise Refusal(TWO_VALUES(name=term), field)
        return sample

    @once
    def series(self) -> Series:
        return Series.of(self.levels, self.inputs.y)

    @once
    def names(self) -> list[Name]:
        return [self.table.worded(term) for term in self.terms]

    def lags_for(self, values: Vector, intercept: bool = True) -> int:
        length, lags = len(self.series), self.inputs.lags
        if lags is None:
            return best_adf_lags(values, cointegration.lags_to_try(length, self.series.timeline.period), intercept)
        if lags > (most := cointegration.most_lags(length)):
            raise Refusal(TOO_MANY_LAGS(length=length, most=most), "lags")
        return lags

    @once
    def model(self) -> EngleGranger:
        x = np.column_stack([self.levels.vector(term) for term in self.inputs.x])
        return EngleGranger(x, self.series.values, self.names[1:], self.inputs.trend)

    @once
    def unit_root(self) -> UnitRoot:
        """Of the long-run equation's residuals."""
        return self.model.unit_root(self.lags_for(self.model.long_run.residuals, intercept=False))

    @once
    def integration(self) -> list[Integration]:
        named = zip(map(self.levels.vector, self.terms), self.names, strict=True)
        return [Integration.of(values, self.lags_for(values), name) for values, name in named]

    @property
    def orders_found(self) -> list[Order]:
        return [each.order(self.inputs.alpha) for each in self.integration]

    @once
    def finding(self) -> Verdict:
        return cointegration.verdict(self.orders_found, self.unit_root.test.p_value < self.inputs.alpha)
