"""Regressors by name: inside a formula, and on a chart."""

import re
from collections.abc import Sequence

import numpy as np

from app.calculators.framework import Tex
from app.charts import Axis, Chart, Line, Mark, Points
from app.locale import Language
from app.stats.arrays import Vector
from app.stats.least_squares import Name
from app.stats.ols import Regression
from app.text import Text, derived, say

POWER = re.compile(r"(?<=.)\^([0-9]{1,2})$")


def as_factor(name: object) -> Tex:
    """A regressor's name inside a formula, in brackets if it holds a sign of its own, as `region=north` does."""
    written = say(name, "en")
    shown: object = name
    if power := POWER.search(written):
        shown = Tex("{@base}^@power")(base=derived(_without_power, name), power=int(power[1]))
    return Tex("[@name]" if set(written) & set("=+-") else "@name")(name=shown)


def _without_power(name: object, language: Language) -> str:
    return POWER.sub("", say(name, language))


def sign_before(weight: float, *, first: bool) -> str:
    """A sum does not open with a plus."""
    if weight < 0:
        return "-"
    return "" if first else "+"


def linear_form(weights: Vector, names: Sequence[object]) -> Tex:
    """Such as `5 + 2·a − b`. A name of None marks the constant term."""
    source = ""
    slots: dict[str, object] = {}
    for index, (weight, name) in enumerate(zip(weights.tolist(), names, strict=True)):
        size, label = f"@{{size{index}}}", f"@{{name{index}}}"
        if name is None:
            term = size
        elif np.isclose(abs(weight), 1):
            term = label
        else:
            term = rf"{size}\cdot {label}"
        source += sign_before(weight, first=index == 0) + term
        slots |= {f"size{index}": abs(weight), f"name{index}": as_factor(name)}
    return Tex(source or "0", slots)


def chart_by_name(title: Text, axis: Axis | Name, names: Sequence[object], *marks: Mark | None) -> Chart:
    """A row for each name, at heights 0, 1, 2... from the top."""
    return Chart(title, axis, Axis(categories=names), *marks, height=max(130, 60 + 15 * len(names)))


def auxiliary_marks(x: Vector, auxiliary: Regression) -> tuple[Mark, Mark]:
    """Its response against x, and its fit: a line if it has one regressor, and otherwise points."""
    ends, fitted, label = [x.argmin(), x.argmax()], auxiliary.fitted, Text("auxiliary regression")
    if auxiliary.k == 2:
        return Points(x, auxiliary.y), Line(x[ends], fitted[ends], color=1, label=label)
    return Points(x, auxiliary.y), Points(x, fitted, color=1, faint=True, label=label)
