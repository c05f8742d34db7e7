"""What the machine-learning calculators share: their inputs, their examples as arrays, and their two usual charts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from app.calculators.common.linear_model import ModelInputs, TableModel
from app.calculators.common.splitter import Splitter
from app.calculators.framework import Topic, choice, column, columns, once, seed, slider
from app.charts import Axis, Chart, Line, Mark, Points
from app.problems import Refusal
from app.stats.arrays import Indices, Matrix, Vector
from app.stats.least_squares import LARGEST_SQUARE, OutOfRange
from app.stats.moments import require_rows, require_variation
from app.stats.validation import Split, mean_squared_error
from app.tables.table import Label
from app.text import Text, rounded

Task = Literal["auto", "regression", "classification"]

DEEPEST = 20
MOST_CLASSES = 7
FOLDS = 5
CURVE_POINTS = 240

RESPONSE = Text("Response", context="machine learning")
TRAINING = Text("training")
TEST = Text("test")
MSE = Text("Mean squared error (MSE)")
ERROR_RATE = Text("Share of wrong answers")
FLATS = {"data": "flat-sales.csv", "y": "price", "x": ["area", "rooms", "kitchen", "distance", "metro", "age", "floor"]}
POWER_DEMAND = {"data": "power-demand", "y": "demand", "x": ["temperature"]}


def task_choice() -> Any:
    options = {
        "auto": Text("by the kind of column"),
        "regression": Text("regression"),
        "classification": Text("classification"),
    }
    return choice("auto", Text("Task"), options)


def depth_slider(default: int, low: int = 1, high: int = 12, **control: Any) -> Any:
    return slider(default, Text("Tree depth"), low, high, typed=(low, DEEPEST), **control)


def leaf_slider() -> Any:
    return slider(1, Text("Minimum leaf size"), 1, 30, typed=(1, 100_000))


def rate_slider(default: float) -> Any:
    return slider(default, Text(r"Learning rate $\eta$"), 0.01, 1, 0.01, typed=(1e-4, 1))


def test_share_slider(low: float = 0.1, **control: Any) -> Any:
    return slider(0.3, Text("Share held out"), low, 0.6, 0.05, **control)


def folds_slider(most: int, **control: Any) -> Any:
    return slider(FOLDS, Text("Folds $k$"), 2, 10, typed=(2, most), **control)


class LearningInputs(ModelInputs):
    y: str = column(RESPONSE, accepts="any")
    x: list[str] = columns(Text("Features"))
    seed: int = seed()


@dataclass(frozen=True, slots=True)
class Examples:
    """Rows to learn from. With `classes`, y holds their codes."""

    x: Matrix
    y: Vector
    features: Sequence[Label]
    response: Label
    classes: Sequence[Label] = ()

    def take(self, rows: Indices) -> "Examples":
        return replace(self, x=self.x[rows], y=self.y[rows])

    def parted(self, split: Split) -> tuple["Examples", "Examples"]:
        """The training part and the test part."""
        return self.take(split.train), self.take(split.test)

    def error(self, answers: Matrix) -> Vector:
        """Over the last axis: the share of wrong classes, or the mean squared error."""
        return np.mean(answers != self.y, axis=-1) if self.classes else mean_squared_error(self.y, answers)

    @property
    def error_axis(self) -> Axis:
        return Axis(ERROR_RATE if self.classes else MSE, (0, None), percent=bool(self.classes))

    @property
    def response_axis(self) -> Axis:
        if not self.classes:
            return Axis(self.response)
        codes = [Text("@code = @name")(code=code, name=name) for code, name in enumerate(self.classes)]
        return Axis(Text("@y: @codes")(y=self.response, codes=codes))

    def along_first_feature(self, margin: float = 0.0) -> Matrix:
        """Evenly spaced rows across the first feature's range and `margin` beyond; the others are at their medians."""
        first, rows = self.x[:, 0], np.tile(np.median(self.x, axis=0), (CURVE_POINTS, 1))
        low = first.min() - margin * np.ptp(first)
        # A quantity that is never negative, such as an area, is not continued below zero.
        low = max(low, 0) if first.min() >= 0 else low
        rows[:, 0] = np.linspace(low, first.max() + margin * np.ptp(first), CURVE_POINTS)
        return rows

    def scatter(self, title: Text, *marks: Mark | None, height: int = 210) -> Chart:
        """The marks over the response against the first feature."""
        points = Points(self.x[:, 0], self.y, color="muted")
        return Chart(title, self.features[0], self.response_axis, points, *marks, height=height)

    def against_predictions(self, title: Text, predictions: Vector) -> Chart:
        ends = [self.y.min(), self.y.max()]
        exact = Line(ends, ends, color="muted", dashed=True, label=Text("exact prediction"))
        return Chart(title, Text("Prediction"), self.response_axis, exact, Points(predictions, self.y), height=210)


LearningInputsT = TypeVar("LearningInputsT", bound=LearningInputs)


class Learner(TableModel[LearningInputsT]):
    topic = Topic.LEARNING
    fewest_rows = 2

    @property
    def classifies(self) -> bool:
        return False

    def task_is_classification(self, task: Task) -> bool:
        is_text = self.inputs.y in self.table and self.table[self.inputs.y].kind == "text"
        return task == "classification" or (task == "auto" and is_text)

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that no result depends on which other sections were computed."""
        return np.random.default_rng([self.inputs.seed, *purpose.encode()])

    @property
    def y_is_category(self) -> bool:
        return self.classifies

    @once
    def examples(self) -> Examples:
        y, response = self.inputs.y, self.y_title
        if y in self.inputs.x:
            message = Text("“@y” is the response, so it cannot be a feature.")
            raise Refusal(message(y=y), "x")
        design = self.design
        require_rows(design.matrix, self.fewest_rows)
        named = zip(design.names, design.titles, strict=True)
        features = [self.rows.title(name) if name in self.table else title for name, title in named]
        if not self.classifies:
            if not self.y @ self.y < LARGEST_SQUARE:
                raise OutOfRange(field="y", column=response)
            return Examples(design.matrix, self.y, features, response)
        groups = self.rows.groups(y)
        self.check_classes(len(groups.labels))
        codes = groups.codes.astype(float)
        require_variation(codes, response)
        return Examples(design.matrix, codes, features, response, groups.labels)

    @once
    def splitter(self) -> Splitter:
        return Splitter.of(self)

    def train_and_test(self, test_share: float) -> tuple[Examples, Examples]:
        return self.examples.parted(self.splitter.hold_out(test_share, self.rng("test")))

    def check_classes(self, count: int) -> None:
        self.limit(Text("Classes"), count, MOST_CLASSES, "y")

    @property
    def has_one_feature(self) -> bool:
        return self.examples.x.shape[1] == 1


def one_feature(calculator: Learner[Any]) -> bool:
    return calculator.has_one_feature


def brief(number: float) -> Text:
    """Three digits, for a caption on a chart."""
    return rounded(number, 3)


def curve(examples: Examples, predict: Callable[[Matrix], Matrix], **style: Any) -> Line:
    """A model's predictions along the first feature."""
    rows = examples.along_first_feature()
    return Line(rows[:, 0], predict(rows), **style)
