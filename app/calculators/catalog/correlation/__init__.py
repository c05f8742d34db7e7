"""Covariance and correlation."""

from typing import ClassVar

from app.calculators.catalog.correlation.coefficient import CoefficientSections
from app.calculators.catalog.correlation.covariance import CovarianceSections
from app.calculators.catalog.correlation.overview import OverviewSections
from app.calculators.framework import Group, Limits, Topic
from app.calculators.framework.questions import HOW_WORKED
from app.text import Text


class Correlations(OverviewSections, CoefficientSections, CovarianceSections):
    """The first two columns of `x` are worked in full; with more, every pair is tested and drawn as a heat map.

    `covariance` divides by n and `corrected_covariance` by n − 1. Both coefficients are tested by Student's t with
    n − 2 degrees of freedom, which for Spearman's is an approximation; ties take their mean rank. Intervals are
    two-sided and use Fisher's transformation, for Spearman's with the variance of Bonett and Wright. A row with a
    gap in any chosen column is left out of every pair. Ranks that agree perfectly get the exact p-value.
    """

    name = "correlation"
    topic = Topic.STATISTICS
    title = Text("Covariance and correlation")
    summary = Text(
        "How closely variables move together: Pearson and Spearman with tests, a scatter plot and a heat map."
    )
    example: ClassVar = {"data": "wages.csv", "x": ["schooling", "wage"]}
    outline = (
        "matrix",
        "coefficient",
        Group(Text("Is the link real?"), "pairs", "significance", "spearman", "by-group"),
        Group(HOW_WORKED, "quadrants", "covariance"),
        Group(Text("What follows from it?"), "to-the-mean", "transformation"),
    )
    opens = ("matrix", "coefficient")
    controls = ("x",)
    leads_to = ("collinearity",)
    limits = Limits(rows=100_000, columns=30, work=Text("At most 6 groups."))
