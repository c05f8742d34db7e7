from contextlib import suppress

import pytest

from app.calculators.run import datasets, registry
from app.calculators.run.calculation import Calculation
from app.problems import Problem
from tests.calculators.awkward_requests import awkward_request


@pytest.mark.parametrize("name", registry.names())
def test_no_request_meets_a_bug(name, take_logged_bugs):
    computed = 0
    for seed in range(25):
        with suppress(Problem):
            calculator = Calculation.of(awkward_request(name, seed), datasets.bundled()).calculator
            computed += sum(not calculator.compute(section).problem for section in calculator.applicable())

        assert not take_logged_bugs(), seed
    assert computed
