import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score
from statsmodels.tools.numdiff import approx_fprime

from app.paths import CONTENT
from app.problems import Refusal
from app.stats.binary.separation import Separation
from tests.calculations import calculation_of

MODEL = "default ~ burden + tenure + homeowner"


@pytest.fixture(scope="module")
def loans():
    return pd.read_csv(CONTENT / "data" / "loans.csv")


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_the_example_agrees_with_statsmodels(calculate, loans, link):
    expected = getattr(smf, link)(MODEL, loans).fit(disp=False)

    values = calculate("binary", link=link)

    assert_allclose(values["coefficients"], expected.params)
    assert_allclose(values["average_marginal_effects"], expected.get_margeff().margeff)
    assert_allclose(
        [values["mcfadden"], values["auc"]], [expected.prsquared, roc_auc_score(loans.default, expected.predict())]
    )
    assert ("odds_ratios" in values) == (link == "logit")


def test_identity_is_ols_with_robust_errors(calculate, loans):
    expected = smf.ols(MODEL, loans).fit(cov_type="HC1")

    values = calculate("binary", link="identity")

    assert_allclose(values["standard_errors"], expected.bse)
    assert values["links"]["outside"] == np.count_nonzero(abs(expected.predict() - 0.5) > 0.5)


@pytest.mark.parametrize(("no", "yes"), [(0, 1), ("no", "yes"), ("нет", "да"), (1, 2)])
def test_a_dummy_gives_the_odds_ratio_of_its_two_by_two_table(calculate, csv_of, no, yes):
    table = csv_of(x=[0] * 4 + [1] * 3, y=[yes, no, no, no, yes, yes, no])

    assert calculate("binary", data=table, y="y", x=["x"])["odds_ratios"] == pytest.approx([6])


def test_the_exploratory_sections(calculate):
    values = calculate("binary", x=["burden"], b1=-4, b2=0.1, point=40, probability=0.8)

    assert_allclose([values["curve"]["probability"], values["curve"]["slope"]], [0.5, 0.025])
    assert_allclose([values["odds"], values["log_odds"]], [4, math.log(4)])


def test_separation_is_explained_but_the_linear_model_still_exists(calculate, csv_of):
    inputs = {"data": csv_of(x=[1, 2, 3, 3, 4, 5], y=[0, 0, 0, 1, 1, 1]), "y": "y", "x": ["x"]}

    with pytest.raises(Separation):
        calculate("binary", **inputs)
    assert calculate("binary", **inputs, link="identity")["coefficients"][1] == pytest.approx(0.3)


def test_an_outcome_with_many_values_is_refused(calculate):
    with pytest.raises(Refusal, match="exactly two values"):
        calculate("binary", y="burden", x=["tenure"])


@pytest.mark.parametrize(("link", "peer"), [("logit", smf.logit), ("probit", smf.probit), ("identity", smf.ols)])
def test_a_variable_has_one_effect_through_all_its_terms(calculate, loans, link, peer):
    rows = loans.assign(tenure=loans.tenure + 1)
    fit = peer("default ~ burden + I(burden**2) + np.log(tenure) + homeowner + burden:homeowner", rows).fit(disp=False)
    names = ["burden", "tenure", "homeowner"]

    def effects(coefficients, at=rows):
        def chance(name, shift):
            burden, tenure, owner = (at[each] + shift * (each == name) for each in names)
            design = np.column_stack([burden**0, burden, burden**2, np.log(tenure), owner, burden * owner])
            return fit.model.predict(coefficients, design).mean()

        return np.array([(chance(name, 1e-4) - chance(name, -1e-4)) / 2e-4 for name in names])

    x = ["burden", "burden^2", "log(tenure)", "homeowner", "burden*homeowner"]
    values = calculate("binary", data=rows.to_csv(index=False), y="default", x=x, link=link)

    assert values["effect_variables"] == names
    assert_allclose(values["average_marginal_effects"], effects(fit.params.values), rtol=1e-5)
    assert values["links"]["effects"][["logit", "probit", "identity"].index(link)] == pytest.approx(
        values["average_marginal_effects"][0]
    )
    if link != "identity":
        gradient = approx_fprime(fit.params.values, effects, 1e-3 * fit.bse.values, centered=True)
        errors = np.sqrt(np.diag(gradient @ fit.cov_params().values @ gradient.T))
        assert_allclose(values["marginal_effect_errors"], errors, rtol=1e-3)
        means = rows[names].mean().to_frame().T
        assert_allclose(values["effects_at_means"], effects(fit.params.values, means), rtol=1e-5)


def test_a_category_has_one_effect_through_its_interaction(calculate, loans):
    rows = loans.assign(home=np.where(loans.homeowner, "own", "lease")).to_csv(index=False)

    as_text, as_dummy = (
        calculate("binary", data=rows, y="default", x=["burden", name, f"burden*{name}"])
        for name in ("home", "homeowner")
    )

    assert as_text["effect_variables"] == ["burden", "home=own"]
    assert_allclose(as_text["marginal_effect_errors"], as_dummy["marginal_effect_errors"])


def test_the_drawn_curve_bends_with_the_square(loans):
    fit = smf.logit("default ~ burden + I(burden**2)", loans).fit(disp=False)

    calculator = calculation_of("binary", {"x": ["burden", "burden^2"]}).calculator

    assert_allclose(
        calculator.predicted("logit", calculator.sweep), fit.predict(pd.DataFrame({"burden": calculator.along}))
    )


def test_a_root_at_zero_has_no_effect_to_report(calculate):
    effects = calculate("binary", x=["burden", "sqrt(homeowner)"])["average_marginal_effects"]

    assert effects[0] > 0
    assert effects[1] is None
