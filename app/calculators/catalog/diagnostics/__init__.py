"""The `diagnostics` calculator."""

from typing import ClassVar

from app.calculators.catalog.diagnostics.autocorrelation import AutocorrelationSections
from app.calculators.catalog.diagnostics.functional_form import FormSections
from app.calculators.catalog.diagnostics.glejser import GlejserSections
from app.calculators.catalog.diagnostics.mean_error import MeanSections
from app.calculators.catalog.diagnostics.normality import NormalitySections
from app.calculators.catalog.diagnostics.plots import PlotSections
from app.calculators.catalog.diagnostics.robust_errors import RobustSections
from app.calculators.framework import Group, Limits, Topic
from app.text import Text


class Diagnostics(
    PlotSections,
    FormSections,
    MeanSections,
    GlejserSections,
    RobustSections,
    AutocorrelationSections,
    NormalitySections,
):
    """`breusch_pagan` is the original ESS/2 and `koenker` the nR² form; White's test has cross terms, less any that
    repeat others. Goldfeld–Quandt sorts by `order_by`, leaves out `omit` middle rows and puts the later part, which
    takes an odd row, on top. Spearman's test uses absolute residuals. The autocorrelation tests follow the table's
    dates, or else its order, and refuse a gap. Durbin–Watson's p-value is one-sided, against positive autocorrelation
    (`durbin_watson_negative` is the other side); it and the bounds are exact up to 200 rows, and come from a beta law
    with the exact mean and variance beyond.
    `breusch_godfrey` is (n − p)R² with the first p rows dropped, and `breusch_godfrey_zero_filled` is R's nR².
    `glejser` is the two-sided t test of |e| on `order_by` raised to `power`, where 0 means the logarithm, and
    `glejser_corrected` is Im's form for skewed errors. `glejser_powers.overall_p_value` is Hotelling's bound for the
    best of the five powers in that form. RESET adds the square and the cube of the fitted values.

    The page's verdicts rest on `koenker` and `glejser_corrected`, which do not need normal errors. If Jarque–Bera
    rejects normality, a rejection by Goldfeld–Quandt or Spearman is read as heteroskedasticity only if Im's form
    at power 1 agrees.
    """

    name = "diagnostics"
    topic = Topic.REGRESSION
    title = Text("Regression diagnostics")
    summary = Text("Residual plots, and tests of constant variance, autocorrelation, normality and form.")
    example: ClassVar = {"data": "food-spending", "y": "food", "x": ["income"], "funnel": 1}
    outline = (
        "residuals",
        Group(Text("Is the model's form right?"), "scatter", "reset", "mean-zero", "logarithm"),
        Group(
            Text("Is the error variance constant?"),
            "breusch-pagan",
            "goldfeld-quandt",
            "white",
            "glejser",
            "glejser-powers",
            "spearman",
            "robust-errors",
        ),
        Group(Text("Are the errors independent?"), "durbin-watson", "breusch-godfrey"),
        Group(Text("Are the errors normal?"), "normality", "shapiro-wilk", "histogram"),
    )
    opens = ("residuals", "breusch-pagan")
    controls = ("y", "x")
    leads_to = ("ols", "influence", "collinearity")
    limits = Limits(
        rows=20_000,
        columns=30,
        work=Text("For White's test, rows × terms² is at most 500 million; Shapiro–Wilk takes 5,000 rows."),
    )
