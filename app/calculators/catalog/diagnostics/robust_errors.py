"""The usual standard errors beside the robust ones."""

from dataclasses import replace

from app.calculators.catalog.diagnostics.model import DiagnosticsModel
from app.calculators.common.estimate_display import TERM
from app.calculators.framework import (
    Blocks,
    Col,
    Grid,
    Note,
    section,
)
from app.problems import Problem
from app.text import Text


class RobustSections(DiagnosticsModel):
    @section(Text("Robust standard errors"))
    def robust_errors(self) -> Blocks:
        fit = self.tested
        columns = [Col(Text("Usual"), fit.standard_errors, key="standard_errors.classical", digits=3)]
        for kind in ("hc3", "hac"):
            try:
                errors = replace(self.series if kind == "hac" else fit, errors=kind).standard_errors
            except Problem as problem:
                yield Note(Text("@kind: @reason")(kind=kind.upper(), reason=problem.message))
            else:
                columns.append(Col(kind.upper(), errors, key=f"standard_errors.{kind}", digits=3))
        yield Grid(Col(TERM, fit.names, key="terms"), *columns)
        yield Note(
            Text(
                "HC3 allows for heteroskedasticity. HAC (Newey–West) allows for autocorrelation too, and is meant "
                "for time series. Neither changes the estimates."
            )
        )
