"""Tests of one, two and several means."""

import math
from collections.abc import Sequence

from app.calculators.catalog.tests.data_charts import fanned, samples_chart, samples_grid
from app.calculators.catalog.tests.study import Finding, Study
from app.calculators.common.hypotheses import hypotheses
from app.calculators.framework import Block, Col, Data, Grid, Note, Step, Tex, Value
from app.charts import Axis, Boxes, Chart, Points, Rule, Segments
from app.problems import Refusal
from app.stats.arrays import Vector
from app.stats.moments import moments
from app.stats.samples import means
from app.text import Text

NOT_DETECTED = Text("No difference is detected, which does not prove that there is none.")
DIFFERENCE = Text("Difference")


def t_one(study: Study) -> Finding:
    return one_column(study, study.y, means.one_mean(study.y, study.inputs.y), "y", study.caption)


def t_paired(study: Study) -> Finding:
    first, second = study.inputs.y, study.inputs.y2
    if not second:
        raise Refusal(Text("Choose the second variable of the pair."), "y2")
    rows = study.sample(numbers=[first, second])
    y, y2, name = rows.vector(first), rows.vector(second), f"{first} − {second}"
    return one_column(study, y - y2, means.paired_difference(y, y2, name), "d", f"d = {name}")


def one_column(study: Study, values: Vector, estimate: means.MeanEstimate, letter: str, caption: str | Text) -> Finding:
    mu, sample = study.inputs.hypothesised, moments(values)
    low, high = estimate.interval(study.inputs.alpha, study.inputs.alternative)
    reach = 0.1 * (max(values.max(), mu) - min(values.min(), mu))
    left = low if math.isfinite(low) else min(values.min(), mu) - reach
    right = high if math.isfinite(high) else max(values.max(), mu) + reach
    picture = Chart(
        Text("Does the interval cover the hypothesis?"),
        caption,
        Axis(limits=(-0.45, 0.45), hidden=True),
        Boxes(left, -0.38, right, 0.38, color=1, label=Text("interval for the mean")),
        Segments(sample.mean, -0.38, sample.mean, 0.38, color=1, bold=True),
        Points(values, fanned(values.size)),
        Rule(x=mu, color="ink", label="H₀"),
        height=130,
    )
    working = Step(
        None,
        *("t", rf"\frac{{\overline {letter}-\mu_0}}{{s/\sqrt n}}", r"\frac{@mean-@mu}{@s/\sqrt{@n}}"),
        estimate.test(mu).statistic,
        mean=sample.mean,
        mu=mu,
        s=sample.corrected_sd,
        n=sample.n,
        digits=5,
    )
    summary = Data(n=sample.n, mean=sample.mean, corrected_sd=sample.corrected_sd)
    parameter = r"\mu" if letter == "y" else r"\mu_d"
    return t_finding(study, estimate, parameter, Tex(rf"\overline {letter}"), picture, [summary, working])


def t_pooled(study: Study) -> Finding:
    first, second = study.two_samples
    estimate, pooled = means.pooled_difference(first, second), means.anova([first, second])
    steps: list[Block] = [
        Data(pooled_variance=pooled.within_variance),
        Step(
            None,
            *("s_p^2", r"\frac{(n_1-1)s_1^2+(n_2-1)s_2^2}{n_1+n_2-2}", r"\frac{@first+@second}{@df}"),
            pooled.within_variance,
            first=moments(first).sum_of_squares,
            second=moments(second).sum_of_squares,
            df=estimate.df,
        ),
        Step(
            None,
            *(r"\se", r"s_p\sqrt{\frac1{n_1}+\frac1{n_2}}", r"@sd\sqrt{\frac1{@first}+\frac1{@second}}"),
            estimate.standard_error,
            sd=math.sqrt(pooled.within_variance),
            first=first.size,
            second=second.size,
        ),
    ]
    return two_columns(study, estimate, steps)


