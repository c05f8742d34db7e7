"""The one least-squares solver.

A triangular factor turns the design into orthonormal columns; unless they were nearly orthogonal to begin with, a
second Cholesky pass repairs its rounding, and the coefficients are corrected from their own residuals. Where single
doubles would lose digits (nearly dependent columns, a nearly perfect fit, a coefficient drowned in noise), products
are taken in doubled precision.

A small fit costs more in calls than in arithmetic, so the usual path prefers `dot` to `@` and lists to tiny arrays,
and does not pay for frozen dataclasses.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from app.problems import Problem
from app.stats import precise
from app.stats.arrays import Matrix, Vector
from app.stats.lazy import lazy
from app.stats.problems import ConstantColumn, ExactDependence, TooFewRows
from app.text import Text

Name = str | Text

EPSILON = float(np.finfo(float).eps)
# One pass loses digits as the square of the condition number, and two passes as its first power.
WELL_CONDITIONED = 1e3
# Uncentred variance inflation factors: their mean where one pass will do, and one that makes a column's terms cancel.
NEARLY_ORTHOGONAL, INFLATED = 2, 16
# Spreadsheets keep 15 digits, so a column that is a sum of others arrives with this much rounding at most.
DEPENDENCE = 3e-14
# Cancellation costs digits when the residuals are this small beside y, or a coefficient beside its standard error
# times the condition number.
CLOSE_FIT, FAINT_COEFFICIENT = 2e-3, 1e-4
LARGEST_SQUARE = 1e280


class OutOfRange(Problem):
    wording = Text("The values of “@column” are too large or too small to be squared. Change its units.")


RESPONSE = Text("response")


@dataclass
class Factorization:
    """All that depends on the design alone, so that many responses can share it."""

    design: Matrix
    tails: Matrix | None
    squares: Vector
    """Each column's sum of squares."""
    root: Matrix
    """Upper triangular, with `root @ root.T` equal to the inverse of X'X."""
    first: Matrix | None
    rough_basis: Matrix
    """`design @ first`, or the design itself if there was no need of a `first`."""
    correction: Matrix
    """`rough_basis @ correction` is orthonormal. It is not formed until something needs it."""
    condition: float
    """About the condition number of the design with its columns scaled alike."""

    @lazy
    def inverse_gram(self) -> Matrix:
        return self.root.dot(self.root.T)

    @lazy
    def basis(self) -> Matrix:
        """Orthonormal columns with the design's span: the Q of its QR decomposition."""
        return self.rough_basis @ self.correction

    @lazy
    def leverage(self) -> Vector:
        return np.vecdot(self.basis, self.basis)

    def solve(self, y: Vector | Matrix) -> "Solution":
        """Fit one response, or every column of a matrix at once. A fit perfect to rounding has residuals of 0."""
        squares = float(np.vdot(y, y))
        if not squares < LARGEST_SQUARE or (squares < 1 / LARGEST_SQUARE and y.any()):
            raise OutOfRange(column=RESPONSE)
        coefficients = self._project(y)
        if self.condition < WELL_CONDITIONED:
            residuals = y - self.design.dot(coefficients)
            if not self._loses_digits(y, squares, coefficients, residuals):
                if self.first is not None:
                    coefficients += self._project(residuals)
                return Solution(coefficients, residuals, self)
        refined, residuals = self._refine(y.reshape(len(y), -1), coefficients.reshape(len(self.root), -1))
        return Solution(refined.reshape(coefficients.shape), residuals.reshape(y.shape), self)

    def _project(self, y: Vector | Matrix) -> Matrix:
        return self.root.dot(self.correction.T.dot(self.rough_basis.T.dot(y)))

    def _loses_digits(self, y: Vector | Matrix, squares: float, coefficients: Matrix, residuals: Matrix) -> bool:
        if y.ndim > 1:
            # Among thousands of simulated responses some coefficient is always faint, and harmlessly so.
            return bool((np.vecdot(residuals.T, residuals.T) <= CLOSE_FIT**2 * np.vecdot(y.T, y.T)).any())
        rss = float(residuals.dot(residuals))
        faint = (FAINT_COEFFICIENT * max(self.condition, 10)) ** 2 * rss / len(y)
        pairs = zip(coefficients.tolist(), self.inverse_gram.diagonal().tolist(), strict=True)
        return rss <= CLOSE_FIT**2 * squares or any(b * b < faint * variance for b, variance in pairs)

    def _refine(self, y: Matrix, coefficients: Matrix) -> tuple[Matrix, Matrix]:
        scale = _scale(self.squares)[:, None]
        first = scale * (np.eye(len(scale)) if self.first is None else self.first)
        root, coefficients = self.root * scale, coefficients * scale
        # The residuals follow the exact sum of the steps, so that rounding the coefficients cannot hide an error.
        residuals, lost, step = y.astype(float), np.zeros(y.shape), coefficients
        for _ in range(2):
            if self.tails is not None:
                lost -= self.tails @ (step / scale)
            gradient, tail = precise.subtract_fit((residuals, lost), self.design, scale.T, step)
            if self.tails is not None:
                tail += self.tails.T @ residuals / scale
            along = first.T @ tail
            precise.add_product(along.T, gradient.T, first)
            step = root @ (self.correction.T @ along)
            coefficients = coefficients + step
            # Single doubles will do for subtracting a step that is smaller than the residuals.
            if (np.abs(step).sum(axis=0) <= np.linalg.norm(residuals, axis=0)).all():
                break
        residuals -= self.design @ (step / scale)
        rounding = EPSILON * (np.linalg.norm(y, axis=0) + np.abs(coefficients).sum(axis=0))
        residuals[:, np.linalg.norm(residuals, axis=0) <= rounding] = 0
        # A term lost in the rounding of y is an exact zero, unless the residuals are so small that it shows in them.
        spread = np.linalg.norm(residuals, axis=0)
        lost_in = np.where(spread > 0, np.clip(1e-13 * spread, 1e-8 * rounding, rounding), rounding)
        coefficients[np.abs(coefficients) < lost_in] = 0
        return coefficients / scale, residuals


