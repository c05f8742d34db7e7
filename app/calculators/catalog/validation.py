"""Ways to split a sample, and a tree's score under each."""

from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from app.calculators.common.learning import (
    FLATS,
    TRAINING,
    Learner,
    LearningInputs,
    Task,
    depth_slider,
    folds_slider,
    task_choice,
    test_share_slider,
)
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Grid,
    Limits,
    Note,
    Numbers,
    Step,
    Tex,
    Value,
    Values,
    choice,
    column,
    flag,
    interval,
    once,
    section,
    terms,
)
from app.charts import Axis, Bars, Boxes, Chart, Rule
from app.stats import validation
from app.stats.arrays import Indices, Mask, Vector
from app.stats.trees.growing import Grower, Rules
from app.stats.validation import Split
from app.tables.sample import Sample
from app.tables.writer import Share
from app.text import Text

Scheme = Literal["auto", "hold-out", "k-fold", "stratified", "time-ordered", "grouped"]

MOST_WORK = 500_000
MOST_DRAWN_ROWS = 120
MOST_DRAWN_FOLDS = 10
MOST_WORKED_ROWS = 8
QUARTILES = (0.25, 0.5, 0.75)
SCHEMES: dict[Scheme, Text] = {
    "auto": Text("automatic"),
    "hold-out": Text("hold-out"),
    "k-fold": Text("k-fold"),
    "stratified": Text("stratified"),
    "time-ordered": Text("in time order"),
    "grouped": Text("by groups"),
}
COMPARED: tuple[Scheme, ...] = ("hold-out", "k-fold", "stratified")
HELD_OUT = Text("held out", context="cross-validation")
FOLD = Text("Fold")


class ValidationInputs(LearningInputs):
    scheme: Scheme = choice(
        "auto", Text("Scheme"), SCHEMES, help=Text("Automatic is k-fold, but it never shuffles dated rows.")
    )
    folds: int = folds_slider(200)
    shuffle: bool = flag(True, Text("Shuffle the rows"))
    group: str | None = column(Text("Groups"), accepts="group", when=lambda inputs: inputs.scheme == "grouped")
    test_share: float = test_share_slider(help=Text("In hold-out."))
    max_depth: int = depth_slider(3, low=0)
    task: Task = task_choice()


