import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from app.calculators.catalog.tree.drawings import leaf_colors
from app.problems import OverLimit, Problem
from app.stats.problems import ConstantColumn
from tests.calculations import calculation_of


@pytest.fixture
def sample():
    rng = np.random.default_rng(4)
    x = rng.integers(100, size=(120, 2)).astype(float)
    return x, np.round(5 * (x[:, 0] > 40) + x[:, 1] / 20 + rng.normal(size=120), 3)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"max_depth": 2, "min_leaf": 5}, {"max_depth": 2, "min_samples_leaf": 5}),
        ({"max_depth": 8, "splits": 4}, {"max_leaf_nodes": 5}),
        ({"max_depth": 8, "leaf_price": 0.1}, {"max_depth": 8, "ccp_alpha": 0.1}),
        ({"max_depth": 8, "min_decrease": 0.1}, {"max_depth": 8, "min_impurity_decrease": 0.1}),
    ],
)
def test_regression_agrees_with_scikit_learn(calculate, csv_of, sample, ours, theirs):
    x, y = sample
    expected = DecisionTreeRegressor(**theirs).fit(x, y)
    leaves = expected.tree_.feature < 0

    values = calculate("tree", data=csv_of(y=y, a=x[:, 0], b=x[:, 1]), y="y", x=["a", "b"], **ours)

    assert_allclose(sorted(values["thresholds"]), np.sort(expected.tree_.threshold[~leaves]))
    assert_allclose(sorted(values["leaf_values"]), np.sort(expected.tree_.value[leaves].ravel()))
    assert sorted(values["leaf_sizes"]) == sorted(expected.tree_.n_node_samples[leaves])
    assert values["rss"] == pytest.approx(np.sum((expected.predict(x) - y) ** 2))
    assert values["impurity_by_step"][-1] == pytest.approx(values["rss"] / 120)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_text_response_is_classified(calculate, csv_of, sample, criterion):
    x, labels = sample[0], np.where(sample[1] > 6, "dear", "cheap")
    expected = DecisionTreeClassifier(criterion=criterion, max_depth=2, min_samples_leaf=5).fit(x, labels)
    data = csv_of(y=labels, a=x[:, 0], b=x[:, 1])

    values = calculate("tree", data=data, y="y", x=["a", "b"], max_depth=2, min_leaf=5, criterion=criterion)

    assert values["training_error"] == pytest.approx(1 - expected.score(x, labels))
    assert values["root"]["impurity"] == pytest.approx(expected.tree_.impurity[0])
    assert set(values["leaf_values"]) == {"cheap", "dear"}


def test_with_five_rows_the_validation_error_is_leave_one_out(calculate, csv_of):
    """A full tree answers with the nearest row's y, so the errors are 1, 1, 3, 5 and 7."""
    values = calculate("tree", data=csv_of(x=[1, 2, 4, 8, 16], y=[0, 1, 4, 9, 16]), y="y", x=["x"], max_depth=5)

    assert values["training_error"] == 0
    assert values["validation_error"] == values["validation_error_by_depth"][-1] == pytest.approx(17)


def test_a_constant_response_gives_one_leaf_and_no_search(calculate, csv_of):
    values = calculate("tree", data=csv_of(x=[1, 2, 3], y=[0.1] * 3), y="y", x=["x"])

    assert (values["leaf_values"], values["thresholds"]) == ([0.1], [])
    assert "root" not in values


@pytest.mark.parametrize(
    ("y", "inputs", "problem", "words"),
    [
        (range(9), {"task": "classification"}, OverLimit, "Classes"),
        ([1] * 9, {"task": "classification"}, ConstantColumn, "same value"),
        (range(9), {"x": ["x", "y"]}, Problem, "cannot be a feature"),
        ([1e200] * 8 + [0], {}, Problem, "too large"),
    ],
)
def test_questions_with_no_answer_are_refused(calculate, csv_of, y, inputs, problem, words):
    with pytest.raises(problem, match=words):
        calculate("tree", **{"data": csv_of(x=range(9), y=y), "y": "y", "x": ["x"]} | inputs)


def test_neighbouring_leaves_differ_in_colour_beyond_the_palette():
    calculator = calculation_of("tree", {"max_depth": 3}).calculator

    colors = list(leaf_colors(calculator.tree, calculator.examples).values())

    assert len(colors) == 8
    assert len(set(colors)) == 7
    assert np.diff(colors).all()
