"""Grown trees as flat arrays of nodes, so that a whole forest predicts in a few array operations."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Indices, Mask, Matrix, Vector

LEAF = -1


@dataclass(frozen=True, slots=True)
class Trees:
    """Nodes are numbered level by level, roots first. A row with `x[feature] <= threshold` goes to node `left`,
    any other to `left + 1`. `value` has a column per node: its mean response, or the share of each class."""

    feature: Indices
    threshold: Vector
    left: Indices
    value: Matrix
    size: Vector
    impurity: Vector
    depth: Indices

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.depth == 0))

    @property
    def leaves(self) -> Indices:
        return np.flatnonzero(self.feature == LEAF)

    @property
    def answers(self) -> Vector:
        """What each node predicts: its mean, or the code of its commonest class (the first, on a tie)."""
        return self.value[0] if len(self.value) == 1 else self.value.argmax(axis=0).astype(float)

    @property
    def gain(self) -> Vector:
        """How far each node's split lowers size x impurity; zero at a leaf."""
        total = self.size * self.impurity
        splits = np.flatnonzero(self.feature != LEAF)
        gain = np.zeros(total.size)
        gain[splits] = np.maximum(total[splits] - total[self.left[splits]] - total[self.left[splits] + 1], 0)
        return gain

    def descend(self, x: Matrix, only: Mask | None = None) -> Iterator[Indices]:
        """The node that each row has reached in each tree (trees x rows), or `only` in some, at depth 0, 1, 2..."""
        if only is None:
            at, rows = np.repeat(np.arange(self.count)[:, None], len(x), axis=1), np.arange(len(x))
        else:
            at, rows = only.nonzero()
        cells, row_starts, leaf = x.ravel(), rows * x.shape[1], self.feature == LEAF
        # A leaf sends every row "left" to itself, since nothing exceeds its threshold of NaN.
        left = np.where(leaf, np.arange(leaf.size), self.left)
        yield at
        for _ in range(self.depth[-1]):
            at = left[at] + (cells[row_starts + self.feature[at]] > self.threshold[at])
            yield at

    def leaf_of(self, x: Matrix, only: Mask | None = None) -> Indices:
        for at in self.descend(x, only):  # noqa: B007 - only the last level is wanted
            pass
        return at

    def predict(self, x: Matrix) -> Matrix:
        """A row of answers per tree."""
        return self.answers[self.leaf_of(x)]

    def importances(self, features: int) -> Vector:
        """Each feature's share of the total fall in impurity; zeros when nothing was split."""
        splits = self.feature != LEAF
        totals = np.bincount(self.feature[splits], self.gain[splits], minlength=features)
        return totals / (totals.sum() or 1.0)

    def keeping(self, splits: Mask) -> "Trees":
        """The same trees with every other node made a leaf, and whatever hung below it dropped."""
        splits = splits & (self.feature != LEAF)
        kept = self.depth == 0
        for level in range(self.depth[-1]):
            children = self.left[kept & splits & (self.depth == level)]
            kept[children] = kept[children + 1] = True
        renumbered = np.cumsum(kept) - 1
        return Trees(
            feature=np.where(splits, self.feature, LEAF)[kept],
            threshold=np.where(splits, self.threshold, np.nan)[kept],
            left=np.where(splits, renumbered[self.left], LEAF)[kept],
            value=self.value[:, kept],
            size=self.size[kept],
            impurity=self.impurity[kept],
            depth=self.depth[kept],
        )

    def boxes(self, low: Vector, high: Vector) -> tuple[Matrix, Matrix]:
        """The lower and upper corner of each node's region (nodes x features), inside the given bounds."""
        lows, highs = np.tile(low, (self.size.size, 1)), np.tile(high, (self.size.size, 1))
        for node in np.flatnonzero(self.feature != LEAF):
            left, feature = self.left[node], self.feature[node]
            lows[left : left + 2], highs[left : left + 2] = lows[node], highs[node]
            highs[left, feature] = lows[left + 1, feature] = self.threshold[node]
        return lows, highs
