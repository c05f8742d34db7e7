"""Charts and tables of the data that several tests share."""

import numpy as np

from app.calculators.catalog.tests.study import Study
from app.calculators.common.observations import MEAN, ROW_AXIS
from app.calculators.framework import Col, Grid, Tex
from app.charts import Axis, Boxes, Chart, Line, Mark, Points, Segments
from app.stats.arrays import Vector
from app.stats.moments import moments
from app.text import Text

HEIGHT = 185
GOLDEN_RATIO = 0.6180339887


def fanned(count: int) -> Vector:
    """Even offsets between -0.25 and 0.25, so that equal values do not hide each other."""
    return (np.arange(count) * GOLDEN_RATIO + 0.5) % 1 / 2 - 0.25


def samples_chart(study: Study, *, spread: bool = False) -> Chart:
    """Each sample with its mean and, for the tests of variances, a box one standard deviation either side."""
    samples = study.samples
    values, sizes = np.concatenate(samples.values), np.array([part.size for part in samples.values])
    means = np.array([part.mean() for part in samples.values])
    sds = np.array([part.std(ddof=part.size > 1) for part in samples.values])
    data: Mark
    if samples.in_time:
        axis, right = ROW_AXIS, np.cumsum(sizes) + 0.5
        left, data = right - sizes, Line(np.arange(1, values.size + 1), values)
    else:
        axis, places = Axis(samples.caption, categories=samples.names), np.arange(sizes.size)
        left, right, data = places - 0.35, places + 0.35, Points(places.repeat(sizes) + fanned(values.size), values)
    return Chart(
        Text("The parts of the series") if samples.in_time else Text("The samples"),
        axis,
        Text("Value") if study.inputs.y2 else study.caption,
        Boxes(left, means - sds, right, means + sds, color=1, faint=True, label="± s") if spread else None,
        data,
        Segments(left, means, right, means, color=1, bold=True, label=MEAN),
        height=HEIGHT,
    )


def samples_grid(study: Study) -> Grid:
    found = [moments(part) for part in study.samples.values]
    return Grid(
        Col(Tex("j"), range(1, len(found) + 1)),
        Col(study.samples.caption, study.samples.names, key="samples.names"),
        Col(Tex("n_j"), [each.n for each in found], key="samples.sizes"),
        Col(Tex(r"\overline y_j"), [each.mean for each in found], key="samples.means"),
        Col(Tex("s_j^2"), [each.corrected_variance if each.n > 1 else None for each in found], key="samples.variances"),
    )
