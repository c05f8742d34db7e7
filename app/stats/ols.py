"""Linear regression with its inference. β₁ is the intercept, k counts it, ESS is explained and RSS residual.

Everything beyond the fit is computed when first asked for, and raises a problem when it has no answer.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from app.problems import Problem
from app.stats import precise
from app.stats.arrays import Indices, Matrix, Vector
from app.stats.hypothesis import Alternative, Distribution, HypothesisTest, fisher, student
from app.stats.lazy import lazy
from app.stats.least_squares import RESPONSE, Factorization, Name, factorize
from app.stats.noise import ROUNDING
from app.stats.problems import ConstantColumn, ExactDependence, NotPositive, TooFewRows
from app.stats.sandwich import (
    VANISHING,
    Errors,
    NoRobustError,
    TooFewClusters,
    cluster_middle,
    robust_middle,
    without_vanishing,
)
from app.text import Text, verbatim

INTERCEPT = Text("intercept")
Criterion = Literal["aic", "bic", "hq"]


class PerfectFit(Problem):
    wording = Text(
        "The model passes through every point. With no residuals there is no error variance to test against."
    )


class NoRegressors(Problem):
    wording = Text("The model needs at least one regressor.")


class PowersTooAlike(Problem):
    wording = Text(
        "The powers of “@column” up to @degree differ only in digits that a computer does not keep. "
        "Lower the degree, or subtract a typical value from the variable."
    )


class SingularRestrictions(Problem):
    wording = Text("The covariance matrix of the tested estimates is singular, so they have no joint test.")


@dataclass(frozen=True, slots=True)
class Prediction:
    """One entry per row asked about. `new_se` adds the error's own variance (at weight 1) to that of the mean."""

    value: Vector
    mean_se: Vector
    new_se: Vector


