"""The ensemble calculator's inputs and its models, each trained when a section first needs it."""

from typing import Literal

from app.calculators.common.learning import (
    DEEPEST,
    FOLDS,
    Examples,
    Learner,
    LearningInputs,
    depth_slider,
    leaf_slider,
    rate_slider,
    test_share_slider,
)
from app.calculators.framework import choice, once, slider
from app.stats.arrays import Matrix, Vector
from app.stats.trees.boosting import Boosting, boost
from app.stats.trees.forest import Forest, grow_forest
from app.stats.trees.growing import Grower, Rules
from app.stats.trees.stacking import Stack, stack
from app.text import Text

Method = Literal["bagging", "forest", "boosting", "stacking"]

MOST_WORK = 1_000_000
WORK = Text("Rows × features × models")
METHODS: dict[Method, Text] = {
    "bagging": Text("bagging"),
    "forest": Text("random forest"),
    "boosting": Text("boosting"),
    "stacking": Text("stacking"),
}
COLORS: dict[Method, int] = {"bagging": 0, "boosting": 1, "stacking": 2, "forest": 3}


class EnsembleInputs(LearningInputs):
    method: Method = choice("forest", Text("Method"), METHODS)
    size: int = slider(50, Text("Models $M$"), 1, 200, typed=(1, 500))
    features: int | None = slider(
        None,
        Text("Features per split"),
        1,
        7,
        typed=(1, 20),
        help=Text("In the forest; a third of them if left empty."),
    )
    min_leaf: int = leaf_slider()
    max_depth: int = depth_slider(DEEPEST, high=DEEPEST, help=Text("In bagging and the forest."))
    boosting_depth: int = slider(2, Text("Depth in boosting"), 1, 6)
    rate: float = rate_slider(0.2)
    test_share: float = test_share_slider()


class Models(Learner[EnsembleInputs]):
    fewest_rows = 10

    @once
    def parts(self) -> tuple[Examples, Examples]:
        self.limit(WORK, self.examples.x.size * self.inputs.size, MOST_WORK, "size")
        return self.train_and_test(self.inputs.test_share)

    @property
    def train(self) -> Examples:
        return self.parts[0]

    @property
    def test(self) -> Examples:
        return self.parts[1]

    @property
    def features_per_split(self) -> int:
        available = self.examples.x.shape[1]
        return min(self.inputs.features or max(round(available / 3), 1), available)

    def forest_with(self, features: int | None) -> Forest:
        """Every forest gets the same bootstrap samples, so they differ by the features per split alone."""
        rules = Rules(self.inputs.max_depth, self.inputs.min_leaf, features_per_split=features)
        return grow_forest(self.train.x, self.train.y, self.inputs.size, rules, self.rng("forest"))

    @once
    def bagging(self) -> Forest:
        return self.forest_with(None)

    @once
    def forest(self) -> Forest:
        return self.bagging if self.has_one_feature else self.forest_with(self.features_per_split)

    @property
    def averaged(self) -> tuple[Method, Forest]:
        """The chosen method if it averages trees, and otherwise bagging."""
        return ("forest", self.forest) if self.inputs.method == "forest" else ("bagging", self.bagging)

    @once
    def boosting(self) -> Boosting:
        rules = Rules(self.inputs.boosting_depth, self.inputs.min_leaf)
        return boost(self.train.x, self.train.y, self.inputs.size, self.inputs.rate, rules)

    @once
    def stacking(self) -> Stack:
        rows = self.train.y.size
        folds = self.splitter.within(rows).folds(min(FOLDS, rows - self.splitter.is_dated), self.rng("stacking"))
        return stack(self.train.x, self.train.y, folds)

    def predict(self, method: Method, x: Matrix) -> Vector:
        model: Forest | Boosting | Stack = getattr(self, method)
        return model.predict(x)

    def test_error(self, method: Method) -> float:
        return float(self.test.error(self.predict(method, self.test.x)))

    def one_tree_error(self, depth: int) -> float:
        tree = Grower(self.train.x, Rules(depth, self.inputs.min_leaf)).grow(self.train.y)
        return float(self.test.error(tree.predict(self.test.x)[0]))
