"""Bagging and random forests for a numeric response: trees grown on bootstrap samples, then averaged."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from app.stats.arrays import Matrix, Vector
from app.stats.trees.growing import Grower, Rules
from app.stats.trees.nodes import Trees
from app.stats.validation import mean_squared_error


@dataclass(frozen=True, slots=True)
class Forest:
    """`counts` (trees x rows) says how many times each bootstrap sample drew each row."""

    trees: Trees
    counts: Matrix

    def predict(self, x: Matrix) -> Vector:
        return self.trees.predict(x).mean(axis=0)

    def staged(self, x: Matrix) -> Matrix:
        """The average of the first 1, 2, 3... trees."""
        return self.trees.predict(x).cumsum(axis=0) / np.arange(1, len(self.counts) + 1)[:, None]

    def out_of_bag_error(self, x: Matrix, y: Vector) -> float | None:
        """Each training row is predicted by the trees that never saw it; rows that all of them saw are left out."""
        unseen = self.counts == 0
        voters = unseen.sum(axis=0)
        scored = voters > 0
        if not scored.any():
            return None
        totals = np.bincount(unseen.nonzero()[1], self.trees.answers[self.trees.leaf_of(x, unseen)], y.size)
        return float(mean_squared_error(y[scored], totals[scored] / voters[scored]))


def grow_forest(x: Matrix, y: Vector, size: int, rules: Rules, rng: Generator) -> Forest:
    """Plain bagging, unless the rules limit the features tried at each split."""
    counts = bootstrap_counts(y.size, size, rng)
    return Forest(Grower(x, rules, rng).grow(y, counts), counts)


def bootstrap_counts(n: int, samples: int, rng: Generator) -> Matrix:
    """How many times each of n rows turns up in n draws with replacement, a row per sample."""
    draws = rng.integers(n, size=(samples, n)) + n * np.arange(samples)[:, None]
    return np.bincount(draws.ravel(), minlength=samples * n).reshape(samples, n).astype(float)


def expected_distinct_share(n: int) -> float:
    """The mean share of the rows that a bootstrap sample contains; it falls to 1 - 1/e."""
    return 1 - (1 - 1 / n) ** n
