"""Sections on how the tree comes to be: the search for one split, and the order of all of them."""

import numpy as np

from app.calculators.catalog.tree.drawings import condition, diagram, regions
from app.calculators.catalog.tree.model import FittedTree
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Step, Tex, Value, Values, section, terms
from app.charts import Chart, Line, Points, Rule
from app.problems import Refusal
from app.stats.trees.growing import Cuts
from app.stats.trees.nodes import LEAF, Trees
from app.stats.trees.pruning import best_first_order
from app.text import Text

MOST_SEARCH_CHARTS = 3
MOST_LISTED_CUTS = 12
MOST_LISTED_SPLITS = 25

THRESHOLD = Text("Threshold")
WEIGHTED = Text("Weighted impurity")
NO_SPLIT = Text(
    "No split is possible: the response or every feature is constant, or a leaf would be smaller than allowed."
)


class Splitting(FittedTree):
    @section(Text("The search for the first split"))
    def split_search(self) -> Blocks:
        examples = self.examples
        grower = self.grower(examples, 1)
        stump = grower.grow(examples.y)
        chosen, threshold = int(stump.feature[0]), stump.threshold[0]
        if chosen == LEAF:
            raise Refusal(NO_SPLIT)
        cuts = {feature: cut for feature, cut in enumerate(grower.root_cuts(examples.y)) if cut.thresholds.size}
        ranked = sorted(cuts, key=lambda feature: (feature != chosen, cuts[feature].impurities.min()))
        after = stump.size[1:] @ stump.impurity[1:] / stump.size[0]

        yield self._search_chart(stump, chosen, cuts[chosen])
        yield Values(
            Value("root.threshold", THRESHOLD, threshold),
            Value("root.impurity", Text("$H$ before"), stump.impurity[0]),
            Value("root.weighted_impurity", Text("$H$ after"), after),
        )
        yield Data(root={"side_sizes": stump.size[1:], "side_impurities": stump.impurity[1:]})
        goes_left = examples.x[:, chosen] <= threshold
        yield self._impurity_step(stump, 1, examples.y[goes_left])
        yield self._impurity_step(stump, 2, examples.y[~goes_left])
        yield Step(
            WEIGHTED,
            r"\frac{n_1}{n}H(Q_1)+\frac{n_2}{n}H(Q_2)",
            terms(r"\frac{@size}{@n}\cdot@h", size=stump.size[1:], n=stump.size[0], h=stump.impurity[1:]),
            after,
        )
        verdict = Text("Of all the tests tried (@count), “@test” leaves the least impurity, so it goes in the root.")
        tried = sum(cut.thresholds.size for cut in cuts.values())
        yield Conclusion(verdict(count=tried, test=condition(examples, chosen, threshold)))
        if cuts[chosen].thresholds.size <= MOST_LISTED_CUTS:
            best = np.flatnonzero(cuts[chosen].thresholds == threshold)
            yield Grid(Col(THRESHOLD, cuts[chosen].thresholds), Col(WEIGHTED, cuts[chosen].impurities), highlight=best)
        for feature in ranked[1:MOST_SEARCH_CHARTS]:
            yield self._search_chart(stump, feature, cuts[feature])

    def why_no_split(self) -> Text:
        if self.grower(self.examples, 1).grow(self.examples.y).feature[0] == LEAF:
            return NO_SPLIT
        return Text(
            "The settings leave the tree no splits: see the number of splits, the minimum decrease "
            "and the cost per leaf."
        )

    def _search_chart(self, stump: Trees, feature: int, cuts: Cuts) -> Chart:
        best = cuts.impurities.argmin()
        return Chart(
            Text("The criterion at every threshold"),
            self.examples.features[feature],
            WEIGHTED,
            Rule(y=stump.impurity[0], label=Text("no split")),
            Line(cuts.thresholds, cuts.impurities),
            Points(cuts.thresholds, cuts.impurities) if cuts.thresholds.size <= MOST_LISTED_CUTS else None,
            Points(cuts.thresholds[best], cuts.impurities[best], color=1, bold=True, label=Text("best")),
            height=200,
        )

    def _impurity_step(self, stump: Trees, side: int, y: np.ndarray) -> Step:
        title = Text("Left side") if side == 1 else Text("Right side")
        name, impurity = f"H(Q_{side})", stump.impurity[side]
        if not self.classifies:
            squares = float(impurity * y.size)
            formula = rf"\frac{{1}}{{n_{side}}}\sum(y_i-@mean)^2"
            return Step(
                title, name, formula, r"\frac{@squares}{@n}", impurity, mean=y.mean(), squares=squares, n=y.size
            )
        shares = stump.value[:, side][stump.value[:, side] > 0]
        if self.inputs.criterion == "gini":
            return Step(title, name, r"1-\sum p_c^2", Tex("1-@sum")(sum=terms("@p^2", "-", p=shares)), impurity)
        entropies = Tex("-@sum")(sum=terms(r"@p\log_2@p", "-", p=shares))
        return Step(title, name, r"-\sum p_c\log_2p_c", entropies, impurity)

    @section(Text("Split by split"))
    def growth(self) -> Blocks:
        tree, examples = self.tree, self.examples
        order = best_first_order(tree, tree.size.size)
        remaining = np.maximum(tree.impurity[0] - np.cumsum([0, *tree.gain[order]]) / tree.size[0], 0)
        picture = diagram(tree, examples, Text("The tree so far"))
        if examples.x.shape[1] <= 2:
            yield regions(tree, examples, int(order[-1]) if order.size else None)
        else:
            yield picture
        order = order[:MOST_LISTED_SPLITS]
        tests = [condition(examples, tree.feature[node], tree.threshold[node]) for node in order]
        yield Values(
            Value(None, Text("Leaves"), tree.leaves.size),
            Value(None, Text("$H$ in the root"), remaining[0]),
            Value(None, Text("$H$ now"), remaining[-1]),
        )
        if examples.x.shape[1] <= 2:
            yield picture
        yield Grid(
            Col(Text("Step"), range(order.size + 1)),
            Col(Text("Test", context="in a tree's node"), ["—", *tests]),
            Col(Text("Rows split"), [None, *tree.size[order]]),
            Col(Tex("H"), remaining[: order.size + 1]),
            title=Text("The leaf with most to gain is split first"),
            highlight=[order.size],
        )
        yield Data(impurity_by_step=remaining)
