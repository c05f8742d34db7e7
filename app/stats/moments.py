"""Moments of one column. The course divides by n; the corrected figures divide by n - 1."""

import math
from collections.abc import Sized
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Vector
from app.stats.least_squares import LARGEST_SQUARE, OutOfRange
from app.stats.noise import without_noise
from app.stats.problems import ConstantColumn, TooFewRows
from app.text import Text


def require_rows(x: Sized, needed: int) -> None:
    if len(x) < needed:
        raise TooFewRows(needed=needed, found=len(x))


def require_variation(x: Vector, name: object, needed: int = 2) -> None:
    require_rows(x, needed)
    if np.ptp(x) == 0:
        raise ConstantColumn(column=name)


def deviations(x: Vector) -> Vector:
    """Each column less its mean. Removing the first row first keeps a constant exactly zero and a huge level exact."""
    shifted = np.subtract(x, x[0], dtype=float)
    shifted -= shifted.mean(axis=0)
    return shifted


@dataclass(frozen=True, slots=True)
class Moments:
    """Skewness and kurtosis are plain moment ratios (0 and 3 for a normal law), and None for a constant."""

    n: int
    mean: float
    sum_of_squares: float
    skewness: float | None
    kurtosis: float | None

    @property
    def variance(self) -> float:
        return self.sum_of_squares / self.n

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def corrected_variance(self) -> float:
        if self.n < 2:
            raise TooFewRows(needed=2, found=self.n)
        return self.sum_of_squares / (self.n - 1)

    @property
    def corrected_sd(self) -> float:
        return math.sqrt(self.corrected_variance)

    @property
    def adjusted_skewness(self) -> float | None:
        """With the small-sample correction of spreadsheets."""
        n = self.n
        return None if self.skewness is None or n < 3 else self.skewness * math.sqrt(n * (n - 1)) / (n - 2)

    @property
    def adjusted_excess(self) -> float | None:
        """Kurtosis less 3, with the small-sample correction of spreadsheets."""
        n = self.n
        if self.kurtosis is None or n < 4:
            return None
        return ((n + 1) * (self.kurtosis - 3) + 6) * (n - 1) / ((n - 2) * (n - 3))


def moments(x: Vector) -> Moments:
    require_rows(x, 1)
    centred = deviations(x)
    mean, sum_of_squares = float(x[0] + np.mean(x - x[0])), float(centred @ centred)
    if not centred.any():
        return Moments(x.size, mean, 0.0, None, None)
    if not 1 / LARGEST_SQUARE < sum_of_squares < LARGEST_SQUARE:
        raise OutOfRange(column=Text("the variable"))
    sd = math.sqrt(sum_of_squares / x.size)
    z = centred / sd
    squares = z * z
    mean, skewness = float(without_noise(mean, sd)), float(without_noise(squares @ z / x.size, 1))
    return Moments(x.size, mean, sum_of_squares, skewness, float(squares @ squares) / x.size)


def share_within(x: Vector, sigmas: float) -> float:
    """The share of the values that lie at most `sigmas` standard deviations (divisor n) from the mean."""
    centred = deviations(x)
    squares = centred * centred
    # The margin keeps a value that lies exactly on the edge inside, whichever way it was rounded.
    return float(np.mean(squares <= sigmas**2 * squares.mean() * (1 + 1e-12)))


def clean_deviations(x: Vector) -> Vector:
    """For showing: a value that equals the mean is exactly zero away from it."""
    centred = deviations(x)
    return without_noise(centred, np.abs(centred).max())
