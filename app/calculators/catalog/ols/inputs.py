"""What the `ols` calculator asks for."""

from typing import Literal

from app.calculators.common.linear_model import OptionalInterceptInputs
from app.calculators.framework import (
    choice,
    coefficient,
    column,
    columns,
    mapping,
    significance,
    slider,
    statements,
    tails,
    words,
)
from app.stats.hypothesis import Alternative
from app.stats.sandwich import Errors
from app.text import Text

ANY_NUMBER = (-1e100, 1e100)
ERRORS: dict[Errors, Text | str] = {
    "classical": Text("classical"),
    "hc0": Text("HC0 (White)"),
    "hc1": "HC1",
    "hc2": "HC2",
    "hc3": "HC3",
    "hac": Text("HAC (Newey–West)"),
    "cluster": Text("clustered"),
}
CODINGS = {"base": Text("against a base (0, 1)"), "effects": Text("sigma-restricted (1, 0, −1)")}


class OlsInputs(OptionalInterceptInputs):
    degree: int = slider(
        1,
        Text("Polynomial degree"),
        1,
        10,
        typed=(1, 20),
        when=lambda inputs: len(inputs.x) == 1 or inputs.degree > 1,
    )
    coding: Literal["base", "effects"] = choice("base", Text("Coding of categories"), CODINGS)
    errors: Errors = choice("classical", Text("Standard errors"), ERRORS)
    lags: int | None = slider(
        None,
        Text("Lags for HAC"),
        0,
        12,
        typed=(0, 100),
        help=Text("Empty: chosen from the number of rows."),
        when=lambda inputs: inputs.errors == "hac",
    )
    cluster: str | None = column(
        Text("Clusters"),
        required=False,
        accepts="group",
        help=Text("Errors may be correlated within a cluster, such as a firm or a region."),
        when=lambda inputs: inputs.errors == "cluster" or bool(inputs.cluster),
    )
    weights: str | None = column(
        Text("Weights"),
        required=False,
        help=Text("Inversely proportional to the error variance."),
    )
    alpha: float = significance()
    coefficient: int | str | None = coefficient(Text("Coefficient to test"), help=Text("Empty: the last coefficient."))
    value: float = slider(0, Text("Value $c$ in $H_0$"), -6, 6, 0.1, typed=ANY_NUMBER)
    alternative: Alternative = tails()
    drop: list[str] = columns(Text("Regressors to test jointly"), required=False)
    restrictions: list[str] = statements(
        Text("Linear restrictions"),
        help=Text("A regressor's name stands for its coefficient: a = 2*b; a + b = 1; a = b = 0; const = 0."),
        is_about_model=True,
    )
    chow: str | None = words(
        None,
        Text("Chow's test: the first group"),
        help=Text("A condition, such as year < 2015 or region = north. The other rows are the second group."),
        is_about_model=True,
    )
    at: dict[str, float | str] = mapping(
        Text("Predict at"), takes_bare_value=True, help=Text("With one regressor, its value alone will do.")
    )
    own_intercept: float | None = slider(
        None,
        Text("Your intercept"),
        -10,
        30,
        0.5,
        typed=ANY_NUMBER,
        when=lambda inputs: len(inputs.x) == 1,
    )
    own_slope: float | None = slider(
        None, Text("Your slope"), -2, 6, 0.1, typed=ANY_NUMBER, when=lambda inputs: len(inputs.x) == 1
    )
