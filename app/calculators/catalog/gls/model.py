"""The inputs of the `gls` calculator and the fits that its sections share."""

from dataclasses import replace
from typing import Literal

from app.calculators.common.estimate_display import limit_cells
from app.calculators.common.linear_model import LinearModel, ModelInputs
from app.calculators.framework import choice, once, significance
from app.stats.estimates import Estimates
from app.stats.gls import Iterations, Reweighted, SerialErrors, ZeroResidual, reweight
from app.stats.ols import Regression
from app.tables.design import Design
from app.tables.sample import Sample
from app.text import Text

Method = Literal["fgls", "cochrane-orcutt", "prais-winsten"]
METHODS: dict[Method, Text] = {
    "fgls": Text("Estimated weights"),
    "cochrane-orcutt": Text("Cochrane–Orcutt"),
    "prais-winsten": Text("Prais–Winsten"),
}
GLS = Text("GLS")


class GlsInputs(ModelInputs):
    method: Method = choice(
        "fgls",
        Text("Method"),
        METHODS,
        help=Text("Weights are for unequal variances; the other two are for autocorrelation in a time series."),
    )
    alpha: float = significance()


class GlsModel(LinearModel[GlsInputs]):
    """`fit` is OLS, `gls` the generalised fit with the textbook's errors, and `estimates` what the page reports."""

    def is_serial(self) -> bool:
        return self.inputs.method != "fgls"

    def is_weighted(self) -> bool:
        return self.inputs.method == "fgls"

    def drops_first_row(self) -> bool:
        return self.inputs.method == "cochrane-orcutt"

    @once
    def rows(self) -> Sample:
        return self.complete_rows(ordered=self.is_serial())

    def check_design(self, design: Design) -> None:
        limit_cells(design.matrix.size)

    @once
    def reweighted(self) -> Reweighted:
        try:
            return reweight(self.fit)
        except ZeroResidual as problem:
            raise self.rows.renumbered(problem) from None

    @once
    def serial(self) -> SerialErrors:
        return SerialErrors(self.fit, keeps_first=not self.drops_first_row())

    @once
    def search(self) -> Iterations:
        return self.serial.iterate()

    @once
    def gls(self) -> Regression:
        fit = self.serial.fit(self.search.rho) if self.is_serial() else self.reweighted.fit
        fit.require_residuals()
        return fit

    @once
    def estimates(self) -> Estimates:
        """The textbook's errors take the weights or ρ as known, and these do not."""
        if self.is_serial():
            return self.serial.allowing_for_rho(self.search.rho)
        return Estimates.of(replace(self.gls, errors="hc3"))

    @property
    def errors_title(self) -> Text | str:
        return Text("allowing for the error in ρ") if self.is_serial() else "HC3"
