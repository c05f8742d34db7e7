"""What rounding leaves of an exact zero is told from a small number by the size of what it was computed from."""

import numpy as np
from numpy.typing import ArrayLike

from app.stats.arrays import Vector

ROUNDING = 1e-13


def without_noise(values: ArrayLike, scale: ArrayLike) -> Vector:
    """Zero in place of each value that is no more than the rounding of numbers as large as `scale`."""
    return np.where(np.abs(values) <= ROUNDING * np.asarray(scale), 0.0, values)
