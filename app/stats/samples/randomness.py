"""Tests of the hypothesis that a series is independent draws from one law. Small values mean persistence."""

import math
from dataclasses import dataclass

import numpy as np

from app.problems import Refusal
from app.stats.arrays import Vector
from app.stats.hypothesis import NORMAL, Alternative, HypothesisTest
from app.stats.moments import moments, require_variation
from app.text import Text

ONE_SIDED_SERIES = Text("Counting runs needs at least two values above the median and two below it.")


@dataclass(frozen=True, slots=True)
class NearlyNormal:
    """A statistic with its mean and variance under the null hypothesis."""

    value: float
    expected: float
    variance: float

    def test(self, alternative: Alternative = "two-sided") -> HypothesisTest:
        return HypothesisTest.against(NORMAL, (self.value - self.expected) / math.sqrt(self.variance), alternative)


@dataclass(frozen=True, slots=True)
class Runs(NearlyNormal):
    median: float
    above: int
    below: int


def runs(x: Vector, name: object = "y") -> Runs:
    """Unbroken stretches on one side of the median; values equal to it are passed over."""
    require_variation(x, name, needed=4)
    median = float(np.median(x))
    high = x[x != median] > median
    n, above = high.size, int(high.sum())
    if min(above, n - above) < 2:
        raise Refusal(ONE_SIDED_SERIES)
    pairs = 2 * above * (n - above)
    count = 1 + int(np.sum(high[1:] != high[:-1]))
    return Runs(count, 1 + pairs / n, pairs * (pairs - n) / (n**2 * (n - 1)), median, above, n - above)


def abbe(x: Vector, name: object = "y") -> NearlyNormal:
    """Half the squared successive differences over the squared deviations; its variance assumes normal values."""
    require_variation(x, name, needed=4)
    steps = np.diff(x)
    return NearlyNormal(float(steps @ steps) / (2 * moments(x).sum_of_squares), 1.0, (x.size - 2) / (x.size**2 - 1))
