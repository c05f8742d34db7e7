"""Tests of one, two and several variances."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from app.calculators.catalog.tests.data_charts import HEIGHT, samples_chart, samples_grid
from app.calculators.catalog.tests.means import NOT_DETECTED, between_and_within, interval_blocks
from app.calculators.catalog.tests.study import Finding, Study
from app.calculators.common.hypotheses import hypotheses
from app.calculators.common.observations import ROW_AXIS, points
from app.calculators.framework import Block, Data, Note, Step, Tex, Value, terms, test_values
from app.charts import Chart, Rule
from app.stats.hypothesis import HypothesisTest, chi_squared, fisher
from app.stats.moments import moments
from app.stats.samples import means, variances
from app.text import Text

DIFFERENT = Text("The variances differ.")
NEEDS_NORMALITY = Note(
    Text("This test relies on normality, however large the sample: heavy tails make it reject too often.")
)


def variance_one(study: Study) -> Finding:
    sigma, side, alpha = study.inputs.sigma, study.inputs.alternative, study.inputs.alpha
    test, sample = variances.one_variance(study.y, sigma, side, study.inputs.y), moments(study.y)
    ends = variances.scale_interval(sample.sum_of_squares, chi_squared(sample.n - 1), alpha, side)
    signs = np.array([-1, 1])
    step = Step(
        None,
        *(r"\chi^2", r"\frac{(n-1)s^2}{\sigma_0^2}", r"\frac{@df\cdot@variance}{@sigma^2}", test.statistic),
        df=sample.n - 1,
        variance=sample.corrected_variance,
        sigma=sigma,
    )
    return Finding(
        test=test,
        symbol=r"\chi^2",
        hypotheses=hypotheses(r"\sigma^2", sigma**2, side),
        rejected=Text("The spread is not the stated one."),
        kept=NOT_DETECTED,
        picture=Chart(
            Text("The spread, observed and stated"),
            ROW_AXIS,
            study.caption,
            Rule(y=sample.mean + signs * sample.corrected_sd, color=1, dashed=False, label="± s"),
            Rule(y=sample.mean + signs * sigma, color="ink", label="± σ₀"),
            points(study.rows, None, study.inputs.y),
            height=HEIGHT,
        ),
        estimates=[Value("estimate", Tex("s^2"), sample.corrected_variance)],
        working=[step],
        remarks=[*interval_blocks(r"\sigma^2", ends, alpha), NEEDS_NORMALITY],
    )


def variance_f(study: Study) -> Finding:
    (first, second), side, alpha = study.two_samples, study.inputs.alternative, study.inputs.alpha
    test = variances.variance_ratio(first, second, side, study.samples.names)
    ends = variances.scale_interval(test.statistic, fisher(first.size - 1, second.size - 1), alpha, side)
    step = Step(
        None,
        *("F", r"\frac{s_1^2}{s_2^2}", r"\frac{@first}{@second}", test.statistic),
        first=moments(first).corrected_variance,
        second=moments(second).corrected_variance,
    )
    return Finding(
        test=test,
        symbol="F",
        hypotheses=hypotheses(r"\sigma_1^2", Tex(r"\sigma_2^2"), side),
        rejected=DIFFERENT,
        kept=NOT_DETECTED,
        picture=samples_chart(study, spread=True),
        working=[samples_grid(study), step],
        remarks=[*interval_blocks(r"\sigma_1^2/\sigma_2^2", ends, alpha), NEEDS_NORMALITY],
    )


def several(study: Study, test: HypothesisTest, symbol: str, working: list[Block], remarks: Sequence[Block]) -> Finding:
    return Finding(
        test=test,
        symbol=symbol,
        hypotheses=(Tex(r"\sigma_1^2=\dots=\sigma_l^2"), Text("not all are equal", context="variances")),
        rejected=DIFFERENT,
        kept=NOT_DETECTED,
        picture=samples_chart(study, spread=True),
        working=[samples_grid(study), *working],
        remarks=remarks,
    )


def bartlett(study: Study) -> Finding:
    groups, names = study.samples.values, study.samples.names
    test, (term, correction) = variances.bartlett(groups, names), variances.bartlett_terms(groups, names)
    df = np.array([group.size - 1 for group in groups])
    written = terms(
        r"@df\ln\frac{@pooled}{@own}",
        df=df,
        pooled=means.anova(groups).within_variance,
        own=[moments(group).corrected_variance for group in groups],
    )
    working: list[Block] = [
        Step(Text(r"With $\nu_j=n_j-1$"), "M", r"\sum\nu_j\ln\frac{s_p^2}{s_j^2}", written, term),
        Step(
            None,
            *("C", r"1+\frac{\sum1/\nu_j-1/\sum\nu_j}{3(l-1)}", r"1+\frac{@inverses-1/@total}{3(@l-1)}", correction),
            inverses=np.sum(1 / df),
            total=df.sum(),
            l=df.size,
        ),
        Step(None, r"\chi^2", r"\frac MC", r"\frac{@m}{@c}", test.statistic, m=term, c=correction),
    ]
    return several(study, test, r"\chi^2", working, [NEEDS_NORMALITY])


def levene(study: Study) -> Finding:
    split = variances.levene(study.samples.values)
    method = Text("Analysis of variance of the distances from each group's median (the Brown–Forsythe form):")
    remarks: list[Block] = []
    # Distances from the means can be constant where those from the medians are not; the main result stands.
    with suppress(means.NoSpreadWithinGroups):
        original = variances.levene(study.samples.values, from_median=False).test
        other_form = Text("Levene's original form, with distances from the means: $F=@f$, $p=@p$.")
        remarks = [
            Data(from_means=test_values(original, study.inputs.alpha)),
            Note(other_form(f=original.statistic, p=original.p_value)),
        ]
    return several(study, split.test, "F", [Note(method), *between_and_within(split)], remarks)
