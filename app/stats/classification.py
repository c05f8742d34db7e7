"""How good a binary classifier is. An object is called positive when its score is at least the threshold."""

from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.stats.arrays import Mask, Vector
from app.text import Text


class OneClass(Problem):
    wording = Text("Every object is of the same class, so there are no pairs of a positive and a negative one to rank.")


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True, slots=True)
class Confusion:
    """A rate whose denominator is zero is None: undefined, not zero."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.fp + self.tn

    @property
    def total(self) -> int:
        return self.positives + self.negatives

    @property
    def accuracy(self) -> float | None:
        return _share(self.tp + self.tn, self.total)

    @property
    def error_rate(self) -> float | None:
        return _share(self.fp + self.fn, self.total)

    @property
    def majority_accuracy(self) -> float | None:
        """Of the rule that always names the larger class."""
        return _share(max(self.positives, self.negatives), self.total)

    @property
    def precision(self) -> float | None:
        return _share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _share(self.tp, self.positives)

    @property
    def fpr(self) -> float | None:
        return _share(self.fp, self.negatives)

    @property
    def tnr(self) -> float | None:
        return _share(self.tn, self.negatives)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def confusion(actual: Mask, predicted: Mask) -> Confusion:
    tn, fp, fn, tp = np.bincount(2 * actual.astype(np.intp) + predicted, minlength=4).tolist()
    return Confusion(tp, fp, fn, tn)


@dataclass(frozen=True, slots=True)
class RocCurve:
    """One point for each distinct score, from the highest down, after the point where nothing is called positive."""

    thresholds: Vector
    tp: Vector
    fp: Vector

    @property
    def tpr(self) -> Vector:
        return self.tp / self.tp[-1]

    @property
    def fpr(self) -> Vector:
        return self.fp / self.fp[-1]

    @property
    def precision(self) -> Vector:
        """NaN at the first point, where it is undefined."""
        return np.append(np.nan, self.tp[1:] / (self.tp[1:] + self.fp[1:]))

    @property
    def auc(self) -> float:
        """The share of positive-negative pairs that the score ranks correctly, a tie counting as a half."""
        return float(np.trapezoid(self.tpr, self.fpr))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.tpr) @ self.precision[1:])

    def thinned(self, most: int) -> "RocCurve":
        """At most `most` of the points, spaced evenly along the curve, with both its ends."""
        if self.thresholds.size <= most:
            return self
        kept = np.unique(np.searchsorted(self.tpr + self.fpr, np.linspace(0, 2, most)))
        return RocCurve(self.thresholds[kept], self.tp[kept], self.fp[kept])


def roc_curve(actual: Mask, score: Vector) -> RocCurve:
    if actual.all() or not actual.any():
        raise OneClass
    levels, position = np.unique(-score, return_inverse=True)
    tp, called = np.cumsum(np.bincount(position, weights=actual)), np.cumsum(np.bincount(position))
    return RocCurve(np.append(np.inf, -levels), np.append(0.0, tp), np.append(0.0, called - tp))
