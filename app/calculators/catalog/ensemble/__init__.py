"""The ensemble calculator."""

from functools import partial
from typing import ClassVar

import numpy as np

from app.calculators.catalog.ensemble.forests import MODELS_AXIS, OUT_OF_BAG, Forests
from app.calculators.catalog.ensemble.models import COLORS, METHODS, Method
from app.calculators.common.learning import FLATS, MSE, brief, curve, one_feature
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Group,
    Limits,
    Note,
    Step,
    Tex,
    Value,
    Values,
    section,
    terms,
)
from app.calculators.framework.questions import HOW_WORKED
from app.charts import Axis, Bars, Chart, Labels, Line
from app.stats.trees.stacking import NEIGHBOURS, base_predictions
from app.text import Text

MOST_DRAWN_TREES = 12
TEST_MSE = Text("Test MSE")
THREE_KINDS: tuple[Method, ...] = ("bagging", "boosting", "stacking")


class Ensemble(Forests):
    """Ensembles for a numeric response; with a 0/1 response they estimate a probability. A random `test_share` of
    the rows is held out (of dated rows, the latest).
    Every model is trained on the rest and scored by mean squared error. Bagging and the
    forest average deep trees on bootstrap samples, where a row drawn twice counts twice towards `min_leaf`. The
    forest draws `features` of the features afresh at each node, and a node where none can be cut is a leaf.
    Boosting uses squared loss. Stacking combines a linear model, a tree of depth 5 and five nearest neighbours by a
    linear model of their out-of-fold predictions; the linear models are ridge with λ = 1.
    """

    name = "ensemble"
    title = Text("Ensembles")
    summary = Text("Bagging, a random forest, boosting and stacking, each against a single tree.")
    example: ClassVar = FLATS
    outline = (
        "fit",
        "comparison",
        Group(HOW_WORKED, "three-kinds", "bagging-and-boosting", "stacking", "bootstrap"),
        Group(Text("What does the error depend on?"), "error-by-size", "features-per-split", "extrapolation"),
    )
    opens = ("fit", "comparison")
    controls = ("y", "x", "method", "size")
    leads_to = ("tree", "boosting", "validation")
    limits = Limits(rows=3_000, columns=20, work=Text("Up to 500 models; rows × features × models up to 1,000,000."))

    @section(Text("The ensemble's predictions"), main=True)
    def fit(self) -> Blocks:
        method, train, test = self.inputs.method, self.train, self.test
        averages = method in ("bagging", "forest")
        if self.has_one_feature:
            own = curve(train, partial(self.predict, method), color=COLORS[method], bold=True, label=METHODS[method])
            title = Text("The ensemble on its training rows")
            yield train.scatter(title, self._member_curves() if averages else None, own)
        else:
            yield test.against_predictions(Text("Predictions of the test rows"), self.predict(method, test.x))
        out_of_bag = self.averaged[1].out_of_bag_error(train.x, train.y) if averages else None
        one_tree = self.one_tree_error(self.inputs.max_depth)
        yield Values(
            Value(None, Text("One tree, test"), one_tree, digits=3),
            Value("test_error", Text("Ensemble, test"), self.test_error(method), digits=3),
            Value("out_of_bag_error", OUT_OF_BAG, out_of_bag, digits=3) if averages else None,
        )
        yield self._first_prediction(method)
        note = Text(
            "Training rows: @train. Errors are mean squares; the test is the other @test, which no model has seen."
        )
        yield Note(note(train=train.y.size, test=test.y.size))
        yield Data(training_error=train.error(self.predict(method, train.x)))

    def _member_curves(self) -> Line:
        trees, label = self.averaged[1].trees, Text("single trees")
        return curve(self.train, lambda x: trees.predict(x)[:MOST_DRAWN_TREES], color=1, faint=True, label=label)

    def _first_prediction(self, method: Method) -> Step:
        row = self.test.x[:1]
        title, result = Text("The first test row"), self.predict(method, row)[0]
        meaning = Text("Its actual value is @y.")(y=self.test.y[0])
        if method == "boosting":
            stages = self.boosting.staged(row)[:, 0]
            parts = r"F_0+\sum\eta\,h_m(x)", terms("@term", term=np.diff(stages, prepend=0))
        elif method == "stacking":
            weights, base = self.stacking.weights, base_predictions(self.train.x, self.train.y, row)[0]
            weighted = terms(r"@w\cdot@a", w=weights[1:], a=base)
            parts = r"w_0+\sum w_ma_m(x)", Tex(r"@w+@rest")(w=weights[0], rest=weighted)
        else:
            each = self.averaged[1].trees.predict(row)[:, 0]
            parts = r"\frac1M\sum a_m(x)", terms(r"\frac{@a}{@m}", a=each, m=each.size)
        return Step(title, "a(x)", *parts, result, meaning=meaning)

    @section(Text("All the methods compared"))
    def comparison(self) -> Blocks:
        singles = {
            "shallow_tree": (Text("shallow tree"), self.inputs.boosting_depth),
            "deep_tree": (Text("deep tree"), self.inputs.max_depth),
        }
        errors = {key: self.one_tree_error(depth) for key, (_, depth) in singles.items()}
        errors |= {method: self.test_error(method) for method in METHODS}
        names, values = [*(name for name, _ in singles.values()), *METHODS.values()], list(errors.values())
        places = np.arange(len(values))
        captions = [brief(value) for value in values]
        yield Chart(
            Text("One tree against ensembles"),
            Axis(TEST_MSE, (0, 1.2 * max(values) or None)),
            Axis(categories=names),
            Bars(places[:2], values[:2], horizontal=True, color="muted"),
            *(Bars(2 + at, errors[method], horizontal=True, color=COLORS[method]) for at, method in enumerate(METHODS)),
            Labels(values, places, captions, "right"),
            height=210,
        )
        yield Data(test_errors=errors)
        verdict = Text(
            "The least error here: @best. Bagging and the forest average deep trees, and boosting adds up shallow "
            "ones. On another random split, close rivals may change places."
        )
        yield Conclusion(verdict(best=names[int(np.argmin(values))]))

    @section(Text("Three kinds of ensemble"), when=one_feature)
    def three_kinds(self) -> Blocks:
        yield self.train.scatter(
            Text("One data set, three ensembles"),
            *(
                curve(self.train, partial(self.predict, kind), color=COLORS[kind], label=METHODS[kind])
                for kind in THREE_KINDS
            ),
        )
        title = Text("MSE: @method")
        yield Values(
            *(Value(None, title(method=METHODS[kind]), self.test_error(kind), digits=3) for kind in THREE_KINDS)
        )

    @section(Text("Bagging against boosting"))
    def bagging_and_boosting(self) -> Blocks:
        sizes = np.arange(1, self.inputs.size + 1)
        bagging = [part.error(self.bagging.staged(part.x)) for part in self.parts]
        boosting = [part.error(self.boosting.staged(part.x)[1:]) for part in self.parts]
        yield Chart(
            Text("Solid: test error. Dashed: training error"),
            MODELS_AXIS,
            Axis(MSE, (0, 1.2 * max(bagging[1].max(), boosting[1][-1]) or None)),
            Line(sizes, bagging[0], color=COLORS["bagging"], dashed=True),
            Line(sizes, boosting[0], color=COLORS["boosting"], dashed=True),
            Line(sizes, bagging[1], color=COLORS["bagging"], bold=True, label=METHODS["bagging"]),
            Line(sizes, boosting[1], color=COLORS["boosting"], bold=True, label=METHODS["boosting"]),
            height=210,
        )
        best = int(boosting[1].argmin())
        yield Values(
            Value(None, Text("Bagging"), bagging[1][-1], digits=3),
            Value(None, Text("Boosting"), boosting[1][-1], digits=3),
            Value(None, Text("Boosting, $M=@m$")(m=best + 1), boosting[1][best], digits=3),
        )
        yield Data(bagging_test_errors=bagging[1], boosting_test_errors=boosting[1], best_boosting_size=best + 1)

    @section(Text("Inside stacking"))
    def stacking_section(self) -> Blocks:
        alone = self.test.error(base_predictions(self.train.x, self.train.y, self.test.x).T)
        names = [Text("linear model"), Text("tree"), Text("@k nearest neighbours")(k=NEIGHBOURS)]
        yield Grid(
            Col(Text("Base model"), names, total=METHODS["stacking"]),
            Col(Text("Weight"), self.stacking.weights[1:], key="stacking.weights", digits=2),
            Col(TEST_MSE, alone, key="stacking.base_errors", total=self.test_error("stacking"), digits=3),
        )
        note = Text(
            "The weights and an intercept of @start were learned from out-of-fold predictions of the training rows."
        )
        yield Note(note(start=self.stacking.weights[0]))
