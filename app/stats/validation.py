"""Ways to set rows aside for scoring a model. With no random generator, rows keep their order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from app.problems import Problem
from app.stats.arrays import Indices, Matrix, Vector
from app.stats.moments import require_rows
from app.text import Text


class FewerGroupsThanFolds(Problem):
    wording = Text("Each fold needs a group of its own: @folds folds, but the number of groups is @found.")


@dataclass(frozen=True, slots=True)
class Split:
    """Row numbers: the model learns on `train` and is scored on `test`."""

    train: Indices
    test: Indices


def hold_out(n: int, test_share: float, rng: Generator | None = None) -> Split:
    """The last rows are held out; each part gets at least one."""
    require_rows(range(n), 2)
    order = _order(n, rng)
    cut = n - min(max(round(n * test_share), 1), n - 1)
    return Split(np.sort(order[:cut]), np.sort(order[cut:]))


def k_fold(n: int, folds: int, rng: Generator | None = None) -> list[Split]:
    """Every row is held out once. Folds differ in size by one row at most, larger ones first."""
    require_rows(range(n), folds)
    fold_of_row = np.empty(n, dtype=np.intp)
    fold_of_row[_order(n, rng)] = np.repeat(np.arange(folds), n // folds + (np.arange(folds) < n % folds))
    return _leave_each_fold_out(fold_of_row, folds)


def stratified_k_fold(classes: Indices, folds: int, rng: Generator | None = None) -> list[Split]:
    """Each class is dealt round the folds like cards, so its count differs between folds by one at most."""
    require_rows(classes, folds)
    order = _order(classes.size, rng)
    fold_of_row = np.empty(classes.size, dtype=np.intp)
    fold_of_row[order[np.argsort(classes[order], kind="stable")]] = np.arange(classes.size) % folds
    return _leave_each_fold_out(fold_of_row, folds)


def group_k_fold(groups: Indices, folds: int, rng: Generator | None = None) -> list[Split]:
    """Rows of one group, such as a firm in a panel, are held out together."""
    labels, codes = np.unique(groups, return_inverse=True)
    if labels.size < folds:
        raise FewerGroupsThanFolds(folds=folds, found=labels.size)
    return _leave_each_fold_out(_order(labels.size, rng)[codes] % folds, folds)


def time_ordered(n: int, folds: int) -> list[Split]:
    """An expanding window: each of the last `folds` equal blocks is predicted from all the rows before it."""
    require_rows(range(n), folds + 1)
    block = n // (folds + 1)
    starts = range(n - folds * block, n, block)
    return [Split(train=np.arange(start), test=np.arange(start, start + block)) for start in starts]


def fold_errors(y: Vector, splits: Sequence[Split], predict: Callable[[Split], Matrix]) -> Matrix:
    """Mean squared error, a row per fold. `predict` gives a split's test rows; leading axes may hold rival models."""
    return np.array([mean_squared_error(y[split.test], predict(split)) for split in splits])


def mean_squared_error(y: Vector, predictions: Matrix) -> Vector:
    """Over the last axis, so that many models are scored at once."""
    return np.mean((predictions - y) ** 2, axis=-1)


def _order(n: int, rng: Generator | None) -> Indices:
    return np.arange(n) if rng is None else rng.permutation(n)


def _leave_each_fold_out(fold_of_row: Indices, folds: int) -> list[Split]:
    return [Split(np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in range(folds)]