class Validation(Learner[ValidationInputs]):
    """Scores a decision tree on rows set aside: by mean squared error, or for classes by the share of wrong answers.
    A tree of depth 0 predicts the training mean or the commonest class. The cross-validation score is the plain mean
    over the folds. Stratified folds keep the shares of the classes, or of the quartiles of a numeric response.
    `time-ordered` never shuffles, and predicts each of the last blocks from all the rows before it. `grouped` holds
    out all the rows of a `group` together. `auto` is `k-fold`, but splits the dated rows of a series or a panel as
    `time-ordered` does, whatever `shuffle` says.
    """

    name = "validation"
    title = Text("Cross-validation")
    summary = Text("Hold-out, k-fold, stratified, grouped and time-ordered splits, drawn and scored.")
    example: ClassVar = FLATS
    outline = ("scores", "splits", "schemes")
    opens = ("scores", "splits")
    controls = ("scheme", "folds", "shuffle")
    leads_to = ("tree", "tuning")
    limits = Limits(
        rows=20_000,
        columns=30,
        work=Text("Up to 200 folds; rows × features × classes × folds up to 500,000."),
    )

    @property
    def classifies(self) -> bool:
        return self.task_is_classification(self.inputs.task)

    @once
    def rows(self) -> Sample:
        scheme, group = self.inputs.scheme, self.inputs.group
        groups = [group] if scheme == "grouped" and group else []
        return self.complete_rows(groups=groups, ordered=scheme == "time-ordered")

    @once
    def strata(self) -> Indices:
        y = self.examples.y
        return y.astype(np.intp) if self.classifies else np.searchsorted(np.quantile(y, QUARTILES), y)

    def splits_by(self, scheme: Scheme) -> list[Split]:
        n, folds = self.examples.y.size, self.inputs.folds
        rng = self.rng("splits") if self.inputs.shuffle else None
        match scheme:
            case "auto":
                return self.splitter.folds(folds, rng)
            case "hold-out":
                return [validation.hold_out(n, self.inputs.test_share, rng)]
            case "k-fold":
                return validation.k_fold(n, folds, rng)
            case "stratified":
                return validation.stratified_k_fold(self.strata, folds, rng)
            case "time-ordered":
                return validation.time_ordered(n, folds)
            case "grouped":
                return validation.group_k_fold(self.rows.groups(self.inputs.group or "").codes, folds, rng)

    def errors(self, splits: Sequence[Split]) -> tuple[Vector, Vector]:
        """Each split's error on its training rows and on its test rows."""
        examples = self.examples
        work = examples.x.size * max(len(examples.classes), 1) * len(splits)
        what = Text("Rows × features × classes × folds")
        self.limit(what, work, MOST_WORK, "folds")
        counts = np.array([np.bincount(split.train, minlength=examples.y.size) for split in splits], dtype=float)
        rules = Rules(self.inputs.max_depth, criterion="gini" if self.classifies else "squared")
        answers = Grower(examples.x, rules).grow(examples.y, counts).predict(examples.x)

        def error_on(rows: Indices, predicted: Vector) -> Vector:
            return examples.take(rows).error(predicted[rows])

        folds = list(zip(splits, answers, strict=True))
        training = np.array([error_on(split.train, predicted) for split, predicted in folds])
        test = np.array([error_on(split.test, predicted) for split, predicted in folds])
        return training, test

    @section(Text("Scores by fold"))
    def scores(self) -> Blocks:
        splits, shares = self.splits_by(self.inputs.scheme), self.classifies
        training, test = self.errors(splits)
        numbers = np.arange(1, test.size + 1)
        yield Chart(
            Text("The tree's error, fold by fold"),
            Axis(FOLD, whole=True),
            self.examples.error_axis,
            Bars(numbers - 0.19, training, 0.36, label=TRAINING),
            Bars(numbers + 0.19, test, 0.36, color=1, label=HELD_OUT),
            Rule(y=test.mean(), color="ink", label=Text("mean, CV")),
            height=200,
        )
        yield Values(
            Value("validation_error", Tex("CV"), test.mean(), shares, 3),
            Value("training_error", Text("Training", context="error on that sample"), training.mean(), shares, 3),
            Value("fold_sd", Text("SD of folds"), test.std(ddof=1), shares, 3) if test.size > 1 else None,
        )
        if self.inputs.max_depth == 0 and not shares and self.examples.y.size <= MOST_WORKED_ROWS:
            yield from self._folds_worked(splits, test)
        meaning = Text("An estimate of the error on new data: no row was scored by a tree that had learned from it.")
        total = terms(r"\frac{@q}{@k}", q=test, k=test.size)
        yield Step(None, "CV", r"\frac1k\sum Q_j", total, test.mean(), meaning=meaning)
        yield Grid(
            Col(FOLD, numbers),
            Col(Text("Rows held out"), [split.test.size for split in splits], key="test_sizes"),
            Col(Text("Training"), training, key="training_errors"),
            Col(Tex("Q_j"), test, key="fold_errors"),
        )

    def _folds_worked(self, splits: Sequence[Split], errors: Vector) -> Blocks:
        """A tree of depth 0 predicts one mean, so each fold's error can be written out."""
        y = self.examples.y
        title = Text("Fold @no: the training mean is @mean")
        for number, (split, error) in enumerate(zip(splits, errors, strict=True), 1):
            mean = y[split.train].mean()
            squares = terms(r"\frac{(@y-@mean)^2}{@n}", y=y[split.test], mean=mean, n=split.test.size)
            yield Step(title(no=number, mean=mean), f"Q_{number}", squares, error)

    @section(Text("Which rows are held out"))
    def splits(self) -> Blocks:
        splits = self.splits_by(self.inputs.scheme)[:MOST_DRAWN_FOLDS]
        yield from self._strips(splits, [str(number) for number in range(1, len(splits) + 1)], FOLD)

    @section(Text("Three schemes side by side"), takes=("test_share",))
    def schemes(self) -> Blocks:
        splits = {scheme: self.splits_by(scheme) for scheme in COMPARED}
        strips: list[Split | None] = []
        captions: list[object] = []
        for scheme, own in splits.items():
            drawn = own[:MOST_DRAWN_FOLDS]
            strips += [*drawn, None]
            captions += [SCHEMES[scheme], *[""] * len(drawn)]
        yield from self._strips(strips[:-1], captions[:-1], "")
        rare = int(np.bincount(self.strata).argmin()) if self.classifies else int(self.strata.max())
        name = self.examples.classes[rare] if self.classifies else Text("top quartile")
        spans = []
        for folds in splits.values():
            shares = [np.mean(self.strata[split.test] == rare) for split in folds]
            spans.append(_span(min(shares), max(shares)))
        yield Grid(
            Col(Text("Scheme"), [SCHEMES[scheme] for scheme in COMPARED]),
            Col(Text("Held out: “@name”")(name=name), spans),
            Col(Text("Error"), [self.errors(own)[1].mean() for own in splits.values()], "scheme_errors", digits=3),
        )
        verdict = Text(
            "In the whole table “@name” makes up @share%. Only stratification aims to keep that share in every fold."
        )
        yield Conclusion(verdict(name=name, share=round(100 * float(np.mean(self.strata == rare)))))

    def _strips(self, splits: Sequence[Split | None], captions: Sequence[object], side: Text | str) -> Blocks:
        """A strip of the table's rows for each split: pale where it trains, and solid, by class, where it tests."""
        examples, n = self.examples, self.examples.y.size
        shown = np.unique(np.linspace(0, n - 1, MOST_DRAWN_ROWS).round().astype(np.intp))
        edges = np.append(shown, n) + 0.5
        unused, trains = -2, -1
        roles = np.full((len(splits), n), unused)
        for strip, split in zip(roles, splits, strict=True):
            if split:
                strip[split.train] = trains
                strip[split.test] = examples.y[split.test] if self.classifies else 0

        def cells(marked: Mask) -> tuple[Vector, Vector, Vector, Vector]:
            """Neighbouring marked rows merge into a single box."""
            change = np.diff(marked[:, shown].astype(int), prepend=0, append=0)
            (strip, start), (_, end) = np.nonzero(change == 1), np.nonzero(change == -1)
            middle = strip.astype(float)
            return edges[start], middle - 0.4, edges[end], middle + 0.4

        labels = [Text("held out: @name")(name=name) for name in examples.classes] or [HELD_OUT]
        yield Chart(
            Text("Each strip is one split"),
            Axis(Text("Row", context="axis"), (0.5, n + 0.5), whole=True),
            Axis(side, categories=captions),
            Boxes(*cells(roles != unused), color="muted", faint=True, label=TRAINING),
            *(
                _solid(*cells(roles == code), color=code if self.classifies else 1, label=label)
                for code, label in enumerate(labels)
            ),
            height=62 + max(11 * len(splits), min(22 * len(splits), 110)),
        )
        if shown.size < n:
            note = Text("@shown evenly spaced rows of @n are drawn.")
            yield Note(note(shown=shown.size, n=n))


def _span(least: float, most: float) -> Numbers:
    low, high = round(100 * least), round(100 * most)
    shown = Text("@low%") if low == high else Text("@low–@high%")
    return interval(Share(least), Share(most), shown(low=low, high=high))


def _solid(left: Vector, bottom: Vector, right: Vector, top: Vector, color: int, label: Text) -> Bars:
    return Bars((left + right) / 2, top - bottom, right - left, bottom, color=color, label=label)
