"""Sections on bagging and forests: the bootstrap, what averaging gains, feature subsets and extrapolation."""

import numpy as np

from app.calculators.catalog.ensemble.models import COLORS, METHODS, MOST_WORK, WORK, Models
from app.calculators.common.learning import MSE
from app.calculators.framework import Blocks, Conclusion, Data, Note, Step, Value, Values, section
from app.charts import Axis, Bars, Chart, Line, Points, Rule
from app.problems import Refusal
from app.stats.penalized import ridge_path
from app.stats.trees.forest import bootstrap_counts, expected_distinct_share
from app.stats.trees.stacking import PENALTY
from app.text import Text

MOST_DRAWN_ROWS = 60
MOST_SUBSET_SIZES = 7
MODELS_AXIS = Axis(Text("Number of models M"), whole=True)
OUT_OF_BAG = Text("Out-of-bag")


class Forests(Models):
    @section(Text("Error against the number of models"))
    def error_by_size(self) -> Blocks:
        method, forest = self.averaged
        each = forest.trees.predict(self.test.x)
        errors, alone = self.test.error(forest.staged(self.test.x)), self.test.error(each)
        sizes, spread = np.arange(1, errors.size + 1), each.var(axis=0).mean()
        yield Chart(
            Text("Weak trees, a strong average"),
            MODELS_AXIS,
            Axis(Text("Test MSE"), (0, None)),
            Points(sizes, alone, color="muted", label=Text("each tree alone")),
            Line(sizes, errors, color=COLORS[method], bold=True, label=METHODS[method]),
            height=210,
        )
        yield Values(
            Value("mean_member_error", Text("Average tree"), alone.mean(), digits=3),
            Value("best_member_error", Text("Best tree"), alone.min(), digits=3),
            Value(None, Text("Ensemble"), errors[-1], digits=3),
        )
        yield Step(
            Text("Where the gain comes from"),
            r"\overline{(y-a)^2}",
            r"\overline{(y-a_m)^2}-\overline{(a_m-a)^2}",
            "@alone-@spread",
            errors[-1],
            alone=alone.mean(),
            spread=spread,
            meaning=Text("The ensemble beats its average tree by exactly the spread of the trees' predictions."),
        )
        yield Data(test_error_by_size=errors, member_spread=spread)

    @section(Text("The bootstrap"))
    def bootstrap(self) -> Blocks:
        n = self.examples.y.size
        counts = bootstrap_counts(n, self.inputs.size, self.rng("bootstrap"))
        drawn, shares, expected = counts[0, :MOST_DRAWN_ROWS], (counts > 0).mean(axis=1), expected_distinct_share(n)
        numbers, missed = np.arange(1, drawn.size + 1), drawn == 0
        yield Chart(
            Text("One bootstrap sample of the table"),
            Axis(Text("Row", context="axis"), whole=True),
            Axis(Text("Times drawn"), (-0.3, None), whole=True),
            Bars(numbers[~missed], drawn[~missed], label=Text("in the sample")),
            Points(numbers[missed], drawn[missed], color=1, label="out-of-bag"),
            height=190,
        )
        yield Values(
            Value("bootstrap.first_share", Text("Distinct here"), shares[0], True, 3),
            Value("bootstrap.mean_share", Text("Mean of @m")(m=shares.size), shares.mean(), True, 3),
            Value("bootstrap.expected_share", Text("Expected", context="in theory"), expected, True, 3),
        )
        meaning = Text(r"The expected share of distinct rows. As $n$ grows it falls to $1-1/e\approx0.632$.")
        yield Step(
            None, r"1-\left(1-\frac1n\right)^n", r"1-\left(1-\frac1{@n}\right)^{@n}", expected, n=n, meaning=meaning
        )
        yield Step(Text("Out-of-bag share"), "1-@share", 1 - expected, share=expected)
        if n > drawn.size:
            yield Note(Text("Rows plotted: the first @k of @n.")(k=drawn.size, n=n))

    @section(Text("Features per split", context="axis"), when=lambda self: not self.has_one_feature)
    def features_per_split_section(self) -> Blocks:
        train, chosen = self.train, self.features_per_split
        available = train.x.shape[1]
        sizes = sorted({chosen, *np.linspace(1, available, MOST_SUBSET_SIZES).round().astype(int).tolist()})
        self.limit(WORK, train.y.size * sum(sizes) * self.inputs.size, 2 * MOST_WORK, "size")
        forests = (self.forest if size == chosen else self.forest_with(size) for size in sizes)
        errors = np.array([forest.out_of_bag_error(train.x, train.y) for forest in forests], dtype=float)
        if np.isnan(errors).any():
            raise Refusal(Text("No row is out of bag: add trees."))
        own = errors[sizes.index(chosen)]
        yield Chart(
            Text("Out-of-bag error of the forest"),
            Axis(Text("Features tried at each split"), whole=True),
            MSE,
            Rule(y=errors[-1], label=Text("bagging: all features")),
            Line(sizes, errors, color=COLORS["forest"]),
            Points(sizes, errors, color=COLORS["forest"]),
            Points(chosen, own, color=1, bold=True, label=Text("your forest")),
            height=200,
        )
        yield Values(
            Value(None, Text("Your forest"), own, digits=3),
            Value(None, Text("Bagging"), errors[-1], digits=3),
            Value("best_features", Text("Best number"), sizes[errors.argmin()]),
        )
        yield Data(subset_sizes=sizes, out_of_bag_error_by_subset=errors)
        yield Conclusion(
            Text("Fewer features make the trees less alike, but each of them weaker. The balance depends on the data.")
        )

    @section(Text("Outside the training range"))
    def extrapolation(self) -> Blocks:
        train = self.train
        rows = train.along_first_feature(margin=0.8)
        forest, line = self.forest.predict(rows), ridge_path(train.x, train.y, PENALTY).predict(rows)[:, 0]
        yield train.scatter(
            Text("A forest does not continue a trend"),
            Rule(x=[train.x[:, 0].min(), train.x[:, 0].max()], label=Text("edge of the data")),
            Line(rows[:, 0], line, color=1, dashed=True, label=Text("linear model")),
            Line(rows[:, 0], forest, color=COLORS["forest"], bold=True, label=METHODS["forest"]),
        )
        far = rows[-1, 0]
        yield Values(
            Value("far.forest", Text("Forest at @x")(x=far), forest[-1], digits=3),
            Value("far.linear", Text("Line at @x")(x=far), line[-1], digits=3),
            Value("far.largest_response", Text("Largest $y$"), train.y.max(), digits=3),
        )
        yield Data(far={"x": far})
        if not self.has_one_feature:
            yield Note(Text("The other features are held at their medians."))
        yield Conclusion(
            Text("Past the last threshold every point falls into the same leaves, so the prediction stops changing.")
        )