class Solution(NamedTuple):
    coefficients: Vector
    residuals: Vector
    factorization: Factorization


def solve(design: Matrix, y: Vector | Matrix, names: Sequence[Name] | None = None) -> Solution:
    """Minimise the length of `y - design @ b`. The design is used as given: no intercept is added."""
    return factorize(design, names).solve(y)


def factorize(design: Matrix, names: Sequence[Name] | None = None, tails: Matrix | None = None) -> Factorization:
    """`names` word the refusal of dependent columns; `tails` are digits of the design beyond a double's."""
    rows, width = design.shape
    if rows < width:
        raise TooFewRows(needed=width, found=rows)
    gram = _gram(design)
    squares = gram.diagonal()
    for column, square in enumerate(squares.tolist()):
        if not 1 / LARGEST_SQUARE < square < LARGEST_SQUARE:
            raise (OutOfRange if design[:, column].any() else ConstantColumn)(column=_name(names, column))

    first = _inverse_cholesky(gram)
    condition = _condition(squares, first)
    if first is not None and condition**2 < NEARLY_ORTHOGONAL * width:
        return Factorization(design, tails, squares, first, None, design, first, condition)
    if first is not None and condition < WELL_CONDITIONED:
        rough_basis = design.dot(first)
    else:
        triangle = _triangle(design)
        if dependent := next(_dependences(triangle), None):
            raise ExactDependence(columns=[_name(names, column) for column in dependent])
        first, scale = lapack.dtrtri(triangle * np.sign(triangle.diagonal())[:, None])[0], _scale(squares)
        inflated = squares * np.vecdot(first, first) > INFLATED
        rough_basis = design.dot(np.where(inflated[:, None], 0, first))
        precise.add_product(rough_basis, design[:, inflated] / scale[inflated], (first * scale[:, None])[inflated])
        if tails is not None:
            rough_basis += tails @ first
    correction = _inverse_cholesky(rough_basis.T.dot(rough_basis))
    if correction is None:
        raise ExactDependence(columns=[_name(names, column) for column in range(width)])
    return Factorization(design, tails, squares, first.dot(correction), first, rough_basis, correction, condition)


