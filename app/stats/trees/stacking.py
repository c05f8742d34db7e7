"""Stacking: a linear meta-model over three unlike learners, trained on their out-of-fold predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Matrix, Vector
from app.stats.penalized import ridge_path, standardise
from app.stats.trees.growing import Grower, Rules
from app.stats.validation import Split

# A light ridge penalty keeps both linear models defined when their columns repeat one another.
PENALTY = 1.0
NEIGHBOURS = 5
TREE = Rules(max_depth=5, min_leaf=5)


@dataclass(frozen=True, slots=True)
class Stack:
    """`weights` hold the intercept, then a weight for each column of `base_predictions`."""

    x: Matrix
    y: Vector
    weights: Vector

    def predict(self, x: Matrix) -> Vector:
        return self.weights[0] + base_predictions(self.x, self.y, x) @ self.weights[1:]


def stack(x: Matrix, y: Vector, folds: Sequence[Split]) -> Stack:
    """The meta-model learns from the rows that `folds` hold out: in time order, that is never the earliest."""
    out_of_fold = np.vstack([base_predictions(x[fold.train], y[fold.train], x[fold.test]) for fold in folds])
    held_out = np.concatenate([y[fold.test] for fold in folds])
    return Stack(x, y, ridge_path(out_of_fold, held_out, PENALTY).coefficients[0])


def base_predictions(x: Matrix, y: Vector, new_x: Matrix) -> Matrix:
    """A column each for a linear model, a tree and nearest neighbours, all trained on x and y."""
    linear = ridge_path(x, y, PENALTY).predict(new_x)
    tree = Grower(x, TREE).grow(y).predict(new_x)[0]
    return np.column_stack([linear, tree, _neighbour_means(x, y, new_x)])


def _neighbour_means(x: Matrix, y: Vector, new_x: Matrix) -> Vector:
    known, spreads = standardise(x)
    new = (new_x - x.mean(axis=0)) / spreads
    # The squared distance, less the new row's own length, which is the same for all its neighbours.
    remoteness = (known * known).sum(axis=1) - 2 * new @ known.T
    count = min(NEIGHBOURS, y.size)
    return y[remoteness.argpartition(count - 1, axis=1)[:, :count]].mean(axis=1)
