"""Models of a yes-or-no outcome."""

from typing import ClassVar

from app.calculators.catalog.binary.curves import Curves
from app.calculators.catalog.binary.effects import Effects
from app.calculators.catalog.binary.estimation import Estimation
from app.calculators.framework import Group, Limits, Topic
from app.calculators.framework.questions import HOW_GOOD, HOW_WORKED, WHAT_ELSE
from app.text import Text


class BinaryChoice(Estimation, Effects, Curves):
    """Logit and probit by Newton's method, with standard errors from the observed Hessian (R's `glm` uses the expected
    information, which differs slightly for probit). `identity` is OLS with HC1 errors. Odds ratios are for logit only,
    one for each coefficient. Under complete or quasi-complete separation there is an explanation and no estimate. `b1`,
    `b2`, `point` and `probability` drive the two exploratory sections and do not affect the fit.

    There is one marginal effect for each variable, as `effect_variables` lists them: that of `age` runs through `age`,
    `age^2`, `log(age)` and `age*female` alike. A category or a lag is a variable of its own, and so is a square that
    comes as a column of the table. Effects are derivatives, for dummies too, averaged over the rows, with errors by the
    delta method; those at the variables' means are shown beside them.
    """

    name = "binary"
    topic = Topic.MODELS
    title = Text("Logit and probit")
    summary = Text("The probability of a yes-or-no outcome: odds ratios, marginal effects and the quality of the fit.")
    example: ClassVar = {"data": "loans.csv", "y": "default", "x": ["burden", "tenure", "homeowner"]}
    outline = (
        "fit",
        "effects",
        Group(HOW_GOOD, "quality", "roc"),
        Group(HOW_WORKED, "newton", "curve", "odds", "scales"),
        Group(WHAT_ELSE, "probit-logit", "links"),
    )
    opens = ("fit", "effects")
    controls = ("y", "x", "link")
    limits = Limits(work=Text("Rows times regressors: 2,000,000."))
