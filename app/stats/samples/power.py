"""Power of the test of one mean. `effect` is the true mean less the hypothesised one, in standard deviations."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from app.stats.arrays import Vector
from app.stats.hypothesis import NORMAL, Alternative, student

LARGEST_SAMPLE = 10**9
Power = Callable[[float, int, float, Alternative], ArrayLike]


def z_power(effect: ArrayLike, n: ArrayLike, alpha: float, alternative: Alternative) -> Vector:
    """With the standard deviation known, the statistic is normal about effect·√n."""
    shift = np.multiply(effect, np.sqrt(n))
    low, high = NORMAL.critical(alpha, alternative)
    below = 0 * shift if low is None else NORMAL.lower_tail(low - shift)
    return below if high is None else below + NORMAL.upper_tail(high - shift)


def z_miss(effect: float, n: int, alpha: float, alternative: Alternative) -> float:
    """The probability of a type II error, computed directly so that a tiny one keeps its digits."""
    towards = {"two-sided": abs(effect), "greater": effect, "less": -effect}[alternative] * np.sqrt(n)
    low, high = NORMAL.critical(alpha, "greater" if alternative == "less" else alternative)
    rejected_below = 0 if low is None else NORMAL.lower_tail(low - towards)
    return float(NORMAL.lower_tail(high - towards) - rejected_below)


def t_power(effect: float, n: int, alpha: float, alternative: Alternative) -> float:
    """With the standard deviation estimated, the statistic follows the noncentral t law."""
    shift = effect * np.sqrt(n)
    low, high = student(n - 1).critical(alpha, alternative)
    tails = ([] if low is None else [(shift, low)]) + ([] if high is None else [(-shift, -high)])
    found = [(special.nctdtr(n - 1, centre, bound), bound > centre) for centre, bound in tails]
    # scipy answers NaN far out in a tail, where the probability is 0 or 1 to machine precision.
    return min(1.0, sum(float(certain if np.isnan(tail) else tail) for tail, certain in found))


def needed_size(power: Power, effect: float, target: float, alpha: float, alternative: Alternative) -> int | None:
    """The smallest n, from 2 up, that reaches the target; None if no sample of a thinkable size does."""

    def is_enough(n: int) -> bool:
        return bool(np.greater_equal(power(effect, n, alpha, alternative), target))

    sizes = range(2, LARGEST_SAMPLE)
    place = bisect_left(sizes, True, key=is_enough)
    return sizes[place] if place < len(sizes) else None
