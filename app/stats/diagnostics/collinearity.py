"""How closely the columns of a design depend on one another. Here an exact dependence is a result, not a problem."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Indices, Matrix, Vector
from app.stats.correlation import correlation_matrix
from app.stats.least_squares import LARGEST_SQUARE, Name, OutOfRange, dependences, factorize, solve
from app.stats.moments import deviations, require_rows
from app.stats.noise import without_noise
from app.stats.ols import INTERCEPT, with_intercept
from app.stats.problems import ConstantColumn, ExactDependence


@dataclass(frozen=True, slots=True)
class Relation:
    """In every row, `design[:, column]` equals `design[:, others] @ weights`."""

    column: int
    others: Indices
    weights: Vector


def exact_relations(design: Matrix) -> list[Relation]:
    """One relation for each column that earlier ones determine. Without those columns the design has full rank."""
    # The triangular factor has the design's lengths and angles in a few rows, so the work does not grow with n.
    triangle, relations = np.asarray(np.linalg.qr(design, mode="r")), []
    for *others, column in dependences(triangle):
        weights = solve(triangle[:, others], triangle[:, column]).coefficients if others else np.empty(0)
        relations.append(Relation(column, np.array(others, np.intp), weights))
    return relations


def variance_inflation(x: Matrix, names: Sequence[Name] | None = None) -> Vector:
    """1 / (1 - R²) of each column on an intercept and the others; infinite for a column in an exact dependence."""
    require_rows(x, x.shape[1] + 1)
    design, centred = with_intercept(x), deviations(x)
    if names is not None:
        names = [INTERCEPT, *names]
    # A diagonal element of (X'X)⁻¹ is 1 / RSS of that column's auxiliary regression, so one factorisation serves all.
    try:
        inverse_rss = factorize(design, names).inverse_gram.diagonal()
    except (ExactDependence, ConstantColumn):
        inverse_rss = _inverse_rss_with_relations(design)
    tss = np.einsum("ij,ij->j", centred, centred)
    return 1 + without_noise(np.maximum(np.where(tss > 0, tss, 1) * inverse_rss[1:] - 1, 0), 100)


def _inverse_rss_with_relations(design: Matrix) -> Vector:
    relations = exact_relations(design)
    kept = np.delete(np.arange(design.shape[1]), [relation.column for relation in relations])
    inverse_rss = np.full(design.shape[1], np.inf)
    inverse_rss[kept] = factorize(design[:, kept]).inverse_gram.diagonal()
    for relation in relations:
        inverse_rss[relation.others] = np.inf
    return inverse_rss


@dataclass(frozen=True, slots=True)
class CorrelationSpectrum:
    """The regressors' correlation matrix and its eigenvalues, largest first. Neither depends on the units."""

    correlations: Matrix
    eigenvalues: Vector

    @property
    def determinant(self) -> float:
        return float(self.eigenvalues.prod())

    @property
    def condition_number(self) -> float:
        smallest = self.eigenvalues[-1]
        return float(np.sqrt(self.eigenvalues[0] / smallest)) if smallest else np.inf


def correlation_spectrum(x: Matrix, names: Sequence[Name]) -> CorrelationSpectrum:
    correlations = correlation_matrix(x, names)
    centred = deviations(x)
    for square, name in zip(np.vecdot(centred.T, centred.T), names, strict=True):
        if not 1 / LARGEST_SQUARE < square < LARGEST_SQUARE:
            raise OutOfRange(column=name)
    # Singular values of the columns keep the small eigenvalues that forming the matrix would round away.
    singular = np.linalg.svd(centred / np.linalg.norm(centred, axis=0), compute_uv=False)
    rank = x.shape[1] - len(exact_relations(with_intercept(x)))
    return CorrelationSpectrum(correlations, np.pad(singular[:rank] ** 2, (0, x.shape[1] - rank)))
