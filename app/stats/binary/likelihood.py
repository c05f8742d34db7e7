"""Logit and probit by maximum likelihood, with errors from the observed Hessian."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from app.stats.arrays import Mask, Matrix, Vector
from app.stats.binary.links import LOGIT, Link
from app.stats.binary.separation import refuse_separation
from app.stats.estimates import Estimates
from app.stats.hypothesis import NORMAL, HypothesisTest, chi_squared
from app.stats.least_squares import RESPONSE, Name, factorize
from app.stats.ols import INTERCEPT, with_intercept
from app.stats.problems import ConstantColumn, NoConvergence

TOLERANCE = 1e-10
# Where a maximum exists, Newton's method is nearly always there by this step.
SUSPICIOUS_STEP = 15
MOST_STEPS = 80
MOST_HALVINGS = 30
BLOCK = 4000


@dataclass(frozen=True, slots=True)
class BinaryFit:
    """`path` holds the coefficients at each Newton step, from zero, and `climb` the log-likelihood there."""

    link: Link
    design: Matrix
    outcome: Mask
    estimates: Estimates
    path: Matrix
    climb: Vector
    root: Matrix
    """`root @ root.T` is the covariance. Unlike it, the root keeps its digits when a regressor has a large level."""

    @property
    def index(self) -> Vector:
        return self.design @ self.estimates.coefficients

    @property
    def probabilities(self) -> Vector:
        return self.link.probability(self.index)

    @property
    def log_likelihood(self) -> float:
        return float(self.climb[-1])

    @property
    def null_log_likelihood(self) -> float:
        """Of the intercept alone, which predicts the share of ones whatever the link."""
        n, ones = len(self.outcome), int(np.count_nonzero(self.outcome))
        return ones * math.log(ones / n) + (n - ones) * math.log((n - ones) / n)

    @property
    def mcfadden(self) -> float:
        return max(1 - self.log_likelihood / self.null_log_likelihood, 0.0)

    @property
    def lr_test(self) -> HypothesisTest:
        """That every coefficient but the intercept is zero."""
        gain = max(self.log_likelihood - self.null_log_likelihood, 0.0)
        return HypothesisTest.against(chi_squared(self.design.shape[1] - 1), 2 * gain)

    @property
    def aic(self) -> float:
        return 2 * self.design.shape[1] - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return self.design.shape[1] * math.log(len(self.design)) - 2 * self.log_likelihood


def fit_binary(x: Matrix, outcome: Mask, names: Sequence[Name] | None = None, link: Link = LOGIT) -> BinaryFit:
    """The intercept is added here and comes first. Raises `Separation` when the likelihood has no maximum."""
    labels: Sequence[Name] = [f"x{column + 1}" for column in range(x.shape[1])] if names is None else names
    if np.count_nonzero(outcome) in (0, len(outcome)):
        raise ConstantColumn(column=RESPONSE)
    design = with_intercept(x)
    # In an orthonormal basis the Hessian is as well conditioned as its weights, whatever the units of x.
    factorization = factorize(design, (INTERCEPT, *labels))
    signed = factorization.correction.T @ factorization.rough_basis.T
    signed *= 2.0 * outcome - 1
    path, climb = [], []
    for step, (position, height, information, converged) in enumerate(_newton(signed, link)):
        path.append(position)
        climb.append(height)
        if converged:
            root = factorization.root @ lapack.dtrtri(information)[0]
            coefficients = np.array(path) @ factorization.root.T
            estimates = Estimates((INTERCEPT, *labels), coefficients[-1], root @ root.T, NORMAL)
            return BinaryFit(link, design, outcome, estimates, coefficients, np.array(climb), root)
        if step == SUSPICIOUS_STEP:
            refuse_separation(x, outcome, labels)
    if len(path) <= SUSPICIOUS_STEP:
        refuse_separation(x, outcome, labels)
    raise NoConvergence(steps=len(path))


def _newton(signed: Matrix, link: Link) -> Iterator[tuple[Vector, float, Matrix, bool]]:
    """Yields each point, its log-likelihood, the Cholesky factor of minus the Hessian, and whether it is the top."""
    position, rows = np.zeros(len(signed)), signed.shape[1]
    height, slopes, weights = link.derivatives(np.zeros(rows))
    hessian = weights[0] * np.eye(len(signed))
    for _ in range(MOST_STEPS):
        information, failed = lapack.dpotrf(hessian)
        if failed:
            return
        step = lapack.dpotrs(information, signed @ slopes)[0]
        yield position, height, information, bool(step @ step <= TOLERANCE**2 * (rows + position @ position))
        for _ in range(MOST_HALVINGS):
            reached, slopes, weights = link.derivatives((position + step) @ signed)
            # Near the top a true gain is smaller than the rounding of the sum.
            if reached >= height - 1e-12 * rows:
                break
            step = step / 2
        else:
            return
        position, height, hessian = position + step, reached, _weighted_gram(signed, weights)


def _weighted_gram(signed: Matrix, weights: Vector) -> Matrix:
    """Summed over blocks of observations, so that the weighted copy stays in the processor's cache."""
    roots, gram = np.sqrt(weights), np.zeros((len(signed), len(signed)))
    for start in range(0, len(weights), BLOCK):
        block = signed[:, start : start + BLOCK] * roots[start : start + BLOCK]
        gram += block @ block.T
    return gram
