"""The `collinearity` calculator."""

from typing import ClassVar

from app.calculators.catalog.collinearity.detection import DetectionSections
from app.calculators.catalog.collinearity.exact_dependence import ExactSections
from app.calculators.catalog.collinearity.precision import PrecisionSections
from app.calculators.framework import Group, Limits, Topic
from app.text import Text


class Collinearity(DetectionSections, ExactSections, PrecisionSections):
    """An exact dependence is a result here, not an error: each relation is written out, and its columns have an
    infinite VIF (null in the API). Every auxiliary regression has an intercept. The determinant and the condition
    number are those of the regressors' correlation matrix, so they do not depend on units; Belsley's uncentred
    condition number, which some programs print, is usually larger. `y` is needed only for the sections on estimates.
    `all_dummies` keeps the base category of the first text column.
    """

    name = "collinearity"
    topic = Topic.REGRESSION
    title = Text("Multicollinearity")
    summary = Text("Exact dependences, VIF, correlations, and what they cost in precision.")
    example: ClassVar = {
        "data": "longley.csv",
        "y": "employment",
        "x": ["deflator", "gnp", "unemployed", "armed_forces", "population", "year"],
    }
    outline = (
        "vif",
        "dependence",
        Group(Text("Which regressors are to blame?"), "auxiliary", "correlations", "pair", "rank"),
        Group(Text("What harm does it do?"), "estimates", "precision", "inflation"),
        Group(Text("What can be done?"), "repair", "remedies"),
    )
    opens = ("vif", "dependence")
    controls = ("x", "y")
    leads_to = ("ols", "regularization", "selection")
    limits = Limits(rows=100_000, columns=40, work=Text("Rows × regressors is at most 2 million."))
