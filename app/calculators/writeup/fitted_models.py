"""What a table of models needs from each calculator whose model can be pinned."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from app.calculators.common.linear_model import OLS
from app.calculators.framework import Calculator, Tex
from app.calculators.framework.blocks import Label
from app.calculators.page.shown import sample_digest
from app.problems import Refusal
from app.stats.arrays import Indices, Vector
from app.stats.estimates import Estimates
from app.stats.ols import Regression
from app.text import Text

CLASSICAL = Text("classical")
CRITERIA = ("AIC", "BIC")
Likelihood = Literal["normal", "binary"]


@dataclass(frozen=True, slots=True)
class Estimation:
    """`likelihood` is the kind that the criteria among the `figures` rest on."""

    method: Label
    estimates: Estimates
    errors: Label
    n: int
    figures: Mapping[Label, float] = field(default_factory=dict)
    likelihood: Likelihood | None = None


@dataclass(frozen=True, slots=True, eq=False)
class FittedModel:
    """`data` is a digest of the table. `rows` are those used, in the table's order, and `y` is the response there."""

    estimation: Estimation
    response: Label
    data: int
    rows: Indices
    y: Vector


@dataclass(frozen=True, slots=True)
class Estimator:
    """`name` tells it from its calculator's others, if there are any. `formula` is what a report calls the model."""

    estimate: Callable[[Any], Estimation]
    name: Text | None = None
    formula: Callable[[Any], str] = lambda model: f"{model.inputs.y} ~ {' + '.join(model.inputs.x)}"


def fitted_model(calculator: Calculator[Any], estimator: str) -> FittedModel:
    if estimator not in ESTIMATORS.get(calculator.name, {}):
        raise Refusal(Text("This calculator has no such model to pin."))
    model: Any = calculator
    with np.errstate(all="ignore"):
        estimation = ESTIMATORS[calculator.name][estimator].estimate(model)
    y = model.outcome.astype(float) if calculator.name == "binary" else model.y
    table, rows = calculator.table.before_steps, calculator.table.source_rows[model.rows.rows]
    order = np.argsort(rows)
    return FittedModel(estimation, model.y_title, sample_digest(table), rows[order], y[order])


def _caption(model: Calculator[Any], name: str) -> Label:
    return model.input_model.controls()[name].options[getattr(model.inputs, name)]


def _shares(fit: Regression) -> dict[Label, float]:
    if not fit.intercept:
        return {Text("Uncentred $R^2$"): fit.r_squared}
    if fit.weights is not None:
        return {Text("Weighted $R^2$"): fit.r_squared}
    return {Tex("R^2"): fit.r_squared, Text("Adjusted $R^2$"): fit.adjusted_r_squared}


def _least_squares(model: Any) -> Estimation:
    fit: Regression = model.fit
    fit.require_residuals()
    method = OLS if fit.weights is None else Text("Weighted OLS")
    figures = _shares(fit) | {"AIC": fit.criterion("aic"), "BIC": fit.criterion("bic")}
    return Estimation(method, Estimates.of(fit), _caption(model, "errors"), fit.n, figures, "normal")


def _binary(model: Any) -> Estimation:
    if not model.has_likelihood():
        return Estimation(OLS, Estimates.of(model.linear), "HC1", model.linear.n, _shares(model.linear))
    fit = model.fit
    figures: dict[Label, float] = {Text("McFadden's $R^2$"): fit.mcfadden, "AIC": fit.aic, "BIC": fit.bic}
    return Estimation(_caption(model, "link"), fit.estimates, CLASSICAL, len(model.rows), figures, "binary")


def _two_stage(model: Any) -> Estimation:
    model.fit.ols.require_residuals()
    return Estimation(Text("2SLS"), model.fit.estimates, CLASSICAL, len(model.rows))


def _error_correction(model: Any) -> Estimation:
    fit: Regression = model.model.error_correction
    return Estimation(Text("Error correction"), model.estimates, CLASSICAL, fit.n, _shares(fit))


def _distributed_lag(model: Any) -> Estimation:
    fit: Regression = model.model.fit
    fit.require_residuals()
    figures = _shares(fit) | {"AIC": fit.criterion("aic"), "BIC": fit.criterion("bic")}
    if (total := model.model.long_run) is not None:
        figures[Text("Long-run multiplier")] = total
    errors = CLASSICAL if fit.errors == "classical" else _caption(model, "errors")
    return Estimation(_caption(model, "method"), model.estimates, errors, fit.n, figures, "normal")


def _generalised(model: Any) -> Estimation:
    figures: dict[Label, float] = {Tex(r"\widehat\rho"): model.search.rho} if model.is_serial() else {}
    method = _caption(model, "method") if model.is_serial() else Text("Feasible GLS")
    return Estimation(method, model.estimates, model.errors_title, model.gls.n, figures)


def _of_system(model: Any) -> Estimation:
    return Estimation(
        Text("2SLS") if model.chosen.two_stage else OLS, model.chosen.estimates, CLASSICAL, len(model.rows)
    )


def _of_panel(kind: str, name: Text, r_squared: Label | None) -> Estimator:
    def estimate(model: Any) -> Estimation:
        fit: Regression = getattr(model.panel, kind).regression
        fit.require_residuals()
        figures: dict[Label, float] = {Text("Entities"): model.panel.entities}
        figures |= {r_squared: fit.r_squared} if r_squared else {}
        n = model.panel.entities if kind == "between" else model.panel.n
        method = Text("@model, time effects")(model=name) if model.inputs.time_effects else name
        return Estimation(method, model.estimates(kind), _caption(model, "errors"), n, figures)

    return Estimator(estimate, name)


ESTIMATORS: Mapping[str, Mapping[str, Estimator]] = {
    "ols": {"model": Estimator(_least_squares)},
    "binary": {"model": Estimator(_binary)},
    "cointegration": {"model": Estimator(_error_correction)},
    "gls": {"model": Estimator(_generalised)},
    "iv": {"model": Estimator(_two_stage)},
    "lags": {"model": Estimator(_distributed_lag, formula=lambda model: f"{model.inputs.y} ~ {model.inputs.x}")},
    "system": {"model": Estimator(_of_system, formula=lambda model: model.statements[model.chosen.number - 1].text)},
    "panel": {
        "pooled": _of_panel("pooled", Text("Pooled"), Tex("R^2")),
        "between": _of_panel("between", Text("Between"), Text("Between $R^2$")),
        "within": _of_panel("within", Text("FE"), Text("Within $R^2$")),
        "random": _of_panel("random", Text("RE"), None),
    },
}
