"""Tests of a whole distribution: against a given law, against normality, or against another sample."""

import numpy as np

from app.calculators.catalog.tests.data_charts import HEIGHT, samples_grid
from app.calculators.catalog.tests.inputs import HypothesisInputs
from app.calculators.catalog.tests.means import NOT_DETECTED
from app.calculators.catalog.tests.study import Finding, Study
from app.calculators.framework import Block, Note, Step, Tex
from app.charts import Axis, Chart, Line, Points, Segments
from app.problems import Refusal
from app.stats.arrays import Vector
from app.stats.hypothesis import NORMAL
from app.stats.moments import moments
from app.stats.samples import kolmogorov, normality
from app.stats.samples.kolmogorov import Cdf, Gap
from app.text import Text

IF_NORMAL = Text("expected under normality")
NORMALITY = (Text("the distribution is normal"), Text("it is not"))
NOT_NORMAL = Text("The data are not normal.")
PLAUSIBLE = Text("The data do not contradict it, which is not a proof.")


def staircase(values: Vector, label: str | Text, color: int = 0) -> Line:
    ordered = np.sort(values)
    heights = np.arange(values.size + 1) / values.size
    return Line(np.append(ordered[0], ordered), heights, steps=True, color=color, label=label)


def gap_chart(caption: str | Text, gap: Gap, first: Line, second: Line) -> Chart:
    return Chart(
        Text("Distribution functions"),
        caption,
        Axis(Text("Cumulative share"), (0, 1.03), percent=True),
        first,
        second,
        Segments(gap.at, gap.first, gap.at, gap.second, color="ink", bold=True, label="D"),
        height=HEIGHT,
    )


def gap_step(gap: Gap, functions: str) -> Step:
    return Step(
        None,
        *("D", rf"\sup_y\abs{{{functions}}}", r"\abs{@first-@second}", gap.size),
        first=gap.first,
        second=gap.second,
        meaning=Text("The gap is widest at $y=@at$.")(at=gap.at),
    )


def against_law(study: Study, cdf: Cdf) -> tuple[Chart, Step]:
    gap, grid = kolmogorov.largest_gap(study.y, cdf), np.linspace(study.y.min(), study.y.max(), 80)
    sample, law = staircase(study.y, Text("sample")), Line(grid, cdf(grid), color=1, label="H₀")
    return gap_chart(study.caption, gap, sample, law), gap_step(gap, "F_n(y)-F_0(y)")


def ties(*samples: Vector) -> list[Block]:
    pooled = np.concatenate(samples)
    warning = Text("Some values repeat, while the test assumes a continuous distribution: the p-value is approximate.")
    return [Note(warning)] if np.unique(pooled).size < pooled.size else []


def stated_law(inputs: HypothesisInputs) -> tuple[Cdf, Tex]:
    mu, sigma, low, high = inputs.mu, inputs.sigma, inputs.low, inputs.high
    if inputs.law == "normal":
        return lambda y: NORMAL.lower_tail((y - mu) / sigma), Tex(r"y\sim N(@mu;\ @sigma^2)")(mu=mu, sigma=sigma)
    if inputs.law == "exponential":
        if mu <= 0:
            raise Refusal(Text("An exponential mean must be positive."), "mu")
        return lambda y: -np.expm1(-np.maximum(y, 0) / mu), Tex("F(y)=1-e^{-y/@mu}")(mu=mu)
    if high <= low:
        raise Refusal(Text("The upper end must exceed the lower."), "high")
    return lambda y: np.clip((y - low) / (high - low), 0, 1), Tex(r"y\sim U[@ends]")(ends=[low, high])


def ks_one(study: Study) -> Finding:
    cdf, null = stated_law(study.inputs)
    test, (picture, step) = kolmogorov.kolmogorov(study.y, cdf), against_law(study, cdf)
    caveat = Text("The parameters must not come from this sample; if they do, use Lilliefors's test.")
    return Finding(
        test=test,
        symbol="D",
        hypotheses=(null, Text("the distribution is different")),
        rejected=Text("The data do not follow this distribution."),
        kept=PLAUSIBLE,
        picture=picture,
        working=[step],
        remarks=[Note(caveat), *ties(study.y)],
    )


def ks_two(study: Study) -> Finding:
    (first, second), names = study.two_samples, study.samples.names
    test, gap = kolmogorov.smirnov(first, second), kolmogorov.gap_between(first, second)
    caption = Text("Value") if study.inputs.y2 else study.caption
    return Finding(
        test=test,
        symbol="D",
        hypotheses=(Tex("F=G"), Tex(r"F\ne G")),
        rejected=Text("The samples come from different distributions."),
        kept=NOT_DETECTED,
        picture=gap_chart(caption, gap, staircase(first, names[0]), staircase(second, names[1], color=1)),
        working=[samples_grid(study), gap_step(gap, "F_{n_1}(y)-G_{n_2}(y)")],
        remarks=ties(first, second),
    )


def lilliefors(study: Study) -> Finding:
    test, sample = normality.lilliefors(study.y, study.inputs.y), moments(study.y)
    picture, step = against_law(study, lambda y: NORMAL.lower_tail((y - sample.mean) / sample.corrected_sd))
    fitted = Text(
        r"$F_0$ is normal with the fitted $\overline y=@mean$ and $s=@sd$; the critical value allows for the fitting."
    )
    return Finding(
        test=test,
        symbol="D",
        hypotheses=NORMALITY,
        rejected=NOT_NORMAL,
        kept=PLAUSIBLE,
        picture=picture,
        working=[Note(fitted(mean=sample.mean, sd=sample.corrected_sd)), step],
        remarks=ties(study.y),
    )


def shapiro_wilk(study: Study) -> Finding:
    test, sample = normality.shapiro_wilk(study.y, study.inputs.y), moments(study.y)
    scores = normality.normal_scores(sample.n)
    step = Step(
        None,
        *("W", r"\frac{\left(\sum a_iy_{(i)}\right)^2}{\sum(y_i-\overline y)^2}", r"\frac{@top}{@total}"),
        test.statistic,
        top=test.statistic * sample.sum_of_squares,
        total=sample.sum_of_squares,
        meaning=Text(
            "The ordered values $y_{(i)}$ take tabulated weights $a_i$. Small values of $W$ speak against normality."
        ),
    )
    return Finding(
        test=test,
        symbol="W",
        hypotheses=NORMALITY,
        rejected=NOT_NORMAL,
        kept=PLAUSIBLE,
        picture=Chart(
            Text("Q–Q plot"),
            Text("Normal quantile", context="goodness of fit"),
            study.caption,
            Line(scores[[0, -1]], sample.mean + sample.corrected_sd * scores[[0, -1]], color=1, label=IF_NORMAL),
            Points(scores, np.sort(study.y)),
            height=HEIGHT,
        ),
        working=[step],
    )
