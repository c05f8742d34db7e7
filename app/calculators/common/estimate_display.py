"""How `Estimates` are shown: as a coefficient table, side by side, or as intervals on one chart."""

from collections.abc import Mapping, Sequence

import numpy as np

from app.calculators.framework import (
    Blocks,
    Calculator,
    Col,
    Data,
    Grid,
    Note,
    Numbers,
    Tex,
    number,
    short_p_value,
    with_error,
)
from app.charts import Axis, Chart, Labels, Points, Rule, Segments
from app.stats.arrays import Vector
from app.stats.estimates import Estimates
from app.stats.least_squares import Name
from app.stats.ols import Regression
from app.stats.sandwich import NoRobustError
from app.tables.sample import Sample
from app.text import Text, say

MOST_CELLS = 2_000_000
STARS = {0.001: "***", 0.01: "**", 0.05: "*"}
TERM = Text("Term")
TRUTH = Text("true value")


def true_value() -> float | None:
    title = Text("True coefficient, if known")
    return number(None, title, help=Text("Only marked on charts."))


def stars(p_value: float) -> str:
    return next((marks for level, marks in STARS.items() if p_value < level), "")


def limit_cells(cells: int, most: int = MOST_CELLS) -> None:
    Calculator.limit(Text("Rows times columns"), cells, most, "x")


def caption_of(sample: Sample, name: Name) -> Name:
    """A plain column's caption; a dummy or an expression keeps its name."""
    written = say(name, "en")
    return sample.title(written) if written in sample.table else name


def truth_rule(truth: float | None, upright: bool = False) -> Rule | None:
    if truth is None:
        return None
    return Rule(x=truth if upright else (), y=() if upright else truth, color="good", label=TRUTH)


def slope_title(caption: Name) -> Text:
    return Text("Slope (@name)")(name=caption)


def estimate_values(estimates: Estimates, alpha: float) -> dict[str, object]:
    lower, upper = estimates.intervals(alpha)
    return {
        "terms": estimates.names,
        "coefficients": estimates.coefficients,
        "standard_errors": estimates.standard_errors,
        "statistics": estimates.statistics,
        "p_values": estimates.p_values,
        "lower": lower,
        "upper": upper,
    }


def coefficient_grid(
    names: Sequence[Name], coefficients: Vector, errors: Vector, statistics: Vector, p_values: Vector, symbol: str = "t"
) -> Grid:
    return Grid(
        Col(TERM, names),
        Col(Tex(r"\widehat\beta"), coefficients),
        Col(Tex(r"\se"), errors, digits=3),
        Col(Tex(symbol), statistics, digits=3),
        Col(Tex("p"), [short_p_value(p) for p in p_values], digits=2),
        most_rows=len(names),
    )


def coefficient_table(estimates: Estimates, alpha: float, key: str | None) -> Blocks:
    values = estimate_values(estimates, alpha)
    yield Data(**({key: values} if key else values))
    columns = estimates.coefficients, estimates.standard_errors, estimates.statistics, estimates.p_values
    yield coefficient_grid(estimates.names, *columns, symbol="t" if estimates.null.family == "t" else "z")
    yield from explain_missing_errors(estimates.names, estimates.standard_errors)


def explain_missing_errors(names: Sequence[Name], errors: Vector) -> Blocks:
    if missing := [name for name, error in zip(names, errors, strict=True) if np.isnan(error)]:
        yield Note(NoRobustError(names=missing).message)


def regression_table(fit: Regression, prefix: str = "") -> Blocks:
    """The API names each column as the regression does."""
    columns = {key: getattr(fit, key) for key in ("coefficients", "standard_errors", "t_values", "p_values")}
    yield Data(**{prefix + key: values for key, values in {"terms": fit.names, **columns}.items()})
    yield coefficient_grid(fit.names, *columns.values())


def side_by_side(models: Mapping[Text, Estimates], names: Sequence[Name]) -> Grid:
    """The longer side runs down the page. A term that a model cannot estimate stays empty."""

    def cell(estimates: Estimates, name: Name) -> Numbers | None:
        if name not in estimates.names:
            return None
        at = estimates.names.index(name)
        return with_error(estimates.coefficients[at], estimates.standard_errors[at])

    if len(names) < len(models):
        first = Col(Text("Model"), list(models))
        rest = [Col(name, [cell(estimates, name) for estimates in models.values()]) for name in names]
    else:
        first = Col(TERM, names)
        rest = [Col(title, [cell(estimates, name) for name in names]) for title, estimates in models.items()]
    title = Text("Estimates (standard errors)")
    return Grid(first, *rest, title=title, most_rows=len(first.values))


def interval_chart(
    models: Mapping[Text, Estimates], name: Name, caption: Name, alpha: float, truth: float | None = None
) -> Chart:
    """One coefficient and its confidence interval, a row for each model that has it."""
    rows = {title: each.take([each.names.index(name)]) for title, each in models.items() if name in each.names}
    centres = np.concatenate([each.coefficients for each in rows.values()])
    lower, upper = np.hstack([each.intervals(alpha) for each in rows.values()])
    at = np.arange(len(rows))
    return Chart(
        Text("Estimates with @level% intervals")(level=100 * (1 - alpha)),
        slope_title(caption),
        Axis(categories=list(rows)),
        truth_rule(truth, upright=True),
        Segments(lower, at, upper, at, bold=True),
        Points(centres, at, bold=True),
        Labels(centres, at, centres.tolist()),
        height=70 + 30 * len(rows),
    )
