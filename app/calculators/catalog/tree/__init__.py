"""The decision-tree calculator."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from app.calculators.catalog.tree.drawings import DRAWN_DEPTH, diagram, leaves_left_to_right, regions
from app.calculators.catalog.tree.model import PLOTTED_DEPTH
from app.calculators.catalog.tree.splitting import Splitting
from app.calculators.common.learning import FLATS, TRAINING, Examples
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Group,
    Limits,
    Note,
    Tex,
    Value,
    Values,
    section,
)
from app.calculators.framework.questions import HOW_WORKED
from app.charts import Axis, Bars, Chart, Line, Points, Rule
from app.problems import Refusal
from app.stats.arrays import Vector
from app.stats.trees.nodes import LEAF, Trees
from app.tables.table import short_name
from app.text import Text, verbatim

MOST_LISTED_LEAVES = 25


class Tree(Splitting):
    """CART on all the rows. A split minimises the size-weighted impurity of its two sides: the mean squared error
    in regression, the Gini index or the entropy (in bits) in classification. Thresholds are midpoints between
    neighbouring values, `x <= threshold` goes left, and a tie goes to the first feature and its lowest threshold.
    A text response means classification unless `task` says otherwise; a text feature becomes dummies. `splits`
    keeps the most useful splits first, and `leaf_price` is the α of cost-complexity pruning. Errors on new data
    come from five-fold cross-validation: shuffled, or in time order if the rows are dated.
    """

    name = "tree"
    title = Text("Decision tree")
    summary = Text("Grow a tree, see the regions that it cuts, and find the depth where it starts to overfit.")
    example: ClassVar = FLATS | {"x": ["area", "distance"], "max_depth": 2}
    outline = (
        "diagram",
        "regions",
        "quality",
        Group(Text("What has the tree learnt?"), "leaves", "importance", "two-tasks"),
        Group(HOW_WORKED, "split-search", "growth", "error-by-depth"),
    )
    opens = ("diagram", "regions", "quality")
    controls = ("y", "x", "max_depth")
    leads_to = ("ensemble", "boosting", "validation")
    limits = Limits(
        rows=20_000,
        columns=30,
        work=Text("Depth up to 20 and 7 classes; rows × features × classes up to 200,000."),
    )

    @section(Text("The tree"), main=True)
    def diagram_section(self) -> Blocks:
        tree, examples = self.tree, self.examples
        yield diagram(tree, examples, Text("In the leaves: @y")(y=examples.response))
        if tree.depth[-1] > DRAWN_DEPTH:
            note = Text("Levels of tests drawn: @drawn of @all.")
            yield Note(note(drawn=DRAWN_DEPTH, all=tree.depth[-1]))
        splits = tree.feature != LEAF
        names = self.design.names
        yield Data(thresholds=tree.threshold[splits], split_features=[names[j] for j in tree.feature[splits]])

    @section(Text("Regions of the leaves"), when=lambda self: self.examples.x.shape[1] <= 2)
    def regions_section(self) -> Blocks:
        yield regions(self.tree, self.examples)

    @section(Text("Errors"))
    def quality(self) -> Blocks:
        tree, examples, shares = self.tree, self.examples, self.classifies
        training = examples.error(tree.predict(examples.x)[0])
        what = Text("Errors", context="how many") if shares else "MSE"
        yield Values(
            Value("leaf_count", Text("Leaves"), tree.leaves.size),
            Value("training_error", Text("@what: training")(what=what), training, shares, 3),
            Value("validation_error", Text("@what: new data")(what=what), self.validation_error, shares, 3),
        )
        yield Note(
            Text(
                "The error on new data is estimated by cross-validation: trees with the same settings predict rows "
                "that they have not seen."
            )
        )

    @section(Text("The leaves as rules"))
    def leaves(self) -> Blocks:
        tree, examples = self.tree, self.examples
        leaves = leaves_left_to_right(tree)
        unbounded = np.full(examples.x.shape[1], np.inf)
        lows, highs = tree.boxes(-unbounded, unbounded)
        # The table shows its first rows only, so the rest need no words.
        rules: list[object] = [_rule(examples, lows[leaf], highs[leaf]) for leaf in leaves[:MOST_LISTED_LEAVES]]
        answers = tree.answers[leaves]
        predictions = [examples.classes[int(code)] for code in answers] if self.classifies else answers
        yield Grid(
            Col(Text("If"), rules + [""] * (len(leaves) - len(rules))),
            Col(Tex("n"), tree.size[leaves].astype(int), key="leaf_sizes"),
            Col(Text("Prediction"), predictions, key="leaf_values"),
            Col(Text("Its share"), tree.value[:, leaves].max(axis=0), digits=2) if self.classifies else None,
            most_rows=MOST_LISTED_LEAVES,
        )
        if self.classifies:
            yield Data(classes=examples.classes, leaf_shares=tree.value[:, leaves].T)
        else:
            yield Data(rss=tree.size[leaves] @ tree.impurity[leaves])

    @section(Text("Error against depth"))
    def error_by_depth(self) -> Blocks:
        deepest = max(PLOTTED_DEPTH, self.inputs.max_depth)
        errors = []
        for tree, *parts in self.fold_trees(deepest):
            errors.append([_errors_by_depth(tree, part, deepest) for part in parts])
        training, held_out = np.mean(errors, axis=0)
        depths, best, chosen = np.arange(deepest + 1), int(held_out.argmin()), self.inputs.max_depth
        yield Chart(
            Text("Error against depth", context="chart"),
            Axis(Text("Depth"), whole=True),
            self.examples.error_axis,
            Rule(x=chosen),
            Line(depths, training, label=TRAINING),
            Line(depths, held_out, color=1, label=Text("held-out rows")),
            Points(best, held_out[best], color=1, bold=True),
            height=210,
        )
        yield Values(
            Value(None, Text("Training"), training[chosen], self.classifies, 3),
            Value(None, Text("Held out"), held_out[chosen], self.classifies, 3),
            Value("best_depth", Text("Best depth"), best),
        )
        yield Data(training_error_by_depth=training, validation_error_by_depth=held_out)
        verdict = Text(
            "Beyond depth @best the tree gets no better on rows it has not seen, whatever its training error. The "
            "curves are means over the folds of cross-validation, for unpruned trees."
        )
        if best == deepest:
            verdict = Text("The deepest tree tried is the best.")
        yield Conclusion(verdict(best=best))

    @section(Text("Regression and classification"), when=lambda self: not self.classifies)
    def two_tasks(self) -> Blocks:
        examples, border = self.examples, float(np.median(self.examples.y))
        name = short_name(examples.response)
        yield diagram(self.tree, examples, Text("Regression: @y")(y=examples.response))
        labelled = replace(examples, y=(examples.y > border).astype(float), classes=(Text("lower"), Text("higher")))
        tree = self.cut_back(self.grower(labelled, self.inputs.max_depth).grow(labelled.y))
        title = Text("Classification: @y above @border?")
        yield diagram(tree, labelled, title(y=name, border=border))
        yield Conclusion(
            Text(
                "The first tree predicts the mean in a leaf. The second learns two labels, made by cutting the "
                "response at its median, and predicts the more frequent one, so neighbouring leaves may agree."
            )
        )

    @section(Text("Feature importance"), when=lambda self: not self.has_one_feature)
    def importance(self) -> Blocks:
        features = self.examples.features
        shares = self.tree.importances(len(features))
        if not shares.any():
            raise Refusal(self.why_no_split())
        yield Chart(
            Text("Which features lower the impurity"),
            Axis(Text("Share of the total decrease"), (0, None), percent=True),
            Axis(categories=[short_name(feature) for feature in features]),
            Bars(range(len(features)), shares, horizontal=True),
            height=60 + 20 * len(features),
        )
        yield Data(importances=shares)


def _errors_by_depth(tree: Trees, examples: Examples, deepest: int) -> Vector:
    errors = examples.error(tree.answers[np.concatenate(list(tree.descend(examples.x)))])
    return errors[np.minimum(np.arange(deepest + 1), errors.size - 1)]


def _rule(examples: Examples, lows: Vector, highs: Vector) -> Text:
    bounds = []
    for name, low, high in zip(examples.features, lows.tolist(), highs.tolist(), strict=True):
        if np.isfinite([low, high]).any():
            if low == -np.inf:
                form = "@name ≤ @high"
            elif high == np.inf:
                form = "@name > @low"
            else:
                form = "@low < @name ≤ @high"
            bounds.append(verbatim(form)(name=short_name(name), low=low, high=high))
    return verbatim("@bounds")(bounds=bounds) if bounds else Text("always")
