"""Many variables in one table, as a project's first table has them."""

from collections.abc import Sequence

import numpy as np

from app.calculators.framework import Blocks, Col, Data, Grid, Step, Tex
from app.stats.arrays import Vector
from app.stats.moments import moments
from app.stats.noise import without_noise
from app.tables.table import Column, Label
from app.text import Text

VARIABLE = Text("Variable")


def summary_table(variables: Sequence[tuple[str, Label, Vector]]) -> Blocks:
    """Each variable has its name in the API, its caption, and values with at least one that is no gap."""
    names, titles, columns = zip(*variables, strict=True)
    filled = [column[~np.isnan(column)] for column in columns]
    found = [moments(each) for each in filled]
    low, middle, high = np.array([[each.min(), np.median(each), each.max()] for each in filled]).T
    means = without_noise(np.array([each.mean for each in found]), np.maximum(-low, high))
    sds = np.array([each.corrected_sd if each.n > 1 else np.nan for each in found])
    # Spread as a share of the mean says nothing about a variable that can be negative.
    variation = np.where((low >= 0) & (means > 0), 100 * sds / means, np.nan)
    yield Data(variables={"names": names})
    yield Grid(
        Col(VARIABLE, titles),
        Col(Tex("n"), [each.n for each in found], "variables.n"),
        Col(Text("Mean"), means, "variables.means"),
        Col(Tex("s"), sds, "variables.corrected_sds"),
        Col(Text("Minimum"), low, "variables.minima"),
        Col(Text("Median"), middle, "variables.medians"),
        Col(Text("Maximum"), high, "variables.maxima"),
        Col(Tex(r"V,\ \%"), variation, "variables.variation", digits=3),
        most_rows=len(names),
    )
    if (first := found[0]).n < 2:
        return
    slots = {"total": filled[0].sum(), "squares": first.sum_of_squares, "n": first.n, "s": sds[0], "mean": means[0]}
    yield Step(
        Text("Worked for “@name”")(name=titles[0]),
        *(r"\overline x", r"\frac{\sum x_i}{n}", Tex(r"\frac{@total}{@n}", slots), means[0]),
    )
    yield Step(
        None, "s", r"\sqrt{\frac{\sum(x_i-\overline x)^2}{n-1}}", Tex(r"\sqrt{\frac{@squares}{@n-1}}", slots), sds[0]
    )
    meaning = Text("The coefficient of variation is given for variables that are never negative.")
    numbers = [Tex(r"\frac{@s}{@mean}\cdot100\%", slots), Tex(r"@v\%")(v=variation[0])] if variation[0] >= 0 else []
    yield Step(None, "V", r"\frac{s}{\overline x}\cdot100\%", *numbers, meaning=meaning)


def category_table(columns: Sequence[Column]) -> Grid:
    """Columns of words or dates, each with at least one value."""
    counts, distinct, commonest = [], [], list[object]()
    for column in columns:
        rows = np.flatnonzero(~np.isnan(column.values))
        _, first, times = np.unique(column.values[rows], return_index=True, return_counts=True)
        counts.append(len(rows))
        distinct.append(len(times))
        is_single = (times == times.max()).sum() == 1
        commonest.append(column.cell(rows[first[times.argmax()]]) if is_single else None)
    return Grid(
        Col(VARIABLE, [column.title for column in columns]),
        Col(Tex("n"), counts),
        Col(Text("Distinct values"), distinct),
        Col(Text("Most frequent"), commonest),
        most_rows=len(columns),
    )
