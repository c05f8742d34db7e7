"""The tree's inputs, and the trees that its sections describe."""

from typing import Literal

from app.calculators.common.learning import (
    FOLDS,
    Examples,
    Learner,
    LearningInputs,
    Task,
    depth_slider,
    leaf_slider,
    task_choice,
)
from app.calculators.framework import choice, number, once, slider
from app.stats.trees.growing import Grower, Rules
from app.stats.trees.nodes import Trees
from app.stats.trees.pruning import first_splits, prune, stop_early
from app.text import Text

MOST_CELLS = 200_000
PLOTTED_DEPTH = 12


class TreeInputs(LearningInputs):
    task: Task = task_choice()
    max_depth: int = depth_slider(3)
    min_leaf: int = leaf_slider()
    criterion: Literal["gini", "entropy"] = choice(
        "gini",
        Text("Criterion for classes"),
        {"gini": Text("Gini index"), "entropy": Text("entropy")},
        when=lambda inputs: inputs.task != "regression",
    )
    splits: int | None = slider(None, Text("Splits, at most"), 0, 12, typed=(0, 10_000))
    min_decrease: float = number(0, Text("Minimum impurity decrease"), 0)
    leaf_price: float = number(0, Text(r"Cost per leaf $\alpha$"), 0)


class FittedTree(Learner[TreeInputs]):
    @property
    def classifies(self) -> bool:
        return self.task_is_classification(self.inputs.task)

    def grower(self, examples: Examples, depth: int) -> Grower:
        cells = examples.x.size * max(len(examples.classes), 1)
        self.limit(Text("Rows × features × classes"), cells, MOST_CELLS, "x")
        criterion: Literal["squared", "gini", "entropy"] = self.inputs.criterion if examples.classes else "squared"
        return Grower(examples.x, Rules(depth, self.inputs.min_leaf, criterion))

    def cut_back(self, tree: Trees) -> Trees:
        inputs = self.inputs
        tree = tree.keeping(tree.depth < inputs.max_depth)
        if inputs.min_decrease:
            tree = stop_early(tree, inputs.min_decrease)
        if inputs.splits is not None:
            tree = first_splits(tree, inputs.splits)
        return prune(tree, inputs.leaf_price) if inputs.leaf_price else tree

    @once
    def tree(self) -> Trees:
        return self.cut_back(self.grower(self.examples, self.inputs.max_depth).grow(self.examples.y))

    def fold_trees(self, depth: int) -> list[tuple[Trees, Examples, Examples]]:
        """For each fold: a tree grown without it, the rows that the tree learned from, and the fold."""
        examples = self.examples
        count = min(FOLDS, examples.y.size - self.splitter.is_dated)
        parts = map(examples.parted, self.splitter.folds(count, self.rng("folds")))
        return [(self.grower(train, depth).grow(train.y), train, test) for train, test in parts]

    @once
    def validation_error(self) -> float:
        grown = self.fold_trees(self.inputs.max_depth)
        return float(sum(test.error(self.cut_back(tree).predict(test.x)[0]) for tree, _, test in grown) / len(grown))