@dataclass
class Regression:
    """`design`, `y`, `fitted` and `residuals` are in the data's units; sums of squares carry the weights."""

    names: tuple[Name, ...]
    design: Matrix
    y: Vector
    coefficients: Vector
    residuals: Vector
    intercept: bool
    weights: Vector | None
    errors: Errors
    lags: int | None
    factorization: Factorization
    clusters: Indices | None = None
    """For clustered errors, each row's cluster, numbered from 0 with none skipped."""
    n: int = field(init=False)
    k: int = field(init=False)
    df: int = field(init=False)

    def __post_init__(self) -> None:
        self.n, self.k = self.design.shape
        self.df = self.n - self.k

    @property
    def regressors(self) -> Matrix:
        """The design without the intercept's column."""
        return self.design[:, int(self.intercept) :]

    @lazy
    def fitted(self) -> Vector:
        return self.y - self.residuals

    @property
    def leverage(self) -> Vector:
        return self.factorization.leverage

    @property
    def inverse_gram(self) -> Matrix:
        return self.factorization.inverse_gram

    def sum_of_squares(self, values: Vector) -> float:
        return float(values.dot(values if self.weights is None else self.weights * values))

    def centred(self, values: Vector) -> Vector:
        """Subtracting the first value beforehand leaves a constant column exactly zero."""
        shifted = values - values[0]
        if self.weights is not None:
            return shifted - np.average(shifted, weights=self.weights)
        return shifted - float(np.add.reduce(shifted)) / self.n

    @lazy
    def _variation(self) -> Vector:
        return self.centred(self.y) if self.intercept else self.y

    @lazy
    def rss(self) -> float:
        return self.sum_of_squares(self.residuals)

    @lazy
    def tss(self) -> float:
        """About the mean, or about zero when there is no intercept; ESS, R² and F follow it."""
        return self.sum_of_squares(self._variation)

    @lazy
    def ess(self) -> float:
        explains = np.count_nonzero(self.coefficients[self.intercept :])
        ess = self.sum_of_squares(self._variation - self.residuals) if explains else 0.0
        return 0.0 if ess < ROUNDING**2 * self.rss else ess

    @property
    def r_squared(self) -> float:
        if self.tss == 0:
            raise ConstantColumn(column=RESPONSE)
        return self.ess / (self.ess + self.rss)

    @property
    def adjusted_r_squared(self) -> float:
        self.require_df()
        return 1 - (1 - self.r_squared) * (self.n - self.intercept) / self.df

    @property
    def uncentred_r_squared(self) -> float:
        if not self.y.any():
            raise ConstantColumn(column=RESPONSE)
        return 1 - self.rss / self.sum_of_squares(self.y)

    @lazy
    def variance(self) -> float:
        """S² = RSS / (n - k)."""
        self.require_df()
        return self.rss / self.df

    @lazy
    def _middle(self) -> Matrix:
        """The covariance of the estimates in the orthonormal basis, where it is well conditioned."""
        if self.errors == "classical":
            return self.variance * np.eye(self.k)
        self.require_df()
        residuals = self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)
        if self.clusters is not None:
            self.require_clusters(1)
            return cluster_middle(self.factorization, residuals, self.clusters)
        return robust_middle(self.factorization, residuals, self.errors, self.lags)

    @lazy
    def covariance(self) -> Matrix:
        if self.errors == "classical":
            return self.variance * self.inverse_gram
        root = self.factorization.root
        return without_vanishing(root @ self._middle @ root.T, self.variance * self.inverse_gram.diagonal())

    @lazy
    def standard_errors(self) -> Vector:
        if self.errors == "classical":
            return np.sqrt(self.variance * self.inverse_gram.diagonal())
        return np.sqrt(self.covariance.diagonal())

    @lazy
    def test_df(self) -> int:
        """Of every test and interval: n - k, for robust errors too, but G - 1 with G clusters."""
        return self.df if self.clusters is None else int(self.clusters.max())

    @lazy
    def null(self) -> Distribution:
        self.require_df()
        self.require_clusters(1)
        return student(self.test_df)

    @lazy
    def t_values(self) -> Vector:
        self.require_residuals()
        return self.coefficients / self.standard_errors

    @lazy
    def p_values(self) -> Vector:
        return 2.0 * self.null.lower_tail(np.copysign(self.t_values, -1.0))

    def intervals(self, alpha: float = 0.05) -> tuple[Vector, Vector]:
        margin = self.null.upper_quantile(alpha / 2) * self.standard_errors
        return self.coefficients - margin, self.coefficients + margin

    def t_test(self, column: int, value: float = 0.0, alternative: Alternative = "two-sided") -> HypothesisTest:
        self.require_error(column)
        statistic = self.t_values[column] - value / self.standard_errors[column]
        return HypothesisTest.against(self.null, statistic, alternative)

    def joint_test(self, columns: Sequence[int]) -> HypothesisTest:
        """Wald's F that these coefficients are all zero. With classical errors it is the nested-models F."""
        self.require_residuals()
        if not len(columns):
            raise NoRegressors
        # In the orthonormal basis the restrictions pick a subspace, and no ill-conditioned matrix is inverted.
        subspace = np.linalg.qr(self.factorization.root[list(columns)].T)[0]
        y = self._variation if 0 not in columns else self.y
        distance = subspace.T @ (
            self.factorization.basis.T @ (y if self.weights is None else y * np.sqrt(self.weights))
        )
        return self.wald_test(subspace, distance)

    def wald_test(self, subspace: Matrix, distance: Vector) -> HypothesisTest:
        """In the orthonormal basis, the estimates are `distance` from the null along the axes of `subspace`."""
        self.require_residuals()
        self.require_clusters(len(distance))
        spread, axes = np.linalg.eigh(subspace.T @ self._middle @ subspace)
        if spread[0] <= VANISHING * max(spread[-1], self.variance):
            raise SingularRestrictions
        statistic = ((axes.T @ distance) ** 2 / spread).mean()
        return HypothesisTest.against(fisher(len(distance), self.test_df), statistic)

    @lazy
    def f_test(self) -> HypothesisTest:
        """That every coefficient but the intercept is zero."""
        slopes = self.k - self.intercept
        if self.errors != "classical" or not slopes:
            return self.joint_test(range(self.intercept, self.k))
        self.require_residuals()
        return HypothesisTest.against(fisher(slopes, self.df), self.ess / slopes / self.variance)

    @lazy
    def log_likelihood(self) -> float:
        self.require_residuals()
        weighting = 0.0 if self.weights is None else float(np.log(self.weights).sum())
        return (weighting - self.n * (math.log(2 * math.pi * self.rss / self.n) + 1)) / 2

    def criterion(self, kind: Criterion) -> float:
        """-2 ln L plus a penalty for each of the k coefficients, as in statsmodels and gretl."""
        deviance = -2 * self.log_likelihood
        log_n = math.log(self.n)
        match kind:
            case "aic":
                penalty = 2.0
            case "bic":
                penalty = log_n
            case "hq":
                penalty = 2 * math.log(log_n)
        return deviance + self.k * penalty

    @property
    def standardised_coefficients(self) -> Vector:
        """Standard deviations of y per standard deviation of each column; zero for the intercept."""
        if (y_spread := self.sum_of_squares(self.centred(self.y))) == 0:
            raise ConstantColumn(column=RESPONSE)
        spreads = np.array([self.sum_of_squares(self.centred(column)) for column in self.design.T])
        return self.coefficients * np.sqrt(spreads / y_spread)

    @property
    def rss_gains(self) -> Vector:
        """How much RSS would grow without each column."""
        return self.coefficients**2 / self.inverse_gram.diagonal()

    @property
    def partial_correlations(self) -> Vector:
        """Of y with each column, once the other columns are removed from both."""
        self.require_residuals()
        return np.sign(self.coefficients) * np.sqrt(self.rss_gains / (self.rss_gains + self.rss))

    def predict(self, x: Vector | Matrix) -> Prediction:
        """At one row or many, given like the `x` of the fit: without the intercept's column."""
        rows = with_intercept(np.atleast_2d(x)) if self.intercept else np.atleast_2d(x)
        coordinates = rows @ self.factorization.root
        mean_variance = np.abs(np.einsum("ij,ij->i", coordinates @ self._middle, coordinates))
        return Prediction(rows @ self.coefficients, np.sqrt(mean_variance), np.sqrt(mean_variance + self.variance))

    def of_another(self, y: Vector) -> "Regression":
        """The same unweighted regression of another response. The design is shared, and not factorized again."""
        solution = self.factorization.solve(y)
        return replace(self, y=y, coefficients=solution.coefficients, residuals=solution.residuals)

    def with_errors_of(self, other: "Regression") -> "Regression":
        """With the kind of standard errors that another regression on the same rows has."""
        return replace(self, errors=other.errors, lags=other.lags, clusters=other.clusters)

    def require_df(self) -> None:
        if self.df < 1:
            raise TooFewRows(needed=self.k + 1, found=self.n)

    def require_clusters(self, restrictions: int) -> None:
        if self.clusters is not None and self.test_df < restrictions:
            raise TooFewClusters(field="cluster", needed=restrictions + 1, found=self.test_df + 1)

    def require_error(self, column: int) -> None:
        self.require_residuals()
        if np.isnan(self.standard_errors[column]):
            raise NoRobustError(names=[self.names[column]])

    def require_residuals(self) -> None:
        self.require_df()
        if self.rss == 0:
            raise PerfectFit


