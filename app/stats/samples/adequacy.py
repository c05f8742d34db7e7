"""The lack-of-fit test: is a straight line enough, judging by repeated observations at the same x?"""

from dataclasses import dataclass

import numpy as np

from app.problems import Refusal
from app.stats.arrays import Vector
from app.stats.least_squares import solve
from app.stats.moments import deviations
from app.stats.samples.means import Anova, anova, split_by
from app.text import Text

NEEDS_REPEATS = Text("This test needs at least three different values of “@column”, and some of them repeated.")


@dataclass(frozen=True, slots=True)
class LackOfFit:
    """In `split`, the sum between groups is the lack of fit and the sum within them is pure error."""

    levels: Vector
    means: Vector
    fitted: Vector
    split: Anova


def lack_of_fit(x: Vector, y: Vector, name: object = "x") -> LackOfFit:
    levels, codes, sizes = np.unique(x, return_inverse=True, return_counts=True)
    if not 3 <= levels.size < x.size:
        raise Refusal(NEEDS_REPEATS(column=name))
    residuals = solve(np.column_stack([np.ones(x.size), deviations(x)]), y).residuals
    means, misses = np.bincount(codes, y) / sizes, np.bincount(codes, residuals) / sizes
    pure_error = anova(split_by(y, codes)).within
    split = Anova(float(sizes @ misses**2), pure_error, (levels.size - 2, x.size - levels.size))
    return LackOfFit(levels, means, means - misses, split)
