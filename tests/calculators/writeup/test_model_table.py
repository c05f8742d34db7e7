"""The table of models, against statsmodels and linearmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from linearmodels import IV2SLS, PanelOLS

from app.calculators.framework import Grid
from app.calculators.framework.notation import plain
from app.calculators.writeup.fitted_models import ESTIMATORS, fitted_model
from app.calculators.writeup.model_table import model_table
from app.problems import Refusal
from app.text import Text
from tests.calculations import calculation_of

rng = np.random.default_rng(5)
FRAME = pd.DataFrame({"firm": np.repeat(np.arange(12), 5), "year": np.tile(np.arange(2001, 2006), 12)})
FRAME[["a", "b", "z"]] = rng.normal(size=(60, 3))
FRAME["a"] += FRAME.z
FRAME["y"] = 20 + 2 * FRAME.a + 0.35 * FRAME.b + rng.normal(size=60)
FRAME["yes"] = (FRAME.a + rng.logistic(size=60) > 0).astype(int)
FRAME["early"], FRAME["late"] = FRAME.b.mask(FRAME.index == 3), FRAME.b.mask(FRAME.index == 40)


def model(calculator="ols", estimator="model", frame=FRAME, **inputs):
    fields = {"data": frame.to_csv(index=False), "y": "y", "x": "a", **inputs}
    return fitted_model(calculation_of(calculator, fields).calculator, estimator)


def table_of(*models):
    """Its rows by title, an error under `se` and its term's name; and its words."""
    blocks = list(model_table(models))
    titles, *columns = next(block for block in blocks if isinstance(block, Grid)).columns
    names = [plain(title, "en") for title in titles.values]
    names = [name or f"se {names[place - 1]}" for place, name in enumerate(names)]
    rows = {name: [column.values[place] for column in columns] for place, name in enumerate(names)}
    return rows, " ".join(plain(block.text, "en") for block in blocks if not isinstance(block, Grid))


def test_every_estimator_gives_its_peers_estimate_error_and_stars():
    panel = FRAME.set_index(["firm", "year"])
    robust, logit = smf.ols("y ~ a + b", FRAME).fit(cov_type="HC1", use_t=True), smf.logit("yes ~ a + b", FRAME).fit()
    within = PanelOLS.from_formula("y ~ a + b + EntityEffects", panel).fit()
    iv = IV2SLS.from_formula("y ~ 1 + b + [a ~ z]", FRAME).fit(cov_type="unadjusted", debiased=True)
    peers = [(robust, robust.bse), (logit, logit.bse), (within, within.std_errors), (iv, iv.std_errors)]

    rows, _ = table_of(
        model(x="a,b", errors="hc1"),
        model("binary", y="yes", x="a,b"),
        model("panel", "within", x="a,b"),
        model("iv", x="a,b", endogenous="a", instruments="z"),
    )

    for term in "ab":
        assert [cell.parts[None] for cell in rows[term]] == pytest.approx([fit.params[term] for fit, _ in peers])
        assert [cell.parts[None] for cell in rows[f"se {term}"]] == pytest.approx([errors[term] for _, errors in peers])
        stars = [sum(fit.pvalues[term] < level for level in (0.05, 0.01, 0.001)) for fit, _ in peers]
        assert [plain(cell, "en").count("*") for cell in rows[term]] == stars
    assert rows["$n$"] == [60] * 4
    assert rows["$R^2$"][0] == pytest.approx(robust.rsquared)
    assert rows["McFadden's $R^2$"][1] == pytest.approx(logit.prsquared)
    assert rows["Within $R^2$"][2] == pytest.approx(within.rsquared_within)


def test_criteria_are_offered_for_the_same_rows_and_response_under_any_name():
    peers = [smf.ols(formula, FRAME).fit() for formula in ("y ~ a", "y ~ a + b")]

    rows, words = table_of(model(), model(y="same", x="a,b", steps="same = y"))

    assert [float(plain(cell, "en")) for cell in rows["AIC"]] == pytest.approx([fit.aic for fit in peers], abs=1e-3)
    assert rows["b"][0] == ""
    assert "can be compared" in words


@pytest.mark.parametrize(
    ("first", "second", "warning"),
    [
        ({"x": "early"}, {"x": "late"}, "different rows: (1), (3) ≠ (2)"),
        ({"steps": "keep firm < 6"}, {"steps": "keep firm >= 6"}, "different rows: (1), (3) ≠ (2)"),
        ({}, {"steps": "y = log(y)"}, "different responses: (1), (3) ≠ (2)"),
        ({}, {"y": "log(y)"}, "different responses: (1), (3) ≠ (2)"),
        ({}, {"frame": FRAME.assign(a=FRAME.b)}, "different tables: (1), (3) ≠ (2)"),
        ({"y": "yes"}, {"calculator": "binary", "y": "yes"}, "do not share a likelihood"),
    ],
)
def test_criteria_are_withheld_from_models_of_equal_size_that_do_not_match(first, second, warning):
    rows, words = table_of(model(**first), model(**second), model(**first))

    assert len(set(rows["$n$"])) == 1
    assert warning in words
    assert "AIC" not in rows
    assert "can be compared" not in words


def test_a_model_that_fails_keeps_its_number_and_says_why():
    grid, *notes = model_table([Refusal(Text("Rows")), model()])

    assert [column.title for column in grid.columns] == ["", "(2)"]
    assert plain(notes[-1].text, "en") == "Model (1) could not be fitted. Rows"


@pytest.mark.parametrize(("name", "estimator"), [(name, each) for name in ESTIMATORS for each in ESTIMATORS[name]])
def test_each_example_can_be_pinned(name, estimator):
    calculator = calculation_of(name, {}).calculator

    rows, _ = table_of(fitted_model(calculator, estimator))

    lost_to_lags = {"cointegration": 1, "lags": 4}.get(name, 0)
    assert rows["$n$"] == [
        calculator.panel.entities if estimator == "between" else len(calculator.table) - lost_to_lags
    ]


def test_a_pinned_gls_model_shows_its_own_estimates_rows_and_rho(calculate):
    series = FRAME[["y", "a"]]
    values = calculate("gls", data=series.to_csv(index=False), y="y", x="a", method="cochrane-orcutt")

    rows, _ = table_of(model(frame=series), model("gls", frame=series, method="cochrane-orcutt"))

    assert rows["a"][1].parts[None] == pytest.approx(values["coefficients"][1])
    pinned = model("gls", frame=series, method="cochrane-orcutt").estimation.estimates
    assert pinned.standard_errors == pytest.approx(values["gls_robust"]["standard_errors"])
    assert rows["$n$"] == [60, 59]
    assert rows[r"$\widehat\rho$"][1] == pytest.approx(values["rho"])
