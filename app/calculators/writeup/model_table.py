"""Models side by side, as journals print them: (1) (2) (3), with errors in brackets, stars and fit."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from app.calculators.common.estimate_display import stars
from app.calculators.framework import Blocks, Col, Conclusion, Grid, Note, Numbers, Tex
from app.calculators.framework.blocks import Label
from app.calculators.writeup.fitted_models import CRITERIA, FittedModel
from app.problems import Problem
from app.stats.least_squares import Name
from app.text import UNDEFINED, Text, rounded, say, verbatim

TITLE = Text("Models side by side")
LEGEND = Text("Standard errors are in brackets. Stars: *** p < 0.001, ** p < 0.01, * p < 0.05.")
OTHER_TABLES = Text("These models come from different tables: @groups.")
OTHER_ROWS = Text("These models use different rows: @groups.")
OTHER_RESPONSES = Text("These models have different responses: @groups.")
NOT_COMPARABLE = Text("Their fit cannot be compared, so AIC and BIC are left out. Do not choose among them by $R^2$.")
OTHER_LIKELIHOODS = Text("These methods do not share a likelihood, so AIC and BIC are left out.")
COMPARABLE = Text("The rows and the response are the same, so the criteria can be compared: lower is better.")

Models = Mapping[str, FittedModel]


def model_table(models: Sequence[FittedModel | Problem]) -> Blocks:
    """A model that can no longer be fitted keeps its number, and a line gives the reason."""
    numbered = {f"({number})": model for number, model in enumerate(models, 1)}
    fitted = {number: model for number, model in numbered.items() if isinstance(model, FittedModel)}
    if fitted:
        differences = list(_differences(fitted))
        likelihoods = {model.estimation.likelihood for model in fitted.values()}
        with_criteria = not differences and len(likelihoods) == 1
        yield _grid(fitted, with_criteria)
        yield Note(LEGEND)
        yield from (Conclusion(difference, tone="bad") for difference in differences)
        if differences:
            yield Note(NOT_COMPARABLE)
        elif not with_criteria:
            yield Note(OTHER_LIKELIHOODS)
        elif len(fitted) > 1 and None not in likelihoods:
            yield Note(COMPARABLE)
    for number, problem in numbered.items():
        if isinstance(problem, Problem):
            message = Text("Model @number could not be fitted. @reason")
            yield Conclusion(message(number=number, reason=problem.message), tone="bad")


def _differences(models: Models) -> Iterator[Text]:
    """On the same rows a response is known by its values, and otherwise by its name."""
    tables = _grouped({number: model.data for number, model in models.items()})
    rows = _grouped({number: (model.data, model.rows.tobytes()) for number, model in models.items()})
    responses = _grouped(
        {number: model.y.tobytes() if len(rows) == 1 else say(model.response, "en") for number, model in models.items()}
    )
    if len(tables) > 1:
        yield OTHER_TABLES(groups=" ≠ ".join(tables))
    if len(rows) > len(tables):
        yield OTHER_ROWS(groups=" ≠ ".join(rows))
    if len(responses) > 1:
        yield OTHER_RESPONSES(groups=" ≠ ".join(responses))


def _grouped(keys: Mapping[str, object]) -> list[str]:
    """The numbers of the models that share each key."""
    groups: dict[object, list[str]] = {}
    for number, key in keys.items():
        groups.setdefault(key, []).append(number)
    return [", ".join(numbers) for numbers in groups.values()]


def _grid(models: Models, with_criteria: bool) -> Grid:
    estimations = [model.estimation for model in models.values()]
    terms = {say(name, "en"): name for each in estimations for name in each.estimates.names}
    figures = list(dict.fromkeys(name for each in estimations for name in each.figures if name not in CRITERIA))
    figures += [name for name in CRITERIA if with_criteria and name in estimations[0].figures]
    titles: list[Label] = [Text("Response"), Text("Method")]
    titles += [title for name in terms.values() for title in (name, "")]
    titles += [Text("Standard errors"), Tex("n"), *figures]
    columns = [Col(number, list(_cells(model, terms, figures))) for number, model in models.items()]
    return Grid(Col("", titles), *columns, most_rows=len(titles))


def _cells(model: FittedModel, terms: Mapping[str, Name], figures: Sequence[Label]) -> Iterator[object]:
    estimation, estimates = model.estimation, model.estimation.estimates
    with np.errstate(all="ignore"):
        rows = zip(estimates.coefficients, estimates.standard_errors, estimates.p_values, strict=True)
    found = {say(name, "en"): row for name, row in zip(estimates.names, rows, strict=True)}
    yield from (model.response, estimation.method)
    for term in terms:
        if term not in found:
            yield from ("", "")
            continue
        estimate, error, p_value = found[term]
        yield Numbers(verbatim("@estimate@stars")(estimate=estimate, stars=stars(p_value)), {None: estimate})
        yield Numbers(verbatim("(@error)")(error=rounded(error, 3)), {None: error})
    yield from (estimation.errors, estimation.n)
    for name in figures:
        figure = estimation.figures.get(name)
        yield UNDEFINED if figure is None else rounded(figure, 6) if name in CRITERIA else figure