def t_welch(study: Study) -> Finding:
    estimate = means.welch_difference(*study.two_samples)
    first, second = map(moments, study.two_samples)
    shares = {"first": first.corrected_variance / first.n, "second": second.corrected_variance / second.n}
    steps: list[Block] = [
        Step(
            Text("With $v_j=s_j^2/n_j$"),
            *(r"\se", r"\sqrt{v_1+v_2}", Tex(r"\sqrt{@first+@second}")(**shares), estimate.standard_error),
        ),
        Step(
            None,
            *(r"\nu", r"\frac{(v_1+v_2)^2}{\frac{v_1^2}{n_1-1}+\frac{v_2^2}{n_2-1}}"),
            *(Tex(r"\frac{(@first+@second)^2}{\frac{@first^2}{@m}+\frac{@second^2}{@n}}")(**shares), estimate.df),
            m=first.n - 1,
            n=second.n - 1,
        ),
    ]
    return two_columns(study, estimate, steps)


def two_columns(study: Study, estimate: means.MeanEstimate, steps: Sequence[Block]) -> Finding:
    mu = study.inputs.hypothesised
    formula, numbers = (r"-\mu_0", "-@mu") if mu else ("", "")
    ratio = Step(
        None,
        *("t", rf"\frac{{\overline y_1-\overline y_2{formula}}}{{\se}}", rf"\frac{{@difference{numbers}}}{{@se}}"),
        estimate.test(mu).statistic,
        difference=estimate.value,
        mu=mu,
        se=estimate.standard_error,
    )
    working = [samples_grid(study), *steps, ratio]
    return t_finding(study, estimate, r"\mu_1-\mu_2", DIFFERENCE, samples_chart(study), working)


def t_finding(
    study: Study, estimate: means.MeanEstimate, parameter: str, title: Text | Tex, picture: Chart, working: list[Block]
) -> Finding:
    mu, side = study.inputs.hypothesised, study.inputs.alternative
    return Finding(
        test=estimate.test(mu, side),
        symbol="t",
        hypotheses=hypotheses(parameter, mu, side),
        rejected=Text("The estimate @estimate is further from @mu than chance explains.")(
            estimate=estimate.value, mu=mu
        ),
        kept=NOT_DETECTED,
        picture=picture,
        estimates=[Value("estimate", title, estimate.value)],
        working=[Data(standard_error=estimate.standard_error), *working],
        remarks=interval_blocks(parameter, estimate.interval(study.inputs.alpha, side), study.inputs.alpha),
    )


def interval_blocks(parameter: str, ends: tuple[float, float], alpha: float) -> list[Block]:
    title = Text("@level% confidence interval")(level=100 * (1 - alpha))
    meaning = Text("The values that this test would not reject.")
    return [Data(interval=ends), Step(title, parameter, r"\in(@ends)", ends=ends, meaning=meaning, digits=5)]


def f_ratio(split: means.Anova, formula: str, sources: Sequence[Text]) -> list[Block]:
    """The table of an analysis of variance, and its F."""
    sums = [split.between, split.within]
    return [
        Grid(
            Col(Text("Source"), sources),
            Col(Tex("SS"), sums, key="sums_of_squares", total=sum(sums)),
            Col(Tex("df"), split.df, total=sum(split.df)),
            Col(Tex("SS/df"), [split.between / split.df[0], split.within_variance]),
        ),
        Step(
            None,
            *("F", formula, r"\frac{@between/@top}{@within/@bottom}", split.test.statistic),
            between=split.between,
            top=split.df[0],
            within=split.within,
            bottom=split.df[1],
        ),
    ]


def between_and_within(split: means.Anova) -> list[Block]:
    sources = [Text("Between groups"), Text("Within groups")]
    return f_ratio(split, r"\frac{SS_B/(l-1)}{SS_W/(n-l)}", sources)


def anova(study: Study) -> Finding:
    split = means.anova(study.samples.values)
    caveat = Text("The groups are assumed to have a common variance.")
    return Finding(
        test=split.test,
        symbol="F",
        hypotheses=(Tex(r"\mu_1=\dots=\mu_l"), Text("not all the means are equal")),
        rejected=Text("Some of the means differ; the test does not say which."),
        kept=NOT_DETECTED,
        picture=samples_chart(study),
        working=[samples_grid(study), *between_and_within(split)],
        remarks=[Note(caveat)],
    )
