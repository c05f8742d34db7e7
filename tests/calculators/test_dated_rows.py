"""A model of dated rows is never scored on a past that it has learned from the future."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from tests.calculations import calculation_of

rng = np.random.default_rng(0)
YEAR, X, Y = np.arange(1981, 2021), np.arange(40) + rng.uniform(size=40).round(3), rng.normal(size=40).cumsum().round(3)


@pytest.fixture
def newest_first(csv_of):
    return {"data": csv_of(year=YEAR[::-1], x=X[::-1], y=Y[::-1]), "y": "y", "x": ["x"]}


def test_validation_predicts_later_blocks_from_earlier_rows(calculate, newest_first):
    tree = DecisionTreeRegressor(max_depth=3)
    expected = cross_val_score(tree, X[:, None], Y, cv=TimeSeriesSplit(5), scoring="neg_mean_squared_error")

    assert_allclose(calculate("validation", **newest_first)["fold_errors"], -expected)
    assert calculate("validation", **newest_first, time="none")["test_sizes"] == [8] * 5
    assert calculate("validation", **newest_first, scheme="k-fold")["test_sizes"] == [8] * 5


@pytest.mark.parametrize("name", ["boosting", "ensemble", "tuning"])
def test_the_latest_rows_are_held_out(name, newest_first):
    calculator = calculation_of(name, newest_first | {"test_share": 0.25}).calculator

    assert [part.y.tolist() for part in calculator.parts] == [Y[:30].tolist(), Y[30:].tolist()]


def test_a_tree_is_scored_on_later_rows(newest_first):
    folds = calculation_of("tree", newest_first).calculator.fold_trees(2)

    assert [train.x.max() < test.x.min() for _, train, test in folds] == [True] * 5


def ridge(weight):
    return make_pipeline(StandardScaler(), Ridge(weight))


def test_a_penalty_is_scored_on_later_rows(calculate, newest_first):
    expected = cross_val_score(ridge(3), X[:, None], Y, cv=TimeSeriesSplit(10), scoring="neg_mean_squared_error")

    found = calculate("regularization", **newest_first, **{"lambda": 3})["validation_error"]

    assert found == pytest.approx(-expected.mean())


def test_stackings_weights_come_from_predictions_of_later_rows(newest_first):
    x, y = X[:30, None], Y[:30]
    learners = ridge(1), DecisionTreeRegressor(max_depth=5, min_samples_leaf=5), KNeighborsRegressor(5)
    predictions = [
        np.column_stack([each.fit(x[earlier], y[earlier]).predict(x[later]) for each in learners])
        for earlier, later in TimeSeriesSplit(5).split(x)
    ]
    scaler, combined = ridge(1).fit(np.vstack(predictions), y[5:])

    stacking = calculation_of("ensemble", newest_first | {"test_share": 0.25}).calculator.stacking

    assert_allclose(stacking.weights[1:], combined.coef_ / scaler.scale_)
