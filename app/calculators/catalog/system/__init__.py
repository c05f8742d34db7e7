"""Systems of simultaneous equations."""

from typing import ClassVar

from app.calculators.catalog.system.estimation import Estimation
from app.calculators.catalog.system.reduced_form import ReducedForm
from app.calculators.framework import Limits, Topic
from app.text import Text


class SimultaneousEquations(Estimation, ReducedForm):
    """`c ~ y + lag(c)` is an equation to estimate, always with an intercept, and `y = c + i` is an identity. `c(-1)`
    and `c(t-1)` mean `lag(c)`; `Y`, `Yt` and `Y_t` are one variable, unless they are different columns. Left sides,
    the `endogenous` and any function of their current values are endogenous; the rest, with `instruments`, are
    predetermined. Every equation uses the rows that are complete in all of them.
    A term such as `(y - tax)` or `diff(y)`, where `y` is itself an endogenous variable of the system, adds its
    identity after the typed equations, which makes `tax` or `lag(y)` predetermined.

    The rank condition is checked for arbitrary values of the unknown coefficients, and uses no restriction on the
    errors. With fewer equations than endogenous variables, the missing ones are taken to hold every variable. If most
    of the variables are not in the table, only identification is given; a name that looks like a coefficient
    or an error term (`b12`, `e1`), or like another name, is refused.

    2SLS takes all the predetermined variables as instruments, and its residual variance is over n − k. It assumes
    homoskedastic, uncorrelated errors, as the tests do. `strength` is Cragg and Donald's F, which for one endogenous
    regressor is the first-stage F. An equation that is not identified has a `reason` in place of estimates, except
    that in a recursive system it gets OLS. With data, the call fails if no equation can be estimated.

    `equations`, `identification`, `indirect` and `tests` are lists in the order of the equations. A `status` is
    `exact`, `over`, `fails-order`, `fails-rank` or `identity`. An identity that misses by over 5% of its left side's
    standard deviation is in `broken_identities`.
    """

    name = "system"
    topic = Topic.MODELS
    title = Text("Simultaneous equations")
    summary = Text("Identification by order and rank, the reduced form, and indirect and two-stage least squares.")
    example: ClassVar = {
        "data": "apple-market",
        "equations": ["quantity ~ price + income", "quantity ~ price + fuel + frost"],
        "endogenous": ["quantity", "price"],
    }
    outline = ("estimates", "order", "rank", "reduced-form", "indirect", "two-stage", "instruments")
    opens = ("estimates", "order")
    controls = ("equations", "endogenous")
    limits = Limits(columns=40, work=Text("Up to 12 equations. Rows times variables times equations: 4,000,000."))
