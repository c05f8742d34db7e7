"""The rates of one confusion matrix, each with the picture that explains it."""

import numpy as np

from app.calculators.catalog.metrics.classifier import COUNTS, Classifier
from app.calculators.framework import Blocks, Conclusion, Data, Step, Tex, Value, Values, section
from app.charts import Axis, Band, Cells, Chart, Labels, Line, Points, Rule
from app.text import Text, verbatim

NAMES = {"precision": "Precision", "recall": "Recall", "fpr": "FPR", "tnr": "TNR"}
CLASSES = [Text("positive", context="short"), Text("negative", context="short")]
THRESHOLD = Text("Threshold")
NO_NEGATIVES = Text("there are no negative cases")


def undefined(reason: Text) -> Conclusion:
    message = Text("Undefined, which is not the same as zero: @reason.")
    return Conclusion(message(reason=reason), tone="bad")


class RateSections(Classifier):
    def matrix_chart(self, *used: str) -> Chart:
        """Only the cells that a rate uses are coloured."""
        layout = [["tp", "fn"], ["fp", "tn"]]
        color_of = {cell: int(cell in ("fp", "fn")) for cell in used}
        colors = [[color_of.get(cell, np.nan) for cell in row] for row in layout]
        caption = verbatim("@name = @count")
        captions = [[caption(name=cell.upper(), count=getattr(self.counts, cell)) for cell in row] for row in layout]
        return Chart(
            Text("Confusion matrix"),
            Axis(Text("Predicted"), categories=CLASSES),
            Axis(Text("Actual"), categories=CLASSES),
            Cells(colors, "classes", captions, faint=True),
            height=140,
        )

    def sweep_chart(self, title: Text, leading: str, other: str) -> Chart:
        thresholds, matrices = self.sweep
        first = np.array([getattr(each, leading) for each in matrices], float)
        second = np.array([getattr(each, other) for each in matrices], float)
        return Chart(
            title,
            THRESHOLD,
            Axis(Text("Share"), (0, 1.03), percent=True),
            Line(thresholds, second, color=1, dashed=True, label=NAMES[other]),
            Line(thresholds, first, bold=True, label=NAMES[leading]),
            Rule(x=self.inputs.threshold),
            Points([self.inputs.threshold], np.array([getattr(self.counts, leading)], float), color="ink", bold=True),
            height=185,
        )

    def share(self, rate: str, part: str, rest: str, meaning: Text, reason: Text) -> Blocks:
        """The working of a rate of the form part / (part + rest)."""
        top, other, value = (getattr(self.counts, name) for name in (part, rest, rate))
        formula = rf"\frac{{{part.upper()}}}{{{part.upper()}+{rest.upper()}}}"
        yield Data(**{rate: value})
        yield Step(None, rf"\text{{{NAMES[rate]}}}", formula, r"\frac{@top}{@top+@other}", value, top=top, other=other)
        yield undefined(reason) if value is None else Conclusion(meaning(part=top, whole=top + other))

    @section(Text("Accuracy and the error rate"))
    def accuracy(self) -> Blocks:
        counts = self.counts
        cells = {name: getattr(counts, name) for name in COUNTS}
        yield self.matrix_chart(*COUNTS)
        yield Values(
            Value("accuracy", "Accuracy", counts.accuracy),
            Value("error_rate", "Error rate", counts.error_rate),
            Value("majority_accuracy", Text("No model"), counts.majority_accuracy),
        )
        yield Data(**cells, n=counts.total, positives=counts.positives, negatives=counts.negatives)
        beaten = counts.tp + counts.tn > max(counts.positives, counts.negatives)
        verdict = (
            Text("The model beats always predicting the majority class, which scores @base.")
            if beaten
            else Text("Always predicting the majority class scores @base, and the model does not beat that.")
        )
        yield Conclusion(verdict(base=counts.majority_accuracy), tone="good" if beaten else "bad")
        yield Step(
            None,
            *(r"\text{Accuracy}", r"\frac{TP+TN}{TP+FP+FN+TN}", Tex(r"\frac{@tp+@tn}{@n}")(**cells), counts.accuracy),
            n=counts.total,
        )
        yield Step(None, r"\text{Error rate}", "1-@accuracy", counts.error_rate, accuracy=counts.accuracy)

    @section(Text("Precision"))
    def precision(self) -> Blocks:
        title = Text("Precision as the threshold moves")
        yield self.sweep_chart(title, "precision", "recall") if self.scored else self.matrix_chart("tp", "fp")
        yield from self.share(
            *("precision", "tp", "fp"),
            Text("True alarms: @part of @whole."),
            Text("nothing was called positive"),
        )

    @section(Text("Recall"))
    def recall(self) -> Blocks:
        title = Text("Recall as the threshold moves")
        yield self.sweep_chart(title, "recall", "precision") if self.scored else self.matrix_chart("tp", "fn")
        yield from self.share(
            *("recall", "tp", "fn"),
            Text("Positives found: @part of @whole."),
            Text("there are no positive cases"),
        )

    @section(Text("FPR and the ROC curve"))
    def fpr(self) -> Blocks:
        counts = self.counts
        yield self.roc_chart() if self.scored else self.matrix_chart("fp", "tn")
        yield Values(
            Value(None, "FPR", counts.fpr),
            Value(None, "TPR", counts.recall),
            Value(None, "AUC", self.curve.auc) if self.scored else None,
        )
        yield from self.share(
            *("fpr", "fp", "tn"),
            Text("False alarms among the actual negatives: @part of @whole."),
            NO_NEGATIVES,
        )

    def roc_chart(self) -> Chart:
        curve, at = self.curve, np.array([[self.counts.fpr], [self.counts.recall]], float)
        return Chart(
            Text("ROC curve"),
            Axis("FPR", (0, 1)),
            Axis("TPR", (0, 1.03)),
            Band(curve.fpr, 0, curve.tpr, faint=True),
            Line([0, 1], [0, 1], color="muted", dashed=True, label=Text("guessing")),
            Line(curve.fpr, curve.tpr, label=Text("the model")),
            Points(at[0], at[1], color=1, bold=True),
            Labels(at[0] + 0.02, at[1] - 0.04, [Text("threshold @at")(at=self.inputs.threshold)], "right"),
            height=195,
        )

    @section(Text("TNR, or specificity"))
    def tnr(self) -> Blocks:
        counts, title = self.counts, Text("TNR and FPR mirror each other")
        yield self.sweep_chart(title, "tnr", "fpr") if self.scored else self.matrix_chart("fp", "tn")
        if counts.tnr is not None and counts.fpr is not None:
            yield Step(
                None, r"\text{TNR}+\text{FPR}", "@tnr+@fpr", counts.tnr + counts.fpr, tnr=counts.tnr, fpr=counts.fpr
            )
        yield from self.share(*("tnr", "tn", "fp"), Text("Negatives recognised: @part of @whole."), NO_NEGATIVES)

    @section(Text("$F_1$ score"))
    def f1(self) -> Blocks:
        counts = self.counts
        yield Data(f1=counts.f1)
        yield Step(
            None,
            *("F_1", r"\frac{2TP}{2TP+FP+FN}", r"\frac{2\cdot@tp}{2\cdot@tp+@fp+@fn}", counts.f1),
            tp=counts.tp,
            fp=counts.fp,
            fn=counts.fn,
            meaning=Text("The harmonic mean of precision and recall."),
        )
