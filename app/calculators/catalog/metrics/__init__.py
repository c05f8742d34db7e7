"""The quality of a binary classifier, from its confusion matrix or from its scores."""

from collections.abc import Mapping
from typing import Any, ClassVar

from app.calculators.catalog.metrics.classifier import COUNTS
from app.calculators.catalog.metrics.curves import CurveSections
from app.calculators.catalog.metrics.rates import RateSections
from app.calculators.framework import Limits, Topic
from app.text import Text

EXAMPLE_COUNTS = {"tp": 30, "fp": 60, "fn": 20, "tn": 890}


class Metrics(RateSections, CurveSections):
    """Give the four counts, or a table with the actual class `y` and a `score`.

    A case is called positive when its score is at least `threshold`. The positive class is 1 or yes, or else
    the later of the two values in sorted order; `1-y` swaps a numeric pair. A rate with a zero denominator is
    undefined, not zero. AUC counts a tied pair as a half, and average precision is not interpolated.
    Both use every threshold, but `roc` lists at most 1,000 points, spaced evenly along the curve.
    """

    name = "metrics"
    topic = Topic.LEARNING
    title = Text("Classification metrics")
    summary = Text("The confusion matrix, precision and recall, and the ROC curve as the threshold moves.")
    example: ClassVar = {"data": "scoring.csv", "source": "scores", "y": "default", "score": "score", "threshold": 0.3}
    outline = ("accuracy", "precision", "recall", "fpr", "tnr", "f1", "auc", "precision-recall")
    opens = ("accuracy", "fpr")
    controls = ("source", "threshold", *COUNTS)
    limits = Limits(rows=100_000)

    @classmethod
    def example_for(cls, given: Mapping[str, Any]) -> Mapping[str, object]:
        has_counts = any(name in given for name in COUNTS)
        if given.get("source", "counts" if has_counts else "scores") == "scores":
            return cls.example | EXAMPLE_COUNTS
        # A count that was left out is an error, and must not be filled from the example.
        return {"source": "counts"} | ({} if has_counts else EXAMPLE_COUNTS)
