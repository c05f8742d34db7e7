import math

import pytest
from numpy.testing import assert_allclose

from app.problems import OverLimit, Refusal


@pytest.fixture
def boost(calculate, csv_of):
    def run(y, **inputs):
        return calculate("boosting", data=csv_of(x=range(len(y)), y=y), y="y", x=["x"], test_share=0, **inputs)

    return run


def test_two_stumps_worked_by_hand(boost):
    values = boost([1, 2, 6], stages=2, rate=1)

    assert_allclose(values["pseudo_residuals"], [-0.5, 0.5, 0])
    assert_allclose(values["tree_fitted"], [-0.5, 0.25, 0.25])
    assert_allclose(values["training_losses"], [14 / 6, 0.5 / 6, 0.125 / 6])
    assert "test_loss" not in values


def test_absolute_loss_starts_from_the_median_and_sees_only_signs(boost):
    values = boost([1, 2, 3, 4, 1000], stages=1, loss="absolute")

    assert values["start"] == 3
    assert values["pseudo_residuals"] == [-1, -1, 0, 1, 1]


def test_logistic_loss_starts_from_the_log_odds(boost):
    values = boost([0, 1, 0, 0], stages=1, loss="logistic")

    assert values["start"] == pytest.approx(math.log(1 / 3))
    assert_allclose(values["pseudo_residuals"], [-0.25, 0.75, -0.25, -0.25])


def test_a_smaller_rate_reaches_its_best_later(calculate):
    compared = calculate("boosting", stages=60, max_depth=2, rate=0.2)["compared"]

    assert compared["rates"] == [0.03, 0.2, 1]
    assert compared["best_stages"][0] > compared["best_stages"][1] > compared["best_stages"][2]


def test_three_classes_and_too_much_work_are_refused(boost):
    with pytest.raises(Refusal, match="two values"):
        boost([0, 1, 2, 1], loss="logistic")
    with pytest.raises(OverLimit, match="stages"):
        boost(range(4000), stages=500, max_depth=20)