def with_intercept(x: Vector | Matrix) -> Matrix:
    """A column of ones, then x. It lies in memory as x does: turning a long matrix costs more than fitting it."""
    columns = x[:, None] if x.ndim == 1 else x
    design = np.empty_like(columns, float, shape=(len(x), columns.shape[1] + 1))
    design[:, 0], design[:, 1:] = 1.0, columns
    return design


@lru_cache
def _numbered(count: int) -> tuple[Name, ...]:
    return tuple(f"x{number + 1}" for number in range(count))


def fit_ols(
    x: Vector | Matrix,
    y: Vector,
    names: Sequence[Name] | None = None,
    *,
    intercept: bool = True,
    weights: Vector | None = None,
    errors: Errors = "classical",
    lags: int | None = None,
    clusters: Indices | None = None,
    degree: int = 1,
) -> Regression:
    """Regress y on the columns of x, which `names` label; the intercept is added here and comes first.

    `weights` are inversely proportional to the error variances. `lags` is the window of HAC errors, and
    `clusters` go with clustered ones. With `degree` above 1, x is one column and its powers are the regressors.
    """
    columns, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    columns, tails = columns[:, None] if columns.ndim == 1 else columns, None
    labels = list(_numbered(columns.shape[1]) if names is None else names)
    if degree > 1:
        with np.errstate(over="ignore", invalid="ignore"):
            columns, tails = precise.powers(columns.reshape(len(y)), degree)
        tails = np.pad(tails, ((0, 0), (int(intercept), 0)))
        labels += [verbatim("@x^@power")(x=labels[0], power=power) for power in range(2, degree + 1)]
    design = with_intercept(columns) if intercept else columns
    if not design.shape[1]:
        raise NoRegressors
    all_names = (INTERCEPT, *labels) if intercept else tuple(labels)
    try:
        if weights is None:
            solution = factorize(design, all_names, tails).solve(y)
            residuals = solution.residuals
        else:
            if (weights <= 0).any():
                raise NotPositive(column=Text("weights"), value=float(weights.min()))
            roots = np.sqrt(weights)
            solution = factorize(design * roots[:, None], all_names).solve(y * roots)
            residuals = solution.residuals / roots
    except ExactDependence:
        if intercept and (constant := np.flatnonzero(np.ptp(columns, axis=0) == 0)).size:
            raise ConstantColumn(column=labels[constant[0]]) from None
        if degree > 1 and len(np.unique(columns[:, 0])) > degree:
            raise PowersTooAlike(field="degree", column=labels[0], degree=degree) from None
        raise
    coefficients, factorization = solution.coefficients, solution.factorization
    return Regression(
        all_names, design, y, coefficients, residuals, intercept, weights, errors, lags, factorization, clusters
    )
