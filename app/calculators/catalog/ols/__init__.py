"""The `ols` calculator. Each module contributes a few sections."""

from typing import ClassVar

from app.calculators.catalog.ols.chow import Chow
from app.calculators.catalog.ols.comparison import MOST_REFIT_WORK, Comparison
from app.calculators.catalog.ols.elasticities import Elasticities
from app.calculators.catalog.ols.estimates import Estimates
from app.calculators.catalog.ols.inference import Inference
from app.calculators.catalog.ols.matrices import Matrices
from app.calculators.catalog.ols.model import MOST_HAC_WORK, MOST_LISTED_ROWS
from app.calculators.catalog.ols.partial import Partial
from app.calculators.catalog.ols.prediction import Predictions
from app.calculators.catalog.ols.restrictions import Restrictions
from app.calculators.catalog.ols.summary import Summary
from app.calculators.catalog.ols.variation import Variation
from app.calculators.catalog.ols.worksheet import Worksheet
from app.calculators.common.estimate_display import MOST_CELLS
from app.calculators.framework import Group, Limits, Topic
from app.calculators.framework.calculator import Section
from app.calculators.framework.questions import HOW_GOOD, HOW_WORKED, IS_IT_REAL, WHAT_NEXT
from app.text import Text


class Ols(
    Summary,
    Elasticities,
    Estimates,
    Inference,
    Restrictions,
    Chow,
    Partial,
    Worksheet,
    Variation,
    Predictions,
    Comparison,
    Matrices,
):
    """β₁ is the intercept and k counts it; ESS is the explained and RSS the residual sum of squares.

    With no intercept, TSS, R², adjusted R² and F are uncentred, and the slopes are still numbered from β₂.
    AIC, BIC and HQ are −2 ln L plus a penalty for k coefficients, as in statsmodels and gretl; R's two forms of AIC
    are given beside them. Robust errors keep Student's distribution with n − k degrees of freedom and turn the F
    tests into Wald tests; HAC has Bartlett's weights, ⌊4(n/100)^(2/9)⌋ lags by default and no small-sample factor.
    Clustered errors have the factor G/(G − 1) · (n − 1)/(n − k), and G − 1 degrees of freedom in every test and
    interval. `coefficient`, `drop` and `restrictions` name coefficients as `terms` does; `const` and `b2` work too.
    Chow's test counts only the coefficients that can differ, and is the predictive test when a group is too small.
    The summary's diagnostics are Koenker's Breusch–Pagan, Jarque–Bera, RESET and, for a series, Breusch–Godfrey at
    lag 1. With HC or clustered errors RESET is a score test, read as Hotelling's T², and with clusters so is
    Breusch–Pagan. With HAC errors both run on Prais–Winsten's rows, and RESET takes the larger p-value of the score
    test and of Wald's with the errors of `gls`. With clusters or HAC, Jarque–Bera has Lobato and Velasco's variances.
    Elasticities are taken at the means of the variables, not of the terms, and divide by the
    fitted value there. For a logged response, `approximation_error` (in per cent) and `prediction.original` are in the
    original units; the mean there is corrected by exp(S²/2), with Cox's interval.
    `weights` are inversely proportional to the error variances. A prediction is flagged as extrapolation when a
    regressor is outside its observed range, or the point's leverage exceeds that of every observation.
    """

    name = "ols"
    topic = Topic.REGRESSION
    title = Text("Linear regression")
    summary = Text("Least squares from the fitted line to tests and predictions, with every step worked.")
    example: ClassVar = {"data": "rents.csv", "y": "rent", "x": ["area"]}
    outline = (
        "summary",
        "fit",
        Group(Text("What do the coefficients mean?"), "meanings", "elasticities", "standardised"),
        Group(IS_IT_REAL, "coefficients", "t-test", "interval", "f-test", "nested", "restrictions", "chow", "partial"),
        Group(HOW_GOOD, "r-squared", "approximation", "decomposition", "residuals", "likelihood", "growth", "criteria"),
        Group(WHAT_NEXT, "prediction", "band", "uses"),
        Group(
            HOW_WORKED,
            "variables",
            "sums",
            "estimates",
            "normal-equations",
            "own-line",
            "slope-standard-error",
            "intercept-standard-error",
            "tss",
            "ess",
            "rss",
            "identities",
        ),
        Group(Text("How does it look in matrices?"), "design", "matrix", "projection"),
    )
    opens = ("summary", "fit")
    controls = ("y", "x")
    leads_to = ("diagnostics", "influence", "collinearity", "selection", "regularization")
    limits = Limits(
        work=Text(
            "Rows × regressors ≤ @cells. Residuals are listed for up to @listed rows. "
            "Refitting as regressors are added needs rows × k² ≤ @refit, "
            "and HAC errors need lags × rows × k² ≤ @hac."
        )(cells=MOST_CELLS, listed=MOST_LISTED_ROWS, refit=MOST_REFIT_WORK, hac=MOST_HAC_WORK)
    )

    def main_section(self) -> Section:
        """The fit; but what was expressly asked for has failed the calculation if it cannot be given."""
        inputs = self.inputs
        asked = {"nested": inputs.drop, "prediction": inputs.at, "t-test": inputs.coefficient}
        asked |= {"restrictions": inputs.restrictions, "chow": inputs.chow}
        failed = (name for name, given in asked.items() if given and self.compute(self.sections[name]).problem)
        return self.sections[next(failed, "fit")]
