"""Student's tests for one and two means, and one-way analysis of variance for several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.stats.arrays import Indices, Vector
from app.stats.hypothesis import Alternative, HypothesisTest, fisher, student
from app.stats.moments import deviations, moments, require_rows, require_variation
from app.stats.problems import ConstantColumn
from app.text import Text

ROUNDING = 4 * float(np.finfo(float).eps)


class NoSpreadWithinGroups(Problem):
    wording = Text("The values do not vary inside any group, so there is no noise to compare the differences with.")


class TooFewGroups(Problem):
    wording = Text("Too few groups: this needs at least @needed, and there are @found.")


@dataclass(frozen=True, slots=True)
class MeanEstimate:
    """A mean, or a difference of two, with what Student's law needs to know about it."""

    value: float
    standard_error: float
    df: float

    def test(self, hypothesised: float = 0.0, alternative: Alternative = "two-sided") -> HypothesisTest:
        return HypothesisTest.against(student(self.df), (self.value - hypothesised) / self.standard_error, alternative)

    def interval(self, alpha: float, alternative: Alternative = "two-sided") -> tuple[float, float]:
        """The values that `test` would not reject; a one-sided test leaves one end infinite."""
        low, high = student(self.df).critical(alpha, alternative)
        return (
            -math.inf if high is None else self.value - high * self.standard_error,
            math.inf if low is None else self.value - low * self.standard_error,
        )


def one_mean(x: Vector, name: object = "y") -> MeanEstimate:
    require_variation(x, name)
    sample = moments(x)
    return MeanEstimate(sample.mean, math.sqrt(sample.corrected_variance / sample.n), sample.n - 1)


def paired_difference(x: Vector, y: Vector, name: object = "y − y2") -> MeanEstimate:
    require_rows(x, 2)
    # 0.3 - 0.2 and 0.4 - 0.3 differ only by rounding, which must not pass for a tiny standard error.
    if np.ptp(x - y) <= ROUNDING * np.abs([x, y]).max():
        raise ConstantColumn(column=name)
    return one_mean(x - y, name)


def pooled_difference(x: Vector, y: Vector) -> MeanEstimate:
    split = anova([x, y])
    return MeanEstimate(
        moments(x).mean - moments(y).mean, math.sqrt(split.within_variance * (1 / x.size + 1 / y.size)), split.df[1]
    )


def welch_difference(x: Vector, y: Vector) -> MeanEstimate:
    first, second = moments(x), moments(y)
    variance = first.corrected_variance / first.n + second.corrected_variance / second.n
    if variance == 0:
        raise NoSpreadWithinGroups
    share = first.corrected_variance / first.n / variance
    df = 1 / (share**2 / (first.n - 1) + (1 - share) ** 2 / (second.n - 1))
    return MeanEstimate(first.mean - second.mean, math.sqrt(variance), df)


@dataclass(frozen=True, slots=True)
class Anova:
    """Sums of squares between and within the groups, with the degrees of freedom of each."""

    between: float
    within: float
    df: tuple[int, int]

    @property
    def within_variance(self) -> float:
        return self.within / self.df[1]

    @property
    def test(self) -> HypothesisTest:
        return HypothesisTest.against(fisher(*self.df), self.between / self.df[0] / self.within_variance)


def split_by(y: Vector, codes: Indices) -> list[Vector]:
    """The values of each group, for codes that run from 0 without gaps."""
    return np.split(y[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])


def anova(groups: Sequence[Vector]) -> Anova:
    if len(groups) < 2:
        raise TooFewGroups(needed=2, found=len(groups))
    for group in groups:
        require_rows(group, 1)
    pooled, sizes = np.concatenate(groups), np.array([group.size for group in groups])
    require_rows(pooled, len(groups) + 1)
    within = sum(moments(group).sum_of_squares for group in groups)
    if within == 0:
        raise NoSpreadWithinGroups
    totals = np.add.reduceat(deviations(pooled), np.cumsum(sizes) - sizes)
    return Anova(float(totals @ (totals / sizes)), within, (len(groups) - 1, pooled.size - len(groups)))
