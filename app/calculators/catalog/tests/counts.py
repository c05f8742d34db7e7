"""Pearson's chi-squared tests on counts."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from app.calculators.catalog.tests.data_charts import HEIGHT
from app.calculators.catalog.tests.goodness_of_fit import NORMALITY, NOT_NORMAL, PLAUSIBLE
from app.calculators.catalog.tests.study import Finding, Study
from app.calculators.framework import Block, Col, Conclusion, Data, Grid, Note, Step, Tex, interval, terms, test_values
from app.charts import Axis, Bars, Cells, Chart, Segments
from app.problems import Refusal
from app.stats.samples import frequencies
from app.stats.samples.frequencies import Frequencies
from app.tables.design import Groups
from app.tables.sample import Sample
from app.text import Text

FEW_CATEGORIES = 10
MOST_CATEGORIES = 100
SMALL_COUNT = 5
CHI_SQUARED = r"\chi^2"


def categories(study: Study, rows: Sample, name: str, field: str) -> Groups:
    groups = rows.groups(name)
    if len(groups.labels) > max(FEW_CATEGORIES, len(rows) / 2):
        message = Text(
            "This test counts categories, but “@name” is different in most rows. Choose a column of categories."
        )
        raise Refusal(message(name=name), field)
    study.limit(Text("Categories of “@name”")(name=name), len(groups.labels), MOST_CATEGORIES, field)
    return groups


def working(counts: Frequencies, title: str | Text, cells: Sequence[object], *df_parts: str) -> list[Block]:
    observed, expected, parts = counts.observed.ravel(), counts.expected.ravel(), counts.contributions.ravel()
    return [
        Data(observed=counts.observed, expected=counts.expected),
        Grid(
            Col(title, cells),
            Col(Tex("O"), observed, total=observed.sum()),
            Col(Tex("E"), expected, total=expected.sum()),
            Col(Tex(r"\frac{(O-E)^2}E"), parts, total=parts.sum()),
        ),
        Step(None, CHI_SQUARED, r"\sum\frac{(O-E)^2}E", terms("@part", part=parts), parts.sum()),
        Step(None, "df", *df_parts, counts.df),
    ]


def small_counts(counts: Frequencies) -> list[Block]:
    warning = Text(
        r"An expected count is only @least, below 5, so the $\chi^2$ approximation is doubtful. Merge rare categories."
    )
    least = counts.expected.min()
    return [Conclusion(warning(least=least), tone="bad")] if least < SMALL_COUNT else []


def bars(counts: Frequencies, axis: Axis) -> Chart:
    at = np.arange(counts.observed.size)
    return Chart(
        Text("Counts, observed and expected"),
        axis,
        Axis(Text("Count"), whole=True),
        Bars(at, counts.observed, label=Text("observed", context="frequency")),
        Segments(
            *(at - 0.45, counts.expected, at + 0.45, counts.expected),
            color=1,
            bold=True,
            label=Text("expected", context="frequency"),
        ),
        height=HEIGHT,
    )


def chi2_independence(study: Study) -> Finding:
    first, second = study.inputs.y, study.inputs.group
    if not second:
        raise Refusal(Text("Choose the second categorical variable."), "group")
    sample = study.sample(groups=[first, second])
    rows, columns = categories(study, sample, first, "y"), categories(study, sample, second, "group")
    counts = frequencies.independence(frequencies.cross_table(rows.codes, columns.codes))
    cells = [Text("@a, @b")(a=a, b=b) for a in rows.labels for b in columns.labels]
    remarks = small_counts(counts)
    if counts.df == 1:
        yates = Text(r"With Yates's correction, the default of R and scipy: $\chi^2=@value$, $p=@p$.")
        corrected = counts.yates_test
        remarks += [
            Data(yates=test_values(corrected, study.inputs.alpha)),
            Note(yates(value=corrected.statistic, p=corrected.p_value)),
        ]
    expectation = Text("A cell's expected count $E$ is its row total times its column total, over $n$.")
    df_numbers = f"({len(rows.labels)}-1)({len(columns.labels)}-1)"
    standardised = (counts.observed - counts.expected) / np.sqrt(counts.expected)
    return Finding(
        test=counts.test,
        symbol=CHI_SQUARED,
        hypotheses=(Text("the two are independent"), Text("they are related")),
        rejected=Text("The variables are related."),
        kept=Text("No relation is detected."),
        picture=Chart(
            Text("Counts; blue ones exceed the expected"),
            Axis(sample.title(second), categories=columns.labels),
            Axis(study.caption, categories=rows.labels),
            Cells(standardised, "signed", counts.observed.astype(int).tolist(), span=(-3, 3)),
            height=HEIGHT,
        ),
        working=[Note(expectation), *working(counts, Text("Cell"), cells, "(l-1)(m-1)", df_numbers)],
        remarks=remarks,
    )


def chi2_fit(study: Study) -> Finding:
    groups = categories(study, study.sample(groups=[study.inputs.y]), study.inputs.y, "y")
    weights = np.array(study.inputs.shares or np.ones(len(groups.labels)), float)
    if weights.size != len(groups.labels) or (weights <= 0).any():
        message = Text("Give one positive share for each of these categories: @names.")
        raise Refusal(message(names=groups.labels), "shares")
    counts = frequencies.goodness_of_fit(np.bincount(groups.codes).astype(float), weights)
    stated = Text("the shares are as stated")
    return Finding(
        test=counts.test,
        symbol=CHI_SQUARED,
        hypotheses=(stated if study.inputs.shares else Text("the shares are equal"), Text("they are not")),
        rejected=Text("The counts do not fit these shares."),
        kept=PLAUSIBLE,
        picture=bars(counts, Axis(study.caption, categories=groups.labels)),
        working=working(counts, study.caption, groups.labels, "m-1", f"{weights.size}-1"),
        remarks=small_counts(counts),
    )


def chi2_normal(study: Study) -> Finding:
    edges, counts = frequencies.normal_fit(study.y, study.inputs.bins, study.inputs.y)
    ends = [-np.inf, *edges.tolist(), np.inf]
    axis = Axis(Text("Bins, equally likely under normality"), categories=range(1, len(ends)))
    caveat = Text(
        "The mean and the variance were fitted, which costs two degrees of freedom. As they come from the raw "
        "values, the test rejects slightly too often when the bins are few."
    )
    return Finding(
        test=counts.test,
        symbol=CHI_SQUARED,
        hypotheses=NORMALITY,
        rejected=NOT_NORMAL,
        kept=PLAUSIBLE,
        picture=bars(counts, axis),
        working=working(
            counts, Text("Bin"), [interval(*pair) for pair in pairwise(ends)], "m-1-2", f"{edges.size + 1}-1-2"
        ),
        remarks=[*small_counts(counts), Note(caveat)],
    )
