"""The inputs, and the confusion matrix and curve that follow from them."""

from typing import Any, Literal

import numpy as np

from app.calculators.common.yes_no_columns import outcome_of
from app.calculators.framework import Calculator, TableInputs, choice, column, number, once, slider
from app.problems import Refusal
from app.stats.arrays import Mask, Vector
from app.stats.classification import Confusion, RocCurve, confusion, roc_curve
from app.text import Text

COUNTS = ("tp", "fp", "fn", "tn")
SOURCES = {"counts": Text("four counts"), "scores": Text("a table of scores")}


def has_scores(inputs: "MetricsInputs") -> bool:
    if inputs.source is None:
        return all(getattr(inputs, name) is None for name in COUNTS)
    return inputs.source == "scores"


def count(title: Text) -> Any:
    return number(None, title, 0, 10**12, when=lambda inputs: not has_scores(inputs))


class MetricsInputs(TableInputs):
    source: Literal["counts", "scores"] | None = choice(None, Text("Given"), SOURCES)
    tp: int | None = count(Text("$TP$, caught"))
    fn: int | None = count(Text("$FN$, missed"))
    fp: int | None = count(Text("$FP$, false alarms"))
    tn: int | None = count(Text("$TN$, cleared"))
    y: str = column(Text("Actual class"), accepts="group", when=has_scores)
    score: str = column(Text("The model's score"), when=has_scores)
    threshold: float = slider(0.5, Text("Threshold"), 0, 1, 0.01, typed=(-1e150, 1e150), when=has_scores)


class Classifier(Calculator[MetricsInputs]):
    @property
    def scored(self) -> bool:
        return has_scores(self.inputs)

    @once
    def objects(self) -> tuple[Mask, Vector]:
        """Which objects are positive, and their scores."""
        rows = self.sample(numbers=[self.inputs.score], terms=[self.inputs.y])
        actual, notes = outcome_of(rows, self.inputs.y)
        self.notes += notes
        return actual, rows.vector(self.inputs.score)

    @once
    def counts(self) -> Confusion:
        if self.scored:
            actual, score = self.objects
            return confusion(actual, score >= self.inputs.threshold)
        for name in COUNTS:
            if getattr(self.inputs, name) is None:
                raise Refusal(Text("Give all four counts: TP, FP, FN, TN."), name)
        found = Confusion(*(getattr(self.inputs, name) for name in COUNTS))
        if not found.total:
            raise Refusal(Text("All four counts are zero."), "tp")
        return found

    @once
    def curve(self) -> RocCurve:
        return roc_curve(*self.objects)

    @once
    def sweep(self) -> tuple[Vector, list[Confusion]]:
        """Thresholds across the range of the scores, with the confusion matrix at each."""
        actual, score = self.objects
        thresholds = np.linspace(score.min(), score.max(), 100)
        tp, fp = (part.size - np.searchsorted(np.sort(part), thresholds) for part in (score[actual], score[~actual]))
        positives, negatives = self.counts.positives, self.counts.negatives
        return thresholds, [Confusion(a, b, positives - a, negatives - b) for a, b in zip(tp, fp, strict=True)]