def quick_root(design: Matrix) -> Matrix | None:
    """`Factorization.root` from one pass, to ten digits or more. None unless the columns are far from dependent."""
    gram = _gram(design)
    squares = gram.diagonal()
    if not (squares.size and 1 / LARGEST_SQUARE < squares.min() <= squares.max() < LARGEST_SQUARE):
        return None
    root = _inverse_cholesky(gram)
    return root if _condition(squares, root) < WELL_CONDITIONED else None


def _condition(squares: Vector, root: Matrix | None) -> float:
    """The sum of the uncentred variance inflation factors is about the squared condition number."""
    return math.inf if root is None else math.sqrt(squares.dot(np.vecdot(root, root)))


def dependences(design: Matrix, tolerance: float = DEPENDENCE) -> list[list[int]]:
    """For each column that earlier ones determine: those that it needs, then itself. Empty at full column rank."""
    return list(_dependences(_triangle(design), tolerance))


def _dependences(triangle: Matrix, tolerance: float = DEPENDENCE) -> Iterator[list[int]]:
    """Gram-Schmidt from the left, on a factor that holds the design's lengths and angles in a few rows."""
    rows, width = triangle.shape
    lengths = np.linalg.norm(triangle, axis=0)
    basis, inverse = np.zeros((width, rows)), np.zeros((width, width))
    kept: list[int] = []
    for column, unit in enumerate((triangle / np.where(lengths > 0, lengths, 1)).T):
        rank = len(kept)
        axes, root = basis[:rank], inverse[:rank, :rank]
        along = axes @ unit
        rest = unit - along @ axes
        rest -= (axes @ rest) @ axes
        weights, distance = root @ along, math.sqrt(rest @ rest)
        # Every column of a relation brings its own rounding, in proportion to its weight.
        rounding = tolerance * math.sqrt((rank + 1) * (1 + weights @ weights))
        if distance <= rounding:
            needed = np.abs(weights) > rounding * np.linalg.norm(root, axis=1)
            yield [*compress(kept, needed), column]
        else:
            basis[rank], inverse[:rank, rank], inverse[rank, rank] = rest / distance, -weights / distance, 1 / distance
            kept.append(column)


def _scale(squares: Vector) -> Vector:
    """From each column's sum of squares, a power of two near its length: dividing by it rounds nothing."""
    return np.ldexp(1.0, np.frexp(np.sqrt(squares))[1])


def _triangle(columns: Matrix) -> Matrix:
    """The R of a Householder QR, which survives conditioning that Cholesky does not. Rows join it block by block."""
    triangle = columns[:0]
    for part in precise.blocks(columns):
        triangle = np.triu(lapack.dgeqrf(np.vstack([triangle, columns[part]]))[0][: columns.shape[1]])
    return triangle


@np.errstate(over="ignore", invalid="ignore")
def _gram(design: Matrix) -> Matrix:
    """X'X. The caller refuses a column whose squares overflow."""
    return design.T.dot(design)


def _inverse_cholesky(gram: Matrix) -> Matrix | None:
    """LAPACK is called directly: on a small problem the checks of the usual wrappers cost more than the work."""
    triangle, failed = lapack.dpotrf(gram.T)
    return None if failed else lapack.dtrtri(triangle)[0]


def _name(names: Sequence[Name] | None, column: int) -> Name:
    return f"x{column + 1}" if names is None else names[column]
