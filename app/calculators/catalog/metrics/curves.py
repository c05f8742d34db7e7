"""What the scores say over all thresholds at once."""

import numpy as np

from app.calculators.catalog.metrics.classifier import Classifier
from app.calculators.framework import Blocks, Conclusion, Data, Step, Value, Values, section
from app.charts import Axis, Chart, Line, Points, Rule, histogram
from app.text import Text

MOST_LISTED_POINTS = 1000


class CurveSections(Classifier):
    @section(Text("The scores of each class, and AUC"), when=lambda self: self.scored)
    def auc(self) -> Blocks:
        (actual, score), curve = self.objects, self.curve
        edges = np.unique(np.linspace(score.min(), np.nextafter(score.max(), np.inf), 26))
        yield Chart(
            Text("How far the scores separate the classes"),
            Text("The model's score"),
            Text("Density within the class"),
            histogram(score[~actual], edges, density=True, faint=True, label=Text("negative")),
            histogram(score[actual], edges, density=True, faint=True, color=1, label=Text("positive")),
            Rule(x=self.inputs.threshold, color="ink", label=Text("threshold")),
            height=185,
        )
        listed = curve.thinned(MOST_LISTED_POINTS)
        yield Data(auc=curve.auc, roc={"thresholds": listed.thresholds, "fpr": listed.fpr, "tpr": listed.tpr})
        yield Step(
            None,
            r"\text{AUC}",
            Text(r"\frac{\text{pairs in order}}{\text{all pairs}}"),
            *(r"\frac{@ordered}{@positives\cdot@negatives}", curve.auc),
            ordered=curve.auc * self.counts.positives * self.counts.negatives,
            positives=self.counts.positives,
            negatives=self.counts.negatives,
        )
        yield Conclusion(Text("This is the chance that a random positive case scores above a random negative one."))

    @section(Text("Precision–recall curve"), when=lambda self: self.scored)
    def precision_recall(self) -> Blocks:
        curve, counts = self.curve, self.counts
        base_rate = counts.positives / counts.total
        yield Chart(
            Text("The price of finding more"),
            Axis("Recall", (0, 1)),
            Axis("Precision", (0, 1.03)),
            Rule(y=base_rate, label=Text("guessing")),
            Line(curve.tpr, curve.precision, label=Text("the model")),
            Points(*np.array([[counts.recall], [counts.precision]], float), color=1, bold=True),
            height=190,
        )
        yield Values(
            Value("average_precision", Text("Average precision"), curve.average_precision),
            Value("base_rate", Text("Share of positives"), base_rate),
        )
        yield Data(roc={"precision": curve.thinned(MOST_LISTED_POINTS).precision})
