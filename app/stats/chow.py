"""Chow's test that two groups of rows share one regression."""

from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.stats.arrays import Mask, Matrix
from app.stats.hypothesis import HypothesisTest
from app.stats.least_squares import dependences
from app.stats.ols import Regression, fit_ols
from app.text import Text


class AlreadyApart(Problem):
    wording = Text("The model already gives each group its own coefficients, so there is nothing to test.")


class GroupTooSmall(Problem):
    wording = Text(
        "One group is fitted exactly or lies within one cluster, so robust errors cannot measure its noise. "
        "Use classical errors, or other groups."
    )


@dataclass(frozen=True, slots=True)
class ChowTest:
    """Fewer than k columns are `compared` if a group cannot estimate every coefficient; `coefficients` is then None.

    The test `is_predictive` when the smaller group has a coefficient for each of its rows.
    """

    test: HypothesisTest
    rss: tuple[float, float]
    compared: list[int]
    df: int
    is_predictive: bool
    coefficients: Matrix | None


def chow_test(fit: Regression, first: Mask) -> ChowTest:
    """Every coefficient gets a shift for the smaller group, and the shifts are tested with the fit's own errors."""
    fit.require_residuals()
    is_first_smaller = 2 * first.sum() <= fit.n
    smaller = first if is_first_smaller else ~first
    columns = np.column_stack([fit.design, fit.design * smaller[:, None]])
    repeats = [relation[-1] for relation in dependences(columns) if relation[-1] >= fit.k]
    if not (count := fit.k - len(repeats)):
        raise AlreadyApart
    apart = fit_ols(np.delete(columns, repeats, axis=1), fit.y, intercept=False, weights=fit.weights).with_errors_of(
        fit
    )
    apart.require_residuals()
    sums = [apart.sum_of_squares(apart.residuals * group) for group in (first, ~first)]
    sums = [each if each > 1e-20 * apart.rss else 0.0 for each in sums]
    in_one_cluster = fit.clusters is not None and any(not np.ptp(fit.clusters[group]) for group in (first, ~first))
    if fit.errors != "classical" and (in_one_cluster or not all(sums)):
        raise GroupTooSmall
    coefficients = None
    if count == fit.k:
        own = np.cumsum(apart.coefficients.reshape(2, fit.k), axis=0)
        coefficients = own[::-1] if is_first_smaller else own
    test = apart.joint_test(range(fit.k, apart.k))
    compared = [column for column in range(fit.k) if fit.k + column not in repeats]
    return ChowTest(test, (sums[0], sums[1]), compared, apart.df, count == int(smaller.sum()), coefficients)
