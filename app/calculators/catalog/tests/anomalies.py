"""Tests that look for what a plain model misses: an outlier, an order in time, a bend."""

import numpy as np

from app.calculators.catalog.tests.data_charts import HEIGHT
from app.calculators.catalog.tests.means import f_ratio
from app.calculators.catalog.tests.study import Finding, Study
from app.calculators.common.observations import MEAN, ROW_AXIS, points
from app.calculators.framework import Block, Data, Note, Step, Tex, Value
from app.charts import Chart, Line, Points, Rule, Segments
from app.stats.moments import moments
from app.stats.samples import adequacy, outliers, randomness
from app.text import Text

ORDERS = {"two-sided": Text("they are not"), "less": Text("a trend or persistence"), "greater": Text("alternation")}
SUSPECTS = {
    "two-sided": Text("the most extreme value is an outlier"),
    "less": Text("the smallest value is an outlier"),
    "greater": Text("the largest value is an outlier"),
}


def grubbs(study: Study) -> Finding:
    y, side = study.y, study.inputs.alternative
    test, at, sample = outliers.grubbs(y, side, study.inputs.y), outliers.suspect(y, side), moments(y)
    row, signs = int(study.rows.row_numbers[at]), {"two-sided": [-1, 1], "less": [-1], "greater": [1]}[side]
    fences = sample.mean + np.array(signs) * test.critical_value(study.inputs.alpha) * sample.corrected_sd
    step = Step(
        None,
        *("G", r"\frac{\abs{y_i-\overline y}}s", r"\frac{\abs{@value-@mean}}{@sd}", test.statistic),
        value=y[at],
        mean=sample.mean,
        sd=sample.corrected_sd,
    )
    verdict = Text("The value @value in row @row is anomalous. Find its cause before removing it.")
    return Finding(
        test=test,
        symbol="G",
        hypotheses=(Text("there is no outlier"), SUSPECTS[side]),
        rejected=verdict(value=y[at], row=row),
        kept=Text("A normal sample can have such an extreme value."),
        picture=Chart(
            Text("Is the extreme point beyond the bound?"),
            ROW_AXIS,
            study.caption,
            Rule(y=sample.mean, label=MEAN),
            Rule(y=fences, color="bad", label=Text("critical bound")),
            Segments(row, sample.mean, row, y[at], color=1),
            points(study.rows, None, study.inputs.y),
            height=HEIGHT,
        ),
        working=[Data(row=row, suspect=y[at], mean=sample.mean, corrected_sd=sample.corrected_sd), step],
    )


def order_finding(
    study: Study, found: randomness.NearlyNormal, letter: str, picture: Chart, steps: list[Block]
) -> Finding:
    test = found.test(study.inputs.alternative)
    ratio = Step(
        None,
        *("z", rf"\frac{{{letter}-E{letter}}}{{\sqrt{{D{letter}}}}}", r"\frac{@value-@mean}{\sqrt{@variance}}"),
        test.statistic,
        value=found.value,
        mean=found.expected,
        variance=found.variance,
    )
    rough = Text("The normal approximation is rough below about 20 values.")
    return Finding(
        test=test,
        symbol="z",
        hypotheses=(Text("the values are independent"), ORDERS[test.alternative]),
        rejected=Text("Neighbours are too alike: a trend or persistence.")
        if test.statistic < 0
        else Text("The values alternate too regularly."),
        kept=Text("The order looks random."),
        picture=picture,
        estimates=[Value("estimate", Tex(letter), found.value), Value("expected", Tex(f"E{letter}"), found.expected)],
        working=[Data(variance=found.variance), *steps, ratio],
        remarks=[Note(rough)] if study.series.size < 20 else [],
    )


def runs(study: Study) -> Finding:
    y = study.series
    found, at = randomness.runs(y, study.inputs.y), np.arange(1, y.size + 1)
    n, pairs = found.above + found.below, 2 * found.above * found.below
    picture = Chart(
        Text("Runs above and below the median"),
        ROW_AXIS,
        study.caption,
        Rule(y=found.median, label=Text("median")),
        Line(at, y, color="muted", faint=True),
        Points(at[y > found.median], y[y > found.median], label=Text("above")),
        Points(at[y < found.median], y[y < found.median], color=1, label=Text("below")),
        height=HEIGHT,
    )
    tally = Text("Above the median: $n_1=@above$; below it: $n_2=@below$; runs: $R=@runs$.")
    steps: list[Block] = [
        Data(median=found.median, above=found.above, below=found.below),
        Note(tally(above=found.above, below=found.below, runs=found.value)),
        Step(None, "ER", r"1+\frac{2n_1n_2}n", r"1+\frac{@pairs}{@n}", found.expected, pairs=pairs, n=n),
        Step(
            None,
            *("DR", r"\frac{2n_1n_2(2n_1n_2-n)}{n^2(n-1)}", r"\frac{@pairs(@pairs-@n)}{@n^2(@n-1)}", found.variance),
            pairs=pairs,
            n=n,
        ),
    ]
    return order_finding(study, found, "R", picture, steps)


def abbe(study: Study) -> Finding:
    y = study.series
    found, total = randomness.abbe(y, study.inputs.y), moments(y).sum_of_squares
    picture = Chart(
        Text("Jumps against the overall spread"),
        ROW_AXIS,
        study.caption,
        Rule(y=y.mean(), label=MEAN),
        Line(np.arange(1, y.size + 1), y),
        height=HEIGHT,
    )
    steps: list[Block] = [
        Step(
            None,
            *("q", r"\frac{\sum(y_{i+1}-y_i)^2}{2\sum(y_i-\overline y)^2}", r"\frac{@jumps}{2\cdot@total}"),
            found.value,
            jumps=2 * total * found.value,
            total=total,
        ),
        Step(None, "Dq", r"\frac{n-2}{n^2-1}", r"\frac{@n-2}{@n^2-1}", found.variance, n=y.size),
    ]
    return order_finding(study, found, "q", picture, steps)


def lack_of_fit(study: Study) -> Finding:
    rows = study.sample(numbers=[study.inputs.y, study.inputs.x])
    x, y = rows.vector(study.inputs.x), rows.vector(study.inputs.y)
    found = adequacy.lack_of_fit(x, y, study.inputs.x)
    sources = [Text("Lack of fit"), Text("Pure error")]
    return Finding(
        test=found.split.test,
        symbol="F",
        hypotheses=(Tex(r"E(y\mid x)=\beta_1+\beta_2x"), Text("the form is different")),
        rejected=Text("The means stray from the line further than noise explains."),
        kept=Text("A straight line does not contradict the data."),
        picture=Chart(
            Text("Means of the replicates against the line"),
            rows.title(study.inputs.x),
            study.caption,
            Points(x, y),
            Line(found.levels, found.fitted, color="ink", label=Text("least squares")),
            Line(found.levels, found.means, color=1, label=Text("means")),
            height=HEIGHT,
        ),
        working=f_ratio(found.split, r"\frac{SS_{LF}/(m-2)}{SS_{PE}/(n-m)}", sources),
    )
