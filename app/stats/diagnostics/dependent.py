"""Tests of a regression whose errors need not be independent: they may be clustered or autocorrelated."""

import numpy as np

from app.stats.arrays import Indices, Vector
from app.stats.estimates import wald_test
from app.stats.gls import SerialErrors
from app.stats.hypothesis import HypothesisTest, chi_squared, fisher
from app.stats.moments import deviations, require_variation
from app.stats.ols import Regression, SingularRestrictions, fit_ols
from app.stats.sandwich import cluster_scores, robust_middle

NEAR_ROWS = 30


def score_test(auxiliary: Regression, added: int) -> HypothesisTest:
    """That the last `added` columns explain nothing of a response from which the others are already taken out.

    The covariance is built from that response. Wald's is built from what the added columns leave of it, and is far too
    small when a few rows or clusters carry them. The statistic is read as Hotelling's T², which allows for their count.
    """
    auxiliary.require_clusters(added)
    factorization, y = auxiliary.factorization, auxiliary.y
    if auxiliary.clusters is None:
        middle, count = robust_middle(factorization, y, "hc0"), auxiliary.n
    else:
        scores = cluster_scores(factorization, y, auxiliary.clusters)
        middle, count = scores.T @ scores, len(scores)
    tested = np.linalg.qr(factorization.root[-added:].T)[0]
    lm = wald_test(y @ factorization.basis @ tested, tested.T @ middle @ tested).statistic
    if lm >= count:
        raise SingularRestrictions
    return HypothesisTest.against(fisher(added, count - added), lm / (count - lm) * (count - added) / added)


def first_autocorrelation(fit: Regression) -> float:
    fit.require_residuals()
    return float(fit.residuals[1:] @ fit.residuals[:-1] / fit.rss)


def whitened(fit: Regression) -> Regression:
    """An unweighted fit in time order, refitted on Prais and Winsten's rows at its residuals' autocorrelation."""
    return SerialErrors(fit, keeps_first=True).fit(first_autocorrelation(fit))


def serial_test(auxiliary: Regression, added: int) -> HypothesisTest:
    """That the last `added` columns explain nothing of a series: the more cautious of two tests on whitened rows.

    Wald's allows for the error in ρ, and the score test for unequal variances. Newey and West's covariance would not
    do: on a short series it takes the very curve that is sought for autocorrelation.
    """
    errors, rho = SerialErrors(auxiliary, keeps_first=True), first_autocorrelation(auxiliary)
    estimates, rows = errors.allowing_for_rho(rho), errors.fit(rho)
    wald = wald_test(estimates.coefficients[-added:], estimates.covariance[-added:, -added:]).statistic
    rest = fit_ols(rows.design[:, :-added], rows.y, intercept=False).residuals
    tests = HypothesisTest.against(fisher(added, rows.df), wald / added), score_test(rows.of_another(rest), added)
    return max(tests, key=lambda test: test.p_value)


def normality_test(residuals: Vector, clusters: Indices | None) -> HypothesisTest:
    """Jarque and Bera's, with Lobato and Velasco's variances of skewness and kurtosis for correlated normal errors.

    Rows are taken in their order, within a cluster if there are any. Those more than `NEAR_ROWS` apart share one ρ.
    """
    require_variation(residuals, "e", needed=3)
    groups = np.zeros(len(residuals), int) if clusters is None else clusters
    order = np.argsort(groups, kind="stable")
    z, groups, sizes = deviations(residuals[order]), groups[order], np.bincount(groups)
    z = z / z.std()
    together = {lag: groups[lag:] == groups[:-lag] for lag in range(1, min(sizes.max(), NEAR_ROWS + 1))}
    pairs = [2 * int(np.count_nonzero(same)) for same in together.values()]
    sums = [2 * (z[lag:] * same) @ z[:-lag] for lag, same in together.items()]
    pairs.append(int(sizes @ sizes) - len(z) - sum(pairs))
    sums.append((np.bincount(groups, z) ** 2).sum() - len(z) - sum(sums))
    # A distance with few pairs says little, so one more pair of no correlation is counted.
    rhos = np.clip(np.divide(sums, np.add(pairs, 2)), -1, 1)
    cubes, fourths = (max(1 + rhos**power @ pairs / len(z), 1) for power in (3, 4))
    squares = z * z
    skewness, excess = (squares @ z) / len(z), (squares @ squares) / len(z) - 3
    return HypothesisTest.against(chi_squared(2), len(z) * (skewness**2 / 6 / cubes + excess**2 / 24 / fourths))
