"""The `influence` calculator."""

from typing import ClassVar

from app.calculators.catalog.influence.influential_rows import RowSections
from app.calculators.catalog.influence.other_losses import CriteriaSections
from app.calculators.framework import Limits, Topic
from app.text import Text


class Influential(RowSections, CriteriaSections):
    """Standardised residuals use the full fit's S, and studentised ones the S of the fit without that row. DFBETAS
    is the change in a coefficient divided by its leave-one-out standard error. Rows are flagged at a leverage above
    2k/n, a Cook's distance above 4/n and |DFBETAS| above 2/√n. Least absolute deviations and minimax are exact linear
    programmes, whose coefficients need not be unique. Huber's threshold is 1.345 robust standard deviations.
    """

    name = "influence"
    topic = Topic.REGRESSION
    title = Text("Outliers and influence")
    summary = Text("Leverage, Cook's distance, the fit without a point, and fits that resist outliers.")
    example: ClassVar = {"data": "outlets.csv", "y": "revenue", "x": ["area"]}
    outline = ("refit", "measures", "leverage", "dfbetas", "absolute", "criteria")
    opens = ("refit", "measures")
    controls = ("y", "x", "row")
    leads_to = ("ols", "diagnostics")
    limits = Limits(
        rows=20_000,
        columns=30,
        work=Text("For the fits by other criteria, rows × coefficients is at most 30,000."),
    )
